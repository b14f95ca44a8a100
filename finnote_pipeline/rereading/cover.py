"""A report's profile. A Hong Kong report may print its stock code only on a cover, or in a logo, that is a picture."""

from pathlib import Path

from msgspec.structs import replace

from finnote_pipeline.errors import FinnoteError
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
    if profile.company_code or profile.market not in MARKETS_WITH_CODES:
        return profile
    cover = document.pages[0]
    if cover.blocks and profile.market != "hk":  # elsewhere a cover with text and no code is an excerpt's
        return profile
    try:
        pictured = _cover_lines(path)
    except FinnoteError:  # a report that is all text needs no OCR to be installed
        if not cover.blocks:
            raise
        return profile
    added = [line for line in pictured if not any(line.box.overlaps(block.box) for block in cover.blocks)]
    blocks = sorted(cover.blocks + added, key=lambda block: block.box.y0)
    pages = [replace(cover, blocks=blocks), *document.pages[1:]]
    return read_profile(replace(document, pages=pages), tables, overrides, correction)


def _cover_lines(path: Path) -> list[Line | Grid]:
    with open_report(path) as pdf:
        if not (pdf[0].get_images() or pdf[0].get_cdrawings()):
            return []
        from finnote_pipeline.pages.ocr.artwork import read_artwork

        lines = spans_to_lines([span for span in read_artwork(pdf[0]) if span.confidence >= SURE])
    return [Line(" ".join(span.text for span in line), Box.around(span.box for span in line), line) for line in lines]
