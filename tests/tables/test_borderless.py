import pytest
from drawing import Paper
from grids import body, headings

TWO_YEARS = (60, -420, -520)
PROSE = """
The group sells its goods through agents, who settle
their accounts monthly. No agent owes more than one
tenth of the balance, and none has failed to pay in
the last five years. The directors review the limits
of credit twice a year, and lower them where a buyer
has been slow. The amounts are shown in the table.
"""


def test_wrapped_labels_headings_and_an_unlabelled_total(grids_of):
    paper = Paper().lines(100, (60,), "The balances at the end of the year are as follows:")
    text = """
|2031|2030
|HK$'000|HK$'000

Current assets:
Trade receivables|1,200|1,100
Deposits paid for the purchase of
   plant and machinery|300|(250)
Cash|45|-
---
|1,545|850
"""
    (grid,) = grids_of(paper.lines(125, TWO_YEARS, text))
    assert headings(grid) == ["", "2031 HK$'000", "2030 HK$'000"]
    assert body(grid) == [
        "Current assets:||",
        "Trade receivables|1,200|1,100",
        "Deposits paid for the purchase of plant and machinery|300|(250)",
        "Cash|45|-",
        "|1,545|850",
    ]
    assert grid.rows_under_rule == [grid.header_rows + 4]


def test_signs_join_their_number_and_leaders_and_footnote_marks_leave_it(grids_of):
    text = """
||2031|||2030
Net sales . . . . . . . . . . . . . . . .|$|9,410||$|8,022
Other expense . . . . . . . . . . . .||(1,162|)||(1,095|)
Allowances||2,130|||1,620| (2)
"""
    (grid,) = grids_of(Paper().lines(100, (60, 340, -410, 412, 450, -520, 522), text))
    assert body(grid) == ["Net sales|$9,410|$8,022", "Other expense|(1,162)|(1,095)", "Allowances|2,130|1,620"]
    assert grid.cells[-1].marks == ("(2)",)


def test_short_rules_give_spanning_headings_their_columns(grids_of):
    paper = Paper().lines(100, (300, 450), "本集团|本行").rule(104, 250, 380).rule(104, 395, 520)
    text = """
|2031年|2030年|2031年|2030年

存放同业款项|3,438|3,844|3,100|3,500
以公允价值计量且其变动计入当期损益的
  金融资产|1,206|8,776|1,000|8,000
合计|4,644|12,620|4,100|11,500
"""
    (grid,) = grids_of(paper.lines(116, (60, -305, -378, -450, -520), text))
    assert headings(grid)[1:] == ["本集团/2031年", "本集团/2030年", "本行/2031年", "本行/2030年"]
    assert body(grid)[1] == "以公允价值计量且其变动计入当期损益的金融资产|1,206|8,776|1,000|8,000"


def test_a_heading_set_flush_right_stands_over_its_repeating_group(grids_of):
    text = """
||2031||2030
|Buchwert|Zeitwert|Buchwert|Zeitwert
Anleihen|1.200|1.250|1.100|1.090
Kredite|3.400|3.380|2.900|2.950
"""
    (grid,) = grids_of(Paper().lines(100, (60, -310, -380, -450, -520), text))
    assert headings(grid)[1:] == ["2031/Buchwert", "2031/Zeitwert", "2030/Buchwert", "2030/Zeitwert"]


def test_tightly_set_numbers_are_parted(grids_of):
    text = "项目|期末余额|期初余额\n\n原材料|11,234,567.00|21,765,432.10\n库存商品|12,000,000.50|13,500,000.25"
    (grid,) = grids_of(Paper().lines(100, (60, -400, -461), text))
    assert body(grid) == ["原材料|11,234,567.00|21,765,432.10", "库存商品|12,000,000.50|13,500,000.25"]


def test_a_nil_set_against_the_next_number_is_not_its_minus(grids_of):
    text = "项目|减值准备|账面价值\n\n对子公司投资|-|23,252,445\n对联营企业投资|1,200|823,909"
    (grid,) = grids_of(Paper().lines(100, (60, -400, -448), text))
    assert body(grid)[0] == "对子公司投资|-|23,252,445"


def test_a_small_figure_before_a_remark_keeps_its_column(grids_of):
    text = "单位|账面余额|比例|计提理由\n\n甲公司|569,834|95.17|经营困难\n乙公司|332,917|91.83|已经停产"
    (grid,) = grids_of(Paper().lines(100, (60, -300, -380, 390), text))
    assert body(grid)[0] == "甲公司|569,834|95.17|经营困难"


def test_a_rate_that_opens_a_label_stays_in_it(grids_of):
    text = "|2031|2030\n3.20% Notes due 2036|1,000|1,000\n1.55% Notes due 2038|1,250|1,250\nTotal|2,250|2,250"
    (grid,) = grids_of(Paper().lines(100, TWO_YEARS, text))
    assert body(grid)[0] == "3.20% Notes due 2036|1,000|1,000"


def test_numbers_that_wrap_are_whole_and_keep_their_minus(grids_of):
    paper = Paper().lines(100, TWO_YEARS, "项目|期末余额|期初余额").lines(133, TWO_YEARS, "应收票据|2,500.00")
    paper.lines(120, (-520,), "-\n21,060,\n098.80").lines(165, (-420,), "18,816,784\n.76")
    (grid,) = grids_of(paper.lines(171.5, (60, -520), "应收账款|7,300.00"))
    assert [row.replace(" ", "") for row in body(grid)] == [
        "应收票据|2,500.00|-21,060,098.80",
        "应收账款|18,816,784.76|7,300.00",
    ]


def test_figures_belong_to_the_centred_heading_on_their_left_when_the_next_column_is_empty(grids_of):
    paper = Paper().lines(100, (100, 270, 440), "项目|期末余额|期初余额")
    (grid,) = grids_of(paper.lines(118, (60, -375), "银行承兑汇票|3,746,509.52\n合计|3,746,509.52"))
    assert (headings(grid), body(grid)[1]) == (["项目", "期末余额", "期初余额"], "合计|3,746,509.52|")


def test_a_centred_section_heading_does_not_end_the_table(grids_of):
    paper = Paper().lines(100, TWO_YEARS, "|2031|2030\nCash and other deposits held with banks at call|1,200|1,100")
    paper.lines(132, (215,), "LIABILITIES AND EQUITY:").lines(148, TWO_YEARS, "Loans|3,300|2,250\nReserves|4,500|3,350")
    (grid,) = grids_of(paper)
    assert body(grid)[1:3] == ["LIABILITIES AND EQUITY:||", "Loans|3,300|2,250"]


def test_a_translation_below_the_numbers_stays_in_their_row(grids_of):
    text = """
|Notes|2031|2030

Amounts due from brokers|21|2,306|7,624
應收經紀款項
Deposits with clearing houses||9,107|6,933
結算所按金
"""
    (grid,) = grids_of(Paper().lines(100, (60, -340, -420, -520), text))
    assert body(grid) == [
        "Amounts due from brokers應收經紀款項|21|2,306|7,624",
        "Deposits with clearing houses結算所按金||9,107|6,933",
    ]


def test_a_column_of_translated_labels_stays_in_the_table_under_bilingual_prose(grids_of):
    chinese = "本集團透過代理銷售貨品，代理每月結算賬款，\n" * 4
    paper = Paper().lines(100, (60,), PROSE).lines(100, (300,), chinese)
    text = """
||2031|2030
Within one month|一個月內|1,200|1,100
One to three months|一至三個月|3,300|2,250
Older|其他|1,450|1,900
"""
    (grid,) = grids_of(paper.lines(200, (60, 300, -450, -520), text))
    assert body(grid)[0] == "Within one month|一個月內|1,200|1,100"


def test_a_second_label_column_wraps_above_its_numbers(grids_of):
    text = """
项目|关联方|2031年|2030年

应收账款|青岚机械有限公司|1,581|5,832
|远汀新能源装备制造股份有限公司及其子公
应收账款|  司|2,055|1,101
应收账款|澄湖物业有限公司|3,269|1,083
"""
    (grid,) = grids_of(Paper().lines(100, (60, 130, -420, -520), text))
    assert [row.split("|")[1] for row in body(grid)] == [
        "青岚机械有限公司",
        "远汀新能源装备制造股份有限公司及其子公司",
        "澄湖物业有限公司",
    ]


def test_stacked_tables_are_two_grids_and_the_note_heading_is_in_neither(grids_of):
    table = "|2031年|2030年\n\n{}|1,888,283|1,826,446\n其他|765,056|593,391\n"
    text = table.format("赔偿收入") + "\n58. 营业外支出\n\n" + table.format("捐赠支出")
    first, second = grids_of(Paper().lines(100, TWO_YEARS, text))
    assert [len(body(first)), len(body(second))] == [2, 2]
    assert headings(second) == ["", "2031年", "2030年"]


def test_a_table_continued_without_its_header_is_a_grid(grids_of):
    (grid,) = grids_of(Paper().lines(60, TWO_YEARS, "销售材料|377,408.58|688,416.59\n合计|951,730.02|934,495.67"))
    assert (grid.header_rows, len(body(grid))) == (0, 2)


def test_a_table_is_parted_from_the_text_column_beside_it(grids_of):
    table = "|2031|2030\nAgents|1,200|1,100\nRetailers|3,300|2,250\nTotal|4,500|3,350"
    (grid,) = grids_of(Paper().lines(100, (50,), PROSE).lines(104, (310, -470, -540), table, step=16))
    assert body(grid) == ["Agents|1,200|1,100", "Retailers|3,300|2,250", "Total|4,500|3,350"]


def test_each_half_of_a_spread_has_its_own_table(grids_of):
    table = "|2031|2030\nWages|1,200|1,100\nPensions|3,300|2,250\nTotal|4,500|3,350"
    left, right = grids_of(Paper(1190).lines(100, TWO_YEARS, table).lines(100, (660, -1020, -1120), table))
    assert body(left) == body(right) == ["Wages|1,200|1,100", "Pensions|3,300|2,250", "Total|4,500|3,350"]


@pytest.mark.parametrize(
    ("stops", "text"),
    [
        ((60, -520), "Contents\n\nChairman's statement|2\nDirectors' report|14\nAuditor's report|61\nNotes|112"),
        ((60, -520), "目录\n\n审计报告|1 - 5\n资产负债表|6 - 7\n利润表|8\n财务报表附注|9 - 120"),
        ((50, 310), "\n".join(f"{line}|{line}" for line in PROSE.strip().split("\n"))),
        ((-80,), "1,000\n\n800\n\n600\n\n400\n\n200"),
    ],
    ids=["contents", "contents with ranges", "two text columns", "chart axis"],
)
def test_what_is_not_a_table(grids_of, stops, text):
    assert grids_of(Paper().lines(100, stops, text)) == []


@pytest.mark.parametrize("columns", [2, 3])
def test_a_table_of_words_under_a_ruled_header(grids_of, columns):
    text = """
Plan|Members|Funding
Main plan|Salaried staff who joined|In full
|before the merger|
Works plan|Hourly staff|In part
Top-up plan|Directors|None
"""
    stops = (60, 200, 380)[:columns]
    (grid,) = grids_of(Paper().lines(100, stops, text).rule(103, 60, 480).lines(190, (60,), PROSE))
    assert headings(grid) == ["Plan", "Members", "Funding"][:columns]
    assert [row.split("|")[1] for row in body(grid)] == [
        "Salaried staff who joined before the merger",
        "Hourly staff",
        "Directors",
    ]


def test_two_columns_of_text_under_ruled_titles_are_no_table(grids_of):
    paper = Paper().lines(85, (50, 310), "Credit|Agents").rule(88, 50, 540)
    assert grids_of(paper.lines(100, (50,), PROSE).lines(100, (310,), PROSE)) == []


def test_an_account_code_begins_a_row_whose_figures_are_on_its_last_line(grids_of):
    text = """
代碼||114年度|113年度
4000|營業收入淨額（附註四、二
|  五及三二）|3,483,816|3,609,293
|營業費用（附註二六及三二）
6100|  推銷費用|250,090|242,443
6200|  管理費用|150,090|142,443
"""
    (grid,) = grids_of(Paper().lines(100, (60, 110, -420, -520), text))
    assert body(grid)[:3] == [
        "4000|營業收入淨額（附註四、二五及三二）|3,483,816|3,609,293",
        "|營業費用（附註二六及三二）||",
        "6100|推銷費用|250,090|242,443",
    ]
