"""A layer: its arithmetic beside the grid that it moves, and the binary and gates beneath it."""

from collections.abc import Iterable, Sequence

import numpy as np

from mltui.control.views import Marker, Point, Slider
from mltui.machines.layer import LinearLayer, binary, working
from mltui.machines.layer.algorithm import Affine
from mltui.machines.layer.model import Addition
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import adder, fills, strokes
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.screens.widgets.layer_equation import Block, LayerEquation
from mltui.screens.widgets.plane import Plane
from mltui.screens.widgets.plot import BEFORE, HERE
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, listing, number, round_up, vector

ALONG = 41  # points on each line of the grid, so that a bend shows
EQUATION_COLUMNS = 28  # at least, so that the plane stays put as a slider adds digits
MARGIN = 3  # columns for the numbers up the side of the plane
BOTH_FLOORS = 26  # with this many rows, the columns and the gates are drawn together
QUARTERS = (  # each has a fill of its own, so that a turn can be told from a mirror
    ((1, 1), fills.BLUE[0]),
    ((1, -1), fills.ORANGE[0]),
    ((-1, 1), fills.HEIGHT[5]),
    ((-1, -1), fills.HEIGHT[4]._replace(colour=237)),
)
SQUARE = (1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)  # the way round its corners
LISTED = 8  # entries of a vector that are put into words


class LinearLayerScreen(MachineScreen[LinearLayer]):
    views = ("grid", "columns", "gates")
    titles = {"grid": "the grid", "columns": "an addition in binary", "gates": "a column's gates"}
    layers = {"grid": ("equation", "grid", "point")}

    @property
    def _layers_done(self) -> int:
        sums, step = self.algorithm.sums, self.machine.index
        return sums[step].layer if step < len(sums) else len(self.algorithm.layers)

    def draw_grid(self, canvas: Canvas) -> None:
        if self.shows("equation"):
            # The room is that of the last step, so that the plane stays put as numbers fill in.
            widths = [each.draw(Canvas(0, 0)) for each in self._equations(self.algorithm.last_step)]
            width, y = min(max(EQUATION_COLUMNS, *widths), canvas.width // 2), canvas.height // 8
            for equation in self._equations(self.machine.index):
                equation.draw(canvas.part(0, y, width))
                y += equation.height + 1
            if self.shows("grid") and len(self.algorithm.x) > 1:
                _name_quarters(canvas.part(0, y, width))
            canvas = canvas.part(width + 2, 0)
        if self.shows("grid") or self.shows("point"):
            self._draw_plane(canvas)

    def _equations(self, step: int) -> list[LayerEquation]:
        """One for each layer and, once two have been merged, one for the third."""
        layer = self.algorithm
        last = layer.sums[step - 1] if 0 < step <= len(layer.sums) else None

        def equation(suffix: str, numbers: Affine, x: Block, y: Block, place: int) -> LayerEquation:
            W, b = Block("", f"W{suffix}", numbers.W.tolist()), numbers.b.tolist()
            lit_row = last.row if last and last.layer == place else None
            return LayerEquation(W, x, Block.column("+", f"b{suffix}", b), y, lit_row)

        x = Block.column("·", "x", layer.x)
        y = Block.column("=", "y", layer.results(step, len(layer.layers) - 1))
        if not layer.w2:
            return [equation("", layer.layers[0], x, y, 0)]
        h = Block.column("=" if layer.bend == "none" else "→", "h", layer.results(step, 0))
        equations = [equation("", layer.layers[0], x, h, 0)]
        equations.append(equation("2", layer.layers[1], h._replace(sign="·"), y, 1))
        if layer.whole and step > len(layer.sums):
            equations.append(equation("3", layer.whole, x, y, 2))
        return equations

    def _stages(self, points: np.ndarray) -> list[np.ndarray]:
        """Where points of x's plane are at first and after each layer, as two rows of numbers."""
        layer = self.algorithm
        x = np.tile(np.array(layer.x)[:, None], points.shape[1])  # further entries stay as in x
        x[:2] = points[: len(x)]
        _, h, y = layer.through(x)
        stages = [x, h, y] if layer.w2 else [x, y]
        return [np.vstack([stage, 0 * stage[:1]])[:2] for stage in stages]

    def _draw_plane(self, canvas: Canvas) -> None:
        layer, done = self.algorithm, self._layers_done
        reach = 2 * round_up(max(*np.abs(layer.x[:2]), 4) / 4)
        grids = self._stages(reach * _lines(3))
        points = [(stage[0, 0], stage[1, 0]) for stage in self._stages(np.resize(layer.x, (2, 1)))]
        names = "xhy" if layer.w2 else "xy"
        name, size = names[done], [len(layer.x), *(len(W) for W, _ in layer.layers)][done]
        title = f"plane of {name}" if size <= 2 else f"2 entries of {size}"
        # With round limits, the scale seldom changes while a slider stretches the grid.
        limits = [Axis.about(row)[:2] for row in np.column_stack([*grids, *points])]
        inside = canvas.part(MARGIN, 0, height=canvas.height - 1)
        plot = Plane(inside, np.array(limits).T, "")
        up = canvas.put(0, 0, f"{name}[2]  ") if size > 1 else 0
        plot.title = canvas.part(canvas.line(up, 0, title, Ink.STRONG) + 2, 0, height=1)
        plot.draw_axes()
        self.put_marker_on(plot)

        if self.shows("grid"):
            self._draw_squares(plot, reach, grids[done])
        _number_edges(canvas, plot, f"{name}[1]")
        if self.shows("point"):
            self._draw_points(plot, points, names)

    def _draw_squares(self, plot: Plane, reach: float, lines: np.ndarray) -> None:
        """Thick lines would hide the grid. So without braille it is four filled quarters."""
        done, fine = self._layers_done, _has_fine_lines()
        outline = self._stages(reach * _lines(2))[-1]
        # A grid that has arrived is filled only inside its outline, which then need not be resent.
        arrived = fine and done == len(self.algorithm.layers)
        edge = _cells_along(plot, outline) if arrived else set()
        for corner, fill in _filled_quarters():
            quarter = self._stages(reach * _quarter(corner))[done]
            for x, y in _cells_under(plot, quarter) - edge:
                plot.area.fill(x, y, 1, 1, fill)
        if fine:
            plot.line(lines[0], lines[1], Ink.PLAIN)
        words, ink = "filled: after", Ink.PLAIN
        if fine or not done:
            plot.line(outline[0], outline[1], Ink.KEPT)
            words, ink = ":: after both" if self.algorithm.w2 else ":: after W", Ink.KEPT
        plot.title.right(0, words, ink)
        plot.title = plot.title.part(0, 0, plot.title.width - len(words) - 2)
        corners = [plot.cell(reach * x, reach * y) for x, y in SQUARE]
        if len(self.algorithm.x) > 1 and len(set(corners) - {None}) == 4:
            draw_wires(plot.area, [[each for each in corners if each]], Ink.STRONG)
            plot.title.right(0, "── before W", Ink.STRONG)

    def _draw_points(self, plot: Plane, points: list[tuple[float, float]], names: str) -> None:
        layer, done = self.algorithm, self._layers_done
        if done < len(layer.layers):
            across = layer.results(self.machine.index, done)[0]
            if across is not None:
                low, high = plot.y.low + plot.y.span / 8, plot.y.high - plot.y.span / 8
                plot.upright(across, low, high, Ink.STEP)
                words = f"{names[done + 1]}[1] = {number(across, 3)}"
                plot.label(across, low, words, Ink.STEP)
        name = names[done]
        if done and plot.cell(*points[done - 1]) == plot.cell(*points[done]):
            name = f"{names[done - 1]} and {name}"
        elif done:
            plot.arrow(points[done - 1], points[done])
            plot.marks(*points[done - 1], BEFORE, Ink.HERE)
            plot.label(*points[done - 1], names[done - 1], Ink.HERE)
        plot.marks(*points[done], HERE, Ink.HERE)
        plot.label(*points[done], name, Ink.HERE)

    def describe_grid(self) -> list[str]:
        layer, step, lines = self.algorithm, self.machine.index, []
        if self.shows("equation"):
            for name, (W, b) in zip(("", "2"), layer.layers, strict=False):
                rows = listing(map(_in_words, W), LISTED)
                lines.append(f"W{name} has the rows {rows}, and b{name} is {_in_words(b)}.")
            if not self.shows("point"):
                lines.append(f"x is {_in_words(layer.x)}.")
        if self.shows("point"):
            lines.append(f"The point starts at x = {_in_words(layer.x)}.")
            moves = [("h", layer.worked.h), ("y", layer.worked.y)][-len(layer.layers) :]
            lines += [f"It moves to {n} = {_in_words(at)}." for n, at in moves[: self._layers_done]]
        if self.shows("grid") and step == layer.last_step:
            lines.append(f"A square grid moves with it. {working.verdict(layer)}")
        elif self.shows("grid") and self._layers_done:
            shape = "are still straight" if layer.bend == "none" else "have been through the bend"
            lines.append(f"A square grid has moved, and its lines {shape}.")
        return lines or ["A square grid lies on the plane, and has not yet moved."]

    def sliders_grid(self) -> Sequence[Slider]:
        rows, across = (range(1, min(size, 2) + 1) for size in self.algorithm.layers[0].W.shape)
        sliders = [Slider(f"w[{r}][{c}]", -3, 3, 0.1, f"W[{r},{c}]") for r in rows for c in across]
        return sliders + [Slider(f"b[{r}]", -3, 3, 0.5) for r in rows]

    def marker_grid(self) -> Marker:
        x = self.algorithm.x

        def place(point: Point) -> dict[str, Point]:
            return {"x": (*point, *x[len(point) :])}

        def read(point: Point) -> str:
            return f"y = {vector(self.algorithm.through(np.array(place(point)['x'])).y[:2], 3)}"

        return Marker("put x here", ("x[1]", "x[2]")[: len(x)], x[:2], place, read, follows=True)

    @property
    def _addition(self) -> Addition:
        return self.algorithm.opened(self.machine.index)

    def _opened(self) -> tuple[list[binary.Adder], int]:
        """The columns of the chosen addition, and the place of the chosen column among them."""
        addition = self._addition
        adders = binary.add_in_columns(addition.so_far, addition.added)
        return adders, min(self.algorithm.opened_column, len(adders)) - 1

    def _addition_in_words(self) -> str:
        row, _, so_far, added = self._addition
        every = [*(row.weights * row.inputs), row.b]
        terms = " + ".join(map(number, every)) if len(every) <= 5 else f"{len(every)} terms"
        one = f"{number(so_far)} + {number(added)}"
        alone = row.name == "y[1]" and len(self.algorithm.worked.y) == 1
        return f"{'y' if alone else row.name} is {terms}, added two at a time. Here is {one}."

    def _worth_in_words(self) -> str:
        """How to read a row of bits, with a number below 0 as the example if there is one."""
        _, _, so_far, added = self._addition
        left = binary.place_values(len(self._opened()[0]))[-1]
        lowest = min(so_far, added, so_far + added)
        if lowest >= 0:
            return "A number is the worth of its 1s. The left column is for numbers below 0."
        example = f"{number(lowest)} is {left} + {number(lowest - left)}"
        return f"The left column is negative, so {example}. Its carry is dropped."

    def _why_not_binary(self) -> str:
        limit = f"whole numbers from -{binary.LARGEST:,} to {binary.LARGEST:,}"
        return f"{self._addition_in_words()} Only {limit} open into columns: change W, x or b."

    def _column_in_words(self) -> str:
        adders, place = self._opened()
        column, worth = adders[place], binary.place_values(len(adders))[place]
        bits = f"{column.a} + {column.b} + a carry of {column.carry_in}"
        return (
            f"The column worth {worth} has {bits}: write {column.digit}, carry {column.carry_out}."
        )

    def draw_columns(self, canvas: Canvas) -> None:
        self._draw_tower(canvas, with_columns=True, with_gates=canvas.height >= BOTH_FLOORS)

    def draw_gates(self, canvas: Canvas) -> None:
        self._draw_tower(canvas, with_columns=canvas.height >= BOTH_FLOORS, with_gates=True)

    def _draw_tower(self, canvas: Canvas, with_columns: bool, with_gates: bool) -> None:
        (adders, place), addition = self._opened(), self._addition
        if not adders:
            canvas.paragraph(1, self._why_not_binary())
            return
        if with_columns:
            canvas.line(0, 0, self._addition_in_words())
            top = 2 if canvas.height > adder.COLUMN_ROWS + 2 else 1
            if top == 2:
                canvas.line(0, 1, self._worth_in_words(), Ink.FAINT)
            room = canvas.part(0, top, height=min(canvas.height - top - 1, 11))
            adder.draw_columns(room, adders, int(addition.so_far), int(addition.added), place)
            canvas = canvas.part(0, top + room.height)
        if with_gates and canvas.height < adder.GATE_ROWS:
            canvas.paragraph(0, " ".join(self.describe_gates()))
            return
        spare = canvas.height - adder.GATE_ROWS if with_gates else 1
        if spare:
            canvas.line(0, 0, self._column_in_words())
        if with_gates:
            adder.draw_gates(canvas.part(0, min(spare, 2)), adders[place])
        if with_gates and spare > 2:
            key = "XOR gives 1 if its inputs differ, AND if both are 1, and OR if either is."
            canvas.line(0, min(canvas.height - 1, adder.GATE_ROWS + 3), key, Ink.FAINT)

    def describe_columns(self) -> list[str]:
        adders, _ = self._opened()
        if not adders:
            return [self._why_not_binary()]
        bits = [(column.a, column.b, column.digit) for column in reversed(adders)]
        a, b, total = ("".join(map(str, row)) for row in zip(*bits, strict=True))
        in_binary = f"In binary that is {a} + {b} = {total}. {self._worth_in_words()}"
        return [self._addition_in_words(), in_binary, self._column_in_words()]

    def describe_gates(self) -> list[str]:
        adders, place = self._opened()
        if not adders:
            return [self._why_not_binary()]
        a, b, carry, differ, both, passed_on, digit, carry_out = adders[place]
        return [
            self._column_in_words(),
            f"The digit: {a} XOR {b} is {differ}, and that XOR the carry of {carry} is {digit}.",
            f"The carry: {a} AND {b} is {both}; {differ} AND {carry} is {passed_on}; "
            f"{both} OR {passed_on} is {carry_out}.",
        ]

    def usual_sliders(self) -> Sequence[Slider]:
        additions = self.algorithm.most_additions
        width = len(self._opened()[0]) or binary.WIDTHS[0]
        return [Slider("column", 1, width), Slider("addition", 1, additions)]


def _has_fine_lines() -> bool:
    return not (Charset.ascii or Charset.blocks)


def _filled_quarters() -> Sequence[tuple[tuple[int, int], Fill]]:
    return QUARTERS[:2] if _has_fine_lines() else QUARTERS


def _name_quarters(canvas: Canvas) -> None:
    """The square in small, as it is before it moves."""
    if canvas.height < 4:
        return
    draw_wires(canvas, [[(0, 0), (5, 0), (5, 3), (0, 3), (0, 0)]], Ink.STRONG)
    for (x, y), fill in _filled_quarters():
        canvas.fill(3 if x > 0 else 1, 1 if y > 0 else 2, 2, 1, fill)
    words = "The square before W. Each quarter keeps its fill when it is moved."
    canvas.part(7, 0, 21).paragraph(0, words, Ink.FAINT)


def _number_edges(canvas: Canvas, plot: Plane, across: str) -> None:
    """The scale goes in the margins, since the grid may cover any part of the plane."""
    area, foot = plot.area, canvas.part(MARGIN, canvas.height - 1)
    unit = plot.x.unit(min(area.width // 5, 12))
    for share, label in plot.y.ticks(unit):
        canvas.put(0, 1 + round((1 - share) * (area.height - 1)), label.rjust(2), Ink.FAINT)
    for share, label in plot.x.ticks(unit):
        if (column := round(share * (area.width - 1))) + len(label) < area.width - len(across):
            foot.centre(column, 0, label, Ink.FAINT)
    foot.right(0, across)


def _in_words(entries: Iterable[float]) -> str:
    return f"({listing(map(number, entries), LISTED)})"


def _lines(count: int) -> np.ndarray:
    """So many lines each way over the square from -1 to 1, with a break between each two."""
    along, level = np.meshgrid(np.linspace(-1, 1, ALONG), np.linspace(-1, 1, count))
    broken = np.pad([along, level], ((0, 0), (0, 0), (0, 1)), constant_values=np.nan).reshape(2, -1)
    return np.hstack([broken, broken[::-1]])


def _quarter(corner: tuple[int, int]) -> np.ndarray:
    """Many points in the quarter of that square which has this corner."""
    across, up = np.meshgrid(*[np.linspace(0.08, 0.92, 60)] * 2)
    return np.vstack([corner[0] * across.ravel(), corner[1] * up.ravel()])


def _cells_along(plot: Plane, points: np.ndarray) -> set[tuple[int, int]]:
    across, up = plot.x.share(points[0]), plot.y.share(points[1])
    return {(x, y) for x, y, _ in strokes.line(across, up, plot.area.width, plot.area.height)}


def _cells_under(plot: Plane, points: np.ndarray) -> set[tuple[int, int]]:
    area = plot.area
    shares = np.vstack([plot.x.share(points[0]), 1 - plot.y.share(points[1])])
    shares = shares[:, np.isfinite(shares).all(axis=0)].clip(0, 1)
    cells = np.rint(shares.T * [area.width - 1, area.height - 1]).astype(int)
    return {(x, y) for x, y in cells.tolist()}
