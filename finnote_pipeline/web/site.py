"""What every page needs: the home's library, the templates, and links."""

import getpass
import secrets
from collections.abc import Sequence
from functools import cache, partial
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse

from finnote_pipeline.errors import NotFoundError
from finnote_pipeline.outputs.html import environment
from finnote_pipeline.outputs.library import Library
from finnote_pipeline.outputs.loaded_report import LoadedReport
from finnote_pipeline.outputs.stored import StoredFact
from finnote_pipeline.storage.home import Home
from finnote_pipeline.web.background import Background
from finnote_pipeline.web.deciding import Decider
from finnote_pipeline.web.pictures import Pictures


class Site:
    def __init__(self, home: Home, background: Background) -> None:
        self.home = home
        self.background = background
        self.library = Library(home)
        self.pictures = Pictures(home)
        self.decider = Decider(home)
        self.token = secrets.token_urlsafe()
        self._templates = environment(PackageLoader("finnote_pipeline.web"))
        self._templates.globals.update(token=self.token, login=getpass.getuser(), background=background)
        self._templates.globals.update(company_link=company_link, fact_link=fact_link, table_link="/tables/{}".format)

    def page(self, request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        values |= {"request": request, "link": partial(link_to, request)}
        return HTMLResponse(self._templates.get_template(template).render(values), status)

    def report_of(self, any_id: str) -> LoadedReport:
        """The ids of facts, tables and causes begin with their report's."""
        return self.library.report(any_id.partition("-")[0])

    def facts(self, listed: str) -> list[StoredFact]:
        """From ids with commas between them, which may be of several reports."""
        report = cache(self.library.report)
        return [report(each.partition("-")[0]).fact(each) for each in dict.fromkeys(listed.split(",")) if each]


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def choice(request: Request, name: str, allowed: Sequence[str]) -> str:
    """A parameter of the link. The first that is allowed is the default."""
    if (value := request.query_params.get(name, allowed[0])) not in allowed:
        raise NotFoundError(f"{name} must be one of {', '.join(filter(None, allowed))}")
    return value


def offset_of(request: Request) -> int:
    text = request.query_params.get("from", "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def company_link(company_id: str) -> str:
    return f"/companies/{quote(company_id, safe='')}"


def fact_link(facts: Sequence[StoredFact | str]) -> str:
    return "/facts/" + ",".join(fact if isinstance(fact, str) else fact.fact_id for fact in facts)


def link_to(request: Request, **changes: object) -> str:
    """This page with other parameters. None takes one away."""
    kept = [
        (name, value) for name, value in request.query_params.multi_items() if name not in {*changes, "fact", "part"}
    ]
    query = urlencode(kept + [(name, value) for name, value in changes.items() if value is not None], doseq=True)
    return f"{quote(request.scope['path'])}?{query}"
