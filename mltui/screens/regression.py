"""Regression: the data, the line and its misses, beside the loss."""

import numpy as np

from mltui.machines.regression import Regression
from mltui.screens.base import MachineScreen
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import Plot, history

FEW_ROWS = 30  # more misses than this would hide the data


class RegressionScreen(MachineScreen[Regression]):
    views = ("loss", "loss_on_a_log_scale")

    def draw_loss(self, canvas: Canvas, log: bool = False) -> None:
        left, right = canvas.halves(0.5)
        self._draw_fit(left)
        history(right, *self.machine.curve("loss"), "loss", log, span=40)

    def draw_loss_on_a_log_scale(self, canvas: Canvas) -> None:
        self.draw_loss(canvas, log=True)

    def _draw_fit(self, canvas: Canvas) -> None:
        model, samples = self.algorithm, self.algorithm.samples
        predictions = model.predict(self.machine.state.dials)
        y = _axis(samples.y)
        if len(samples.x_names) > 1:
            plot = Plot(canvas, y, y, f"true {samples.y_name}", f"predicted {samples.y_name}")
            plot.line([y.low, y.high], [y.low, y.high], Ink.GOAL)
            plot.marks(samples.y, np.clip(predictions, y.low, y.high), "o", Ink.STEP)
            plot.key(("o", "a row", Ink.STEP), ("/", "perfect", Ink.GOAL))
            return
        xs = samples.x[:, 0]
        plot = Plot(canvas, _axis(xs), y, samples.x_names[0], samples.y_name)
        if few := len(xs) <= FEW_ROWS:
            for x, actual, predicted in zip(xs, samples.y, predictions, strict=True):
                plot.upright(x, actual, predicted, Ink.TROUBLE)
        else:
            plot.marks(xs, samples.y, "o")
        ends = plot.x.spread(2)
        plot.line(ends, model.predict(self.machine.state.dials, ends[:, None]), Ink.STEP)
        if few:
            plot.marks(xs, samples.y, "o", Ink.STRONG)
        plot.key(
            ("o", "data", Ink.STRONG), ("─", "line", Ink.STEP), *[(":", "miss", Ink.TROUBLE)] * few
        )


def _axis(values: np.ndarray) -> Axis:
    """From 0, if that leaves the data at least half of the room."""
    low, high = values.min(), values.max()
    return Axis.about([0 if 0 <= low <= high / 2 else low, high], margin=0.1)
