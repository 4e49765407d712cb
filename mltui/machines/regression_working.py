"""One step of regression, written out: predict, measure, slopes, update."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from mltui.machines import gradient
from mltui.machines.formula import put
from mltui.machines.working import Equation, Line
from mltui.text import clip, number

if TYPE_CHECKING:
    from mltui.machines.regression import Fit, Regression

TERMS = 5  # a loss with more terms than this is shown as its total


def _names(model: Regression) -> tuple[str, str, str]:
    """The feature and the two dials. Standardised, they are not the x, w and b of the table."""
    return ("z", "v", "c") if model.scale else ("x", "w", "b")


def _linear(weights: np.ndarray, bias: float, names: tuple[str, ...], digits: int = 4) -> str:
    terms = [f"{number(w, digits)}·{name}" for w, name in zip(weights[:3], names, strict=False)]
    text = " + ".join([*terms, *["…"] * (len(weights) > 3), number(bias, digits)])
    return text.replace("+ -", "- ")


def equation_of(model: Regression, dials: np.ndarray, digits: int = 6) -> str:
    """The fitted line in the table's own names and units: price = 2·rooms + 1."""
    w, b = model.features.line(dials)
    names = tuple(clip(name, 18) for name in model.samples.x_names)
    b = 0 if abs(b) < 1e-12 * abs(model.samples.y).max() else b  # only rounding error
    return f"{clip(model.samples.y_name, 18)} = {_linear(w, b, names, digits)}"


def introduce(model: Regression, state: Fit) -> list[Line]:
    x, w, b = _names(model)
    scaling = ", where z = (x - mean)/spread" if model.scale else ""
    slope = "2·mean({})" if model.squared else "mean({})"
    e = "e" if model.squared else f"({model.cost_slope})"
    return [
        Line("predict", f"ŷ = {w}·{x} + {b}{scaling}"),
        Line("errors", "e = ŷ - y"),
        Line("measure", Equation("L", state.loss, symbols=f"mean({model.cost})")),
        Line("slopes", f"∂L/∂{w} = {slope.format(f'{e}·{x}')}", f"∂L/∂{b} = {slope.format(e)}"),
        Line("update", f"{w} ← {w} - η·∂L/∂{w}", f"{b} ← {b} - η·∂L/∂{b}"),
        Line("start", equation_of(model, state.dials, 5)),
    ]


@np.errstate(all="ignore")
def explain(model: Regression, before: Fit, after: Fit) -> list[Line]:
    (x, w, b), n, single = _names(model), len(model.samples.y), len(before.dials) == 2
    predictions = model.features.z @ before.dials
    errors = predictions - model.samples.y
    rule = f"{x} @ {w} + {b}"
    if single:
        rule = _linear(before.dials[:-1], before.dials[-1], (x,))
    costs = model.cost.over(errors)
    mean = put("{}/{}", costs.sum(), n)
    if n <= TERMS:
        mean = put(f"({' + '.join(['{}'] * n)})/{{}}", *costs, n)
    symbols = "" if n <= TERMS else f"mean({model.cost})"

    def slope(name: str, place: int) -> Equation:
        value = before.slope[place]
        working = put("2*{}/{}", value * n / 2, n) if model.squared else put("{}/{}", value * n, n)
        return Equation(f"∂L/∂{name}", value, working)

    def update(name: str, place: int) -> Equation | str:
        if not model.free[place]:
            return f"{name} is held"
        old = before.dials[place], before.velocity[place], before.slope[place]
        return gradient.worked_update(name, *old, *model.pace, after.dials[place])

    slope_w, update_w = slope(w, 0), update(w, 0)
    if not single:
        slope_w = Equation(f"∂L/∂{w}", before.slope[:-1])
        if model.free[0]:
            update_w = Equation(w, after.dials[:-1], symbols=f"{w} - η·∂L/∂{w}", sign="←")
    return [
        Line("predict", Equation("ŷ", predictions, symbols=rule)),
        Line("errors", Equation("e", errors, symbols="ŷ - y")),
        Line("measure", Equation("L", before.loss, mean, symbols)),
        Line("slopes", slope_w, slope(b, -1)),
        Line("update", update_w),
        Line("", update(b, -1)),
    ]


def remark(model: Regression, before: Fit, after: Fit) -> str:
    way = "fell to" if after.loss < before.loss else "rose to"
    outcome = f"The loss {'stayed at' if after.loss == before.loss else way} {number(after.loss)}."
    if model.safe_eta and model.pace[0] > model.safe_eta:
        return f"{gradient.growing_swings(model.pace[0], model.safe_eta)} {outcome}"
    if model.scale or len(before.dials) > 2 or model.pace[1]:
        return f"Now {equation_of(model, after.dials, 4)}. {outcome}"
    signs = np.sign(before.slope * model.free)
    if signs[0] == signs[1] != 0:
        sign, moved = ("negative", "up") if signs[0] < 0 else ("positive", "down")
        return f"Both slopes were {sign}, so both dials went {moved}. {outcome}"
    w, b = (["stayed", "went down", "went up"][int(sign)] for sign in signs)
    return f"Each dial moves against its slope: w {w}, b {b}. {outcome}"
