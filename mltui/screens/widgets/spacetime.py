"""A Turing machine's tape over time: a row for each step, with time running down the screen."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby
from math import ceil

from mltui.machines.turing.algorithm import Configuration, Tape, read
from mltui.machines.turing.table import RuleTable, count_marks
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, count, pad, round_up

Rows = dict[int, Configuration]  # by step

DENSITIES = " ░▒█"  # from no marks to nearly all marks
# Tapes often repeat in halves, thirds or quarters, and a boundary at one would show as stripes.
BOUNDARIES = (0, 0.42, 0.85)
SYMBOL_SHADES = "█░▒▓"
WIDEST_CELL = 4  # columns, for each row of its height
WIDE = 100  # columns; a picture of more than this has wider cells
TALL = 16  # rows; a picture of more than this spreads out a short run


def glyph(table: RuleTable, symbol: int, blank: str) -> str:
    """A symbol as it is drawn in a cell. A blank that is a letter or digit is drawn as itself."""
    if symbol == 0 and not table.program.blank.isalnum():
        return blank
    return clip(table.symbols[symbol], 2)


def extent(rows: Rows) -> range:
    """The positions that hold a mark or the head in any of these rows."""
    ends = [row.head for row in rows.values()]
    for _, _, tape in rows.values():
        if tape.cells:
            ends += [tape.first, tape.first + len(tape.cells) - 1]
    return range(min(ends), max(ends) + 1)


def _pitch(canvas: Canvas, rows: Rows) -> int:
    """How many rows of the screen each step has."""
    fitting = (pitch for pitch in (6, 4, 2) if pitch * len(rows) <= canvas.height - 2)
    return next(fitting, 1) if canvas.height > TALL else 1


def draw_symbols(
    canvas: Canvas, table: RuleTable, rows: Rows, rule_at: Callable[[Configuration], str]
) -> None:
    """Each step's state and the symbols round the head. With room, the rule that comes between."""
    first, last = min(rows), max(rows)
    digits = max(len(str(first + canvas.height)), len("step"))
    margin = digits + 13
    size = max((canvas.width - margin) // 2, 1)
    # The window moves by half a width at a time, since any move sends every row again.
    half = max(size // 2, 1)
    left = round(rows[last].head / half) * half - size // 2
    marked = extent({last: rows[last]})
    if len(marked) <= half:  # then the next window along holds whatever this one would cut off
        left += half if marked.stop > left + size else -half if marked.start < left else 0
    blank = f" (all {table.program.blank})" if table.program.blank.isalnum() else ""
    key = f"The tape, with the head's cell lit. Dots are blank tape{blank}."
    canvas.line(0, 0, key, Ink.FAINT)
    canvas.put(0, 1, f"{'step':>{digits}}  state", Ink.FAINT)
    _number_cells(canvas.part(margin, 1), left, scale=1 / 2)
    pitch = _pitch(canvas, rows)
    for place, (step, now) in enumerate(rows.items()):
        y = 2 + pitch // 2 + place * pitch
        if pitch > 1 and step < last:
            canvas.centre(margin + size, y + pitch // 2, f"↓ {rule_at(now)}", Ink.STEP)
        canvas.put(0, y, f"{step:>{digits}}  {clip(now.state, 10)}")
        # A blank that is a digit is written only among the marks, which a wall of them would hide.
        # It has their ink too, since a change of ink at each cell would double the bytes.
        used, x = extent({step: now}), margin
        cells = [
            glyph(table, read(now.tape, n), ".") if n in used else "."
            for n in range(left, left + size)
        ]
        for is_used, places in groupby(range(left, left + size), key=used.__contains__):
            text = "".join(pad(cells[n - left], 2) for n in places)
            x = canvas.put(x, y, text, Ink.STRONG if is_used else Ink.FAINT)
        if left <= now.head < left + size:
            canvas.put(margin + 2 * (now.head - left), y, cells[now.head - left], Ink.HERE_CHOSEN)


def _column_of(cell: int, scale: float) -> int:
    """The middle of a cell, counted from the first in view. `scale` is the cells to a column."""
    return ceil((cell + 0.5) / scale) - 1


def _number_cells(canvas: Canvas, first: int, scale: float) -> None:
    """A row of the cells' numbers, as close together as they can be read."""
    end = first + int(canvas.width * scale)
    room = max(len(str(first)), len(str(end))) + 2
    unit = int(round_up(max(scale * room, 1)))
    free = canvas.put(0, 0, "cell", Ink.FAINT) + 1
    for position in range(ceil(first / unit) * unit, end, unit):
        label = str(position)
        x = _column_of(position - first, scale) - len(label) // 2
        if free <= x <= canvas.width - len(label):
            canvas.put(x, 0, label, Ink.FAINT)


def draw_areas(canvas: Canvas, table: RuleTable, rows: Rows, every: int) -> None:
    """The marks as filled areas, with the tape stretched or shrunk to fit by doubling."""
    margin = max(len(str(every * canvas.height)), len("step")) + 2
    width = max(canvas.width - margin, 16)
    used, pitch = extent(rows), _pitch(canvas, rows)
    stretch = max(min(pitch, 4), 2 if canvas.width > WIDE else 1)
    scale = 1 / (WIDEST_CELL * stretch)  # cells to a column
    while True:
        # The middle moves in coarse jumps, so that the picture seldom has to be sent again.
        jump = max(int(width * scale) // 4, 1)
        left = round((used.start + used.stop) / 2 / jump) * jump - 2 * jump
        if left <= used.start and used.stop <= left + int(width * scale):
            break
        scale *= 2

    shades = DENSITIES[0] + SYMBOL_SHADES
    by_symbol = scale <= 1 and len(table.symbols) <= len(shades)
    if by_symbol:
        pairs = zip(SYMBOL_SHADES, table.symbols[1:], strict=False)
        key = "  ".join(f"{shade} is {symbol}" for shade, symbol in pairs)
        if table.program.blank.isalnum():
            key += f"  a gap is {table.program.blank}"
    elif scale <= 1:
        key = "█ a mark"
    else:
        key = f"marks in {scale:,.0f} cells: ░ few  ▒ more  █ most"
    pace = "a row for each step" if every == 1 else f"a row every {count(every, 'step')}"
    x = canvas.put(margin, 0, "● head", Ink.HERE)
    canvas.line(x + 2, 0, f"{key}  ({pace})", Ink.FAINT)
    canvas.put(margin - 6, 1, "step", Ink.FAINT)
    _number_cells(canvas.part(margin, 1), left, scale)

    starts = [left + int(column * scale) for column in range(width)]
    for place, (step, (_, head, tape)) in enumerate(rows.items()):
        band = canvas.part(0, 2 + place * pitch, height=max(pitch - 1, 1))
        band.put(0, band.height // 2, f"{step:>{margin - 2}}", Ink.FAINT)
        if by_symbol:
            row = [shades[read(tape, start)] for start in starts]
        else:
            row = [_density(tape, range(start, start + ceil(scale))) for start in starts]
        if scale <= 1 / WIDEST_CELL:  # there is room to part each cell from the next
            wide = round(1 / scale)
            row[wide - 1 :: wide] = " " * (width // wide)
        for y in range(band.height):
            band.put(margin, y, "".join(row))
        column = _column_of(head - left, scale)
        ink = Ink.HERE_CHOSEN if row[column] == "█" else Ink.HERE  # or it would cut a hole
        band.centre(margin + column, band.height // 2, " ● " if band.height > 1 else "●", ink)


def _density(tape: Tape, positions: range) -> str:
    share = count_marks(tape, positions) / len(positions)
    return DENSITIES[bisect_left(BOUNDARIES, share)]
