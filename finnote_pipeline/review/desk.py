"""Record a reviewer's decision on facts, tables or queue items, and publish the report again."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import NamedTuple

from filelock import FileLock

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.decisions import (
    FORMAT_VERSION,
    Action,
    Correction,
    Decision,
    anchor_of,
    append_decisions,
)
from finnote_pipeline.gate.verdict import Verdict
from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.units import UnitWords, read_declared_unit, read_unit_words
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.table import Scope
from finnote_pipeline.model.unit import Unit
from finnote_pipeline.pipeline.report import StoredReport, find_report
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.publish import loaded_records
from finnote_pipeline.storage.warehouse.reading import connect


@dataclass(frozen=True)
class Typed:
    """A correction as the reviewer typed it."""

    value: str | None = None
    unit: str | None = None
    scope: Scope | None = None
    period_start: date | None = None
    period_end: date | None = None


@dataclass(frozen=True)
class Request:
    action: Action
    reason: str
    reviewer: str
    typed: Typed = Typed()  # noqa: RUF009 - it is frozen


class Result(NamedTuple):
    facts: list[Fact]  # those decided, as they now stand
    before: Verdict
    after: Verdict


def decide(home: Home, subjects: list[str], request: Request) -> Result:
    """All the subjects are decided, or none."""
    if not request.reason.strip():
        raise FinnoteError("--reason must say why")
    subjects = list(dict.fromkeys(subject.strip().lower() for subject in subjects))
    report_id, *others = {_report_of(home, subject) for subject in subjects}
    if others:
        raise FinnoteError("these ids are of several reports; decide one report at a time")
    with FileLock(home.scratch(f"{report_id}.review.lock")):
        report = find_report(home, report_id)
        if (loaded_records(home) or {}).get(report.report_id) != report.record:
            name = report.registration.file_name
            raise FinnoteError(f"the warehouse is behind on {name}, so its ids may have moved; run `finnote rebuild`")
        before = report.verdict()
        chosen = {subject: _facts_of(report, subject, request) for subject in subjects}
        decisions = [_decision(report, subject, facts, request) for subject, facts in chosen.items()]
        path = home.store.decisions(report_id)
        home.store.write(path, append_decisions(home.store.read(path) or b"", decisions))
        decided = StoredReport(home, report.registration)
        decided.republish()
        ids = {fact.fact_id for facts in chosen.values() for fact in facts}
        return Result(
            [fact for fact in decided.reviewed.extraction.facts if fact.fact_id in ids], before, decided.verdict()
        )


def _report_of(home: Home, subject: str) -> str:
    """Ids of facts and tables begin with their report's."""
    report_id, dash, _ = subject.partition("-")
    if dash and report_id.isalnum() and home.store.registration(report_id).exists():
        return report_id
    with connect(home.warehouse) as db:
        found = db.execute("SELECT report_id FROM review_queue WHERE item_id = ?", [subject]).fetchone()
    if found is None:
        raise FinnoteError(f"no fact, table or queue item '{subject}'; `finnote review` lists the queue")
    return str(found[0])


def _facts_of(report: StoredReport, subject: str, request: Request) -> list[Fact]:
    facts = [fact for fact in report.reviewed.extraction.facts if subject in (fact.fact_id, fact.table_id)]
    if not facts:
        if not any(item.item_id == subject for item in report.verdict().queue):
            raise FinnoteError(f"no fact, table or queue item '{subject}' in {report.registration.file_name}")
        if request.action != "accept":
            raise FinnoteError(f"'{subject}' is a remark, which can only be accepted; name its fact_id or table_id")
        return []
    if facts[0].table_id == subject:
        return _facts_of_table(facts, report, request)
    if request.action == "accept" and facts[0].value is None:
        raise FinnoteError(f"{facts[0].raw_text} is malformed, so it has no value to accept; correct or reject it")
    return facts


def _facts_of_table(facts: list[Fact], report: StoredReport, request: Request) -> list[Fact]:
    if request.action == "accept":  # what passed keeps its better status, and what was rejected stays so
        waiting = report.verdict().quarantined.keys() - report.reviewed.rejected.keys()
        return [fact for fact in facts if fact.fact_id in waiting and fact.value is not None]
    if request.typed.value is not None:
        raise FinnoteError("--value corrects one fact, not a table")
    if request.typed.unit is None:
        return facts
    kind = _read_unit(request.typed.unit).kind or "money"
    measured = [fact for fact in facts if fact.unit.kind == kind]
    if not measured:
        raise FinnoteError(f"the table has no number of the kind that '{request.typed.unit}' measures; name its facts")
    return measured


def _decision(report: StoredReport, subject: str, facts: list[Fact], request: Request) -> Decision:
    remarks = [item for item in report.verdict().queue if item.item_id != item.fact_id]
    settles = request.action in ("accept", "reject")
    return Decision(
        FORMAT_VERSION,
        request.action,
        request.reason.strip(),
        request.reviewer,
        datetime.now(UTC).replace(microsecond=0),
        subject,
        [anchor_of(fact) for fact in facts],
        [item.item_id for item in remarks if settles and subject in (item.item_id, item.table_id, item.fact_id)],
        _correction(request.typed, report, facts[0]) if request.action == "correct" else None,
    )


def _correction(typed: Typed, report: StoredReport, fact: Fact) -> Correction:
    if typed == Typed():
        raise FinnoteError("say what to correct: --value, --unit, --scope or --period-end")
    if typed.period_start and not (typed.period_end and typed.period_start <= typed.period_end):
        raise FinnoteError("--period-start needs a --period-end that is not before it")
    figure, unit = None, UnitWords()
    if typed.value is not None:
        comma = report.reviewed.extraction.profile.decimal_comma
        number = read_number(typed.value.strip(), comma)
        if number is None or number.value is None:
            example = "1.234,56" if comma else "1,234.56"
            raise FinnoteError(f"'{typed.value}' is not a number as this report prints them, such as {example}")
        figure, unit = number.value, number.unit
    if typed.unit is not None:
        unit = _read_unit(typed.unit)
    return Correction(figure, unit.scale, _unit_name(unit, fact), typed.scope, typed.period_start, typed.period_end)


def _read_unit(text: str) -> UnitWords:
    """A currency alone leaves the scale as it is."""
    unit = read_unit_words(fold(text)) or read_declared_unit(text)
    if not unit:
        raise FinnoteError(f"'{text}' is not a unit; type it as a report would, such as 万元, HK$'000 or USD million")
    return unit


def _unit_name(unit: UnitWords, fact: Fact) -> str | None:
    """None leaves each fact its own currency."""
    if unit.kind in ("ratio", "shares", "other"):
        return unit.kind
    if unit.kind is None or (unit.kind == fact.unit.kind and not unit.currency):
        return None
    if not (currency := unit.currency or fact.unit.currency):
        raise FinnoteError("this number has no currency yet; name one in --unit, such as 人民币万元 or USD")
    return Unit(unit.kind, currency).code
