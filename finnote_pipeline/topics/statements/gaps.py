"""Concepts that a statement prints in several lines, or not at all, though its other lines give them."""

from collections import defaultdict
from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import entry, named_words
from finnote_pipeline.topics.breakdown import MEASURE, BreakdownLine, Terms, agree, amount, signed
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.statements.balance_sheet import PARENT_EQUITY
from finnote_pipeline.topics.statements.income import PARENT_PROFIT
from finnote_pipeline.topics.statements.printed import StatementLine, named


def mark_shares(statement: str, lines: list[StatementLine]) -> None:
    """Find every line of a concept that may take several, as equipment and software are of capital expenditure."""
    for name in named_words(f"topics.gathered.{statement}"):
        own = [line for line in lines if line.fact and line.name in ("", name) and not line.share_of]
        sections = entry("topics.gathered_in")[name]
        own = [line for line in own if line.name or _is_share(line, statement, name)]
        # Tax paid may be printed among the flows and again below them.
        groups = ([line for line in own if line.section in group] for group in sections)
        shares = next(filter(None, groups), [])
        if statement != "balance_sheet":
            shares = _whole_of(shares) or shares
        elif len(shares) < 2:
            continue  # the model of concepts was trained with these lines named, and with the flows' shares unnamed
        inner = {line for share in shares for line in share.covered()}
        for line in own if shares else ():
            line.name, line.share_of = "", name if line in shares and line not in inner else ""


def _whole_of(shares: list[StatementLine]) -> list[StatementLine]:
    """The line that says it is all of the concept, or that equals the others, though no sum was found for it."""
    if len(shares) > 2 and agree([term for line in shares[:-1] for term in line.terms], shares[-1].terms):
        return shares[-1:]
    return [line for line in shares if line.name and line.says("whole_line")][:1]


def _is_share(line: StatementLine, statement: str, name: str) -> bool:
    """A heading such as "Payments for:" may hold the first words of a label. An outflow need only name its object."""
    is_outflow = statement == "cash_flow" and name in entry("topics.outflows") and amount(line.terms) < 0
    if is_outflow and line.totals and says(f"topics.outflows.{name}", line.meaning):
        return True
    cue = f"topics.gathered.{statement}.{name}"
    return says(cue, line.meaning) or (says("topics.cues.lead_in", line.heading) and says(cue, _completed(line)))


def _completed(line: StatementLine) -> str:
    return f"{line.heading.rstrip(':： ')} {line.label}"


def gather(lines: list[StatementLine]) -> Iterator[BreakdownLine]:
    """A concept's one line takes its name. Of several, the sum is derived."""
    shares: dict[str, list[StatementLine]] = defaultdict(list)
    for line in lines:
        if line.share_of:
            shares[line.share_of].append(line)
    for name, own in shares.items():
        if len(own) == 1:
            own[0].name = name
        else:
            yield _derived(name, own, [term for line in own for term in line.terms])


def stand_ins(lines: list[StatementLine], has_minorities: bool) -> Iterator[BreakdownLine]:
    """`has_minorities` is what the balance sheet says."""
    for line in lines:
        yield from (_derived(name, [line], line.terms) for name in line.also if line.fact and name != line.name)
    # Earnings per share come last, so a statement that has them has not lost its split of profit at a page's end.
    has_minorities &= not named(lines, "basic_eps")
    has_minorities |= any(line.says("minority") and amount(line.terms) for line in lines)
    sources = dict(entry("topics.stand_ins"))
    equity = named(lines, "total_equity") or named(lines, "net_assets")
    if not has_minorities:
        sources |= {PARENT_EQUITY: equity.name if equity else "", PARENT_PROFIT: "net_profit"}
        sources |= {} if equity else {"total_equity": PARENT_EQUITY}
    for name, source in sources.items():
        if source and not named(lines, name) and (found := named(lines, source)):
            yield _derived(name, [found], found.terms)
    yield from _totals_left_out(lines, equity)
    other = "non_interest_income" if named(lines, "non_interest_income") else "other_income"  # as a thrift calls it
    income = [part for name in ("net_interest_income", other) if (part := named(lines, name))]
    income = income if other == "non_interest_income" or all(part.addends for part in income) else []
    if len(income) == 2 and not named(lines, "revenue") and not named(lines, "total_revenue"):
        yield _derived("revenue", income, income[0].terms + income[1].terms)


def _totals_left_out(lines: list[StatementLine], equity: StatementLine | None) -> Iterator[BreakdownLine]:
    """Hong Kong sheets often print no total assets, and US ones no total liabilities."""

    def leaves(*sections: str) -> list[StatementLine]:
        """The outermost lines of the sections."""
        own = [line for line in lines if line.fact and line.section in sections]
        return [line for line in own if not any(total in own for total, _ in line.totals)]

    assets = leaves("current_assets", "non_current_assets", "assets")
    debts = leaves("current_liabilities", "non_current_liabilities", "liabilities")
    sides = [[term for line in side for term in line.terms] for side in (assets, debts)]
    between = redeemable.terms if (redeemable := named(lines, "temporary_equity")) else []
    is_sorted = not any(line.says("pension_asset") for line in debts)  # a UK sheet lists it last
    if (
        equity
        and assets
        and debts
        and is_sorted
        and any(agree(sides[0], sides[1] + rest + equity.terms) for rest in (between, []))
    ):
        for name, own, terms in (("total_assets", assets, sides[0]), ("total_liabilities", debts, sides[1])):
            if not named(lines, name):
                yield _derived(name, own, terms)
        for name in ("current_assets", "current_liabilities"):  # one line needs no total
            if len(own := leaves(name)) == 1 and not named(lines, name):
                yield _derived(name, own, own[0].terms)
    minority = named(lines, "minority_interests")
    if equity and minority and minority in equity.covered() and not named(lines, PARENT_EQUITY):
        yield _derived(PARENT_EQUITY, [equity, minority], equity.terms + signed(minority.terms, -1))
    elif not equity and minority and (parent := named(lines, PARENT_EQUITY)):
        yield _derived("total_equity", [parent, minority], parent.terms + minority.terms)


def _derived(name: str, sources: list[StatementLine], terms: Terms) -> BreakdownLine:
    label = "; ".join(line.meaning for line in sources if line.meaning)
    return BreakdownLine(name, label, {MEASURE: terms}, kind=sources[0].section, is_derived=True)
