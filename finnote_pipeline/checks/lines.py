"""A section's rows, or its columns, as lines of exact amounts. A sum runs over lines, once in each lane.

Down a table the lines are its rows and the lanes its columns; across it, the other way round.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile
from typing import Literal, NamedTuple

from finnote_pipeline.language.labels import Label
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Place

PLACES = 9  # amounts are whole numbers of 10**-PLACES, so that the search is exact and quick
# What arithmetic alone may find: nothing, sums, or also a line whose only part repeats it.
# With "peers", the lists that a form prescribes under a line count as unmarked too. With "flat", indents make no parts.
Unmarked = Literal["nothing", "sums", "copies", "peers", "flat"]


class ExactAmount(NamedTuple):
    value: int
    slack: int  # half a unit of the last printed digit of each fact
    unit: str
    facts: tuple[tuple[Fact, int], ...]  # with their signs; several where parts stand in for a blank subtotal


@dataclass(eq=False, slots=True)
class SumLine:
    name: str  # as printed
    label: Label
    place: Place
    printed: dict[int, ExactAmount] = field(default_factory=dict)  # by lane
    amounts: dict[int, ExactAmount] = field(default_factory=dict)  # the same, with stand-ins for blanks
    dashes: set[int] = field(default_factory=set)
    path: tuple[str, ...] = ()  # a column's headings, folded, outermost first
    bold: bool = False
    under_rule: bool = False
    edge: str | None = None  # an opening or a closing balance
    memo: bool = False  # by the layout it is a part of another line, and no addend beside it
    may_be_memo: bool = False
    settled: bool = False  # its sum lies elsewhere, not in the lines just before it
    is_ruled_off: bool = False  # its words and its style both make it look like a total
    is_sum: bool = False  # found to be the sum of other lines

    @property
    def position(self) -> int:
        return self.place.index

    @property
    def is_heading(self) -> bool:
        return self.place.is_heading

    @property
    def is_called_total(self) -> bool:
        return self.label.role in ("total", "subtotal")

    @property
    def day(self) -> date | None:
        """The date of a balance."""
        return next((amount.facts[0][0].period_end for amount in self.printed.values()), None)

    def let_parts_stand_in(self, parts: list[tuple["SumLine", int]], checked: Iterable[int]) -> None:
        """Where a subtotal is left blank in a lane, its parts take its place in the sums above it."""
        blank = {lane for line, _ in parts for lane in line.amounts}.difference(self.amounts, checked)
        self.amounts = dict(self.amounts)
        for lane in blank:
            signed = [(line.amounts[lane], sign) for line, sign in parts if lane in line.amounts]
            self.amounts[lane] = ExactAmount(
                sum(amount.value * sign for amount, sign in signed),
                sum(amount.slack for amount, _ in signed),
                signed[0][0].unit,
                tuple((fact, own * sign) for amount, sign in signed for fact, own in amount.facts),
            )


@dataclass(slots=True)
class SumAxis:
    lines: list[SumLine]
    across: bool
    lane_names: dict[int, str]
    statement: str | None  # the kind of primary statement
    insets: dict[int, int] = field(default_factory=dict)  # for a lane, the inner column that is a part of it
    unmarked: Unmarked = "sums"
    total_lanes: frozenset[int] = frozenset()  # they follow from the other lanes, so they add no evidence
    net_lanes: frozenset[int] = frozenset()  # rows of carrying amounts, which print balances but no movements
    last_balance: int = field(init=False)  # its position

    def __post_init__(self) -> None:
        self.last_balance = max((line.position for line in self.lines if line.edge), default=-1)


def count_while(lines: Iterable[SumLine], test: Callable[[SumLine], object]) -> int:
    return len(list(takewhile(test, lines)))
