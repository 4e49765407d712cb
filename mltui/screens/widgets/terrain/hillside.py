"""The ground from the side."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mltui.screens.widgets import fills, strokes
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.terrain.fog import SIGHT
from mltui.screens.widgets.window import Window
from mltui.text import Charset, number, shown

Curve = Callable[[np.ndarray], np.ndarray]

INLAND = 8  # how many columns from the surface a height may be written
LIFTS, MOSTLY = (0, 1 / 4, 1 / 2), 0.75  # rows that a tangent may be raised, until this much shows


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


def draw_move(window: Window, xs: ArrayLike, ys: ArrayLike) -> None:
    """A step. On coarse ground it is of single dots, so as not to be taken for the tangent."""
    marks = window.line_marks(xs, ys)
    if _is_coarse():
        marks = _in_the_air(window, _as_dots(marks))
    window.stamp(marks, Ink.STEP)


def draw_tangent(window: Window, xs: np.ndarray, ys: np.ndarray) -> bool:
    """Returns whether it was drawn. It must not dig into coarse ground, so there it is raised.

    If most of it is sunk even so, it is left out: the rest would be only stray dots.
    """
    if not _is_coarse():
        window.line(xs, ys, Ink.HERE)
        return True
    for lift in LIFTS:
        marks = window.line_marks(xs, ys + lift * _one_row(window))
        if len(clear := _in_the_air(window, marks)) > MOSTLY * len(marks):
            window.stamp(_as_dots(clear) if Charset.blocks else clear, Ink.HERE)
            return True
    return False


def _one_row(window: Window) -> float:
    return window.y.span / max(window.area.height - 1, 1)


def _as_dots(marks: Sequence[strokes.Mark]) -> list[strokes.Mark]:
    return [(column, row, "·") for column, row, _ in marks]


def _is_coarse() -> bool:
    """Whether the ground's top is drawn in whole or half cells."""
    return Charset.blocks or Charset.shades


def _in_the_air(window: Window, marks: Sequence[strokes.Mark]) -> list[strokes.Mark]:
    return [mark for mark in marks if window.area.at(*mark[:2]) in (" ", "·")]


def resting_on_ground(window: Window, heights: ArrayLike) -> np.ndarray:
    """Heights raised by a third of a row, so that a mark is not sunk in the ground."""
    lifted = np.asarray(heights) + _one_row(window) / 3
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
