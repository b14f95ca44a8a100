"""Who a report is about and which period it covers, from its content."""

import re
from collections import Counter
from datetime import date

from finnote_pipeline.language.dates import DAY, add_months, find_dates, month_end
from finnote_pipeline.language.numerals import small_number
from finnote_pipeline.language.vocabulary import CJK, each_word, entry, fold, fold_in_place, named_words, words
from finnote_pipeline.layout.page_texts import page_texts
from finnote_pipeline.model.document import Document, PageFlow
from finnote_pipeline.model.profile import Overrides, Profile, ProfileCorrection
from finnote_pipeline.model.table import Grid, Table
from finnote_pipeline.pages.lines import unwrap

COVER_PAGES = 3
FRONT_PAGES = 14
CODE_PAGES = 30
MAX_CODE_DISTANCE = 50  # characters from the label, which may name the exchange first
YEARS_NAMED = 6
SAMPLED_PAGES = 60
MIN_DATE_SHARE = 0.2  # of the commonest date's mentions, for a later date to be the period's end


def read_profile(
    document: Document,
    tables: list[Table],
    overrides: Overrides = Overrides(),
    correction: ProfileCorrection = ProfileCorrection(),
) -> Profile:
    pages = document.pages
    overrides = Overrides(
        correction.company_code or overrides.company_code, correction.period_end or overrides.period_end
    )
    step = max(1, len(pages) // SAMPLED_PAGES)
    front = [list(page_texts(page)) for page in pages[:FRONT_PAGES]]
    printed = "\n".join(text for page in pages[::step] for text in page_texts(page))
    sample = fold_in_place(printed)
    cover = fold(" ".join(text for page in front[:COVER_PAGES] for text in page))
    identity = Profile(language=document.language)
    identity.decimal_comma = identity.language in entry("identity.decimal_comma_languages")
    identity.currency = _commonest("identity.currency", sample)
    identity.company_code = overrides.company_code or _company_code(pages[:CODE_PAGES], identity.language)
    running = [text for page in pages[::step] for text in page.running]
    # Further in, the controlling shareholder may be named more often than the company.
    places = (front[0] + running if front else [], [text for page in front for text in page])
    identity.company_name = next(filter(None, (_company_name(texts, sample) for texts in places)), None)
    identity.market = _market(identity, cover)
    _set_period(identity, cover, " ".join(sample.split()), overrides.period_end)
    return identity


def _commonest(path: str, text: str) -> str | None:
    counts = {name: len(pattern.findall(text)) for name, pattern in named_words(path).items()}
    name = max(counts, key=counts.__getitem__)
    return name if counts[name] else None


def _company_code(pages: list[PageFlow], language: str) -> str | None:
    for page in pages:
        texts = [" ".join(page_texts(page))]
        for grid in page.blocks:
            if isinstance(grid, Grid):  # a code under its column's heading
                heads = {c.column: c for c in grid.cells if words("identity.code_label").fullmatch(fold(c.text))}
                texts += [f"{h.text} {c.text}" for c in grid.cells if (h := heads.get(c.column)) and c.row > h.row]
        for text in texts:
            label = words("identity.code_label").pattern
            codes = re.findall(
                rf"(?:{label})[\s:()a-z\u4e00-\u9fff]{{0,{MAX_CODE_DISTANCE}}}?(\d{{1,6}})(?![\d,月]|年(?!报))",
                fold(text),
            )
            # Short codes further in are those of the directors' other companies.
            if page.number > FRONT_PAGES or language == "zh":
                codes = [code for code in codes if len(code) == 6]
            if codes:
                code: str = max(codes, key=lambda code: len(code) == 6)  # the mainland code of a dual listing
                return code.zfill(5)
    return None


def _company_name(texts: list[str], sample: str) -> str | None:
    """Of the names that open a line in the front pages or the running heads, the one that the report uses most."""
    spellings: dict[str, str] = {}
    lines: Counter[str] = Counter()
    pieces = [piece for text in texts if CJK.match(text) and " " in text for piece in text.split()]  # after a slogan
    for text in map(unwrap, texts + pieces):
        folded = fold_in_place(text)
        starts = [0, *(match.end() for match in words("identity.before_name").finditer(folded))]
        for match in filter(None, (words("identity.company_name").match(folded, start) for start in starts)):
            if not words("identity.not_the_company").search(match[0]):
                spellings.setdefault(match[0], text[match.start() : match.end()].strip())
                lines[match[0]] += 1
    uses = {name: sample.count(name) + 2 * count for name, count in lines.items()}
    # "Group AG" is used whenever the whole name is.
    whole = [
        n for n in uses if not any(o != n and o.endswith(n) and 2 * sample.count(o) > sample.count(n) for o in uses)
    ]
    return spellings[max(whole, key=uses.__getitem__)] if whole else None


def _market(identity: Profile, cover: str) -> str | None:
    if identity.company_code and identity.company_code.isdigit():
        return "cn" if len(identity.company_code) == 6 else "hk"
    if identity.language in entry("identity.market_of_language"):
        return str(entry("identity.market_of_language")[identity.language])
    return _commonest("identity.market", cover) or entry("identity.market_of_currency").get(identity.currency)


def _set_period(identity: Profile, cover: str, sample: str, supplied: date | None) -> None:
    types = [(m.start(), name) for name, p in named_words("identity.report_type").items() if (m := p.search(cover))]
    identity.report_type = min(types)[1] if types else "other"
    mentions = Counter(match.in_year(match.year) for match in find_dates(cover + " " + sample) if match.year)
    # A prospectus forecasts, so its latest date is not its period's end.
    share = 1.0 if identity.report_type == "prospectus" else MIN_DATE_SHARE
    end = supplied or _titled_end(cover, identity) or _commonest_end(mentions, share)
    if end is None:
        return
    identity.period_end = end
    if identity.market == "cn":  # the mainland's fiscal year is the calendar year
        year_end = date(end.year - 1, 12, 31)
    else:
        year_end = add_months(end, -_months_covered(identity.report_type, sample))
    identity.year_ends = [add_months(year_end, -12 * back) for back in range(YEARS_NAMED)]
    if identity.market != "cn":
        identity.year_ends = [_weekly_year_end(nominal, end, mentions) for nominal in identity.year_ends]
    identity.period_start = identity.year_ends[0] + DAY
    if identity.report_type == "other":
        days = (end - year_end).days
        identity.report_type = "annual" if days > 300 else "interim" if 170 < days < 190 else "quarterly"


def _weekly_year_end(nominal: date, end: date, mentions: Counter[date]) -> date:
    """A 52-week year ends within a week of the same date, on the same day of the week."""
    near = [day for day in mentions if abs((day - nominal).days) < 8 and day.weekday() == end.weekday()]
    if (end + DAY).day != 1:
        weeks = round((end - nominal).days / 7)
        return max(near, key=mentions.__getitem__, default=end - 7 * weeks * DAY)
    rivals = [
        day for day in near if mentions[day] > 2 * mentions[nominal] + 2 and (day.day > 1 or not mentions[nominal])
    ]
    return max(rivals, key=mentions.__getitem__, default=nominal)


def _titled_end(cover: str, identity: Profile) -> date | None:
    """Mainland titles name the period: 2024年半年度报告."""
    if identity.market != "cn" or identity.report_type == "prospectus":
        return None
    titles = [
        (match.start(), int(month), year)
        for month in entry("identity.title_by_last_month")
        for pattern in each_word(f"identity.title_by_last_month.{month}")
        if (match := pattern.search(cover)) and (year := small_number(match[1]))
    ]
    return month_end(min(titles)[2], min(titles)[1]) if titles else None


def _commonest_end(mentions: Counter[date], share: float) -> date | None:
    ends = {day: count for day, count in mentions.items() if day.day > 1 or count > 20}
    if not ends:
        return None
    most = max(ends.values())
    likely = [day for day, count in ends.items() if count >= share * most]
    # A period's end is a month's last day, or has last year's end beside it. A signing date has neither.
    paired = [
        d for d in likely if (d + DAY).day == 1 or any((d - other).days in (364, 365, 366, 371) for other in ends)
    ]
    return max(paired, default=None)


def _months_covered(report_type: str, sample: str) -> int:
    if report_type in ("annual", "audit", "prospectus"):
        return 12
    if report_type == "interim":
        return 6
    counts = {int(months): len(p.findall(sample)) for months, p in named_words("periods.months").items()}
    if counts[12] > sum(counts.values()) / 2 or not any(counts.values()):
        return 3 if report_type == "quarterly" else 12
    return next((months for months in (9, 6, 3) if counts[months] > max(counts.values()) / 5), 12)
