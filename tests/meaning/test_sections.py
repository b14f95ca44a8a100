from drawing import extract, notes

from finnote_pipeline.meaning.sections import table_to_sections
from finnote_pipeline.model.table import Cell, Table


def test_a_date_over_an_amount_also_heads_the_percentage_beside_it():
    def cell(row, column, text, span=1):
        return Cell(row, column, text, 1, (0, 0, 1, 1), column_span=span)

    header = [cell(0, 1, "Year Ended", 4), cell(1, 1, "Jan 28, 2024", 2), cell(1, 3, "Jan 29, 2023")]
    body = [cell(2, column, text) for column, text in enumerate(["Tax credit", "431", "1.3%", "278", "6.6%"])]
    [section] = table_to_sections(Table("t", header + body, 3, 5, 2, method="aligned"))
    assert [column.path[-1] for column in section.columns] == ["Jan 28, 2024"] * 2 + ["Jan 29, 2023"] * 2


def test_a_column_keeps_its_heading_when_the_headers_rule_stands_to_the_right_of_the_bodys(tmp_path):
    rows = ["单位|期初余额|<|追加|期末余额", "甲公司|7,000.00|300.00|<|7,300.00", "乙公司|2,000.00|100.00|<|2,100.00"]
    report = notes("1、长期股权投资").table(rows, widths=[100, 90, 60, 40, 100])
    headings = {fact.raw_text: fact.column_path for fact in extract(report.save(tmp_path)).facts}
    assert (headings["7,000.00"], headings["300.00"]) == (("期初余额",), ("追加",))
