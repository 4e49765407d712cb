"""The code of a transformer's step."""

from typing import Any

from mltui.machines.transformer import Transformer
from mltui.screens.recipes.writer import WriterRecipe
from mltui.text import number, percent
from mltui.why.values import counted

HANDED_ON = "The output of the last block is now called x."


class TransformerRecipe(WriterRecipe[Transformer]):
    back = 1

    def title(self) -> str:
        return (
            "Code that learns to sort, letter by letter" if self.algorithm.sort else super().title()
        )

    def reading(self) -> str:
        return super().reading() + (" (list→sorted so far)" if self.algorithm.sort else "")

    def parts(self) -> dict[str, str]:
        heads, layers = self.algorithm.heads, self.algorithm.layers
        seen = f"the {self.unit}s so far" if self.algorithm.mask else f"later {self.unit}s too"
        attend = f"Attend: it looks at {seen}"
        if heads > 1:
            attend += f', {heads} times over ("heads")'
        if layers > 1:
            attend += f", in block {layers} of {layers}"
        return {
            "embedding": self.reading(),
            "normed": attend,
            "renormed": "Think: a wide layer, of many small units, works on what it found",
            "h": self.predicting(),
        } | super().parts()

    def notes(self) -> dict[str, str]:
        attend = (
            f"Each {self.unit} makes a query (a question), a key (a label) and a value (a "
            "message). The messages whose labels fit the question count most."
        )
        think = (
            "Each unit adds up those numbers with weights of its own, and fires if the sum is "
            f"over 0. The units that fire are turned back into a list, to add to the {self.unit}'s."
        )
        return super().notes() | {"Attend": attend, "Think": think, "Predict": HANDED_ON}

    def of_a_prediction(self, variable: str, value: Any) -> str:
        at = len(self.read) - 1
        if variable == "eta_now":
            return ""
        if variable == "position":
            return counted(value[at], "number")
        if variable == "logits":
            return self.likeliest(value[0, at])
        if variable in ("scores", "attention"):
            tokens = self.read if self.algorithm.mask else self.sequence
            write = percent if variable == "attention" else lambda score: number(score, 2)
            head = "head 1: " if self.algorithm.heads > 1 else ""
            return head + self.ranked(value[0, 0, at, : len(tokens)], tokens, write)
        if variable == "hidden":
            units = value[0, at]
            return f"{(units > 0).sum()} of {len(units)} fire, up to {number(units.max(), 2)}"
        entries = value[0, ..., at, :]
        if entries.ndim == 2 and len(entries) > 1:
            return f"{len(entries)} heads of {counted(entries[0], 'number')}"
        return counted(entries, "number")
