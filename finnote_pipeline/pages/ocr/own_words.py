"""A report spells its words many times. Those prints settle the few that OCR parted or misspelt."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import permutations

import numpy as np

from finnote_pipeline.model.page import Page, Span

SURE = 0.99  # a phrase read less surely may be misspelt, and is no witness
FEWEST_PRINTS = 3  # a misreading may recur once
SHORTEST_RESPELT = 4  # letters; shorter words are too often a letter apart
MOST_PIECES = 3  # into which faint print breaks a word

_WORD = re.compile(r"[A-Za-z]+")
# Small type makes these look alike.
_ALIKE = ("aecou", "nuh", "iltj", "vy", "bh", "mn", ("m", "rn", "mn"))


class OwnWords:
    def __init__(self, pages: Iterable[Page]) -> None:
        sure = (span.text for page in pages for span in page.spans if span.confidence >= SURE)
        self._prints = Counter(_WORD.findall(" ".join(sure).lower()))

    def mend(self, span: Span) -> None:
        """So "( in t housands)" becomes "( in thousands)", and "C ummon Stock" becomes "Common Stock"."""
        for word_of in (self._joined, self._respelt) if span.confidence < SURE else (self._joined,):
            at = 0
            while pieces := _pieces(span.text, at):
                at = pieces[0].end()
                for run in (pieces[:count] for count in range(len(pieces), 0, -1)):
                    if word := word_of([piece[0].lower() for piece in run]):
                        respell(span, run[0].start(), run[-1].end(), word)
                        at = run[0].start() + len(word)
                        break

    def _joined(self, pieces: list[str]) -> str | None:
        """Words that are all known keep their spaces, as "in to" does beside "into"."""
        word = "".join(pieces)
        is_parted = not all(map(self._knows, pieces)) and sum(self._knows(p) for p in pieces if len(p) > 1) < 2
        return word if len(pieces) > 1 and is_parted and self._knows(word) else None

    def _respelt(self, pieces: list[str]) -> str | None:
        letters = "".join(pieces)
        if len(letters) < SHORTEST_RESPELT or any(self._prints[piece] for piece in pieces if len(piece) > 1):
            return None
        alike = set(filter(self._knows, lookalikes(letters)))
        return alike.pop() if len(alike) == 1 else None

    def _knows(self, word: str) -> bool:
        return self._prints[word] >= FEWEST_PRINTS


def _pieces(text: str, at: int) -> list[re.Match[str]]:
    """The next few runs of letters that only single spaces part."""
    pieces = [found] if (found := _WORD.search(text, at)) else []
    while 0 < len(pieces) < MOST_PIECES and text[pieces[-1].end() :][:1] == " ":
        if not (found := _WORD.match(text, pieces[-1].end() + 1)):
            break
        pieces.append(found)
    return pieces


def respell(span: Span, start: int, stop: int, word: str) -> None:
    """Put a word, given in lower case, in the place and the case of some characters."""
    read = span.text[start:stop]
    word = word.upper() if read.isupper() else word.capitalize() if read[0].isupper() else word
    span.edges[start : stop + 1] = np.linspace(span.edges[start], span.edges[stop], len(word) + 1).tolist()
    span.text = span.text[:start] + word + span.text[stop:]


def lookalikes(read: str) -> Iterator[str]:
    """Each word that one slip would have turned into this."""
    for group in _ALIKE:
        for misread, printed in permutations(group, 2):
            yield from (read[: slip.start()] + printed + read[slip.end() :] for slip in re.finditer(misread, read))
