"""Split a table into sections, each with its header paths, label columns and value columns."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from finnote_pipeline.language.dates import find_dates
from finnote_pipeline.language.figures import compact, is_dash, is_figure, is_year
from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.vocabulary import CJK, fold, words
from finnote_pipeline.meaning.bands import header_bands, is_form
from finnote_pipeline.meaning.hierarchy import build_hierarchy
from finnote_pipeline.meaning.panels import find_panels, join_panels, part_last_year
from finnote_pipeline.meaning.year_labels import part_years_from_names
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.lines import unwrap
from finnote_pipeline.tables.borderless.shapes import HAS_YEAR
from finnote_pipeline.tables.headers import Rows, cells_to_rows

MAX_VALUE_LENGTH = 32
_GROUPED = re.compile(r"\d,\d{3}(?!\d)")
_MONEY = re.compile(r"[,%$£€]")
_ROW_NUMBER = re.compile(r"\(?(\d{1,6})(?:\.(\d{1,3}))?[).]?\**")
_FOOTNOTE_MARK = re.compile(r"(?:\((?:\d\d?|[a-z])\))+")
_NOTE_NUMBER = re.compile(rf"\d\d?(?:\.\d\d?)?[a-z]?(?:\(\w+\))?|{_FOOTNOTE_MARK.pattern}")
_RANGE = re.compile(r"(?<!\d)\d{1,3}(?:\.\d+)? ?[%年]? ?(?:[-~至]|to) ?\D?\d{1,3}(?!\d)")
RISING_SHARE = 0.7  # the numbers start again under each heading
FEWEST_GROUP_TOTALS = 3  # in an inner column of labels, for each to be that of its outer label
MIN_FORM_COLUMNS = 8
MAX_DETAIL_LENGTH = 16  # a debt's age, and not a remark


def table_to_sections(table: Table) -> list[Section]:
    rows = cells_to_rows(table.cells, table.row_count)
    sections: list[Section] = []
    for header, body in header_bands(table, rows):
        forms = [index for index in body if _is_form_row(rows[index], table, header)]
        listed = [index for index in body if index not in forms]
        if any(cell.text and holds_value(cell) for index in listed for cell in rows[index]):
            sections += _band_to_sections(table, header, rows, listed)
        sections += (_form_section(table, *pair) for index in forms for pair in _pairs(rows[index]))
    return sections


def _is_form_row(row: list[Cell], table: Table, header: list[Cell]) -> bool:
    """Wide cells of label and value among a list's narrow columns, whose headings do not speak for them."""
    if table.method != "ruled" or table.column_count < MIN_FORM_COLUMNS or len(row) not in (2, 4):
        return False
    if sum(cell.column_span for cell in row) < table.column_count or any(cell.column_span < 2 for cell in row):
        return False
    if len(row) > 2 and {(c.column, c.column_span) for c in row} <= {(c.column, c.column_span) for c in header}:
        return False
    labelled = all(label.text and not holds_value(label) for label in row[::2])
    return labelled and bool(_pairs(row)) and not _is_total(row[0])


def _pairs(row: list[Cell]) -> list[tuple[Cell, Cell]]:
    return [
        (label, value) for label, value in zip(row[::2], row[1::2], strict=True) if value.text and holds_value(value)
    ]


def _form_section(table: Table, label: Cell, value: Cell) -> Section:
    path = (unwrap(label.text),)
    rows = [Row(label.row, path, has_numbers=True, path=path)]
    return Section(table, (), rows, [Column(value.column, ())], {(label.row, value.column): value})


def holds_value(cell: Cell) -> bool:
    """A figure, or a short text that is a figure with its unit, such as 200万元."""
    return _is_value(cell.text) or bool(cell.listed or cell.claims)


@lru_cache(maxsize=1 << 16)
def _is_value(text: str) -> bool:
    if is_figure(text):
        return True
    return len(text) < MAX_VALUE_LENGTH and words("tables.value_with_unit").fullmatch(compact(text)) is not None


def _band_to_sections(table: Table, header: list[Cell], rows: Rows, body: list[int]) -> Iterator[Section]:
    cells = [cell for index in body for cell in rows[index] if cell.text]
    paths = [
        tuple(unwrap(c.text) for c in header if c.column <= i < c.column + c.column_span)
        for i in _places_under_header(table, header, cells)
    ]
    figures: Counter[int] = Counter()
    texts: Counter[int] = Counter()
    for cell in cells:
        if holds_value(cell):
            figures[cell.column] += 1
        elif not is_dash(cell.text) and not _is_remark(cell, table, cells):
            texts[cell.column] += 1
    ignored = {i for i, path in enumerate(paths) if _is_reference(path)}
    ignored |= {i for i in figures if words("tables.no_amounts_column").fullmatch(fold("".join(paths[i][-1:])))}
    ignored -= {c.column for c in cells if c.column in ignored and _GROUPED.search(c.text)}  # amounts over a "(Note)"
    years = _year_columns(cells, figures)
    ignored |= years
    if table.method in ("aligned", "model"):
        ignored |= _mark_columns(cells, header, figures)
    ignored |= _remark_columns(cells)
    if table.method != "prose" and _is_numbering(cells, paths[0], figures, texts):
        if not any(paths) and not any(_MONEY.search(cell.text) for cell in cells if cell.column and holds_value(cell)):
            return  # the later pages of an index of exhibits
        ignored.add(0)
    if table.method == "prose":
        ignored = set()
        first = min((cell.column for cell in cells if cell.claims), default=1)
    else:
        per_text = 0 if is_form(table, rows) else 1 / 2  # figures, for a column beside the first to be one of values
        valued = [i for i in sorted(figures) if i not in ignored and figures[i] >= texts[i] * (per_text if i else 2)]
        if not valued:
            return
        first = _after_bands(cells, valued[0]) or valued[0]
        while (
            first > 1 and not texts[first - 1] and paths[first - 1] not in ((), paths[0]) and first - 1 not in ignored
        ):
            first -= 1  # an empty column of values
    panels = []
    for left, start, stop in find_panels(paths, texts, figures, first):
        labels = [i for i in range(left, start) if i not in ignored or (i in years and _dates_rows(i, cells, paths[i]))]
        used = {cell.column for cell in cells if cell.column + cell.column_span < stop}
        labels = [i for i in labels if i in used or i == labels[0]]  # a form's blank half names no row
        if labels and not left and 0 in ignored and _lists_days(cells):
            labels = [0, *labels]
        elif labels and labels[-1] + 1 in ignored and _dates_balances(labels[-1] + 1, cells):
            labels.append(labels[-1] + 1)
        labels = labels or [i for i in range(left, start) if texts[i] > figures[i]] or list(range(left, start))[:1]
        if not start and len(figures) > 1 and _are_steps([cell for cell in cells if cell.column == 0]):
            labels, start = [0], 1
        elif not start and _names_rows(cells, figures, texts):
            labels = [1] if texts[1] > figures[1] and _are_holdings(cells, figures) else [0]
        elif not start and len(figures) > 1 and [i for i in texts if texts[i] >= len(body) / 2] == [stop - 1]:
            labels = [stop := stop - 1]  # the right half of a table across two pages may repeat its labels there
        elif not start and all(paths[:stop]):  # a list of records names them in any column
            labels = [i for i in sorted(texts) if i < stop and texts[i] > len(body) / 2 > figures[i]][:1]
        corner = tuple(dict.fromkeys(text for i in range(left, start) for text in paths[i] if i in labels))
        section = Section(table, corner, _rows(table, rows, body, labels, start, stop), [], {})
        _fill(section, [c for c in cells if start <= c.column < stop and c.column not in ignored], header, paths)
        panels.append(section)
    for section in (part for joined in join_panels(panels) for part in part_last_year(joined)):
        part_years_from_names(section.rows)
        _reword(section)
        build_hierarchy(section)
        if table.method != "prose":
            _add_details(section)
        yield section


def _after_bands(cells: list[Cell], first: int) -> int | None:
    """Sizes of holding, "1 - 1,000" and "1,001 - 5,000", may be set as three columns. The figures follow them."""
    lower, joints, upper = ([cell.text for cell in cells if cell.column == first + at] for at in range(3))
    if len(joints) < 3 or not all(map(is_dash, joints)):
        return None
    bounds = zip(map(read_number, upper), map(read_number, lower[1:]), strict=False)
    steps = [start.size - end.size for end, start in bounds if end and start]
    return first + 3 if len(steps) > 1 and set(steps) == {1} else None


def _places_under_header(table: Table, header: list[Cell], cells: list[Cell]) -> list[int]:
    """Where a header's rule stands right of the body's, a column starts under its neighbour's heading."""
    places = list(range(table.column_count))
    starts = {cell.column for cell in header}
    for column in {cell.column for cell in cells if cell.column_span > 1} - starts:
        if column + 1 not in starts:
            continue
        own = [cell for cell in cells if cell.column == column]
        beside = {cell.row for cell in cells if cell.column + cell.column_span == column and holds_value(cell)}
        if all(c.column_span > 1 and holds_value(c) for c in own) and own[0].row in beside:
            places[column] += 1
    return places


@lru_cache(maxsize=1 << 12)
def _is_reference(path: tuple[str, ...]) -> bool:
    names = (fold(" ".join(path[start:])).strip("*: ") for start in (-1, -2))
    return bool(path) and any(map(words("tables.reference_column").fullmatch, names))


def _is_remark(cell: Cell, table: Table, cells: list[Cell]) -> bool:
    """A text across the table, such as a policy under its figures, says nothing of the amounts where it starts."""
    if not cell.column or not cell.column_span > table.column_count / 2 > 1:
        return False
    return any(
        other.column == cell.column and other.column_span == 1 and _GROUPED.search(other.text) for other in cells
    )


def _mark_columns(cells: list[Cell], header: list[Cell], figures: Counter[int]) -> set[int]:
    """Columns with no heading of their own that hold footnote marks, or note numbers before the first headed one."""
    headed = {cell.column for cell in header if cell.column_span == 1 and cell.text.strip("*†")}
    first = min((cell.column for cell in header if cell.column in figures and cell.column), default=0)
    found = set()
    for column in figures.keys() - headed - {0}:
        texts = [compact(cell.text) for cell in cells if cell.column == column]
        is_sparse = len(texts) < max(figures.values()) or (len(set(texts)) == 1 and len(texts) > 2)
        is_sparse |= column - 1 in headed & figures.keys()  # or each of that column's amounts may have a mark
        if (
            headed
            and is_sparse
            and all(map((_NOTE_NUMBER if column < min(first, 3) else _FOOTNOTE_MARK).fullmatch, texts))
        ):
            found.add(column)
    return found


def _remark_columns(cells: list[Cell]) -> set[int]:
    """A column of (1), (2), (3) points to the explanations under its table, and holds no negative amounts."""
    columns = {cell.column for cell in cells if cell.column and "3" in cell.text and compact(cell.text) == "(3)"}
    texts = {column: [compact(cell.text) for cell in cells if cell.column == column] for column in columns}
    return {column for column, own in texts.items() if own == [f"({count + 1})" for count in range(len(own))]}


def _reword(section: Section) -> None:
    if not section.table.rewordings:
        return
    keys = {(cell.row, cell.column): key for key, cell in section.cells.items()}
    rows, columns = {row.index: row for row in section.rows}, {column.index: column for column in section.columns}
    for each in section.table.rewordings:
        if (key := keys.get((each.row, each.column))) and key[0] in rows:
            row, column = rows[key[0]], columns[key[1]]
            row.labels = (*row.labels[:-1], each.label) if each.label else row.labels
            column.path = each.heading or column.path


def _is_numbering(cells: list[Cell], heading: tuple[str, ...], figures: Counter[int], texts: Counter[int]) -> bool:
    """Whether the first column numbers the rows that the second names: 1, 2, 3, or account codes, or 10.1, 10.2."""
    if figures[0] < 2 or texts[1] <= figures[1]:
        return False
    marks = [_ROW_NUMBER.fullmatch(compact(cell.text)) for cell in cells if cell.column == 0 and holds_value(cell)]
    numbers = [(int(mark[1]), int(mark[2] or 0)) for mark in marks if mark and not (mark[2] and heading)]
    rises = sum(a < b for a, b in pairwise(numbers))
    return len(numbers) > RISING_SHARE * len(marks) and rises > RISING_SHARE * (len(numbers) - 1)


def _names_rows(cells: list[Cell], figures: Counter[int], texts: Counter[int]) -> bool:
    """Whether figures in the first column name their rows, as the coupons of bonds and the prices of options do."""
    beside = {cell.text for cell in cells if cell.column == 1}
    return len(figures) > 1 and (texts[0] > 0 or (texts[1] > figures[1] and len(beside) > texts[1] / 2))


def _are_holdings(cells: list[Cell], figures: Counter[int]) -> bool:
    """A portfolio prints the number of shares held before each investment's name."""
    return 2 * sum(cell.column == 0 and _GROUPED.search(cell.text) is not None for cell in cells) > figures[0]


def _are_steps(cells: list[Cell]) -> bool:
    """A table of sensitivities names its rows by changes in round steps, such as +200, +100, -100, -200."""
    values = [number.value for cell in cells if (number := read_number(cell.text)) and number.value is not None]
    steps = [after - before for before, after in pairwise(values)]
    return len(steps) > 2 and min(steps) * max(steps) > 0 and all(step % min(steps, key=abs) == 0 for step in steps)


def _year_columns(cells: list[Cell], figures: Counter[int]) -> set[int]:
    years = Counter(cell.column for cell in cells if len(cell.text) == 4 and is_year(cell.text))
    return {column for column, count in years.items() if count == figures[column] and (count > 1 or column == 0)}


def _dates_rows(column: int, cells: list[Cell], heading: tuple[str, ...]) -> bool:
    """Two or three years in a row, under no heading or "Year", are those reported on, and not those of issue."""
    years = {int(cell.text) for cell in cells if cell.column == column and len(cell.text) == 4 and is_year(cell.text)}
    is_named = not heading or words("tables.year_heading").fullmatch(fold(heading[-1])) is not None
    return is_named and 0 < max(years) - min(years) < len(years)


def _lists_days(cells: list[Cell]) -> bool:
    """Whether the first column dates each row, as in a list of dealings."""
    texts = [fold(cell.text) for cell in cells if cell.column == 0]
    return len(texts) > 2 and sum(bool(find_dates(text)) for text in texts) >= len(texts) - 1  # all but a total


def _dates_balances(column: int, cells: list[Cell]) -> bool:
    """Australian lists of share issues print "Balance", and its date in the next column."""
    dated = {cell.row for cell in cells if cell.column == column and find_dates(fold(cell.text))}
    labels = (fold(cell.text) for cell in cells if cell.column == column - 1 and cell.row in dated)
    return sum(words("periods.balance_word").search(label) is not None for label in labels) > 1


def _rows(table: Table, rows: Rows, body: list[int], labels: list[int], start: int, stop: int) -> list[Row]:
    under_rule = set(table.rows_under_rule)
    totals = Counter(c.column for index in body for c in rows[index] if c.column in labels[1:] and _is_total(c))
    in_force: dict[int, Cell] = {}
    result = []
    for index in body:
        own = [cell for cell in rows[index] if cell.column in labels and cell.text]
        has_numbers = any(
            start <= c.column < stop and c.text and (holds_value(c) or is_dash(c.text)) for c in rows[index]
        )
        if has_numbers and labels and not own and table.method != "ruled":
            own = _label_among_figures(rows[index], start, stop)
        # A blank outer label repeats the one above, when an inner label stands beside it.
        first_own = own[0].column if own and in_force and min(in_force) < own[0].column else -1
        if first_own > 0 and _is_total(own[0]) and totals[first_own] < FEWEST_GROUP_TOTALS:
            first_own = -1
        in_force = {i: c for i, c in in_force.items() if c.row + c.row_span > index or i < first_own}
        in_force |= {cell.column: cell for cell in own}
        named = [in_force[i] for i in sorted(in_force) if not is_dash(in_force[i].text)]
        row = Row(index, tuple(unwrap(cell.text) for cell in named), has_numbers, under_rule=index in under_rule)
        row.has_terms = not has_numbers and any(start <= c.column < stop and _is_term(c) for c in rows[index])
        if named:
            row.indent, row.bold = None if named[0].centred else named[0].indent, _is_bold(named[0], rows[index], start)
        if named or has_numbers:
            result.append(row)
    return result


def _is_term(cell: Cell) -> bool:
    """A heading's row may name units or dates over the columns, but no range and no "n/a"."""
    text = fold(cell.text)
    return words("borderless.nil").fullmatch(text) is not None or (
        _RANGE.search(text) is not None and not find_dates(text)
    )


def _is_total(cell: Cell) -> bool:
    return words("tables.grand_total").fullmatch(compact(cell.text)) is not None


def _label_among_figures(row: list[Cell], start: int, stop: int) -> list[Cell]:
    """The total of a wide table's last column may have its label just before it."""
    first, *others = [cell for cell in row if cell.text]
    is_label = start <= first.column < stop and len(first.text) > MAX_DETAIL_LENGTH and not holds_value(first)
    return [first] if is_label and first.text[0].isupper() and all(map(holds_value, others)) else []


def _is_bold(label: Cell, row: list[Cell], start: int) -> bool:
    """On a scan a few dense Chinese characters pass for bold, so the row's amounts must look it too."""
    amounts = (cell for cell in row if cell.column >= start and len(cell.text) > 1 and is_figure(cell.text))
    return label.bold and (label.confidence == 1 or not CJK.search(label.text) or all(cell.bold for cell in amounts))


def _add_details(section: Section) -> None:
    """Short texts in the columns that hold no values describe their rows."""
    for column in section.columns:
        cells = [(row, cell) for row in section.rows if (cell := section.cells.get((row.index, column.index)))]
        if all(len(cell.text) <= MAX_DETAIL_LENGTH and not holds_value(cell) for _, cell in cells):
            for row, cell in cells:
                if not (is_dash(cell.text) or find_dates(fold(cell.text)) or unwrap(cell.text) in row.labels):
                    row.details += (unwrap(cell.text),)


def _fill(section: Section, cells: list[Cell], header: list[Cell], paths: list[tuple[str, ...]]) -> None:
    """Give each value its column. Where rules of other rows split a column, its parts are one again."""
    starts: dict[int, int] = {}
    for cell in header:
        starts |= dict.fromkeys(range(cell.column, cell.column + cell.column_span), cell.column)
    homes = {}
    for column, span in {(cell.column, cell.column_span) for cell in cells}:
        homes[column, span] = Counter(starts.get(i, column) for i in range(column, column + span)).most_common(1)[0][0]
    taken = Counter((cell.row, homes[cell.column, cell.column_span]) for cell in cells)
    shared = {home for (_, home), count in taken.items() if count > 1}
    columns: dict[int, Column] = {}
    for cell in cells:
        home = homes[cell.column, cell.column_span]
        index = cell.column if home in shared or section.table.method != "ruled" else home
        section.cells[cell.row, index] = cell
        if index not in columns:
            columns[index] = Column(index, tuple(dict.fromkeys(paths[index])))
    section.columns = [columns[index] for index in sorted(columns)]
    _date_shares(section.columns)
    if section.table.method in ("aligned", "model"):
        _date_first_of_groups(section.columns)
        _extend_dates(section.columns)


def _date_shares(columns: list[Column]) -> None:
    """Under "2024 | % | 2023 | %" each share is of the year on its left."""
    paths = Counter(column.path for column in columns)
    for left, column in pairwise(columns):
        is_share = (
            paths[column.path] > 1 and column.path and words("tables.share_heading").search(fold(column.path[-1]))
        )
        if is_share and left.path[:-1] == column.path[:-1] and left.path and HAS_YEAR.search(fold(left.path[-1])):
            column.path = (*left.path, column.path[-1])


def _date_first_of_groups(columns: list[Column]) -> None:
    """A year set flush right may miss its group's first column, which then begins as the group before it does."""
    years = [next((text for text in column.path if HAS_YEAR.search(fold(text))), None) for column in columns]
    for at in range(1, len(columns) - 1):
        before, after, path = years[at - 1], years[at + 1], columns[at].path
        if path and not years[at] and before and after and before != after:
            is_wanted = all(
                other.path[-1] != path[-1] for other, year in zip(columns, years, strict=True) if year == after
            )
            if is_wanted and columns[years.index(before)].path[-1] == path[-1]:
                columns[at].path, years[at] = (*path[:-1], after, path[-1]), after


def _extend_dates(columns: list[Column]) -> None:
    """A date set over an amount also heads the percentage beside it, which has no heading of its own."""
    for left, column in zip(columns, columns[1:], strict=False):
        missing = [text for text in left.path if text not in column.path]
        if column.path and set(column.path) < set(left.path) and any(find_dates(fold(text)) for text in missing):
            column.path = left.path
