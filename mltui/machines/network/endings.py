"""How a network's training ends, and what to tell the student."""

from mltui.machines import updates
from mltui.machines.algorithm import Stop
from mltui.machines.network.model import Perceptron
from mltui.machines.training import Training, blown_up, length
from mltui.text import number

RUNAWAY = 1e9  # no network that is learning has weights as large as this
LEVEL = 1e-8  # a gradient below this no longer moves the loss


def stopped(network: Perceptron, state: Training) -> Stop | None:
    if blown_up(state, RUNAWAY) and not state.step:
        return Stop("diverged", "The starting weights, or the table's numbers, are too large.")
    if blown_up(state, RUNAWAY):
        advice = "a smaller η" if network.scaled else "a smaller η, or scale the columns"
        cause = f"η = {number(network.rule.eta)} takes steps that are far too large"
        return Stop("diverged", f"The weights have run away: {cause}. Try {advice}.")
    if network.steady and state.step and _at_rest(network, state):
        return _rested(network, state)
    if (period := network.cycle(state)) == 1:
        return updates.too_timid(network.rule.eta)
    if period:
        return updates.bouncing(period)
    if state.step < network.last_step:
        return None
    limit = f"A network of this size trains for {network.last_step:,} steps"
    if _all_right(network, state):
        return Stop("limit", f"Every {network.seen_row} is in its right class. {limit}.", met=True)
    return Stop(
        "limit",
        f"{limit}, so that stepping back stays quick. To get further in that many, try another "
        "η or more momentum.",
    )


def _all_right(network: Perceptron, state: Training) -> bool:
    return bool(network.classes) and bool(network.marks(state, whole=True).hits.all())


def _at_rest(network: Perceptron, state: Training) -> bool:
    if length(state.gradient) > LEVEL:
        return False
    return length(state.carried.move) < LEVEL * network.rule.eta or bool(network.cycle(state))


def _rested(network: Perceptron, state: Training) -> Stop:
    # The working shows one row's slope, which need not be 0.
    is_alone = len(network.samples.y) == 1
    flat = "The slopes are 0" if is_alone else "The rows' slopes average out to 0"
    if not network.classes:
        return Stop("converged", f"{flat}, so it rests at a loss of {number(state.loss)}.")
    if _all_right(network, state):
        right = f"every {network.seen_row} is in its right class"
        return Stop("converged", f"{flat}, and {right}.")
    level = f"{flat}, yet some rows are wrong."
    if network.l2:
        advice = "The penalty may be holding the weights too small: try a smaller l2."
        return Stop("converged", f"{level} {advice}", met=False)
    if network.hidden and not state.weights.any():
        return Stop("stuck", f"{level} With every weight 0, no unit can learn. Start elsewhere.")
    if network.activation == "none" or not network.hidden:
        return Stop(
            "converged",
            f"{level} Layers with no bend between them make one straight border, and this one "
            "does not fit. Try a hidden layer with tanh or relu.",
            met=False,
        )
    return Stop(
        "stuck",
        f"{level} The units may be too few, alike or flat, or equal rows may differ in class. "
        "Try more units, a smaller η or another seed.",
    )
