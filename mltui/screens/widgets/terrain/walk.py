"""What the two pictures of walking downhill have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.inset import is_hard_to_see
from mltui.screens.widgets.plot import BEFORE, GOAL, HERE, Plot, if_seen
from mltui.screens.widgets.terrain.trails import PlotPoint, Trail, draw_rivals
from mltui.screens.widgets.window import Window

WALK_LAYERS = ("ground", "path", "slope", "goal", "zoom")  # with no ground, there is fog
ARRIVED = 0.05  # columns from the bottom
ROOM_FOR_AN_ARROW = 4  # columns; in a shorter move it would crowd the two marks


@dataclass
class Walk:
    """A run on its ground. From the side a point is (place, height), and from above (x, y)."""

    trail: Trail
    before: PlotPoint
    gradient: Sequence[float]  # of the ground underfoot
    bottom: PlotPoint | None
    rivals: Sequence[Trail]
    shows: Callable[[str], bool]  # whether a layer is wanted
    fog: Trail | None = None  # the only places round which the ground can be seen
    about: tuple[str, str] = "", ""  # patterns for the numbers of the last place, and of this one
    has_heights: bool = False  # whether they are written on the ground

    key_columns: ClassVar[int]  # the room that its key needs

    def lose_in_fog(self, visited: Trail) -> None:
        """Fog hides the other runs too."""
        self.fog, self.rivals = visited, []

    @property
    def _last_two(self) -> tuple[PlotPoint, PlotPoint]:
        return self.before, self.trail.end

    @property
    def _shows_ghost(self) -> bool:
        """In a race the trails say enough, and a ghost would be taken for another runner."""
        return self.shows("path") and not self.rivals

    @property
    def _shows_bottom(self) -> bool:
        return self.shows("goal") and not self.fog

    def _has_left(self, window: Window) -> bool:
        """Whether the last step both began and ended outside."""
        return not any(window.cell(*at) for at in self._last_two)

    def _leaps_over(self, window: Window) -> bool:
        """Whether the last step went from beyond one edge to beyond the opposite one."""
        before, now = (window.in_cells(*at) for at in self._last_two)
        last = window.area.width - 1, window.area.height - 1
        return bool(((np.minimum(before, now) < 0) & (np.maximum(before, now) > last)).any())

    def _wants_inset(self, plot: Plot) -> bool:
        alone = not (self.rivals or self.fog)
        return alone and self.shows("zoom") and is_hard_to_see(plot, *self._last_two)

    def _landmarks(self) -> list[PlotPoint]:
        points = [(self.trail.xs[0], self.trail.ys[0]), self.trail.end]
        return [*points, self.bottom] if self.bottom else points

    def _marks(self, window: Window, with_heading: bool = True) -> None:
        """The bottom, the rivals, the last place as a ghost, the move's arrowhead, the walker."""
        if self.bottom and self._shows_bottom:
            window.marks(*self.bottom, GOAL, Ink.GOAL)
        draw_rivals(window, self.rivals, self.trail.end)
        if self._shows_ghost:
            if with_heading and window.cells_between(*self._last_two) >= ROOM_FOR_AN_ARROW:
                window.heading(*self._last_two)
            window.marks(*self.before, BEFORE, Ink.STEP)
        window.marks(*self.trail.end, HERE, Ink.HERE)
        window.tag_point(*self.before, self.about[0])
        window.tag_point(*self.trail.end, self.about[1])

    def _point_outside(self, plot: Plot, before: str, now: str) -> None:
        """Point to each end of the last step that is outside. The words say where it is."""
        if self._shows_ghost and (plot.cell(*self.trail.end) or self._leaps_over(plot)):
            plot.pointer(*self.before, f"before{before}", Ink.STEP)
        plot.pointer(*self.trail.end, f"now{now}")

    def _name_bottom(self, plot: Plot) -> None:
        if not (self.bottom and self._shows_bottom and (cell := plot.cell(*self.bottom))):
            return
        (column, row), words = cell, "bottom"
        if cell == plot.cell(*self.trail.end):  # the walker hides its mark
            has_arrived = plot.cells_between(self.bottom, self.trail.end) < ARRIVED
            words = "at the bottom" if has_arrived else "near the bottom"
        if self.rivals:  # beside a rival's letter, the word would read as a phrase: "A bottom"
            plot.name_above(*self.bottom, words, Ink.GOAL)
        elif row and not self._is_near(plot, column, row - 1):
            plot.area.centre(column, row - 1, words, Ink.GOAL)  # where it can stay put
        else:
            plot.label(*self.bottom, words, Ink.GOAL)

    def _is_near(self, plot: Plot, column: int, row: int) -> bool:
        """Whether a word about this cell would cover the walker, its ghost or the inset."""
        if plot.inset and not (plot.under(column - 3, row) and plot.under(column + 3, row)):
            return True
        cells = filter(None, [plot.cell(*self.before), plot.cell(*self.trail.end)])
        return any(y == row and abs(x - column) <= 4 for x, y in cells)

    def _key_to_marks(self, plot: Plot) -> list[tuple[str, str, Ink]]:
        keys = [if_seen(plot.has_mark(HERE), HERE, "now", Ink.HERE)]
        if self.shows("path"):
            # It is there from the start, since the first step has no bytes to spare for it.
            seen = plot.has_mark(BEFORE) or len(self.trail.xs) == 1
            keys.insert(0, if_seen(seen, BEFORE, "before", Ink.STEP))
        return keys
