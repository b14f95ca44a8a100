"""Draw a made-up report in English from its statements and notes, with borderless tables."""

from drawing import Report

YEARS = "|2024|2023"
UK = ("Larkfield Tools plc", "Annual Report 2024", "for the year ended 31 December 2024"), "£'000"
US = (
    ("FORM 10-K", "For the fiscal year ended December 31, 2024", "Tessbrook Devices Inc."),
    "(in thousands of U.S. dollars)",
)
TITLES = {
    "income": "Consolidated income statement",
    "balance": "Consolidated balance sheet",
    "cash_flow": "Consolidated statement of cash flows",
}


def english(kind=UK, notes=None, **statements):
    """A row with one figure gets it for both years. `notes` maps a title to lines and tables."""
    cover, unit = kind
    report = Report().lines(*cover)
    for name, rows in statements.items():
        _table(report.new_page().heading(TITLES[name]).lines(unit), rows)
    report.new_page().heading("Notes to the consolidated financial statements")
    for number, (title, parts) in enumerate((notes or {}).items(), 1):
        (report.new_page() if report.y > 450 else report).heading(f"{number}. {title}")
        for part in parts:
            report.lines(part) if isinstance(part, str) else _table(report.lines(unit), part)
    return report


def _table(report, rows):
    if rows[0].startswith("|"):
        return report.borderless(rows)
    return report.borderless([YEARS, *(f"{row}|{row.partition('|')[2]}" if "|" in row else row for row in rows)])
