"""What a student can take hold of in regression's pictures: its sliders and markers."""

from functools import partial
from typing import Any

import numpy as np

from mltui.control.views import Marker, Point, Slider
from mltui.machines.regression import Regression, studies
from mltui.machines.training import Training
from mltui.screens.regression.cliff import REACH
from mltui.text import clip, exact, number

STEP_SIZE = Slider("eta", meaning="the step size")
NOTCHES = 20  # how far a weight's slider reaches to each side


def weight_sliders(model: Regression, as_start: bool) -> list[Slider]:
    """Where w and b start. `as_start` says so in their labels."""
    sliders, best = [], model.land.features.to_line @ model.goal
    weights = [("b0", "b", best[-1], "lifts the line")]
    if len(best) == 2:
        weights.insert(0, ("w0[1]", "w", best[0], "tilts the line"))
    for name, label, near, meaning in weights:
        notch = studies.turn_of(model, label)
        low, high = min(near, 0) - NOTCHES * notch, max(near, 0) + NOTCHES * notch
        sliders.append(
            Slider(name, low, high, notch, f"start {label}" if as_start else label, meaning)
        )
    return sliders


def step_size_to_the_limit(model: Regression) -> Slider:
    """Its track is even, like the axis of η that it lies under."""
    if model.safe_eta is None:
        return STEP_SIZE
    return STEP_SIZE._replace(low=0, high=REACH * model.safe_eta)


def nudge_slider(model: Regression) -> Slider:
    usual = studies.usual_nudge(model)
    return Slider("h", usual / 1e4, 2 * usual, meaning="the nudge")


def asking(model: Regression, state: Training) -> Marker | None:
    """Ask what the line says of another example."""
    if len(model.samples.x_names) > 1:
        return None
    read = partial(_prediction, model, state)
    names, start = (clip(model.samples.x_names[0], 16),), tuple(studies.asked(model).tolist())
    return Marker("ask here", names, start, lambda point: {"ask": list(point)}, read, follows=True)


def _prediction(model: Regression, state: Training, point: Point) -> str:
    [predicted] = model.land.predict(state.weights, np.array([point[:1]]))
    return f"the line says {number(predicted)}"


def adding(model: Regression, state: Training) -> Marker | None:
    """Add an example, if the table is just two typed columns. A file is never added to."""
    samples, rows = model.samples, model.rows or model.usual_rows
    names = samples.x_names[0], samples.y_name
    if model.data or rows.strip().partition("\n")[0] != ",".join(names):
        return None

    def place(point: Point) -> dict[str, Any]:
        return {"rows": f"{rows.rstrip()}\n{','.join(map(exact, point))}\n"}

    start = float(samples.x.mean()), float(samples.y.mean())
    read = partial(_prediction, model, state)
    return Marker("add an example", (clip(names[0], 16), clip(names[1], 16)), start, place, read)


def starting_on_slice(model: Regression) -> Marker:
    """Start again from another place along the one weight that the picture shows."""
    state = model.start()
    ground = studies.slice_of(model, state, as_stepped=True)

    def place(point: Point) -> dict[str, Any]:
        return _start_at(model, state.weights + (point[0] - ground.value) * ground.way)

    return Marker("start here", (ground.name,), (ground.value,), place, restarts=True, follows=True)


def starting_in_bowl(model: Regression, names: tuple[str, str]) -> Marker:
    """Start again from another point of the map. The line follows the marker."""
    state = model.start()

    def place(point: Point) -> dict[str, Any]:
        return _start_at(model, np.array([point[0], *state.weights[1:-1], point[1]]))

    start = float(state.weights[0]), float(state.weights[-1])
    return Marker("start here", names, start, place, restarts=True, follows=True)


def _start_at(model: Regression, weights: np.ndarray) -> dict[str, Any]:
    *w, b = (float(f"{each:.12g}") for each in (model.land.features.to_line @ weights).tolist())
    return {"w0": w, "b0": b}
