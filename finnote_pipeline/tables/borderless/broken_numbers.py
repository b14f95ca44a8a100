"""Put together numbers that a narrow column wraps over two or three lines, and the notes under them."""

import re

from msgspec.structs import replace

from finnote_pipeline.language.digits import could_begin_amount, is_cut_short
from finnote_pipeline.language.figures import is_well_formed
from finnote_pipeline.language.vocabulary import words
from finnote_pipeline.model.box import Box
from finnote_pipeline.tables.borderless.fragments import Fragment
from finnote_pipeline.tables.borderless.shapes import Shape

MAX_STEP = 2.0  # ems from one piece to the next
SAME_STEP = 0.1  # ems
MINUS_DOUBT = "the dash above this wrapped number may be its minus sign"
_PIECE = re.compile(r"[-(]?[\d,.]+[)%]?")


def mend_numbers(fragments: list[Fragment]) -> list[Fragment]:
    """Each wrapped number becomes one fragment, on a line midway between its pieces."""
    pieces = [f for f in fragments if f.shape != Shape.DASH and _PIECE.fullmatch(f.folded)]
    swaps: dict[Fragment, Fragment | None] = {}
    for at, first in enumerate(pieces):
        if first not in swaps and "," in first.folded and len(chain := _chain(first, pieces[at + 1 :], fragments)) > 1:
            swaps |= dict.fromkeys(chain)
            swaps[first] = _with_minus(chain, fragments, swaps)
    return _with_notes([kept for fragment in fragments if (kept := swaps.get(fragment, fragment))])


def _with_notes(fragments: list[Fragment]) -> list[Fragment]:
    """Hong Kong prints "(Note 1)" on a line of its own under an amount, where it would pass for a heading."""
    kept: list[Fragment] = []
    for fragment in fragments:
        is_note = fragment.folded[:1] == "(" and words("borderless.notes").fullmatch(fragment.folded)
        above = next((f for f in reversed(kept) if _is_under(f, fragment)), None) if is_note else None
        if above and above.shape == Shape.AMOUNT:
            above.marks.append(fragment.span)
        else:
            kept.append(fragment)
    return kept


def _is_under(upper: Fragment, lower: Fragment) -> bool:
    return lower.x0 < upper.x1 and upper.x0 < lower.x1 and 0.5 < (lower.y1 - upper.y1) / upper.size < MAX_STEP


def _chain(first: Fragment, later: list[Fragment], fragments: list[Fragment]) -> list[Fragment]:
    chain, text = [first], first.folded
    for piece in later:
        if piece.y1 - chain[-1].y1 > MAX_STEP * first.size:
            break
        if not _is_under(chain[-1], piece):
            continue
        # American accounts print 36 cents as .36, so a row of them under a row of amounts ends no number.
        is_cut = (
            is_cut_short(text)
            or piece.folded[0] == ","
            or (piece.folded[0] == "." and not _is_labelled(piece, fragments))
        )
        if not (is_cut and could_begin_amount(text + piece.folded)):
            break
        chain.append(piece)
        text += piece.folded
    # With decimal commas "12,5" is whole, so a chain must show a second separator.
    return (
        chain if not is_cut_short(text) and is_well_formed(text) and (text.count(",") > 1 or "." in text) else [first]
    )


def _is_labelled(piece: Fragment, fragments: list[Fragment]) -> bool:
    level = (f for f in fragments if f.shape == Shape.WORDS and abs(f.y1 - piece.y1) < piece.size / 4)
    return any(f.folded.isascii() for f in level)


def _with_minus(chain: list[Fragment], fragments: list[Fragment], swaps: dict[Fragment, Fragment | None]) -> Fragment:
    """A line may break after the minus. On a line with words, the dash may as well be the nil of the row above."""
    first, step = chain[0], chain[1].y1 - chain[0].y1
    dash = next((f for f in fragments if f.folded == "-" and _is_under(f, first)), None)
    if dash is None or abs(first.y1 - dash.y1 - step) > SAME_STEP * first.size:
        return _mended(chain)
    if any(f.shape == Shape.WORDS and abs(f.y1 - dash.y1) < first.size / 4 for f in fragments):
        return _mended(chain, MINUS_DOUBT)
    swaps[dash] = None
    return _mended([dash, *chain])


def _mended(chain: list[Fragment], doubt: str = "") -> Fragment:
    x0, top, x1, bottom = Box.around(piece.span.box for piece in chain)
    size, text = chain[0].size, "".join(piece.folded for piece in chain)
    y0, y1 = (top + bottom - size) / 2, (top + bottom + size) / 2
    edges = [x0 + (x1 - x0) * at / len(text) for at in range(len(text) + 1)]
    span = replace(chain[0].span, text=text, x0=x0, y0=y0, x1=x1, y1=y1, edges=edges)
    return Fragment(span, text, Shape.AMOUNT, x0, x1, y0, y1, size, True, pieces=[p.span for p in chain], doubt=doubt)
