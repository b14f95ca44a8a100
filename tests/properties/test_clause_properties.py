"""The clause parser on generated sentences, and on any jumble of the words that it knows."""

from datetime import date
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from finnote_pipeline.language.calendar import FiscalCalendar
from finnote_pipeline.language.vocabulary import fold_in_place
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.model.page import Frame, Span
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Context
from finnote_pipeline.prose.grammar import grammar_for
from finnote_pipeline.prose.omitted_scales import OmittedScales
from finnote_pipeline.prose.passages import Passage, PrintedLine
from finnote_pipeline.prose.sentences import read_sentences
from finnote_pipeline.prose.tabulate import tabulate
from finnote_pipeline.prose.times import TimeReader
from finnote_pipeline.prose.tokens import Text, tokenize

IDENTITY = Profile(period_end=date(2024, 12, 31), currency="CNY")
CALENDAR = TimeReader(FiscalCalendar.of(IDENTITY))
SCALES = {"元": 0, "千元": 3, "万元": 4, "百万元": 6, "亿元": 8}
ITEMS = ["票据保证金", "信用证保证金", "土地使用权", "机器设备", "定期存款", "应收票据"]
PIECES = [
    *[
        "分别",
        "其中",
        "包括",
        "折合",
        "及",
        "、",
        "，",
        "；",
        "：",
        "（",
        "）",
        "。",
        "为",
        "的",
        "无",
        "占比",
        "至",
        "由",
        "组成",
        "余额",
        "甲公司",
        "本集团",
        "期初",
        "本期",
        "每股",
        "较",
    ],
    *[
        "2023年",
        "2024年12月31日",
        "2025年2月30日",
        "0000年",
        "9999年13月",
        "1-6月",
        "人民币1,200万元",
        "5美元",
        "3股",
        "12%",
        "0.00元",
        "1,2,3元",
    ],
    *(f" {words} " for words in ("respectively", "of which", "and", "compared to", "was", "nil", "to", "per share")),
    *(" $5 million", " $(3)", " HK$216,000", " in 2023", " 2022", " as of June 31, 2024", " FY99", " 2 million shares"),
    *[",", ";", "(", ")", "."],
]
quick = settings(max_examples=150, deadline=None, derandomize=True)
amounts = st.tuples(st.decimals("0.01", "99999999", places=2), st.sampled_from(sorted(SCALES)))


def facts_of(*lines):
    spans = [Span(text, 0, 9 * y, len(text), 9 * y + 9, list(range(len(text) + 1)), 9) for y, text in enumerate(lines)]
    passage = Passage([PrintedLine([span], 1, Frame()) for span in spans], Context(("其他",), in_accounts=True))
    tables = [
        tabulate(sentence, "t", CALENDAR, IDENTITY, OmittedScales([], [], IDENTITY))
        for sentence in read_sentences(passage, CALENDAR, True)
    ]
    sections = [section for table in tables if table for section in FactReader(IDENTITY, []).read(table)]
    return sorted((fact for section in sections for fact in section.facts.values()), key=lambda f: (f.box[1], f.box[0]))


def spell(members):
    return "、".join(members[:-1]) + "及" + members[-1]


def printed(series):
    return spell([f"人民币{value:,}{unit}" for value, unit in series])


def values(series):
    return [Decimal(value).scaleb(SCALES[unit]) for value, unit in series]


@quick
@given(st.data(), st.lists(st.sampled_from(ITEMS), min_size=2, unique=True))
def test_paired_amounts_keep_their_items_and_years_wherever_the_line_breaks(data, items):
    now, before = (data.draw(st.lists(amounts, min_size=len(items), max_size=len(items))) for _ in range(2))
    text = f"于2024年12月31日，{spell(items)}分别为{printed(now)}（2023年12月31日：{printed(before)}）。"
    cut = data.draw(st.integers(1, len(text) - 1))
    facts = facts_of(text[:cut], text[cut:])
    assert [(fact.row_path, fact.value, fact.period_end.year, fact.doubt) for fact in facts] == [
        ((item,), value, year, "")
        for year, series in ((2024, now), (2023, before))
        for item, value in zip(items, values(series), strict=True)
    ]


@quick
@given(st.lists(st.sampled_from(ITEMS), min_size=2, unique=True), st.lists(amounts, min_size=2, max_size=6))
def test_lists_of_different_lengths_are_never_paired(items, series):
    facts = facts_of(f"于2024年12月31日，{spell(items)}分别为{printed(series)}。")
    assert [bool(fact.doubt) for fact in facts] == [len(items) != len(series)] * len(series)


@quick
@given(st.lists(st.tuples(st.integers(2015, 2024), st.integers(1, 999)), min_size=2, unique_by=lambda pair: pair[0]))
def test_english_amounts_follow_their_years_in_any_order(pairs):
    years, sums = ([form.format(pair[at]) for pair in pairs] for at, form in enumerate(("{}", "${} million")))
    listed = [", ".join(members[:-1]) + " and " + members[-1] for members in (sums, years)]
    facts = facts_of(f"Rent expense was {listed[0]} in {listed[1]}, respectively.")
    assert [(fact.period_end.year, fact.value / 10**6) for fact in facts] == pairs


@settings(quick, max_examples=600)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=24).map("".join))
def test_any_jumble_is_covered_by_its_tokens_and_gives_each_number_at_most_once(text):
    for chinese in (True, False):
        tokens = tokenize(Text(fold_in_place(text), text, grammar_for(chinese)))
        assert [0, *(token.end for token in tokens)] == [*(token.start for token in tokens), len(text)]
    facts = facts_of(text)
    assert len({fact.box for fact in facts}) == len(facts)
    assert all(text[int(fact.box[0]) : int(fact.box[2])] in fact.raw_text for fact in facts)
