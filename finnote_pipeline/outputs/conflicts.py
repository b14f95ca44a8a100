"""Tables whose figures another report of the company gives another meaning. Only a person can say which is misread."""

from msgspec import Struct

from finnote_pipeline.outputs.selecting import select
from finnote_pipeline.storage.home import Home
from finnote_pipeline.storage.warehouse.schema import connect_upgraded


class TableConflict(Struct):
    file_name: str
    page: int
    table_id: str
    differs_in: str
    numbers: int
    example: str
    other_file_name: str
    other_page: int
    other_table_id: str


_BY_TABLE = """(
    SELECT own.file_name, min(c.page) AS page, c.table_id, differs_in, count(*) AS numbers, min(c.raw_text) AS example,
        other.file_name AS other_file_name, min(other_page) AS other_page, twin.table_id AS other_table_id
    FROM (FROM conflicts WHERE company_id IN (SELECT unnest($1))) c
    JOIN reports own ON own.report_id = c.report_id
    JOIN reports other ON other.report_id = other_report_id
    JOIN facts twin ON twin.fact_id = other_fact_id
    WHERE $2 IS NULL OR $2 IN (c.report_id, other_report_id)
    GROUP BY ALL
) ORDER BY numbers DESC, table_id, other_table_id, differs_in"""
_WITH_SEVERAL_REPORTS = """SELECT company_id FROM reports GROUP BY 1
    HAVING count(*) > 1 AND ($1 IS NULL OR bool_or(report_id = $1))"""


def table_conflicts(home: Home, report_id: str | None = None) -> list[TableConflict]:
    """As of the last publishing, the largest first."""
    if not home.warehouse.exists():
        return []
    with connect_upgraded(home.warehouse) as db:
        companies = [name for (name,) in db.execute(_WITH_SEVERAL_REPORTS, [report_id]).fetchall()]
        return select(db, TableConflict, _BY_TABLE, [companies, report_id]) if companies else []
