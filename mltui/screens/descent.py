"""Gradient descent: the ground and the walk across it, beside the height at each step."""

from mltui.machines.descent import Descent
from mltui.screens.base import MachineScreen
from mltui.screens.widgets.axis import Axis, quantiles
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.contours import contours, walk
from mltui.screens.widgets.plot import BEFORE, GOAL, HERE, Plot


class DescentScreen(MachineScreen[Descent]):
    views = ("the_walk", "the_ground_alone", "position_by_step")

    def draw_the_walk(self, canvas: Canvas) -> None:
        left, right = canvas.halves(0.6)
        self.draw_the_ground_alone(left)
        self.draw_history(right, "value", "f, the loss")

    def draw_the_ground_alone(self, canvas: Canvas) -> None:
        if len(self.algorithm.slopes) == 1:
            self._draw_valley(canvas)
        else:
            self._draw_map(canvas)

    def draw_position_by_step(self, canvas: Canvas) -> None:
        names = self.algorithm.surface.variables
        for name, part in zip(names, canvas.halves(0.5) if names[1:] else [canvas], strict=True):
            self.draw_history(part, name, name)

    def _axis(self, place: int, least: float = 0.0) -> Axis:
        """Centred on where the walk is heading, and wide enough for where it has been."""
        centre = self.algorithm.destination[place]
        reach = abs(self.algorithm.start().point[place] - centre) * 1.15
        if reach < 0.2 or not self.algorithm.curvatures:
            reach = max(reach, 1.5, 0.5 * abs(centre))
        reach = max(reach, least)
        _, visited = self.machine.curve("xy"[place])
        return Axis.about([centre - reach, centre + reach]).holding(visited)

    def _draw_valley(self, canvas: Canvas) -> None:
        surface, x = self.algorithm.surface, self._axis(0)
        (_, xs), (_, values) = self.machine.curve("x"), self.machine.curve("value")
        usual = quantiles(surface.over(x.spread(101)), 0, 0.9)
        plot = Plot(canvas, x, Axis.about([*usual, values[0]], 0.05).holding(values), "x", "f")
        plot.function(surface.over)
        self._mark_bottom(plot, surface(*self.algorithm.destination))
        plot.marks(xs[:-1], values[:-1], BEFORE, Ink.STEP)
        before, now = self.machine.before, self.machine.state
        plot.line([*before.point, *now.point], [before.value, now.value], Ink.STEP)
        plot.marks(before.point, before.value, BEFORE, Ink.STEP)
        plot.marks(now.point, now.value, HERE, Ink.HERE)

    def _draw_map(self, canvas: Canvas) -> None:
        x = self._axis(0)
        # y is stretched only so far, or a ravine would be drawn as a round bowl.
        y = self._axis(1, least=0.3 * (x.high - x.low) * canvas.height / canvas.width)
        plot = Plot(canvas, x, y, "x", "y")
        contours(plot, self.algorithm.surface.over)
        self._mark_bottom(plot, self.algorithm.destination[1])
        (steps, xs), (_, ys) = self.machine.curve("x"), self.machine.curve("y")
        walk(plot, xs, ys, steps)

    def _mark_bottom(self, plot: Plot, up: float) -> None:
        keys = [
            (HERE, "here", Ink.HERE),
            (BEFORE if self.algorithm.unused() else "─", "path", Ink.STEP),
        ]
        if self.algorithm.curvatures and self.algorithm.curvatures[0] > 0:
            plot.marks(self.algorithm.destination[0], up, GOAL, Ink.GOAL)
            keys.append((GOAL, "bottom", Ink.GOAL))
        plot.key(*keys, *[("...", "same height", Ink.FAINT)] * (len(self.algorithm.slopes) == 2))
