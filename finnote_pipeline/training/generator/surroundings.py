"""What stands around tables, and what only looks like one: headings, prose, lists, contents pages and charts."""

from finnote_pipeline.model.box import Box
from finnote_pipeline.model.page import Rule
from finnote_pipeline.training.generator.canvas import Align, Canvas
from finnote_pipeline.training.generator.faces import Face
from finnote_pipeline.training.generator.wording import Dice, Wording


class Flow:
    """A text column, filled from the top. Lines that would pass its foot are dropped."""

    def __init__(
        self, dice: Dice, words: Wording, canvas: Canvas, face: Face, box: tuple[float, float, float, float]
    ) -> None:
        self.dice, self.words, self.canvas, self.face = dice, words, canvas, face
        self.left, self.y, self.right, self.bottom = box
        self.em = face.size
        self.leading = self.em * dice.uniform(1.15, 1.7 if words.chinese else 1.45)

    @property
    def lines_left(self) -> int:
        return int((self.bottom - self.y) / self.leading)

    def skip(self, least: float = 0.3, most: float = 1.4) -> None:
        self.y += self.em * self.dice.uniform(least, most)

    def line(self, *pieces: tuple[str, float, Align], face: Face | None = None) -> None:
        """Texts on one baseline, each with its offset from the left margin and its alignment."""
        if self.lines_left >= 1:
            self.y += self.leading
            for text, offset, align in pieces:
                self.canvas.write(
                    text, (self.left + offset, self.right), self.y - 0.3 * self.em, face or self.face, align
                )

    def heading(self) -> None:
        number = self.words.fill(self.dice.choice(["{n}.", "({letter})", "{n}", "({n})"]))
        face = self.face.weight(self.dice.chance(0.75)).scaled(self.dice.uniform(1.0, 1.2))
        offset = face.width(number) + self.em * self.dice.uniform(0.3, 2.0)
        title = face.wrap(self.words.say("items"), self.right - self.left - offset)[0]
        self.line((number, 0, "left"), (title, offset, "left"), face=face)
        self.skip(0.1, 1.0)

    def prose(self, sentences: int) -> None:
        if self.words.second and self.right - self.left > 35 * self.em:
            self._side_by_side([self.words, self.words.second], sentences)
        else:
            self._paragraph(self.words.paragraph(sentences))

    def lead_in(self) -> None:
        self._paragraph(self.words.say("leads"))

    def unit_line(self) -> None:
        align: Align = "right" if self.words.chinese else self.dice.choice(("left", "centre"))
        self.line((self.face.wrap(self.words.say("unit_lines"), self.right - self.left)[0], 0, align))

    def footnotes(self) -> None:
        mark = self.dice.choice(["({})", "{}.", "•", "*"])
        for number in range(1, self.dice.randint(2, 5)):
            self._paragraph(self.words.paragraph(self.dice.randint(1, 2)), mark.format(number))

    def text_columns(self) -> None:
        count = 3 if self.right - self.left > 70 * self.em else 2
        self._side_by_side([self.words] * count, self.dice.randint(4, 14))

    def contents(self) -> None:
        dice, page = self.dice, 1
        leaders, page_first = dice.chance(0.5), dice.chance(0.2)
        for number in range(1, dice.randint(7, 22)):
            page += dice.randint(1, 15)
            room = self.right - self.left - 7 * self.em
            title = self.face.wrap(self.words.say(dice.choice(["items", "sections"])), room)[0]
            if page_first:
                self.line((str(page), 0, "left"), (title, 3 * self.em, "left"))
                continue
            title += "." * int((room + self.em - self.face.width(title)) / self.face.width(".")) * leaders
            self.line((f"{number}.", 0, "left"), (title, 3 * self.em, "left"), (str(page), 0, "right"))

    def chart(self) -> None:
        dice, canvas, em = self.dice, self.canvas, self.em
        height = dice.uniform(9, 18) * em
        if self.y + height + 5 * em > self.bottom:
            return
        left, floor, step = self.left + 5 * em, self.y + height + em, dice.choice([5, 20, 100, 2500])
        bars = dice.randint(3, max(3, min(10, int((self.right - left) / (4 * em)))))
        pitch, grid_lines, year = (self.right - left) / bars, dice.chance(0.5), dice.randint(2008, 2020)
        for tick in range(6 if dice.chance(0.75) else 1):
            y = floor - tick * height / 5
            canvas.write(self.words.figure(tick * step, 0), (0, left - em / 2), y + 0.3 * em, self.face, "right")
            canvas.horizontals += [Rule(y, left, self.right)] * (grid_lines or not tick)
        for bar in range(bars):
            extent, share = (left + bar * pitch, left + (bar + 1) * pitch), dice.uniform(0.15, 0.9)
            canvas.fills.append(Box(extent[0] + pitch / 4, floor - share * height, extent[1] - pitch / 4, floor))
            figure = self.words.figure(int(share * 5 * step), 0)
            canvas.write(figure, extent, floor - share * height - em / 2, self.face, "centre")
            canvas.write(str(year + bar), extent, floor + 1.3 * em, self.face, "centre")
        self.y = floor + 3 * em

    def _paragraph(self, text: str, mark: str = "") -> None:
        offset = self.em * self.dice.uniform(1.8, 3.0) * bool(mark)
        for number, line in enumerate(self.face.wrap(text, self.right - self.left - offset)):
            self.line((mark * (not number), 0, "left"), (line, offset, "left"))
        self.skip()

    def _side_by_side(self, languages: list[Wording], sentences: int) -> None:
        gutter = self.em * self.dice.uniform(1.2, 3.0)
        pitch, ends = (self.right - self.left + gutter) / len(languages), []
        for at, words in enumerate(languages):
            left = self.left + at * pitch
            column = Flow(self.dice, words, self.canvas, self.face, (left, self.y, left + pitch - gutter, self.bottom))
            column.leading = self.leading
            column._paragraph(words.paragraph(sentences))
            ends.append(column.y)
        self.y = max(ends)
