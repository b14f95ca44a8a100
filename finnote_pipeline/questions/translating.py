"""An item in one language, as the company's reports print it in another. The vocabulary has each name in both."""

import re
from itertools import product
from math import prod

from finnote_pipeline.language.vocabulary import CJK, entry, named_words
from finnote_pipeline.questions.asked_periods import AskedPeriod
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.questions.standard_names import WORD, spells
from finnote_pipeline.topics.labels import bare

LONGEST_NAME = 12  # words, or Chinese characters
MOST_TRANSLATIONS = 24


def translations(company: CompanyFacts, text: str, period: AskedPeriod) -> list[str]:
    """The question with each name in it as the other language's labels spell it. Any other word stays, and must fit."""
    printed = {
        label
        for fact in (labelled.fact for labelled in company.entries(period))
        for label in (fact.note or "", *fact.row_path, *fact.column_path)
    }
    labels = sorted(set(map(bare, printed)))
    pieces: list[list[str]] = []
    done = 0
    for start, stop, patterns in _names_in(text):
        others = [label for label in labels if bool(CJK.search(label)) != bool(CJK.search(text[start:stop]))]
        if spellings := [label for label in others if any(spells(pattern, label) for pattern in patterns)]:
            pieces += [[text[done:start]], spellings]
            done = stop
    if not pieces or prod(map(len, pieces)) > MOST_TRANSLATIONS:
        return []
    return [" ".join([*choice, text[done:]]) for choice in product(*pieces)]


def _names_in(text: str) -> list[tuple[int, int, list[re.Pattern[str]]]]:
    """From the left, the longest name that begins at each word."""
    patterns = [pattern for table in entry("ask.translated") for pattern in named_words(table).values()]
    places, names, done = [word.span() for word in WORD.finditer(text)], [], 0
    for at, (start, _) in enumerate(places):
        for _, stop in reversed(places[at : at + LONGEST_NAME]) if start >= done else ():
            if found := [pattern for pattern in patterns if spells(pattern, text[start:stop])]:
                names.append((start, stop, found))
                done = stop
                break
    return names
