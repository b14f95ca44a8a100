"""A fact's place in a standard topic, by which companies and years can be compared."""

from datetime import date
from typing import Literal

from msgspec import Struct

from finnote_pipeline.model.table import Scope

Role = Literal["leaf", "total", "mention", "nil"]


class Item(Struct, array_like=True, gc=False):
    """Items of one topic, scope and period are a breakdown. Those of one line and measure add up to its figure.

    A measure is published only while its leaves add up to its total. A mention shows that the report
    discloses the topic, whether or not it could be read, and nil that the company has none of it.
    """

    topic: str
    scope: Scope
    period_start: date | None
    period_end: date | None
    role: Role
    fact_id: str | None  # None for a blank or a dash, which is zero
    sign: int = 1  # turns the printed figure into its natural sign
    measure: str = ""  # value, gross, provision, ...
    line: int = 0  # the leaf's place in the breakdown
    name: str = ""  # the standard name of the line: a concept, an asset class, a category
    label: str = ""  # as printed
    kind: str = ""  # a second standard name, such as the kind of movement
    detail: str = ""  # a second label, as printed
    from_months: int | None = None
    to_months: int | None = None
    total_line: int | None = None  # the statement's line that this one adds into
    weight: int | None = None  # 1 if it is added there, -1 if it is taken off
    is_derived: bool = False  # no one line of the statement prints it under this meaning
