"""Name what a clause's amounts are of: an item, perhaps with its party and a qualifier, and a measure."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from finnote_pipeline.prose.clauses import Clause
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.tokens import Kind, Token

MAX_CHINESE_NAME = 20
MAX_LATIN_NAME = 64
MAX_PARTIES = 2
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
    subject: str = ""  # the party or topic of the clause before, for an item that has no name of its own


class Namer:
    def __init__(self, folded: str, printed: str, grammar: Grammar) -> None:
        self.sentence = Phrase(folded, printed)
        self.grammar = grammar
        self.limit = MAX_CHINESE_NAME if grammar.is_chinese else MAX_LATIN_NAME

    def name(self, clause: Clause) -> Name:
        *earlier, own = self.pieces(clause.before)
        item = self.trim(own)
        qualifier = self.qualifier(clause.after)
        if self._is_secondary(item, clause) and not self._names_another(qualifier, clause):
            return Name((), self.shorten(item).printed, self._subject(earlier))
        item, measure = self.split_measure(item)
        if not item and qualifier and self._names_another(qualifier, clause):
            item, qualifier = qualifier, Phrase()
        if not item and not qualifier:
            return Name((), measure, self._subject(earlier))
        parties = self.parties(item) if len(item.folded) > self.limit else []
        if not self.parties(item):
            parties = next((found[:1] for piece in reversed(earlier) if (found := self.parties(piece))), [])
        if not item and not parties and (subject := self._subject(earlier)):
            parties = [subject]
        path = (*parties, self.shorten(item).printed, self.shorten(qualifier, keep_start=True).printed)
        return Name(tuple(dict.fromkeys(filter(None, path))), measure)

    def _is_secondary(self, item: Phrase, clause: Clause) -> bool:
        return clause.series[0].quantity == "ratio" or self.grammar.secondary.fullmatch(item.folded) is not None

    def _names_another(self, qualifier: Phrase, clause: Clause) -> bool:
        """Whether the item's name follows its amount: 账面价值100元的设备, $5 million of debt."""
        joined = clause.after and self.grammar.name_follows.match(self.phrase(clause.after[:2]).folded)
        return bool(qualifier and joined) and clause.series[0].quantity != "ratio"

    def _subject(self, pieces: list[Phrase]) -> str:
        for piece in reversed(pieces):
            if parties := self.parties(piece):
                return parties[0]
        topics = [
            topic for piece in pieces if (topic := self.trim(piece)) and not self.grammar.idle.match(topic.folded)
        ]
        return self.shorten(topics[-1]).printed if topics else ""

    def phrase(self, tokens: list[Token]) -> Phrase:
        folded, printed = self.sentence
        return Phrase(
            "".join([folded[token.start : token.end] for token in tokens]),
            "".join([printed[token.start : token.end] for token in tokens]),
        )

    def pieces(self, tokens: list[Token]) -> list[Phrase]:
        """The phrases between commas and the like, less the times at their ends. A colon joins a name to its amount."""
        groups: list[list[Token]] = [[]]
        for index, token in enumerate(tokens):
            if token.kind not in _BREAKS or self._lists_names(tokens, index):
                groups[-1].append(token)
            elif token.kind is not Kind.COLON or self.trim(self._timeless(tokens[index + 1 :])):
                groups.append([])
        return [self._timeless(group) for group in groups]

    def _lists_names(self, tokens: list[Token], index: int) -> bool:
        """The comma of "cash, cash equivalents and securities"."""
        token = tokens[index]
        if token.kind is not Kind.COMMA or index == 0 or tokens[index - 1].kind is not Kind.WORDS:
            return False
        return self.grammar.list_goes_on.match(self.sentence.folded, token.end, tokens[-1].end) is not None

    def _timeless(self, tokens: list[Token]) -> Phrase:
        """The words around the times, which are kept only in the middle of a name."""
        runs: list[list[Token]] = [[]]
        for token in tokens:
            if token.kind is Kind.TIME:
                runs += [[token], []]
            elif token.kind is not Kind.RESPECTIVELY or self.grammar.is_chinese:
                runs[-1].append(token)
        if len(runs) == 1:
            return self.phrase(runs[0])
        named = [index for index in range(0, len(runs), 2) if self.trim(self.phrase(runs[index]))]
        if not named:
            return self.phrase(runs[-1])
        if not self.grammar.is_chinese or self.grammar.only_a_subject.fullmatch(self.phrase(runs[named[0]]).folded):
            runs[1::2] = [[] for _ in runs[1::2]]
        return self.phrase([token for run in runs[named[0] : named[-1] + 1] for token in run])

    def trim(self, phrase: Phrase) -> Phrase:
        """Without the subject and the linking words."""
        if lead := self.grammar.name_lead.match(phrase.folded):
            phrase = phrase.cut(lead.end())
        while (tail := self.grammar.name_tail.search(phrase.folded, max(len(phrase.folded) - 24, 0))) and tail[0]:
            phrase = phrase.cut(0, tail.start())
        verbs = [match for match in self.grammar.empty_verb.finditer(phrase.folded) if phrase.cut(match.end())]
        return self.trim(phrase.cut(verbs[-1].end())) if verbs else phrase

    def qualifier(self, tokens: list[Token]) -> Phrase:
        """What the words after an amount say of it."""
        if not tokens:
            return Phrase()
        first, *later = self.pieces(tokens)
        if not first and later and self.grammar.explanation.match(later[0].folded):
            first = later[0]
        if lead := self.grammar.qualifier_lead.match(first.folded):
            first = first.cut(lead.end())
        if end := self.grammar.qualifier_end.search(first.folded):
            first = first.cut(0, end.start())
        while (tail := self.grammar.name_tail.search(first.folded, max(len(first.folded) - 24, 0))) and tail[0]:
            first = first.cut(0, tail.start())
        return first if first else Phrase()

    def split_measure(self, item: Phrase) -> tuple[Phrase, str]:
        match = self.grammar.measure.search(item.folded)
        if match is None:
            return item, ""
        rest = item.cut(0, match.start()) if match.start() else item.cut(match.end())
        return self.trim(rest), self.trim(item.cut(*match.span())).printed or item.printed[slice(*match.span())].strip()

    def parties(self, phrase: Phrase) -> list[str]:
        found = []
        for match in self.grammar.party.finditer(phrase.folded):
            party = phrase.cut(*match.span())
            leads = list(self.grammar.before_party.finditer(party.folded, 0, len(party.folded) - 4))
            party = party.cut(leads[-1].end() if leads else 0)
            if not self.grammar.not_a_party.fullmatch(party.folded) and len(party.folded) <= self.limit + 6:
                found.append(party.printed)
        return found[:MAX_PARTIES]

    def shorten(self, phrase: Phrase, keep_start: bool = False) -> Phrase:
        """A Chinese name has its head noun last, and an English one first."""
        if not phrase:
            return Phrase()
        length = len(phrase.folded)
        if length <= self.limit:
            return phrase
        if self.grammar.is_chinese and not (keep_start and "的" not in phrase.folded):
            starts = [match.end() for match in self.grammar.name_seam.finditer(phrase.folded, length - self.limit - 1)]
            whole = [start for start in starts if phrase.folded[start - 1] in "的之" and start < length - 1]
            start = next(iter(whole or starts), length - self.limit)
            return self.trim(phrase.cut(start)) or phrase.cut(length - self.limit)
        ends = [match.start() for match in self.grammar.name_seam.finditer(phrase.folded, 1, self.limit + 8)]
        ends = [end for end in ends if self.limit / 4 < end <= self.limit]
        space = phrase.folded.rfind(" ", 0, self.limit)
        return phrase.cut(0, ends[-1] if ends else space if space > 0 else self.limit)

    def items(self, phrase: Phrase, count: int) -> list[Phrase] | None:
        """A phrase as a list of so many names, if its commas and conjunctions give exactly one such reading."""
        joints = list(self.grammar.item_joint.finditer(phrase.folded))
        joints = [joint for joint in joints if not _is_bracketed(phrase.folded, joint.start())]
        if len(joints) >= count:
            joints = _main_joints(joints, count - 1, self.grammar)
        if len(joints) != count - 1:
            return None
        edges = [0, *(edge for joint in joints for edge in joint.span()), len(phrase.folded)]
        items = [self.trim(phrase.cut(start, stop)) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
        return items if all(items) else None


def _is_bracketed(text: str, index: int) -> bool:
    return text.count("(", 0, index) > text.count(")", 0, index) or text.count("“", 0, index) > text.count(
        "”", 0, index
    )


def _main_joints(joints: list[re.Match[str]], count: int, grammar: Grammar) -> list[re.Match[str]]:
    """Of too many joints, the commas with the conjunction that closes their list."""
    commas = [joint for joint in joints if grammar.item_comma.match(joint[0])]
    if len(commas) == count:
        return commas
    later = [joint for joint in joints if not commas or joint.start() > commas[-1].start()]
    if len(commas) == count - 1 and len(later) == 1:
        return [*commas, *later]
    return []
