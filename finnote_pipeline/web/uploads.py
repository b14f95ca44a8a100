"""Files that are dropped on the page."""

from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from finnote_pipeline.errors import FinnoteError, UnreadableReportError
from finnote_pipeline.pipeline.intake import register_all
from finnote_pipeline.web.background import Upload
from finnote_pipeline.web.site import Site, site_of


def add(request: Request) -> Response:
    return site_of(request).page(request, "add.html")


def progress(request: Request) -> Response:
    return site_of(request).page(request, "uploads.html")


async def upload(request: Request) -> Response:
    """The body is the file itself."""
    site, name = site_of(request), PureWindowsPath(request.query_params.get("name", "")).name
    if name in ("", "..") or "\0" in name:
        raise FinnoteError("the file has no name")
    with TemporaryDirectory(dir=site.home.scratch("")) as folder:
        with (path := Path(folder, name)).open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > (limit := site.home.settings.max_bytes):
                    raise FinnoteError(f"over the limit of {limit:,} bytes (FINNOTE_MAX_BYTES)")
                file.write(chunk)
        await run_in_threadpool(_register, site, path)
    return Response(status_code=202)


def _register(site: Site, path: Path) -> None:
    for file, registration in register_all(site.home, path):
        if isinstance(registration, UnreadableReportError):
            site.background.ingest(Upload(file.name, file.name, "failed", str(registration)))
        else:
            site.background.ingest(Upload(registration.report_id, registration.file_name, "waiting"))
