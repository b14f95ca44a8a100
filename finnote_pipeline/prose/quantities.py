"""Complete an amount's unit from its sentence, and say when the sentence leaves it in doubt."""

from typing import NamedTuple

from finnote_pipeline.language.numbers import Number, read_number
from finnote_pipeline.language.units import read_declared_unit
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.prose.mentions import Mention
from finnote_pipeline.prose.omitted_scales import MAX_SCALED, OmittedScales
from finnote_pipeline.prose.sentences import Sentence
from finnote_pipeline.prose.tokens import SHARES, Amount, Text

UNSTATED_SCALE = "the amount prints no scale, where the figures around it are scaled"
CUT_SHORT = "the text breaks off at the amount"
MAX_PRICE = 100_000  # of one share
MAX_SCALED_SHARES = 100_000_000
ROUND = 500  # as is one that is a multiple of this
_SCALE_WORDS = {3: " thousand", 6: " million", 9: " billion"}


class Quantity(NamedTuple):
    text: str  # as printed
    reading: str  # with the unit words that stand elsewhere
    number: Number
    doubt: str = ""


def read_quantity(mention: Mention, sentence: Sentence, profile: Profile, omitted: OmittedScales) -> Quantity | None:
    amount, passage = mention.amount, sentence.passage
    text = sentence.text.printed[amount.start : amount.end].strip()
    reading = _spell_out(amount, sentence.text)
    number = None if amount.is_blank else read_number(reading, profile.decimal_comma)
    if number is None:
        return None
    doubt = ""
    if _is_per_share(mention, number, sentence):
        reading += f"/{SHARES}"
    elif _lacks_scale(number, sentence):
        size = number.size
        if passage.in_cell and passage.table_scale and number.unit.kind == "shares":
            doubt = UNSTATED_SCALE if size < MAX_SCALED_SHARES else ""  # "except shares, which are in thousands"
        elif (scale := _stated_scale(sentence, amount, profile)) in _SCALE_WORDS and size < MAX_SCALED:
            reading += _SCALE_WORDS[scale]
        elif number.unit.kind == "money" and (scale := omitted.scale(passage.context, size)) in _SCALE_WORDS:
            reading += _SCALE_WORDS[scale]
            doubt = UNSTATED_SCALE if number.places > 1 or (size >= MAX_PRICE and not size % ROUND) else ""
        elif amount.end == len(sentence.text.folded.rstrip()) and size < MAX_SCALED:
            doubt = CUT_SHORT
        elif size < MAX_SCALED and size % ROUND and number.unit.kind == "money" and _is_among_scaled(sentence):
            doubt = UNSTATED_SCALE
    return Quantity(text, reading, read_number(reading, profile.decimal_comma) or number, doubt)


def _stated_scale(sentence: Sentence, amount: Amount, profile: Profile) -> int | None:
    """That of "rents were (in millions): 2024-$56.1", which holds to the end of the paragraph, or else its table's."""
    said = words("prose.own_scale").findall(fold(sentence.passage.text[: sentence.offset + amount.start]))
    if said and amount.quantity == "money":
        return read_declared_unit(said[-1]).scale
    return _scale_of_table(sentence, profile)


def _scale_of_table(sentence: Sentence, profile: Profile) -> int | None:
    """A row's label is within its table, and so is a footnote that says what a figure includes."""
    passage = sentence.passage
    if passage.in_cell and passage.column_periods:
        return passage.table_scale or (profile.scale if passage.context.in_accounts else None)
    return passage.table_scale if sentence.text.grammar.included.match(sentence.text.folded) else None


def _spell_out(amount: Amount, text: Text) -> str:
    """As the number reader expects it: a minus for 负, no "about" within it, and a currency's name in front."""
    folded, printed, grammar = text
    if negative := grammar.negative.search(folded, amount.start, amount.end):
        return "-" + folded[amount.start : negative.start()] + folded[negative.end() : amount.end] + amount.borrowed
    if grammar.unit_filler.search(folded, amount.start, amount.end):
        return grammar.unit_filler.sub("", folded[amount.start : amount.end]) + amount.borrowed
    scale = None if grammar.is_chinese else grammar.bare_scale.match(folded, amount.digits[1])
    end = scale.end() if scale else amount.digits[1]
    if not grammar.is_chinese and grammar.currency.fullmatch(folded[end : amount.end].strip()):
        return printed[end : amount.end].strip() + printed[amount.start : end] + amount.borrowed
    return printed[amount.start : amount.end].strip() + amount.borrowed


def _is_per_share(mention: Mention, number: Number, sentence: Sentence) -> bool:
    folded, _, grammar = sentence.text
    if number.unit.kind != "money" or number.unit.scale:
        return False
    if number.size > MAX_PRICE:
        return grammar.a_share.match(folded, mention.amount.end) is not None
    is_priced = number.places > 1 and grammar.about_prices.search(folded)
    name = "".join(mention.item.path[-1:]) + "|"
    is_its_change = not mention.is_primary and number.places > 1 and grammar.per_share.search(name)
    return bool(is_priced or is_its_change or grammar.per_share.search(mention.words))


def _lacks_scale(number: Number, sentence: Sentence) -> bool:
    """元 says "ones", while a bare $ says nothing."""
    if number.unit.kind == "shares":
        return not number.unit.scale and not sentence.text.grammar.is_chinese
    return number.unit.kind == "money" and number.unit.scale is None


def _is_among_scaled(sentence: Sentence) -> bool:
    context = sentence.passage.context
    is_general = any(read_declared_unit(text).scale for text in (context.general_unit, *context.running))
    return bool(sentence.passage.table_scale) or is_general
