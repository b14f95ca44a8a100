"""How firmly the labels and the layout say that a line totals those before it."""

from itertools import takewhile

from finnote_pipeline.checks.extents import likeliest_extent
from finnote_pipeline.checks.lines import SumAxis, SumLine, count_while
from finnote_pipeline.checks.readings import Strength
from finnote_pipeline.language.vocabulary import entry


def strength_of(total: SumLine, stack: list[SumLine], axis: SumAxis) -> Strength:
    role = total.label.role
    if total.is_called_total:
        return Strength.IMPLIED if total.is_sum or _stands_alone(total, stack) else Strength.STATED
    if axis.statement == "balance_sheet" and total.label.is_rate:
        return Strength.POSSIBLE  # net assets per share
    if axis.statement == "income_statement" and stack[-1].is_heading and _is_repeated(total, axis):
        return Strength.POSSIBLE  # it is repeated, to open a reconciliation below the statement
    if role != "item" and _follows_sum_and_deduction(total, stack):
        return Strength.STATED
    if role == "item":
        if not _stands_out(total, stack[-1], axis):
            return Strength.POSSIBLE
        return Strength.RULED if _is_last(total, axis) and _is_ruled_off(total, stack, axis) else Strength.IMPLIED
    if role == "net":
        return Strength.STATED if _follows_gross_and_allowance(total, stack, axis) else Strength.IMPLIED
    if axis.across:  # a column of profits mostly stands beside other figures, and is not made of them
        return Strength.POSSIBLE if role == "result" and not total.label.has("net_column") else Strength.IMPLIED
    stated = not total.is_sum and (_is_stated_by_form(total, stack, axis) or _closes_list(total, stack, axis))
    if stated or _is_ruled_off(total, stack, axis):
        return Strength.STATED if stated else Strength.RULED
    is_plain = role == "result" and axis.unmarked == "nothing" and not (total.under_rule or total.bold)
    # "Net foreign exchange loss" may be an item, where the totals are ruled off.
    return Strength.POSSIBLE if is_plain and any(line.under_rule for line in axis.lines) else Strength.IMPLIED


def _is_repeated(total: SumLine, axis: SumAxis) -> bool:
    return any(line.label.text == total.label.text for line in takewhile(lambda line: line is not total, axis.lines))


def _is_ruled_off(total: SumLine, stack: list[SumLine], axis: SumAxis) -> bool:
    if total.is_sum or not (total.under_rule or (total.bold and not stack[-1].bold)):
        return False
    near = stack[-likeliest_extent(total, stack, axis) :]
    return sum(bool(line.amounts) and not line.memo for line in near) > 1


def _stands_alone(total: SumLine, stack: list[SumLine]) -> bool:
    """Whether it is all that its group prints, as "2022 / Total" after "2023 / Total" is."""
    before = next((line for line in reversed(stack) if not line.memo), stack[-1])
    return len(total.path) > 1 and total.path[:-1] != before.path[:-1] and total.path[-1:] == before.path[-1:]


def _stands_out(line: SumLine, before: SumLine, axis: SumAxis) -> bool:
    if axis.unmarked == "nothing" or before.label.role in ("total", "named_total"):  # the rule is that total's
        return False
    return line.under_rule or (line.bold and not before.bold) or (line.edge == "closing" and not axis.across)


def _follows_gross_and_allowance(net: SumLine, stack: list[SumLine], axis: SumAxis) -> bool:
    near = stack[-likeliest_extent(net, stack, axis) :]
    has_gross = any(line.amounts and line.label.reads("gross") for line in near)
    return has_gross and any(line.label.deducts or line.label.sign for line in near) and not net.edge


def _follows_sum_and_deduction(total: SumLine, stack: list[SumLine]) -> bool:
    """As "Total lease liabilities" does, under a rule, after "Total payments" and "Less: imputed interest"."""
    if not total.under_rule or total.is_sum or total.label.has("key_figure") or len(stack) < 2:
        return False
    whole, deduction = stack[-2:]
    return whole.is_sum and deduction.label.sign < 0 and bool(deduction.amounts) and not deduction.memo


def _is_stated_by_form(total: SumLine, stack: list[SumLine], axis: SumAxis) -> bool:
    """The statements, and a few notes that one of their lines identifies, have totals that are not called so."""
    if axis.statement in entry("totals.statement_total"):
        has_items = any(line.amounts and (line.is_sum or line.label.role == "item") for line in stack)
        is_afterword = total.label.role == "result" and stack[-1].label.reads(
            "final"
        )  # net current assets, at the foot
        return has_items and not is_afterword and total.label.reads(f"statement_total.{axis.statement}")
    return any(
        line.amounts and line.label.reads(f"form.{name}.after")
        for name in entry("totals.form")
        if total.label.reads(f"form.{name}.total")
        for line in stack
    )


def _closes_list(total: SumLine, stack: list[SumLine], axis: SumAxis) -> bool:
    """A row under a rule with no label, or "Total X" under the heading "X", under a rule or at a list's foot."""
    length = count_while(reversed(stack), lambda line: line.label.role == "item" and not line.is_heading)
    addends = sum(bool(line.amounts) and not line.memo for line in stack[len(stack) - length :])
    if addends and total.label.reads("stated_subtotal"):
        return True
    if addends < 2 or total.edge:
        return False
    ends_table = length == len(stack) and _is_last(total, axis)
    if total.label.role == "blank":
        return total.under_rule or ends_table
    subject = total.label.subject
    under_its_heading = length < len(stack) and stack[-length - 1].label.text == subject
    # Outside the balance sheet, "Total assets" under a rule is often one more key figure.
    is_ruled_off = total.under_rule and total.label.role == "named_total" and not total.label.has("key_figure")
    is_whole_list = length == len(stack) or stack[-length - 1].is_heading
    return subject != total.label.text and (ends_table or under_its_heading or (is_ruled_off and is_whole_list))


def _is_last(total: SumLine, axis: SumAxis) -> bool:
    later = takewhile(lambda line: line is not total, reversed(axis.lines))
    return not any(line.printed and not line.memo for line in later)
