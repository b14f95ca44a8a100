"""English accounts for 2024, in millions of dollars, open at a note."""

from drawing import Report, extract


def accounts(name="Larkfield Tooling Limited"):
    report = Report().lines(name, "Annual Report for the year ended 31 December 2024")
    report.new_page().heading("Consolidated Balance Sheet").lines("(In millions of US dollars)")
    report.borderless(["|2024|2023", "Inventories|48,123|39,771", "Cash|5,481|7,482"])
    return report.new_page().heading("Notes to the consolidated financial statements").heading("8. Other matters")


def read(report, folder):
    return {fact.raw_text: fact for fact in extract(report.save(folder)).facts}
