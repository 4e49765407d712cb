"""One node of a formula's graph, between the nodes that it comes from and those it goes into."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.wires import draw_wires
from mltui.text import clip, columns

CARD_ROWS = 3  # its name, its value and its gradient
WIDEST = 32  # columns for a card and the wires that leave it
WIRE = 8


class Side(NamedTuple):
    title: str
    places: Sequence[int]
    nothing: str  # what is said in place of cards, if there are none
    lit: bool  # whether the step's numbers came from here


def draw_stretches(canvas: Canvas, text: str, stretches: Sequence[range], name: str) -> None:
    """A formula, with a node's stretches of it lit and named below. A long one is cut to them."""
    first = stretches[0]
    if columns(text[: first.stop + 2]) > canvas.width and first.start > canvas.width // 3:
        cut = first.start - canvas.width // 3
        text = "…" + text[cut + 1 :]
        stretches = [range(each.start - cut, each.stop - cut) for each in stretches]
    visible = clip(text, canvas.width)
    canvas.put(0, 0, visible, Ink.STRONG)
    for stretch in (each for each in stretches if each.start < len(visible)):
        left = columns(visible[: stretch.start])
        size = canvas.put(left, 0, visible[stretch.start : stretch.stop], Ink.HERE) - left
        if text[stretch.start : stretch.stop] == name:
            canvas.put(left, 1, "▲", Ink.HERE)
            continue
        canvas.put(left, 1, "└" + "─" * (size - 2) + "┘", Ink.HERE)
        if size >= columns(name) + 2:
            canvas.centre(left + size // 2, 1, name, Ink.HERE)
        else:
            canvas.put(left + size + 1, 1, name, Ink.HERE)


def draw_neighbours(
    canvas: Canvas, place: int, inputs: Side, users: Side, draw_card: Callable[[Canvas, int], int]
) -> None:
    """`draw_card` returns the column at which a wire can leave its card."""
    pitch = min((canvas.width + WIRE) // 3, WIDEST)
    canvas = canvas.part((canvas.width + WIRE - 3 * pitch) // 2, 0)
    middle = max((min(canvas.height, 4 * CARD_ROWS) - CARD_ROWS + 1) // 2, 1) + 1

    def card(column: int, row: int, place: int) -> int:
        room = canvas.part(column * pitch, row - 1, pitch - WIRE, CARD_ROWS)
        return column * pitch + draw_card(room, place)

    canvas.put(pitch, 0, "this node", Ink.FAINT)
    leaves = card(1, middle, place)
    for column, side in (0, inputs), (2, users):
        rows = _rows(len(side.places), middle, canvas.height)
        part = f" ({len(rows)} of {len(side.places)})" if len(rows) < len(side.places) else ""
        canvas.put(column * pitch, 0, side.title + part, Ink.FAINT)
        if not rows:
            canvas.part(column * pitch, middle, pitch - WIRE).paragraph(0, side.nothing, Ink.FAINT)
            continue
        end, wires = max(column, 1) * pitch - 2, []
        for row, each in zip(rows, side.places, strict=False):
            start = card(column, row, each)
            (x, y), last = ((leaves, middle), row) if column else ((start, row), middle)
            wires.append([(x, y), (end - 3, y), (end - 3, last), (end, last)])
        draw_wires(canvas, wires, Ink.STEP if side.lit else Ink.FAINT)
        if side.lit:
            canvas.put(leaves if column else end, middle, "◄" if column else "►", Ink.STEP)


def _rows(cards: int, middle: int, height: int) -> range:
    """The rows of the wires of as many cards as fit under a title, spread about the middle."""
    cards = min(cards, max((height - 1) // CARD_ROWS, 1))
    pitch = CARD_ROWS + 1 if cards * (CARD_ROWS + 1) <= height else CARD_ROWS
    first = max(middle - pitch * (cards - 1) // 2, 2)
    return range(first, first + pitch * cards, pitch)
