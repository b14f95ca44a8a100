"""Name an income statement's tax, profits and shares of profit, by their words and by how they add up."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product, takewhile

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.topics.breakdown import Terms, agree, amount, signed
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.statements.printed import StatementLine, keep_one_of_each, named

PROFIT, COMPREHENSIVE, PER_SHARE = "profit", "comprehensive_income", "per_share"
PARENT_PROFIT = "net_profit_attributable_to_parent"
MAX_TAX_LINES = 6  # current and deferred, at home and abroad, with their subtotals


def name_income(lines: list[StatementLine], mainland: bool) -> None:
    _divide(lines)
    profit = [line for line in lines if line.fact and line.section == PROFIT]
    _name_revenue(profit, mainland)
    _name_finance_parts(lines)
    _name_tax(profit)
    _name_discontinued(profit)
    _name_shares(profit)
    _name_earnings_per_share([line for line in lines if line.section == PER_SHARE])
    keep_one_of_each(lines)


def _divide(lines: list[StatementLine]) -> None:
    """Once profit is reached, the same words may speak of comprehensive income, or of one share."""
    section, reached = PROFIT, False
    for line in lines:
        if line.name in ("net_profit", "profit_attributable_to") and not (section == PER_SHARE and not line.addends):
            section = PROFIT
        elif reached and line.says("per_share"):
            section = PER_SHARE
        elif reached and line.says("comprehensive") and not line.says("profit_and_comprehensive"):
            section = COMPREHENSIVE
        reached |= bool(line.fact) and (line.name in ("net_profit", "profit_before_tax") or line.says("tax"))
        is_amount = line.fact is not None and line.fact.unit.kind == "money" and line.fact.scale > 0
        if line.fact and line.fact.unit.kind == "per_share":
            line.section = PER_SHARE
        else:
            line.section = PROFIT if section == PER_SHARE and is_amount and line.name == "net_profit" else section
        if line.section != PROFIT and line.name not in entry("topics.below_profit"):
            line.name = ""
        if line.fact and line.name in entry("topics.profits") and _is_a_loss_without_a_minus(line):
            line.sign = -1


def _is_a_loss_without_a_minus(line: StatementLine) -> bool:
    return amount(line.terms) > 0 and says("topics.cues.only_loss", line.label)


def _name_revenue(lines: list[StatementLine], mainland: bool) -> None:
    """The first line, or the widest total of it that is still called revenue."""
    if (mainland or named(lines, "taxes_and_surcharges")) and (costs := named(lines, "operating_costs")):
        costs.name = "cost_of_revenue"  # as English editions translate 营业成本, in Hong Kong too
    if not lines or (mainland and named(lines, "revenue")):
        return
    sales, total = named(lines, "revenue"), named(lines, "total_revenue")
    if sales and total and 0 < amount(total.terms) < amount(sales.terms):
        total.name = "operating_profit"  # "Total operating income" is a bank's revenue, and another company's profit
    if not sales and not total and (income := _banks_income(lines)):
        income.name = "revenue"
        return
    line = sales or lines[0]
    while wider := next((total for total, sign in line.totals if sign > 0 and _totals_revenue(total, line)), None):
        line.name, line = "" if line.name == "revenue" else line.name, wider
    has_sibling = not line.addends and any(map(_is_revenue, lines[1:2]))
    if line.name == "revenue" or (not line.name and _is_revenue(line) and not has_sibling):
        line.name = "revenue"
    elif line.name == "total_revenue":
        line.also.append("revenue")


def _banks_income(lines: list[StatementLine]) -> StatementLine | None:
    """A bank's "Operating income" is the last total of its net interest that is still before its costs."""
    interest = named(lines, "net_interest_income")
    totals = [line for line in lines if interest in line.covered() and line.says("banks_income")] if interest else []
    return next((line for line in reversed(totals) if not any(a.says("banks_costs") for a in line.covered())), None)


def _totals_revenue(total: StatementLine, line: StatementLine) -> bool:
    if total.name != "revenue" and amount(total.terms) < amount(line.terms):
        return False
    if (line.name, total.name) == ("revenue", "total_revenue") and any(
        a.name == "other_income" for a, _ in total.addends
    ):
        return False
    if total.name in ("revenue", "total_revenue") or (_is_revenue(total) and not total.name):
        return line.name != "revenue" or not total.says("wider_than_revenue")
    return total.is_bare_total and all(_is_revenue(addend) for addend, _ in total.addends)


def _is_revenue(line: StatementLine) -> bool:
    return line.says("revenue") and not line.says("not_revenue")


def _name_finance_parts(lines: list[StatementLine]) -> None:
    """The mainland prints interest twice: a finance arm's among revenue and costs, and the rest under 财务费用."""
    place = next((line.place for line in lines if line.name == "finance_expenses" and line.fact), len(lines))
    for line in takewhile(lambda line: line.name in ("interest_income", "interest_expense"), lines[place + 1 :]):
        if not line.totals or line.totals[0][0].place == place:
            line.name = f"finance_{line.name}"


def _name_tax(lines: list[StatementLine]) -> None:
    """Tax is what takes one profit to the next, which also shows its sign."""
    for before, taxes, sign, after in _tax_readings(lines):
        for line in lines:
            is_early = line.name == "net_profit" and line.place < before.place  # "Net income" may be net of fees only
            if line.name in ("profit_before_tax", "income_tax") or is_early:
                line.name = ""
        _add_name(before, "profit_before_tax")
        for tax in taxes:
            tax.name, tax.share_of, tax.sign = "", "income_tax", sign
        later = [line for line in lines if line.place > after.place]
        if not after.name and (not named(later, "net_profit") or later[0].says("minority")):
            after.name = "continuing_profit" if after.says("continuing") else "net_profit"
        elif after.says("owners") and not named(lines, "net_profit"):
            after.name = "net_profit"
        return
    worded = [line for line in lines if line.name == "profit_before_tax"]
    for line in worded[:-1]:
        line.name = ""  # the earlier one is before something more, such as exceptional items
    below = [line for line in lines if worded and line.place > worded[-1].place and line.says("tax")]
    for line in lines:
        if line.name == "income_tax" and worded and (line not in below or (len(below) > 1 and not line.addends)):
            line.name = ""
    if len(below) == 1 and not below[0].name:
        below[0].name = "income_tax"


def _tax_readings(
    lines: list[StatementLine],
) -> Iterator[tuple[StatementLine, list[StatementLine], int, StatementLine]]:
    for index, before in enumerate(lines):
        following = lines[index + 1 : index + 2 + MAX_TAX_LINES]
        if before.name != "profit_before_tax" and not (following and following[0].name == "income_tax"):
            continue
        for count, after in enumerate(following[1:], 1):
            between = following[:count]
            is_tax = [line.says("tax") or says("topics.cues.tax", line.heading) for line in between]
            single = [[line] for line in reversed(between) if line.says("tax") or (line.is_bare_total and any(is_tax))]
            for taxes, sign in product([*single, between] if all(is_tax) else single, (1, -1)):
                charge: Terms = [(tax.fact, sign) for tax in taxes if tax.fact]
                if amount(charge) and _gives(before.terms + signed(charge, -1), after.terms, abs(amount(charge))):
                    yield before, taxes, sign, after


def _gives(left: Terms, right: Terms, step: Decimal) -> bool:
    """Whether two sides agree, and by more than the rounding that would hide a step of that size."""
    return agree(left, right) and abs(amount(left) - amount(right)) < step


def _add_name(line: StatementLine, name: str) -> None:
    if line.name:
        line.also.append(name)
    else:
        line.name = name


def _name_discontinued(lines: list[StatementLine]) -> None:
    """Net profit includes discontinued operations, though the line above them may bear its name."""
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        is_between = line.says("discontinued") and above.name in ("net_profit", "continuing_profit", "")
        if is_between and agree(above.terms + line.terms, below.terms) and below.name in ("net_profit", ""):
            if named(lines, "net_profit") in (above, below, None):
                above.name, line.name, below.name = "continuing_profit", "discontinued_profit", "net_profit"
            return
    continuing = named(lines, "continuing_profit")
    if continuing and not named(lines, "net_profit") and not any(line.says("discontinued") for line in lines):
        continuing.also.append("net_profit")


def _name_shares(lines: list[StatementLine]) -> None:
    """The parent's and the minorities' shares are the two that add up to net profit."""
    whole = named(lines, "net_profit")
    start = named(lines, "profit_before_tax") or whole
    later = [line for line in lines if start and line.place > start.place and line is not whole]
    minorities = [line for line in later if line.says("minority") and not line.says("whole_group")]
    owners = [line for line in later if line not in minorities and line.name != "net_profit"]
    owners = [line for line in owners if line.name == PARENT_PROFIT or line.says("owners")]
    repeats = [line for line in later if line.name == "net_profit"]  # "Net income" may be the parent's
    for line in (*minorities, *owners):
        line.name = ""
    shares = [[line] for line in minorities] + [minorities] * (len(minorities) > 1)
    for owner, others, sign in product(owners + repeats, shares, (1, -1)) if whole else ():
        share: Terms = [(line.fact, sign) for line in others if line.fact]
        if whole and _gives(owner.terms + share, whole.terms, abs(amount(share))):
            owner.name = PARENT_PROFIT
            for line in others:
                line.share_of, line.sign = "minority_profit", sign
            return
    if len(minorities) == 1:
        minorities[0].name = "minority_profit"
    for line in owners:
        is_part = line.says("continuing") or line.says("discontinued") or line.says("other_holders")
        if not is_part and not (line.says("after_preferred") and whole and not minorities):
            line.name = PARENT_PROFIT
            return


def _name_earnings_per_share(lines: list[StatementLine]) -> None:
    """Of all operations together. Basic or diluted may be said by the heading."""

    def reads(line: StatementLine, cue: str) -> bool:
        return line.says(cue) or (not line.says("per_share") and says(f"topics.cues.{cue}", line.heading))

    def is_part(line: StatementLine) -> bool:
        own = line.label if any(map(line.says, ("continuing", "discontinued", "whole_line"))) else line.heading
        return says("topics.cues.continuing", own) != says("topics.cues.discontinued", own)

    earnings = [line for line in lines if line.fact and not line.fact.scale > 0 and line.fact.unit.kind != "shares"]
    earnings = [line for line in earnings if not reads(line, "not_earnings")]
    earnings = [line for line in earnings if line.fact and (line.fact.scale or not reads(line, "cents"))]
    has_discontinued = any(says("topics.cues.discontinued", line.label, line.heading) for line in earnings)
    says_basic = any(line.says("basic") for line in lines if line.is_heading or line in earnings)
    # One plain figure is both, if the count of shares below it is "basic and diluted".
    plain = ["basic", "diluted"] if any(line.says("basic") and line.says("diluted") for line in lines) else ["basic"]
    for line in lines:
        line.name = ""
    for line in [line for line in earnings if not is_part(line)] or (() if has_discontinued else earnings):
        kinds = [kind for kind in ("basic", "diluted") if line.says(kind)]
        kinds = kinds or [kind for kind in ("basic", "diluted") if says(f"topics.cues.{kind}", line.heading)]
        for kind in kinds or (plain if not says_basic and reads(line, "earnings") else []):
            if not named(lines, f"{kind}_eps"):
                _add_name(line, f"{kind}_eps")
        if amount(line.terms) > 0 and says("topics.cues.only_loss", f"{line.heading} {line.label}"):
            line.sign = -1
