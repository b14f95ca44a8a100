"""From a question's words to its answer: the company and the period, then the standard views, and then the cells."""

from typing import cast

from duckdb import DuckDBPyConnection

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.vocabulary import fold, named_words, words
from finnote_pipeline.questions import aggregates
from finnote_pipeline.questions.answers import Answer, Operation
from finnote_pipeline.questions.asked_periods import (
    AskedPeriod,
    PeriodInQuestion,
    as_headings_say,
    find_periods,
    without_periods,
)
from finnote_pipeline.questions.companies import CompanyNames
from finnote_pipeline.questions.company_facts import CompanyFacts
from finnote_pipeline.questions.labelled_facts import LabelledFact
from finnote_pipeline.questions.lookup import CellQuery, decide, rank
from finnote_pipeline.questions.matching import MOST_UNNAMED
from finnote_pipeline.questions.paraphrases import paraphrased
from finnote_pipeline.questions.standard_answers import FALLING_DUE, StandardQuestion
from finnote_pipeline.questions.standard_figures import StandardViews
from finnote_pipeline.questions.terms import label_terms, question_terms
from finnote_pipeline.questions.translating import translations

LONGEST_QUESTION = 300  # characters
MOST_NAMED_COMPANIES = 8
OPENING_CASH = "opening_cash"


class Asker:
    """It keeps the facts of each company that it has been asked about."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self._names, self._views = CompanyNames(connection), StandardViews(connection)
        self._companies: dict[str, CompanyFacts] = {}

    def ask(self, question: str) -> Answer:
        if not 0 < len(question.strip()) <= LONGEST_QUESTION:
            raise FinnoteError(f"a question has from 1 to {LONGEST_QUESTION} characters")
        text = " ".join(map(fold, question.split()))  # a space beside Chinese is kept, as it may end the company's name
        named = self._names.find(text, question)
        ids = list(dict.fromkeys(found.company_id for found in named)) or self._names.company_ids
        if len(ids) != 1:
            listed = ", ".join(ids[:MOST_NAMED_COMPANIES]) or "none"
            return Answer(
                doubt=f"name one company of the warehouse, by name, ticker or stock code (such as: {listed}); "
                "`finnote alias` adds a name"
            )
        if ids[0] not in self._companies:
            self._companies[ids[0]] = CompanyFacts(self.connection, ids[0])
        if named:
            text = self._names.without(named[0], text, question)
        company = self._companies[ids[0]]
        answer = _answer(self._views, company, worded := as_headings_say(text))
        if answer.doubt and not answer.fits:
            answer = _in_other_words(self._views, company, worded) or answer
        if answer.doubt and not answer.fits and self._names.others(ids[0], text, question):
            return Answer(doubt="the question names several companies; ask about one at a time")
        if answer.doubt and not (answer.sources or answer.figures):
            held = ", ".join(dict.fromkeys(str(report.period_end) for report in company.reports))
            answer.doubt += f"; the reports of {company.reports[-1].company_name or ids[0]} end on {held}"
        return answer


def _answer(views: StandardViews, company: CompanyFacts, text: str) -> Answer:
    named = find_periods(text, company.calendar)
    standard = StandardQuestion(views, company, without_periods(text, named))
    missing = None
    if standard.names == [FALLING_DUE] and 1 <= len(named) <= 2:
        *earlier, year = sorted((found.period for found in named), key=lambda period: period.end)
        return standard.falling_due(earlier[0] if earlier else company.latest, year)
    if standard.names and len(named) <= 1:
        when = "" if standard.names == [OPENING_CASH] else text  # its name says "opening", and not its period
        missing = standard.look_up(_period(company, when, named), bool(words("ask.start_of_year").search(when)))
        if missing.fits:
            return missing
    answer = _from_cells(views, company, text)
    if answer.doubt and not answer.fits:
        answer = _translated(views, company, text, _period(company, text, named)) or answer
    if missing and answer.doubt and not answer.fits:
        answer.doubt = missing.doubt
    if _is_unprinted_ratio(views, company, without_periods(text, named), answer):
        return Answer(doubt="that ratio is not printed, and is no standard metric; ask for each of its two figures")
    return answer


def _in_other_words(views: StandardViews, company: CompanyFacts, text: str) -> Answer | None:
    """The question again, with its item as the statements have it. What says when and whose is kept."""
    named = find_periods(text, company.calendar)
    item = without_periods(text, named)
    if StandardQuestion(views, company, item).names:
        return None
    setting = [text[slice(*place)] for place in sorted({place for period in named for place in period.places})]
    for said in (words("ask.parent"), *named_words("ask.versions").values()):
        setting += [word[0] for word in said.finditer(item)]
        item = said.sub(" ", item)
    setting += [word[0] for path in ("ask.start_of_year", "ask.balance") for word in words(path).finditer(item)]
    if len(named) > 1 or not (name := paraphrased(views, company, item)):
        return None
    again = " ".join([*setting, name])
    is_same_time = _period(company, again, find_periods(again, company.calendar)) == _period(company, text, named)
    return answer if is_same_time and not (answer := _answer(views, company, again)).doubt else None


def _is_unprinted_ratio(views: StandardViews, company: CompanyFacts, item: str, answer: Answer) -> bool:
    """A cell may have every word of "current debt to total debt", and be only one side of it."""
    if answer.operation != "lookup" or answer.figures:
        return False
    if not answer.doubt and any(words("ask.over").search(fold(label)) for label in answer.sources[0].fact.row_path):
        return False
    sides = words("ask.over").split(item)
    return len(sides) == 2 and all(StandardQuestion(views, company, side).names for side in sides)


def _translated(views: StandardViews, company: CompanyFacts, text: str, period: AskedPeriod) -> Answer | None:
    answers = [_from_cells(views, company, other) for other in translations(company, text, period)]
    answers = [answer for answer in answers if answer.fits]
    if len({answer.value and abs(answer.value) for answer in answers}) > 1:
        sources = {source.fact.fact_id: source for answer in answers for source in answer.sources}
        return Answer(
            doubt="the report has several labels for those words; use its own", sources=list(sources.values())
        )
    return answers[0] if answers else None


def _from_cells(views: StandardViews, company: CompanyFacts, text: str) -> Answer:
    named = find_periods(text, company.calendar)
    operations = [
        cast(Operation, name) for name, pattern in named_words("ask.operations").items() if pattern.search(text)
    ]
    # Labels have such words too (本期增加, "change in fair value"), so a cell that explains them all comes first.
    is_standard = bool(StandardQuestion(views, company, without_periods(text, named)).names)
    answer = _look_up(company, text, named, most_unnamed=0.0 if is_standard else MOST_UNNAMED)
    if operations and not (answer.fits and all(_is_in_labels(name, text, answer.sources[0]) for name in operations)):
        attempts = [_aggregate(views, company, text, named, operation) for operation in operations]
        return next((attempt for attempt in attempts if not attempt.doubt), attempts[0])
    return answer


def _is_in_labels(operation: Operation, text: str, entry: LabelledFact) -> bool:
    said = " ".join(word[0] for word in named_words("ask.operations")[operation].finditer(text))
    printed = {term for label in entry.fact.row_path + entry.fact.column_path for term in label_terms(label).terms}
    return printed.issuperset(question_terms(said).key)


def _look_up(company: CompanyFacts, text: str, named: list[PeriodInQuestion], most_unnamed: float) -> Answer:
    """Of several years, one may be the period and the others part of a label, as in a table of maturities.

    A standard name is a whole label, so a longer one is another figure: 营业外收入 is not 营业收入.
    """
    matches = []
    for reading in [*([period] for period in named), []]:
        years = {text[other.places[0][0] :][:4] for other in named if other not in reading}
        matches += [
            match
            for match in rank(company, _query(company, text, reading)._replace(most_unnamed=most_unnamed))
            if years <= {term for label in match.entry.subjects for term in label.terms}
            and str(match.entry.fact.period_end)[:4] not in years
        ]
    return decide(sorted(matches, key=lambda match: round(match.cost, 2)))


def _period(company: CompanyFacts, text: str, named: list[PeriodInQuestion]) -> AskedPeriod:
    """With no period named, it is that of the company's latest report."""
    period = max((found.period for found in named), key=lambda period: period.end, default=None) or company.latest
    opening, closing = (words(f"periods.{edge}").search(text) for edge in ("opening", "closing"))
    if opening and not (closing and closing.start() < opening.start()) and not period.exact and len(named) < 2:
        return period.opening(company.calendar)
    return period


def _query(
    company: CompanyFacts, text: str, named: list[PeriodInQuestion], also_filler: str | None = None
) -> CellQuery:
    kinds = [bool(words(f"ask.{kind}").search(text)) for kind in ("parent", "instant", "ratio", "per_share")]
    parent, instant, ratio, per_share = kinds
    terms = question_terms(_subject(text, named), also_filler)
    return CellQuery(terms, _period(company, text, named), parent, instant, ratio, per_share)


def _subject(text: str, named: list[PeriodInQuestion]) -> str:
    return words("ask.parent").sub(" ", without_periods(text, named))


def _aggregate(
    views: StandardViews, company: CompanyFacts, text: str, named: list[PeriodInQuestion], operation: Operation
) -> Answer:
    since_opening = words("ask.since_opening").search(text) is not None
    for said in (words("ask.since_opening"), named_words("ask.operations")[operation]):
        text = said.sub(lambda word: " " * len(word[0]), text)
    periods = sorted({found.period for found in named}, key=lambda period: period.end)
    query, standard = _query(company, text, named), StandardQuestion(views, company, without_periods(text, named))
    if operation == "change" and len(periods) <= 2:
        before = query.period.opening(company.calendar) if since_opening else query.period.year_before()
        earlier = periods[0] if len(periods) == 2 else before
        if standard.names and (answer := standard.change(query.period, earlier)).fits:
            return answer
        return aggregates.change(company, query, earlier)
    if len(periods) > 1:
        if operation != "sum":
            return Answer(doubt="the question names too many periods")
        if standard.names and (answer := standard.sum_over(periods)).fits:
            return answer
        return aggregates.sum_over_periods(company, query, periods)
    if operation == "sum":
        return aggregates.sum_of_items(company, query, _subject(text, named))
    return aggregates.over_breakdown(company, _query(company, text, named, "ask.asking.item"), operation)
