"""The ground from above, as a map in bands of height."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import Axis, finite, quantiles
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.terrain.fog import SIGHT_ON_A_MAP
from mltui.screens.widgets.terrain.trails import Trail
from mltui.screens.widgets.window import CELL_SHAPE, Window
from mltui.text import Charset, fullest, number, shown

Surface = Callable[[np.ndarray, np.ndarray], np.ndarray]

GROUND = " ░▒▓▀▄"  # what may be written over
FINE_ROWS = 16  # a window this tall is not an 80x24 one, and can afford smoother bands
WIDE = 150  # columns
SAME_HEIGHT = 1e-9  # a share of the map's range; a smaller difference is only rounding error


def draw_bands(window: Window, surface: Surface, visited: Trail | None, whole: Window) -> None:
    """The ground from above, in bands of height. If there is fog, only near `visited`.

    A box on a map has the bands of the `whole`, so that a shade means the same in both.
    """
    width, height = window.area.width, window.area.height
    heights = _heights(surface, window.x, window.y, width, height)
    levels = _levels(_heights(surface, whole.x, whole.y, whole.area.width, whole.area.height))
    bands = _without_specks(np.digitize(heights, levels))
    bands[np.isnan(heights)] = len(fills.HEIGHT)
    if visited:
        across = np.clip(window.x.share(visited.xs), -1, 2) * (width - 1)
        down = (1 - np.clip(window.y.share(visited.ys), -1, 2)) * (height - 1)
        rows, across_all = np.mgrid[0 : height : height / len(bands), 0:width]
        seen = np.zeros(bands.shape, dtype=bool)
        for column, row in set(zip(across.round().tolist(), down.round().tolist(), strict=True)):
            seen |= np.hypot(across_all - column, CELL_SHAPE * (rows - row)) < SIGHT_ON_A_MAP
        # With no colour the lowest band is blank, and would be taken for fog.
        bands = np.where(seen, bands.clip(1 if Charset.shades else 0), len(fills.HEIGHT))
    window.fill(bands, [*fills.HEIGHT, None])


@lru_cache(maxsize=4)
def _heights(surface: Surface, x: Axis, y: Axis, width: int, height: int) -> np.ndarray:
    """The lower of each cell's two halves, or a thin valley would fall between the rows."""
    xs, ys = Window(Canvas(width, height), x, y).grid(halves=True)
    stride = 1 + width // WIDE  # a loss over many rows is slow to work out
    halves = surface(xs[:, ::stride], ys[:, ::stride]).repeat(stride, axis=1)[:, :width]
    return halves if height >= FINE_ROWS else np.fmin(halves[::2], halves[1::2])


def _levels(heights: np.ndarray) -> np.ndarray:
    """Where the bands meet. They go by the area inside, which spaces the rings evenly."""
    count = len(fills.HEIGHT)
    levels = np.array(quantiles(heights, *(np.arange(1, count) / (count - 0.3)) ** 2))
    # Each level is some cell's height, and rounding must not part that cell from its mirror image.
    return np.asarray(levels - SAME_HEIGHT * (levels[-1:] - levels[:1]))


def _without_specks(bands: np.ndarray) -> np.ndarray:
    """A cell that only grazes a band would look like a mark, so it joins those beside it."""
    padded = np.pad(bands, 1, constant_values=-1)
    left, right = padded[1:-1, :-2], padded[1:-1, 2:]
    above, below = padded[:-2, 1:-1], padded[2:, 1:-1]
    alone = (left == right) & (left >= 0) & (bands != above) & (bands != below)
    return np.where(alone, left, bands)


def draw_spot_heights(window: Window, surface: Surface) -> None:
    """Write the height of the ground here and there, as a walker's map does."""
    xs, ys = window.grid()
    heights = surface(xs, ys)
    for row in range(0, window.area.height, max((window.area.height - 1) // 4, 2)):
        for column in range(5, window.area.width - 4, 12):
            under = [window.under(column + offset, row) for offset in range(-4, 5)]
            if np.isfinite(heights[row, column]) and set(under) <= set(shown(GROUND)):
                window.area.centre(column, row, number(heights[row, column], 2))


def draw_caption(window: Window, words: str, in_brief: str) -> None:
    """Write along the bottom of a map or else the top, where that covers only ground."""
    area, ground = window.area, set(shown(GROUND))
    words = fullest(area.width - 1, words, in_brief)
    for row in (area.height - 1, 0):
        if {window.under(column, row) for column in range(len(words) + 1)} <= ground:
            area.part(0, row, len(words) + 1, 1).clear()
            area.line(0, row, words, Ink.FAINT)
            return


def scale_columns(height: str) -> int:
    return len(f"{height}: low  high") + len(fills.HEIGHT)


def draw_scale(canvas: Canvas, height: str) -> None:
    fills.draw_scale(canvas, 0, 0, fills.HEIGHT, f"{height}: low", "high", size=1)


def draw_scale_in_a_corner(plot: Plot, height: str) -> None:
    """The runs of a race fill the row above, so the scale takes a corner with only ground in it."""
    size, area = scale_columns(height) + 1, plot.area
    for left, row in product((area.width - size, 0), (0, area.height - 1)):
        if {area.at(left + n, row) for n in range(size)} <= set(shown(GROUND)):
            area.part(left, row, size, 1).clear()
            draw_scale(area.part(left + 1, row), height)
            return


def describe_map(surface: Surface, axes: Sequence[Axis], names: Sequence[str]) -> list[str]:
    """A map, as a row of heights for each of a few places up it. Each row names its lowest."""
    xs, ys = axes[0].round_places(10), axes[1].round_places(8)[::-1]
    lines = [f"From above, the heights at {names[0]} = {', '.join(map(number, xs))} are:"]
    for y, heights in zip(ys, surface(*np.meshgrid(xs, ys)), strict=True):
        words = ", ".join(number(height, 3) for height in heights)
        if len(lowest := xs[heights == finite(heights).min(initial=np.inf)]) == 1:
            words += f"; lowest at {names[0]} = {number(lowest[0])}"
        lines.append(f"  for {names[1]} = {number(y)}: {words}")
    return lines
