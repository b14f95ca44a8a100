"""The one tree of a section's rows, and of its columns, from numbering, indents, headings and "of which".

Each place also says how it hangs from its parent and how far its list could run, so that sums can settle the rest.
"""

from dataclasses import dataclass

from finnote_pipeline.language.labels import Label, read_column_label, read_label, read_row_label
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.vocabulary import fold, named_words, remembered, words
from finnote_pipeline.model.section import Link, Place, Row, Section

INDENT_STEP = 0.45  # ems
MAX_CURRENCY_NAME = 12  # characters


@dataclass(slots=True, eq=False)
class _Node:
    """A row or a column while the tree is built."""

    place: Place
    label: Label
    order: int
    has_numbers: bool = True
    indent: float | None = None
    bold: bool = False
    under_rule: bool = False
    is_period: bool = False  # a date that governs the rows down to the next such date
    first_link: Link | None = None  # of its first child
    has_indented_child: bool = False
    ends_group: bool = False  # it is the total of the rows under a heading
    is_summed: bool = False  # an unlabelled total is the last row under this heading so far
    following: "_Node | None" = None


def build_hierarchy(section: Section) -> None:
    """Set the tree of the rows and of the columns, and each row's path."""
    ruled = section.table.method == "ruled"
    rows = [_row_node(row, order, ruled) for order, row in enumerate(section.rows)]
    if section.table.method == "prose":
        for row in section.rows:
            row.parent = section.table.row_parents.get(row.index)
    else:
        _grow(rows)
        _grow([_Node(column, read_column_label(column.path)[1], at) for at, column in enumerate(section.columns)])
        section.first_heading = _heading_in_corner(section, rows)
    section.set_row_paths()


def _row_node(row: Row, order: int, ruled: bool) -> _Node:
    """Ruled forms print every line item, so a row without numbers there is mostly just blank."""
    label = read_row_label(row.labels)
    if len(row.labels) > 1:  # the indent is the first label's, so its words place the row
        label = read_label(row.labels[0])._replace(of_which=label.of_which)
    is_period = is_period_heading(row)
    is_blank_line = ruled or row.has_terms
    row.is_heading = not row.has_numbers and (not is_blank_line or is_period or row.bold or label.introduces)
    return _Node(
        row, label, order, row.has_numbers, row.indent, row.bold, row.under_rule, is_period and not label.numbering
    )


def _heading_in_corner(section: Section, rows: list[_Node]) -> tuple[str, int] | None:
    """In a note on assets, "Cost" may stand level with the header, and the other blocks' headings in the body."""
    second = next((node for node in rows if _is_block(node)), None)
    if second is None or not second.order or not section.corner or read_label(section.corner[-1]).block != "cost":
        return None
    return section.corner[-1], second.place.index


def _grow(nodes: list[_Node]) -> None:
    stack: list[_Node] = []
    indents = [node.indent for node in nodes if node.indent is not None]
    flat = not indents or max(indents) - min(indents) < INDENT_STEP
    numbered = [node for node in reversed(nodes) if node.label.numbering]
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        node.following = following
        if node.label.numbering:
            numbered.pop()
        elif following and _is_bare_of_which(following):
            _close_of_which(stack, node)
        place = node.place
        place.link = _close_finished(stack, node, flat, numbered[-1].label if numbered else None)
        for outer in stack:
            outer.place.last_under = place.index
        if stack:
            top = stack[-1]
            place.parent, top.first_link = top.place.index, top.first_link or place.link
            top.is_summed = node.label.role == "blank" and node.under_rule and node.order > top.order + 2
            top.has_indented_child |= _is_indented(node, top)
            if node.label.closes_group and _is_closed_by(top, node, nodes):
                stack.pop()
                node.ends_group = True
        stack.append(node)
    _set_reach([node for node in nodes if node.label.numbering])


def _set_reach(numbered: list[_Node]) -> None:
    waiting: list[_Node] = []
    for node in numbered:
        while waiting and node.label.depth <= waiting[-1].label.depth:
            waiting.pop().place.reach = node.place.index - 1
        waiting.append(node)


def _close_finished(stack: list[_Node], node: _Node, flat: bool, next_numbered: Label | None) -> Link | None:
    """Pop the stack until its top is the node's parent, and say how the node hangs from it."""
    label = node.label
    if stack and (label.has("after_activities") or (node.place.is_heading and label.has("activity"))):
        # The next page of a cash flow statement may have a wider margin, which is no indent.
        del stack[next((at for at, other in enumerate(stack) if other.label.has("activity")), len(stack)) :]
    if node.is_period:
        if earlier := [depth for depth, other in enumerate(stack) if other.is_period]:
            del stack[earlier[0] :]
        elif stack and (stack[-1].has_numbers or stack[-1].order != node.order - 1):
            stack.clear()
    elif label.role == "total" and not label.numbering:
        stack[:] = [other for other in stack if other.is_period]
    elif label.role == "blank":
        while stack and not stack[-1].place.is_heading:
            stack.pop()
    elif label.numbering:
        _close_for_numbered(stack, node, *label.numbering)
        if node.place.is_heading and stack and _is_closing_balance(stack[-1]):
            stack.pop()  # a cash flow statement's supplement starts again at 1, under its last line
        return "numbering" if stack else None
    elif label.of_which:
        if stack and stack[-1].label.of_which and not _is_indented(node, stack[-1]):
            stack.pop()
        return "of_which" if stack else None
    elif named := [depth for depth, other in enumerate(stack) if _is_total_of(node, other)]:
        del stack[named[-1] + 1 :]
    else:
        floor = _unfinished_depth(stack, next_numbered)
        while stack:
            if link := _link(stack[-1], node, flat) or ("order" if len(stack) <= floor else None):
                return link
            stack.pop()
    return "order" if stack else None


def _is_closing_balance(node: _Node) -> bool:
    return node.has_numbers and read_time(node.label.text).edge == "closing"


def _unfinished_depth(stack: list[_Node], upcoming: Label | None) -> int:
    """A row between 3. and 4. is a part of 3., however it is indented."""
    if upcoming is None or upcoming.numbering is None or upcoming.numbering[0] == "chinese":
        return 0
    before = (upcoming.numbering[0], upcoming.numbering[1] - 1)
    return next((depth + 1 for depth, other in enumerate(stack) if other.label.numbering == before), 0)


def _close_for_numbered(stack: list[_Node], node: _Node, style: str, number: int) -> None:
    for depth in range(len(stack) - 1, -1, -1):
        other = stack[depth].label.numbering
        if other and other[0] == style and (number > other[1] or style == "chinese"):
            del stack[depth:]
            return
    if style == "chinese":
        stack.clear()
    while stack and not (stack[-1].place.is_heading or stack[-1].label.numbering or _is_indented(node, stack[-1])):
        if number == 1 and not stack[-1].label.of_which and stack[-1].order == node.order - 1:
            return
        stack.pop()
    if stack and (other := stack[-1].label.numbering) and other[0] == style and not _is_indented(node, stack[-1]):
        stack.pop()


def _link(top: _Node, node: _Node, flat: bool) -> Link | None:
    """How an unnumbered row hangs from an earlier one, if it does."""
    above, label, is_heading = top.label, node.label, top.place.is_heading
    if top.is_period:
        return "order"
    if top.first_link == "of_which" and label.reads("usual_part"):
        return "of_which"
    if above.role == "blank" or above.has("never_a_parent") or (top.has_numbers and above.has("peer_subtotal")):
        return None
    if (above.of_which or (above.sign and not above.numbering and not label.bullet)) and not (
        above.announces or _is_bare_of_which(top)
    ):
        return None  # the rows after 其中：甲 are indented to line up with 甲, and are beside it
    if label.sign and top.has_numbers and not above.depth and not label.bullet:
        return None  # 减：营业成本 follows 一、营业收入 and is no part of it
    stands_lower = top.bold and not node.bold
    if not stands_lower and (top.ends_group or (not is_heading and _is_total_under_addend(node, top))):
        return None
    if _is_indented(node, top) or (label.bullet and not above.bullet):
        return "indent"
    if is_heading:
        return "order" if _heading_holds(top, node) else None
    is_listed = above.announces and top.has_numbers and not top.has_indented_child
    if is_listed and label.role == "item" and not (label.announces or node.place.is_heading):
        return "indent"
    if above.numbering:
        has_list = not node.place.is_heading and (top.first_link == "of_which" or above.reads("complete_parts"))
        return "order" if has_list or (flat and above.numbering[0] == "chinese") else None
    return "order" if _names_currency(label.text) and not _names_currency(above.text) else None


def _is_total_under_addend(node: _Node, above: _Node) -> bool:
    """A total may be indented under its last addend. A rule over the first of several indented rows is no total's."""
    if not (node.label.closes_group or (node.under_rule and not above.under_rule)):
        return False
    if not _is_indented(node, above) or (node.bold and not above.bold):
        return True
    has_next = node.following is not None and _is_indented(node.following, above) and not node.label.closes_group
    return above.first_link is None and not has_next


def _heading_holds(heading: _Node, node: _Node) -> bool:
    """Whether a row that is not indented under a heading is in its group all the same."""
    if _is_indented(heading, node) or (heading.label.numbering and heading.first_link == "numbering"):
        return False
    if _is_block(heading) and heading.first_link != "indent" and not _is_block(node):
        return not (node.place.is_heading and not node.label.moves and heading.order != node.order - 1)
    if heading.is_summed and not node.label.sign and not node.label.closes_group:
        return False  # "Creditors" after the unlabelled total of "Current assets"
    if node.place.is_heading:
        return (heading.order == node.order - 1 or (heading.bold and not node.bold)) and not heading.label.numbering
    is_outside = heading.has_indented_child and not node.label.closes_group and not heading.bold
    return not is_outside or node.indent is None


def _is_closed_by(heading: _Node, total: _Node, nodes: list[_Node]) -> bool:
    """ "Total automotive revenues" does not end the group "Revenues" when "Total revenues" is still to come."""
    if not heading.place.is_heading or heading.label.numbering or heading.is_period:
        return False
    if _is_total_of(total, heading) or total.order == heading.order + 1:
        return _is_total_of(total, heading)
    for later in nodes[total.order + 1 :]:
        if later.label.text == heading.label.text or _is_total_of(later, heading):
            return later.place.is_heading or not later.label.closes_group
    return True


def _is_total_of(total: _Node, heading: _Node) -> bool:
    return heading.place.is_heading and total.label.role == "named_total" and total.label.subject == heading.label.text


def _is_block(node: _Node) -> bool:
    return node.place.is_heading and node.label.block is not None


def _is_bare_of_which(node: _Node) -> bool:
    return node.label.of_which and not node.label.text and not node.has_numbers


def _close_of_which(stack: list[_Node], node: _Node) -> None:
    """Forms print 其中： under each class, so a row that has one is no part of the class before it."""
    for depth, other in enumerate(stack):
        if _is_bare_of_which(other) and not _is_indented(node, other):
            del stack[max(depth - 1, 0) :]
            return


def _is_indented(node: _Node, other: _Node) -> bool:
    return node.indent is not None and other.indent is not None and node.indent > other.indent + INDENT_STEP


@remembered
def _names_currency(text: str) -> bool:
    currencies = named_words("units.currency").values()
    return len(text) < MAX_CURRENCY_NAME and any(pattern.fullmatch(text) for pattern in currencies)


def is_period_heading(row: Row) -> bool:
    """A row with nothing but a date or a year, which governs the rows down to the next such row."""
    if row.has_numbers or not row.labels:
        return False
    time = read_time(row.label)
    if time.edge and not time.dates and not row.label.endswith((":", "：")):
        return False  # an opening balance of nil
    is_first_day = [(day.year, day.day) for day in time.dates] == [(None, 1)]  # "1 January", with no year
    is_balance = time.dates and (is_first_day or words("periods.balance_word").search(fold(row.label)))
    if is_balance and not row.label.endswith((":", "：")):
        return False
    return bool(time.dates or time.years or time.prior or time.current or time.edge) and len(time.rest) <= 1
