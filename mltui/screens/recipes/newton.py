"""The code of a step of Newton's method."""

from mltui.machines.newton import Newton
from mltui.screens.recipes.base import Recipe
from mltui.why.listing import CodeLine


class NewtonRecipe(Recipe[Newton]):
    def value(self, line: CodeLine) -> str:
        """The words for x end in a number, which a bare value would run into."""
        return f"{line.variable} = {super().value(line)}"
