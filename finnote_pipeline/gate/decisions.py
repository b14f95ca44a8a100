"""The stored form of decisions: one JSON object a line, oldest first, in one file for each report."""

import codecs
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

import msgspec
from msgspec import Struct

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.table import Scope

FORMAT_VERSION = 1
Action = Literal["accept", "correct", "reject", "undo"]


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


class Correction(Struct, omit_defaults=True):
    """What is left as None stays as the engine reads it."""

    figure: Decimal | None = None  # as it should be printed, before its scale
    scale: int | None = None  # a power of ten
    unit: str | None = None
    scope: Scope | None = None
    period_start: date | None = None  # with an end and no start, the fact is a balance
    period_end: date | None = None


class Decision(Struct, omit_defaults=True):
    version: int
    action: Action
    reason: str
    reviewer: str
    decided_at: datetime
    subject: str  # the id that the reviewer named
    anchors: list[Anchor] = []
    items: list[str] = []  # queue items that are no facts
    correction: Correction | None = None


class _Versioned(Struct):
    version: int


def meaning_of(fact: Fact) -> Meaning:
    return Meaning(fact.value, fact.unit.code, fact.scope, fact.period_start, fact.period_end)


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


def append_decisions(stored: bytes, decisions: list[Decision]) -> bytes:
    earlier = stored.rstrip() + b"\n" if stored.strip() else b""
    return earlier + msgspec.json.Encoder().encode_lines(decisions)
