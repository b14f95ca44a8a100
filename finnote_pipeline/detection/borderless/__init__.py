"""Find the tables of a page that have no full grid of rules."""

from finnote_pipeline.model.page import Page, Span
from finnote_pipeline.model.table import Grid


def find_borderless(page: Page, spans: list[Span], ruled: list[Grid]) -> list[Grid]:
    return []
