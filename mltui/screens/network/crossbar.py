"""A network with one hidden layer, read from the top down, so that no wire has to slant."""

from mltui.machines.network import Network
from mltui.screens.network import maps
from mltui.screens.network.drawing import (
    NUMBER,
    NetworkDrawing,
    UnitBox,
    ink_of_sign,
    share_in_words,
)
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, clip, columns, number

MARGIN = 12  # columns for the names of the inputs and outputs
FRAME = 3  # columns for the sides of a unit's frame, and the gap after it
NARROWEST, WIDEST = 4, 17  # columns inside a frame
SHORTEST, TALL_ENOUGH = 2, 5  # rows inside a frame
FIXED_ROWS = 3  # for the heading, and the top and bottom of the frames
WIDEST_GAP = 2  # rows between two wires
UNITS_ADD = "Each unit adds up input × weight."
UNITS_BEND = "Each unit adds up input × weight, adds its bias, and bends the sum."
LIT = " is the w below"
OUTPUTS_ADD = "Each output adds up unit × weight."

Places = dict[tuple[int, int], tuple[int, int]]  # a weight's column and row, by its unit and wire


def suits(canvas: Canvas, network: Network) -> bool:
    """Whether there is one hidden layer, and room for it in a row."""
    if len(network.hidden) != 1 or len(network.samples.y) == 1:
        return False
    inputs, units, outputs = network.sizes
    is_wide_enough = MARGIN + units * (NARROWEST + FRAME) <= canvas.width + 1
    return is_wide_enough and canvas.height >= inputs + outputs + FIXED_ROWS + SHORTEST


class Crossbar(NetworkDrawing):
    """Each input and output has a wire across the page, with a weight for each unit.

    A branch joins that wire to each unit. Where branches would leave no room for the numbers,
    each weight is written on the wire itself, in its unit's column.
    """

    has_branches = False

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
        width = min(widest, max(2 * tall + gap - 1, len("unit 1") + 1))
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
            self._draw_frame(n, box, with_axes=with_maps and not self._is_off(1, n))
            self._draw_unit(canvas.part(*box), 1, n, pictures[n])
            if with_maps and not (self.values or self._is_off(1, n)):
                maps.mark_few(canvas.part(*box), self.network)
        key = canvas.part(0, units[0].y, MARGIN)
        if with_maps:
            entries = maps.unit_key(self.network.activation, "unit ")
            for y, entry in enumerate(entries):
                fills.draw_swatches(key, 0, y, entry)
            if len(entries) < units[0].height - 1:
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

    def _draw_frame(self, n: int, box: UnitBox, with_axes: bool) -> None:
        """The outline of a unit, with its name. The ends of its branches are kept."""
        canvas, middle = self.canvas, box.x + box.width // 2
        left, right, top, bottom = box.x - 1, box.x + box.width, box.y - 1, box.y + box.height
        outline = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        ends = [(x, y, canvas.at(x, y)) for x in range(left, right) for y in (top, bottom)]
        draw_wires(canvas, [outline], Ink.FAINT)
        canvas.stamp((end for end in ends if end[2] != " "), Ink.FAINT)
        if self.has_branches:  # they leave no room for words
            self._draw_name(box.x - 1, top, 1, n, "#")
            return
        self._draw_name(box.x, top, 1, n, "unit " if box.width > len("unit 1") else "#")
        across, *up = self.network.samples.x_names
        if with_axes and max(map(columns, [across, *up])) <= 2:
            canvas.centre(middle, bottom, f" {across} ")
            if box is self.boxes[1][-1]:  # between two boxes, it could belong to either
                canvas.put(right, box.y + box.height // 2, "".join(up))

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
        self._draw_heading(with_numbers)
        are_apart = 2 * max(len(inputs), len(outputs)) <= units[0].width
        self.has_branches = bool(self.gap) or (are_apart and not with_numbers)
        top, bottom = units[0].y - 1, units[0].y + units[0].height
        for k, ends, edge in (1, inputs, top), (2, outputs, bottom):
            places = self._draw_branches(ends, edge) if self.has_branches else self._draw_rows(ends)
            for (unit, end), (x, y) in places.items():
                n, m = (unit, end) if k == 1 else (end, unit)
                if with_numbers:
                    self.canvas.put(x - 3, y, " " * 6)  # a wire would read as its minus sign
                    self._draw_weight(x + 2, y, k, n, m)
                else:
                    weight = self.weights[f"W{k}"][n, m]
                    self.canvas.put(x - 1, y, " + " if weight > 0 else " - ", ink_of_sign(weight))

    def _draw_heading(self, with_numbers: bool) -> None:
        canvas, has_bend = self.canvas, self.network.activation != "none"
        has_room = canvas.width > len(f"{UNITS_BEND}  lit{LIT}")
        x = canvas.line(0, 0, UNITS_BEND if has_bend and has_room else UNITS_ADD) + 2
        if not with_numbers:
            canvas.line(x - 1, 0, "A wire has a weight.")
        elif self.network.followed.input:  # a bias has no wire
            canvas.line(canvas.put(x, 0, "lit", Ink.HERE_CHOSEN), 0, LIT, Ink.FAINT)

    @property
    def _units_on(self) -> dict[int, UnitBox]:
        return {n: box for n, box in enumerate(self.boxes[1]) if not self._is_off(1, n)}

    def _draw_rows(self, ends: list[UnitBox]) -> Places:
        places = {
            (n, i): (box.x + box.width // 2, end.y)
            for n, box in self._units_on.items()
            for i, end in enumerate(ends)
        }
        # A hyphen, or a short piece of wire, would read as a minus sign.
        is_short = self.boxes[1][0].width + FRAME < 2 * NUMBER
        wire = " " if is_short else "." if Charset.ascii else "─"
        for x, y in places.values():
            self.canvas.put(MARGIN, y, wire * (x - MARGIN), Ink.FAINT)
        return places

    def _draw_branches(self, ends: list[UnitBox], edge: int) -> Places:
        """The wires from these ends to the top or the bottom `edge` of the units."""
        is_above = ends[0].y < edge
        y = edge + (-1 if is_above else 1) * (self.gap + 1)
        places = {
            (n, i): (x, y)
            for n, box in self._units_on.items()
            for i, x in enumerate(_branches(box, len(ends), NUMBER + 1 if self.gap else 2))
        }
        # A wire that is nearer to the units goes under the branches of those that are further off.
        for i in sorted(range(len(ends)), key=lambda i: abs(ends[i].y - edge)):
            own = [x for (_, end), (x, _) in places.items() if end == i]
            wires = ([(MARGIN, ends[i].y), (x, ends[i].y), (x, edge)] for x in own)
            draw_wires(self.canvas, wires, Ink.FAINT)
        tip = "▼" if is_above else "┬"
        self.canvas.stamp(((x, edge, tip) for x, _ in places.values()), Ink.FAINT)
        if not self.gap:  # there is no row for the weights
            return {}
        self.canvas.put(0, y, "weights", Ink.FAINT)
        return places

    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        x = canvas.line(0, 0, OUTPUTS_ADD + ("" if self.network.squared else " The largest wins."))
        words = f"A box maps its unit: {maps.axes_in_words(self.network)}."
        if with_maps and self.mapped and x + columns(words) < canvas.width:
            canvas.put(x + 1, 0, words)


def _branches(box: UnitBox, count: int, least_apart: int) -> range:
    """The columns at which so many wires meet a unit's top or bottom."""
    apart = max(box.width // max(count, 2), least_apart)
    first = box.x + (box.width - apart * (count - 1)) // 2
    return range(first, first + apart * count, apart)
