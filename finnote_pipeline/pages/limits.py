"""Refuse a page with too many drawings before MuPDF makes an object of each.

The count comes from the page's instructions, without running them, so a form that is drawn a billion times is cheap.
"""

import re
from collections import Counter
from itertools import islice
from typing import Any

import pymupdf
from pymupdf import mupdf

from finnote_pipeline.errors import UnreadableReportError
from finnote_pipeline.settings import load_settings

_DRAWING = re.compile(rb"[\s)\]>](?:[lcvy]|re|T[jJ])(?=\s)")  # a line, curve, rectangle or run of text
_FORM_CALL = re.compile(rb"/([^\s/]+)\s+Do\b")
_MOST_BYTES_PER_DRAWING = 100  # longer instructions count as more drawings, which bounds what is unpacked
_LEAST_BYTES_PER_DRAWING = 2  # an operator and a space
_USUAL_BYTES = 65_536  # of a page's instructions; MuPDF heeds the bound only if it is given a first size too
_DEEPEST_FORM = 50  # forms may draw each other without end


class DrawingLimit:
    """The limit for the pages of one document."""

    def __init__(self) -> None:
        self.limit = load_settings().max_drawings
        self._forms: dict[int, int] = {}

    def check(self, page: pymupdf.Page) -> None:
        native = mupdf.pdf_page_from_fz_page(page.this) if isinstance(page.this, mupdf.FzPage) else page.this
        contents = mupdf.pdf_page_contents(native)
        if not contents.m_internal:
            return
        document = native.doc()
        instructions = self._instructions(document, contents)
        in_forms = self._in_forms(document, instructions, mupdf.pdf_page_resources(native), 0)
        could_be_over = in_forms + len(instructions) // _LEAST_BYTES_PER_DRAWING > self.limit
        if could_be_over and in_forms + self._own(instructions) > self.limit:
            raise UnreadableReportError(
                f"page {page.number + 1} has over {self.limit:,} drawings, the limit (FINNOTE_MAX_DRAWINGS)"
            )

    def _instructions(self, document: Any, contents: Any) -> bytes:
        most = (self.limit + 1) * _MOST_BYTES_PER_DRAWING
        unpacked, _ = mupdf.fz_read_best(mupdf.pdf_open_contents_stream(document, contents), _USUAL_BYTES, most)
        return bytes(mupdf.fz_buffer_storage_memoryview(unpacked)[:most])

    def _own(self, instructions: bytes) -> int:
        by_length = len(instructions) // _MOST_BYTES_PER_DRAWING
        return max(by_length, sum(1 for _ in islice(_DRAWING.finditer(instructions), self.limit + 1)))

    def _in_forms(self, document: Any, instructions: bytes, resources: Any, depth: int) -> int:
        if b"Do" not in instructions or depth > _DEEPEST_FORM:
            return 0
        named = mupdf.pdf_dict_gets(resources, "XObject")
        calls = Counter(call[1] for call in islice(_FORM_CALL.finditer(instructions), self.limit + 1))
        forms = ((mupdf.pdf_dict_gets(named, name.decode("ascii", "ignore")), times) for name, times in calls.items())
        return sum(times * self._form(document, form, resources, depth) for form, times in forms)

    def _form(self, document: Any, form: Any, outer_resources: Any, depth: int) -> int:
        if mupdf.pdf_to_name(mupdf.pdf_dict_gets(form, "Subtype")) != "Form":
            return 1
        number = mupdf.pdf_to_num(form)
        if number not in self._forms:
            self._forms[number] = 0  # MuPDF does not draw a form inside itself
            instructions, resources = self._instructions(document, form), mupdf.pdf_dict_gets(form, "Resources")
            inner = self._in_forms(
                document, instructions, resources if resources.m_internal else outer_resources, depth + 1
            )
            self._forms[number] = 1 + self._own(instructions) + inner
        return self._forms[number]
