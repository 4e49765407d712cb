"""One step of logistic regression, written out: predict, measure, slopes, update."""

import numpy as np

from mltui.machines import updates
from mltui.machines.algorithm import Doubt
from mltui.machines.formula import put
from mltui.machines.logistic import algorithm
from mltui.machines.logistic.model import Odds
from mltui.machines.regression.working import LONGEST_REMARK, terms
from mltui.machines.training import Training
from mltui.machines.working import Equation, Line, abridged
from mltui.maths.operations import sigmoid
from mltui.text import clip, count, number

SCORE_ERROR = 0.005  # this moves p by less than half of one in its second digit
MOST_DIGITS = 9
LOSS_IN_SYMBOLS = {"log": "mean(-ln p of the right answer)", "squared": "mean((p - y)²)"}
BLAME_IN_SYMBOLS = {"log": "(p - y)", "squared": "2(p - y)·p(1 - p)"}


def names(model: Odds) -> tuple[str, str, str]:
    """The feature and the two weights. Standardised, they are not the x, w and b of the table."""
    return ("u", "v", "c") if model.scale else ("x", "w", "b")


def equation_of(model: Odds, state: Training, digits: int = 4) -> str:
    """The fit in the table's own names and units: p = σ(0.66·hours - 3.7)."""
    sizes = np.append(abs(model.ground.x).max(axis=0), 1)
    rounded = np.where(abs(state.weights) * sizes < 1e-8, 0, state.weights)  # it moves no score
    line = model.line(state._replace(weights=rounded))
    labels = [f"·{clip(name, 14)}" for name in model.samples.x_names]
    digits = _digits_needed(line, model.parts.seen.x, digits)
    return f"p = σ({terms(line.tolist(), [*labels, ''], digits)})"


@np.errstate(all="ignore")
def _digits_needed(line: np.ndarray, x: np.ndarray, fewest: int) -> int:
    """Enough digits of w and b to give each row's p. With years as x, w·x and b nearly cancel."""
    if not np.isfinite(line).all():
        return fewest
    for digits in range(fewest, MOST_DIGITS):
        miss = line - [float(number(each, digits)) for each in line]
        if abs(x @ miss[:-1] + miss[-1]).max() < SCORE_ERROR:
            return digits
    return MOST_DIGITS


def notes(model: Odds) -> list[str]:
    classes, yes, said = model.samples.classes, clip(model.labels[1], 20), list[str]()
    if len(classes) > 2 and not model.positive:
        others = f"the other {len(classes) - 1} classes are no"
        said.append(Doubt(f'"{yes}" is yes, and {others}; --positive picks another.'))
    elif model.data:
        said.append(f'p is the chance that {clip(model.samples.y_name, 20)} is "{yes}".')
    if model.scale:
        said.append("The columns are standardised; w and b are in the table's units.")
    if model.eta is None and model.ground.best.classes != "overlap":
        said.append(f"The classes are {model.ground.best.classes}, so no fit is the best.")
    if model.by_newton:
        said.append("No single η suits this table, so the steps are Newton's.")
    elif model.eta is None:
        said.append(f"η = {number(model.rule.eta)} suits this table.")
    return said


def _loss(model: Odds, state: Training) -> Equation:
    penalty = " + l2·Σw²" if model.l2 else ""
    return Equation("L", state.loss, symbols=LOSS_IN_SYMBOLS[model.loss] + penalty)


def _rule(model: Odds, name: str) -> str:
    if model.by_newton:
        return f"{name} - η·slope/curvature"
    return updates.rule_in_symbols(model.rule, name, f"∂L/∂{name}")


def introduce(model: Odds, state: Training) -> list[Line]:
    x, w, b = names(model)
    meaning = "u = (x - mean)/spread" if model.scale else "σ(z) = 1/(1 + exp(-z))"
    penalty = " + the penalty's" if model.l2 else ""
    slope = f"∂L/∂{w} = mean({BLAME_IN_SYMBOLS[model.loss]}·{x}){penalty}"
    return [
        Line("predict", f"p = σ({w}·{x} + {b}), where {meaning}"),
        Line("measure", _loss(model, state)),
        Line("slopes", f"{slope}, with y = 1 for yes"),
        *updates.meaning_of_rule(model.rule),
        Line("update", f"{w} ← {_rule(model, w)}, and {b} likewise"),
    ]


@np.errstate(all="ignore")
def explain(model: Odds, before: Training, after: Training) -> list[Line]:
    (x, w, b), rows = names(model), model.batch_rows(before.step)
    z = algorithm.score(model.ground.layout.named(before.weights), model.ground.x[rows])
    p = sigmoid(z)[:, 0]  # the chance that a row is a yes
    width = len(before.weights) - 1
    if width == 1:
        digits = _digits_needed(before.weights, model.ground.x[rows], 3)
        score = terms(before.weights.tolist(), [f"·{x}", ""], digits)
        slopes = [_slope(model, before, name, place, len(p)) for place, name in enumerate((w, b))]
    else:
        score = f"{w}·{x} + {b}"
        slopes = [Equation(f"∂L/∂{w}", before.gradient[:-1], digits=3)]
        slopes.append(Equation(f"∂L/∂{b}", before.gradient[-1], digits=3))
    if width == 1 and not model.by_newton:
        moves = [updates.worked_update(name, before, after, n) for n, name in enumerate((w, b))]
    else:
        moves = [Equation(w, after.weights[:-1], symbols=_rule(model, w), sign="←", digits=3)]
        moves.append(Equation(b, after.weights[-1], sign="←", digits=3))
    return [
        Line("predict", Equation("p", p, symbols=f"σ({score})", digits=2)),
        Line("measure", _loss(model, before)),
        Line("slopes", *slopes),
        *updates.running_means(before, after, 0),
        Line("update", *moves),
    ]


def _slope(model: Odds, state: Training, name: str, place: int, rows: int) -> Equation:
    """The sum over the rows, made a mean. With a penalty, only the result is shown."""
    slope = state.gradient[place]
    return Equation(f"∂L/∂{name}", slope, None if model.l2 else put("{}/{}", slope * rows, rows))


def remark(model: Odds, before: Training, after: Training) -> str:
    old, new = model.losses(before), model.losses(after)
    found = model.confusion(after, model.parts.seen)
    right = f"{found.true_positives + found.true_negatives:,} of {count(sum(found), 'row')} right"
    outcome = f"The loss {updates.went(old['loss'], new['loss'])}, with {right}."
    if model.held_out:
        unseen = updates.went(old["held_out_loss"], new["held_out_loss"])
        return f"{outcome} On the unseen rows it {unseen}."
    if model.loss == "squared" and model.ground.margins(after.weights).min() < -4:
        return f"{outcome} Where p is sure and wrong, squared error has almost no slope."
    if model.scale or len(after.weights) > 2:
        # The formula comes first, so that the end of the line does not break it.
        return f"Now {abridged(equation_of(model, after, 3), LONGEST_REMARK)}. {outcome}"
    return outcome
