"""Rules that box in a table's body, or crowd its figures into one cell."""

from accounts import accounts, read

BODY = ["Alder|Loan|1,201|1,102|12%", "Birch|Loan|2,303|2,204|14%", "Cedar|Bond|3,405|3,306|16%"]


def test_a_header_may_stand_above_the_rules(tmp_path):
    report = accounts().lines("(In millions of US dollars)")
    report.write(310, report.y + 10, "Amount")
    report.rule(245, report.y + 13, 415, report.y + 13)
    for x, heading in zip((65, 155, 265, 355, 445), ("Borrower", "Kind", "Highest", "Closing", "Rate"), strict=True):
        report.write(x, report.y + 26, heading)
    report.y += 30
    fact = read(report.table(BODY, [90] * 5), tmp_path)["2,204"]
    assert (fact.row_path, fact.column_path, fact.doubt) == (("Birch", "Loan"), ("Amount", "Closing"), "")


def test_small_amounts_one_under_another_are_not_one_number(tmp_path):
    rows = [
        "|Cost|Fair value",
        "Within one year\nOne to five years\nLater|$ 77\n897\n536|$ 74\n823\n467",
        "Total|1,510|1,364",
    ]
    facts = read(accounts().lines("(In millions of US dollars)").table(rows), tmp_path)
    assert facts["897"].row_path == ("One to five years",)


def test_a_list_of_records_is_named_by_its_column_of_words(tmp_path):
    rows = ["Term|Kind|Yield|Volatility", "2|Performance rights|2.31%|41.30%", "1.1|Performance rights|2.29%|34.55%"]
    fact = read(accounts().table([*rows, "1.8|Performance rights|1.47%|39.57%"], [60, 150, 80, 80]), tmp_path)["34.55%"]
    assert (fact.row_path, fact.doubt) == (("Performance rights",), "")
