"""What the screens about memory share: a curve for each kind, and a bar for a share."""

from collections.abc import Mapping, Sequence

from mltui.maths.memories import NAMES
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.window import Stroke

KeptCurve = tuple[Sequence[float], Sequence[float]]

INKS = {"none": Ink.KEPT_TOO, "rnn": Ink.KEPT, "lstm": Ink.STEP, "attention": Ink.GOAL}
LETTERS = {"none": "N", "rnn": "R", "lstm": "G", "attention": "A"}


def label(canvas: Canvas, y: int, kind: str) -> int:
    """Returns the column after it."""
    return canvas.put(canvas.put(0, y, LETTERS[kind], INKS[kind]) + 1, y, NAMES[kind])


def draw_curves(plot: Plot, curves: Mapping[str, KeptCurve]) -> None:
    plot.stamp_together(
        [
            Stroke(plot.series_marks(*curve), INKS[kind], LETTERS[kind])
            for kind, curve in curves.items()
        ]
    )


def race(plot: Plot, curves: Mapping[str, KeptCurve]) -> None:
    """Each curve ends in its letter, so that colour is not needed to tell them apart."""
    draw_curves(plot, curves)
    taken: set[tuple[int, int]] = set()
    for kind, (steps, values) in reversed(list(curves.items())):  # the curve on top is named first
        across, up = plot.x.share(steps[-1]), plot.y.share(values[-1]).clip(0, 1)
        column, row = round(across * (plot.area.width - 1)), round(up * (plot.area.height - 1))
        column = min(column + 1, plot.area.width - 1)  # clear of the curve's end, if there is room
        # Letters that would cover each other line up instead, towards the middle.
        while (column, row) in taken:
            column += 2 if across < 0.5 else -2
        taken.add((column, row))
        plot.area.put(column, plot.area.height - 1 - row, LETTERS[kind], INKS[kind])


def bar(canvas: Canvas, x: int, y: int, share: float, ink: Ink = Ink.STEP) -> None:
    """From this column to the edge, if the share is 1."""
    cells = round(round(share, 2) * (canvas.width - x))  # equal percentages get equal bars
    canvas.put(x, y, "█" * cells or "|", ink if cells else Ink.FAINT)
