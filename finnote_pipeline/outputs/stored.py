"""A published report as the warehouse has it: its grids, with the facts and sums in them."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell
from finnote_pipeline.outputs.amounts import format_amount, plain

CORRECTED, RELABELLED = "corrected by ", "relabelled by "
_DECISION = re.compile(r"(?:^|; )((?:accepted|corrected|relabelled) by .*)", re.S)


class PublishedReport(Struct):
    report_id: str
    file_name: str
    company_id: str
    company_code: str | None
    company_name: str | None
    report_type: str
    period_end: date | None
    pages: int
    decimal_comma: bool
    is_primary: bool

    @property
    def title(self) -> str:
        parts = self.company_name or self.file_name, self.company_code, self.period_end
        return " ".join(str(part) for part in parts if part) + ("" if self.is_primary else " (superseded)")


class StoredFact(Struct):
    fact_id: str
    report_id: str
    table_id: str
    row_index: int
    column_index: int
    source: str
    note: str | None
    scope: str
    row_path: list[str]
    column_path: list[str]
    period_start: date | None
    period_end: date | None
    value: Decimal | None
    unit: str
    decimals: int
    raw_text: str
    is_total: bool
    evidence: str | None
    check_status: str
    page: int
    x0: float
    y0: float
    x1: float
    y1: float
    reason: str | None  # why it is quarantined
    scale: int | None = None  # these are null for a report that 0.1.0 read
    unit_source: str | None = None
    currency_source: str | None = None
    period_source: str | None = None
    scope_source: str | None = None

    @property
    def box(self) -> Box:
        return Box(self.x0, self.y0, self.x1, self.y1)

    @property
    def status(self) -> str:
        return "quarantined" if self.reason else self.check_status

    @property
    def is_corrected(self) -> bool:
        """A reviewer has changed it, so that its value may no longer be what `raw_text` says."""
        return CORRECTED in (self.evidence or "")

    @property
    def is_rejected(self) -> bool:
        return (self.reason or "").startswith(("rejected by ", "may be the number that "))

    @property
    def decision(self) -> str:
        """What reviewers did to it, who and why."""
        done = _DECISION.search(self.evidence or "")
        return "; ".join(filter(None, [done and done[1], self.reason if self.is_rejected else None]))

    @property
    def reading(self) -> str:
        """Its sentence, or how OCR read it again."""
        return _DECISION.sub("", self.evidence or "")

    @property
    def period(self) -> str:
        return f"{self.period_start} to {self.period_end}" if self.period_start else str(self.period_end or "no period")

    @property
    def path(self) -> str:
        return " | ".join(
            " > ".join(path) for path in ([self.note or ""], self.row_path, self.column_path) if any(path)
        )

    @property
    def amount(self) -> str:
        return (
            f"{self.raw_text} (malformed)"
            if self.value is None
            else format_amount(self.value, self.unit, self.decimals)
        )


class StoredCheck(Struct):
    check_id: str
    table_id: str
    kind: str
    label: str
    page: int
    total_fact_id: str | None
    addend_fact_ids: list[str]
    addend_signs: list[int]
    expected: Decimal
    printed: Decimal
    is_advisory: bool
    status: str

    @property
    def members(self) -> list[str]:
        return [*self.addend_fact_ids, *filter(None, [self.total_fact_id])]

    @property
    def figures(self) -> str:
        return f"printed {plain(self.printed):,f}, expected {plain(self.expected):,f}"

    @property
    def verdict(self) -> str:
        if self.status == "passed":
            return f"{self.label}: holds at {plain(self.printed):,f}"
        if not (self.addend_fact_ids or self.expected):  # a conflict of meaning
            return self.label
        return f"{self.label}: {'differs, as it may' if self.is_advisory else 'fails'}: {self.figures}"


class TableHead(Struct):
    table_id: str
    source: str
    method: str
    note: str | None
    scope: str
    headings: Sequence[str]
    caption: Sequence[str]
    row_count: int
    column_count: int
    header_rows: int


class StoredTable(Struct):
    head: TableHead
    cells: list[Cell] = []
    facts: dict[tuple[int, int], StoredFact] = {}  # for each cell that is one number; quarantined ones too
    mentions: dict[
        tuple[int, int], list[StoredFact]
    ] = {}  # for each cell with several, words around one, or a correction
    checks: list[StoredCheck] = []
    decimal_comma: bool = False

    @property
    def all_facts(self) -> list[StoredFact]:
        return [*self.facts.values(), *(fact for facts in self.mentions.values() for fact in facts)]

    def facts_in(self, cell: Cell) -> list[StoredFact]:
        place = cell.row, cell.column
        return [self.facts[place]] if place in self.facts else self.mentions.get(place, [])

    def caution(self, cell: Cell) -> str:
        """What a reader must be told beside the cell's printed text, if anything."""
        if self.quarantine_reason(cell):
            return "quarantined"
        if any(fact.check_status == "failed" for fact in self.facts_in(cell)):
            return "fails a sum"
        return "; ".join(f"corrected: {fact.amount}" for fact in self.facts_in(cell) if fact.is_corrected)

    def quarantine_reason(self, cell: Cell) -> str | None:
        return next((fact.reason for fact in self.facts_in(cell) if fact.reason), None)

    @property
    def new_labels(self) -> dict[int, str]:
        """By row, the labels that reviewers gave."""
        printed = {(cell.row, "".join(cell.text.split())) for cell in self.cells}
        labels = {(f.row_index, f.row_path[-1]) for f in self.all_facts if f.row_path and RELABELLED in f.decision}
        return {row: label for row, label in labels if (row, "".join(label.split())) not in printed}

    @property
    def column_paths(self) -> list[str]:
        """Of each column that has numbers, as it is read."""
        paths = {fact.column_index: " > ".join(fact.column_path) for fact in reversed(self.all_facts)}
        return [paths[column] for column in sorted(paths)]

    @property
    def pages(self) -> list[int]:
        return sorted({cell.page for cell in self.cells})

    @property
    def title(self) -> str:
        names = dict.fromkeys(filter(None, [self.head.note, *self.head.headings[-1:]]))
        return " > ".join(names) or "Table"

    @property
    def where(self) -> str:
        first, *_ = pages = self.pages
        return f"page {first}" if len(pages) == 1 else f"pages {first}-{pages[-1]}"

    def printed_number(self, fact: StoredFact) -> Decimal | None:
        """The fact in the scale of the page, such as 1234.5 for 1,234.5 thousand."""
        if fact.value is None:
            return None
        read = read_number(fact.raw_text, self.decimal_comma)
        places = read.places if read else max(fact.decimals, 0)
        number = fact.value.scaleb(fact.decimals - places) if read else fact.value
        return Decimal(f"{number:.{places}f}") if round(number, places) == number else plain(number)
