"""Find where a template's header words stand on a page."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from msgspec import Struct

from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Span
from finnote_pipeline.tables.template_files import Template

# Distances in ems.
HEADER_DRIFT = 2.0  # headers of different depths need not end on one line
STACK_GAP = 2.5  # between the lines of a wrapped heading
LEAST_REACH = 4.0  # how far beside the headers to look for one more
MOST_WORDS_IN_A_HEADER = 12

Phrase = list[Span]


class Signature(Struct):
    """For each column, the words of its header and of the header above it. Either may be empty."""

    headers: list[Phrase]
    overs: list[Phrase]

    @property
    def box(self) -> Box:
        return Box.around(word.box for phrase in self.headers + self.overs for word in phrase)

    def shared_overs(self) -> Iterator[tuple[Phrase, list[int]]]:
        for phrase, columns in groupby(range(len(self.overs)), key=lambda at: self.overs[at]):
            if phrase:
                yield phrase, list(columns)


def split_words(span: Span) -> list[Span]:
    return [span.slice(*word.span()) for word in re.finditer(r"\S+", span.text)]


def find_signatures(template: Template, lines: list[list[Span]]) -> Iterator[Signature]:
    """Each place, from the top, where all the template's headers stand in order."""
    columns = template.columns
    stacks = [_stacks(column.header_lines, lines) for column in columns if column.header_lines]
    for first in stacks[0]:
        chain = [first]
        for candidates in stacks[1:]:
            if beside := [phrase for phrase in candidates if _follows(chain[-1], phrase)]:
                chain.append(min(beside, key=lambda phrase: phrase[0].x0))
        if len(chain) < len(stacks):
            continue
        headers: list[Phrase] = [[]] * (len(columns) - len(chain)) + chain
        overs = [
            _nearest_above(header, _phrases(column.over, lines)) if column.over and header else []
            for column, header in zip(columns, headers, strict=True)
        ]
        if all(over or not column.over for column, over in zip(columns, overs, strict=True)):
            signature = Signature(headers, overs)
            if _stands_alone(signature, lines):
                yield signature


def matches(pattern: str, text: str) -> bool:
    return _compiled(pattern).fullmatch(fold(text).replace(" ", "")) is not None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """In a template `#` stands for a number, so that one file serves every year."""
    return re.compile(r"\d+".join(map(re.escape, fold(pattern).replace(" ", "").split("#"))))


def _phrases(pattern: str, lines: list[list[Span]]) -> list[Phrase]:
    """Runs of whole words on one line that spell the pattern."""
    found = []
    for line in lines:
        spellings = [fold(word.text) for word in line]
        for start in range(len(line)):
            for stop in range(start + 1, min(len(line), start + MOST_WORDS_IN_A_HEADER) + 1):
                if _compiled(pattern).fullmatch("".join(spellings[start:stop])):
                    found.append(line[start:stop])
                    break
    return found


def _stacks(patterns: list[str], lines: list[list[Span]]) -> list[Phrase]:
    stacks = _phrases(patterns[-1], lines)
    for pattern in reversed(patterns[:-1]):
        candidates = _phrases(pattern, lines)
        pairs = [(_nearest_above(stack, candidates), stack) for stack in stacks]
        stacks = [upper + stack for upper, stack in pairs if upper and horizontal_gap(_box(upper), _box(stack)) < 0]
    return stacks


def _nearest_above(phrase: Phrase, candidates: list[Phrase]) -> Phrase:
    box, em = _box(phrase), phrase[0].size
    above = [other for other in candidates if -em / 2 < box[1] - other[0].y1 < STACK_GAP * em]
    return min(above, key=lambda other: (horizontal_gap(_box(other), box), -other[0].y1), default=[])


def _follows(left: Phrase, right: Phrase) -> bool:
    return _box(right)[0] >= _box(left)[2] and abs(right[-1].y1 - left[-1].y1) < HEADER_DRIFT * left[-1].size


def _stands_alone(signature: Signature, lines: list[list[Span]]) -> bool:
    """Other words among or beside the headers mean a sentence, or a table with a column that the template lacks."""
    own = {id(word) for phrase in signature.headers + signature.overs for word in phrase}
    x0, y0, x1, y1 = Box.around(word.box for phrase in signature.headers for word in phrase)
    last, before = _box(signature.headers[-1]), signature.headers[-2]
    reach = 1.2 * (last[0] - _box(before)[2]) if len(signature.headers) > 2 else 0.0
    reach = max(reach, LEAST_REACH * signature.headers[-1][0].size)
    left = x0 if signature.headers[0] else x0 - reach
    among = (word for line in lines for word in line if y0 < (word.y0 + word.y1) / 2 < y1)
    return all(id(word) in own for word in among if left < word.x1 and word.x0 < x1 + reach)


def horizontal_gap(one: Box, other: Box) -> float:
    """Negative where they overlap."""
    return max(one[0], other[0]) - min(one[2], other[2])


def _box(phrase: Phrase) -> Box:
    return Box.around(word.box for word in phrase)
