"""The bar charts of the HTML report, from the report's own standard figures."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from msgspec import Struct

from finnote_pipeline.outputs.amounts import plain
from finnote_pipeline.outputs.loaded_report import LoadedReport
from finnote_pipeline.outputs.selecting import select

MOST_PERIODS = 2


class _ChartFigure(Struct):
    topic: str
    period_end: date
    label: str | None
    measure: str
    value: Decimal | None
    unit: str | None


class Segment(NamedTuple):
    series: int
    percent: float  # of the longest bar
    text: str


class Bar(NamedTuple):
    label: str
    segments: list[Segment]
    text: str


class Chart(NamedTuple):
    title: str
    topic: str
    series: list[str]
    groups: list[list[Bar]]  # none where the topic's figures are not published
    unit: str
    withheld: list[str] = []  # the series that have no bars


def load_charts(loaded: LoadedReport) -> list[Chart]:
    report = loaded.report
    figures = select(
        loaded.db,
        _ChartFigure,
        """(SELECT f.*, b.period_end FROM stored_figures f JOIN stored_breakdowns b USING (report_id, breakdown)
            WHERE report_id = ? AND b.scope = 'consolidated' AND b.period_end <= ?) ORDER BY period_end DESC, line""",
        [report.report_id, report.period_end],
    )
    own = [figure for figure in figures if figure.period_end == report.period_end]
    return [
        _by_period("Accounts receivable by age, gross", "receivables_ageing", "gross", figures, report.period_end),
        _stacked(
            "Fixed assets by class", "fixed_assets", ["carrying_amount", "accumulated_depreciation", "impairment"], own
        ),
        _stacked("Inventory by category", "inventory", ["carrying_amount", "provision"], own),
    ]


def _by_period(title: str, topic: str, measure: str, figures: list[_ChartFigure], end: date | None) -> Chart:
    """The report's own period keeps the first colour, also when it has no figures."""
    shown = [
        figure for figure in figures if (figure.topic, figure.measure) == (topic, measure) and figure.value is not None
    ]
    periods = list(dict.fromkeys([end, *(figure.period_end for figure in shown)]))[:MOST_PERIODS]
    longest = max((figure.value or 0 for figure in shown), default=0)
    groups: dict[str, list[Bar]] = defaultdict(list)
    for figure in shown:
        if figure.period_end in periods:
            segment = _segment(figure, periods.index(figure.period_end), longest)
            groups[figure.label or ""].append(Bar(figure.label or "", [segment], segment.text))
    chart = _chart(title, topic, [str(period) for period in periods], list(groups.values()), shown)
    return chart._replace(withheld=[] if any(figure.period_end == end for figure in shown) else [str(end)])


def _stacked(title: str, topic: str, measures: list[str], figures: list[_ChartFigure]) -> Chart:
    """Each bar is the gross amount, parted into what is carried and what is written off. It gives the first."""
    shown = [
        figure
        for figure in figures
        if figure.topic == topic and figure.measure in measures and figure.value is not None
    ]
    present = [measure for measure in measures if any(figure.measure == measure and figure.value for figure in shown)]
    if measures[0] not in present:
        return _chart(title, topic, [], [], [])
    lines: dict[str, dict[str, _ChartFigure]] = defaultdict(dict)
    for figure in shown:
        lines[figure.label or ""][figure.measure] = figure
    longest = max(sum(figure.value or 0 for figure in line.values()) for line in lines.values())
    groups = []
    for label, line in lines.items():
        segments = [_segment(line[measure], at, longest) for at, measure in enumerate(present) if measure in line]
        groups.append([Bar(label, segments, segments[0].text if measures[0] in line else "")])
    return _chart(title, topic, [measure.replace("_", " ") for measure in present], groups, shown)


def _segment(figure: _ChartFigure, series: int, longest: Decimal | int) -> Segment:
    value = figure.value or Decimal()
    return Segment(
        series, float(max(value, Decimal()) * 100 / longest) if longest > 0 else 0.0, f"{round(plain(value)):,}"
    )


def _chart(title: str, topic: str, series: list[str], groups: list[list[Bar]], shown: list[_ChartFigure]) -> Chart:
    unit = next((figure.unit for figure in shown if figure.unit), "")
    return Chart(title, topic, series, groups, unit)
