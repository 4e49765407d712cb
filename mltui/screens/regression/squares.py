"""Each miss as a patch whose area is what it costs. For the usual loss, that is a square."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.window import CELL_SHAPE
from mltui.text import columns, number

NOBODY = -1  # for a cell that is in no patch
# Patches that touch take different tones, or they would merge into one shape.
TONES = (fills.MISS, Fill(131, "▒", Ink.TROUBLE), Fill(52, "▓", Ink.TROUBLE))


class Misses(NamedTuple):
    """Some rows of the table, and how the line misses them."""

    xs: np.ndarray
    ys: np.ndarray
    line: np.ndarray  # its height at each
    costs: np.ndarray


class Patches(NamedTuple):
    owners: np.ndarray  # for each cell, the place in `Misses` of the patch that is seen there
    tones: list[Fill]  # those that are seen


@np.errstate(all="ignore")
def draw_patches(plot: Plot, misses: Misses, square: bool) -> Patches:
    """Each has a miss for one side, and lies if it can where a rising line leaves room."""
    width, height = plot.area.width, plot.area.height
    owners, widths = np.full((height, width), NOBODY), _widths(plot, misses, square)
    tones: dict[int, Fill] = {}
    for place in np.argsort(-abs(misses.ys - misses.line)):  # so that none hides a smaller one
        x, y, line, _ = (each[place] for each in misses)
        (across, up), (_, line_up) = plot.in_cells(x, y), plot.in_cells(x, line)
        if not (np.isfinite([up, line_up]).all() and (wide := int(widths[place]))):
            continue
        column = int(across + 0.5)
        row, line_row = (height - 1 - int(np.floor(each + 0.5)) for each in (up, line_up))
        # It has the row's mark in one corner, and reaches from there to the line.
        top, tall = min(row, line_row + 1), max(abs(row - line_row), 1)
        lefts = [column + 1 - wide, column] if y > line else [column, column + 1 - wide]
        left = next((each for each in lefts if 0 <= each <= width - wide), lefts[0])
        around = owners[_span(top - 1, tall + 2), _span(left - 1, wide + 2)]
        taken = {tones.get(other) for other in np.unique_counts(around).values.tolist()}
        tones[place] = next((tone for tone in TONES if tone not in taken), TONES[0])
        owners[_span(top, tall), _span(left, wide)] = place
        plot.area.fill(left, top, wide, tall, tones[place])
    seen = {tones.get(place) for place in np.unique_counts(owners).values.tolist()}
    return Patches(owners, [tone for tone in TONES if tone in seen])


def _widths(plot: Plot, misses: Misses, square: bool) -> np.ndarray:
    """In columns. A cost may be of any size, so other shapes are narrowed alike until all fit."""
    sizes = abs(misses.ys - misses.line)
    scale = (plot.area.height - 1) * CELL_SHAPE / plot.y.span
    widths: np.ndarray = np.nan_to_num(scale * (sizes if square else misses.costs / sizes))
    if square:
        return widths.clip(0, plot.area.width).round()
    room = plot.area.width / (len(sizes) + 2)
    return np.where(sizes > 0, np.rint(widths / max(widths.max() / room, 1)).clip(1), 0)


def _span(first: int, size: int) -> slice:
    return slice(max(first, 0), max(first + size, 0))


def draw_swatch(title: Canvas, meaning: str, tones: Sequence[Fill]) -> Canvas:
    """The key to the patches, at the right, whole or not at all. Returns the room that is left."""
    left = title.width - columns(f"## {meaning}")
    if left < 0:
        return title
    if tones:
        fills.draw_swatches(title, left, 0, (tones[0], meaning))
    if tones[1:]:  # it shows that a second tone means the same
        title.fill(left + 1, 0, 1, 1, tones[1])
    return title.part(0, 0, left - 2)


def write_costs(plot: Plot, misses: Misses, owners: np.ndarray) -> None:
    """Each goes as near as it can to the middle of its patch, or beside one that is small."""
    for place, cost in enumerate(misses.costs):
        words, cells = number(cost, 2), np.argwhere(owners == place)
        if not cells.size:
            continue
        away = np.hypot(*((cells - _middle(owners == place)) * [CELL_SHAPE, 1]).T)
        for row, column in cells[np.argsort(away, kind="stable")].tolist():
            left = column - len(words) // 2
            inside = (owners[row, _span(left, len(words))] == place).sum() == len(words)
            # It must not touch a row's mark, since x49 reads as a product.
            near = {plot.area.at(left + n, row) for n in range(-1, len(words) + 1)}
            if inside and not near & {"o", "x"}:
                plot.area.put(left, row, words)
                break
        else:
            _write_beside(plot, words, cells, owners)


def _middle(patch: np.ndarray) -> np.ndarray:
    """The row and column furthest inside it. The mean of an L would be at its neighbour's edge."""
    inner = patch
    while inner.any():
        patch, around = inner, np.pad(inner, [(1, 1), (CELL_SHAPE, CELL_SHAPE)])
        upright = around[:-2] & around[1:-1] & around[2:]
        inner = upright[:, : -2 * CELL_SHAPE] & upright[:, 2 * CELL_SHAPE :] & patch
    return np.asarray(np.argwhere(patch).mean(axis=0))


def _write_beside(plot: Plot, words: str, cells: np.ndarray, owners: np.ndarray) -> None:
    """On the first side of these cells that is free, with a space at each end."""
    (top, left), (bottom, right) = cells.min(axis=0).tolist(), cells.max(axis=0).tolist()
    size = len(words)
    middle = (left + right + 1 - size) // 2
    places = (left - size - 1, top), (right + 2, top), (middle, top - 1), (middle, bottom + 1)
    for x, y in places:
        under = "".join(plot.area.at(x + n, y) or "|" for n in range(size))
        ends = plot.area.at(x - 1, y) + plot.area.at(x + size, y)
        if (under + ends).isspace() and (owners[y, _span(x - 1, size + 2)] == NOBODY).all():
            plot.area.put(x, y, words)
            return
