"""Backpropagation: how much the result L of a formula changes with every value inside it.

    forwards     a node's value = its operation, done on the values of its inputs
    backwards    ∂L/∂L = 1
                 ∂L/∂node = Σ ∂L/∂user · ∂user/∂node, over each operation that uses the node

The last line is the chain rule. ∂user/∂node is the local slope, which one operation can work out
by itself: for u·v, the slope along u is v. Going backwards, every user's gradient is known by the
time that it is needed, so one sweep finds them all.
"""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any, NamedTuple

from mltui.machines.formula import Formula


class Vertex(NamedTuple):
    """A node of the graph: a variable, or one operation on earlier nodes."""

    name: str
    inputs: tuple[int, ...] = ()  # the places of those nodes in the graph
    operation: Formula | None = None  # its value, from theirs
    slopes: tuple[Formula, ...] = ()  # its local slope along each of them
    sign: str = ""  # how the operation is written on a drawing


class Use(NamedTuple):
    user: int  # the place of the node that uses a value
    side: int  # which of that node's inputs the value is


Graph = Sequence[Vertex]  # each node comes after its inputs, and the last is L
NodeValues = Sequence[Any]  # one for each node, or None where it is not known yet


def forward(node: Vertex, values: NodeValues) -> Any:
    assert node.operation, "a variable's value is given"
    inputs = [values[place] for place in node.inputs]
    value = evaluate(node.operation, inputs)  # the operation, done on its inputs
    return value


def evaluate(formula: Formula, inputs: list[Any]) -> Any:
    return formula.evaluate(*inputs)[-1]


def backward(graph: Graph, place: int, values: NodeValues, gradients: NodeValues) -> Any:
    """The gradient of one node, collected from each of its uses."""
    if place == len(graph) - 1:
        gradient = 1.0  # the result grows exactly as fast as itself
        return gradient
    shares = []
    for use in uses_of(graph, place):
        slope = local_slope(graph, use, values)  # how fast a node grows with one of its inputs
        handed_back = gradients[use.user]  # how fast the result grows with this value
        share = handed_back * slope  # the chain rule: the two rates, multiplied
        shares.append(share)
    gradient = added_up(shares)  # how fast the result grows with this value
    return gradient


def added_up(shares: list[Any]) -> Any:
    """Unlike `sum`, this puts no 0 in front, which would show when a student asks why."""
    return reduce(add, shares)


def uses_of(graph: Graph, place: int) -> list[Use]:
    return [
        Use(user, side)
        for user, node in enumerate(graph)
        for side, used in enumerate(node.inputs)
        if used == place
    ]


def local_slope(graph: Graph, use: Use, values: NodeValues) -> Any:
    user = graph[use.user]
    inputs = [values[place] for place in user.inputs]
    return evaluate(user.slopes[use.side], inputs)


def nudged(graph: Graph, place: int, values: NodeValues, h: float) -> Any:
    """L, if one node's value were larger by h. It checks a gradient with no calculus at all."""
    moved = list(values)
    moved[place] = values[place] + h
    for later in range(place + 1, len(graph)):
        if graph[later].inputs:
            moved[later] = forward(graph[later], moved)
    return moved[-1]
