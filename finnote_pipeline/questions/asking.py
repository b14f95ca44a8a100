"""From a question's words to its answer: company, period, scope, operation, and then the cells."""

import re
from typing import cast

from duckdb import DuckDBPyConnection

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.language.vocabulary import fold, named_words, words
from finnote_pipeline.questions import aggregates
from finnote_pipeline.questions.asked_periods import AskedPeriod, Mention, find_periods, without_periods
from finnote_pipeline.questions.companies import find_companies
from finnote_pipeline.questions.entries import Entry
from finnote_pipeline.questions.lookup import Answer, Operation, Query, decide, rank
from finnote_pipeline.questions.shelf import Shelf
from finnote_pipeline.questions.terms import label_terms, question_terms

LONGEST_QUESTION = 300  # characters
MOST_NAMED_COMPANIES = 8
_SPACE_BESIDE_A_NUMBER = re.compile(r"(?<=\d) (?=[年月日个天至到])|(?<=[年月至到]) (?=\d\d? ?[月日])")
_GLUED_TO_A_YEAR = re.compile(r"(?<=20\d\d)(?=[qh][1-4](?!\d))|(?<=20\d\d[qh][1-4])|(?<=(?<!\d)[1-4][qh])(?=20\d\d)")


class Asker:
    """It keeps the facts of each company that it has been asked about."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self._shelves: dict[str, Shelf] = {}

    def ask(self, question: str) -> Answer:
        if not 0 < len(question.strip()) <= LONGEST_QUESTION:
            raise FinnoteError(f"a question has from 1 to {LONGEST_QUESTION} characters")
        text = " ".join(map(fold, question.split()))  # a space beside Chinese is kept, as it may end the company's name
        namings = find_companies(self.connection, text)
        companies = list(dict.fromkeys(naming.company_id for naming in namings)) or self._all_companies()
        if len(companies) != 1:
            listed = ", ".join(companies[:MOST_NAMED_COMPANIES]) or "none"
            return Answer(doubt=f"name one company of the warehouse, by name or stock code (such as: {listed})")
        if namings:
            text = f"{text[: namings[0].start]} {text[namings[0].stop :]}"
        text = _GLUED_TO_A_YEAR.sub(" ", _SPACE_BESIDE_A_NUMBER.sub("", text))
        if companies[0] not in self._shelves:
            self._shelves[companies[0]] = Shelf(self.connection, companies[0])
        return _answer(self._shelves[companies[0]], text)

    def _all_companies(self) -> list[str]:
        rows = self.connection.execute("SELECT DISTINCT company_id FROM reports ORDER BY 1").fetchall()
        return [company for (company,) in rows]


def _answer(shelf: Shelf, text: str) -> Answer:
    mentions = find_periods(text, shelf.year_end_month)
    operations = [
        cast(Operation, name) for name, pattern in named_words("ask.operations").items() if pattern.search(text)
    ]
    # Labels have such words too (本期增加, "change in fair value"), so a cell that explains them all comes first.
    answer = _look_up(shelf, text, mentions)
    if operations and not (answer.fits and all(_is_in_labels(name, text, answer.sources[0]) for name in operations)):
        attempts = [_aggregate(shelf, text, mentions, operation) for operation in operations]
        answer = next((attempt for attempt in attempts if not attempt.doubt), attempts[0])
    if answer.doubt and not answer.sources:
        held = ", ".join(dict.fromkeys(str(report.period_end) for report in shelf.reports))
        answer.doubt += f"; this company's reports end on {held}"
    return answer


def _is_in_labels(operation: Operation, text: str, entry: Entry) -> bool:
    said = " ".join(word[0] for word in named_words("ask.operations")[operation].finditer(text))
    printed = {term for label in entry.fact.row_path + entry.fact.column_path for term in label_terms(label).terms}
    return printed.issuperset(question_terms(said).key)


def _look_up(shelf: Shelf, text: str, mentions: list[Mention]) -> Answer:
    """Of several years, one may be the period and the others part of a label, as in a table of maturities."""
    matches = []
    for reading in [*([mention] for mention in mentions), []]:
        years = {text[mention.start : mention.start + 4] for mention in mentions if mention not in reading}
        matches += [
            match
            for match in rank(shelf, _query(shelf, text, reading))
            if years <= {term for label in match.entry.subjects for term in label.terms}
            and str(match.entry.fact.period_end)[:4] not in years
        ]
    return decide(sorted(matches, key=lambda match: round(match.cost, 2)))


def _query(shelf: Shelf, text: str, mentions: list[Mention], also_filler: str | None = None) -> Query:
    """With no period named, it is that of the company's latest report."""
    period = max((mention.period for mention in mentions), key=lambda period: period.end, default=None) or shelf.latest
    opening, closing = (words(f"periods.{edge}").search(text) for edge in ("opening", "closing"))
    if opening and not (closing and closing.start() < opening.start()) and not period.exact and len(mentions) < 2:
        period = AskedPeriod(period.year_before().end)
    terms = question_terms(_subject(text, mentions), also_filler)
    return Query(terms, period, *(bool(words(f"ask.{kind}").search(text)) for kind in ("parent", "instant", "ratio")))


def _subject(text: str, mentions: list[Mention]) -> str:
    return words("ask.parent").sub(" ", without_periods(text, mentions))


def _aggregate(shelf: Shelf, text: str, mentions: list[Mention], operation: Operation) -> Answer:
    text = named_words("ask.operations")[operation].sub(lambda word: " " * len(word[0]), text)
    periods = sorted({mention.period for mention in mentions}, key=lambda period: period.end)
    if operation == "change" and len(periods) <= 2:
        query = _query(shelf, text, mentions)
        return aggregates.change(shelf, query, periods[0] if len(periods) == 2 else query.period.year_before())
    if len(periods) > 1:
        if operation != "sum":
            return Answer(doubt="the question names too many periods")
        return aggregates.sum_over_periods(shelf, _query(shelf, text, mentions), periods)
    if operation == "sum":
        return aggregates.sum_of_items(shelf, _query(shelf, text, mentions), _subject(text, mentions))
    return aggregates.over_breakdown(shelf, _query(shelf, text, mentions, "ask.asking.item"), operation)
