"""Pages whose structure is known: generated, printed from HTML, with their rules removed, or whose sums hold."""

import dataclasses
import random
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.document import Document, Line, PageFlow
from finnote_pipeline.model.fact import Check, Extraction, Fact
from finnote_pipeline.model.page import Page, ParsedReport, Rule, Span
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pipeline import stages
from finnote_pipeline.tables.borderless import WEIGHTS
from finnote_pipeline.tables.headers import cells_to_rows, count_header_rows
from finnote_pipeline.training.examples import LabelledPage
from finnote_pipeline.training.filings.grids import label_pages
from finnote_pipeline.training.filings.printing import find_browser, print_filing, printed_cells
from finnote_pipeline.training.generator import generate_page
from finnote_pipeline.training.generator.wording import Dice
from finnote_pipeline.training.restyling import without_us_habits, worn
from finnote_pipeline.training.scoring import readings

HOLD_OUT_ONE_IN = 3  # issuers
MAX_STRIPPED_PAGES = 40  # of one report
MAX_CELL_LENGTH = 120  # a grid with longer cells is a form, or has taken in the text beside it
HTML = (".htm", ".html", ".xhtml")
SHARE_WITHOUT_TABLES = 0.15  # of a filing's pages of text are trained on
HEADER_REACH = 30.0  # points
COLUMN_GAP = 4.0  # ems
RULE_SLACK = 3.0  # points


@dataclass
class Report:
    path: Path
    parsed: ParsedReport
    document: Document
    extraction: Extraction
    true_pages: list[LabelledPage] = field(default_factory=list)  # of a filing in HTML

    @property
    def issuer(self) -> str:
        profile = self.extraction.profile
        return profile.company_code or profile.company_name or self.path.stem

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.issuer.encode()) % HOLD_OUT_ONE_IN == 0


@dataclass
class Split:
    """Reports parted by issuer."""

    _held_out: list[Report] = field(default_factory=list)
    _trained_names: set[str] = field(default_factory=set)

    def add(self, report: Report) -> bool:
        """Whether the report is for training."""
        if report.is_held_out:
            self._held_out.append(report)
        elif name := report.extraction.profile.company_name:
            self._trained_names.add(name)
        return not report.is_held_out

    @property
    def held_out(self) -> list[Report]:
        """A report that prints no stock code may still be by an issuer that was trained on."""
        return [r for r in self._held_out if r.extraction.profile.company_name not in self._trained_names]


def read_report(path: Path, parsed: ParsedReport, weights: Path | None = WEIGHTS) -> Report:
    document = stages.find_regions(path.stem, parsed, weights)
    tables = stages.structure_tables(document)
    profile = stages.read_profile(document, tables)
    return Report(path, parsed, document, stages.normalize(document, profile, tables, path, None))


def read_filing(path: Path) -> Report:
    with TemporaryDirectory() as folder:
        pdf = Path(folder, f"{path.stem}.pdf")
        print_filing(path, pdf)
        report = read_report(pdf, stages.parse(pdf))
        return dataclasses.replace(report, path=path, true_pages=label_pages(report.parsed.pages, printed_cells(pdf)))


def read_folder(folder: Path, say: Callable[[str], None]) -> Iterator[Report]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".pdf", *HTML))
    if not paths:
        raise FinnoteError(f"{folder}: not a folder with PDF files or HTML filings in it")
    if any(path.suffix.lower() in HTML for path in paths):
        find_browser()
    for path in paths:
        try:
            yield read_filing(path) if path.suffix.lower() in HTML else read_report(path, stages.parse(path))
        except FinnoteError as error:
            say(f"skipped: {error}")


def filing_pages(report: Report) -> Iterator[LabelledPage]:
    """Each page with a true grid, as it is and restyled, and some of the others."""
    dice = Dice(report.parsed.page_count)
    for labelled in report.true_pages:
        if labelled.grids:
            yield labelled
            yield without_us_habits(dice, labelled)
        elif dice.chance(SHARE_WITHOUT_TABLES):
            yield labelled


def generated_pages(seeds: range) -> Iterator[LabelledPage]:
    for sample in map(generate_page, seeds):
        if sample.borders != "grid":
            yield LabelledPage(sample.page, sample.grids)


def stripped_pages(report: Report) -> Iterator[LabelledPage]:
    """Ruled tables label themselves. Each page keeps all its horizontal rules, three of them, or none."""
    dice = random.Random(report.path.stem)
    pages = [(page, flow) for page, flow in _text_pages(report) if any(g.method == "ruled" for g in _grids(flow))]
    for page, flow in dice.sample(pages, min(len(pages), MAX_STRIPPED_PAGES)):
        grids = [with_header(grid) for grid in _grids(flow) if grid.method == "ruled" and _is_plain(grid)]
        if not grids:
            continue
        style = dice.choice(("rows", "three lines", "none"))
        rules = [rule for rule in page.horizontals if style == "rows" or not any(_is_in(rule, g.box) for g in grids)]
        if style == "three lines":
            rules += [rule for grid in grids for rule in _three_lines(grid)]
        fills = page.fills if dice.random() < 0.5 else []
        yield _labelled(replace(page, horizontals=rules, verticals=[], fills=fills), flow, grids)


def summed_pages(report: Report) -> Iterator[LabelledPage]:
    """Borderless tables, as finnote reads them, with no sum that fails and a heading of its own for each column."""
    dice = Dice(report.parsed.page_count)
    facts = {fact.fact_id: fact for fact in report.extraction.facts}
    verdicts: dict[int, list[tuple[Fact, bool]]] = {}
    for check in report.extraction.checks:
        for fact in (facts[fact_id] for fact_id, _ in check.addends if not check.advisory):
            verdicts.setdefault(fact.page, []).append((fact, sum_holds(check)))
    for page, flow in _text_pages(report):
        grids = []
        for grid in _grids(flow):
            box = page.frame.map(grid.box)
            own = [held for fact, held in verdicts.get(page.number, []) if box.contains(*fact.box.centre)]
            if grid.method != "ruled" and all(own) and _names_its_columns(grid) and _has_short_cells(grid):
                grids.append(grid)
        if grids:
            labelled = _labelled(page, flow, grids)
            yield labelled
            yield worn(dice, labelled)


def sum_holds(check: Check) -> bool:
    return abs(check.printed - check.expected) <= check.tolerance


def _text_pages(report: Report) -> list[tuple[Page, PageFlow]]:
    pairs = zip(report.parsed.pages, report.document.pages, strict=True)
    return [(page, flow) for page, flow in pairs if page.origin == "text"]


def _grids(flow: PageFlow) -> list[Grid]:
    return [block for block in flow.blocks if isinstance(block, Grid)]


def _labelled(page: Page, flow: PageFlow, grids: list[Grid]) -> LabelledPage:
    lines = [block for block in flow.blocks if isinstance(block, Line)]
    boxes = [grid.box for grid in _grids(flow)]
    spans: list[Span] = [span for span in page.spans if any(box.contains(*span.box.centre) for box in boxes)]
    spans += [span for line in lines for span in line.spans]
    # Lines set in columns may belong to a table that alignment missed.
    tabular = [ln.box for ln in lines if any(b.x0 - a.x1 > COLUMN_GAP * a.size for a, b in pairwise(ln.spans))]
    # So may a line just above its figures belong to the header of a table that alignment found.
    aligned = [grid.box for grid in grids if grid.method != "ruled"]
    above = [Box((2 * x0 + x1) / 3, y0 - HEADER_REACH, x1, y0) for x0, y0, x1, _ in aligned]
    tabular += [line.box for line in lines if any(box.contains(line.box[0], line.box[3] - 1) for box in above)]
    return LabelledPage(replace(page, spans=spans), grids, boxes + tabular)


def _is_plain(grid: Grid) -> bool:
    """Not a form, whose rows are divided each in its own way."""
    header_rows = with_header(grid).header_rows or 0
    merged = any(cell.row >= header_rows and cell.column and cell.column_span > 1 for cell in grid.cells)
    return len(grid.column_edges) > 2 and not merged and _has_short_cells(grid)


def _has_short_cells(grid: Grid) -> bool:
    return all(len(cell.text) < MAX_CELL_LENGTH * (1 if cell.column else 2) for cell in grid.cells)


def with_header(grid: Grid) -> Grid:
    return replace(grid, header_rows=count_header_rows(cells_to_rows(grid.cells, len(grid.row_edges) - 1)))


def _is_in(rule: Rule, box: Box) -> bool:
    return box[1] - RULE_SLACK < rule.at < box[3] + RULE_SLACK and rule.start < box[2] and rule.end > box[0]


def _three_lines(grid: Grid) -> list[Rule]:
    x0, y0, x1, y1 = grid.box
    return [Rule(y, x0, x1) for y in sorted({y0, grid.row_edges[grid.header_rows or 0], y1})]


def _names_its_columns(grid: Grid) -> bool:
    headings = {reading.box[0]: reading.headings for reading in readings(grid)}
    return len(set(headings.values()) - {""}) == len(headings) > 0
