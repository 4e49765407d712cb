"""Reads what Textual would have sent to the terminal into a grid of cells.

Only text, position and style are kept, so no other escape sequence can reach the terminal.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from mltui.text import Charset, character_columns, is_spacing_mark, shown


class Pen(NamedTuple):
    """A style, as the parameters that select it."""

    foreground: str = ""
    background: str = ""
    attributes: frozenset[str] = frozenset()


Glyph = tuple[str, Pen]  # the right half of a wide character has no text
GlyphRow = list[Glyph]

PLAIN = Pen()
BLANK: Glyph = (" ", PLAIN)
VISIBLE_ON_A_SPACE = {"4", "7", "9", "21", "53"}  # underlines, reverse, strike

PIECE = re.compile(
    r"\x1b\[(?P<parameters>[0-?]*)[ -/]*(?P<command>[@-~])"
    r"|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|(?P<text>[^\x00-\x1f]+)"
    r"|(?P<newline>\n)"
)


@lru_cache(maxsize=512)
def restyled(pen: Pen, parameters: str) -> Pen:
    for code in re.findall(r"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+", parameters or "0"):
        first = int(code.partition(";")[0][:4])
        if first == 0:
            pen = PLAIN
        elif first // 10 in (3, 9):
            pen = pen._replace(foreground="" if first == 39 else code)
        elif first // 10 in (4, 10):
            pen = pen._replace(background="" if first == 49 else code)
        else:
            pen = pen._replace(attributes=pen.attributes | {code})
    return pen


@lru_cache(maxsize=256)
def _cells(text: str, pen: Pen, charset: object) -> tuple[Glyph, ...]:
    # A space looks the same in every ink, and so never needs sending again.
    space = (" ", pen if pen.attributes & VISIBLE_ON_A_SPACE else Pen(background=pen.background))
    cells: GlyphRow = []
    for character in text:
        size, safe = character_columns(character), shown(character)
        if character == " ":
            cells.append(space)
        elif safe != character:  # a stand-in must fill the same columns
            cells += [(each, pen) for each in safe[:size].ljust(size)]
        elif is_spacing_mark(character) and cells and cells[-1][0].strip():
            # Terminals shape a letter and its vowel together, so the pair is one wide character.
            cells[-1:] = [(cells[-1][0] + character, pen), ("", pen)]
        elif size:
            cells += [(character, pen), ("", pen)][:size]
        elif cells:  # an accent joins the letter before it
            base = -1 if cells[-1][0] else -2
            cells[base] = (cells[base][0] + character, pen)
    return tuple(cells)


class Grid:
    """The screen that Textual wants shown. It grows to hold whatever is drawn."""

    def __init__(self) -> None:
        self._rows: dict[int, GlyphRow] = {}
        self._x = self._y = 0
        self._pen = PLAIN

    @property
    def is_blank(self) -> bool:
        return all(row.count(BLANK) == len(row) for row in self._rows.values())

    def feed(self, output: str) -> None:
        for piece in PIECE.finditer(output):
            parameters, command, text, newline = piece.groups()
            if text:
                self._write(_cells(text, self._pen, Charset.state()))
            elif command == "m":
                self._pen = restyled(self._pen, parameters)
            elif command == "H" and (place := re.fullmatch(r"(\d{1,3});(\d{1,4})", parameters)):
                self._y, self._x = max(int(place[1]) - 1, 0), max(int(place[2]) - 1, 0)
            elif newline:
                self._x, self._y = 0, self._y + 1

    def _write(self, cells: tuple[Glyph, ...]) -> None:
        row = self._rows.setdefault(self._y, [])
        start, end = self._x, self._x + len(cells)
        row += [BLANK] * (end + 1 - len(row))
        # Overwriting half of a wide character erases the other half.
        if cells and not row[start][0]:
            row[start - 1] = BLANK
        if cells and not row[end][0]:
            row[end] = BLANK
        row[start:end] = cells
        self._x = end

    def frame(self, width: int, height: int) -> list[GlyphRow]:
        """A copy of the part that a terminal of this size shows."""
        frame = []
        for y in range(height):
            row = self._rows.get(y, [])
            frame.append(row[:width] + [BLANK] * (width - len(row)))
            if len(row) > width and not row[width][0]:
                frame[-1][-1] = BLANK
        return frame
