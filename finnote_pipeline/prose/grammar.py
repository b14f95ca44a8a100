"""The words that give a sentence its structure. Chinese has one grammar, and the Latin script another."""

import re
from functools import cache

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.vocabulary import entry

_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
# The tokens other than amounts. The first that matches wins, and "verbatim" shields names from the rest.
_STRUCTURE = [
    "verbatim",
    "time",
    "stop",
    "respectively",
    "whole_of",
    "parts",
    "equivalent",
    "contrast",
    "and",
    "comma",
    "colon",
    "open",
    "close",
]


class Grammar:
    """Each attribute is a pattern for the vocabulary entry of that name. An entry may quote another as {name}."""

    def __init__(self, script: str) -> None:
        self.script = script
        self.is_chinese = script == "chinese"

    def __getattr__(self, name: str) -> re.Pattern[str]:
        try:
            pattern = re.compile(self._source(name))
        except (re.error, KeyError) as error:
            raise FinnoteError(f"vocabulary entry 'prose.{self.script}.{name}' is not valid: {error}") from error
        setattr(self, name, pattern)
        return pattern

    def _source(self, name: str) -> str:
        if name == "structure":
            return "|".join(f"(?P<{part}>{self._source(part)})" for part in _STRUCTURE)
        if name in ("month", "currency"):
            table = entry("dates.months" if name == "month" else "units.currency")
            spellings = sorted((word for group in table.values() for word in group), key=len, reverse=True)
            # Each script may use Latin currency signs, but only Chinese has Chinese names for them.
            spellings = [word for word in spellings if self.is_chinese or max(word) < "\u3000"]
        else:
            spellings = entry(f"prose.{self.script}")[name]
        source = "|".join(spellings) or "(?!)"
        return _PLACEHOLDER.sub(lambda match: f"(?:{self._source(match[1])})", source)


@cache
def grammar_for(chinese: bool) -> Grammar:
    return Grammar("chinese" if chinese else "latin")
