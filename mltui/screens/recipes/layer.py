"""The code of a layer, whose results fill in a row of the matrix at a time."""

import numpy as np

from mltui.machines.layer import LinearLayer
from mltui.screens.recipes.base import TO_COME, Recipe
from mltui.screens.widgets.code import Given
from mltui.text import clip
from mltui.why.listing import CodeLine
from mltui.why.values import FEW, counted, written

BENDS = {
    "none": "z as it is, since there is no bend",
    "tanh": "z, squashed to within ±1 by tanh",
    "sigmoid": "z, squashed to within 0 and 1 by sigmoid",
    "relu": "z, with negatives made 0 by relu",
}


class LinearLayerRecipe(Recipe[LinearLayer]):
    def works_on(self) -> Given | None:
        """The code that merges two layers leaves no room for a matrix."""
        if self.algorithm.w2 and self.algorithm.bend == "none":
            return None
        (W, b), x = self.algorithm.layers[0], written(np.array(self.algorithm.x))
        rows = [
            f"{clip(written(row), 26)}, b = {written(add)}" for row, add in zip(W, b, strict=True)
        ]
        return Given(
            f"x = {clip(x, 34)} meets these rows of W, each with its b", rows, [self.step - 1]
        )

    def lines(self) -> list[CodeLine]:
        return sorted(super().lines(), key=lambda line: line.function == "merged")

    def parts(self) -> dict[str, str]:
        if not self.algorithm.w2:
            return {"y": "Multiply: each row of the matrix W makes one entry of y"}
        return {
            "z": "First layer: each row of the matrix W makes one entry of h",
            "y": "Second layer: each row of W2 makes one entry of y",
            "W3": "Merge: one layer that does the work of both",
        }

    def notes(self) -> dict[str, str]:
        first = "First layer" if self.algorithm.w2 else "Multiply"
        return {first: "In Python, @ multiplies by a matrix."}

    def words(self, line: CodeLine) -> str:
        if line.variable == "h":
            return BENDS[self.algorithm.bend]
        return super().words(line).replace("one row", "each row").replace("that row's", "its")

    def value(self, line: CodeLine) -> str:
        entries = line.given[0]
        if line.function == "merged":
            return super().value(line) if self.just_ran(line) else TO_COME
        rows = sum(each.layer == self._layer(line) for each in self.algorithm.sums[: self.step])
        if not rows:
            return TO_COME
        if rows == len(entries):
            return counted(entries, "row") if rows > FEW else written(entries)
        so_far = ", ".join(map(written, entries[: min(rows, FEW)])) + (", …" if rows > FEW else "")
        return f"{rows} of {len(entries)} rows so far: {so_far}"

    def just_ran(self, line: CodeLine) -> bool:
        if self.step > len(self.algorithm.sums):
            return line.function == "merged"
        layer = self.algorithm.sums[self.step - 1].layer
        return line.function != "merged" and self._layer(line) == layer

    def _layer(self, line: CodeLine) -> int:
        return 1 if self.algorithm.w2 and line.variable == "y" else 0
