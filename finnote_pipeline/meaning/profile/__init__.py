"""The profile of a report, settled by many witnesses before any fact is read."""

from datetime import date

from msgspec.structs import asdict, replace

from finnote_pipeline.errors import ContradictionError
from finnote_pipeline.language.vocabulary import entry, words
from finnote_pipeline.layout.page_texts import UNREAD_LANGUAGE
from finnote_pipeline.meaning.profile.ballot import Ballot
from finnote_pipeline.meaning.profile.fiscal_years import FiscalYears
from finnote_pipeline.meaning.profile.listing import HONG_KONG_DIGITS, MAINLAND_DIGITS, vote_on_listing
from finnote_pipeline.meaning.profile.merged import second_report
from finnote_pipeline.meaning.profile.money import has_decimal_comma, settle_money
from finnote_pipeline.meaning.profile.names import company_name, short_names, tickers
from finnote_pipeline.meaning.profile.period import PeriodVote, report_type
from finnote_pipeline.meaning.profile.places import Places
from finnote_pipeline.model.document import Document
from finnote_pipeline.model.profile import Overrides, Profile, ProfileCorrection
from finnote_pipeline.model.table import Table

PRINTED = 2.0  # the least weight of a value that a supplied one may not overrule
DECISIVE = 100.0  # the weight of a reviewer's word
_OPTIONS = {"company_code": "--company-code", "period_end": "--period-end"}


def read_profile(
    document: Document,
    tables: list[Table],
    overrides: Overrides = Overrides(),
    correction: ProfileCorrection = ProfileCorrection(),
) -> Profile:
    places, ballot = Places(document, tables), Ballot()
    corrected = {field: value for field, value in asdict(correction).items() if value is not None}
    for field, value in corrected.items():
        ballot.add(field, value, "reviewer", None, "corrected by a reviewer", DECISIVE)
    profile = Profile(language=document.language, report_type=correction.report_type or report_type(places))
    vote_on_listing(places, ballot)
    profile.market = ballot.winner("market", at_least=1)
    profile.company_code = _settle("company_code", overrides.company_code, corrected, ballot)
    profile.market = _market_of_code(profile, ballot)
    profile.company_name = company_name(places, ballot)
    profile.short_names, profile.tickers = short_names(places), tickers(places)
    profile.is_amended = words("identity.amended").search(places.cover_text) is not None
    settle_money(profile, places, ballot)
    profile.decimal_comma = has_decimal_comma(places, ballot)
    profile.market = profile.market or entry("identity.market_of_currency").get(profile.currency)
    periods = PeriodVote(profile, places, ballot)
    periods.cast()
    if end := _settle("period_end", overrides.period_end, corrected, ballot):
        profile.period_end = date.fromisoformat(end)
        FiscalYears(periods, profile.period_end).settle(correction.period_start)
    profile.disputes = _disputes(places, ballot)
    return replace(profile, witnesses=list(ballot.evidence()), **corrected)


def _settle(field: str, supplied: object, corrected: dict[str, object], ballot: Ballot) -> str | None:
    """What the user supplies fills a gap, or chooses among values that the report prints."""
    if supplied is not None and field not in corrected:
        printed = dict(ballot.ranking(field))
        if str(supplied) not in list(printed)[: 2 if ballot.dispute(field) else 1] and (
            own := ballot.winner(field, PRINTED)
        ):
            page = ballot.best(field, own).page
            raise ContradictionError(f"{_OPTIONS[field]} says {supplied}, but the report prints {own} (page {page})")
        ballot.add(field, supplied, "supplied", None, _OPTIONS[field], DECISIVE)
    return ballot.winner(field, at_least=1)


def _market_of_code(profile: Profile, ballot: Ballot) -> str | None:
    """A code that a person gave says which market's forms and calendar to expect."""
    code = profile.company_code
    is_given = code is not None and code.isdigit() and ballot.best("company_code", code).weight == DECISIVE
    if not is_given or ballot.winner("market", DECISIVE):
        return profile.market
    return {MAINLAND_DIGITS: "cn", HONG_KONG_DIGITS: "hk"}.get(len(code or ""), profile.market)


def _disputes(places: Places, ballot: Ballot) -> list[str]:
    if places.language == UNREAD_LANGUAGE:
        return ["it is in a language that finnote does not read"]
    if merged := second_report(places):
        return [merged]
    return [dispute for field in ("company_code", "period_end", "currency") if (dispute := ballot.dispute(field))]
