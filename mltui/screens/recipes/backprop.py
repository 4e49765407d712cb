"""The code of one node's step, forwards or backwards, in the names of the nodes."""

from typing import Any

from mltui.engine.machine import Machine
from mltui.machines.backprop import Backprop
from mltui.machines.backprop.algorithm import Vertex, uses_of
from mltui.machines.backprop.working import in_names
from mltui.screens.recipes.base import Recipe
from mltui.text import clip, listing
from mltui.why.listing import CodeLine
from mltui.why.values import written


class BackpropRecipe(Recipe[Backprop]):
    def __init__(self, machine: Machine[Any]) -> None:
        super().__init__(machine)
        graph, visits = self.algorithm.graph, self.algorithm.visits
        place, self.backwards = visits[self.step - 1]
        self.node, self.result = graph[place], clip(graph[-1].name, 8)
        self.users = [graph[use.user] for use in uses_of(graph, place)]

    def lines(self) -> list[CodeLine]:
        """The machine has the lines of every step so far. The first on the way back is L's."""
        if not self.backwards:
            return super().lines()
        back = [line for line in super().lines() if line.function == "backward"]
        return back[1:] if self.users else back[:1]

    def parts(self) -> dict[str, str]:
        if not self.backwards:
            return {"value": f"Forwards: work out {self._made(self.node)}"}
        if not self.users:
            return {"gradient": f"Backwards: start from the result, {self.result}"}
        users = listing(dict.fromkeys(map(self._made, self.users)), 3)
        affects = f"{self.node.name} affects the result, {self.result},"
        return {"slope": f"Backwards: {affects} by way of {users}"}

    def words(self, line: CodeLine) -> str:
        if not (self.backwards and self.users):
            return super().words(line)
        node = clip(self.node.name, 8)
        user = "each of those" if self.users[1:] else clip(self.users[0].name, 8)
        handed_back = f"how fast {self.result} grows as {user} grows"
        if user == self.result:
            handed_back = f"{user} is the result, so its gradient is 1"
        return {
            "slope": f"how fast {user} grows as {node} grows",
            "handed_back": handed_back,
            "gradient": f"so, how fast {self.result} grows as {node} grows",
        }.get(line.variable, super().words(line))

    def value(self, line: CodeLine) -> str:
        """A line in the loop has run once for each use."""
        if line.variable in ("slope", "handed_back", "share"):
            return ", ".join(map(written, line.values[-len(self.users) :]))
        return super().value(line)

    def _made(self, node: Vertex) -> str:
        assert node.operation, "a variable's value is given"
        return f"{node.name} = {in_names(self.algorithm, node, node.operation)}"
