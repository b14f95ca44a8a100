"""Tell a level watermark from the text that it is printed over."""

from collections import Counter, defaultdict

from finnote_pipeline.model.box import Box
from finnote_pipeline.pages.drawings import WHITE, lightness
from finnote_pipeline.pages.glyphs import BLANKS
from finnote_pipeline.pages.tracing import Trace

# The share of black that is left by a colour and its opacity.
GREY = 0.62  # comparatives may be printed this grey too, so such text must also lie over other text
FAINT = 0.3  # Word's silver "DRAFT" leaves 0.25
TRANSLUCENT = 0.6  # stamping tools default to an opacity of a half
# Points.
LARGE = 18.0  # a black "COPY" across a table
HUGE = 26.0  # no figure that is meant to be read is both this large and faint
LARGER = 1.5  # times the size of the page's text
OVERPRINTED_SHARE = 0.05  # of a style's glyphs; grey text of the report itself touches other text only by accident
TILES = 3  # rows of a reader's name, which a data room repeats over the page


def without_watermarks(traces: list[Trace]) -> list[Trace]:
    """A watermark has a style of its own, so all text in one size and colour is judged together."""
    styles: dict[tuple[float, tuple[float, ...], float], list[Trace]] = defaultdict(list)
    for trace in traces:
        styles[trace["size"], trace["color"], trace["opacity"]].append(trace)
    marks = [own for own in styles.values() if could_be_watermark(own[0]) and _is_watermark(own, traces)]
    gone = {id(trace) for own in marks for trace in own}
    return [trace for trace in traces if id(trace) not in gone] if gone else traces


def could_be_watermark(trace: Trace) -> bool:
    return bool(_strength(trace) <= GREY or trace["size"] >= LARGE)


def is_huge_and_faint(trace: Trace) -> bool:
    """A watermark whatever else is on the page."""
    return bool(trace["size"] >= HUGE and (trace["opacity"] < TRANSLUCENT or _strength(trace) < FAINT))


def _strength(trace: Trace) -> float:
    """White print stands on a dark ground, and is as strong as black."""
    light = lightness(trace["color"])
    return float(trace["opacity"] * (1 if light > WHITE else 1 - light))


def _is_watermark(own: list[Trace], traces: list[Trace]) -> bool:
    size, strength, is_translucent = own[0]["size"], _strength(own[0]), own[0]["opacity"] < TRANSLUCENT
    is_faint = is_translucent or strength < FAINT
    glyphs = [glyph for trace in own for glyph in trace["chars"] if glyph[0] not in BLANKS]
    if strength > GREY:
        is_word = sum(chr(glyph[0]).isalnum() for glyph in glyphs) > 1  # not an initial, or a giant quotation mark
        beneath = [trace for trace in traces if is_word and 2 * trace["size"] <= size and trace["dir"] == own[0]["dir"]]
    else:
        beneath = [trace for trace in traces if _strength(trace) > GREY and trace["size"] < LARGER * size]
    text = "".join(chr(glyph[0]) for glyph in glyphs)
    is_tiled = _is_repeated(text) and len({round(glyph[2][1]) for glyph in glyphs}) >= TILES
    if is_faint and beneath and (size >= LARGER * _usual_size(beneath) or is_tiled and is_translucent):
        return is_translucent or _overprinted(own, beneath) > 0 or is_tiled
    return _overprinted(own, beneath) >= max(2, 0 if is_tiled else OVERPRINTED_SHARE * len(glyphs))


def _usual_size(traces: list[Trace]) -> float:
    sizes: Counter[float] = Counter()
    for trace in traces:
        sizes[trace["size"]] += len(trace["chars"])
    return sizes.most_common(1)[0][0]


def _is_repeated(text: str) -> bool:
    return len(text) >= TILES * len({text[at : at + 3] for at in range(len(text) - 2)}) > 3 * TILES


def _overprinted(own: list[Trace], beneath: list[Trace]) -> int:
    """How many glyphs lie under other characters of the style. Under the same ones, it is their shadow."""
    count = 0
    for trace in own:
        area = Box(*trace["bbox"])
        for other in (other for other in beneath if area.overlaps(Box(*other["bbox"]))):
            margin = 0.15 * trace["size"]
            cores = [(code, Box(*box).grown(-margin)) for code, _, _, box in trace["chars"] if code not in BLANKS]
            for code, _, _, box in other["chars"]:
                if code not in BLANKS and area.contains(*(centre := Box(*box).centre)):
                    above = [mine for mine, core in cores if core.contains(*centre)]
                    count += bool(above) and code not in above
    return count
