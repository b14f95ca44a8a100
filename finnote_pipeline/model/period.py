"""When a number stands, or over what time it flows."""

from datetime import date
from typing import Literal, NamedTuple

PeriodType = Literal["instant", "duration"]
Nature = Literal["flow", "stock"]
Edge = Literal["opening", "closing"]


class Period(NamedTuple):
    type: PeriodType
    start: date | None
    end: date | None  # None for a contract term that names no period


NO_PERIOD = Period("instant", None, None)
