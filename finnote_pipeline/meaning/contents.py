"""Tell a list of contents or of exhibits, an index or a chart from a table of figures."""

from itertools import pairwise

from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.model.section import Section

FEWEST_ENTRIES = 4  # three small figures may rise by chance
HEADER_CELLS = 6  # the first cells, where "Exhibit" is printed
LAST_EXHIBIT, LAST_PAGE = 200, 1000
SURE_TABLE = 0.975  # the network gives nearly every table 0.99, and the labels around a pie less
MOST_IN_A_CHART = 14  # figures; with more, an unsure grid is mostly a table beside a column of text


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


def is_an_index(section: Section, numbers: Numbers) -> bool:
    """An index refers to "24 et seq.", and its arrows may be read as minus signs."""
    texts = (*section.table.context.near_caption, *(cell.text for cell in section.table.cells))
    count = len(words("tables.following_pages").findall("|".join(texts)))
    are_pages = (", " in section.cells[key].text or (not n.places and n.size < LAST_PAGE) for key, n in numbers.items())
    return count > 2 or (count > 0 and all(are_pages))


def lists_exhibits(section: Section, numbers: Numbers) -> bool:
    """A filing numbers them 4.07 or (10.2), and may say under which number each was filed before."""
    context = section.table.context
    around = (*context.headings[-1:], *context.near_caption, *(c.text for c in section.table.cells[:HEADER_CELLS]))
    is_plain = all(not number.unit.kind and number.size < LAST_EXHIBIT for number in numbers.values())
    if not is_plain or any(words("tables.exhibits").search(fold(text)) for text in around):
        return is_plain
    return sum(words("tables.filing_form").search(fold(cell.text)) is not None for cell in section.table.cells) > 1


def may_be_a_chart(section: Section) -> bool:
    """The figures of a chart or an infographic line up by chance, under labels that are not theirs."""
    table = section.table
    is_unsure = table.source == "table" and table.confidence < SURE_TABLE
    return is_unsure and not table.context.in_accounts and len(section.facts) <= MOST_IN_A_CHART
