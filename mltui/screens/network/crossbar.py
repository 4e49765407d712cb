"""A hidden layer that is too long for a column, laid across the page and read from the top down."""

from mltui.machines.network import Network
from mltui.screens.network import maps
from mltui.screens.network.wiring import UnitBox, Wiring, share_in_words
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, clip, columns, number

MARGIN = 11  # columns for the names of the inputs and outputs
LEAST_PITCH, MOST_PITCH = 6, 12  # columns for a unit, with the gap after it
SHORTEST, TALLEST = 2, 6  # rows for a unit
FEW_UNITS = 4  # these stay in a column, however short it is


def suits(canvas: Canvas, network: Network) -> bool:
    """Whether one hidden layer would be squashed in a column, and has room in a row."""
    if len(network.hidden) != 1 or len(network.samples.y) == 1:
        return False
    inputs, units, outputs = network.sizes
    squashed = units > FEW_UNITS and 3 * units > canvas.height
    fits = MARGIN + units * LEAST_PITCH <= canvas.width + 1
    return squashed and fits and _rows_for_units(canvas, inputs, outputs) >= SHORTEST


def _rows_for_units(canvas: Canvas, inputs: int, outputs: int) -> int:
    """Three rows go on a heading, and on the arrows into and out of the units."""
    return min(canvas.height - inputs - outputs - 3, TALLEST)


class Crossbar(Wiring):
    """Each input and output has a wire across the page, with a weight on it for each unit."""

    def _arranged(self, canvas: Canvas) -> list[list[UnitBox]]:
        inputs, units, outputs = self.network.sizes
        self.canvas, tall = canvas, _rows_for_units(canvas, inputs, outputs)
        pitch = min((canvas.width + 1 - MARGIN) // units, MOST_PITCH)
        return [
            [UnitBox(0, 1 + n, MARGIN, 1) for n in range(inputs)],
            [UnitBox(MARGIN + n * pitch, inputs + 2, pitch - 1, tall) for n in range(units)],
            [UnitBox(0, inputs + tall + 3 + n, MARGIN, 1) for n in range(outputs)],
        ]

    def draw_units(self, with_maps: bool) -> None:
        canvas, network, (inputs, units, outputs) = self.canvas, self.network, self.boxes
        canvas.put(0, 0, self.inputs_heading, Ink.FAINT)
        canvas.part(0, units[0].middle, MARGIN - 1).paragraph(0, "hidden units", Ink.FAINT)
        canvas.put(0, outputs[0].y - 1, "outputs", Ink.FAINT)
        for n, box in enumerate(inputs):
            value = f" {number(self.values[0][n], 2)}" if self.values else ""
            name = clip(network.samples.x_names[n], max(MARGIN - 2 - columns(value), 2))
            canvas.part(*box).right(0, f"{name}{value} ●", Ink.STRONG)
        pictures = self._pictures(1, with_maps, 2 * units[0].height)
        for n, box in enumerate(units):
            self._draw_unit(canvas.part(*box), 1, n, pictures[n])
            if not self._is_off(1, n):
                self._draw_number(box.x + box.width // 2 - 2, box.y - 1, 1, n)
        for n, box in enumerate(outputs):
            self._draw_output(n, canvas.part(*box))

    def _draw_output(self, n: int, tile: Canvas) -> None:
        network = self.network
        if network.squared:
            words = number(self.values[-1][n], 3) if self.values else network.outputs[n]
        else:
            name = share_in_words(self.values[-1][n]) if self.values else network.classes[n]
            words = f"{maps.letter_of(n)} {name}"
            tile.fill(0, 0, MARGIN - 2, 1, fills.of_class(n))
        tile.put(0, 0, clip(words, MARGIN - 2), Ink.STRONG)
        tile.right(0, "◄", Ink.FAINT)

    def draw_weights(self, with_numbers: bool) -> None:
        canvas, (inputs, units, outputs) = self.canvas, self.boxes
        end = units[-1].x + units[-1].width // 2
        wire = " " if Charset.ascii and with_numbers else "─"  # a hyphen would read as a minus
        for box in *inputs, *outputs:
            canvas.put(MARGIN, box.y, wire * (end - MARGIN), Ink.FAINT)
        for n, unit in enumerate(units):
            if self._is_off(1, n):
                continue
            middle = unit.x + unit.width // 2
            for y in unit.y - 1, unit.y + unit.height:
                canvas.put(middle, y, "▼", Ink.FAINT)
            places = [(1, n, m) for m in range(len(inputs))]
            places += [(2, m, n) for m in range(len(outputs))]
            for box, (k, row, column) in zip([*inputs, *outputs], places, strict=True):
                if with_numbers:  # a wire that touched one would read as its minus sign
                    canvas.put(middle - 3, box.y, " " * LEAST_PITCH)
                    self._draw_weight(canvas.part(0, box.y, middle + 3), k, row, column)
                else:
                    ink = self._wire_ink(self.weights[f"W{k}"][row, column], numbered=False)
                    canvas.put(middle, box.y, "●", ink)
        if with_numbers:
            canvas.line(MARGIN, 0, "a unit's weights are above and below it", Ink.FAINT)
            self.has_bare_numbers = False
