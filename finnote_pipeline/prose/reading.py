"""Give each amount of a sentence its item, measure and time."""

from dataclasses import replace

from finnote_pipeline.prose.asides import AsideReader, as_equivalent
from finnote_pipeline.prose.clauses import Clause, parse_clauses
from finnote_pipeline.prose.dating import ClauseTime, Dater
from finnote_pipeline.prose.mentions import AMBIGUOUS, Item, Mention
from finnote_pipeline.prose.names import Name, Namer
from finnote_pipeline.prose.pairing import is_paired, mentions_list, pair_names
from finnote_pipeline.prose.times import Calendar, When
from finnote_pipeline.prose.tokens import Kind, Text, Token
from finnote_pipeline.semantics.scope import named_scope


class SentenceReader:
    """Walks the clauses once. Each may go on with the item before it, or open or close a list of parts."""

    def __init__(self, text: Text, calendar: Calendar, fallback: tuple[str, ...]) -> None:
        self.text = text
        self.grammar = text.grammar
        self.fallback = fallback  # names an amount that the sentence does not
        self.namer = Namer(text)
        self.dater = Dater(text, calendar)
        self.mentions: list[Mention] = []
        self.asides = AsideReader(text, self.namer, self.dater, self.mentions)
        self.last: list[Mention] = []  # the series before this one
        self.first: list[Mention] = []  # the series that opens this part of the sentence
        self.total: list[Mention] = []  # the series whose parts are being listed
        self.parts_are_items = False  # they are numbered or follow a colon, so a semicolon does not end them

    def read(self, tokens: list[Token], inherited: list[When]) -> list[Mention]:
        clauses = parse_clauses(self.dater.roles.without_other_times(tokens), self.text)
        for clause, time in zip(clauses, self.dater.date(clauses, inherited), strict=True):
            self._follow_parts(clause)
            series = self._read_clause(clause, time)
            for mention in series:
                self.asides.add(mention)
            if clause.series[0].quantity != "ratio":
                self.last = series
                self.first = series if clause.has(Kind.STOP) or not self.first else self.first
        return self.mentions

    def _read_clause(self, clause: Clause, time: ClauseTime) -> list[Mention]:
        count = len(clause.series)
        if clause.has(Kind.EQUIVALENT) and len(self.last) == count:
            pairs = zip(clause.series, self.last, strict=True)
            return [as_equivalent(amount, clause, twin, self.text) for amount, twin in pairs]
        name = self.namer.name(clause)
        if self._closes_roll_forward(clause, name):
            self.last = self.first
        elif clause.series[0].quantity == "ratio" and len(self.last) < count:
            self.last = self._each_item(count) or self.last
        by_time = count > 1 and len(time.whens) == count and not clause.range_word
        one_item = by_time or bool(clause.range_word) or count == 1
        names = [name] * count if one_item else self._names(clause, name, time.single)
        is_doubtful = time.is_doubtful or names is None or (len(time.whens) > 1 and not one_item)
        names = names or [name] * count
        items, words = self._items(clause, names, one_item), self.namer.words_around(clause)
        series = []
        for index, (amount, item, own) in enumerate(zip(clause.series, items, names, strict=True)):
            mention = Mention(amount, item, own.measure, time.whens[index] if by_time else time.single, words)
            if earlier := next((other for other in self.last if other.item is item), None):
                mention.is_primary = earlier.is_primary and not own.measure
                mention.measure = own.measure or earlier.measure
                if mention.when and earlier.when and not (own.measure or mention.when.nature or mention.when.is_event):
                    mention.when = replace(mention.when, nature=earlier.when.nature)
                mention.words = words if own.measure else earlier.words + words
            if clause.range_word and index:
                mention.measure = f"{mention.measure} {clause.range_word}".strip()
            mention.scope = None if own is name else named_scope("".join(own.path[-1:]))
            mention.doubt = AMBIGUOUS if is_doubtful else ""
            series.append(mention)
        return series

    def _closes_roll_forward(self, clause: Clause, name: Name) -> bool:
        """In 年初借款10元，本年偿还4元，年末余额6元 the balance is the first item's."""
        if name.path or not self.last or self.total or clause.has(Kind.STOP):
            return False
        moved = self.grammar.movement.search(self.last[0].words) is not None
        return moved and self.grammar.balance.search(name.measure) is not None

    def _each_item(self, count: int) -> list[Mention]:
        """The items that 分别占… goes back over, though each had a clause of its own. Their total may precede them."""
        since = self.mentions[self.mentions.index(self.first[0]) :] if self.first else []
        items = [mention for mention in since if mention.is_primary and mention.twin is None]
        return items[-count:] if len(items) - count in (0, 1) else []

    def _follow_parts(self, clause: Clause) -> None:
        """Open a list of parts at "of which", and close it where the sentence moves on."""
        before = self.text.folded[clause.before[0].start : clause.series[0].start] if clause.before else ""
        announces = clause.has(Kind.WHOLE_OF) or clause.has(Kind.PARTS)
        if announces and self.last and self.last[0].amount.quantity == clause.series[0].quantity:
            self.total = self.last
            self.parts_are_items = self.grammar.list_of_items.search(before) is not None
            self.total[0].item.is_complete = clause.has(Kind.WHOLE_OF)
        elif clause.has(Kind.STOP):
            self.total = self.total if self.parts_are_items else []
        elif clause.has(Kind.CONTRAST) or self.grammar.new_subject.search(before):
            self.total = []
        if self.total and self.total is not self.last and self.grammar.remainder.search(before):
            self.total[0].item.is_complete = True

    def _names(self, clause: Clause, name: Name, when: When | None) -> list[Name] | None:
        """None where the sentence pairs its amounts with something that cannot be made out."""
        count = len(clause.series)
        repeats_items = len({mention.item for mention in self.last}) == count and self.total is not self.last
        if repeats_items and not name.path:
            return [name] * count
        if names := pair_names(clause, name, self.namer):
            return names
        if self.total is self.last and len(self.total) == count:
            return [name] * count  # a part of each
        if not is_paired(clause):
            # English often leaves "respectively" unsaid, and then the amounts are most likely of several periods.
            return [name] * count if self.grammar.is_chinese or (when and when.is_event) else None
        if repeats_items:
            return [Name((), "".join(name.path[-1:]) + name.measure)] * count
        is_alike = self.grammar.is_chinese and when and not when.is_relative and not mentions_list(clause, self.namer)
        return [name] * count if is_alike else None  # several bonds of one kind, on one day

    def _items(self, clause: Clause, names: list[Name], one_item: bool) -> list[Item]:
        name, count = names[0], len(names)
        earlier = [mention.item for mention in self.last]
        starts_part = self.total is self.last and clause.series[0].quantity != "ratio"
        moves_on = bool(name.subject) and (clause.has(Kind.STOP) or not self.grammar.is_chinese)
        if earlier and not name.path and (clause.series[0].quantity == "ratio" or not (moves_on or starts_part)):
            return earlier if len(earlier) == count else [earlier[-1]] * count
        parent = self.total[0].item if self.total else None
        unnamed = name.subject or ((name.measure,) if parent and name.measure else self.fallback)
        if name.only_qualifies and earlier and earlier[-1].parent is parent:
            names = [replace(own, path=(*earlier[-1].path[:-1][:1], *own.path)) for own in names]
        if one_item:
            return [Item(names[0].path or unnamed, parent)] * count
        parents = earlier if starts_part and len(earlier) == count and names[0] == names[-1] else [parent] * count
        return [Item(own.path or unnamed, total) for own, total in zip(names, parents, strict=True)]
