"""A layer's numbers, each in a cell of its own. Those that do not fit are counted."""

import math
from collections.abc import Callable, Sequence

from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns, fullest, number, shown

NARROWEST, WIDEST = 6, 9  # columns for a cell, with the gap after it
SMALL = 0.1  # under this, two places would keep only one digit, or none
VERY_SMALL = 0.001  # under this, the zeros are hard to count

Writer = Callable[[float, int], str]  # writes a number, in so many columns if it can


def with_two_places(value: float, room: int) -> str:
    return f"{value:z.2f}" if abs(value) < 9.995 else with_its_digits(value, room)


def with_its_digits(value: float, room: int) -> str:
    """However small a number is, it is written as 0 only if it is 0."""
    if SMALL <= abs(value) < 9.995:
        return f"{value:.2f}"
    if not value:
        return "0"
    ways = (_with_a_power,) if abs(value) < VERY_SMALL else (number, _with_a_power)
    forms = (write(abs(value), digits) for digits in (2, 1) for write in ways)
    # A column is kept for the sign either way, so that numbers of one size are written alike.
    return ("-" if value < 0 else "") + fullest(room - 1, *forms)


def _with_a_power(value: float, digits: int) -> str:
    figures, power = f"{value:.{digits - 1}e}".split("e")
    return f"{figures}e{int(power)}"


def draw(canvas: Canvas, values: Sequence[float], most: float, write: Writer) -> list[Canvas]:
    """`most` is the size that takes the strongest fill. Returns the cells that were drawn."""
    longest = max((len(write(value, 0)) for value in values if math.isfinite(value)), default=0)
    pitch, width = max(longest + 1, NARROWEST), canvas.width + 1
    across = max(width // pitch, 1)
    down = min(math.ceil(len(values) / across), (canvas.height + 1) // 2)
    if not down:
        return []
    if across * down < len(values):
        width -= columns(shown(_rest(len(values)))) + 1
    across = max(min(width // pitch, math.ceil(len(values) / down)), 1)
    pitch = max(min(width // across, WIDEST), pitch)
    tall = (canvas.height + 1) // down  # with the gap under it

    cells = []
    for n, value in enumerate(values[: across * down]):
        cells.append(canvas.part(n % across * pitch, n // across * tall, pitch - 1, tall - 1))
        if math.isfinite(value):
            _draw_cell(cells[-1], write(value, pitch - 1), value / most)
    if left_out := len(values) - len(cells):
        y = (down - 1) * tall + (tall - 2) // 2
        canvas.line(across * pitch, y, _rest(left_out), Ink.FAINT)
    return cells


def _rest(left_out: int) -> str:
    return f"… {left_out} more"


def _draw_cell(cell: Canvas, text: str, share: float) -> None:
    if not Charset.shades:  # a shade beside a number would be read as part of it
        cell.fill(0, 0, cell.width, cell.height, fills.signed(share))
    cell.centre(cell.width // 2, (cell.height - 1) // 2, text)
