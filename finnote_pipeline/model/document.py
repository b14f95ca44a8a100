"""A report laid out: its lines and grids in reading order."""

from msgspec import Struct

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Frame, Span, UnreadPage
from finnote_pipeline.model.table import Context, Grid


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
    language: str  # zh, zh-Hant, en, de, bilingual, or unknown
    sections: list[Context]  # one for each stretch of text under one heading; caption, foot and running are empty
    unread: list[UnreadPage] = []
