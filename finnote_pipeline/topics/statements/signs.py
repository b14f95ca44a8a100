"""Make a statement's costs, losses, payments and liabilities positive, however it prints them."""

from collections import defaultdict

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.topics.breakdown import amount
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.statements.balance_sheet import LIABILITIES
from finnote_pipeline.topics.statements.cash_flow import SUPPLEMENT
from finnote_pipeline.topics.statements.printed import StatementLine


def give_natural_signs(statement: str, lines: list[StatementLine]) -> None:
    figures = [line for line in lines if line.fact]
    if statement == "balance_sheet":
        _sign_balances(figures)
    else:
        _sign_flows(entry(f"topics.signs.{statement}"), figures)


def can_be_signed(statement: str, line: StatementLine, name: str) -> bool:
    """Only a cost may be taken off a profit or a net flow. "Equity in losses of affiliates" would read as a gain."""
    kinds = entry("topics.signs").get(statement, {})
    return _effect(line) != -1 or any(name in kinds.get(kind, ()) for kind in ("costs", "losses", "charges"))


def _sign_balances(lines: list[StatementLine]) -> None:
    """A sheet that leads to net assets may print its liabilities in brackets."""
    sections: dict[str, list[StatementLine]] = defaultdict(list)
    for line in lines:
        sections[line.section].append(line)
        if line.name in entry("topics.never_negative") and amount(line.terms) < 0:
            line.sign = -1
    in_brackets = [section for section in LIABILITIES if _mostly_negative(sections[section])]
    for line in (line for section in LIABILITIES for line in sections[section]) if in_brackets else ():
        # A UK sheet may bracket its creditors, and not the provisions below them.
        if line.section in in_brackets or (amount(line.terms) < 0 and line.says("creditors")):
            line.sign = line.sign or -1


def _mostly_negative(lines: list[StatementLine]) -> bool:
    return sum(bool(line.fact and (line.fact.value or 0) < 0) for line in lines) > len(lines) / 2


def _sign_flows(kinds: dict[str, list[str]], lines: list[StatementLine]) -> None:
    """By how the sums take a line into a profit or a net flow; where none does, by the lines around it."""
    costs = [line for line in lines if (line.name or line.share_of) in kinds["costs"]]
    in_brackets = _mostly_negative([line for line in costs if line.section != SUPPLEMENT])
    among_gains = False
    for line in lines:
        name = line.name or line.share_of
        if line in costs or name in kinds.get("gains", ()):
            among_gains = line not in costs
        if line.sign or not (line in costs or name in kinds.get("losses", ()) or name in kinds.get("charges", ())):
            continue
        if effect := _effect(line):
            line.sign = -effect
        elif name in entry("topics.never_negative") or (line.section == SUPPLEMENT and not _may_be_received(line)):
            line.sign = -1 if amount(line.terms) < 0 else 1
        elif line.section == SUPPLEMENT and line.says("only_received") and amount(line.terms) > 0:
            line.sign = -1
        elif line.section == SUPPLEMENT:
            line.sign = -1 if _mostly_negative([each for each in costs if each.section == SUPPLEMENT]) else 1
        else:
            line.sign = -1 if in_brackets or (among_gains and name in kinds.get("losses", ())) else 1


def _may_be_received(line: StatementLine) -> bool:
    return says("topics.cues.received", line.label, line.heading)


def _effect(line: StatementLine) -> int | None:
    """Whether the printed figure is added to a profit or a net flow (1) or taken from it (-1)."""
    for total, sign in line.totals:
        if total.name in entry("topics.profits") or total.name in entry("topics.inflows"):
            return sign * (total.sign or 1)
        if effect := _effect(total):
            return sign * effect
    return None
