"""The code of a network's step, with the values of the row that the working follows."""

from functools import cached_property
from typing import Any

from mltui.machines.network import Network
from mltui.machines.network.working import Journey, journey
from mltui.screens.recipes.learner import MEASURE, LearnerRecipe
from mltui.why.listing import CodeLine
from mltui.why.values import counted

THINGS = {"z": "unit", "h": "unit", "scores": "output", "out": "output", "misses": "output"}


class NetworkRecipe(LearnerRecipe[Network]):
    @cached_property
    def _followed(self) -> Journey:
        return journey(self.algorithm, self.machine.state_at(self.step - 1))

    def place_in(self, flat: Any) -> int:
        return self.algorithm.layout.place(*self.algorithm.followed.entry)

    def lines(self) -> list[CodeLine]:
        ends_bent = self.algorithm.output != "none"
        return [line for line in super().lines() if line.variable != "out" or ends_bent]

    def parts(self) -> dict[str, str]:
        layers = len(self.algorithm.hidden)
        how = "each layer takes in h from the one before" if layers else "h holds the row's inputs"
        predict = f"Predict row {self._followed.place + 1}: {how}"
        if layers > 1:
            predict += f" (here, layer {layers})"
        return {"z": predict, "scores": predict, "misses": MEASURE} | super().parts()

    def of_a_prediction(self, variable: str, value: Any) -> str:
        return (
            counted(value[self._followed.example], THINGS[variable]) if variable in THINGS else ""
        )
