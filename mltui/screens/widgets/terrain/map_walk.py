"""A walk over a map, seen from above."""

from dataclasses import replace

import numpy as np

from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.inset import around, draw_inset
from mltui.screens.widgets.plot import HERE, Plot
from mltui.screens.widgets.terrain.bands import (
    Surface,
    draw_bands,
    draw_caption,
    draw_scale,
    draw_scale_in_a_corner,
    draw_spot_heights,
    scale_columns,
)
from mltui.screens.widgets.terrain.fog import draw_haze, explain_fog
from mltui.screens.widgets.terrain.trails import (
    YOUNG,
    Trail,
    draw_trails,
    footprint,
    is_lettered,
    name_the_runs,
    since_entering,
    swings_of,
)
from mltui.screens.widgets.terrain.walk import Walk
from mltui.screens.widgets.window import Window
from mltui.text import Charset, vector

DOWNHILL = range(2, 7)  # columns in the arrow that shows the way down
LEVEL = 100  # ground is level if it soon rises by so many times what its slope falls in a column
WIDEST_BOX = 1 / 32  # of the map, to each side; a box that held more would hardly magnify
FEW_SWINGS = 2  # so few can still be followed as a line
SWINGS = "It swung to and fro. The digits on the map count its steps."
SWINGS_IN_BRIEF = "Digits count the steps."
LETTERS = "A small letter marks an earlier step of that run."
LETTERS_IN_BRIEF = "a: earlier steps of A"
LEFT, LEAPT = "The walk is now off the map", "It leapt right over the map"


class MapWalk(Walk):
    key_columns = 38

    def draw(self, plot: Plot, surface: Surface) -> None:
        self._draw_in(plot, surface, plot)
        # A runaway has only its pointers, since a box would show nothing but high ground.
        wanted = self._wants_inset(plot) and plot.cell(*self.before)
        axes = self._round_step(plot) if wanted else None
        if axes and (inset := draw_inset(plot, *axes, self._landmarks(), self._beginning)):
            replace(self, trail=since_entering(inset, self.trail))._draw_in(inset, surface, plot)
        self._name_bottom(plot)
        self._at_the_edges(plot)._point_outside(plot, "", "")
        if self.shows("path") and len(self.trail.xs) > 1:
            self._name_footprints(plot)
        if not plot.cell(*self.trail.end):
            words = LEAPT if self._leaps_over(plot) else LEFT
            draw_caption(plot, f"{words}. It is at {vector(self.trail.end, 3)}.", f"{words}.")
        if self.fog:
            explain_fog(plot)
            draw_haze(plot)
        if self.has_heights:
            draw_spot_heights(plot, surface)

    def _draw_in(self, window: Window, surface: Surface, whole: Window) -> None:
        has_downhill = self.shows("slope") and bool(self.fog)
        draw_bands(window, surface, self.fog, whole)
        if self.shows("path"):
            # The swings of a run that has left would cover the paths of the others.
            trails = [trail for trail in self.rivals if window.cell(*trail.end)]
            own = self._own_trail
            # In ASCII, lines that double back twice cannot be told apart.
            few = 1 if Charset.ascii else FEW_SWINGS
            if window is whole and (swings := self._swings_in(whole)) > few:
                # Swings are numbered instead. The last is drawn too, unless it would hide an arrow.
                first = min(swings + 1, len(own.xs) - (1 if has_downhill else 2))
                own = own._replace(xs=own.xs[first:], ys=own.ys[first:])
            # A leap has only its two pointers. A line would seem to visit the bottom on its way.
            draw_trails(window, trails if self._leaps_over(window) else [own, *trails])
        self._marks(window, with_heading=not has_downhill)  # two arrows would be one too many
        if has_downhill:
            self._draw_downhill(window, surface)

    @property
    def _own_trail(self) -> Trail:
        """In a race it has the walker's colour, since the usual one is too like a rival's."""
        return self.trail._replace(ink=Ink.HERE) if self.rivals else self.trail

    def _at_the_edges(self, window: Window) -> "MapWalk":
        """The last step alone, with any end that is far outside brought in to the edge."""
        before, (x, y) = (window.towards(*at) for at in self._last_two)
        trail = self.trail._replace(xs=[*self.trail.xs[-2:-1], x], ys=[*self.trail.ys[-2:-1], y])
        return replace(self, before=before, trail=trail)

    def _swings_in(self, window: Window) -> int:
        """In a race digits would have no owner, and off the map they could not be seen."""
        in_view = all(map(window.cell, self.trail.xs[:3], self.trail.ys[:3]))
        return swings_of(window, self.trail) if in_view and not self.rivals else 0

    def _name_footprints(self, plot: Plot) -> None:
        """Mark the start, and number the first places of a path that swings."""
        start, *landings = self._beginning
        taken = [plot.cell(*at) for at in (*self._last_two, *self._landmarks()[2:])]
        is_marked = plot.cell(*start) in taken or plot.mark_if_free(*start, footprint(), Ink.STEP)
        if (swings := self._swings_in(plot)) > FEW_SWINGS:
            for step, place in enumerate(landings[: min(swings, 9)], 1):
                plot.mark_if_free(*place, str(step), Ink.STEP)
            draw_caption(plot, SWINGS, SWINGS_IN_BRIEF)
        elif swings and plot.cell(*landings[0]) not in taken:
            plot.marks(*landings[0], footprint(), Ink.STEP)
            plot.name_above(*landings[0], "step 1", Ink.STEP)
        if is_marked:
            plot.label(*start, "start", Ink.STEP)

    @np.errstate(all="ignore")
    def _draw_downhill(self, window: Window, surface: Surface) -> None:
        """An arrow against the gradient. Only its way matters, so it ends before any climb."""
        here, downhill = np.array(self.trail.end), -np.array(self.gradient)
        spans = np.array([window.x.span, window.y.span])
        way = downhill / abs(downhill / spans).max()
        if np.isfinite(way).all() and window.cell(*here):
            column = way / window.cells_between(here.tolist(), (here + way).tolist())
            # With no braille a shaft would be a knot of scraps, so the arrow is only a head.
            lengths = DOWNHILL[:1] if Charset.ascii or Charset.blocks else DOWNHILL
            tips = [(here + n * column).tolist() for n in lengths]
            tips = [each for each in tips if window.cell(*each)] or [here.tolist()]
            rises = surface(*np.transpose(tips)) - surface(*here[:, None])
            if rises.min() > LEVEL * (downhill @ column):
                window.label(*self.trail.end, "level here", Ink.HERE)
                return
            tip = tips[rises.argmin()]
            draw = window.arrow if lengths is DOWNHILL else window.arrowhead
            draw(self.trail.end, tip, Ink.HERE)
            window.marks(*self.trail.end, HERE, Ink.HERE)
            window.label(tip[0], tip[1], "downhill from here", Ink.HERE, level=True)

    @property
    def _beginning(self) -> list[tuple[float, float]]:
        """The path's first places. What keeps clear of only these stays put as the path grows."""
        return list(zip(self.trail.xs[:YOUNG], self.trail.ys[:YOUNG], strict=True))

    @np.errstate(all="ignore")
    def _round_step(self, plot: Plot) -> tuple[Axis, Axis] | None:
        """Axes for the last few steps, on a coarse grid so that they seldom have to move."""
        now, spans = np.array(self.trail.end), np.array([plot.x.span, plot.y.span])
        share = (abs(now - self.before) / spans).max()
        reach = spans * min(2.0 ** np.ceil(np.log2(2.5 * share)), WIDEST_BOX)
        middle = np.round((now + self.before) / 2 / reach) * reach
        x, y = (around(at - far, at + far, 0) for at, far in zip(middle, reach, strict=True))
        return (x, y) if x and y else None

    def draw_key(self, plot: Plot, height: str, marks: bool = True) -> None:
        """Say what the bands mean, and name the runs of a race or else the marks."""
        if self.rivals:
            name_the_runs(plot.title, [self._own_trail, *self.rivals])
            if any(map(is_lettered, self.rivals)) and self.shows("path"):
                draw_caption(plot, LETTERS, LETTERS_IN_BRIEF)
            draw_scale_in_a_corner(plot, height)
            return
        plot.title = plot.title.part(0, 0, plot.title.width - 1)  # a gap before what follows
        if (left := plot.title.width - scale_columns(height)) >= 0:
            draw_scale(plot.title.part(left, 0), height)
            plot.title = plot.title.part(0, 0, left - 2)
        if marks:
            plot.key(*self._key_to_marks(plot))
