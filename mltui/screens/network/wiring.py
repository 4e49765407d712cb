"""A network as units and weights, from left to right. Each hidden unit is a map of what it does."""

import math
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mltui.glyphs import in_ascii
from mltui.machines.network import Network
from mltui.machines.training import Training
from mltui.screens.network import maps
from mltui.screens.widgets import fills, strokes
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, clip, columns, entry_name, number

TALLEST, IN_A_GRID = 7, 3  # rows for a unit
NARROWEST = 7  # columns for a unit that has wires
LEAST_GAP, ROOM_FOR_NUMBERS = 2, 9  # columns between two layers
LONGEST_NAME = 8
MOST_WIRES, MOST_SLANTING = 64, 4  # more slanting wires than this cannot be told apart
BRANCH = 6  # columns for a wire that leaves a trunk, with its number


class UnitBox(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def middle(self) -> int:
        return self.y + (self.height - 1) // 2


class Wiring:
    """Where every unit goes on a canvas, and the layers of the drawing.

    `example` is a row in the table's own units. Given one, each unit shows its value there,
    and the inputs are headed by its `name`.
    """

    def __init__(
        self,
        canvas: Canvas,
        network: Network,
        state: Training,
        example: np.ndarray | None,
        name: str,
    ) -> None:
        self.network, self.state, self.example = network, state, example
        self.weights = network.layout.named(state.weights)
        self.exact = len(network.samples.y) == 1  # a worked example is checked digit by digit
        self.mapped = network.sizes[0] <= 2 and not self.exact
        self.inputs_heading = "inputs" if self.mapped or self.exact else name
        self.has_bare_numbers = False  # whether it has written weights that nothing names
        self.has_coloured_wires = False
        self.values = []
        if example is not None:
            *hidden, last = network.layers_at(state, example[None])
            self.values = [example, *(layer.h[0] for layer in hidden), network.answers(last.h)[0]]
        self.smooth = not (Charset.shades or Charset.ascii)  # a row can be split in two
        self.boxes = self._arranged(canvas)

    def _arranged(self, canvas: Canvas) -> list[list[UnitBox]]:
        inputs, *hidden, outputs = self.network.sizes
        # The hidden units take the headings' row if that lets each have a gap under it.
        needed = IN_A_GRID * max(hidden, default=0)
        self.cramped = canvas.height - 1 < needed <= canvas.height + 1
        self.headings, self.canvas = canvas.part(0, 0, height=1), canvas
        width, height = canvas.width, canvas.height - 1
        names = self.network.samples.x_names[:height]
        name_width = min(max(*map(columns, names), 4 if self.values else 1), LONGEST_NAME)
        first = _column(inputs, name_width + 2, height, 1)
        longest = max(columns(self._output_name(n)) for n in range(min(outputs, height)))
        output_width = 10 if self.network.squared else min(max(longest, 5), LONGEST_NAME + 1)
        last = _column(outputs, output_width, height, TALLEST)
        spare = width - first[0].width - last[0].width - LEAST_GAP * (len(hidden) + 1)
        top, rows = (0, needed) if self.cramped else (1, height)
        middle = [_lowered(_block(units, spare // len(hidden), rows), top) for units in hidden]
        blocks = [_lowered(first, 1), *middle, _lowered(last, 1)]
        widths = [_span(block)[1] for block in blocks]
        gap = (width - sum(widths)) // (len(blocks) - 1)
        return [
            [box._replace(x=box.x + sum(widths[:k]) + k * gap) for box in block]
            for k, block in enumerate(blocks)
        ]

    def draw_units(self, with_maps: bool) -> None:
        self._draw_headings()
        for n, box in enumerate(self.boxes[0]):
            name = clip(self.network.samples.x_names[n], box.width - 2)
            self.canvas.put(box.width - 2 - columns(name), box.y, f"{name} ●", Ink.STRONG)
            if self.values and self.canvas.height >= 2 * len(self.boxes[0]) + 1:
                self.canvas.part(0, 0, box.width).right(box.y + 1, number(self.values[0][n], 3))
        for k in range(1, len(self.boxes) - 1):
            self._draw_hidden(k, with_maps and self.mapped)
        for n, box in enumerate(self.boxes[-1]):
            self._draw_output(n, self.canvas.part(*box))

    def _draw_headings(self) -> None:
        for k, (boxes, size) in enumerate(zip(self.boxes, self.network.sizes, strict=True)):
            if len(boxes) < size:
                words = f"{len(boxes)} of {size:,}"
            elif k == 0:
                words = self.inputs_heading
            elif boxes is self.boxes[-1]:
                words = "outputs"
            else:
                words = f"h{k}" if len(self.boxes) > 4 else "hidden units"
            if boxes[0].y:
                self.headings.centre(sum(_span(boxes)) // 2, 0, words, Ink.FAINT)

    def draw_captions(self, canvas: Canvas) -> int:
        """Name from below the columns that have no heading. Returns the column after the last."""
        left, right = _span(self.boxes[1])
        canvas.put(left - len("weights") - 2, 0, "weights", Ink.FAINT)
        canvas.centre((left + right) // 2, 0, "units", Ink.FAINT)
        return canvas.put(right + 2, 0, "weights", Ink.FAINT)

    def _draw_hidden(self, k: int, with_maps: bool) -> None:
        boxes, height = self.boxes[k], self.boxes[k][0].height
        outlined = height == 2 and not self.smooth  # with no row to spare, corners part them
        # The last half row is left empty to part each unit from the next, or else the last row.
        whole = boxes[-1].y + height <= self.canvas.height
        halves = 2 * height - (0 if outlined else 1 if self.smooth and whole else 2)
        pictures = self._pictures(k, with_maps, max(halves, 2))
        for n, box in enumerate(boxes):
            tile = self.canvas.part(*box)
            self._draw_unit(tile, k, n, pictures[n])
            if self._is_off(k, n):
                continue
            if outlined:
                for x, corners in (0, "/\\"), (box.width - 1, "\\/"):
                    tile.part(x, 0, 1).clear()
                    tile.stamp(((x, y, corner) for y, corner in enumerate(corners)), Ink.STRONG)
            # Beside its map if it can be, but not where it would run into a weight.
            beside = with_maps and _in_one_column(boxes) and not self.cramped
            self._draw_number(box.x + box.width if beside else box.x, box.y, k, n)

    def _pictures(self, k: int, with_maps: bool, halves: int) -> list[list[list[Fill | None]]]:
        """Each unit's fills, so many half rows tall: its map, or else the colour of its value."""
        width, rows = self.boxes[k][0].width, halves if self.smooth else halves // 2
        if with_maps and self.mapped:
            pictures = maps.unit_maps(self.network, self.state, width, rows)[k - 1]
            return [maps.unit_fills(picture, self.network.activation) for picture in pictures]
        values = self.values[k] if self.values else np.zeros(self.network.sizes[k])
        return [[[fills.signed(value)] * width] * rows for value in values[: len(self.boxes[k])]]

    def _draw_unit(self, tile: Canvas, k: int, n: int, picture: list[list[Fill | None]]) -> None:
        if self._is_off(k, n):
            tile.put(0, (tile.height - 1) // 2, f"{self._number(k, n)} off", Ink.HERE)
            return
        tile.paint([*picture, [None] * tile.width], halves=self.smooth)
        self._draw_value(tile, k, n)

    def _draw_number(self, x: int, y: int, k: int, n: int) -> None:
        end = self.canvas.put(x, y, str(self._number(k, n)), Ink.STRONG)
        self.canvas.part(x, y, end - x, 1).tag(about=_names_of_unit(k, n + 1))

    def _output_name(self, n: int) -> str:
        network = self.network
        return network.outputs[n] if network.squared else maps.class_name(network, n)

    def _number(self, k: int, n: int) -> int:
        """What --off calls a hidden unit."""
        return sum(self.network.hidden[: k - 1]) + n + 1

    def _draw_output(self, n: int, tile: Canvas) -> None:
        network = self.network
        if network.squared:
            tile.fill(0, 0, tile.width, tile.height, fills.NOTHING)
            tile.line(0, 0, network.outputs[n], Ink.STRONG)
            self._draw_value(tile, len(self.boxes) - 1, n)
            return
        tile.fill(0, 0, tile.width, tile.height, fills.of_class(n))
        lines = [(maps.letter_of(n), Ink.STRONG), (self._output_name(n), Ink.PLAIN)]
        if tile.height < (3 if self.values else 2):
            lines = [(f"{maps.letter_of(n)} {network.classes[n]}", Ink.STRONG)]
        if self.values:
            lines.append((share_in_words(self.values[-1][n]), Ink.HERE))
        for y, (words, ink) in enumerate(lines, max((tile.height - len(lines)) // 2, 0)):
            tile.centre(tile.width // 2, y, clip(words, tile.width), ink)

    def _draw_value(self, tile: Canvas, k: int, n: int) -> None:
        """What a unit gives for the example and, where it has no map to hide, its bias."""
        y = tile.height // 2
        if self.values and tile.height >= 2 and tile.width >= 5:
            value = _written(self.values[k][n], 4 if self.exact else 2)
            tile.centre(tile.width // 2, y, value, Ink.HERE)
        if tile.height >= 4 and (self.exact or k == len(self.boxes) - 1):
            bias = _written(self.weights[f"b{k}"][n], 2)
            name = "bias" if len(bias) + 5 <= tile.width else "b"
            tile.centre(tile.width // 2, y + 1, f"{name} {bias}")

    def draw_weights(self, with_numbers: bool) -> None:
        for k, (sources, ends) in enumerate(pairwise(self.boxes), 1):
            left, right = _span(sources)[1], ends[0].x
            gap = self.canvas.part(left, 0, right - left)
            if self._has_trunks(k):
                self._draw_trunks(gap, k, with_numbers)
            elif (
                _reachable(sources) and _reachable(ends) and len(sources) * len(ends) <= MOST_WIRES
            ):
                numbered = with_numbers and gap.width >= ROOM_FOR_NUMBERS and _in_one_column(ends)
                if k > 1 and self.mapped and gap.width >= ROOM_FOR_NUMBERS:  # clear of their labels
                    gap = gap.part(2, 0)
                self._draw_wires(gap, k, numbered and len(sources) <= ends[0].height)
            else:
                gap.put(0, gap.height // 2, "═" * (gap.width - 1) + "►", Ink.FAINT)
                if gap.width >= len(name := f" W{k} "):  # or it would run into the units beside it
                    gap.centre(gap.width // 2, gap.height // 2 - 1, name, Ink.FAINT)

    def _has_trunks(self, k: int) -> bool:
        """Whether slanting wires would be a tangle, and there is room to run them squarely."""
        sources, ends = self.boxes[k - 1], self.boxes[k]
        few, many = sorted([sources, ends], key=len)
        tangled = len(few) * len(many) > MOST_SLANTING or many[0].height == 2
        tangled = tangled and not self.exact  # its long numbers would not fit on a branch
        room = ends[0].x - _span(sources)[1] > BRANCH + 2 * len(few) + 2
        return tangled and room and _in_one_column(many) and len(few) <= many[0].height

    def _draw_trunks(self, gap: Canvas, k: int, numbered: bool) -> None:
        """Each unit of the smaller layer has a trunk, with a branch to each unit of the larger."""
        W, spreads = self.weights[f"W{k}"], len(self.boxes[k - 1]) <= len(self.boxes[k])
        few, many = (k - 1, k) if spreads else (k, k - 1)
        size = len(self.boxes[few])
        root, tip = (0, gap.width - 1) if spreads else (gap.width - 1, 2)
        left = gap.width - BRANCH if spreads else 2
        for i, owner in enumerate(self.boxes[few]):
            trunk = left - 2 * (size - i) if spreads else left + BRANCH + 2 * (size - i) - 1
            rows = {
                j: box.y + (box.height - size) // 2 + i
                for j, box in enumerate(self.boxes[many])
                if not (self._is_off(few, i) or self._is_off(many, j))
            }
            stem = [(root, owner.middle), (trunk, owner.middle)]
            draw_wires(gap, ([*stem, (trunk, y), (tip, y)] for y in rows.values()), Ink.FAINT)
            for j, y in rows.items():
                n, m = (j, i) if spreads else (i, j)
                gap.put(left, y, "─" * BRANCH, self._wire_ink(W[n, m], numbered))
                if numbered:
                    gap.put(left, y, " ")  # the wire would read as a minus sign
                    self._draw_weight(gap.part(left, y, BRANCH), k, n, m)
                    if letter := self._letter_of(few, i):  # trunks cross, so each branch is named
                        x, words = (
                            (left - 1, letter) if spreads else (left + BRANCH - 1, f" {letter}")
                        )
                        gap.put(x, y, words, Ink.STRONG)

    def _letter_of(self, k: int, n: int) -> str:
        """The one letter that an input or a class goes by, if it has one."""
        if k == 0:
            name = self.network.samples.x_names[n]
            return name if len(name) == columns(name) == 1 else ""
        return maps.letter_of(n) if k == len(self.boxes) - 1 and not self.network.squared else ""

    def _wire_ink(self, weight: float, numbered: bool) -> Ink:
        """Blue and orange are the classes' colours, so a wire has one only if it has no number."""
        if numbered:
            return Ink.FAINT
        self.has_coloured_wires = True
        return Ink.STEP if weight > 0 else Ink.NEGATIVE

    def _draw_weight(self, canvas: Canvas, k: int, n: int, m: int) -> None:
        """A weight's number, one column in from the right."""
        W, chosen = self.weights[f"W{k}"], self.network.followed == (k, n + 1, m + 1)
        text = _written(W[n, m], 4 if self.exact else 1, "+")
        name = entry_name(f"W{k}", W.shape, n, m)
        label = canvas.part(canvas.width - 1 - len(text), 0, len(text), 1)
        label.put(0, 0, text, Ink.HERE_CHOSEN if chosen else Ink.PLAIN)
        label.tag(name, about=f".*{re.escape(name)}")
        self.has_bare_numbers = True

    def _draw_wires(self, gap: Canvas, k: int, numbered: bool) -> None:
        """The strongest go on top. A wire from or to a unit that is off is not drawn."""
        W, places = self.weights[f"W{k}"], 4 if self.exact else 1
        wires = [
            (abs(W[n, m]), n, m)
            for n in range(len(self.boxes[k]))
            for m in range(len(self.boxes[k - 1]))
            if not (self._is_off(k, n) or self._is_off(k - 1, m))
        ]
        length = gap.width - (places + 4 if numbered else 0)
        for _, n, m in sorted(wires):
            end, sources = self.boxes[k][n], self.boxes[k - 1]
            y = end.y + (end.height - len(sources)) // 2 + m if numbered else end.middle
            wire = _wire(sources[m].middle, y, length, gap.height)
            if Charset.blocks:  # so many lines of half blocks would merge
                wire = tuple((column, row, in_ascii(dots)) for column, row, dots in wire)
            gap.stamp(wire, self._wire_ink(W[n, m], numbered))
            if numbered:
                self._draw_weight(gap.part(0, y), k, n, m)

    def _is_off(self, k: int, n: int) -> bool:
        return 0 < k < len(self.boxes) - 1 and self._number(k, n) in self.network.off


def _names_of_unit(layer: int, unit: int) -> str:
    """Its sum and its activation for any example, its own weights, and the gradients of those."""
    return rf"(.*[∂_])?([hz]{layer}\[(\d+,)?{unit}\]|[Wb]{layer}\[{unit}[,\]])"


def _span(boxes: list[UnitBox]) -> tuple[int, int]:
    """The first column of a layer, and the one after its last."""
    return boxes[0].x, max(box.x + box.width for box in boxes)


def _in_one_column(boxes: list[UnitBox]) -> bool:
    return len({box.x for box in boxes}) == 1


def _reachable(boxes: list[UnitBox]) -> bool:
    """Whether each unit has a row of its own, along which wires can reach it."""
    return len({box.middle for box in boxes}) == len(boxes)


def _lowered(boxes: list[UnitBox], rows: int) -> list[UnitBox]:
    return [box._replace(y=box.y + rows) for box in boxes]


def _column(units: int, width: int, height: int, tallest: int) -> list[UnitBox]:
    """Units spread evenly down the page, as many as fit, with a row between where there is room."""
    units = min(units, height)
    pitch = height // units
    tall = min(max(pitch - 1, 1), tallest)
    top = (height - units * pitch + pitch - tall) // 2
    return [UnitBox(0, top + n * pitch, width, tall) for n in range(units)]


def _block(units: int, room: int, height: int) -> list[UnitBox]:
    """A hidden layer: one column of maps if they fit, or else a grid."""
    if 2 * units <= height:
        pitch = height // units
        tall = min(pitch, TALLEST)
        top = (height - units * pitch + pitch - tall) // 2
        width = max(min(max(2 * tall - 1, NARROWEST + (2 if tall == 2 else 0)), room), 1)
        return [UnitBox(0, top + n * pitch, width, tall) for n in range(units)]
    for tall in range(TALLEST, IN_A_GRID - 1, -1):
        down = max(height // tall, 1)
        if math.ceil(units / down) * 2 * tall <= room + 1:
            break
    across = math.ceil(units / down)
    down = math.ceil(units / across)  # so that the last column is as full as can be
    pitch, top = min(max((room - 3) // across, 5), 2 * tall + 1), (height - down * tall) // 2
    drawn = min(units, down * max((room + 1) // pitch, 1))
    return [
        UnitBox(n // down * pitch, top + n % down * tall, pitch - 1, tall) for n in range(drawn)
    ]


@lru_cache(maxsize=256)
def _wire(start: int, end: int, width: int, height: int) -> tuple[strokes.Mark, ...]:
    rows = 1 - np.array([start, end]) / max(height - 1, 1)
    return strokes.line(np.array([0.0, 1.0]), rows, max(width, 1), height)


def _written(value: float, places: int, sign: str = "") -> str:
    return f"{value:{sign}z.{places}f}" if abs(value) < 9.95 else number(value, 2)


def share_in_words(odds: float) -> str:
    return f"{odds:.0%}" if math.isfinite(odds) else "?"
