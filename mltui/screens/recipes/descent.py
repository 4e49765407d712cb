"""The code of a step downhill."""

from mltui.machines.descent import Descent
from mltui.screens.recipes.learner import UPDATE, LearnerRecipe
from mltui.why.listing import CodeLine


class DescentRecipe(LearnerRecipe[Descent]):
    def parts(self) -> dict[str, str]:
        names = " and ".join(self.algorithm.ground.names)
        update = f'Update: move {names}, which this code calls the "weights"'
        opening = [variable for variable, part in super().parts().items() if part == UPDATE]
        measure = dict.fromkeys(["height", "gradient"], "Measure: feel the ground underfoot")
        return measure | dict.fromkeys(opening, update)

    def words(self, line: CodeLine) -> str:
        return "the new place" if line.variable == "weights" else super().words(line)
