"""The plane with its axes through the origin, on which lengths and angles are true."""

from collections.abc import Sequence

import numpy as np

from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.window import CELL_SHAPE, Window, arrowhead
from mltui.text import columns, shown

TICK_COLUMNS, MOST_TICKS = 4, 8
BARE = {"", " ", "░"}
RAY_DOTS = 400
LEFT, RIGHT, ABOVE, BELOW = "left", "right", "above", "below"


class Plane(Window):
    """A window with no margins, for vectors. It holds the origin and these points."""

    def __init__(
        self,
        canvas: Canvas,
        points: np.ndarray,
        title: str,
        least_column: float = 0,
        margin: int = 0,
    ) -> None:
        """A column stands for at least `least_column`. `margin` columns are kept for labels."""
        after = canvas.line(0, 0, title, Ink.STRONG) + 2 if title else 0
        self.title, area = canvas.part(after, 0, height=1), canvas.part(0, 1)
        low, high = points.min(axis=0, initial=0), points.max(axis=0, initial=0)
        cells = np.maximum([area.width - 1, area.height - 1], 3)
        used = np.maximum(cells - [min(margin, area.width // 2), 0], 3)
        shape = np.array([1, CELL_SHAPE])
        # Rounding the origin to a whole cell may cost one on each side.
        column = float(((high - low) / (used - [2, 1]) / shape).max(initial=least_column)) or 1.0
        self.column, cell = column, column * shape
        first = np.round(((low + high) / cell - used) / 2) * cell
        super().__init__(area, *map(Axis, first.tolist(), (first + cells * cell).tolist()))

    def draw_axes(self) -> None:
        """Call this after any fill, and before the vectors."""
        column, row = self.cell(0, 0) or (0, 0)
        self.area.put(0, row, "─" * self.area.width, Ink.FAINT)
        for y in range(self.area.height):
            self.area.put(column, y, "┼" if y == row else "│", Ink.FAINT)

    def ray(self, point: np.ndarray, ink: Ink, head: bool = False) -> None:
        """A fine line from the origin to a point. It leaves the origin's own cell clear."""
        origin = self.cell(0, 0)
        shares = np.linspace(0, self._share_inside(point), RAY_DOTS)
        self.dots(shares * point[0], shares * point[1], ink)
        if origin:
            self.area.put(*origin, "┼", Ink.FAINT)
        if head and (tip := self.cell(*point)) and tip != origin:
            self.area.put(*tip, arrowhead(point[0], point[1]), ink)

    def point_beyond(self, point: np.ndarray, words: str, ink: Ink) -> bool:
        """If a point is outside, point to it from where its ray leaves, and return True."""
        x, y = point * min(1.01 * self._share_inside(point), 1)
        return self.pointer(x, y, words, ink)

    def _share_inside(self, point: np.ndarray) -> float:
        """How much of the way to a point can be gone before the edge."""
        edges = np.where(point > 0, [self.x.high, self.y.high], [self.x.low, self.y.low])
        return float((edges[point != 0] / point[point != 0]).min(initial=1))

    def name(
        self, point: np.ndarray, words: str, ink: Ink, sides: Sequence[str] = (RIGHT, LEFT)
    ) -> None:
        """Write on the first of these sides where no word or mark is in the way. A line may be."""
        if (cell := self.cell(*point)) is None:
            return
        (column, row), size = cell, columns(words)
        places = {
            RIGHT: (column + 2, row),
            LEFT: (column - 1 - size, row),
            ABOVE: (column, row - 1),
            BELOW: (column, row + 1),
        }
        for x, y in (places[side] for side in sides):
            under = [self.area.at(each, y) for each in range(x - 1, x + size + 1)]
            if all(under[1:-1]) and not any(map(_is_word_or_mark, under)):
                self.area.put(x - 1, y, f" {words} ", ink)
                return
        self.label(point[0], point[1], words, ink)

    def name_axes(self) -> None:
        """Say which of a vector's numbers each axis is, wherever the labels have left room."""
        area, (column, row), size = self.area, self.cell(0, 0) or (0, 0), len("1st entry")
        places = {
            "1st entry": [(area.width - size, row + 1), (area.width - size, row - 1)],
            "2nd entry": [(column + 3, 0), (column - size - 4, 0)],
        }
        for name, choices in places.items():
            for x, y in choices:
                is_bare = {area.at(each, y) for each in range(x - 1, x + size + 2)} <= BARE
                if is_bare and 0 <= x <= area.width - size and 0 <= y < area.height:
                    area.put(x, y, name, Ink.FAINT)
                    break

    def number_axes(self) -> None:
        """Call this last. It writes a number only where an axis is still bare."""
        area, (column, row) = self.area, self.cell(0, 0) or (0, 0)
        unit = self.x.unit(min(area.width // TICK_COLUMNS, MOST_TICKS))
        for share, label in self.x.ticks(unit):
            x = self._column(share) - len(label) // 2
            if all(area.at(x + n, row) == shown("─") for n in range(-3, len(label) + 1)):
                area.put(x - 1, row, f" {label} ", Ink.FAINT)  # a line would read as a minus
        for share, label in self.y.ticks(unit):
            x, y = column + 1 - len(label), self._row(share)
            around = [area.at(each, y) for each in range(x - 1, column + 2) if each != column]
            if x >= 0 and area.at(column, y) == shown("│") and set(around) <= BARE:
                area.put(x, y, label, Ink.FAINT)


def _is_word_or_mark(character: str) -> bool:
    return character.isalnum() or character in map(shown, "■●▲▼◄►┼%")
