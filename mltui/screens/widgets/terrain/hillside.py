"""The ground from the side."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.terrain.fog import SIGHT
from mltui.screens.widgets.window import Window
from mltui.text import Charset, number, shown

Curve = Callable[[np.ndarray], np.ndarray]

INLAND = 8  # how many columns from the surface a height may be written


def draw_hillside(window: Window, curve: Curve, visited: ArrayLike | None = None) -> None:
    """The ground from the side. If there is fog, only the parts near `visited` are seen."""
    heights = np.array(curve(window.x.spread(window.area.width)), dtype=float)
    if visited is not None:
        heights[~_in_sight(window, visited)] = np.nan
    window.area.stand(_in_rows(window, heights).tolist(), fills.GROUND)


def _in_rows(window: Window, heights: np.ndarray) -> np.ndarray:
    rows = np.clip(window.y.share(heights), -1, 2) * (window.area.height - 1) + 0.5
    return np.asarray(np.nan_to_num(rows))


def _in_sight(window: Window, visited: ArrayLike) -> np.ndarray:
    places = np.clip(window.x.share(visited), -1, 2) * (window.area.width - 1)
    gaps = np.arange(window.area.width)[:, None] - np.unique_counts(places.round()).values
    return np.asarray((abs(gaps) < SIGHT).any(axis=1))


def draw_along(window: Window, xs: ArrayLike, ys: ArrayLike, ink: Ink) -> None:
    """A thin line that runs near the ground. Where that is coarse, it must not dig a pit in it."""
    marks = window.line_marks(xs, ys)
    if Charset.blocks:
        marks = [(column, row, "·") for column, row, _ in marks]
    if Charset.blocks or Charset.shades:
        marks = [mark for mark in marks if window.area.at(*mark[:2]) == " "]
    window.stamp(marks, ink)


def resting_on_ground(window: Window, heights: ArrayLike) -> np.ndarray:
    """Heights raised by a third of a row, so that a mark is not sunk in the ground."""
    lifted = np.asarray(heights) + window.y.span / 3 / max(window.area.height - 1, 1)
    return np.asarray(np.where(lifted > window.y.high, heights, lifted))


def draw_side_heights(window: Window, curve: Curve) -> None:
    """Write round heights just inside a hillside, each where the ground is that high."""
    area, ground = window.area, set(shown(" " + fills.GROUND.shade))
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
                if under <= ground and is_higher[left : left + size].all():
                    area.put(left + 1, row, words, Ink.FAINT)
                    break


def describe_heights(name: str, curve: Curve, places: np.ndarray) -> str:
    """A side view, in a sentence."""
    pairs = zip(places, curve(places), strict=True)
    heights = ", ".join(f"{number(height, 3)} at {number(place, 3)}" for place, height in pairs)
    return f"From left to right, the height of the {name} is {heights}."
