"""The fills for areas: scales for height, amount and sign, and a hue for each class.

canvas.fill(x, y, 6, 1, fills.amount(0.7))      # a weight or a probability, from 0 to 1
canvas.fill(x, y, 6, 1, fills.signed(-0.4))     # from -1, orange, to 1, blue
canvas.fill(x, y, 6, 1, fills.of_class(2, 0.9)) # class 2, held with this confidence

Every change of fill along a row costs 11 bytes, so a picture that moves should use few levels.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.text import columns

LIGHT = {39, 208, 246, 248}  # the colours on which writing must be dark


def _scale(colours: Sequence[int], shades: str, ink: Ink) -> tuple[Fill, ...]:
    pairs = zip(colours, shades, strict=True)
    return tuple(Fill(colour, shade, ink, colour in LIGHT) for colour, shade in pairs)


NOTHING = Fill(236, " ")
GROUND = Fill(239, "░", Ink.FAINT)  # what lies under a curve
GREY = Fill(241, "▒", Ink.FAINT)  # for what must stand out, where the hues have other meanings
MISS = Fill(88, "░", Ink.TROUBLE)  # an error, drawn as an area
MISTAKE = Fill(231, " ", light=True)  # behind a wrong answer, so that it stands out on any fill

BLUE = _scale((24, 25, 32, 39), "░▒▓█", Ink.STEP)
ORANGE = _scale((94, 130, 166, 208), ".~==", Ink.TROUBLE)
# The lowest ground is darkest, but not so dark as to be taken for fog or a hole.
HEIGHT = _scale((236, 238, 240, 242, 244), " ░░▒▓", Ink.FAINT)
AMOUNT = (NOTHING, *BLUE)
SIGNED = (*reversed(ORANGE), NOTHING, *BLUE)

# For each class, a fill for where it is only just ahead and one for where it is sure.
CLASSES = (
    _scale((94, 130), ".-", Ink.TROUBLE),
    _scale((24, 25), "░▒", Ink.STEP),
    _scale((22, 28), "'/", Ink.GOAL),
    _scale((53, 90), ",\\", Ink.KEPT),
    _scale((23, 30), "`|", Ink.KEPT_TOO),
    _scale((239, 242), "_^", Ink.FAINT),
)
SURE = 0.75


def amount(share: float) -> Fill:
    """The fill for a share from 0 to 1."""
    return _nearest(AMOUNT, share) if math.isfinite(share) else NOTHING


def signed(share: float) -> Fill:
    """The fill for a share from -1 to 1."""
    return _nearest(SIGNED, (share + 1) / 2) if math.isfinite(share) else NOTHING


def of_class(index: int, confidence: float = 1.0) -> Fill:
    """The fill for a class. Class 0 is orange and class 1 is blue, as in `signed`."""
    unsure, sure = CLASSES[index % len(CLASSES)]
    return sure if confidence >= SURE else unsure


def _nearest(scale: Sequence[Fill], share: float) -> Fill:
    """This is `levels` for one value, for which numpy would take twenty times as long."""
    return scale[round(min(max(float(share), 0), 1) * (len(scale) - 1))]


@np.errstate(all="ignore")
def levels(values: ArrayLike, low: float, high: float, scale: Sequence[object]) -> np.ndarray:
    """For each value, the place in a scale that runs from `low` to `high`. `Plot.fill` takes it."""
    shares = np.nan_to_num((np.asarray(values, dtype=float) - low) / (high - low))
    return np.asarray(np.rint(np.clip(shares, 0, 1) * (len(scale) - 1)), dtype=int)


def draw_swatches(canvas: Canvas, x: int, y: int, *entries: tuple[Fill, str]) -> int:
    """A key to a few fills, each before its meaning. Returns the column after it."""
    for fill, meaning in entries:
        canvas.fill(x, y, 2, 1, fill)
        x = canvas.put(x + 3, y, meaning, Ink.FAINT) + 2
    return x


def draw_scale(
    canvas: Canvas, x: int, y: int, scale: Sequence[Fill], low: str, high: str, size: int = 2
) -> int:
    """A key to a scale, such as `low ░░▒▒▓▓██ high`. Returns the column after it."""
    # A number that was cut short would be another number, so it is whole or left out.
    room = canvas.width - x - columns(f"{low}  {high}")
    size = min(size, room // len(scale))
    if size < 1:
        return x
    x = canvas.put(x, y, low, Ink.FAINT) + 1
    strip = [fill for fill in scale for _ in range(size)]
    # It is half a row tall, so that it does not run into a map on the next row.
    canvas.part(x, y).paint([strip, [None] * len(strip)], halves=True)
    return canvas.put(x + size * len(scale) + 1, y, high, Ink.FAINT)
