"""The update that every learner here shares, and what decides whether it is safe."""

import math

import numpy as np

from mltui.machines.algorithm import Stop
from mltui.machines.formula import put
from mltui.machines.working import Equation
from mltui.text import count, number


def downhill(
    dials: np.ndarray, velocity: np.ndarray, slope: np.ndarray, eta: float, momentum: float
) -> tuple[np.ndarray, np.ndarray]:
    """One update: step against the slope, and keep a share of the last step."""
    velocity = momentum * velocity - eta * slope if momentum else -eta * slope
    return dials + velocity, velocity


def worked_update(
    name: str, dial: float, velocity: float, slope: float, eta: float, momentum: float, new: float
) -> Equation:
    """`downhill` for one dial, with its numbers."""
    working = put("{} - {}*{}", dial, eta, slope)
    if momentum:
        working = put("{} - {}*{} + {}*{}", dial, eta, slope, momentum, velocity)
    # Enough digits for the change to show, which in a long run is far down.
    digits = next((n for n in range(4, 9) if number(dial, n) != number(new, n)), 4)
    return Equation(name, new, working, sign="←", digits=digits)


def largest_safe_eta(curvature: float, momentum: float) -> float:
    """Beyond this, each step overshoots the bottom of the steepest direction by more than the last.

    `curvature` is λ, the largest eigenvalue of the matrix of second derivatives.
    """
    return 2 * (1 + momentum) / curvature


def suitable_pace(gentlest: float, steepest: float, momentum: float | None) -> tuple[float, float]:
    """An η and a momentum that are sure to converge, from the least and greatest curvature.

    η stays below the safe limit, and small enough that there is a walk to watch. Plain descent
    takes about as many steps as the ratio of the curvatures, and momentum only its square root,
    so a long narrow valley is given momentum.
    """
    eta = float(f"{min(0.2 / gentlest, 1.7 / steepest):.2g}")
    if momentum is None and steepest > 50 * gentlest:
        momentum = 1 - float(f"{1 - (1 - math.sqrt(eta * gentlest)) ** 2:.2g}")
    return eta, round(momentum or 0.0, 12)


def went(before: float, after: float) -> str:
    """How a loss changed, for a sentence: fell to 3."""
    way = "stayed at" if after == before else "fell to" if after < before else "rose to"
    return f"{way} {number(after)}"


def growing_swings(eta: float, limit: float) -> str:
    return f"Each swing is larger, since η = {number(eta)} is above the safe {number(limit, 6)}."


def bouncing(period: int) -> Stop:
    return Stop(
        "cycle",
        f"The walk repeats every {count(period, 'step')} and will never settle, because each "
        "step jumps clean over the bottom. Try a smaller η.",
    )


def too_timid(eta: float) -> Stop:
    return Stop(
        "stuck",
        f"There is still a slope, but with η = {number(eta)} the step is lost in rounding. "
        "Try a larger η.",
    )
