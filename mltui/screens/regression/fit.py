"""The examples, the line through them, and what each miss costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mltui.machines.regression import Regression, studies
from mltui.machines.regression.working import equation_of
from mltui.screens.regression.lines import draw_ghost, draw_line, is_empty, is_wide, line_mark
from mltui.screens.regression.squares import Misses, draw_patches, draw_swatch, write_costs
from mltui.screens.widgets.axis import LIMIT, Axis, finite
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.screens.widgets.plot import USUAL_MARGIN, Plot, if_seen
from mltui.screens.widgets.window import CELL_SHAPE
from mltui.text import Charset, clip, columns, count, number

# The data is always drawn. A page names it to ask for a picture with nothing else in it.
FIT_LAYERS = ("line", "misses", "squares", "path", "goal", "unseen", "data")
FEW_ROWS = 30  # more misses than this would hide the data
LISTED_ROWS = 8  # the most that a description lists
OVERLAP = 2.4  # times the plot's width; squares that would need more than this are one heap
FEW_SQUARES = 10  # with more, it is hard to say whose each is
SQUARE_COLUMNS = 7  # the room that each row needs for its square
ZOOM_STEP = 1.5
HEADROOM = 0.1  # beyond the data, as a share of its range
WILD_MARGIN = 7  # columns for a number such as -1.5e10, so that the x axis stays put
LEAP = 0.2  # of the plot's height; if the line moves further, areas would cost too many bytes
LONG_LEAP = 0.75  # and if further still, squares in shades leave no bytes for the ghost
SHORT_KEY, LONG_KEY = 28, 52  # columns


@dataclass
class Fit:
    model: Regression
    weights: np.ndarray
    before: np.ndarray  # the weights one step ago
    shows: Callable[[str], bool]  # whether a layer is wanted
    is_aside: bool = False  # whether the picture beside it is the subject
    # What `draw` found large enough to show, for the key.
    uprights_seen: bool = False
    tones_seen: Sequence[Fill] = ()

    @property
    def has_one_feature(self) -> bool:
        """With more there is no line to draw, so predictions are set against the truth."""
        return len(self.model.samples.x_names) == 1

    def axes(self) -> tuple[Axis, Axis]:
        """The axes that suit the table, whatever the line does."""
        y = _axis(self.model.samples.y)
        return (_axis(self.model.samples.x) if self.has_one_feature else y), y

    def draw(self, canvas: Canvas) -> Plot:
        land, samples, (x, y) = self.model.land, self.model.samples, self.axes()
        names = samples.x_names[0], samples.y_name
        if not self.has_one_feature:
            truth, room = f"true {samples.y_name}", (canvas.width - WILD_MARGIN - 1) // 3
            names = truth if columns(truth) <= room else "truth", "predicted"
        times = self._zoom
        # The plot rounds the top up, and to do so twice could leave a third of it empty.
        top = min(samples.y.max() + HEADROOM * (samples.y.max() - y.low), y.high)
        tall = y.at_least(y.span * times) if times > 1 else Axis(y.low, top)
        plot = Plot(canvas, x, tall, *names, compact=True, margin=margin_for(self.model))
        seen = self._misses(land.seen.x, land.y)
        unseen = self._misses(land.unseen.x, land.unseen.y) if land.unseen else None
        groups = [seen, unseen] if unseen and self.shows("unseen") else [seen]
        few = len(samples.y) <= FEW_ROWS
        misses = Misses(*map(np.concatenate, zip(*groups, strict=True)))
        squares = self._has_squares(plot)
        moves = finite(land.predict(self.weights) - land.predict(self.before))
        moved = abs(moves).max(initial=0) / y.span
        leaping = times > 1 or moved > LEAP
        patches = draw_patches(plot, misses, land.quadratic) if squares else None
        if not few:  # a crowd goes under the line, and a few go over it
            self._draw_rows(plot, groups, Ink.PLAIN)
        self._draw_lines(plot)
        if patches:
            self.tones_seen = patches.tones
        elif few and self.shows("misses"):
            self.uprights_seen = _draw_uprights(plot, misses)
        if few:
            self._draw_rows(plot, groups, Ink.STRONG)
        if patches and not leaping:
            write_costs(plot, misses, patches.owners)
        is_costly = (leaping and not is_wide(plot)) or (Charset.shades and moved > LONG_LEAP)
        has_ghost = times == 1 and not is_costly
        if not self.has_one_feature:
            _name_the_diagonal(plot, misses.xs)
        elif self.shows("line") and self.shows("path") and has_ghost:
            (xs, now), (_, last) = self._line(plot, self.weights), self._line(plot, self.before)
            draw_ghost(plot, xs, now, last)
        if self.model.ask and self.has_one_feature:
            self._draw_answer(plot)
        if self.shows("squares") or self.shows("misses"):
            write_in_a_corner(plot.area.part(0, 1), self._lopsidedness)
        if times > 1:
            write_in_a_corner(plot.area.part(0, plot.area.height - 1), ["zoomed out"], Ink.TROUBLE)
        return plot

    @property
    def key_columns(self) -> int:
        return LONG_KEY if self.model.land.unseen or self._shows_goal else SHORT_KEY

    def draw_key(self, plot: Plot, name_line: bool = True) -> None:
        land = self.model.land
        keys = [("o", "data" if self.has_one_feature else "a row", Ink.STRONG)]
        if land.unseen and self.shows("unseen"):
            keys = [("o", "seen", Ink.STRONG), ("x", "unseen", Ink.GOAL)]
        if name_line and self.has_one_feature and self.shows("line"):
            keys.append((2 * line_mark(plot), self._line_name, Ink.STEP))
        if self._shows_goal:
            keys.append(("+", "best line", Ink.GOAL))
        if self._has_squares(plot):
            meaning = "miss²" if land.quadratic else "cost"
            plot.title = draw_swatch(plot.title, meaning, self.tones_seen)
        elif self.shows("misses") and len(self.model.samples.y) <= FEW_ROWS:
            keys.append(if_seen(self.uprights_seen, ":", "miss", Ink.TROUBLE))
        plot.key(*keys)

    @property
    def _line_name(self) -> str:
        return "line" if self.model.degree == 1 else "curve"

    def draw_question(self, canvas: Canvas) -> Plot:
        """The line and the mean, each asked about an example that is not in the table."""
        if not self.has_one_feature:
            self.draw_key(plot := self.draw(canvas))
            return plot
        model, land, (x, y) = self.model, self.model.land, self.axes()
        question = studies.asked(model)
        x = Axis(x.low, x.high + x.span / 4).holding(question)
        # Beside the table it is short of rows; alone, its top must not give the answer away.
        headroom = y.span / (8 if self.shows("table") else 4)
        y = Axis(y.low, y.high + headroom).holding(land.predict(model.goal, question[None]))
        plot = Plot(canvas, x, y, model.samples.x_names[0], model.samples.y_name, compact=True)
        [answer] = land.predict(self.weights, question[None])
        plot.upright(question[0], y.low, answer if self.shows("line") else y.high, Ink.HERE)
        mean = land.y.mean()
        if self.shows("mean"):
            plot.level(mean, Ink.KEPT)
        xs = plot.x.spread(plot.area.width)
        ys = land.predict(self.weights, xs[:, None])
        in_view = self.shows("line") and draw_line(plot, xs, ys)
        if not self.shows("table"):  # whose title has the question
            bottom = plot.area.height - 1
            plot.area.centre(plot.column_of(question[0]), bottom, number(question[0]), Ink.HERE)
        plot.marks(land.seen.x[:, 0], land.y, "o", Ink.STRONG)
        if self.shows("mean"):
            words = "mean" if self.shows("table") else f"mean {number(mean, 3)}"
            plot.label(x.low, mean, words, Ink.KEPT, level=True)
        self._draw_answer(plot, with_number=False)  # the table or the title has it
        if not self.shows("table"):
            plot.title.right(0, "  ".join(self.describe_answers()), Ink.HERE)
        elif self.shows("line"):
            plot.title = plot.title.part(0, 0, plot.title.width - 1)
            line = if_seen(in_view, line_mark(plot), "line", Ink.STEP)
            asked = if_seen(plot.has_mark("?"), "?", "asked", Ink.HERE)
            plot.key(("o", "data", Ink.STRONG), line, asked)
        return plot

    def describe_answers(self) -> list[str]:
        """What each guess that is on show says of the example that is asked about."""
        state = self.model.start()._replace(weights=self.weights)
        rows: list[Any] = list(studies.three_guesses(self.model, state).rows)
        return [
            f"{guess} says: {answer if isinstance(answer, str) else number(answer)}"
            for guess, answer, *_ in rows
            if self.shows(guess)
        ]

    def _draw_answer(self, plot: Plot, with_number: bool = True) -> None:
        [x] = question = studies.asked(self.model)
        [y] = self.model.land.predict(self.weights, question[None])
        if self.shows("line") and not plot.pointer(x, y, f"?: line says {number(y, 3)}", Ink.HERE):
            plot.marks(x, y, "?", Ink.HERE)
            if with_number:
                plot.label(x, y, number(y, 3), Ink.HERE)

    @cached_property
    def _zoom(self) -> float:
        """How many times taller the axis must be to hold a line that is swinging wildly.

        It grows about its middle, so that a swing to either side can be seen. A line that is
        merely off the edge, as it may be at the start, does not move it.
        """
        _, y = self.axes()
        heights = finite([self.model.land.predict(each) for each in (self.weights, self.before)])
        reach = abs(heights - (y.low + y.high) / 2).max(initial=0) / (y.span / 2)
        if reach <= 2 or not self.shows("line"):
            return 1
        return float(min(ZOOM_STEP ** np.ceil(np.log(reach) / np.log(ZOOM_STEP)), LIMIT / y.span))

    def _misses(self, x: np.ndarray, y: np.ndarray) -> Misses:
        predicted = self.model.land.predict(self.weights, x)
        places = (x[:, 0], y, predicted) if self.has_one_feature else (y, predicted, y)
        return Misses(*places, self._costs(predicted - y))

    @np.errstate(all="ignore")
    def _costs(self, errors: np.ndarray) -> np.ndarray:
        land = self.model.land
        return errors**2 if land.quadratic else land.cost.over(errors)

    @property
    def _lopsidedness(self) -> list[str]:
        """Words for a loss that minds which way the line misses."""
        high, low = (number(cost, 3) for cost in self._costs(np.array([1.0, -1.0])))
        if high == low:
            return []
        return [f"Guessing 1 too high costs {high}.", f"Guessing 1 too low costs {low}."]

    @property
    def _shows_goal(self) -> bool:
        of_a_file = bool(self.model.data) and self.has_one_feature
        return of_a_file and self.model.land.quadratic and self.shows("goal")

    def _has_squares(self, plot: Plot) -> bool:
        """Where squares would be crumbs, or one heap, uprights take their place if they may."""
        if not self.shows("squares") or len(self.model.samples.y) > FEW_ROWS:
            return False
        return not self.shows("misses") or (self.has_one_feature and self._has_room(plot))

    def _has_room(self, plot: Plot) -> bool:
        """It goes by the data and not by the line, so squares do not come and go as it learns."""
        if not is_wide(plot) and (self.is_aside or self._zoom > 1):
            return False
        heights, width = plot.y.share(self.model.samples.y) * plot.area.height, plot.area.width
        side_by_side = CELL_SHAPE * heights.sum()
        most = min(width // SQUARE_COLUMNS, FEW_SQUARES)
        return bool(len(heights) <= most and side_by_side <= OVERLAP * width)

    def _draw_rows(self, plot: Plot, groups: list[Misses], ink: Ink) -> None:
        for rows, look in zip(groups, [("o", ink), ("x", Ink.GOAL)], strict=False):
            plot.marks(rows.xs, np.clip(rows.ys, plot.y.low, plot.y.high), *look)
        plot.tag_rows(groups[0].xs, groups[0].ys, self.model.parts.seen_rows)

    def _draw_lines(self, plot: Plot) -> None:
        if not self.has_one_feature:
            plot.line(*plot.through(0, 0, 1, reach=1e6), Ink.GOAL)
            return
        if self._shows_goal:
            grid = plot.x.spread(plot.area.width // 3)
            plot.marks(grid, self.model.land.predict(self.model.goal, grid[:, None]), "+", Ink.GOAL)
        if self.shows("line"):
            draw_line(plot, *self._line(plot, self.weights))

    def _line(self, plot: Plot, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        xs = plot.x.spread(plot.area.width)
        if self._zoom > 1:  # a line that leaps costs many bytes, so it stops where the data does
            xs = xs.clip(self.model.samples.x.min(), self.model.samples.x.max())
        return xs, self.model.land.predict(weights, xs[:, None])

    @np.errstate(all="ignore")
    def describe(self) -> list[str]:
        land, samples = self.model.land, self.model.samples
        predicted, lines = land.predict(self.weights), []
        if self.shows("line"):
            lines.append(f"The line is {equation_of(self.model, self.weights, 4)}.")
        for x, y, y_hat in zip(land.seen.x[:LISTED_ROWS], land.y, predicted, strict=False):
            pairs = zip(samples.x_names[:3], x, strict=False)
            words = ", ".join(f"{clip(name, 16)} {number(value)}" for name, value in pairs)
            words += f": {clip(samples.y_name, 16)} {number(y)}"
            if self.shows("misses") or self.shows("squares"):
                words += f", predicted {number(y_hat)}"
            if self.shows("squares"):
                [cost] = self._costs(np.array([y_hat - y]))
                words += f", a {'square' if land.quadratic else 'cost'} of {number(cost)}"
            lines.append(words)
        if len(land.y) > LISTED_ROWS:
            lines.append(f"There are {count(len(land.y), 'row')} in all.")
        if self.shows("squares") or self.shows("misses"):
            lines += self._lopsidedness
        return lines


def margin_for(model: Regression) -> int:
    return WILD_MARGIN if model.rule.eta > (model.safe_eta or np.inf) else USUAL_MARGIN


def write_in_a_corner(area: Canvas, lines: list[str], ink: Ink = Ink.PLAIN) -> bool:
    """Write at the top, in a place where nothing has been drawn. Returns whether there was one."""
    size = max(map(columns, lines), default=0)
    spare = area.width - size
    for left in (1, spare, spare // 2) if spare > 0 else ():
        corner = area.part(left, 0, size, len(lines))
        if is_empty(corner):
            for row, words in enumerate(lines):
                corner.put(0, row, words, ink)
            return True
    return False


def _draw_uprights(plot: Plot, misses: Misses) -> bool:
    """Each stops short of the line, to leave it unbroken. Returns whether any has room to show."""
    seen = False
    for x, y, line, _ in zip(*misses, strict=True):
        start, end = (plot.cell(x, np.clip(each, plot.y.low, plot.y.high)) for each in (y, line))
        if start and end:
            column, (first, last) = start[0], sorted([start[1], end[1]])
            ends = {start[1], end[1]} if plot.y.has(line) else {start[1]}
            for row in set(range(first, last + 1)) - ends:
                plot.area.put(column, row, ":", Ink.TROUBLE)
                seen = True
    return seen


def _name_the_diagonal(plot: Plot, xs: np.ndarray) -> None:
    """As far as can be from any row, which it would seem to name."""
    places = plot.x.spread(12)[1:-1]
    place = places[abs(places[:, None] - xs).min(axis=1).argmax()]
    plot.label(place, place, "perfect", Ink.GOAL)


def _axis(values: np.ndarray) -> Axis:
    """From 0, if that leaves the data at least half of the room."""
    low, high = values.min(), values.max()
    return Axis.about([0 if 0 <= low <= high / 2 else low, high], margin=HEADROOM)
