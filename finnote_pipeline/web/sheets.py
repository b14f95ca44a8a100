"""Figures with periods or companies across, as the company pages show, chart and download them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

_PLACES = {0: 0, 3: 0, 4: 0, 6: 1, 8: 2, 9: 2}  # by the scale in which amounts are shown
SCALES = tuple(map(str, _PLACES))
MOST_SERIES = 8


class Entry(NamedTuple):
    """One cell: a figure with its facts, or else why there is none."""

    value: Decimal | None = None
    unit: str | None = None  # a currency, CNY/share, shares, ratio (shown in per cent), times or days
    fact_ids: Sequence[str] = ()
    absence: str = ""
    remark: str = ""
    table_id: str | None = None  # where to look for what is absent
    is_revised: bool = False
    is_derived: bool = False

    @property
    def is_amount(self) -> bool:
        return self.value is not None and len(self.unit or "") == len("USD")


class SheetHeading(NamedTuple):
    text: str
    below: str = ""
    link: str = ""


@dataclass
class SheetRow:
    label: str
    entries: list[Entry]  # none for the heading of a group of rows
    name: str = ""  # its standard name
    is_total: bool = False
    hint: str = ""


@dataclass
class Sheet:
    title: str
    columns: list[SheetHeading]
    rows: list[SheetRow] = field(default_factory=list)
    about: str = ""
    chart: dict[str, object] | None = None

    @property
    def amounts(self) -> list[Entry]:
        return [entry for row in self.rows for entry in row.entries if entry.is_amount]

    @property
    def currency(self) -> str | None:
        """The commonest. Any other is named beside its figure."""
        return next((unit for unit, _ in Counter(entry.unit for entry in self.amounts).most_common(1)), None)

    def named(self, *names: str) -> list[SheetRow]:
        return [row for name in names for row in self.rows if row.name == name]

    def plot(self, title: str, kind: str, rows: list[SheetRow]) -> dict[str, object] | None:
        """For Chart.js, or None with nothing to draw. A figure that is absent, or in another unit, leaves a gap."""
        units = Counter(entry.unit for row in rows for entry in row.entries if entry.value)
        if not units or len(rows) > MOST_SERIES:
            return None
        ((unit, _),) = units.most_common(1)
        series = [
            {
                "label": row.label,
                "data": [float(e.value) if e.value is not None and e.unit == unit else None for e in row.entries],
                "facts": [",".join(entry.fact_ids) for entry in row.entries],
            }
            for row in rows
        ]
        absences = [[row.entries[at].absence for row in rows] for at in range(len(self.columns))]
        labels = [
            [column.text, *absent[:1] * all(absent)] for column, absent in zip(self.columns, absences, strict=True)
        ]
        return {"title": title, "kind": kind, "unit": unit, "labels": labels, "series": series}

    def flattened(self) -> Iterator[list[object]]:
        """In base units, whatever scale the page shows."""
        yield [self.title, "standard name", "unit", *(" ".join(filter(None, column[:2])) for column in self.columns)]
        for row in self.rows:
            units = [entry.unit for entry in row.entries if entry.value is not None and entry.unit]
            unit = " | ".join(units) if len(set(units)) > 1 else "".join(units[:1])
            yield [row.label, row.name, unit, *(e.absence or None if e.value is None else e.value for e in row.entries)]


def fitting_scale(sheets: Sequence[Sheet]) -> int:
    largest = max((abs(int(entry.value or 0)) for sheet in sheets for entry in sheet.amounts), default=0)
    return 6 if largest >= 10**9 else 3 if largest >= 10**7 else 0


def shown(entry: Entry, scale: int) -> str:
    value = entry.value or Decimal()
    if entry.is_amount:
        places = 2 if not scale and value % 1 else _PLACES[scale]
        return f"{value.scaleb(-scale):,.{places}f}"
    forms = {"ratio": "{:,.1%}", "times": "{:,.2f}×", "days": "{:,.0f}", "shares": "{:,.0f}"}
    return forms.get(entry.unit or "", "{:,.2f}").format(value)
