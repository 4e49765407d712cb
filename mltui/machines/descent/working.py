"""The arithmetic of a step of gradient descent, and a sentence on what it did."""

import math

import numpy as np

from mltui.machines import updates
from mltui.machines.descent.algorithm import Walker
from mltui.machines.descent.ground import Ground
from mltui.machines.descent.quadratic import Quadratic
from mltui.machines.formula import put
from mltui.machines.training import Training, length
from mltui.machines.working import Equation, Line
from mltui.text import number

LAST_DIGITS = 1e-13  # a change of this share is in the last few digits that a float holds


def introduce(walk: Walker, theory: Quadratic | None, state: Training) -> list[Line]:
    ground, first = walk.ground, walk.ground.names[0]
    slopes = zip(ground.names, ground.slopes, strict=True)
    return [
        Line("ground", f"f = {ground.height}"),
        *(Line("slope", f"∂f/∂{name} = {slope}") for name, slope in slopes),
        Line("rule", f"{first} ← {updates.rule_in_symbols(walk.rule, first, f'∂f/∂{first}')}"),
        *updates.meaning_of_rule(walk.rule),
        Line("start", ground.where(state.weights), Equation("f", state.loss)),
        *_theory(walk, theory),
    ]


def explain(
    walk: Walker, theory: Quadratic | None, before: Training, after: Training
) -> list[Line]:
    ground, slopes, moves = walk.ground, [], []
    for place, (name, slope) in enumerate(zip(ground.names, ground.slopes, strict=True)):
        numbers = slope.at(*before.weights)
        worked = Equation(f"∂f/∂{name}", before.gradient[place], numbers, str(slope))
        slopes.append(Line("slope", worked))
        moves.append(Line("update", updates.worked_update(name, before, after, place)))
    height = Line("height", Equation("f", after.loss, ground.height.at(*after.weights)))
    if means := updates.running_means(before, after, 0):
        # There is room for the first variable's running means only, so its lines stay together.
        return [slopes[0], *means, moves[0], *slopes[1:], *moves[1:], height]
    return [*slopes, *moves, height, *_theory(walk, theory)]


def _theory(walk: Walker, theory: Quadratic | None) -> list[Line]:
    if theory is None or walk.optimiser != "sgd":
        return []
    curvatures = np.array(theory.curvatures)  # the curvature: how fast the slope itself changes
    multipliers = 1 - walk.eta * curvatures  # what a step multiplies the distance to the bottom by
    parts = [Equation("curvature", curvatures)]
    if len(multipliers) == 1 and not walk.momentum:
        numbers = put("1 - {}*{}", walk.eta, curvatures[0])
        parts = [Equation("multiplier", multipliers[0], numbers, "1 - η·curvature")]
    elif not walk.momentum:
        parts.append(Equation("multiplier", multipliers))
    safe = theory.safe_eta(walk.rule)
    limit = Equation("safe η", safe, sign="<", why="safe_eta") if safe else "no bottom"
    return [Line("theory", *parts, limit)]


@np.errstate(all="ignore")
def remark(walk: Walker, theory: Quadratic | None, before: Training, after: Training) -> str:
    ground, move = walk.ground, after.weights - before.weights
    if not math.isfinite(after.loss):
        return "The step landed where f cannot be worked out."
    if not move.any():
        return f"The step was too small to move the point: f stayed at {number(after.loss)}."
    change = _change(ground, before, after)
    outcome = f"f {updates.went(before.loss, after.loss, 0 if change else math.inf)}."
    setting_off, landing = _slope_along(ground, before, move), _slope_along(ground, after, move)
    safe = theory.safe_eta(walk.rule) if theory else None
    steeper = length(after.gradient) > length(before.gradient)
    if safe and walk.eta > safe and setting_off < 0 < landing and steeper:
        return updates.growing_swings(walk.eta, safe)
    if not change and not setting_off < 0 < landing:
        return f"The step changed f by no more than rounding error: it is {number(after.loss)}."
    if setting_off > 0:
        carrier = "Adam's mean of the earlier slopes" if walk.optimiser == "adam" else "Momentum"
        if change < 0:
            return f"{carrier} carried the step over a rise: {outcome}"
        return f"{carrier} carried the step uphill: {outcome}"
    if setting_off == 0:
        return f"The step set off on level ground: {outcome}"
    if landing > 0:
        return f"The step crossed the dip and landed on the far side: {outcome}"
    if change > 0:
        return f"The step set off downhill, but went too far: {outcome}"
    if len(move) == 2 or walk.rule.momentum:
        helped = ", with momentum" if walk.rule.momentum else ""
        return f"The step went downhill{helped}: {outcome}"
    sign, direction = ("positive", "left") if move[0] < 0 else ("negative", "right")
    return f"The slope was {sign}, so {ground.names[0]} moved {direction}: {outcome}"


def _change(ground: Ground, before: Training, after: Training) -> float:
    """How much f changed, or 0 if that is within its rounding error."""
    then, now = ground.height_bounds(before.weights), ground.height_bounds(after.weights)
    overflowed = math.isinf(max(then.largest, now.largest))  # as e^x does inside ln(1 + e^x)
    if (then.overlaps(now) and not overflowed) or math.isclose(
        before.loss, after.loss, rel_tol=LAST_DIGITS
    ):
        return 0.0
    return after.loss - before.loss


def _slope_along(ground: Ground, state: Training, move: np.ndarray) -> float:
    """The slope in the direction of a move. A slope that is only rounding error counts as 0."""
    sure = [b.sign != 0 or math.isinf(b.largest) for b in ground.slope_bounds(state.weights)]
    return float(np.where(sure, state.gradient, 0) @ (move / length(move)))
