"""The queue, the page of one cause or table, and its decisions."""

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.gate.decisions import meaning_of
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.outputs.amounts import format_amount
from finnote_pipeline.outputs.conflicts import table_conflicts
from finnote_pipeline.outputs.loaded_report import LoadedReport, StoredCause, queued_causes
from finnote_pipeline.pipeline.finding import find_report
from finnote_pipeline.review.corrections import standard_names
from finnote_pipeline.review.fixes import likely_fixes
from finnote_pipeline.review.history import history
from finnote_pipeline.web.deciding import DecisionForm, reading_of
from finnote_pipeline.web.downloads import download_rows, wanted_format
from finnote_pipeline.web.site import Site, offset_of, site_of
from finnote_pipeline.web.tracing import marks_of_sums, viewer_of

PAGE_LENGTH = 100
MOST_CHANGES_SHOWN = 3
_ALL = 1 << 30


def queue(request: Request) -> Response:
    site, offset, kind = site_of(request), offset_of(request), wanted_format(request)
    with site.library.catalog() as db:
        listed, count = queued_causes(db, None, *((_ALL, 0) if kind else (PAGE_LENGTH, offset)))
    if kind:
        rows = [[name, *msgspec.structs.astuple(cause)] for cause, name in listed]
        return download_rows("review", kind, [["file_name", *StoredCause.__struct_fields__], *rows])
    return site.page(request, "queue.html", listed=listed, count=count, offset=offset, length=PAGE_LENGTH)


def conflicts(request: Request) -> Response:
    """A page apart from the queue, since it compares every company's facts."""
    site, offset = site_of(request), offset_of(request)
    found = table_conflicts(site.home)
    listed = found[offset : offset + PAGE_LENGTH]
    return site.page(request, "conflicts.html", listed=listed, count=len(found), offset=offset, length=PAGE_LENGTH)


def item(request: Request) -> Response:
    """The subject is a cause, or any table that a reader wants to correct."""
    site, subject = site_of(request), request.path_params["subject"]
    loaded = site.report_of(subject)
    report_id, cause = loaded.report.report_id, loaded.cause(subject)
    if subject == report_id or not (cause or subject in loaded.tables):  # a cause that is decided is gone
        return RedirectResponse(f"/reports/{report_id}#{'profile' if subject == report_id else 'decisions'}", 303)
    tables = [each for each in cause.table_ids if each in loaded.tables] if cause else [subject]
    table_id = wanted if (wanted := request.query_params.get("table")) in tables else next(iter(tables), None)
    items = loaded.items_of(cause) if cause else []
    here = [each for each in items if table_id in (None, each.table_id)]
    table, sums = loaded.tables.get(table_id or ""), loaded.failed_sums(here)
    held = [loaded.facts[each.fact_id] for each in here if each.fact_id in loaded.facts]
    marks = {fact.fact_id: "failed" if fact.reason else "differs" for fact in held} | marks_of_sums(sums)
    about = {subject, table_id, *(fact.fact_id for fact in (table.all_facts if table else ()))}
    stored = find_report(site.home, report_id)
    return site.page(
        request,
        "item.html",
        loaded=loaded,
        cause=cause,
        tables=tables,
        table=table,
        items=items,
        here=here,
        sums=sums,
        marks=marks,
        viewer=viewer_of(site, loaded, table, marks, held[:1], cause.page if cause else None),
        fixes=likely_fixes(loaded, cause, table_id) if cause else [],
        neighbours=_neighbours(loaded, cause),
        reading=reading_of(stored) if stored.record == loaded.record else None,
        log=[entry for entry in history(stored) if about.intersection(entry.subjects)],
        names=standard_names(),
    )


def _neighbours(loaded: LoadedReport, cause: StoredCause | None) -> list[StoredCause | None]:
    """The report's causes before and after it."""
    if cause is None:
        return [None, None]
    padded, at = [None, *loaded.causes, None], loaded.causes.index(cause)
    return [padded[at], padded[at + 2]]


async def decision(request: Request) -> Response:
    try:
        form = msgspec.json.decode(await request.body(), type=DecisionForm)
    except msgspec.DecodeError as error:
        raise FinnoteError(f"not a decision: {error}") from error
    return JSONResponse(await run_in_threadpool(_decide, site_of(request), request.path_params["report_id"], form))


def _decide(site: Site, report_id: str, form: DecisionForm) -> dict[str, object]:
    if not report_id.isalnum():
        raise FinnoteError(f"no report has the id '{report_id}'")
    decided, effect = site.decider.submit(report_id, form)
    changes = [_change(*pair) for pair in effect.changed[:MOST_CHANGES_SHOWN]]
    answer: dict[str, object] = {"effect": effect.sentences(), "changes": changes}
    if form.dry_run:
        return answer
    site.background.publish(decided.changed)
    causes = [cause.cause_id for cause in site.library.report(report_id).causes]
    return answer | {"decision": decided.decisions[0].id_in(report_id), "causes": causes}


def _change(before: Fact, after: Fact) -> str:
    old, new = _reading(before), _reading(after)
    return f"{before.raw_text}: " + "; ".join(f"{a} → {b}" for a, b in zip(old, new, strict=True) if a != b)


def _reading(fact: Fact) -> list[str]:
    value, unit, scope, *days = msgspec.structs.astuple(meaning_of(fact))
    amount = "no value" if value is None else format_amount(value, unit, fact.decimals)
    paths = [" > ".join(path) or "none" for path in (fact.row_path, fact.column_path)]
    return [amount, " to ".join(str(day) for day in days if day) or "no period", scope, *paths]
