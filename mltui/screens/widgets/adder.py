"""An addition in binary columns, and one of its columns as five gates."""

from collections.abc import Sequence

from mltui.machines.layer.binary import Adder, place_values
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.wires import Corners, draw_wires

COLUMN_ROWS, GATE_ROWS = 7, 11  # the least that each picture needs
MARGIN = 10  # columns for the numbers in decimal
GATE_WIDTH = 5


def draw_columns(canvas: Canvas, adders: Sequence[Adder], a: int, b: int, chosen: int) -> None:
    """a + b as at school, with the units on the right. `chosen` counts from 0."""
    size = min((canvas.width - MARGIN) // len(adders), 12)
    pitch = 2 if canvas.height >= 2 * COLUMN_ROWS - 3 else 1
    canvas = canvas.part((canvas.width - MARGIN - size * len(adders)) // 2, 0)
    carry_row, a_row, b_row = pitch, 2 * pitch, 3 * pitch
    sum_row = b_row + 2
    names = {0: "worth", carry_row: "carry", a_row: str(a), b_row: f"+ {b}", sum_row: f"= {a + b}"}
    for y, name in names.items():
        canvas.put(0, y, name.rjust(MARGIN - 2), Ink.STRONG if y >= a_row else Ink.FAINT)
    canvas.put(0, b_row + 1, "─" * (MARGIN + size * len(adders) - 1), Ink.FAINT)
    for place, (adder, worth) in enumerate(zip(adders, place_values(len(adders)), strict=True)):
        column = canvas.part(MARGIN + size * (len(adders) - 1 - place), 0, size)
        middle, ink = (size - 1) // 2, Ink.HERE if place == chosen else Ink.FAINT
        column.centre(middle, 0, str(worth), ink)
        if adder.carry_in:
            column.put(middle, carry_row, "1", Ink.STEP)
        for y, bit in (a_row, adder.a), (b_row, adder.b), (sum_row, adder.digit):
            column.fill(0, y, size - 1, 1, fills.BLUE[1] if bit else fills.NOTHING)
            column.centre(middle, y, f" {bit} ", Ink.STRONG if bit else Ink.FAINT)
        if place == chosen:
            column.put(middle, sum_row + 1, "▲", Ink.HERE)


def draw_gates(canvas: Canvas, adder: Adder) -> None:
    """A full adder. A wire that carries a 1 is lit, and each wire has its bit written on it."""
    gap = min(max((canvas.width - 52) // 3, 2), 14)
    canvas = canvas.part(max(canvas.width - 52 - 3 * gap, 0) // 2, 0)
    start, first = 11, 16 + gap
    second = first + GATE_WIDTH + 5 + gap
    third = second + GATE_WIDTH + 3 + gap
    end, fork, carry_fork = third + GATE_WIDTH + 1, second - 5, second - 3
    after_first, after_second = first + GATE_WIDTH, second + GATE_WIDTH

    def to_gate(x: int, y: int, turn: int, row: int, gate: int) -> Corners:
        return [(x, y), (turn, y), (turn, row), (gate - 1, row)]

    # Each bit, with the wires that carry it. A later one passes over an earlier one.
    nets: list[tuple[int, list[Corners]]] = [
        (adder.a, [to_gate(start, 0, start + 3, row, first) for row in (0, 8)]),
        (adder.b, [to_gate(start, 2, start + 1, row, first) for row in (2, 10)]),
        (adder.differ, [to_gate(after_first, 1, fork, row, second) for row in (1, 5)]),
        (adder.carry_in, [to_gate(start, 4, carry_fork, row, second) for row in (3, 7)]),
        (adder.both, [[(after_first, 9), (third - 1, 9)]]),
        (adder.passed_on, [to_gate(after_second, 6, third - 2, 7, third)]),
        (adder.digit, [[(after_second, 2), (end, 2)]]),
        (adder.carry_out, [[(third + GATE_WIDTH, 8), (end, 8)]]),
    ]
    for bit, wires in nets:
        draw_wires(canvas, wires, Ink.STEP if bit else Ink.FAINT)
    gates = [
        ("XOR", first, 1, adder.differ),
        ("AND", first, 9, adder.both),
        ("XOR", second, 2, adder.digit),
        ("AND", second, 6, adder.passed_on),
        ("OR", third, 8, adder.carry_out),
    ]
    for name, x, y, bit in gates:
        canvas.fill(x, y - 1, GATE_WIDTH, 3, fills.BLUE[1] if bit else fills.GROUND)
        canvas.put(x, y, f" {name:<4}", Ink.STRONG)
        canvas.put(x + GATE_WIDTH + 1, y, str(bit), Ink.STEP if bit else Ink.PLAIN)
    given = ("first", 0, adder.a), ("second", 2, adder.b), ("carry in", 4, adder.carry_in)
    for name, y, bit in given:
        canvas.put(0, y, f"{name} {bit}".rjust(start - 1), Ink.STRONG)
    canvas.put(end, 2, f"► write {adder.digit}", Ink.HERE)
    canvas.put(end, 8, f"► carry {adder.carry_out}", Ink.HERE)
