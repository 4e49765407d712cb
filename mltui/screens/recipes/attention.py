"""The code of attention. One query goes down it a stage a step, and several go a query a step."""

import numpy as np

from mltui.machines.attention import Attention
from mltui.screens.recipes.base import TO_COME, Recipe
from mltui.text import clip
from mltui.why.listing import CodeLine
from mltui.why.values import FEW, counted, written

STAGES = {
    "scores": "score",
    "scaled": "divide",
    "shift": "shift",
    "exponentials": "exp",
    "total": "total",
    "weights": "weight",
    "output": "blend",
}


class AttentionRecipe(Recipe[Attention]):
    left_out = ("best",)

    def title(self) -> str:
        if not self.algorithm.several:
            return "The code of attention"
        return f"The code of attention, as {clip(self.algorithm.askers[self.step - 1], 12)} asks"

    def value(self, line: CodeLine) -> str:
        lookup = self.algorithm
        entries = np.atleast_2d(line.given[0])[lookup.asking(self.step)]
        if not lookup.several:
            if line.variable == "scores":
                entries = entries[: lookup.scored(self.step)]
            elif self._order(STAGES[line.variable]) > self._order(lookup.stages[self.step - 1]):
                return TO_COME
        if entries.size > FEW and line.variable != "output":
            return counted(entries, "key").replace("overflow", "-∞")
        return written(entries).replace("overflow", "-∞")

    def just_ran(self, line: CodeLine) -> bool:
        return STAGES.get(line.variable) == self.algorithm.stages[self.step - 1]

    def _order(self, stage: str) -> int:
        return list(STAGES.values()).index(stage)
