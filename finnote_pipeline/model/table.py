"""Tables: a grid on one page, and the whole table that one or more grids make."""

from datetime import date
from typing import Literal

from msgspec import Struct, field

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span
from finnote_pipeline.model.period import PeriodType

Scope = Literal["consolidated", "parent", "other_entity"]
Source = Literal["table", "prose"]
Method = Literal["ruled", "aligned", "model", "template", "prose"]


class Claims(Struct, array_like=True):
    """What a sentence says of its amount, which no header could. Normalization takes it as given."""

    period_type: PeriodType
    period_start: date | None
    period_end: date | None  # None for a contract term that names no period
    scope: Scope | None = None  # None leaves it to the context
    duplicate_of: str | None = None  # the cell_id of the same amount in the first language
    footnote_to: str | None = None  # the cell_id of the cell that bears this footnote's mark
    reading: str = ""  # the amount in full, where the sentence prints part of its unit elsewhere


def cell_id(table_id: str, row: int, column: int) -> str:
    """Also the id of the cell's fact."""
    return f"{table_id}-r{row}c{column}"


class Cell(Struct, array_like=True, gc=False):
    row: int
    column: int
    text: str  # as printed, with "\n" between its lines
    page: int
    box: Box  # in a Grid: the page's reading frame. In a Table: the page as a viewer shows it
    row_span: int = 1
    column_span: int = 1
    indent: float = 0.0  # from the column's left edge to the first character, in ems
    centred: bool = False
    bold: bool = False
    confidence: float = 1.0  # below 1 exactly when it was read by OCR
    marks: tuple[str, ...] = ()  # superscript footnote marks, which are not part of the text
    evidence: str = ""  # the sentence of a prose amount, or how OCR read the cell again
    doubt: str = ""  # why the cell must go to review whatever the sums say
    full: bool = False  # its last line has no room for another character, so the text may go on
    claims: Claims | None = None
    listed: tuple[tuple[str, Box], ...] = ()  # each rate and its box, in a cell such as "13%、9%、6%"
    spans: tuple[Span, ...] = ()  # kept for words with a figure among them; always in the reading frame


class Grid(Struct, tag=True, array_like=True):
    """A table, or the part of it, on one page. Cells do not overlap; empty ones may be left out."""

    page: int
    box: Box
    row_edges: list[float]  # one more than the rows
    column_edges: list[float]
    cells: list[Cell]  # by row, then column
    method: Method = "ruled"
    confidence: float = 1.0
    header_rows: int | None = None  # None leaves it to the cells' content
    rows_under_rule: list[int] = []  # rows of a borderless grid with a rule above their numbers
    section: int = 0  # index into Document.sections


class Context(Struct):
    """What the report says around a table or a paragraph."""

    headings: tuple[str, ...] = ()  # outermost first, without numbering
    note: str | None = None
    statement: str | None = None  # balance_sheet, income_statement, cash_flow or equity, for a primary statement
    scope: Scope = "consolidated"
    in_accounts: bool = False  # in the statements or their notes
    caption: tuple[str, ...] = ()  # the lines between the previous table or heading and this one, in order
    foot: tuple[str, ...] = ()  # the first lines under it
    running: tuple[str, ...] = ()  # the page's running head and foot
    general_unit: str = ""  # the sentence in force here that sets the unit for all the notes
    general_date: str = ""  # the sentence that dates all the lists of shareholders
    deal: str = ""  # the date in the last sentence above it that tells of an acquisition
    inherited: tuple[str, ...] = ()  # the caption of an earlier table under the same heading

    @property
    def near_caption(self) -> tuple[str, ...]:
        """A title, a date and a unit, or the sentence that introduces the table. Earlier lines are of other things."""
        return self.caption[-3:]


class Rewording(Struct):
    """A reviewer's words for the row or the column of one number, in the place of the printed ones."""

    row: int
    column: int
    label: str | None
    heading: tuple[str, ...] | None


class Table(Struct):
    """A whole table, ruled, borderless or found in prose."""

    table_id: str
    cells: list[Cell]  # by row, then column
    row_count: int
    column_count: int
    header_rows: int
    context: Context = field(default_factory=Context)
    method: Method = "ruled"
    confidence: float = 1.0
    rows_under_rule: list[int] = []
    row_parents: dict[int, int] = {}  # of a table found in prose, whose sentence says what is part of what
    rewordings: list[Rewording] = []

    @property
    def source(self) -> Source:
        return "prose" if self.method == "prose" else "table"
