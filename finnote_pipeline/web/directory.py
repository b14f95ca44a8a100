"""The companies of a home, found by code, ticker, name or short name."""

from contextlib import suppress
from datetime import date

from duckdb import DuckDBPyConnection
from msgspec import Struct

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.pipeline.typed import read_code

_COMPANIES = """(
    SELECT
        company_id, arg_max(company_name, (period_end, is_primary)) AS name, arg_max(market, period_end) AS market,
        min(period_end) AS first_period, max(period_end) AS last_period, count(*) AS reports,
        coalesce(sum(causes), 0) AS to_review,
        list_distinct(flatten(list([company_code, company_name] || coalesce(short_names, []) || coalesce(tickers, []))))
            AS known_as
    FROM reports LEFT JOIN (SELECT report_id, count(*) AS causes FROM review_causes GROUP BY 1) USING (report_id)
    GROUP BY company_id
) ORDER BY company_id"""


class Company(Struct):
    company_id: str
    name: str | None
    market: str | None
    first_period: date | None
    last_period: date | None
    reports: int
    to_review: int
    known_as: list[str]

    @property
    def title(self) -> str:
        return self.name or self.company_id

    @property
    def short_title(self) -> str:
        return min([self.title, *(name for name in self.known_as if not name.isdecimal())], key=len)

    @property
    def other_names(self) -> list[str]:
        return sorted(set(self.known_as) - {self.company_id, self.title})


def list_companies(db: DuckDBPyConnection, company_ids: list[str] | None = None) -> list[Company]:
    if company_ids is None:
        return select(db, Company, _COMPANIES)
    return select(db, Company, f"{_COMPANIES.replace(' ORDER BY', ' WHERE company_id IN ? ORDER BY')}", [company_ids])


def find_companies(db: DuckDBPyConnection, words: str) -> list[Company]:
    """Those with a name or code that is the words, or else with one that has them, or else with a file's name."""
    companies, wanted = list_companies(db), _key(words)
    if not wanted:
        return companies
    names = {company.company_id: [company.company_id, *company.known_as] for company in companies}
    for company_id, alias in db.execute(
        "SELECT company_id, alias FROM companies WHERE added_by <> 'finnote'"
    ).fetchall():
        names.get(company_id, []).append(alias)
    keys = {company_id: set(map(_key, own)) for company_id, own in names.items()}
    exact = [company for company in companies if wanted in keys[company.company_id]]
    found = exact or [company for company in companies if any(wanted in key for key in keys[company.company_id])]
    if found:
        return found
    files = db.execute("SELECT company_id FROM reports WHERE contains(lower(file_name), ?)", [words.lower()])
    named = {company_id for (company_id,) in files.fetchall()}
    return [company for company in companies if company.company_id in named]


def _key(name: str) -> str:
    """Without the punctuation that people leave out, and the exchange and zeros that they may add to a code."""
    name = fold(name)
    with suppress(FinnoteError):
        name = read_code(name).lower()
    return "".join(filter(str.isalnum, name)).lstrip("0")
