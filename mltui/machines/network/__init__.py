"""A small neural network. Start with algorithm.py; this file is what the rest of mltui sees."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from mltui.machines.algorithm import BARE_LOSS, Doubt, Reading, Stop
from mltui.machines.network import endings, working
from mltui.machines.network.model import MEASURED, Perceptron
from mltui.machines.network.presets import PRESETS
from mltui.machines.training import Training, before_penalty
from mltui.machines.working import Line
from mltui.text import count

REACH = {"sigmoid": (0, 1), "tanh": (-1, 1), "relu": (0, np.inf)}  # what each bend can give


@dataclass(frozen=True)
class Network(Perceptron):
    curves = ("loss", "accuracy", "held_out_loss", "held_out_accuracy", BARE_LOSS)
    long_run = 5000
    presets = PRESETS

    def readings(self, state: Training) -> dict[str, Reading]:
        readings = self._scores(state, whole=False)
        if self.ask:
            out = self.layers_at(state, np.array([self.ask]))[-1].h
            readings["prediction"] = self.answers(out)[0].tolist()
        if self.weights:
            readings |= {name: W.tolist() for name, W in self.layout.named(state.weights).items()}
        return readings

    def plotted(self, state: Training) -> dict[str, Reading]:
        scores, weights = self._scores(state, whole=True), self.layout.named(state.weights)
        return scores | before_penalty(cast(float, scores["loss"]), weights, self.l2)

    def _scores(self, state: Training, whole: bool) -> dict[str, Reading]:
        scores: dict[str, Reading] = {}
        for prefix in ("", "held_out_") if self.held_out else ("",):
            marks = self.marks(state, held_out=bool(prefix), whole=whole)
            scores[f"{prefix}loss"] = marks.loss
            if self.classes:
                scores[f"{prefix}accuracy"] = marks.accuracy
        return scores

    def stopped(self, state: Training) -> Stop | None:
        return endings.stopped(self, state)

    def introduce(self, state: Training) -> list[Line]:
        return working.introduce(self, state)

    def explain(self, before: Training, after: Training) -> list[Line]:
        return working.explain(self, before, after)

    def remark(self, before: Training, after: Training) -> str:
        return working.remark(self, before, after)

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.scales_targets:
            notes.append("The columns and the targets are standardised, and so is the loss.")
        elif self.scaled:
            notes.append("The columns are standardised.")
        low, high = REACH.get(self.output, (-np.inf, np.inf))
        if not low <= self.samples.y.min() <= self.samples.y.max() <= high:
            notes.append(Doubt(f"{self.output} cannot reach some targets; try --output none."))
        if len(self.parts.seen.y) > MEASURED:
            notes.append(f"The loss and accuracy are of a fixed {count(MEASURED, 'row')}.")
        return notes
