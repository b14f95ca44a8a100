"""A report, its tables, its pages, and a number traced to its page."""

from collections import Counter
from functools import partial
from itertools import groupby
from pathlib import PurePath

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from finnote_pipeline.errors import NotFoundError
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.outputs.excel import write_excel
from finnote_pipeline.outputs.flattening import body_rows, cell_text, description, header_paths, scale_name
from finnote_pipeline.outputs.loaded_report import LoadedReport
from finnote_pipeline.outputs.relations import select_rows, write_csv
from finnote_pipeline.outputs.stored import StoredTable
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.review.history import history
from finnote_pipeline.review.options import CHOICES
from finnote_pipeline.web.downloads import download, download_rows, wanted_format
from finnote_pipeline.web.site import choice, site_of
from finnote_pipeline.web.tracing import trace_of, viewer_of

MOST_HITS = 4  # of one table
LONGEST_CHAPTER = 40  # tables
_ZOOMS = ("2", "3", "4", "6")


def report(request: Request) -> Response:
    site = site_of(request)
    loaded = site.library.report(request.path_params["report_id"])
    report_id, name = loaded.report.report_id, PurePath(loaded.report.file_name).stem
    if kind := _download_of(request, loaded):
        if kind == "xlsx":
            return download(name, kind, partial(write_excel, [(loaded.report, list(loaded.tables.values()))]))
        with loaded.db.cursor() as db:
            return download(name, kind, partial(write_csv, db, select_rows(db, "facts", [loaded.report], None, False)))
    words = request.query_params.get("q", "").strip()
    is_stored = site.home.store.registration(report_id).exists()
    return site.page(
        request,
        "report_page.html",
        loaded=loaded,
        words=words,
        found=_search(loaded, words) if words else [],
        outline=_outline(loaded),
        log=history(find_report(site.home, report_id)) if is_stored else [],
        choices=CHOICES,
        scale_name=scale_name,
    )


def _download_of(request: Request, loaded: LoadedReport) -> str:
    if (kind := wanted_format(request)) and loaded.blocked:
        raise NotFoundError("the report is blocked, so none of its numbers is published")
    return kind


def _outline(loaded: LoadedReport) -> list[tuple[str, list[StoredTable]]]:
    """The tables by chapter. The accounts hold most, so they are parted by the headings above their notes."""

    def chapter(table: StoredTable) -> str:
        return "".join(table.head.headings[:1]) or "Under no heading"

    def part(table: StoredTable) -> str:
        headings = list(table.head.headings)
        above = headings[: headings.index(table.head.note)] if table.head.note in headings else headings[:2]
        return " › ".join(above) if above and sizes[chapter(table)] > LONGEST_CHAPTER else chapter(table)

    sizes = Counter(map(chapter, loaded.tables.values()))
    return [(title, list(tables)) for title, tables in groupby(loaded.tables.values(), key=part)]


def _search(loaded: LoadedReport, words: str) -> list[tuple[StoredTable, list[str]]]:
    """The tables that have every word, in either script. A number is found with or without its separators."""
    wanted = [_plain(word) for word in words.split()]
    found = []
    for table in loaded.tables.values():
        texts = {text: _plain(text) for text in (cell_text(table, cell) for cell in table.cells)}
        title = _plain(" ".join([table.title, *table.head.caption]))
        if all(word in title or any(word in text for text in texts.values()) for word in wanted):
            hits = [text for text, plain in texts.items() if any(word in plain for word in wanted)]
            found.append((table, hits[:MOST_HITS]))
    return found


def _plain(text: str) -> str:
    return fold(text).replace(",", "")


def table(request: Request) -> Response:
    site, table_id = site_of(request), request.path_params["table_id"]
    loaded = site.report_of(table_id)
    found = loaded.table(table_id)
    if (kind := _download_of(request, loaded)) == "xlsx":
        return download(found.title, kind, partial(write_excel, [(loaded.report, [found])]))
    if kind:
        return download_rows(
            found.title, kind, [[found.title, description(found)], header_paths(found), *body_rows(found)]
        )
    traced, order = trace_of(request), [None, *loaded.tables, None]
    held = {fact.fact_id: "failed" for fact in found.all_facts if fact.reason}
    return site.page(
        request,
        "table.html",
        loaded=loaded,
        table=found,
        trace=traced,
        viewer=None if traced else viewer_of(site, loaded, found, held),
        neighbours=[order[order.index(table_id) + step] for step in (-1, 1)],
    )


def fact(request: Request) -> Response:
    """The link of a number, or of a figure that is made of several."""
    facts = site_of(request).facts(request.path_params["fact_ids"])
    if not facts:
        raise NotFoundError("the link names no number")
    return RedirectResponse(f"/tables/{facts[0].table_id}?fact={','.join(each.fact_id for each in facts)}", 303)


def trace(request: Request) -> Response:
    return site_of(request).page(request, "trace.html", trace=trace_of(request))


def page(request: Request) -> Response:
    site, number = site_of(request), request.path_params["page"]
    loaded = site.library.report(request.path_params["report_id"])
    viewer = viewer_of(site, loaded, None, {}, page=number)
    tables = [each for each in loaded.tables.values() if number in each.pages]
    return site.page(request, "page.html", loaded=loaded, number=number, viewer=viewer, tables=tables)


def picture(request: Request) -> Response:
    report_id, number = request.path_params["report_id"], request.path_params["page"]
    data = site_of(request).pictures.png(report_id, number, int(choice(request, "zoom", _ZOOMS)))
    # A report's id is the digest of its bytes.
    return Response(data, media_type="image/png", headers={"cache-control": "private, max-age=86400"})
