"""Read again, with pdfplumber, the cells of a text table that fail a sum or hold a malformed number.

A cell changes only to what pdfplumber read in it, and only if a sum then holds to the last digit.
"""

from collections import defaultdict
from pathlib import Path

from finnote_pipeline.language.figures import is_figure
from finnote_pipeline.model.table import Cell, Table
from finnote_pipeline.pages.opening import open_report
from finnote_pipeline.rereading.trials import CheckedTable, Evaluate, noted, place_of


def mend_text_table(first: CheckedTable, evaluate: Evaluate, path: Path) -> Table:
    """The same table, unless another reading is borne out."""
    suspects = first.failed | {place_of(fact) for fact in first.facts if fact.value is None}
    if not suspects or first.table.source != "table":
        return first.table
    by_page = defaultdict(list)
    for cell in first.table.cells:
        if place_of(cell) in suspects:
            by_page[cell.page].append(cell)
    from finnote_pipeline.pages.second_reader import read_cells

    with open_report(path) as document:
        changes = [
            noted(cell, f"first read as {cell.text!r}; the sums hold with pdfplumber's reading", text)
            for page, cells in by_page.items()
            for cell, text in zip(cells, read_cells(document, page, cells), strict=True)
            if is_figure(text)
        ]

    def bears_out(tried: CheckedTable, cell: Cell) -> bool:
        """A sum must hold that did not, and a failed one must not merely vanish."""
        has_gained = sum(check.holds for check in tried.checks) > sum(check.holds for check in first.checks)
        return has_gained and tried.vouches_for(place_of(cell)) and tried.failed <= first.failed

    return first.amended(changes, evaluate, bears_out).table
