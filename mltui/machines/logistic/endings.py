"""How a logistic regression ends, and what to tell the student."""

from mltui.machines import updates
from mltui.machines.algorithm import Stop
from mltui.machines.logistic.landscape import MOST_NEWTON_STEPS
from mltui.machines.logistic.model import Odds
from mltui.machines.logistic.working import equation_of
from mltui.machines.training import Training, blown_up, length
from mltui.text import count

ARRIVED = 1e-20  # with this little loss left to gain, w is right to about ten digits
NEARLY = 1e-12  # this is near enough for a walk that rounding error keeps from settling
LEVEL = 1e-9  # a gradient below this no longer moves a squared loss
SURE = 0.01  # separable classes are followed until the loss is this low,
PATIENCE = 1000  # or for this many steps


def stopped(model: Odds, state: Training) -> Stop | None:
    if blown_up(state):
        return Stop("diverged", "The weights have run away. Try a smaller η, or a smaller start.")
    if not (model.steady and state.step):
        return None
    period = model.cycle(state)
    gives_up = model.by_newton and state.step >= MOST_NEWTON_STEPS
    if stop := _no_best_fit(model, state) or _at_rest(model, state, bool(period or gives_up)):
        return stop
    if gives_up:
        return Stop("stuck", "Newton's steps have not reached the best fit. Start w and b at 0.")
    if period:
        return updates.too_timid(model.rule.eta) if period == 1 else updates.bouncing(period)
    return None


def _no_best_fit(model: Odds, state: Training) -> Stop | None:
    best = model.ground.best
    long_enough = state.loss < SURE or state.step >= PATIENCE
    if (
        best.classes == "separable"
        and long_enough
        and model.ground.parts_the_classes(state.weights)
    ):
        return Stop(
            "limit",
            f"The classes are separable: this border has every {model.seen_row} on its right side. "
            "Scaling w and b up always lowers the loss, so no fit is the best. Set l2 to get one.",
            met=True,
        )
    if best.classes == "partly separable" and model.loss == "log" and state.loss < best.loss + 1e-6:
        return Stop(
            "limit",
            f"The classes are partly separable: {count(best.certain, 'row')} can be told for "
            "certain, so some weights would grow for ever and no fit is the best. Try l2.",
        )
    return None


def _at_rest(model: Odds, state: Training, going_nowhere: bool) -> Stop | None:
    ground = model.ground
    if model.loss == "squared":
        return _squared_rest(model, state) if length(state.gradient) < LEVEL else None
    enough = NEARLY if going_nowhere else ARRIVED
    if ground.best.classes != "overlap" or ground.left_to_gain(state.gradient) > enough:
        return None
    fit = "the best fit under the penalty" if model.l2 else "the maximum-likelihood fit"
    result = f"The slopes are 0, so this is {fit}: {equation_of(model, state)}."
    if model.is_blank(state):
        return Stop("converged", f"{result} No straight border has a lower loss.", met=False)
    return Stop("converged", result)


def _squared_rest(model: Odds, state: Training) -> Stop:
    if state.loss > model.ground.measure(model.ground.best.weights, "squared")[0] + LEVEL:
        return Stop(
            "stuck",
            "The slopes are 0, yet there are better fits. Squared error has next to no slope "
            "where p is sure, even if it is wrong. Try the log loss.",
        )
    return Stop("converged", f"The slopes are 0, so it rests at {equation_of(model, state)}.")
