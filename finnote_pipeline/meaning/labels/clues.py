"""What the print, the word lists and the report's statements say of each number, as tokens for the model of labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import inf

from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.numbers import Number
from finnote_pipeline.meaning.labels.features import Clues
from finnote_pipeline.meaning.labels.usage import StatementUsage, dating_of
from finnote_pipeline.meaning.periods.cells import SectionPeriods
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.meaning.units.cells import KindClaim, SectionUnits
from finnote_pipeline.model.section import Section

PRINTED = "printed:"  # starts the clues that training hides where they are the answer
LONGEST = 9  # digits; longer figures are all alike

Key = tuple[int, int]


def read_clues(
    section: Section, numbers: Numbers, periods: SectionPeriods, units: SectionUnits, usage: StatementUsage
) -> dict[Key, Clues]:
    context = section.table.context
    table = (
        *sorted({f"table:{_mark(number)}" for number in numbers.values()}),
        f"declared:{units.table.kind}:{bool(units.table.scale)}:{units.is_declared_afar}",
        f"accounts:{context.in_accounts}",
    )
    dated = [row.index for row, times in zip(section.rows, periods.row_times, strict=True) if times and row.has_numbers]
    first, last = min(dated, default=inf), max(dated, default=-inf)
    claims = {key: units.kind_by_words(*key, number) for key, number in numbers.items()}
    used, around = _usages(section, numbers, usage), _surroundings(section, numbers, claims)
    signs = _money_signs(section, units, usage)
    roles = {row.index: read_label(row.label).role for row in section.rows}
    rows = {index: (*_looks("row", own, units), f"role:{roles[index]}") for index, own in units.by_row.items() if own}
    columns = {index: (*_looks("column", own, units), *signs[index]) for index, own in units.by_column.items() if own}
    return {
        (row, column): Clues(
            (
                *table,
                f"mark:{_mark(number)}",
                "kind:{}:{}".format(*claims[row, column]),
                *periods.word_clues(row, column),
                *(f"{PRINTED}{clue}" for clue in (*periods.printed_clues(row, column), context.statement)),
                f"{PRINTED}dated_rows:{first < row}:{row in dated}:{row < last}",
            ),
            used[row, column],
            rows[row] + columns[column] + around[row, column],
        )
        for (row, column), number in numbers.items()
    }


def _usages(section: Section, numbers: Numbers, usage: StatementUsage) -> dict[Key, tuple[str, ...]]:
    """Which statements print the same titles, labels, kind of date and figures."""
    context = section.table.context
    figures = defaultdict(list)
    for (_, column), number in numbers.items():
        figures[column].append(usage.of_figure(number.size))
    table = (
        f"title_in:{usage.of_label(''.join(context.headings[-1:]))}",
        f"note_in:{usage.of_label(context.note or '')}",
        f"labels_in:{_usual(usage.of_label(row.label) for row in section.rows)}",
        f"{PRINTED}table_in:{_usual(where for own in figures.values() for where in own)}",
    )
    rows = {
        row.index: (f"label_in:{usage.of_label(row.label)}", f"parent_in:{usage.of_label(''.join(row.path[-2:-1]))}")
        for row in section.rows
    }
    columns = {
        column.index: (
            f"heading_in:{usage.of_label(''.join(column.path[-1:]))}",
            f"{PRINTED}dating:{dating_of(column.path)}:{usage.of_dating(column.path)}",
            f"{PRINTED}column_in:{_usual(figures[column.index])}",
        )
        for column in section.columns
    }
    return {(row, column): table + rows[row] + columns[column] for row, column in numbers}


def _usual(answers: Iterable[str]) -> str:
    """The statement that is most often the only one."""
    counts = Counter(where for where in answers if where and "+" not in where)
    return max(counts, key=counts.__getitem__, default="")


def _money_signs(section: Section, units: SectionUnits, usage: StatementUsage) -> dict[int, tuple[str, str]]:
    """Where the statements give all money a $ or a £'000, a column without one counts something else."""
    signed = {index for index, own in units.by_column.items() if any(number.unit.currency for number in own)}
    headed = {index for index, axis in units.columns.items() if axis.printed.currency or axis.has_bare_sign}
    return {
        column.index: (
            f"signed:{units.statements.print_signs}:{column.index in signed}:{bool(signed)}",
            f"headed:{usage.heads_money}:{column.index in headed}:{bool(headed)}",
        )
        for column in section.columns
    }


def _surroundings(section: Section, numbers: Numbers, claims: dict[Key, KindClaim]) -> dict[Key, tuple[str, ...]]:
    """US tables print $ or % only at the top and the foot of a block, and name its unit in one of its rows."""
    blocks: dict[tuple[int, int], list[Key]] = defaultdict(list)
    count = 0
    for row in section.rows:
        count += not row.has_numbers
        for key in filter(numbers.__contains__, ((row.index, column.index) for column in section.columns)):
            blocks[count, key[1]].append(key)
    found: dict[Key, tuple[str, ...]] = {}
    for keys in blocks.values():
        kinds = tuple(sorted({f"block:{claims[key].kind}" for key in keys}))
        above, below = _nearest_marks(keys, numbers), _nearest_marks(keys[::-1], numbers)
        found |= {key: (*kinds, f"above:{above[key]}", f"below:{below[key]}") for key in keys}
    return found


def _nearest_marks(keys: list[Key], numbers: Numbers) -> dict[Key, str]:
    """The last $ or % before each number, and whether that figure has as many decimals."""
    marks, last = {}, None
    for key in keys:
        marks[key] = f"{_mark(last)}:{last.places == numbers[key].places}" if last else ""
        last = numbers[key] if _mark(numbers[key]) else last
    return marks


def _looks(axis: str, own: list[Number], units: SectionUnits) -> Iterator[str]:
    """Percentages stop at 100, prices have two decimals, and share counts outgrow the company's money."""
    largest, places = max(number.size for number in own), {min(number.places, 3) for number in own}
    yield from sorted({f"{axis}:{_mark(number)}" for number in own})
    yield f"{axis}:places:{min(places)}:{max(places)}"
    yield f"{axis}:digits:{'100' if largest == 100 else min(max(largest.adjusted() + 1, 0), LONGEST)}"
    yield f"{axis}:negative:{any(number.value is not None and number.value < 0 for number in own)}"
    yield f"{axis}:beside_company:{units.orders_below_company(largest)}"


def _mark(number: Number) -> str:
    return "sign" if number.unit.currency else "percent" if number.unit.kind == "ratio" else ""
