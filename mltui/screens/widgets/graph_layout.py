"""Where the nodes and wires of a formula's graph go, with the variables left and the result right.

Every use of a variable has a lane, and an operation sits halfway between its inputs. A variable
that is used once stands next to its user. One that is shared stands at the far left, and a wire
runs from it to each of its other lanes.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from mltui.screens.widgets.wires import Corners

Edge = tuple[int, int]  # a node, and which of its inputs


class GraphLayout(NamedTuple):
    places: dict[int, tuple[int, int]]  # the first column of each node, and the row of its wires
    wires: dict[Edge, Corners]
    width: int
    height: int


def lay_out(
    inputs: Sequence[Sequence[int]], widths: Sequence[int], pitch: int, gap: int
) -> GraphLayout:
    """Each node follows its inputs. Lanes are `pitch` rows apart, and nodes `gap` columns."""
    root, used = len(inputs) - 1, Counter(node for each in inputs for node in each)
    shared = [node for node, times in used.items() if times > 1]
    lanes = {edge: 1 + pitch * lane for lane, edge in enumerate(_uses_of_variables(inputs))}

    rows: dict[int, int] = {}
    for (user, side), row in lanes.items():
        rows.setdefault(inputs[user][side], row)
    for node, each in enumerate(inputs):
        if each:
            feeds = [lanes.get((node, side), rows[source]) for side, source in enumerate(each)]
            rows[node] = (feeds[0] + feeds[-1]) // 2

    lefts = {root: 0}
    for node in reversed(range(len(inputs))):
        for source in inputs[node]:
            lefts[source] = lefts[node] - gap - widths[source]
    if shared:
        others = min(left for node, left in lefts.items() if node not in shared)
        first_bus = others - gap - 2 * len(shared)
        lefts |= {node: first_bus - 1 - widths[node] for node in shared}
    shift = -min(lefts.values())
    places = {node: (left + shift, rows[node]) for node, left in lefts.items()}

    wires: dict[Edge, Corners] = {}
    for user, each in enumerate(inputs):
        for side, source in enumerate(each):
            (x, y), (end, row) = places[source], places[user]
            start, lane, turn = x + widths[source], lanes.get((user, side), y), end - 2
            bus = start + 1 + 2 * shared.index(source) if source in shared else start
            corners = [(start, y), (bus, y), (bus, lane), (turn, lane), (turn, row), (end - 1, row)]
            wires[user, side] = corners
    return GraphLayout(places, wires, shift + widths[root], max(lanes.values()) + 2)


def is_uncrowded(
    layout: GraphLayout, inputs: Sequence[Sequence[int]], widths: Sequence[int]
) -> bool:
    """Whether each node has its cells to itself, with its gradient below and any name above."""
    cells = [
        (x + across, y + down)
        for node, (x, y) in layout.places.items()
        for across in range(widths[node])
        for down in range(-1 if inputs[node] else 0, 2)
    ]
    pieces = (sorted(piece) for wire in layout.wires.values() for piece in pairwise(wire))
    wired = {
        cell
        for (left, top), (right, bottom) in pieces
        for cell in product(range(left, right + 1), range(top, bottom + 1))
    }
    return len(set(cells) - wired) == len(cells)


def _uses_of_variables(inputs: Sequence[Sequence[int]]) -> list[Edge]:
    """In the order in which they are written in the formula."""
    uses: dict[int, list[Edge]] = {}
    for node, each in enumerate(inputs):
        uses[node] = [
            edge for side, source in enumerate(each) for edge in uses[source] or [(node, side)]
        ]
    return uses[len(inputs) - 1]
