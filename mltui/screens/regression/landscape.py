"""The loss as ground: from the side along one weight, and from above over two."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np

from mltui.engine.machine import Machine
from mltui.machines.regression import Regression, studies
from mltui.machines.regression.landscape import Landscape
from mltui.machines.regression.working import names
from mltui.machines.training import Training
from mltui.screens.base import MachineScreen
from mltui.screens.regression.fit import WILD_MARGIN, write_in_a_corner
from mltui.screens.widgets.axis import LIMIT, Axis, ExactAxis, HeldAxes, quantiles
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.history import KEPT_LOOKS
from mltui.screens.widgets.plot import USUAL_MARGIN, Plot
from mltui.screens.widgets.terrain.bands import Surface, describe_map, draw_caption
from mltui.screens.widgets.terrain.fog import Footprints, leaning_downhill
from mltui.screens.widgets.terrain.hillside import describe_heights
from mltui.screens.widgets.terrain.map_walk import MapWalk
from mltui.screens.widgets.terrain.side_walk import SideWalk
from mltui.screens.widgets.terrain.trails import (
    PlotPoint,
    Trail,
    describe_trail,
)
from mltui.screens.widgets.terrain.walk import Walk
from mltui.text import columns, number, vector

MOST_FOOTPRINTS = 200  # on a side view
SLICED = "This is the map for the other weights as they are now."
SLICED_IN_BRIEF = "Other weights: as they are now."
FOLLOWING = "The axes move with the run."


class LandscapePictures:
    """Draws for a screen, and remembers between drawings its axes and where fog has lifted."""

    def __init__(self, screen: MachineScreen[Regression]) -> None:
        self._screen = screen
        self._held_side, self._held_above = HeldAxes(), HeldAxes()
        self._footprints = Footprints()

    def draw(self, canvas: Canvas, fog: bool, with_loss: bool = False) -> Plot:
        draw = self.draw_bowl if self._screen.algorithm.hold == "none" else self.draw_slice
        return draw(canvas, fog, with_loss)

    def _draw_loss(self, plot: Plot, walk: Walk, with_loss: bool) -> None:
        if with_loss and not walk.rivals and self._screen.shows("loss"):
            plot.title = self._screen.draw_latest(plot.title, "loss", "loss", walk.key_columns)

    @property
    def _slice(self) -> studies.Slice:
        return studies.slice_of(self._screen.algorithm, self._screen.machine.state, as_stepped=True)

    def _axes_of_slice(self, fog: bool) -> Sequence[Axis]:
        """Axes for the loss along one weight."""
        model = self._screen.algorithm
        if self._screen.run.overlay.path:  # the axes stay as they are when the fog lifts
            model, fog = self._screen.origin, True
        start, best, reach = _extent_of_slice(model)
        centre, reach = (start.value, 1.3 * reach) if fog else (best, reach)
        x = Axis.about([centre - reach, centre + reach])
        if self._screen.run.overlay.path:
            x = leaning_downhill(x, start.slope)
        shown = 0.55 if fog else 0.7  # the share of the ground that must fit
        y = Axis.about([0, *quantiles(start.loss(x.spread(21)), 0, shown)], 0.1)
        first = start.value, model.whole_loss(model.start())[0]
        return self._held_side.of((model.land, fog), (x, y.holding([first[1]])), first)

    def draw_slice(self, canvas: Canvas, fog: bool, with_loss: bool = False) -> Plot:
        model, ground = self._screen.algorithm, self._slice
        walk = self._walk_from_the_side(ground, fog)
        x, y = self._axes_of_slice(bool(walk.fog))
        if not self._screen.run.overlay.path:
            x, y = walk.grow_in_fog(x, y)
        # When b runs away too, it carries the whole curve off, so no axes could be held.
        is_wild = model.rule.eta > (model.safe_eta or np.inf) and model.hold == "none"
        follows = not walk.fog and (is_wild or _has_drifted(ground, x, y))
        if following := _following(ground, x) if follows else None:
            walk.axes_move = True
        margin = WILD_MARGIN if is_wild else USUAL_MARGIN
        name = _axis_name(model, ground.name, canvas)
        plot = Plot(canvas, *(following or (x, y)), name, "loss", compact=True, margin=margin)
        self._screen.put_marker_on(plot)
        walk.draw(plot, ground.loss, ground.name)
        if following:
            write_in_a_corner(plot.area, [FOLLOWING], Ink.FAINT)
        self._draw_loss(plot, walk, with_loss)
        walk.draw_key(plot)
        return plot

    @np.errstate(all="ignore")
    def _walk_from_the_side(self, ground: studies.Slice, fog: bool) -> SideWalk:
        """Earlier places are drawn on the present slice, which moves if another weight does."""
        model, machine = self._screen.algorithm, self._screen.machine
        _, weights = machine.curve("last_weight" if model.hold == "w" else "first_weight")
        xs = np.append(weights[0], weights[1:][-MOST_FOOTPRINTS:])
        trail = Trail(xs.tolist(), ground.loss(xs).tolist())
        before = trail.xs[-2:][0], trail.ys[-2:][0]
        bottom = None
        if model.land.quadratic and ground.bend:
            bottom = ground.lowest, ground.loss(np.array([ground.lowest])).item()

        def shows(layer: str) -> bool:
            """A box would magnify how the ground moved, and might show the step going uphill."""
            is_still = model.hold != "none" and len(model.goal) == 2
            return self._screen.shows(layer) and (is_still or layer != "zoom")

        walk = SideWalk(trail, before, [ground.slope], bottom, [], shows)
        self._add_fog(walk, fog, ground.name)
        return walk

    def draw_bowl(
        self, canvas: Canvas, fog: bool, with_loss: bool = False, marks: bool = True
    ) -> Plot:
        model, walk = self._screen.algorithm, self._walk_from_above(fog)
        axes = self._axes_of_bowl(bool(walk.fog or self._screen.run.overlay.path))
        x_name, y_name = (_axis_name(model, name, canvas) for name in self.weight_names)
        self._screen.put_marker_on(plot := Plot(canvas, *axes, x_name, y_name, compact=True))
        walk.draw(plot, self._surface)
        if len(model.goal) > 2 and not walk.fog:
            draw_caption(plot, SLICED, SLICED_IN_BRIEF)
        self._draw_loss(plot, walk, with_loss)
        walk.draw_key(plot, "loss", marks)
        return plot

    def _axes_of_bowl(self, about_start: bool) -> tuple[Axis, Axis]:
        model, origin = self._screen.algorithm, self._screen.origin
        start, reaches = _point(origin.start()), studies.reach_of_bowl(origin)
        middle = studies.middle_of_bowl(model, origin.first_weights())
        centre, reaches = (start, 1.3 * reaches) if about_start else (middle, reaches)
        x, y = (Axis.about([at - far, at + far]) for at, far in zip(centre, reaches, strict=True))
        if about_start:
            x = leaning_downhill(x, origin.start().gradient[0])
        x, y = self._held_above.of((model.land, about_start), (x, y), start)
        if len(model.goal) == 2 or about_start:
            return x, y
        # The other weights move the bowl. The axes go with it, so that its bands stay put.
        across, up = self._middle - middle
        moved = Axis(x.low + across, x.high + across), ExactAxis(y.low + up, y.high + up)
        return moved if all(0 < axis.span < LIMIT for axis in moved) else (x, y)

    @property
    def _middle(self) -> np.ndarray:
        return studies.middle_of_bowl(self._screen.algorithm, self._screen.machine.state.weights)

    @property
    def _surface(self) -> Surface:
        """The loss over the first weight and the last, with any others as they are now."""
        first, last = self._middle
        others = self._screen.machine.state.weights[1:-1]
        return _bowl(self._screen.algorithm.land, (first, *others, last))

    def _walk_from_above(self, fog: bool) -> MapWalk:
        model, machine = self._screen.algorithm, self._screen.machine
        label, others = self._screen.run.comparison.labelled(self._screen.setup)
        rivals = [
            _trail(kept, *look, words)
            for (words, kept), look in zip(others, KEPT_LOOKS, strict=False)
            if _same_ground(cast(Regression, kept.algorithm).land, model.land)
        ]
        # With a weight held, the walk's goal is somewhere on the side of the bowl.
        known = model.land.quadratic and model.hold == "none"
        bottom = (self._middle[0], self._middle[1]) if known else None
        trail, before = _trail(machine)._replace(label=label), _point(machine.before)
        gradient = model.whole_loss(machine.state)[1][[0, -1]].tolist()
        walk = MapWalk(trail, before, gradient, bottom, rivals, self._screen.shows)
        self._add_fog(walk, fog, "above")
        return walk

    def _add_fog(self, walk: Walk, fog: bool, side: str) -> None:
        if fog or not self._screen.shows("ground"):
            ground, walked = (self._screen.algorithm.land, side), self._screen.run.overlay.path
            walk.lose_in_fog(self._footprints.after(ground, walk.trail, walked))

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
        ground, (loss, _) = self._slice, model.whole_loss(state)
        shows, name = self._screen.shows, ground.name
        slope = f", and its slope is {number(ground.slope)}" if shows("slope") else ""
        lines = [f"At {name} = {number(ground.value)} the loss is {number(loss)}{slope}."]
        if shows("ground") and not fog:
            _, best, reach = _extent_of_slice(model)
            places = Axis.about([best - reach, best + reach]).round_places(9)
            lines.append(describe_heights("ground", ground.loss, places))
        return lines

    def describe_bowl(self, fog: bool) -> list[str]:
        walk = self._walk_from_above(fog)
        loss, _ = self._screen.algorithm.whole_loss(self._screen.machine.state)
        lines = [f"{describe_trail(walk.trail, self.weight_names)} The loss is {number(loss)}."]
        if not walk.fog:
            model = self._screen.algorithm
            pairs = zip(self._middle, studies.reach_of_bowl(model), strict=True)
            axes = [Axis.about([at - far, at + far]) for at, far in pairs]
            lines += describe_map(self._surface, axes, self.weight_names)
            if len(model.goal) > 2:
                lines.append(SLICED)
        if walk.bottom and self._screen.shows("goal") and not walk.fog:
            lines.append(f"The bottom of the bowl is at {vector(walk.bottom)}.")
        return lines


def _extent_of_slice(model: Regression) -> tuple[studies.Slice, float, float]:
    """The slice at the start, the best weight on it, and how far round that is worth showing."""
    start = studies.slice_of(model, model.start(), as_stepped=True)
    best = float(model.goal @ start.way) if len(model.goal) == 2 else start.lowest
    reach = 1.25 * max(abs(start.value - best), 10 * studies.turn_of(model, start.name[0]))
    return start, best, reach


def _has_drifted(ground: studies.Slice, x: Axis, y: Axis) -> bool:
    """Whether the other weights have carried a slice up or aside, out of these axes."""
    is_aside = not (x.has(ground.value) or x.has(ground.lowest))
    return is_aside or bool(ground.loss(x.spread(21)).min() > y.high)


@np.errstate(all="ignore")
def _following(ground: studies.Slice, x: Axis) -> tuple[Axis, Axis] | None:
    """Axes about the bottom of a slice that hold the walker, unless they would overflow."""
    reach = max(1.25 * abs(ground.value - ground.lowest), x.span / 2)
    x = Axis(ground.lowest - reach, ground.lowest + reach)
    y = ExactAxis(0, ground.loss(x.spread(21)).max())
    return (x, y) if all(0 < axis.span < LIMIT for axis in (x, y)) else None


def _axis_name(model: Regression, name: str, canvas: Canvas) -> str:
    """Say what a weight is, unless it is the plain w or b, or there is no room."""
    meanings = {"v": "scaled w", "v1": "scaled w", "c": "scaled b", "w1": model.samples.x_names[0]}
    whole = f"{name} ({meanings[name]})" if name in meanings else name
    return whole if columns(whole) <= (canvas.width - USUAL_MARGIN - 1) // 3 else name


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
