"""Two pictures of the loss's shape: a chord that measures its slope, and the limit on η."""

import numpy as np

from mltui.machines.regression import Regression, studies
from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import BEFORE, HERE, Plot
from mltui.text import number, shown

TANGENT_REACH = 0.15  # of the plot's width


def draw_tangent(plot: Plot, ground: studies.Slice, loss: float) -> None:
    plot.tangent(*plot.through(ground.value, loss, ground.slope, TANGENT_REACH), Ink.HERE)


def name_tangent(plot: Plot, ground: studies.Slice, loss: float) -> None:
    behind = TANGENT_REACH * plot.x.span / 2  # the chord goes the other way
    plot.label(ground.value - behind, loss - behind * ground.slope, "tangent", Ink.HERE)


@np.errstate(all="ignore")
def draw_chord(plot: Plot, ground: studies.Slice, loss: float, h: float, labelled: bool) -> None:
    """The line through here and a nudge further on. If `labelled`, it has its run and rise."""
    here, there = ground.value, ground.value + h
    [nudged] = ground.loss(np.array([there]))
    across = plot.cells_between((here, loss), (there, loss))
    if sides := labelled and min(across, plot.cells_between((there, loss), (there, nudged))) >= 4:
        plot.marks(
            np.linspace(here, there, plot.area.width), [loss] * plot.area.width, "-", Ink.FAINT
        )
        plot.upright(there, loss, nudged, Ink.FAINT)
    # Behind here the chord would only run into the ground and the tangent.
    far = max(h, TANGENT_REACH * plot.x.span)
    plot.line([here, here + far], [loss, loss + far * (nudged - loss) / h], Ink.STEP)
    if not plot.pointer(there, nudged, f"{ground.name} + h", Ink.STEP):
        plot.marks(there, nudged, BEFORE, Ink.STEP)
    if not plot.pointer(here, loss, f"{ground.name} = {number(here)}"):
        plot.marks(here, loss, HERE, Ink.HERE)
    run, rise = f"h = {number(h)}", f"rise {number(nudged - loss)}"
    if sides:
        plot.label(there, loss, run)
        plot.label(there, (loss + nudged) / 2, rise)
    elif labelled:
        plot.area.line(plot.area.width // 3, 0, f"{run}, {rise}")


def draw_cliff(canvas: Canvas, model: Regression, limit: float) -> None:
    """What one step multiplies the miss by, for each η. Past the limit that is more than 1."""
    eta = model.rule.eta
    growth = float(studies.growth(model, np.array(eta)))
    x = Axis.about([0, 1.4 * limit])
    title = f"a step multiplies the miss by {number(growth, 3)}"
    plot = Plot(canvas, x, Axis(0, 2), "η", title, compact=True)
    # The curve is a line, since a filled one would be taken for a valley of the loss.
    _, level = plot.cell(0, 1) or (0, 0)
    plot.area.fill(0, 0, plot.area.width, level, fills.MISS)
    plot.level(1)
    plot.function(lambda etas: studies.growth(model, etas), Ink.STEP)
    plot.upright(limit, 0, 1, Ink.FAINT)
    plot.label(limit, 0, "limit", Ink.FAINT)
    plot.area.line(1, 0, "above 1, each miss grows", Ink.STRONG)
    if not plot.pointer(eta, growth, f"your η, {number(eta)}"):
        plot.marks(eta, growth, HERE, Ink.HERE)
        _label_clear(plot, eta, growth, "your η", Ink.HERE)
    _label_clear(plot, 1.25 * limit, 1.5, "the multiplier", Ink.STEP)


def _label_clear(plot: Plot, x: float, y: float, words: str, ink: Ink) -> None:
    """Write on a point's row, at the nearest place that covers none of the curve."""
    column, row = plot.cell(x, y) or (0, -1)
    for gap in range(2, plot.area.width):
        for left in column + gap, column + 1 - gap - len(words):
            under = {plot.area.at(left + n, row) for n in range(len(words))}
            if under <= {" ", shown("─"), shown(fills.MISS.shade)}:
                plot.area.put(left, row, words, ink)
                return
