"""Fog, which lifts only round the places where a walker has stood."""

from collections.abc import Sequence
from itertools import product

from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import EMPTY, Ink
from mltui.screens.widgets.terrain.trails import PlotPoint, Trail
from mltui.screens.widgets.window import Window

SIGHT = 3.5  # how many columns a walker in fog can see
SIGHT_ON_A_MAP = 6.5  # any less, and the path would cover most of what can be seen
HAZE = "~ fog ~"
WHY_HAZE = "Fog hides all ground but where you have stood."


class Footprints:
    """Remembers each place that has been stood on in fog, even once the start has been moved."""

    def __init__(self) -> None:
        self._ground: object = None
        self._places: dict[PlotPoint, None] = {}

    def after(self, ground: object, trail: Trail, walked: Sequence[Sequence[float]]) -> Trail:
        """Every place so far on this ground: the starts of earlier runs, and then this run.

        A student who is choosing each step has `walked` a path, and sees only round that.
        """
        if walked:
            self._ground, self._places = ground, {(each[0], each[1]): None for each in walked}
        if ground != self._ground:
            self._ground, self._places = ground, {}
        self._places[trail.xs[0], trail.ys[0]] = None
        xs, ys = zip(*self._places, strict=True)
        return Trail([*xs, *trail.xs], [*ys, *trail.ys])


def leaning_downhill(axis: Axis, slope: float) -> Axis:
    """Cut most of the uphill half from an axis round the start. The slope has told which it is."""
    cut = 0.35 * axis.span
    return Axis(axis.low, axis.high - cut) if slope > 0 else Axis(axis.low + cut, axis.high)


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
