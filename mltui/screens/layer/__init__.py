"""A layer: its arithmetic beside the square that it moves, and the binary and gates beneath it."""

from collections.abc import Iterable, Sequence

import numpy as np

from mltui.control.views import Marker, Point, Slider
from mltui.machines.layer import LinearLayer, working
from mltui.machines.layer.algorithm import Affine
from mltui.screens.base import MachineScreen
from mltui.screens.layer.addition import OpenAddition
from mltui.screens.widgets import moved_square
from mltui.screens.widgets.axis import finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.layer_equation import Block, LayerEquation
from mltui.screens.widgets.plane import Plane
from mltui.screens.widgets.plot import BEFORE, HERE
from mltui.text import listing, number, round_up, vector, wrap

EQUATION_COLUMNS = 28  # at least, so that the plane stays put as a slider adds digits
MARGIN = 3  # columns for the numbers up the side of the plane
CAPTION = "Every point of the square moves as x does."
LISTED = 8  # entries of a vector that are put into words


class LinearLayerScreen(MachineScreen[LinearLayer]):
    views = ("grid", "columns", "gates")
    titles = {"grid": "the square", "columns": "an addition in binary", "gates": "a column's gates"}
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
            if 0 < (step := self.machine.index) <= len(self.algorithm.sums):
                row, bend = self.algorithm.sums[step - 1], self.algorithm.bend
                note = f"In bold: the sum for {row.name}."
                if bend != "none" and not row.layer:
                    note = f"In bold: {row.name} = {bend}(sum)."
                canvas.part(0, y, width).line(0, 0, note, Ink.FAINT)
            y += 2
            if self.shows("grid") and len(self.algorithm.x) > 1:
                room = canvas.part(0, y, width - 2)
                if len(wrap(self._caption, max(room.width, 1))) <= room.height:
                    room.paragraph(0, self._caption, Ink.FAINT)
            canvas = canvas.part(width + 2, 0)
        if self.shows("grid"):
            self._draw_before_and_after(canvas)
        elif self.shows("point"):
            self._draw_move(canvas)

    @property
    def _caption(self) -> str:
        effect = self.algorithm.effect
        if effect and effect.flattened is not None:
            return f"{CAPTION} Some land on top of others."
        return f"{CAPTION} Its quarters keep their fills."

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

    @property
    def _names(self) -> str:
        return "xhy" if self.algorithm.w2 else "xy"

    @property
    def _points(self) -> list[tuple[float, float]]:
        """Where x is at first, and after each layer."""
        stages = self._stages(np.resize(self.algorithm.x, (2, 1)))
        return [(stage[0, 0], stage[1, 0]) for stage in stages]

    @property
    def _sizes(self) -> list[int]:
        return [len(self.algorithm.x), *(len(W) for W, _ in self.algorithm.layers)]

    @property
    def _unit_of_square(self) -> float:
        """A quarter of the square's side."""
        return round_up(max(*np.abs(self.algorithm.x[:2]), 4) / 4)

    def _moved_squares(self) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """The square at each stage, and the lowest and highest points of a plane that holds it."""
        unit = self._unit_of_square
        squares, limits = self._stages(2 * unit * moved_square.quarters()), []
        for square, point in zip(squares, self._points, strict=True):
            rows = [
                finite([*row, at, -2 * unit, 2 * unit])
                for row, at in zip(square, point, strict=True)
            ]
            # With round limits, the scale seldom changes while a slider stretches the square.
            ends = np.array([[row.min(), row.max()] for row in rows]).T / unit
            limits.append(unit * np.array([np.floor(ends[0]), np.ceil(ends[1])]))
        heights = np.array(limits)[:, :, 1]
        for each in limits:
            each[:, 1] = heights.min(), heights.max()
        return squares, limits

    def _draw_before_and_after(self, canvas: Canvas) -> None:
        """x and y have a plane each, so that neither square is drawn over the other."""
        (squares, limits), last = self._moved_squares(), len(self.algorithm.layers)
        # There is room to move the marker beyond x.
        limits[0][:, 0] += np.array([-1, 1]) * limits[0][1, 0] / 4
        if not self.algorithm.w2:  # and for W to double the square's width at the same scale
            wide = 4 * self._unit_of_square
            limits[last][:, 0] = min(limits[last][0, 0], -wide), max(limits[last][1, 0], wide)
        inside = canvas.part(MARGIN, 0, height=canvas.height - 1)
        before, after = moved_square.side_by_side(inside, [limits[0], limits[last]])
        # A student guesses where y is. At any other time the marker moves x.
        self.put_marker_on(after if self.run.overlay.view or self.run.overlay.pins else before)
        unit = after.margin_unit
        before.number_side(canvas, unit)
        moved = "after both layers" if self.algorithm.w2 else "after the layer"
        for stage, plane, title in (0, before, "before"), (last, after, moved):
            strip = canvas.part(plane.area.corner[0] - canvas.corner[0], 0, plane.area.width)
            if self._sizes[stage] > 2:
                title = f"{self._names[stage]}: 2 of {self._sizes[stage]}"
            strip.centre(plane.column_of(0), 0, title, Ink.STRONG)
            plane.number_foot(strip.part(0, strip.height - 1), unit)
            plane.draw_axes()
            moved_square.fill_quarters(plane, squares[stage])
            self._name_axes(plane, stage)
            if self.shows("point") and stage <= self._layers_done:
                moved_square.clear_edge(plane, self._points[stage])
                plane.marks(*self._points[stage], HERE, Ink.HERE)
                plane.label(*self._points[stage], self._names[stage], Ink.HERE)
            elif self.shows("point") and stage == self._layers_done + 1:
                self._draw_first_entry(plane)

    def _name_axes(self, plane: Plane, stage: int) -> None:
        name, area = self._names[stage], plane.area
        area.right(area.height - 1, f"{name}[1]→", Ink.FAINT)
        if self._sizes[stage] > 1:
            area.put(plane.column_of(0) + 1, 0, f"↑{name}[2]", Ink.FAINT)

    def _draw_move(self, canvas: Canvas) -> None:
        """One plane, with an arrow from where the point was."""
        done, points, names = self._layers_done, self._points, self._names
        name, size = names[done], self._sizes[done]
        title = f"plane of {name}" if size <= 2 else f"2 entries of {size}"
        inside = canvas.part(MARGIN, 0, height=canvas.height - 1)
        plot = Plane(inside, np.vstack(self._moved_squares()[1]), "")
        up = canvas.put(0, 0, f"{name}[2]  ") if size > 1 else 0
        canvas.line(up, 0, title, Ink.STRONG)
        plot.draw_axes()
        self.put_marker_on(plot)
        plot.number_side(canvas, plot.margin_unit)
        plot.number_foot(canvas.part(MARGIN, canvas.height - 1), plot.margin_unit, f"{name}[1]")
        if done < len(self.algorithm.layers):
            self._draw_first_entry(plot)
        if done and plot.cell(*points[done - 1]) == plot.cell(*points[done]):
            name = f"{names[done - 1]} and {name}"
        elif done:
            plot.arrow(points[done - 1], points[done])
            plot.marks(*points[done - 1], BEFORE, Ink.HERE)
            plot.label(*points[done - 1], names[done - 1], Ink.HERE)
        plot.marks(*points[done], HERE, Ink.HERE)
        plot.label(*points[done], name, Ink.HERE)

    def _draw_first_entry(self, plot: Plane) -> None:
        """Half way through a layer, the point is known only to lie on an upright line."""
        done = self._layers_done
        across = self.algorithm.results(self.machine.index, done)[0]
        if across is not None:
            low, high = plot.y.low + plot.y.span / 8, plot.y.high - plot.y.span / 8
            with moved_square.edges_kept(plot):
                plot.upright(across, low, high, Ink.STEP)
            # The name goes at the end of the line that is further from the square.
            middle = self._stages(np.zeros((2, 1)))[done + 1][1, 0]
            end = high if middle < 0 and self.shows("grid") else low
            plot.label(across, end, f"{self._names[done + 1]}[1] = {number(across, 3)}", Ink.STEP)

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
            lines.append(f"A square moves with it. {working.verdict(layer)}")
        elif self.shows("grid") and self._layers_done:
            shape = "are still straight" if layer.bend == "none" else "have been through the bend"
            lines.append(f"A square has moved, and its edges {shape}.")
        return lines or ["A square lies on the plane, and has not yet moved."]

    def usual_sliders(self) -> Sequence[Slider]:
        rows, across = (range(1, min(size, 2) + 1) for size in self.algorithm.layers[0].W.shape)
        sliders = [Slider(f"w[{r}][{c}]", -3, 3, 0.1) for r in rows for c in across]
        return sliders + [Slider(f"b[{r}]", -3, 3, 0.5) for r in rows]

    def marker_grid(self) -> Marker:
        x = self.algorithm.x

        def place(point: Point) -> dict[str, Point]:
            return {"x": (*point, *x[len(point) :])}

        def read(point: Point) -> str:
            return f"y = {vector(self.algorithm.through(np.array(place(point)['x'])).y[:2], 3)}"

        return Marker("put x here", ("x[1]", "x[2]")[: len(x)], x[:2], place, read, follows=True)

    def closing_words(self, view: str, usual: str) -> str:
        """What W does to the plane belongs with the plane."""
        if view == "grid":
            return usual
        return f"Every row is added up, and y is {_in_words(self.algorithm.worked.y)}."

    @property
    def _addition(self) -> OpenAddition:
        return OpenAddition(self.algorithm, self.machine.index)

    def draw_columns(self, canvas: Canvas) -> None:
        self._addition.draw_columns(canvas)

    def describe_columns(self) -> list[str]:
        return self._addition.describe_columns()

    def sliders_columns(self) -> Sequence[Slider]:
        return [
            Slider("column", 1, len(self._addition.adders)),
            Slider("addition", 1, self.algorithm.most_additions, label="which addition"),
        ]

    def draw_gates(self, canvas: Canvas) -> None:
        self._addition.draw_gates(canvas)

    def describe_gates(self) -> list[str]:
        return self._addition.describe_gates()

    def sliders_gates(self) -> Sequence[Slider]:
        return self.sliders_columns()


def _in_words(entries: Iterable[float]) -> str:
    return f"({listing(map(number, entries), LISTED)})"
