"""The end of the report's own period."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from finnote_pipeline.language.calendar import nominal
from finnote_pipeline.language.dates import find_dates, month_end, read_year
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.vocabulary import each_word, entry, named_words
from finnote_pipeline.meaning.profile.ballot import Ballot
from finnote_pipeline.meaning.profile.places import PageText, Places, StatementHeading, by_page, matches
from finnote_pipeline.model.profile import Profile

FIELD = "period_end"
MIN_DATE_SHARE = 0.2  # of the commonest date's mentions, for a later date to be the period's end
PHRASE = 45  # characters after "year ended" that hold its date


def report_type(places: Places) -> str:
    patterns = named_words("identity.report_type")
    found = [
        (match.start(), name) for name, pattern in patterns.items() if (match := pattern.search(places.cover_text))
    ]
    return min(found)[1] if found else "other"


def dates_in(printed: str) -> list[date]:
    """Every full date of a heading, also those that share a year or a day: "December 31, 2023 and 2022"."""
    time = read_time(printed)
    days = [match.in_year(match.year) for match in time.dates if match.year]
    return days + [time.dates[-1].in_year(year) for year in time.years if time.dates]


def _statement_dates(statement: StatementHeading) -> list[date]:
    texts = (*statement.caption, *statement.columns)
    undated = [
        match for text in texts for match in read_time(text).dates if not match.year or text in statement.columns
    ]
    years = [year for text in statement.columns[1:] if not (time := read_time(text)).dates for year in time.years]
    return [day for text in texts for day in dates_in(text)] + [undated[-1].in_year(y) for y in years if undated]


def titled_ends(folded: str) -> Iterator[tuple[date, str]]:
    """Mainland titles name the period: 2024年半年度报告."""
    titles = [
        (match.start(), month_end(year, int(month)), match[0])
        for month in entry("identity.title_by_last_month")
        for pattern in each_word(f"identity.title_by_last_month.{month}")
        if (match := pattern.search(folded)) and (year := read_year(match[1]))
    ]
    return (title[1:] for title in sorted(titles)[:1])


def stated_ends(texts: list[PageText]) -> Iterator[tuple[int, date, str]]:
    """The dates after "for the year ended"."""
    for page, match in matches("identity.period_ended", texts):
        phrase = match.string[match.start() : match.end() + PHRASE]
        found = find_dates(phrase)
        is_range = read_time(phrase[: found[1].end]).is_range if len(found) > 1 else False
        if found and found[0].start <= len(match[0]) and (last := found[is_range]).year:
            yield page, last.in_year(last.year), phrase[: last.end]


class PeriodVote:
    """The dates that a report prints of itself, and which of them ends its period."""

    def __init__(self, profile: Profile, places: Places, ballot: Ballot) -> None:
        self.profile, self.places, self.ballot = profile, places, ballot
        self.headed = [(statement, _statement_dates(statement)) for statement in places.statements]
        text = f"{places.cover_text} {places.sample}"
        self.mentions = Counter(match.in_year(match.year) for match in find_dates(text) if match.year)

    def cast(self) -> None:
        places, add = self.places, self.ballot.add
        for statement, days in self.headed:
            # A statement of equity has its dates in the rows, and a prospectus forecasts its income.
            is_forecast = self.profile.report_type == "prospectus" and statement.kind != "balance_sheet"
            if days and statement.kind != "equity" and not is_forecast:
                add(
                    FIELD, max(days), "statement", statement.page, " ".join((*statement.caption, *statement.columns)), 4
                )
        is_titled = self.profile.market == "cn" and self.profile.report_type != "prospectus"
        for page, day, printed in list(stated_ends(by_page(places.cover)))[:1]:
            add(FIELD, day, "cover", page, printed, 2 if is_titled else 5 if page == 1 else 3)
        for day, printed in titled_ends(places.cover_text) if is_titled else ():
            add(FIELD, day, "cover", 1, printed, 5)
        for printed, pages in places.running.items():
            titled = [day for day, _ in titled_ends(PageText(0, printed).folded)] if is_titled else []
            if days := titled or dates_in(printed):
                add(FIELD, max(days), "running_head", pages[0], printed, min(1 + len(pages) / 10, 3))
        if audited := list(stated_ends(places.auditor)):
            page, day, printed = max(audited, key=lambda each: sum(other[1] == each[1] for other in audited))
            add(FIELD, day, "auditor", page, printed, 2)
        if day_in_text := self._latest_common_end():
            add(FIELD, day_in_text, "text", None, f"named {self.mentions[day_in_text]} times in a sample", 1.5)

    def _latest_common_end(self) -> date | None:
        """A period's end is a month's last day, or has last year's end beside it. A signing date has neither."""
        ends = {day: count for day, count in self.mentions.items() if day.day > 1 or count > 20}
        # A prospectus forecasts, so its latest date is not its period's end.
        least = max(ends.values(), default=0) * (1 if self.profile.report_type == "prospectus" else MIN_DATE_SHARE)
        likely = [day for day, count in ends.items() if count >= least]
        paired = [day for day in likely if any((day - other).days in (364, 365, 366, 371) for other in ends)]
        return max(paired or [day for day in likely if day == nominal(day)], default=None)
