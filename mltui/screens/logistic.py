"""Logistic regression: the S-curve or the border, the threshold's four outcomes, and the cost."""

from collections.abc import Sequence

import numpy as np

from mltui.control.views import Marker, Point, Slider
from mltui.machines.logistic import Logistic
from mltui.machines.logistic.algorithm import Confusion, log_odds
from mltui.machines.logistic.working import equation_of
from mltui.maths.operations import sigmoid
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import fills, outcomes, strokes
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.outcomes import MARKS, SIDES, mistake_ink
from mltui.screens.widgets.plot import Plot
from mltui.text import Charset, clip, count, number

MOST_DRAWN = 2000
FAR_SCORE = 10  # the picture of costs reaches this far each way
KEY_COLUMNS = 28
COST_KEY_COLUMNS = 33
WIDE = 120  # with this many columns, the fit has the four outcomes beside it
TALL = 26  # with this many rows, the four outcomes have the fit above them
PILE_ROWS = 14
UNSURE = 0.01  # a chance so near to one half says next to nothing
CURVE_SAMPLE = "⠒⠒ "  # before the title, which names the curve
COST_AXIS = "the chance given to the right answer, with both ends stretched"


class ChanceAxis(Axis):
    """An axis of scores, numbered with the chances that they stand for."""

    def ticks(self, unit: float) -> list[tuple[float, str]]:
        chances = np.array([0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999])
        shares = self.share(np.log(chances / (1 - chances)))
        return list(zip(shares.tolist(), map(number, chances), strict=True))


class LogisticScreen(MachineScreen[Logistic]):
    views = ("fit", "threshold", "cost", "loss")
    titles = {
        "fit": "the S-curve or the border",
        "threshold": "the four outcomes",
        "cost": "what a mistake costs",
        "loss": "the loss",
    }
    layers = {
        "fit": ("rows", "curve", "threshold", "loss"),
        "threshold": ("rows", "outcomes", "rates"),
        "cost": ("log", "squared", "rows"),
    }

    @property
    def _x(self) -> np.ndarray:
        return self.algorithm.parts.seen.x

    @property
    def _is_yes(self) -> np.ndarray:
        return np.asarray(self.algorithm.ground.y[:, 0] == 1)

    @property
    def _found(self) -> Confusion:
        return self.algorithm.confusion(self.machine.state, self.algorithm.parts.seen)

    def _scores(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(np.nan_to_num(self.algorithm.scores(self.machine.state, x)[:, 0]))

    def _says_yes(self, scores: np.ndarray) -> np.ndarray:
        return scores >= log_odds(self.algorithm.threshold)

    def _label(self, is_yes: int) -> str:
        return clip(self.algorithm.labels[is_yes], 10)

    @property
    def _chance(self) -> str:
        name, yes = clip(self.algorithm.samples.y_name, 14), self._label(1)
        outcome = name if yes in ("yes", "1") else yes
        return f'chance of "{outcome}"'

    def draw_fit(self, canvas: Canvas) -> None:
        if canvas.width >= WIDE and self.run.layers is None:
            canvas = self._draw_outcomes(canvas)
        plot = self._draw_border(canvas) if self._x.shape[1] == 2 else self._draw_curve(canvas)
        self.put_marker_on(plot)
        if self.shows("loss"):
            plot.title = self.draw_latest(plot.title, "loss", "loss", for_key=KEY_COLUMNS)
        if self.shows("rows"):
            key = [(MARKS[n], f"is {self._label(n)}", Ink.STRONG) for n in (1, 0)]
            if self.shows("threshold"):
                key.append(("X O", "wrong", Ink.TROUBLE))
            plot.key(*key)

    def _draw_curve(self, canvas: Canvas) -> Plot:
        """The chance against the one feature or, where there are many, against the score."""
        scores, single = self._scores(self._x), self._x.shape[1] == 1
        across = self._x[:, 0] if single else scores
        axis = (
            _around(across)
            if single
            else Axis(-4, 4).holding(abs(scores).max() * np.array([-1, 1]))
        )
        name = self.algorithm.samples.x_names[0] if single else "score, w·x + b"
        sample = CURVE_SAMPLE if self.shows("curve") else ""
        plot = Plot(canvas, axis, Axis(0, 1), name, sample + self._chance, compact=True)
        canvas.put(0, 0, sample, Ink.STEP)

        def score_at(places: np.ndarray) -> np.ndarray:
            return self._scores(places[:, None]) if single else places

        says_yes = self._says_yes(score_at(axis.spread(plot.area.width)))
        # The border may cross a row's own column, and the row must stand on its own side.
        says_yes[strokes.dot(axis.share(across), plot.area.width, 1)] = self._says_yes(scores)
        cell = plot.cell(axis.low, self.algorithm.threshold) if self.shows("threshold") else None
        if cell:
            plot.fill(np.tile(says_yes.astype(int), (plot.area.height, 1)), SIDES)
            if Charset.shades:  # a line parts the two sides, in place of their colours
                for x in np.flatnonzero(np.diff(says_yes)).tolist():
                    plot.stamp([(x + 1, y, "│") for y in range(plot.area.height)], Ink.FAINT)
            words = f" threshold {number(self.algorithm.threshold)} "
            plot.area.put(0, cell[1], f"--{words}".ljust(plot.area.width, "-"))
        if self.shows("curve"):
            plot.function(lambda places: sigmoid(score_at(places)), Ink.STEP)
        if cell:
            for answer in False, True:
                row = _row_beside(cell[1], plot.area.height, above=answer)
                self._name_regions(plot, says_yes, row, answer)
        self._draw_rows(plot, across, self._is_yes.astype(float), scores)
        if single and self.algorithm.ask:
            (asked,) = self.algorithm.ask
            plot.marks(asked, sigmoid(score_at(np.array([asked]))), "?", Ink.HERE)
        return plot

    def _draw_border(self, canvas: Canvas) -> Plot:
        across, up = map(_around, self._x.T)
        names = self.algorithm.samples.x_names
        plot = Plot(canvas, across, up, names[0], clip(names[1], 16), compact=True)
        if self.shows("curve"):
            xs, ys = plot.grid()
            scores = self._scores(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
            says_yes = self._says_yes(scores)
            plot.fill(says_yes.astype(int), [SIDES[0], fills.of_class(1, 0)])
            for row in 0, plot.area.height - 1:
                if says_yes[row].mean() != says_yes[-1 - row].mean():  # name each where it is wide
                    self._name_regions(
                        plot, says_yes[row], row, says_yes[row].mean() > says_yes[-1 - row].mean()
                    )
                elif not row:
                    self._name_regions(plot, says_yes[row], row)
            if note := self._note_on_border():
                plot.area.centre(plot.area.width // 2, plot.area.height // 2, f" {note} ")
        self._draw_rows(plot, self._x[:, 0], self._x[:, 1], self._scores(self._x))
        if self.algorithm.ask:
            plot.marks(self.algorithm.ask[0], self.algorithm.ask[1], "?", Ink.HERE)
        return plot

    def _note_on_border(self) -> str:
        """Two flat colours look sure of themselves, even when the fit is a toss of a coin."""
        if self.algorithm.is_blank(self.machine.state):
            return "p is 0.5 everywhere, so there is no border"
        is_unsure = abs(sigmoid(self._scores(self._x)) - 0.5).max() < UNSURE
        return f"p is within {UNSURE} of 0.5 for every row" if is_unsure else ""

    def _name_regions(
        self, plot: Plot, says_yes: np.ndarray, row: int, only: bool | None = None
    ) -> None:
        """Write what is said in each region that this row of cells crosses, at its outer end."""
        for answer in (False, True) if only is None else (only,):
            words, cells = f" says {self._label(int(answer))} ", np.flatnonzero(says_yes == answer)
            if len(cells) > len(words) + 2:
                left = 1 if cells[0] == 0 else int(cells[-1]) - len(words)
                plot.area.put(left, max(row, 0), words, Ink.PLAIN)

    def _draw_rows(self, plot: Plot, xs: np.ndarray, ys: np.ndarray, scores: np.ndarray) -> None:
        if not self.shows("rows"):
            return
        drawn = np.arange(len(xs)) % (1 + len(xs) // MOST_DRAWN) == 0
        wrong = (self._says_yes(scores) != self._is_yes) & self.shows("threshold")
        for answer, mark in enumerate(MARKS):
            rows = drawn & ~wrong & (self._is_yes == answer)
            plot.marks(xs[rows], ys[rows], mark, Ink.STRONG)
        for answer, mark in enumerate(MARKS):
            rows = drawn & wrong & (self._is_yes == answer)
            plot.marks(xs[rows], ys[rows], mark.upper(), mistake_ink(), on=fills.MISTAKE)
        plot.tag_rows(xs, ys, self.algorithm.parts.seen_rows)

    def describe_fit(self) -> list[str]:
        model, lines = self.algorithm, []
        if self.shows("rows"):
            no, yes = model.labels
            share = f'{self._is_yes.sum():,} have {model.samples.y_name} "{yes}"'
            lines.append(f'Of {count(len(self._x), "row")}, {share}, and the rest "{no}".')
        if self.shows("curve"):
            lines.append(f"The {self._chance} is {equation_of(model, self.machine.state)}.")
        if self.shows("curve") and self._x.shape[1] == 1:
            places = np.linspace(self._x.min(), self._x.max(), 5)
            chances = sigmoid(self._scores(places[:, None]))
            pairs = (f"{p:.2f} at {number(x)}" for x, p in zip(places, chances, strict=True))
            lines.append(f"The curve is {', '.join(pairs)}.")
        if self.shows("curve") and self._x.shape[1] == 2 and (note := self._note_on_border()):
            lines.append(f"Now {note}.")
        if self.shows("threshold"):
            wrong = self._found.false_positives + self._found.false_negatives
            rule = f"It says yes where p is at least {number(model.threshold)}"
            lines.append(f"{rule}, and gets {count(wrong, 'row')} wrong.")
        if self.shows("loss"):
            lines.append(self.describe_latest("loss", "loss"))
        return lines

    def sliders_fit(self) -> Sequence[Slider]:
        """On a small table in its own units, the student can set the curve by hand."""
        model = self.setup.algorithm
        assert isinstance(model, Logistic)
        if model.scale or len(model.w0) != self._x.shape[1] or len(model.w0) > 2:
            return self.usual_sliders()
        weights = [Slider("w0", -4, 4, 0.1), Slider("b0", -4, 4, 0.1)]
        return weights if len(model.w0) == 2 else [Slider("threshold", 0, 1), *weights]

    def usual_sliders(self) -> Sequence[Slider]:
        eta = [] if self.algorithm.by_newton else [Slider("eta")]
        return [Slider("threshold", 0, 1), *eta, Slider("l2", 0, 0.5)]

    def marker_fit(self) -> Marker | None:
        if self._x.shape[1] > 2:
            return None

        def read(point: Point) -> str:
            return f"p = {number(sigmoid(self._scores(np.array([point])))[0], 3)}"

        names, start = self.algorithm.samples.x_names, self.algorithm.ask or self._x.mean(axis=0)
        return Marker("ask here", names, tuple(start), lambda point: {"ask": point}, read)

    def draw_threshold(self, canvas: Canvas) -> None:
        if self.shows("outcomes") or self.shows("rates"):
            canvas = self._draw_outcomes(canvas)
        if canvas.height >= TALL and self.run.layers is None:
            self.draw_fit(canvas.part(0, 0, min(canvas.width, WIDE - 1), canvas.height - PILE_ROWS))
            canvas = canvas.part(0, canvas.height - PILE_ROWS + 1)
        if self.shows("rows"):
            scores, labels = self._scores(self._x), [self._label(0), self._label(1)]
            rows = sigmoid(scores), self._is_yes, self._says_yes(scores)
            outcomes.draw_piles(canvas, *rows, self.algorithm.threshold, labels, self._chance)

    def _draw_outcomes(self, canvas: Canvas) -> Canvas:
        """The confusion matrix and its rates go on the right. Returns what is left beside them."""
        left, found = canvas.width - outcomes.MATRIX_COLUMNS, self._found
        room = canvas.part(left, max(canvas.height // 2 - 7, 0))
        if self.shows("outcomes"):
            room = outcomes.draw_matrix(room, found, [self._label(0), self._label(1)])
        if self.shows("rates"):
            outcomes.draw_rates(room, found, self._label(1))
        return canvas.part(0, 0, left - 3)

    def describe_threshold(self) -> list[str]:
        found, (no, yes) = self._found, self.algorithm.labels
        lines = [f"It says yes where p is at least {number(self.algorithm.threshold)}."]
        if self.shows("outcomes") or self.shows("rows"):
            hits, alarms, misses, cleared = found
            lines.append(f'Rows that are "{yes}": {hits:,} found, {misses:,} missed.')
            wrongly = count(alarms, "false alarm")
            lines.append(f'Rows that are "{no}": {cleared:,} cleared, {wrongly}.')
        if self.shows("rates"):
            lines += [
                f"The {name} is {part:,} of {whole:,}."
                for name, part, whole in outcomes.rates(found)
            ]
        return lines

    def sliders_threshold(self) -> Sequence[Slider]:
        return [Slider("threshold", 0, 1)]

    def _margins(self) -> np.ndarray:
        scores = self._scores(self._x)
        return np.where(self._is_yes, scores, -scores)

    def draw_cost(self, canvas: Canvas) -> None:
        """Each row sits on its loss's curve, and learns only as fast as the curve slopes there."""
        axis = ChanceAxis(-FAR_SCORE, FAR_SCORE)
        above = canvas.part(0, 0, height=canvas.height - 1)
        plot = Plot(above, axis, Axis(0, 3), "", "cost of one row", compact=True)
        canvas.centre(canvas.width // 2 + 2, above.height, COST_AXIS)
        self.put_marker_on(plot)
        used, scores = self.algorithm.loss, axis.spread(2 * plot.area.width)
        inks = {loss: Ink.STEP if loss == used else Ink.FAINT for loss in COSTS}
        for loss in sorted(filter(self.shows, COSTS), key=lambda loss: loss == used):
            plot.line(scores, COSTS[loss](scores), inks[loss])
        if self.shows("log"):
            plot.label(-1.5, 2, "-ln(chance): steep where it is wrong", inks["log"])
        if self.shows("squared"):
            over = 1 + plot.y.span / max(plot.area.height - 1, 1)
            contrast = ": flat" if self.shows("log") else ""
            plot.label(-FAR_SCORE, over, f"squared error{contrast}", inks["squared"])
        plot.label(-FAR_SCORE, 0.4, "◄ sure and wrong", Ink.FAINT)
        plot.label(FAR_SCORE, 0.4, "sure and right ►", Ink.FAINT)
        if self.shows("rows"):
            margins = self._margins().clip(-FAR_SCORE, FAR_SCORE)
            costs = COSTS[self.algorithm.loss](margins)
            high = costs > plot.y.high
            plot.marks(margins[~high], costs[~high], "●", Ink.HERE)
            plot.marks(margins[high], np.full(high.sum(), plot.y.high), "▲", Ink.HERE)
            plot.title = self.draw_latest(plot.title, "loss", "loss", for_key=COST_KEY_COLUMNS)
            off_the_top = [("▲", "off the top", Ink.HERE)] if high.any() else []
            plot.key(*off_the_top, ("●", "one or more rows", Ink.HERE))

    def describe_cost(self) -> list[str]:
        chances, lines = np.array([0.9, 0.5, 0.1, 0.01, 0.001]), []
        for loss, cost in COSTS.items():
            costs = ", ".join(number(each, 3) for each in cost(np.log(chances / (1 - chances))))
            if self.shows(loss):
                given = ", ".join(map(number, chances))
                lines.append(f"Giving the right answer {given} has a {loss} loss of {costs}.")
        if self.shows("rows"):
            worst = np.exp(-COSTS["log"](self._margins().min()))
            lines.append(f"The worst row gives its right answer a chance of {number(worst, 2)}.")
        return lines

    def sliders_cost(self) -> Sequence[Slider]:
        return [Slider("loss"), *self.sliders_fit()[-2:]]

    def draw_loss(self, canvas: Canvas) -> None:
        held_out = [("held_out_loss", "held out")] if self.algorithm.held_out else []
        self.draw_history(canvas, "loss", "loss", beside=held_out)

    def describe_loss(self) -> list[str]:
        lines = []
        for name in self.algorithm.losses(self.machine.state):
            _, losses = self.machine.curve(name)
            change = f"began at {number(losses[0])}, and is now {number(losses[-1])}"
            lines.append(f"The {name.replace('held_out_', 'held-out ')} {change}.")
        return lines


def _around(values: np.ndarray) -> Axis:
    """An axis with a little room at both ends, even where the values start at 0."""
    spare = 0.05 * np.ptp(values)
    return Axis.about([values.min() - spare, values.max() + spare])


def _row_beside(line: int, height: int, above: bool) -> int:
    """A row on one side of the threshold's line, or on the other if the data's marks are there."""
    wanted, other = (line - 1, line + 1) if above else (line + 1, line - 1)
    return wanted if 0 < wanted < height - 1 else other


def _log_cost(margin: np.ndarray) -> np.ndarray:
    return np.asarray(np.logaddexp(0, -margin))


def _squared_cost(margin: np.ndarray) -> np.ndarray:
    return np.asarray(sigmoid(-margin) ** 2)


COSTS = {"log": _log_cost, "squared": _squared_cost}
