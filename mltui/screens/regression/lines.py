"""The fitted line and the line of a step ago, drawn so that each look tells them apart."""

import numpy as np

from mltui.screens.widgets import strokes
from mltui.screens.widgets.canvas import EMPTY, Canvas, Ink
from mltui.screens.widgets.plot import Plot
from mltui.text import Charset

WIDE = 50  # columns; in fewer, a heavy line would hide the data
IN_ASCII = "#"  # one mark all along, since strokes such as _.-' are lost among the misses
GHOST_NAME = "a step ago"
GHOST_GAP = 1 / 8  # of the plot's height; any nearer, its name would seem to be the new line's
GHOST_SEEN = 1 / 3  # of the plot's width; fewer dots than this do not make a line


def is_wide(plot: Plot) -> bool:
    return plot.area.width >= WIDE


def is_empty(area: Canvas) -> bool:
    return all(cell == EMPTY for row in area.cells() for cell in row)


def draw_line(plot: Plot, xs: np.ndarray, ys: np.ndarray) -> bool:
    """Returns whether any of it is in the plot."""
    stroke = strokes.band if is_wide(plot) else strokes.line
    marks = stroke(plot.x.share(xs), plot.y.share(ys), plot.area.width, plot.area.height)
    if Charset.ascii:
        marks = tuple((column, row, IN_ASCII) for column, row, _ in marks)
    plot.stamp(marks, Ink.STEP)
    return bool(marks)


def line_mark(plot: Plot) -> str:
    """One cell of what `draw_line` draws, for a key."""
    if Charset.ascii:
        return IN_ASCII
    return "▀" if is_wide(plot) else "⠒"


@np.errstate(all="ignore")
def draw_ghost(plot: Plot, xs: np.ndarray, now: np.ndarray, last: np.ndarray) -> None:
    """The line of a step ago, behind all else, if enough of it shows to bear its name."""
    area, gaps = plot.area, abs(now - last)
    dots = strokes.scatter(plot.x.share(xs), plot.y.share(last), area.width, area.height)
    free = [dot for dot in dots if is_empty(area.part(dot[0], dot[1], 1, 1))]
    if len(free) < GHOST_SEEN * area.width:
        return
    if is_wide(plot):  # braille in every column would cost too many bytes
        free = [(column, row, dot) for column, row, dot in free if column % 2 or dot.isascii()]
    name = f" {GHOST_NAME} "
    for place in np.argsort(-gaps):
        if gaps[place] > GHOST_GAP * plot.y.span and (cell := plot.cell(xs[place], last[place])):
            left = max(min(cell[0] - len(name) // 2, area.width - len(name)), 0)
            if is_empty(area.part(left, cell[1], len(name), 1)):
                plot.stamp(free, Ink.FAINT)
                area.put(left, cell[1], name, Ink.FAINT)
                return
