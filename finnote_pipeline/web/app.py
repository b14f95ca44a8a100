"""The routes, and serving them on this machine."""

import mimetypes
import os
import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from finnote_pipeline.errors import FinnoteError, NotFoundError
from finnote_pipeline.outputs.html import stylesheet
from finnote_pipeline.pipeline.messages import one_line
from finnote_pipeline.web import companies, reports, review, uploads
from finnote_pipeline.web.guard import Guard
from finnote_pipeline.web.site import Site, site_of

mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which no browser runs
_ROUTES = [
    Route("/style.css", lambda request: Response(stylesheet(), media_type="text/css")),
    Route("/", companies.directory),
    Route("/companies/{company_id:path}", companies.company),
    Route("/peers", companies.peers),
    Route("/reports/{report_id}", reports.report),
    Route("/reports/{report_id}/pages/{page:int}.png", reports.picture),
    Route("/reports/{report_id}/pages/{page:int}", reports.page),
    Route("/reports/{report_id}/decisions", review.decision, methods=["POST"]),
    Route("/tables/{table_id}", reports.table),
    Route("/facts/{fact_ids}", reports.fact),
    Route("/trace", reports.trace),
    Route("/review", review.queue),
    Route("/review/conflicts", review.conflicts),
    Route("/review/{subject}", review.item),
    Route("/add", uploads.add),
    Route("/uploads", uploads.upload, methods=["POST"]),
    Route("/uploads", uploads.progress),
    Mount("/static", StaticFiles(packages=[("finnote_pipeline.web", "static")])),
]


def make_app(site: Site) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        threading.Thread(target=_warm_up, args=(site,), daemon=True).start()
        yield
        site.background.close()

    app = Starlette(
        routes=_ROUTES,
        middleware=[Middleware(Guard, site.token)],
        exception_handlers=dict.fromkeys((FinnoteError, OSError, HTTPException), _refuse),
        lifespan=lifespan,
    )
    app.state.site = site
    return app


def _warm_up(site: Site) -> None:
    """Do now what the first company's page and the first decision would wait for."""
    with suppress(FinnoteError, OSError):  # the first page says so
        with site.library.companies([]):
            if site.library.waiting:
                site.background.publish([])
        site.decider.warm_up()


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    else:
        status, message = 404 if isinstance(error, NotFoundError) else 400, one_line(error)
    if "text/html" in request.headers.get("accept", ""):
        return site_of(request).page(request, "error.html", status, message=message)
    return PlainTextResponse(message, status)


def serve(site: Site, port: int, announce: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise FinnoteError(f"cannot listen on port {port}: {cause}; choose another with --port") from error
    with listener, suppress(KeyboardInterrupt):
        announce(f"http://127.0.0.1:{port}")
        config = uvicorn.Config(make_app(site), log_level="warning", proxy_headers=False, ws="none")
        uvicorn.Server(config).run([listener])
