"""Stock codes and dates as people type them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from finnote_pipeline.errors import FinnoteError

_YEAR_FIRST_DATE = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?|(\d{4})(\d\d)(\d\d)")
_EXCHANGE_CODE = re.compile(r"(?:SH|SZ|BJ|HK)?[.:]?(\d{1,6})(?:\.(?:SH|SS|SZ|BJ|HK))?")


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
