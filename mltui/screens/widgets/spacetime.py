"""A Turing machine's tape over time: a row for each step, with time running down the screen."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby
from math import ceil

from mltui.machines.turing.algorithm import Configuration, Tape, read
from mltui.machines.turing.table import RuleTable, count_marks
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, count, pad

Rows = dict[int, Configuration]  # by step

DENSITIES = " ░▒█"  # from no marks to nearly all marks
# Tapes often repeat in halves, thirds or quarters, and a boundary at one would show as stripes.
BOUNDARIES = (0, 0.42, 0.85)
SYMBOL_SHADES = "█░▒▓"
WIDEST_CELL = 4  # columns, for each row of its height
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
    canvas.put(0, 0, f"{'step':>{digits}}  state", Ink.FAINT)
    x = canvas.put(margin, 0, f"the tape, from cell {left}", Ink.FAINT)
    x = canvas.put(x + 4, 0, " ", Ink.HERE_CHOSEN)
    blank = "" if table.program.blank.isalnum() else "   . a blank"
    canvas.put(x + 1, 0, f"the head{blank}", Ink.FAINT)
    pitch = _pitch(canvas, rows)
    for place, (step, (state, head, tape)) in enumerate(rows.items()):
        y = 1 + pitch // 2 + place * pitch
        if pitch > 1 and step < last:
            words = f"↓ {rule_at(rows[step])}"
            canvas.centre(margin + size, y + pitch // 2, words, Ink.STEP)
        canvas.put(0, y, f"{step:>{digits}}  {clip(state, 10)}")
        x = margin
        for symbol, alike in groupby(read(tape, n) for n in range(left, left + size)):
            text = pad(glyph(table, symbol, "."), 2) * len(list(alike))
            x = canvas.put(x, y, text, Ink.STRONG if symbol else Ink.FAINT)
        if left <= head < left + size:
            under = glyph(table, read(tape, head), ".")
            canvas.put(margin + 2 * (head - left), y, under, Ink.HERE_CHOSEN)


def draw_areas(canvas: Canvas, table: RuleTable, rows: Rows, every: int) -> None:
    """The marks as filled areas, with the tape stretched or shrunk to fit by doubling."""
    margin = max(len(str(every * canvas.height)), len("step")) + 2
    width = max(canvas.width - margin, 16)
    used, pitch = extent(rows), _pitch(canvas, rows)
    scale = 1 / (WIDEST_CELL * min(pitch, 4))  # cells to a column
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
        key = "  ".join(map(" ".join, zip(SYMBOL_SHADES, table.symbols[1:], strict=False)))
    elif scale <= 1:
        key = "█ a mark"
    else:
        key = f"marks in {scale:,.0f} cells: ░ few  ▒ more  █ most"
    pace = "a row for each step" if every == 1 else f"a row every {count(every, 'step')}"
    x = canvas.put(margin, 0, "● head", Ink.HERE)
    canvas.line(x + 2, 0, f"{key}  ({pace})", Ink.FAINT)
    canvas.put(margin - 6, 1, "step", Ink.FAINT)
    canvas.put(margin, 1, "─" * width, Ink.FAINT)
    for position in range(left, left + 4 * jump, jump):
        label = f"┬cell {position}" if position == left else f"┬{position}"
        canvas.put(margin + int((position - left) / scale), 1, label, Ink.FAINT)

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
        column = margin + ceil((head - left + 0.5) / scale) - 1
        band.centre(column, band.height // 2, " ● " if band.height > 1 else "●", Ink.HERE)


def _density(tape: Tape, positions: range) -> str:
    share = count_marks(tape, positions) / len(positions)
    return DENSITIES[bisect_left(BOUNDARIES, share)]
