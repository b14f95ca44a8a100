from collections import Counter
from decimal import Decimal

import pytest
from annual_reports import BALANCES, FLOWS, Topics, annual
from listed_company import US, english

ASSETS = ["Cash and cash equivalents|4,000", "Goodwill|6,000", "Total assets|10,000"]
EQUITY = ["Share capital|1,000", "Retained earnings|2,000", "Total equity|3,000"]
US_SHEET = [
    *ASSETS,
    *("Accounts payable|1,300", "Current portion of long-term debt|700", "Total current liabilities|2,000"),
    *("Long-term debt|4,200", "Operating lease liabilities|800", "Total liabilities|7,000"),
    *EQUITY,
]
US_DEBT = ["2.5% Notes due 2027|3,100", "Term loan|1,850", "Unamortized discount|(50)", "Total debt|4,900"]


def by_name(topics, topic, scale=1):
    sums = Counter()
    for name, value, *_ in topics.lines(topic, "name"):
        sums[name] += value / scale
    return {name: value for name, value in sums.items() if value}


def test_mainland_debt_has_the_parts_inside_other_lines_and_no_provisions(tmp_path):
    sheet = [
        "流动负债：||",
        "短期借款|1,500.00|",
        "应付票据|900.00|",
        "一年内到期的非流动负债|740.00|",
        "其他流动负债|2,790.00|",
    ]
    sheet += ["非流动负债：||", "长期借款|5,000.00|", "租赁负债|260.00|"]
    notes = {
        "短期借款": [[BALANCES, "抵押借款|400.00|", "信用借款|1,100.00|", "合计|1,500.00|"]],
        "一年内到期的非流动负债": [
            [
                BALANCES,
                "一年内到期的长期借款|600.00|",
                "一年内到期的租赁负债|45.00|",
                "一年内到期的预计负债|95.00|",
                "合计|740.00|",
            ]
        ],
        "其他流动负债": [[BALANCES, "短期融资券|2,765.00|", "待转销项税|25.00|", "合计|2,790.00|"]],
        "长期借款": [[BALANCES, "信用借款|5,600.00|", "减：一年内到期的长期借款|600.00|", "合计|5,000.00|"]],
    }
    topics = Topics(annual(notes, sheet), tmp_path)
    assert by_name(topics, "debt") == {"loans": 7100, "commercial_paper": 2765, "leases": 305}
    assert topics.sum("debt", "current_amount") == 4910
    assert topics.breakdown("debt").ties
    assert by_name(topics, "leases") == {"all": 305}


def test_one_note_splits_several_lines_and_operating_leases_are_no_debt(tmp_path):
    schedule = ["|Amount", "2025|700", "2026|1,150", "2027|2,400", "Thereafter|700", "Total|4,950"]
    notes = {"Debt": [US_DEBT, "Future principal payments on debt are as follows:", schedule]}
    topics = Topics(english(US, notes, balance=US_SHEET), tmp_path)
    assert by_name(topics, "debt", 1000) == {"bonds": 3100, "loans": 1850, "adjustments": -50}
    assert topics.sum("debt", "current_amount") == 700_000
    assert topics.breakdown("debt").ties
    assert topics.lines("debt_maturities", "name", "from_months", "to_months")[1:] == [
        ("principal", 12, 24, 1_150_000),
        ("principal", 24, 36, 2_400_000),
        ("principal", 36, None, 700_000),
    ]


def test_debt_does_not_tie_if_the_issuer_s_own_total_differs(tmp_path):
    note = ["2.5% Notes due 2027|3,100", "Term loan|2,200", "Total debt|5,300"]
    topics = Topics(english(US, {"Debt": [note]}, balance=US_SHEET), tmp_path)
    assert topics.breakdown("debt").ties is False


def test_maturities_from_the_liquidity_table_leave_out_payables(tmp_path):
    sheet = [*ASSETS, "Current liabilities", "Trade payables|2,100", "Borrowings|700", "Non-current liabilities"]
    table = ["|Less than 1 year|1 to 2 years|Over 2 years|Total", "Borrowings|900|1,400|3,100|5,400"]
    table += ["Trade payables|2,100|-|-|2,100"]
    notes = {"Liquidity risk": ["Contractual undiscounted cash flows at 31 December 2024:", table]}
    topics = Topics(english(notes=notes, balance=[*sheet, "Borrowings|4,200", *EQUITY]), tmp_path)
    assert topics.lines("debt_maturities", "name", "to_months") == [
        ("undiscounted", 12, 900_000),
        ("undiscounted", 24, 1_400_000),
        ("undiscounted", None, 3_100_000),
    ]


def test_a_schedule_of_a_part_of_the_debt_is_not_published(tmp_path):
    table = ["Within one year|300", "Between one and two years|1,100", "Total|1,400"]
    topics = Topics(english(US, {"Debt": ["Bank loans are repayable as follows:", table]}, balance=US_SHEET), tmp_path)
    assert topics.breakdown("debt_maturities").status == "not_found"


def test_the_lease_liability_is_the_whole_and_not_the_long_term_line(tmp_path):
    table = ["|Operating leases|Finance leases", "2025|260|40", "2026|850|75", "Total lease payments|1,110|115"]
    table += ["Less: imputed interest|(90)|(12)", "Present value of lease liabilities|1,020|103"]
    topics = Topics(english(US, {"Leases": [table]}, balance=US_SHEET), tmp_path)
    assert by_name(topics, "leases", 1000) == {"operating": 1020, "finance": 103}
    assert Topics(english(US, balance=US_SHEET), tmp_path).breakdown("leases").status == "not_found"


def test_tax_by_component_is_not_the_reconciliation_of_the_rate(tmp_path):
    income = [
        "Revenue|9,000",
        "Wages|(7,400)",
        "Profit before tax|1,600",
        "Taxation|(320)",
        "Profit for the year|1,280",
    ]
    rate = ["Tax at the standard rate|400", "Deferred tax not recognised|(80)", "Total tax charge|320"]
    parts = ["Current tax:", "Home|410", "Abroad|40", "Deferred tax:", "Temporary differences|(130)", "Total|320"]
    topics = Topics(english(notes={"Taxation": [rate, "The charge is made up of:", parts]}, income=income), tmp_path)
    assert by_name(topics, "income_tax_expense", 1000) == {"current": 450, "deferred": -130}


def test_depreciation_and_interest_from_mainland_notes(tmp_path):
    supplement = [
        FLOWS,
        "净利润|700.00|",
        "固定资产折旧|410.00|",
        "无形资产摊销|90.00|",
        "经营活动产生的现金流量净额|1,200.00|",
    ]
    finance = [FLOWS, "利息支出|260.00|", "减：利息资本化|45.00|", "减：利息收入|30.00|", "合计|185.00|"]
    report = annual(
        {"财务费用": [finance], "现金流量表补充资料": [supplement]},
        income=["营业收入|5,000.00|", "财务费用|185.00|", "净利润|700.00|"],
        cash_flow=["经营活动产生的现金流量净额|1,200.00|", "投资活动产生的现金流量净额|-300.00|"],
    )
    topics = Topics(report, tmp_path)
    assert by_name(topics, "depreciation_and_amortization") == {"depreciation": 410, "amortization": 90}
    assert topics.lines("interest_costs") == [(215, 45)]


def test_a_list_in_a_note_of_sundries_is_known_by_its_total(tmp_path):
    sheet = ["Inventories|1,900", "Property and equipment, net|3,300", "Total assets|5,200"]
    stock = ["Raw materials|1,150", "Finished goods|750", "Total inventories|1,900"]
    plant = [
        "Buildings|2,600",
        "Machinery|2,500",
        "Less: accumulated depreciation|1,800",
        "Property and equipment, net|3,300",
    ]
    topics = Topics(english(US, {"Supplemental information": [stock, "And:", plant]}, balance=sheet), tmp_path)
    assert by_name(topics, "inventory", 1000) == {"raw_materials": 1150, "finished_goods": 750}
    assert (topics.sum("fixed_assets", "cost"), topics.sum("fixed_assets", "carrying_amount")) == (5_100_000, 3_300_000)


def test_segments_add_up_to_the_statement(tmp_path):
    table = [
        "|Tools|Services|Eliminations|Total",
        "Revenue|900|700|(100)|1,500",
        "Segment assets|7,200|3,100|(300)|10,000",
    ]
    topics = Topics(english(notes={"Segment information": ["At 31 December 2024", table]}, balance=US_SHEET), tmp_path)
    assert topics.lines("segment_assets", "label") == [
        ("Tools", 7_200_000),
        ("Services", 3_100_000),
        ("Eliminations", -300_000),
    ]


def test_a_bank_has_ratios_for_the_group_and_for_itself_and_no_debt(tmp_path):
    table = ["项目|本集团|本行", "不良贷款率|1.25%|1.19%", "资本充足率|14.40%|13.90%"]
    sheet = ["发放贷款和垫款|9,000.00|", "负债：||", "吸收存款|7,000.00|", "应付债券|900.00|"]
    topics = Topics(annual({"资本管理": [table]}, sheet), tmp_path)
    ratios = {(f.item.scope, f.item.measure): float(f.value) for f in topics.figures if f.item.topic == "bank_ratios"}
    assert ratios["consolidated", "total_capital_ratio"] == 0.144
    assert ratios["parent", "non_performing_loan_ratio"] == 0.0119
    assert topics.breakdown("debt").status == "not_found"


def test_grants_are_those_of_both_lines(tmp_path):
    notes = {
        "其他收益": [[FLOWS, "软件退税|486.00|", "科技项目补助|97.00|", "个税手续费返还|2.00|", "合计|585.00|"]],
        "营业外收入": [
            [FLOWS, "政府补助|7.30|", "其他|42.70|", "合计|50.00|"],
            "计入当期损益的政府补助",
            [FLOWS, "纳税奖励|4.10|", "专利资助|3.20|", "合计|7.30|"],
        ],
    }
    topics = Topics(annual(notes, income=["其他收益|585.00|", "营业外收入|50.00|"]), tmp_path)
    assert float(topics.sum("government_grants", "amount")) == 590.3


def test_a_balance_printed_in_two_tables_counts_once(tmp_path):
    first = ["项目名称|关联方|期末余额", "其他流动资产|北坡财务|11,627.73", "应收账款|南湾机电|557.20"]
    again = ["项目名称|期末余额", "其他流动资产|11,627.73", "合计|11,627.73"]
    topics = Topics(annual({"关联方应收应付款项": ["（1）应收项目", first, "（2）其他项目", again]}), tmp_path)
    assert float(topics.sum("related_party_receivables", "amount")) == 12184.93


def test_only_the_report_can_say_that_there_is_none(tmp_path):
    received = ["担保方|担保金额", "北坡集团|3,000.00"]
    parts = [
        "（1）关联担保情况",
        "本公司作为被担保方",
        received,
        "（2）购销商品",
        "出售商品/提供劳务情况表",
        "□适用 √不适用",
    ]
    sheet = ["货币资金|641,700.00|", "资产总计|713,000.00|"]
    topics = Topics(annual({"关联交易情况": parts}, sheet), tmp_path)
    status = {each.topic: each.status for each in topics.coverage}
    assert (status["related_party_sales"], status["inventory"], status["debt"]) == ("not_disclosed",) * 3
    assert (status["related_party_purchases"], status["cash_flow"]) == ("not_found",) * 2


def test_debt_repeated_below_the_balance_counts_once(tmp_path):
    memo = ["Total liabilities and equity|10,000", "Held by consolidated trusts:", "Liabilities", "Debt|1,700"]
    assert Topics(english(US, balance=US_SHEET + memo), tmp_path).sum("debt", "amount") == 4_900_000


def test_a_uk_company_s_debt_is_among_its_creditors_and_its_depreciation_in_a_list(tmp_path):
    creditors = "Creditors: amounts falling due within one year"
    sheet = ["Current assets", "Debtors|900", "Cash at bank and in hand|100", "Total current assets|1,000"]
    sheet += [f"{creditors}|(600)", "Net current assets|400"]
    notes = {
        "Operating profit": ["This is stated after charging:", ["Depreciation of fixed assets|35", "Audit fees|12"]],
        creditors: [["Bank loans and overdrafts|250", "Trade creditors|300", "Accruals|50", "Total|600"]],
    }
    income = ["Turnover|2,000", "Cost of sales|(1,500)", "Gross profit|500"]
    topics = Topics(english(notes=notes, balance=sheet, income=income), tmp_path)
    assert by_name(topics, "debt", 1000) == {"loans": 250}
    assert topics.breakdown("debt").ties
    assert topics.sum("depreciation_and_amortization", "amount") == 35_000


def test_financial_liabilities_are_debt_without_their_derivatives(tmp_path):
    sheet = [*ASSETS, "Current liabilities", "Financial liabilities|5,000", "Trade payables|2,000"]
    sheet += ["Total current liabilities|7,000", *EQUITY]
    note = ["Bonds|3,000", "Liabilities to banks|1,700", "Derivative instruments|300", "Total|5,000"]
    topics = Topics(english(notes={"Financial liabilities": [note]}, balance=sheet), tmp_path)
    assert by_name(topics, "debt", 1000) == {"bonds": 3000, "loans": 1700}


def test_a_line_that_equals_an_instrument_by_chance_does_not_count_it_again(tmp_path):
    sheet = [*ASSETS, "Current liabilities", "Borrowings|4,795", "Other financial liabilities|205"]
    sheet += ["Trade payables|2,000", "Total current liabilities|7,000", *EQUITY]
    note = ["Bonds|3,000", "Bank loans|1,590", "Lease liabilities|205", "Total|4,795"]
    topics = Topics(english(notes={"Borrowings": [note]}, balance=sheet), tmp_path)
    assert by_name(topics, "debt", 1000) == {"bonds": 3000, "loans": 1590, "leases": 205}


def test_a_schedule_whose_caption_leaves_out_leases(tmp_path):
    schedule = ["|Amount", "2025|700", "2026|1,150", "2027|2,400", "Later|700", "Total future maturities|4,950"]
    notes = {
        "Debt": [US_DEBT, "Excluding finance leases (see Note 5 for future lease payments), debt falls due:", schedule]
    }
    topics = Topics(english(US, notes, balance=US_SHEET), tmp_path)
    assert topics.lines("debt_maturities", "from_months", "to_months")[-1] == (36, None, 700_000)


def test_pledged_assets_outside_the_mainland(tmp_path):
    notes = {"Pledge of assets": [["Investment properties|300", "Pledged bank deposits|200", "Total|500"]]}
    topics = Topics(english(notes=notes, balance=US_SHEET), tmp_path)
    assert by_name(topics, "restricted_assets", 1000) == {"investment_property": 300, "cash": 200}


def test_a_bank_s_ratios_in_sentences(tmp_path):
    text = [
        "本集团不良贷款余额94.00元，比上年末增加6.00元，不良贷款率0.94%。",
        "拨备覆盖率387.76%，房地产业不良贷款率4.44%。",
    ]
    report = annual({"资产质量": text}, ["发放贷款和垫款|9,700.00|", "吸收存款|9,000.00|"])
    topics = Topics(report, tmp_path)
    names = ("non_performing_loans", "non_performing_loan_ratio", "provision_cover")
    assert [topics.sum("bank_ratios", name) for name in names] == [94, Decimal("0.0094"), Decimal("3.8776")]


FIXED = ["Cash and cash equivalents|400", "Property, plant and equipment|600", "Total assets|1,000"]
MOVED = ["|Buildings|Machinery|Total", "Cost", "At 1 January 2024|500|400|900", "Additions|60|40|100"]
MOVED += ["At 31 December 2024|560|440|1,000", "Accumulated depreciation", "At 1 January 2024|150|170|320"]
MOVED += ["Charge for the year|30|50|80", "At 31 December 2024|180|220|400"]
BY_CLASS = ["Buildings", "At cost|560", "Less: accumulated depreciation|(180)", "Net buildings|380"]
BY_CLASS += ["Machinery", "At cost|440", "Less: accumulated amortisation|(220)", "Net machinery|220", "Total|600"]


@pytest.mark.parametrize(
    "table",
    [
        [*MOVED, "At 31 December 2024|380|220|600"],
        BY_CLASS,
        ["Buildings|560", "Machinery|439", "Total cost|1,000", "Accumulated depreciation|(400)", "Net|600"],
    ],
    ids=["carrying amounts with no heading", "each class with its depreciation", "rounded classes"],
)
def test_fixed_assets_add_up_to_their_printed_cost(tmp_path, table):
    topics = Topics(english(notes={"Property, plant and equipment": [table]}, balance=FIXED), tmp_path)
    measures = ("cost", "accumulated_depreciation", "carrying_amount")
    assert [topics.sum("fixed_assets", measure) for measure in measures] == [1_000_000, 400_000, 600_000]


def test_an_interim_schedule_s_years_begin_after_the_rest_of_the_year(tmp_path):
    cover = ("FORM 10-Q", "For the quarterly period ended June 30, 2024", "Tessbrook Devices Inc."), US[1]
    sheet = ["|June 30, 2024", *US_SHEET]
    income = ["|Six months ended June 30, 2024", "Revenue|5,000", "Cost of sales|(3,800)", "Gross profit|1,200"]
    schedule = ["|Amount", "Remainder of 2024|200", "2025|500", "2026|1,150", "2027|2,400", "Thereafter|700"]
    notes = {"Debt": ["Future principal payments on debt are as follows:", [*schedule, "Total|4,950"]]}
    lines = Topics(english(cover, notes, balance=sheet, income=income), tmp_path).lines(
        "debt_maturities", "from_months", "to_months"
    )
    assert [line[:2] for line in lines] == [(0, 6), (6, 18), (18, 30), (30, 42), (42, None)]


def test_maturities_in_a_sentence(tmp_path):
    text = ["Principal payments required on long-term debt outstanding at December 31, 2024 are $0.7 million in 2025,"]
    text += ["$1.2 million in 2026, $2.4 million in 2027 and $0.7 million in 2028 and thereafter."]
    lines = Topics(english(US, {"Debt": text}, balance=US_SHEET), tmp_path).lines("debt_maturities", "from_months")
    assert lines == [(0, 700_000), (12, 1_200_000), (24, 2_400_000), (36, 700_000)]


@pytest.mark.parametrize(
    ("rows", "found"),
    [(["Sensors|1,500", "Cables|(300)"], True), (["Segment result|1,500", "Head office|(300)"], False)],
)
def test_profit_down_a_column_is_by_segment_unless_it_is_by_nature(tmp_path, rows, found):
    income = ["Revenue|5,000", "Cost of sales|(3,800)", "Operating income|1,200"]
    notes = {"Segment information": [[*rows, "Total operating income|1,200"]]}
    topics = Topics(english(US, notes, income=income), tmp_path)
    assert (topics.breakdown("segment_profit").status == "published") == found


def test_interest_that_the_statement_parts_is_taken_whole_from_a_note(tmp_path):
    income = ["Revenue|5,000", "Automotive interest expense|(300)", "Other expenses|(3,500)", "Net income|1,200"]
    notes = {
        "Debt": [["Automotive interest expense|300", "Financing interest expense|900", "Total interest expense|1,200"]]
    }
    assert Topics(english(US, notes, income=income), tmp_path).sum("interest_costs", "expensed") == 1_200_000


def test_accrued_interest_on_a_line_of_its_own_is_no_debt(tmp_path):
    sheet = [*ASSETS, "Accounts payable|1,180", "Accrued interest|120", *US_SHEET[4:]]
    topics = Topics(english(US, {"Debt": [US_DEBT]}, balance=sheet), tmp_path)
    assert topics.sum("debt", "amount") == 4_900_000


def test_short_term_debt_that_only_sentences_split_ties(tmp_path):
    sheet = [*US_SHEET[:3], "Accounts payable|1,300", "Short-term borrowings|700", *US_SHEET[5:]]
    stated = [
        "At December 31, 2024 and 2023, we had $615 thousand and $615 thousand, respectively, in commercial paper.",
        "At December 31, 2024, we also had $85 thousand in bank overdrafts.",
    ]
    long_term = ["2.5% Notes due 2027|3,100", "Term loan|1,100", "Total long-term debt|4,200"]
    topics = Topics(english(US, {"Debt": [*stated, long_term]}, balance=sheet), tmp_path)
    assert by_name(topics, "debt", 1000) == {"commercial_paper": 615, "loans": 1185, "bonds": 3100}
    assert topics.breakdown("debt").ties


def test_the_current_part_is_what_each_note_deducts(tmp_path):
    notes = {
        "Bank loans": [["Term loan|3,150", "Mortgage|1,300", "Less: current portion|(250)", "Total|4,200"]],
        "Bonds": [["Convertible bonds|450", "Less: current portion|(450)", "Long-term bonds|-"]],
    }
    topics = Topics(english(US, notes, balance=US_SHEET), tmp_path)
    assert by_name(topics, "debt", 1000) == {"loans": 4450, "bonds": 450}
    assert topics.breakdown("debt").ties


def test_hedges_among_other_current_liabilities_are_no_debt(tmp_path):
    sheet = [*US_SHEET[:3], "Other current liabilities|1,300", *US_SHEET[4:]]
    other = ["Taxes payable|1,210", "Hedging transactions payables|90", "Total|1,300"]
    topics = Topics(english(US, {"Other current liabilities": [other]}, balance=sheet), tmp_path)
    assert topics.sum("debt", "amount") == 4_900_000


def test_long_term_payables_are_read_past_the_summary_that_sets_special_payables_apart(tmp_path):
    sheet = ["流动负债：||", "一年内到期的非流动负债|740.00|", "非流动负债：||", "长期应付款|6,170.00|"]
    summary = [BALANCES, "长期应付款|6,085.00|", "专项应付款|85.00|", "合计|6,170.00|"]
    by_nature = [BALANCES, "设备融资款|6,825.00|", "减：一年内到期的长期应付款|740.00|", "合计|6,085.00|"]
    current = [BALANCES, "一年内到期的长期应付款|740.00|", "合计|740.00|"]
    topics = Topics(annual({"一年内到期的非流动负债": [current], "长期应付款": [summary, by_nature]}, sheet), tmp_path)
    assert (topics.sum("debt", "amount"), topics.sum("debt", "current_amount")) == (6825, 740)
