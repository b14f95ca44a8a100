"""Open a report file, or say in one line why it cannot be read."""

from pathlib import Path

import pymupdf

from finnote_pipeline.errors import UnreadableReportError


def open_report(path: Path) -> pymupdf.Document:
    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        document = pymupdf.open(path)
    except pymupdf.FileDataError as error:
        raise UnreadableReportError("not a PDF") from error
    if document.needs_pass:
        raise UnreadableReportError("protected by a password")
    return document
