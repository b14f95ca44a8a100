import sys
import time

from homes import store_report

from finnote_pipeline.pipeline.batch import Batch
from finnote_pipeline.pipeline.lazy_imports import import_on_first_use
from finnote_pipeline.pipeline.workers import Done


def test_reports_gather_between_swaps(home, monkeypatch):
    report, clock, swaps = store_report(home), [0.0], []

    def runner(stale):
        for _ in range(100):
            clock[0] += 2
            yield Done((report.registration.partition, []), None)

    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(Batch, "publish", lambda batch: swaps.append(clock[0]))
    Batch(home, {report.report_id: report}).run([], runner, lambda report, event: None)
    assert swaps == [30, 60, 90, 120, 150, 180]


def test_a_library_that_is_put_off_is_imported_when_it_is_used(tmp_path, monkeypatch):
    (tmp_path / "put_off.py").write_text("import sys\nsys.was_imported = answer = 42")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "was_imported", None, raising=False)
    import_on_first_use("put_off")
    import put_off

    assert not sys.was_imported
    assert put_off.answer == sys.was_imported == 42
