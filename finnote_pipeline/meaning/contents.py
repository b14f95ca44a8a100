"""Tell a list of contents from a table of figures."""

from itertools import pairwise

from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.model.section import Section

FEWEST_ENTRIES = 4


def lists_pages(section: Section, numbers: Numbers) -> bool:
    """One column of small whole numbers that never fall, with no heading of its own and no total."""
    columns = {column for _, column in numbers}
    if len(columns) != 1 or not all((text := section.cells[key].text).isdecimal() and len(text) < 4 for key in numbers):
        return False
    headings = (text for column in section.columns if column.index in columns for text in column.path)
    *pages, last = (number.size for _, number in sorted(numbers.items()))
    return (
        len({*pages, last}) >= FEWEST_ENTRIES
        and all(one <= other for one, other in pairwise([*pages, last]))
        and sum(pages) != last
        and all(words("tables.page_heading").fullmatch(fold(text)) for text in headings)
    )
