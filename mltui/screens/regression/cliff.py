"""What one step multiplies the miss by, for each η, and the limit past which misses grow."""

import numpy as np

from mltui.machines.regression import Regression, studies
from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import HERE, Plot
from mltui.text import number

REACH = 1.4  # how far the axis of η goes, as a multiple of the limit


def draw_cliff(canvas: Canvas, model: Regression, limit: float) -> None:
    eta = model.rule.eta
    multiplier = float(studies.multiplier(model, np.array(eta)))
    title = "what a step multiplies the miss by"
    plot = Plot(canvas, Axis.about([0, REACH * limit]), Axis(-2, 1), "η", title, compact=True)
    area = plot.area
    column, edge = plot.cell(limit, -1) or (0, 0)
    area.fill(0, edge + 1, area.width, area.height, fills.MISS)
    plot.level(0)
    plot.upright(limit, -1, plot.y.high, Ink.FAINT)
    plot.function(lambda etas: studies.multiplier(model, etas), Ink.STEP)
    area.line(1, (edge + area.height) // 2, "below -1, misses grow", Ink.STRONG)
    _, level = plot.cell(0, -0.4) or (0, 0)
    area.line(1, level, "below 0, it", Ink.FAINT)
    area.line(1, level + 1, "overshoots", Ink.FAINT)
    area.line(column + 2, 0, "limit")
    area.line(column + 2, 1, number(limit))
    words = f"now {written(multiplier)}"
    if not plot.pointer(eta, multiplier, words):
        plot.marks(eta, multiplier, HERE, Ink.HERE)
        plot.label(eta, multiplier, words, Ink.HERE)


def written(multiplier: float) -> str:
    """Near 1 or -1 it takes more digits to say whether misses shrink or grow."""
    return number(multiplier, 6 if abs(abs(multiplier) - 1) < 0.005 else 3)
