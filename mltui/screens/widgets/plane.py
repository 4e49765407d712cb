"""The plane with its axes through the origin, on which lengths and angles are true."""

import numpy as np

from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.window import CELL_SHAPE, Window
from mltui.text import Charset, columns, shown

TICK_COLUMNS, MOST_TICKS = 3, 10
BARE = {"", " "}  # not a shade, which numbers and names would chop into pieces
POINTS = "■●"
RAY_DOTS = 400
STEEP = 4  # a line that rises this many times as far as it goes across is drawn upright
# What a place costs a label: it may hide words, touch them, come near them, or leave its own row.
HIDING, TOUCHING, NEARING, ON_THE_AXIS, OFF_ITS_ROW = 100, 20, 6, 4, 2


class Plane(Window):
    """A window with no margins, for vectors. It holds the origin and these points."""

    def __init__(
        self,
        canvas: Canvas,
        points: np.ndarray,
        title: str,
        least_column: float = 0,
        margin: int = 0,
        foot: int = 0,
    ) -> None:
        """A column stands for at least `least_column`.

        `margin` columns are kept for labels, and `foot` rows for numbers under the lowest point.
        """
        after = canvas.line(0, 0, title, Ink.STRONG) + 2 if title else 0
        self.title, area = canvas.part(after, 0, height=1), canvas.part(0, 1)
        low, high = points.min(axis=0, initial=0), points.max(axis=0, initial=0)
        cells = np.maximum([area.width - 1, area.height - 1], 3)
        used = np.maximum(cells - [min(margin, area.width // 2), foot], 3)
        shape = np.array([1, CELL_SHAPE])
        # Rounding the origin to a whole cell may cost one on each side.
        column = float(((high - low) / (used - [2, 1]) / shape).max(initial=least_column)) or 1.0
        self.column, cell = column, column * shape
        first = (np.round(((low + high) / cell - used) / 2) - [0, foot]) * cell
        super().__init__(area, *map(Axis, first.tolist(), (first + cells * cell).tolist()))

    def draw_axes(self) -> None:
        """Call this after any fill, and before the vectors."""
        column, row = self.cell(0, 0) or (0, 0)
        self.area.put(0, row, "─" * self.area.width, Ink.FAINT)
        for y in range(self.area.height):
            self.area.put(column, y, "┼" if y == row else "│", Ink.FAINT)

    def ray(self, point: np.ndarray, ink: Ink, bold: bool = False) -> None:
        """A line from the origin to a point. A bold one stands out even with no colour."""
        end = point * self._share_inside(point)
        if Charset.ascii or Charset.blocks or (bold and Charset.shades):
            self._coarse_ray(end, ink, bold)
        else:
            shares = np.linspace(0, 1, RAY_DOTS)
            self.dots(shares * end[0], shares * end[1], ink)
        if origin := self.cell(0, 0):
            self.area.put(*origin, "┼", Ink.FAINT)

    def _coarse_ray(self, end: np.ndarray, ink: Ink, bold: bool) -> None:
        """Evenly spaced characters, all the same. Mixed ones would tangle where rays meet."""
        across, up = end
        if up == 0:
            symbol = "═" if bold else "─"
        elif across == 0:
            symbol = "║" if bold else "│"
        elif not bold:
            symbol = "." if Charset.ascii else "·"
        elif abs(up) > STEEP * abs(across):
            symbol = "|"
        elif abs(across) > STEEP * abs(up):
            symbol = "="
        else:
            symbol = "/" if (across > 0) == (up > 0) else "\\"
        start, tip = self.cell(0, 0), self.cell(*end)
        if start is None or tip is None:
            return
        wide, tall = abs(np.subtract(tip, start)).tolist()
        # Dots with gaps between them would look scattered, but slashes would look thick.
        steps = max(tall, wide // CELL_SHAPE if bold and up else wide)
        cells = np.rint(np.linspace(start, tip, steps + 1)).astype(int).tolist()
        # Until it has left the axis, a sloping line would only make holes in that.
        self.stamp([(x, y, symbol) for x, y in cells if y != start[1] or not tall], ink)

    def point_beyond(self, point: np.ndarray, words: str, ink: Ink) -> bool:
        """If a point is outside, point to it from where its ray leaves, and return True."""
        x, y = point * min(1.01 * self._share_inside(point), 1)
        return self.pointer(x, y, words, ink)

    def _share_inside(self, point: np.ndarray) -> float:
        """How much of the way to a point can be gone before the edge."""
        edges = np.where(point > 0, [self.x.high, self.y.high], [self.x.low, self.y.low])
        return float((edges[point != 0] / point[point != 0]).min(initial=1))

    def name(
        self, point: np.ndarray, words: str, ink: Ink, left: bool = False, off_axis: bool = False
    ) -> bool:
        """Write beside a point, clear of other words and marks. Returns whether there was room.

        With `left` it tries that side first, and with `off_axis` it would rather not cut the axis.
        """
        if (cell := self.cell(*point)) is None:
            return False
        (column, row), size = cell, columns(words)
        sides = [column + 2, column - 1 - size]
        starts = [column - size // 2, column, column + 1 - size]
        rows = (row + 1, row - 1) if point[1] < 0 else (row - 1, row + 1)
        places = [(x, row) for x in (sides[::-1] if left else sides)]
        places += [(x, y) for y in rows for x in starts]
        axis = self._row(self.y.share(0)) if off_axis else None

        def cost(place: tuple[int, int]) -> int:
            return self._crowding(*place, size, cell) + (ON_THE_AXIS if place[1] == axis else 0)

        x, y = min(places, key=cost)
        if cost((x, y)) >= HIDING:
            return False
        self.area.put(x, y, words, ink)
        for beside in (x - 1, x + size):  # a line that touched it would read as a letter
            if not _is_word_or_mark(self.area.at(beside, y)):
                self.area.put(beside, y, " ", ink)
        return True

    def _crowding(self, x: int, y: int, size: int, own: tuple[int, int]) -> int:
        """What it costs to write here the label of the mark in the cell `own`."""

        def taken(row: int, *across: int) -> int:
            others = (column for column in across if (column, row) != own)
            return sum(_is_word_or_mark(self.area.at(column, row)) for column in others)

        under = range(x, x + size)
        if taken(y, *under) or not all(self.area.at(column, y) for column in under):
            return HIDING
        cost = TOUCHING * taken(y, x - 1, x + size) + NEARING * taken(y, x - 2, x + size + 1)
        if Charset.shades:  # it would cut a hole in a shaded shape
            cost += [self.area.at(column, y) for column in under].count(shown("░"))
        if y != own[1]:  # above or below another mark, it would seem to name that one
            around = [(column, row) for column in under for row in (y - 1, y + 1)]
            others = [self.area.at(*cell) for cell in around if cell != own]
            cost += OFF_ITS_ROW + NEARING * sum(each in map(shown, POINTS) for each in others)
        return cost

    def name_axes(self, crowded: bool = False) -> None:
        """Say which of a vector's numbers each axis is, wherever the labels have left room.

        If it is `crowded`, the first name keeps out of the crowd at the cost of a few numbers.
        """
        area, (column, row), size = self.area, self.cell(0, 0) or (0, 0), len("1st entry")
        rows = (row + 1, row - 1) if crowded else (row - 1, row + 1)
        places = {
            "1st entry": [(area.width - size, y) for y in rows],
            "2nd entry": [
                (x, y) for y in (0, area.height - 1) for x in (column + 3, column - size - 4)
            ],
        }
        for name, choices in places.items():
            for x, y in choices:
                is_bare = {area.at(each, y) for each in range(x - 1, x + size + 2)} <= BARE
                if is_bare and 0 <= x <= area.width - size and 0 <= y < area.height:
                    area.put(x, y, name, Ink.FAINT)
                    break

    def number_axes(self) -> None:
        """Call this last. It writes a number only where there is still room."""
        area, (column, row) = self.area, self.cell(0, 0) or (0, 0)
        unit = self.x.unit(min(area.width // TICK_COLUMNS, MOST_TICKS))
        # The numbers go under the axis, or else over it. On it, they would mix with the labels.
        y = row + 1 if row + 1 < area.height else row - 1
        for share, label in self.x.ticks(unit):
            tick = self._column(share)
            x = tick - len(label) // 2
            covered = {area.at(x + n, y) for n in range(-1, len(label) + 1)}
            if covered <= BARE and 0 <= x <= area.width - len(label):
                area.put(x, y, label, Ink.FAINT)
                if area.at(tick, row) == shown("─"):
                    area.put(tick, row, "┬", Ink.FAINT)
        for share, label in self.y.ticks(unit):
            x, y = column + 1 - len(label), self._row(share)
            around = [area.at(each, y) for each in range(x - 1, column + 2) if each != column]
            if x >= 0 and area.at(column, y) == shown("│") and set(around) <= BARE:
                area.put(x, y, label, Ink.FAINT)

    @property
    def margin_unit(self) -> float:
        return self.x.unit(min(self.area.width // (TICK_COLUMNS + 1), MOST_TICKS))

    def number_side(self, canvas: Canvas, unit: float) -> None:
        """Write the scale in the left margin, for a plane on which any part may be covered."""
        for share, label in self.y.ticks(unit):
            canvas.put(0, 1 + self._row(share), label.rjust(2), Ink.FAINT)

    def number_foot(self, foot: Canvas, unit: float, name: str = "") -> None:
        end = self.area.width - len(name) - bool(name)
        for share, label in self.x.ticks(unit):
            if len(label) // 2 <= (column := self._column(share)) <= end - len(label):
                foot.centre(column, 0, label, Ink.FAINT)
        foot.right(0, name)


def _is_word_or_mark(character: str) -> bool:
    return character.isalnum() or character in map(shown, POINTS + "▲▼◄►┼%()")
