"""Cut a sentence into typed tokens: amounts, times, the words that give it structure, and the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import Literal, NamedTuple

from finnote_pipeline.language.digits import RUN
from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.prose.grammar import Grammar

Quantity = Literal["money", "shares", "ratio", "named_ratio", "nil"]

REACH = 36  # characters either side of a number that may hold its unit
CUE_REACH = 80
MOST_SCALED_DIGITS = 3  # of "$200 and $4 million, respectively"
# Unit words that the number reader knows in any language.
SHARES = "股"
YUAN = "元"
_NUMBER = re.compile(RUN)


class Text(NamedTuple):
    """A sentence, folded and as printed, index for index."""

    folded: str
    printed: str
    grammar: Grammar


class Kind(Enum):
    WORDS = auto()
    AMOUNT = auto()
    TIME = auto()
    STOP = auto()
    RESPECTIVELY = auto()
    WHOLE_OF = auto()  # "consisting of": a complete list follows
    PARTS = auto()  # "of which"
    EQUIVALENT = auto()
    CONTRAST = auto()
    AND = auto()
    COMMA = auto()
    COLON = auto()
    OPEN = auto()
    CLOSE = auto()


@dataclass(slots=True)
class Token:
    kind: Kind
    start: int
    end: int


@dataclass(slots=True)
class Amount(Token):
    quantity: Quantity = "money"
    digits: tuple[int, int] = (0, 0)
    borrowed: str = ""  # unit words that it shares with a later amount, or that the sentence implies
    is_blank: bool = False  # nil, or a range of percentages: it holds a place in a list but gives no fact
    asides: list[list[Token]] = field(default_factory=list)  # the tokens of the brackets that comment on it


def tokenize(sentence: Text) -> list[Token]:
    """Tokens that cover the sentence, without overlap."""
    text, _, grammar = sentence
    tokens: list[Token] = []
    start = 0
    for amount in _amounts(text, grammar):
        tokens += _between(text, start, amount.start, grammar)
        tokens.append(amount)
        start = amount.end
    return tokens + list(_between(text, start, len(text), grammar))


def _between(text: str, start: int, stop: int, grammar: Grammar) -> Iterator[Token]:
    for match in grammar.structure.finditer(text, start):  # its words may look ahead to the amount
        if match.end() > stop:
            break
        if match.lastgroup != "verbatim":
            if match.start() > start:
                yield Token(Kind.WORDS, start, match.start())
            yield Token(Kind[(match.lastgroup or "").upper()], *match.span())
            start = match.end()
    if start < stop:
        yield Token(Kind.WORDS, start, stop)


def _amounts(text: str, grammar: Grammar) -> list[Amount]:
    found: list[Amount] = []
    bare: list[Amount] = []  # numbers with no unit, since the last amount
    quoted = [match.span() for match in grammar.quoted.finditer(text)]
    for number in _NUMBER.finditer(text):
        floor = found[-1].end if found else 0
        if number.start() < floor or any(left <= number.start() < right for left, right in quoted):
            continue
        amount = _read_amount(text, number, floor, grammar)
        if amount is None:
            bare.append(Amount(Kind.AMOUNT, *number.span(), digits=number.span()))
            continue
        found += _share_unit(text, bare, amount, grammar)
        found.append(amount)
        bare = []
    _share_scales(text, found, grammar)
    nils = [Amount(Kind.AMOUNT, *m.span(), "nil", is_blank=True) for m in grammar.nil.finditer(text)]
    found += [Amount(Kind.AMOUNT, *m.span(), digits=m.span("digits")) for m in grammar.capitals.finditer(text)]
    found += [nil for nil in nils if not any(a.start < nil.end and nil.start < a.end for a in found)]
    return _without_idle_ratios(text, sorted(found, key=lambda amount: amount.start), grammar)


def _read_amount(text: str, number: re.Match[str], floor: int, grammar: Grammar) -> Amount | None:
    first, last = number.span()
    floor = max(floor, first - REACH)
    prefix = grammar.prefix.search(text, floor, first)
    signed = prefix or grammar.minus.search(text, floor, first)
    amount = Amount(Kind.AMOUNT, signed.start() if signed else first, last, "money", (first, last))
    if prefix is None and (ratio := grammar.percent.match(text, last)):
        amount.quantity, amount.end, amount.is_blank = "ratio", ratio.end(), _NUMBER.search(ratio[0]) is not None
    elif grammar.not_a_unit.match(text, last) or (not prefix and grammar.not_before_amount.search(text, floor, first)):
        return None
    elif prefix:
        is_negative = "(" in prefix[0] and text.startswith(")", last)
        tail = grammar.suffix.match(text, last + is_negative) or grammar.bare_scale.match(text, last + is_negative)
        amount.end = tail.end() if tail else last + is_negative
        if upper := grammar.range_end.match(text, last):  # "£350-400 million", or "EUR 3.8 (4.1) million"
            amount.borrowed = upper["scale"]
        elif _is_bracketed_loss(text, amount, grammar):
            scale = grammar.bare_scale.match(text, amount.end + 1)  # "($82) million"
            amount.start, amount.end = amount.start - 1, scale.end() if scale else amount.end + 1
    elif suffix := grammar.suffix.match(text, last):
        amount.end = suffix.end()
    elif shares := _share_count(text, last, grammar):
        amount.quantity, amount.end, amount.borrowed = "shares", shares.end(), SHARES
    elif scale := grammar.lone_scale.match(text, last):
        amount.end, amount.borrowed = scale.end(), YUAN
    elif grammar.unitless_money.fullmatch(text, first, last) and not grammar.other_unit.match(text, last):
        amount.borrowed = YUAN
    else:
        return None
    if text.endswith(SHARES, 0, amount.end) and text[amount.end - 2] != "/":
        amount.quantity = "shares"
    return amount


def _is_bracketed_loss(text: str, amount: Amount, grammar: Grammar) -> bool:
    """ "A result of ($22)" is negative, while "a fee ($22)" is an aside."""
    if not (text.endswith("(", 0, amount.start) and text.startswith(")", amount.end)):
        return False
    if not grammar.is_chinese and grammar.bare_scale.match(text, amount.end + 1):
        return True
    return words("prose.before_loss").search(text, max(amount.start - REACH, 0), amount.start - 1) is not None


def _share_count(text: str, at: int, grammar: Grammar) -> re.Match[str] | None:
    """A number counts shares if it says so, or if it has a scale and no unit in a sentence about shares."""
    counted = grammar.counted.match(text, at)
    return counted if counted and grammar.about_shares.search(text) else grammar.share_count.match(text, at)


def _share_unit(text: str, bare: list[Amount], amount: Amount, grammar: Grammar) -> list[Amount]:
    """The bare numbers that a list's last member lends its unit to: 100、200和300万元."""
    if amount.is_blank or amount.start < amount.digits[0]:  # a currency in front would stand before them too
        return []
    shared: list[Amount] = []
    following = amount
    for number in reversed(bare):
        is_label = text[number.start - 1 : number.start] in ("", ";", "\n") or grammar.year.fullmatch(
            text, *number.digits
        )
        is_label = is_label or grammar.not_before_amount.search(text, max(number.start - REACH, 0), number.start)
        if is_label or not grammar.sharing.fullmatch(text, number.end, following.start):
            break
        number.quantity, number.borrowed = amount.quantity, text[amount.digits[1] : amount.end] + amount.borrowed
        shared.append(following := number)
    return shared[::-1]


def _share_scales(text: str, amounts: list[Amount], grammar: Grammar) -> None:
    """In "$10 to $20 million" the first is millions too, but not in "$500 and $2 million"."""
    for amount, following in reversed(list(pairwise(amounts))):
        if amount.end > amount.digits[1] or amount.borrowed or {amount.quantity, following.quantity} != {"money"}:
            continue
        places = [len(text[slice(*one.digits)].split(".")[0]) for one in (amount, following)]
        is_paired = places[0] <= MOST_SCALED_DIGITS and grammar.respectively.match(text, following.end)
        is_alike = grammar.is_chinese or abs(places[0] - places[1]) <= 1 or is_paired
        if is_alike and grammar.sharing.fullmatch(text, amount.end, following.start):
            scale = grammar.bare_scale.match(text, following.digits[1])
            amount.borrowed = scale[0] if scale else following.borrowed


def _without_idle_ratios(text: str, amounts: list[Amount], grammar: Grammar) -> list[Amount]:
    """A percentage counts as a measure of an amount before it. Otherwise it is part of a name: 收购100%股权."""
    kept: list[Amount] = []
    for amount in amounts:
        if amount.quantity == "ratio" and grammar.named_ratio.search(text, 0, amount.start):
            amount.quantity = "named_ratio"  # 拨备覆盖率214.38% is an item of its own
        follows_one = amount.quantity == "ratio" and kept and kept[-1].quantity == "named_ratio"
        if follows_one and grammar.ratio_goes_on.fullmatch(text, kept[-1].end, amount.start):
            amount.quantity = "named_ratio"  # "was 1.1% and 0.9% at the end of 2023 and 2024"
        if amount.quantity == "ratio":
            if not kept:
                continue
            gap = text[kept[-1].end : amount.start]
            listed = kept[-1].quantity == "ratio" and grammar.ratio_goes_on.fullmatch(gap)
            if not (listed or (len(gap) < CUE_REACH and grammar.ratio_cue.fullmatch(gap))):
                continue
        kept.append(amount)
    return kept
