"""The code of attention. One query goes down it a stage a step, and several go a query a step."""

from collections.abc import Sequence

import numpy as np

from mltui.machines.attention import Attention
from mltui.screens.recipes.base import TO_COME, Recipe
from mltui.text import clip, number, vector
from mltui.why.listing import CodeLine
from mltui.why.values import FEW, counted, written

LISTED = 100  # more than a heading has room for
NEWEST = 4  # scores that are sure to fit beside their line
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
        lookup = self.algorithm
        if line.variable == "scores":
            return "each key's fit (@ takes dot products)"
        if line.variable == "shift":
            return "0, unless a score is too big for exp"
        if "divisor" in line.statement.code:
            times = f" × √{len(lookup.keys[0])}" if lookup.scale else ""
            return f"divided by {number(lookup.divisor)} (temperature{times})"
        return super().words(line)

    def value(self, line: CodeLine) -> str:
        lookup = self.algorithm
        entries = np.atleast_2d(line.given[0])[lookup.asking(self.step)]
        if not lookup.several:
            if self._order(STAGES[line.variable]) > self._order(lookup.stages[self.step - 1]):
                return TO_COME
            if self.step < len(lookup.keys):
                return self._so_far(entries)
        if line.variable in ("shift", "total", "output"):
            return written(entries)
        if lookup.named and line.variable == "weights":
            return "most: " + self._by_key(entries, np.argsort(-entries, kind="stable").tolist())
        if lookup.named:
            return self._by_key(entries, range(len(entries)))
        text = counted(entries, "key") if entries.size > FEW else written(entries)
        return text.replace("overflow", "-∞")

    def _so_far(self, scores: np.ndarray) -> str:
        """The scores come a key a step, and the newest must be seen."""
        newest = range(max(self.step - NEWEST, 0), self.step)
        earlier = "…, " if newest.start else ""
        return f"{self.step} of {len(scores)} keys so far: {earlier}{self._by_key(scores, newest)}"

    def _by_key(self, entries: np.ndarray, keys: Sequence[int]) -> str:
        """Each number follows its key's word, if that has one."""
        lookup, texts = self.algorithm, []
        for key in keys[:LISTED]:
            text = number(entries[key], 2 if lookup.named else 4).replace("overflow", "-∞")
            texts.append(f"{clip(lookup.names[key], 12)} {text}" if lookup.named else text)
        return ", ".join([*texts, "…"] if len(keys) > LISTED else texts)

    def just_ran(self, line: CodeLine) -> bool:
        return STAGES.get(line.variable) == self.algorithm.stages[self.step - 1]

    def _order(self, stage: str) -> int:
        return list(STAGES.values()).index(stage)
