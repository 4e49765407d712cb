"""A box on a picture, for a step that is too small to see there or has left by the edge."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from mltui.screens.widgets.axis import LIMIT, Axis
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.window import Window
from mltui.text import number

SMALLEST_PICTURE = 50, 7
SHORTEST_MOVE = 2  # columns; with less, the ghost and the arrow have no room
ROUNDING = 1e-11  # a move this small, as a share of the place, is too near rounding error to draw


def is_hard_to_see(window: Window, before: Sequence[float], now: Sequence[float]) -> bool:
    """Whether a move needs a box of its own. One that only ends outside has a pointer instead."""
    return window.cell(*before) is None or window.cells_between(before, now) < SHORTEST_MOVE


def around(one: float, other: float, margin: float = 0.5) -> Axis | None:
    """An axis that holds two values with room to spare, if they can be told apart."""
    low, high, size = min(one, other), max(one, other), max(abs(one), abs(other))
    if not (np.isfinite([one, other]).all() and 1 / LIMIT < size < LIMIT):
        return None
    spare = margin * (high - low)
    return Axis(low - spare, high + spare) if high - low > ROUNDING * size else None


def draw_inset(
    picture: Window,
    x: Axis,
    y: Axis,
    avoid: Iterable[Sequence[float]],
    line: Callable[[np.ndarray], np.ndarray] | Iterable[Sequence[float]],
) -> Window | None:
    """Clear a box where it hides fewest of these points, and then least of a curve or a path.

    Returns the inside of the box, if the picture has room for one. Write labels afterwards,
    so that they keep out of its way.
    """
    area = picture.area
    if area.width < SMALLEST_PICTURE[0] or area.height < SMALLEST_PICTURE[1]:
        return None
    width, height = area.width // 3, max(6 if callable(line) else 5, area.height // 2)
    # A point that is outside has a pointer at the edge, which must not be hidden either.
    edges = [picture.x.low, picture.y.low], [picture.x.high, picture.y.high]
    avoid = np.clip(list(avoid), *edges).tolist()
    if callable(line):
        line = zip(xs := picture.x.spread(area.width // 3), line(xs), strict=True)
    groups = [[cell for at in points if (cell := picture.cell(*at))] for points in (avoid, line)]

    def hidden(corner: tuple[int, int]) -> list[int]:
        across, down = (
            range(corner[0] - 3, corner[0] + width + 3),
            range(corner[1], corner[1] + height),
        )
        return [sum(column in across and row in down for column, row in cells) for cells in groups]

    right, low = area.width - width, area.height - height
    corners = [(right, 0), (right, low), (0, 0), (0, low), (right // 2, 0), (right // 2, low)]
    box = area.part(*min(corners, key=hidden), width, height)
    box.clear()
    box.put(0, 0, "┌" + "─" * (width - 2) + "┐", Ink.FAINT)
    box.stamp([(i, j, "│") for i in (0, width - 1) for j in range(1, height - 1)], Ink.FAINT)
    box.put(0, height - 1, "└" + "─" * (width - 2) + "┘", Ink.FAINT)
    box.put(2, 0, f" {_magnification(picture.x.span / area.width, x.span / width)} ")
    picture.inset = Window(box.part(1, 1, width - 2, height - 2), x, y)
    return picture.inset


def _magnification(usual: float, here: float) -> str:
    """How the width of a column in the box compares with the usual one."""
    times = float(f"{max(usual / here, here / usual):.1g}")
    if times < 2:
        return "this step"
    return f"zoomed {'in' if here < usual else 'out'} {number(times, 4)}×"
