"""The code of a step of fitting a line. It is short enough to need no headings."""

from typing import Any

from mltui.machines.regression import Regression
from mltui.screens.recipes.learner import LearnerRecipe
from mltui.why.listing import CodeLine
from mltui.why.values import FEW, counted


class RegressionRecipe(LearnerRecipe[Regression]):
    left_out = ("w", "b")

    def parts(self) -> dict[str, str]:
        return {}

    def words(self, line: CodeLine) -> str:
        return super().words(line).replace("one row", "each row")

    def of_a_prediction(self, variable: str, value: Any) -> str:
        is_by_row = variable in ("y_hat", "e", "costs", "slopes")
        return counted(value, "row") if is_by_row and value.size > FEW else ""
