"""Lines in braille dots: two across a cell and four down. plotext draws readings over time.

plotext clips nothing, and is slow or fails on numbers far outside its window. So everything is
cut to the window here, and plotext is only ever given whole dots inside it. The canvas
turns the braille into blocks or ASCII where that is the look.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from mltui.glyphs import BRAILLE, BRAILLE_BITS, in_ascii
from mltui.text import Charset

Dots = tuple[tuple[int, int], ...]
Mark = tuple[int, int, str]  # column, row, character

# The stroke for a move of so many columns across and rows up.
STROKES = {
    (-1, 1): "\\",  (0, 1): "│",  (1, 1): "/",
    (-1, 0): "─",                  (1, 0): "─",
    (-1, -1): "/",  (0, -1): "│", (1, -1): "\\",
}  # fmt: skip


def line(across: np.ndarray, up: np.ndarray, width: int, height: int) -> tuple[Mark, ...]:
    """Join points given as shares of the window. The line breaks where one is not finite."""
    return _braille(*_along(across, up, width, height, 2, 4), width, height)


def band(across: np.ndarray, up: np.ndarray, width: int, height: int) -> tuple[Mark, ...]:
    """A heavier line, in half blocks."""
    if Charset.ascii:
        return line(across, up, width, height)
    columns, rows = _along(across, up, width, height, 1, 2)
    cells = np.zeros((height, width), dtype=int)
    np.bitwise_or.at(cells, (height - 1 - rows // 2, columns), 1 + rows % 2)
    return tuple((x, y, " ▄▀█"[cells[y, x]]) for y, x in np.argwhere(cells).tolist())


def path(across: np.ndarray, up: np.ndarray, width: int, height: int) -> tuple[Mark, ...]:
    """A thin line in every look. With no braille, each cell has a stroke towards the next."""
    if not (Charset.ascii or Charset.blocks):
        return line(across, up, width, height)
    cells = np.column_stack(_along(across, up, width, height, 1, 1))
    moves = map(tuple, np.diff(cells, axis=0).tolist())
    pairs = zip(cells.tolist(), moves, strict=False)
    strokes = {(x, height - 1 - y): STROKES[move] for (x, y), move in pairs if move in STROKES}
    return tuple((x, y, stroke) for (x, y), stroke in strokes.items())


def _along(
    across: np.ndarray, up: np.ndarray, width: int, height: int, per_column: int, per_row: int
) -> tuple[np.ndarray, np.ndarray]:
    """Every dot on the way from each point to the next, counted from the bottom left."""
    points = np.column_stack([across, up])
    cells, dots = np.array([width, height]), np.array([per_column, per_row])
    starts, ends = (
        dots * (np.clip(each, 0, 1) * (cells - 1) + 0.5) for each in _clip(points[:-1], points[1:])
    )
    lengths = abs(np.floor(ends) - np.floor(starts)).max(axis=1).astype(int)
    segment = np.repeat(np.arange(len(lengths)), lengths + 1)
    gone = np.arange(len(segment)) - np.searchsorted(segment, segment)
    shares = gone / np.maximum(lengths[segment], 1)
    places = (starts[segment] + shares[:, None] * (ends - starts)[segment] + 1e-9).astype(int)
    return places[:, 0], places[:, 1]


def _braille(columns: np.ndarray, ups: np.ndarray, width: int, height: int) -> tuple[Mark, ...]:
    rows, cells = 4 * height - 1 - ups, np.zeros((height, width), dtype=int)
    bits = np.array(BRAILLE_BITS)[columns % 2, rows % 4]
    np.bitwise_or.at(cells, (rows // 4, columns // 2), bits)
    return tuple((x, y, chr(BRAILLE + cells[y, x])) for y, x in np.argwhere(cells).tolist())


def merged(characters: Iterable[str]) -> str:
    """One character of braille with the dots of all these. Each dot is one bit."""
    return chr(reduce(or_, map(ord, characters)))


def series(across: np.ndarray, up: np.ndarray, width: int, height: int) -> tuple[Mark, ...]:
    """Like `line`, for a reading over time."""
    points = np.column_stack([across, up])
    starts, ends = (_dots(each, width, height) for each in _clip(points[:-1], points[1:]))
    paths: list[list[tuple[int, int]]] = []
    for start, end in dict.fromkeys(zip(starts, ends, strict=True)):  # a bounce is drawn once
        if not paths or paths[-1][-1] != start:
            paths.append([start])
        if end != start:
            paths[-1].append(end)
    return _draw(tuple(map(tuple, paths)), height)


def scatter(across: np.ndarray, up: np.ndarray, width: int, height: int) -> tuple[Mark, ...]:
    """Single dots, of which there may be thousands."""
    seen = (abs(across - 0.5) <= 0.5) & (abs(up - 0.5) <= 0.5)
    marks = _braille(dot(across[seen], width, 2), dot(up[seen], height, 4), width, height)
    look = in_ascii if Charset.ascii or Charset.blocks else str  # half blocks would hide a path
    return tuple((x, y, look(character)) for x, y, character in marks)


@np.errstate(all="ignore")
def _clip(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The parts of these segments that are inside the unit square (Liang and Barsky)."""
    # Measure from the nearer end, which a far one would swamp with rounding error.
    flip = (abs(starts).max(axis=1) > abs(ends).max(axis=1))[:, None]
    near, far = np.where(flip, ends, starts), np.where(flip, starts, ends)
    way = far - near
    edges = (-1e-9 - near) / way, (1 + 1e-9 - near) / way
    enter = np.minimum(*edges).max(axis=1, initial=0, keepdims=True)
    leave = np.maximum(*edges).min(axis=1, initial=1, keepdims=True)
    seen = (enter <= leave)[:, 0] & np.isfinite(way).all(axis=1)
    near, far = near + enter * way, near + leave * way
    return np.where(flip, far, near)[seen], np.where(flip, near, far)[seen]


def dot(share: np.ndarray, cells: int, per_cell: int) -> np.ndarray:
    """The dot at a share of the window. The ends fall mid-cell, in line with their ticks."""
    return np.asarray(per_cell * (np.clip(share, 0, 1) * (cells - 1) + 0.5), dtype=int)


def _dots(points: np.ndarray, width: int, height: int) -> Dots:
    columns, rows = dot(points[:, 0], width, 2), dot(points[:, 1], height, 4)
    return tuple(zip(columns.tolist(), rows.tolist(), strict=True))


@lru_cache(maxsize=16)
def _draw(paths: tuple[Dots, ...], height: int) -> tuple[Mark, ...]:
    if not paths:
        return ()
    import plotext  # slow to load, and some screens open with no curve

    # plotext's time goes by area, so it is given only the cells that the curve reaches.
    xs, ys = zip(*(point for path in paths for point in path), strict=True)
    left, right, bottom, top = min(xs) // 2, max(xs) // 2 + 1, min(ys) // 4, max(ys) // 4 + 1
    plotext.clear_data()
    plotext.limit_size(False, False)
    plotext.plot_size(right - left, top - bottom)
    plotext.theme("clear")
    plotext.frame(False)
    plotext.xticks([])
    plotext.yticks([])
    plotext.xlim(2 * left, 2 * right - 1)
    plotext.ylim(4 * bottom, 4 * top - 1)
    for path in paths:
        draw = plotext.plot if len(path) > 1 else plotext.scatter
        draw(*map(list, zip(*path, strict=True)), marker="braille")
    return tuple(
        (column, row, character)
        for row, text in enumerate(plotext.uncolorize(plotext.build()).splitlines(), height - top)
        for column, character in enumerate(text, left)
        if character != " "
    )
