"""A square in four fills, and the planes that show it before and after it moves."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import quantiles
from mltui.screens.widgets.canvas import Canvas
from mltui.screens.widgets.plane import Plane
from mltui.screens.widgets.window import CELL_SHAPE, Window
from mltui.text import Charset

CORNERS = (1, -1), (1, 1), (-1, 1), (-1, -1)  # four fills tell a turn from a mirror
FILLS = [fills.of_class(n)._replace(shade=shade) for n, shade in enumerate("/░█▒")]
ALONG = 60  # points along each side of a quarter
GAP, BORDER = 3, 3  # columns between two planes, and those that each needs beyond its points
MIDDLE = 0.2  # a patch is filled if a point is this near its middle, as a share of its size,
COVERED = 0.7  # or if it has this share of the points in a full one


def quarters() -> np.ndarray:
    """Many points of the square from -1 to 1, a quarter at a time, as two rows of numbers."""
    points = np.reshape(np.meshgrid(*[(np.arange(ALONG) + 0.5) / ALONG] * 2), (2, -1))
    return np.hstack([points * np.array(corner)[:, None] for corner in CORNERS])


def side_by_side(canvas: Canvas, limits: Sequence[np.ndarray]) -> list[Plane]:
    """Planes of one scale. The limits of each are its lowest point and its highest."""
    widths, heights = np.transpose([high - low for low, high in limits])
    room = max(canvas.width - (GAP + BORDER + 1) * len(limits) + GAP, 1)
    column = max(widths.sum() / room, heights.max() / CELL_SHAPE / max(canvas.height - 3, 2))
    sizes = [math.ceil(width / column) + BORDER for width in widths]
    spare = max(canvas.width - sum(sizes) - GAP * (len(sizes) - 1), 0) // len(sizes)
    planes, left = [], 0
    for size, each in zip(sizes, limits, strict=True):
        planes.append(Plane(canvas.part(left, 0, size + spare), each, "", least_column=column))
        left += size + spare + GAP
    return planes


def fill_quarters(window: Window, points: np.ndarray) -> None:
    """Fill in where the points of `quarters` have been moved to."""
    width, height = window.area.width, window.area.height
    if not width or not height:
        return
    # The origin is put on the edge of a cell, so that the quarters are of one size.
    across = np.nan_to_num(window.x.share(points[0]) * (width - 1) + 1).clip(0, width - 1)
    split = 1 if Charset.shades or Charset.ascii else 2  # patches to a cell
    down = np.nan_to_num((1 - window.y.share(points[1])) * (height - 1) * split + split - 1)
    patches = down.clip(0, split * height - 1).astype(int) * width + across.astype(int)
    quarters = np.split(patches, len(CORNERS))
    counts = np.array([np.bincount(each, minlength=split * height * width) for each in quarters])
    total = counts.sum(axis=0)
    # In a thin shape half of the patches lie on an edge, so the median would be too low.
    covered = total >= COVERED * quantiles(total[total > 0], 0.75)[0]
    central = (abs(across % 1 - 0.5) < MIDDLE) & (abs(down % 1 - 0.5) < MIDDLE)
    covered[patches[central]] = True
    covered, total = covered.reshape(-1, width), total.reshape(-1, width)
    covered |= _surrounded(total > 0)  # where a bend spreads the points thinly
    _join_up(covered, total)
    _join_up(covered.T, total.T)
    levels = np.where(covered, counts.argmax(axis=0).reshape(-1, width), len(CORNERS))
    window.fill(levels, [*FILLS, None])


def _surrounded(reached: np.ndarray) -> np.ndarray:
    """The patches that points reach, as they do the four beside them. These are not on an edge."""
    around = np.pad(reached, 1)
    above, below = around[:-2, 1:-1], around[2:, 1:-1]
    left, right = around[1:-1, :-2], around[1:-1, 2:]
    return np.asarray(reached & above & below & left & right)


def _join_up(covered: np.ndarray, total: np.ndarray) -> None:
    """Cover the fullest patch of each row that would be a gap, as in a square pressed to a line."""
    rows = np.flatnonzero(covered.any(axis=1))
    for row in range(rows[0], rows[-1]):
        if total[row].any() and not covered[row].any():
            covered[row, total[row].argmax()] = True


def clear_edge(window: Window, point: Sequence[float]) -> None:
    """Make room for a mark. On a half-filled cell it would fill the rest, and make a bump."""
    if (cell := window.cell(*point)) and window.area.at(*cell) in ("▀", "▄"):
        window.area.part(*cell, 1, 1).clear()


@contextmanager
def edges_kept(window: Window) -> Iterator[None]:
    """A line that is drawn meanwhile skips the half-filled cells, where it would make bumps."""
    before = window.area.cells()
    yield
    window.area.paste(
        [old if old[0] in ("▀", "▄") else new for old, new in zip(*rows, strict=True)]
        for rows in zip(before, window.area.cells(), strict=True)
    )
