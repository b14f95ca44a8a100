"""What reading a sentence yields: each amount with its item, measure and time."""

from dataclasses import dataclass

from finnote_pipeline.model.table import Scope
from finnote_pipeline.prose.times import When
from finnote_pipeline.prose.tokens import Amount

AMBIGUOUS = "ambiguous pairing"


@dataclass(eq=False, slots=True)
class HiddenRow:
    """A row of the hidden table."""

    path: tuple[str, ...]
    parent: "HiddenRow | None" = None
    is_complete: bool = False  # the wording says that its parts are all there


@dataclass(eq=False, slots=True)
class Mention:
    amount: Amount
    item: HiddenRow
    measure: str
    when: When | None  # None if neither the sentence nor what leads up to it names a time
    words: str  # the folded words just before and after it, with "|" in its place
    is_primary: bool = True  # the item's first measure
    scope: Scope | None = None
    doubt: str = ""
    twin: "Mention | None" = None  # the amount that it is a comparative of, or the same as in another currency
    is_remark: bool = False  # it stands in a bracket after another amount, under a name of its own
    is_compared: bool = False  # it is a comparative, or a bracket of comparatives has passed it
