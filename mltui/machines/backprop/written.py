"""The formula as it would be on a board, and the stretch of it that each node stands for."""

from functools import lru_cache
from typing import NamedTuple

from mltui.machines.backprop.algorithm import Vertex
from mltui.machines.formula import printer
from mltui.machines.formula.tree import Node, leaves_first


class Written(NamedTuple):
    text: str
    stretches: list[list[range]]  # of each node, from the left. A variable has one for each use.


@lru_cache(maxsize=4)
def written(graph: tuple[Vertex, ...]) -> Written:
    trees = _trees(graph)
    nodes = leaves_first(trees[-1])
    texts = printer.write_each(nodes, {})
    found: dict[Node, list[range]] = {node: [] for node in nodes}
    found[trees[-1]].append(range(len(texts[trees[-1]])))
    for node in reversed(nodes):
        for side, arg in enumerate(node.args):
            whole, part = texts[node], texts[arg]
            # The last argument is sought from the right, and the first after any function's name.
            after = len(node.op) if node.op.isalpha() else 0
            at = whole.rfind(part) if side == len(node.args) - 1 else whole.find(part, after)
            for outer in found[node]:  # a part that was rewritten is taken to be all that holds it
                inner = outer[at : at + len(part)] if at >= 0 and len(outer) == len(whole) else None
                found[arg].append(inner or outer)
    stretches = [sorted(found[tree], key=lambda each: each.start) for tree in trees]
    return Written(texts[trees[-1]], stretches)


def _trees(graph: tuple[Vertex, ...]) -> list[Node]:
    """Each node as a formula in the variables."""
    trees: list[Node] = []
    for vertex in graph:
        if not vertex.operation:
            trees.append(Node("name", name=vertex.name))
            continue
        inputs = dict(zip("uv", (trees[place] for place in vertex.inputs), strict=False))
        root = vertex.operation.nodes[-1]
        args = tuple(inputs.get(arg.name, arg) for arg in root.args)
        trees.append(Node(root.op, args) if args else inputs["u"])
    return trees
