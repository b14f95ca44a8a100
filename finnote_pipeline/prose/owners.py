"""Tell whose figure an amount is: the group's, its parent's, or that of another company that the sentence is about."""

from finnote_pipeline.language.vocabulary import fold, fold_in_place, words
from finnote_pipeline.model.table import Scope
from finnote_pipeline.prose.mentions import Mention
from finnote_pipeline.prose.names import Namer, Phrase
from finnote_pipeline.prose.sentences import Sentence


def settle_scope(mention: Mention, sentence: Sentence, company_name: str) -> Scope:
    """Only a company's own totals change hands. A loan to an associate, or a share of its profit, is the group's."""
    (folded, _, grammar), context = sentence.text, sentence.passage.context
    if mention.scope:
        return mention.scope
    if grammar.own_result.search(mention.words) and words("prose.parents_result").search(fold(sentence.passage.text)):
        return "parent"
    is_its_own = grammar.company_figure.search(mention.words)
    if is_its_own and (scope := _Owners(sentence, company_name).of(mention.twin or mention)):
        return scope
    if context.scope == "parent" and grammar.of_the_group.match(folded):
        return "consolidated"
    is_the_groups = context.scope == "other_entity" and grammar.reporting_entity.search(folded)
    return "consolidated" if is_the_groups else context.scope


class _Owners:
    def __init__(self, sentence: Sentence, company_name: str) -> None:
        self.text, self.grammar, self.context = sentence.text, sentence.text.grammar, sentence.passage.context
        self.namer, self.tokens = Namer(sentence.text), sentence.tokens
        self.company_name = fold(company_name)
        self.own_scope: Scope = "parent" if self.context.scope == "parent" else "consolidated"

    def of(self, mention: Mention) -> Scope | None:
        """The company last named before the amount, or else the one that the heading names."""
        *earlier, own = self.namer.pieces([token for token in self.tokens if token.end <= mention.amount.start])
        if words("prose.history_heading").search(fold(" ".join(self.context.headings[-2:]))):
            return self._last_named(own)  # the others that it names are its founders
        for phrase in (own, *(phrase for phrase in reversed(earlier) if not self.grammar.idle.match(phrase.folded))):
            if scope := self._last_named(phrase):
                return scope
        heading = "".join(self.context.headings[-1:])
        is_a_name = self.namer.parties(Phrase(fold_in_place(heading), heading)) == [heading]
        return self._scope_of(heading) if is_a_name else None

    def _last_named(self, phrase: Phrase) -> Scope | None:
        named: list[tuple[int, int, Scope]] = []
        has_figure = self.grammar.company_total.search(phrase.folded)
        for party in self.namer.parties(phrase):
            if has_figure or self.grammar.full_name.search(fold(party)):  # a short name is easily misread
                start = phrase.printed.rfind(party)
                named.append((start + len(party), start, self._scope_of(party)))
        named += [(m.end(), m.start(), "other_entity") for m in self.grammar.other_company.finditer(phrase.folded)]
        named += [(m.end(), m.start(), "parent") for m in self.grammar.parent_company.finditer(phrase.folded)]
        named += [(m.end(), m.start(), self.own_scope) for m in self.grammar.own_company.finditer(phrase.folded)]
        owners = [name for name in named if not self.grammar.before_counterparty.search(phrase.folded, 0, name[1])]
        return max(owners)[2] if owners else None

    def _scope_of(self, party: str) -> Scope:
        """An auditor calls the company by its short name, which in Chinese may leave characters out."""
        core = self.grammar.legal_form.sub("", fold(party))
        is_own = set(core) <= set(self.company_name) if self.grammar.is_chinese else core in self.company_name
        return self.own_scope if is_own else "other_entity"
