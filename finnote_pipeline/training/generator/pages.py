"""Compose a whole page from a seed."""

from msgspec import Struct

from finnote_pipeline.model.page import Page, Rule
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pages.drawings import join_segments, long_rules
from finnote_pipeline.training.generator.canvas import Canvas, Owner, TextRun, runs_to_spans
from finnote_pipeline.training.generator.content import make_content
from finnote_pipeline.training.generator.distortion import jitter, skew
from finnote_pipeline.training.generator.style import Style, choose_style
from finnote_pipeline.training.generator.surroundings import Flow
from finnote_pipeline.training.generator.typesetting import set_table
from finnote_pipeline.training.generator.wording import LANGUAGES, Dice, Wording

PAPERS = {(595.0, 842.0): 62, (612.0, 792.0): 20, (842.0, 595.0): 14, (1190.0, 842.0): 4}
SHARE_WITHOUT_TABLES = 0.1
SHARE_SCANNED = 0.12
FEWEST_LINES_FOR_A_TABLE = 8
ATTEMPTS = 5


class Sample(Struct):
    page: Page
    grids: list[Grid]
    owners: list[Owner | None]  # for each span of the page; None outside the tables
    language: str
    borders: str
    runs: list[TextRun]  # the text as it is set, for drawing


def generate_page(seed: int) -> Sample:
    dice = Dice(seed)
    words = Wording(dice, dice.weighted(LANGUAGES))
    style = choose_style(dice, words)
    width, height = dice.weighted(PAPERS)
    canvas = Canvas()
    has_tables = not dice.chance(SHARE_WITHOUT_TABLES)
    for flow in _text_columns(dice, words, style, canvas, width, height):
        if has_tables:
            _fill_with_tables(flow, style)
        else:
            _fill_without_tables(flow)
    scanned = dice.chance(SHARE_SCANNED)
    if scanned:
        skew(dice, canvas, width)
    owned = runs_to_spans(canvas.runs)
    spans = [jitter(dice, span) if scanned else span for span, _ in owned]
    page = Page(1, width, height, spans, _joined(canvas.horizontals), _joined(canvas.verticals), canvas.fills)
    page.origin = "ocr" if scanned else "text"
    return Sample(page, canvas.grids, [owner for _, owner in owned], words.language, style.borders, canvas.runs)


def _joined(rules: list[Rule]) -> list[Rule]:
    return long_rules(join_segments([(rule.at, rule.start, rule.end) for rule in rules]))


def _text_columns(dice: Dice, words: Wording, style: Style, canvas: Canvas, width: float, height: float) -> list[Flow]:
    """Write the running head and foot, and divide what is between them."""
    margin, top, bottom = dice.uniform(30, 80), dice.uniform(65, 100), height - dice.uniform(50, 80)
    face = style.face.scaled(dice.choice([1.0, 1.0, 1.1, 1.2]))
    extent = (margin, width - margin)
    if dice.chance(0.85):
        canvas.write(words.say("names"), extent, top - 28, face)
        canvas.write(words.say("running"), extent, top - 28, face, "right")
        canvas.horizontals += [Rule(top - 22, *extent)] * dice.chance(0.5)
    canvas.write(str(dice.randint(2, 280)), extent, bottom + 28, face, dice.choice(("centre", "right")))
    count = 2 if width > 1000 or dice.chance(0.4 if width > height else 0.06) else 1
    gutter = dice.uniform(16, 40) * (3 if width > 1000 else 1)
    pitch = (width - 2 * margin + gutter) / count
    lefts = [margin + at * pitch for at in range(count)]
    return [Flow(dice, words, canvas, face, (left, top, left + pitch - gutter, bottom)) for left in lefts]


def _fill_with_tables(flow: Flow, style: Style) -> None:
    dice = flow.dice
    for _ in range(dice.randint(1, 4)):
        if flow.lines_left < FEWEST_LINES_FOR_A_TABLE:
            return
        if dice.chance(0.6):
            flow.heading()
        if dice.chance(0.3):
            flow.prose(dice.randint(1, 5))
        if dice.chance(0.45):
            flow.lead_in()
        if dice.chance(0.35 if flow.words.language == "zh" else 0.06):
            flow.unit_line()
        _add_table(flow, style)
        if dice.chance(0.15):
            flow.footnotes()
        elif dice.chance(0.3):
            flow.prose(dice.randint(1, 6))
        elif dice.chance(0.05):
            flow.chart()


def _add_table(flow: Flow, style: Style) -> None:
    dice, em = flow.dice, style.face.size
    flow.skip(0.2, 0.8)
    left = flow.left + dice.choice([0, 0, 0, 2 * em])
    right = flow.right - (flow.right - left) * dice.choice([0, 0, 0, 0, 0, 0.2])
    digits = dice.randint(9, 12) if flow.words.language == "zh" and dice.chance(0.5) else dice.randint(3, 8)
    column_width = (0.65 * digits * style.face.squeeze + style.gutter + 1.5) * em
    columns = min(11, int((right - left - 12 * em) / column_width))
    rows = int((flow.bottom - flow.y) / (em * (style.leading + style.row_gap) * 1.3)) - 4
    for _ in range(ATTEMPTS):
        content = make_content(dice, flow.words, style, max(1, columns), max(1, rows), digits)
        table = set_table(dice, content, style, left, right, flow.y, len(flow.canvas.grids))
        if table is None:
            columns -= 1
        elif table.grids[0].box[3] > flow.bottom:
            rows = rows * 2 // 3
        else:
            flow.canvas.add(table)
            flow.y = table.grids[0].box[3]
            flow.skip(0.6, 2.2)
            return


def _fill_without_tables(flow: Flow) -> None:
    for _ in range(flow.dice.randint(2, 6)):
        flow.heading()
        blocks = [flow.contents, flow.chart, flow.text_columns, flow.footnotes, lambda: flow.prose(8)]
        flow.dice.choice(blocks)()
        flow.skip()
