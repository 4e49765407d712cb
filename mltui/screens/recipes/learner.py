"""What the code of every machine that learns has in common: a loss, its slopes and an update."""

from typing import Any, TypeVar

from mltui.machines.training import Learner
from mltui.maths.optimisers import ADAM_KEEPS_M, ADAM_KEEPS_S
from mltui.screens.recipes.base import Recipe
from mltui.text import number
from mltui.why.listing import CodeLine
from mltui.why.values import written

L = TypeVar("L", bound=Learner)
FOR_EACH_WEIGHT = ("gradient", "m", "s", "M", "S", "move", "weights")
KEEPS = {"M": ADAM_KEEPS_M, "S": ADAM_KEEPS_S}
MOST_NAMED = 3  # weights
MEASURE = "Measure: how wrong the answers are (the loss), and what would lower that"
UPDATE = "Update: move every weight a little, to lower the loss"
OWN_STEPS = (
    "Each weight's slope is divided by that slope's usual size, the root of its mean square, so "
    "that all weights take steps of about one size."
)
WARMING_UP = "The means start at 0, so they come out too small for a while, and are scaled up."


class LearnerRecipe(Recipe[L]):
    symbol = "w"  # the weight that the working follows

    def parts(self) -> dict[str, str]:
        return {"loss": MEASURE} | dict.fromkeys(["eta_now", "m", "s", "move"], UPDATE)

    def notes(self) -> dict[str, str]:
        variables = {line.variable for line in self.lines()}
        if "M" in variables:
            return {"Update": f"{OWN_STEPS} {WARMING_UP}"}
        return {"Update": OWN_STEPS} if "s" in variables else {}

    def value(self, line: CodeLine) -> str:
        value = self.given(line)
        if line.variable in ("loss", "height"):  # the sentence under the code has the one after
            return f"{written(value)} before the update"
        if line.variable in KEEPS:
            times = 1 / (1 - KEEPS[line.variable] ** self.machine.state.carried.t)
            return f"{self.by_weight(value, line.variable)} (×{number(times, 2)})"
        if line.variable in FOR_EACH_WEIGHT:
            return self.by_weight(value, line.variable)
        return self.of_a_prediction(line.variable, value) or super().value(line)

    def place_in(self, flat: Any) -> int:
        """Of many weights, the one that the working follows, counted from 0."""
        return 0

    def given(self, line: CodeLine) -> Any:
        return line.given[0]

    def of_a_prediction(self, variable: str, value: Any) -> str:
        """The words for a value on the way to the loss, or "" to have it written as it is."""
        return ""

    def by_weight(self, flat: Any, variable: str) -> str:
        if flat.size > MOST_NAMED:
            of_all = f" (one of {flat.size:,})" if variable == "gradient" else ""
            return f"{number(float(flat[self.place_in(flat)]), 3)} for {self.symbol}{of_all}"
        named = self.algorithm.named_weights(flat)
        if variable == "weights":
            return ", ".join(f"{name} = {written(each)}" for name, each in named.items())
        if flat.size == 1:
            return written(flat)
        return ", ".join(f"{written(each)} for {name}" for name, each in named.items())
