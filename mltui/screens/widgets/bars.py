"""A reading over time as one short line of bars, for a corner of a picture."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns, number

BARS = "▁▂▃▄▅▆▇█"
COUNT = 8
CAPTION = "by step "
NUMBER_COLUMNS = 9


def draw_bars(canvas: Canvas, name: str, steps: Sequence[float], values: Sequence[float]) -> Canvas:
    """Write `loss 7.5  by step █▇▅▄` at the top right. Returns what is left of that row.

    plot.title = draw_bars(plot.title, "loss", *machine.curve("loss"))
    plot.key(...)
    """
    left = max(canvas.width - columns(name) - 1 - NUMBER_COLUMNS - len(CAPTION) - COUNT, 0)
    after = canvas.put(left, 0, name, Ink.FAINT) + 1
    canvas.put(after, 0, number(values[-1], 3))
    after = canvas.put(after + NUMBER_COLUMNS, 0, CAPTION, Ink.FAINT)
    canvas.put(after, 0, bars(steps, values), Ink.STEP)
    return canvas.part(0, 0, max(left - 2, 0), 1)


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
