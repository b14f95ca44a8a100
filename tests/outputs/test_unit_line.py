from decimal import Decimal

from msgspec.structs import fields

from finnote_pipeline.outputs.flattening import unit_line
from finnote_pipeline.outputs.stored import StoredFact, StoredTable


def table_of(*rows):
    facts = {}
    for row, line in enumerate(rows):
        label, *texts = line.split("|")
        for column, text in ((column, text) for column, text in enumerate(texts) if text):
            unit, scale = ("ratio", -2) if text.endswith("%") else ("USD", 3)
            given = {"row_index": row, "column_index": column, "row_path": [label], "column_path": [f"c{column}"]}
            given |= {"raw_text": text, "unit": unit, "decimals": -scale}
            blank = {field.name: None for field in fields(StoredFact)}
            facts[row, column] = StoredFact(**blank | given | {"value": Decimal(text.rstrip("%")).scaleb(scale)})
    return StoredTable(None, facts=facts)


def test_the_amounts_unit_comes_first_though_ratios_are_more():
    assert (
        unit_line(table_of("Revenue|310|290", "Margin|18%|21%", "Tax rate|15%|12%"))
        == "USD thousands; % for Margin, Tax rate"
    )


def test_a_row_of_amounts_that_ends_in_a_change_is_not_said_to_be_in_per_cent():
    assert unit_line(table_of("Revenue|310|290|7%", "Fees|40|30|10")) == "USD thousands; % in 1 of its cells"
