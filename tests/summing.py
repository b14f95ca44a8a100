"""Draw one table, and see which of its numbers its sums pass and blame."""

from decimal import Decimal

from drawing import Report, lay_out, notes

from finnote_pipeline.checks import check_table
from finnote_pipeline.meaning.facts import FactReader
from finnote_pipeline.pipeline import stages


def plain(rows):
    """A figure marked "~" is in no sum."""
    return [row.replace("~", "") for row in rows]


def in_note(rows):
    return notes("1、测试项目", "单位：元").table(plain(rows))


def sections_of(report, folder):
    document = lay_out(report.save(folder))
    tables = stages.structure_tables(document)
    return FactReader(stages.read_profile(document, tables), tables).read(tables[-1])


def outcome(sections):
    """The printed texts of the facts that pass, and of those that a failed sum blames."""
    texts = {fact.fact_id: fact.raw_text for section in sections for fact in section.facts.values()}
    passed, blamed = set(), set()
    for check in check_table(sections):
        if check.holds:
            passed.update(check.members)
        else:
            blamed.update(check.blames or check.members)
    return {texts[name] for name in passed - blamed}, {texts[name] for name in blamed}


def assert_vouched(sections, rows):
    facts = [fact for section in sections for fact in section.facts.values()]
    outside = {cell[1:] for row in rows for cell in row.split("|") if cell.startswith("~")}
    summed = [fact for fact in facts if fact.raw_text not in outside]
    assert len(summed) > 1
    assert outcome(sections) == ({fact.raw_text for fact in summed}, set())
    for fact in summed:
        right = fact.value
        for wrong in (right + 300 * Decimal(10) ** -fact.decimals, right * 10, right // 7):
            fact.value = wrong
            assert fact.raw_text in outcome(sections)[1], f"{fact.raw_text} as {wrong}"
        fact.value = right


def english(rows, folder):
    report = Report().lines("Fernhill Tools plc", "Annual report for the year ended 31 December 2024")
    return sections_of(report.borderless(["|2024|2023", "|£000|£000", *rows]), folder)
