"""Each optimiser's update written out for one weight, and the sentences that learners share."""

import math

from mltui.machines.algorithm import Stop
from mltui.machines.formula import put
from mltui.machines.training import Training
from mltui.machines.working import Equation, Line, last_digit
from mltui.maths.optimisers import ADAM_KEEPS_M, ADAM_KEEPS_S, RMSPROP_KEEPS, TINY, Optimiser
from mltui.text import count, number

MEANINGS = {
    "rmsprop": "s is a running mean of the squared gradient",
    "adam": "M and S are running means of the gradient and of its square",
}


def rule_in_symbols(rule: Optimiser, weight: str, gradient: str) -> str:
    """What replaces a weight, such as w - η·∂L/∂w."""
    step = {"sgd": gradient, "rmsprop": f"{gradient}/√s", "adam": "M/√S"}[rule.name]
    repeat = " + momentum·(last step)" if rule.momentum else ""
    return f"{weight} - η·{step}{repeat}"


def meaning_of_rule(rule: Optimiser) -> list[Line]:
    """For step 0: what the optimiser's own symbols stand for, if it has any."""
    return [Line(rule.name, MEANINGS[rule.name])] if rule.name in MEANINGS else []


def running_means(before: Training, after: Training, place: int) -> list[Line]:
    """How the step brought one weight's running means up to date. Plain descent has none."""
    if after.rule is None or after.rule.name == "sgd":
        return []
    old, new, g = before.carried, after.carried, float(before.gradient[place])
    s, old_s = float(new.s[place]), float(old.s[place]) if new.t > 1 else 0
    if after.rule.name == "rmsprop":
        working = put("{}*{} + {}*{}^2", RMSPROP_KEEPS, old_s, 1 - RMSPROP_KEEPS, g)
        return [Line("square", Equation("s", s, working, sign="←", weight=place))]
    m, old_m = float(new.m[place]), float(old.m[place]) if new.t > 1 else 0
    mean = put("{}*{} + {}*{}", ADAM_KEEPS_M, old_m, 1 - ADAM_KEEPS_M, g)
    square = put("{}*{} + {}*{}^2", ADAM_KEEPS_S, old_s, 1 - ADAM_KEEPS_S, g)
    return [
        Line(
            "mean",
            Equation("m", m, mean, sign="←", digits=3, weight=place),
            _corrected("M", m, ADAM_KEEPS_M, new.t, place),
        ),
        Line(
            "square",
            Equation("s", s, square, sign="←", digits=3, weight=place),
            _corrected("S", s, ADAM_KEEPS_S, new.t, place),
        ),
    ]


def _corrected(name: str, mean: float, keeps: float, t: int, place: int) -> Equation:
    share = 1 - keeps**t  # of the mean that comes from gradients, rather than from its start at 0
    printed, divisor = float(number(mean / share, 3)), number(share, 3)
    if math.isfinite(printed) and abs(mean / float(divisor) - printed) > last_digit(printed, 3):
        divisor = number(share, 4)
    return Equation(name, mean / share, symbols=f"{name.lower()}/{divisor}", digits=3, weight=place)


def worked_update(
    name: str, before: Training, after: Training, place: int, symbols: str = ""
) -> Equation:
    """The update of one weight, with its numbers."""
    assert after.rule, "only step 0 has no optimiser"
    (rule, eta, momentum), carried = after.rule, after.carried
    old, new, g = before.weights[place], after.weights[place], before.gradient[place]
    if rule == "sgd":
        template, numbers = "{} - {}*{}", [old, eta, g]
    else:
        s = carried.s[place]
        if rule == "adam":
            g = carried.m[place] / (1 - ADAM_KEEPS_M**carried.t)
            s = s / (1 - ADAM_KEEPS_S**carried.t)
        template, numbers = "{} - {}*{}/sqrt({})", [old, eta, g, s]
        if s**0.5 < 1e5 * TINY:  # otherwise it is too small to show in the result
            template, numbers = "{} - {}*{}/(sqrt({}) + {})", [*numbers, TINY]
    if momentum:
        template += " + {}*{}"
        numbers += [momentum, before.carried.move[place]]
    # Enough digits for the change to show, which in a long run is far down.
    most = 6 if before.weights.itemsize == 4 else 9  # single precision has no more
    digits = next((n for n in range(4, most) if number(old, n) != number(new, n)), 4)
    return Equation(
        name, float(new), put(template, *map(float, numbers)), symbols, "←", digits, weight=place
    )


def went(before: float, after: float, noise: float = 0.0) -> str:
    """How a loss changed, for a sentence: "fell to 3". A change within rounding is no change."""
    if abs(after - before) <= max(noise, 1e-13 * min(abs(before), abs(after))):
        return f"stayed at {number(after)}"
    barely = " a little," if number(after) == number(before) else ""  # the digits do not show it
    return f"{'fell' if after < before else 'rose'}{barely} to {number(after)}"


def largest_safe_eta(curvature: float, momentum: float) -> float:
    """Beyond this, each step overshoots the bottom of the steepest direction by more than the last.

    `curvature` is λ, the largest eigenvalue of the matrix of second derivatives. The limit is
    for sgd: the other optimisers divide by the gradient's size, so their steps do not grow.
    """
    safe_eta = 2 * (1 + momentum) / curvature  # the largest η for which the swings die away
    return safe_eta


def growing_swings(eta: float, limit: float) -> str:
    return f"Each swing is larger, since η = {number(eta)} is above the safe {number(limit, 6)}."


def bouncing(period: int) -> Stop:
    return Stop(
        "cycle",
        f"The walk repeats every {count(period, 'step')} instead of settling, because its steps "
        "overshoot. Try a smaller η.",
    )


def too_timid(eta: float) -> Stop:
    return Stop(
        "stuck",
        f"There is still a slope, but with η = {number(eta)} the step is lost in rounding. "
        "Try a larger η.",
    )
