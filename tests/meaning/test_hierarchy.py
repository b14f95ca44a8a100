"""The row tree, as the layout proposes it and the sums settle it."""

from accounts import accounts, read
from drawing import Report, extract, notes


def paths(report, folder):
    return {fact.raw_text: fact.row_path for fact in extract(report.save(folder)).facts}


def english(rows):
    report = Report().lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024")
    return report.borderless(["|2024|2023", "|£000|£000", *rows])


def test_a_subtotal_leaves_its_heading_open_for_the_total_that_names_it(tmp_path):
    rows = ["Revenues||", " Car sales|7,248|6,721", " Car leasing|182|247", "-", " Total car revenues|7,430|6,968"]
    rows += [" Services|1,053|609", "-", " Total revenues|8,483|7,577", "Other income|695|430"]
    found = paths(english(rows), tmp_path)
    assert (found["1,053"], found["695"]) == (("Revenues", "Services"), ("Other income",))


def test_an_indented_addend_is_no_part_of_the_addend_above_it(tmp_path):
    rows = ["Net income|2,846|2,368", " Interest paid|912|921", " Taxes paid|787|598", "-", "Total|4,545|3,887"]
    assert paths(english(rows), tmp_path)["912"] == ("Interest paid",)


def test_the_sums_show_where_a_list_under_of_which_ends(tmp_path):
    rows = ["项目|期末余额", "银行存款|355,108.24", "其中：定期存款|310,007.91", "通知存款|45,100.33"]
    rows += ["其他货币资金|26,930.08", "合计|382,038.32"]
    found = paths(notes("1、货币资金", "单位：元").table(rows), tmp_path)
    assert (found["45,100.33"], found["26,930.08"]) == (("银行存款", "通知存款"), ("其他货币资金",))


def test_a_block_of_an_asset_note_runs_on_past_its_subheadings(tmp_path):
    rows = ["原值|房屋", "年初余额|1,799.99", "本年增加：|", "购置|7.30", "年末余额|1,807.29"]
    rows += ["累计折旧|", "年初余额|814.80", "本年增加：|", "计提|64.43", "年末余额|879.23"]
    found = paths(notes("1、固定资产", "单位：元").table(rows), tmp_path)
    assert (found["1,807.29"][0], found["879.23"][0]) == ("原值", "累计折旧")


def test_a_word_under_a_former_vocabulary_key_still_counts(tmp_path, monkeypatch):
    from finnote_pipeline.language import vocabulary

    (tmp_path / "fr.toml").write_text("[tables]\nof_which = ['dont']", encoding="utf-8")
    monkeypatch.setenv("FINNOTE_VOCABULARY", str(tmp_path))
    vocabulary.reload()
    try:
        assert vocabulary.words("totals.of_which").match("dont stocks")
    finally:
        vocabulary.reload()


def test_a_wider_margin_puts_no_activity_under_another(tmp_path):
    rows = [
        "|2024|2023",
        "Operating activities",
        "   Profit|812|704",
        "     Financing activities",
        "        Loans repaid|(95)|(80)",
    ]
    facts = read(accounts().borderless([*rows, "     Cash at beginning of year|431|392"]), tmp_path)
    assert (facts["(95)"].row_path[0], len(facts["431"].row_path)) == ("Financing activities", 1)
