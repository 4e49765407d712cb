"""One hidden layer in a small window. Its units feed one arrow, which points at the answers."""

from mltui.machines.network import Network
from mltui.screens.network import maps
from mltui.screens.network.drawing import FRAME, UnitBox
from mltui.screens.network.unit_row import LONGEST_NAME, UnitRow
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, clip, columns, fullest

MARGIN = 10  # columns for the names of the inputs
SHORTEST, TALLEST = 2, 8  # rows inside a frame
FIXED_ROWS = 5  # the top and bottom of the frames, the arrow, and two rows on what a box is
SHORT_NAME = 2  # columns; such a name fits on a frame


class Funnel(UnitRow):
    """There is no room for every weight, so only those of one unit are written."""

    names_the_classes = False
    chosen_ink = Ink.STRONG

    @staticmethod
    def suits(canvas: Canvas, network: Network) -> bool:
        inputs, units, _ = network.sizes
        has_width = MARGIN + units * (2 * max(inputs, 2) + FRAME) <= canvas.width + 1
        return has_width and canvas.height >= inputs + FIXED_ROWS + SHORTEST

    def _arranged(self) -> list[list[UnitBox]]:
        inputs, units, _ = self.network.sizes
        widest = (self.canvas.width + 1 - MARGIN) // units - FRAME
        tall = min(self.canvas.height - inputs - FIXED_ROWS, TALLEST, max(widest, 4))
        width = min(widest, max(2 * tall, 2 * inputs))
        return [
            [UnitBox(0, n, MARGIN, 1) for n in range(inputs)],
            [
                UnitBox(MARGIN + 1 + n * (width + FRAME), inputs + 1, width, tall)
                for n in range(units)
            ],
            [],
        ]

    @property
    def _arrow_row(self) -> int:
        return self.boxes[1][0].y + self.boxes[1][0].height + 1

    def draw_weights(self, with_numbers: bool) -> None:
        if with_numbers:
            self._choose_unit()
        if Charset.ascii:
            self._draw_arrows()
        else:
            self._draw_wires()

    @property
    def _total(self) -> str:
        return "sum" if self.network.squared else "votes"

    def _draw_arrows(self) -> None:
        """Words stand for the wires, since so many of +, - and | could not be told from frames."""
        for box in self.boxes[0]:
            self.canvas.line(box.width + 1, box.y, "──► goes into every unit below", Ink.FAINT)
        row = self.canvas.part(MARGIN, self._arrow_row, height=1)
        x = row.line(0, 0, f"the units' weighted {self._total}", Ink.FAINT) + 1
        row.put(x, 0, "─" * (row.width - x - 1) + "►", Ink.FAINT)

    def _draw_wires(self) -> None:
        canvas, (inputs, units, _), y = self.canvas, self.boxes, self._arrow_row
        self._draw_branches(inputs, least_apart=2)
        drops = [box.x + box.width - 1 for n, box in enumerate(units) if not self._is_off(1, n)]
        tip = canvas.width - 1
        draw_wires(canvas, ([(x, y - 1), (x, y), (tip, y)] for x in drops), Ink.FAINT)
        canvas.stamp(((x, y - 1, "┬") for x in drops), Ink.FAINT)
        canvas.put(tip, y, "►", Ink.STRONG)
        label = canvas.part(0, y, units[0].x + units[0].width - 2)
        label.right(0, fullest(label.width, f"weighted {self._total}", self._total), Ink.FAINT)

    def draw_units(self, with_maps: bool) -> None:
        canvas, units, y = self.canvas, self.boxes[1], self._arrow_row
        self._draw_inputs_and_units(with_maps)
        canvas.part(0, units[0].y, MARGIN - 3).paragraph(0, "hidden units", Ink.FAINT)
        if with_maps and self.mapped:
            self._explain_maps(canvas.part(0, y + 1))
            fills.draw_swatches(canvas, 2, y + 2, *maps.unit_key(self.network.activation))
        elif self.example:
            canvas.line(0, y + 1, f"Each box holds what one unit gives for {self.example.name}.")

    def _explain_maps(self, row: Canvas) -> None:
        if Charset.ascii:  # a name on a frame would be read as part of it
            row.line(0, 0, f"Each box maps one unit's output ({maps.axes_in_words(self.network)}):")
            return
        self._name_axes()
        point = ", ".join(clip(name, LONGEST_NAME) for name in self.network.samples.x_names)
        row.line(0, 0, f"Each box maps what one unit gives at every ({point}):")

    def _name_axes(self) -> None:
        across, *up = names = self.network.samples.x_names
        if max(map(columns, names)) > SHORT_NAME:
            return
        for box in self.boxes[1]:
            x = box.x + (box.width - 1 - columns(across)) // 2
            self.canvas.put(x, box.y + box.height, across)
        first, name = self.boxes[1][0], "".join(up)
        self.canvas.put(first.x - 1 - columns(name), first.y + first.height // 2, name)

    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        """The followed weight, among the others on its side of its unit."""
        network, unit = self.network, self.written_out
        if unit is None:
            return
        if network.followed.layer == 1:
            self._write_sum(canvas, unit, " to draw its map." if self.mapped else ".")
            return
        x = canvas.put(canvas.put(0, 0, f"Unit #{unit + 1}", Ink.HERE), 0, " counts")
        for n in range(network.sizes[-1]):
            x = self._write_weight(canvas, canvas.put(x, 0, ", " if n else " "), 2, n, unit)
            output = network.outputs[n] if network.squared else maps.letter_of(n)
            x = canvas.line(x, 0, f" for {clip(output, LONGEST_NAME)}")
        canvas.put(x, 0, ".")
