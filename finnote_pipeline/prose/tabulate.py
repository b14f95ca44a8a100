"""Set a sentence's amounts out as a table: a row for each item, a column for each measure and period."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from finnote_pipeline.language.numbers import Number
from finnote_pipeline.model.box import Box
from finnote_pipeline.model.profile import Profile
from finnote_pipeline.model.table import Cell, Claims, Table
from finnote_pipeline.prose.mentions import HiddenRow, Mention
from finnote_pipeline.prose.omitted_scales import OmittedScales
from finnote_pipeline.prose.owners import settle_scope
from finnote_pipeline.prose.periods import settle_period
from finnote_pipeline.prose.quantities import read_quantity
from finnote_pipeline.prose.sentences import Sentence
from finnote_pipeline.prose.times import TimeReader

MAX_PATH_BYTES = 190  # of a row's labels with its column's headings: a name, not the sentence
TOTAL_SHARE = 0.6  # of that, for a total whose parts add their own labels
HEADER_ROWS = 2  # the measure, then the time


@dataclass(eq=False)
class _PlacedAmount:
    mention: Mention
    cell: Cell
    claims: Claims
    number: Number
    heading: tuple[str, str]
    column: tuple[object, ...]  # what makes two amounts belong to one column

    @property
    def kind_and_end(self) -> tuple[object, ...]:
        return self.number.unit.kind, self.claims.period_end, self.mention.when and self.mention.when.start


def tabulate(
    sentence: Sentence, table_id: str, time_reader: TimeReader, profile: Profile, omitted: OmittedScales
) -> Table | None:
    entries = [
        entry for mention in sentence.mentions if (entry := _enter(mention, sentence, time_reader, profile, omitted))
    ]
    if not entries:
        return None
    _align_parts(entries)
    rows = _rows(entries)
    first_rows = {item: index for index, (item, _) in reversed(list(enumerate(rows, HEADER_ROWS)))}
    paths = _fit_paths(rows, sentence.heading)
    width = max(map(len, paths))
    columns = {key: index for index, key in enumerate(dict.fromkeys(entry.column for entry in entries), width)}
    page = entries[0].cell.page
    box = Box.around(entry.cell.box for entry in entries if entry.cell.page == page)
    headings = {columns[entry.column]: entry.heading for entry in reversed(entries)}
    cells = [Cell(r, c, text, page, box) for c, texts in headings.items() for r, text in enumerate(texts) if text]
    table = Table(table_id, cells, HEADER_ROWS + len(rows), width + len(columns), HEADER_ROWS, sentence.passage.context)
    for index, ((item, members), path) in enumerate(zip(rows, paths, strict=True), HEADER_ROWS):
        cells += [
            Cell(index, column, " ".join(label.split()), members[0].cell.page, members[0].cell.box)
            for column, label in enumerate(path)
        ]
        cells += [replace(entry.cell, row=index, column=columns[entry.column]) for entry in members]
        if item.parent in first_rows:
            table.row_parents[index] = first_rows[item.parent]
        if index == first_rows[item] and item.is_complete:
            table.rows_under_rule.append(index)
    cells.sort(key=lambda cell: (cell.row, cell.column))
    table.method = "prose"
    return table


def _enter(
    mention: Mention, sentence: Sentence, time_reader: TimeReader, profile: Profile, omitted: OmittedScales
) -> _PlacedAmount | None:
    if (quantity := read_quantity(mention, sentence, profile, omitted)) is None:
        return None
    passage, (first, last) = sentence.passage, mention.amount.digits
    period = settle_period(mention, sentence, time_reader)
    place = passage.place(sentence.offset + first, sentence.offset + last)
    cell = Cell(0, 0, quantity.text, place.page, place.box, confidence=place.confidence)
    cell.evidence, cell.doubt = " ".join(sentence.text.printed.split()), mention.doubt or quantity.doubt
    scope = settle_scope(mention, sentence, profile.company_name or "")
    cell.claims = Claims(*period, scope, footnote_to=passage.footnote_to)
    cell.claims.reading = "" if quantity.reading == quantity.text else quantity.reading
    unit = quantity.number.unit
    column = (mention.measure, period, unit.kind, None if mention.is_primary else unit.currency)
    return _PlacedAmount(
        mention,
        cell,
        cell.claims,
        quantity.number,
        (mention.measure, mention.when.label if mention.when else ""),
        column,
    )


def _align_parts(entries: list[_PlacedAmount]) -> None:
    """A part goes in its total's column, and stands or flows with it. Its own measure ends its name."""
    for entry in entries:
        item, mention = entry.mention.item, entry.mention
        if item.parent is None or not mention.is_primary:
            continue
        totals = [e for e in entries if e.mention.item is item.parent and e.mention.is_primary]
        if total := next((total for total in totals if total.kind_and_end == entry.kind_and_end), None):
            if mention.measure not in ("", total.mention.measure, *item.path):
                item.path += (mention.measure,)
            entry.column, entry.heading = total.column, total.heading
            entry.claims.period_type, entry.claims.period_start = total.claims.period_type, total.claims.period_start


def _rows(entries: list[_PlacedAmount]) -> list[tuple[HiddenRow, list[_PlacedAmount]]]:
    """An item takes a second row when it has two amounts for one column."""
    rows: list[tuple[HiddenRow, list[_PlacedAmount]]] = []
    for entry in entries:
        item = entry.mention.item
        free = (row for owner, row in rows if owner is item and all(other.column != entry.column for other in row))
        if (row := next(free, None)) is None:
            rows.append((item, row := []))
        row.append(entry)
    return rows


def path_size(labels: Iterable[str]) -> int:
    return sum(len(character.encode()) for label in labels for character in label if character.isalnum())


def _fit_paths(rows: list[tuple[HiddenRow, list[_PlacedAmount]]], outer: str) -> list[tuple[str, ...]]:
    """Each row's labels, under the sentence's heading, less those that make it too long."""
    used: dict[HiddenRow | None, int] = {}
    parents = {item.parent for item, _ in rows}
    paths = []
    for item, members in rows:
        room = MAX_PATH_BYTES - used.get(item.parent, 0) - max(path_size(entry.heading) for entry in members)
        room = int(room * TOTAL_SHARE) if item in parents else room
        path = item.path
        if (
            outer
            and item.parent is None
            and not any(label in outer for label in path)
            and path_size((outer, *path)) <= room
        ):
            path = (outer, *path)
        while len(path) > 1 and path_size(path) > room:
            path = path[:-1] if len(path) > 2 else path[1:]
        used[item] = used.get(item.parent, 0) + path_size(path)
        paths.append(path)
    return paths
