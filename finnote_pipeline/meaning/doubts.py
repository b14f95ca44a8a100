"""Layouts that leave the meaning of a well-read number open. Its fact is held back, with the reason."""

from collections import Counter

from finnote_pipeline.language.units import read_unit_words
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.meaning.panels import bracketed_rows
from finnote_pipeline.model.section import Section

UNLABELLED = "no row of its table has a label"
MIN_UNLABELLED_ROWS = 3  # a table of one or two rows may be named by its headings alone
HEADLESS = "its column has no heading, so its period is unknown"
NO_CURRENCY = "the other amounts of its column are in several currencies, and it names none"
MISPRINTED_COMMA = "among whole amounts, its point may be a misprinted thousands separator"
FEWEST_WHOLE = 4  # amounts, to show that a table prints no decimals
LAST_YEARS = "unlabelled figures in brackets under each row may be last year's, and not negative"


def doubt_by_layout(section: Section) -> None:
    _doubt_unnamed(section)
    _doubt_bracketed_rows(section)
    _doubt_among_currencies(section)
    _doubt_misprinted_commas(section)


def _doubt_unnamed(section: Section) -> None:
    """Without headings, this year's column cannot be told from last year's."""
    if section.table.method == "prose":
        return
    paths = Counter(column.path for column in section.columns)
    has_only_units = all(read_unit_words(fold(text)) for path in paths for text in path)
    bare = {c.index for c in section.columns if not c.path or (has_only_units and paths[c.path] > 1)}
    per_row = Counter(row for row, column in section.facts if column in bare)
    headless = bare if max(per_row.values(), default=0) > 1 else set()
    unlabelled = len(section.rows) >= MIN_UNLABELLED_ROWS and not any(row.labels for row in section.rows)
    for (_, index), fact in section.facts.items():
        if not fact.doubt and (index in headless or unlabelled):
            fact.doubt = UNLABELLED if unlabelled else HEADLESS


def _doubt_among_currencies(section: Section) -> None:
    """In a list of subsidiaries' capital, the currency of a long amount may wrap to a line that is read as a row."""
    for column in section.columns if section.table.method != "ruled" else ():
        amounts = [fact for (_, at), fact in section.facts.items() if at == column.index and fact.unit.is_money]
        plain = [fact for fact in amounts if fact.basis.currency in ("profile", "general", "running_head")]
        currencies = {fact.unit.currency for fact in amounts if fact.basis.currency == "cell"}
        for fact in plain if len(currencies) > 2 and 2 * len(plain) < len(amounts) else ():
            fact.doubt = fact.doubt or NO_CURRENCY


def _doubt_misprinted_commas(section: Section) -> None:
    """3.976 among 12,408 and 2,115 is a thousand times too small."""
    amounts = [fact for fact in section.facts.values() if fact.unit.is_money and fact.scale and fact.value]
    broken = [fact for fact in amounts if fact.places]
    if len(broken) == 1 and len(amounts) > FEWEST_WHOLE and broken[0].places == 3:
        broken[0].doubt = broken[0].doubt or MISPRINTED_COMMA


def _doubt_bracketed_rows(section: Section) -> None:
    rows = bracketed_rows(section)
    for (row, _), fact in section.facts.items() if rows else ():
        fact.doubt = LAST_YEARS if row in rows else fact.doubt
