"""Find registered reports by what a user calls them."""

from pathlib import PurePath

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline.report import Progress, StoredReport
from finnote_pipeline.pipeline.versions import stage_versions
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.store import Registration

_SHORTEST_PREFIX = 8  # longer than a year or a stock code, which could begin an id by chance


def all_reports(home: Home) -> list[StoredReport]:
    versions = stage_versions(home.expectations)
    return [StoredReport(home, registration, versions) for registration in home.store.registrations()]


def find_report(home: Home, name: str, progress: Progress | None = None) -> StoredReport:
    known = home.store.load(home.store.registration(name), Registration) if name.isalnum() else None
    return StoredReport(home, known or find_registration(home, name, home.store.registrations()), progress=progress)


def find_registration(home: Home, name: str, registrations: list[Registration]) -> Registration:
    """The one with this file name or partition, or else the only one whose id starts so."""
    named = [r for r in registrations if name in (r.file_name, PurePath(r.file_name).stem, r.partition)]
    matches = named or [r for r in registrations if name and r.report_id.startswith(name)]
    if not matches:
        raise FinnoteError(f"no report '{name}' in {home.root}; `finnote status` lists them")
    if not named and len(name) < _SHORTEST_PREFIX:
        raise FinnoteError(f"no report is named '{name}'; of a report_id, give at least {_SHORTEST_PREFIX} characters")
    if len(matches) > 1:
        raise FinnoteError(f"'{name}' could be any of {', '.join(r.partition for r in matches[:5])}")
    return matches[0]
