"""Make a statement's costs, losses, payments and liabilities positive, however it prints them."""

from collections.abc import Iterator
from decimal import Decimal

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.fact import Check
from finnote_pipeline.topics.breakdown import Line, amount, signed

MEASURE = "value"  # a statement line's only one


def give_natural_signs(statement: str, lines: list[Line], sums: list[Check]) -> None:
    kinds = entry(f"topics.signs.{statement}")
    values = {line.name: amount(line.figures[MEASURE]) for line in lines}
    costs = [name for name in values if name in kinds["costs"]]
    in_brackets = sum(values[name] < 0 for name in costs) > len(costs) / 2
    flipped = {name for name in costs if (values[name] < 0 if name in entry("topics.never_negative") else in_brackets)}
    flipped.update(_losses_printed_as_gains(kinds, lines, sums, in_brackets))
    if "income_tax" in values and _tax_is_printed_as_a_gain(values, in_brackets):
        flipped.add("income_tax")
    for line in lines:
        if line.name in flipped:
            line.figures[MEASURE] = signed(line.figures[MEASURE], -1)


def _losses_printed_as_gains(
    kinds: dict[str, list[str]], lines: list[Line], sums: list[Check], in_brackets: bool
) -> Iterator[str]:
    """By whether operating profit adds the line or, if no sum says, by the lines among which it stands."""
    ids = {line.name: line.figures[MEASURE][0][0].fact_id for line in lines}
    own = [check for check in sums if check.total == ids.get("operating_profit", "") and check.holds]
    is_added = {fact_id: sign == 1 for check in own for fact_id, sign in check.addends}
    among_gains = False
    for name, fact_id in ids.items():
        if name in kinds["costs"] or name in kinds.get("gains", ()):
            among_gains = name not in kinds["costs"]
        elif name in kinds.get("losses", ()) and is_added.get(fact_id, among_gains or in_brackets):
            yield name


def _tax_is_printed_as_a_gain(values: dict[str, Decimal], in_brackets: bool) -> bool:
    if not {"profit_before_tax", "net_profit"} <= values.keys():
        return in_brackets
    charge = values["profit_before_tax"] - values["net_profit"]
    return abs(charge + values["income_tax"]) < abs(charge - values["income_tax"])
