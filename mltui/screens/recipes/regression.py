"""The code of a step of fitting a line. It is short enough to need no headings."""

from typing import Any

from mltui.machines.regression import Regression
from mltui.screens.recipes.learner import MOST_NAMED, LearnerRecipe
from mltui.text import number
from mltui.why.listing import CodeLine
from mltui.why.values import FEW, counted


class RegressionRecipe(LearnerRecipe[Regression]):
    left_out = ("w", "b")

    def parts(self) -> dict[str, str]:
        return {}

    def words(self, line: CodeLine) -> str:
        w, b = self.algorithm.named_weights(self.machine.state.weights)
        if line.variable == "weights" and w != "w":
            return f"new w and b (scaled, so {w} and {b})"
        return super().words(line).replace("one row", "each row")

    def by_weight(self, flat: Any, variable: str) -> str:
        """Many weights are cut down to the first, and b. One that is held says so."""
        (w, ws), (b, last) = self.algorithm.named_weights(flat).items()
        is_held = variable == "move" and self.algorithm.hold != "none"
        if not is_held and flat.size <= MOST_NAMED:
            return super().by_weight(flat, variable)
        first = f"{w}1" if ws.size > 1 else w
        form = "{name} = {value}" if variable == "weights" else "{value} for {name}"
        of_w = form.format(name=first, value=number(float(ws[0]), 3))
        of_b = form.format(name=b, value=number(float(last), 3))
        if not is_held:
            return f"{of_w}, …, {of_b}"
        if self.algorithm.hold == "w":
            return f"0 as {w} is held, {of_b}"
        return f"{of_w}, 0 as {b} is held"

    def of_a_prediction(self, variable: str, value: Any) -> str:
        is_by_row = variable in ("y_hat", "e", "costs", "slopes")
        return counted(value, "row") if is_by_row and value.size > FEW else ""
