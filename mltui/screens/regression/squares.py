"""Each miss as the square that it costs, with its area written on it."""

from typing import NamedTuple

import numpy as np

from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import EMPTY
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.window import CELL_SHAPE
from mltui.text import number


class Misses(NamedTuple):
    """Some rows of the table, each as its place across, its height, and the line's height there."""

    xs: np.ndarray
    ys: np.ndarray
    line: np.ndarray


@np.errstate(all="ignore")
def draw_squares(plot: Plot, misses: Misses) -> np.ndarray:
    """Each square has a miss for one side, and lies on the side that a rising line leaves free.

    Returns, for each cell, the place in `misses` of the square that is seen there, or else -1.
    """
    width, height = plot.area.width, plot.area.height
    owners = np.full((height, width), -1)
    for place in np.argsort(-abs(misses.ys - misses.line)):  # so that none hides a smaller one
        x, y, line = (each[place] for each in misses)
        (across, up), (_, line_up) = plot.in_cells(x, y), plot.in_cells(x, line)
        if not np.isfinite([up, line_up]).all():
            continue
        column = int(across + 0.5)
        row, line_row = (height - 1 - int(np.floor(each + 0.5)) for each in (up, line_up))
        wide = round(abs(up - line_up) * CELL_SHAPE)
        # It stands on the line, or hangs from it, and never reaches past the row's mark.
        rows = abs(row - line_row)
        tall = max(min(round(abs(up - line_up)), rows), 1)
        if y > line:
            left, top = column + 1 - wide, line_row - tall if rows else row
        else:
            left, top = column, line_row + 1 if rows else row
        if wide:  # a gap round it sets it apart from any square behind
            owners[_span(top - 1, tall + 2), _span(left - 1, wide + 2)] = -1
            owners[_span(top, tall), _span(left, wide)] = place
    plot.area.paint([[fills.MISS if owner >= 0 else None for owner in row] for row in owners])
    return owners


def _span(first: int, size: int) -> slice:
    return slice(max(first, 0), max(first + size, 0))


@np.errstate(all="ignore")
def write_areas(plot: Plot, misses: Misses, owners: np.ndarray) -> None:
    """Each goes as near as it can to the middle of its square, or beside one that is small."""
    for place, area in enumerate((misses.ys - misses.line) ** 2):
        words, cells = number(area, 2), np.argwhere(owners == place)
        if not cells.size:
            continue
        away = np.hypot(*((cells - cells.mean(axis=0)) * [CELL_SHAPE, 1]).T)
        for row, column in cells[np.argsort(away, kind="stable")].tolist():
            left = column - len(words) // 2
            inside = (owners[row, _span(left, len(words))] == place).sum() == len(words)
            # It must not touch a row's mark, since x49 reads as a product.
            near = {plot.area.at(left + n, row) for n in range(-1, len(words) + 1)}
            if inside and not near & {"o", "x"}:
                plot.area.put(left, row, words)
                break
        else:
            row, column = cells[0].tolist()
            beside = plot.area.part(max(column - len(words) - 1, 0), row, len(words) + 1, 1)
            if beside.cells() == [[EMPTY] * (len(words) + 1)]:
                beside.put(0, 0, words)
