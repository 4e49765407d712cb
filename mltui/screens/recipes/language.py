"""The code of a language model's step."""

from typing import Any

from mltui.machines.language import Language
from mltui.screens.recipes.writer import WriterRecipe
from mltui.text import number, percent
from mltui.why.listing import CodeLine
from mltui.why.values import counted

FUNCTIONS = {"rnn": "rnn", "lstm": "lstm", "attention": "attending"}  # of each kind of memory
REMEMBER = {
    "none": "Remember: with no memory, it has only this letter to go on",
    "rnn": "Remember: stir it into the memory of the letters before",
    "lstm": "Remember: gates choose what the memory keeps, lets in and shows",
    "attention": "Remember: look back at the letters so far",
}
GATES = (
    "The memory is a list, c, and h is what it shows. Weighted sums of the letter and the old h "
    "make the gates and the offer; tanh squashes to ±1."
)
LOOPS = ("rnn", "lstm")  # their lines run for each token, with a column for each example


class LanguageRecipe(WriterRecipe[Language]):
    def title(self) -> str:
        is_recall = self.algorithm.gap is not None
        return "Code that learns to recall the first letter" if is_recall else super().title()

    def shortened(self, text: str) -> str:
        """In recall, the first letter is the one that matters."""
        return (text[0] if self.algorithm.gap is not None else "") + super().shortened(text)

    def lines(self) -> list[CodeLine]:
        """A memory's way back is left shut, like any operation's, and so are a race's rivals."""
        memory = self.algorithm.memory
        shut = {"backward", *FUNCTIONS.values()} - {FUNCTIONS.get(memory)}
        lines = [line for line in super().lines() if line.function not in shut]
        lines = [line for line in lines if not self._clips_a_rival(line)]
        if memory in LOOPS:  # the loop's own h is the same
            return [line for line in lines if (line.function, line.variable) != ("predict", "h")]
        return lines

    def _clips_a_rival(self, line: CodeLine) -> bool:
        """Only a large gradient is clipped, so in a race that line may run for a rival alone."""
        own = self.algorithm.layouts[self.algorithm.memory]
        return line.function == "clipped" and self.given(line).size != own.size

    def parts(self) -> dict[str, str]:
        remember = dict.fromkeys(["show", "h", "query"], REMEMBER[self.algorithm.memory])
        return {"x": self.reading(), **remember, "scores": self.predicting()} | super().parts()

    def notes(self) -> dict[str, str]:
        return super().notes() | ({"Remember": GATES} if self.algorithm.memory == "lstm" else {})

    def place_in(self, flat: Any) -> int:
        """In a race, one memory's gradient is only a part of the array that is updated."""
        own = self.algorithm.layouts[self.algorithm.memory]
        return own.place("b_out", self.answer) if flat.size == own.size else super().place_in(flat)

    def given(self, line: CodeLine) -> Any:
        """In a race a line runs for each memory, and for the chosen one first."""
        return line.values[0]

    def value(self, line: CodeLine) -> str:
        if line.variable == "show":
            gates = zip(line.statement.targets, line.given, strict=True)
            first = (f"{name} {number(float(gate[0, 0]), 2)}" for name, gate in gates)
            return f"e.g. {', '.join(first)}"
        if line.function in LOOPS:
            return counted(line.given[0][:, 0], "number")
        return super().value(line)

    def of_a_prediction(self, variable: str, value: Any) -> str:
        if variable == "scores":
            return self.likeliest(value[0, -1])
        if variable == "shares":
            return self.ranked(value[0, -1], self.read, percent)
        return counted(value[0, -1], "number")
