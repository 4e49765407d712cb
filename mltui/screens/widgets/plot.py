"""A window with a pair of axes, a title and a key."""

import re
from collections.abc import Sequence

from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.window import CELL_SHAPE, Window
from mltui.text import Charset, clip, columns

HERE, BEFORE, GOAL = "●", "○", "◆"
FEW_TICKS = 4  # the last may lie under the axis's name, so fewer than these give no scale
USUAL_MARGIN = 4  # columns for the numbers of the y axis


class Plot(Window):
    """Axes, with an `area` between them to draw in.

    `compact` writes the numbers and the name of x on its axis, which leaves two more rows.
    `equal` widens one axis until a unit is as long across as up, so that angles are true.
    `margin` is the least room for the numbers of the y axis.

    plot = Plot(canvas, Axis(-1, 1), Axis(-1, 1), "x", "y", compact=True, equal=True)
    """

    def __init__(
        self,
        canvas: Canvas,
        x: Axis,
        y: Axis,
        x_name: str,
        y_name: str,
        *,
        compact: bool = False,
        equal: bool = False,
        margin: int = USUAL_MARGIN,
    ) -> None:
        height = max(canvas.height - (2 if compact else 4), 2)
        if equal:
            across = max(canvas.width - USUAL_MARGIN - 3, 1)
            y = y.at_least(x.span / across * CELL_SHAPE * (height - 1))
        y, y_unit = y.on_rows(height)
        y_ticks = y.ticks(y_unit)
        margin = min(max([margin, *(len(label) for _, label in y_ticks)]), canvas.width // 3)
        area = canvas.part(margin + 1, 1, height=height)
        if equal:
            x = x.at_least(y.span / (height - 1) / CELL_SHAPE * (area.width - 1))
        super().__init__(area, x, y)

        for row in range(height):
            canvas.put(margin, row + 1, "│", Ink.FAINT)
        for share, label in y_ticks:
            canvas.put(margin - len(label), self._row(share) + 1, label + "┤", Ink.FAINT)
        canvas.put(margin, height + 1, "└" + "─" * area.width, Ink.FAINT)
        x_name = " " + clip(x_name, area.width // 3) if compact else x_name
        for share, label in _ticks_across(x, area.width):
            column = margin + 1 + self._column(share)
            if not compact:
                canvas.put(column, height + 1, "┬", Ink.FAINT)
                canvas.centre(column, height + 2, label, Ink.FAINT)
            elif column + len(label) // 2 + 1 < canvas.width - columns(x_name):
                canvas.centre(column, height + 1, f" {label} ", Ink.FAINT)
        self.title = canvas.part(canvas.line(0, 0, y_name) + 2, 0, height=1)
        canvas.right(height + (1 if compact else 3), x_name)
        if Charset.ascii:
            _clear_stubs(canvas.part(0, height + 1, height=1))

    def key(self, *entries: tuple[str, str, Ink]) -> None:
        """Say what each symbol means, above the plot, as far as there is room."""
        draw_key(self.title, *entries)


def _ticks_across(x: Axis, width: int) -> list[tuple[float, str]]:
    """Ticks that are well apart or, if those would be too few, finer ones that still fit."""
    longest = max((len(label) for _, label in x.ticks(x.unit(5))), default=1)
    unit = x.unit(min(width // (longest + 4), 10))
    finer = x.unit(round(2 * x.span / unit) + 1)
    is_sparse = len(x.ticks(unit)) < FEW_TICKS and finer / x.span * width >= longest + 5
    return x.ticks(finer if is_sparse else unit)


def _clear_stubs(axis: Canvas) -> None:
    """In ASCII, a short piece of axis before a number would be read as its minus sign."""
    text = "".join(axis.at(x, 0) or "?" for x in range(axis.width))
    for stub in re.finditer("(?<= )--?(?= )", text):
        axis.put(stub.start(), 0, " " * len(stub[0]))


def rows_apart(wanted: Sequence[int], height: int) -> list[int]:
    """A row of its own for each label, as near as can be to the rows that they want, in order."""
    rows: list[int] = []
    for n, row in enumerate(wanted):
        free = rows[-1] + 1 if rows else 0
        rows.append(max(min(row, height - len(wanted) + n), free))
    return rows


def without_names(label: str) -> str:
    """In a run's label, a value that is a word needs no name: "optimiser adam" is "adam"."""
    return re.sub(r"\w+ (?=[a-z]+(,|$))", "", label)


def if_seen(seen: bool, symbol: str, meaning: str, ink: Ink) -> tuple[str, str, Ink]:
    """An entry for a key, or a gap of its size, so that the others need not move and be resent."""
    return (symbol, meaning, ink) if seen else (" " * columns(symbol), " " * columns(meaning), ink)


def draw_key(canvas: Canvas, *entries: tuple[str, str, Ink]) -> None:
    """Write each symbol and its meaning at the top right, leaving out the last if need be."""
    sizes = [columns(f"{symbol} {meaning}  ") for symbol, meaning, _ in entries]
    while sizes and sum(sizes) - 2 > canvas.width:
        sizes.pop()
    x = canvas.width - sum(sizes) + 2
    for symbol, meaning, ink in entries[: len(sizes)]:
        x = canvas.put(canvas.put(x, 0, symbol, ink) + 1, 0, meaning, Ink.FAINT) + 2
