"""Linear regression. Start with algorithm.py; this file is what the rest of mltui sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mltui.machines.algorithm import Reading, Stop
from mltui.machines.regression import endings, working
from mltui.machines.regression.model import LinearModel
from mltui.machines.regression.presets import PRESETS
from mltui.machines.regression.studies import STUDIES, nudge_of
from mltui.machines.training import Training
from mltui.machines.working import Line


@dataclass(frozen=True)
class Regression(LinearModel):
    curves = ("loss", "held_out_loss", "first_weight", "last_weight")
    outcomes = ("w", "b", "loss", "held_out_loss", "prediction")
    presets = PRESETS
    studies = STUDIES

    @np.errstate(all="ignore")
    def readings(self, state: Training) -> dict[str, Reading]:
        """In the table's own units, however the columns were scaled."""
        features, (loss, gradient) = self.land.features, self.whole_loss(state)
        line = features.to_line @ state.weights  # a weight, in the table's own units
        slopes = gradient @ features.to_weights  # how fast the loss grows as that weight grows
        (*w, b), (*slope_w, slope_b) = line.tolist(), slopes.tolist()
        readings = {"w": w, "b": b, "loss": float(loss), "slope_w": slope_w, "slope_b": slope_b}
        if self.held_out:
            readings["held_out_loss"] = self.land.unseen_loss(state.weights)
        if self.ask:
            readings["prediction"] = self.land.predict(state.weights, np.array([self.ask])).item()
        return readings | {"safe_eta": self.safe_eta}

    def plotted(self, state: Training) -> dict[str, Reading]:
        return {
            "loss": float(self.whole_loss(state)[0]),
            "held_out_loss": self.land.unseen_loss(state.weights) if self.held_out else None,
            "first_weight": float(state.weights[0]),
            "last_weight": float(state.weights[-1]),
        }

    def stopped(self, state: Training) -> Stop | None:
        return endings.stopped(self, state)

    def introduce(self, state: Training) -> list[Line]:
        return working.introduce(self, state)

    def explain(self, before: Training, after: Training) -> list[Line]:
        return working.explain(self, before, after)

    def remark(self, before: Training, after: Training) -> str:
        return working.remark(self, before, after)

    def chosen(self) -> dict[str, Any]:
        return super().chosen() | {"h": nudge_of(self)}

    def notes(self) -> list[str]:
        return super().notes() + working.notes(self)
