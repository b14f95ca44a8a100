"""Sums whose lines lie apart: carrying amounts from blocks of rows, totals over groups of columns, and identities."""

from collections.abc import Iterator
from datetime import date

from finnote_pipeline.checks.lines import SumAxis, SumLine
from finnote_pipeline.checks.readings import Claim, Strength, SumReading
from finnote_pipeline.checks.signs import allowed_changes, sign_schemes
from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.vocabulary import entry, words

OTHER_READING_COST = 2
_Key = date | str


def carrying_amounts(axis: SumAxis) -> Iterator[Claim]:
    """Cost less depreciation less impairment, for each date or each class that the blocks of rows share."""
    blocks: dict[str, dict[_Key, SumLine]] = {}
    block = None
    for line in axis.lines:
        if _opens_block(line, block):
            block = line.label.block or "unknown"
            blocks = {} if block == "cost" else blocks
            blocks[block] = {}
        if not block or not line.printed:
            continue
        key = _key(line)
        if block != "net":
            blocks[block][key] = line
        elif key in blocks.get("cost", {}):
            parts = [part for lines in blocks.values() if (part := lines.get(key) or _unchanged(lines))]
            dated = [lines for lines in blocks.values() if any(other.edge for other in lines.values())]
            if len(parts) > 1 or line.edge:
                yield _net_claim(line, parts, stated=len(parts) == len(dated) > 1 and bool(line.edge))


def _unchanged(block: dict[_Key, SumLine]) -> SumLine | None:
    """One line for the opening and the closing balance."""
    return next((line for line in block.values() if line.label.has("both_balances")), None)


def _opens_block(line: SumLine, block: str | None) -> bool:
    """Among a block's movements, "depreciation" or "impairment" with figures is a movement and opens nothing."""
    label = line.label
    is_top = label.numbering is not None and label.numbering[0] in ("chinese", "roman_chapter")
    if label.block is None:
        is_afterword = block == "net" and line.is_heading and label.announces  # "of which under construction:"
        return block is not None and (is_top or is_afterword) and not line.edge and not label.moves
    is_movement = label.block != "net" and bool(line.printed or line.dashes) and not line.bold
    return label.block != block and (is_top or not is_movement)


def _key(line: SumLine) -> _Key:
    if line.edge:
        return line.day or line.edge
    return "" if line.label.block else line.label.text


def _net_claim(net: SumLine, parts: list[SumLine], *, stated: bool) -> Claim:
    deductions = len(parts) - 1
    schemes = [SumReading(0, (1, *[-1] * deductions)), SumReading(OTHER_READING_COST, (1,) * len(parts))]
    extents = [(0, len(parts)), *[(OTHER_READING_COST, 2)] * (deductions > 1)]  # some print a net before impairment
    strength = Strength.STATED if stated else Strength.IMPLIED
    return Claim("net_of_allowance", strength, net, parts, extents, schemes, copies_count=True)


def group_totals(axis: SumAxis) -> Iterator[Claim]:
    """Under a heading "Total", each column is the sum of its namesakes under the other headings."""
    for at, total in enumerate(axis.lines):
        for level, heading in enumerate(total.path[:-1]):
            if read_label(heading).role in ("total", "subtotal", "named_total"):
                namesakes = [line for line in axis.lines[:at] or axis.lines if _is_namesake(line, total, level)]
                if len(namesakes) > (0 if axis.across else 1):
                    yield _group_claim(total, namesakes, level, across=axis.across)


def _is_namesake(line: SumLine, total: SumLine, level: int) -> bool:
    if len(line.path) <= level + 1 or line.path[:level] != total.path[:level] or line.path[-1] != total.path[-1]:
        return False
    return line.path[level] != total.path[level] and read_label(line.path[level]).role not in ("total", "subtotal")


def _group_claim(total: SumLine, namesakes: list[SumLine], level: int, *, across: bool) -> Claim:
    lines = [SumLine(it.name, read_label(it.path[level]), it.place, it.printed, it.printed) for it in namesakes]
    for line in lines:
        line.memo, line.may_be_memo = line.label.of_which, line.label.role != "item"
    schemes, changes = sign_schemes(lines, deducting=False), allowed_changes(lines, backwards=False, free_signs=False)
    strength = Strength.IMPLIED if read_label(total.path[level]).role == "named_total" else Strength.STATED
    kind = "row_total" if across else "column_total"
    return Claim(kind, strength, total, lines, [(0, len(lines))], schemes, changes, copies_count=True)


def identities(axis: SumAxis) -> Iterator[Claim]:
    """Equations between named lines, such as assets and the total of liabilities and equity."""
    for name, identity in entry("totals.identity").items():
        if identity.get("across", False) != axis.across or identity.get("statement", axis.statement) != axis.statement:
            continue
        totals = _named(axis, f"identity.{name}.total")
        added = _named(axis, f"identity.{name}.add") if len(totals) == 1 else []
        if len({line.label.text for line in added}) == len(added) >= identity.get("at_least", 1):
            taken = _named(axis, f"identity.{name}.less") if "less" in identity else []
            yield _identity_claim(totals[0], added, taken, stated="statement" in identity)


def _identity_claim(total: SumLine, added: list[SumLine], taken: list[SumLine], *, stated: bool) -> Claim:
    lines, schemes = added + taken, [SumReading(0, (1,) * len(added) + (-1,) * len(taken))]
    strength = Strength.STATED if stated else Strength.IMPLIED
    changes = allowed_changes(lines, backwards=False, free_signs=False)
    return Claim("identity", strength, total, lines, [(0, len(lines))], schemes, changes, copies_count=True)


def _named(axis: SumAxis, path: str) -> list[SumLine]:
    pattern = words(f"totals.{path}")
    return [line for line in axis.lines if line.printed and pattern.fullmatch(line.label.text)]
