"""The house style of a generated page: how its tables are ruled, spaced and aligned."""

from typing import Literal, cast

from msgspec import Struct

from finnote_pipeline.training.generator.canvas import Align
from finnote_pipeline.training.generator.faces import Face
from finnote_pipeline.training.generator.wording import Dice, Wording

Borders = Literal["none", "totals", "three_line", "rows", "columns", "grid"]
Anchor = Literal["top", "middle", "bottom"]
BORDERS: dict[Borders, int] = {"none": 12, "totals": 40, "three_line": 22, "rows": 16, "columns": 4, "grid": 6}


class Style(Struct):
    """Distances are in ems."""

    face: Face
    borders: Borders
    broken_rules: bool  # one short rule a column, not one across
    double_rule: bool
    shading: str  # none, header, stripes or column
    leading: float
    row_gap: float
    section_gap: float
    gutter: float
    indent: float
    hang: float
    anchor: Anchor  # the line of a wrapped label that its numbers stand on
    header_anchor: Anchor
    header_align: Align
    number_align: Align
    text_align: Align
    bold_header: bool
    bold_totals: bool
    bold_column: bool
    centred_totals: bool
    currency: str  # a sign in its own column, on first and total rows
    negative: str
    bracket_gap: float | None  # a closing bracket or % hangs this far outside the digits; None if it does not hang
    nil: str
    leaders: bool
    second_language: str  # inline, below or column


def choose_style(dice: Dice, words: Wording) -> Style:
    american = words.language == "en" and dice.chance(0.45)
    borders = dice.weighted(BORDERS)
    boxed = borders in ("grid", "columns")
    separated = boxed or borders == "rows"
    word_processed = words.language == "zh" and (boxed or dice.chance(0.4))
    family = dice.choice(["song", "serif", "sans"] if words.chinese else ["serif", "sans"])
    return Style(
        face=Face(family, dice.uniform(6.5, 10.5), squeeze=dice.choice([1.0, 1.0, 1.0, 1.0, 0.9, 0.75])),
        borders=borders,
        broken_rules=not separated and dice.chance(0.55),
        double_rule=not boxed and dice.chance(0.4),
        shading=dice.weighted({"none": 60, "header": 10, "stripes": 70 if american else 5, "column": 14}),
        leading=dice.uniform(1.08, 1.5),
        row_gap=dice.uniform(0.2, 0.9) if separated or word_processed or dice.chance(0.35) else 0.0,
        section_gap=0.0 if separated or dice.chance(0.3) else dice.uniform(0.3, 1.3),
        gutter=dice.uniform(0.5, 1.0) if dice.chance(0.25) else dice.uniform(1.0, 3.0),
        indent=dice.choice([0.0, 0.6, 1.0, 1.0, 1.5, 2.0]),
        hang=0.0 if word_processed else dice.choice([0.0, 0.5, 1.0, 1.0, 1.0, 2.0]),
        anchor=dice.weighted(
            {"bottom": 20 if word_processed else 80, "top": 12, "middle": 60 if word_processed else 6}
        ),
        header_anchor="middle" if word_processed else dice.weighted({"bottom": 85, "top": 8, "middle": 7}),
        header_align="centre" if american or word_processed or dice.chance(0.12) else "right",
        number_align="centre" if dice.chance(0.04) else "right",
        text_align=cast(Align, dice.choice(["left", "left", "centre", "right"])),
        bold_header=dice.chance(0.6),
        bold_totals=dice.chance(0.45),
        bold_column=not american and dice.chance(0.35),
        centred_totals=word_processed and dice.chance(0.5),
        currency="$" if american else "",
        negative=dice.choice(["-{}", "–{}"] if word_processed or words.language == "de" else ["({})"] * 6 + ["-{}"]),
        bracket_gap=dice.choice([None, 0.0, 0.0, 0.0, 0.3, 0.9] if american else [None, 0.0, 0.0]),
        nil="—" if american else dice.choice(["-", "–", "–", "--", ""]),
        leaders=not separated and dice.chance(0.05),
        second_language=dice.choice(["inline", "below", "column", "column"]) if words.second else "",
    )
