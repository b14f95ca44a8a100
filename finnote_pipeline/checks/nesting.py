"""How many of the following lines the layout sets under a line: by numbering, "of which", bullets or indent."""

from finnote_pipeline.checks.lines import Line, count_while
from finnote_pipeline.language.vocabulary import entry, words

INDENT_STEP = 0.45  # ems


def starts_list(line: Line) -> bool:
    return line.is_heading or line.label.announces or line.label.has("breakdown")


def ends_list(line: Line) -> bool:
    """Whether a line looks like a total of lines above it."""
    label = line.label
    return bool(line.printed) and not line.is_sum and not label.numbering and (label.role != "item" or line.under_rule)


def is_deeper(line: Line, other: Line) -> bool:
    return line.indent is not None and other.indent is not None and line.indent > other.indent + INDENT_STEP


def depth(line: Line) -> int | None:
    """How deep a line's style of numbering usually stands."""
    depths: dict[str, int] = entry("totals.numbering_depth")
    return line.label.numbering and depths.get(line.label.numbering[0], len(depths))


def outranks(line: Line, head: Line) -> bool:
    """Whether a line's numbering puts it beside the head, or above it."""
    own, heads = depth(line), depth(head)
    return own is not None and heads is not None and own <= heads


def count_items(head: Line, run: list[Line]) -> int:
    """As far as a list could go, whatever its layout."""
    return count_while(run, lambda line: not ends_list(line) and not outranks(line, head))


def count_under(head: Line, run: list[Line]) -> int:
    bullet = words("totals.bullet")
    if count := count_numbered(head, run):
        return count
    if run and bullet.match(run[0].name) and not bullet.match(head.name):
        return count_while(run, lambda line: line.memo or bullet.match(line.name))
    return count_while(run, lambda line: not outranks(line, head) and (line.memo or is_deeper(line, head)))


def count_numbered(head: Line, run: list[Line]) -> int:
    own, first = head.label.numbering, run[0].label.numbering if run else None
    if first is None:
        return 0
    if own and not outranks(run[0], head):
        count = count_while(run, lambda line: not outranks(line, head))
        last_numbered = max(at for at in range(count) if run[at].label.numbering)
        return last_numbered + count_items(head, run[last_numbered:count])
    starts_again = first[1] == 1 and depth(run[0]) != 0 and (own is None or own[0] == first[0])
    return _count_in_sequence(run, first[0]) if starts_again else 0


def _count_in_sequence(run: list[Line], style: str) -> int:
    count, last = 1, 1
    for at, line in enumerate(run[1:], 2):
        if line.label.numbering == (style, last + 1):
            count, last = at, last + 1
        elif line.memo and at == count + 1:
            count = at
        elif outranks(line, run[0]):
            break
    return count


def count_of_which(total: Line, run: list[Line]) -> int:
    """Only the first line says "of which". Where the list ends is a guess, which the sums may overrule."""
    margin = run[0] if total.label.sign else total  # the lines after "add:" are indented to line up with its words

    def goes_on(line: Line) -> bool:
        label = line.label
        if line.memo or label.reads("usual_part"):
            return True
        if label.sign or outranks(line, total):
            return False
        if label.of_which or (total.label.numbering and not line.is_heading):
            return True
        return is_deeper(line, margin) or (line is run[1] and not run[0].label.text)

    return 1 + count_while(run[1:], goes_on)
