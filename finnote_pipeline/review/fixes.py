"""The likely fixes of a cause. They are guesses from the arithmetic, for a person to check against the page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from math import log10

from rapidfuzz.distance import DamerauLevenshtein

from finnote_pipeline.language.vocabulary import CJK, fold_in_place, words
from finnote_pipeline.meaning.doubts import HEADLESS
from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.flattening import scale_name
from finnote_pipeline.outputs.loaded_report import LoadedReport, StoredCause
from finnote_pipeline.outputs.stored import StoredCheck, StoredFact, StoredTable

MOST_VALUES = 3
_OF_ROWS = ("column_total", "parts", "roll_forward", "identity")
_POWER_TOLERANCE = 0.002  # a figure in millions is rounded, so its ratio to one in units is not exactly 1e6


@dataclass(frozen=True)
class Fix:
    title: str
    subjects: list[str]
    options: dict[str, list[str]]  # those of `finnote review correct`, as typed


def likely_fixes(loaded: LoadedReport, cause: StoredCause, table_id: str | None) -> list[Fix]:
    """For one of its tables. Accepting and rejecting are always possible, and are not listed."""
    if table_id is None:
        return []
    table, items = loaded.table(table_id), loaded.items_of(cause)
    held = [loaded.facts[item.item_id] for item in items if item.item_id in loaded.facts and item.table_id == table_id]
    failed = loaded.failed_sums([item for item in items if item.table_id == table_id])
    return [
        *_labels(loaded, table, [check for check in failed if check.kind in _OF_ROWS]),
        *_headings(loaded, table, held),
        *_meanings(loaded, table, failed),
        *_assumptions(loaded, table, held if cause.code == "failed_expectation" else []),
        *_malformed(table, held),
        *_values(loaded, table, [check for check in failed if check.addend_fact_ids and not check.is_advisory]),
    ]


def _labels(loaded: LoadedReport, table: StoredTable, failed: list[StoredCheck]) -> Iterator[Fix]:
    """A row by which every failed column is out: it is counted and should not be, or the reverse, or is taken off."""
    found: Counter[tuple[int, str]] = Counter()
    for check in failed:
        residual, signs = (
            check.printed - check.expected,
            dict(zip(check.addend_fact_ids, check.addend_signs, strict=True)),
        )
        column = loaded.facts[check.members[0]].column_index
        for fact in table.all_facts:
            if fact.column_index == column and fact.value and fact.row_path and fact.fact_id != check.total_fact_id:
                label = (
                    _relabelled(fact.row_path[-1], signs.get(fact.fact_id, 0), residual / fact.value)
                    if fact.value > 0
                    else None
                )
                found.update([(fact.row_index, label)] if label else [])
    for (row, label), count in found.items():
        if count == len(failed):
            fact = next(fact for fact in table.all_facts if fact.row_index == row)
            yield Fix(f"Read the row {fact.row_path[-1]} as {label}", [fact.fact_id], {"label": [label]})


def _relabelled(label: str, sign: int, times: Decimal) -> str | None:
    """The label that changes the row's sign in the sum by so many."""
    is_chinese = CJK.search(label)
    if (sign, times) == (1, -1):
        return f"其中：{label}" if is_chinese else f"Of which: {label}"
    if (sign, times) == (1, -2):
        return f"减：{label}" if is_chinese else f"Less: {label}"
    if (sign, times) == (0, 1) and (of_which := words("totals.of_which").match(fold_in_place(label))):
        return label[of_which.end() :].lstrip(":： ")
    return None


def _headings(loaded: LoadedReport, table: StoredTable, held: list[StoredFact]) -> Iterator[Fix]:
    if not any(fact.reason == HEADLESS for fact in held):
        return
    count, subject = len(table.column_paths), [table.head.table_id]
    tables = list(loaded.tables.values())
    for earlier in reversed(tables[: tables.index(table)][-3:]):
        paths = earlier.column_paths
        if len(paths) == count and all(paths) and table.pages[0] - earlier.pages[-1] <= 1:
            title = f"Take the headings of the table before it: {' | '.join(paths)}"
            yield Fix(title, subject, {"heading": paths})
            break
    if (end := loaded.report.period_end) and count <= 5:
        years = [str(end.year - back) for back in range(count)]
        for order in (years, years[::-1]):
            yield Fix(f"Head the columns {' | '.join(order)}", subject, {"heading": order})


def _meanings(loaded: LoadedReport, table: StoredTable, failed: list[StoredCheck]) -> Iterator[Fix]:
    """Give the table the scale, currency, scope or period in which the report prints its figures elsewhere."""
    found: dict[str, Fix] = {}
    whole, currency, end = [table.head.table_id], loaded.profile.currency, loaded.report.period_end
    for check in failed:
        members = [loaded.facts[member] for member in check.members]
        own = [fact for fact in members if fact.table_id == table.head.table_id]
        if not own or (len(own) == len(members) and check.addend_fact_ids):
            continue
        fact, fixes = own[0], []
        power = _power_between(check)
        if (
            power
            and 0 <= (scale := (fact.scale or 0) + (-power if fact.fact_id == check.total_fact_id else power)) <= 9
        ):
            fixes.append(Fix(f"Read the table in {scale_name(scale)}", whole, {"scale": [str(scale)]}))
        if check.kind == "twice_currency" and currency and currency != fact.unit:
            fixes.append(Fix(f"Read the table in {currency}", whole, {"unit": [currency]}))
        if check.kind == "twice_scope":
            scope = "parent" if fact.scope == "consolidated" else "consolidated"
            fixes.append(Fix(f"Read the table as {scope}", whole, {"scope": [scope]}))
        if check.kind in ("twice_period", "twice_heading") and end and fact.period_end:
            year = str(end.year - (fact.period_end == end))
            fixes.append(Fix(f"Head the column of {fact.raw_text} {year}", [fact.fact_id], {"heading": [year]}))
        found |= {fix.title: fix for fix in fixes}
    yield from found.values()


def _power_between(check: StoredCheck) -> int:
    if not (check.printed and check.expected):
        return 0
    power = log10(abs(check.printed / check.expected))
    return round(power) if abs(power - round(power)) < _POWER_TOLERANCE else 0


def _assumptions(loaded: LoadedReport, table: StoredTable, held: list[StoredFact]) -> Iterator[Fix]:
    """Amounts whose scale or currency is printed nowhere near them."""
    assumed = [fact for fact in held if "default" in (fact.unit_source, fact.currency_source)]
    # With no currency at all, the page may name one that the vocabulary lacks: the report's own would be wrong.
    if not (assumed := [fact for fact in assumed if fact.unit == assumed[0].unit and len(fact.unit) == len("USD")]):
        return
    first, amounts = assumed[0], [fact for fact in table.all_facts if len(fact.unit) == len("USD")]
    subjects = [table.head.table_id] if len(assumed) == len(amounts) else [fact.fact_id for fact in assumed]
    others = [loaded.profile.scale or 0, 0] if first.unit_source == "default" else []
    for scale in dict.fromkeys([first.scale or 0, *others]):
        title = f"The amounts are in {scale_name(scale)} of {first.unit}"
        yield Fix(title, subjects, {"scale": [str(scale)], "unit": [first.unit]})


def _malformed(table: StoredTable, held: list[StoredFact]) -> Iterator[Fix]:
    """The digits as printed, with the decimal places of the rest of the column."""
    broken = [fact for fact in held if fact.value is None and re.fullmatch(r"-?\d[\d,.]*", fact.raw_text)]
    for fact in broken[:MOST_VALUES]:
        column = [each for each in table.all_facts if each.column_index == fact.column_index and each.value is not None]
        for places, _ in Counter(each.decimals + (each.scale or 0) for each in column).most_common(1):
            yield _value_fix(table, fact, Decimal(re.sub(r"[,.]", "", fact.raw_text)).scaleb(-places), "")


def _values(loaded: LoadedReport, table: StoredTable, failed: list[StoredCheck]) -> Iterator[Fix]:
    """One number that mends all its sums: it stands where two of them cross, or one slip of the pen explains it."""
    ranked = []
    for fact_id in dict.fromkeys(member for check in failed for member in check.members):
        fact, sums = loaded.facts[fact_id], [check for check in loaded.sums_of(fact_id) if not check.is_advisory]
        changes = {_change(check, fact_id) for check in sums}
        if fact.value is None or fact.table_id != table.head.table_id or len(changes) > 1 or fact.unit == "ratio":
            continue
        printed = fact.value.scaleb(-(fact.scale or 0))
        figure = printed + changes.pop().scaleb(-(fact.scale or 0))
        places = max(fact.decimals + (fact.scale or 0), 0)
        slips = DamerauLevenshtein.distance(f"{printed:.{places}f}", f"{figure:.{places}f}")
        if len(sums) > 1 or slips == 1:
            why = f", which mends {len(sums)} sums" if len(sums) > 1 else ", which mends the sum"
            ranked.append(((-len(sums), slips), _value_fix(table, fact, round(figure, places), why)))
    yield from (fix for _, fix in sorted(ranked, key=lambda pair: pair[0])[:MOST_VALUES])


def _change(check: StoredCheck, fact_id: str) -> Decimal:
    """By how much this member would have to change for the sum to hold."""
    residual = plain(check.printed - check.expected)
    if fact_id == check.total_fact_id:
        return -residual
    return residual * check.addend_signs[check.addend_fact_ids.index(fact_id)]


def _value_fix(table: StoredTable, fact: StoredFact, figure: Decimal, why: str) -> Fix:
    typed = f"{figure:,f}".translate(str.maketrans(",.", ".,") if table.decimal_comma else {})
    return Fix(f"Read {fact.raw_text} as {typed}{why}", [fact.fact_id], {"value": [typed]})
