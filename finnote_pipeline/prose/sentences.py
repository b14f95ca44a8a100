"""Read a passage sentence by sentence, handing on the time that each sets for the next."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from finnote_pipeline.language.vocabulary import fold, fold_in_place, words
from finnote_pipeline.model.period import Period
from finnote_pipeline.model.table import Context
from finnote_pipeline.prose.mentions import Mention
from finnote_pipeline.prose.names import Namer
from finnote_pipeline.prose.passages import Passage
from finnote_pipeline.prose.reading import SentenceReader
from finnote_pipeline.prose.time_roles import TimeRoles
from finnote_pipeline.prose.times import TimeReader, When
from finnote_pipeline.prose.tokens import Amount, Kind, Text, Token, tokenize

MAX_SENTENCE_LENGTH = 6000  # with the next, it bounds the work on a list that never ends in a full stop
MAX_AMOUNTS = 200
MAX_TITLE_LENGTH = 50
LOOK_BACK = 6  # sentences whose time a later one may take
EVENT_REACH = 3  # likewise, for the day of an event
DENSE = 3  # amounts that make a sentence a table, whatever it is about


@dataclass
class Sentence:
    passage: Passage
    text: Text
    tokens: list[Token]
    offset: int  # in the passage
    mentions: list[Mention]
    heading: str  # what all its items stand under: the table row that it speaks of, or its own lead-in

    @property
    def page(self) -> int:
        return self.passage.page_at(self.offset + self.mentions[0].amount.end - 1)


def read_sentences(passage: Passage, time_reader: TimeReader, in_notes: bool) -> Iterator[Sentence]:
    """The sentences that state an amount. Outside the notes, only those that a credit analyst would look for."""
    grammar, folded = passage.grammar, fold_in_place(passage.text)
    ends = [match.end() for match in grammar.sentence_end.finditer(passage.text)]
    starts = [0, *ends]
    texts = [Text(folded[a:b], passage.text[a:b], grammar) for a, b in zip(starts, [*ends, len(folded)], strict=True)]
    fallback = (passage.row_label,) if passage.row_label else _title(passage.context)
    for index, text in enumerate(texts):
        if not _is_candidate(text, in_notes) or not _states_amounts(tokens := tokenize(text), text):
            continue
        earlier = [
            Text(fold_in_place(passage.lead_in), passage.lead_in, grammar),
            *texts[max(index - LOOK_BACK, 0) : index],
        ]
        inherited = (
            _as_times(passage.column_periods)
            or _inherited_time(earlier, _reach(text, tokens, time_reader), time_reader)
            or _footnote_times(passage, texts)
        )
        if mentions := SentenceReader(text, tokens, time_reader, fallback).read(inherited):
            heading = passage.row_label or Namer(text).heading(tokens)
            yield Sentence(passage, text, tokens, starts[index], mentions, heading)


def _title(context: Context) -> tuple[str, ...]:
    """The innermost heading that is a name. The first line of a numbered sentence may pass for a heading too."""
    return tuple(title for title in context.headings if len(title) <= MAX_TITLE_LENGTH and "," not in fold(title))[-1:]


def _is_candidate(text: Text, in_notes: bool) -> bool:
    hints = len(words("prose.hint").findall(text.printed))
    if not 0 < hints <= MAX_AMOUNTS or len(text.folded) > MAX_SENTENCE_LENGTH:
        return False
    if in_notes or text.grammar.trigger.search(text.folded):
        return True
    return hints >= DENSE and text.grammar.own_figures.search(text.folded) is not None


def _states_amounts(tokens: list[Token], text: Text) -> bool:
    """A template's blanks are filled with zeros, and a stray row of a table has no words."""
    amounts = [token for token in tokens if isinstance(token, Amount) and token.quantity not in ("ratio", "nil")]
    if not any(text.folded[slice(*amount.digits)].strip("0.,") for amount in amounts):
        return False
    return any(text.grammar.word.search(text.folded, t.start, t.end) for t in tokens if t.kind is Kind.WORDS)


def _footnote_times(passage: Passage, texts: list[Text]) -> list[When]:
    """A footnote that names a time may serve both years' tables."""
    if not passage.footnote_period or any(token.kind is Kind.TIME for text in texts for token in tokenize(text)):
        return []
    return _as_times([passage.footnote_period])


def _as_times(periods: list[Period]) -> list[When]:
    return [
        When(period.start or period.end, period.end, "flow" if period.start else "stock")
        for period in periods
        if period.end
    ]


def _reach(text: Text, tokens: list[Token], time_reader: TimeReader) -> int:
    """An earlier event is soon left behind, and at once by a sentence that has one of its own."""
    times = (text.folded[token.start : token.end] for token in tokens if token.kind is Kind.TIME)
    return 0 if any(time_reader.resolve(time, text.grammar).is_event for time in times) else EVENT_REACH


def _inherited_time(earlier: list[Text], reach: int, time_reader: TimeReader) -> list[When]:
    for distance, text in enumerate(reversed(earlier), 1):
        if (whens := TimeRoles(text, time_reader).handed_on(tokenize(text))) is not None:
            is_far = distance > reach
            return [replace(w, is_inherited=True, is_cited=w.is_cited or (w.is_event and is_far)) for w in whens]
    return []
