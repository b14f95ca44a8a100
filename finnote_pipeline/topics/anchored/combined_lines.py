"""Concepts that a balance sheet prints only inside a wider line, and whose note sets them apart."""

from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.topics.anchored.search import Printing, printings
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown, BreakdownLine, amount, cell
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.statements.printed import concept
from finnote_pipeline.topics.strips import Strip, rows_and_columns
from finnote_pipeline.topics.tie_outs import Figures


def split_combined_lines(sheet: Breakdown, figures: Figures) -> None:
    """Such as "Accounts payable and accrued liabilities", or the 2018 format's 应收票据及应收账款."""
    for line in list(sheet.lines):
        missing = set(entry("topics.combined").get(line.name, ())) - {each.name for each in sheet.lines}
        found = printings(figures.notes.in_accounts, line.figures[MEASURE], sheet.when) if missing else ()
        parts = next(filter(None, (list(_parts(printing, line, missing)) for printing in found)), [])
        # A US sheet's one line of receivables is its trade receivables, whatever else the label names.
        whole = {"accounts_receivable"} if figures.profile.market == "us" else set()
        whole |= {"accounts_receivable", "accounts_payable"} if says("topics.cues.plain_balance", line.label) else set()
        stand_ins = [
            BreakdownLine(name, line.label, line.figures, line.kind, is_derived=True) for name in whole & missing
        ]
        sheet.lines += parts or stand_ins


def _parts(printing: Printing, whole: BreakdownLine, names: set[str]) -> Iterator[BreakdownLine]:
    """A part that is a subtotal of the note, or else one line less any allowance straight below it."""
    leaves = printing.leaf_terms()
    rows = list(leaves)
    allowances = [row for row in rows if says("topics.cues.allowance", row.label) and amount(leaves[row]) < 0]
    inside = rows_and_columns(printing.section)[0] if rows else []
    subtotals = [row for row in inside if rows[0].index < row.index < printing.row and row.sums]
    for name in sorted(names):
        own = [row for row in subtotals if _concept(row, whole) == name and printing.column in row.facts][-1:]
        own = own or [row for row in rows if _concept(row, whole) == name and row not in allowances]
        if len(own) != 1:
            continue
        [part] = own
        later = [row for row in rows if row.index > part.index]
        deducted = [row for row in later[:1] if row in allowances]
        # Any other allowance may be this part's too, unless it names what it is for.
        if all(says("topics.cues.for_others", row.label) for row in later[1:] if row in allowances):
            terms = leaves.get(part) or cell(part, printing.column, printing.sign)
            terms = terms + [term for row in deducted for term in leaves[row]]
            yield BreakdownLine(name, part.label, {MEASURE: terms}, whole.kind, is_derived=True)


def _concept(row: Strip, whole: BreakdownLine) -> str:
    """In the note of "Trade and other payables", a line may say only "Trade"."""
    is_bare = says("topics.cues.only_trade", row.label)
    label = f"trade {whole.name.rpartition('_')[2]}" if is_bare else row.label
    # A retailer's "Receivables" are from cards and customers alike, so only a line called trade is all of that.
    is_vague = says("topics.cues.plain_balance", whole.label) and not says("topics.cues.trade", label)
    return "" if is_vague else concept("balance_sheet", label)
