"""Parse a sentence's tokens into clauses, each built around one series of amounts.

    sentence = clause { boundary clause }
    clause   = words series words
    series   = amount { aside } { joint amount { aside } }
    aside    = "(" sentence ")"

The words between two series are cut once, at the likeliest boundary.
"""

from dataclasses import dataclass, field

from finnote_pipeline.prose.tokens import Amount, Kind, Text, Token

MAX_DEPTH = 4  # of brackets within brackets
_STRONG = (Kind.STOP, Kind.WHOLE_OF, Kind.PARTS, Kind.EQUIVALENT, Kind.CONTRAST)
_WEAK = (Kind.COMMA, Kind.AND)


@dataclass(slots=True)
class Clause:
    before: list[Token]
    series: list[Amount]
    after: list[Token] = field(default_factory=list)
    range_word: str = ""  # the "to" of a series that is a range
    shares_after: bool = False  # no boundary parts its last words from the next clause

    def has(self, kind: Kind) -> bool:
        return any(token.kind is kind for token in self.before)


def parse_clauses(tokens: list[Token], text: Text) -> list[Clause]:
    return _Parser(text).parse(tokens)


class _Parser:
    def __init__(self, text: Text) -> None:
        self.text = text.folded
        self.grammar = text.grammar

    def parse(self, tokens: list[Token]) -> list[Clause]:
        clauses: list[Clause] = []
        gap: list[Token] = []
        for token in self._lift_brackets(tokens):
            if not isinstance(token, Amount):
                gap.append(token)
            elif clauses and self._goes_on(clauses, gap, token):
                clauses[-1].series.append(token)
                if self.grammar.range_joint.fullmatch(joint := self._words(gap)) or self._opens_range(clauses[-1]):
                    clauses[-1].range_word = joint.strip()
                gap = []
            else:
                if clauses:
                    cut = self._boundary(gap)
                    clauses[-1].after, clauses[-1].shares_after, gap = gap[:cut], cut is None, gap[cut:]
                clauses.append(Clause(gap, [token]))
                gap = []
        if clauses:
            clauses[-1].after = gap
        return clauses

    def _opens_range(self, clause: Clause) -> bool:
        return self.grammar.between.search(self._words(clause.before[-1:])) is not None

    def _words(self, tokens: list[Token]) -> str:
        return "".join(self.text[token.start : token.end] for token in tokens)

    def _is_space(self, token: Token) -> bool:
        return token.kind is Kind.WORDS and self.text[token.start : token.end].isspace()

    def _lift_brackets(self, tokens: list[Token]) -> list[Token]:
        """Hang each bracket that holds amounts on the amount that it comments on. Other brackets become words."""
        lifted: list[Token] = []
        index = 0
        while index < len(tokens):
            close = _closing(tokens, index) if tokens[index].kind is Kind.OPEN else None
            if close is None:
                lifted.append(tokens[index])
                index += 1
                continue
            inner = tokens[index + 1 : close]
            if not any(isinstance(token, Amount) for token in inner):
                if not self.grammar.idle_bracket.match(self.text, tokens[index].end):
                    lifted.append(Token(Kind.WORDS, tokens[index].start, tokens[close].end))
            elif host := self._host(lifted, inner):
                host.asides.append(inner)
            elif self._opens_with_time(inner):  # 无抵押借款（2023年：5元） compares with an unspoken nil
                at = tokens[index].start
                lifted.append(Amount(Kind.AMOUNT, at, at, "nil", is_blank=True, asides=[inner]))
            else:
                lifted += self._lift_brackets(inner)
            index = close + 1
        return lifted

    def _opens_with_time(self, tokens: list[Token]) -> bool:
        return next(token for token in tokens if not self._is_space(token)).kind is Kind.TIME

    def _host(self, earlier: list[Token], inner: list[Token]) -> Amount | None:
        """None where the bracket gives the amount of the words before it: 甲公司（100万元）."""
        solid = [token for token in inner if not self._is_space(token)]
        dated = any(token.kind is Kind.TIME for token in solid)
        for distance, token in enumerate(token for token in reversed(earlier) if not self._is_space(token)):
            if token.kind is Kind.STOP:
                break
            if isinstance(token, Amount):
                if dated:
                    return None if distance and has_dated_aside(token) else token
                return token if distance == 0 or len(solid) > 1 else None
        return None

    def _goes_on(self, clauses: list[Clause], gap: list[Token], amount: Amount) -> bool:
        last = clauses[-1].series[-1]
        if len(gap) > 5 or (last.quantity != amount.quantity and "nil" not in (last.quantity, amount.quantity)):
            return False
        words = self._words(gap)
        if self.grammar.joint.fullmatch(words) or self.grammar.range_joint.fullmatch(words):
            return True
        if not self.grammar.loose_joint.fullmatch(words):
            return False
        # A bare comma joins a list only when the sentence shows that there is one.
        paired = self.grammar.is_chinese and clauses[-1].has(Kind.RESPECTIVELY)
        return paired or self.grammar.more_members.match(self.text, amount.end) is not None

    def _boundary(self, gap: list[Token]) -> int | None:
        """Where the first series' words end and the second's start. With no boundary, both have them all."""
        ranked = [(token.kind is not Kind.STOP, index) for index, token in enumerate(gap) if token.kind in _STRONG]
        strong = min(ranked)[1] if ranked else None
        if self.grammar.is_chinese:
            return self._chinese_cut(gap, strong)
        return self._latin_cut(gap) if strong is None else strong

    def _chinese_cut(self, gap: list[Token], strong: int | None) -> int | None:
        commas = [index for index, token in enumerate(gap[:strong]) if token.kind is Kind.COMMA]
        if strong is not None or commas:
            cuts = [*commas, *([] if strong is None else [strong])]
            # 存放于证券账户 and 系质押借款 still speak of the amount before them.
            explained = len(cuts) > 1 and self.grammar.explanation.match(self.text, gap[cuts[0]].end)
            return cuts[1] if explained else cuts[0]
        joints = [index for index, token in enumerate(gap) if token.kind is Kind.AND]
        return (joints[0] if joints[0] == 0 else joints[-1]) if joints else None

    def _latin_cut(self, gap: list[Token]) -> int | None:
        solid = [(index, token) for index, token in enumerate(gap) if not self._is_space(token)]
        ranked = []
        for at, (index, token) in enumerate(solid):
            if token.kind not in _WEAK:
                continue
            previous = solid[at - 1][1].kind if at else None
            following = [other.kind for _, other in solid[at + 1 : at + 3]]
            within_dates = (
                previous is Kind.TIME and following[:1] == [Kind.TIME] and self._is_bare_time(solid[at + 1][1])
            )
            if within_dates or (at == 0 and token.kind is Kind.COMMA and following[:1] == [Kind.TIME]):
                rank = 0
            elif self.grammar.new_member.fullmatch(self._words(gap[index + 1 :])):
                rank = 5
            elif token.kind is Kind.AND and self.text[token.start] == ",":
                rank = 4 if previous is not Kind.TIME or following[:1] != [Kind.TIME] else 1
            elif previous in (None, Kind.TIME, Kind.RESPECTIVELY):
                rank = 3
            else:
                is_last = not any(other.kind is Kind.COMMA for other in gap[index + 1 :])
                rank = 2 if is_last and token.kind is Kind.AND else 1 if token.kind is Kind.COMMA or is_last else 0
            ranked.append((rank, -index))
        return -max(ranked)[1] if ranked and max(ranked)[0] else None

    def _is_bare_time(self, token: Token) -> bool:
        return self.grammar.time_preposition.match(self.text, token.start) is None


def _closing(tokens: list[Token], opening: int) -> int | None:
    depth = 0
    for index in range(opening, len(tokens)):
        depth += (tokens[index].kind is Kind.OPEN) - (tokens[index].kind is Kind.CLOSE)
        if depth == 0 or depth > MAX_DEPTH:
            return None if depth else index
    return None


def has_dated_aside(amount: Amount) -> bool:
    return any(token.kind is Kind.TIME for aside in amount.asides for token in aside)
