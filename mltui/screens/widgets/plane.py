"""The plane with its axes through the origin, on which lengths and angles are true."""

import numpy as np

from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.window import CELL_SHAPE, Window
from mltui.text import shown

TICK_COLUMNS, MOST_TICKS = 4, 8
BARE = {"", " ", "░"}


class Plane(Window):
    """A window with no margins, for vectors. It holds the origin and these points."""

    def __init__(
        self, canvas: Canvas, points: np.ndarray, title: str, least_column: float = 0
    ) -> None:
        """A column stands for a distance of at least `least_column`."""
        self.title = canvas.part(canvas.line(0, 0, title, Ink.STRONG) + 2, 0, height=1)
        area = canvas.part(0, 1)
        low, high = points.min(axis=0, initial=0), points.max(axis=0, initial=0)
        cells = np.maximum([area.width - 1, area.height - 1], 3)
        shape = np.array([1, CELL_SHAPE])
        # Rounding the origin to a whole cell may cost one on each side.
        column = float(((high - low) / (cells - [2, 1]) / shape).max(initial=least_column)) or 1.0
        cell = column * shape
        first = np.round(((low + high) / cell - cells) / 2) * cell
        super().__init__(area, *map(Axis, first.tolist(), (first + cells * cell).tolist()))

    def draw_axes(self) -> None:
        """Call this after any fill, and before the vectors."""
        column, row = self.cell(0, 0) or (0, 0)
        self.area.put(0, row, "─" * self.area.width, Ink.FAINT)
        for y in range(self.area.height):
            self.area.put(column, y, "┼" if y == row else "│", Ink.FAINT)

    def name_axes(self) -> None:
        """Say which of a vector's numbers each axis is, wherever the labels have left room."""
        area, (column, row) = self.area, self.cell(0, 0) or (0, 0)
        across = [
            (name, area.width - len(name), row + down)
            for name in ("1st entry →", "1st →")
            for down in (1, -1)
        ]
        up = [
            (name, x, y)
            for name in ("↑2nd entry", "↑2nd")
            for y in (0, 1)
            for x in (column + 2, column - len(name) - 2)
        ]
        for choices in across, up:
            for name, x, y in choices:
                around = range(max(x - 1, 0), min(x + len(name) + 1, area.width))
                is_bare = {area.at(each, y) for each in around} <= BARE
                if is_bare and 0 <= x <= area.width - len(name) and 0 <= y < area.height:
                    area.put(x, y, name, Ink.FAINT)
                    break

    def number_axes(self) -> None:
        """Call this last. It writes a number only where an axis is still bare."""
        area, (column, row) = self.area, self.cell(0, 0) or (0, 0)
        unit = self.x.unit(min(area.width // TICK_COLUMNS, MOST_TICKS))
        for share, label in self.x.ticks(unit):
            x = self._column(share) - len(label) // 2
            if all(area.at(x + n, row) == shown("─") for n in range(-1, len(label) + 1)):
                area.put(x - 1, row, f" {label} ", Ink.FAINT)  # a line would read as a minus
        for share, label in self.y.ticks(unit):
            x, y = column + 1 - len(label), self._row(share)
            around = [area.at(each, y) for each in range(x - 1, column + 2) if each != column]
            if x >= 0 and area.at(column, y) == shown("│") and set(around) <= BARE:
                area.put(x, y, label, Ink.FAINT)
