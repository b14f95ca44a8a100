"""What the network is told of a fragment's text."""

import re
import zlib
from functools import lru_cache

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.vocabulary import CJK, fold
from finnote_pipeline.tables.borderless.shapes import BULLET, HAS_YEAR, NUMBERING, Shape, ends_open, shape_of

TOKEN_BUCKETS = 4096  # bucket 0 stands for an unknown token
_TOKEN = re.compile(r"[a-zäöüß]+|\d+|\S")
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=1 << 14)
def text_pattern(text: str) -> tuple[float, ...]:
    folded = fold(text) or " "
    shape, length = shape_of(folded), len(folded)
    return (
        *(shape == each for each in Shape),
        len(CJK.findall(folded)) / length,
        len(_DIGIT.findall(folded)) / length,
        min(length, 60) / 30,
        bool(CJK.match(folded)),
        bool(CJK.match(folded[-1])),
        text[0].isupper(),
        text[0].islower(),
        text.isupper(),
        folded.endswith(":"),
        folded.endswith((".", "。")),
        "。" in text or "，" in text or ". " in text,
        folded.startswith("("),
        max(-1, min(1, folded.count("(") - folded.count(")"))),
        bool(NUMBERING.match(folded)),
        bool(BULLET.match(folded)),
        bool(HAS_YEAR.search(folded)),
        ends_open(folded),
        bool(vocabulary.words("borderless.openers").match(folded)),
        bool(vocabulary.words("borderless.open_beginnings").match(folded)),
        bool(vocabulary.words("borderless.captions").search(folded)),
        bool(vocabulary.words("borderless.unit_lines").match(folded)),
        bool(vocabulary.words("borderless.groups").fullmatch(folded)),
    )


@lru_cache(maxsize=1 << 14)
def end_tokens(text: str) -> tuple[int, ...]:
    """Hashes of the first and last one and two tokens, which show whether a label begins or ends here."""
    tokens = _TOKEN.findall(_DIGIT.sub("0", fold(text)))
    ends = tokens[:1], tokens[:2], tokens[-1:], tokens[-2:]
    return tuple(1 + zlib.crc32(f"{at}{end}".encode()) % (TOKEN_BUCKETS - 1) for at, end in enumerate(ends))
