"""Linear regression by gradient descent: the loop behind nearly all machine learning.

    predict   ŷ = x @ w + b              x (n, d), w (d,), ŷ (n,)
    measure   L = mean((ŷ - y)²)
    slopes    ∂L/∂w = 2·mean((ŷ - y)·x)  ∂L/∂b = 2·mean(ŷ - y)
    update    w ← w - η·∂L/∂w            b ← b - η·∂L/∂b

Here w and b sit together in one array of dials, and x has a column of ones for b to multiply.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mltui.errors import InputError, blame
from mltui.machines import dataset, gradient, regression_presets, regression_working
from mltui.machines.algorithm import Algorithm, Reading, Stop
from mltui.machines.formula import Formula
from mltui.machines.params import Choice, Document, File, Kind, Number, Rate, Switch, Vector, param
from mltui.machines.settling import EPSILON, HUGE, Laps
from mltui.machines.working import Line
from mltui.readers.table import Samples, Table
from mltui.text import count, number

LOSSES = {"squared": "e^2", "absolute": "abs(e)"}


class Fit(NamedTuple):
    dials: np.ndarray
    velocity: np.ndarray
    loss: float
    slope: np.ndarray
    laps: Laps


@dataclass(frozen=True)
class Regression(Algorithm[Fit]):
    data: str | None = param(None, File(), "a table of examples", subject=True)
    rows: str | None = param(
        None, Document(), "the table as text, in place of a file", subject=True
    )
    x: str | None = param(None, Kind(), "the columns to predict from, by name or number")
    y: str | None = param(None, Kind(), "the column to predict")
    eta: float | None = param(None, Rate(), "the step size; unset, it suits the data", symbol="η")
    w0: tuple[float, ...] = param((0,), Vector(), "where w starts: one number, or one a column")
    b0: float = param(0.0, Number(), "where b starts")
    momentum: float | None = param(
        None, Number(0, 0.999999), "the share of the last step to repeat"
    )
    hold: str = param("none", Choice("none", "w", "b"), "a dial to keep where it starts")
    loss: str = param("squared", Kind(), "squared, absolute, or a formula in the error e")
    scale: bool = param(True, Switch(), "standardise the columns first")

    curves = ("loss",)
    presets = regression_presets.PRESETS

    def start(self) -> Fit:
        dials = self.features.dials(np.resize(self.w0, len(self.samples.x_names)), self.b0)
        return Fit(dials, 0 * dials, *self.measure(dials), Laps(tuple(dials.tolist())))

    @np.errstate(all="ignore")
    def next(self, state: Fit) -> Fit:
        dials, velocity = gradient.downhill(
            state.dials, state.velocity, state.slope * self.free, *self.pace
        )
        return Fit(dials, velocity, *self.measure(dials), state.laps.after(tuple(dials.tolist())))

    @np.errstate(all="ignore")
    def measure(self, dials: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss, and its slope along each dial."""
        z, y = self.features.z, self.samples.y
        errors = z @ dials - y
        loss = self.cost.over(errors).sum() / len(y)
        return float(loss), self.cost_slope.over(errors) @ z / len(y)

    @np.errstate(all="ignore")
    def predict(self, dials: np.ndarray, x: np.ndarray | None = None) -> np.ndarray:
        """ŷ for these rows of features, or for those of the table."""
        w, b = self.features.line(dials)
        return np.asarray((self.samples.x if x is None else x) @ w + b)

    @cached_property
    def table(self) -> Table:
        return self._parsed(dataset.table_of, "data", "rows", regression_presets.HOUSES)

    @cached_property
    def samples(self) -> Samples:
        with blame("data" if self.data else "rows"):
            return dataset.samples_of(self.table, self.x, self.y)

    @cached_property
    def features(self) -> dataset.Scaled:
        # Shifting x mixes w into b, so it is left out when one of them is held.
        return dataset.scaled(self.samples, self.scale, self.scale and self.hold == "none")

    @cached_property
    def cost(self) -> Formula:
        """What one error e adds to the loss."""
        return Formula(LOSSES.get(self.loss.strip().lower(), self.loss), "e")

    @cached_property
    def cost_slope(self) -> Formula:
        return self.cost.derivative("e")

    @cached_property
    def squared(self) -> bool:
        return str(self.cost) == "e²"

    @cached_property
    def free(self) -> np.ndarray:
        """Which dials may turn."""
        return np.array([self.hold != "w"] * len(self.samples.x_names) + [self.hold != "b"])

    @cached_property
    def curvatures(self) -> np.ndarray:
        """The eigenvalues of the squared error's Hessian along the free dials, smallest first."""
        bends = np.linalg.eigvalsh(self.features.hessian[self.free][:, self.free])
        # A constant or repeated column gives a direction along which nothing changes.
        return bends[bends > 1e-13 * bends[-1]] if bends[-1] > 0 else np.ones(1)

    @cached_property
    def pace(self) -> tuple[float, float]:
        """η and momentum: as given, or to suit the curvature."""
        if self.eta is not None:
            return self.eta, self.momentum or 0.0
        return gradient.suitable_pace(self.curvatures[0], self.curvatures[-1], self.momentum)

    @cached_property
    def safe_eta(self) -> float | None:
        return (
            gradient.largest_safe_eta(self.curvatures[-1], self.pace[1]) if self.squared else None
        )

    @cached_property
    def goal(self) -> np.ndarray:
        """The dials of the least-squares fit, found by algebra rather than by search."""
        z, dials = self.features.z, self.start().dials
        dials[self.free] += np.linalg.lstsq(z[:, self.free], self.samples.y - z @ dials, None)[0]
        return dials

    def check(self) -> None:
        if len(self.w0) not in (1, width := len(self.samples.x_names)):
            raise InputError(f"needs one number, or one for each of {count(width, 'column')}", "w0")
        with blame("loss"):
            if not self.cost.uses("e"):
                raise InputError("needs squared, absolute, or a formula in the error e")

    def stopped(self, state: Fit) -> Stop | None:
        eta, momentum = self.pace
        if (
            not math.isfinite(state.loss + sum(state.slope.tolist()))
            or abs(state.dials).max() > HUGE
        ):
            return self._broke_down(state)
        slope, speed = abs(state.slope * self.free), momentum * abs(state.velocity)
        if state.laps.cycling or (slope + speed / eta <= self._rounding).all():
            return self._came_to_rest(state, bool((slope <= 1e7 * self._rounding).all()))
        return None

    @cached_property
    def _rounding(self) -> np.ndarray:
        """How much of each slope may be nothing but rounding error."""
        sizes = np.sqrt(2 * np.diag(self.features.hessian) * np.mean(self.samples.y**2))
        return np.asarray(4 * EPSILON * sizes + 1e-30 * (not sizes.any()))

    def _came_to_rest(self, state: Fit, level: bool) -> Stop:
        if level:
            line = regression_working.equation_of(self, state.dials)
            return Stop("converged", f"The slopes are 0, so this is the best fit: {line}.")
        if state.laps.period == 1:
            return gradient.too_timid(self.pace[0])
        return gradient.bouncing(state.laps.period)

    @np.errstate(all="ignore")
    def _broke_down(self, state: Fit) -> Stop:
        errors = self.features.z @ state.dials - self.samples.y
        worst = errors[np.isfinite(self.cost.over(errors) + self.cost_slope.over(errors)).argmin()]
        fault = self.cost.fault(worst) or self.cost_slope.fault(worst)
        if fault and not fault.overflow:
            return Stop("undefined", f"The loss has no value or slope: {fault.cause}. Try another.")
        cause = "Try a smaller η, or a loss that has a bottom."
        if self.safe_eta and self.pace[0] > self.safe_eta:
            cause = gradient.growing_swings(self.pace[0], self.safe_eta) + " Try a smaller η."
        return Stop("diverged", f"The numbers are about to overflow. {cause}")

    @np.errstate(all="ignore")
    def readings(self, state: Fit) -> dict[str, Reading]:
        w, b = self.features.line(state.dials)
        slope_w, slope_b = self.features.line_slopes(state.slope)
        return {
            "w": w.tolist(),
            "b": b,
            "loss": state.loss,
            "slope_w": slope_w.tolist(),
            "slope_b": slope_b,
        }

    def introduce(self, state: Fit) -> list[Line]:
        return regression_working.introduce(self, state)

    def explain(self, before: Fit, after: Fit) -> list[Line]:
        return regression_working.explain(self, before, after)

    def remark(self, before: Fit, after: Fit) -> str:
        return regression_working.remark(self, before, after)

    def notes(self) -> list[str]:
        notes = dataset.describe(self.samples) if self.data else []
        if self.scale:
            notes.append("The columns are standardised; w and b are in the table's units.")
        if self.eta is None:
            eta, momentum = self.pace
            extra = f" and momentum {number(momentum, 6)}" if momentum else ""
            notes.append(f"The curvature gives η = {number(eta)}{extra}.")
        return notes

    def chosen(self) -> dict[str, Any]:
        columns = {"x": ",".join(self.samples.x_names), "y": self.samples.y_name}
        return {"eta": self.pace[0], "momentum": self.pace[1], **columns}
