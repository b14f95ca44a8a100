"""Some reports write "$6,011" in a sentence and mean millions. Their general rule says so, or their tables show it."""

from decimal import Decimal

from finnote_pipeline.language.figures import is_amount
from finnote_pipeline.language.units import read_declared_unit
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Context, Table
from finnote_pipeline.prose.sentences import Sentence

MAX_SCALED = 1_000_000  # a bare figure from here up is in ones, unless the statements print larger ones
FEWEST_BARE, BARE_SHARE = 8, 0.5  # Even such a report writes "$2.5 billion" now and then.
FEWEST_REPEATED, REPEATED_SHARE = 4, 0.15  # of the bare amounts that are too long to match a table's by chance
TELLING_DIGITS = 4
MILLIONS = 6


class OmittedScales:
    def __init__(self, sentences: list[Sentence], tables: list[Table], profile: Profile) -> None:
        ruled = _amounts([s for s in sentences if not s.text.grammar.is_chinese and general_scale(s.passage.context)])
        self._follows_rule = _are_bare(ruled)
        noted = _amounts([s for s in sentences if s.passage.context.in_accounts and not s.passage.in_cell])
        is_shown = profile.scale and _are_bare(noted) and _are_repeated(noted, tables)
        self._shown = profile.scale if is_shown else None
        stated = (cell.text for table in tables if is_shown and table.context.statement for cell in table.cells)
        self._limit = max([MAX_SCALED, *(int(whole) for text in stated if (whole := _whole(text)))])

    def scale(self, context: Context, size: Decimal) -> int | None:
        """That of an amount of money which prints none."""
        if size >= self._limit:
            return None
        has_tenths = size > 1 and size.as_tuple().exponent == -1  # no one writes $5.4 for five dollars and forty cents
        if has_tenths and general_scale(context) == MILLIONS:
            return MILLIONS
        return (self._follows_rule and general_scale(context)) or (self._shown if context.in_accounts else None)


def general_scale(context: Context) -> int | None:
    """The scale that is declared for all of the notes, and not just for their tables."""
    texts = (
        text for text in (*context.running, context.general_unit) if not words("prose.tables_only").search(fold(text))
    )
    return next((unit.scale for unit in map(read_declared_unit, texts) if unit.scale), None)


def _amounts(sentences: list[Sentence]) -> list[str]:
    return [
        sentence.text.folded[mention.amount.start : mention.amount.end].rstrip(")")
        for sentence in sentences
        for mention in sentence.mentions
        if mention.amount.quantity == "money"
    ]


def _are_bare(amounts: list[str]) -> bool:
    """Those like £118,000 are written out in ones."""
    bare = sum(text[-1:].isdigit() and not text.endswith(",000") for text in amounts)
    return bare >= FEWEST_BARE and bare > BARE_SHARE * len(amounts)


def _are_repeated(amounts: list[str], tables: list[Table]) -> bool:
    """Whether the accounts' tables, which are scaled, print the same figures."""
    bare = (_digits(text) for text in amounts if text[-1:].isdigit())
    telling = {figure for figure in bare if len(figure.strip("0")) >= TELLING_DIGITS}
    printed = {_digits(cell.text) for table in tables if table.context.in_accounts for cell in table.cells}
    return len(telling & printed) >= max(FEWEST_REPEATED, REPEATED_SHARE * len(telling))


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def _whole(text: str) -> str:
    return _digits(text.partition(".")[0]) if is_amount(text) and "\n" not in text else ""
