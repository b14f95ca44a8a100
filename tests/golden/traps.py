"""Each function draws one kind of trap met in real reports. Its facts are in expected/<name>.tsv."""

from drawing import Report, notes

BALANCES = "项目|期末余额|期初余额"


def wrapped_numbers():
    report = notes("1、资本公积")
    rows = ["项目|期初余额|本期增加|期末余额", "股本溢价|1,340,72\n7,007.00|-\n4,365,30\n2.99|1,336,36\n1,704.01"]
    return report.table(rows, [150, 52, 52, 52])


def number_cut_by_page_break():
    report = notes("1、资本公积")
    report.table(["项目|期初余额|期末余额", "股本溢价|3,226,86|3,300,00"], [150, 52, 52])
    return report.new_page().table(["|5,924.15|0,000.00", "其他|12.00|13.00"], [150, 52, 52])


def dash_above_a_number_on_the_next_page():
    report = notes("1、应付账款").table([BALANCES, "货款|19,000.00|-"])
    return report.new_page().table(["工程款|13,451.63|8,656.06"])


def label_cut_by_page_break():
    report = notes("1、递延所得税负债").table([BALANCES, "非同一控制企业合并资产|15,817.36|16,000.00"], [112, 150, 150])
    return report.new_page().table(["评估增值||", "其他|10.00|20.00"], [112, 150, 150])


def header_stranded_and_split():
    report = notes("1、存货").table(["项目|期末余额|<"])
    return report.new_page().table(["|账面余额|跌价准备", "原材料|500.00|20.00"])


def header_two_pages_back_with_drifting_margins():
    report = notes("1、应付账款").table([BALANCES, "货款|1,100.00|1,200.00"])
    report.new_page(left=72).table(["工程款|2,100.00|2,200.00"])
    return report.new_page(left=55).table([BALANCES, "运费|3,100.00|3,200.00"])


def same_columns_in_another_note():
    report = notes("1、应付账款").table([BALANCES, "货款|1,100.00|1,200.00"])
    return report.new_page().lines("2、预收款项").table([BALANCES, "租金|2,100.00|2,200.00"])


def last_years_table_under_the_same_header():
    report = notes("1、金融工具", "2024年").table(["项目|第一层次|第二层次", "债券|1,100.00|1,200.00"])
    return report.new_page().lines("2023年").table(["项目|第一层次|第二层次", "基金|2,100.00|2,200.00"])


def continued_sideways():
    report = notes("1、在建工程").table(["项目|期初余额|本期增加", "厂房|100.00|50.00", "码头|200.00|10.00"])
    return report.lines("（续）").table(["项目|本期减少|期末余额", "厂房|30.00|120.00", "码头|5.00|205.00"])


def second_header_in_one_grid():
    rows = ["账龄|年末账面余额|<", "^|金额|比例（%）", "1年以内|1,876.10|100.00"]
    return notes("1、应收账款").table([*rows, "账龄|年初账面余额|<", "^|金额|比例（%）", "1年以内|471.82|100.00"])


def dotted_rules_without_outer_border():
    return notes("1、应收票据").table([BALANCES, "银行承兑汇票|48,001.36|17,488.90"], sides=False, dashes="[1 1] 0")


def hierarchy_and_roll_forward():
    rows = [
        "项目|房屋",
        "一、账面原值|",
        " 1.期初余额|",
        " 2.本期增加金额|40.00",
        "  （1）购置|40.00",
        " 3.期末余额|40.00",
    ]
    return notes("1、固定资产").table(
        [*rows, "二、累计折旧|", " 1.期初余额|3.00", " 2.本期计提|1.00", " 3.期末余额|4.00"]
    )


def nearest_unit_wins():
    report = notes("财务附注中报表的单位为：千元", "1、应付账款").table([BALANCES, "货款|1,100|1,200"])
    report.lines("2、在建工程", "单位：万元")
    return report.table(["项目|预算数（亿元）|期末余额|工程进度", "厂房|1.5|2,300|45%", "码头|2|壹佰万元|9%"])


def unit_in_the_running_head():
    report = notes("1、应付账款", running_head="财务报表附注（除特别注明外，金额单位均为人民币百万元）")
    return report.table([BALANCES, "货款|1,100|(1,200)"])


def shares_and_foreign_currency_under_a_yuan_heading():
    report = notes("1、每股收益", "单位：千元")
    report.table(["项目|本期金额", "净利润|8,000", "发行在外普通股的加权平均数|2,000,000", "基本每股收益|4.00"])
    report.lines("2、外币货币性项目", "单位：元")
    rows = ["项目|期末外币余额|折算汇率|期末折算人民币余额", "货币资金|||1,490.00", "其中：美元|100.00|7.1000|710.00"]
    return report.table([*rows, "欧元|100.00|7.8000|780.00"])


def malformed_and_listed_numbers():
    report = notes("1、应付账款").table([BALANCES, "货款|1,10,0.00|1200,000.00"])
    return report.lines("2、税项").table(["税种|税率", "增值税|13%、9%"])


def scope_by_column_and_a_segment_called_company():
    report = notes("1、利息收入").table(
        ["项目|本集团|<|本行|<", "^|2024年度|2023年度|2024年度|2023年度", "贷款|1.10|1.20|1.30|1.40"]
    )
    return report.lines("2、分部信息").table(["项目|贸易|公司|抵销", "营业收入|2.10|2.20|2.30"])


def parent_notes_and_a_statement_title_inside_a_note():
    report = notes("1、会计政策变更", *["本公司自本年起执行新的收入准则，调整如下。"] * 38).new_page()
    report.lines(*["首次执行日的调整不涉及比较期间。"] * 10, "母公司资产负债表")
    report.table(["项目|2023年12月31日|2024年1月1日", "合同负债|5.10|6.10"])
    return report.lines("八、母公司财务报表主要项目注释", "1、应收账款").table([BALANCES, "货款|7.10|8.10"])


def two_label_columns_and_a_note_column():
    rows = ["关联方|交易内容|附注|本期发生额", "甲公司|采购商品|5|1,100.00", "^|接受劳务|6|1,200.00"]
    return notes("1、关联交易情况").table(rows)


def quarters_and_balances_beside_flows():
    report = notes("1、分季度数据").table(["项目|第一季度|第四季度", "营业收入|1,100.00|1,400.00"])
    report.lines("2、重要联营企业的主要财务信息")
    return report.table(["项目|期末余额/本期发生额|期初余额/上期发生额", "流动资产|2.10|2.20", "净利润|3.10|3.20"])


def years_in_the_rows_of_a_roll_forward():
    rows = ["项目|年初余额|本年计提|年末余额", "2024年|2.10|1.00|3.10", "2023年|1.60|0.50|2.10"]
    return notes("1、坏账准备").table(rows)


def labels_that_only_look_like_units():
    report = notes("1、应收账款", "单位：千元")
    rows = [
        "项目|本期金额",
        "其中：美元|",
        "KESTREL(M) BERHAD|1,100",
        "增值税即征即退70%|2,100",
        "末期股息每股0.75元|3,100",
    ]
    return report.table(rows)


def a_form_inside_a_list():
    rows = ["担保方|被担保方|担保金额|担保类型|是否逾期|逾期金额|反担保|关联方", "甲|乙|1,100.00|保证|否|0.00|无|否"]
    return notes("1、担保情况", "单位：万元").table([*rows, "担保总额|<|<|<|2,100.00|<|<|<"], [60] * 8)


def a_third_quarter_beside_the_year_to_date():
    report = Report().lines("青禾农机股份有限公司", "2024 年第三季度报告", "一、主要财务数据", "单位：元")
    rows = ["项目|本报告期|年初至报告期末", "营业收入|1,100.00|3,100.00"]
    return report.table([*rows, "项目|本报告期末|上年度末", "总资产|5,100.00|4,100.00"])


def notes_numbered_in_brackets_with_scope_beside_the_date():
    rows = ["项目|2024年12月31日\n合并|2024年12月31日\n公司", "银行存款|1,100|900"]
    return notes("(1) 货币资金", "(a) 按币种列示").table(rows)


def an_unnumbered_row_between_numbered_ones():
    rows = [
        "项目|房屋",
        "一、账面原值|",
        "  1.期初余额|9.00",
        "  2.本期减少金额|4.00",
        "处置|4.00",
        "  3.期末余额|5.00",
    ]
    return notes("1、使用权资产").table(rows)


def figures_beside_no_label():
    return notes("1、应付账款").table(
        ["期末余额|期初余额", "1,100.00|1,200.00", "2,100.00|2,200.00", "3,100.00|3,200.00"]
    )


def figures_under_no_heading():
    return notes("1、应付账款").table(["货款|1,100.00|1,200.00", "运费|2,100.00|2,200.00"])


def english(*cover):
    report = Report().lines(*cover)
    return report.new_page().heading("Consolidated Balance Sheet")


def year_ending_on_a_saturday():
    report = english("Larkspur Devices Inc.", "FORM 10-K", "For the fiscal year ended September 28, 2024")
    report.lines("(In millions, except per share amounts)")
    report.borderless(["|September 28, 2024|September 30, 2023", "Cash|$1,100|$1,200", "Inventories|2,100|2,200"])
    report.heading("Note 1 - Earnings Per Share").lines(
        "The table shows earnings (in millions, except per share amounts):"
    )
    return report.borderless(["|2024|2023", "Net income|$3,100|$3,200", "Basic earnings per share|$1.55|$1.60"])


def periods_in_the_row_labels():
    report = english(
        "Harbour Lantern Limited", "Annual Report 2024", "Stock Code: 9999", "For the year ended 30 June 2024"
    )
    report.borderless(["|2024|2023", "|HK$'000|HK$'000", "Cash|1,100|1,200", "Inventories|2,100|2,200"])
    report.heading("1. WARRANTY PROVISION")
    rows = ["|Repairs|Returns", "|HK$'000|HK$'000", "At 1 July 2022|1,000|2,000", "Utilised|(100)|(200)", "-"]
    return report.borderless(
        [*rows, "At 30 June 2023 and 1 July 2023|900|1,800", "Additions|50|60", "-", "At 30 June 2024|950|1,860"]
    )


def decimal_commas():
    report = Report().lines(
        "Lindenhof Werke AG", "Geschäftsbericht 2024 der Gesellschaft und der Gruppe", "zum 31. Dezember 2024"
    )
    report.new_page().heading("Konzernbilanz").lines("in Millionen Euro")
    return report.borderless(
        ["|31. Dezember 2024|31. Dezember 2023", "Vorräte|7.419|6.100,5", "Forderungen|-1.250|980,2"]
    )


TRAPS = [
    trap
    for name, trap in list(globals().items())
    if callable(trap) and trap.__module__ == __name__ and name != "english"
]
