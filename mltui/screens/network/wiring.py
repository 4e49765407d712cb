"""A network as units and weights, from left to right. Each hidden unit is a map of what it does."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from mltui.glyphs import in_ascii
from mltui.screens.network import maps
from mltui.screens.network.drawing import (
    NUMBER,
    NetworkDrawing,
    UnitBox,
    ink_of_sign,
    share_in_words,
)
from mltui.screens.widgets import fills, strokes
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, clip, columns, fullest, number

TALLEST, IN_A_GRID = 7, 3  # rows for a unit
NARROWEST = 7  # columns for a unit that has wires
LEAST_GAP, ROOM_FOR_NUMBERS = 4, 9  # columns between two layers
LONGEST_NAME = 8
KEY_TO_UNITS = 34  # columns
MOST_WIRES = 64


class Wiring(NetworkDrawing):
    """Each layer is a column of units, or a grid if a column would not hold them."""

    has_numbers = has_coloured_wires = has_arrows = False  # what has been drawn, for the caption

    def _arranged(self) -> list[list[UnitBox]]:
        inputs, *hidden, outputs = self.network.sizes
        width, height = self.canvas.width, self.canvas.height - 1
        names = self.network.samples.x_names[:height]
        name_width = min(max(*map(columns, names), 4 if self.values else 1), LONGEST_NAME)
        first = _column(inputs, name_width + 2, height, 1)
        longest = max(columns(self._output_name(n)) for n in range(min(outputs, height)))
        output_width = 10 if self.network.squared else min(max(longest, 5), LONGEST_NAME + 1)
        last = _column(outputs, output_width, height, TALLEST)
        spare = width - first[0].width - last[0].width - LEAST_GAP * (len(hidden) + 1)
        blocks = [first, *(_block(units, spare // len(hidden), height) for units in hidden), last]
        widths = [_span(block)[1] for block in blocks]
        gap = (width - sum(widths)) // (len(blocks) - 1)
        return [
            [box._replace(x=box.x + sum(widths[:k]) + k * gap, y=box.y + 1) for box in block]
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
                share, (left, right) = f"{len(boxes)} of {size:,}", _span(boxes)
                words = fullest(right - left + 2, f"{share} units", share)
            elif k == 0:
                words = "inputs"
            elif boxes is self.boxes[-1]:
                words = "outputs"
            else:
                words = f"h{k}" if len(self.boxes) > 4 else "hidden units"
            self.canvas.centre(sum(_span(boxes)) // 2, 0, words, Ink.FAINT)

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
            beside = with_maps and _in_one_column(boxes)
            self._draw_name(box.x + box.width if beside else box.x, box.y, k, n)

    def _output_name(self, n: int) -> str:
        network = self.network
        return network.outputs[n] if network.squared else maps.class_name(network, n)

    def _draw_output(self, n: int, tile: Canvas) -> None:
        network = self.network
        if network.squared:
            tile.fill(0, 0, tile.width, tile.height, fills.NOTHING)
            tile.line(0, 0, network.outputs[n], Ink.STRONG)
            self._draw_value(tile, len(self.boxes) - 1, n)
            return
        tile.fill(0, 0, tile.width, tile.height, maps.fill_of(n))
        lines = [(maps.letter_of(n), Ink.STRONG), (self._output_name(n), Ink.PLAIN)]
        if tile.height < (3 if self.values else 2):
            lines = [(f"{maps.letter_of(n)} {network.classes[n]}", Ink.STRONG)]
        if self.values:
            lines.append((share_in_words(self.values[-1][n]), Ink.HERE))
        for y, (words, ink) in enumerate(lines, max((tile.height - len(lines)) // 2, 0)):
            tile.centre(tile.width // 2, y, clip(words, tile.width), ink)

    def draw_weights(self, with_numbers: bool) -> None:
        for k, (sources, ends) in enumerate(pairwise(self.boxes), 1):
            left, right = _span(sources)[1], ends[0].x
            gap = self.canvas.part(left, 0, right - left)
            if _reachable(sources) and _reachable(ends) and len(sources) * len(ends) <= MOST_WIRES:
                # The more wires there are, the more room they need to be told apart.
                roomy = gap.width >= max(ROOM_FOR_NUMBERS, NUMBER + len(sources) * len(ends))
                numbered = with_numbers and roomy and _in_one_column(ends)
                if k > 1 and self.mapped and gap.width >= ROOM_FOR_NUMBERS:  # clear of their labels
                    gap = gap.part(2, 0)
                self._draw_wires(gap, k, numbered and len(sources) <= ends[0].height)
            else:
                gap.put(0, gap.height // 2, "═" * (gap.width - 1) + "►", Ink.FAINT)
                self.has_arrows = True
                if gap.width >= len(name := f" W{k} "):  # or it would run into the units beside it
                    gap.centre(gap.width // 2, gap.height // 2 - 1, name, Ink.FAINT)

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
            # Blue and orange are the classes' colours, so a wire has one only if it has no number.
            gap.stamp(wire, Ink.FAINT if numbered else ink_of_sign(W[n, m]))
            if numbered:
                self._draw_weight(self.canvas.part(0, y), end.x - 1, k, n, m)
        self.has_numbers |= numbered
        self.has_coloured_wires |= not numbered

    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        network, x = self.network, 0
        if with_maps and self.mapped and network.hidden:
            full = f"A box maps what a unit gives ({maps.axes_in_words(network)}):"
            has_room = canvas.width >= columns(full) + KEY_TO_UNITS
            x = canvas.put(x, 0, full if has_room else "unit maps:", Ink.FAINT) + 1
            x = fills.draw_swatches(canvas, x, 0, *maps.unit_key(network.activation))
        elif self.example:
            x = canvas.put(x, 0, f"Units show {self.example.name}.", Ink.FAINT) + 2
        if self.has_coloured_wires and not Charset.shades:
            words = [("weights ", Ink.FAINT), ("over 0  ", Ink.STEP), ("under 0", Ink.NEGATIVE)]
        elif self.has_numbers:
            words = [("each wire has a weight", Ink.FAINT)]
        else:
            words = [("W: weights", Ink.FAINT)] if self.has_arrows else []
        if x + sum(len(each) for each, _ in words) <= canvas.width:
            for each, ink in words:
                x = canvas.put(x, 0, each, ink)


def _span(boxes: list[UnitBox]) -> tuple[int, int]:
    """The first column of a layer, and the one after its last."""
    return boxes[0].x, max(box.x + box.width for box in boxes)


def _in_one_column(boxes: list[UnitBox]) -> bool:
    return len({box.x for box in boxes}) == 1


def _reachable(boxes: list[UnitBox]) -> bool:
    """Whether each unit has a row of its own, along which wires can reach it."""
    return len({box.middle for box in boxes}) == len(boxes)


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
