"""One node's step written out: its value, or its gradient and the nudge that checks it."""

import numpy as np

from mltui.machines.backprop import algorithm, endings
from mltui.machines.backprop.algorithm import Use, Vertex
from mltui.machines.backprop.model import Sweep, Sweeps
from mltui.machines.formula import Formula, put
from mltui.machines.terms import dot
from mltui.machines.working import Equation, Line
from mltui.text import clip, number

FEW = 3  # up to this many local slopes get an equation each


def introduce(sweeps: Sweeps) -> list[Line]:
    L = sweeps.graph[-1].name
    return [
        Line("forward", "work out each node's value from its inputs, left to right"),
        Line("back", f"a node's gradient, ∂{L}/∂node, is how fast {L} grows as that node grows"),
        Line("nudge", f"check it: add {number(sweeps.h)} to the node, and see how far {L} moves"),
    ]


def in_names(sweeps: Sweeps, node: Vertex, formula: Formula) -> str:
    """One of a node's formulas, with the names of its inputs for u and v."""
    return formula.written({"uv"[side]: sweeps.graph[n].name for side, n in enumerate(node.inputs)})


def _equation(
    sweeps: Sweeps, state: Sweep, name: str, result: float, node: Vertex, formula: Formula
) -> Equation:
    filled = formula.at(*(state.values[place] for place in node.inputs))
    meaning = "" if formula is node.operation else "how fast a node grows with one of its inputs"
    return Equation(name, result, filled, in_names(sweeps, node, formula), meaning=meaning)


@np.errstate(all="ignore")
def explain(sweeps: Sweeps, after: Sweep) -> list[Line]:
    graph, (place, backwards) = sweeps.graph, sweeps.visits[after.step - 1]
    node, L = graph[place], graph[-1].name
    if not backwards:
        assert node.operation, "a variable's value is given"
        value = _equation(sweeps, after, node.name, after.values[place], node, node.operation)
        return [Line("forward", value)]
    name, uses = f"∂{L}/∂{node.name}", algorithm.uses_of(graph, place)
    if not uses:
        return [Line("back", Equation(name, after.gradients[place])), _nudge(sweeps, after, place)]

    users = [graph[use.user] for use in uses]
    slopes = np.array([algorithm.local_slope(graph, use, after.values) for use in uses])
    # A slope along one use is not the slope along the node, so each of several uses has a number.
    used = [f"{node.name}#{n + 1}" for n in range(len(uses))] if uses[1:] else [node.name]
    names = [f"∂{user.name}/∂{each}" for user, each in zip(users, used, strict=True)]
    local = [
        _equation(sweeps, after, each, slope, user, user.slopes[use.side])
        for each, use, user, slope in zip(names, uses, users, slopes, strict=True)
    ]
    symbols = " + ".join(f"∂{L}/∂{u.name}·{each}" for u, each in zip(users, names, strict=True))
    working = dot(np.array([after.gradients[use.user] for use in uses]), slopes)
    return [
        Line("local", *(local if len(uses) <= FEW else [Equation("slopes", slopes)])),
        Line("back", Equation(name, after.gradients[place], working, symbols)),
        _nudge(sweeps, after, place),
    ]


def _nudge(sweeps: Sweeps, state: Sweep, place: int) -> Line:
    name, L, h = clip(sweeps.graph[place].name, 8), sweeps.graph[-1].name, sweeps.h
    nudged = algorithm.nudged(sweeps.graph, place, state.values, h)  # the result, after the nudge
    moved = nudged - state.values[-1]
    slope = moved / h  # how far the result moved, over the size of the nudge
    return Line(
        "nudge",
        f"{name} + {number(h)} moves {clip(L, 8)} by {number(moved)}",
        Equation("", slope, put("{}/{}", moved, h)),
    )


@np.errstate(all="ignore")
def remark(sweeps: Sweeps, after: Sweep) -> str:
    graph, (place, backwards) = sweeps.graph, sweeps.visits[after.step - 1]
    name, L = clip(graph[place].name, 20), clip(graph[-1].name, 20)
    uses = algorithm.uses_of(graph, place)
    if not backwards and uses:
        return f"The value of {name} is kept, since the way back will need it."
    if not backwards:
        return "That is the value of the whole formula. Now, how much is each node to blame for it?"
    if not uses:
        return f"The way back starts at 1, since {L} moves by exactly as much as {L} does."
    if not endings.nudging_agrees(sweeps, after, place):
        return f"A nudge does not bear this out: {L} may have a corner or an edge here."
    if len(uses) > 1:
        times = "twice (#1, #2)" if len(uses) == 2 else f"{len(uses)} times"
        return f"{name} is used {times}, so its gradient sums what each use hands back."
    return _rule(sweeps, after, uses[0])


def _rule(sweeps: Sweeps, state: Sweep, use: Use) -> str:
    """What an operation does to the gradient that passes back through it."""
    user = sweeps.graph[use.user]
    slope = algorithm.local_slope(sweeps.graph, use, state.values)
    assert user.operation, "only an operation uses a value"
    match user.operation.nodes[-1].op:
        case "+":
            return "A sum hands its gradient to both sides unchanged."
        case "-" if slope < 0:
            return "A subtraction hands its second number the gradient with the sign turned over."
        case "-":
            return "A subtraction hands its first number the gradient unchanged."
        case "*":
            return "A product hands each side the gradient times the other side."
    if slope == 0:
        return f"{clip(user.name, 20)} is flat here, so no gradient gets past it."
    return f"The gradient is multiplied by the operation's own slope here, {number(slope)}."
