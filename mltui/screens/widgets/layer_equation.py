"""W·x + b = y written out as blocks of numbers, with the row that is being worked lit."""

from collections.abc import Sequence
from typing import NamedTuple

from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns, entry_name, number

LIT = fills.GREY  # grey, since the hues stand for the quarters of the square
SHOWN = 3  # rows and columns of a matrix that are written out


class Block(NamedTuple):
    """A matrix or a vector, with the sign that comes before it. None is a number yet to come."""

    sign: str
    name: str
    rows: Sequence[Sequence[float | None]]

    @classmethod
    def column(cls, sign: str, name: str, entries: Sequence[float | None]) -> "Block":
        return cls(sign, name, [[entry] for entry in entries])


class LayerEquation(NamedTuple):
    W: Block
    x: Block
    b: Block
    y: Block
    lit_row: int | None = None

    @property
    def height(self) -> int:
        return 1 + min(max(len(self.W.rows), len(self.x.rows)), SHOWN + 1)

    def draw(self, canvas: Canvas) -> int:
        """Returns the columns that it takes."""
        lit = [] if self.lit_row is None else [self.lit_row]
        all_of_x = range(len(self.x.rows)) if lit else []
        left = _draw_block(canvas, 0, self.W, lit)
        left = _draw_block(canvas, left, self.x, all_of_x)
        left = _draw_block(canvas, left, self.b, lit)
        return _draw_block(canvas, left, self.y, lit, Ink.HERE)


def _draw_block(
    canvas: Canvas, left: int, block: Block, lit: Sequence[int], lit_ink: Ink = Ink.STRONG
) -> int:
    if block.sign:
        left = canvas.put(left + 1, 1, block.sign) + 1
    first = lit[0] // SHOWN * SHOWN if lit else 0
    rows = block.rows[first : first + SHOWN]
    texts = [["?" if n is None else number(n, 3) for n in row[:SHOWN]] for row in rows]
    sizes = [max(map(len, column)) for column in zip(*texts, strict=True)]
    opening, closing = ("[", "]") if Charset.shades else (" ", " ")  # in place of a fill
    ending = " …" if len(rows[0]) > SHOWN else closing
    lines = [opening + "  ".join(map(str.rjust, row, sizes)) + ending for row in texts]
    width = columns(lines[0])
    canvas.put(left + (width - len(block.name) + 1) // 2, 0, block.name, Ink.STRONG)
    for y, line in enumerate(lines, 1):
        is_lit = first + y - 1 in lit
        canvas.fill(left, y, width, 1, LIT if is_lit else fills.NOTHING)
        canvas.put(left, y, line, lit_ink if is_lit else Ink.PLAIN)
        x, shape = left + 1, (len(block.rows), len(rows[0]))
        for column, size in enumerate(sizes):
            if rows[y - 1][column] is not None:
                name = entry_name(block.name, shape, first + y - 1, column)
                canvas.part(x, y, size, 1).tag(name)
            x += size + 2
    if first + SHOWN < len(block.rows):
        canvas.put(left + 1, 1 + SHOWN, "…", Ink.FAINT)
    return left + width
