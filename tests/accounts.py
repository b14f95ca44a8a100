"""English accounts for 2024, in millions of dollars, open at a note."""

from drawing import Report, extract


def balance_sheet(name, unit_line, header="|2024|2023"):
    report = Report().lines(name, "Annual Report for the year ended 31 December 2024")
    report.new_page().heading("Consolidated Balance Sheet").lines(unit_line)
    return report.borderless([header, "Inventories|48,123|39,771", "Cash|5,481|7,482"])


def accounts(name="Larkfield Tooling Limited"):
    report = balance_sheet(name, "(In millions of US dollars)")
    return report.new_page().heading("Notes to the consolidated financial statements").heading("8. Other matters")


def read(report, folder):
    return {fact.raw_text: fact for fact in extract(report.save(folder)).facts}
