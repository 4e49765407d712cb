"""The two pictures of walking downhill, which descent and regression share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.inset import around, draw_inset, is_hard_to_see
from mltui.screens.widgets.plot import BEFORE, GOAL, HERE, Plot, if_seen
from mltui.screens.widgets.terrain import (
    GROUND,
    Curve,
    Surface,
    Trail,
    draw_bands,
    draw_caption,
    draw_haze,
    draw_hillside,
    draw_rivals,
    draw_side_heights,
    draw_spot_heights,
    draw_trails,
    explain_fog,
    name_the_runs,
    resting_on_ground,
    since_entering,
    turns_of,
)
from mltui.screens.widgets.window import Window, tangent_sample
from mltui.text import Charset, number, shown, vector

PlotPoint = tuple[float, float]
TILT = 0.09  # how far the line of the slope reaches each way, as a share of the window
WALK_LAYERS = ("ground", "path", "slope", "goal", "zoom")  # with no ground, there is fog
DOWNHILL = range(2, 7)  # columns in the arrow that shows the way down
LONG_MOVE = 6  # columns; a shorter one needs no line to join its ends
ROOM_FOR_AN_ARROW = 4  # columns; in a shorter move it would crowd the two marks
NAMED = 2  # the last step whose turn is named
HEADROOM = 1.6  # times the walk's height, which leaves the top row free for words
LEVEL = 100  # ground is level if it soon rises by so many times what its slope falls in a column
WIDEST_BOX = 1 / 32  # of the map, to each side; a box that held more would hardly magnify
CROWDED = 10  # columns; so near the walker, the bottom's name would seem to be the walker's
LEFT = "The walk is now off the map"


@dataclass
class WalkPicture:
    """A run on its ground. From the side a point is (place, height), and from above (x, y)."""

    trail: Trail
    before: PlotPoint
    gradient: Sequence[float]  # of the ground underfoot
    bottom: PlotPoint | None
    rivals: Sequence[Trail]
    shows: Callable[[str], bool]  # whether a layer is wanted
    fog: Trail | None = None  # the only places round which the ground can be seen
    about: tuple[str, str] = "", ""  # patterns for the numbers of the last place, and of this one
    has_heights: bool = False  # whether they are written on the ground
    axes_move: bool = False  # then there are no bytes to spare for a tangent, or for haze

    def lose_in_fog(self, visited: Trail) -> None:
        """Fog hides the other runs too."""
        self.fog, self.rivals = visited, []

    def grow_in_fog(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        """In fog there is nothing to see but the walk, so a side view grows to hold it."""
        xs, ys = self.trail.xs, self.trail.ys
        if not self.fog or (x.holding(xs), y.holding(ys)) == (x, y):
            return x, y
        self.axes_move = True
        return x.holding(xs), y.holding([HEADROOM * height for height in ys])

    def from_the_side(self, plot: Plot, curve: Curve, name: str) -> None:
        x, height = self.trail.end
        self._side(plot, curve, tangent=self.shows("slope") and not self.axes_move)
        if self._wants_inset(plot) and (across := self._across_step()):
            heights = curve(across.spread(21))
            up = around(heights.min(), heights.max(), 0.1)
            if up and (inset := draw_inset(plot, across, up, self._landmarks(), curve)):
                self._side(inset, curve)
        self._point_outside(plot, *(f": {name} = {number(at[0])}" for at in self._last_two))
        resting = self._resting(plot)
        crowded = self.bottom and plot.cells_between(self.bottom, (x, height)) < CROWDED
        if self.rivals or not crowded:
            resting._name_bottom(plot)
        if self.shows("slope") and plot.cell(x, height):
            # After a step, the working has the slope of the place before.
            when = "now" if len(self.trail.xs) > 1 else "here"
            slope = f"slope {when} {number(self.gradient[0], 3)}"
            plot.label(*resting.trail.end, slope, Ink.HERE)
        if self.fog:
            explain_fog(plot)
        if self.fog and not self.axes_move:
            draw_haze(plot)
        if self.has_heights:
            draw_side_heights(plot, curve)

    def _side(self, window: Window, curve: Curve, tangent: bool = False) -> None:
        draw_hillside(window, curve, self.fog.xs if self.fog else None)
        walk = self._resting(window)
        if tangent:
            window.tangent(*walk._tangent(window), Ink.HERE)
        if self.shows("path"):
            for trail in (*walk.rivals, walk.fog or walk.trail):
                window.marks(trail.xs, trail.ys, _footprint(), trail.ink)
            if window.cells_between(*walk._last_two) >= LONG_MOVE and not self._has_left(window):
                xs, ys = zip(*walk._last_two, strict=True)
                window.line(xs, ys, Ink.STEP)
        walk._marks(window)

    @property
    def _last_two(self) -> tuple[PlotPoint, PlotPoint]:
        return self.before, self.trail.end

    def _has_left(self, window: Window) -> bool:
        """Whether the last step both began and ended outside."""
        return not any(window.cell(*at) for at in self._last_two)

    def _point_outside(self, plot: Plot, before: str, now: str) -> None:
        """Point to each end of the last step that is outside. The words say where it is."""
        if self._shows_ghost and len(self.trail.xs) > 1:
            plot.pointer(*self.before, f"before{before}", Ink.STEP)
        plot.pointer(*self.trail.end, f"now{now}")

    def _tangent(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        return window.through(*self.trail.end, self.gradient[0], TILT / 2 if self.fog else TILT)

    def _resting(self, window: Window) -> "WalkPicture":
        """This walk with its marks sitting on the hillside, where many would be sunk in it."""

        def point(place: PlotPoint) -> PlotPoint:
            return place[0], resting_on_ground(window, place[1]).item()

        def trail(each: Trail) -> Trail:
            return each._replace(ys=resting_on_ground(window, each.ys).tolist())

        return replace(
            self,
            trail=trail(self.trail),
            before=point(self.before),
            bottom=point(self.bottom) if self.bottom else None,
            rivals=[trail(each) for each in self.rivals],
            fog=trail(self.fog) if self.fog else None,
        )

    def _across_step(self) -> Axis | None:
        """An axis for the last step. It is centred on the bottom, if that is a few steps away."""
        one, other = self.before[0], self.trail.end[0]
        if self.bottom:
            reach = max(abs(one - self.bottom[0]), abs(other - self.bottom[0]))
            if reach < 3 * abs(one - other):
                return around(self.bottom[0] - reach, self.bottom[0] + reach, 0.15)
        return around(one, other, 1)

    def from_above(self, plot: Plot, surface: Surface) -> None:
        self._above(plot, surface, plot)
        # A runaway has only its pointers, since a box would show nothing but high ground.
        wanted = self._wants_inset(plot) and plot.cell(*self.before)
        axes = self._round_step(plot) if wanted else None
        if axes and (inset := draw_inset(plot, *axes, self._landmarks(), self.trail)):
            replace(self, trail=since_entering(inset, self.trail))._above(inset, surface, plot)
        self._name_bottom(plot)
        if self.shows("path") and len(self.trail.xs) > 1:
            self._name_footprints(plot)
        self._at_the_edges(plot)._point_outside(plot, "", "")
        if not plot.cell(*self.trail.end):
            draw_caption(plot, f"{LEFT}, at {vector(self.trail.end, 3)}.", f"{LEFT}.")
        if self.fog:
            explain_fog(plot)
            draw_haze(plot)
        if self.has_heights:
            draw_spot_heights(plot, surface)

    def _above(self, window: Window, surface: Surface, whole: Window) -> None:
        draw_bands(window, surface, self.fog, whole)
        if self.shows("path"):
            # The swings of a run that has left would cover the paths of the others.
            trails = [trail for trail in self.rivals if window.cell(*trail.end)]
            own = self._own_trail
            if self._has_left(window):  # then only its last leap, which joins the two pointers
                xs, ys = zip(*self._at_the_edges(window)._last_two, strict=True)
                own = Trail(np.linspace(*xs, 3).tolist(), np.linspace(*ys, 3).tolist())
            draw_trails(window, [own, *trails])
        self._marks(window)
        if self._shows_downhill:
            self._draw_downhill(window, surface)

    def _at_the_edges(self, window: Window) -> "WalkPicture":
        """The last step alone, with any end that is far outside brought in to the edge."""
        before, (x, y) = (window.towards(*at) for at in self._last_two)
        trail = self.trail._replace(xs=[*self.trail.xs[-2:-1], x], ys=[*self.trail.ys[-2:-1], y])
        return replace(self, before=before, trail=trail)

    def _name_footprints(self, plot: Plot) -> None:
        """Mark the start, and the turns of a path that covers itself."""
        turns = [] if self.rivals or self._has_left(plot) else turns_of(plot, self.trail)
        taken = [plot.cell(*at) for at in (*self._last_two, *self._landmarks()[2:])]
        places = {step: (self.trail.xs[step], self.trail.ys[step]) for step in (0, *turns)}
        free = [n for n, at in places.items() if plot.in_view(*at) and plot.cell(*at) not in taken]
        for step in free:
            plot.marks(*places[step], _footprint(), Ink.STEP)
        plot.label(*places[0], "start", Ink.STEP)
        for step in filter(lambda step: 0 < step <= NAMED, free):
            plot.name_above(*places[step], f"step {step}", Ink.STEP)

    @property
    def _shows_downhill(self) -> bool:
        return self.shows("slope") and bool(self.fog) and len(self.gradient) == 2

    @property
    def _own_trail(self) -> Trail:
        """In a race it has the walker's colour, since the usual one is too like a rival's."""
        return self.trail._replace(ink=Ink.HERE) if self.rivals else self.trail

    @np.errstate(all="ignore")
    def _draw_downhill(self, window: Window, surface: Surface) -> None:
        """An arrow against the gradient. Only its way matters, so it ends before any climb."""
        here, downhill = np.array(self.trail.end), -np.array(self.gradient)
        spans = np.array([window.x.span, window.y.span])
        way = downhill / abs(downhill / spans).max()
        if np.isfinite(way).all() and window.cell(*here):
            column = way / window.cells_between(here.tolist(), (here + way).tolist())
            tips = [(here + n * column).tolist() for n in DOWNHILL]
            tips = [each for each in tips if window.cell(*each)] or [here.tolist()]
            rises = surface(*np.transpose(tips)) - surface(*here[:, None])
            if rises.min() > LEVEL * (downhill @ column):
                window.label(*self.trail.end, "level here", Ink.HERE)
                return
            tip = tips[rises.argmin()]
            draw_trails(window, [Trail([here[0], tip[0]], [here[1], tip[1]], ink=Ink.HERE)])
            window.arrowhead(self.trail.end, tip, Ink.HERE)
            window.marks(*self.trail.end, HERE, Ink.HERE)
            window.label(tip[0], tip[1], "downhill", Ink.HERE, level=True)

    @np.errstate(all="ignore")
    def _round_step(self, plot: Plot) -> tuple[Axis, Axis] | None:
        """Axes for the last few steps, on a coarse grid so that they seldom have to move."""
        now, spans = np.array(self.trail.end), np.array([plot.x.span, plot.y.span])
        share = (abs(now - self.before) / spans).max()
        reach = spans * min(2.0 ** np.ceil(np.log2(2.5 * share)), WIDEST_BOX)
        middle = np.round((now + self.before) / 2 / reach) * reach
        x, y = (around(at - far, at + far, 0) for at, far in zip(middle, reach, strict=True))
        return (x, y) if x and y else None

    def _marks(self, window: Window) -> None:
        """The bottom, the rivals, the last place as a ghost, the move's arrowhead, the walker."""
        if self.bottom and self._shows_bottom:
            window.marks(*self.bottom, GOAL, Ink.GOAL)
        draw_rivals(window, self.rivals, self.trail.end)
        if self._shows_ghost:
            has_room = window.cells_between(*self._last_two) >= ROOM_FOR_AN_ARROW
            if has_room and not self._shows_downhill:  # two arrows would be one too many
                window.heading(*self._last_two)
            window.marks(*self.before, BEFORE, Ink.STEP)
        window.marks(*self.trail.end, HERE, Ink.HERE)
        window.tag_point(*self.before, self.about[0])
        window.tag_point(*self.trail.end, self.about[1])

    @property
    def _shows_ghost(self) -> bool:
        """In a race the trails say enough, and a ghost would be taken for another runner."""
        return self.shows("path") and not self.rivals

    @property
    def _shows_bottom(self) -> bool:
        return self.shows("goal") and not self.fog

    def _name_bottom(self, plot: Plot) -> None:
        if self.bottom and self._shows_bottom:
            cell = plot.cell(*self.bottom)
            if self.rivals and cell and cell[1] + 1 < plot.area.height:
                # Beside a rival's letter, the word would read as a phrase: "A bottom".
                plot.area.centre(cell[0], cell[1] + 1, "bottom", Ink.GOAL)
            elif cell and cell[1] and not self._is_near(plot, cell[0], cell[1] - 1):
                plot.area.centre(cell[0], cell[1] - 1, "bottom", Ink.GOAL)  # where it can stay put
            else:
                plot.label(*self.bottom, "bottom", Ink.GOAL)

    def _is_near(self, plot: Plot, column: int, row: int) -> bool:
        """Whether a word about this cell would cover the walker, its ghost or the inset."""
        if plot.inset and not (plot.under(column - 3, row) and plot.under(column + 3, row)):
            return True
        cells = filter(None, [plot.cell(*self.before), plot.cell(*self.trail.end)])
        return any(y == row and abs(x - column) <= 4 for x, y in cells)

    def _wants_inset(self, plot: Plot) -> bool:
        alone = not (self.rivals or self.fog)
        return alone and self.shows("zoom") and is_hard_to_see(plot, *self._last_two)

    def _landmarks(self) -> list[PlotPoint]:
        points = [(self.trail.xs[0], self.trail.ys[0]), self.trail.end]
        return [*points, self.bottom] if self.bottom else points

    def draw_key(self, plot: Plot, from_above: bool, height: str, marks: bool = True) -> None:
        """Name the runs of a race, or else say what the marks and the bands mean."""
        if self.rivals:
            name_the_runs(plot.title, [self._own_trail if from_above else self.trail, *self.rivals])
            if from_above:
                _draw_scale_in_a_corner(plot, height)
            return
        plot.title = plot.title.part(0, 0, plot.title.width - 1)  # a gap before what follows
        if from_above and (left := plot.title.width - _scale_columns(height)) >= 0:
            _draw_scale(plot.title.part(left, 0), height)
            plot.title = plot.title.part(0, 0, left - 2)
        keys = []
        if self.shows("path") and not from_above:
            keys.append(if_seen(plot.has_mark(_footprint()), _footprint(), "earlier", Ink.STEP))
        if self.shows("path"):
            # It is there from the start, since the first step has no bytes to spare for it.
            seen = plot.has_mark(BEFORE) or len(self.trail.xs) == 1
            keys.append(if_seen(seen, BEFORE, "before", Ink.STEP))
        keys.append(if_seen(plot.has_mark(HERE), HERE, "now", Ink.HERE))
        if self.bottom and self._shows_bottom and not from_above:
            keys.append(if_seen(plot.has_mark(GOAL), GOAL, "bottom", Ink.GOAL))
        # The slope has a label of its own, so it is the first to be left out.
        if self.shows("slope") and not self.axes_move and not from_above:
            seen = any(map(plot.in_view, *self._tangent(plot)))
            keys.append(if_seen(seen, tangent_sample(), "slope", Ink.HERE))
        if marks:
            plot.key(*keys)


def _scale_columns(height: str) -> int:
    return len(f"{height}: low  high") + len(fills.HEIGHT)


def _draw_scale(canvas: Canvas, height: str) -> None:
    fills.draw_scale(canvas, 0, 0, fills.HEIGHT, f"{height}: low", "high", size=1)


def _draw_scale_in_a_corner(plot: Plot, height: str) -> None:
    """The runs of a race fill the row above, so the scale takes a corner with only ground in it."""
    size, area = _scale_columns(height) + 1, plot.area
    for left, row in product((area.width - size, 0), (0, area.height - 1)):
        if {area.at(left + n, row) for n in range(size)} <= set(shown(GROUND)):
            area.part(left, row, size, 1).clear()
            _draw_scale(area.part(left + 1, row), height)
            return


def key_columns(from_above: bool) -> int:
    """The room that a walk's key needs."""
    return 38 if from_above else 50


def _footprint() -> str:
    """In ASCII a bullet is a dash, which would be lost in the line of the ground."""
    return "+" if Charset.ascii else "•"


def leaning_downhill(axis: Axis, slope: float) -> Axis:
    """Cut most of the uphill half from an axis round the start. The slope has told which it is."""
    cut = 0.35 * axis.span
    return Axis(axis.low, axis.high - cut) if slope > 0 else Axis(axis.low + cut, axis.high)


class Footprints:
    """Remembers each place that has been stood on in fog, even once the start has been moved."""

    def __init__(self) -> None:
        self._ground: object = None
        self._places: dict[PlotPoint, None] = {}

    def after(self, ground: object, trail: Trail, walked: Sequence[Sequence[float]]) -> Trail:
        """Every place so far on this ground: the starts of earlier runs, and then this run.

        A student who is choosing each step has `walked` a path, and sees only round that.
        """
        if walked:
            self._ground, self._places = ground, {(each[0], each[1]): None for each in walked}
        if ground != self._ground:
            self._ground, self._places = ground, {}
        self._places[trail.xs[0], trail.ys[0]] = None
        xs, ys = zip(*self._places, strict=True)
        return Trail([*xs, *trail.xs], [*ys, *trail.ys])
