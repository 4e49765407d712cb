"""Regression: the line among its examples, the landscape of its loss, and the two together."""

from dataclasses import replace

import numpy as np

from mltui.control.views import Marker, Slider
from mltui.machines.regression import Regression, studies
from mltui.machines.regression.working import names
from mltui.machines.study import Study
from mltui.screens.base import MachineScreen, Subject
from mltui.screens.regression import handles
from mltui.screens.regression.cliff import draw_cliff, written
from mltui.screens.regression.fit import FIT_LAYERS, Fit, write_in_a_corner
from mltui.screens.regression.landscape import LandscapePictures
from mltui.screens.regression.lines import line_mark
from mltui.screens.regression.nudge import Nudge
from mltui.screens.widgets.axis import Axis, finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.findings import draw_study
from mltui.screens.widgets.history import Series, draw_together
from mltui.screens.widgets.plot import BEFORE, HERE, Plot, draw_key, if_seen
from mltui.screens.widgets.terrain.walk import WALK_LAYERS
from mltui.text import clip

FIRST_STEPS = 10  # how many the axis of the loss has room for, until the run outgrows it
TIMING = "Drawn after the update below."
TIMING_IN_TWO_ROWS = ["Drawn after", "the update."]
SHIFTED = "Each update shifts the curve."  # since it moves the other weight too
HEADED_ROWS = 12  # with fewer, two pictures cannot spare a row to say how they are linked


class RegressionScreen(MachineScreen[Regression]):
    views = (
        "the_line",
        "line_and_landscape",
        "loss",
        "loss_on_a_log_scale",
        "three_guesses",
        "landscape",
        "bowl",
        "nudging",
        "cliff",
        "fog",
    )
    diagnoses = ("cliff",)
    layers = {
        "the_line": (*FIT_LAYERS, "loss"),
        "line_and_landscape": tuple(dict.fromkeys(FIT_LAYERS + WALK_LAYERS)),
        "loss": FIT_LAYERS,
        "loss_on_a_log_scale": FIT_LAYERS,
        "three_guesses": ("data", "line", "lookup", "mean", "table"),
        "landscape": (*WALK_LAYERS, "table"),
        "bowl": (*WALK_LAYERS, "loss"),
        "nudging": ("chord", "estimate", "slope", "table"),
        "cliff": ("swings", "table"),
        "fog": ("path", "slope", "loss"),
    }
    extra_layers = ("lookup",)

    def __init__(self, run: Subject) -> None:
        super().__init__(run)
        self._landscape = LandscapePictures(self)

    @property
    def _fit(self) -> Fit:
        now, before = self.machine.state, self.machine.before
        return Fit(self.algorithm, now.weights, before.weights, self.shows)

    def draw_the_line(self, canvas: Canvas) -> None:
        if self.shows("loss") and (self.run.comparison.kept or self.setup.changes):
            self.draw_loss(canvas)  # runs are being compared, so the loss is now the subject
            return
        fit = self._fit
        self.put_marker_on(plot := fit.draw(canvas))
        if self.shows("loss"):
            plot.title = self.draw_latest(plot.title, "loss", "loss", for_key=fit.key_columns)
        fit.draw_key(plot)
        self._draw_timing(plot.area)

    def _draw_timing(self, area: Canvas, more: str = "") -> None:
        """Say why the picture's numbers differ from the working's, in a corner that is free."""
        if self.run.layers is None and self.machine.index:  # a page has words of its own
            if more and write_in_a_corner(area, [TIMING, more], Ink.FAINT):
                return
            for rows in area, area.part(0, area.height - 1):
                if write_in_a_corner(rows, [TIMING], Ink.FAINT):
                    return
            write_in_a_corner(area, TIMING_IN_TWO_ROWS, Ink.FAINT)

    def _draw_fit_beside(self, canvas: Canvas, name_line: bool = True, aside: bool = False) -> Plot:
        """The key stops short of the edge, or it would run into the next picture's title."""
        fit = replace(self._fit, is_aside=aside)
        plot = fit.draw(canvas)
        plot.title = plot.title.part(0, 0, plot.title.width - (3 if name_line else 8))
        fit.draw_key(plot, name_line)
        self._draw_timing(plot.area)
        return plot

    def draw_line_and_landscape(self, canvas: Canvas) -> None:
        model, (left, right) = self.algorithm, canvas.halves()
        simple = model.hold == "none" and not self.run.comparison.kept
        if not (simple and canvas.height >= HEADED_ROWS and self.run.layers is None):
            self._draw_fit_beside(left)
            self._landscape.draw(right, fog=False)
            return
        is_line, (_, w, b) = len(model.goal) == 2, names(model)
        plot = self._draw_fit_beside(left.part(0, 1), name_line=not is_line)
        heading = f"The fit, which has {len(model.goal)} weights"
        left.line(
            0, 0, f"{2 * line_mark(plot)} {_formula(model)}" if is_line else heading, Ink.STEP
        )
        after = right.put(0, 0, f"Its {w} and {b}" if is_line else "Two of them", Ink.STEP) + 1
        bowl = self._landscape.draw_bowl(right.part(0, 1), fog=False, marks=False)
        marks = (HERE, "now", Ink.HERE), (BEFORE, "a step ago", Ink.STEP)
        draw_key(right.part(after, 0, 21), *(if_seen(bowl.has_mark(m[0]), *m) for m in marks))

    def draw_fog(self, canvas: Canvas) -> None:
        self._landscape.draw(canvas, fog=True, with_loss=True)

    def draw_loss(self, canvas: Canvas, log: bool = False) -> None:
        left, right = canvas.halves()
        self.put_marker_on(self._draw_fit_beside(left, aside=True))
        unseen = bool(self.algorithm.held_out) and self.shows("unseen")
        if unseen and not log and not self.run.comparison.kept:
            self._draw_overfitting(right)
        else:
            beside = [("held_out_loss", "unseen")] if unseen else []
            self.draw_history(right, "loss", "loss", log, span=FIRST_STEPS, beside=beside)

    def draw_loss_on_a_log_scale(self, canvas: Canvas) -> None:
        self.draw_loss(canvas, log=True)

    def _draw_overfitting(self, canvas: Canvas) -> None:
        """The two losses, on an axis that leaves out their first fall so that the gap fills it."""
        seen = Series(*self.machine.curve("loss"), "seen")
        unseen = Series(*self.machine.curve("held_out_loss"), "unseen", "x", Ink.GOAL)
        best = int(np.nan_to_num(unseen.values, nan=np.inf).argmin())
        since = finite([*unseen.values[best:], seen.values[-1]])
        y = Axis.about([0, 1.1 * since.max(initial=0)])
        x = Axis(0, FIRST_STEPS).holding([self.machine.index])
        plot = draw_together(canvas, x, y, "loss", [seen, unseen])
        if unseen.values[-1] > 1.05 * unseen.values[best]:
            step, loss = unseen.steps[best], unseen.values[best]
            plot.marks(step, loss, BEFORE, Ink.GOAL)
            plot.label(step, loss, f"best at step {step}", Ink.GOAL)

    def draw_three_guesses(self, canvas: Canvas) -> None:
        left = self._beside_table(canvas, "three-guesses", 0.42)
        self.put_marker_on(plot := self._fit.draw_question(left))
        self._draw_timing(plot.area)

    def _beside_table(self, canvas: Canvas, study: str, share: float) -> Canvas:
        """Draw a study's table on the right. Returns the room for the picture."""
        if not self.shows("table"):
            return canvas
        left, right = canvas.halves(max(share, 1 - 50 / canvas.width))
        draw_study(right, self._study(study))
        return left

    def _study(self, name: str) -> Study:
        if name == "landscape":  # with fewer digits, its formula fits on one line
            return studies.landscape(self.algorithm, self.machine.state, 4, as_stepped=True)
        if name == "cliff":
            return studies.cliff(self.algorithm, self.machine.state, with_hessian=False)
        if name == "nudging":
            return self._nudge.table()
        study = self.machine.study(name)
        return study._replace(rows=[[" ", " ", "error", "error", "error"], *study.rows])

    def draw_landscape(self, canvas: Canvas) -> None:
        left = self._beside_table(canvas, "landscape", 0.58)
        plot = self._landscape.draw_slice(left, fog=False)
        self._draw_timing(plot.area, SHIFTED if self.algorithm.hold == "none" else "")

    def draw_nudging(self, canvas: Canvas) -> None:
        self._nudge.draw(self._beside_table(canvas, "nudging", 0.54))

    @property
    def _nudge(self) -> Nudge:
        """It is taken where the step set off, so its tangent has the working's slope."""
        return Nudge(self.algorithm, self.machine.before, self.shows)

    def draw_bowl(self, canvas: Canvas) -> None:
        self._landscape.draw_bowl(canvas, fog=False, with_loss=True)

    def draw_cliff(self, canvas: Canvas) -> None:
        model, left = self.algorithm, self._beside_table(canvas, "cliff", 0.55)
        if model.safe_eta is None or model.rule.momentum:
            self.draw_history(left, "loss", "loss", log=True, span=FIRST_STEPS)
        elif self.shows("swings"):
            draw_cliff(left, model, model.safe_eta)

    def usual_sliders(self) -> list[Slider]:
        return [*self._weight_sliders(), handles.STEP_SIZE]

    def _weight_sliders(self) -> list[Slider]:
        """On a page that has taken no step, the start is simply what w and b are."""
        as_start = self.machine.index > 0 or self.run.layers is None
        return handles.weight_sliders(self.algorithm, as_start)

    def sliders_nudging(self) -> list[Slider]:
        return [handles.nudge_slider(self.algorithm), *self._weight_sliders()]

    def sliders_cliff(self) -> list[Slider]:
        return [handles.step_size_to_the_limit(self.algorithm)]

    def marker_the_line(self) -> Marker | None:
        return handles.adding(self.algorithm, self.machine.state) or self.marker_three_guesses()

    marker_loss = marker_loss_on_a_log_scale = marker_the_line

    def marker_three_guesses(self) -> Marker | None:
        return handles.asking(self.algorithm, self.machine.state)

    def marker_landscape(self) -> Marker:
        return handles.starting_on_slice(self.algorithm)

    def marker_bowl(self) -> Marker:
        return handles.starting_in_bowl(self.algorithm, self._landscape.weight_names)

    def marker_line_and_landscape(self) -> Marker:
        return self.marker_bowl() if self.algorithm.hold == "none" else self.marker_landscape()

    def marker_fog(self) -> Marker:
        return self.marker_line_and_landscape()._replace(follows=False)

    def describe_the_line(self) -> list[str]:
        loss = [self.describe_latest("loss", "loss")] if self.shows("loss") else []
        return self._fit.describe() + loss

    def describe_line_and_landscape(self) -> list[str]:
        return [*self._fit.describe(), *self._landscape.describe(fog=False)]

    def describe_fog(self) -> list[str]:
        return self._landscape.describe(fog=True)

    def describe_loss(self) -> list[str]:
        lines = self.describe_history("loss", "loss")
        if self.algorithm.held_out and self.shows("unseen"):
            lines += self.describe_history("held_out_loss", "loss on the unseen rows")
        fit = self._fit.describe()
        return [*(fit if self.shows("misses") else fit[:1]), *lines]

    describe_loss_on_a_log_scale = describe_loss

    def describe_three_guesses(self) -> list[str]:
        answers = self._fit.describe_answers()
        return self._fit.describe() + (self._describe_table("three-guesses") or answers)

    def _describe_table(self, study: str) -> list[str]:
        return str(self.machine.study(study)).splitlines() if self.shows("table") else []

    def _describe_as_drawn(self, study: str) -> list[str]:
        return str(self._study(study)).splitlines() if self.shows("table") else []

    def describe_landscape(self) -> list[str]:
        return self._landscape.describe_slice(fog=False) + self._describe_as_drawn("landscape")

    def describe_bowl(self) -> list[str]:
        return self._landscape.describe_bowl(fog=False)

    def describe_nudging(self) -> list[str]:
        return self._nudge.describe() + self._describe_as_drawn("nudging")

    def describe_cliff(self) -> list[str]:
        model = self.algorithm
        if self.shows("table") or model.safe_eta is None or model.rule.momentum:
            return self._describe_table("cliff")
        multiplier = written(float(studies.multiplier(model, np.array(model.rule.eta))))
        return [
            f"In the steepest direction, a step multiplies the miss by {multiplier}. "
            "Below 0 it overshoots, and below -1 each miss is larger than the last."
        ]


def _formula(model: Regression) -> str:
    x, y = clip(model.samples.x_names[0], 10), clip(model.samples.y_name, 8)
    is_scaled = names(model)[0] == "z"
    return f"{y} = v·z + c, z = scaled {x}" if is_scaled else f"line: {y} = w·{x} + b"
