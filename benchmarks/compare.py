"""Compare two warehouses fact by fact: python benchmarks/compare.py BEFORE AFTER [--field unit] [--report NAME]

A fact is known by its print and place, since ids shift when a table is found or lost. Held-back facts count too.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

FIELDS = (
    "value", "unit", "period_type", "period_start", "period_end", "scope", "row_path", "column_path", "note", "topic",
    "is_total", "is_comparative", "check_status", "is_published", "fact_id",
)  # fmt: skip
SAME_PLACE = 4  # points between two boxes
Row = dict[str, Any]


class Change(NamedTuple):
    report: str
    page: int
    field: str  # or "added", "removed"
    printed: str
    before: object
    after: object


def differing_facts(before: Path, after: Path) -> tuple[list[Row], list[Row]]:
    """Of the reports that both hold, the facts of each warehouse that the other lacks in just that form."""
    with duckdb.connect() as db:
        for name, path in (("old", before), ("new", after)):
            db.execute(f"ATTACH '{str(path).replace(chr(39), chr(39) * 2)}' AS {name} (READ_ONLY)")
            db.execute(f"""
                CREATE VIEW {name}_facts AS
                SELECT file_name, page, raw_text, x0, y0, x1, y1, {", ".join(FIELDS)}
                FROM (
                    SELECT *, true AS is_published FROM {name}.facts
                    UNION ALL BY NAME SELECT *, false AS is_published FROM {name}.quarantined_facts
                ) JOIN (SELECT report_id, file_name FROM {name}.reports) USING (report_id)""")
        shared = "file_name IN (SELECT file_name FROM old.reports INTERSECT SELECT file_name FROM new.reports)"

        def only_in(one: str, other: str) -> list[Row]:
            result = db.sql(f"FROM (FROM {one}_facts EXCEPT ALL FROM {other}_facts) WHERE {shared} ORDER BY ALL")
            return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]

        return only_in("old", "new"), only_in("new", "old")


def _distance(one: Row, other: Row) -> float:
    across = max(one["x0"] - other["x1"], other["x0"] - one["x1"], 0)
    middle = (other["y0"] + other["y1"]) / 2
    return float(across + max(one["y0"] - middle, middle - one["y1"], 0))


def changes(before: Path, after: Path) -> Iterator[Change]:
    old, new = differing_facts(before, after)
    unmatched: dict[tuple[str, int, str], list[Row]] = defaultdict(list)
    for fact in new:
        unmatched[fact["file_name"], fact["page"], fact["raw_text"]].append(fact)
    for fact in old:
        report, page, printed = key = fact["file_name"], fact["page"], fact["raw_text"]
        twin = min(unmatched[key], key=lambda other: _distance(fact, other), default=None)
        if twin is None or _distance(fact, twin) > SAME_PLACE:
            yield Change(report, page, "removed", printed, fact["row_path"], None)
            continue
        unmatched[key].remove(twin)
        yield from (Change(report, page, f, printed, fact[f], twin[f]) for f in FIELDS if fact[f] != twin[f])
    for (report, page, printed), facts in unmatched.items():
        yield from (Change(report, page, "added", printed, None, fact["row_path"]) for fact in facts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--field", choices=[*FIELDS, "added", "removed"], help="list only this field's changes")
    parser.add_argument("--report", default="", help="list only the reports whose file name holds this")
    parser.add_argument("--most", type=int, default=30, help="how many groups to list")
    args = parser.parse_args()

    found = list(changes(args.before, args.after))
    groups: dict[tuple[str, int, str], list[Change]] = defaultdict(list)
    for change in found:
        if args.field in (None, change.field) and args.report in change.report:
            groups[change[:3]].append(change)
    for (report, page, field), group in sorted(groups.items(), key=lambda item: -len(item[1]))[: args.most]:
        first = group[0]
        print(f"{report} p{page} {field} x{len(group)}: {first.printed}  {first.before} -> {first.after}")
    counts = Counter(change.field for change in found)
    print(", ".join(f"{field} {count}" for field, count in counts.most_common()) or "No fact changed.")


if __name__ == "__main__":
    main()
