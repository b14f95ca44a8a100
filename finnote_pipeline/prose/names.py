"""Name what a clause's amounts are of: an item, perhaps with its party and a qualifier, and a measure."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from finnote_pipeline.prose.clauses import Clause
from finnote_pipeline.prose.tokens import Kind, Text, Token

MAX_CHINESE_NAME = 24  # characters; more is a clause, and no item's name
MAX_LATIN_NAME = 72
MAX_SEAMLESS_NAME = 36
MAX_PARTY_NAME = 26
MAX_PARTIES = 2
GENERIC_NAME = 8  # characters: 注册资本 says little without its party
TAIL_REACH = 24  # characters at a name's end that are searched for words to cut
_BREAKS = (Kind.STOP, Kind.COMMA, Kind.COLON, Kind.PARTS, Kind.WHOLE_OF, Kind.CONTRAST)


class Phrase(NamedTuple):
    """Some words, folded and as printed, index for index."""

    folded: str = ""
    printed: str = ""

    def __bool__(self) -> bool:
        return any(map(str.isalnum, self.folded))

    def cut(self, start: int, stop: int | None = None) -> "Phrase":
        return Phrase(self.folded[start:stop], self.printed[start:stop])


@dataclass(frozen=True, slots=True)
class Name:
    path: tuple[str, ...] = ()  # outermost first; empty where the clause gives another measure of the last item
    measure: str = ""
    subject: tuple[str, ...] = ()  # what the words further back are about, for an item that has no name of its own
    entity: str = ""  # 本集团 or "Company", where the sentence gives the amount for each
    only_qualifies: bool = False  # "and $8 million for Birch" goes on with the subject before it


class Namer:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.grammar = text.grammar
        self.limit = MAX_CHINESE_NAME if text.grammar.is_chinese else MAX_LATIN_NAME

    def name(self, clause: Clause) -> Name:
        *earlier, own = self.pieces(clause.before)
        item = self.trim(self._nearest_noun(own))
        qualifier = self._qualifier(clause, is_needed=not item and clause.has(Kind.STOP))
        is_ratio = clause.series[0].quantity == "ratio"
        name_follows = bool(qualifier and self.grammar.name_follows.match(self.phrase(clause.after[:2]).folded))
        if is_ratio or (self.grammar.secondary.fullmatch(item.folded) and not name_follows):
            return Name((), self._shorten(item or qualifier, not item).printed, self._subject(earlier))
        item, measure = self.split_measure(item)
        if not item and name_follows:
            item, qualifier = qualifier, Phrase()
        if not item and not qualifier:
            return Name((), measure, self._subject(earlier))
        path = (*self._outer_names(item, earlier), self._shorten(item).printed, self._shorten(qualifier, True).printed)
        labels = [label for label in dict.fromkeys(path) if label]
        labels = [label for label in labels if not any(label != other and label in other for other in labels)]
        return Name(tuple(labels), measure, only_qualifies=not item and len(labels) == 1)

    def heading(self, tokens: list[Token]) -> str:
        """The words before the colon that opens a list: 前五名欠款单位：甲公司100万元，…"""
        opening = list(takewhile(lambda token: token.kind is not Kind.AMOUNT, tokens))
        colons = [index for index, token in enumerate(opening) if token.kind is Kind.COLON]
        if not colons or not self.trim(self._timeless(opening[colons[-1] + 1 :])):
            return ""
        words = self.trim(self.pieces(opening[: colons[-1]])[-1])
        if any(token.kind is Kind.STOP for token in tokens) and not self.grammar.list_heading.search(words.folded):
            return ""  # it may head only the sentence's first part
        return "" if self.grammar.idle.match(words.folded) or len(words.folded) > self.limit else words.printed

    def words_around(self, clause: Clause) -> str:
        return f"{self.pieces(clause.before)[-1].folded}|{self.pieces(clause.after)[0].folded}"

    def list_labels(self, items: list[Phrase]) -> tuple[str, list[str]]:
        """The words that lead up to a list, and a label for each of its items."""
        first = self.trim(items[0]) or items[0]
        leads = list(self.grammar.before_list.finditer(first.folded, 0, len(first.folded) - self.limit // 10))
        shared, first = (first.cut(0, leads[-1].start()), first.cut(leads[-1].end())) if leads else (Phrase(), first)
        tails = [self._strip(item, self.grammar.name_lead) or item for item in items[1:]]
        labels = [self._shorten(self.trim(first) or first), *(self._shorten(item, keep_start=True) for item in tails)]
        return self._shorten(self.trim(shared)).printed, [label.printed.strip() for label in labels]

    def _outer_names(self, item: Phrase, earlier: list[Phrase]) -> list[str]:
        """The parties that shortening would lose, or the subject that an item's own words leave out."""
        if parties := self.parties(item):
            return parties if len(item.folded) > self.limit else []
        if self.grammar.is_chinese and len(item.folded) > self.limit:
            head = self.trim(item.cut(0, item.folded.rfind(self._tail(item).folded)))
            return [head.printed] if 1 < len(head.folded) <= self.limit else []
        if not item or self.grammar.needs_subject.match(item.folded):
            return list(self._subject(earlier))
        return [self._party_before(earlier)] if len(item.folded) <= GENERIC_NAME else []

    def _party_before(self, pieces: list[Phrase]) -> str:
        telling = (piece for piece in reversed(pieces) if not self.grammar.idle.match(self.trim(piece).folded))
        return next((party for piece in telling for party in self.parties(piece)), "")

    def _subject(self, pieces: list[Phrase]) -> tuple[str, ...]:
        topics = [topic for topic in map(self.trim, pieces) if topic and not self.grammar.idle.match(topic.folded)]
        if not topics:
            return ()
        party, topic = self._party_before(pieces), self._shorten(topics[-1 if self.grammar.is_chinese else 0]).printed
        return (topic,) if party in topic else (party, topic)

    def phrase(self, tokens: list[Token]) -> Phrase:
        folded, printed, _ = self.text
        return Phrase(
            "".join([folded[token.start : token.end] for token in tokens]),
            "".join([printed[token.start : token.end] for token in tokens]),
        )

    def pieces(self, tokens: list[Token]) -> list[Phrase]:
        """The phrases between commas and the like, less their times. A colon joins a name to its amount."""
        groups: list[list[Token]] = [[]]
        for index, token in enumerate(tokens):
            if token.kind not in _BREAKS or self._lists_names(tokens, index):
                groups[-1].append(token)
            elif token.kind is not Kind.COLON or self.trim(self._timeless(tokens[index + 1 :])):
                groups.append([])
        return [self._timeless(group) for group in groups]

    def _lists_names(self, tokens: list[Token], index: int) -> bool:
        """The comma of "land, buildings and equipment"."""
        token = tokens[index]
        if token.kind is not Kind.COMMA or index == 0 or tokens[index - 1].kind is not Kind.WORDS:
            return False
        if self.grammar.idle.match(self.trim(self.phrase(tokens[index - 1 : index])).folded):
            return False
        return self.grammar.list_goes_on.match(self.text.folded, token.end, tokens[-1].end) is not None

    def _timeless(self, tokens: list[Token]) -> Phrase:
        """A time stays only as a word in the middle of a Chinese name: 归集的期末余额前五名."""
        kept: list[Token] = []
        for index, token in enumerate(tokens):
            if token.kind is Kind.TIME:
                is_word = self.grammar.time_word.fullmatch(self.text.folded, token.start, token.end)
                if not (is_word and self.trim(self.phrase(kept)) and self.trim(self.phrase(tokens[index + 1 :]))):
                    continue
            elif token.kind is Kind.AND and index and tokens[index - 1].kind is Kind.TIME:
                continue
            if token.kind is not Kind.RESPECTIVELY or self.grammar.is_chinese:
                kept.append(token)
        return self.phrase(kept)

    def trim(self, phrase: Phrase) -> Phrase:
        """Without the subject and the linking words."""
        phrase = self._strip(phrase, self.grammar.name_lead)
        verbs = [match for match in self.grammar.empty_verb.finditer(phrase.folded) if phrase.cut(match.end())]
        return self.trim(phrase.cut(verbs[-1].end())) if verbs else phrase

    def _strip(self, phrase: Phrase, lead: re.Pattern[str]) -> Phrase:
        text, start, stop = phrase.folded, 0, len(phrase.folded)
        while (match := lead.match(text, start)) and match.end() > start:
            start = match.end()
        while (match := self.grammar.name_tail.search(text, max(stop - TAIL_REACH, start), stop)) and match[0]:
            stop = match.start()
        return phrase.cut(start, stop)

    def _qualifier(self, clause: Clause, is_needed: bool) -> Phrase:
        """What the words after an amount say of it."""
        if not clause.after:
            return Phrase()
        first, *later = self.pieces(self._past_respectively(clause.after))
        if not first and later and self.grammar.explanation.match(later[0].folded):
            first = later[0]
        elif clause.shares_after and not is_needed and not self.grammar.name_follows.match(first.folded):
            return Phrase()
        first = self._strip(first, self.grammar.qualifier_lead)
        if end := self.grammar.qualifier_end.search(first.folded):
            first = self._strip(first.cut(0, end.start()), self.grammar.qualifier_lead)
        return first if self.grammar.telling.search(first.folded) else Phrase()

    def _past_respectively(self, tokens: list[Token]) -> list[Token]:
        """The name in "$5 and $4, respectively, of unrecognized cost" follows as if nothing stood between."""
        end = next((at for at, token in enumerate(tokens) if token.kind is Kind.WORDS and self.phrase([token])), 0)
        is_skipped = any(token.kind is Kind.RESPECTIVELY for token in tokens[:end])
        is_name = is_skipped and self.grammar.name_follows.match(self.phrase(tokens[end:]).folded)
        return tokens[end:] if is_name else tokens

    def split_measure(self, item: Phrase) -> tuple[Phrase, str]:
        match = self.grammar.measure.search(item.folded)
        if match is None:
            return item, ""
        return self.trim(item.cut(0, match.start())), self._strip(
            item.cut(*match.span()), self.grammar.qualifier_lead
        ).printed

    def parties(self, phrase: Phrase) -> list[str]:
        found = []
        for match in self.grammar.party.finditer(phrase.folded if self.grammar.is_chinese else phrase.printed):
            party = phrase.cut(*match.span())
            leads = list(self.grammar.before_party.finditer(party.folded, 0, len(party.folded) - 4))
            party = party.cut(leads[-1].end() if leads else 0)
            if not self.grammar.not_a_party.fullmatch(party.folded) and len(party.folded) <= max(
                self.limit, MAX_PARTY_NAME
            ):
                found.append(party.printed)
        return found[:MAX_PARTIES]

    def _tail(self, phrase: Phrase) -> Phrase:
        """As much of a long Chinese name's end as fits, from a 的 if there is one."""
        length = len(phrase.folded)
        floor = max(length - MAX_SEAMLESS_NAME, 0)
        seams = list(self.grammar.name_seam.finditer(phrase.folded, floor, length - 2))
        whole = [seam.end() for seam in seams if self.grammar.name_follows.match(seam[0])]
        fitting = [start for start in whole or [seam.end() for seam in seams] if length - start <= self.limit]
        return self.trim(phrase.cut(next(iter(fitting or whole[-1:]), floor))) or phrase.cut(length - self.limit)

    def _nearest_noun(self, own: Phrase) -> Phrase:
        """In "the deal resulted in a gain of $5", the name is the noun phrase just before the "of"."""
        if not self.grammar.noun_link.search(own.folded[-TAIL_REACH:]):
            return own
        starts = [match.end() for match in self.grammar.before_noun.finditer(own.folded)]
        nouns = [noun for start in starts if self._is_name(noun := own.cut(start))]
        return nouns[-1] if nouns else own

    def _is_name(self, phrase: Phrase) -> bool:
        item, _ = self.split_measure(self.trim(phrase))
        return bool(item) and not self.grammar.secondary.fullmatch(item.folded)

    def _shorten(self, phrase: Phrase, keep_start: bool = False) -> Phrase:
        """A Chinese name has its head noun last, and an English one first."""
        if not keep_start and (actor := self.grammar.actor.match(phrase.folded)):
            phrase = phrase.cut(actor.end())
        length = len(phrase.folded)
        if length <= self.limit:
            return phrase if phrase else Phrase()
        if self.grammar.is_chinese and not (keep_start and not self.grammar.name_follows.search(phrase.folded)):
            return self._tail(phrase)
        ends = [match.start() for match in self.grammar.name_seam.finditer(phrase.folded, self.limit // 4)]
        space = phrase.folded.rfind(" ", 0, self.limit)
        end = max((end for end in ends if end <= self.limit), default=space if space > 0 else self.limit)
        return self._strip(phrase.cut(0, end), self.grammar.name_lead)
