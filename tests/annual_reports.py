"""Draw a made-up mainland annual report from its statements and notes, and read its standard topics."""

from collections import defaultdict
from decimal import Decimal

from drawing import Report, extract

from finnote_pipeline.topics.figures import settle_topics

YUAN = "单位：元 币种：人民币"
BALANCES, FLOWS = "项目|期末余额|期初余额", "项目|本期发生额|上期发生额"
PAGE_FOOT = 760
CLOSING_LINES = [
    "商誉|71,300.00|71,300.00",
    "所有者权益：||",
    "股本|500,000.00|500,000.00",
    "盈余公积|213,000.00|213,000.00",
    "所有者权益合计|713,000.00|713,000.00",
]


def annual(notes, balance=(), income=(), cash_flow=(), year=2024, unit=YUAN):
    """`notes` maps each note's title to its parts: a string is a line, and a list is a table."""
    report = Report(width=842).lines("青禾农机股份有限公司", f"{year} 年年度报告", "股票代码：609999")
    statements = {"合并资产负债表": [BALANCES, *balance, *CLOSING_LINES], "合并利润表": [FLOWS, *income]}
    for title, rows in (statements | {"合并现金流量表": [FLOWS, *cash_flow]}).items():
        if len(rows) > 1:
            _table(report.new_page().lines(title, unit), rows)
    report.new_page().lines("七、合并财务报表项目注释")
    for number, (title, parts) in enumerate(notes.items(), 1):
        if report.y + sum(18 * len(part) + 40 if isinstance(part, list) else 18 for part in parts) > PAGE_FOOT:
            report.new_page()
        report.lines(f"{number}、{title}")
        for before, part in zip(["", *parts], parts, strict=False):
            if isinstance(part, str):
                report.lines(part)
            else:
                _table(report if "单位" in before else report.lines(YUAN), part)
    return report


def _table(report, rows):
    columns = rows[0].count("|")
    report.table(rows, [240] + [min(110, 480 / columns)] * columns)


class Topics:
    """A report's topics, with the sums judged as the default gate judges them."""

    def __init__(self, report, folder):
        self.extraction = extract(report.save(folder), prose=True)
        self.failed = [check for check in self.extraction.checks if not check.holds]
        binding = [check for check in self.failed if not check.advisory]
        self.quarantined = {fact_id for check in binding for fact_id in check.blames or check.members}
        self.coverage, self.figures = settle_topics(
            self.extraction, self.quarantined, {c.check_id for c in self.failed}
        )

    def breakdown(self, topic, year=2024):
        return next(c for c in self.coverage if c.topic == topic and c.period_end.year == year)

    def lines(self, topic, *keys, year=2024):
        """For each line, some fields of its item and then its figures."""
        number, lines = self.breakdown(topic, year).breakdown, defaultdict(list)
        for figure in self.figures:
            if figure.breakdown == number:
                lines[figure.item.line].append(figure)
        return [
            (*(getattr(own[0].item, key) for key in keys), *(figure.value for figure in own)) for own in lines.values()
        ]

    def sum(self, topic, measure, year=2024):
        number = self.breakdown(topic, year).breakdown
        values = [f.value for f in self.figures if f.breakdown == number and f.item.measure == measure]
        return None if None in values or not values else sum(values, Decimal(0))

    def held_back(self):
        """The notes that have a quarantined fact."""
        return {fact.note for fact in self.extraction.facts if fact.fact_id in self.quarantined}
