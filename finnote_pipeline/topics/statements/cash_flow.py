"""Find the three activities of a cash-flow statement, and the net flow of each."""

from itertools import groupby

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.topics.statements.printed import StatementLine, keep_one_of_each

ACTIVITIES = ("operating", "investing", "financing")
CASH, SUPPLEMENT = "cash", "supplement"


def name_cash_flows(lines: list[StatementLine]) -> None:
    totals = _name_net_flows(lines)
    _name_the_third(totals)
    _divide(lines, totals)
    for line in lines:
        if line.section == SUPPLEMENT and line.name not in entry("topics.in_supplement"):
            line.name = ""
    keep_one_of_each(lines)


def _activity(line: StatementLine) -> str:
    found = [activity for activity in ACTIVITIES if line.says(activity)]
    return found[0] if len(found) == 1 else ""


def _name_net_flows(lines: list[StatementLine]) -> dict[StatementLine, str]:
    """Each is the last of its activity: "Cash generated from operations" may come before tax paid."""
    worded = {line: line.name.removesuffix("_cash_flow") for line in lines if line.name.endswith("_cash_flow")}
    claims = [
        (line, activity)
        for line in lines
        if (activity := worded.get(line) or _activity(line))
        and (line in worded or (not line.name and (line.is_heading or line.says("net_flow"))))
        and not line.says("not_net_flow")
    ]
    for line in worded:
        line.name = ""
    totals: dict[StatementLine, str] = {}
    groups = [(activity, [line for line, _ in own]) for activity, own in groupby(claims, lambda claim: claim[1])]
    for (activity, own), (_, following) in zip(groups, [*groups[1:], ("", [])], strict=False):
        own = [line for line in own if line.fact]
        whole = [line for line in own if line.says("continuing") == line.says("discontinued")]
        if not own or activity in totals.values():
            continue
        if not whole:
            for line in own:
                line.share_of, line.sign = f"{activity}_cash_flow", 1
            totals[own[-1]] = activity
            continue
        total = whole[0] if whole[0].leads else whole[-1]
        end = following[0].place if following and following[0].is_heading else total.place
        while wider := next((each for each, sign in total.totals if total.place < each.place < end and sign > 0), None):
            if wider.name or wider.label and not wider.says("net_flow") or wider.says("not_net_flow"):
                break
            total = wider
        total.name, totals[total] = f"{activity}_cash_flow", activity
    return totals


def _name_the_third(totals: dict[StatementLine, str]) -> None:
    """The change in cash adds up three totals. If two are known, the one in the third's place is that."""
    for change, _ in next(iter(totals)).totals if len(totals) == len(ACTIVITIES) - 1 else ():
        flows = [line for line, _ in change.addends if line in totals or (line.addends and not line.name)]
        is_whole = len(flows) == len(ACTIVITIES) and totals.keys() <= set(flows)
        if is_whole and all(totals.get(f, a) == a for f, a in zip(flows, ACTIVITIES, strict=True)):
            for line, activity in zip(flows, ACTIVITIES, strict=True):
                line.name, totals[line] = f"{activity}_cash_flow", activity
            return


def _divide(lines: list[StatementLine], totals: dict[StatementLine, str]) -> None:
    section = CASH
    for line in reversed(lines):  # a total closes the lines above it
        section = line.section = totals.get(line, section)
    for total in (total for total in totals if total.leads):
        for line in (total, *total.covered()):
            line.section = totals[total]
    last = max((total.place for total in totals), default=len(lines))
    closing = next((line.place for line in lines[last:] if line.name == "closing_cash"), len(lines))
    for line in lines[last + 1 :]:
        if line.place > closing or (line.is_heading and line.says("supplement")):
            line.section, closing = SUPPLEMENT, min(closing, line.place)
