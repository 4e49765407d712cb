"""One step of regression, written out: predict, measure, slopes, update."""

from collections.abc import Sequence

import numpy as np

from mltui.machines import updates
from mltui.machines.formula import put
from mltui.machines.regression.model import LinearModel
from mltui.machines.training import Training
from mltui.machines.working import Equation, Line, abridged
from mltui.text import RAISE, clip, number

TERMS = 5  # a loss with more terms than this is shown as its total
LONGEST_REMARK = 400  # columns of an equation that is given at every step


def names(model: LinearModel) -> tuple[str, str, str]:
    """The feature and the two weights. Rescaled, they are not the x, w and b of the table."""
    return ("z", "v", "c") if _rescaled(model) else ("x", "w", "b")


def _rescaled(model: LinearModel) -> bool:
    return model.scale or model.decorrelated


def terms(weights: Sequence[float], labels: Sequence[str], digits: int = 4) -> str:
    """2·rooms - 1, from the weights (2, -1) and the labels ("·rooms", "")."""
    written = [
        number(weight, digits) + label for weight, label in zip(weights, labels, strict=True)
    ]
    return " + ".join(written).replace("+ -", "- ")


def _are_rounding_error(weights: np.ndarray) -> np.ndarray:
    """Which of them are not 0, but so small beside the largest that they should be."""
    return np.asarray((weights != 0) & (abs(weights) < 1e-13 * abs(weights).max()))


@np.errstate(all="ignore")
def equation_of(model: LinearModel, weights: np.ndarray, digits: int = 6) -> str:
    """The fitted line in the table's own names and units: price = 2·rooms + 1."""
    *w, b = model.land.features.to_line @ np.where(_are_rounding_error(weights), 0, weights)
    b = 0 if abs(b) < 1e-12 * abs(model.samples.y).max() else b  # only rounding error
    powers = ["", *(str(n).translate(RAISE) for n in range(2, model.degree + 1))]
    labels = [f"·{clip(name, 18)}{power}" for power in powers for name in model.samples.x_names]
    return f"{clip(model.samples.y_name, 18)} = {terms([*w, b], [*labels, ''], digits)}"


def notes(model: LinearModel) -> list[str]:
    said = []
    if model.decorrelated:
        said.append(
            "The columns are decorrelated, so that one η suits them all; w and b are in the "
            "table's units."
        )
    elif model.scale:
        said.append("The columns are standardised; w and b are in the table's units.")
    _, eta, momentum = model.rule
    if model.searches:
        said.append("No single η suits this loss, so each step searches for one that lowers it.")
    elif model.eta is None:
        source = "curvature" if model.optimiser == "sgd" and model.land.quadratic else "size of y"
        extra = f" and momentum {number(momentum, 6)}" if momentum else ""
        said.append(f"The {source} gives η = {number(eta)}{extra}.")
    return said


def _loss_in_symbols(model: LinearModel) -> str:
    return f"mean({model.land.cost})" + (" + l2·Σw²" if model.l2 else "")


@np.errstate(all="ignore")
def introduce(model: LinearModel, state: Training) -> list[Line]:
    (x, w, b), land, rows = names(model), model.land, model.batch_rows(0)
    predictions = land.predict(state.weights)[rows]
    predict: Equation | str = Equation("ŷ", predictions, symbols=f"{w}·{x} + {b}")
    if _rescaled(model):
        made = "x, decorrelated" if model.decorrelated else "(x - mean)/spread"
        predict = f"ŷ = {w}·z + {b}, where z = {made}"
    penalty = " + the penalty's" if model.l2 else ""
    slopes = [f"∂L/∂{w} = 2·mean(e·{x}){penalty}", f"∂L/∂{b} = 2·mean(e)"]
    if not land.squared:
        slopes = [f"∂L/∂{w} = mean(r·{x}){penalty}, where r = {land.cost_slope}"]
    rules = [f"{n} ← {updates.rule_in_symbols(model.rule, n, f'∂L/∂{n}')}" for n in (w, b)]
    last = Line("line", equation_of(model, state.weights, 5))
    if _rescaled(model) and land.quadratic:
        last = Line("goal", equation_of(model, model.goal, 5))
    return [
        Line("predict", predict),
        Line("errors", Equation("e", predictions - land.y[rows], symbols="ŷ - y")),
        Line("measure", Equation("L", state.loss, symbols=_loss_in_symbols(model))),
        Line("slopes", *slopes),
        *updates.meaning_of_rule(model.rule),
        Line("update", *(rules[:1] if model.rule.momentum else rules)),
        last,
    ]


@np.errstate(all="ignore")
def explain(model: LinearModel, before: Training, after: Training) -> list[Line]:
    (x, w, b), land, rows = names(model), model.land, model.batch_rows(before.step)
    predictions = land.predict(before.weights)[rows]
    errors = predictions - land.y[rows]
    n, d = len(errors), len(before.weights) - 1
    measured = [
        Line("errors", Equation("e", errors, symbols="ŷ - y")),
        Line("measure", _loss(model, before, errors)),
    ]
    # The running means are shown for the last weight that is worked in full.
    means = updates.running_means(before, after, 0 if d == 1 and land.free[0] else d)
    if d == 1:
        line = zip("wb", land.features.to_line @ after.weights, strict=True)
        in_units = [Equation(f"so {n}", value, why=n) for n, value in line if _rescaled(model)]
        rule = terms(before.weights.tolist(), [f"·{x}", ""])
        return [
            Line("predict", Equation("ŷ", predictions, symbols=rule)),
            *measured,
            Line("slopes", _slope(model, before, w, 0, n), _slope(model, before, b, 1, n)),
            *means,
            Line("update", _update(model, before, after, w, 0), *in_units[:1]),
            Line("", _update(model, before, after, b, 1), *in_units[1:]),
        ]
    direction = "(averaged slopes)" if _averaged(model, before, after) else f"∂L/∂{w}"
    rule = updates.rule_in_symbols(model.rule, w, direction)
    new_w = Equation(w, after.weights[:-1], symbols=rule, sign="←")
    return [
        Line(
            "predict",
            Equation("ŷ", predictions, symbols=f"{x}@{w} + {b}"),
            f"({n}, {d}) @ ({d},) -> ({n},)",
        ),
        *measured,
        Line(
            "slopes", Equation(f"∂L/∂{w}", before.gradient[:-1]), f"({d}, {n}) @ ({n},) -> ({d},)"
        ),
        Line("update", new_w if land.free[0] else f"{w} is held"),
        *means,
        Line(
            f"and {b}",
            Equation(f"∂L/∂{b}", before.gradient[-1]),
            _update(model, before, after, b, d),
        ),
    ]


def _averaged(model: LinearModel, before: Training, after: Training) -> bool:
    """Whether a line search had to take another direction than the gradient's."""
    if not (model.searches and after.rule):
        return False
    plain = -after.rule.eta * np.where(model.land.free, before.gradient, 0)
    return not np.array_equal(plain, after.carried.move)


def _loss(model: LinearModel, state: Training, errors: np.ndarray) -> Equation:
    costs, n = model.land.cost.over(errors), len(errors)
    template, numbers, symbols = "{}/{}", [costs.sum(), n], _loss_in_symbols(model)
    if n <= TERMS:
        template, numbers, symbols = f"({' + '.join(['{}'] * n)})/{{}}", [*costs, n], ""
    if model.l2:
        w = model.land.features.to_line[:-1] @ state.weights
        template += " + {}*{}^2" if len(w) == 1 else " + {}*{}"
        numbers += [model.l2, w[0] if len(w) == 1 else w @ w]
    return Equation("L", state.loss, put(template, *numbers), symbols)


def _slope(model: LinearModel, state: Training, name: str, place: int, n: int) -> Equation:
    """With one feature: the sum over the rows, made a mean, and then the penalty's share."""
    slope, to_w = state.gradient[place], model.land.features.to_line[0]
    penalty = 2 * model.l2 * (to_w @ state.weights) * to_w[place] if model.l2 else 0
    total = (slope - penalty) * n
    template, numbers = ("2*{}/{}", [total / 2, n]) if model.land.squared else ("{}/{}", [total, n])
    if penalty:
        template, numbers = template + " + {}", [*numbers, penalty]
    return Equation(f"∂L/∂{name}", slope, put(template, *numbers))


def _update(
    model: LinearModel, before: Training, after: Training, name: str, place: int
) -> Equation | str:
    if not model.land.free[place]:
        return f"{name} is held"
    if model.searches and after.rule and after.rule.eta:  # the search chose the direction too
        before = before._replace(gradient=-after.carried.move / after.rule.eta)
    return updates.worked_update(name, before, after, place)


@np.errstate(all="ignore")
def remark(model: LinearModel, before: Training, after: Training) -> str:
    land, (_, eta, momentum) = model.land, model.rule
    then, now = (model.whole_loss(state)[0] for state in (before, after))
    which = "The loss" if model.steady else "The loss on all rows"
    outcome = f"{which} {updates.went(then, now, land.loss_noise(after.weights))}."
    if model.safe_eta and eta > model.safe_eta:
        return f"{updates.growing_swings(eta, model.safe_eta)} {outcome}"
    if _averaged(model, before, after):
        return f"{outcome} A plain step overshot, so slopes from both ends were averaged."
    unseen_then, unseen_now = (land.unseen_loss(state.weights) for state in (before, after))
    if unseen_then is not None and unseen_now is not None:
        unseen = updates.went(unseen_then, unseen_now, land.loss_noise(after.weights))
        return f"{outcome} On the unseen rows it {unseen}."
    several = len(after.weights) > 2
    if _rescaled(model) or several or momentum or model.optimiser != "sgd":
        line = equation_of(model, after.weights, 3 if several else 4)
        if not several and _are_rounding_error(after.weights)[0]:
            return f"{outcome} Now {line}. The tiny {names(model)[1]} is only rounding error."
        return f"{outcome} Now {abridged(line, LONGEST_REMARK)}."
    moves = np.sign(after.weights - before.weights)
    if moves[0] == moves[1] != 0:
        sign, moved = ("negative", "up") if moves[0] > 0 else ("positive", "down")
        return f"Both slopes were {sign}, so w and b went {moved}. {outcome}"
    w, b = ({0: "stays", 1: "goes up", -1: "goes down"}.get(move, "is lost") for move in moves)
    return f"So w {w} and b {b}. {outcome}"
