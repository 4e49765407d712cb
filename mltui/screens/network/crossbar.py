"""One hidden layer in a large window, read from the top down, with every weight on its wire."""

from mltui.machines.network import Network
from mltui.screens.network import maps
from mltui.screens.network.drawing import FRAME, NUMBER, UnitBox, ink_of_sign, share_in_words
from mltui.screens.network.unit_row import UnitRow
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns, number

MARGIN = 12  # columns for the names of the inputs and outputs
WIDEST, SHORTEST = 17, 5  # columns and rows inside a frame
FIXED_ROWS = 5  # the heading, the top and bottom of the frames, and two rows of weights
WIDEST_GAP = 2  # rows between two wires


class Crossbar(UnitRow):
    @staticmethod
    def suits(canvas: Canvas, network: Network) -> bool:
        inputs, _, outputs = network.sizes
        has_width = (NUMBER + 1) * max(inputs, outputs) <= _widest(canvas, network) + FRAME
        return has_width and _gap(canvas, network) > 0

    def _arranged(self) -> list[list[UnitBox]]:
        inputs, units, outputs = self.network.sizes
        self.gap = gap = _gap(self.canvas, self.network)
        widest, apart = _widest(self.canvas, self.network), gap + 1
        spare = self.canvas.height - FIXED_ROWS - (inputs + outputs) * apart - 2 * gap
        tall = min(spare, max(widest // 2 + 1, SHORTEST))
        width = min(widest, max(2 * tall + gap, (NUMBER + 1) * max(inputs, outputs) - FRAME))
        top = 1 + inputs * apart + apart + 1
        below = top + tall + 2 * apart
        return [
            [UnitBox(0, 1 + n * apart, MARGIN, 1) for n in range(inputs)],
            [UnitBox(MARGIN + 1 + n * (width + FRAME), top, width, tall) for n in range(units)],
            [UnitBox(0, below + n * apart, MARGIN, 1) for n in range(outputs)],
        ]

    def draw_units(self, with_maps: bool) -> None:
        self._draw_inputs_and_units(with_maps)
        key = self.canvas.part(0, self.boxes[1][0].y, MARGIN - 1)
        if with_maps and self.mapped:
            key.put(0, 0, "units give", Ink.FAINT)
            for y, entry in enumerate(maps.unit_key(self.network.activation), 1):
                fills.draw_swatches(key, 0, y, entry)
        elif self.example:
            key.paragraph(0, f"units, for {self.example.name}", Ink.FAINT)
        for n, box in enumerate(self.boxes[2]):
            self._draw_output(n, self.canvas.part(*box))

    def _draw_output(self, n: int, tile: Canvas) -> None:
        network, room = self.network, MARGIN - 2
        if network.squared:
            value = f" {number(self.values[-1][n], 3)}" if self.values else ""
            name = clip(network.outputs[n], max(room - columns(value), 2))
            tile.right(0, f"{name}{value}  ", Ink.STRONG)
        else:
            name = maps.tight_class_name(network, n)
            words = share_in_words(self.values[-1][n]) if self.values else clip(name, room - 3)
            maps.draw_class(tile, 0, 0, n, words)
        tile.right(0, "◄", Ink.FAINT)

    def draw_weights(self, with_numbers: bool) -> None:
        canvas, (inputs, _, outputs) = self.canvas, self.boxes
        if with_numbers:
            self._choose_unit()
        if self.written_out is None:
            canvas.line(0, 0, "Each unit adds up input times weight.")
        else:
            is_bent = self.network.activation != "none"
            self._write_sum(canvas, self.written_out, ", and bends it." if is_bent else ".")
        rows = inputs[-1].y + self.gap + 1, outputs[0].y - self.gap - 1
        for k, ends, y in zip((1, 2), (inputs, outputs), rows, strict=True):
            canvas.put(0, y, "weights", Ink.FAINT)
            for (unit, end), x in self._draw_branches(ends, NUMBER + 1).items():
                n, m = (unit, end) if k == 1 else (end, unit)
                if with_numbers:
                    self._draw_weight(canvas.part(0, y), x + 2, k, n, m)
                else:
                    weight = self.weights[f"W{k}"][n, m]
                    canvas.put(x, y, "+" if weight > 0 else "-", ink_of_sign(weight))

    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        x = canvas.line(0, 0, "Each output adds up unit times weight.")
        notes = [] if self.network.squared else ["The largest wins."]
        if with_maps and self.mapped:
            notes.append(f"A box maps its unit: {maps.axes_in_words(self.network)}.")
        for note in notes:
            if x + 1 + columns(note) <= canvas.width:
                x = canvas.put(x + 1, 0, note)


def _widest(canvas: Canvas, network: Network) -> int:
    """The most columns that there can be inside a frame."""
    return min((canvas.width + 1 - MARGIN) // network.hidden[0] - FRAME, WIDEST)


def _gap(canvas: Canvas, network: Network) -> int:
    """The empty rows that there can be between two wires, and on each side of the weights."""
    wires = network.sizes[0] + network.sizes[-1]
    return min((canvas.height - wires - FIXED_ROWS - SHORTEST) // (wires + 2), WIDEST_GAP)
