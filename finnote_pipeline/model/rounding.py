"""The rounding rule of XBRL Calculations 1.1: a sum may miss by as much as its numbers were rounded."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from math import ceil

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.unit import Unit

WHOLE_UNIT = 2
FEWEST_YEN_PER_DOLLAR = 75  # the yen's highest ever, in 2011


@cache
def half_unit(decimals: int) -> Decimal:
    return Decimal(5).scaleb(-decimals - 1)


def half_units_off(profile: Profile, unit: Unit, scale: int) -> int:
    """Most reports round to the nearest. Those in yen drop the rest, and translate what is left into dollars."""
    if profile.currency != "JPY":
        return 1
    is_translated = unit == Unit("money", "USD") and scale == 3  # thousands of dollars, from millions of yen
    return WHOLE_UNIT * (1 + is_translated * ceil(1000 / FEWEST_YEN_PER_DOLLAR))


def rounding(facts: Iterable[Fact]) -> Decimal:
    """How far a sum with these members, its total among them, may miss."""
    return sum((half_unit(fact.decimals) * fact.half_units for fact in facts), Decimal(0))
