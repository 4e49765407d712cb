"""A part of a canvas with a scale on it, and the things that can be drawn there."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mltui.screens.widgets import strokes
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.text import Charset, columns, shown

CELL_SHAPE = 2  # a cell is about twice as tall as it is wide
FAR = 1e9  # in windows; whatever is further off is drawn as if it were here
JUST_PAST = 1.01  # times the way from the middle to the edge
MOST_TAGGED = 100
ON_A_FILL = 0.7  # what it costs a label to cover a cell of a fill, where a line's costs 1
LETTERED = 5  # cells from one letter on a line to the next
TURN = 3  # columns for each line in turn, where several lie together
MARKS = frozenset("●○◆×")


class Stroke(NamedTuple):
    """One of several lines in a window."""

    marks: Sequence[strokes.Mark]
    ink: Ink
    letter: str = ""  # that its run has in a key


class Window:
    """It draws no axes, so it suits a small map or a close-up. `Plot` adds them."""

    def __init__(self, area: Canvas, x: Axis, y: Axis) -> None:
        self.area, self.x, self.y = area, x, y
        self.inset: Window | None = None  # the inside of a box that covers a part of this one
        self._marked: dict[tuple[int, int], str] = {}

    def under(self, column: int, row: int) -> str:
        """The character in a cell, or nothing if that is past the edge or behind the inset."""
        if self.inset:
            box, (left, top) = self.inset.area, self.area.corner
            across, down = left + column - box.corner[0], top + row - box.corner[1]
            if -1 <= across <= box.width and -1 <= down <= box.height:  # with its border
                return ""
        return self.area.at(column, row)

    def in_view(self, x: float, y: float) -> bool:
        return bool((cell := self.cell(x, y)) and self.under(*cell))

    def has_mark(self, symbol: str) -> bool:
        """Whether one of these marks can still be seen, here or in the inset."""
        cells = (cell for cell, mark in self._marked.items() if mark == symbol)
        here = any(self.under(*cell) == shown(symbol) for cell in cells)
        return here or bool(self.inset and self.inset.has_mark(symbol))

    def _column(self, share: ArrayLike) -> int:
        return int(strokes.dot(np.asarray(share), self.area.width, 1))

    def column_of(self, x: float) -> int:
        return self._column(self.x.share(x))

    def _row(self, share: ArrayLike) -> int:
        return self.area.height - 1 - int(strokes.dot(np.asarray(share), self.area.height, 1))

    def cell(self, x: float, y: float) -> tuple[int, int] | None:
        """The column and row of `area` that hold a point, if it is in the window."""
        across, up = self.x.share(x), self.y.share(y)
        if abs(across - 0.5) <= 0.5001 and abs(up - 0.5) <= 0.5001:
            return self._column(across), self._row(up)
        return None

    def grid(self, halves: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The x and the y at the middle of each cell, or half cell, with the top row first."""
        height = self.area.height
        rows = np.arange(2 * height) / 2 - 0.25 if halves else np.arange(height)
        ups = self.y.high - rows * self.y.span / max(height - 1, 1)
        xs, ys = np.meshgrid(self.x.spread(self.area.width), ups)
        return xs, ys

    def fill(self, levels: ArrayLike, fills: Sequence[Fill | None]) -> None:
        """Fill the area. `levels` has the shape of `grid()`, and each picks one of `fills`.

        xs, ys = plot.grid()
        plot.fill(fills.levels(np.tanh(xs * ys), -1, 1, fills.SIGNED), fills.SIGNED)
        """
        grid = [[fills[level] for level in row] for row in np.asarray(levels).tolist()]
        self.area.paint(grid, halves=len(grid) > self.area.height)

    def line(self, xs: ArrayLike, ys: ArrayLike, ink: Ink = Ink.PLAIN, heavy: bool = False) -> None:
        """Join points with a line of dots, or with a heavy one of half blocks."""
        draw, size = strokes.band if heavy else strokes.line, (self.area.width, self.area.height)
        self.stamp(draw(self.x.share(xs), self.y.share(ys), *size), ink)

    def tangent(self, xs: ArrayLike, ys: ArrayLike, ink: Ink) -> None:
        """A line that lies along a curve. Where colour may not tell them apart, its weight does."""
        if Charset.shades and Charset.ascii:
            self.stamp([(column, row, "=") for column, row, _ in self.line_marks(xs, ys)], ink)
        else:
            self.line(xs, ys, ink, heavy=Charset.shades)

    def arrow(self, start: Sequence[float], end: Sequence[float], ink: Ink = Ink.STEP) -> None:
        """A line with a head at its end: plot.arrow((0, 0), (3, 4))."""
        self.line([start[0], end[0]], [start[1], end[1]], ink)
        self.arrowhead(start, end, ink)

    def arrowhead(self, start: Sequence[float], end: Sequence[float], ink: Ink) -> None:
        if (tip := self.cell(*end)) and tip != self.cell(*start):
            across, up = self._way(start, end)
            self.area.put(*tip, arrowhead(across, up * CELL_SHAPE), ink)

    def heading(self, start: Sequence[float], end: Sequence[float], ink: Ink = Ink.STEP) -> None:
        """An arrowhead just behind the end of a move, which leaves that cell free for a mark."""
        across, up = self._way(start, end)
        if (tip := self.cell(*end)) and (size := max(abs(across), abs(up))) > 0:
            column, row = tip[0] - round(across / size), tip[1] + round(up / size)
            self.area.put(column, row, arrowhead(across, up * CELL_SHAPE), ink)

    def cells_between(self, start: Sequence[float], end: Sequence[float]) -> float:
        """How long a move is on the screen, in columns."""
        across, up = self._way(start, end)
        return float(np.hypot(across, up * CELL_SHAPE))

    def _way(self, start: Sequence[float], end: Sequence[float]) -> list[float]:
        return [float(each) for each in np.nan_to_num(self.in_cells(*end) - self.in_cells(*start))]

    def in_cells(self, x: float, y: float) -> np.ndarray:
        """A point in columns and rows, from the middle of the bottom left cell."""
        shares = np.clip([self.x.share(x), self.y.share(y)], -FAR, FAR)
        return np.asarray(shares * [self.area.width - 1, self.area.height - 1])

    def label(
        self,
        x: float,
        y: float,
        words: str,
        ink: Ink = Ink.PLAIN,
        about: str = "",
        level: bool = False,
    ) -> None:
        """Write beside a point, on whichever side covers least: plot.label(3, 4, "key 1").

        With `level`, it keeps to the point's own row even if it must cover a little of a line.
        """
        if (cell := self.cell(x, y)) is None or (self.inset and not self.under(*cell)):
            return
        (column, row), size = cell, columns(words)
        after, before, middle = column + 2, column - 1 - size, column - size // 2
        places = [(after, row), (before, row), (middle, row - 1), (middle, row + 1)]
        places += [(left, row + down) for down in (-1, 1) for left in (after - 1, before + 1)]

        def covered(place: tuple[int, int]) -> float:
            under = [self.under(place[0] + offset, place[1]) for offset in range(size)]
            cost = sum(map(_cost_of_covering, under))
            cost += ON_A_FILL * sum(
                self.area.is_filled(place[0] + n, place[1]) for n in range(size)
            )
            beside = [self.area.at(place[0] + offset, place[1]) for offset in (-1, size)]
            cost += 5 * sum(each.isalnum() for each in beside)  # two labels would read as one
            near = [self.area.at(place[0] + offset, place[1]) for offset in (-2, size + 1)]
            cost += 3 * sum(each.isalpha() for each in near)  # or as one phrase
            cost += 6 * sum(each in MARKS for each in beside)  # it would seem to name that one
            if place[1] != row:  # above or below another mark, it would seem to name that one
                across = set(range(place[0], place[0] + size)) - {column}
                cost += 3 * sum(self.area.at(each, row) in MARKS for each in across)
                cost += 5 if level else 0
            return cost

        place = min(places, key=covered)
        self.area.put(*place, words, ink)
        for beside in place[0] - 1, place[0] + size:
            if self.area.at(beside, place[1]) == "·":  # it would be read as part of a number
                self.area.put(beside, place[1], " ")
        if about:
            self.area.part(*place, size, 1).tag(about=about)

    def mark_if_free(self, x: float, y: float, symbol: str, ink: Ink) -> bool:
        """Mark a point, unless that would cover a mark or touch a word. Returns whether it did."""
        if (cell := self.cell(x, y)) is None or _cost_of_covering(self.under(*cell)) > 1:
            return False
        if any(self.area.at(cell[0] + n, cell[1]).isalnum() for n in (-1, 1)):
            return False
        self.area.put(*cell, symbol, ink)
        return True

    def name_above(self, x: float, y: float, words: str, ink: Ink) -> None:
        """Write just over a point, or else just under it, unless something is written there."""
        column, row = self.cell(x, y) or (0, -2)
        left = max(min(column - len(words) // 2, self.area.width - len(words)), 0)
        for near in (row - 1, row + 1):
            under = [self.under(left + n, near) for n in range(len(words))]
            under += [self.area.at(left + n, near) or " " for n in (-1, len(words))]
            if max(map(_cost_of_covering, under)) <= 1:
                self.area.put(left, near, words, ink)
                return

    def pointer(self, x: float, y: float, words: str, ink: Ink = Ink.TROUBLE) -> bool:
        """If a point is outside the window, point to it from the edge, and return True.

        if not plot.pointer(x, y, f"x = {number(x)}"):
            plot.marks(x, y, HERE, Ink.HERE)
        """
        across, up = np.clip([self.x.share(x), self.y.share(y)], -FAR, FAR) - 0.5
        if self.cell(x, y) or np.isnan([across, up]).any():
            return False
        column, row = self._column(across + 0.5), self._row(up + 0.5)
        head = arrowhead(across, 0) if abs(across) > 0.5 else arrowhead(0, up)
        text = f"{words} {head}" if across > 0 else f"{head} {words}"
        left = column + 1 - columns(text) if across > 0 else column
        self.area.part(max(left, 0), row, columns(text), 1).clear()  # red is hard to read on grey
        self.area.line(max(left, 0), row, text, ink)
        return True

    @np.errstate(all="ignore")
    def towards(self, x: float, y: float) -> tuple[float, float]:
        """The point itself or, if it is outside, one just past the edge on the way there."""
        middle = np.array([self.x.low + self.x.high, self.y.low + self.y.high]) / 2
        way = np.array([x, y]) - middle
        times = (2 * abs(way) / [self.x.span, self.y.span]).max() / JUST_PAST
        near_x, near_y = (middle + way / times).tolist() if 1 < times < np.inf else (x, y)
        return near_x, near_y

    @np.errstate(all="ignore")
    def through(
        self, x: float, y: float, slope: float, reach: float = 1.0
    ) -> tuple[np.ndarray, np.ndarray]:
        """Points on a straight line through one, this share of the window's width to each side."""
        xs = np.array([x - reach * self.x.span, x, x + reach * self.x.span])
        return xs, y + slope * (xs - x)

    def dots(self, xs: ArrayLike, ys: ArrayLike, ink: Ink = Ink.PLAIN) -> None:
        size = self.area.width, self.area.height
        self.stamp(strokes.scatter(self.x.share(xs), self.y.share(ys), *size), ink)

    def stamp(self, marks: Iterable[strokes.Mark], ink: Ink) -> None:
        self.area.stamp(marks, ink)

    def function(self, of: Callable[[np.ndarray], np.ndarray], ink: Ink = Ink.PLAIN) -> None:
        self.stamp(self.function_marks(of), ink)

    def function_marks(self, of: Callable[[np.ndarray], np.ndarray]) -> Sequence[strokes.Mark]:
        xs = self.x.spread(2 * self.area.width)
        ys = np.array(of(xs))
        up = self.y.share(ys)
        # From above the window to below it in one dot is a pole, not a line to draw.
        ys[1:][((up[1:] > 1) & (up[:-1] < 0)) | ((up[1:] < 0) & (up[:-1] > 1))] = np.nan
        return self.line_marks(xs, ys)

    def stamp_together(self, lines: Sequence[Stroke]) -> None:
        """Lines take turns at the cells that they share, so that none is hidden."""
        claims = defaultdict(list)
        for marks, ink, _ in lines:
            for column, row, character in marks:
                claims[column, row].append((character, ink))
        for (column, row), rivals in claims.items():
            character, ink = rivals[column // TURN % len(rivals)]
            if not (Charset.ascii or Charset.blocks):  # braille has room for the dots of them all
                character = strokes.merged(each for each, _ in rivals)
            self.area.stamp([(column, row, character)], ink)
        for marks, ink, letter in lines:
            if Charset.shades and letter.isalpha():  # there may be no colour to tell them by
                alone = sorted(mark[:2] for mark in marks if len(claims[mark[:2]]) == 1)
                # The last cells are left bare, since the line ends in its letter.
                self.area.stamp([(*cell, letter) for cell in alone[2:-2:LETTERED]], ink)

    def line_marks(self, xs: ArrayLike, ys: ArrayLike) -> Sequence[strokes.Mark]:
        return strokes.line(self.x.share(xs), self.y.share(ys), self.area.width, self.area.height)

    def series_marks(self, steps: ArrayLike, values: ArrayLike) -> Sequence[strokes.Mark]:
        """A reading over time. Where steps share a dot, its lowest and highest are both drawn."""
        xs, ys = np.asarray(steps, dtype=float), np.asarray(values, dtype=float)
        if len(xs) > 2 * self.area.width:
            firsts = np.unique(strokes.dot(self.x.share(xs), self.area.width, 2), True)[1]
            ends = np.fmax.reduceat(ys, firsts), np.fmin.reduceat(ys, firsts)
            # It goes in and out by its real values, or a steep part would be drawn twice.
            lasts = np.append(firsts[1:], len(ys)) - 1
            xs = np.repeat(xs[firsts], 4)
            ys = np.column_stack([ys[firsts], *ends, ys[lasts]]).ravel()
        size = self.area.width, self.area.height
        return strokes.series(self.x.share(xs), self.y.share(ys), *size)

    def marks(
        self,
        xs: ArrayLike,
        ys: ArrayLike,
        symbol: str,
        ink: Ink = Ink.PLAIN,
        on: Fill | None = None,
    ) -> None:
        """A character at each point that is in the window, perhaps on a fill of its own."""
        across, up = np.atleast_1d(self.x.share(xs)), np.atleast_1d(self.y.share(ys))
        seen = (abs(across - 0.5) <= 0.5001) & (abs(up - 0.5) <= 0.5001)
        width, height = self.area.width, self.area.height
        cells = strokes.dot(up[seen], height, 1) * width + strokes.dot(across[seen], width, 1)
        for cell in np.flatnonzero(np.bincount(cells)).tolist():
            column, row = cell % width, height - 1 - cell // width
            if on:
                self.area.fill(column, row, 1, 1, on)
            self.area.centre(column, row, symbol, ink)
            self._marked[column, row] = symbol

    def runners(self, ends: Sequence[tuple[float, float, str, Ink]]) -> None:
        """A symbol at each point in the window. Any that would cover another stands beside it."""
        taken = set()
        for x, y, symbol, ink in ends:
            if cell := self.cell(x, y):
                column, row = cell
                aside = 1 if column + len(ends) <= self.area.width else -1
                while (column, row) in taken:
                    column += aside
                taken.add((column, row))
                self.area.put(column, row, symbol, ink)

    def tag_rows(self, xs: ArrayLike, ys: ArrayLike, rows: ArrayLike) -> None:
        """Say which row of the table each point is. In a crowd, one could not be picked out."""
        if np.size(rows) <= MOST_TAGGED:
            shares = np.array([self.x.share(xs), self.y.share(ys)]).T
            seen = (abs(shares - 0.5) <= 0.5001).all(axis=1)
            across = strokes.dot(shares[seen, 0], self.area.width, 1)
            up = strokes.dot(shares[seen, 1], self.area.height, 1)
            for x, y, row in zip(across.tolist(), up.tolist(), np.asarray(rows)[seen], strict=True):
                self.area.part(x - 1, self.area.height - 1 - y, 3, 1).tag(row=int(row))

    def tag_point(self, x: float, y: float, about: str) -> None:
        """Light a point while a number whose name starts with this pattern is asked about."""
        if about and (cell := self.cell(x, y)):
            self.area.part(max(cell[0] - 1, 0), cell[1], 3, 1).tag(about=about)

    def upright(self, x: float, bottom: float, top: float, ink: Ink) -> None:
        """A dotted line between two heights."""
        across, ends = self.x.share(x), self.y.share([bottom, top])
        if 0 <= across <= 1 and not np.isnan(ends).any():
            first, last = sorted(map(self._row, ends))
            for row in range(first, last + 1):
                self.area.put(self._column(across), row, ":", ink)

    def level(self, y: float, ink: Ink = Ink.FAINT) -> None:
        if 0 <= (up := self.y.share(y)) <= 1:
            self.area.put(0, self._row(up), "─" * self.area.width, ink)


def arrowhead(across: float, up: float) -> str:
    if abs(across) >= abs(up):
        return "►" if across > 0 else "◄"
    return "▲" if up > 0 else "▼"


def _cost_of_covering(character: str) -> float:
    """A label should rather cover a shade than a line, and a line than a word or a mark."""
    if not character:
        return 100  # past the edge, or behind the inset
    if character == " ":
        return 0
    if character in "░▒▓":
        return ON_A_FILL
    return 1 if "⠀" <= character <= "⣿" or character in "─▀▄█:.-_'/|\\" else 10
