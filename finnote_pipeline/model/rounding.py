"""The rounding rule of XBRL Calculations 1.1: a sum may miss by half a unit of each number's last printed digit."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from finnote_pipeline.model.fact import Fact


@cache
def half_unit(decimals: int) -> Decimal:
    return Decimal(5).scaleb(-decimals - 1)


def rounding(facts: Iterable[Fact]) -> Decimal:
    """How far a sum with these members, its total among them, may miss."""
    return sum((half_unit(fact.decimals) for fact in facts), Decimal(0))
