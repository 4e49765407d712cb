"""A nudge seen from close by: the loss, the chord that measures its slope, and the tangent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mltui.machines.regression import Regression, studies
from mltui.machines.study import Study
from mltui.machines.training import Training
from mltui.screens.regression.fit import margin_for
from mltui.screens.widgets.axis import LIMIT, Axis, finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import BEFORE, HERE, Plot, draw_key, rows_apart
from mltui.screens.widgets.window import Stroke
from mltui.text import number

NAME_COLUMNS = 8  # kept free on the right, for the name at the end of each line
Y_NAME = "rise in loss"
MARGIN = 0.05  # on each side, as a share of the longest nudge
LOST = "No chord: h is", "lost in rounding."
BUNCHED = "All three lines", "lie together."
MERGED = "Loss, chord and", "tangent, as one."
SWAMPED = 1e12  # a weight this many times its nudge leaves under four good digits in the slope
TOGETHER = 0.2  # of the plot's height; lines that end so close cannot be told apart
AS_ONE = 0.001  # and lines so close have one name, since three would only cost bytes
ROOM_FOR_SIDES = 4  # columns; a smaller triangle would only crowd its corners


class Line(NamedTuple):
    name: str
    rises: np.ndarray
    ink: Ink


@dataclass
class Nudge:
    """It is all measured from the weight's own place, so the ● stays put as the run goes on."""

    model: Regression
    state: Training
    shows: Callable[[str], bool]  # whether a layer is wanted

    def __post_init__(self) -> None:
        self.ground = studies.slice_of(self.model, self.state, as_stepped=True)
        self.usual, self.h = studies.usual_nudge(self.model), studies.nudge_of(self.model)
        _, self.chord_slope = studies.nudged(self.model, self.state, self.ground.way, self.h)
        self.rise = self.chord_slope * self.h
        self.is_measured = not self._is_lost(self.h)

    def _is_lost(self, h: float) -> bool:
        """Whether the weight is so much larger than a nudge that adding the two is inexact."""
        return not abs(self.ground.value) < SWAMPED * h

    def _rises(self, nudges: np.ndarray) -> np.ndarray:
        here = self.ground.value
        return np.asarray(self.ground.loss(here + nudges) - self.ground.loss(np.array([here])))

    def _lines(self, nudges: np.ndarray) -> list[Line]:
        """If the nudge is lost, so is every rise, and only the tangent is known."""
        lines = [Line("loss", self._rises(nudges), Ink.PLAIN)] if self.is_measured else []
        if self.shows("slope") or not self.is_measured:
            lines.append(Line("tangent", self.ground.slope * nudges, Ink.HERE))
        if self.shows("chord") and self.is_measured:
            lines.append(Line("chord", self.chord_slope * nudges, Ink.STEP))
        return lines

    @np.errstate(all="ignore")
    def draw(self, canvas: Canvas) -> None:
        longest = max(2 * self.usual, self.h)
        x = Axis(-MARGIN * longest, (1 + MARGIN) * longest)
        lines = self._lines(nudges := np.linspace(0, x.high, 25))
        heights = finite([0, *np.ravel([line.rises for line in lines])])
        y = Axis(heights.min(), heights.max()).at_least(1 / LIMIT)

        room = canvas.part(0, 0, canvas.width - NAME_COLUMNS)
        plot = Plot(room, x, y, "h", Y_NAME, compact=True, margin=margin_for(self.model))
        has_chord = self.shows("chord") and self.is_measured
        if has_chord and not self.shows("table"):
            self._draw_sides(plot)
        plot.stamp_together(
            [Stroke(plot.line_marks(nudges, each.rises), each.ink) for each in lines]
        )
        apart = np.ptp([line.rises[-1] for line in lines]) / plot.y.span if lines[2:] else 1
        are_one = apart < AS_ONE
        if not are_one:
            _name_ends(plot, canvas.part(room.width + 1, 1, height=plot.area.height), lines)
        name = self.ground.name
        keys = [(HERE, f"{name} = {number(self.ground.value)}", Ink.HERE)]
        if has_chord:
            plot.marks(self.h, self.rise, BEFORE, Ink.STEP)
            keys.append((BEFORE, f"{name} + h", Ink.STEP))
            self._write_measures(plot)
        plot.marks(0, 0, HERE, Ink.HERE)
        if not self.is_measured:
            self._write_note(plot, LOST)
        elif apart < TOGETHER:
            self._write_note(plot, MERGED if are_one else BUNCHED)
        draw_key(canvas.part(len(Y_NAME) + 2, 0, canvas.width - len(Y_NAME) - 4), *keys)

    def _write_note(self, plot: Plot, rows: Sequence[str]) -> None:
        """It goes in the right-hand corner that the lines leave free."""
        top = plot.area.height - len(rows) if self.ground.slope > 0 else 0
        for row, words in enumerate(rows, top):
            plot.area.right(row, words, Ink.FAINT)

    def _write_measures(self, plot: Plot) -> None:
        """They go on the left, at the end further from the ●, where no line comes."""
        measures = []
        if not self.shows("table"):
            measures.append(f"h = {number(self.h)}, rise {number(self.rise)}")
        in_the_table = self.shows("table") and not self.model.h  # the usual nudge is its first row
        if self.shows("estimate") and not in_the_table:
            measures.append(f"chord, slope {number(self.chord_slope, 5)}")
        top = plot.area.height - len(measures) if plot.y.share(0) > 0.5 else 0
        for row, words in enumerate(measures, top):
            plot.area.line(1, row, words, Ink.STEP)

    def _draw_sides(self, plot: Plot) -> None:
        """The run and the rise that the chord's slope is worked out from."""
        corner = self.h, 0
        sides = (plot.cells_between(corner, end) for end in [(0, 0), (self.h, self.rise)])
        if min(sides) >= ROOM_FOR_SIDES:
            run = np.linspace(0, self.h, plot.area.width)
            plot.marks(run, np.zeros_like(run), "-", Ink.FAINT)
            plot.upright(self.h, 0, self.rise, Ink.FAINT)

    @np.errstate(all="ignore")
    def table(self) -> Study:
        """The study of nudges, in the picture's words."""
        rows: list[list[Any]] = []
        for h in self.usual / 10.0 ** np.arange(4):
            _, slope = studies.nudged(self.model, self.state, self.ground.way, h)
            rows.append([h, "lost", "in rounding"] if self._is_lost(h) else [h, slope * h, slope])
        title = "As h shrinks, the chord's slope nears the tangent's."
        if self._is_lost(self.usual):
            title, rows = (
                f"Beside so large a {self.ground.name}, a nudge h is too small to add.",
                rows[:1],
            )
        rows.append(["tangent", " ", self.ground.slope])
        notes = ["v and c are w and b, scaled."] if self.ground.name[0] in "vc" else []
        return Study(title, ["h", "rise", "slope = rise/h"], rows, notes, digits=4)

    def describe(self) -> list[str]:
        if not self.is_measured:
            return [" ".join(LOST)]
        lines = []
        if self.shows("chord"):
            lines.append(f"Over a nudge of h = {number(self.h)}, the rise is {number(self.rise)}.")
        if self.shows("estimate"):
            lines.append(f"The chord has a slope of {number(self.chord_slope, 7)}.")
        if self.shows("slope"):
            lines.append(f"The tangent has a slope of {number(self.ground.slope, 7)}.")
        return lines


def _name_ends(plot: Plot, margin: Canvas, lines: list[Line]) -> None:
    """Write each line's name level with its end. Lines that end together get a row each."""
    lines = sorted(lines, key=lambda line: -line.rises[-1])
    ups = [np.nan_to_num(plot.in_cells(plot.x.high, line.rises[-1]))[1] for line in lines]
    levels = [margin.height - 1 - round(up) for up in ups]
    for line, row in zip(lines, rows_apart(levels, margin.height), strict=True):
        margin.put(0, row, line.name, line.ink)
