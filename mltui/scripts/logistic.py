"""Logistic regression as a script."""

import numpy as np

from mltui.machines.logistic import Logistic
from mltui.machines.logistic.algorithm import log_odds
from mltui.machines.training import Training
from mltui.scripts import curvature, tables
from mltui.scripts.libraries import Library
from mltui.scripts.loop import Problem, reporting, training
from mltui.scripts.rehearsal import Rehearsal
from mltui.scripts.script import Script, function, lines, printing

ON_THE_BORDER = 1e-8  # a score this near to the threshold's is on either side only by rounding
# For each loss: what a row costs, and the slope of that cost along the row's score z.
LOSSES = {
    "log": (
        "np.mean(np.logaddexp(0, (1 - 2 * y) * z))  # -ln of the right answer's chance",
        "np.where(y == 1, -np.sigmoid(-z), np.sigmoid(z))  # p - y, keeping its last digits",
    ),
    "squared": (
        "np.mean((np.sigmoid(z) - y) ** 2)",
        "2 * (np.sigmoid(z) - y) * np.sigmoid(z) * (1 - np.sigmoid(z))",
    ),
}


def check(model: Logistic, state: Training, library: Library, going_on: bool) -> str | None:
    gaps = abs(model.scores(state, model.samples.x) - log_odds(model.threshold))
    if state.weights.any() and np.min(gaps) < ON_THE_BORDER:
        return "A row comes to lie on the border. Rounding decides its class, and so the accuracy."
    return None


def write(run: Rehearsal, library: Library) -> Script:
    model: Logistic = run.algorithm
    inputs, targets = tables.inputs(model, model.ask), tables.targets(model)
    units = tables.Units(model.scale, library)
    answers = (f"{y} = np.where({y} == {model.yes}, 1.0, 0.0)" for y in targets)
    head, gradient_head, penalty, penalty_slope = units.penalty(model.l2)
    cost, slope = LOSSES[model.loss]
    loss = ["z = score(w, b, x)", f"loss = {cost}", f"return loss{penalty}"]
    gradient = function(
        gradient_head,
        "z = score(w, b, x)",
        f"slopes = {slope}",
        f"return slopes @ x / len(y){penalty_slope}, np.mean(slopes)",
    )
    problem = Problem("loss_of", ["w", "b", *tables.batch(model)], ["w", "b"], not model.steady)
    by_newton = curvature.is_used(run)
    blocks = [
        *tables.loading(model, model.ask),
        lines(f"# Class {model.yes} is yes, which is written as 1.", *answers),
        tables.scaling(model.parts.seen.x, inputs) if model.scale else "",
        *(curvature.definitions(model) if by_newton else []),
        library.taking([*inputs, *targets, *units.arrays]),
        *library.definitions_for(cost + slope),
        function("score(w, b, x)", f"return {library.matvec.format('x', 'w')} + b"),
        library.spelled(function(head, *loss)),
        "" if library.gradient else library.spelled(gradient),
        tables.batches(model),
        _marks(model.threshold),
        _report(model, library, units),
        units.starting(model.first_weights()),
        *(curvature.training if by_newton else training)(run, library, problem),
    ]
    return Script("Logistic regression", blocks, tables.foot(model))


def _marks(threshold: float) -> str:
    known = {0: "-math.inf", 0.5: "0", 1: "math.inf"}
    border = known.get(threshold, f"math.log({threshold!r}) - math.log(1 - {threshold!r})")
    return function(
        "marks(z, y)",
        '"""The accuracy, the precision and the recall."""',
        f"said_yes = np.asarray(z) >= {border}  # where the chance is at least {threshold!r}",
        "is_yes = np.asarray(y) == 1",
        "precision = is_yes[said_yes].mean() if said_yes.any() else math.nan",
        "return np.mean(said_yes == is_yes), precision, said_yes[is_yes].mean()",
    )


def _report(model: Logistic, library: Library, units: tables.Units) -> str:
    body, numbers, arrays = units.readings(model)
    body.append("accuracy, precision, recall = marks(score(w, b, x), y)")
    numbers |= {name: name for name in ("accuracy", "precision", "recall")}
    if model.ask:
        body.append(library.spelled("prediction = np.sigmoid(score(w, b, x_asked))[0]"))
        numbers["prediction"] = "prediction"
    return reporting(library, *body, printing("{step}", numbers, arrays))
