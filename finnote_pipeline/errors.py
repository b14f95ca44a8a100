"""Errors that reach the user as one line, without a traceback."""


class FinnoteError(Exception):
    """A fault that the user can mend. The message names the cause."""


class UnreadableReportError(FinnoteError):
    """A file that cannot be read as a report."""


class ContradictionError(FinnoteError):
    """A supplied company code or period that the report's own print contradicts. The message gives both."""
