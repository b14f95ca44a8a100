"""A table "in thousands" may count its shares in ones. The earnings per share show how many there can be."""

from decimal import Decimal

from msgspec.structs import replace

from finnote_pipeline.language.period_words import without_years
from finnote_pipeline.language.vocabulary import fold, words
from finnote_pipeline.meaning.repeats import printed_size
from finnote_pipeline.meaning.units.declared import GUESSED
from finnote_pipeline.model.fact import Fact
from finnote_pipeline.model.section import Section

TOO_MANY = "in the table's scale, these would be several times the company's shares"
MANY_SHARES = 1_000_000  # as printed: few companies count a billion shares in thousands
ROOM = 3  # times the shares of the earnings per share, for issues and treasury shares
MOST_AWARDED = Decimal("0.5")  # of those shares, as options and awards
ROUNDING = Decimal("0.05")  # of earnings per share


def most_shares(income: list[Fact]) -> Decimal:
    """By a printed count that works out to a profit, or else as if the largest line were all profit. 0 if unknown."""
    earnings, amounts, counts = (
        [abs(fact.value) for fact in income if fact.value and fact.unit.kind == kind and fact.basis.scale != GUESSED]
        for kind in ("per_share", "money", "shares")
    )
    if not (earnings and amounts):
        return Decimal()
    proven = [
        n for n in counts if any(abs(n * each / amount - 1) < ROUNDING for each in earnings for amount in amounts)
    ]
    return ROOM * max(proven) if proven else 2 * max(amounts) / max(earnings)


def check_share_counts(section: Section, most: Decimal) -> None:
    """Counts that the table's scale makes too many are in ones if they are long, and otherwise held back."""
    counts = [fact for fact in section.facts.values() if fact.unit.kind == "shares" and fact.scale and _is_unsaid(fact)]
    if words("units.awards_note").search(fold(" ".join(section.table.context.headings[-2:]))):
        most = most / ROOM * MOST_AWARDED
    too_many = [fact for fact in counts if fact.value and 0 < most < abs(fact.value) and not _may_exceed(fact)]
    if any(printed_size(fact) >= MANY_SHARES for fact in too_many):
        for fact in counts:
            fact.rescale(0)
            fact.basis = replace(fact.basis, scale="figures")
    elif headings := {without_years(fact.column_path) for fact in too_many}:
        for fact in counts:
            fact.doubt = fact.doubt or TOO_MANY * (without_years(fact.column_path) in headings)


def _is_unsaid(fact: Fact) -> bool:
    """Whether it has its scale only from the table."""
    is_headed = any(words("units.any_scale").search(fold(text)) for text in fact.column_path)
    return not is_headed and fact.basis.scale not in ("cell", "column", "row")


def _may_exceed(fact: Fact) -> bool:
    return words("units.beyond_issue").search(fold(" ".join((*fact.row_path, *fact.column_path)))) is not None
