"""An addition in binary columns, and one of its columns as five gates."""

from collections.abc import Sequence

from mltui.machines.layer.binary import Adder, place_values
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.wires import Corners, draw_wires
from mltui.text import Charset

COLUMN_ROWS, GATE_ROWS = 7, 10  # the least that each picture needs
MARGIN = 10  # columns for the numbers in decimal
OPEN_COLUMN_ROWS = 9  # with these, the rows of bits have gaps between them
GATE_WIDTH, CIRCUIT_WIDTH = 5, 76
FEW_BITS = 8  # a row of more leaves no room to spread them out
DROPPED = "the last carry is dropped"


def draw_columns(canvas: Canvas, adders: Sequence[Adder], a: int, b: int, chosen: int) -> None:
    """a + b as at school, with the units on the right. `chosen` counts from 0."""
    size = min((canvas.width - MARGIN) // len(adders), 12)
    canvas = canvas.part((canvas.width - MARGIN - size * len(adders)) // 2, 0)
    carry_row, a_row, b_row = (2, 3, 5) if canvas.height >= OPEN_COLUMN_ROWS else (1, 2, 3)
    sum_row = b_row + 2
    names = {0: "worth", carry_row: "carries"}
    names |= {a_row: str(a), b_row: f"+ {b}", sum_row: f"= {a + b}"}
    for y, name in names.items():
        canvas.put(0, y, name.rjust(MARGIN - 2), Ink.STRONG if y >= a_row else Ink.FAINT)
    canvas.put(0, b_row + 1, "─" * (MARGIN + size * len(adders) - 1), Ink.FAINT)
    for place, (adder, worth) in enumerate(zip(adders, place_values(len(adders)), strict=True)):
        left = MARGIN + size * (len(adders) - 1 - place)
        column = canvas.part(left, 0, size)
        middle, ink = (size - 1) // 2, Ink.HERE if place == chosen else Ink.FAINT
        # The leftmost worth is the longest. It may use the margin, to keep clear of the next.
        start = min(middle - len(str(worth)) // 2, size - 1 - len(str(worth)))
        canvas.put(left + start, 0, str(worth), ink)
        if adder.carry_in:
            column.put(middle, carry_row, "1", Ink.STEP)
        else:  # if the row were empty, its name would seem to belong to the next
            column.put(middle, carry_row, "0", Ink.FAINT)
        for y, bit in (a_row, adder.a), (b_row, adder.b), (sum_row, adder.digit):
            if not Charset.shades:  # a shade each side of a digit would look like two marks
                column.fill(0, y, size - 1, 1, fills.BLUE[1] if bit else fills.NOTHING)
            column.put(middle, y, str(bit), Ink.STRONG if bit else Ink.FAINT)
        if place == chosen:
            column.put(middle, sum_row + 1, "▲", Ink.HERE)
    if adders[-1].carry_out and size * (len(adders) - 1 - chosen) + MARGIN > len(DROPPED):
        canvas.put(0, sum_row + 1, DROPPED, Ink.FAINT)


def draw_bits(canvas: Canvas, adders: Sequence[Adder], a: int, b: int, chosen: int) -> int:
    """a over b in two rows, with the chosen column in brackets. Returns the column after them."""
    size = max(len(str(a)), len(str(b)), 3)  # at least, so that the bits seldom move
    canvas.put(0, 0, f"first  {a:{size}} is")
    left = canvas.put(0, 1, f"second {b:{size}} is") + 1
    pitch = 3 if len(adders) <= FEW_BITS else 2  # 3 keeps the brackets off their neighbours
    for place, adder in enumerate(adders):
        x = left + 1 + pitch * (len(adders) - 1 - place)
        for y, bit in enumerate((adder.a, adder.b)):
            if place == chosen:
                canvas.put(x - 1, y, f"[{bit}]", Ink.HERE)
            else:
                canvas.put(x, y, str(bit))
    return left + 1 + pitch * len(adders)


def draw_gates(canvas: Canvas, adder: Adder) -> None:
    """A full adder. A wire that carries a 1 is lit, and each wire has its bit written on it.

    Where two wires feed the same two gates, one starts inside the other's fork, so none cross.
    """
    gap = min(max((canvas.width - CIRCUIT_WIDTH) // 4, 0), 8)
    canvas = canvas.part(max(canvas.width - CIRCUIT_WIDTH - 4 * gap, 0) // 2, 0)
    a_fork, b_fork, first = 9, 21, 24 + gap
    differ_fork = first + GATE_WIDTH + 5 + gap
    carry_fork = differ_fork + 14
    second = carry_fork + 3 + gap
    third = second + GATE_WIDTH + 5 + gap
    end = third + GATE_WIDTH + 1

    def forked(x: int, y: int, fork: int, rows: tuple[int, int], gate: int) -> list[Corners]:
        return [[(x, y), (fork, y), (fork, row), (gate - 1, row)] for row in rows]

    nets: list[tuple[int, list[Corners]]] = [  # each bit, with the wires that carry it
        (adder.a, forked(a_fork - 1, 4, a_fork, (0, 9), first)),
        (adder.b, forked(b_fork - 1, 4, b_fork, (2, 7), first)),
        (adder.differ, forked(first + GATE_WIDTH, 1, differ_fork, (1, 7), second)),
        (adder.carry_in, forked(carry_fork - 1, 4, carry_fork, (3, 5), second)),
        (adder.both, [[(first + GATE_WIDTH, 8), (third - 1, 8)]]),
        (adder.passed_on, [[(second + GATE_WIDTH, 6), (third - 1, 6)]]),
        (adder.digit, [[(second + GATE_WIDTH, 2), (end, 2)]]),
        (adder.carry_out, [[(third + GATE_WIDTH, 7), (end, 7)]]),
    ]
    for bit, wires in nets:
        draw_wires(canvas, wires, Ink.STEP if bit else Ink.FAINT)
    gates = ("XOR", first, 1), ("AND", first, 8), ("XOR", second, 2), ("AND", second, 6)
    for name, x, y in *gates, ("OR", third, 7):
        canvas.fill(x, y - 1, GATE_WIDTH, 3, fills.GROUND)
        canvas.put(x + 1, y, name, Ink.STRONG)
    for x, y, bit in (first, 1, adder.differ), (first, 8, adder.both), (second, 6, adder.passed_on):
        canvas.put(x + GATE_WIDTH + 1, y, f" {bit} ", Ink.STEP if bit else Ink.PLAIN)
    given = {
        a_fork: f"first {adder.a}",
        b_fork: f"second {adder.b}",
        carry_fork: f"carry in {adder.carry_in}",
    }
    for fork, words in given.items():
        canvas.put(fork - 2 - len(words), 4, words, Ink.STRONG)
    canvas.put(end, 2, f"► write {adder.digit}", Ink.HERE)
    canvas.put(end, 7, f"► carry {adder.carry_out}", Ink.HERE)
    if not Charset.shades:  # with no colour, the wires look alike
        canvas.put(second, GATE_ROWS - 1, "blue wires hold a 1", Ink.STEP)
