"""Open a report file as a PDF, or say in one line why it cannot be read."""

import mmap
import warnings
from pathlib import Path

import pymupdf

from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.pages.painting import MAX_IMAGE_PIXELS
from finnote_pipeline.settings import load_settings

_HEADER_BYTES = 1024  # a PDF may have this much before its header
_IMAGE_FORMATS = ("PNG", "JPEG", "TIFF")
_MUPDF_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)


def open_report(path: Path) -> pymupdf.Document:
    """A PDF as it is, or an image file with a page for each of its pictures. The content decides, not the name."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if not header:
        raise UnreadableReportError("the file is empty")
    document = _open_pdf(path) if b"%PDF-" in header else _open_image(path)
    if not document.page_count:
        raise UnreadableReportError("the PDF has no pages")
    _check_page_count(document.page_count)
    return document


def _check_page_count(pages: int) -> None:
    limit = load_settings().max_pages
    if pages > limit:
        raise UnreadableReportError(f"{pages:,} pages, over the limit of {limit:,} (FINNOTE_MAX_PAGES)")


def _open_pdf(path: Path) -> pymupdf.Document:
    try:
        document = pymupdf.open(path, filetype="pdf")
        needs_password, is_whole = document.needs_pass, not (document.is_repaired and _is_cut_short(path))
        if is_whole and not needs_password:
            len(document)  # reads the page tree
    except _MUPDF_ERRORS as error:
        raise UnreadableReportError("the PDF is truncated" if _is_cut_short(path) else "the PDF is damaged") from error
    if not is_whole:  # MuPDF would read the pages that are left, and they would pass for the whole report
        raise UnreadableReportError("the PDF is truncated")
    if needs_password:
        raise UnreadableReportError("protected by a password")
    return document


def _is_cut_short(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.rfind(b"%%EOF") <= data.rfind(b" obj")


def _open_image(path: Path) -> pymupdf.Document:
    from PIL import Image, ImageSequence, UnidentifiedImageError

    too_large = UnreadableReportError(f"an image of over {MAX_IMAGE_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_IMAGE_FORMATS) as image:
            _check_page_count(getattr(image, "n_frames", 1))
            for picture in ImageSequence.Iterator(image):
                if picture.width * picture.height > MAX_IMAGE_PIXELS:
                    raise too_large
                picture.load()  # MuPDF would paint the missing part of a truncated image grey
            kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
        with pymupdf.open(stream=path.read_bytes(), filetype=kind) as pictures:
            return pymupdf.open("pdf", pictures.convert_to_pdf())
    except UnidentifiedImageError as error:
        raise UnreadableReportError("not a PDF, nor a PNG, JPEG or TIFF image") from error
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, TypeError, *_MUPDF_ERRORS) as error:
        raise UnreadableReportError("the image is truncated or damaged") from error
