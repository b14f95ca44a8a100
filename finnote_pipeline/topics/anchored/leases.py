"""Lease liabilities and right-of-use assets. US GAAP keeps operating and finance leases apart."""

from collections.abc import Iterator
from itertools import pairwise

from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section
from finnote_pipeline.topics.anchored.debt import AMOUNT, CURRENT_PARTS, LEASES, UNSPECIFIED
from finnote_pipeline.topics.anchored.search import Found, about, is_of, surroundings, under_headings
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown, BreakdownLine, Terms, amount
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.strips import ScopedPeriod, rows_and_columns
from finnote_pipeline.topics.tie_outs import Figures

LIABILITY, ASSET = "liability", "right_of_use_asset"
MAX_PLAIN_COLUMNS = 2  # a year and its comparative; more are classes, or cost and depreciation
FURTHEST = 3  # times its liability, or a third of it: a retailer may have impaired much of its right of use
_KINDS = ("operating", "finance")
_WORDS = "topics.words.leases"


def find_leases(topic: Topic, figures: Figures) -> Iterator[Found]:
    tables = about(topic, figures) if figures.has_operating_leases else []
    for period, sheet in figures.breakdowns["balance_sheet"].items():
        if figures.has_operating_leases:
            is_latest = period.end == figures.profile.period_end
            lines = [line for kind in _KINDS if (line := _one_kind(kind, period, sheet, tables, is_latest))]
        else:
            lines = _all_leases(period, figures)
        if figures.has_operating_leases and all(line.name != "operating" for line in lines):
            continue
        if lines:
            yield Found(Breakdown(period, [], lines))


def _all_leases(period: ScopedPeriod, figures: Figures) -> list[BreakdownLine]:
    debt = figures.breakdowns["debt"].get(period)
    debts, on_sheet = debt.lines if debt else [], figures.known.get(("lease_liabilities", period))
    # Beside a line of lease liabilities, a lease among long-term payables is a failed sale.
    own = [
        line
        for line in debts
        if line.name == LEASES and not (on_sheet and says("topics.words.debt.payables", line.detail))
    ]
    if figures.is_bank and on_sheet:
        own = [BreakdownLine(LEASES, " ".join(on_sheet[0][0].row_path[-1:]), {AMOUNT: on_sheet})]
    unspecified = [line for line in debts if line.name == UNSPECIFIED]
    is_unsplit = any(line.figures[AMOUNT] == figures.known.get((CURRENT_PARTS, period)) for line in unspecified)
    # "Borrowings" among a UK company's creditors may hold more of them.
    is_partial = not on_sheet and any(says("topics.words.debt.mixed", line.detail) for line in unspecified)
    # So may the current borrowings, where only the non-current ones were split, or the other way round.
    holders = {line.detail for line in own}
    is_partial |= any(line.name != LEASES and line.label in holders for line in debts)
    if not own or is_partial or (is_unsplit and figures.profile.market == "cn"):
        return []
    asset = figures.known.get(("right_of_use_assets", period)) or _printed_asset(figures.notes.in_accounts, period)
    is_finance = not asset and all(says("topics.names.leases.finance", line.label) for line in own)
    measures = {LIABILITY: [term for line in own for term in line.figures[AMOUNT]]} | ({ASSET: asset} if asset else {})
    return [BreakdownLine("finance" if is_finance else "all", own[-1].label, measures)]


def _printed_asset(tables: list[Section], period: ScopedPeriod) -> Terms:
    """A row of that very name, as where they are kept among the fixed assets. The notes must agree on it."""
    facts = [
        fact
        for section in tables
        if section.table.source == "table" and not says(f"{_WORDS}.not_title", *surroundings(section))
        for fact in section.facts.values()
        if is_of(fact, period) and says(f"{_WORDS}.whole_asset", *fact.row_path[-1:])
        if len(section.columns) <= MAX_PLAIN_COLUMNS or fact.is_total
    ]
    return [(facts[0], 1)] if len({fact.value for fact in facts}) == 1 and amount([(facts[0], 1)]) > 0 else []


def _one_kind(
    kind: str, period: ScopedPeriod, sheet: Breakdown, tables: list[Section], is_latest: bool
) -> BreakdownLine | None:
    on_sheet = [line for line in sheet.lines if not line.is_derived and _kind(line.label) == kind]
    owed = [line for line in on_sheet if "liabilities" in line.kind and _is_owed(line.label, "")]
    liability: Terms = []
    if {line.kind for line in owed} in ({"current_liabilities", "non_current_liabilities"}, {"liabilities"}):
        liability = [term for line in owed for term in line.figures[MEASURE]]
    noted = [entry for section in tables for entry in _entries(section, kind, period, is_latest)]
    for role in ("total", "after_interest", "halves", "plain"):
        liability = liability or next((terms for own, terms in noted if own == role), [])
    if not liability:
        return None
    assets = [line.figures[MEASURE] for line in on_sheet if "assets" in line.kind]
    assets += [terms for role, terms in noted if role == "asset"]
    if not any(_kind(*row.labels) == "finance" for table in tables for row in table.rows):
        assets.append(_printed_asset(tables, period))
    label = " ".join(liability[-1][0].row_path[-1:])
    return BreakdownLine(kind, label, {LIABILITY: liability} | _nearest_asset(assets, liability))


def _nearest_asset(assets: list[Terms], liability: Terms) -> dict[str, Terms]:
    """The same words also name the assets' cost, and what a lessor has leased out. The asset is near its liability."""
    owed = amount(liability)
    plausible = [terms for terms in assets if owed / FURTHEST <= amount(terms) <= owed * FURTHEST and terms]
    return {ASSET: min(plausible, key=lambda terms: abs(amount(terms) - owed))} if plausible else {}


def _kind(*texts: str) -> str | None:
    """By the first text that names any. One that names both is of neither."""
    for text in texts:
        if found := [kind for kind in _KINDS if says(f"topics.names.leases.{kind}", text)]:
            return found[0] if len(found) == 1 else "both"
    return None


def _entries(section: Section, kind: str, period: ScopedPeriod, is_latest: bool) -> Iterator[tuple[str, Terms]]:
    """What a table says of one kind of lease, and in which role."""
    note, *around = surroundings(section)
    if says(f"{_WORDS}.not_title", *around):
        return
    rows, columns = rows_and_columns(section)
    is_own_note = says(f"{_WORDS}.own_note", note, *around)
    is_schedule = is_latest and any(says(f"{_WORDS}.interest", row.label) for row in rows)
    for column in columns:
        header = " ".join(column.path)
        others = [_kind(" ".join(each.path)) for each in columns]
        # A schedule of payments that names no kind is of the only kind that is material.
        default = "both" if any(others) else _kind(" ".join(around)) or ("operating" if is_schedule else None)
        own: list[tuple[str, str, Terms]] = [
            (label, heading, [(fact, 1)])
            for heading, row in under_headings(rows)
            if (fact := row.facts.get(column.index))
            and (is_of(fact, period) or (is_schedule and _is_undated(fact, period)))
            if (_kind(label := " ".join(row.labels), header, heading) or default) == kind
        ]
        owed = [(label, terms) for label, heading, terms in own if _is_owed(label, heading) and amount(terms) > 0]
        halves = [terms for label, terms in owed if says(f"{_WORDS}.half", label)]
        for label, heading, terms in own:
            if says(f"{_WORDS}.asset", label) and not _is_owed(label, heading) and not says(f"{_WORDS}.flow", label):
                yield "asset", terms
        for label, terms in owed:
            if terms not in halves and says(f"{_WORDS}.whole", label):
                yield "total", terms
            elif is_own_note and not halves and says(f"{_WORDS}.plain", label):
                yield "plain", terms
        for (above, _, _), (label, _, terms) in pairwise(own):
            if says(f"{_WORDS}.interest", above) and not says(f"{_WORDS}.half", label) and amount(terms) > 0:
                yield "after_interest", terms
        if len(halves) == 2 and is_own_note:
            yield "halves", halves[0] + halves[1]


def _is_owed(label: str, heading: str) -> bool:
    is_half = says(f"{_WORDS}.half", label) and not says(f"{_WORDS}.asset", label)
    return says(f"{_WORDS}.liability", label) or (is_half and says(f"{_WORDS}.liability", heading))


def _is_undated(fact: Fact, period: ScopedPeriod) -> bool:
    """The total under a schedule by year has no date of its own, and may have been given the last year's."""
    is_later = not fact.period_end or not period.end or fact.period_end >= period.end
    return fact.scope == period.scope and is_later
