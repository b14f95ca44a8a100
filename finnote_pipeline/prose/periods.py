"""Settle each amount's period: whether it stands or flows, and what holds where the sentence names no time."""

from finnote_pipeline.layout.dates import DAY
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.mentions import Mention
from finnote_pipeline.prose.sentences import Sentence
from finnote_pipeline.prose.times import Calendar, When
from finnote_pipeline.semantics.period_words import Nature, read_nature
from finnote_pipeline.semantics.periods import Period
from finnote_pipeline.vocabulary import fold, words

_NO_PERIOD = Period("instant", None, None)


def settle_period(mention: Mention, sentence: Sentence, calendar: Calendar) -> Period:
    when, grammar = mention.when, sentence.text.grammar
    if when and when.is_event and grammar.yearly.search(mention.words):
        return _NO_PERIOD  # annual pay or sales are not of the day that the sentence mentions
    if when and when.is_inherited and when.is_event:
        when = _after_event(mention, when, grammar, calendar)
    if when and when.is_cited:
        if when.end <= calendar.current.end and grammar.movement.search(mention.words):
            year = calendar.fiscal_year_of(when.end)
            return Period("duration", year.start, year.end)
        if not _is_balance(mention, grammar):
            return _NO_PERIOD
        when = None
    if when is None or (when.is_relative and grammar.threshold.search(mention.words)):
        if _has_no_period(mention, sentence, calendar):
            return _NO_PERIOD
        when = when or calendar.current
    has_passed = when.end <= calendar.current.end
    if when.is_relative and when.end == calendar.current.end and grammar.change.search(mention.words):
        return Period("duration", calendar.current.start, when.end)
    if when.start == when.end:
        opens_year = has_passed and calendar.fiscal_year_of(when.end).start == when.end
        is_opening_balance = opens_year and not grammar.event.search(sentence.text.folded)
        return Period("instant", None, when.end - DAY if is_opening_balance else when.end)
    if when.is_event and when.nature is None:
        if has_passed and grammar.booked.search(sentence.text.folded):
            when = calendar.fiscal_year_of(when.end)
    elif _nature(mention, sentence) == "stock":
        return Period("instant", None, when.end)
    return Period("duration", when.start, when.end)


def _after_event(mention: Mention, event: When, grammar: Grammar, calendar: Calendar) -> When | None:
    """After a sentence on an event, what remains is the present balance, and what was booked is that year's."""
    if _is_balance(mention, grammar) or grammar.remainder.search(mention.words):
        return None
    if event.end <= calendar.current.end and grammar.booked.search(mention.words):
        return calendar.fiscal_year_of(event.end)
    return event


def _nature(mention: Mention, sentence: Sentence) -> Nature:
    first, grammar = mention.twin or mention, sentence.text.grammar
    if _is_balance(first, grammar):
        return "stock"
    for when in (mention.when, first.when):
        if when and when.nature:
            return when.nature
    if grammar.ahead.search(first.words):
        return "stock"  # what is still to come is owed or expected at the period's end
    if grammar.movement.search(first.words):
        return "flow"
    if first.when and first.when.label:
        return "stock" if _stands(first, grammar) else "flow"
    titles = (*reversed(first.item.path), *reversed(sentence.passage.context.headings[-2:]))
    return next((nature for title in titles if (nature := read_nature(title))), "stock")


def _is_balance(mention: Mention, grammar: Grammar) -> bool:
    return grammar.balance.search(mention.words.partition("|")[0]) is not None


def _stands(mention: Mention, grammar: Grammar) -> bool:
    """Beside "in 2023" or 本期, only a name that is plainly a balance does not flow."""
    label = "".join(mention.item.path[-1:])
    return grammar.standing.fullmatch(fold(label)) is not None and not grammar.booked.search(fold(label))


def _has_no_period(mention: Mention, sentence: Sentence, calendar: Calendar) -> bool:
    """A threshold, limit or price that a contract, a law or a policy sets, or a step in the company's history."""
    grammar = sentence.text.grammar
    if _is_balance(mention, grammar) and not grammar.threshold.search(mention.words):
        return False
    if grammar.term.search(mention.words) or grammar.term_sentence.search(sentence.text.folded):
        return True
    years = [int(year) for year in grammar.cited_year.findall(sentence.text.folded)]
    if years and max(years) < calendar.previous_start.year:
        return True
    titles = fold(" ".join(sentence.passage.context.headings[-3:]))
    if words("prose.history_heading").search(titles) and grammar.past.search(sentence.text.folded):
        return True
    return words("prose.undated_heading").search(titles) is not None
