"""The code of attention. One query goes down it a stage a step, and several go a query a step."""

from collections.abc import Sequence

import numpy as np

from mltui.machines.attention import Attention
from mltui.screens.recipes.base import TO_COME, Recipe
from mltui.text import clip, vector
from mltui.why.listing import CodeLine
from mltui.why.values import FEW, counted, written

LISTED = 100  # more than a heading has room for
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
        lookup = self.algorithm
        asker = clip(lookup.askers[self.step - 1], 12)
        asker = f'"{asker}"' if lookup.askers is lookup.names else asker
        return f"The code of attention, as {asker} asks"

    def parts(self) -> dict[str, str]:
        lookup = self.algorithm
        query = clip(vector(lookup.queries[lookup.asking(self.step)][:LISTED]), 20)
        return {
            "scores": f"Weigh: the query {query} meets the keys {self._listed(lookup.keys)}",
            "output": f"Blend: the values {self._listed(lookup.values)}",
        }

    def _listed(self, vectors: Sequence[Sequence[float]]) -> str:
        """Enough to fill a heading. Words say more than their vectors would."""
        if self.algorithm.named:
            return f'of "{" ".join(self.algorithm.names[:LISTED])}"'
        return ", ".join(vector(each[:LISTED]) for each in vectors[:LISTED])

    def words(self, line: CodeLine) -> str:
        if line.variable == "scores":
            return "each key's fit (@ takes dot products)"
        return super().words(line)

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
