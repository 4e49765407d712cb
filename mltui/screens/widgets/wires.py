"""Wires that run across and down a canvas, with the right corner wherever they turn or branch."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from mltui.screens.widgets.canvas import Canvas, Ink

Corners = Sequence[tuple[int, int]]  # the columns and rows at which a wire starts, turns and ends

# Each shape, by the sides of its cell that a wire leaves through: down, left, right and up.
SHAPES = {
    "l": "─", "r": "─", "lr": "─", "d": "│", "u": "│", "du": "│", "dr": "┌", "dl": "┐", "ru": "└",
    "lu": "┘", "dru": "├", "dlu": "┤", "dlr": "┬", "lru": "┴", "dlru": "┼",
}  # fmt: skip


def draw_wires(canvas: Canvas, wires: Iterable[Corners], ink: Ink) -> None:
    """These wires join wherever they meet. Those of a later call pass over them without joining."""
    sides: dict[tuple[int, int], set[str]] = defaultdict(set)
    for wire in wires:
        for start, end in pairwise(wire):
            (left, top), (right, bottom) = sorted([start, end])
            if 0 <= top < canvas.height:
                for x in range(max(left, -1), min(right, canvas.width)):
                    sides[x, top].add("r")
                    sides[x + 1, top].add("l")
            if 0 <= left < canvas.width:
                for y in range(max(top, -1), min(bottom, canvas.height)):
                    sides[left, y].add("d")
                    sides[left, y + 1].add("u")
    canvas.stamp(((x, y, SHAPES["".join(sorted(way))]) for (x, y), way in sides.items()), ink)
