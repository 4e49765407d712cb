"""A reading over time, for a corner of a picture: `loss from 41 █▇▅▄ to 7.5`."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns, number

BARS = "▁▂▃▄▅▆▇█"
COUNT = 6
ARROW = "─────►"
TO = " to "
NUMBER_COLUMNS = 8  # kept free for a number that changes, so that what is beside it stays put
GAP = 3  # columns


def draw_reading(
    canvas: Canvas, name: str, steps: Sequence[float], values: Sequence[float], for_key: int
) -> Canvas:
    """Write the latest value at the top right. Returns what is left of that row.

    The first value and the bars come before it, if that leaves `for_key` columns.
    """
    start = f"{name.removesuffix(' =')} from {number(values[0], 2)} "
    value = number(values[-1], 3)
    latest = canvas.width - max(NUMBER_COLUMNS, len(value))
    left = latest - columns(start) - COUNT - len(TO)
    has_room = left - GAP >= for_key
    if has_room and len(values) > 1:
        x = canvas.put(left, 0, start, Ink.FAINT)
        canvas.put(x, 0, _bars_or_arrow(steps, values), Ink.STEP)
        name = TO.strip()
    canvas.put(short := latest - columns(name) - 1, 0, name, Ink.FAINT)
    canvas.put(latest, 0, value)
    return canvas.part(0, 0, max((left if has_room else short) - GAP, 0), 1)


def _bars_or_arrow(steps: Sequence[float], values: Sequence[float]) -> str:
    """ASCII has nothing that would pass for bars, and bars of one height are only a block."""
    drawn = bars(steps, values)
    heights = [BARS.index(bar) for bar in drawn]
    return ARROW if Charset.ascii or max(heights) - min(heights) <= 1 else drawn


def bars(steps: Sequence[float], values: Sequence[float]) -> str:
    """The whole run, from its first step. As it grows each bar stands for twice as many steps."""
    stride = 1
    while steps[-1] > stride * (COUNT - 1):
        stride *= 2
    marks = range(0, int(steps[-1]) + stride, stride)
    picked = [values[max(bisect_right(steps, step) - 1, 0)] for step in marks]
    known = [value / 2 for value in picked if math.isfinite(value)]  # halves cannot overflow
    low, high = min([0, *known]), max(known, default=0)
    shares = [(value / 2 - low) / (high - low or 1) for value in picked]
    top = len(BARS) - 1
    return "".join(BARS[round(share * top) if math.isfinite(share) else top] for share in shares)
