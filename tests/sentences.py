"""Print sentences in the notes of a made-up report, and read their facts."""

import textwrap

from drawing import Report, extract, notes


def chinese_notes(heading="1、其他货币资金"):
    return notes(heading)


def english_notes(heading="1. Borrowings"):
    report = Report().lines("Quillon Harbour Holdings Inc.", "Annual Report", "For the year ended December 31, 2024")
    report.new_page().heading("Consolidated Balance Sheets").lines("(In millions)")
    report.borderless(["|December 31, 2024|December 31, 2023", "Cash|$ 111|$ 222", "Loans|333|444", "Total|444|666"])
    return report.new_page().heading("Notes to Consolidated Financial Statements").heading(heading)


def paragraph(report, text, width=None):
    """Wrapped as a word processor would: Chinese anywhere but within a number, English between words."""
    if text.isascii() or max(text) < "\u2e80":
        return report.lines(*textwrap.wrap(text, width or 105))
    line = ""
    for index, character in enumerate(text):
        is_full = sum(1 if c.isascii() else 2 for c in line) >= (width or 96)
        if is_full and not (character.isascii() and text[index - 1].isascii()) and character not in "，。；）":
            report.lines(line)
            line = ""
        line += character
    return report.lines(line)


def read(report, folder):
    return extract(report.save(folder), prose=True)


def prose_facts(extraction):
    return sorted(
        (fact for fact in extraction.facts if fact.source == "prose"), key=lambda f: (f.page, f.box[1], f.box[0])
    )
