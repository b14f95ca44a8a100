"""Give each amount of a sentence its item, measure and time."""

import re
from dataclasses import replace
from itertools import takewhile

from finnote_pipeline.meaning.scope import named_scope
from finnote_pipeline.prose.asides import AsideReader, as_equivalent
from finnote_pipeline.prose.clauses import Clause, parse_clauses
from finnote_pipeline.prose.dating import ClauseTime, Dater
from finnote_pipeline.prose.mentions import AMBIGUOUS, HiddenRow, Mention
from finnote_pipeline.prose.names import Name, Namer
from finnote_pipeline.prose.pairing import is_paired, mentions_list, pair_names
from finnote_pipeline.prose.parts import PartsList
from finnote_pipeline.prose.times import TimeReader, When
from finnote_pipeline.prose.tokens import Kind, Text, Token


class SentenceReader:
    """Walks the clauses once. Each names a new item, or gives another measure or period of the one before."""

    def __init__(self, text: Text, tokens: list[Token], time_reader: TimeReader, fallback: tuple[str, ...]) -> None:
        self.text = text
        self.grammar = text.grammar
        self.fallback = fallback  # names an amount that the sentence does not
        self.namer = Namer(text)
        self.dater = Dater(text, time_reader)
        self.clauses = parse_clauses(self.dater.roles.without_other_times(tokens), text)
        self.parts = PartsList(text, self.clauses)
        self.mentions: list[Mention] = []
        self.asides = AsideReader(text, self.namer, self.dater, self.mentions)
        self.last: list[Mention] = []  # the series before this one
        self.recent: list[list[Mention]] = []  # the series that named an item, since the last semicolon

    def read(self, inherited: list[When]) -> list[Mention]:
        for clause, time in zip(self.clauses, self.dater.date(self.clauses, inherited), strict=True):
            self.parts.enter(clause, self.recent)
            series = self._read_clause(clause, time)
            for mention in series:
                self.asides.add(mention)
            if clause.series[0].quantity != "ratio":
                self.last = series
                if series[0].is_primary or not self.recent:
                    self.recent = [series] if clause.has(Kind.STOP) else [*self.recent, series]
        return self.mentions

    def _read_clause(self, clause: Clause, time: ClauseTime) -> list[Mention]:
        count = len(clause.series)
        if len(self.last) == count and self._is_equivalent(clause):
            pairs = zip(clause.series, self.last, strict=True)
            return [as_equivalent(amount, clause, twin, self.text) for amount, twin in pairs]
        name, words = self.namer.name(clause), self.namer.words_around(clause)
        name = self._of_parent(name, clause) or name
        self.last = self._refers_to(clause, name)
        by_time = count > 1 and len(time.whens) == count and not clause.range_word
        one_item = by_time or bool(clause.range_word) or count == 1
        names = [name] * count if one_item else self._names(clause, name, time.single)
        doubt = AMBIGUOUS if time.is_doubtful or names is None or (len(time.whens) > 1 and not one_item) else ""
        names = names or [name] * count
        items = self._items(clause, names, one_item)
        series = []
        for index, (amount, item, own) in enumerate(zip(clause.series, items, names, strict=True)):
            when = time.whens[index] if by_time else time.single
            mention = Mention(amount, item, own.measure, when, words, doubt=doubt)
            if earlier := next((other for other in self.last if other.item is item), None):
                _go_on_from(earlier, mention)
            if clause.range_word and index:
                mention.measure = f"{mention.measure} {clause.range_word}".strip()
            mention.scope = named_scope(own.entity)
            series.append(mention)
        return series

    def _is_equivalent(self, clause: Clause) -> bool:
        """折合 after a name of its own gives a new item's amount, not the last one's in another currency."""
        words = list(takewhile(lambda token: token.kind is not Kind.EQUIVALENT, clause.before))
        return len(words) < len(clause.before) and not self.namer.trim(self.namer.pieces(words)[-1])

    def _of_parent(self, name: Name, clause: Clause) -> Name | None:
        """本集团…100元；本行…90元 says the same thing of the group and then of its parent."""
        own = self.namer.pieces(clause.before)[-1]
        subject = self.grammar.parent_alone.match(own.folded)
        if subject is None:
            return None
        for mention in self.mentions:
            if self.grammar.group_alone.match(mention.words) and name.path in ((), mention.item.path):
                entity = own.printed[slice(*subject.span(1))]
                return Name((*mention.item.path, entity), name.measure or mention.measure, entity=entity)
        return None

    def _refers_to(self, clause: Clause, name: Name) -> list[Mention]:
        """The amounts whose items a clause with no name of its own speaks of. Mostly they are the last."""
        if self.parts.is_first:
            return self.parts.total
        if name.path or not self.recent or clause.has(Kind.STOP):
            return self.last
        count, items = len(clause.series), [mention for series in self.recent for mention in series]
        if clause.series[0].quantity == "ratio" and len(self.last) < count and len(items) - count in (0, 1):
            return items[-count:]  # 分别占… goes back over items that each had a clause, perhaps after their total
        has_moved = not self.parts.total and self.grammar.movement.search(self.last[0].words)
        if has_moved and self.grammar.balance.search(name.measure):
            return self.recent[0]  # 年初借款10元，本年偿还4元，年末余额6元
        return self.last

    def _names(self, clause: Clause, name: Name, when: When | None) -> list[Name] | None:
        """None where the sentence pairs its amounts with something that cannot be made out."""
        count = len(clause.series)
        follows_items = len({mention.item for mention in self.last}) == count
        if follows_items and not name.path and not self.parts.is_first:
            return [name] * count
        if names := pair_names(clause, name, self.namer) or self._coming_years(name, count):
            return names
        if follows_items and self.parts.is_first:
            return [name] * count  # a part of each
        if not is_paired(clause):
            # English often leaves "respectively" unsaid, and then the amounts are most likely of several periods.
            return [name] * count if self.grammar.is_chinese or (when and when.is_event) else None
        if follows_items:
            return [Name((), "".join(name.path[-1:]) + name.measure)] * count
        is_alike = self.grammar.is_chinese and when and not when.is_relative and not mentions_list(clause, self.namer)
        return [name] * count if is_alike else None  # several bonds of one kind, on one day

    def _coming_years(self, name: Name, count: int) -> list[Name] | None:
        """ "For 2025, 2026 and thereafter", or "2025 through 2029", names what falls due."""
        this_year = self.dater.time_reader.current.end.year
        found = self.grammar.coming_years.search(self.text.folded)
        labels = re.findall(r"\d{4}|[a-z]{5,}$", found[0]) if found else []
        if found and len(labels) == 2 and count > 2 and labels[1].isdigit():
            labels = [str(year) for year in range(int(labels[0]), int(labels[1]) + 1)]
        if len(labels) != count or int(labels[0]) < this_year:
            return None
        return [Name((*name.path, label), name.measure) for label in labels]

    def _items(self, clause: Clause, names: list[Name], one_item: bool) -> list[HiddenRow]:
        name, count, parent = names[0], len(names), self.parts.parent
        earlier = [mention.item for mention in self.last]
        is_next_part = self.parts.is_first or (self.parts.is_itemised and parent)
        moves_on = is_next_part or (name.subject and (clause.has(Kind.STOP) or not self.grammar.is_chinese))
        if earlier and not name.path and (clause.series[0].quantity == "ratio" or not moves_on):
            return earlier if len(earlier) == count else [earlier[-1]] * count
        outer: tuple[str, ...] = ()
        if self.parts.is_detail:
            outer = next((s[0].item.path[-1:] for s in reversed(self.recent) if s[0].item.parent), ())
        elif name.only_qualifies and earlier and earlier[-1].parent is parent and not self.parts.is_first:
            outer = earlier[-1].path[:-1][:1]
        unnamed = name.subject or ((name.measure,) if parent and name.measure else self.fallback)
        if one_item:
            return [HiddenRow((*outer, *(name.path or unnamed)), parent)] * count
        is_part_of_each = self.parts.is_first and len(earlier) == count and name == names[-1]
        parents = list[HiddenRow | None](earlier) if is_part_of_each else [parent] * count
        return [HiddenRow((*outer, *(own.path or unnamed)), total) for own, total in zip(names, parents, strict=True)]


def _go_on_from(earlier: Mention, mention: Mention) -> None:
    """Another amount of the same item is a further measure if it names one, and otherwise the same at another time."""
    mention.is_primary = earlier.is_primary and not mention.measure
    if not mention.measure:
        mention.measure, mention.words = earlier.measure, earlier.words + mention.words
        if mention.when and earlier.when and not (mention.when.nature or mention.when.is_event):
            mention.when = replace(mention.when, nature=earlier.when.nature)
