"""Choose among the characters that the recognizer thought possible, and mark the print that it passed over."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

import numpy as np
import opencc

from finnote_pipeline.language import vocabulary
from finnote_pipeline.language.vocabulary import CJK, fold_in_place
from finnote_pipeline.model.page import Span
from finnote_pipeline.pages.ocr.font_audit import is_common
from finnote_pipeline.pages.ocr.opencv import PixelBox
from finnote_pipeline.pages.ocr.own_words import lookalikes, respell
from finnote_pipeline.pages.ocr.recognizer import Guess, Pixels, Recognition

UNREAD = "\ufffd"
SURE = 0.97  # a character read this surely is never overruled
MENDED = 0.9  # the score of a character that a known word settled
ACCENTED_SHARE = 0.006  # German has about 0.015
TRADITIONAL_SHARE = 0.08  # of the characters; a Simplified page has only a few misread as Traditional
NARROW = 0.55  # ems, for all but full-width characters
ROOM = 0.62  # ems of unexplained print that make a character

_NEARLY_THOUSANDS = re.compile(r"[£€$]['’]?00[0,.3]{1,4}")
_NUMBERINGS = [
    (re.compile(rf"{misread}(?=[\u3400-\u9fff]{{3}})"), printed)
    for misread, printed in (("[-－—]?、", "一、"), ("[(（]?[-－—]?[)）]", "（一）"), ("[(（]?[€=][)）]", "（二）"))
]
_ACCENTED = re.compile("[À-ÖØ-öø-ž]")
_SIGNS_LIKE = {"f": "£", "E": "£€", "t": "£", "C": "€", "Y": "¥", "中": "$", "S": "$"}
_CURRENCY_PLACE = re.compile(rf"(?<![^\s(])[{''.join(_SIGNS_LIKE)}](?= ?['’]?\d)|^[{''.join(_SIGNS_LIKE)}](?=[mk]?$)")
_NEARLY_FIGURES = re.compile(r"[-(]?(?:[\d,.]|[$SsBZzG§!\[\]{}](?=[\d,.]|$)){5,}\)?")


def as_figures(reading: Recognition) -> Recognition:
    """Within an amount, a $ or an S gives way to the digit that the recognizer thought next likeliest."""
    text = reading.text
    if not _NEARLY_FIGURES.fullmatch(text) or sum(map(str.isdigit, text)) < 0.55 * len(text):
        return reading
    first = re.search(r"\d", text)
    guesses = list(reading.guesses)
    for index, guess in enumerate(guesses):
        digit = next(filter(str.isdigit, guess.rivals), None)
        if digit and first and index > first.start() and guess.character not in "0123456789,.)":
            guesses[index] = Guess(digit, guess.centre, min(guess.score, 1 - guess.score))
    return Recognition(guesses)


def with_currency_signs(reading: Recognition) -> Recognition:
    """An f by itself or before an amount is a £, if the recognizer thought that possible."""
    guesses = list(reading.guesses)
    for found in _CURRENCY_PLACE.finditer(reading.text):
        guess = guesses[found.start()]
        sign = next((rival for rival in guess.rivals if rival in _SIGNS_LIKE[found[0]]), None)
        if sign and guess.score < SURE:
            guesses[found.start()] = guess._replace(character=sign, score=min(guess.score, MENDED))
    return Recognition(guesses)


def as_thousands_heading(reading: Recognition) -> Recognition:
    """A small £'000 comes out as £0003 or £00,, and no amount begins so."""
    text = reading.text.replace(" ", "")
    if not _NEARLY_THOUSANDS.fullmatch(text) or text[1:] in ("000", "'000", "’000"):
        return reading
    centres = np.linspace(reading.guesses[0].centre, reading.guesses[-1].centre, 5).tolist()
    return Recognition([Guess(*pair, MENDED) for pair in zip(text[0] + "'000", centres, strict=True)])


def is_wide(character: str) -> bool:
    return character == UNREAD or unicodedata.east_asian_width(character) in "WF"


def with_unread_marked(reading: Recognition, ink: Pixels, box: PixelBox) -> Recognition:
    """The recognizer now and then passes over a smudged character, or drops the end of an amount."""
    x0, y0, x1, y1 = box
    em = (y1 - y0) * (1.02 if CJK.search(reading.text) else 1.3)
    guesses, reached = [], float(x0)
    for guess in [*reading.guesses, None]:
        if guess and guess.character.isspace():
            guesses.append(guess)
            continue
        half = 0.0 if guess is None else em * (1 if is_wide(guess.character) else NARROW) / 2
        start = guess.centre - half if guess else x1
        count = int((start - reached) / em + 1 - ROOM)
        for index in range(count):
            centre = reached + (index + 0.5) * (start - reached) / count
            slot = ink[y0:y1, int(centre - 0.4 * em) : int(centre + 0.4 * em)]
            if slot.size and slot.any(axis=0).mean() > 0.7 and slot.any(axis=1).mean() > 0.7:
                guesses.append(Guess(UNREAD, centre, 0.0))
        if guess:
            guesses.append(guess)
            reached = guess.centre + half
    return Recognition(guesses)


def has_accents(text: str) -> bool:
    """Whether its language has them, and not only a name here and there."""
    return len(_ACCENTED.findall(text)) > ACCENTED_SHARE * sum(map(str.isalpha, text))


def without_doubtful_accents(reading: Recognition) -> Recognition:
    """A speck over an e makes an é."""
    guesses = list(reading.guesses)
    for found in _ACCENTED.finditer(reading.text):
        guess, plain = guesses[found.start()], unicodedata.normalize("NFD", found[0])[0]
        if plain in guess.rivals:
            guesses[found.start()] = guess._replace(character=plain)
    return Recognition(guesses)


def is_traditional(text: str) -> bool:
    characters = "".join(CJK.findall(text))
    changed = sum(one != other for one, other in zip(characters, fold_in_place(characters), strict=True))
    return changed > TRADITIONAL_SHARE * len(characters)


def with_known_words(reading: Recognition, traditional: bool) -> Recognition:
    """Doubtful Chinese characters, settled where one known word fits better than any other."""
    if not CJK.search(reading.text):
        return _without_lookalikes(reading.guesses)
    folded = fold_in_place(reading.text)
    index_of = _words_by_character(traditional)
    placed = {
        (at - offset, word) for at, character in enumerate(folded) for word, offset in index_of.get(character, ())
    }
    fitting = [
        (set(range(start, start + len(word))), start, word)
        for start, word in placed
        if 0 <= start <= len(folded) - len(word) and _fits(word, reading.guesses[start : start + len(word)])
    ]
    whole = [places for places, start, word in fitting if folded.startswith(fold_in_place(word), start)]
    fits: dict[int, dict[str, float]] = defaultdict(dict)  # for each place, the strongest word behind each character
    for places, start, word in fitting:
        # A word that borrows from a neighbour which is already whole has less to say.
        borrows = places not in whole and any(places & other and other - places for other in whole)
        for at, character in enumerate(word, start):
            fits[at][character] = max(len(word) - borrows / 2, fits[at].get(character, 0))
    settled = [_settled(guess, fits[index]) for index, guess in enumerate(reading.guesses)]
    return _without_lookalikes(list(map(_in_traditional if traditional else _in_simplified, settled)))


def _in_simplified(guess: Guess) -> Guess:
    """On a page in Simplified characters, 減 is a 减 if the recognizer thought that possible."""
    plain = fold_in_place(guess.character)
    is_variant = CJK.match(guess.character) and plain != guess.character and plain in guess.rivals
    return guess._replace(character=plain) if is_variant else guess


def _in_traditional(guess: Guess) -> Guess:
    """On a page in Traditional characters, 内 is a 內."""
    is_foreign = CJK.match(guess.character) and not guess.character.encode("big5", "ignore")
    return guess._replace(character=_to_traditional().convert(guess.character)[0]) if is_foreign else guess


@cache
def _to_traditional() -> opencc.OpenCC:
    return opencc.OpenCC("s2tw")  # "s2t" would make 審核 a 審覈


def _without_lookalikes(guesses: list[Guess]) -> Recognition:
    text = Recognition(guesses).text
    for misread, printed in vocabulary.entry("ocr.lookalikes").items():
        text = text.replace(misread, printed) if len(misread) == len(printed) else text
    return Recognition([guess._replace(character=character) for guess, character in zip(guesses, text, strict=True)])


def _fits(word: str, guesses: list[Guess]) -> bool:
    others = [
        (wanted, guess)
        for wanted, guess in zip(word, guesses, strict=True)
        if fold_in_place(wanted) != fold_in_place(guess.character)
    ]
    return 2 * len(others) <= len(word) and all(
        wanted in guess.rivals and guess.score < SURE for wanted, guess in others
    )


def _settled(guess: Guess, fits: dict[str, float]) -> Guess:
    best = [character for character, length in fits.items() if length == max(fits.values())]
    if len(best) != 1:
        return guess
    is_variant = fold_in_place(guess.character) == fold_in_place(best[0]) != guess.character and is_common(
        guess.character
    )
    return guess._replace(character=guess.character if is_variant else best[0], score=max(guess.score, MENDED))


def respelt(span: Span) -> Span:
    """Known words with the doubled letters and accents that the recognizer drops. "Milions" must still be a scale."""
    for found in reversed(list(re.finditer(r"[^\W\d_\u3400-\u9fff]{4,}", span.text))):
        alike = (word for word in lookalikes(found[0].lower()) if word in vocabulary.entry("ocr.headings"))
        word = _spellings().get(_skeleton(found[0])) or next(alike, None)
        if word and word != found[0].lower():
            respell(span, *found.span(), word)
    return span


def renumbered(span: Span) -> Span:
    """The flat strokes of 一、 and （二） are passed over, or taken for signs. Sums go by this numbering."""
    for misread, printed in _NUMBERINGS:
        if found := misread.match(span.text):
            respell(span, *found.span(), printed)
    return span


def _skeleton(word: str) -> str:
    plain = unicodedata.normalize("NFKD", word.lower().replace("ß", "b")).encode("ascii", "ignore").decode()
    return re.sub(r"(.)\1+", r"\1", plain.replace("l", "i").replace("rn", "m"))


@cache
def _spellings() -> dict[str, str]:
    return {_skeleton(word): word for word in vocabulary.entry("ocr.spellings")}


@cache
def _words_by_character(traditional: bool) -> dict[str, list[tuple[str, int]]]:
    """For each Simplified character, the words in the page's script that hold it, and where."""
    convert = _to_traditional().convert if traditional else str
    index = defaultdict(list)
    for word in map(convert, vocabulary.entry("ocr.words")):
        for offset, character in enumerate(fold_in_place(word)):
            index[character].append((word, offset))
    return index
