"""Whether a row's figures flow over a period or stand at a date, where no date in the row says so."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, takewhile

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.period_words import read_nature
from finnote_pipeline.language.time_frames import TimeFrame
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.period import Nature
from finnote_pipeline.model.section import Column, Row, Section

MAX_ODD_SHARE = 0.2  # of the rows; with more of the other nature, the table is mixed
CAPTION_LINES = 2
MOST_PARTS = 4  # cost, depreciation, impairment and the net amount
# How sure the model must be to overrule a heading. Segment tables list assets under "Year ended".
SURE_OF_BALANCE, SURE_OF_FLOW = 0.85, 0.9
SURE_AGAINST_WORDS = {"flow": 0.35, "stock": 0.65}  # the probability of a flow, by what the word lists say


class SectionNatures:
    """`stated` has the nature of the rows whose figures the primary statements print too."""

    def __init__(self, section: Section, caption: list[str], stated: dict[int, Nature]) -> None:
        self.rows = section.rows
        self.statement = section.table.context.statement
        self.certain = [_certain_nature(row) for row in self.rows]
        for at in _cost_less_depreciation(self.rows):
            self.certain[at] = "stock"
        self.by_label = [_nature_by_label(row) for row in self.rows]
        self.by_title = self.title = _title_nature(section, caption[-CAPTION_LINES:])
        self.stated = [stated.get(row.index) for row in self.rows]
        self.own = [known or own for known, own in zip(self.stated, self.by_label, strict=True)]
        self.columns_differ = self.title is None and len(set(map(nature_by_heading, section.columns)) - {None}) > 1
        if self.columns_differ:
            self.stated = [None] * len(self.rows)
        # The statements outvote the title's words, unless the table plainly has both kinds of row.
        found = set(stated.values())
        if len(found) == 1 and (self.title or _usual(self.own) is not None):
            self.title = found.pop()
        elif found:
            self.title = None

    def printed(self, column: Column, frame: TimeFrame) -> Nature | None:
        """What a statement's title or a heading says outright."""
        if not self.statement and (nature := _certain_by_heading(column.path[-2:])):
            return nature
        headings = map(fold, column.path[-2:] if self.statement is None else column.path[-1:])
        if self.statement == "balance_sheet" or any(map(words("periods.always_stock").fullmatch, headings)):
            return "stock"
        return "flow" if self.statement else frame.nature

    def by_model(self, column: Column, frame: TimeFrame, by_words: Nature, at: int, chance: float) -> Nature:
        """Given the model's probability of a flow, in the row at this place."""
        if self.statement == "balance_sheet" or by_words in (self.certain[at], self.stated[at]):
            return by_words
        if nature := _certain_by_heading(column.path[-2:]):
            return nature
        printed = None if frame.is_from_sentence else self.printed(column, frame)
        needed = (
            {"flow": 1 - SURE_OF_BALANCE, "stock": SURE_OF_FLOW}[printed] if printed else SURE_AGAINST_WORDS[by_words]
        )
        return "flow" if chance > needed else "stock"

    def by_words(self, column: Column, frame: TimeFrame) -> tuple[Nature, ...]:
        if printed := self.printed(column, frame):
            is_open = printed == "flow" and not self.statement
            return tuple("stock" if is_open and certain == "stock" else printed for certain in self.certain)
        usual: Nature | None = None
        if not frame.mixed:
            by_column = nature_by_heading(column)
            told = by_column if self.columns_differ else None
            usual = told or self.title or by_column or _usual(self.own)
            if frame.day and frame.edge and "flow" not in self.stated:
                usual = "stock"
        natures: list[Nature] = []
        for certain, stated, own in zip(self.certain, self.stated, self.own, strict=True):
            if certain == "flow" and usual == "stock" and frame.day and frame.edge:
                certain = None
            # In a mixed table a row that says nothing, such as "Other", is like the one above.
            natures.append(certain or stated or usual or own or (natures[-1] if natures else "stock"))
        return tuple(natures)


def _certain_nature(row: Row) -> Nature | None:
    labels = [words("periods.label_padding").sub("", fold(label)) for label in row.path[-2:]]
    accounts = (*row.details, row.label) if len(row.labels) > 2 else row.details  # a column after the two parties
    is_owed = any(words("periods.owed").match(fold(text)) for text in accounts)
    if is_owed or any(words("periods.always_stock").fullmatch(label) for label in labels):
        return "stock"
    is_under_flow = len(labels) > 1 and words("periods.flow_group").match(labels[0])
    return "flow" if is_under_flow or (labels and words("periods.always_flow").fullmatch(labels[-1])) else None


def _cost_less_depreciation(rows: list[Row]) -> Iterator[int]:
    """The places of cost, accumulated depreciation and their net amount: balances, even under "Year ended"."""
    for at, (row, below) in enumerate(pairwise(rows)):
        if row.has_numbers and read_label(row.label).block == "cost" and read_label(below.label).block:
            run = takewhile(lambda each: each.has_numbers and read_label(each.label).block, rows[at : at + MOST_PARTS])
            yield from range(at, at + len(list(run)))


@lru_cache(maxsize=1 << 12)
def _certain_by_heading(headings: tuple[str, ...]) -> Nature | None:
    natures: tuple[Nature, Nature] = ("flow", "stock")
    return next((n for n in natures for text in headings if words(f"periods.{n}_column").fullmatch(fold(text))), None)


def nature_by_heading(column: Column) -> Nature | None:
    return next(filter(None, map(read_nature, reversed(column.path))), None)


def _nature_by_label(row: Row) -> Nature | None:
    return next(filter(None, map(read_nature, row.path)), None)


def _usual(natures: list[Nature | None]) -> Nature | None:
    """What nearly all the rows are; None for a mixed table."""
    flows, stocks = natures.count("flow"), natures.count("stock")
    if min(flows, stocks) > MAX_ODD_SHARE * (flows + stocks):
        return None
    return "flow" if flows > stocks else "stock"


def _title_nature(section: Section, caption: list[str]) -> Nature | None:
    context = section.table.context
    headings = context.headings[-3:]
    if context.note and words("periods.mixed_note").search(fold(context.note)):
        headings = headings[-1:] if headings[-1] != context.note else ()
    titles = (*section.corner[:1], *reversed(caption), *reversed(headings))
    return next(filter(None, map(read_nature, titles)), None)
