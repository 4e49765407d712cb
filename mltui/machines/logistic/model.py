"""Logistic regression's parameters, and how they put algorithm.py to work in the training loop."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mltui.errors import InputError
from mltui.machines.algorithm import Given
from mltui.machines.features import standardised
from mltui.machines.logistic import algorithm
from mltui.machines.logistic.landscape import LogisticLandscape, answers, ground_of
from mltui.machines.logistic.presets import THAW
from mltui.machines.params import Choice, Kind, Number, Rate, Vector, param
from mltui.machines.regression.pace import VERY_NARROW, suitable_pace, two_digits
from mltui.machines.tables import TableLearner
from mltui.machines.training import Training
from mltui.maths.optimisers import Carried, Optimiser
from mltui.readers.table import Samples
from mltui.text import clip, count, listing

ADAPTIVE_ETA = 0.05  # rmsprop and adam move each weight by about η
NO_SCORE = 1e-6  # if no row's score is further than this from 0, the weights are 0 but for rounding


@dataclass(frozen=True)
class Odds(TableLearner):
    threshold: float = param(
        0.5, Number(0, 1, 0.05), "say yes where the chance is at least this", role="shown"
    )
    eta: float | None = param(
        None, Rate(0, 1e12), "the step size; unset, it suits the data", symbol="η", role="live"
    )
    w0: tuple[float, ...] = param((0,), Vector(), "where w starts: one number, or one a feature")
    b0: float = param(0.0, Number(), "where b starts")
    loss: str = param("log", Choice(*algorithm.LOSSES), "how a chance is scored")
    momentum: float = param(0.0, Number(0, 0.999), "the share of each step to repeat", role="live")
    positive: str | None = param(None, Kind(), "the class that is yes; unset, the last in order")
    ask: tuple[float, ...] | None = param(
        None, Vector(), "a new example to predict for", role="shown"
    )

    usual_rows = THAW
    classifies = True

    def first_weights(self) -> np.ndarray:
        line = np.append(np.resize(self.w0, len(self.samples.x_names)), self.b0)
        return self.ground.features.to_weights @ line

    def measure(self, weights: np.ndarray, step: int) -> tuple[float, np.ndarray]:
        return self.ground.measure(weights, self.loss, self.batch_rows(step))

    def named_weights(self, flat: Any) -> dict[str, Any]:
        w, b = "vc" if self.scale else "wb"
        return {w: flat[:-1], b: flat[-1]}

    def givens(self) -> list[Given]:
        x, _, *held_out = super().givens()
        meaning = "1 if row {row} of the table is a yes, and otherwise 0"
        y = Given("y", self.ground.y, meaning, x.rows)
        return [x, y, *held_out[:1], *self.ground.features.givens(self.samples.x_names)]

    def update(self, state: Training) -> tuple[np.ndarray, Carried, Optimiser]:
        if not self.by_newton:
            return super().update(state)
        eta, direction = self.ground.newton_step(state.weights, state.loss, state.gradient)
        rule = Optimiser("sgd", eta)
        carried = rule.step(direction, state.carried)
        weights, move = state.weights, carried.move
        weights = weights + move  # a weight, after the update
        return weights, carried, rule

    @cached_property
    def by_newton(self) -> bool:
        """Whether the steps are Newton's, because no single η would reach the best fit in time."""
        plain = self.optimiser == "sgd" and not self.momentum and self.steady
        if not (plain and self.eta is None and self.loss == "log"):
            return False
        ground = self.ground
        return ground.best.classes != "overlap" or ground.steepest > VERY_NARROW * ground.gentlest

    @cached_property
    def rule(self) -> Optimiser:
        return Optimiser.of(self.optimiser, self.eta or self._suitable_eta(), self.momentum)

    def _suitable_eta(self) -> float:
        steepest = self.ground.steepest
        if self.optimiser != "sgd":
            return ADAPTIVE_ETA
        if not self.steady:  # a batch's gradient is noisy, and small steps average that out
            return two_digits(0.1 / steepest)
        gentlest = max(self.ground.gentlest, steepest / VERY_NARROW)
        return suitable_pace(gentlest, steepest, self.momentum)[0]

    @cached_property
    def ground(self) -> LogisticLandscape:
        seen = self.parts.seen
        return ground_of(standardised(seen, self.scale, self.scale), seen, self.yes, self.l2)

    @cached_property
    def yes(self) -> int:
        """The place of the positive class among the classes."""
        classes, wanted = self.samples.classes, (self.positive or "").strip()
        if wanted and wanted not in classes:
            choices = f"choose from {listing(classes, 8)}"
            raise InputError(f'there is no class "{clip(wanted, 20)}"; {choices}', "positive")
        return classes.index(wanted) if wanted else len(classes) - 1

    @cached_property
    def labels(self) -> tuple[str, str]:
        """What the table calls no, and what it calls yes."""
        classes = self.samples.classes
        return classes[1 - self.yes] if len(classes) == 2 else "other", classes[self.yes]

    @np.errstate(all="ignore")
    def line(self, state: Training) -> np.ndarray:
        """w with b on its end, in the table's own units."""
        return self.ground.features.to_line @ state.weights

    @np.errstate(all="ignore")
    def is_blank(self, state: Training) -> bool:
        """Whether the fit gives every row a chance of one half, and so has no border."""
        return bool(abs(self.ground.margins(state.weights)).max() < NO_SCORE)

    @np.errstate(all="ignore")
    def scores(self, state: Training, x: np.ndarray) -> np.ndarray:
        """A column with the z of each of these rows, which are in the table's own units."""
        # At rest on a blank fit, only the last digits of the weights would say yes or no.
        if abs(state.gradient).max() < NO_SCORE and self.is_blank(state):
            return np.zeros((len(x), 1))
        features, weights = self.ground.features, self.ground.layout.named(state.weights)
        scores: np.ndarray = algorithm.score(weights, (x - features.centre) / features.spread)
        return scores

    def confusion(self, state: Training, samples: Samples) -> algorithm.Confusion:
        z = self.scores(state, samples.x)
        return algorithm.confusion(z, answers(samples, self.yes), self.threshold)

    @np.errstate(all="ignore")
    def losses(self, state: Training) -> dict[str, float]:
        """The loss on every seen row, whatever the batch, and on any that are held out."""
        seen = state.loss if self.steady else self.ground.measure(state.weights, self.loss)[0]
        if (unseen := self.parts.unseen) is None:
            return {"loss": float(seen)}
        held_out = algorithm.LOSSES[self.loss](
            self.scores(state, unseen.x), answers(unseen, self.yes)
        )
        return {"loss": float(seen), "held_out_loss": float(held_out)}

    def check(self) -> None:
        width = len(self.samples.x_names)
        if len(self.w0) not in (1, width):
            features = count(width, "feature")
            raise InputError(f"needs one number, or one for each of {features}", "w0")
        if self.ask and len(self.ask) != width:
            raise InputError(f"needs {count(width, 'number')}, one for each column", "ask")
        if self.ground.y.min() == self.ground.y.max():
            raise InputError("leaves only one class to learn from; hold out fewer", "held_out")

    def chosen(self) -> dict[str, Any]:
        eta = None if self.by_newton else self.rule.eta
        return super().chosen() | {"eta": eta, "positive": self.labels[1]}

    def unused(self) -> set[str]:
        nothing_random = self.steady and not self.held_out
        return super().unused() | ({"seed"} if nothing_random else set())
