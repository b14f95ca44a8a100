"""What a question gets: a figure with the cells behind it, or the reason why there is none."""

from datetime import date
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from finnote_pipeline.questions.labelled_facts import CitedFact, LabelledFact

Operation = Literal["lookup", "sum", "maximum", "minimum", "count", "change"]
Version = Literal["first_reported", "last_restated"]


class StandardFigure(Struct):
    """A row of a standard view."""

    name: str
    definition: str
    value: Decimal
    unit: str
    scope: str
    period_start: date | None
    period_end: date
    version: Version
    derivation: str  # printed, metric, or as in the view series
    report_id: str
    facts: list[CitedFact]

    @property
    def period(self) -> str:
        return f"{self.period_start} to {self.period_end}" if self.period_start else str(self.period_end)


class Answer(Struct):
    """It is made of cells or of standard figures. With a doubt there is no value, and those are candidates."""

    operation: Operation = "lookup"
    value: Decimal | None = None
    sources: list[LabelledFact] = []
    doubt: str = ""
    fits: bool = True  # some cell fits the whole question, though it may be quarantined or have rivals
    revisions: list[LabelledFact] = []  # the same line in a later report, with another figure
    figures: list[StandardFigure] = []
    restated: StandardFigure | None = None  # the same figure in a later report, if it differs

    @property
    def cited(self) -> list[CitedFact]:
        return [*(fact for figure in self.figures for fact in figure.facts), *self.sources]
