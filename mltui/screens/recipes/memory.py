"""The code of the four memories, with their values at the word that was just read."""

from mltui.machines.memory import Memory
from mltui.maths.memories import NAMES
from mltui.screens.recipes.base import Recipe
from mltui.text import clip, number, percent
from mltui.why.listing import CodeLine
from mltui.why.values import written

# The other lines set the weights up, or gather the results.
SHOWN = {
    "read": ("latest",),
    "rnn": ("h",),
    "lstm": ("show", "new", "c"),
    "attending": ("shares", "blend"),
    "kept": ("share",),
}
WORDS = {
    "show": "the gates: shares from 0 to 1",
    "new": "the word's offer: its x, squashed",
    "c": "some of the old c, and some of the new",
}


class MemoryRecipe(Recipe[Memory]):
    def title(self) -> str:
        word = clip(self.algorithm.words[self.step - 1], 10)
        return f'Four memories take in word {self.step}, "{word}"'

    def lines(self) -> list[CodeLine]:
        return [line for line in super().lines() if line.variable in SHOWN.get(line.function, ())]

    def parts(self) -> dict[str, str]:
        x, first = written(self.algorithm.x[0, self.step - 1]), clip(self.algorithm.words[0], 16)
        return {
            "latest": f"No memory: keep only the newest word, whose numbers are x = {x}",
            "h": "Running: stir each word into the same three numbers, h",
            "show": "Gates: choose how much of a memory, c, to keep, and how much to let in",
            "shares": "Attention: keep every word, and look back at them",
            "share": f'Compare: change "{first}", and see how much each memory notices',
        }

    def notes(self) -> dict[str, str]:
        return {
            "No memory": "The first is 1 for a name (a capital), and the other two are its meaning."
        }

    def words(self, line: CodeLine) -> str:
        return WORDS.get(line.variable, super().words(line).replace("token", "word"))

    def value(self, line: CodeLine) -> str:
        """Every line reads the whole sentence and its twin, so each has its place for this word."""
        at = self.step - 1
        match line.variable:
            case "latest" | "blend":
                entries = line.values[0][0, at]
            case "h" | "new" | "c":
                entries = line.values[at][:, 0]
            case "show":
                _, keep, let_in = (number(gate[0, 0], 2) for gate in line.values[3 * at :][:3])
                return f"keep {keep}, let_in {let_in}, show unused"
            case "shares":
                shares = zip(line.values[0][0, at], self.algorithm.words[: self.step], strict=False)
                most = sorted(shares, key=lambda pair: -pair[0])[:4]
                named = [f'"{clip(word, 12)}" {percent(share)}' for share, word in most]
                return ", ".join([*named, "…"] if self.step > 4 else named)
            case _:
                kept = list(zip(NAMES.values(), line.values, strict=True))[1:]
                return ", ".join(f"{name} {percent(shares[at])}" for name, shares in kept)
        return "[" + ", ".join(number(entry, 3) for entry in entries) + "]"
