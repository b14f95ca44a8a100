"""What the model of labels is told of each number: bags of hashed words, one for each of FIELDS."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.meaning.labels.bags import BAG, hash_token, padded, to_bag
from finnote_pipeline.meaning.repeats import Numbers
from finnote_pipeline.model.section import Section

FIELDS = ("label", "parents", "neighbours", "all_labels", "heading", "outer_headings", "caption", "titles", "clues")
STEM = 6  # letters: "amortisation" and "amortized" share them
CAPTION_WORDS = 24
_WORD = re.compile(r"[a-zäöüß]{2,}|[%$£€]")
_SENTENCE_END = re.compile(r"\. (?=[A-Z])")

Clues = tuple[str, ...]  # what the print and the word lists say of one number


class Features:
    def __init__(self, section: Section, numbers: Numbers, clues: dict[tuple[int, int], Clues]) -> None:
        self.keys = list(numbers)
        self.bags: dict[tuple[int, ...], int] = {}
        context = section.table.context
        caption = _SENTENCE_END.split(" ".join(context.caption[-3:]))[-1].split()[-CAPTION_WORDS:]
        step = len(section.rows) // BAG + 1
        all_labels = self._bag(word for row in section.rows[::step] for word in _words(row.label)[-2:])
        shared = (
            self._bag(_words(" ".join((*caption, *section.corner)))),
            self._bag(_words(" ".join((context.note or "", *context.headings[-1:])))),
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
        known = {each: self._bag(map(hash_token, each)) for each in set(clues.values())}
        self.members = [(*rows[row], *columns[column], *shared, known[clues[row, column]]) for row, column in numbers]

    def _bag(self, ids: Iterable[int]) -> int:
        return self.bags.setdefault(to_bag(ids), len(self.bags))

    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each bag's words, and each number's bags."""
        return padded(self.bags), np.array(self.members, np.int64)


def bag_of(field: str, text: str) -> tuple[int, ...]:
    return to_bag((_words if field in ("caption", "titles") else _phrase)(text))


def _stems(text: str) -> list[str]:
    return [word if len(word) <= STEM + 1 else word[:STEM] for word in _WORD.findall(fold(text))]


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> tuple[int, ...]:
    return tuple(map(hash_token, _stems(text)))


@lru_cache(maxsize=1 << 14)
def _phrase(text: str) -> tuple[int, ...]:
    """The words, the pairs of words, and the first and last word as such."""
    stems = _stems(text)
    pairs = map(" ".join, zip(("^", *stems), (*stems, "$$"), strict=True))
    return (*map(hash_token, stems), *map(hash_token, pairs)) if stems else ()
