"""The paths of runs over the ground, and the key to a race."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mltui.screens.widgets import strokes
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import HERE, without_names
from mltui.screens.widgets.window import Stroke, Window
from mltui.text import Charset, columns, vector

PlotPoint = tuple[float, float]

JOINED = 400  # at least so many of the latest steps are joined by lines
YOUNG, MOST_SWINGS = 12, 100  # steps
STRIDE = 3  # columns; marks that are nearer than this run together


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


def footprint() -> str:
    """In ASCII a bullet is a dash, which would be lost in the line of the ground."""
    return "+" if Charset.ascii else "•"


def draw_trails(window: Window, trails: Sequence[Trail]) -> None:
    joined = [each for each in trails if not is_lettered(each)]
    window.stamp_together(lines := [Stroke(_marks_of(window, each), each.ink) for each in joined])
    for each in filter(is_lettered, trails):
        window.marks(*_clear_of(window, each, lines), each.symbol.lower(), each.ink)


def _clear_of(window: Window, trail: Trail, lines: list[Stroke]) -> tuple[np.ndarray, np.ndarray]:
    """The places of a trail that are clear of these lines. Beside one they would be a clump."""
    busy = {(x + n, y) for line in lines for x, y, _ in line.marks for n in (-1, 0, 1)}
    xs, ys = np.array(trail.xs[-JOINED:]), np.array(trail.ys[-JOINED:])
    is_clear = [window.cell(x, y) not in busy for x, y in zip(xs, ys, strict=True)]
    return xs[is_clear], ys[is_clear]


def is_lettered(trail: Trail) -> bool:
    """Without both braille and colour, lines would tangle, so a rival's steps are its letter."""
    return trail.symbol.isalpha() and (Charset.ascii or Charset.blocks or Charset.shades)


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
def swings_of(window: Window, trail: Trail) -> int:
    """For how many steps, from its start, a path went to and fro and so would cover itself."""
    moves = np.diff(window.x.share(trail.xs[:MOST_SWINGS])) * window.area.width
    is_swing = (moves[:-1] * moves[1:] < 0) & (abs(moves[1:]) >= STRIDE)
    return int(is_swing.cumprod().sum())


def spaced_out(window: Window, trail: Trail) -> tuple[np.ndarray, np.ndarray]:
    """The first place in each stretch of a few columns. A solid row of marks would seem a line."""
    stretches = np.nan_to_num(window.x.share(trail.xs)).clip(-1, 2) * window.area.width // STRIDE
    _, firsts = np.unique(stretches, return_index=True)
    return np.take(trail.xs, firsts), np.take(trail.ys, firsts)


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
