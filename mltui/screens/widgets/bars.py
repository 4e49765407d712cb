"""A reading over time, for a corner of a picture: `loss 7.5   from 41 █▇▅▄`."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns, number

BARS = "▁▂▃▄▅▆▇█"
COUNT = 6
NUMBER_COLUMNS = 9  # kept free for a number that changes, so that what is beside it stays put
GAP = 3  # columns


def draw_reading(
    canvas: Canvas, name: str, steps: Sequence[float], values: Sequence[float], for_key: int
) -> Canvas:
    """Write the latest value at the top right. Returns what is left of that row.

    The first value and the bars follow it, if that leaves `for_key` columns.
    """
    start = f"from {number(values[0], 2)} "
    left, history = canvas.width - columns(name) - 1 - NUMBER_COLUMNS, len(start) + COUNT
    has_history = left - history - GAP >= for_key
    left = max(left - (history if has_history else 0), 0)
    x = canvas.put(left, 0, name, Ink.FAINT) + 1
    canvas.put(x, 0, number(values[-1], 3))
    if has_history and len(values) > 1:
        x = canvas.put(x + NUMBER_COLUMNS, 0, start, Ink.FAINT)
        if not Charset.ascii:  # it has nothing that would pass for bars
            canvas.put(x, 0, bars(steps, values), Ink.STEP)
    return canvas.part(0, 0, max(left - GAP, 0), 1)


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
