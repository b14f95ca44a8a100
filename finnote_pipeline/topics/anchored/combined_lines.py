"""Concepts that a balance sheet prints only inside a wider line, and whose note sets them apart."""

from collections.abc import Iterator

from finnote_pipeline.language.vocabulary import entry
from finnote_pipeline.topics.anchored.search import Printing, printings
from finnote_pipeline.topics.breakdown import MEASURE, Breakdown, BreakdownLine, amount, cell
from finnote_pipeline.topics.labels import says
from finnote_pipeline.topics.statements.printed import concept
from finnote_pipeline.topics.tie_outs import Figures


def split_combined_lines(sheet: Breakdown, figures: Figures) -> None:
    """Such as "Accounts payable and accrued liabilities", or the 2018 format's 应收票据及应收账款."""
    for line in list(sheet.lines):
        missing = set(entry("topics.combined").get(line.name, ())) - {each.name for each in sheet.lines}
        found = printings(figures.notes.in_accounts, line.figures[MEASURE], sheet.when) if missing else ()
        parts = next(filter(None, (list(_parts(printing, line, missing)) for printing in found)), [])
        # A US sheet's one line of receivables is its trade receivables, whatever else the label names.
        if not parts and "accounts_receivable" in missing and figures.profile.market == "us":
            parts = [BreakdownLine("accounts_receivable", line.label, line.figures, line.kind, is_derived=True)]
        sheet.lines += parts


def _parts(printing: Printing, whole: BreakdownLine, names: set[str]) -> Iterator[BreakdownLine]:
    """A part that is one line of the note, less any allowance straight below it."""
    leaves = {row: cell(row, printing.column, sign) for row, sign in printing.leaves().items()}
    rows = list(leaves)
    allowances = [row for row in rows if says("topics.cues.allowance", row.label) and amount(leaves[row]) < 0]
    for name in sorted(names):
        own = [row for row in rows if concept("balance_sheet", row.label) == name and row not in allowances]
        if len(own) != 1:
            continue
        deducted = [row for row in rows[rows.index(own[0]) + 1 :][:1] if row in allowances]
        if deducted == allowances:  # else some of the allowance may be this part's
            terms = [term for row in own + deducted for term in leaves[row]]
            yield BreakdownLine(name, own[0].label, {MEASURE: terms}, whole.kind, is_derived=True)
