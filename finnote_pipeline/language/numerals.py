"""Numbers written in Chinese characters, Roman numerals or letters."""

from decimal import Decimal

_DIGITS = {
    character: value
    for value, characters in enumerate(
        ["零〇○o", "一壹", "二贰两", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"]
    )
    for character in characters
}
_PLACES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_GROUPS = {"万": 10**4, "亿": 10**8}
_FRACTIONS = {"角": Decimal("0.1"), "分": Decimal("0.01")}
_ROMAN = [
    "i",
    "ii",
    "iii",
    "iv",
    "v",
    "vi",
    "vii",
    "viii",
    "ix",
    "x",
    "xi",
    "xii",
    "xiii",
    "xiv",
    "xv",
    "xvi",
    "xvii",
    "xviii",
    "xix",
    "xx",
    "xxi",
    "xxii",
]


def chinese_integer(text: str) -> int | None:
    """二十三, 壹佰万 or, digit by digit, 二零一九."""
    if not text or any(c not in _DIGITS and c not in _PLACES and c not in _GROUPS for c in text):
        return None
    if all(c in _DIGITS for c in text):
        return int("".join(str(_DIGITS[c]) for c in text))
    total = group = digit = 0
    for character in text:
        if character in _DIGITS:
            digit = _DIGITS[character]
        elif character in _PLACES:
            group, digit = group + (digit or 1) * _PLACES[character], 0
        else:
            size = _GROUPS[character]
            total = total - total % size + (total % size + group + digit) * size
            group = digit = 0
    return total + group + digit


def chinese_amount(whole: str, fraction: str) -> Decimal | None:
    """An amount in capital numerals, from what stands before and after its 元."""
    integer = chinese_integer(whole)
    if integer is None:
        return None
    pairs = zip(fraction, fraction[1:], strict=False)
    return Decimal(integer) + sum(_DIGITS[digit] * _FRACTIONS[place] for digit, place in pairs if place in _FRACTIONS)


def small_number(text: str, style: str = "") -> int | None:
    if text.isdecimal():
        return int(text)
    if style in ("letter", "note") and text.isascii():
        return ord(text) - ord("a") + 1
    return _ROMAN.index(text) + 1 if text in _ROMAN else chinese_integer(text)
