"""The code of a Turing machine's step. The code numbers the symbols, and this names them again."""

from mltui.machines.turing import Turing
from mltui.machines.turing.working import contents
from mltui.screens.recipes.base import Recipe
from mltui.why.listing import CodeLine

WAYS = {-1: "move left", 0: "stay", 1: "move right"}


class TuringRecipe(Recipe[Turing]):
    def value(self, line: CodeLine) -> str:
        table, [value] = self.algorithm.table, line.given
        match line.variable:
            case "symbol":
                return table.called(value)
            case "rule":
                return (
                    f"write {table.called(value.write)}, {WAYS[value.move]}, to {value.next_state}"
                )
            case "tape":
                return f"the tape {contents(table, value, 16)}"
            case "head":
                return f"cell {value}"
        return f"state {value}"
