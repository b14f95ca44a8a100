"""Hold a plain sum() over each standard view against what the reports print. Exits with 1 if one is wrong.

A sum is wrong if it counts a fact twice, or if a statement's lines do not give their total. It is witnessed if its
report prints that amount for the same scope and date. A list with no printed total has no witness.
"""

import argparse
import sys
from pathlib import Path

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.storage.warehouse.reading import connect
from finnote_pipeline.topics.definitions import topics

STATEMENT_TOTALS = """
SELECT count(*), count(*) FILTER (abs(added - total.value) > slack + total.tolerance)
FROM (
    SELECT report_id, breakdown, total_line AS line, sum(value * weight) AS added, sum(tolerance) AS slack
    FROM stored_figures WHERE total_line IS NOT NULL GROUP BY ALL HAVING count(value) = count(*)
) JOIN stored_figures total USING (report_id, breakdown, line)
WHERE total.value IS NOT NULL
"""
REPEATED_CONCEPTS = """
SELECT count(*) FROM (
    SELECT 1 FROM statements WHERE concept <> 'other'
    GROUP BY company_id, scope, period_start, period_end, concept HAVING count(*) > 1
)
"""
AMOUNTS = """
SELECT column_name FROM duckdb_columns()
WHERE table_name = ? AND data_type LIKE 'DECIMAL%' AND column_name <> 'rate' ORDER BY column_index
"""
SUMS = """
WITH sums AS (
    SELECT report_id, scope, period_end, {start} AS start, sum({column}) AS total, count(*) AS lines
    FROM {view} GROUP BY ALL HAVING total <> 0
)
SELECT
    count(*),
    count(*) FILTER (EXISTS (
        FROM stored_facts f
        WHERE (f.report_id, f.scope, f.period_end) = (s.report_id, s.scope, s.period_end)
            AND abs(abs(f.value) - abs(total)) <= (lines + 1) * 0.5 * pow(10, -f.decimals)
            AND abs(f.value / total) BETWEEN 0.99 AND 1.01
    ))
FROM sums s
"""
COUNTED_TWICE = """
SELECT count(*) FROM (
    SELECT 1 FROM (SELECT *, unnest(fact_ids) AS fact_id FROM topic_figures WHERE topic = ? AND value > 0)
    WHERE measure <> 'rate'
    GROUP BY report_id, scope, period_start, period_end, measure, fact_id
    HAVING count(*) > 1 AND min(value) = max(value)
)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    try:
        db = connect(parser.parse_args().warehouse)
    except FinnoteError as error:
        parser.error(str(error))
    with db:
        totals, wrong = db.execute(STATEMENT_TOTALS).fetchall()[0]
        repeated = db.execute(REPEATED_CONCEPTS).fetchall()[0][0]
        print(f"statements: {totals} totals, {wrong} that their lines do not give; {repeated} concepts given twice\n")
        print("| view | column | sums | witnessed | facts counted twice |\n|---|---|--:|--:|--:|")
        for topic in topics():
            twice = db.execute(COUNTED_TWICE, [topic.name]).fetchall()[0][0]
            wrong += twice
            # Movements add up to the change between two balances, which is not printed.
            is_summed = "movements" not in topic.reader and topic.reader != "bank_ratios"
            for (column,) in db.execute(AMOUNTS, [topic.name]).fetchall() if is_summed else ():
                query = SUMS.format(view=topic.name, column=column, start="period_start" if topic.flow else "NULL")
                sums, witnessed = db.execute(query).fetchall()[0]
                print(f"| `{topic.name}` | {column} | {sums} | {witnessed} | {twice} |")
    sys.exit(bool(wrong or repeated))


if __name__ == "__main__":
    main()
