"""From a colour scan to dark print on white paper: no red seals, shading or noise."""

from dataclasses import replace

import numpy as np

from finnote_pipeline.pages.ocr.opencv import blobs, closed, cv2, grown, opened
from finnote_pipeline.pages.ocr.picture import Picture
from finnote_pipeline.pages.ocr.recognizer import Pixels

# Distances in points.
SEAL_SIZES = 26, 220  # a red amount is lower, and a red table wider
SEAL_BREAK = 3.0  # points: the ring and the letters of a seal are one blob across such gaps
SHADING = 7.0  # a dark area wider than this both ways is ground, not print
BAND = 36, 9  # the least width and height of a coloured ground
LETTERING = 3.0  # a tinted band is whole across the letters printed on it
# Distances in pixels.
NEARBY = 50  # a faded line may stand this close to a dark one
RIM = 4  # pixels at a band's blurred edge
# Grey levels.
REDNESS = 40  # yellowed paper has less
DARKEST_GROUND = 70  # grey level; dividing by a darker ground would turn its noise into print
TINT = 50  # grey levels below the paper from which a ground is a band, as behind a header
NOISE = 14  # grey levels of a scanner's grain, which become white
INK_CONTRAST = 28, 80  # grey levels below white that count as ink, in faint and in heavy print
# Shares.
FLAT_GROUND = 0.66  # of a ground, what its lettering leaves plain; heavy print and photographs leave less
ONE_GROUND = 0.8  # of the tinted area; if less of it is dark, there are two tints
GRAIN = 0.1  # share of the contrast on a band that is only noise


def clean(picture: Picture) -> Picture:
    grey = _without_seals(picture.pixels, picture.scale)
    _lift_dark_grounds(grey, picture.scale)
    ground = closed(cv2.blur(grey, (3, 3)), SHADING * picture.scale, SHADING * picture.scale)
    return replace(picture, pixels=cv2.divide(grey, np.maximum(ground, DARKEST_GROUND), scale=255 + NOISE))


def ink_of(grey: Pixels) -> Pixels:
    """The mask of print on a cleaned picture, by a threshold that follows how dark the print is nearby."""
    depth = grown(255 - grey[::2, ::2], NEARBY / 2, NEARBY / 2)
    threshold = 255 - np.clip(depth // 3, *INK_CONTRAST).astype(np.uint8)
    return (grey < cv2.resize(threshold, grey.shape[::-1], interpolation=cv2.INTER_NEAREST)).view(np.uint8)


def _without_seals(colour: Pixels, scale: float) -> Pixels:
    """Only red inside a seal's outline goes: red headings and red negative amounts are print."""
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    red, green, blue = cv2.split(colour)
    redness = cv2.subtract(red, cv2.max(green, blue))
    is_red = (redness > REDNESS).view(np.uint8)
    if not is_red.any():
        return grey
    for x, y, width, height, _ in blobs(closed(is_red, SEAL_BREAK * scale, SEAL_BREAK * scale)):
        short, long = sorted((width / scale, height / scale))
        seal = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        if short > SEAL_SIZES[0] and long < min(SEAL_SIZES[1], 2 * short) and not _has_lines(is_red[seal]):
            grey[seal] = cv2.add(red[seal], redness[seal] // 2)
    return grey


def _has_lines(mask: Pixels) -> bool:
    """Lines of red print have blank rows between them, however tightly they are set. A faint outline may break once."""
    return bool(np.count_nonzero(np.diff(mask.any(axis=1).view(np.int8), prepend=0) == 1) > 2)


def _lift_dark_grounds(grey: Pixels, scale: float) -> None:
    """Headers and the current year's column are often printed light on a colour. Make that print dark on white."""
    paper = float(np.percentile(grey[::8, ::8], 95))
    areas = _grounds(grey, paper - TINT, scale)
    if areas.any():
        dark = _grounds(grey, paper / 2, scale)  # a black header may touch a grey column
        if 0 < dark.sum() < ONE_GROUND * areas.sum():
            _lift_each(grey, dark, paper, scale)
            areas = _grounds(grey, paper - TINT, scale)
        _lift_each(grey, areas, paper, scale)


def _grounds(grey: Pixels, lightest: float, scale: float) -> Pixels:
    """Their mask, at half the size."""
    tinted, step = (grey[::2, ::2] < lightest).view(np.uint8), scale / 2
    return opened(closed(tinted, LETTERING * step, LETTERING * step), BAND[0] * step, BAND[1] * step)


def _lift_each(grey: Pixels, areas: Pixels, paper: float, scale: float) -> None:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grown(areas, RIM + 1, RIM + 1))
    for label, (x, y, width, height, _) in enumerate(stats.tolist()[1:], 1):
        part = grey[2 * y : 2 * (y + height), 2 * x : 2 * (x + width)]
        area = (labels[y : y + height, x : x + width] == label).view(np.uint8)
        _lift(part, cv2.resize(area, part.shape[::-1], interpolation=cv2.INTER_NEAREST), paper, scale)


def _lift(grey: Pixels, area: Pixels, paper: float, scale: float) -> None:
    """The area's rim is painted out, since its blurred edge would come out as print."""
    inside = cv2.erode(area, np.ones((3 * RIM + 1, 3 * RIM + 1), np.uint8), borderValue=(0,)) > 0
    ground = opened(cv2.blur(grey, (3, 3)), SHADING * scale, SHADING * scale).astype(np.float32)
    values = grey[inside].astype(np.float32)
    is_flat = np.mean(values - ground[inside] < TINT / 2) > FLAT_GROUND
    if is_flat and np.sum(values > np.median(values) + TINT) > np.sum(values < np.median(values) - TINT):
        contrast = (values - ground[inside]) / np.maximum(paper - ground[inside], 2 * TINT)
        grey[area > 0] = paper
        grey[inside] = paper * np.clip(1 + GRAIN - contrast, 0, 1)
