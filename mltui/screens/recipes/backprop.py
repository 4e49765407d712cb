"""The code of one node's step, forwards or backwards, in the names of the nodes."""

from typing import Any

from mltui.engine.machine import Machine
from mltui.machines.backprop import Backprop
from mltui.machines.backprop.algorithm import Vertex, uses_of
from mltui.machines.backprop.working import in_names
from mltui.screens.recipes.base import Recipe
from mltui.screens.widgets.code import Given
from mltui.text import clip, listing
from mltui.why.listing import CodeLine
from mltui.why.values import written


class BackpropRecipe(Recipe[Backprop]):
    def __init__(self, machine: Machine[Any]) -> None:
        super().__init__(machine)
        graph, visits = self.algorithm.graph, self.algorithm.visits
        self.place, self.backwards = visits[self.step - 1]
        self.node, self.result = graph[self.place], clip(graph[-1].name, 8)
        self.users = [graph[use.user] for use in uses_of(graph, self.place)]

    def works_on(self) -> Given:
        graph, variables = self.algorithm.graph, len(self.algorithm.variables)
        formula = f"{self.result} = {self.algorithm.f.rpartition('=')[2].strip()}"
        nodes = [clip(self._made(node), 34) for node in graph[variables:]]
        return Given(f"{clip(formula, 56)}, split into nodes", nodes, [self.place - variables])

    def lines(self) -> list[CodeLine]:
        """The machine has the lines of every step so far. The first on the way back is L's."""
        if not self.backwards:
            return super().lines()
        back = [line for line in super().lines() if line.function == "backward"]
        return back[1:] if self.users else back[:1]

    def parts(self) -> dict[str, str]:
        if not self.backwards:
            return {"value": f"Forwards: work out the node {self._made(self.node)}"}
        if not self.users:
            return {"gradient": f"Backwards: start from the result, {self.result}"}
        users = listing(dict.fromkeys(map(self._made, self.users)), 3)
        whose = "its users" if len({user.name for user in self.users}) > 1 else "its user"
        return {"slope": f"Backwards: {self.node.name} affects {self.result} via {whose}, {users}"}

    def words(self, line: CodeLine) -> str:
        node = clip(self.node.name, 8)
        if not self.backwards:
            inputs = dict.fromkeys(clip(self.algorithm.graph[n].name, 8) for n in self.node.inputs)
            return f"the value of {node}, from {' and '.join(inputs)}"
        if not self.users:
            return super().words(line)
        user = "each user" if self.users[1:] else clip(self.users[0].name, 8)
        handed_back = f"how fast {self.result} grows as {user} grows"
        if user == self.result:
            handed_back = f"{user} is the result, so its gradient is 1"
        return {
            "slope": f"how fast {user} grows as {node} grows",
            "handed_back": handed_back,
            "gradient": f"so, how fast {self.result} grows as {node} grows",
            "share": "the chain rule: multiply the two rates",
        }.get(line.variable, super().words(line))

    def value(self, line: CodeLine) -> str:
        """A line in the loop has run once for each use."""
        if line.variable in ("slope", "handed_back", "share"):
            if not self.users[1:]:
                return written(line.values[-1])
            uses = zip(line.values[-len(self.users) :], self.users, strict=True)
            return ", ".join(f"{written(each)} for {clip(user.name, 8)}" for each, user in uses)
        return super().value(line)

    def _made(self, node: Vertex) -> str:
        assert node.operation, "a variable's value is given"
        return f"{node.name} = {in_names(self.algorithm, node, node.operation)}"
