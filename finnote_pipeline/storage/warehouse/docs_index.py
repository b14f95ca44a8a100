"""The index of all reports' Data Docs. It is written with each swap, so that no report's run has to list the others."""

from html import escape
from urllib.parse import quote

import duckdb

from finnote_pipeline.storage.store import Store, report_id_of

_REPORTS = """
SELECT report_id, file_name, concat_ws(' ', company_code, company_name, period_end), facts_quarantined || ' quarantined'
FROM stored_reports
UNION ALL SELECT report_id, file_name, '', 'blocked' FROM blocked_reports
ORDER BY file_name
"""
_HEAD = """<!DOCTYPE html><meta charset="utf-8"><title>Data Docs</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body{font-family:sans-serif;margin:2em} td{padding:.2em 1em .2em 0}</style><h1>Data Docs</h1>"""


def write_docs_index(db: duckdb.DuckDBPyConnection, store: Store) -> None:
    # A folder that 0.1.0 wrote is named by the id alone, and has no index.
    folders = {report_id_of(path.name): path.name for path in store.entries(store.data_docs())}
    rows = (
        f'<tr><td><a href="{quote(folder)}/{"report" if folder == report_id else "index"}.html">{escape(name)}</a></td>'
        f"<td>{escape(company)}</td><td>{state}</td></tr>\n"
        for report_id, name, company, state in db.execute(_REPORTS).fetchall()
        if (folder := folders.get(report_id))
    )
    store.write(store.data_docs("index.html"), f"{_HEAD}<table>\n{''.join(rows)}</table>".encode(), durable=False)
