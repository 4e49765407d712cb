"""Newton's method: the curve, and the tangent that leads to the next guess."""

from functools import lru_cache

import numpy as np

from mltui.control.views import Marker, Slider
from mltui.machines.newton import Newton
from mltui.machines.newton.algorithm import Guess
from mltui.screens.base import MachineScreen, Subject
from mltui.screens.widgets.axis import Axis, HeldAxes, finite, quantiles
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.inset import around, draw_inset, is_hard_to_see
from mltui.screens.widgets.plot import BEFORE, GOAL, HERE, Plot, draw_key, if_seen
from mltui.screens.widgets.terrain.hillside import describe_heights
from mltui.screens.widgets.window import Stroke, Window
from mltui.text import Charset, number

FIRST_STEPS = 5  # on the axis of the error, until there are more
LAST_SEEN = 20  # how many steps back the close-up looks for one that can be drawn
KEY_COLUMNS = 35
CROWDED = 5  # columns; so near the guess, the root is named only in the key
TOUCHING = 0.05  # how far to each side a flat tangent covers the curve, as a share of the window
NEAR = 4  # a landmark further off than this many times the run's own size is left out
MEANINGS = {"error": "how far the guess is from the root", "size": "how far f is from 0"}
ROOM_FOR_MEANING = 55  # columns


class NewtonScreen(MachineScreen[Newton]):
    views = ("whole_curve", "close_up", "error_by_step")
    layers = {
        "whole_curve": ("tangent", "goal", "error", "zoom"),
        "close_up": ("tangent", "goal"),
    }

    def __init__(self, run: Subject) -> None:
        super().__init__(run)
        self._held = HeldAxes()

    def draw_whole_curve(self, canvas: Canvas) -> None:
        beside = self.shows("error") and self.run.comparison.kept
        if beside:  # runs are being compared, so the error needs a plot of its own
            canvas, right = canvas.halves(0.55)
            self.draw_error_by_step(right)
        plot = self._draw_plot(canvas, zoom=self.shows("zoom"))
        if self.shows("error") and not beside:
            curve, name = self._error
            plot.title = self.draw_latest(plot.title, curve, f"{name} =", for_key=KEY_COLUMNS)
        plot.key(*self._key(plot))

    def _key(self, window: Window) -> list[tuple[str, str, Ink]]:
        """The marks in view that have no label of their own, or lose it in a crowd."""
        keys = [(BEFORE, "before", Ink.STEP)] if self.machine.index else []
        if self.machine.index and self.shows("tangent"):
            keys.append(("×", "tangent meets 0", Ink.STEP))
        if self.algorithm.root and self.shows("goal"):
            keys.append((GOAL, "root", Ink.GOAL))
        return [if_seen(window.has_mark(key[0]), *key) for key in keys]

    def _draw_zoom(self, plot: Plot) -> None:
        before, now, root = self.machine.before, self.machine.state, self.algorithm.root
        axes = _axes_between(before, now)
        returning = plot.x.has(now.x) and not plot.x.has(before.x)
        hard = is_hard_to_see(plot, (before.x, 0), (now.x, 0)) and not returning
        if axes and hard:
            avoid = [(now.x, 0), (now.x, now.f if plot.x.has(now.x) else 0)]
            avoid += [(root.x, 0)] if root else []
            if inset := draw_inset(plot, *axes, avoid, self.algorithm.curve.over):
                self._draw_step(inset, before, now)

    def draw_close_up(self, canvas: Canvas) -> None:
        """Draw the last step as large as can be."""
        step, before, now = self._step_to_magnify()
        waiting = not (self.machine.index or self.machine.stop)
        # Before the first step it already has that step's axes, so only the marks will change.
        axes = _axes_between(before, self.algorithm.next(now) if waiting else now)
        if axes is None:
            plot = self._draw_plot(canvas)
            plot.key(*self._key(plot))
            return
        # Axes would move every line at every step, so only the two guesses have numbers.
        window = Window(canvas.part(0, 1, height=canvas.height - 2), *axes)
        self._draw_step(window, before, now)
        if level := window.cell(window.x.low, 0):
            window.area.put(0, level[1], "f = 0 ")
        [name] = self.algorithm.curve.variables
        size = max(abs(window.x.low), abs(window.x.high))
        digits = 3 + max(round(np.log10(size / window.x.span)), 0)  # enough to tell them apart
        for x in before.x, now.x:
            words = f"{name} = {number(x, digits)}"
            canvas.centre(window.column_of(x), canvas.height - 1, words, Ink.FAINT)
        title = "Close up" if step == self.machine.index else f"Close up of step {step}"
        keys = [(HERE, "guess", Ink.HERE), *self._key(window)]
        draw_key(canvas.part(canvas.line(0, 0, title) + 2, 0), *keys)
        window.pointer(now.x, now.f, "guess", Ink.HERE)
        self._name_tangents(window, before, now)
        self._name_curve(window, busy=[now.x])

    def _step_to_magnify(self) -> tuple[int, Guess, Guess]:
        """The last step or, if that is lost in rounding error, the last that was not."""
        machine = self.machine
        for step in range(machine.index, max(machine.index - LAST_SEEN, 0), -1):
            if _axes_between(*(ends := (machine.state_at(step - 1), machine.state_at(step)))):
                return step, *ends
        return machine.index, machine.before, machine.state

    def draw_error_by_step(self, canvas: Canvas) -> None:
        curve, name = self._error
        title = f"{name} ({MEANINGS[curve]})" if canvas.width >= ROOM_FOR_MEANING else name
        self.draw_history(canvas, curve, title, log=True, span=FIRST_STEPS, decades=2)

    @property
    def _error(self) -> tuple[str, str]:
        """The curve that says how wrong the guess is, and its name."""
        return ("error", "error") if self.algorithm.root else ("size", "|f|")

    def _axes(self) -> tuple[Axis, Axis]:
        newton = self.origin
        subject, start = (newton.f, self.setup.preset), (newton.x0, newton.start().f)
        x, y = self._held.of(subject, _axes_for(newton), start)
        return x, y

    def _draw_plot(self, canvas: Canvas, zoom: bool = False) -> Plot:
        [name] = self.algorithm.curve.variables
        plot = Plot(canvas, *self._axes(), name, f"f({name})", compact=True)
        self.put_marker_on(plot)
        before, now, root = self.machine.before, self.machine.state, self.algorithm.root
        self._draw_step(plot, before, now, sharing=not Charset.shades)
        if zoom:
            self._draw_zoom(plot)
        plot.label(now.x, now.f, "guess", Ink.HERE)
        if root and self.shows("goal") and plot.cells_between((root.x, 0), (now.x, 0)) > CROWDED:
            plot.label(root.x, 0, "root", Ink.GOAL)
        self._name_tangents(plot, before, now)
        self._name_curve(plot, busy=[self.origin.x0, root.x] if root else [self.origin.x0])
        self._point_to_guess(plot)
        return plot

    def _name_tangents(self, window: Window, before: Guess, now: Guess) -> None:
        if self.shows("tangent"):
            _name_tangent(window, before)
            if now.slope == 0 and now.f:
                window.label(window.x.high, now.f, "the next tangent is flat", Ink.TROUBLE)

    def _name_curve(self, plot: Window, busy: list[float]) -> None:
        """Write the word as far as can be from the places that have marks and words already."""
        xs = plot.x.spread(17)[1:-1]
        places = zip(xs, self.algorithm.curve.over(xs), strict=True)
        seen = [place for place in places if plot.in_view(*place)]
        if seen:
            x, y = max(seen, key=lambda place: min(abs(place[0] - at) for at in busy))
            plot.label(x, y, "curve")

    def _draw_step(self, window: Window, before: Guess, now: Guess, sharing: bool = False) -> None:
        """With `sharing`, the curve shows through where the tangent lies along it."""
        root = self.algorithm.root
        window.level(0, Ink.PLAIN)
        is_flat = self.shows("tangent") and now.slope == 0 and now.f
        if is_flat:
            window.line(*window.through(now.x, now.f, 0), Ink.TROUBLE)
        window.stamp(curve := window.function_marks(self.algorithm.curve.over), Ink.PLAIN)
        if is_flat:  # it shows where it touches, but all of it on top would hide the curve
            window.line(*window.through(now.x, now.f, 0, TOUCHING), Ink.TROUBLE)
        window.upright(now.x, 0, now.f, Ink.HERE)
        if self.shows("tangent") and sharing:
            tangent = window.line_marks(*_tangent(window, before, 2))
            crossed = {mark[:2] for mark in tangent}
            under = [mark for mark in curve if mark[:2] in crossed]
            window.stamp_together([Stroke(tangent, Ink.STEP), Stroke(under, Ink.PLAIN)])
        elif self.shows("tangent"):
            window.tangent(*_tangent(window, before, 2), Ink.STEP)
        if self.machine.index:
            window.marks(before.x, before.f, BEFORE, Ink.STEP)
            window.marks(now.x, 0, "×", Ink.STEP)
        if root and self.shows("goal"):
            window.marks(root.x, 0, GOAL, Ink.GOAL)
        window.marks(now.x, now.f, HERE, Ink.HERE)
        self._tag_guesses(window)

    def _tag_guesses(self, window: Window) -> None:
        """The working's f(x) and f'(x) are of the last guess, and the readings are of this one."""
        before, now, step = self.machine.before, self.machine.state, self.machine.index
        [x] = self.algorithm.curve.variables
        last_guess = f"{x}@{step - 1}" if step > 1 else "x0"
        window.tag_point(before.x, before.f, rf"(f'?\(.+\)|{last_guess})$")
        window.tag_point(now.x, now.f, rf"(x|{x}|f|slope|size|error|f'?\(.+\)@{step + 1})$")
        if step:
            window.tag_point(now.x, 0, rf"(x|{x})$")

    def _point_to_guess(self, plot: Plot) -> None:
        now, [name] = self.machine.state, self.algorithm.curve.variables
        height = now.f if plot.x.has(now.x) else 0
        plot.pointer(now.x, height, f"{name} = {number(now.x)}")

    def usual_sliders(self) -> list[Slider]:
        return [Slider("x0", -10, 10, meaning="the first guess")]

    def marker_whole_curve(self) -> Marker:
        curve = self.algorithm.curve
        return Marker(
            "start here",
            tuple(curve.variables),
            start=(self.algorithm.x0,),
            place=lambda point: {"x0": point[0]},
            read=lambda point: f"f = {number(curve(*point))}",
            restarts=True,
        )

    def describe_whole_curve(self) -> list[str]:
        newton, now, (x, _) = self.algorithm, self.machine.state, self._axes()
        [name] = newton.curve.variables
        lines = [describe_heights("curve", newton.curve.over, x.spread(7))]
        if newton.root and self.shows("goal"):
            lines.append(f"It meets the axis at {name} = {number(newton.root.x)}, the root.")
        lines.append(f"The guess is at {name} = {number(now.x)}, at a height of {number(now.f)}.")
        return lines + (self.describe_close_up() if self.machine.index else [])

    def describe_close_up(self) -> list[str]:
        before, now = self.machine.before, self.machine.state
        if not self.machine.index:
            return self.describe_whole_curve()
        way = "right" if now.x > before.x else "left"
        return [
            f"The tangent at {number(before.x, 7)} has a slope of {number(before.slope)}. It "
            f"meets the axis {number(abs(now.x - before.x))} to the {way}, at {number(now.x, 7)}."
        ]

    def describe_error_by_step(self) -> list[str]:
        return self.describe_history(*self._error)


def _axes_between(before: Guess, after: Guess) -> tuple[Axis, Axis] | None:
    """Axes that one step fills. There are none if the guess did not move."""
    x, y = around(before.x, after.x, 0.4), around(before.f, 0, 0.35)
    return (x, y) if x and y else None


@np.errstate(all="ignore")
def _tangent(window: Window, touching: Guess, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Points on a tangent, from a little behind where it touches to well past the axis."""
    ends = np.array([touching.x, touching.x - np.divide(touching.f, touching.slope)])
    ends = np.clip(np.nan_to_num(ends, nan=touching.x), window.x.low, window.x.high)
    past = window.x.span * np.array([-0.06, 0.16] if ends[1] >= ends[0] else [0.06, -0.16])
    xs = np.linspace(ends[0] + past[0], ends[1] + past[1], count)
    return xs, touching.f + touching.slope * (xs - touching.x)


def _name_tangent(plot: Window, touching: Guess) -> None:
    """Write the word towards the far end of the tangent, where it has left the curve."""
    seen = [at for at in zip(*_tangent(plot, touching, 25), strict=True) if plot.in_view(*at)]
    if seen:
        x, y = max(seen, key=lambda place: abs(place[0] - touching.x))
        plot.label(x, y, "tangent", Ink.STEP, about=r"f'\(.+\)$")


@lru_cache(maxsize=2)
@np.errstate(all="ignore")
def _axes_for(newton: Newton) -> tuple[Axis, Axis]:
    """Axes that hold the start, the root and the nearest bend, so that the curve looks curved."""
    start = newton.start()
    places = [start.x, newton.root.x] if newton.root else [start.x]
    size = max(np.ptp(places), abs(start.x)) or 1.0
    if not newton.stopped(start) and abs((first := newton.next(start).x) - start.x) < NEAR * size:
        places.append(first)
    low, high = min(places), max(places)
    xs = np.linspace(low - NEAR * size / 2, high + NEAR * size / 2, 401)
    signs = np.sign(newton.slope.over(xs))
    turns = xs[1:][(signs[1:] * signs[:-1] <= 0) & (signs[:-1] != 0)]
    if turns.size:
        places.append(turns[abs(turns - (low + high) / 2).argmin()])
        places.extend(turns[(low < turns) & (turns < high)])
    spread = np.ptp(places) or size
    spare = 0.3 * spread if turns.size and newton.root else spread
    x = Axis.about([min(places) - spare, max(places) + spare])
    # The middle of the heights, so that one pole or steep end does not flatten the rest.
    usual = quantiles(newton.curve.over(x.spread(101)), 0.25, 0.75)
    if (bends := turns[(x.low < turns) & (turns < x.high)]).size > 1:
        # The ends of a curve with a hump and a dip may be cut off, or the dip would seem a root.
        tallest = abs(finite(newton.curve.over(bends))).max(initial=0)
        usual = np.clip(usual, -tallest, tallest).tolist()
    heights = finite([0, start.f, *usual, *newton.curve.over(np.array(places[:2]))])
    spare = 0.25 * np.ptp(heights)
    return x, Axis.about([heights.min() - spare, heights.max() + spare])
