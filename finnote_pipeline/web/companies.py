"""The list of companies, one company's pages, and peers side by side."""

from datetime import timedelta
from typing import Any

from duckdb import DuckDBPyConnection
from msgspec.structs import astuple
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from finnote_pipeline.errors import FinnoteError, NotFoundError
from finnote_pipeline.outputs.flattening import scale_name
from finnote_pipeline.outputs.html import words
from finnote_pipeline.topics.statements import STATEMENTS
from finnote_pipeline.web.directory import Company, find_companies, list_companies
from finnote_pipeline.web.downloads import download_rows, wanted_format
from finnote_pipeline.web.key_figures import GROUPS, CompanyPeriod, KeyFigures
from finnote_pipeline.web.periods import FREQUENCIES, Calendar, ShownPeriod
from finnote_pipeline.web.sheets import SCALES, Sheet, SheetHeading, SheetRow, fitting_scale, shown
from finnote_pipeline.web.site import choice, company_link, link_to, offset_of, site_of
from finnote_pipeline.web.topic_sheets import BASES, Selection, topic_sheet
from finnote_pipeline.web.tracing import trace_of

PAGE_LENGTH = 100
MOST_PEERS = 12
_EARLY = timedelta(days=8)  # a year of 53 weeks that ends in the first days of January is the one before
VIEWS = ("summary", *STATEMENTS, "debt", "notes", "ratios", "reports")
_DEBT_TOPICS = ("debt", "debt_maturities", "leases", "interest_costs")
_CHARTS = {
    "summary": {
        "Earnings": ["revenue", "ebitda", "net_profit"],
        "Cash flow": ["operating_cash_flow", "free_cash_flow"],
        "Debt and cash": ["total_debt", "cash"],
    },
    "balance_sheet": {
        "Assets and equity": ["total_assets", "total_equity"],
        "Current position": ["current_assets", "current_liabilities"],
    },
    "income_statement": {"Revenue": ["revenue"], "Profit": ["operating_profit", "net_profit"]},
    "cash_flow": {"Cash flows": ["operating_cash_flow", "investing_cash_flow", "financing_cash_flow"]},
    "ratios": {
        "Leverage": ["debt_to_ebitda"],
        "Working capital": ["receivable_days", "inventory_days", "payable_days"],
    },
    "peers": {
        "Debt / EBITDA": ["debt_to_ebitda"],
        "Interest cover": ["interest_cover"],
        "Working capital": ["working_capital_days"],
    },
}
_REPORTS = """
SELECT
    report_id, file_name, report_type, language, period_end, pages, is_primary, facts_published, facts_checked,
    facts_quarantined, (SELECT count(*) FROM stored_causes c WHERE c.report_id = r.report_id) AS to_review
FROM reports r ORDER BY period_end DESC, NOT is_primary
"""
_TOPICS = """
SELECT topic, bool_or(status IN ('published', 'partial')) FROM stored_breakdowns
WHERE status NOT IN ('not_found', 'not_disclosed') AND scope = ? GROUP BY 1 ORDER BY 1
"""


def directory(request: Request) -> Response:
    site, asked = site_of(request), request.query_params.get("q", "").strip()
    with site.library.catalog() as db:
        found = find_companies(db, asked)
        blocked = db.execute("SELECT count(*) FROM blocked_reports").fetchall()[0][0]
    if kind := wanted_format(request):
        return download_rows("companies", kind, [Company.__struct_fields__, *map(astuple, found)])
    if asked and len(found) == 1:
        return RedirectResponse(company_link(found[0].company_id), 303)
    paging = {"offset": offset_of(request), "length": PAGE_LENGTH}
    return site.page(request, "directory.html", companies=found, words=asked, blocked=blocked, **paging)


def company(request: Request) -> Response:
    site, view = site_of(request), choice(request, "view", VIEWS)
    (found,) = _companies(request, [request.path_params["company_id"]])
    with site.library.companies([found.company_id]) as db:
        selection = _selection(request, db)
        listed = db.execute(_REPORTS)
        names, reports = [column[0] for column in listed.description], listed.fetchall()
        every = db.execute(_TOPICS, [selection.scope]).fetchall() if view == "notes" else []
        notes = {topic: is_read for topic, is_read in every if topic not in (*STATEMENTS, *_DEBT_TOPICS)}
        first = "receivables_ageing" if notes.get("receivables_ageing") else next(iter(notes), "")
        topics = {
            "debt": _DEBT_TOPICS,
            "notes": filter(None, [request.query_params.get("topic", first)]),
            "reports": (),
        }
        if view in GROUPS:
            figures = KeyFigures(db, selection, view)
            spans = figures.spans(found.company_id)
            places = [CompanyPeriod(found.company_id, span) for span in spans]
            sheets = [
                figures.sheet(
                    "Key figures" if view == "summary" else "Ratios", list(map(ShownPeriod.heading, spans)), places
                )
            ]
        else:
            sheets = [_topic(db, found, topic, selection) for topic in topics.get(view, [view])]
    if view == "reports" and (kind := wanted_format(request)):
        return download_rows(f"{found.company_id} reports", kind, [names, *reports])
    rows = [dict(zip(names, report, strict=True)) for report in reports]
    values = {"company": found, "views": VIEWS, "notes": notes, "reports": rows}
    return _answer(request, "company.html", f"{found.company_id} {view}", view, selection, sheets, values)


def _topic(db: DuckDBPyConnection, found: Company, topic: str, selection: Selection) -> Sheet:
    if topic in STATEMENTS[1:] and selection.calendar.frequency == "quarterly":
        return _quarters(db, found, topic, selection)
    sheet = topic_sheet(db, topic, selection)
    about = db.execute("SELECT comment FROM duckdb_views() WHERE view_name = ?", [topic]).fetchone()
    sheet.about = (about and about[0]) or ""
    return sheet


def _quarters(db: DuckDBPyConnection, found: Company, topic: str, selection: Selection) -> Sheet:
    """A statement's named lines. Most reports print the year to date, and no fourth quarter."""
    printed = topic_sheet(db, topic, selection._replace(calendar=Calendar("all", ())))
    figures = KeyFigures(db, selection, topic)
    spans = [span for span in figures.spans(found.company_id) if span.start]
    sheet = Sheet(words(topic), list(map(ShownPeriod.heading, spans)))
    for row in printed.rows if spans else ():
        entries = [figures.entry(CompanyPeriod(found.company_id, span), row.name) for span in spans]
        if any(entry.value is not None or entry.table_id for entry in entries):
            sheet.rows.append(SheetRow(row.label, entries, row.name, row.is_total))
    return sheet


def peers(request: Request) -> Response:
    site, ids = site_of(request), request.query_params.getlist("company")
    if asked := request.query_params.get("add", "").strip():
        with site.library.catalog() as db:
            found = find_companies(db, asked)
        if len(found) != 1:
            some = ", ".join(f"{each.title} ({each.company_id})" for each in found[:5])
            raise NotFoundError(f"'{asked}' could be any of {some}" if found else f"no company is known as '{asked}'")
        return RedirectResponse(link_to(request, add=None, company=[*ids, found[0].company_id]), 303)
    if len(set(ids)) > MOST_PEERS:
        raise FinnoteError(f"compare at most {MOST_PEERS} companies at a time")
    chosen = _companies(request, list(dict.fromkeys(ids)))
    with site.library.companies([each.company_id for each in chosen]) as db:
        selection = _selection(request, db)._replace(calendar=Calendar("annual", ()))
        figures = KeyFigures(db, selection, "peers")
    by_year = [{(s.end - _EARLY).year: s for s in figures.spans(each.company_id) if s.start} for each in chosen]
    years = [str(year) for year in sorted({year for spans in by_year for year in spans}, reverse=True)]
    year = wanted if (wanted := request.query_params.get("year", "")) in years else "latest"
    spans = [own.get(max(own, default=0) if year == "latest" else int(year)) for own in by_year]
    places = [span and CompanyPeriod(each.company_id, span) for each, span in zip(chosen, spans, strict=True)]
    columns = [
        SheetHeading(c.short_title, str(s.end) if s else "", company_link(c.company_id))
        for c, s in zip(chosen, spans, strict=True)
    ]
    sheets = (
        [
            figures.sheet(
                "Latest fiscal years" if year == "latest" else f"Fiscal years that end in {year}", columns, places
            )
        ]
        if chosen
        else []
    )
    values = {"companies": chosen, "years": ["latest", *years], "year": year}
    return _answer(request, "peers.html", "peers", "peers", selection, sheets, values)


def _companies(request: Request, ids: list[str]) -> list[Company]:
    with site_of(request).library.catalog() as db:
        known = {each.company_id: each for each in list_companies(db, ids)}
    for missing in set(ids) - known.keys():
        raise NotFoundError(f"no company has the id '{missing}'")
    return [known[company_id] for company_id in ids]


def _selection(request: Request, db: DuckDBPyConnection) -> Selection:
    query = """SELECT period_end FROM stored_reports WHERE report_type = 'annual' AND period_end IS NOT NULL
               UNION SELECT period_start - 1 FROM stored_reports
               WHERE report_type = 'interim' AND period_start IS NOT NULL"""
    year_ends = [end for (end,) in db.execute(query).fetchall()]
    has_annual = db.execute("FROM stored_reports WHERE report_type NOT IN ('interim', 'quarterly')").fetchone()
    frequency = choice(request, "periods", FREQUENCIES if has_annual else FREQUENCIES[::-1])
    scope = choice(request, "scope", ("consolidated", "parent"))
    return Selection(choice(request, "basis", BASES), scope, Calendar(frequency, year_ends))


def _answer(
    request: Request,
    template: str,
    name: str,
    view: str,
    selection: Selection,
    sheets: list[Sheet],
    values: dict[str, Any],
) -> Response:
    if kind := wanted_format(request):
        return download_rows(name, kind, [row for sheet in sheets for row in (*sheet.flattened(), [])])
    plots = (s.plot(title, "bars", s.named(*names)) for s in sheets for title, names in _CHARTS.get(view, {}).items())
    return site_of(request).page(
        request,
        template,
        view=view,
        selection=selection,
        sheets=sheets,
        charts=list(filter(None, plots)),
        scale=int(choice(request, "scale", (str(fitting_scale(sheets)), *SCALES))),
        scales={scale: scale_name(int(scale)) for scale in SCALES},
        shown=shown,
        trace=trace_of(request),
        **values,
    )
