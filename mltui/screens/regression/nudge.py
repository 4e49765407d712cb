"""A nudge seen from close by: the loss, the chord that measures its slope, and the tangent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mltui.machines.regression import Regression, studies
from mltui.machines.study import Study
from mltui.machines.training import Training
from mltui.screens.widgets.axis import LIMIT, Axis, finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import BEFORE, HERE, Plot, draw_key, rows_apart
from mltui.text import number, round_up

NAME_COLUMNS = 8  # kept free on the right, for the name at the end of each line
Y_NAME = "rise in loss"
MARGIN = 0.05  # on each side, as a share of the longest nudge
SO_STEEP = "So steep that", "all three lines", "lie together."
WILD_ROWS = 6
SCALED_UP = "The weight has run away, so h is larger."
RUNAWAY = 1e3  # a weight of so many usual nudges is far from anything that the data calls for
TOGETHER = 0.2  # of the plot's height; lines that end so close cannot be told apart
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
        # A runaway is nudged in proportion, or its nudge would be lost in rounding.
        usual = studies.usual_nudge(self.model)
        self.is_runaway = RUNAWAY * usual < abs(self.ground.value) < LIMIT
        self.usual = round_up(abs(self.ground.value) / 2) if self.is_runaway else usual
        self.h = self.usual / usual * studies.nudge_of(self.model)
        _, self.chord_slope = studies.nudged(self.model, self.state, self.ground.way, self.h)
        self.rise = self.chord_slope * self.h

    def _rises(self, nudges: np.ndarray) -> np.ndarray:
        here = self.ground.value
        return np.asarray(self.ground.loss(here + nudges) - self.ground.loss(np.array([here])))

    @np.errstate(all="ignore")
    def draw(self, canvas: Canvas) -> None:
        if self.ground.value + self.h == self.ground.value or not np.isfinite(self.rise):
            canvas.paragraph(1, f"{self.ground.name} is so large that a nudge is lost in rounding.")
            return
        if self.is_runaway:  # its lines swing over at each step, so they are given few rows
            rows = max(canvas.height // 2, WILD_ROWS)
            canvas.paragraph(rows + 1, SCALED_UP, Ink.FAINT)
            canvas = canvas.part(0, 0, height=rows)
        longest = max(2 * self.usual, self.h)
        x = Axis(-MARGIN * longest, (1 + MARGIN) * longest)
        nudges = np.linspace(0, x.high, 25)
        lines = [Line("loss", self._rises(nudges), Ink.PLAIN)]
        if self.shows("slope"):
            lines.append(Line("tangent", self.ground.slope * nudges, Ink.HERE))
        if self.shows("chord"):
            lines.append(Line("chord", self.chord_slope * nudges, Ink.STEP))
        heights = finite([0, *np.ravel([line.rises for line in lines])])
        y = Axis(heights.min(), heights.max()).at_least(1 / LIMIT)

        room = canvas.part(0, 0, canvas.width - NAME_COLUMNS)
        plot = Plot(room, x, y, "h", Y_NAME, compact=True)
        if self.shows("chord") and not self.shows("table"):
            self._draw_sides(plot)
        plot.stamp_together((plot.line_marks(nudges, line.rises), line.ink) for line in lines)
        _name_ends(plot, canvas.part(room.width + 1, 1, height=plot.area.height), lines)
        name = self.ground.name
        keys = [(HERE, f"{name} = {number(self.ground.value)}", Ink.HERE)]
        if self.shows("chord"):
            plot.marks(self.h, self.rise, BEFORE, Ink.STEP)
            keys.append((BEFORE, f"{name} + h", Ink.STEP))
            self._write_measures(plot)
        plot.marks(0, 0, HERE, Ink.HERE)
        if lines[2:] and np.ptp([line.rises[-1] for line in lines]) < TOGETHER * plot.y.span:
            top = plot.area.height - len(SO_STEEP) if self.ground.slope > 0 else 0
            for row, words in enumerate(SO_STEEP, top):  # in the corner that they leave free
                plot.area.right(row, words, Ink.FAINT)
        draw_key(canvas.part(len(Y_NAME) + 2, 0, canvas.width - len(Y_NAME) - 4), *keys)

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
        for power in (0, 3) if self.is_runaway else range(4):  # a runaway's rows cost many bytes
            h = self.usual / 10**power
            _, slope = studies.nudged(self.model, self.state, self.ground.way, h)
            rows.append([h, slope * h, slope])
        return Study(
            "As h shrinks, the chord's slope nears the tangent's.",
            ["h", "rise", "slope = rise/h"],
            [*rows, ["tangent", " ", self.ground.slope]],
            digits=4,
        )

    def describe(self) -> list[str]:
        lines = [SCALED_UP] if self.is_runaway else []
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
