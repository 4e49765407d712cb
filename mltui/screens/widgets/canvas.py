"""A grid of cells to draw on. Text goes in as text: never as markup or control characters."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from mltui.text import MOST_IN_A_COLUMN, Charset, character_columns, clip, columns, shown, wrap


class Ink(StrEnum):
    """One meaning for each colour, in the terminal's own palette."""

    PLAIN = "none"
    FAINT = "dim"
    STRONG = "bold"
    HERE = "bold yellow"  # where you stand
    STEP = "bright_blue"  # the step
    GOAL = "green"  # the goal, or what just changed
    TROUBLE = "red"
    NEGATIVE = "yellow"  # a weight below 0, as near as these colours come to the orange of fills
    KEPT = "magenta"  # runs kept for comparison
    KEPT_TOO = "cyan"
    HERE_CHOSEN = "bold reverse yellow"
    LIT = "reverse bright_blue"  # a word that stands out, even where there is no colour
    MISTAKE = "bold reverse red"  # where there are no fills to pick one out with


class Fill(NamedTuple):
    """What an area is filled with. fills.py has the ones to use.

    A terminal's own 16 colours hold no scale from dark to light, and differ with its theme.
    So an area takes one of the 256 fixed colours, and where those are missing it takes a shade.
    """

    colour: int
    shade: str
    ink: Ink = Ink.PLAIN  # the colour of the shade
    light: bool = False  # whether what is written on it must be dark


# The theme's inks may not show on a fixed colour. These do: on a dark fill, and on a light one.
INKS_ON_FILLS = {
    Ink.PLAIN: (255, 16),
    Ink.FAINT: (251, 238),
    Ink.STRONG: (255, 16),
    Ink.HERE: (226, 16),
    Ink.STEP: (117, 19),
    Ink.GOAL: (120, 22),
    Ink.TROUBLE: (210, 88),
    Ink.KEPT: (213, 90),
    Ink.KEPT_TOO: (50, 23),
    Ink.HERE_CHOSEN: (226, 16),
}

Cell = tuple[str, str]  # a character, and its style in Rich's words
EMPTY: Cell = (" ", Ink.PLAIN)


@lru_cache(maxsize=4096)
def _cell(character: str, ink: Ink, fill: Fill | None) -> Cell:
    if character == " " and "reverse" not in ink:
        return (" ", f"on color({fill.colour})") if fill else EMPTY
    if fill is None:
        return character, ink
    emphasis = [word for word in ink.split() if word in ("bold", "reverse")]
    colour = INKS_ON_FILLS.get(ink, INKS_ON_FILLS[Ink.PLAIN])[fill.light]
    return character, " ".join([*emphasis, f"color({colour}) on color({fill.colour})"])


def _half_cell(top: Fill | None, bottom: Fill | None, before: Fill | None) -> Cell:
    """Two fills in one cell. Its background carries on from the last, which saves bytes."""
    if top is None or (bottom is not None and top == before):
        character, front, back = "▄", bottom, top
    else:
        character, front, back = "▀", top, bottom
    assert front is not None
    return character, f"color({front.colour})" + (f" on color({back.colour})" if back else "")


def _clear_halves(row: list[Cell], start: int, end: int) -> None:
    """Rub out any wide character that writing on these columns would cut in half."""
    if start < end and not row[start][0]:
        row[start - 1] = EMPTY
    if start < end < len(row) and not row[end][0]:
        row[end] = EMPTY


class Tag(NamedTuple):
    """A part of a picture, and the numbers that it stands for when a student asks why."""

    area: Canvas
    name: str = ""  # of the number that is written there, which the cursor can then rest on
    row: int | None = None  # it lights up for any number that belongs to this row of the data
    about: str = ""  # and for any whose name starts with this regular expression
    chosen: bool = False  # the picture's own cursor is on it, so asking starts there


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows = [[EMPTY] * width for _ in range(height)]
        self._fills: list[list[Fill | None]] = [[None] * width for _ in range(height)]
        self.charset = Charset.state()  # a drawing is out of date once this changes
        self._left = self._top = 0
        self.tags: list[Tag] = []  # of every part

    def part(self, x: int, y: int, width: int | None = None, height: int | None = None) -> Canvas:
        """A window on this canvas, with its own corner and edges; by default, all the rest."""
        part = copy.copy(self)
        part._left, part._top = self._left + x, self._top + y
        part.width = max(0, min(self.width if width is None else width, self.width - x))
        part.height = max(0, min(self.height if height is None else height, self.height - y))
        if part._left < 0 or part._top < 0:  # a tiny terminal has pushed its corner off the screen
            part.width = part.height = 0
        return part

    def halves(self, share: float = 0.5) -> tuple[Canvas, Canvas]:
        split = int(self.width * share)
        return self.part(0, 0, split - 1), self.part(split + 1, 0)

    def put(self, x: int, y: int, text: str, ink: Ink = Ink.PLAIN) -> int:
        """Write text, cut off at the edges. Returns the column after it."""
        if not 0 <= y < self.height:
            return x + columns(text)
        row, fills, left = self.rows[self._top + y], self._fills[self._top + y], self._left
        text = shown(text[: MOST_IN_A_COLUMN * (self.width + max(0, -x))])
        if text.isascii() and 0 <= x <= self.width - len(text):  # most text, and far quicker
            start, end = left + x, left + x + len(text)
            _clear_halves(row, start, end)
            row[start:end] = map(_cell, text, repeat(ink), fills[start:end])
            return x + len(text)
        for character in text:
            size = character_columns(character)
            if size and x >= 0 and x + size <= self.width:
                _clear_halves(row, left + x, left + x + size)
                row[left + x] = _cell(character, ink, fills[left + x])
                if size == 2:
                    row[left + x + 1] = ("", row[left + x][1])
            elif not size and 0 < x <= self.width:
                letter = left + x - (1 if row[left + x - 1][0] else 2)
                row[letter] = (row[letter][0] + character, row[letter][1])
            x += size
        return x

    def stamp(self, marks: Iterable[tuple[int, int, str]], ink: Ink) -> None:
        """Many single characters of our own, which need none of the care that `put` takes."""
        if Charset.ascii or Charset.blocks:
            marks = ((x, y, shown(character)[:1]) for x, y, character in marks)
        for x, y, character in marks:
            if 0 <= x < self.width and 0 <= y < self.height:
                row, column = self._top + y, self._left + x
                self.rows[row][column] = _cell(character, ink, self._fills[row][column])

    def fill(self, x: int, y: int, width: int, height: int, fill: Fill) -> None:
        """Fill a rectangle. Fill first: whatever is written there later keeps the background.

        canvas.fill(2, 1, 8, 3, fills.amount(0.7))
        canvas.centre(6, 2, "0.7")
        """
        blank = (shown(fill.shade), fill.ink) if Charset.shades else _cell(" ", Ink.PLAIN, fill)
        under = None if Charset.shades else fill
        first, last = self._left + max(x, 0), self._left + min(x + width, self.width)
        for row in range(self._top + max(y, 0), self._top + min(y + height, self.height)):
            for column in range(first, last):
                self.rows[row][column], self._fills[row][column] = blank, under

    def paint(self, grid: Sequence[Sequence[Fill | None]], halves: bool = False) -> None:
        """Fill cell by cell from the top left, leaving alone those that are None.

        canvas.part(4, 2).paint([[fills.signed(value) for value in row] for row in values])

        With `halves` the grid has two rows for each row of cells, so its squares are square.
        Edges are smoother and cost twice the bytes, so keep that for what seldom changes.
        """
        pairs = zip(grid[::2], grid[1::2], strict=False) if halves else ((row, row) for row in grid)
        can_split = not (Charset.shades or Charset.ascii)
        for y, (tops, bottoms) in zip(range(self.height), pairs, strict=False):
            before = None
            for x, top, bottom in zip(range(self.width), tops, bottoms, strict=False):
                if top != bottom and can_split:
                    cell = _half_cell(top, bottom, before)
                    before = top if cell[0] == "▄" else bottom
                    self.rows[self._top + y][self._left + x] = cell
                    self._fills[self._top + y][self._left + x] = before or top or bottom
                elif before := top or bottom:
                    self.fill(x, y, 1, 1, before)

    def stand(self, heights: Iterable[float], fill: Fill) -> None:
        """Fill each column from the bottom up to a height in rows, with as fine a top as can be."""
        tops = " " if Charset.shades or Charset.ascii else " ▄" if Charset.blocks else " ▁▂▃▄▅▆▇"
        for x, height in zip(range(self.width), heights, strict=False):
            rows, part = divmod(round(min(max(height, 0), self.height) * len(tops)), len(tops))
            self.fill(x, self.height - rows, 1, rows, fill)
            if part:
                row, column = self._top + self.height - rows - 1, self._left + x
                self.rows[row][column] = tops[part], f"color({fill.colour})"
                self._fills[row][column] = fill if 2 * part > len(tops) else None

    def clear(self) -> None:
        """Rub out everything, fills too."""
        across = slice(self._left, self._left + self.width)
        for row in range(self._top, self._top + self.height):
            self.rows[row][across] = [EMPTY] * self.width
            self._fills[row][across] = [None] * self.width

    def cells(self) -> list[list[Cell]]:
        """A copy of what has been drawn here, which `paste` can put back."""
        rows = self.rows[self._top : self._top + self.height]
        return [row[self._left : self._left + self.width] for row in rows]

    def paste(self, rows: Iterable[Sequence[Cell]]) -> None:
        """Copy in rows of cells that were drawn on another canvas."""
        for y, cells in zip(range(self.height), rows, strict=False):
            kept = list(cells[: self.width])
            if kept and len(cells) > self.width and not cells[self.width][0]:
                kept[-1] = EMPTY  # half of a wide character cannot stand alone
            self.rows[self._top + y][self._left : self._left + len(kept)] = kept

    def line(self, x: int, y: int, text: str, ink: Ink = Ink.PLAIN) -> int:
        """Write text, with an ellipsis if it does not fit."""
        return self.put(x, y, clip(text, self.width - x), ink)

    def right(self, y: int, text: str, ink: Ink = Ink.PLAIN) -> None:
        self.line(max(0, self.width - columns(text)), y, text, ink)

    def centre(self, x: int, y: int, text: str, ink: Ink = Ink.PLAIN) -> None:
        """Write text about a column, moved in from the edges if need be."""
        self.put(max(0, min(x - columns(text) // 2, self.width - columns(text))), y, text, ink)

    def paragraph(self, y: int, text: str, ink: Ink = Ink.PLAIN) -> int:
        """Write wrapped text from this row down. Returns the row after it."""
        lines = wrap(text, self.width)
        room = max(self.height - y, 1)
        for row, line in enumerate([*lines[: room - 1], " ".join(lines[room - 1 :])], y):
            self.line(0, row, line, ink)
        return y + len(lines)

    def tag(
        self, name: str = "", row: int | None = None, about: str = "", chosen: bool = False
    ) -> None:
        """Say what this part stands for, so that asking why can light it up.

        canvas.part(4, 2, 5, 1).tag("W1[2,1]")       the number that is written here
        canvas.part(9, 6, 3, 1).tag(row=2)           the point in the middle is the third row
        """
        if self.width and self.height and self._left >= 0 and self._top >= 0:
            self.tags.append(Tag(self, name, row, about, chosen))

    @property
    def corner(self) -> tuple[int, int]:
        """Where this part starts on the whole canvas."""
        return self._left, self._top

    def highlight(self, ink: Ink) -> None:
        """Change the ink of all that has been drawn here."""
        for row in self.rows[self._top : self._top + self.height]:
            for x in range(self._left, self._left + self.width):
                row[x] = row[x][0], ink

    def is_filled(self, x: int, y: int) -> bool:
        """Whether a cell has a fill for its background."""
        return bool(self.at(x, y) and self._fills[self._top + y][self._left + x])

    def at(self, x: int, y: int) -> str:
        inside = 0 <= x < self.width and 0 <= y < self.height
        return self.rows[self._top + y][self._left + x][0] if inside else ""


def drawn_in_margins(draw: Callable[[Canvas], object], width: int, height: int) -> Canvas:
    """A window's canvas, drawn on except for its first and last columns."""
    canvas = Canvas(width, height)
    draw(canvas.part(1, 0, width - 2))
    return canvas
