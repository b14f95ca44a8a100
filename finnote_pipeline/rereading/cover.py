"""A report's profile. A Hong Kong report may print its stock code only on a cover that is a picture."""

from pathlib import Path

from msgspec.structs import replace

from finnote_pipeline.meaning.profile import read_profile
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.document import Document, Line
from finnote_pipeline.model.profile import Overrides, Profile, ProfileCorrection
from finnote_pipeline.model.table import Grid, Table
from finnote_pipeline.pages.lines import spans_to_lines
from finnote_pipeline.pages.opening import open_report

MARKETS_WITH_CODES = ("cn", "hk", "tw")
SURE = 0.9  # of OCR; a misread digit would give the report to another company


def profile_with_cover(
    document: Document,
    tables: list[Table],
    path: Path,
    overrides: Overrides = Overrides(),
    correction: ProfileCorrection = ProfileCorrection(),
) -> Profile:
    profile = read_profile(document, tables, overrides, correction)
    if profile.company_code or profile.market not in MARKETS_WITH_CODES or document.pages[0].blocks:
        return profile
    pages = [replace(document.pages[0], blocks=_cover_lines(path)), *document.pages[1:]]
    return read_profile(replace(document, pages=pages), tables, overrides, correction)


def _cover_lines(path: Path) -> list[Line | Grid]:
    from finnote_pipeline.pages.ocr.artwork import read_artwork

    with open_report(path) as pdf:
        if not (pdf[0].get_images() or pdf[0].get_cdrawings()):
            return []
        lines = spans_to_lines([span for span in read_artwork(pdf[0]) if span.confidence >= SURE])
    return [Line(" ".join(span.text for span in line), Box.around(span.box for span in line), line) for line in lines]
