"""A walk over a hillside, seen from the side."""

from dataclasses import dataclass, replace

import numpy as np

from mltui.screens.widgets.axis import Axis, finite
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.inset import around, draw_inset
from mltui.screens.widgets.plot import GOAL, Plot, if_seen
from mltui.screens.widgets.terrain.fog import draw_haze, explain_fog
from mltui.screens.widgets.terrain.hillside import (
    Curve,
    draw_hillside,
    draw_move,
    draw_side_heights,
    draw_tangent,
    resting_on_ground,
)
from mltui.screens.widgets.terrain.trails import (
    PlotPoint,
    Trail,
    footprint,
    name_the_runs,
    spaced_out,
)
from mltui.screens.widgets.terrain.walk import Walk
from mltui.screens.widgets.window import Window
from mltui.text import Charset, number

TILT = 0.09  # how far the line of the slope reaches each way, as a share of the window
LONG_MOVE = 6  # columns; a shorter one needs no line to join its ends
WILD = 20  # steps; by then a runaway's numbers are long, and leave no bytes for its move's line
HEADROOM = 1.6  # times the walk's height, which leaves the top row free for words
CROWDED = 10  # columns; so near the walker, the bottom's name would seem to be the walker's


@dataclass
class SideWalk(Walk):
    axes_move: bool = False  # then there are no bytes to spare for a tangent, or for haze
    _tangent_seen: bool = False  # for the key

    key_columns = 50

    def grow_in_fog(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        """In fog there is nothing to see but the walk, so a side view grows to hold it."""
        xs, ys = self.trail.xs, self.trail.ys
        if not self.fog or (x.holding(xs), y.holding(ys)) == (x, y):
            return x, y
        self.axes_move = True
        wider = x.holding(xs)
        if wider.low < x.low and x.high < wider.high:  # it swings, so the middle had best stay put
            times = 2 * abs(finite(x.share(xs)) - 0.5).max()
            wider = x.at_least(x.span * 2 ** np.ceil(np.log2(times)))
        return wider, y.holding([HEADROOM * height for height in ys])

    def draw(self, plot: Plot, curve: Curve, name: str) -> None:
        x, height = self.trail.end
        self._draw_in(plot, curve, tangent=self._has_tangent(plot))
        if self._wants_inset(plot) and (across := self._across_step()):
            heights = curve(across.spread(21))
            up = around(heights.min(), heights.max(), 0.1)
            if up and (inset := draw_inset(plot, across, up, self._landmarks(), curve)):
                self._draw_in(inset, curve)
        self._point_outside(plot, *(f": {name} = {number(at[0])}" for at in self._last_two))
        resting = self._resting(plot)
        crowded = self.bottom and plot.cells_between(self.bottom, (x, height)) < CROWDED
        if self.rivals or not crowded:
            resting._name_bottom(plot)
        if self.shows("slope") and plot.cell(x, height):
            # After a step, the working has the slope of the place before.
            when = "now" if len(self.trail.xs) > 1 else "here"
            slope = f"slope {when} {number(self.gradient[0], 3)}"
            plot.label(*resting.trail.end, slope, Ink.HERE)
        if self.fog:
            explain_fog(plot)
            self._name_ground(plot)
        if self.fog and not self.axes_move:
            draw_haze(plot)
        if self.has_heights:
            draw_side_heights(plot, curve)

    def _draw_in(self, window: Window, curve: Curve, tangent: bool = False) -> None:
        draw_hillside(window, curve, self.fog.xs if self.fog else None)
        walk = self._resting(window)
        if self.shows("path"):
            for trail in (*walk.rivals, walk.fog or walk.trail):
                window.marks(*spaced_out(window, trail), footprint(), trail.ink)
            is_wild = self._has_left(window) or (self.axes_move and len(self.trail.xs) > WILD)
            if window.cells_between(*walk._last_two) >= LONG_MOVE and not is_wild:
                xs, ys = zip(*walk._last_two, strict=True)
                draw_move(window, xs, ys)
        if tangent:
            self._tangent_seen = draw_tangent(window, *walk._tangent(window))
        walk._marks(window)

    def _name_ground(self, plot: Plot) -> None:
        """In fog, the first patch might be taken for a bar."""
        cell, row = plot.cell(self.trail.xs[0], self.trail.ys[0]), plot.area.height - 2
        if cell and cell[1] + 1 < row:
            plot.area.centre(cell[0], row, "ground", Ink.FAINT)

    def _has_tangent(self, window: Window) -> bool:
        return self.shows("slope") and not self.axes_move and bool(window.cell(*self.trail.end))

    def _tangent(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        return window.through(*self.trail.end, self.gradient[0], TILT / 2 if self.fog else TILT)

    def _resting(self, window: Window) -> "SideWalk":
        """This walk with its marks sitting on the hillside, where many would be sunk in it."""

        def point(place: PlotPoint) -> PlotPoint:
            return place[0], resting_on_ground(window, place[1]).item()

        def trail(each: Trail) -> Trail:
            return each._replace(ys=resting_on_ground(window, each.ys).tolist())

        return replace(
            self,
            trail=trail(self.trail),
            before=point(self.before),
            bottom=point(self.bottom) if self.bottom else None,
            rivals=[trail(each) for each in self.rivals],
            fog=trail(self.fog) if self.fog else None,
        )

    def _across_step(self) -> Axis | None:
        """An axis for the last step. It is centred on the bottom, if that is a few steps away."""
        one, other = self.before[0], self.trail.end[0]
        if self.bottom:
            reach = max(abs(one - self.bottom[0]), abs(other - self.bottom[0]))
            if reach < 3 * abs(one - other):
                return around(self.bottom[0] - reach, self.bottom[0] + reach, 0.15)
        return around(one, other, 1)

    def draw_key(self, plot: Plot) -> None:
        """Name the runs of a race, or else say what the marks mean."""
        if self.rivals:
            name_the_runs(plot.title, [self.trail, *self.rivals])
            return
        keys = self._key_to_marks(plot)
        if self.shows("path"):
            keys.insert(0, if_seen(plot.has_mark(footprint()), footprint(), "earlier", Ink.STEP))
        if self.bottom and self._shows_bottom:
            keys.append(if_seen(plot.has_mark(GOAL), GOAL, "bottom", Ink.GOAL))
        # The slope has a label of its own, so it is the first to be left out.
        if self.shows("slope") and not self.axes_move:
            sample = "··" if Charset.blocks else "⠒⠒"
            keys.append(if_seen(self._tangent_seen, sample, "slope", Ink.HERE))
        plot.title = plot.title.part(0, 0, plot.title.width - 1)  # a gap before what follows
        plot.key(*keys)
