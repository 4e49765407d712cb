"""What the screens about memory share: a curve for each kind, and a bar for a share."""

from collections.abc import Mapping, Sequence
from itertools import product

from mltui.maths.memories import NAMES
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import Plot

KeptCurve = tuple[Sequence[float], Sequence[float]]

INKS = {"none": Ink.FAINT, "rnn": Ink.KEPT, "lstm": Ink.STEP, "attention": Ink.GOAL}
LETTERS = {"none": "N", "rnn": "R", "lstm": "G", "attention": "A"}
DASH = 2  # columns


def label(canvas: Canvas, y: int, kind: str) -> None:
    canvas.put(canvas.put(0, y, LETTERS[kind], INKS[kind]) + 1, y, NAMES[kind])


def race(plot: Plot, curves: Mapping[str, KeptCurve]) -> None:
    """Each curve ends in its letter, so that colour is not needed to tell them apart."""
    ground = plot.area.cells()
    for kind, curve in curves.items():
        earlier = plot.area.cells()
        plot.series(*curve, INKS[kind])
        # Where two curves run through the same cells, they take turns, until near the end.
        end = round(plot.x.share(curve[0][-1]) * (plot.area.width - 1))
        rows = plot.area.cells()
        for y, x in product(range(plot.area.height), range(min(end - 1, plot.area.width))):
            if x // DASH % 2 and earlier[y][x] != ground[y][x]:
                rows[y][x] = earlier[y][x]
        plot.area.paste(rows)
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


def name_curves(plot: Plot, kinds: Sequence[str]) -> None:
    """The key to the letters, for a plot that has no table beside it."""
    plot.key(*((LETTERS[kind], NAMES[kind], INKS[kind]) for kind in kinds))


def bar(canvas: Canvas, x: int, y: int, share: float, ink: Ink = Ink.STEP) -> None:
    """From this column to the edge, if the share is 1."""
    cells = round(share * (canvas.width - x))
    canvas.put(x, y, "█" * cells or "|", ink if cells else Ink.FAINT)
