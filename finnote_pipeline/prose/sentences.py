"""Read a passage sentence by sentence, handing on the time that each sets for the next."""

from collections.abc import Iterator
from dataclasses import dataclass

from finnote_pipeline.prose.dating import TimeFinder
from finnote_pipeline.prose.passages import Passage
from finnote_pipeline.prose.reading import Mention, SentenceReader
from finnote_pipeline.prose.times import Calendar, When
from finnote_pipeline.prose.tokens import Amount, Kind, tokenize
from finnote_pipeline.vocabulary import fold_in_place, words

MAX_SENTENCE_LENGTH = 6000
LOOK_BACK = 3  # sentences whose time a later one may take
DENSE = 3  # amounts that make a sentence a table, whatever it is about


@dataclass
class Sentence:
    passage: Passage
    folded: str
    printed: str
    offset: int  # in the passage
    mentions: list[Mention]

    @property
    def page(self) -> int:
        return self.passage.place(self.offset + self.mentions[0].amount.end - 1, self.offset + len(self.folded)).page


def read_sentences(passage: Passage, calendar: Calendar, in_notes: bool) -> Iterator[Sentence]:
    """The sentences that state an amount. Outside the notes, only those that a credit analyst would look for."""
    grammar, folded = passage.grammar, fold_in_place(passage.text)
    ends = [match.end() for match in grammar.sentence_end.finditer(folded)]
    spans = list(zip([0, *ends], [*ends, len(folded)], strict=True))
    fallback = (passage.row_label,) if passage.row_label else passage.context.headings[-1:]
    for index, (start, stop) in enumerate(spans):
        text, printed = folded[start:stop], passage.text[start:stop]
        if len(text) > MAX_SENTENCE_LENGTH or not words("prose.hint").search(printed):
            continue
        triggered = in_notes or grammar.trigger.search(text) is not None
        if not triggered and not (
            grammar.own_figures.search(text) and len(words("prose.hint").findall(printed)) >= DENSE
        ):
            continue
        tokens = tokenize(text, 0, len(text), grammar)
        if not any(isinstance(token, Amount) and _is_substantial(token, text) for token in tokens):
            continue
        earlier = [passage.text[left:right] for left, right in spans[max(index - LOOK_BACK, 0) : index]]
        inherited = _inherited_time([passage.lead_in, *earlier], passage, calendar)
        reader = SentenceReader(text, printed, grammar, calendar, fallback)
        if mentions := reader.read(tokens, inherited):
            yield Sentence(passage, text, printed, start, mentions)


def _is_substantial(amount: Amount, text: str) -> bool:
    """A template's blanks are filled with zeros."""
    return amount.quantity in ("money", "shares") and bool(text[slice(*amount.digits)].strip("0.,"))


def _inherited_time(earlier: list[str], passage: Passage, calendar: Calendar) -> list[When]:
    for printed in reversed(earlier):
        if not printed:
            continue
        folded = fold_in_place(printed)
        tokens = tokenize(folded, 0, len(folded), passage.grammar)
        first = next((index for index, token in enumerate(tokens) if token.kind in (Kind.AMOUNT, Kind.STOP)), None)
        if tokens[:first] and (whens := TimeFinder(folded, printed, passage.grammar, calendar).opening(tokens[:first])):
            return whens
    return []
