"""Exceptions as one line."""

from finnote_pipeline.errors import FinnoteError


def one_line(error: BaseException) -> str:
    if isinstance(error, FinnoteError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror.lower()}" if error.filename else error.strerror.lower()
    elif isinstance(error, MemoryError):
        text = "out of memory"
    else:
        text = f"internal error ({type(error).__name__}: {error}); `finnote ui` shows the run's log"
    return " ".join(text.split())
