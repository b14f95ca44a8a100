"""Run with UPDATE_GOLDEN=1 to write the expected files again, then read the diff."""

import os
from pathlib import Path

import pytest
from drawing import extract
from golden.traps import TRAPS

COLUMNS = ["table", "page", "printed", "value", "unit", "start", "end", "scope", "note", "row", "column", "doubt"]
FIXTURE_FIGURES = {"11.10", "22.20"}  # the balance sheet that every mainland trap starts with


def describe(fact):
    value = "" if fact.value is None else f"{fact.value.normalize():f}"
    where = [fact.table_id.removeprefix("r-"), fact.page, fact.raw_text, value, fact.unit.code]
    when = [fact.period_start or "", fact.period_end, fact.scope, fact.note]
    return "\t".join(map(str, [*where, *when, " > ".join(fact.row_path), " > ".join(fact.column_path), fact.doubt]))


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.__name__)
def test_trap_gives_its_expected_facts(trap, tmp_path):
    facts = [fact for fact in extract(trap().save(tmp_path)).facts if fact.raw_text not in FIXTURE_FIGURES]
    lines = ["\t".join(COLUMNS), *(describe(fact).rstrip("\t") for fact in facts)]
    expected = Path(__file__).parent / "expected" / f"{trap.__name__}.tsv"
    if os.environ.get("UPDATE_GOLDEN"):
        expected.write_text("\n".join(lines) + "\n", encoding="utf-8")
    assert facts
    assert lines == expected.read_text(encoding="utf-8").splitlines()
