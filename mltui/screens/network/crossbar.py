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
from mltui.text import clip, columns, number

MARGIN = 12  # columns for the names of the inputs and outputs
MOST_PITCH = 20  # columns for a unit, with its frame and the gap after it
SHORTEST, TALL_ENOUGH = 2, 5  # rows inside a unit's frame
WIDEST_GAP = 2  # rows
FRAME = 3  # columns for the sides of the frame, and that gap
FIXED_ROWS = 4  # for the frame, and for the weights above and below it


def suits(canvas: Canvas, network: Network) -> bool:
    """Whether there is one hidden layer, and room for it in a row."""
    if len(network.hidden) != 1 or len(network.samples.y) == 1:
        return False
    inputs, units, outputs = network.sizes
    least_pitch = 2 * max(inputs, outputs, 2) + FRAME
    is_wide_enough = MARGIN + units * least_pitch <= canvas.width + 1
    return is_wide_enough and canvas.height >= inputs + outputs + FIXED_ROWS + SHORTEST


class Crossbar(NetworkDrawing):
    """Each input and output has a wire across the page, with a weighted branch for each unit."""

    def _arranged(self) -> list[list[UnitBox]]:
        inputs, units, outputs = self.network.sizes
        pitch = min((self.canvas.width + 1 - MARGIN) // units, MOST_PITCH)
        spare = self.canvas.height - inputs - outputs - FIXED_ROWS
        gaps = inputs + outputs + 2  # between the wires, and on each side of the weights
        self.gap = gap = min(max(spare - TALL_ENOUGH, 0) // gaps, WIDEST_GAP)
        tall = min(spare - gap * gaps, max(pitch // 2, TALL_ENOUGH))
        top = inputs * (gap + 1) + gap + 2
        below = top + tall + 2 * gap + 2
        return [
            [UnitBox(0, n * (gap + 1), MARGIN, 1) for n in range(inputs)],
            [UnitBox(MARGIN + n * pitch + 1, top, pitch - FRAME, tall) for n in range(units)],
            [UnitBox(0, below + n * (gap + 1), MARGIN, 1) for n in range(outputs)],
        ]

    def draw_units(self, with_maps: bool) -> None:
        canvas, (inputs, units, outputs) = self.canvas, self.boxes
        room = MARGIN - 2
        for n, box in enumerate(inputs):
            value = f" {number(self.values[0][n], 2)}" if self.values else ""
            name = clip(self.network.samples.x_names[n], max(room - columns(value), 2)) + value
            if self.mapped and columns(f"input {name}") <= room:
                name = f"input {name}"
            canvas.part(*box).right(0, f"{name} ●", Ink.STRONG)
        pictures = self._pictures(1, with_maps, 2 * units[0].height)
        for n, box in enumerate(units):
            self._draw_frame(n, box)
            self._draw_unit(canvas.part(*box), 1, n, pictures[n])
            if with_maps and self.mapped and not (self.values or self._is_off(1, n)):
                maps.mark_few(canvas.part(*box), self.network)
        self._draw_key(canvas.part(0, units[0].y - 1, MARGIN - 1), with_maps and self.mapped)
        for n, box in enumerate(outputs):
            self._draw_output(n, canvas.part(*box))

    def _draw_frame(self, n: int, box: UnitBox) -> None:
        """The outline of a unit, with its number. Its branches have been drawn, and are kept."""
        left, right, top, bottom = box.x - 1, box.x + box.width, box.y - 1, box.y + box.height
        outline = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        taken = {(x, y): self.canvas.at(x, y) for x in range(left, right) for y in (top, bottom)}
        draw_wires(self.canvas, [outline], Ink.FAINT)
        self.canvas.stamp(((*at, mark) for at, mark in taken.items() if mark != " "), Ink.FAINT)
        first, *others = _branches(box, len(self.boxes[0]))
        if others:  # its number goes between two of them
            mark = "#" if others[0] - first >= NUMBER else ""
            self._draw_name((first + others[0]) // 2, top, 1, n, mark)
        else:
            self._draw_name(box.x, top, 1, n)

    def _draw_key(self, canvas: Canvas, with_maps: bool) -> None:
        height = self.boxes[1][0].height
        if not with_maps:
            canvas.paragraph((height + 1) // 2, "hidden units", Ink.FAINT)
            return
        canvas.put(0, 0, "units give", Ink.FAINT)
        for y, entry in enumerate(maps.unit_key(self.network.activation), 1):
            fills.draw_swatches(canvas, 0, y, entry)

    def _draw_output(self, n: int, tile: Canvas) -> None:
        network, room = self.network, MARGIN - 2
        if network.squared:
            value = f" {number(self.values[-1][n], 3)}" if self.values else ""
            name = clip(network.outputs[n], max(room - columns(value), 2))
            tile.right(0, f"{name}{value}  ", Ink.STRONG)
        else:
            name = (
                share_in_words(self.values[-1][n]) if self.values else maps.class_name(network, n)
            )
            maps.draw_class(tile, 0, 0, n, clip(name.replace(" = ", "="), room - 3))
        tile.right(0, "◄", Ink.FAINT)

    def draw_weights(self, with_numbers: bool) -> None:
        inputs, units, outputs = self.boxes
        top, bottom = units[0].y - 1, units[0].y + units[0].height
        self._draw_branches(1, inputs, top, top - 1 - self.gap, with_numbers)
        self._draw_branches(2, outputs, bottom, bottom + 1 + self.gap, with_numbers)

    def _draw_branches(
        self, k: int, ends: list[UnitBox], edge: int, y: int, with_numbers: bool
    ) -> None:
        """The wires from these ends to one `edge` of the units, with their weights on row `y`."""
        canvas, units = self.canvas, self.boxes[1]
        all_fit = _has_room_for_numbers(units[0], len(ends))
        branches = {
            (n, i): x
            for n, box in enumerate(units)
            if not self._is_off(1, n)
            for i, x in enumerate(_branches(box, len(ends)))
        }
        # A wire that is nearer to the units goes under the branches of those that are further off.
        for i in sorted(range(len(ends)), key=lambda i: abs(ends[i].y - edge)):
            own = [x for (_, end), x in branches.items() if end == i]
            wires = ([(MARGIN, ends[i].y), (x, ends[i].y), (x, edge)] for x in own)
            draw_wires(canvas, wires, Ink.FAINT)
        canvas.stamp(((x, edge, "▼" if k == 1 else "┬") for x in branches.values()), Ink.FAINT)
        canvas.put(0, y, "weights", Ink.FAINT)
        for (unit, i), x in branches.items():
            n, m = (unit, i) if k == 1 else (i, unit)
            if with_numbers and all_fit:
                self._draw_weight(x + 2, y, k, n, m)
            elif with_numbers and len(ends) <= 2 and unit == self._followed_unit:
                self._draw_weight(x + (NUMBER - 1 if i else 1), y, k, n, m)  # away from each other
            elif not with_numbers or len(ends) > 2:
                weight = self.weights[f"W{k}"][n, m]
                canvas.put(x, y, "+" if weight > 0 else "-", ink_of_sign(weight))

    @property
    def _followed_unit(self) -> int:
        """The hidden unit that the followed weight leads into or out of, counted from 0."""
        layer, unit, source = self.network.followed
        return (unit if layer == 1 else source) - 1

    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        if with_maps and self.mapped:
            canvas.line(0, 0, f"Each box maps one hidden unit: {maps.axes_in_words(self.network)}.")
        elif self.example:
            canvas.line(0, 0, f"Each box holds what one unit gives for {self.example.name}.")


def _has_room_for_numbers(box: UnitBox, branches: int) -> bool:
    return NUMBER * branches <= box.width + FRAME


def _branches(box: UnitBox, count: int) -> range:
    """The columns at which so many wires meet a unit's top or bottom."""
    apart = max(box.width // max(count, 2), NUMBER) if _has_room_for_numbers(box, count) else 2
    first = box.x + (box.width - apart * (count - 1)) // 2
    return range(first, first + apart * count, apart)
