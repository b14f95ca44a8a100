"""Place a balance sheet's lines in their sections, on which their concepts depend."""

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.topics.breakdown import agree
from finnote_pipeline.topics.statements.printed import StatementLine, keep_one_of_each, named, opened_section

PARENT_EQUITY = "equity_attributable_to_parent"
LIABILITIES = ("current_liabilities", "non_current_liabilities", "liabilities")
# Each half of a side, with the other half and the side.
_HALVES = {
    "current_assets": ("non_current_assets", "assets"),
    "non_current_assets": ("current_assets", "assets"),
    "current_liabilities": ("non_current_liabilities", "liabilities"),
    "non_current_liabilities": ("current_liabilities", "liabilities"),
}
_SIDES = {"total_assets": "assets", "total_liabilities": "liabilities", "total_equity": "equity"}
_IDENTITIES = (
    ("total_assets", "total_liabilities", "total_equity"),
    ("total_equity", PARENT_EQUITY, "minority_interests"),
)
_WITHIN = {
    "total_liabilities": (*LIABILITIES, ""),
    "total_equity": ("equity",),
    PARENT_EQUITY: ("equity",),
    "minority_interests": ("equity",),
}
_LONG_TERM_DEBT = ("long_term_borrowings", "bonds_payable")
_NOT_TANGIBLE = ("goodwill", "intangible_assets", "goodwill_and_intangible_assets", "deferred_tax_assets")
_AFTER_SIDE = {"assets": "liabilities", "liabilities": "equity", "equity": "liabilities"}


def name_balances(lines: list[StatementLine]) -> None:
    for line in lines:
        if line.name == "fixed_assets" and any(each.name in _NOT_TANGIBLE for each in line.covered()):
            line.name = "non_current_assets"  # as British and Nordic sheets call them
    _divide(lines)
    _set_memo_lines_apart(lines)
    for line in lines:
        line.name = entry("topics.in_section").get(line.section, {}).get(line.name, line.name)
    _name_by_the_balance([line for line in lines if line.fact])
    _part_the_owners([line for line in lines if line.fact and line.section == "equity"])
    _name_fixed_assets(lines)
    keep_one_of_each(lines, by_words=True)
    _confirm_the_owners(lines)


def _name_fixed_assets(lines: list[StatementLine]) -> None:
    """A US sheet may list cost and depreciation. The concept is their total, even if it has no label."""
    depreciated = [line for line in lines if any(each.says("accumulated_depreciation") for each in line.covered())]
    worded = [line for line in lines if line.fact and line.name == "fixed_assets"]
    unnamed = [line for line in depreciated if not line.name]
    if unnamed and all(line in unnamed[-1].covered() and line not in depreciated for line in worded):
        unnamed[-1].name = "fixed_assets"
    for line in worded:
        is_cost = any(total in depreciated and len(total.addends) == 2 for total, _ in line.totals)
        if is_cost and line not in depreciated and not named(lines, "fixed_assets_cost"):
            line.name = "fixed_assets_cost"


def _divide(lines: list[StatementLine]) -> None:
    """A heading opens a section. A total closes it, and claims the lines above it that no heading has."""
    section, is_headed = "assets", False
    unbounded: list[StatementLine] = []
    seen: set[str] = set()
    for line in lines:
        if line.is_heading and (opened := _opens(line, section)):
            section, is_headed, unbounded = opened, True, []
        elif line.fact and line.name in entry("topics.equity_lines") and section != "equity":
            section, is_headed = "equity", True
        # A utility lists its long-term debt with its equity, as "Capitalization".
        line.section = "non_current_liabilities" if section == "equity" and line.name in _LONG_TERM_DEBT else section
        if line.is_bare_total:
            _name_bare_total(line, lines[: line.place])
            if line.name == section and _ends_the_only_heading(line, lines):
                section, is_headed, unbounded = _HALVES[section][0], False, []
        elif line.fact and line.name in _HALVES and (line.leads or not unbounded):
            section, is_headed, line.section, unbounded = line.name, True, line.name, []
        elif line.fact and line.name in _HALVES:
            line.section = line.name
            for above in () if is_headed and section in _HALVES else unbounded:
                above.section = line.name
            seen.add(line.name)
            other, side = _HALVES[line.name]
            section, is_headed, unbounded = side if other in seen else other, False, []
        elif line.fact:
            unbounded.append(line)
        if line.fact and line.name in _SIDES:
            line.section = _SIDES[line.name]
            is_headed, unbounded = line.leads, []
            section = line.section if line.leads else _AFTER_SIDE[line.section]
        elif line.name in entry("topics.across_sections") or len({each.section for each in line.covered()}) > 1:
            line.section = ""


def _opens(heading: StatementLine, section: str) -> str | None:
    """A Canadian sheet says only "Current", under "Assets" and again under "Liabilities"."""
    opened = opened_section(heading)
    if opened not in ("current", "non_current"):
        return opened
    half = f"{opened}_{_HALVES[section][1] if section in _HALVES else section}"
    return half if half in _HALVES else None


def _ends_the_only_heading(total: StatementLine, lines: list[StatementLine]) -> bool:
    """What follows the current lines' total, with no heading of its own, is not current, unless it is held for sale."""
    if total.name not in ("current_assets", "current_liabilities") or not total.addends:
        return False
    following = next((line for line in lines[total.place + 1 :] if line.fact), None)
    is_headed = any(line.is_heading and opened_section(line) == _HALVES[total.name][0] for line in lines)
    return not is_headed and following is not None and not following.says("held_for_sale")


def _set_memo_lines_apart(lines: list[StatementLine]) -> None:
    """Below the balance a US sheet may repeat the assets and debt of its variable interest entities."""
    for line in lines:
        if line.fact and line.fact.unit.kind == "per_share":  # net assets per share
            line.section = "memo"
    sides = [named(lines, "total_assets"), named(lines, "total_liabilities_and_equity")]
    for line in lines[max(side.place for side in sides if side) + 1 :] if all(sides) else ():
        line.name, line.section = "", "memo"


def _name_bare_total(line: StatementLine, above: list[StatementLine]) -> None:
    """By the sections of the lines that it adds up. It takes the name from an earlier subtotal with no label."""
    sections = {each.section for each in line.covered()} or {line.section}
    assets = named(above, "total_assets")
    if assets and line.section in (*LIABILITIES, "equity") and len(sections) > 1 and agree(line.terms, assets.terms):
        name = "total_liabilities_and_equity"
    elif len(sections) == 1 and (section := min(sections)) in _HALVES:
        name = section
    else:
        sides = {_HALVES[section][1] if section in _HALVES else section for section in sections}
        name = next((total for total, side in _SIDES.items() if sides == {side}), "")
    if name and any(total.name == name for total, _ in line.totals):
        return  # it is only a subtotal of that
    earlier = named(above, name) if name else None
    if earlier is None:
        # Under "Assets" alone, a subtotal in the middle of the list is not their total.
        is_whole = all(each in line.covered() for each in above if each.addends and each.section in sections)
        if name in _HALVES:  # a UK sheet adds up its provisions apart from its long-term creditors
            is_whole = not line.addends or all(e in line.covered() for e in above if e.fact and e.section == name)
        line.name = name if is_whole and (line.addends or name in _HALVES) else ""
    elif earlier in line.covered() and name == "total_equity":
        line.name = name


def _name_by_the_balance(lines: list[StatementLine]) -> None:
    """Assets are liabilities and equity, and equity is the parent's and the minorities'. Any two name the third."""
    for whole, first, second in _IDENTITIES:
        for missing, other in ((first, second), (second, first)):
            total, known = named(lines, whole), named(lines, other)
            if not total or not known or named(lines, missing):
                continue
            rest = [line for line in lines if not line.name and line.addends and line.section in _WITHIN[missing]]
            if found := next((line for line in rest if agree(known.terms + line.terms, total.terms)), None):
                found.name, found.section = missing, _SIDES.get(missing, found.section)


def _confirm_the_owners(lines: list[StatementLine]) -> None:
    """A subtotal with no label may stand above treasury shares. The parent's equity is the line that balances."""
    owners, minority, whole = (named(lines, name) for name in (PARENT_EQUITY, "minority_interests", "total_equity"))
    others = minority.terms if minority else []
    if owners and whole and owners.is_bare_total and not agree(owners.terms + others, whole.terms):
        below = (line for line in lines[owners.place : whole.place] if not line.name and line.fact)
        if line := next((line for line in below if agree(line.terms + others, whole.terms)), None):
            line.name, line.section = PARENT_EQUITY, "equity"
        if line or any(each.name == "treasury_shares" for each in lines[owners.place : whole.place]):
            owners.name = ""


def _part_the_owners(equity: list[StatementLine]) -> None:
    """A total of equity that stands above the minorities, or above a wider total, is the parent's."""
    totals = [line for line in equity if line.name == "total_equity"]
    minority = named(equity, "minority_interests")
    if not totals or totals[0] is equity[0] or named(equity, PARENT_EQUITY):
        return
    wider = minority or next((line for line in totals[1:] if not agree(line.terms, totals[0].terms)), None)
    if wider and wider.place > totals[0].place:
        inner = [line for line in totals if line.place < wider.place]
        for line in inner:
            line.name = PARENT_EQUITY if line is inner[-1] else ""
