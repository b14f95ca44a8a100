"""What a generated table says: its columns, headers and rows, before any of it has a place."""

from typing import Literal

from msgspec import Struct

from finnote_pipeline.training.generator.style import Style
from finnote_pipeline.training.generator.wording import Dice, Wording

ColumnKind = Literal["label", "text", "note", "amount", "share"]
RowKind = Literal["item", "section", "total"]
CONTINUED = "\0"  # in place of a cell's text: the cell above runs on


class PlannedColumn(Struct):
    kind: ColumnKind
    title: str
    groups: tuple[str, ...] = ()  # the spanning headers over it, outermost first
    translates: bool = False  # it holds the labels in the second language

    @property
    def numeric(self) -> bool:
        return self.kind in ("amount", "share")


class PlannedRow(Struct):
    kind: RowKind
    texts: list[str]
    depth: int = 0

    translation: str = ""  # runs on below the label


class Content(Struct):
    columns: list[PlannedColumn]
    rows: list[PlannedRow]
    unit_row: str = ""  # one cell under all the number columns' headers


def make_content(dice: Dice, words: Wording, style: Style, most_columns: int, most_rows: int, digits: int) -> Content:
    numbers = _number_columns(dice, words, most_columns)
    if not style.currency and dice.chance(0.2 if words.language == "zh" else 0.75):
        unit = words.stacked("units")
        for column in numbers:
            column.title += f"\n{unit}" * (column.kind == "amount")
    if dice.chance(0.1):
        numbers[-1].title += "\n" + words.say("remarks")
    columns = _with_text_columns(dice, words, style, numbers, most_columns - len(numbers))
    headed = most_rows < 4 or dice.chance(0.95)  # the rest continue a table from the page before
    body = _Body(dice, words, style, columns, digits)
    body.compose(1 if headed and dice.chance(0.2) else 3, most_rows)
    if not headed and all(map(any, zip(*(row.texts for row in body.rows), strict=True))):
        return Content([PlannedColumn(column.kind, "", (), column.translates) for column in columns], body.rows)
    all_numbers_last = all(column.numeric for column in columns[-len(numbers) :])
    spanning_unit = len(numbers) > 1 and all_numbers_last and style.currency and dice.chance(0.25)
    return Content(columns, body.rows, words.phrases["unit_lines"][0] if spanning_unit else "")


def _number_columns(dice: Dice, words: Wording, most: int) -> list[PlannedColumn]:
    scheme = dice.weighted({"periods": 42, "categories": 30 * (most >= 3), "groups": 28 * (most >= 4)})
    if scheme == "categories" and dice.chance(0.15):
        return _columns_named_by_numbers(dice, words, most)
    if scheme == "groups":
        return _grouped_columns(dice, words, most)
    if scheme == "periods":
        kind = "relative_periods" if dice.chance(0.3 if words.language == "zh" else 0.03) else "periods"
        count = min(most, dice.weighted({1: 7, 2: 60, 3: 23, 4: 4, 5: 6}))
        over = (words.stacked("over_periods"),) if count > 1 and dice.chance(0.3) else ()
        columns = [PlannedColumn("amount", title, over) for title in words.series(kind, count)]
        return columns + [PlannedColumn("share", words.stacked("shares"))] * (count < most and dice.chance(0.1))
    columns = [PlannedColumn("amount", title) for title in words.series("categories", dice.randint(2, most - 1))]
    if dice.chance(0.35):
        start, over = dice.randrange(len(columns) - 1), (words.series(dice.choice(["scopes", "periods"]), 1)[0],)
        for column in columns[start : dice.randint(start + 2, len(columns))]:
            column.groups = over
    columns.append(PlannedColumn("amount", words.stacked("column_totals")))
    return _under_one_header(dice, words, columns)


def _columns_named_by_numbers(dice: Dice, words: Wording, most: int) -> list[PlannedColumn]:
    """Risk weights, strike prices, shifts of a rate or grades, under a heading that says which."""
    form, unit = dice.choice([("{:.0f}%", 10), ("{:.2f}", 0.25), ("${:.2f}", 1), ("{:+.0f}%", 5), ("{:.0f}", 1)])
    start = dice.randint(-3 * ("+" in form), 12 * ("%" not in form))
    steps = sorted(dice.sample(range(start, start + 14), dice.randint(3, most)))
    over = (words.series("categories", 1)[0],)
    columns = [PlannedColumn("amount", form.format(step * unit), over) for step in steps]
    return columns[:-1] + [PlannedColumn("amount", words.stacked("column_totals"))] if dice.chance(0.4) else columns


def _grouped_columns(dice: Dice, words: Wording, most: int) -> list[PlannedColumn]:
    outer, inner = dice.choice([("scopes", "periods"), ("periods", "measures"), ("categories", "periods")])
    width = dice.randint(2, min(4, most // 2))
    leaves = [PlannedColumn("amount", title) for title in words.series(inner, width)]
    if inner == "measures" and dice.chance(0.5):
        leaves[dice.randrange(1, width)] = PlannedColumn("share", words.stacked("shares"))
    groups = words.series(outer, dice.randint(2, min(3, most // width)))
    columns = [PlannedColumn(leaf.kind, leaf.title, (group,)) for group in groups for leaf in leaves]
    return _under_one_header(dice, words, columns)


def _under_one_header(dice: Dice, words: Wording, columns: list[PlannedColumn]) -> list[PlannedColumn]:
    if dice.chance(0.2):
        over = words.stacked("over_periods")
        for column in columns:
            column.groups = (over, *column.groups)
    return columns


def _with_text_columns(
    dice: Dice, words: Wording, style: Style, numbers: list[PlannedColumn], spare: int
) -> list[PlannedColumn]:
    before = [
        PlannedColumn("label", words.say("corners") if dice.chance(0.7 if words.language == "zh" else 0.25) else "")
    ]
    after: list[PlannedColumn] = []
    if style.second_language == "column" and spare >= 2:
        before.append(PlannedColumn("label", "", translates=True))
        spare -= 2
    if spare >= 2 and dice.chance(0.22):
        for title in words.series("text_headers", dice.randint(1, min(3, spare // 2))):
            (before if dice.chance(0.75) else after).append(PlannedColumn("text", title))
    elif spare >= 1 and dice.chance(0.25):
        before.append(PlannedColumn("note", words.stacked("notes")))
    return before + numbers + after


class _Body:
    """Rows whose totals add up."""

    def __init__(self, dice: Dice, words: Wording, style: Style, columns: list[PlannedColumn], digits: int) -> None:
        self.dice, self.words, self.style, self.columns, self.digits = dice, words, style, columns, digits
        self.rows: list[PlannedRow] = []
        self.decimals = 2 if digits > 8 else dice.choice([0, 0, 0, 0, 1])
        self.sparsity = dice.choice([0.0, 0.05, 0.1, 0.3, 0.55])
        self.nil = style.nil if dice.chance(0.85) else ""
        self.percent = dice.choice(["%", "%", ""])
        self.lists_companies = any(column.kind == "text" for column in columns) and dice.chance(0.7)
        self.unlabelled_totals = style.borders != "none" and not style.centred_totals and dice.chance(0.35)

    def compose(self, fewest_rows: int, most_rows: int) -> None:
        dice = self.dice
        count = min(most_rows, dice.choice([dice.randint(fewest_rows, 4), dice.randint(3, 9), dice.randint(6, 34)]))
        sectioned = count >= 5 and dice.chance(0.65)
        if not sectioned:
            sums = self._items(count, 0)
        else:
            parts = []
            while len(self.rows) < count - 1:
                parts.append(self._section(dice.randint(1, min(7, count - len(self.rows)))))
            sums = [sum(column) for column in zip(*parts, strict=True)]
        if count > 1 and dice.chance(0.75):
            self._total(sums, 0)

    def _section(self, count: int) -> list[int]:
        headed = self.dice.chance(0.8)
        if headed:
            self._append("section", "sections", None, 0)
        sums = self._items(count, int(headed))
        if count > 1 and self.dice.chance(0.7):
            self._total(sums, self.dice.choice([0, 0, 1, 2]) * headed)
        return sums

    def _items(self, count: int, depth: int) -> list[int]:
        dice = self.dice
        numbering = dice.choice(self.words.phrases["numbering"]) if dice.chance(0.07) else ""
        merges = self.lists_companies and self.columns[1].kind == "text" and dice.chance(0.4)
        rolls_forward = dice.chance(0.15)
        amounts = [self._amounts() for _ in range(count)]
        for index, values in enumerate(amounts):
            kind = "balances" if rolls_forward and not index else "items"
            row = self._append("item", kind, values, depth)
            row.texts[0] = self.words.fill(numbering.replace("{n}", str(index + 1))) + row.texts[0]
            if merges and index and dice.chance(0.5):
                row.texts[0], row.translation = CONTINUED, ""
            elif count > 2 and not self.lists_companies and dice.chance(0.08):
                self._parts(len(self.rows) - 1)
        return [sum(column) for column in zip(*amounts, strict=True)]

    def _parts(self, parent: int) -> None:
        prefix = self.words.say("parts")
        for index in range(self.dice.randint(1, 3)):
            row = self._append("item", "items", self._amounts(), self.rows[parent].depth + 1)
            if not index or len(prefix.strip()) == 1:
                row.texts[0] = prefix + row.texts[0]

    def _total(self, sums: list[int], depth: int) -> None:
        row = self._append("total", "balances" if self.dice.chance(0.12) else "totals", sums, depth)
        if self.unlabelled_totals:
            row.texts = [text * column.numeric for text, column in zip(row.texts, self.columns, strict=True)]
            row.translation = ""

    def _amounts(self) -> list[int]:
        dice = self.dice
        top = 10 ** dice.randint(max(1, self.digits - 4), self.digits - 1)
        sign = -1 if dice.chance(0.2) else 1
        values = [
            sign * dice.randint(1, top) * (column.numeric and not dice.chance(self.sparsity)) for column in self.columns
        ]
        if not any(values) and self.nil == "":
            values[dice.choice([at for at, column in enumerate(self.columns) if column.numeric])] = top
        return values

    def _append(self, kind: RowKind, phrase: str, values: list[int] | None, depth: int) -> PlannedRow:
        row = PlannedRow(kind, [""] * len(self.columns), depth)
        if values:
            row.texts = [self._cell(column, value, kind) for column, value in zip(self.columns, values, strict=True)]
        row.texts[0] = self._label(self.words, phrase)
        if self.words.second:
            translation = self._label(self.words.second, phrase)
            if self.columns[1].translates:
                row.texts[1] = translation
            elif self.style.second_language == "inline":
                row.texts[0] += f" {translation}"
            else:
                row.translation = translation
        self.rows.append(row)
        return row

    def _label(self, words: Wording, phrase: str) -> str:
        if phrase != "items":
            return words.say(phrase)
        return words.company() if self.lists_companies else words.item()

    def _cell(self, column: PlannedColumn, value: int, kind: RowKind) -> str:
        if column.kind == "text" and kind == "item":
            return self.words.say("texts")
        if column.kind == "note" and kind == "item" and self.dice.chance(0.5):
            return self.words.say("references")
        if not column.numeric:
            return ""
        if not value:
            return self.nil
        if column.kind == "share":
            return self.words.figure(10_000 if kind == "total" else abs(value) * 37 % 9_999, 2) + self.percent
        figure = self.words.figure(abs(value), self.decimals)
        return self.style.negative.format(figure) if value < 0 else figure
