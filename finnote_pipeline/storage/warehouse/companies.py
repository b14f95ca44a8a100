"""Companies by any of their names, and which file speaks for each of their periods."""

from datetime import date
from typing import NamedTuple

import duckdb

import finnote_pipeline.sql as sql
from finnote_pipeline.errors import FinnoteError

_NAMED = """
SELECT company_id FROM reports
WHERE alias_key($name) IN (alias_key(company_id), alias_key(company_code), alias_key(company_name))
UNION
SELECT company_id FROM companies WHERE added_by <> 'finnote' AND alias_key(alias) = alias_key($name)
ORDER BY 1
"""
_OWN_ID = "SELECT company_id FROM companies WHERE added_by = 'finnote' AND alias_key(alias) = alias_key(?)"
_FILES = """
SELECT company_id, period_end, list(report_id ORDER BY NOT is_primary, file_name, report_id) AS ids,
    list(file_name ORDER BY NOT is_primary, file_name, report_id)
FROM reports GROUP BY ALL ORDER BY ALL
"""


class FilesOfPeriod(NamedTuple):
    """The primary is first."""

    report_ids: list[str]
    file_names: list[str]


Primaries = dict[tuple[str, date | None], FilesOfPeriod]  # by company_id and period_end


def companies_named(db: duckdb.DuckDBPyConnection, name: str) -> list[str]:
    """The company_id of each company that has this id, code, name or alias."""
    return [company_id for (company_id,) in db.execute(_NAMED, {"name": name}).fetchall()]


def join_companies(db: duckdb.DuckDBPyConnection, alias: str, target: str) -> str:
    """Make a code or name stand for the company that the target names, and return that company's id."""
    alias, found = alias.strip(), companies_named(db, target)
    if not alias:
        raise FinnoteError("the alias is empty")
    if not found:
        raise FinnoteError(f"no company has the code, name or alias '{target}'; the table companies lists them")
    company_id, *others = found
    if others:
        raise FinnoteError(f"'{target}' could be any of {', '.join(found)}; give the code")
    # A name brings its code along, or the reports that print the code under another name would stay behind.
    names = {alias, *(own_id for (own_id,) in db.execute(_OWN_ID, [alias]).fetchall())}
    for name in sorted(names - {company_id}):
        for statement in db.extract_statements(sql.read("publish/add_alias.sql")):
            db.execute(statement, {"alias": name, "company_id": company_id})
    return company_id


def primaries(db: duckdb.DuckDBPyConnection) -> Primaries:
    try:
        return {(company, end): FilesOfPeriod(*files) for company, end, *files in db.execute(_FILES).fetchall()}
    except duckdb.CatalogException:  # a new warehouse
        return {}


def primary_changes(before: Primaries, after: Primaries) -> list[str]:
    """A line for each company and period that has another primary now, or a new file that is not primary."""
    lines = []
    for (company, end), now in after.items():
        earlier = before.get((company, end), FilesOfPeriod([], []))
        primary, *others = (" ".join(name.split()) for name in now.file_names)
        subject = f"the primary report of {company} for {end}"
        if earlier.report_ids and earlier.report_ids[0] != now.report_ids[0]:
            lines.append(f"{primary} is now {subject}, in place of {earlier.file_names[0]}")
        elif others and not set(now.report_ids) <= set(earlier.report_ids):
            lines.append(f"{primary} is {subject}, not {', '.join(others)}")
    return ["".join(filter(str.isprintable, f"{line} (`finnote review choose` overrules)")) for line in lines]
