"""Settle each amount's period: whether it stands or flows, and what holds where the sentence names no time."""

from finnote_pipeline.language.dates import DAY
from finnote_pipeline.language.period_words import read_nature
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.period import NO_PERIOD, Nature, Period
from finnote_pipeline.prose.grammar import Grammar
from finnote_pipeline.prose.mentions import Mention
from finnote_pipeline.prose.natures import nature_by_model
from finnote_pipeline.prose.sentences import Sentence
from finnote_pipeline.prose.times import TimeReader, When

MONTH = 31 * DAY
PHRASE = 30  # characters after an amount that still speak of it


def settle_period(mention: Mention, sentence: Sentence, time_reader: TimeReader) -> Period:
    when, grammar = mention.when, sentence.text.grammar
    if when and when.is_inherited and grammar.possession.search(sentence.text.folded, 0, mention.amount.start):
        when = None  # "We have a facility of", whatever the sentence before told of
    if (when and _is_not_of(when, mention, sentence)) or _measures_a_term(mention, sentence, time_reader):
        return NO_PERIOD
    if _is_where_it_started(mention, sentence):
        return NO_PERIOD
    if when and when.is_inherited and when.is_event:
        when = _after_event(mention, when, grammar, time_reader)
    if when and when.is_cited:
        if when.end <= time_reader.current.end and grammar.movement.search(mention.words):
            year = time_reader.fiscal_year_of(when.end)
            return Period("duration", year.start, year.end)
        if not _is_balance(mention, grammar):
            return NO_PERIOD
        when = None
    if when is None and mention.amount.quantity != "named_ratio" and not _is_current(mention, sentence, time_reader):
        return NO_PERIOD
    when = when or time_reader.current
    has_passed = when.end <= time_reader.current.end
    is_closing = when.nature == "stock" and when.end == time_reader.current.end and not mention.is_compared
    if is_closing and grammar.change.search(mention.words):
        return Period("duration", time_reader.current.start, when.end)
    if when.start == when.end:
        opens_year = has_passed and time_reader.fiscal_year_of(when.end).start == when.end
        is_opening_balance = opens_year and not grammar.event.search(sentence.text.folded)
        return Period("instant", None, when.end - DAY if is_opening_balance else when.end)
    if when.is_event and when.nature is None:
        if has_passed and grammar.booked.search(sentence.text.folded):
            when = time_reader.fiscal_year_of(when.end)
    elif _nature(mention, sentence) == "stock":
        return Period("instant", None, when.end)
    return Period("duration", when.start, when.end)


def _is_not_of(when: When, mention: Mention, sentence: Sentence) -> bool:
    """Annual pay is not of the day that the sentence mentions, nor a contract term of an earlier sentence's time."""
    grammar = sentence.text.grammar
    if when.is_event and grammar.yearly.search(mention.words):
        return True
    if when.is_inherited and not when.is_event and _is_on_day_of_deal(mention, sentence):
        return True
    if when.is_inherited and (grammar.term.search(mention.words) or _is_on_unstated_day(mention, sentence)):
        return not _is_balance(mention, grammar) or grammar.threshold.search(mention.words) is not None
    is_vague = when.is_relative or (when.is_event and when.end - when.start < MONTH)
    return is_vague and grammar.threshold.search(mention.words) is not None


def _is_where_it_started(mention: Mention, sentence: Sentence) -> bool:
    """In "rose from $9 to $12 during 2024", the sentence gives no time for the $9."""
    folded, _, grammar = sentence.text
    if not grammar.moved_from.search(folded, 0, mention.amount.start):
        return False
    later = (other for other in sentence.mentions if other.amount.start > mention.amount.start)
    return any(other.item is mention.item and other.when == mention.when for other in later)


def _measures_a_term(mention: Mention, sentence: Sentence, time_reader: TimeReader) -> bool:
    """The rate or share of an amount with no period has none either."""
    if mention.amount.quantity != "ratio" or mention.twin:
        return False
    host = next(other for other in sentence.mentions if other.item is mention.item)
    is_alike = host.amount.quantity != "ratio" and host.when == mention.when
    return is_alike and settle_period(host, sentence, time_reader).end is None


def _is_on_unstated_day(mention: Mention, sentence: Sentence) -> bool:
    folded, _, grammar = sentence.text
    return bool(
        grammar.unstated_day.search(folded, 0, mention.amount.start) and not grammar.posted.search(mention.words)
    )


def _is_on_day_of_deal(mention: Mention, sentence: Sentence) -> bool:
    return sentence.text.grammar.deal_day.search(sentence.text.folded, 0, mention.amount.start) is not None


def _after_event(mention: Mention, event: When, grammar: Grammar, time_reader: TimeReader) -> When | None:
    """After a sentence on an event, what remains is the present balance, and what was booked is that year's."""
    if _is_balance(mention, grammar) or grammar.remainder.search(mention.words):
        return None
    if event.end <= time_reader.current.end and grammar.booked.search(mention.words):
        return time_reader.fiscal_year_of(event.end)
    return event


def _nature(mention: Mention, sentence: Sentence) -> Nature:
    return plain_nature(mention, sentence) or nature_by_model(mention, sentence) or nature_by_words(mention, sentence)


def plain_nature(mention: Mention, sentence: Sentence) -> Nature | None:
    """What the sentence itself leaves no doubt of."""
    first, grammar = mention.twin or mention, sentence.text.grammar
    if _is_balance(first, grammar):
        return "stock"
    if grammar.earned.search(first.words) or grammar.change.search(first.words):
        return "flow"
    own = (when for when in (mention.when, first.when) if when and not when.is_inherited)
    return next((when.nature for when in own if when.nature), None)


def nature_by_words(mention: Mention, sentence: Sentence) -> Nature:
    first, grammar = mention.twin or mention, sentence.text.grammar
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


def _is_current(mention: Mention, sentence: Sentence, time_reader: TimeReader) -> bool:
    """Whether an amount that names no time is the report's own: not a term, a forecast or a step in a story."""
    (folded, _, grammar), context = sentence.text, sentence.passage.context
    titles = fold(" ".join(context.headings[-3:]))
    is_limit = grammar.threshold.search(mention.words) is not None
    if _is_on_unstated_day(mention, sentence) or _is_on_day_of_deal(mention, sentence):
        return False
    if grammar.possession.search(folded, 0, mention.amount.start) and not is_limit:
        return not words("prose.later_heading").search(titles)
    if words("prose.undated_heading").search(titles) or words("prose.later_heading").search(titles):
        return False
    if _is_balance(mention, grammar) and not is_limit:
        return True
    if context.statement or grammar.outlook.search(folded):  # an estimate is made at the period's end
        return True
    if grammar.term.search(mention.words):
        return False
    if grammar.present.search(folded, 0, mention.amount.end + PHRASE):
        return True
    if any(other.when and other.when.is_event for other in sentence.mentions):
        return False
    if grammar.story.search(folded) and not grammar.posted.search(mention.words):
        return False
    years = [int(year) for year in grammar.cited_year.findall(folded)]
    if years and max(years) < time_reader.previous_start.year:
        return False
    if words("prose.history_heading").search(titles) and grammar.past.search(folded):
        return False
    return context.in_accounts or grammar.reported.search(folded) is not None
