"""Read the brackets after an amount: comparatives, equivalents in another currency, and remarks."""

from dataclasses import dataclass, replace

from finnote_pipeline.language.numbers import read_number
from finnote_pipeline.language.vocabulary import fold
from finnote_pipeline.meaning.scope import named_scope
from finnote_pipeline.prose.clauses import Clause, parse_clauses
from finnote_pipeline.prose.dating import Dater
from finnote_pipeline.prose.mentions import AMBIGUOUS, HiddenRow, Mention
from finnote_pipeline.prose.names import Namer
from finnote_pipeline.prose.times import When
from finnote_pipeline.prose.tokens import Amount, Kind, Text, Token

_Member = tuple[Clause, Amount]


def as_equivalent(amount: Amount, clause: Clause, twin: Mention, text: Text) -> Mention:
    """The same item and period in another currency."""
    words = [text.printed[token.start : token.end] for token in clause.before if token.kind is Kind.EQUIVALENT]
    return replace(twin, amount=amount, measure="".join(words[-1:]).strip(" ,，"), is_primary=False, twin=twin)


@dataclass
class AsideReader:
    text: Text
    namer: Namer
    dater: Dater
    mentions: list[Mention]  # the sentence's so far, to which the asides' are added

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        for aside in mention.amount.asides:
            self._read(aside, mention)

    def _read(self, tokens: list[Token], host: Mention) -> None:
        clauses = parse_clauses(tokens, self.text)
        groups: dict[When | None, list[_Member]] = {}
        for clause, time in zip(clauses, self.dater.date(clauses, []), strict=True):
            by_time = len(time.whens) == len(clause.series)
            for index, amount in enumerate(clause.series):
                groups.setdefault(time.whens[index] if by_time else time.single, []).append((clause, amount))
        earlier = [mention for mention in self.mentions if not mention.is_compared] or [host]
        for when, members in groups.items():
            series = [mention for mention in self.mentions if mention.item is host.item and mention.when]
            if when is None and len(members) == len(series) == len({mention.when for mention in series}) > 1:
                for member, own in zip(members, series, strict=True):  # "$5 and $7 (net of tax of $1 and $2)"
                    self._add_remark(*member, own, None)
            elif when is None or (when.is_event and not when.is_year):
                for member in members:
                    self._add_remark(*member, host, when)
            else:
                self._add_comparatives(members, earlier, when)

    def _add_remark(self, clause: Clause, amount: Amount, host: Mention, when: When | None) -> None:
        name, opening = self.namer.name(clause), self.namer.phrase(clause.before).printed.strip(":： ")
        if self.text.grammar.inclusive.fullmatch(opening) and self._digits(amount) == self._digits(host.amount):
            return  # 不超过20亿元（含20亿元）
        if scope := named_scope(opening):
            mention = replace(host, amount=amount, scope=scope, item=HiddenRow((*host.item.path, opening)))
        elif clause.has(Kind.EQUIVALENT) or not (name.path or name.measure or self._are_alike(amount, host.amount)):
            mention = as_equivalent(amount, clause, host, self.text)
        else:
            words = self.namer.words_around(clause)
            mention = Mention(amount, host.item, name.measure, when or host.when, words, is_primary=bool(name.path))
            mention.is_compared, mention.is_remark = host.is_compared, True
            if clause.has(Kind.PARTS) or clause.has(Kind.WHOLE_OF):
                mention.item = HiddenRow(name.path or (name.measure or opening,), host.item)
            elif name.path:
                mention.item = HiddenRow((*host.item.path[:1], *name.path[-1:]))
        if when is None and self.text.grammar.unread_time.search(self.namer.phrase(clause.before).folded):
            mention.doubt = AMBIGUOUS
        self.add(mention)

    def _add_comparatives(self, members: list[_Member], earlier: list[Mention], when: When) -> None:
        """A bracket's amounts repeat, in order, the last amounts of their kind before it."""
        members, extras = self._without_extras(members, earlier)
        kinds = {amount.quantity for _, amount in members} - {"nil"}
        alike = [m for m in earlier if not kinds or m.amount.quantity in (*kinds, "nil")] or earlier
        if len(main := [mention for mention in alike if not mention.is_remark]) >= len(members):
            alike = main
        last = alike[-1]
        if len(members) == 1 and last.twin in alike and not self._are_alike(members[0][1], last.amount):
            alike = alike[:-1]  # the bracket repeats the foreign amount, not its equivalent
        twins = alike[-len(members) :]
        is_blank = all(amount.is_blank for _, amount in members)
        unmatched = len(twins) < len(members) or (not is_blank and self._has_rival(twins[0], alike, members[0][1]))
        for (clause, amount), twin in zip(members, [twins[0]] * (len(members) - len(twins)) + twins, strict=True):
            doubt = AMBIGUOUS if unmatched else twin.doubt
            mention = replace(
                twin, amount=amount, when=self._like(twin, when), twin=twin, is_compared=True, doubt=doubt
            )
            self.add(self._with_own_name(mention, clause))
        compared = self.mentions[-1]
        for member in extras:
            self._add_remark(*member, compared, None)
        for mention in alike:
            mention.is_compared = True
        for mention in twins:
            self._date_by_comparative(mention, when)

    def _date_by_comparative(self, mention: Mention, earlier: When) -> None:
        """An amount that is compared with an earlier period's is this period's, whatever else is dated near it."""
        when, current = mention.when, self.dater.time_reader.current
        if earlier.end >= current.end or (when and not when.is_event and when.end > earlier.end):
            return
        if when is None or when.is_event or when.is_relative or when.is_inherited:
            mention.when = current
        else:
            mention.doubt = AMBIGUOUS  # the sentence gives both the same period

    def _without_extras(self, members: list[_Member], earlier: list[Mention]) -> tuple[list[_Member], list[_Member]]:
        """A bracket may go on, after its comparatives, to amounts with names of their own."""
        rest = members[len(earlier) :]
        if rest and rest[0][0] is not members[len(earlier) - 1][0]:
            return members[: len(earlier)], rest
        return members, []

    def _like(self, twin: Mention, when: When) -> When:
        """A bare year beside "six months ended" means those months a year before."""
        own = twin.when
        if when.is_year and own and not own.is_event and self.text.grammar.period_ended.search(fold(own.label)):
            return replace(self.dater.time_reader.in_year_of(own, when), label=when.label)
        return when

    def _has_rival(self, first: Mention, alike: list[Mention], compared: Amount) -> bool:
        """Whether the bracket could as well be about the amount before: it ends their series, or their phrase."""
        index = alike.index(first)
        if index == 0 or first.twin is not None or first.amount.is_blank:
            return False
        folded, _, grammar = self.text
        gap = alike[index - 1].amount.end, first.amount.start
        is_distant = not folded[alike[-1].amount.end : compared.start].lstrip().startswith("(")
        return bool(grammar.joint.fullmatch(folded, *gap) or (is_distant and not grammar.pause.search(folded, *gap)))

    def _with_own_name(self, mention: Mention, clause: Clause) -> Mention:
        """In "a reversal of $9 (2020: an allowance of $7)" there are two items."""
        name = self.namer.name(clause)
        is_named = name.path and not self.text.grammar.secondary.fullmatch(name.path[0])
        if is_named and not any(label.lower() in own.lower() for label in name.path for own in mention.item.path):
            mention.item, mention.measure = HiddenRow(name.path, mention.item.parent), name.measure
        return mention

    def _digits(self, amount: Amount) -> str:
        return self.text.folded[slice(*amount.digits)]

    def _are_alike(self, one: Amount, other: Amount) -> bool:
        """Whether two amounts are in one currency. A bare 元 is 人民币."""
        numbers = [read_number(self.text.printed[amount.start : amount.end]) for amount in (one, other)]
        return len({(number and number.unit.currency) or "CNY" for number in numbers}) == 1
