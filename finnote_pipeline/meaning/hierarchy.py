"""The row tree of a section, from numbering, indents, heading rows and "of which"."""

from dataclasses import dataclass

from finnote_pipeline.language.headings import Numbering, read_numbering
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.vocabulary import fold, named_words, words
from finnote_pipeline.model.section import Row, Section

INDENT_STEP = 0.45  # ems


@dataclass
class _Open:
    """A row that later rows may stand under."""

    row: Row
    numbering: Numbering | None
    is_heading: bool
    of_which: bool
    has_indented_child: bool = False


def build_hierarchy(section: Section) -> None:
    """Set each row's parent and path."""
    if not section.rows:
        return
    stack: list[_Open] = []
    ruled = section.table.method == "ruled"
    by_index = {row.index: row for row in section.rows}
    numbered = [(row.index, numbering) for row in section.rows if (numbering := _numbering(row))]
    indents = [row.indent for row in section.rows if row.indent is not None]
    flat = not indents or max(indents) - min(indents) < INDENT_STEP
    for row, following in zip(section.rows, [*section.rows[1:], None], strict=True):
        label = fold(row.labels[0]) if row.labels else ""
        numbering = _numbering(row)
        of_which = words("tables.of_which").match(label) is not None
        entry = _Open(row, numbering, _is_heading(row, label, numbering, ruled), of_which)
        if section.table.method == "prose":
            parent = by_index.get(section.table.row_parents.get(row.index, -1))
        else:
            if following and _is_bare_of_which(following) and not numbering:
                _close_of_which(stack, row)
            upcoming = next((other for index, other in numbered if index > row.index), None)
            _close_finished(stack, entry, label, flat, _unfinished_depth(stack, upcoming))
            parent = stack[-1].row if stack else None
            if stack and _is_indented(row, stack[-1].row):
                stack[-1].has_indented_child = True
            if words("tables.subtotal").search(label) and stack and stack[-1].is_heading and not stack[-1].numbering:
                if not is_period_heading(stack[-1].row):
                    stack.pop()
            elif label and not words("tables.never_a_parent").match(label):
                stack.append(entry)
        row.parent = parent.index if parent else None
        row.path = (*parent.path, *row.labels) if parent else row.labels


def _is_bare_of_which(row: Row) -> bool:
    return not row.has_numbers and words("tables.of_which").fullmatch(fold(row.label).rstrip(":")) is not None


def _close_of_which(stack: list[_Open], row: Row) -> None:
    """Templates print 其中： under each class, so a row that has one is no part of the class before it."""
    for depth, other in enumerate(stack):
        if _is_bare_of_which(other.row) and not _is_indented(row, other.row):
            del stack[max(depth - 1, 0) :]
            return


def _numbering(row: Row) -> Numbering | None:
    numbering = read_numbering(row.labels[0]) if row.labels else None
    return numbering if numbering and numbering.mark and numbering.style != "decimal" and numbering.title else None


def _is_heading(row: Row, label: str, numbering: Numbering | None, ruled: bool) -> bool:
    """Ruled templates print every line item, so a row without numbers there is mostly just blank."""
    if row.has_numbers or not label:
        return False
    return (
        not ruled
        or is_period_heading(row)
        or bool(numbering)
        or label.endswith(":")
        or row.bold
        or bool(words("tables.group_label").fullmatch(label))
    )


def _is_indented(row: Row, other: Row) -> bool:
    return row.indent is not None and other.indent is not None and row.indent > other.indent + INDENT_STEP


def _unfinished_depth(stack: list[_Open], upcoming: Numbering | None) -> int:
    """A row between 3. and 4. is a part of 3., however it is indented."""
    if upcoming is None or upcoming.style == "chinese":
        return 0
    before = (upcoming.style, upcoming.number - 1)
    return next(
        (depth + 1 for depth, other in enumerate(stack) if other.numbering and other.numbering[:2] == before), 0
    )


def _close_finished(stack: list[_Open], entry: _Open, label: str, flat: bool, floor: int) -> None:
    """Pop the stack until its top is the row's parent."""
    row = entry.row
    if is_period_heading(row) and not entry.numbering:
        earlier = [depth for depth, other in enumerate(stack) if is_period_heading(other.row)]
        if earlier:
            del stack[earlier[0] :]
        elif stack and (stack[-1].row.has_numbers or stack[-1].row.index != row.index - 1):
            stack.clear()
    elif words("tables.grand_total").fullmatch(label.replace(" ", "")):
        stack[:] = [other for other in stack if is_period_heading(other.row) and not other.numbering]
    elif not label:
        while stack and not stack[-1].is_heading:
            stack.pop()
    elif entry.numbering:
        _close_for_numbered(stack, entry, entry.numbering)
    elif entry.of_which:
        if any(open_row.of_which for open_row in stack[-1:]) and not _is_indented(row, stack[-1].row):
            stack.pop()
    else:
        while len(stack) > floor and not _holds(stack, entry, label, flat):
            stack.pop()


def _close_for_numbered(stack: list[_Open], entry: _Open, numbering: Numbering) -> None:
    for depth in range(len(stack) - 1, -1, -1):
        other = stack[depth].numbering
        if other and other.style == numbering.style and (numbering.number > other.number or other.style == "chinese"):
            del stack[depth:]
            return
    if numbering.style == "chinese":
        stack.clear()
    while stack and not (stack[-1].is_heading or stack[-1].numbering or _is_indented(entry.row, stack[-1].row)):
        if numbering.number == 1 and not stack[-1].of_which and stack[-1].row.index == entry.row.index - 1:
            return
        stack.pop()
    if stack and stack[-1].numbering and stack[-1].numbering.style == numbering.style:
        stack.pop()


def _holds(stack: list[_Open], entry: _Open, label: str, flat: bool) -> bool:
    """Whether the top of the stack is the parent of an unnumbered row."""
    top, row = stack[-1], entry.row
    above = fold(top.row.labels[0])
    if is_period_heading(top.row) and not top.numbering:
        return True
    if top.row.has_numbers and words("tables.closes_a_group").search(above):
        return False
    if top.of_which and (top.row.has_numbers or not above.endswith(":")):
        return False  # the rows after 其中：甲 are indented to line up with 甲, and are its siblings
    if words("tables.sign_prefix").match(above) and not above.endswith(":") and not words("tables.bullet").match(label):
        return False
    if (
        words("tables.sign_prefix").match(label)
        and top.numbering
        and top.numbering.style == "chinese"
        and top.row.has_numbers
    ):
        return False  # 减：营业成本 follows 一、营业收入 and is no part of it
    if not top.is_heading and (words("tables.subtotal").search(label) or (row.under_rule and not top.row.under_rule)):
        return False  # a total may be indented under its last addend
    if _is_indented(row, top.row) or (words("tables.bullet").match(label) and not words("tables.bullet").match(above)):
        return True
    if top.is_heading:
        if entry.is_heading:
            return top.row.index == row.index - 1 and not _is_indented(top.row, row) and not top.numbering
        ends_group = top.has_indented_child and not words("tables.subtotal").search(label) and not top.row.bold
        return not (ends_group and row.indent is not None) and not _is_indented(top.row, row)
    if top.numbering:
        return top.numbering.style == "chinese" and flat
    return _names_currency(label) and not _names_currency(above)


def _names_currency(label: str) -> bool:
    return len(label) < 12 and any(pattern.fullmatch(label) for pattern in named_words("units.currency").values())


def is_period_heading(row: Row) -> bool:
    """A row with nothing but a date or a year, which governs the rows down to the next such row."""
    if row.has_numbers or not row.labels:
        return False
    time = read_time(row.label)
    if time.edge and not time.dates and not row.label.endswith((":", "：")):
        return False  # an opening balance of nil
    if time.dates and words("periods.balance_word").search(fold(row.label)) and not row.label.endswith((":", "：")):
        return False
    return bool(time.dates or time.years or time.prior or time.current or time.edge) and len(time.rest) <= 1
