"""Errors that reach the user as one line, without a traceback."""

import difflib
from collections.abc import Iterable


class FinnoteError(Exception):
    """A fault that the user can mend. The message names the cause."""


class UnreadableReportError(FinnoteError):
    """A file that cannot be read as a report."""


class NotFoundError(FinnoteError):
    """A name or id that stands for nothing in the home."""


class ContradictionError(FinnoteError):
    """A supplied company code or period that the report's own print contradicts. The message gives both."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    nearest = difflib.get_close_matches(name, list(known), n=1, cutoff=0.8)
    return f"; did you mean {nearest[0]}?" if nearest else ""
