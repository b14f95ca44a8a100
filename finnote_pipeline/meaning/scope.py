"""Whose figures a cell holds: the group's, the parent's, or another entity's."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from finnote_pipeline.language.headings import without_continuation
from finnote_pipeline.language.labels import read_label
from finnote_pipeline.language.period_words import read_time
from finnote_pipeline.language.vocabulary import fold, remembered, words
from finnote_pipeline.meaning.periods.captions import introduction
from finnote_pipeline.meaning.profile.names import name_key
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.section import Column, Row, Section
from finnote_pipeline.model.table import Scope

FEWEST_ACCOUNTS_LINES = 2  # such as revenue and current assets, in an associate's summary
MOST_STEPS = 4  # rows such as goodwill and impairment, from the group's share of net assets to its carrying amount


class Scoped(NamedTuple):
    scope: Scope
    source: str  # row, column, caption, statement or chapter


def _scope_evidence(section: Section, before: Scoped | None, is_continued: bool) -> Iterator[Scoped]:
    """What is said of a whole section, the strongest first. Its columns and rows may still say otherwise."""
    context, near = section.table.context, section.table.context.near_caption
    if context.scope == "other_entity":
        yield Scoped(context.scope, "chapter")
    # "... of the Company and the" may wrap before "Bank as of December 31:".
    own = [line for above, line in pairwise(("", *near)) if not words("layout.unfinished_title").search(fold(above))]
    corner = [text for text in section.corner if not _heads_names(text, section)]
    titles = (*corner, *reversed(own), *context.headings[-1:] * (not context.statement))
    yield from (Scoped(scope, "caption") for title in titles if (scope := _titled_scope(title)))
    if context.statement:
        yield Scoped(context.scope, "statement")
    is_parents = words("tables.parent_statement").fullmatch
    if not context.in_accounts and any(is_parents(fold(line)) for line in (*near, *section.corner)):
        yield Scoped("parent", "statement")
    if _is_called_a_summary(section) or _summarises_an_investee(section):
        yield Scoped("other_entity", "caption")
    # 本行 over this year's table heads last year's too, which has only a date above it.
    if before and before.source in ("caption", "column") and (is_continued or _says_nothing_new(context.caption)):
        yield Scoped(before.scope, "caption")
    if words("tables.parents_note").search(fold(context.note or "")) and not _lists_holdings(section):
        yield Scoped("parent", "chapter")
    yield Scoped(context.scope, "chapter")


def _heads_names(corner: str, section: Section) -> bool:
    """In a list, "Company" heads the names of others, and is no scope."""
    if not words("tables.names_column").fullmatch(fold(corner)):
        return False
    return len(section.corner) > 1 or not section.table.context.in_accounts or _lists_companies(section)


def _lists_holdings(section: Section) -> bool:
    """The shares of the votes in each subsidiary are the group's."""
    texts = (*(text for column in section.columns for text in column.path), *(c.text for c in section.cells.values()))
    return _lists_companies(section) or any("%" in text for text in texts)


def _lists_companies(section: Section) -> bool:
    named = sum(words("identity.company_name").match(fold("".join(row.labels[:1]))) is not None for row in section.rows)
    return named > 0 and 2 * named >= len(section.rows)


def _is_called_a_summary(section: Section) -> bool:
    context = section.table.context
    is_own = words("tables.own_summary").search(fold(" ".join((context.note or "", *context.near_caption))))
    return not is_own and words("layout.other_entity").search(fold(" ".join(context.near_caption))) is not None


def _summarises_an_investee(section: Section) -> bool:
    """The main lines of a set of accounts, in a note on associates or minorities, are those entities' own."""
    context = section.table.context
    titles = (context.note or "", *context.headings[-1:])
    if not (context.in_accounts and any(words("tables.investee_note").search(fold(title)) for title in titles)):
        return False
    lines = {label: row.index for row in section.rows if (label := _accounts_line(row))}
    headed = {
        fold(text) for c in section.columns for text in c.path if words("tables.accounts_column").match(fold(text))
    }
    is_whole = words("tables.in_full").search(fold(" ".join((*context.near_caption, *section.corner))))
    if max(len(lines), len(headed) - 1) < FEWEST_ACCOUNTS_LINES and not is_whole:
        return False
    above = (row.label for row in section.rows if row.index < min(lines.values(), default=0) and not row.has_numbers)
    about = fold(" ".join((*context.near_caption, *above, *(text for c in section.columns for text in c.path))))
    return not words("tables.share_of_accounts").search(about)


def _says_nothing_new(caption: tuple[str, ...]) -> bool:
    """Whether it has only titles and dates, or only the footnotes of the table above."""
    caption = tuple(line for line in caption if line.strip("_"))  # a rule over footnotes may be typed
    if caption and words("tables.footnote").match(fold(caption[0])) and caption[-1].endswith("."):
        return not words("periods.introduces_table").search(fold(" ".join(caption)))
    return all(without_continuation(line)[1] or not line.endswith((":", "：", "。", ".")) for line in caption)


def named_scope(text: str) -> Scope | None:
    """The scope of a heading that is nothing but an entity's name: 本集团, The Company."""
    folded = fold(without_continuation(text)[0]).strip(":() ")
    if words("tables.group_name").fullmatch(folded):
        return "consolidated"
    return "parent" if words("tables.parent_name").fullmatch(folded) else None


def _headed_scopes(rows: list[Row]) -> dict[int, Scope]:
    """By row. Where "Group" or "Company" opens a table, each holds to the next, through totals and other headings."""
    found: dict[int, Scope] = {}
    standing = None
    for row in rows:
        if not row.has_numbers and (standing or row is rows[0]):
            standing = _padded_scope(row.label) or standing
        if scope := (_padded_scope(row.path[0]) if len(row.path) > len(row.labels) else None) or standing:
            found[row.index] = scope
    return found


def _groups_rows(rows: list[Row]) -> set[int]:
    """An associate's own figures end with the group's share of them, and the steps to what the group carries it at."""
    shares = [at for at, row in enumerate(rows) if _is_groups_share(row.path)]
    found = {rows[at].index for at in shares}
    for above, below in pairwise(shares):
        steps = rows[above + 1 : below]
        if len(steps) <= MOST_STEPS and not any(_accounts_line(row) or row.is_heading for row in steps):
            found.update(row.index for row in steps)
    return found


def _accounts_line(row: Row) -> str | None:
    label = " ".join(read_label(row.label).text.split())
    return label if words("tables.accounts_line").fullmatch(label) else None


def _is_groups_share(path: tuple[str, ...]) -> bool:
    return any(words("tables.groups_share").search(fold(text)) for text in path)


class ScopeReader:
    """Reads sections in their order, since one may go on under the heading of the one before."""

    def __init__(self, profile: Profile) -> None:
        self._own_name = _bare_name(profile.company_name or "")
        # In the US "the Bank" is a holding company's subsidiary. Elsewhere it is the listed company itself.
        self._holds_a_bank = profile.market == "us" and not words("tables.own_bank").search(
            fold(profile.company_name or "")
        )
        self._before: dict[tuple[str, int], tuple[Scoped | None, bool]] = {}  # kept for a second reading
        self._is_parent_by_name = False  # as in Australian statements, beside "Consolidated"
        self._last: tuple[Section, Scoped] | None = None

    def read(self, section: Section, number: int) -> dict[int, list[Scoped]]:
        """For each row of a table's section with this number, the scope in each column."""
        columns, headed = self._column_scopes(section, number), _headed_scopes(section.rows)
        is_of_others = any(scoped.scope == "other_entity" for scoped in columns)
        groups = _groups_rows(section.rows) if is_of_others else set()
        found = dict.fromkeys((row.index for row in section.rows), columns)
        has_groups_rows = self._holds_a_bank and any(named_scope(row.label) == "consolidated" for row in section.rows)
        for row in section.rows:
            if self._is_of_subsidiary_bank(row.path if has_groups_rows else row.path[:-1]):
                found[row.index] = [Scoped("other_entity", "row")] * len(columns)
            elif row.index in headed:
                own = Scoped(headed[row.index], "row")  # the holder, beside a column of its investees' own profits
                found[row.index] = [c if c == Scoped("other_entity", "column") else own for c in columns]
            elif row.index in groups:
                found[row.index] = [Scoped("consolidated", "row") if c.scope == "other_entity" else c for c in columns]
        return found

    def _is_of_subsidiary_bank(self, texts: Iterable[str]) -> bool:
        return self._holds_a_bank and any(words("tables.subsidiary_bank").search(fold(text)) for text in texts)

    def _column_scopes(self, section: Section, number: int) -> list[Scoped]:
        table, key = section.table, (section.table.table_id, number)
        if key not in self._before:
            follows = (
                self._last
                and self._last[0].table.context.headings == table.context.headings
                and table.source == "table"
            )
            self._before[key] = (self._last[1], number > 0) if self._last and follows else (None, False)
        if self._is_parent_by_name and _has_name(section.corner, self._own_name):
            default = Scoped("parent", "caption")
        elif self._is_of_subsidiary_bank([" ".join(introduction(table.context.caption))]):
            default = Scoped("other_entity", "caption")
        else:
            default = next(_scope_evidence(section, *self._before[key]))
        scopes = _column_scopes(section, default, self._own_name)
        if table.context.statement and self._own_name and len(set(scopes)) > 1:
            self._is_parent_by_name |= any(_has_name(column.path, self._own_name) for column in section.columns)
        self._last = (section, scopes[0]) if len(set(scopes)) == 1 else None
        return scopes


def _column_scopes(section: Section, default: Scoped, own_name: str) -> list[Scoped]:
    named = [_column_scope(column) or _group_by_name(column, own_name) for column in section.columns]
    if "consolidated" in named:
        is_own = (_names_the_parent(column, own_name) for column in section.columns)
        named = [scope or ("parent" if own else None) for scope, own in zip(named, is_own, strict=True)]
    # A list of associates gives what the group carries each at.
    if default.scope == "other_entity" and not {"consolidated", "parent"} <= set(named):
        return [Scoped("consolidated", "column") if _is_groups_share(c.path) else default for c in section.columns]
    if words("tables.company_list").search(fold(section.table.context.note or "")) and any(
        map(_is_own_figure, section.columns)
    ):
        return [Scoped("other_entity", "column") if _is_own_figure(c) else default for c in section.columns]
    # A segment may be called 公司. It means the parent only beside the group, or over every column.
    if not ("consolidated" in named or set(named) == {"parent"}):
        return [default] * len(named)
    if any(words("tables.elimination").search(fold(text)) for column in section.columns for text in column.path):
        return _consolidating(section, named, default)
    for at, column in enumerate(section.columns[1:], 1):  # a heading may fall short of its last year
        if not named[at] and any(other.path[-1:] == column.path[-1:] for other in section.columns[:at]):
            named[at] = named[at - 1]
    return [Scoped(scope, "column") if scope else default for scope in named]


def _consolidating(section: Section, named: list[Scope | None], default: Scoped) -> list[Scoped]:
    """Beside eliminations, "Company" is a segment, unless another column is of the subsidiaries."""
    others = [any(words("tables.subsidiaries").search(fold(text)) for text in c.path) for c in section.columns]
    if not any(others):
        return [default] * len(named)
    scopes = ("other_entity" if is_other else scope for scope, is_other in zip(named, others, strict=True))
    return [Scoped(scope, "column") if scope else default for scope in scopes]


def _group_by_name(column: Column, own_name: str) -> Scope | None:
    """A Nordic bank heads its columns "X Bank Group" and "X Bank A/S"."""
    names = tuple(
        text.rpartition(" ")[0] for text in column.path if _padded_scope(text.rpartition(" ")[2]) == "consolidated"
    )
    return "consolidated" if own_name and _has_name(names, own_name) else None


def _names_the_parent(column: Column, own_name: str) -> bool:
    """Beside the group's. Australian statements head the parent's columns with its name, and a bank's with 银行."""
    is_named = bool(own_name) and _has_name(column.path, own_name)
    return is_named or any(words("tables.parent_beside_group").fullmatch(fold(text)) for text in column.path)


def _is_own_figure(column: Column) -> bool:
    """In a list of subsidiaries, each one's own capital or profit."""
    return any(words("tables.own_figure").match(fold(text)) for text in column.path[-1:])


def _has_name(headings: tuple[str, ...], name: str) -> bool:
    return name in map(_bare_name, headings)


def _bare_name(heading: str) -> str:
    return name_key(read_time(words("tables.scope_padding").sub("", fold(heading))).rest)


def _column_scope(column: Column) -> Scope | None:
    return next(filter(None, map(_padded_scope, column.path)), None)


def _titled_scope(title: str) -> Scope | None:
    """Also of "Financial instruments - Company"."""
    _, dash, whose = fold(title).rpartition(" - ")
    return _padded_scope(title) or (
        named_scope(whose) if dash and words("tables.entity_suffix").fullmatch(whose) else None
    )


@remembered
def _padded_scope(text: str) -> Scope | None:
    """Beside a date or a unit: "Company 2024 £'000"."""
    padding = words("tables.scope_padding")
    bare = padding.sub("", padding.sub("", fold(text)))  # the unit may hide a word of padding
    return named_scope(bare) or (named_scope(time.rest) if (time := read_time(text)).dates else None)
