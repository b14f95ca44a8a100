"""Set a table's content in a style: where each piece of text goes, and the true grid."""

from itertools import accumulate, groupby

from msgspec import Struct

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.table import Cell, Grid
from finnote_pipeline.pages.glyphs import ASCENT
from finnote_pipeline.training.generator.canvas import Align, Canvas, Owner, Role
from finnote_pipeline.training.generator.content import CONTINUED, Content, PlannedColumn, PlannedRow
from finnote_pipeline.training.generator.faces import Face
from finnote_pipeline.training.generator.ruling import rule_table
from finnote_pipeline.training.generator.style import Anchor, Style
from finnote_pipeline.training.generator.wording import Dice

# Distances in ems.
NARROWEST_LABEL = 7.0
RULE_CLEARANCE = 0.25
_ANCHOR_SHARE = {"top": 0.0, "middle": 0.5, "bottom": 1.0}
_ROLES: dict[str, Role] = {"label": "label", "text": "label", "note": "note", "amount": "value", "share": "value"}


class _SetCell(Struct):
    """A cell whose text is broken into lines."""

    row: int
    column: int
    lines: list[str]
    face: Face
    role: Role
    align: Align
    anchor: Anchor
    row_span: int = 1
    column_span: int = 1
    indent: float = 0.0
    hang: float = 0.0
    run_on: list[str] = []  # the second language, below the line of the numbers
    sign: str = ""


def set_table(
    dice: Dice, content: Content, style: Style, left: float, right: float, top: float, index: int
) -> Canvas | None:
    """The table as the page's grid number `index`, or None if it is too wide."""
    widths = _column_widths(dice, content, style, right - left)
    if widths is None:
        return None
    return _Setter(dice, content, style, list(accumulate(widths, initial=left)), index).set(top)


def _column_widths(dice: Dice, content: Content, style: Style, room: float) -> list[float] | None:
    face, em = style.face.weight(True), style.face.size
    comfortable = dice.uniform(3.0, 8.0) * em
    widths = []
    for at, column in enumerate(content.columns):
        texts = [row.texts[at] for row in content.rows]
        if column.numeric:
            needed = max(map(face.width, texts)) + (len(style.currency) + (style.bracket_gap or 0) + 0.4) * em
        else:
            needed = max(min(max(map(face.width, texts)), 1.5 * comfortable), *map(face.widest_word, texts))
        title = max(face.widest_word(column.title), min(face.width(column.title), 0.8 * comfortable))
        widths.append(max(needed, title, 2 * em) + style.gutter * em)
    numeric = [at for at, column in enumerate(content.columns) if column.numeric]
    labels = [at for at, column in enumerate(content.columns) if column.kind == "label"]
    for at in labels:
        widths[at] = max(widths[at] + (2 * style.indent + style.hang) * em, (NARROWEST_LABEL + style.gutter) * em)
    if (spare := room - sum(widths)) < 0:
        return None
    evening = {at: max(widths[other] for other in numeric) - widths[at] for at in numeric}
    if sum(evening.values()) > 0.6 * spare or dice.chance(0.2):
        evening = dict.fromkeys(numeric, 0.0)
    spare -= sum(evening.values())
    for_numbers = spare * dice.choice([0.0, 0.1, 0.25, 0.6])
    for at in numeric:
        widths[at] += evening[at] + for_numbers / len(numeric)
    for at in labels:
        widths[at] += (spare - for_numbers) / len(labels)
    return widths


class _Setter:
    def __init__(self, dice: Dice, content: Content, style: Style, edges: list[float], index: int) -> None:
        self.dice, self.content, self.style, self.edges, self.index = dice, content, style, edges, index
        self.em = style.face.size
        self.leading = style.leading * self.em
        self.margin = style.gutter * self.em / 2
        self.levels = max(len(column.groups) for column in content.columns)
        self.header_rows = any(column.title for column in content.columns) * (self.levels + 1 + bool(content.unit_row))
        self.first_number = next(at for at, column in enumerate(content.columns) if column.numeric)
        self.canvas = Canvas()

    def set(self, top: float) -> Canvas:
        blocks = [block for block in self._header_blocks() + self._body_blocks() if block.lines]
        row_edges, bands = self._rows(blocks, top)
        cells = [self._write(block, row_edges, bands) for block in blocks]
        cells.sort(key=lambda cell: (cell.row, cell.column))
        box = Box(self.edges[0], top, self.edges[-1], row_edges[-1])
        grid = Grid(1, box, row_edges, self.edges, cells, "aligned", header_rows=self.header_rows)
        rule_table(self.dice, self.canvas, grid, self.content, self.style)
        self.canvas.grids.append(grid)
        return self.canvas

    def _extent(self, column: int, span: int = 1) -> tuple[float, float]:
        return self.edges[column] + self.margin, self.edges[column + span] - self.margin

    def _wrap(self, text: str, face: Face, column: int, span: int = 1, indent: float = 0, hang: float = 0) -> list[str]:
        left, right = self._extent(column, span)
        return face.wrap(text, right - left - indent, hang)

    def _header(self, text: str, row: int, column: int, align: Align, rows: int = 1, columns: int = 1) -> _SetCell:
        face = self.style.face.weight(self.style.bold_header)
        lines = self._wrap(text, face, column, columns)
        return _SetCell(row, column, lines, face, "header", align, self.style.header_anchor, rows, columns)

    def _header_blocks(self) -> list[_SetCell]:
        columns, blocks = self.content.columns, []
        over: Align = "centre" if self.dice.chance(0.8) else self.style.header_align
        for level in range(self.levels):
            for path, members in groupby(range(len(columns)), key=lambda at: columns[at].groups[: level + 1]):
                if len(path) > level:
                    first, *others = members
                    blocks.append(self._header(path[-1], level, first, over, columns=len(others) + 1))
        for at, column in enumerate(columns):
            align = self.style.header_align if column.numeric else self._align(column)
            row = len(column.groups)
            blocks.append(self._header(column.title, row, at, align, rows=self.levels + 1 - row))
        if unit := self.content.unit_row:
            count = len(columns) - self.first_number
            blocks.append(self._header(unit, self.levels + 1, self.first_number, "centre", columns=count))
        return blocks

    def _align(self, column: PlannedColumn) -> Align:
        if column.numeric:
            return self.style.number_align
        if column.kind == "note":
            return "right" if self.style.text_align == "right" else "centre"
        return self.style.text_align if column.kind == "text" else "left"

    def _body_blocks(self) -> list[_SetCell]:
        style, blocks = self.style, []
        labels: list[_SetCell] = []
        first_figures = next(row for row in self.content.rows if row.kind != "section")
        for at, row in enumerate(self.content.rows, self.header_rows):
            for place, (column, text) in enumerate(zip(self.content.columns, row.texts, strict=True)):
                if text == CONTINUED:
                    labels[-1].row_span += 1
                    labels[-1].anchor = "middle" if style.anchor == "middle" else "top"
                elif column.kind == "label":
                    blocks.append(self._label(row, at, place))
                    labels += blocks[-1:] * (place == 0)
                else:
                    bold = (style.bold_totals and row.kind == "total") or (
                        style.bold_column and place == self.first_number
                    )
                    face = style.face.weight(bold)
                    lines = [text] if column.numeric and text else self._wrap(text, face, place)
                    blocks.append(
                        _SetCell(at, place, lines, face, _ROLES[column.kind], self._align(column), style.anchor)
                    )
                    if column.kind == "amount" and (row is first_figures or row.kind == "total"):
                        blocks[-1].sign = style.currency
        return blocks

    def _label(self, row: PlannedRow, at: int, column: int) -> _SetCell:
        style = self.style
        face = style.face.weight(style.bold_totals and row.kind != "item")
        indent, hang = min(row.depth, 2) * style.indent * self.em, style.hang * self.em
        lines = self._wrap(row.texts[column], face, column, 1, indent, hang)
        block = _SetCell(at, column, lines, face, "label", "left", style.anchor, indent=indent, hang=hang)
        alone = row.kind == "section" and not any(row.texts[1:]) and style.borders != "columns"
        if alone and len(lines) > 1 and self.dice.chance(0.4):
            block.column_span = len(row.texts)
            block.lines = self._wrap(row.texts[0], face, 0, block.column_span, indent, hang)
        if row.kind == "total" and style.centred_totals:
            block.align, block.indent, block.hang = "centre", 0.0, 0.0
        if row.translation:
            block.run_on = self._wrap(row.translation, face, column, block.column_span, indent)
        return block

    def _rows(self, blocks: list[_SetCell], top: float) -> tuple[list[float], list[tuple[float, float]]]:
        """The row edges, and for each row the band that its lines stand in."""
        count = self.header_rows + len(self.content.rows)
        lines, run_on = [1] * count, [0] * count
        for block in sorted(blocks, key=lambda block: block.row_span):
            last = block.row + block.row_span - 1
            lines[last] += max(0, len(block.lines) - sum(lines[block.row : last + 1]))
            run_on[last] = max(run_on[last], len(block.run_on))
        edges, bands = [top], []
        for row in range(count):
            start = edges[-1] + self._gap_above(row) / 2
            bands.append((start, start + lines[row] * self.leading))
            edges.append(bands[-1][1] + run_on[row] * self.leading + self._gap_above(row + 1) / 2)
        return edges, bands

    def _gap_above(self, row: int) -> float:
        style, body = self.style, row - self.header_rows
        gap = style.row_gap
        if body <= 0 or body == len(self.content.rows):
            gap = max(gap, RULE_CLEARANCE) + style.section_gap * (body == 0)
        elif self.content.rows[body].kind != "item" or self.content.rows[body - 1].kind == "total":
            gap += style.section_gap + RULE_CLEARANCE * style.double_rule
        return gap * self.em

    def _write(self, block: _SetCell, row_edges: list[float], bands: list[tuple[float, float]]) -> Cell:
        start, stop = bands[block.row][0], bands[block.row + block.row_span - 1][1]
        start += (stop - start - len(block.lines) * self.leading) * _ANCHOR_SHARE[block.anchor]
        baseline = start + (self.leading - self.em) / 2 + ASCENT * self.em
        left, right = self._extent(block.column, block.column_span)
        owner = Owner(self.index, block.row, block.column, block.role)
        for number, line in enumerate(block.lines + block.run_on):
            x = left + block.indent + block.hang * (0 < number < len(block.lines))
            if block.role == "value":
                self._write_figure(block, line, (x, right), baseline, owner)
            else:
                end = self.canvas.write(line, (x, right), baseline, block.face, block.align, owner)
                if number == len(block.lines) - 1:
                    self._write_leader(block, (end, right), baseline, owner)
            baseline += self.leading
        box = Box(
            self.edges[block.column],
            row_edges[block.row],
            self.edges[block.column + block.column_span],
            row_edges[block.row + block.row_span],
        )
        text = f"{block.sign} " * bool(block.sign) + "\n".join(block.lines + block.run_on)
        indent = round((self.margin + block.indent) / self.em, 2)
        return Cell(
            block.row, block.column, text, 1, box, block.row_span, block.column_span, indent, bold=block.face.bold
        )

    def _write_figure(
        self, block: _SetCell, text: str, extent: tuple[float, float], baseline: float, owner: Owner
    ) -> None:
        left, right = extent
        self.canvas.write(block.sign, extent, baseline, block.face, "left", owner)
        if self.style.bracket_gap is not None and block.align == "right":
            gap = self.style.bracket_gap * self.em
            right -= gap + block.face.width("%" if self.content.columns[block.column].kind == "share" else ")")
            if text[-1] in ")%":
                self.canvas.write(text[-1], (right + gap, right), baseline, block.face, "left", owner)
                text = text[:-1]
        self.canvas.write(text, (left + self.em * bool(block.sign), right), baseline, block.face, block.align, owner)

    def _write_leader(self, block: _SetCell, extent: tuple[float, float], baseline: float, owner: Owner) -> None:
        body = block.row - self.header_rows
        if self.style.leaders and not block.column and body >= 0 and self.content.rows[body].kind != "section":
            dots = " ." * int((extent[1] - extent[0]) / block.face.width(" ."))
            self.canvas.write(dots.strip(), extent, baseline, block.face, "right", owner)
