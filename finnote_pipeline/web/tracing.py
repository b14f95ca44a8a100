"""A number on its page: the marks to draw, and the evidence for its meaning."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from starlette.requests import Request

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.model.box import Box
from finnote_pipeline.outputs.flattening import scale_name
from finnote_pipeline.outputs.loaded_report import LoadedReport, StoredWitness
from finnote_pipeline.outputs.page_images import LEAST_ZOOM, legible_zoom
from finnote_pipeline.outputs.stored import StoredCheck, StoredFact, StoredTable
from finnote_pipeline.web.site import Site, site_of

MOST_PAGES = 4
_SOURCES = {
    "cell": "printed with the number",
    "column": "its column's heading",
    "row": "its row's label",
    "label": "its label",
    "caption": "the lines above its table",
    "foot": "the lines under its table",
    "running_head": "the page's running head",
    "general": "the report's general statement of units",
    "profile": "the report's profile",
    "report": "its table names none, so the report's own",
    "chapter": "the chapter that it stands in",
    "statement": "the statement's title",
    "repeated": "another table prints the same figures so",
    "sum": "the figures that it adds up with",
    "balances": "the dated balances above and below it",
    "figures": "judged by the size and form of the figures",
    "reviewer": "a reviewer",
    "default": "assumed: nothing in the report bears it out",
}


class Mark(NamedTuple):
    fact_id: str
    box: Box
    kind: str  # passed, failed or differs for the members of a sum, with "total" for its total


class ViewerPage(NamedTuple):
    number: int
    width: float
    height: float
    marks: list[Mark]


class Viewer(NamedTuple):
    report_id: str
    pages: list[ViewerPage]
    focus: tuple[int, Box] | None  # where to open
    span: float  # the width that is to be in sight, in points
    least_zoom: float = LEAST_ZOOM
    problem: str = ""


class Evidence(NamedTuple):
    part: str
    value: str
    source: str
    words: str
    page: int | None = None


class Trace(NamedTuple):
    loaded: LoadedReport
    fact: StoredFact
    table: StoredTable
    parts: list[StoredFact]  # all that a derived figure is made of
    sums: list[StoredCheck]
    evidence: list[Evidence]
    viewer: Viewer


def trace_of(request: Request) -> Trace | None:
    """`fact` in the link lists a figure's facts, and `part` picks one."""
    site = site_of(request)
    if not (parts := site.facts(request.query_params.get("fact", ""))):
        return None
    fact = next((each for each in parts if each.fact_id == request.query_params.get("part")), parts[0])
    loaded = site.library.report(fact.report_id)
    table, sums = loaded.tables[fact.table_id], loaded.sums_of(fact.fact_id)
    marks = marks_of_sums(sums)
    marks[fact.fact_id] = f"{marks.get(fact.fact_id, '')} chosen"
    viewer = viewer_of(site, loaded, table, marks, [fact])
    return Trace(loaded, fact, table, parts, sums, list(_evidence(loaded, table, fact)), viewer)


def marks_of_sums(sums: Sequence[StoredCheck]) -> dict[str, str]:
    """A failure shows on top."""
    marks: dict[str, str] = {}
    for check in sorted(sums, key=lambda check: check.status != "passed"):
        kind = "passed" if check.status == "passed" else "differs" if check.is_advisory else "failed"
        marks |= {member: kind + " total" * (member == check.total_fact_id) for member in check.members}
    return marks


def viewer_of(
    site: Site,
    loaded: LoadedReport,
    table: StoredTable | None,
    marks: dict[str, str],
    first: Sequence[StoredFact] = (),
    page: int | None = None,
) -> Viewer:
    """It opens at the first fact, or else at the table, or else at the page."""
    report_id, facts = loaded.report.report_id, [loaded.facts[fact_id] for fact_id in marks if fact_id in loaded.facts]
    page = first[0].page if first else table.pages[0] if table else page or 1
    boxes = [cell.box for cell in table.cells if cell.page == page] if table else []
    whole = Box.around(boxes) if boxes and table and table.head.source == "table" else None
    focus = first[0].box if first else whole
    numbers = sorted({page, *(fact.page for fact in facts)}, key=lambda number: abs(number - page))[:MOST_PAGES]
    try:
        pages = [
            ViewerPage(
                n,
                *site.pictures.size(report_id, n),
                [Mark(f.fact_id, f.box, marks[f.fact_id]) for f in facts if f.page == n],
            )
            for n in sorted(numbers)
        ]
    except FinnoteError as error:
        return Viewer(report_id, [], None, 0, problem=str(error))
    span, zoom = whole.x1 - whole.x0 if whole else 0, legible_zoom(table) if table else LEAST_ZOOM
    return Viewer(report_id, pages, (page, focus) if focus else None, span, zoom)


def _evidence(loaded: LoadedReport, table: StoredTable, fact: StoredFact) -> Iterable[Evidence]:
    printed = {
        "cell": fact.reading if fact.source == "prose" else fact.raw_text,
        "column": " > ".join(fact.column_path),
        "row": " > ".join(fact.row_path),
        "label": " > ".join(fact.row_path),
        "caption": " ".join(table.head.caption[-3:]),
        "chapter": " > ".join(table.head.headings),
        "statement": table.title,
        "reviewer": fact.decision,
    }
    parts = [
        (
            "Unit" if fact.unit in ("ratio", "shares", "other") else "Currency",
            fact.unit,
            fact.currency_source,
            "currency",
        ),
        ("Scale", scale_name(fact.scale or 0), fact.unit_source, "scale"),
        ("Period", fact.period, fact.period_source, "period_end"),
        ("Scope", fact.scope.replace("_", " "), fact.scope_source, ""),
    ]
    for part, value, source, field in parts:
        source = source or ""
        witness = _witness(loaded, field) if source in ("profile", "report", "general") else None
        words = witness.words if witness else printed.get(source, "")
        yield Evidence(
            part, value, _SOURCES.get(source, source.replace("_", " ")), words, witness.page if witness else None
        )


def _witness(loaded: LoadedReport, field: str) -> StoredWitness | None:
    """The weightiest of those for the value that won."""
    value = str(getattr(loaded.profile, field, None))
    return next((each for each in loaded.witnesses if (each.field, each.value) == (field, value)), None)
