"""What the model of labels is told of each number: bags of hashed words, one for each of FIELDS."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from finnote_pipeline.language.period_words import read_time, without_years
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.meaning.labels.bags import BAG, hash_token, padded, to_bag
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.model.section import Section

FIELDS = (
    *("label", "parents", "neighbours", "all_labels"),
    *("heading", "outer_headings", "all_headings"),
    *("caption", "text_above", "titles"),
    *("clues", "usage", "figures"),
)
STEM = 6  # letters: "amortisation" and "amortized" share them
CAPTION_WORDS, CAPTION_LENGTH = 18, 130
_WORD = re.compile(r"[a-zäöüß]{2,}|[%$£€]")
_CHINESE_PAIR = re.compile(r"(?=([\u4e00-\u9fff]{2}))")
_SENTENCE_END = re.compile(r"\. (?=[A-Z])")


class Clues(NamedTuple):
    """Of one number."""

    said: tuple[str, ...]  # by the print and the word lists
    usage: tuple[str, ...]  # by the report's own statements
    figures: tuple[str, ...]  # how the figures of its row and its column look


class Features:
    def __init__(self, section: Section, numbers: Numbers, clues: dict[tuple[int, int], Clues]) -> None:
        self.keys = list(numbers)
        self.bags: dict[tuple[int, ...], int] = {}
        context = section.table.context
        caption = _SENTENCE_END.split(" ".join(context.caption[-3:]))[-1].split()[-CAPTION_WORDS:]
        step = len(section.rows) // BAG + 1
        all_labels = self._bag(word for row in section.rows[::step] for word in _words(row.label)[-2:])
        headings = dict.fromkeys(read_time(text).rest for column in section.columns for text in column.path)
        above = (*context.inherited[-2:], *context.caption)[::-1]
        shared = (
            self._bag(word for text in headings for word in _words(text)),
            self._bag(_phrase(" ".join((*section.corner, *caption))[-CAPTION_LENGTH:])),
            self._bag(word for line in above for word in _words(line)),
            self._bag(word for text in (*context.headings[-1:], context.note or "") for word in _phrase(text)),
        )
        rows = {}
        for at, row in enumerate(section.rows):
            near = (*section.rows[max(at - 1, 0) : at], *section.rows[at + 1 : at + 2])
            rows[row.index] = (
                self._bag(_phrase(" ".join(row.labels))),
                self._bag(word for text in row.path[: -len(row.labels) or None] for word in _phrase(text)),
                self._bag(word for other in near for word in _words(other.label)),
                all_labels,
            )
        columns = {}
        for column in section.columns:
            texts = [text for text in (read_time(text).rest for text in column.path) if _words(text)]
            outer = self._bag(word for text in texts[:-1] for word in _phrase(text))
            columns[column.index] = self._bag(_phrase("".join(texts[-1:]))), outer
        known = {each: [self._bag(map(hash_token, part)) for part in each] for each in set(clues.values())}
        self.members = [(*rows[row], *columns[column], *shared, *known[clues[row, column]]) for row, column in numbers]
        self.peers = _peers(section, numbers)

    def _bag(self, ids: Iterable[int]) -> int:
        return self.bags.setdefault(to_bag(ids), len(self.bags))

    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each bag's words, and each number's bags."""
        return padded(self.bags), np.array(self.members, np.int64)


def _peers(section: Section, numbers: Numbers) -> list[int]:
    """A number for each cell, which those of one row share if their headings differ only in the year."""
    paths = Counter(column.path for column in section.columns)
    timeless = {
        column.index: without_years(column.path) if paths[column.path] == 1 else column.index
        for column in section.columns
    }
    groups: dict[object, int] = {}
    return [groups.setdefault((row, timeless[column]), len(groups)) for row, column in numbers]


def bag_of(text: str) -> tuple[int, ...]:
    return to_bag(_phrase(text))


def english_bag(text: str) -> tuple[int, ...]:
    return to_bag(with_pairs(english_stems(text)))


def english_stems(text: str) -> list[str]:
    return [word if len(word) <= STEM + 1 else word[:STEM] for word in _WORD.findall(fold(text))]


def _stems(text: str) -> list[str]:
    """Chinese has no spaces, so each pair of characters stands for a word. Bilingual text is read in English."""
    stems = english_stems(text)
    return stems if len(stems) > 1 or text.isascii() else _CHINESE_PAIR.findall(fold(text)) + stems


def with_pairs(stems: list[str]) -> tuple[int, ...]:
    """The words, the pairs of words, and the first and last word as such."""
    pairs = map(" ".join, zip(("^", *stems), (*stems, "$$"), strict=True))
    return (*map(hash_token, stems), *map(hash_token, pairs)) if stems else ()


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> tuple[int, ...]:
    return tuple(map(hash_token, _stems(text)))


@lru_cache(maxsize=1 << 14)
def _phrase(text: str) -> tuple[int, ...]:
    stems = _stems(text)
    if stems and not stems[0].isascii():  # pairs of Chinese pairs are too rare to learn
        return hash_token(f"^ {stems[0]}"), hash_token(f"{stems[-1]} $$"), *map(hash_token, reversed(stems))
    return with_pairs(stems)
