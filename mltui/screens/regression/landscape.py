"""The loss as ground: from the side along one weight, and from above over two."""

from functools import lru_cache
from typing import Any, cast

import numpy as np

from mltui.engine.machine import Machine
from mltui.machines.regression import Regression, studies
from mltui.machines.regression.landscape import Landscape
from mltui.machines.regression.working import names
from mltui.machines.training import Training
from mltui.screens.base import MachineScreen
from mltui.screens.widgets.axis import Axis, HeldAxes, quantiles
from mltui.screens.widgets.canvas import Canvas
from mltui.screens.widgets.history import KEPT_LOOKS
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.terrain import (
    Surface,
    Trail,
    describe_heights,
    describe_map,
    describe_trail,
)
from mltui.screens.widgets.walk import (
    Footprints,
    PlotPoint,
    WalkPicture,
    key_columns,
    leaning_downhill,
)
from mltui.text import number, vector

MOST_FOOTPRINTS = 200  # on a side view
SLICED = "The map holds the other weights at their best. The walk moves them too."
SLICED_IN_BRIEF = "Map: other weights at their best."


class LandscapePictures:
    """Draws for a screen, and remembers between drawings its axes and where fog has lifted."""

    def __init__(self, screen: MachineScreen[Regression]) -> None:
        self._screen = screen
        self._held_side, self._held_above = HeldAxes(), HeldAxes()
        self._footprints = Footprints()

    def draw(self, canvas: Canvas, fog: bool, with_loss: bool = False) -> Plot:
        draw = self.draw_bowl if self._screen.algorithm.hold == "none" else self.draw_slice
        return draw(canvas, fog, with_loss)

    def _draw_title(
        self, plot: Plot, walk: WalkPicture, above: bool, with_loss: bool, marks: bool = True
    ) -> None:
        if with_loss and not walk.rivals and self._screen.shows("loss"):
            plot.title = self._screen.draw_latest(plot.title, "loss", "loss", key_columns(above))
        walk.draw_key(plot, above, "loss", marks)

    def _plot_of_slice(self, canvas: Canvas, fog: bool) -> Plot:
        """Axes for the loss along one weight."""
        model, state = self._screen.algorithm, self._screen.machine.state
        if self._screen.run.overlay.path:  # the axes stay as they are when the fog lifts
            model, fog = self._screen.origin, True
        start, best, reach = _extent_of_slice(model, state)
        centre, reach = (start.value, 1.3 * reach) if fog else (best, reach)
        x = Axis.about([centre - reach, centre + reach])
        if self._screen.run.overlay.path:
            x = leaning_downhill(x, start.slope)
        shown = 0.55 if fog else 0.7  # the share of the ground that must fit
        y = Axis.about([0, *quantiles(start.loss(x.spread(21)), 0, shown)], 0.1)
        first = start.value, model.whole_loss(model.start())[0]
        x, y = self._held_side.of((model.land, fog), (x, y.holding([first[1]])), first)
        self._screen.put_marker_on(plot := Plot(canvas, x, y, start.name, "loss", compact=True))
        return plot

    def draw_slice(self, canvas: Canvas, fog: bool, with_loss: bool = False) -> Plot:
        ground = studies.slice_of(self._screen.algorithm, self._screen.machine.state)
        walk = self._walk_from_the_side(ground, fog)
        plot = self._plot_of_slice(canvas, bool(walk.fog))
        walk.from_the_side(plot, ground.loss, ground.name)
        notes = plot.area.part(1, 1, plot.area.width - 2)
        _, w, b = names(self._screen.algorithm)
        if not walk.fog and (ground.loss(plot.x.spread(21)) > plot.y.high).all():
            notes.paragraph(1, f"With {ground.held}, all of the curve is above this picture.")
        elif w != "w" and self._screen.shows("slope"):
            notes.line(0, 0, f"The run steps in {w} and {b}, not along {ground.name}.")
        self._draw_title(plot, walk, False, with_loss)
        return plot

    @np.errstate(all="ignore")
    def _walk_from_the_side(self, ground: studies.Slice, fog: bool) -> WalkPicture:
        """Earlier places are drawn on the present slice, which moves if another weight does."""
        model, machine = self._screen.algorithm, self._screen.machine
        curve, place = ("last_weight", -1) if model.hold == "w" else ("first_weight", 0)
        weights = np.array(machine.curve(curve)[1])
        if model.decorrelated:  # then one weight alone does not say where the walk has been
            xs = np.array([studies.slice_of(model, machine.before).value, ground.value])
        else:
            recent = np.append(weights[0], weights[1:][-MOST_FOOTPRINTS:])
            xs = ground.value + (recent - weights[-1]) / (ground.way[place] or 1)
        trail = Trail(xs.tolist(), ground.loss(xs).tolist())
        before = trail.xs[-2:][0], trail.ys[-2:][0]
        bottom = None
        if model.land.quadratic and ground.bend:
            lowest = np.array([ground.value - ground.slope / ground.bend])
            bottom = lowest.item(), ground.loss(lowest).item()
        walk = WalkPicture(trail, before, [ground.slope], bottom, [], self._screen.shows)
        return self._with_fog(walk, fog, ground.name)

    def draw_bowl(
        self, canvas: Canvas, fog: bool, with_loss: bool = False, marks: bool = True
    ) -> Plot:
        model, walk = self._screen.algorithm, self._walk_from_above(fog)
        origin, about_start = self._screen.origin, bool(walk.fog or self._screen.run.overlay.path)
        start, reaches = _point(origin.start()), studies.reach_of_bowl(origin)
        centre, reaches = (start, 1.3 * reaches) if about_start else (model.goal[[0, -1]], reaches)
        wanted = [Axis.about([at - far, at + far]) for at, far in zip(centre, reaches, strict=True)]
        x, y = self._held_above.of((model.land, about_start), wanted, start)
        self._screen.put_marker_on(plot := Plot(canvas, x, y, *self.weight_names, compact=True))
        walk.from_above(plot, _bowl(model.land, tuple(model.goal)))
        if len(model.goal) > 2:
            _say_sliced(plot.area)
        self._draw_title(plot, walk, True, with_loss, marks)
        return plot

    def _walk_from_above(self, fog: bool) -> WalkPicture:
        model, machine = self._screen.algorithm, self._screen.machine
        label, others = self._screen.run.comparison.labelled(self._screen.setup)
        rivals = [
            _trail(kept, *look, words)
            for (words, kept), look in zip(others, KEPT_LOOKS, strict=False)
            if _same_ground(cast(Regression, kept.algorithm).land, model.land)
        ]
        # With a weight held, the walk's goal is somewhere on the side of the bowl.
        known = model.land.quadratic and model.hold == "none"
        bottom = (model.goal[0], model.goal[-1]) if known else None
        trail, before = _trail(machine)._replace(label=label), _point(machine.before)
        gradient = model.whole_loss(machine.state)[1][[0, -1]].tolist()
        walk = WalkPicture(trail, before, gradient, bottom, rivals, self._screen.shows)
        return self._with_fog(walk, fog, "above")

    def _with_fog(self, walk: WalkPicture, fog: bool, side: str) -> WalkPicture:
        if fog or not self._screen.shows("ground"):
            walk.fog = self._footprints.after(
                (self._screen.algorithm.land, side), walk.trail, self._screen.run.overlay.path
            )
        return walk

    @property
    def weight_names(self) -> tuple[str, str]:
        _, w, b = names(self._screen.algorithm)
        return (f"{w}1" if len(self._screen.algorithm.goal) > 2 else w), b

    def describe(self, fog: bool) -> list[str]:
        is_map = self._screen.algorithm.hold == "none"
        describe = self.describe_bowl if is_map else self.describe_slice
        return describe(fog) + (["Fog hides the rest of the ground."] if fog else [])

    def describe_slice(self, fog: bool) -> list[str]:
        model, state = self._screen.algorithm, self._screen.machine.state
        ground, (loss, _) = studies.slice_of(model, state), model.whole_loss(state)
        shows, name = self._screen.shows, ground.name
        slope = f", and its slope is {number(ground.slope)}" if shows("slope") else ""
        lines = [f"At {name} = {number(ground.value)} the loss is {number(loss)}{slope}."]
        if shows("ground") and not fog:
            _, best, reach = _extent_of_slice(model, state)
            places = Axis.about([best - reach, best + reach]).round_places(9)
            lines.append(describe_heights("ground", ground.loss, places))
        return lines

    def describe_bowl(self, fog: bool) -> list[str]:
        walk = self._walk_from_above(fog)
        loss, _ = self._screen.algorithm.whole_loss(self._screen.machine.state)
        lines = [f"{describe_trail(walk.trail, self.weight_names)} The loss is {number(loss)}."]
        if not walk.fog:
            model = self._screen.algorithm
            pairs = zip(model.goal[[0, -1]], studies.reach_of_bowl(model), strict=True)
            axes = [Axis.about([at - far, at + far]) for at, far in pairs]
            lines += describe_map(_bowl(model.land, tuple(model.goal)), axes, self.weight_names)
            if len(model.goal) > 2:
                lines.append(SLICED)
        if walk.bottom and self._screen.shows("goal") and not walk.fog:
            lines.append(f"The bottom of the bowl is at {vector(walk.bottom)}.")
        return lines


def _say_sliced(area: Canvas) -> None:
    """The walk moves every weight, so its loss is not the height of the ground that it is on."""
    words = SLICED if len(SLICED) <= area.width else SLICED_IN_BRIEF
    for row in (area.height - 1, 0):
        if all(area.at(x, row) in " .:#░▒▓" for x in range(len(words))):
            area.line(0, row, words)
            return


def _extent_of_slice(model: Regression, state: Training) -> tuple[studies.Slice, float, float]:
    """The slice at the start, the best weight on it, and how far round that is worth showing."""
    start = studies.slice_of(model, model.start())
    best = studies.slice_of(model, state._replace(weights=model.goal)).value
    reach = 1.25 * max(abs(start.value - best), 10 * studies.turn_of(model, start.name[0]))
    return start, best, reach


def _point(state: Training) -> PlotPoint:
    return float(state.weights[0]), float(state.weights[-1])


def _trail(machine: Machine[Any], *look: Any) -> Trail:
    return Trail(machine.curve("first_weight")[1], machine.curve("last_weight")[1], *look)


def _same_ground(one: Landscape, other: Landscape) -> bool:
    same_loss = (str(one.cost), one.l2) == (str(other.cost), other.l2)
    return same_loss and np.array_equal(one.z, other.z) and np.array_equal(one.y, other.y)


@lru_cache(maxsize=2)
def _bowl(land: Landscape, through: tuple[float, ...]) -> Surface:
    """The loss over the first weight and the last. It is cached, so that its bands are too."""
    weights, ways = np.array(through), np.eye(len(through))[[0, -1]]
    return lambda first, last: land.around(weights, ways, first - weights[0], last - weights[-1])
