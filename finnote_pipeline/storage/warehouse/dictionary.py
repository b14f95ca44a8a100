"""The data dictionary, as Markdown, from the schema's own comments."""

from collections import defaultdict

import duckdb

from finnote_pipeline.storage.warehouse.reading import OFFLINE
from finnote_pipeline.storage.warehouse.schema import upgrade

ColumnEntry = tuple[str, str, str]  # name, type and comment

_COLUMNS = """
SELECT c.table_name, r.comment, c.column_name, c.data_type, c.comment
FROM duckdb_columns() c
JOIN (SELECT table_name, comment, table_oid FROM duckdb_tables()
      UNION ALL SELECT view_name, comment, view_oid FROM duckdb_views()) r USING (table_oid)
WHERE NOT c.internal AND NOT starts_with(c.table_name, 'stored_')
ORDER BY c.table_name, c.column_index
"""
_SHARED_BY = 20  # a column that so many relations have is described once
_INTRODUCTION = """# Data dictionary

Every relation of the warehouse. `finnote dictionary` prints this page from the schema's comments.

## Common columns
"""


def data_dictionary() -> str:
    with duckdb.connect(config=OFFLINE | {"threads": 1}) as db:
        upgrade(db)
        rows = db.execute(_COLUMNS).fetchall()
        concepts = db.execute("SELECT concept, statement, definition FROM concepts").fetchall()
    relations: dict[tuple[str, str], list[ColumnEntry]] = defaultdict(list)
    uses: dict[ColumnEntry, int] = defaultdict(int)
    for relation, about, name, kind, comment in rows:
        relations[relation, about].append((name, kind, comment))
        uses[name, kind, comment] += 1
    common = sorted(column for column, count in uses.items() if count >= _SHARED_BY)
    parts = [_INTRODUCTION, _table(common)]
    for (relation, about), columns in relations.items():
        shared = ", ".join(f"`{column[0]}`" for column in columns if column in common)
        parts.append(f"## {relation}\n\n{about}\n" + (f"\nCommon columns: {shared}.\n" if shared else ""))
        if own := [column for column in columns if column not in common]:
            parts.append(_table(own))
    parts += ["## The concepts of the statements\n", _table(concepts, "concept | statement")]
    return "\n".join(parts)


def _table(columns: list[ColumnEntry], heading: str = "column | type") -> str:
    lines = [f"| `{name}` | {kind} | {comment} |\n" for name, kind, comment in columns]
    return f"| {heading} | meaning |\n|---|---|---|\n" + "".join(lines)
