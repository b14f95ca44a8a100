"""finnote ingest"""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from finnote_pipeline.cli.options import HomeOption, open_home
from finnote_pipeline.cli.printing import print_problem
from finnote_pipeline.errors import FinnoteError

_MOST_SKIPPED_NAMED = 20
_YEAR_FIRST_DATE = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?|(\d{4})(\d\d)(\d\d)")
_EXCHANGE_CODE = re.compile(r"(?:SH|SZ|BJ|HK)?[.:]?(\d{1,6})(?:\.(?:SH|SS|SZ|BJ|HK))?")


def ingest(
    paths: Annotated[list[Path], typer.Argument(help="Reports (PDF, PNG, JPEG, TIFF), folders and ZIP files.")],
    home: HomeOption = None,
    company_code: Annotated[str | None, typer.Option(help="The stock code, for an excerpt that lacks it.")] = None,
    period_end: Annotated[str | None, typer.Option(help="The period's last day, likewise: 2024-12-31.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Reports at a time. Default: one for each core.")] = None,
) -> None:
    """Read reports, check their sums and publish their facts. Work that is already done is not done again."""
    from finnote_pipeline.cli.running import run_and_summarize
    from finnote_pipeline.model.profile import Overrides
    from finnote_pipeline.pipeline.batch import Batch

    overrides = Overrides(
        read_code(company_code) if company_code else None, read_date(period_end) if period_end else None
    )
    batch = Batch(open_home(home))
    batch.add_paths(paths, overrides)
    for path, why in list(batch.skipped.items())[:_MOST_SKIPPED_NAMED]:
        print_problem(path, f"skipped: {why}")
    if (more := len(batch.skipped) - _MOST_SKIPPED_NAMED) > 0:
        typer.echo(f"{more} more were skipped", err=True)
    run_and_summarize(batch, workers)


def read_code(text: str) -> str:
    code = unicodedata.normalize("NFKC", text).strip().upper()
    match = _EXCHANGE_CODE.fullmatch(code)
    if not match:
        return code
    digits = match[1].zfill(5 if "HK" in code else 6 if match[1] != code else 0)
    if len(digits) < 5:
        raise FinnoteError(f"--company-code {text}: give the leading zeros (six digits, or five for Hong Kong)")
    return digits


def read_date(text: str, option: str = "--period-end") -> date:
    match = _YEAR_FIRST_DATE.fullmatch(unicodedata.normalize("NFKC", text).strip())
    if match:
        with suppress(ValueError):
            return date(*(int(part) for part in match.groups() if part))
    raise FinnoteError(f"{option} {text}: give a date with the year first, such as 2024-12-31")


def register(app: typer.Typer) -> None:
    app.command()(ingest)
