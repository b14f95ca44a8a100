"""Settle each amount's period: whether it stands or flows, and what holds where the sentence names no time."""

from finnote_pipeline.layout.dates import DAY
from finnote_pipeline.model.table import Context
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.reading import Mention
from finnote_pipeline.prose.times import Calendar
from finnote_pipeline.semantics.period_words import Nature, read_nature
from finnote_pipeline.semantics.periods import Period
from finnote_pipeline.vocabulary import fold, words

_NO_PERIOD = Period("instant", None, None)


def settle_period(mention: Mention, sentence: str, context: Context, grammar: Grammar, calendar: Calendar) -> Period:
    when = mention.when
    nature = _nature(mention, context, grammar)
    if when is None:
        if _is_term(mention, sentence, context, grammar):
            return _NO_PERIOD
        when = calendar.current
    if when.start == when.end:
        opens_year = when.end <= calendar.current.end and calendar.fiscal_year_of(when.end).start == when.end
        if opens_year and _worded_nature(mention, grammar) == "stock":
            return Period("instant", None, when.end - DAY)
        return Period("instant", None, when.end)
    if when.is_event and when.nature is None:
        if when.end <= calendar.current.end and grammar.booked.search(mention.words):
            when = calendar.fiscal_year_of(when.end)
        return Period("duration", when.start, when.end)
    return Period("duration", when.start, when.end) if nature == "flow" else Period("instant", None, when.end)


def _nature(mention: Mention, context: Context, grammar: Grammar) -> Nature:
    first = mention.twin or mention
    if grammar.balance.search(first.words.partition("|")[0]):
        return "stock"
    for when in (mention.when, first.when):
        if when and when.nature:
            return when.nature
    if worded := _worded_nature(first, grammar):
        return worded
    if first.when and first.when.label:
        return "flow"
    titles = (*reversed(first.item.path), *reversed(context.headings[-2:]))
    return next((nature for title in titles if (nature := read_nature(title))), "stock")


def _worded_nature(mention: Mention, grammar: Grammar) -> Nature | None:
    before = mention.words.partition("|")[0]
    if grammar.balance.search(before):
        return "stock"
    if grammar.movement.search(mention.words):
        return "flow"
    return next((nature for label in reversed(mention.item.path) if (nature := read_nature(label))), None)


def _is_term(mention: Mention, sentence: str, context: Context, grammar: Grammar) -> bool:
    """A threshold, a limit or a price that a contract, a law or a policy sets."""
    if grammar.term.search(mention.words) or grammar.term_sentence.search(sentence):
        return True
    return any(words("prose.policy_heading").search(fold(heading)) for heading in context.headings[-2:])
