"""The plane of a network's inputs, with as little round it as will still name its axes."""

from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.window import Window
from mltui.text import clip, columns

TICKS = 8  # of at most so many round numbers, the outermost two are written
SHORT_NAME = 3  # columns; a longer name goes above its axis


class InputMap(Window):
    """Each axis has a number near each end, and its name between them.

    A `Plot` stretches its axes to put more numbers on them. These stay as they are given, so
    that the map of every unit shows the same window as the map of the answers.
    """

    def __init__(self, canvas: Canvas, x: Axis, y: Axis, x_name: str, y_name: str) -> None:
        height, y_ticks = max(canvas.height - 2, 2), _outermost(y)
        beside = y_name if columns(y_name) <= SHORT_NAME and height > 4 else ""
        widest = max([columns(beside), *(len(label) for _, label in y_ticks)])
        margin = min(widest, canvas.width // 3)
        super().__init__(canvas.part(margin + 1, 1, height=height), x, y)

        canvas.stamp(((margin, row + 1, "│") for row in range(height)), Ink.FAINT)
        canvas.put(margin - columns(beside), 1 + height // 2, beside)
        for share, label in y_ticks:
            canvas.put(margin - len(label), self._row(share) + 1, label + "┤", Ink.FAINT)
        above = 0 if beside else canvas.put(0, 0, clip(y_name, canvas.width // 3)) + 2
        self.title = canvas.part(above, 0, height=1)

        canvas.put(margin, height + 1, "└", Ink.FAINT)
        self._draw_x_axis(canvas.part(margin + 1, height + 1), x_name)

    def _draw_x_axis(self, row: Canvas, name: str) -> None:
        row.put(0, 0, "─" * row.width, Ink.FAINT)
        ends = []
        for share, label in _outermost(self.x):
            start = min(max(self._column(share) - len(label) // 2, 0), row.width - len(label))
            ends += [start - 1, row.put(start - 1, 0, f" {label} ", Ink.FAINT)]
        left, right = ends[1:3] if ends[2:] else (0, row.width)
        row.centre((left + right) // 2, 0, f" {clip(name, max(right - left - 2, 2))} ")


def _outermost(axis: Axis) -> list[tuple[float, str]]:
    ticks = axis.ticks(axis.unit(TICKS))
    return ticks[:1] + ticks[1:][-1:]
