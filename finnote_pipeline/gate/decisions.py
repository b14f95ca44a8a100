"""The stored form of decisions: one JSON object a line, oldest first, in one file for each report."""

import codecs
import hashlib
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.profile import Profile, ProfileCorrection
from finnote_pipeline.model.table import Scope

FORMAT_VERSION = 2
Action = Literal["accept", "correct", "reject", "choose", "undo"]


class Meaning(Struct, frozen=True):
    """What a fact said when it was decided. An acceptance is of this, and of nothing else."""

    value: Decimal | None
    unit: str
    scope: Scope
    period_start: date | None
    period_end: date | None


class Anchor(Struct):
    """A number by its place and print, which outlast the fact ids of any one version of the engine."""

    page: int
    box: Box
    printed: str
    meaning: Meaning


class Correction(Struct, frozen=True, omit_defaults=True):
    """What is left as None stays as the engine reads it."""

    figure: Decimal | None = None  # as it should be printed, before its scale
    scale: int | None = None  # a power of ten
    unit: str | None = None
    scope: Scope | None = None
    period_start: date | None = None  # with an end and no start, the fact is a balance
    period_end: date | None = None
    label: str | None = None  # of its row
    heading: tuple[str, ...] | None = None  # of its column, outermost first
    name: str | None = None  # the standard name of its line

    @property
    def rewords(self) -> bool:
        return self.label is not None or self.heading is not None


class Filing(Struct, frozen=True):
    """Whose report it is, and for when. The files of one filing share the decisions on what they print alike."""

    company_code: str | None
    company_name: str | None
    period_end: date | None

    def matches(self, other: "Filing | None") -> bool:
        if other is None or self.period_end != other.period_end:
            return False
        if self.company_code and other.company_code:
            return self.company_code == other.company_code
        return self.company_name == other.company_name


class Decision(Struct, omit_defaults=True):
    version: int
    action: Action
    reason: str
    reviewer: str
    decided_at: datetime
    subject: str  # the id of the fact, table, cause, remark or report that the reviewer named
    anchors: list[Anchor] = []
    items: list[str] = []  # the remarks that it settles, or the disputes of a report
    correction: Correction | None = None
    profile: ProfileCorrection | None = None
    filing: Filing | None = None  # None for a decision on a whole report, and in version 1
    undoes: str | None = None  # the key of the one decision that an undo withdraws; None withdraws all on its subject

    @property
    def key(self) -> str:
        """The same for all the lines that one command wrote."""
        return hashlib.sha256(f"{self.decided_at.isoformat()} {self.reviewer}".encode()).hexdigest()[:8]

    def id_in(self, report_id: str) -> str:
        return f"{report_id}-d{self.key}"

    @property
    def identity(self) -> tuple[object, ...]:
        """The same in each file that holds this decision."""
        return self.decided_at, self.subject, self.action, self.correction, self.undoes


class _Versioned(Struct):
    version: int


def meaning_of(fact: Fact) -> Meaning:
    return Meaning(fact.value, fact.unit.code, fact.scope, fact.period_start, fact.period_end)


def filing_of(profile: Profile) -> Filing:
    return Filing(profile.company_code, profile.company_name, profile.period_end)


def anchor_of(fact: Fact) -> Anchor:
    return Anchor(fact.page, Box(*(round(edge, 2) for edge in fact.box)), fact.raw_text, meaning_of(fact))


def read_decisions(stored: bytes, report_id: str) -> list[Decision]:
    """A line that cannot be read stops the report: skipping it could publish a rejected number."""
    decisions = []
    for number, line in enumerate(stored.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if not line.strip():
            continue
        place = f"decisions/{report_id}.jsonl, line {number}"
        try:
            if msgspec.json.decode(line, type=_Versioned).version > FORMAT_VERSION:
                raise FinnoteError(f"{place}: written by a later version of finnote; upgrade to read it")
            decisions.append(msgspec.json.decode(line, type=Decision))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise FinnoteError(f"{place}: not a decision ({error}); mend it or restore the file") from error
    return decisions


def without_withdrawn(decisions: list[Decision]) -> list[Decision]:
    """As if those that were undone by their id had never been made."""
    withdrawn = {decision.undoes for decision in decisions if decision.undoes}
    return [each for each in decisions if not (each.undoes or (withdrawn and each.key in withdrawn))]


def in_force(decisions: list[Decision]) -> list[Decision]:
    """Those that no undo has withdrawn, by their id or their subject."""
    decisions = without_withdrawn(decisions)
    undone = {decision.subject: index for index, decision in enumerate(decisions) if decision.action == "undo"}
    return [decision for index, decision in enumerate(decisions) if index > undone.get(decision.subject, -1)]


def profile_correction(decisions: list[Decision], report_id: str, correction: ProfileCorrection) -> ProfileCorrection:
    """An earlier correction, with the decisions on the whole report added to it."""
    for decision in without_withdrawn(decisions):
        if decision.profile:
            given = {name: value for name, value in asdict(decision.profile).items() if value is not None}
            correction = replace(correction, **given)
        elif decision.action == "undo" and decision.subject == report_id:
            correction = ProfileCorrection()
    return correction


def append_decisions(stored: bytes, decisions: list[Decision]) -> bytes:
    earlier = stored.rstrip() + b"\n" if stored.strip() else b""
    return earlier + msgspec.json.Encoder().encode_lines(decisions)
