"""Notes whose titles only the whole run of them gives away."""

import pytest
from drawing import Report, extract

TITLES = ("Policies", "Revenue", "Staff costs", "Taxation", "Inventories", "Debtors", "Creditors", "Leases")


def statements():
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 December 2024")
    report.new_page().heading("Consolidated Balance Sheet").lines("(In millions of US dollars)")
    return report.borderless(["|2024|2023", "Inventories|48,123|39,771", "Cash|5,481|7,482"])


def figures(number):
    return [f"Tools|{number},201|{number},102", f"Dies|{number},303|{number},204"]


def notes_of(report, folder):
    notes = {fact.raw_text: fact.note for fact in extract(report.save(folder)).facts}
    return tuple(notes.get(f"{number},201") for number in range(1, len(TITLES) + 1))


@pytest.mark.parametrize("form", [("{}. {}",), ("NOTE {}", "{1}"), ("{}", "{1}")])
def test_a_list_inside_a_policy_is_no_note_and_a_title_may_stand_under_its_number(tmp_path, form):
    report = statements()
    for number, title in enumerate(TITLES, 1):
        report.new_page().lines("The group makes tools.", "")
        report.lines(*(line.format(number, title) for line in form), bold=True)
        report.borderless(["|2024|2023", *figures(number)])
        if number == 1:
            report.lines(*(f"{step}. Identifying step {name}" for step, name in enumerate("ABCDE", 1)))
    assert notes_of(report, tmp_path) == TITLES


@pytest.mark.parametrize("stop", [".", ""])
def test_a_title_in_capitals_may_open_the_first_line_of_its_paragraph(tmp_path, stop):
    report = statements()
    for number, title in enumerate(TITLES, 1):
        run_in = f"{stop} The group has long made all of its own tools and dies, and sets out the main" * (number % 2)
        report.new_page().lines(f"NOTE {number}. {title.upper()}{run_in}", "figures below.")
        report.borderless(["|2024|2023", *figures(number)])
    assert notes_of(report, tmp_path) == tuple(title.upper() for title in TITLES)


def test_notes_that_share_one_header_are_cut_apart(tmp_path):
    report = statements()
    for first in (1, 3, 5):
        report.new_page()
        for number in (first, first + 1):
            report.lines(f"{number}. {TITLES[number - 1].upper()}").borderless(["|2024|2023", *figures(number)])
    report.new_page().borderless(["|2024|2023", "7. CREDITORS", *figures(7), "8. LEASES", *figures(8)])
    assert notes_of(report, tmp_path) == tuple(title.upper() for title in TITLES)


def test_a_margins_list_of_contents_is_not_part_of_the_text(tmp_path):
    report = statements()
    for number, title in enumerate(TITLES, 1):
        report.new_page(left=110).lines("The group makes tools.", "", "", "", "")
        for line, text in enumerate(("Group accounts", "Income Statement", "Balance Sheet")):
            report.write(20, report.y + 9 * (line + 1), text, size=5.5)
        report.heading(f"{number}. {title}").borderless(["|2024|2023", *figures(number)], [200, 100, 100])
    assert notes_of(report, tmp_path) == TITLES


def test_an_appendix_is_titled_above_its_date_and_number(tmp_path):
    report = Report().lines("遠汀電氣股份有限公司", "民國113年度", "股票代碼：9902")
    report.new_page().lines("合併資產負債表", "民國113年12月31日", "單位：新台幣仟元")
    report.table(["項目|113年12月31日|112年12月31日", "現金|11,100|22,200"])
    report.new_page().lines(
        "三十、部門資訊", "遠汀電氣股份有限公司", "資金貸與他人", "民國113年度", "附表一 單位：新台幣仟元"
    )
    report.table(["貸與對象|期末餘額|實際動支金額", "甲公司|62,860|61,000"])
    assert extract(report.save(tmp_path)).facts[-1].note == "資金貸與他人"


@pytest.mark.parametrize("form", ["Note {} : {}", "{1}"])
def test_titles_in_larger_plain_type_need_no_number(tmp_path, form):
    report = statements().new_page().heading("Notes to the consolidated financial statements")
    for number, title in enumerate(TITLES, 1):
        report.write(report.left, report.y + 12, form.format(number, title), size=12)
        report.lines("", "The group makes tools.", "It sells them abroad.")
        report.borderless(["|2024|2023", *figures(number)]).lines("Note 1: Restated for hand tools").new_page()
    assert notes_of(report, tmp_path) == TITLES


def test_tables_before_the_statements_and_after_the_last_note_have_no_note(tmp_path):
    report = Report().lines("Larkfield Tooling Limited", "Annual Report for the year ended 31 December 2024")
    report.heading("1. Our strategy").new_page().borderless(["|2024|2023", *figures(77)])
    report.new_page().heading("Consolidated Balance Sheet").lines("(In millions of US dollars)")
    report.borderless(["|2024|2023", "Inventories|48,123|39,771", "Cash|5,481|7,482"])
    for number, title in enumerate(TITLES, 1):
        report.new_page().heading(f"{number}. {title}").borderless(["|2024|2023", *figures(number)])
    report.new_page().write(report.left, report.y, "Corporate governance", size=20, bold=True)
    report.lines("").borderless(["|2024|2023", *figures(88)])
    notes = {fact.raw_text: fact.note for fact in extract(report.save(tmp_path)).facts}
    assert (notes["77,201"], notes["8,201"], notes["88,201"]) == (None, "Leases", None)


@pytest.mark.parametrize(
    "numbers",
    [
        ["A1", "A2", "A3", "B1", "B2", "C1", "C2", "C3"],
        ["1.1", "1.2", "2.1", "2.2", "2.3", "3.1", "3.2", "4.1"],
        [f"NOTE {letter} -" for letter in "ABCDEFGH"],
    ],
)
def test_notes_may_be_lettered_or_numbered_within_parts(tmp_path, numbers):
    report = statements()
    for number, (printed, title) in enumerate(zip(numbers, TITLES, strict=True), 1):
        report.new_page().lines("The group makes tools.", "").heading(f"{printed} {title}")
        report.borderless(["|2024|2023", *figures(number)])
    assert notes_of(report, tmp_path) == TITLES
