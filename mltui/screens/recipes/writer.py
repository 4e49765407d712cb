"""What the code of the two models of text has in common. Its values are those of one token."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

import numpy as np

from mltui.engine.machine import Machine
from mltui.machines.texts.working import followed
from mltui.machines.texts.writer import Writer
from mltui.screens.recipes.learner import LearnerRecipe
from mltui.text import clip, number
from mltui.why.listing import CodeLine
from mltui.why.values import FEW

W = TypeVar("W", bound=Writer)
RECENT = "The step goes by M, the slope's mean over recent steps, not by this one."
QUOTED = 32  # characters of the text that is being read


class WriterRecipe(LearnerRecipe[W]):
    left_out: ClassVar[tuple[str, ...]] = ("size", "m", "s", "M", "S")  # the working has the means
    symbol = "that weight"
    back: ClassVar[int] = 0  # how far before the last answer the working's own is

    def __init__(self, machine: Machine[Any]) -> None:
        super().__init__(machine)
        batch = self.algorithm.batch_at(self.step - 1)
        self.sequence = batch.tokens[0]
        _, self.read, self.answer = followed(batch, self.back)

    @property
    def unit(self) -> str:
        return "word" if self.algorithm.task.in_words else "letter"

    def place_in(self, flat: Any) -> int:
        return self.algorithm.bias_place(self.answer)

    def title(self) -> str:
        return f"Code that learns to guess the next {self.unit}"

    def reading(self) -> str:
        """The first heading, which says whose values these are."""
        task = self.algorithm.task
        text = task.decode(self.read).removeprefix("¶").lstrip() or "¶"
        if len(text) >= QUOTED:
            text = self.shortened(text)
        return f'Read: take in {self.name(self.read[-1])}, the last {self.unit} of "{text}"'

    def shortened(self, text: str) -> str:
        return "…" + (text[-QUOTED:].partition(" ")[2] or text[-QUOTED:])

    def predicting(self) -> str:
        answer = self.name(self.answer)
        return f"Predict: score each {self.unit} as the next. The right answer is {answer}"

    def notes(self) -> dict[str, str]:
        read = f"Each {self.unit} becomes learned numbers (E), to be mixed into the guess."
        measure = (
            f"Follow one weight: the one that is added to the score of {self.name(self.answer)}."
        )
        notes = {"Read": read, "Measure": measure}
        return notes | ({"Update": RECENT} if self.algorithm.rule.name == "adam" else {})

    def words(self, line: CodeLine) -> str:
        return super().words(line).replace("token", self.unit)

    def name(self, token: int) -> str:
        name = self.algorithm.task.name(token)
        return {" ": "space", "¶": "the end"}.get(name, f'"{clip(name, 12)}"')

    def ranked(self, values: np.ndarray, tokens: Any, write: Callable[[float], str]) -> str:
        """The largest of some values, each after the token that it is for."""
        order = np.argsort(-values, kind="stable")
        best = [f"{self.name(tokens[n])} {write(float(values[n]))}" for n in order[:FEW]]
        return ", ".join([*best, "…"] if len(order) > FEW else best)

    def likeliest(self, scores: np.ndarray) -> str:
        return "best: " + self.ranked(scores, range(len(scores)), lambda score: number(score, 2))
