"""Topics that are not one plain list: debtors, goodwill, one-line summaries, and registers of many tables."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.pages.lines import unwrap
from finnote_pipeline.topics.breakdown import Breakdown, BreakdownLine, Terms, cell
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import closest_name, says, spelling, whole_name
from finnote_pipeline.topics.leaves import filled, is_grand_total, is_of_which, is_total
from finnote_pipeline.topics.lists import complete_net, line_name, measure_headers, read_list, strip_to_line
from finnote_pipeline.topics.notes import titles
from finnote_pipeline.topics.strips import ScopedPeriod, Strip, is_money, rows_and_columns, when

_SIDES = "topics.sides"
LARGEST = 5  # mainland reports list the five largest debtors
MIN_DIGITS = 6  # two guarantees or rents may well be of one round amount
ALL_FIVE = "largest_five"


def read_debtors(topic: Topic, section: Section) -> Iterator[Breakdown]:
    """The five one by one, or in one line where the report gives only their sum."""
    if section.table.source == "prose":
        yield from _debtors_in_prose(section)
        return
    for breakdown in read_list(topic, section):
        for line in breakdown.lines:
            together = len(breakdown.lines) == 1 and (not line.label or says("topics.largest_five", line.label))
            line.name = ALL_FIVE if together else "debtor"
        yield breakdown


def _debtors_in_prose(section: Section) -> Iterator[Breakdown]:
    """A sentence gives the five's sum and its provision, or names each debtor."""
    amounts = [fact for fact in section.facts.values() if is_money(fact) and not fact.is_comparative]
    by_kind: dict[str, list[Fact]] = defaultdict(list)
    for fact in amounts:
        kind = closest_name("topics.columns", (*fact.row_path[-1:], *fact.column_path))
        together = fact.is_total or says("topics.largest_five", *fact.row_path[-1:], *fact.column_path)
        by_kind[kind if kind in ("provision", "ignored") else ALL_FIVE if together else "debtor"].append(fact)
    firsts = {"gross": by_kind[ALL_FIVE][:1], "provision": by_kind["provision"][:1]}
    together_figures = {measure: [(facts[0], 1)] for measure, facts in firsts.items() if facts}
    sums = {measure: terms for measure, terms in together_figures.items() if measure == "gross"}
    if len(by_kind["debtor"]) == LARGEST or (sums and len(by_kind["debtor"]) > 1):
        lines = [
            BreakdownLine("debtor", " ".join(fact.row_path[-1:]), {"gross": [(fact, 1)]}) for fact in by_kind["debtor"]
        ]
        yield Breakdown(_instant(lines[0].figures["gross"]), [section], lines, sums)
    elif sums:
        label = " ".join(by_kind[ALL_FIVE][0].row_path)
        yield Breakdown(_instant(sums["gross"]), [section], [BreakdownLine(ALL_FIVE, label, together_figures)])


def _instant(terms: Terms) -> ScopedPeriod:
    return when(terms[0][0])._replace(start=None)


def read_goodwill(topic: Topic, sections: list[Section]) -> Iterator[Breakdown]:
    """Cost and impairment come in a table each, and are matched by the unit's name."""
    tables: dict[ScopedPeriod, dict[str, Breakdown]] = defaultdict(dict)
    for section in sections:
        context = section.table.context
        title = (*context.headings[-1:], *context.caption[-2:])
        measure = "impairment" if closest_name("topics.asset_blocks", title) == "impairment" else "gross"
        for breakdown in read_list(topic, section):
            tables[breakdown.when].setdefault(measure, breakdown)
    for period, by_measure in tables.items():
        if "gross" not in by_measure:
            continue
        if len(by_measure["gross"].measures) > 1:  # it gives the impairment too
            yield by_measure["gross"]
            continue
        merged = Breakdown(period, [table.sections[0] for table in by_measure.values()], [])
        for measure, table in by_measure.items():
            for line in table.lines:
                _unit(merged, line.label).figures[measure] += line.figures.get("gross", [])
            if "gross" in table.totals:
                merged.totals[measure] = table.totals["gross"]
        complete_net(topic, merged)
        yield merged


def _unit(goodwill: Breakdown, label: str) -> BreakdownLine:
    for line in goodwill.lines:
        if spelling(line.label) == spelling(label):
            return line
    goodwill.lines.append(BreakdownLine("", label, {"gross": [], "impairment": []}))
    return goodwill.lines[-1]


def read_summary(topic: Topic, section: Section) -> Iterator[Breakdown]:
    """One line, whose measures are named rows of the table."""
    figures: dict[ScopedPeriod, dict[str, Terms]] = defaultdict(dict)
    rows = rows_and_columns(section)[0]
    named = [(measure, row) for row in rows if (measure := whole_name(f"topics.names.{topic.names}", row.label))]
    for measure, row in named:
        for fact in row.facts.values():
            if fact.period_start:
                figures[when(fact)].setdefault(measure, [(fact, 1)])
    for period, own in figures.items():
        blanks: dict[str, Terms] = {measure: [] for measure, row in named if not row.facts}
        breakdown = Breakdown(period, [section], [BreakdownLine("", "", blanks | own)])
        complete_net(topic, breakdown)
        if len(breakdown.measures) > 1:
            yield breakdown


def read_form(topic: Topic, sections: list[Section]) -> Iterator[Breakdown]:
    """A form, in which each amount stands straight after its own label. The line named total totals the others."""
    lines: list[BreakdownLine] = []
    for section in sections:
        texts = [printed for printed in section.table.cells if printed.text]
        before = {(after.row, after.column): label.text for label, after in pairwise(texts) if label.row == after.row}
        for fact in filter(is_money, section.facts.values()):
            label = unwrap(before.get((fact.row, fact.column), ""))
            if name := whole_name(f"topics.names.{topic.names}", label):
                lines.append(BreakdownLine(name, label, {"amount": [(fact, 1)]}))
    if total := next((line for line in lines if line.name == "total"), None):
        terms = total.figures["amount"]
        yield Breakdown(_instant(terms), sections, lines[: lines.index(total)], {"amount": terms})


def read_register(topic: Topic, sections: list[Section]) -> Iterator[Breakdown]:
    """The entries of all the tables, which seldom have a total."""
    found: dict[ScopedPeriod, Breakdown] = {}
    for section in sections:
        # An entry that was not read as money must spoil the sum, not drop out of it.
        rows, columns = rows_and_columns(section, money_only=False)[0], rows_and_columns(section)[1]
        for period, measures in measure_headers(topic, columns).items():
            column = measures["amount"]
            entries, total = _entries(topic, section, filled(rows, [column]))
            breakdown = found.setdefault(period, Breakdown(period, [], [], {"amount": []}))
            earlier = [fact for fact, _ in breakdown.leaves("amount")]
            if repeated := [row for row in entries if _repeats(row.facts[column], earlier)]:
                entries, total = [row for row in entries if row not in repeated], None
            breakdown.sections.append(section)
            breakdown.lines += [_entry(topic, section, row, column) for row in entries]
            breakdown.totals["amount"] += [t for row in ([total] if total else entries) for t in cell(row, column)]
    yield from (breakdown for breakdown in found.values() if breakdown.lines)


def _repeats(entry: Fact, earlier: list[Fact]) -> bool:
    """Whether an earlier table has this amount under one of these labels, as it may a deposit with a sister."""
    if entry.value is None or len(entry.value.normalize().as_tuple().digits) < MIN_DIGITS:
        return False
    labels = set(map(spelling, entry.row_path))
    return any(fact.value == entry.value and not labels.isdisjoint(map(spelling, fact.row_path)) for fact in earlier)


def _entries(topic: Topic, section: Section, rows: list[Strip]) -> tuple[list[Strip], Strip | None]:
    """A table's entries for the topic, and their total if it prints just that one."""
    entries = [row for row in rows if not is_of_which(row) and (len(rows) == 1 or not is_total(row))]
    totals = [row for row in rows if is_total(row) and row not in entries]
    if topic.name in entry(_SIDES) and not says(f"topics.words.{topic.name}.side", *titles(section)):
        # Receivables and payables share the table, so each entry must say which it is.
        sides = [closest_name(_SIDES, row.labels) for row in entries]
        return [row for row, side in zip(entries, sides, strict=True) if side == topic.name and all(sides)], None
    return entries, totals[0] if totals == rows[-1:] and is_grand_total(totals[0]) else None


def _entry(topic: Topic, section: Section, row: Strip, column: int) -> BreakdownLine:
    """The party is the label that is no account's name. What the entry is for is the other label, or a heading."""
    line = strip_to_line(topic, row, 1, {"amount": column})
    context = section.table.context
    accounts = {label: name for label in row.path if (name := whole_name("topics.concepts.balance_sheet", label))}
    labels = [label for label in row.labels if label not in accounts]
    line.label, line.detail = next(iter(labels), row.label), " ".join(labels[1:2] or list(accounts)[-1:])
    if topic.names:
        line.name = line_name(topic.names, (*context.headings[-1:], *context.caption[-1:]))
    elif not topic.flow:
        line.name = next(reversed(accounts.values()), "")
    if topic.kinds:
        remarks = [c for c in section.columns if says(f"topics.words.{topic.kinds}.column", *c.path)]
        texts = [section.cells[row.index, c.index].text for c in remarks if (row.index, c.index) in section.cells]
        line.kind = closest_name(f"topics.names.{topic.kinds}", texts) or ""
    return line
