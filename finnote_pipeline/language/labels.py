"""What a row's or a column's words say about its place in a sum."""

from functools import lru_cache
from typing import NamedTuple

from finnote_pipeline.language.headings import read_numbering
from finnote_pipeline.language.vocabulary import CJK, entry, fold, words
from finnote_pipeline.model.period import Edge
from finnote_pipeline.model.section import Role

_BLOCKS = ("cost", "depreciation", "impairment", "net")
_EDGES: tuple[Edge, ...] = ("closing", "opening")
_ROLES: tuple[Role, ...] = ("item", "total", "subtotal", "net", "result", "named_total", "difference")


class Label(NamedTuple):
    text: str  # folded, without numbering, sign word and asides
    role: Role = "item"
    sign: int = 0  # what it says outright: add (1) or less (-1)
    deducts: bool = False  # it names a cost, a decrease or an allowance, which may be printed without a minus
    either_sign: bool = False
    offsets: bool = False  # it may be taken off even in a plain list, as interest income is in finance costs
    moves: bool = False  # it names a movement in a balance
    of_which: bool = False
    announces: bool = False  # it ends in a colon
    bullet: bool = False
    numbering: tuple[str, int] | None = None  # style and number
    depth: int = 0  # how deep its style of numbering usually stands
    edge: Edge | None = None
    block: str | None = None  # cost, depreciation, impairment or net, in a note on assets
    is_rate: bool = False
    known_item: bool = False  # the vocabulary says that it is no total, however it looks

    @property
    def closes_group(self) -> bool:
        """Whether it ends the group of lines under a heading, as "Net cash used in investing activities" does."""
        return self.role in ("total", "subtotal", "named_total") or (self.role != "item" and self.has("closes_group"))

    @property
    def introduces(self) -> bool:
        """Whether it is a heading when it has no figures, even in a form that prints its blank items."""
        named = self.reads("group_heading") or self.has("breakdown") or (self.of_which and not self.text)
        return self.announces or self.numbering is not None or named

    @property
    def is_named_total(self) -> bool:
        """Also of a result that is called a total, as "Total comprehensive income for the year" is."""
        return self.role == "named_total" or (self.role == "result" and self.subject != self.text)

    @property
    def subject(self) -> str:
        """What "Total X" is the total of."""
        return words("totals.total_word").sub("", self.text).strip()

    def reads(self, name: str) -> bool:
        """Whether the whole label is one of the vocabulary's words under `totals`."""
        return _reads(name, self.text)

    def has(self, name: str) -> bool:
        return _has(name, self.text)


@lru_cache(maxsize=1 << 16)
def _reads(name: str, text: str) -> bool:
    return words(f"totals.{name}").fullmatch(text) is not None


@lru_cache(maxsize=1 << 16)
def _has(name: str, text: str) -> bool:
    return words(f"totals.{name}").search(text) is not None


@lru_cache(maxsize=1 << 14)
def read_row_label(labels: tuple[str, ...]) -> Label:
    """With several label columns the last one speaks, unless an outer one names a total."""
    read = [read_label(text) for text in labels] or [Label("", "blank")]
    return next((label for label in reversed(read) if label.role in ("total", "subtotal")), None) or next(
        (label for label in read if label.of_which), read[-1]
    )


@lru_cache(maxsize=1 << 13)
def read_column_label(printed: tuple[str, ...]) -> tuple[tuple[str, ...], Label]:
    """The path without headings such as "amount", and the label. A heading over several columns signs them all."""
    telling = [text for text in printed if not words("totals.filler").fullmatch(read_label(text).text)] or printed[-1:]
    if not telling:
        return (), Label("")
    *outer, label = [read_label(text) for text in telling]
    if outer:
        label = label._replace(
            moves=label.moves or (outer[-1].moves and not label.edge),
            edge=label.edge or (outer[-1].edge if label.role in ("item", "net") and not label.moves else None),
            sign=label.sign or _group_sign(outer[-1]),
            of_which=label.of_which or outer[-1].of_which,
        )
    return tuple(map(fold, telling)), label


def _group_sign(group: Label) -> int:
    rises, falls = (words(path).search(group.text) is not None for path in ("totals.increase", "totals.decrease"))
    return group.sign or rises - falls


@lru_cache(maxsize=1 << 15)
def read_label(printed: str) -> Label:
    numbering = read_numbering(printed)
    is_figure = numbering and (numbering.style == "decimal" or numbering.part)  # 2.5, or a rating such as A1
    if numbering and (is_figure or not (numbering.title and (numbering.mark or printed[0] > "9"))):
        numbering = None
    whole = fold(numbering.title if numbering else printed)
    of_which = words("totals.of_which").match(whole)
    text = whole[of_which.end() :].lstrip(": ") if of_which else whole
    sign = 0
    for value, path in ((1, "totals.add"), (-1, "totals.less")):
        if match := words(path).match(text):
            sign, text = value, text[match.end() :]
    signed = words("totals.signed_as_printed").search(text) is not None
    text = words("totals.aside").sub("", text).strip(" :*") or text
    halves = _halves(text)
    role: Role = next((role for role in _ROLES if _is(f"totals.{role}", halves)), "item")
    bullet = words("totals.bullet").match(printed) is not None
    if bullet and role == "total":
        role = "named_total"  # "- total" above "- of which to employees" is the whole of an item, not of the list
    edge = next((edge for edge in _EDGES if _is(f"totals.{edge}", halves)), None)
    depths: dict[str, int] = entry("totals.numbering_depth")
    return Label(
        text,
        "item" if of_which or (sign and role in ("result", "net")) else role,
        sign,
        deducts=not signed and words("totals.deduction").search(text) is not None,
        either_sign=words("totals.either_sign").search(text) is not None,
        offsets=not signed and words("totals.offset").search(text) is not None,
        moves=edge is None and words("totals.movement").search(text) is not None,
        of_which=of_which is not None,
        bullet=bullet,
        announces=whole.endswith(":"),
        numbering=(numbering.style, numbering.number) if numbering else None,
        depth=depths.get(numbering.style, len(depths)) if numbering else 0,
        edge=edge,
        is_rate=words("totals.rate").search(whole) is not None,
        known_item=_is("totals.item", halves),
        block=None if of_which else next((name for name in _BLOCKS if _is(f"totals.block.{name}", halves)), None),
    )


def _halves(text: str) -> tuple[str, ...]:
    """A bilingual label is also read by each of its languages."""
    chinese = "".join(CJK.findall(text))
    latin = CJK.sub("", text).strip() if chinese else ""
    return (text, latin, chinese) if sum(map(str.isalpha, latin)) > 3 else (text,)


def _is(path: str, texts: tuple[str, ...]) -> bool:
    return any(words(path).fullmatch(text) for text in texts)
