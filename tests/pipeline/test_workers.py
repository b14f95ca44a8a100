import os

import pytest

from finnote_pipeline.pipeline import workers


def report_own_id(notify):
    return lambda task: notify(os.getpid())


@pytest.mark.parametrize(("most_bytes", "processes"), [(1 << 40, 1), (1, 3)])
def test_a_worker_lives_on_until_it_keeps_too_much_memory(monkeypatch, most_bytes, processes):
    monkeypatch.setattr(workers, "_MOST_KEPT_BYTES", most_bytes)
    events = list(workers.run_tasks("abc", 1, report_own_id, forks=False))
    assert [event for event in events if isinstance(event, workers.Done)] == [workers.Done(t, None) for t in "abc"]
    assert len({event.content for event in events if isinstance(event, workers.Note)}) == processes
