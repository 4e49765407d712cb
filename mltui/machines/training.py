"""The one training loop, under gradient descent, regression and every network.

    measure   the loss and its gradient, at the present weights
    update    weights ← weights + the optimiser's move

A learner says where the weights start, how to measure them, and which optimiser to use.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mltui.machines.algorithm import BARE_LOSS, Algorithm, Reading
from mltui.machines.params import Choice, Number, param
from mltui.machines.settling import HUGE, Laps
from mltui.maths.optimisers import RULES, Carried, Optimiser
from mltui.maths.weights import Weights, penalised

MOST_WATCHED = 100  # looking for a cycle in more weights than this would slow every step
CRAWL = 1e-9  # a move this small, as a share of the weights, is worth a closer look


class Training(NamedTuple):
    step: int
    weights: np.ndarray  # all of them, in one flat array
    loss: float  # of these weights, on the batch that the next step learns from
    gradient: np.ndarray  # of that loss
    last_loss: float  # the loss that the step just taken learned from
    carried: Carried
    rule: Optimiser | None  # the optimiser that took that step
    laps: Laps | None  # the watch for a cycle, if one is kept


def optimiser_param(default: str = "sgd") -> str:
    words = "the rule that turns the gradient into a step"
    return param(default, Choice(*RULES), words, other_flag="optimizer", role="live")


def l2_param() -> float:
    return param(0.0, Number(0, 1e12, 0.01), "adds l2·Σw² to the loss, to keep the weights small")


class Learner(Algorithm[Training]):
    """An algorithm whose step is one update of its weights."""

    looks_ahead: ClassVar[tuple[str, ...]] = ("loss", "gradient")

    @abstractmethod
    def first_weights(self) -> np.ndarray:
        """The weights at step 0."""

    @abstractmethod
    def measure(self, weights: np.ndarray, step: int) -> tuple[float, np.ndarray]:
        """The loss and its gradient, on the batch that the step after this one learns from."""

    @cached_property
    @abstractmethod
    def rule(self) -> Optimiser:
        """The optimiser, with the settings now in force."""

    def named_weights(self, flat: Any) -> Mapping[str, Any]:
        """The parts of the weights, or of any array that is laid out as they are, by name."""
        return {"w": flat}

    @cached_property
    def steady(self) -> bool:
        """Whether every step measures the same loss, rather than that of a new batch."""
        return True

    @np.errstate(all="ignore")
    def start(self) -> Training:
        weights = self.first_weights()
        loss, gradient = self.measure(weights, 0)
        return Training(0, weights, loss, gradient, loss, Carried(0 * weights), None, None)

    @np.errstate(all="ignore")
    def next(self, state: Training) -> Training:
        weights, carried, rule = self.update(state)
        loss, gradient = self.measure(weights, state.step + 1)
        laps = self._laps(state, weights, carried)
        return Training(state.step + 1, weights, loss, gradient, state.loss, carried, rule, laps)

    def update(self, state: Training) -> tuple[np.ndarray, Carried, Optimiser]:
        """The new weights, what the optimiser carries on, and the optimiser that was used."""
        rule = self.rule_at(state.step)
        carried = rule.step(state.gradient, self.carried_from(state))
        weights, move = state.weights, carried.move
        weights = weights + move  # a weight, after the update
        return weights, carried, rule

    def rule_at(self, step: int) -> Optimiser:
        """The optimiser for the step after this one. A learner may lower its η as it goes."""
        return self.rule

    def carried_from(self, state: Training) -> Carried:
        """One optimiser's running means are no use to another, which starts its own."""
        if state.rule and state.rule.name != self.rule.name:
            return Carried(state.carried.move)
        return state.carried

    def _laps(self, state: Training, weights: np.ndarray, carried: Carried) -> Laps | None:
        if len(weights) > MOST_WATCHED or not self.steady:
            return None
        mark = weights.tolist()
        if self.rule.momentum:  # the same place at another speed is not a repeat
            mark += carried.move.tolist()
        laps = self.laps_of(state)
        return laps.after(mark) if laps else Laps(mark)

    def laps_of(self, state: Training) -> Laps | None:
        """The watch for a cycle. What it saw under other settings says nothing of these."""
        return state.laps if state.rule == self.rule else None

    def cycle(self, state: Training) -> int:
        """The number of steps in which the weights repeat, or 0 if they have not been seen to."""
        laps = self.laps_of(state)
        return laps.period if laps and laps.cycling else 0


def before_penalty(loss: float, weights: Weights, l2: float) -> dict[str, Reading]:
    """The curve to plot beside a held-out loss, which has no penalty. With no l2 there is none."""
    return {BARE_LOSS: float(loss - penalised(0.0, weights, l2))} if l2 else {}


def length(vector: np.ndarray) -> float:
    """A vector's length, which is not finite if any entry is not."""
    if len(vector) <= MOST_WATCHED:  # this runs at every step, and numpy is slow to start
        return math.hypot(*vector.tolist())
    with np.errstate(all="ignore"):
        return float(np.linalg.norm(vector))


def blown_up(state: Training, largest: float = HUGE) -> bool:
    """Whether the numbers have no value, or are about to overflow."""
    finite = math.isfinite(state.loss) and math.isfinite(length(state.gradient))
    return not (finite and length(state.weights) < largest)


def crawling(state: Training) -> bool:
    """Whether the last move was next to nothing. It may have settled, or η may be tiny."""
    return length(state.carried.move) <= CRAWL * length(state.weights)
