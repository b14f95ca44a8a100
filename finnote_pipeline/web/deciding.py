"""A form's decision: tried out, or stored."""

import threading
from importlib import import_module

from msgspec import Struct

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.decisions import Action
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.pipeline.report import StoredReport
from finnote_pipeline.review.deciding import Decided, decide, try_out
from finnote_pipeline.review.effects import Effect, effect_of
from finnote_pipeline.review.options import read_request
from finnote_pipeline.storage.home import Home


class DecisionForm(Struct, forbid_unknown_fields=True):
    action: Action
    subjects: list[str]
    reason: str
    reviewer: str
    reading: str = ""  # which extraction the page's ids are of
    options: dict[str, list[str]] = {}
    shown: list[str] = []
    dry_run: bool = False


def reading_of(report: StoredReport) -> str:
    """Ids stay the same for as long as this does, whatever is decided on numbers."""
    return report.keys["normalized_facts"]


class Decider:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()  # Great Expectations has one context for the process
        self._last: StoredReport | None = None  # with its earlier decisions applied, which takes a second

    def warm_up(self) -> None:
        with self._lock:
            for module in ("gate.judge", "gate.data_docs", "pipeline.correcting", "storage.warehouse.record"):
                import_module(f"finnote_pipeline.{module}")

    def submit(self, report_id: str, form: DecisionForm) -> tuple[Decided, Effect]:
        if not (form.subjects and form.reviewer.strip()):
            raise FinnoteError("say who decides" if form.subjects else "pick a number first")
        request = read_request(form.action, form.reason, form.reviewer.strip(), form.options, form.shown)

        def opener() -> StoredReport:
            report = find_report(self._home, report_id)
            if form.subjects != [report_id] and form.action != "undo" and form.reading != reading_of(report):
                raise FinnoteError("the report has been read again since this page was opened; reload it")
            return self._last if self._last and self._last.record == report.record else report

        with self._lock:
            if form.dry_run:
                decided = try_out(opener(), form.subjects, request)
            else:
                decided = decide(self._home, report_id, opener, form.subjects, request)
            self._last = decided.before if form.dry_run else decided.after
            return decided, effect_of(decided.before, decided.after)
