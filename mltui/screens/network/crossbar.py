"""A network with one hidden layer, read from the top down, so that no wire has to slant."""

from mltui.machines.network import Network
from mltui.screens.network import maps
from mltui.screens.network.drawing import (
    NUMBER,
    NetworkDrawing,
    UnitBox,
    ink_of_sign,
    share_in_words,
    written,
)
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.wires import draw_wires
from mltui.text import clip, columns, number

MARGIN = 12  # columns for the names of the inputs and outputs
FRAME = 3  # columns for the sides of a unit's frame, and the gap after it
WIDEST = 17  # columns inside a frame
SHORTEST, TALL_ENOUGH = 2, 5  # rows inside a frame
FIXED_ROWS = 3  # for the heading, and the top and bottom of the frames
WIDEST_GAP = 2  # rows between two wires
LONGEST_NAME = 6


def suits(canvas: Canvas, network: Network) -> bool:
    """Whether there is one hidden layer, and room for it in a row."""
    if len(network.hidden) != 1 or len(network.samples.y) == 1:
        return False
    inputs, units, outputs = network.sizes
    narrowest = 2 * max(inputs, outputs, 2)  # inside a frame, with a gap between its branches
    is_wide_enough = MARGIN + units * (narrowest + FRAME) <= canvas.width + 1
    return is_wide_enough and canvas.height >= inputs + outputs + FIXED_ROWS + SHORTEST


class Crossbar(NetworkDrawing):
    """Each input and output has a wire across the page, with a branch to each unit.

    The weights of one unit are written out, above and below. Where there is room, every weight
    is also on its branch.
    """

    _written_out: int | None = None  # that unit, counted from 0

    def _arranged(self) -> list[list[UnitBox]]:
        inputs, units, outputs = self.network.sizes
        widest = min((self.canvas.width + 1 - MARGIN) // units - FRAME, WIDEST)
        spare = self.canvas.height - inputs - outputs - FIXED_ROWS
        gaps = inputs + outputs + 2  # between the wires, and on each side of the weights
        gap = min(max(spare - 2 - TALL_ENOUGH, 0) // gaps, WIDEST_GAP)
        self.gap = gap = gap if (NUMBER + 1) * max(inputs, outputs) <= widest + FRAME else 0
        branch = 2 * gap + 1 if gap else 0  # rows, with the weight in the middle
        wires = (inputs + outputs - 2) * gap
        tall = min(spare - wires - 2 * branch, max(widest // 2 + 1, TALL_ENOUGH))
        width = min(widest, max(2 * tall + gap, 2 * inputs, 2 * outputs))
        top = 1 + (inputs - 1) * (gap + 1) + branch + 2
        below = top + tall + 1 + branch
        return [
            [UnitBox(0, 1 + n * (gap + 1), MARGIN, 1) for n in range(inputs)],
            [UnitBox(MARGIN + 1 + n * (width + FRAME), top, width, tall) for n in range(units)],
            [UnitBox(0, below + n * (gap + 1), MARGIN, 1) for n in range(outputs)],
        ]

    def draw_units(self, with_maps: bool) -> None:
        canvas, (inputs, units, outputs) = self.canvas, self.boxes
        with_maps = with_maps and self.mapped
        for n, box in enumerate(inputs):
            self._draw_input(n, canvas.part(*box))
        pictures = self._pictures(1, with_maps, 2 * units[0].height)
        for n, box in enumerate(units):
            self._draw_frame(n, box)
            self._draw_unit(canvas.part(*box), 1, n, pictures[n])
            if with_maps and not (self.values or self._is_off(1, n)):
                maps.mark_few(canvas.part(*box), self.network)
        key = canvas.part(0, units[0].y, MARGIN)
        if with_maps:
            entries = maps.unit_key(self.network.activation, "unit ")
            for y, entry in enumerate(entries):
                fills.draw_swatches(key, 0, y, entry)
            if len(entries) < units[0].height:
                key.put(0, len(entries), "on its map", Ink.FAINT)
        elif self.example:
            key.part(0, 0, MARGIN - 1).paragraph(0, f"units, for {self.example.name}", Ink.FAINT)
        for n, box in enumerate(outputs):
            self._draw_output(n, canvas.part(*box))

    def _draw_input(self, n: int, tile: Canvas) -> None:
        room, value = MARGIN - 2, f" {number(self.values[0][n], 2)}" if self.values else ""
        name = clip(self.network.samples.x_names[n], max(room - columns(value), 2)) + value
        if columns(f"input {name}") <= room:
            name = f"input {name}"
        tile.right(0, f"{name} ●", Ink.STRONG)

    def _draw_frame(self, n: int, box: UnitBox) -> None:
        """The outline of a unit, with its number. The ends of its branches are kept."""
        canvas, ink = self.canvas, Ink.HERE if n == self._written_out else Ink.FAINT
        left, right, top, bottom = box.x - 1, box.x + box.width, box.y - 1, box.y + box.height
        outline = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        ends = [(x, y, canvas.at(x, y)) for x in range(left, right) for y in (top, bottom)]
        draw_wires(canvas, [outline], ink)
        canvas.stamp((end for end in ends if end[2] != " "), ink)
        self._draw_name(left, top, 1, n, "#")

    def _draw_output(self, n: int, tile: Canvas) -> None:
        network, room = self.network, MARGIN - 2
        if network.squared:
            value = f" {number(self.values[-1][n], 3)}" if self.values else ""
            name = clip(network.outputs[n], max(room - columns(value), 2))
            tile.right(0, f"{name}{value}  ", Ink.STRONG)
        else:
            name = maps.class_name(network, n).replace(" = ", "=")
            words = share_in_words(self.values[-1][n]) if self.values else clip(name, room - 3)
            maps.draw_class(tile, 0, 0, n, words)
        tile.right(0, "◄", Ink.FAINT)

    def draw_weights(self, with_numbers: bool) -> None:
        inputs, units, outputs = self.boxes
        layer, unit, source = self.network.followed
        if with_numbers:  # the unit that the followed weight leads into, or out of
            self._written_out = max((unit if layer == 1 else source) - 1, 0)
        self._draw_sum()
        self._draw_branches(1, inputs, units[0].y - 1, with_numbers)
        self._draw_branches(2, outputs, units[0].y + units[0].height, with_numbers)

    def _draw_branches(self, k: int, ends: list[UnitBox], edge: int, with_numbers: bool) -> None:
        """The wires from these ends to the top or the bottom `edge` of the units."""
        canvas, least_apart = self.canvas, NUMBER + 1 if self.gap else 2
        branches = {
            (unit, i): x
            for unit, box in enumerate(self.boxes[1])
            if not self._is_off(1, unit)
            for i, x in enumerate(_branches(box, len(ends), least_apart))
        }
        # A wire that is nearer to the units goes under the branches of those that are further off.
        for i in sorted(range(len(ends)), key=lambda i: abs(ends[i].y - edge)):
            own = [x for (_, end), x in branches.items() if end == i]
            wires = ([(MARGIN, ends[i].y), (x, ends[i].y), (x, edge)] for x in own)
            draw_wires(canvas, wires, Ink.FAINT)
        canvas.stamp(((x, edge, "▼" if k == 1 else "┬") for x in branches.values()), Ink.FAINT)
        if not self.gap:
            return
        y = edge - self.gap - 1 if k == 1 else edge + self.gap + 1
        canvas.put(0, y, "weights", Ink.FAINT)
        for (unit, i), x in branches.items():
            n, m = (unit, i) if k == 1 else (i, unit)
            if with_numbers:
                self._draw_weight(canvas.part(0, y), x + 2, k, n, m)
            else:
                weight = self.weights[f"W{k}"][n, m]
                canvas.put(x, y, "+" if weight > 0 else "-", ink_of_sign(weight))

    def _draw_sum(self) -> None:
        """What one unit does with its inputs, along the top row."""
        row, network, unit = self.canvas, self.network, self._written_out
        if unit is None:
            row.line(0, 0, "Each unit adds up input × weight. A wire has a weight.")
            return
        x = row.put(0, 0, f"Unit #{unit + 1}", Ink.HERE)
        x = row.put(x, 0, " adds up")
        for m, name in enumerate(network.samples.x_names):
            x = self._write_weight(row, x + 1, 1, unit, m)
            x = row.put(x, 0, f"·{clip(name, LONGEST_NAME)}")
        bias = written(self.weights["b1"][unit], 1, "+")
        row.line(x + 1, 0, bias + ("." if network.activation == "none" else ", and bends it."))
        if x + 1 >= row.width:
            row.right(0, " …")

    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        """What becomes of that unit's result."""
        network, unit = self.network, self._written_out
        if unit is None or self._is_off(1, unit):
            x = canvas.put(0, 0, "Each output adds up unit × weight.")
        else:
            x = canvas.put(canvas.put(0, 0, f"#{unit + 1}", Ink.HERE), 0, " sends")
            for n in range(network.sizes[-1]):
                x = self._write_weight(canvas, canvas.put(x, 0, ", " if n else " "), 2, n, unit)
                output = network.outputs[n] if network.squared else maps.letter_of(n)
                x = canvas.put(
                    x, 0, f"{'' if n else ' times that'} to {clip(output, LONGEST_NAME)}"
                )
            x = canvas.put(x, 0, ".")
        notes = [] if network.squared else ["Largest wins."]
        if with_maps and self.mapped:
            notes.append(f"A box maps its unit: {maps.axes_in_words(network)}.")
        for note in notes:
            if x + 1 + columns(note) <= canvas.width:
                x = canvas.put(x + 1, 0, note)


def _branches(box: UnitBox, count: int, least_apart: int) -> range:
    """The columns at which so many wires meet a unit's top or bottom."""
    apart = max(box.width // max(count, 2), least_apart)
    first = box.x + (box.width - apart * (count - 1)) // 2
    return range(first, first + apart * count, apart)
