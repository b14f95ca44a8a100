"""Inventory or fixed assets outside a note of their own name, as US reports list them in a note of sundries."""

from collections.abc import Container, Iterator

from finnote_pipeline.topics.anchored.search import Found, printings
from finnote_pipeline.topics.breakdown import Breakdown, amount, cell, signed
from finnote_pipeline.topics.definitions import Topic
from finnote_pipeline.topics.labels import OTHER, says
from finnote_pipeline.topics.lists import deduct_allowance, strip_to_line
from finnote_pipeline.topics.strips import ScopedPeriod
from finnote_pipeline.topics.tie_outs import Comparison, Figures


def find_lists(topic: Topic, figures: Figures, found: Container[ScopedPeriod]) -> Iterator[Found]:
    """For each period not yet found, the first list, in a note or the balance sheet, that adds up to the line."""
    for period, sheet in figures.breakdowns["balance_sheet"].items():
        name = topic.ties[0].to
        target = figures.known.get((name, period), []) if period not in found else []
        for printing in printings(figures.notes.in_accounts + sheet.sections, target, period):
            leaves, lane = printing.leaves(), printing.column
            deducted = [row for row in leaves if says("topics.parts.allowance.row", *row.path[-2:])]
            allowance = [term for row in deducted for term in signed(cell(row, lane), -leaves[row])]
            measures = {topic.columns["plain"]: lane}
            lines = [strip_to_line(topic, row, sign, measures) for row, sign in leaves.items() if row not in deducted]
            is_cost = topic.reader == "assets"
            if any(row.edge for row in leaves) or amount(allowance) < 0 or (is_cost and not allowance):
                continue
            if is_cost or any(line.name != OTHER for line in lines):
                breakdown = Breakdown(period, [printing.section], lines)
                if allowance:
                    for subtotal in printings([printing.section], breakdown.leaves(*measures), period):
                        breakdown.totals = dict.fromkeys(measures, subtotal.terms)
                    deduct_allowance(topic, breakdown, allowance)
                is_a_note = not printing.section.table.context.statement
                tie = Comparison(topic.name, name, period, printing.terms, target, [])
                yield Found(breakdown, tie if is_a_note else None)
                break
