"""What holds for a whole report: its company, calendar, currency and scale, with the words that say so."""

from datetime import date

from msgspec import Struct


class Overrides(Struct, frozen=True):
    """What the user supplies because an excerpt does not print it. It fills gaps only."""

    company_code: str | None = None
    period_end: date | None = None


class ProfileCorrection(Struct, frozen=True, omit_defaults=True):
    """What a reviewer says of one report. It overrules the print; None leaves a field as it is read."""

    company_code: str | None = None
    company_name: str | None = None
    market: str | None = None
    report_type: str | None = None
    period_start: date | None = None
    period_end: date | None = None
    currency: str | None = None
    dollar: str | None = None
    scale: int | None = None
    decimal_comma: bool | None = None


class Witness(Struct, array_like=True, frozen=True):
    """Words of the report that speak for one value of a field of its profile."""

    field: str
    value: str
    place: str  # statement, auditor, policy, running_head, cover, text, supplied or reviewer
    page: int | None
    words: str
    weight: float


class Profile(Struct):
    company_code: str | None = None
    company_name: str | None = None
    short_names: list[str] = []
    tickers: list[str] = []
    market: str | None = None  # cn, hk, tw, us, ca, au, jp, uk or eu
    report_type: str = "other"  # annual, interim, quarterly, audit, prospectus or other
    is_amended: bool = False  # it says that it corrects an earlier filing
    language: str = "zh"  # zh, zh-Hant, en, de, bilingual, or unknown
    period_start: date | None = None
    period_end: date | None = None
    year_ends: list[date] = []  # the earlier fiscal year ends, latest first, which matter for 52-week years
    quarter_ends: list[date] = []  # those that it names, where they are not the ends of months
    year_offset: int = 0  # -1 where a column headed 2023 ends early in 2024
    fiscal_offset: int = 0  # likewise, for "fiscal 2023"
    currency: str | None = None
    dollar: str | None = None  # the currency of a bare $
    scale: int | None = None  # of the primary statements, as a power of ten
    decimal_comma: bool = False
    witnesses: list[Witness] = []  # the weightiest for each field, those that lost too
    disputes: list[str] = []  # why the report must wait for a reviewer
