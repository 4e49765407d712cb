"""A table of numbers as filled cells, with labels on its rows and columns, and a cursor."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import finite
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.text import Charset, clip, columns, count, number

WIDEST_CELL, TALLEST_CELL = 9, 3
FITS_A_GAP, FITS_A_NUMBER = 3, 6  # columns, counting the gap
FEW_ROWS = 6  # a map with fewer has none to spare for words
STRONG = 0.5  # with no colour, a number that is this share of the most is bold
NEAR_ZERO = fills.NOTHING._replace(shade="_", ink=Ink.FAINT)


def draw_heat_map(
    canvas: Canvas,
    values: ArrayLike,
    row_labels: Sequence[str] = (),
    column_labels: Sequence[str] = (),
    *,
    cursor: tuple[int, int] | None = None,
    most: float | None = None,
    numbers: bool = True,
    places: int = 2,
    percent: bool = False,
    stretch: bool = False,
    coarse: bool = False,
    narrowest: int = 1,
    about_rows: Sequence[str] = (),
    about_columns: Sequence[str] = (),
) -> dict[tuple[int, int], Canvas]:
    """Draw a matrix as large as fits. Returns the part of the canvas for each (row, column).

    draw_heat_map(canvas, weights, words, words, cursor=(4, 1), most=1)

    Blue is positive and orange is negative. `most` is the size that takes the strongest fill;
    by default it is the largest there is. An entry that is not finite, such as a masked score,
    is left blank. Wide cells also show their numbers, and all but the narrowest have gaps
    between them. What does not fit scrolls with the cursor.
    The numbers have `places` decimal places, or with `percent` are whole percentages.
    With `stretch`, narrow cells too grow taller where there is room.
    A `coarse` map has two fills for each sign in place of four, and so changes less often.
    `about_rows` and `about_columns` are what each label lights up for, as in `Canvas.tag`.
    """
    matrix = np.atleast_2d(np.asarray(values, dtype=float))
    most = most or float(abs(finite(matrix)).max(initial=0)) or 1.0
    left = min(max(map(columns, row_labels)) + 1, canvas.width // 3) if row_labels else 0
    width = min(max((canvas.width - left) // max(matrix.shape[1], 1), narrowest), WIDEST_CELL)
    at_row, at_column = cursor or (-1, -1)
    across = _in_view(matrix.shape[1], (canvas.width - left) // width, at_column)
    room = canvas.width - left - (1 if across.stop < matrix.shape[1] else 0)
    headings = _headings(column_labels[across.start : across.stop], width, room)
    top = max((y + 1 for _, y, _ in headings), default=0)
    tallest = TALLEST_CELL if stretch else min(width // 3, TALLEST_CELL)
    height = max(min((canvas.height - top + 1) // max(len(matrix), 1), tallest + 1), 1)
    down = canvas.height - top
    says_more = len(matrix) > down >= FEW_ROWS  # the last row then counts those out of view
    rows = _in_view(len(matrix), down - 1 if says_more else down, at_row)
    wide, tall = width - 1 if width >= FITS_A_GAP else width, max(height - 1, 1)
    numbers = numbers and (wide >= len("100%") if percent else width >= FITS_A_NUMBER)

    cells = {}
    for y, row in enumerate(rows):
        if row_labels:
            ink = Ink.HERE if row == at_row else Ink.PLAIN
            heading = canvas.part(0, top + y * height + (tall - 1) // 2, left - 1, 1)
            heading.line(0, 0, row_labels[row], ink)
            if about_rows:
                heading.tag(about=about_rows[row])
        for x, column in enumerate(across):
            cell = canvas.part(left + x * width, top + y * height, wide, tall)
            value = float(matrix[row, column])
            share = _coarse(value / most) if coarse else value / most
            draw_entry(cell, share, _written(value, places, percent) if numbers else "")
            cells[row, column] = cell
    if cursor in cells:
        _draw_cursor(canvas, cells[at_row, at_column], in_gaps=wide < width)
    for column, (x, y, label) in zip(across, headings, strict=False):
        heading = canvas.part(left + x, y, columns(label), 1)
        heading.put(0, 0, label, Ink.HERE if column == at_column else Ink.PLAIN)
        if about_columns:
            heading.tag(about=about_columns[column])
    if across.stop < matrix.shape[1]:
        canvas.right(0, "►", Ink.STRONG)
    if says_more:
        canvas.line(0, canvas.height - 1, _out_of_view(rows, len(matrix)), Ink.FAINT)
    elif rows.stop < len(matrix):
        canvas.put(max(left - 1, 0), canvas.height - 1, "▼", Ink.STRONG)
    return cells


def _coarse(share: float) -> float:
    """The smallest third of the sizes is shown as 0, the next as a half, and the largest as 1."""
    return float(np.clip(np.trunc(3 * share), -2, 2)) / 2 if np.isfinite(share) else share


def _visible(fill: Fill) -> Fill:
    """With no colour, a blank would look undrawn, or masked. So about 0 has a mark of its own."""
    return NEAR_ZERO if fill == fills.NOTHING else fill


def draw_entry(cell: Canvas, share: float, written: str) -> None:
    """Fill one cell for a share from -1 to 1, and write its number on it if that fits."""
    if not (np.isfinite(share) and cell.height):
        return
    fill, has_number = fills.signed(share), 0 < len(written) <= cell.width
    cell.fill(0, 0, cell.width, cell.height, fill if has_number else _visible(fill))
    if has_number:
        line, ink = cell.part(0, (cell.height - 1) // 2, height=1), Ink.PLAIN
        if Charset.shades:  # a shade beside a number would be read as part of it
            line.clear()
            ink = Ink.STRONG if abs(share) >= STRONG else Ink.PLAIN
        line.centre(cell.width // 2, 0, written, ink)


def needs_key(cells: Mapping[tuple[int, int], Canvas], percent: bool = False) -> bool:
    """Whether a map has fills. With no colour, cells of one row may hold their numbers alone."""
    least = len("100%") if percent else FITS_A_NUMBER - 1
    return not Charset.shades or any(
        cell.height > 1 or cell.width < least for cell in cells.values()
    )


def draw_heat_key(
    canvas: Canvas, low: str, high: str, signed: bool = True, coarse: bool = False
) -> None:
    """The key to a heat map, at the right of the top row. It is left out if it does not fit."""
    scale = (fills.SIGNED if signed else fills.AMOUNT)[:: 2 if coarse else 1]
    room = canvas.width - columns(low) - columns(high) - 2
    if swatch := min(max(room, 0) // len(scale), 2):
        x = canvas.put(room - swatch * len(scale), 0, low, Ink.FAINT) + 1
        canvas.part(x, 0).paint([[_visible(fill) for fill in scale for _ in range(swatch)]])
        canvas.right(0, high, Ink.FAINT)


def _headings(labels: Sequence[str], width: int, room: int) -> list[tuple[int, int, str]]:
    """The column and row of each label. Long ones borrow room, or else take turns on two rows."""
    middles = [n * width + (width - 1) // 2 for n in range(len(labels))]
    if width <= 3:
        labels = [label[: max(width - 1, 1)] for label in labels]
        return [(x - columns(each) // 2, 0, each) for x, each in zip(middles, labels, strict=True)]
    starts = _side_by_side(labels, middles, room)
    placed = zip(starts, labels, middles, strict=True)
    if all(0 <= x <= middle + 1 and middle <= x + columns(label) for x, label, middle in placed):
        return [(x, 0, label) for x, label in zip(starts, labels, strict=True)]
    labels = [clip(label, 2 * width - 1) for label in labels]
    rows = [_side_by_side(labels[y::2], middles[y::2], room) for y in (0, 1)]
    return [(rows[n % 2][n // 2], n % 2, label) for n, label in enumerate(labels)]


def _side_by_side(labels: Sequence[str], middles: Sequence[int], room: int) -> list[int]:
    """Where each label starts: about its middle, as nearly as a space between them allows."""
    starts, free = [], 0
    for label, middle in zip(labels, middles, strict=True):
        starts.append(max(middle - columns(label) // 2, free))
        free = starts[-1] + columns(label) + 1
    for n in reversed(range(len(labels))):
        starts[n] = min(starts[n], room - columns(labels[n]))
        room = starts[n] - 1
    return starts


def _in_view(total: int, room: int, chosen: int) -> range:
    """The page that holds the chosen one. Turning whole pages redraws less than sliding does."""
    room = max(room, 1)
    first = max(min(max(chosen, 0) // room * room, total - room), 0)
    return range(first, min(first + room, total))


def _out_of_view(rows: range, total: int) -> str:
    hidden = {"▲": rows.start, "▼": total - rows.stop}
    return "   ".join(f"{arrow} {count(n, 'more row')}" for arrow, n in hidden.items() if n)


def _written(value: float, places: int, percent: bool) -> str:
    if percent:
        return f"{value:.0%}"
    return f"{value:z.{places}f}" if abs(value) < 10 else number(value, 2)


def _draw_cursor(canvas: Canvas, cell: Canvas, in_gaps: bool) -> None:
    x, y = np.subtract(cell.corner, canvas.corner).tolist()
    y += (cell.height - 1) // 2
    if in_gaps:
        canvas.put(max(x - 1, 0), y, "[", Ink.HERE)
        canvas.put(x + cell.width, y, "]", Ink.HERE)
    else:
        canvas.put(x, y, "●" if cell.width == 1 else "[]", Ink.HERE)
