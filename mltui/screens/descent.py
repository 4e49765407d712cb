"""Gradient descent: the ground, and the walk across it."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from mltui.control.views import Marker, Slider
from mltui.engine.machine import Machine
from mltui.machines.descent import Descent
from mltui.machines.training import Training
from mltui.screens.base import MachineScreen, Subject
from mltui.screens.widgets.axis import Axis, HeldAxes, quantiles
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.history import KEPT_LOOKS
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.terrain.bands import describe_map
from mltui.screens.widgets.terrain.fog import Footprints, leaning_downhill
from mltui.screens.widgets.terrain.hillside import describe_heights
from mltui.screens.widgets.terrain.map_walk import MapWalk
from mltui.screens.widgets.terrain.side_walk import SideWalk
from mltui.screens.widgets.terrain.trails import (
    PlotPoint,
    Trail,
    describe_trail,
)
from mltui.screens.widgets.terrain.walk import WALK_LAYERS, Walk
from mltui.text import number, vector

FIRST_STEPS = 5  # on the axis of steps, until there are more


class DescentScreen(MachineScreen[Descent]):
    views = ("the_walk", "loss_by_step", "the_ground_alone", "position_by_step", "fog")
    titles = {"the_ground_alone": "the ground and its heights"}
    layers = {
        "the_walk": (*WALK_LAYERS, "loss"),
        "the_ground_alone": WALK_LAYERS,
        "fog": ("path", "slope", "loss"),
    }

    def __init__(self, run: Subject) -> None:
        super().__init__(run)
        self._held, self._footprints = HeldAxes(), Footprints()

    def draw_the_walk(self, canvas: Canvas) -> None:
        walk = self._walk(scored=self.shows("loss"))
        # A map shows a race well. Any other comparison needs the loss beside it.
        unseen_runs = self.run.comparison.kept and not (self._is_map and walk.rivals)
        if self.shows("loss") and (unseen_runs or self.setup.changes):
            left, right = canvas.halves(0.55)
            self._draw_ground(left, walk, with_loss=False)
            self.draw_loss_by_step(right)
        else:
            self._draw_ground(canvas, walk, with_loss=self.shows("loss"))

    def draw_the_ground_alone(self, canvas: Canvas) -> None:
        walk = self._walk()
        walk.has_heights = self.run.layers is None and not walk.rivals
        plot = self._draw_ground(canvas, walk, with_loss=False)
        if walk.has_heights and self._is_map:
            plot.title.line(0, 0, "(the numbers are heights)", Ink.FAINT)

    def draw_fog(self, canvas: Canvas) -> None:
        self._draw_ground(canvas, self._walk(fog=True), with_loss=self.shows("loss"))

    def draw_loss_by_step(self, canvas: Canvas) -> None:
        self.draw_history(canvas, "value", "f, the loss", span=FIRST_STEPS)

    def draw_position_by_step(self, canvas: Canvas) -> None:
        key = None
        if self._is_map and self.run.comparison.kept:
            rows = 1 + len(self.run.comparison.kept) // 3  # three runs fit in a row
            key, canvas = canvas.part(0, 0, height=rows), canvas.part(0, rows)
        parts = canvas.halves(0.5) if self._is_map else [canvas]
        for place, (part, name) in enumerate(zip(parts, self.algorithm.ground.names, strict=True)):
            if (bottom := self.algorithm.bottom) is not None:
                name += f" (best: {number(round(bottom[place], 9))})"
            self.draw_history(part, "xy"[place], name, span=FIRST_STEPS, key=key)

    @property
    def _is_map(self) -> bool:
        return len(self.algorithm.ground.names) == 2

    def _point(self, state: Training) -> PlotPoint:
        return self._on_picture(state.weights, state.loss)

    def _on_picture(self, place: np.ndarray, height: float) -> PlotPoint:
        """A map has the two variables for its axes. A side view has the one, and the height."""
        return float(place[0]), float(place[1] if self._is_map else height)

    def _trail(self, machine: Machine[Any], *look: Any, scored: bool) -> Trail:
        up = "y" if self._is_map else "value"
        trail = Trail(machine.curve("x")[1], machine.curve(up)[1], *look)
        # The score is padded, so that the rest of the key stays put as it changes.
        return trail._replace(score=f" f={number(machine.state.loss, 2):<6}") if scored else trail

    def _walk(self, fog: bool = False, scored: bool = False) -> MapWalk | SideWalk:
        descent = self.algorithm
        label, others = self.run.comparison.labelled(self.setup)
        trail = self._trail(self.machine, scored=scored)._replace(label=label)
        rivals = [
            self._trail(machine, *look, words, scored=scored)
            for (words, machine), look in zip(others, KEPT_LOOKS, strict=False)
            if cast(Descent, machine.algorithm).f == descent.f
        ]
        before, gradient = self._point(self.machine.before), self.machine.state.gradient.tolist()
        kind = MapWalk if self._is_map else SideWalk
        walk = kind(trail, before, gradient, self._bottom, rivals, self.shows)
        step, names = self.machine.index, "|".join(descent.ground.names)
        walk.about = (
            rf"(∂f/∂({names})|move_({names})|(f|{names})@{step - 1})$",
            rf"(x|y|f|value|slope_[xy]|move_({names})|{names}|∂f/∂({names})@{step + 1})$",
        )
        if fog or not self.shows("ground"):
            walk.lose_in_fog(self._footprints.after(descent.f, trail, self.run.overlay.path))
        return walk

    @property
    def _bottom(self) -> PlotPoint | None:
        if (place := self.algorithm.bottom) is None:
            return None
        return self._on_picture(place, self.algorithm.ground.height(*place.tolist()))

    def _draw_ground(self, canvas: Canvas, walk: MapWalk | SideWalk, with_loss: bool) -> Plot:
        ground, (x, y) = (
            self.algorithm.ground,
            self._axes(canvas, bool(walk.fog or self.run.overlay.path)),
        )
        if isinstance(walk, MapWalk):
            plot = Plot(canvas, x, y, *ground.names, compact=True)
            walk.draw(plot, ground.height.over)
        else:
            [name] = ground.names
            if not self.run.overlay.path:
                x, y = walk.grow_in_fog(x, y)
            plot = Plot(canvas, x, y, name, "height f", compact=True)
            walk.draw(plot, ground.height.over, name)
        self.put_marker_on(plot)
        if with_loss and not walk.rivals:
            plot.title = self.draw_latest(plot.title, "value", "f =", walk.key_columns)
        if isinstance(walk, MapWalk):
            walk.draw_key(plot, "f")
        else:
            walk.draw_key(plot)
        return plot

    def _axes(self, canvas: Canvas, fog: bool) -> Sequence[Axis]:
        descent = self.origin
        x, start = _axis(descent, 0, fog), descent.start()
        if self.run.overlay.path or (fog and self._is_map):
            x = leaning_downhill(x, start.gradient[0])
        if self._is_map:
            # y is stretched only so far, or a ravine would be drawn as a round bowl.
            y = _axis(descent, 1, fog, least=0.5 * x.span * canvas.height / canvas.width)
        else:
            usual = quantiles(descent.ground.height.over(x.spread(101)), 0, 0.55 if fog else 0.9)
            y = Axis.about([*usual, start.loss], 0.2 if fog else 0.08)
        subject = descent.f, self.setup.preset, fog, canvas.width // 40, canvas.height // 8
        return self._held.of(subject, (x, y), self._point(start))

    def usual_sliders(self) -> list[Slider]:
        names = ("x0", "y0") if self._is_map else ("x0",)
        starts = [Slider(name, -10, 10, meaning="the start") for name in names]
        return [Slider("eta", meaning="the step size"), *starts, Slider("momentum", 0, 0.99)]

    def marker_the_walk(self, fog: bool = False) -> Marker:
        ground, hidden = self.algorithm.ground, fog or not self.shows("ground")
        return Marker(
            "start here",
            tuple(ground.names),
            start=tuple(self.algorithm.first_weights().tolist()),
            place=lambda point: dict(zip(("x0", "y0"), point, strict=False)),
            read=None if hidden else lambda point: f"f = {number(ground.height(*point))}",
            restarts=True,
        )

    marker_the_ground_alone = marker_the_walk

    def marker_fog(self) -> Marker:
        return self.marker_the_walk(fog=True)

    def describe_the_walk(self) -> list[str]:
        return self._describe(self._walk())

    describe_the_ground_alone = describe_the_walk

    def describe_fog(self) -> list[str]:
        return self._describe(self._walk(fog=True))

    def _describe(self, walk: Walk) -> list[str]:
        ground, now = self.algorithm.ground, self.machine.state
        slope = vector(now.gradient) if self._is_map else number(now.gradient[0])
        here = f"The walker is at {ground.where(now.weights)}, at a height of {number(now.loss)}."
        lines = [f"{here} The slope there is {slope}." if self.shows("slope") else here]
        if not walk.fog:
            axes = [_axis(self.origin, place, fog=False) for place in range(len(ground.names))]
            if self._is_map:
                axes[1] = axes[1].at_least(1.2 * axes[1].span)  # as a picture's rows stretch it
                lines += describe_map(ground.height.over, axes, ground.names)
            else:
                places = axes[0].round_places(18)
                lines.append(describe_heights("ground", ground.height.over, places))
        if self.machine.index and self.shows("path"):
            lines.append(describe_trail(walk.trail, [*ground.names, "f"][:2]))
        if walk.fog:
            lines.append("Fog hides the rest of the ground.")
        elif (bottom := self.algorithm.bottom) is not None and self.shows("goal"):
            lines.append(f"The bottom is at {ground.where(bottom)}.")
        for rival in walk.rivals:
            place = ground.where(rival.end[: len(ground.names)])
            lines.append(f"Run {rival.symbol}, with {rival.label}, is at {place}.")
        return lines

    def describe_loss_by_step(self) -> list[str]:
        return self.describe_history("value", "f, the loss")

    def describe_position_by_step(self) -> list[str]:
        curves = zip("xy", self.algorithm.ground.names, strict=False)
        return [line for curve, name in curves for line in self.describe_history(curve, name)]


def _axis(descent: Descent, place: int, fog: bool, least: float = 0.0) -> Axis:
    """Centred on where the walk is heading. In fog that would give it away, so the start is."""
    start, end = descent.first_weights()[place], descent.destination[place]
    centre, reach = end, 1.2 * abs(start - end)
    if fog:
        centre, reach = start, 1.3 * reach
    elif not descent.theory:  # ground of any other shape need not be the same on the far side
        centre, reach = (start + end) / 2, 0.75 * reach
    if reach < 0.2 or not descent.theory:
        reach = max(reach, 1.5, 0.5 * abs(end))
    reach = max(reach, least)
    low, high = centre - reach, centre + reach
    if not fog and not least and _is_floor(descent, place):
        low, high = sorted([centre + np.copysign(reach, start - end), centre - (start - end) / 2])
    return Axis(low, high) if high - low > 1e-9 * abs(centre) else Axis.about([centre])


def _is_floor(descent: Descent, place: int) -> bool:
    """Whether this is the gentle way along a ravine, where a walk hardly passes the bottom."""
    if descent.bottom is None or not descent.theory:
        return False
    if abs(descent.first_weights()[place] - descent.bottom[place]) < 0.2:
        return False
    bends = [row[index](*descent.bottom) for index, row in enumerate(descent.ground.bends)]
    return 4 * bends[place] < max(bends)
