"""A formula drawn as ground, from the side or from above, and a walk across it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mltui.screens.widgets import fills, strokes
from mltui.screens.widgets.axis import Axis, finite, quantiles
from mltui.screens.widgets.canvas import EMPTY, Canvas, Ink
from mltui.screens.widgets.plot import HERE, without_names
from mltui.screens.widgets.window import CELL_SHAPE, Stroke, Window
from mltui.text import Charset, columns, number, shown, vector

Curve = Callable[[np.ndarray], np.ndarray]
Surface = Callable[[np.ndarray, np.ndarray], np.ndarray]

JOINED = 400  # at least so many of the latest steps are joined by lines
SIGHT = 3.5  # how many columns a walker in fog can see
HAZE = "~ fog ~"
WHY_HAZE = "Fog hides all ground but where you have stood."
GROUND = " .░▒▓█▀▁▂▃▄▅▆▇"  # what a height may be written over
PART_FILLED = frozenset("▁▂▃▄▅▆▇")
CRUST = 2  # rows of ground that are seen in fog
INLAND = 8  # how many columns from the surface a height may be written
FINE_ROWS = 16  # a window this tall is not an 80x24 one, and can afford smoother bands
SAME_HEIGHT = 1e-9  # a share of the map's range; a smaller difference is only rounding error

YOUNG, FAR_TURN = 12, 4  # steps, and columns


class Trail(NamedTuple):
    """Where a run has been, from its start to the present."""

    xs: Sequence[float]
    ys: Sequence[float]
    symbol: str = HERE
    ink: Ink = Ink.STEP
    label: str = ""
    score: str = ""  # how well it is doing, for the key of a race

    @property
    def end(self) -> tuple[float, float]:
        return self.xs[-1], self.ys[-1]


def draw_hillside(window: Window, curve: Curve, visited: ArrayLike | None = None) -> None:
    """The ground from the side. If there is fog, only the parts near `visited` are seen."""
    xs = window.x.spread(window.area.width)
    heights = np.array(curve(xs), dtype=float)
    if visited is not None:
        heights[~_in_sight(window, visited)] = np.nan
    window.area.stand((rows := _in_rows(window, heights)).tolist(), fills.GROUND)
    for column in range(window.area.width) if visited is not None else ():
        # Only the surface is seen. Filled to the foot, a patch would be taken for a bar.
        window.area.part(column, max(window.area.height - int(rows[column]) + CRUST, 0), 1).clear()
    if Charset.shades or Charset.ascii:  # whole cells make too rough an edge
        if visited is None:
            window.function(curve)
        else:
            window.line(xs, heights)


def _in_rows(window: Window, heights: np.ndarray) -> np.ndarray:
    rows = np.clip(window.y.share(heights), -1, 2) * (window.area.height - 1) + 0.5
    return np.asarray(np.nan_to_num(rows))


def resting_on_ground(window: Window, heights: ArrayLike) -> np.ndarray:
    """Heights raised by a third of a row, so that a mark is not sunk in the ground."""
    lifted = np.asarray(heights) + window.y.span / 3 / max(window.area.height - 1, 1)
    return np.asarray(np.where(lifted > window.y.high, heights, lifted))


def explain_fog(window: Window) -> None:
    """Write a line on it in the first corner that is empty."""
    width, height = window.area.width, window.area.height
    for row, column in product((0, height - 1), (0, width - len(WHY_HAZE) - 2)):
        if _write_if_empty(window, column, row, WHY_HAZE):
            break


def draw_haze(window: Window) -> None:
    """Write the word here and there on what is still empty, so that it is not taken for nothing."""
    width, height = window.area.width, window.area.height
    down, across = max(height // 3, 4), max(width // 4, 18)
    for place, row in enumerate(range(1, height, down)):
        for column in range(3 + place % 2 * across // 2, width - len(HAZE), across):
            _write_if_empty(window, column, row, HAZE)


def _write_if_empty(window: Window, column: int, row: int, words: str) -> bool:
    """The words need a gap on each side too, or they would seem to name what they touch."""
    size = len(words) + 2
    if is_empty := window.area.part(column, row, size, 1).cells() == [[EMPTY] * size]:
        window.area.put(column + 1, row, words, Ink.FAINT)
    return is_empty


def draw_caption(window: Window, words: str, in_brief: str) -> None:
    """Write along the bottom of a map or else the top, where that covers only ground."""
    area, ground = window.area, set(shown(GROUND))
    words = words if len(words) < area.width else in_brief
    for row in (area.height - 1, 0):
        if {window.under(column, row) for column in range(len(words) + 1)} <= ground:
            area.part(0, row, len(words) + 1, 1).clear()
            area.line(0, row, words, Ink.FAINT)
            return


def draw_spot_heights(window: Window, surface: Surface) -> None:
    """Write the height of the ground here and there, as a walker's map does."""
    xs, ys = window.grid()
    heights = surface(xs, ys)
    for row in range(0, window.area.height, max((window.area.height - 1) // 4, 2)):
        for column in range(5, window.area.width - 4, 12):
            under = [window.under(column + offset, row) for offset in range(-4, 5)]
            if np.isfinite(heights[row, column]) and set(under) <= set(shown(GROUND)):
                window.area.centre(column, row, number(heights[row, column], 2))


def draw_side_heights(window: Window, curve: Curve) -> None:
    """Write round heights just inside a hillside, each where the ground is that high."""
    area, ground = window.area, set(shown(GROUND))
    heights = curve(window.x.spread(area.width))
    for height in window.y.round_places(6):
        (_, row), words = window.cell(window.x.low, height) or (0, -1), f"f={number(height)}"
        is_higher, size = heights > height, len(words) + 2
        for edge in np.flatnonzero(is_higher[1:] != is_higher[:-1]).tolist():
            # The surface crosses a row over several columns, so go inwards until it is solid.
            ways = (
                range(edge + 1, edge + INLAND)
                if is_higher[edge + 1]
                else range(edge - size, edge - size - INLAND, -1)
            )
            for left in ways:
                under = {window.under(left + n, row) for n in range(size)}
                if under <= ground - PART_FILLED and is_higher[left : left + size].all():
                    area.put(left + 1, row, words, Ink.FAINT)
                    break


def _in_sight(window: Window, visited: ArrayLike) -> np.ndarray:
    places = np.clip(window.x.share(visited), -1, 2) * (window.area.width - 1)
    gaps = np.arange(window.area.width)[:, None] - np.unique_counts(places.round()).values
    return np.asarray((abs(gaps) < SIGHT).any(axis=1))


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
            seen |= np.hypot(across_all - column, CELL_SHAPE * (rows - row)) < SIGHT + 1
        bands = np.where(seen, bands, len(fills.HEIGHT))
    window.fill(bands, [*fills.HEIGHT, None])


@lru_cache(maxsize=4)
def _heights(surface: Surface, x: Axis, y: Axis, width: int, height: int) -> np.ndarray:
    """The lower of each cell's two halves, or a thin valley would fall between the rows."""
    halves = surface(*Window(Canvas(width, height), x, y).grid(halves=True))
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


def draw_trails(window: Window, trails: Sequence[Trail]) -> None:
    window.stamp_together(
        [Stroke(_marks_of(window, each), each.ink, each.symbol) for each in trails]
    )


def _marks_of(window: Window, trail: Trail) -> list[strokes.Mark]:
    """Old steps are dots, and recent ones are joined up."""
    size = window.area.width, window.area.height
    across, up = window.x.share(trail.xs), window.y.share(trail.ys)
    first = max(0, len(across) // JOINED - 1) * JOINED
    old = strokes.scatter(across[:first], up[:first], *size)
    return [*old, *strokes.path(*_without_flights(across[first:], up[first:]), *size)]


def _inside(across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """Whether each place is in the window, given its shares of the two axes."""
    return np.asarray((abs(across - 0.5) <= 0.5) & (abs(up - 0.5) <= 0.5))


def _without_flights(across: np.ndarray, up: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Break a path between two places that are both outside, or it would look like an axis."""
    outside = ~_inside(across, up)
    breaks = np.flatnonzero(outside[:-1] & outside[1:]) + 1
    return np.insert(across, breaks, np.nan), np.insert(up, breaks, np.nan)


@np.errstate(all="ignore")
def turns_of(window: Window, trail: Trail) -> list[int]:
    """The steps at which a young path turned back across the map, and so covered itself."""
    moves = np.diff(window.x.share(trail.xs[:YOUNG])) * window.area.width
    is_turn = (moves[:-1] * moves[1:] < 0) & (abs(moves[1:]) >= FAR_TURN)
    return (np.flatnonzero(is_turn) + 1).tolist()


def since_entering(window: Window, trail: Trail) -> Trail:
    """The end of a path that stays in a window. Scraps of the rest would seem to be other paths."""
    inside = _inside(window.x.share(trail.xs), window.y.share(trail.ys))
    first = np.flatnonzero(~inside[:-1]).max(initial=0)
    return trail._replace(xs=trail.xs[first:], ys=trail.ys[first:])


def draw_rivals(window: Window, trails: Sequence[Trail], walker: tuple[float, float]) -> None:
    """Where each kept run has got to. None of them hides another, or the walker."""
    ends = [(*trail.end, trail.symbol, trail.ink) for trail in trails]
    for x, y, symbol, ink in ends:
        window.pointer(x, y, f"{symbol} is off the map", ink)
    window.runners([(*walker, HERE, Ink.HERE), *ends])


def name_the_runs(title: Canvas, trails: Sequence[Trail]) -> None:
    """Share a row out among the runs of a race, with each one's symbol, label and score."""
    if sum(columns(trail.label + trail.score) + 4 for trail in trails) > title.width:
        trails = [each._replace(label=without_names(each.label)) for each in trails]
    scored = [each._replace(label=each.label + each.score) for each in trails]
    if sum(columns(trail.label) + 4 for trail in scored) - 2 <= title.width:
        trails = scored
    # It stands a little apart from the name of the axis, if there is room.
    x = min(max(title.width + 2 - sum(columns(trail.label) + 4 for trail in trails), 0), 4)
    for place, trail in enumerate(trails):
        later = sum(columns(each.label) + 4 for each in trails[place + 1 :])
        room = max(title.width - x - later, (title.width - x) // (len(trails) - place) - 2)
        part = title.part(x, 0, room)
        part.put(0, 0, trail.symbol, Ink.HERE if trail.symbol == HERE else trail.ink)
        x += part.line(2, 0, trail.label, trail.ink) + 2


def describe_trail(trail: Trail, names: Sequence[str]) -> str:
    """The first place and the last few, in a sentence."""
    places = [vector(place) for place in zip(trail.xs, trail.ys, strict=True)]
    some = places if len(places) <= 5 else [places[0], "…", *places[-3:]]
    return f"The path in ({', '.join(names)}) is {', '.join(some)}."


def describe_heights(name: str, curve: Curve, places: np.ndarray) -> str:
    """A side view, in a sentence."""
    pairs = zip(places, curve(places), strict=True)
    heights = ", ".join(f"{number(height, 3)} at {number(place, 3)}" for place, height in pairs)
    return f"From left to right, the height of the {name} is {heights}."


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
