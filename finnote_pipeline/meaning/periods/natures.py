"""Whether a row's figures flow over a period or stand at a date, where no date in the row says so."""

from finnote_pipeline.language.period_words import read_nature
from finnote_pipeline.language.time_frames import TimeFrame
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.period import Nature
from finnote_pipeline.model.section import Column, Row, Section

MAX_ODD_SHARE = 0.2  # of the rows; with more of the other nature, the table is mixed
CAPTION_LINES = 2


class SectionNatures:
    def __init__(self, section: Section, caption: list[str], stated: dict[int, Nature]) -> None:
        self.rows = section.rows
        self.statement = section.table.context.statement
        self.certain = [_certain_nature(row) for row in self.rows]
        self.own = [stated.get(row.index) or _nature_by_label(row) for row in self.rows]
        self.stated = [stated.get(row.index) for row in self.rows]
        self.title = _title_nature(section, caption[-CAPTION_LINES:])
        self.columns_differ = self.title is None and len(set(map(_nature_by_heading, section.columns)) - {None}) > 1
        if self.columns_differ:
            self.stated = [None] * len(self.rows)
        # The statements outvote the title's words, unless the table plainly has both kinds of row.
        found = set(stated.values())
        if len(found) == 1 and (self.title or _usual(self.own) is not None):
            self.title = found.pop()
        elif found:
            self.title = None

    def of_rows(self, column: Column, frame: TimeFrame) -> tuple[Nature, ...]:
        heading = fold(column.path[-1]) if column.path else ""
        if self.statement == "balance_sheet" or words("periods.always_stock").fullmatch(heading):
            return tuple("stock" for _ in self.rows)
        if self.statement:
            return tuple("flow" for _ in self.rows)
        if frame.nature == "flow":
            return tuple("stock" if certain == "stock" else "flow" for certain in self.certain)
        if frame.nature:
            return tuple(frame.nature for _ in self.rows)
        usual: Nature | None = None
        if not frame.mixed:
            by_column = _nature_by_heading(column)
            told = by_column if self.columns_differ else None
            usual = told or self.title or by_column or _usual(self.own)
            if frame.day and "flow" not in self.stated:
                usual = "stock"
        natures: list[Nature] = []
        for certain, stated, own in zip(self.certain, self.stated, self.own, strict=True):
            if certain == "flow" and usual == "stock" and frame.day:
                certain = None
            # In a mixed table a row that says nothing, such as "Other", is like the one above.
            natures.append(certain or stated or usual or own or (natures[-1] if natures else "stock"))
        return tuple(natures)


def _certain_nature(row: Row) -> Nature | None:
    labels = [words("periods.label_padding").sub("", fold(label)) for label in row.path[-2:]]
    if any(words("periods.always_stock").fullmatch(label) for label in labels):
        return "stock"
    return "flow" if labels and words("periods.always_flow").fullmatch(labels[-1]) else None


def _nature_by_heading(column: Column) -> Nature | None:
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
