"""A view as a CSV file or a workbook."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import xlsxwriter
from starlette.requests import Request
from starlette.responses import Response

from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.excel import EXCEL_DIGITS
from finnote_pipeline.outputs.files import safe_name
from finnote_pipeline.outputs.relations import write_rows
from finnote_pipeline.web.site import choice

Rows = Sequence[Sequence[object]]
_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


def wanted_format(request: Request) -> str:
    return choice(request, "download", ("", *_TYPES))


def download(name: str, kind: str, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory() as folder:
        write(path := Path(folder, f"download.{kind}"))
        disposition = f"attachment; filename*=UTF-8''{quote(safe_name(name) or 'finnote')}.{kind}"
        return Response(path.read_bytes(), media_type=_TYPES[kind], headers={"content-disposition": disposition})


def download_rows(name: str, kind: str, rows: Rows) -> Response:
    return download(name, kind, partial(write_rows if kind == "csv" else _write_workbook, rows))


def _write_workbook(rows: Rows, path: Path) -> None:
    """Text is written as text, so a label that begins with = is never run."""
    with xlsxwriter.Workbook(path) as workbook:
        sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": True})
        figure = workbook.add_format({"num_format": "#,##0.00##"})
        sheet.set_column(0, 0, 40)
        sheet.set_column(1, max(map(len, rows), default=1), 20)
        sheet.freeze_panes(1, 1)
        for at, row in enumerate(rows):
            for column, value in enumerate(row):
                if isinstance(value, Decimal) and len(plain(value).as_tuple().digits) <= EXCEL_DIGITS:
                    sheet.write_number(at, column, value, figure)
                elif isinstance(value, int):
                    sheet.write_number(at, column, value)
                elif value is not None:
                    text = f"{plain(value):f}" if isinstance(value, Decimal) else value
                    text = " > ".join(text) if isinstance(text, list) else str(text)
                    sheet.write_string(at, column, text, None if at else bold)
