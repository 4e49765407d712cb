"""The code of a step of learning to say yes or no."""

from typing import Any

from mltui.machines.logistic import Logistic
from mltui.screens.recipes.learner import LearnerRecipe
from mltui.why.values import counted


class LogisticRecipe(LearnerRecipe[Logistic]):
    def parts(self) -> dict[str, str]:
        return {"z": "Predict: give each row of the table a score"} | super().parts()

    def of_a_prediction(self, variable: str, value: Any) -> str:
        return counted(value, "row") if variable in ("z", "p", "e") else ""
