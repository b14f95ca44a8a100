"""Current and deferred tax: the first table whose lines of those two kinds add up to the income statement's tax."""

from collections.abc import Iterator

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.search import Found, about, ends_with
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, agree, amount, positive, signed
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import closest_name, says
from finnote_pipeline.topics.leaves import is_of_which, is_total
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, rows_and_columns
from finnote_pipeline.topics.tie_outs import Comparison, Figures

_WORDS = "topics.words.income_tax_expense"


def find_tax(topic: Topic, figures: Figures) -> Iterator[Found]:
    tables = about(topic, figures)
    for period in figures.breakdowns["income_statement"]:
        if not (tax := figures.known.get(("income_tax", period))):
            continue
        read = ((section, lines) for section in tables for lines in _readings(section, period, tax))
        if first := next(read, None):
            breakdown = Breakdown(period, [first[0]], first[1])
            yield Found(breakdown, Comparison(topic.name, "income_tax", period, breakdown.leaves("amount"), tax, []))


def _readings(section: Section, period: ScopedPeriod, tax: Terms) -> Iterator[list[BreakdownLine]]:
    if not any(ends_with(fact, period) for fact in section.facts.values()):
        return
    rows, columns = rows_and_columns(section)
    for strips, lanes in ((rows, columns), (columns, rows)):
        for lane in reversed(lanes):  # the total of several stands last
            for lines in _lines_so_far(strips, lane.index, period, tax):
                terms = [term for line in lines for term in line.figures["amount"]]
                sign = 1 if (amount(terms) < 0) == (amount(tax) < 0) else -1
                if terms[0][0].unit == tax[0][0].unit and agree(signed(terms, sign), tax):
                    yield [
                        BreakdownLine(
                            line.name or "current", line.label, {"amount": signed(line.figures["amount"], sign)}
                        )
                        for line in lines
                    ]


def _component(*labels: str) -> str:
    return closest_name("topics.names.tax_components", labels) or ""


def _lines_so_far(strips: list[Strip], lane: int, period: ScopedPeriod, tax: Terms) -> Iterator[list[BreakdownLine]]:
    """At each total and at the end. A line is of the kind that it, its heading or its subtotal names."""
    lines: list[BreakdownLine] = []
    heading, is_profit, follows_profit = "", False, False
    closed = 0  # how many of the lines stand above the last subtotal

    def are_components() -> bool:
        """A reconciliation starts with the tax on profit, and one of its items may speak of deferred tax."""
        return bool(lines and lines[0].name) if follows_profit else any(line.name for line in lines)

    for strip in strips:
        fact, own = strip.facts.get(lane), _component(*strip.labels)
        if not strip.facts:
            heading, is_profit = own or heading, says(f"{_WORDS}.reconciliation", strip.label)
        if not fact or not ends_with(fact, period) or is_profit or is_of_which(strip):
            continue
        parts = [each for each in strips if each.parent == strip.index and each.index > strip.index]
        is_sum = (fact.is_total and _adds_rows(strip, lane)) or (is_total(strip) and bool(lines))
        is_sum |= _adds_up(lines, fact) or (bool(own) and _adds_up(lines[closed:], fact))
        if says(f"{_WORDS}.reconciliation", strip.label):
            lines, heading, follows_profit, closed = [], "", True, 0
        elif not is_sum or (parts and is_of_which(parts[0])):
            lines.append(
                BreakdownLine(
                    _kind(strip, heading, lines[closed:] if closed else []), strip.label, {"amount": [(fact, 1)]}
                )
            )
        elif strip.parent is None and parts:
            heading = own or heading
        else:
            for line in lines:
                line.name = line.name or own
            lines = _with_printed_subtotal(lines, BreakdownLine(own or heading, strip.label, {"amount": [(fact, 1)]}))
            if are_components():
                yield lines
            elif agree(positive([(fact, 1)]), positive(tax)):
                lines, follows_profit = [], False  # its current and deferred parts may stand below it
            heading, closed = "" if own else heading, len(lines)
    if are_components():
        yield lines


def _adds_up(lines: list[BreakdownLine], fact: Fact) -> bool:
    """Figures of two digits are too few to prove a sum, but the whole must still give the statement's tax."""
    return len(lines) > 1 and amount([term for line in lines for term in line.figures["amount"]]) == fact.value


def _kind(strip: Strip, heading: str, since_subtotal: list[BreakdownLine]) -> str:
    """This year's charge and earlier years' adjustments may be printed under either kind."""
    own = _component(*strip.labels)
    if says(f"{_WORDS}.which_year", strip.label):
        return _component(*strip.path[:-1]) or heading or own or (since_subtotal[-1].name if since_subtotal else "")
    return own or _component(*strip.path) or heading


def _with_printed_subtotal(lines: list[BreakdownLine], subtotal: BreakdownLine) -> list[BreakdownLine]:
    """Rounded lines may miss their subtotal by a unit, and the subtotal is then the better figure."""
    kind = subtotal.name
    own = [term for line in lines if line.name == kind for term in line.figures["amount"]]
    printed = subtotal.figures["amount"]
    if kind and agree(own, printed) and amount(own) != amount(printed):
        return [*(line for line in lines if line.name != kind), subtotal]
    return lines


def _adds_rows(strip: Strip, lane: int) -> bool:
    """In a column of totals every figure is one, though only some are totals of this strip's neighbours."""
    return any(lane in found.lanes for found in strip.sums)
