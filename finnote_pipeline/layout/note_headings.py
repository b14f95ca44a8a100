"""Which numbered lines could be headings, and where each goes among the open ones."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from finnote_pipeline.language.figures import YEAR, compact, is_amount, is_year
from finnote_pipeline.language.headings import Numbering, read_numbering, without_continuation
from finnote_pipeline.language.vocabulary import CJK, entry, fold, fold_in_place, words
from finnote_pipeline.model.document import Line
from finnote_pipeline.model.table import Grid
from finnote_pipeline.pages.lines import unwrap

# Widths in Latin characters; a Chinese one counts twice.
MAX_WIDTH, MAX_BOLD_WIDTH, SENTENCE_WIDTH = 110, 150, 64
MAX_SKIP = 4  # headings that a report may leave out of its numbering, or that we may miss
MAX_MISFIT = 4.0  # a numbered line that fits no open level better is a list's item
SAME_SIZE, SMALLER_TYPE, DISPLAY_SIZE = 0.6, 1.6, 13.5  # points
DISPLAY_RATIO = 1.35  # times the text's size, where that is small
_NOTE_LEVEL_STYLES = ("arabic", "decimal", "chinese_bracketed")
_TOLD_BY_RUNS = ("note", "decimal")
_COLUMN_YEARS = re.compile(rf"(?: {YEAR}){{2,}}$")
# A title in capitals that opens the first line of its paragraph: "INCOME TAXES. We file a consolidated return".
_RUN_IN = re.compile(r"([A-Z][^a-z]{4,}?)(?:\. (?=[A-Z]+ ?[a-z])| (?=[A-Z][a-z]))(?=(?:.* [a-z]+){3})")
MARK_SIZE = 0.8  # of its title's
LOOKAHEAD = 4  # blocks: a bilingual page sets the translation between a title's lines


@dataclass
class Heading:
    style: str
    number: int
    mark: str
    title: str
    size: float
    bold: bool
    continued: bool
    is_sentence: bool  # plain type that fills the line: most likely an item of a list
    is_note: bool = False  # known to be a note's own title
    is_scanned: bool = False  # so its size and weight are only judged from its ink
    part: int = 0

    @property
    def place(self) -> tuple[int, int]:
        """In the order of notes: 2, 3.1, 3.2, 4."""
        return (self.part, self.number) if self.part else (self.number, 0)

    @property
    def is_like_a_footnote(self) -> bool:
        """ "Note 1:" or "2.1" in plain type, which only a run of them shows to be titles."""
        return self.style in _TOLD_BY_RUNS and self.mark == ":" and not (self.bold or self.title.isupper())

    def repeats(self, other: "Heading") -> bool:
        """Printed again on a later page."""
        same_title = self.continued or fold(self.title)[:6] == fold(other.title)[:6]
        return self.style == other.style and self.number == other.number and same_title

    def looks_like(self, other: "Heading") -> bool:
        return self.mark == other.mark and self.bold == other.bold and abs(self.size - other.size) < SAME_SIZE


def read_heading(line: Line, following: list[Line | Grid]) -> Heading | None:
    heading = read_numbered_line(line, following)
    return None if heading is None or heading.is_like_a_footnote else heading


def read_numbered_line(line: Line, following: list[Line | Grid]) -> Heading | None:
    line = _without_footnote_mark(line)
    numbering = read_numbering(line.text) or _bare_number(line)
    if numbering is None:
        return None
    if not numbering.title and (below := _title_below(line, following)):
        numbering, line, following = numbering._replace(title=below.text), below, following[1:]
    if numbering.style == "note" and (run_in := _RUN_IN.match(numbering.title)):
        numbering, following = numbering._replace(title=run_in[1]), []
    title, continued = without_continuation(_COLUMN_YEARS.sub("", unwrap(numbering.title)))
    if numbering.style == "part" and (aside := words("layout.unit_under_title").search(fold_in_place(title))):
        title = title[: aside.start()].rstrip() or title
    body = max(line.spans, key=lambda span: len(span.text))
    width = len(title) + len(CJK.findall(title))
    if not any(c.isalpha() for c in title) or width > (MAX_BOLD_WIDTH if body.bold else MAX_WIDTH):
        return None
    if numbering.style in ("part", "note"):
        title = title.rstrip(".")
    if words("layout.not_a_title").search(fold(title)) or _has_amounts(line, numbering):
        return None
    is_large = body.size > DISPLAY_SIZE and not CJK.search(title)  # Taiwan sets all its text so large
    is_set_off = numbering.mark or body.bold or is_large or len(line.spans) > 1 or title.isupper()
    if title[0].islower() or not (is_set_off or numbering.style in _TOLD_BY_RUNS):
        return None  # a sentence that happens to start with a number
    numbering = numbering if is_set_off else numbering._replace(mark=":")  # no surer than a footnote's
    title, continued_below = without_continuation(_with_next_lines(title, line, following))
    if unit := words("layout.unit_after_title").search(fold_in_place(title)):
        title = title[: unit.start()]
    is_lettered = numbering.style in entry("layout.outer_styles") and line.text[0].isascii()  # I., after H.
    leads_in = is_lettered and words("layout.lead_in").search(fold(title)) is not None
    is_sentence = not body.bold and (width > SENTENCE_WIDTH or leads_in)
    if is_sentence and title.count("（") > title.count("）"):
        return None  # a footnote that wraps inside its brackets
    continued |= continued_below
    title, is_scanned = title.rstrip(":： "), body.confidence < 1
    style, number, mark, _, part = numbering
    return Heading(style, number, mark, title, body.size, body.bold, continued, is_sentence, False, is_scanned, part)


def _without_footnote_mark(line: Line) -> Line:
    last = line.spans[-1]
    if len(line.spans) < 2 or len(last.text) > 1 or last.size > MARK_SIZE * line.spans[-2].size:
        return line
    return replace(line, text=line.text.removesuffix(last.text).rstrip(), spans=line.spans[:-1])


def _bare_number(line: Line) -> Numbering | None:
    is_bare = len(line.text) <= 2 and line.text.isdecimal() and line.spans[0].bold
    return Numbering("arabic", int(line.text), "", "") if is_bare else None


def _title_below(line: Line, following: list[Line | Grid]) -> Line | None:
    """ "NOTE 2" on a line of its own has its title on the next."""
    below = following[0] if following else None
    if not isinstance(below, Line) or not below.spans[0].bold or CJK.search(line.text) or read_numbering(below.text):
        return None
    size = line.spans[0].size
    return below if 0 < below.box.y1 - line.box.y1 < 2.5 * size and abs(below.box.x0 - line.box.x0) < size else None


def _has_amounts(line: Line, numbering: Numbering) -> bool:
    """A row of a table has them. "NOTE" and its number may be set apart, and the years of a table beside a title."""
    figures = [span.text for span in line.spans[1:] if is_amount(span.text) and not is_year(span.text)]
    return figures not in ([], [str(numbering.number)] * (numbering.style == "note"))


def _is_display(line: Line, text_size: float) -> bool:
    return line.spans[0].size > DISPLAY_SIZE or line.spans[0].size > DISPLAY_RATIO * text_size > 0


def read_part_title(line: Line, text_size: float = 0.0) -> Heading | None:
    """A part of the report that has no number, such as the five-year summary after the last note."""
    span = line.spans[0]
    if not (span.bold or _is_display(line, text_size)) or len(line.text) > MAX_WIDTH:
        return None
    title, continued = without_continuation(unwrap(line.text))
    if not words("layout.part_title").fullmatch(fold(title)):
        return None
    return Heading("part", 0, "", title, span.size, span.bold, continued, is_sentence=False)


def read_closing_title(line: Line, text_size: float) -> Heading | None:
    """A part that follows the last note. In small type, or before that, the same words head a paragraph."""
    span, title = line.spans[0], unwrap(line.text)
    if not _is_display(line, text_size) or not words("layout.closing_title").fullmatch(fold(title)):
        return None
    return Heading("part", 0, "", title, span.size, span.bold, False, is_sentence=False)


def read_schedule_title(line: Line) -> Heading | None:
    """A 10-K's schedules follow its notes: one of the parent alone, and others of the whole group."""
    span, title = line.spans[0], unwrap(line.text)
    if len(title) > MAX_WIDTH or not words("layout.group_schedule").fullmatch(fold(title)):
        return None
    return Heading("note", 0, "", title, span.size, span.bold, False, False, is_note=True)


def read_appendix_title(line: Line, following: list[Line | Grid]) -> Heading | None:
    """Taiwan's appendices print their title, then their date, and only then 附表一."""
    match following:
        case [Line(), Line(text=text), *_] if words("layout.appendix_mark").match(compact(text)):
            span = line.spans[0]
            return Heading("chinese", 0, "", unwrap(line.text), span.size, span.bold, False, False, is_note=True)
    return None


def opens_parents_part(line: Line, text_size: float) -> bool:
    """ "Company financial statements" in display type. In small type it heads a paragraph of the group's policies."""
    is_title = _is_display(line, text_size) and len(line.text) < MAX_WIDTH
    title = numbering.title if (numbering := read_numbering(line.text)) else line.text
    return is_title and words("layout.parent_part").fullmatch(fold(title)) is not None


def _with_next_lines(title: str, line: Line, following: list[Line | Grid]) -> str:
    """A title with the lines that it wraps onto."""
    for block in following[:LOOKAHEAD]:
        if not isinstance(block, Line):
            break
        last, first = line.spans[-1], block.spans[0]
        below = 0 < first.y1 - last.y1 < 1.6 * last.size and line.box[0] - 2 < first.x0 < last.x1
        if not below:
            continue
        alike = first.bold == last.bold and abs(first.size - last.size) < SAME_SIZE and not read_numbering(block.text)
        runs_on = block.text[0].islower() or words("layout.unfinished_title").search(fold(title))
        stands_out = (title.isupper() and block.text.isupper()) or last.size > DISPLAY_SIZE
        if not (alike and (last.bold or title.isupper()) and (runs_on or stands_out)):
            break
        title, line = unwrap(f"{title}\n{block.text}"), block
    return title


def find_depth(open_headings: list[Heading], heading: Heading) -> int | None:
    """Where a heading goes among the open ones; None if its number fits nowhere."""
    if heading.style == "part":
        return 0
    alike = [(depth, other) for depth, other in enumerate(open_headings) if other.style == heading.style][::-1]
    for depth, other in alike:
        if heading.repeats(other):
            return depth
    fitting = [(_misfit(other, heading), -depth) for depth, other in alike if _follows(heading, other)]
    if fitting and min(fitting)[0] < MAX_MISFIT:
        return -min(fitting)[1]
    if _starts_a_chapter(heading, [other for _, other in alike]):
        return alike[-1][0] if alike else sum(other.style == "part" for other in open_headings)
    twin = next((depth for depth, other in alike if heading.looks_like(other)), None)
    if heading.number == 1:
        return twin if twin is not None and _restarts(open_headings, twin) else _child_depth(open_headings, heading)
    stands_out = heading.bold or heading.continued or CJK.search(heading.title)
    if twin is not None and stands_out and not heading.is_sentence:
        return twin
    is_new_kind = not alike or heading.continued or (heading.bold and not any(other.bold for _, other in alike))
    return _child_depth(open_headings, heading) if heading.mark and is_new_kind else None


def _follows(heading: Heading, other: Heading) -> bool:
    return 0 < heading.number - other.number <= MAX_SKIP


def _starts_a_chapter(heading: Heading, alike: list[Heading]) -> bool:
    if heading.style not in entry("layout.outer_styles") or heading.is_sentence:
        return False
    return heading.bold or not alike or (heading.number == 1 and not any(other.bold for other in alike))


def _restarts(open_headings: list[Heading], depth: int) -> bool:
    """Whether a second list replaces the short one at this depth, rather than standing under its last item."""
    last = open_headings[depth]
    is_short = depth == len(open_headings) - 1 and last.number < 2 * MAX_SKIP
    return is_short and (depth > _note_depth(open_headings) or last.bold)


def _note_depth(open_headings: list[Heading]) -> int:
    return sum(other.style == "part" or other.style in entry("layout.chapter_styles") for other in open_headings)


def _child_depth(open_headings: list[Heading], heading: Heading) -> int:
    """Under the open headings, but not under a list item, a stray (a), or a heading in much smaller type."""
    depth, parts = len(open_headings), sum(other.style == "part" for other in open_headings)
    while depth and (above := open_headings[depth - 1]).style not in ("part", *entry("layout.outer_styles")):
        is_stray = depth == parts + 1 and heading.style == "arabic" and above.style not in _NOTE_LEVEL_STYLES
        is_list_item = heading.bold and (above.is_sentence or (above.style == heading.style and not above.bold))
        if not (is_stray or is_list_item or above.size < heading.size - SMALLER_TYPE):
            break
        depth -= 1
    return depth


def _misfit(open_heading: Heading, heading: Heading) -> float:
    """How badly a heading follows an open one of its style."""
    skipped = heading.number - open_heading.number - 1
    unlike = (open_heading.mark != heading.mark) + (open_heading.bold != heading.bold)
    unlike += abs(open_heading.size - heading.size) > SAME_SIZE
    unlike += 3 * (heading.is_sentence and open_heading.bold)
    return 1.2 * unlike + (1.5 + 0.3 * skipped if skipped else 0)
