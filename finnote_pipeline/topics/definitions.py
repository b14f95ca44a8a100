"""The topics, as the vocabulary defines them."""

from typing import Literal

import msgspec
from msgspec import Struct, field

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.vocabulary import entry

Reader = Literal[
    "list",
    "ageing",
    "debtors",
    "goodwill",
    "register",
    "form",
    "revenue",
    "summary",
    "movements",
    "assets",
    "asset_movements",
    "debt",
    "maturities",
    "leases",
    "tax",
    "depreciation",
    "interest",
    "grants",
    "segments",
    "bank_ratios",
    "guarantees",
]


class Tie(Struct, frozen=True, forbid_unknown_fields=True):
    """A breakdown's total, plus or minus whichever of its parts the note prints, is the figure `to`."""

    to: str  # a statement concept, or another topic's measure as topic.measure
    measure: str = "amount"
    plus: tuple[str, ...] = ()
    minus: tuple[str, ...] = ()


class Topic(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    reader: Reader = "list"
    notes: tuple[str, ...] = ()  # the standard names of the notes that may hold it
    words: str = ""  # its entry under topics.words, if not its own name
    flow: bool = False
    # The measure that each kind of column gives, best kind first.
    columns: dict[str, str] = field(default_factory=lambda: {"gross": "amount", "plain": "amount"})
    net: tuple[str, str, str] | None = None  # measures a, b and a - b: any two give the third
    names: str = ""  # the table under topics.names that names its lines
    kinds: str = ""  # and the one that gives them a second name
    ties: tuple[Tie, ...] = ()  # one of them should hold
    binding: bool = False  # the tie must hold; otherwise a difference only goes to review
    whole: bool = False  # a table that does not tie may cover a part of the balance, so it is not published
    may_differ: bool = False  # so often that only a difference of scale is worth a check
    implied: bool = False  # a report with notes must disclose it if it has the statement line
    unnamed: bool = False  # outside the mainland its list may stand in any note, and is known by its total
    line_of: str = ""  # the statement that has a line for it, if the company has any
    everywhere: bool = False  # not only in mainland reports
    reader_elsewhere: Reader | None = None  # outside the mainland, if it is another

    def entry(self, kind: str) -> str | None:
        """The path of its own vocabulary entry of some kind, if it has one."""
        own = self.words or self.name
        return f"topics.words.{own}.{kind}" if kind in entry("topics.words").get(own, ()) else None


def topics() -> list[Topic]:
    """In the order of definition, so that a topic may tie to an earlier one."""
    try:
        defined = [msgspec.convert({"name": name, **own}, Topic) for name, own in entry("topics.defined").items()]
    except msgspec.ValidationError as error:
        raise FinnoteError(f"a topic under [topics.defined] in the vocabulary is not valid: {error}") from error
    for topic in defined:
        for names in {topic.names, topic.kinds} - {"", *entry("topics.names")}:
            raise FinnoteError(f"the topic {topic.name} needs a table [topics.names.{names}] in the vocabulary")
    return defined
