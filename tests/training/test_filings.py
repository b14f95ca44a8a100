"""True grids from a filing in HTML."""

import shutil

import pytest

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell
from finnote_pipeline.tables.borderless import WEIGHTS
from finnote_pipeline.training.ablation import score_pages
from finnote_pipeline.training.filings.printing import BROWSERS
from finnote_pipeline.training.scoring import adjacencies, readings
from finnote_pipeline.training.sources import filing_pages, read_folder

# With a spacer column, "$" in cells of its own, a hidden cell, a corner over two rows, and a footnote set as a table.
FILING = """<style>td {padding: 0 4pt} .n {text-align: right} .h {text-align: center; border-bottom: 1px solid}</style>
<script>document.write("Written by a script")</script>
<p>Tessbrook Inc. holds these stocks:</p>
<table style="width: 100%; border-collapse: collapse">
<tr><td rowspan="2">(in millions)</td><td style="display:none"></td><td class="h" colspan="5">December 31,</td></tr>
<tr><td class="h" colspan="2">2031</td><td></td><td class="h" colspan="2">2030</td></tr>
<tr><td><a href="#a">Raw materials</a></td><td>$</td><td class="n">4,812</td><td></td><td>$</td><td class="n">3,977</td>
<tr><td>Finished goods</td><td class="n" colspan="2">7,340</td><td></td><td class="n" colspan="2">6,129</td></tr>
</table><br>
<table><tr><td>(1)</td><td>Stocks are counted once a year.</td></tr>
<tr><td>(2)</td><td>None are pledged.</td></tr></table>
"""


@pytest.mark.skipif(not any(map(shutil.which, BROWSERS)), reason="needs a browser")
def test_a_filing_gives_the_grid_that_a_reader_sees(tmp_path):
    (tmp_path / "made-up.htm").write_text(FILING)
    (report,) = read_folder(tmp_path, print)
    (labelled,) = report.true_pages
    (grid,) = labelled.grids
    assert [reading[1:] for reading in readings(grid)] == [
        ("4812", "rawmaterials", "december312031"),
        ("3977", "rawmaterials", "december312030"),
        ("7340", "finishedgoods", "december312031"),
        ("6129", "finishedgoods", "december312030"),
    ]
    assert not labelled.unknown and not any("script" in span.text for span in labelled.page.spans)
    assert score_pages([labelled], WEIGHTS)["right tables"] == 1
    _, restyled = filing_pages(report)
    assert not any("$" in span.text for span in restyled.page.spans)
    assert any("$" in span.text for span in labelled.page.spans)


def test_filings_without_a_browser_are_refused_before_any_is_read(tmp_path, monkeypatch):
    (tmp_path / "made-up.html").write_text(FILING)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FinnoteError, match="none is on the PATH"):
        next(read_folder(tmp_path, print))


def test_adjacency_passes_over_blanks_and_follows_spans():
    box = Box(0, 0, 1, 1)
    cells = [Cell(0, 0, "Year", 1, box, 1, 2), Cell(1, 0, "a", 1, box), Cell(1, 1, "", 1, box), Cell(2, 1, "b", 1, box)]
    assert set(adjacencies(cells)) == {("year", "a", "below"), ("year", "b", "below")}
