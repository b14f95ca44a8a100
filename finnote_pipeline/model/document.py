"""A report laid out: who and when it is about, and its lines and grids in reading order."""

from datetime import date

from msgspec import Struct

from finnote_pipeline.model.page import Box, Frame, Span, UnreadPage
from finnote_pipeline.model.table import Context, Grid


class Overrides(Struct, frozen=True):
    """What the user supplies because an excerpt does not print it."""

    company_code: str | None = None
    period_end: date | None = None


class Identity(Struct):
    company_code: str | None = None
    company_name: str | None = None
    market: str | None = None  # cn, hk, us, uk or eu
    report_type: str = "other"  # annual, interim, quarterly, audit, prospectus or other
    language: str = "zh"  # zh, zh-Hant, en, de, or bilingual
    period_start: date | None = None
    period_end: date | None = None
    currency: str | None = None
    decimal_comma: bool = False
    year_ends: list[date] = []  # the fiscal year ends that the report names, which matter for 52-week years


class Line(Struct, tag=True, array_like=True):
    """A line of text outside any table, within one text column."""

    text: str  # the spans' texts, joined by one space
    box: Box
    spans: list[Span]
    is_heading: bool = False
    section: int = 0  # index into Document.sections


class PageFlow(Struct):
    number: int
    width: float
    height: float
    frame: Frame
    running: list[str]
    blocks: list[Line | Grid]


class Document(Struct):
    report_id: str
    page_count: int
    pages: list[PageFlow]
    identity: Identity
    sections: list[Context]  # one for each stretch of text under one heading; caption, foot and running are empty
    unread: list[UnreadPage] = []
