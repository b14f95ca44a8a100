"""Which keys a user's vocabulary file may have. One that no code reads would change nothing, and say nothing."""

from collections.abc import Iterable, Iterator
from typing import Any

from finnote_pipeline.errors import did_you_mean

Keys = tuple[str, ...]

# The code reads the sections, their keys, and the keys of these tables by name. Every other table is one of names,
# such as currencies or languages, that a user may add to. Under a * all tables take the same keys.
_FIXED = """
    ask.asking ask.operations ask.versions dates.months layout.statement layout.title_scope periods.half periods.quarter
    prose.chinese prose.latin totals.block totals.form.* totals.identity.* totals.whole_list.*
    topics.age_shapes topics.age_units topics.asset_blocks topics.concepts topics.directions topics.parts.*
    topics.revenue_lines topics.signs topics.signs.* topics.words.* units.column units.kind units.neutral units.row
"""
_FIXED_TABLES = {tuple(path.split(".")) for path in _FIXED.split()}


def known_keys(shipped: dict[str, Any], former: Iterable[str]) -> dict[Keys, set[str]]:
    known: dict[Keys, set[str]] = {}
    for kind, _, table in _fixed_tables(shipped):
        known.setdefault(kind, set()).update(table)
    for *path, key in (dotted.split(".") for dotted in former):
        known.setdefault(tuple(path), set()).add(key)
    return known


def refuse_unknown_keys(added: dict[str, Any], known: dict[Keys, set[str]], source: str) -> None:
    for kind, path, table in _fixed_tables(added):
        for key in table:
            is_quoted = f"{{{key}}}" in source  # a pattern of the sentence grammar may quote a new one as {name}
            if key not in known.get(kind, table) and not is_quoted:
                what = f"key '{key}' under [{'.'.join(path)}]" if path else f"section '{key}'"
                raise ValueError(f"unknown {what}{did_you_mean(key, known[kind])}")


def _fixed_tables(table: dict[str, Any], path: Keys = ()) -> Iterator[tuple[Keys, Keys, dict[str, Any]]]:
    """Each table whose keys are fixed: the name that it shares with its like, its path, and itself."""
    if len(path) < 2 or path in _FIXED_TABLES:
        yield path, path, table
    elif (*path[:-1], "*") in _FIXED_TABLES:
        yield (*path[:-1], "*"), path, table
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _fixed_tables(value, (*path, key))
