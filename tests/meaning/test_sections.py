from finnote_pipeline.meaning.sections import table_to_sections
from finnote_pipeline.model.table import Cell, Table


def test_a_date_over_an_amount_also_heads_the_percentage_beside_it():
    def cell(row, column, text, span=1):
        return Cell(row, column, text, 1, (0, 0, 1, 1), column_span=span)

    header = [cell(0, 1, "Year Ended", 4), cell(1, 1, "Jan 28, 2024", 2), cell(1, 3, "Jan 29, 2023")]
    body = [cell(2, column, text) for column, text in enumerate(["Tax credit", "431", "1.3%", "278", "6.6%"])]
    [section] = table_to_sections(Table("t", header + body, 3, 5, 2, method="aligned"))
    assert [column.path[-1] for column in section.columns] == ["Jan 28, 2024"] * 2 + ["Jan 29, 2023"] * 2
