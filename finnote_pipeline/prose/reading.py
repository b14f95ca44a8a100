"""Give each amount of a sentence its item, measure and period."""

from dataclasses import dataclass, field, replace

from finnote_pipeline.model.table import Scope
from finnote_pipeline.prose.clauses import Clause, ClauseParser
from finnote_pipeline.prose.dating import ClauseTime, date_clauses
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.names import Name, Namer, Phrase
from finnote_pipeline.prose.times import Calendar, When
from finnote_pipeline.prose.tokens import Amount, Kind, Token
from finnote_pipeline.semantics.scope import named_scope

AMBIGUOUS = "ambiguous pairing"


@dataclass(eq=False, slots=True)
class Item:
    """A row of the hidden table."""

    path: tuple[str, ...]
    parent: "Item | None" = None
    is_complete: bool = False  # the wording says that its parts are all there


@dataclass(eq=False, slots=True)
class Mention:
    amount: Amount
    item: Item
    measure: str
    when: When | None  # None if neither the sentence nor what leads up to it names a time
    words: str  # the folded words just before and after it, with "|" in its place
    is_primary: bool = True  # the item's first measure
    scope: Scope | None = None
    doubt: str = ""
    twin: "Mention | None" = None  # the amount that it is a comparative of, or the same as in another currency
    has_comparative: bool = False


@dataclass
class SentenceReader:
    folded: str
    printed: str
    grammar: Grammar
    calendar: Calendar
    fallback: tuple[str, ...]  # names an amount that the sentence does not
    mentions: list[Mention] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.parser = ClauseParser(self.folded, self.grammar)
        self.namer = Namer(self.folded, self.printed, self.grammar)
        self.last: list[Mention] = []  # the series before this one
        self.total: list[Mention] = []  # the series whose parts are being listed

    def read(self, tokens: list[Token], inherited: list[When]) -> list[Mention]:
        clauses = self.parser.parse(tokens)
        times = date_clauses(clauses, inherited, self.folded, self.printed, self.grammar, self.calendar)
        for clause, time in zip(clauses, times, strict=True):
            self._read_clause(clause, time)
        return self.mentions

    def _read_clause(self, clause: Clause, time: ClauseTime) -> None:
        self._follow_parts(clause)
        name, count = self.namer.name(clause), len(clause.series)
        by_time = count > 1 and len(time.whens) == count and not clause.is_range
        whens: list[When | None] = list(time.whens) if by_time else [time.single] * count
        names, doubt = ([name] * count, "") if by_time or count == 1 else self._pair_names(clause, name)
        if time.is_doubtful or (len(time.whens) > 1 and count > 1 and not by_time and not clause.is_range):
            doubt = AMBIGUOUS
        items = self._items(clause, names, by_time or clause.is_range)
        words = self._words_around(clause)
        series = [
            Mention(amount, item, own.measure, when, words, item not in [m.item for m in self.last], doubt=doubt)
            for amount, item, own, when in zip(clause.series, items, names, whens, strict=True)
        ]
        if clause.has(Kind.EQUIVALENT) and len(self.last) == count:
            series = [self._equivalent(mention, clause, twin) for mention, twin in zip(series, self.last, strict=True)]
        elif not name.path and not name.measure and len(self.last) in (1, count):
            for mention in series:
                if not mention.is_primary:
                    mention.measure, mention.is_primary = self.last[0].measure, self.last[0].is_primary
        for mention, own in zip(series, names, strict=True):
            mention.scope = named_scope(own.subject) if own is not name and own.subject else None
            self.mentions.append(mention)
            for aside in mention.amount.asides:
                self._read_aside(aside, mention)
        if any(mention.amount.quantity != "ratio" for mention in series):
            self.last = series

    def _words_around(self, clause: Clause) -> str:
        return f"{self.namer.pieces(clause.before)[-1].folded}|{self.namer.pieces(clause.after)[0].folded}"

    def _follow_parts(self, clause: Clause) -> None:
        """Open a list of parts at "of which", and close it where the sentence moves on."""
        kinds = [token.kind for token in clause.before]
        announces = Kind.WHOLE_OF in kinds or Kind.PARTS in kinds
        if announces and self.last and self.last[0].amount.quantity == clause.series[0].quantity:
            self.total = self.last
            listed = self.grammar.list_of_items.search(self.namer.phrase(clause.before).folded) is not None
            self.within_items = listed
            for mention in self.total:
                mention.item.is_complete = Kind.WHOLE_OF in kinds
        elif self.total and (Kind.CONTRAST in kinds or self._leaves_list(clause)):
            self.total = []
        if self.total and self.grammar.remainder.search(self.namer.pieces(clause.before)[-1].folded):
            self.total[0].item.is_complete = True

    def _leaves_list(self, clause: Clause) -> bool:
        if clause.has(Kind.STOP):
            return not self.within_items
        return self.grammar.new_subject.search(self.namer.phrase(clause.before).folded) is not None

    def _pair_names(self, clause: Clause, name: Name) -> tuple[list[Name], str]:
        """One name for each member of a series, from a list of as many items near it."""
        count = len(clause.series)
        if clause.is_range or (not name.path and len(self.last) == count):
            return [name] * count, ""
        *earlier, own = self.namer.pieces(clause.before)
        shared, measure = self.namer.split_measure(self.namer.trim(own))
        later = self.namer.pieces(clause.after)[0]
        paired = any(token.kind is Kind.RESPECTIVELY for token in (*clause.before, *clause.after))
        lists = [*self._lists_in(shared), *self._lists_in(later), *(earlier[::-1] if paired else ())]
        for phrase in lists:
            if items := self.namer.items(phrase, count):
                in_own = phrase.folded in own.folded
                outer = name.path[:1] if in_own and len(name.path) > 1 and name.path[0] not in phrase.printed else ()
                inner = () if in_own or not shared else (self.namer.shorten(shared).printed,)
                labels = [self.namer.shorten(item, keep_start=item is items[-1]).printed for item in items]
                return [Name((*outer, *inner, label), measure, label) for label in labels], ""
        if paired and len(self.last) == count and len({mention.item for mention in self.last}) == count:
            return [Name((), " ".join((*name.path[-1:], name.measure)).strip())] * count, ""
        listed = any(self.grammar.item_joint.search(phrase.folded) for phrase in lists[:2])
        return [name] * count, AMBIGUOUS if paired and (listed or not self.grammar.is_chinese) else ""

    def _lists_in(self, phrase: Phrase) -> list[Phrase]:
        """A phrase, or the sides of its 分别: the items may stand before it or after it."""
        if match := self.grammar.respectively.search(phrase.folded):
            return [phrase.cut(match.end()), phrase.cut(0, match.start())]
        return [phrase]

    def _items(self, clause: Clause, names: list[Name], one_item: bool) -> list[Item]:
        name, count = names[0], len(names)
        earlier = [mention.item for mention in self.last]
        starts_part = self.total is self.last and bool(self.total)
        moves_on = name.subject and (clause.has(Kind.STOP) or starts_part or not self.grammar.is_chinese)
        if not name.path and earlier and not moves_on and not (starts_part and clause.series[0].quantity != "ratio"):
            return earlier if len(earlier) == count else [earlier[-1]] * count
        parent = self.total[0].item if self.total else None
        unnamed = (name.subject,) if name.subject else (name.measure,) if parent and name.measure else self.fallback
        if one_item:
            return [Item(name.path or unnamed, parent)] * count
        return [Item(own.path or unnamed, parent) for own in names]

    def _equivalent(self, mention: Mention, clause: Clause, twin: Mention) -> Mention:
        word = self.namer.phrase([token for token in clause.before if token.kind is Kind.EQUIVALENT][-1:])
        measure = word.printed.strip(" ,，")
        return replace(twin, amount=mention.amount, measure=measure, is_primary=False, twin=twin)

    def _read_aside(self, tokens: list[Token], host: Mention) -> None:
        """A comparative, an equivalent in another currency, or a remark with amounts of its own."""
        clauses = self.parser.parse(tokens)
        times = date_clauses(clauses, [], self.folded, self.printed, self.grammar, self.calendar)
        groups: dict[When | None, list[tuple[Clause, Amount]]] = {}
        for clause, time in zip(clauses, times, strict=True):
            by_time = len(time.whens) == len(clause.series)
            for index, amount in enumerate(clause.series):
                groups.setdefault(time.whens[index] if by_time else time.single, []).append((clause, amount))
        open_mentions = [
            m for m in self.mentions if not m.has_comparative and (m.twin is None or m.when is m.twin.when)
        ]
        for when, members in groups.items():
            if when is None or when.is_event or (host.when and when.end == host.when.end and not when.is_year):
                self._read_remark(members, host, when)
            else:
                self._read_comparatives(members, open_mentions or [host], when)

    def _read_remark(self, members: list[tuple[Clause, Amount]], host: Mention, when: When | None) -> None:
        for clause, amount in members:
            name = self.namer.name(clause)
            mention = Mention(amount, host.item, name.measure, when or host.when, self._words_around(clause), False)
            scope = named_scope(self.namer.phrase(clause.before).printed)
            if scope:
                mention = replace(
                    host, amount=amount, scope=scope, item=Item((*host.item.path, scope_label(self, clause)))
                )
            elif clause.has(Kind.EQUIVALENT) or (not name.path and not name.measure and amount.quantity == "money"):
                mention = self._equivalent(mention, clause, host)
            elif name.path:
                is_part = clause.has(Kind.PARTS) or clause.has(Kind.WHOLE_OF)
                path = name.path if is_part else (*host.item.path[-1:], *name.path[-1:])
                mention.item, mention.is_primary = Item(path, host.item if is_part else None), True
            self.mentions.append(mention)
            for aside in amount.asides:
                self._read_aside(aside, mention)

    def _read_comparatives(self, members: list[tuple[Clause, Amount]], earlier: list[Mention], when: When) -> None:
        """The bracket's amounts repeat, in order, the last amounts of their kind before it."""
        kinds = {amount.quantity for _, amount in members} - {"nil"}
        alike = [m for m in earlier if not kinds or m.amount.quantity in (*kinds, "nil")] or earlier
        if (
            len(members) == 1
            and alike[-1].twin in alike
            and self._currency(members[0][1]) != self._currency(alike[-1].amount)
        ):
            alike = alike[:-1]
        twins = alike[-len(members) :]
        unmatched = len(twins) < len(members) or self._splits_series(twins[0], alike, members)
        twins = [twins[0]] * (len(members) - len(twins)) + twins
        for (clause, amount), twin in zip(members, twins, strict=True):
            own = (
                replace(self.calendar.in_year_of(twin.when, when), label=when.label)
                if self._shifts(twin, when)
                else when
            )
            mention = replace(twin, amount=amount, when=own, twin=twin, has_comparative=True)
            mention.doubt = AMBIGUOUS if unmatched else twin.doubt
            self.mentions.append(mention)
            for aside in amount.asides:
                self._read_remark([(c, a) for c in self.parser.parse(aside) for a in c.series], mention, None)
        for mention in alike:
            mention.has_comparative = True
            if mention in twins and (mention.when is None or mention.when.is_event or mention.when.end <= when.end):
                mention.when = self.calendar.current if when.end < self.calendar.current.end else mention.when

    def _shifts(self, twin: Mention, when: When) -> bool:
        return when.is_year and twin.when is not None and not twin.when.is_event and twin.when.nature == "flow"

    def _splits_series(self, first: Mention, alike: list[Mention], members: list[tuple[Clause, Amount]]) -> bool:
        """Whether the bracket has fewer amounts than the series that it follows."""
        index = alike.index(first)
        if index == 0 or all(amount.is_blank for _, amount in members) or first.twin is not None:
            return False
        return self.grammar.joint.fullmatch(self.folded, alike[index - 1].amount.end, first.amount.start) is not None

    def _currency(self, amount: Amount) -> str:
        match = self.grammar.currency.search(self.folded, amount.start, amount.end)
        return match[0][:1] if match else ""


def scope_label(reader: SentenceReader, clause: Clause) -> str:
    return reader.namer.phrase(clause.before).printed.strip(":： ")
