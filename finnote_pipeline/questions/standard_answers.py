"""A look-up, a change or a sum over periods, from the standard views."""

from decimal import Decimal

from finnote_pipeline.language.calendar import DRIFT, YEAR, months_between
from finnote_pipeline.language.vocabulary import entry, named_words, words
from finnote_pipeline.model.rounding import half_unit
from finnote_pipeline.questions.answers import Answer, StandardFigure, Version
from finnote_pipeline.questions.asked_periods import AskedPeriod
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.questions.standard_figures import FigureQuery, StandardViews
from finnote_pipeline.questions.standard_names import find_standard_names

FIRST: Version = "first_reported"
LAST: Version = "last_restated"
FALLING_DUE = "debt_falling_due"
DAYS_IN_YEAR = 365


class StandardQuestion:
    """`names` is empty unless the item is a standard figure. An answer that does not `fit` leaves it to the cells."""

    def __init__(self, views: StandardViews, company: CompanyFacts, item: str) -> None:
        self.views, self.company = views, company
        self.scope = "parent" if words("ask.parent").search(item) else "consolidated"
        self.wants_balance = words("ask.balance").search(item) is not None
        versions = named_words("ask.versions")
        self.version = next((version for version in (FIRST, LAST) if versions[version].search(item)), None)
        for said in (words("ask.parent"), versions[FIRST], versions[LAST]):
            item = said.sub(" ", item)
        self.names = find_standard_names(company, item, views.names)

    def look_up(self, period: AskedPeriod, is_opening: bool) -> Answer:
        """A year's opening balance is the one that its own report prints, which may restate the last closing one."""
        if is_opening and not self.version and not (answer := self._one(period, LAST)).doubt:
            end = self.company.report(answer.figures[0].report_id).period_end
            if end and months_between(period.end, end) <= YEAR:
                return answer
        answer = self._one(period, self.version or FIRST)
        if answer.doubt:
            return answer
        [figure] = answer.figures
        own_end = self.company.report(figure.report_id).period_end or figure.period_end
        if self.version == FIRST and own_end - figure.period_end > DRIFT:
            doubt = "the period's own report does not give it, and a later report's figure may be restated"
            return Answer(doubt=doubt, figures=[figure])
        if not self.version and any(
            report.period_end and report.period_end > own_end for report in self.company.reports
        ):
            later = self.views.figure(self.company, FigureQuery(figure.name, period, self.scope, LAST))
            answer.restated = later if isinstance(later, StandardFigure) and not _agree(figure, later) else None
        return answer

    def falling_due(self, period: AskedPeriod, year: AskedPeriod) -> Answer:
        """Of the debt at the period's end, the part that is due in a later year."""
        months = round((year.end - period.end).days * YEAR / DAYS_IN_YEAR)
        query = FigureQuery(FALLING_DUE, period, self.scope, FIRST, (months - YEAR, months))
        figure = self.views.figure(self.company, query) if months >= YEAR else "ask for a year after the report's"
        if isinstance(figure, str):
            return Answer(doubt=f"no {FALLING_DUE} for that year: {figure}")
        return Answer("lookup", figure.value, figures=[figure])

    def change(self, period: AskedPeriod, earlier: AskedPeriod) -> Answer:
        """Both figures come from one report where they can, so that a restatement does not pass for growth."""
        bases = [(self.version, self.version)] if self.version else [(FIRST, LAST), (LAST, LAST)]
        for new_version, old_version in bases:
            new, old = self._one(period, new_version), self._one(earlier, old_version)
            if new.doubt:
                return new
            if old.doubt:
                return Answer(
                    doubt=f"for the earlier period, {old.doubt}", fits=old.fits, figures=new.figures + old.figures
                )
            if new.figures[0].report_id == old.figures[0].report_id:
                break
        figures = new.figures + old.figures
        return _unlike(figures) or Answer("change", figures[0].value - figures[1].value, figures=figures)

    def sum_over(self, periods: list[AskedPeriod]) -> Answer:
        answers = [self._one(period, self.version or FIRST) for period in periods]
        if doubted := next((answer for answer in answers if answer.doubt), None):
            return doubted
        figures = [answer.figures[0] for answer in answers]
        overlap = any(later.start <= earlier.end for earlier, later in zip(periods, periods[1:], strict=False))
        if overlap or figures[0].unit in ("ratio", "days"):
            return Answer(doubt="ratios, and periods that overlap, cannot be added", figures=figures)
        return _unlike(figures) or Answer("sum", sum((figure.value for figure in figures), Decimal()), figures=figures)

    def _one(self, period: AskedPeriod, version: Version) -> Answer:
        found = [self._or_stand_in(FigureQuery(name, period, self.scope, version)) for name in self.names]
        figures = [figure for figure in found if isinstance(figure, StandardFigure)]
        if not figures:
            # The issuer's own "EBITDA" has another formula, so no cell may stand in for a metric.
            is_final = self.names[0] in self.views.metrics or self.version is not None
            return Answer(doubt=f"no {self.names[0]}: {found[0]}", fits=is_final)
        if not all(_agree(figures[0], other) for other in figures[1:]):
            return Answer(doubt="the words may mean several figures; ask by one of their names", figures=figures)
        if self.wants_balance and figures[0].period_start and figures[0].name not in ("opening_cash", "closing_cash"):
            return Answer(doubt=f"{figures[0].name} is a flow, and has no balance", fits=False)
        return Answer("lookup", figures[0].value, figures=figures[:1])

    def _or_stand_in(self, query: FigureQuery) -> StandardFigure | str:
        figure = self.views.figure(self.company, query)
        for name in entry("ask.stand_ins").get(query.name, ()) if isinstance(figure, str) else ():
            if isinstance(other := self.views.figure(self.company, query._replace(name=name)), StandardFigure):
                return other
        return figure


def _agree(one: StandardFigure, other: StandardFigure) -> bool:
    """A later report may print in thousands what the first gave in units."""
    decimals = [cited.fact.decimals for figure in (one, other) if len(figure.facts) == 1 for cited in figure.facts]
    rounding = half_unit(min(decimals)) if decimals else 0
    return one.unit == other.unit and abs(one.value - other.value) <= rounding


def _unlike(figures: list[StandardFigure]) -> Answer | None:
    if len({(figure.name, figure.unit) for figure in figures}) > 1:
        return Answer(doubt="the periods' figures differ in definition or currency", figures=figures)
    return None
