"""For each standard topic, the share of a warehouse's mainland annual reports in which it is found and ties.

A report discloses a topic if its coverage says anything but not_disclosed and not_found.
"""

import argparse
from pathlib import Path

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.storage.warehouse.reading import connect
from finnote_pipeline.topics.definitions import topics

QUERY = """
SELECT
    topic,
    count(*) FILTER (status NOT IN ('not_disclosed', 'not_found')),
    count(*) FILTER (status = 'published'),
    count(*) FILTER (status = 'published' AND ties),
    count(*)
FROM coverage JOIN reports USING (report_id)
WHERE market = 'cn' AND language = 'zh' AND report_type IN ('annual', 'audit') AND month(reports.period_end) = 12
GROUP BY topic
"""
# A bank has no debt, and metric_details says so.
CREDIT = """
SELECT
    count(*),
    count(*) FILTER (status = 'not_disclosed'),
    count(*) FILTER (status = 'published' AND ties),
    count(ebitda),
    count(net_debt),
    count(ebitda + net_debt)
FROM reports r
JOIN coverage c ON c.report_id = r.report_id AND topic = 'debt'
LEFT JOIN metrics m ON m.company_id = r.company_id AND m.period_end = r.period_end
WHERE is_primary AND report_type = 'annual'
    AND r.company_id NOT IN (SELECT company_id FROM metric_details WHERE reason LIKE '%bank')
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    try:
        with connect(parser.parse_args().warehouse) as db:
            counts = {topic: rest for topic, *rest in db.execute(QUERY).fetchall()}
            credit = db.execute(CREDIT).fetchall()[0]
    except FinnoteError as error:
        parser.error(str(error))
    print(f"{max((reports for *_, reports in counts.values()), default=0)} reports\n")
    print("| topic | disclosed | found | ties | share |\n|---|---|---|---|---|")
    for topic in topics():
        disclosed, found, tied, _ = counts.get(topic.name, (0, 0, 0, 0))
        # Where no statement line has to equal it, a topic that is found has added up to its own total.
        must_tie = topic.ties and (topic.whole or not topic.may_differ)
        share = f"{(tied if must_tie else found) / disclosed:.0%}" if disclosed else ""
        print(f"| `{topic.name}` | {disclosed} | {found} | {tied if topic.ties else ''} | {share} |")
    print(
        "\nOf {} annual reports of any market but banks', {} have no debt and {} have debt that ties.".format(*credit)
    )
    print("{3} have EBITDA, {4} net debt and {5} both.".format(*credit))


if __name__ == "__main__":
    main()
