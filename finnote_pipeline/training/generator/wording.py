"""Made-up words and figures in the language of a page."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

import opencc

T = TypeVar("T")

LANGUAGES = {"zh": 30, "zh-Hant": 12, "en": 34, "bilingual": 13, "de": 11}
_SLOT = re.compile(r"\{(\w*)\}")


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: dict[T, int]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]


@cache
def _phrases(language: str) -> dict[str, list[str]]:
    source = (Path(__file__).parent / "words" / f"{language[:2]}.toml").read_text(encoding="utf-8")
    return tomllib.loads(opencc.OpenCC("s2t").convert(source) if language == "zh-Hant" else source)


class Wording:
    """Phrases by kind. A bilingual page speaks English, and `second` gives the Chinese beside it."""

    def __init__(self, dice: Dice, language: str) -> None:
        self.dice = dice
        self.language = language
        self.chinese = language.startswith("zh")
        self.phrases = _phrases("en" if language == "bilingual" else language)
        self.second = Wording(dice, "zh-Hant") if language == "bilingual" else None

    def say(self, kind: str) -> str:
        return self.fill(self.dice.choice(self.phrases[kind]))

    def stacked(self, kind: str) -> str:
        """A phrase with its second language under it."""
        return self.say(kind) + (f"\n{self.second.say(kind)}" if self.second else "")

    def series(self, kind: str, count: int) -> list[str]:
        """Neighbouring headers: years in one pattern, or different phrases."""
        if kind == "periods":
            pattern, year = self.dice.choice(self.phrases[kind]), self.dice.randint(2012, 2029)
            texts = [self.fill(pattern.replace("{year}", str(year - back))) for back in range(count)]
        else:
            phrases = self.dice.sample(self.phrases[kind], len(self.phrases[kind]))
            texts = [self.fill(phrases[index % len(phrases)]) for index in range(count)]
        if self.second and (kind != "periods" or self.dice.chance(0.5)):
            return [f"{one}\n{other}" for one, other in zip(texts, self.second.series(kind, count), strict=True)]
        return texts

    def item(self) -> str:
        text = self.say("items")
        return self.fill(self.dice.choice(self.phrases["qualifiers"]), text) if self.dice.chance(0.13) else text

    def company(self) -> str:
        return self.fill(self.dice.choice(self.phrases["companies"]), self.say("names"))

    def paragraph(self, sentences: int) -> str:
        return ("" if self.chinese else " ").join(self.say("sentences") for _ in range(sentences))

    def fill(self, pattern: str, subject: str = "") -> str:
        return _SLOT.sub(lambda slot: self._slot(slot[1], subject), pattern)

    def _slot(self, name: str, subject: str) -> str:
        match name:
            case "year":
                return str(self.dice.randint(2008, 2029))
            case "n":
                return str(self.dice.randint(1, 28))
            case "letter":
                return self.dice.choice("abcdi")
            case "digit":
                return self.dice.choice("一二三四五")
            case "amount":
                return self.figure(self.dice.randint(10, 999_999), 0)
        item = subject or self.say("items")
        return item if subject or self.language == "de" else item[0].lower() + item[1:]

    def figure(self, units: int, decimals: int) -> str:
        """A positive number, given in units of its last digit."""
        whole, fraction = divmod(units, 10**decimals)
        text = f"{whole:,}.{fraction:0{decimals}}" if decimals else f"{whole:,}"
        return text.translate(str.maketrans(",.", ".,")) if self.language == "de" else text
