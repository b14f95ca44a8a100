"""What a report yields: facts, the sums that vouch for them, and what needs a person."""

from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.item import Item
from finnote_pipeline.model.page import UnreadPage
from finnote_pipeline.model.period import Period, PeriodType
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Scope, Source, Table
from finnote_pipeline.model.unit import Unit


class Basis(Struct, array_like=True, frozen=True, gc=False):
    """Where each part of a fact's meaning comes from, such as cell, column, row, caption or reviewer."""

    currency: str
    scale: str
    period: str
    scope: str


class Fact(Struct, array_like=True, gc=False):
    fact_id: str
    table_id: str
    row: int
    column: int
    source: Source
    note: str | None
    scope: Scope
    row_path: tuple[str, ...]
    column_path: tuple[str, ...]
    period_type: PeriodType
    period_start: date | None
    period_end: date | None
    value: Decimal | None  # None for a malformed number, which always has a doubt
    unit: Unit
    scale: int  # the power of ten by which the printed figure is multiplied
    basis: Basis
    decimals: int
    raw_text: str
    page: int
    box: Box  # as a viewer shows the page
    confidence: float = 1.0
    is_total: bool = False
    is_comparative: bool = False
    topic: str | None = None
    duplicate_of: str | None = None
    footnote_to: str | None = None  # the cell_id of the cell that bears this footnote's mark
    evidence: str = ""
    doubt: str = ""  # if set, the fact is quarantined for this reason whatever the sums say
    needs_sum: bool = False  # quarantined unless a sum that holds vouches for it
    standard_name: str = ""  # what a reviewer says that its line is
    half_units: int = 1  # of its last digit: how far it may be from the exact amount

    @property
    def places(self) -> int:
        """The decimals of the figure as printed, before its scale."""
        return self.decimals + self.scale

    @property
    def size(self) -> Decimal:
        return abs(self.value or Decimal())

    def rescale(self, scale: int) -> None:
        """Take the printed figure to be in another power of ten."""
        shift = scale - self.scale
        self.value = None if self.value is None else self.value * Decimal(10) ** shift
        self.scale, self.decimals = scale, self.decimals - shift

    def redate(self, period: Period, source: str) -> None:
        if period != (self.period_type, self.period_start, self.period_end):
            self.period_type, self.period_start, self.period_end = period
            self.basis = replace(self.basis, period=source)


class Check(Struct, array_like=True, gc=False):
    """A sum that the report implies. Whether it holds is for the expectation suites to say."""

    check_id: str
    table_id: str
    kind: str  # column_total, row_total, roll_forward, net_of_allowance, identity, tie_out, ...
    label: str  # names the sum for a person
    page: int
    total: str | None  # a fact_id; None where the total is a dash
    addends: tuple[tuple[str, int], ...]  # fact_id and sign
    expected: Decimal  # the signed sum of the addends
    printed: Decimal
    tolerance: Decimal  # half a unit of the last printed digit for each number
    blames: tuple[str, ...] | None = None  # the facts to quarantine if it fails; None means all its members
    advisory: bool = False  # it may rightly differ: a failure goes to review, and it vouches for nothing

    @classmethod
    def on(
        cls,
        fact: Fact,
        kind: str,
        label: str,
        addends: tuple[tuple[str, int], ...],
        expected: Decimal,
        printed: Decimal,
        tolerance: Decimal,
        blames: tuple[str, ...] | None = None,
        advisory: bool = False,
    ) -> "Check":
        """One that takes its id and place from the fact that it judges."""
        place = f"{fact.fact_id}-{kind}", fact.table_id, kind, label, fact.page, fact.fact_id
        return cls(*place, addends, expected, printed, tolerance, blames, advisory)

    @property
    def members(self) -> list[str]:
        return [fact_id for fact_id, _ in self.addends] + ([self.total] if self.total else [])

    @property
    def is_conflict(self) -> bool:
        """It is about what numbers mean, and adds nothing up."""
        return bool(self.blames) and not self.addends

    @property
    def holds(self) -> bool:
        return abs(self.printed - self.expected) <= self.tolerance


class ReviewItem(Struct):
    """Something for a person that is not a quarantined fact."""

    code: str  # stable, such as low_confidence_grid or ambiguous_pairing
    message: str
    page: int
    table_id: str | None = None
    fact_id: str | None = None


class Extraction(Struct):
    report_id: str
    page_count: int
    profile: Profile
    tables: list[Table]
    facts: list[Fact]
    checks: list[Check]
    review_items: list[ReviewItem] = []
    unread: list[UnreadPage] = []
    items: list[Item] = []
