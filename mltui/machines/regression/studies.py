"""The experiments of the house-price course, each as a table worked out at the present step."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mltui.machines.features import NOISE
from mltui.machines.regression.model import LinearModel
from mltui.machines.regression.working import names, terms
from mltui.machines.study import Study
from mltui.machines.training import Training
from mltui.text import clip, number, round_up, vector

ROUNDING = 1e-13  # so small a share of the numbers beside it is only rounding error
FAR_OFF = 1e4  # times the usual gap between a table's rows


def asked(model: LinearModel) -> np.ndarray:
    """The example to predict for: the student's own, or else one just past the table."""
    x = model.land.seen.x
    return np.array(model.ask or x.max(axis=0) + np.ptp(x, axis=0) / max(len(x) - 1, 1))


@np.errstate(all="ignore")
def three_guesses(model: LinearModel, state: Training) -> Study:
    """A lookup table, the mean and the line: each asked about a new example, and each scored."""
    x, y, question = model.land.seen.x, model.land.y, asked(model)
    matches = y[(x == question).all(axis=1)]
    guesses = {
        "lookup": (matches.mean() if matches.size else "no answer", model.land.looked_up),
        "mean": (y.mean(), y.mean()),
        "line": (
            model.land.predict(state.weights, question[None])[0],
            model.land.predict(state.weights),
        ),
    }
    rows = []
    for name, (answer, predictions) in guesses.items():
        errors = predictions - y
        signed = errors.mean() if abs(errors.mean()) > 1e-14 * abs(y).max() else 0.0
        rows.append([name, answer, signed, abs(errors).mean(), (errors**2).mean()])
    about = ", ".join(
        f"{clip(n, 16)} = {number(v)}" for n, v in zip(model.samples.x_names, question, strict=True)
    )
    note = (
        "Lookup can only repeat a known row. The last three columns are each guess's mean error "
        "on the known rows."
    )
    return Study(
        f"Asked about {about}",
        ["guess", "answer", "signed", "absolute", "squared"],
        rows,
        [note],
        3,
    )


class Slice(NamedTuple):
    """The loss along one weight, with every other weight held."""

    name: str
    value: float
    slope: float
    bend: float  # the second derivative, for the squared loss
    loss: Callable[[np.ndarray], np.ndarray]
    way: np.ndarray  # how the weights move for one unit of it
    held: str

    @property
    def lowest(self) -> float:
        """Where it is lowest, if it is a parabola."""
        return self.value - self.slope / self.bend if self.bend else self.value


@np.errstate(all="ignore")
def slice_of(model: LinearModel, state: Training, as_stepped: bool = False) -> Slice:
    """It is in the table's units, or else `as_stepped`: along the v or c of a rescaled run."""
    land, place = model.land, -1 if model.hold == "w" else 0
    if as_stepped:
        line, way, (_, w, b) = state.weights, np.eye(len(state.weights))[place], names(model)
    else:
        line, way = land.features.to_line @ state.weights, land.features.to_weights[:, place]
        w, b = "w", "b"
    name, other = (b, w) if place else (w, b)
    held = f"{other} = {number(line[-1 - place])}"
    if len(line) > 2:
        name, held = name if place else f"{w}1", "the other weights held"

    def loss(values: np.ndarray) -> np.ndarray:
        return land.around(state.weights, way[None], values - line[place])

    value, slope = line[place], model.whole_loss(state)[1] @ way
    if as_stepped and abs(slope) < land.gradient_noise(state.weights) @ way:
        # It is at rest, and a picture must not make much of rounding error.
        value, slope = value if abs(value) > ROUNDING * abs(line).max() else 0.0, 0.0
    return Slice(
        name,
        value,
        slope,
        way @ land.hessian @ way,
        loss,
        way,
        held,
    )


@np.errstate(all="ignore")
def landscape(
    model: LinearModel, state: Training, digits: int = 6, as_stepped: bool = False
) -> Study:
    """The loss against one weight, and for the squared loss its formula."""
    ground = slice_of(model, state, as_stepped)
    name, centre, notes = ground.name, ground.value, []
    unit = 5 * turn_of(model, name[0])
    if model.land.quadratic and ground.bend:
        centre = 0.0 if abs(ground.lowest) < ROUNDING * unit else ground.lowest
        coefficients = [ground.bend / 2, -ground.bend * centre, ground.loss(np.zeros(1))[0]]
        notes = [f"L({name}) = {terms(coefficients, [f'{name}²', name, ''], digits)}"]
        notes.append(f"It is lowest at {name} = {number(centre, digits)}.")
    if FAR_OFF * unit < (reach := max(abs(ground.value), abs(centre))) < np.inf:
        unit = round_up(reach / 2)  # or a runaway's rows would all look the same
    values = (np.round(centre / unit) + np.arange(-2, 3)) * unit
    losses = ground.loss(values)
    losses[abs(losses) < ROUNDING * abs(losses).max()] = 0
    rows = np.column_stack([values, losses])
    return Study(f"The loss, with {ground.held}", [name, f"L({name})"], rows.tolist(), notes)


@np.errstate(all="ignore")
def nudging(model: LinearModel, state: Training) -> Study:
    """The slope with no calculus: nudge a weight by h, and see how much the loss moves."""
    name, value, slope, _, _, way, held = slice_of(model, state)
    loss, _ = model.whole_loss(state)
    nudges = 5 * turn_of(model, name[0]) / 10.0 ** np.arange(5)
    rows: list[list[Any]] = [[h, *nudged(model, state, way, h)] for h in nudges]
    header = ["h", f"L({name} + h)", f"(L({name} + h) - L({name}))/h"]
    title = f"{name} = {number(value)}, {held}: L = {number(loss, 6)}"
    return Study(title, header, [*rows, ["exact", "slope", slope]], digits=7)


@np.errstate(all="ignore")
def nudged(model: LinearModel, state: Training, way: np.ndarray, h: float) -> tuple[float, float]:
    """The loss after a nudge of h along a slice, and the slope of the chord from here to there."""
    loss, _ = model.whole_loss(state)
    after, _ = model.land.measure(state.weights + h * way)
    return after, (after - loss) / h


def usual_nudge(model: LinearModel) -> float:
    """A nudge that is large enough to see, and is the first in the table beside the picture."""
    _, w, b = names(model)
    return 5 * turn_of(model, b if model.hold == "w" else w)


def nudge_of(model: LinearModel) -> float:
    return model.h or usual_nudge(model)


def cliff(model: LinearModel, state: Training, with_hessian: bool = True) -> Study:
    """The largest safe step size, from the data alone."""
    if model.safe_eta is None:
        unknown: list[list[Any]] = [["limit", "not known"], ["η now", model.rule.eta]]
        notes = [_why_no_limit(model), "Try an η, and see if the loss falls."]
        return Study("The largest safe η", ["from the data", "value"], unknown, notes)
    (_, eta, momentum), bend = model.rule, model.land.curvatures[-1]
    hessian = model.land.hessian[model.land.free][:, model.land.free]
    rows: list[list[Any]] = [["steepest curvature λ", bend], ["limit 2/λ", 2 / bend]]
    if momentum:
        rows += [["limit with momentum", model.safe_eta], ["η now", eta]]
    else:
        rows += [["η now", eta], ["multiplier 1 - ηλ", 1 - eta * bend]]
    notes = [f"η is {'too large, so misses grow' if eta > model.safe_eta else 'safe'}."]
    if with_hessian and len(hessian) <= 2:
        table = ", ".join(vector(row) for row in hessian)
        notes.insert(0, f"The table of curvatures is the Hessian: {table}.")
    notes.insert(0, "λ is how sharply the loss curves, where it curves most.")
    return Study("The largest safe η", ["from the data", "value"], rows, notes)


def _why_no_limit(model: LinearModel) -> str:
    if not model.land.quadratic:
        return "A limit can be worked out only when the loss is a plain square."
    if model.optimiser != "sgd":
        return f"A limit can be worked out only for plain steps, not for {model.optimiser}."
    return "A limit can be worked out only when every step uses all the rows."


def multiplier(model: LinearModel, etas: np.ndarray) -> np.ndarray:
    """What one plain step multiplies the miss by, in the steepest direction."""
    return np.asarray(1 - etas * model.land.curvatures[-1])


@np.errstate(all="ignore")
def middle_of_bowl(model: LinearModel, weights: np.ndarray) -> np.ndarray:
    """The best first weight and last, for a squared loss, while those between stay as they are."""
    ends, hessian = [0, -1], model.land.hessian
    pull = np.nan_to_num(hessian[ends, 1:-1] @ (weights - model.goal)[1:-1])
    return np.asarray(model.goal[ends] - np.linalg.pinv(hessian[ends][:, ends], NOISE) @ pull)


@np.errstate(all="ignore")
def reach_of_bowl(model: LinearModel) -> np.ndarray:
    """How far from its middle to look along the first weight and the last, to see the bowl."""
    stiffness, first = (
        np.diag(model.land.hessian)[[0, -1]].clip(1e-100) ** 0.25,
        model.first_weights(),
    )
    start = abs(first[[0, -1]] - middle_of_bowl(model, first)) * stiffness
    return 1.2 * (start.max() or model.land.y.std() or 1) / stiffness


def turn_of(model: LinearModel, weight: str) -> float:
    """A round amount by which to turn w or b by hand: about a tenth of what the data calls for."""
    x, y = model.land.seen.x[:, 0], model.land.y
    size = (y.std() or abs(y[0]) or 1) / ((x.std() or 1) if weight == "w" else 1)
    return round_up(size / 12)


def turned(model: LinearModel, state: Training, weight: str, direction: int) -> dict[str, Any]:
    """The parameters that start from the present line, with one weight turned by hand."""
    line, unit = (model.land.features.to_line @ state.weights).tolist(), turn_of(model, weight)
    place = 0 if weight == "w" else -1
    line[place] = np.round(line[place] / unit + direction) * unit
    line = [float(f"{value:.6g}") for value in line] if model.degree == 1 else line
    return {"w0": line[:-1], "b0": line[-1]}


STUDIES: dict[str, Callable[[Any, Any], Study]] = {
    "three-guesses": three_guesses,
    "landscape": landscape,
    "nudging": nudging,
    "cliff": cliff,
}
