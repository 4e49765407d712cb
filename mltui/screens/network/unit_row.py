"""What the two drawings that read from the top down share: inputs above a row of framed units."""

from mltui.screens.network import maps
from mltui.screens.network.drawing import NetworkDrawing, UnitBox, written
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, clip, columns, number

LONGEST_NAME = 6

Branches = dict[tuple[int, int], int]  # a wire's column, by its unit and its input or output


class UnitRow(NetworkDrawing):
    """Each input has a wire across the page, with a branch to each unit."""

    written_out: int | None = None  # the unit whose weights are put in words, counted from 0

    def _choose_unit(self) -> None:
        """Choose the unit that the followed weight leads into, or out of."""
        layer, unit, source = self.network.followed
        self.written_out = max((unit if layer == 1 else source) - 1, 0)

    def _draw_inputs_and_units(self, with_maps: bool) -> None:
        canvas, (inputs, units, _) = self.canvas, self.boxes
        for n, box in enumerate(inputs):
            self._draw_input(n, canvas.part(*box))
        pictures = self._pictures(1, with_maps, 2 * units[0].height)
        for n, box in enumerate(units):
            self._draw_frame(1, n, Ink.HERE if n == self.written_out else Ink.FAINT)
            self._draw_unit(canvas.part(*box), 1, n, pictures[n])
            if with_maps and self.mapped and not (self.values or self._is_off(1, n)):
                maps.mark_few(canvas.part(*box), self.network)

    def _draw_input(self, n: int, tile: Canvas) -> None:
        room, value = tile.width - 2, f" {number(self.values[0][n], 2)}" if self.values else ""
        name = clip(self.network.samples.x_names[n], max(room - columns(value), 2)) + value
        if columns(f"input {name}") <= room:
            name = f"input {name}"
        tile.right(0, f"{name} ●", Ink.STRONG)

    def _draw_branches(self, ends: list[UnitBox], least_apart: int) -> Branches:
        """Join the inputs to the tops of the units, or the outputs to their bottoms."""
        first = self.boxes[1][0]
        edge, tip = (first.y - 1, "▼") if ends[0].y < first.y else (first.y + first.height, "┬")
        if Charset.ascii and tip == "▼":  # on the frame, a v would be read with the unit's number
            edge -= 1
        branches = {
            (unit, i): x
            for unit, box in enumerate(self.boxes[1])
            if not self._is_off(1, unit)
            for i, x in enumerate(_columns_for(box, len(ends), least_apart))
        }
        # A wire that is nearer to the units goes under the branches of those that are further off.
        for i in sorted(range(len(ends)), key=lambda i: abs(ends[i].y - edge)):
            own, y = [x for (_, end), x in branches.items() if end == i], ends[i].y
            draw_wires(
                self.canvas, ([(ends[i].width, y), (x, y), (x, edge)] for x in own), Ink.FAINT
            )
        self.canvas.stamp(((x, edge, tip) for x in branches.values()), Ink.FAINT)
        return branches

    def _write_sum(self, row: Canvas, unit: int, ending: str) -> None:
        """Such as `Unit #1 adds up -0.9·a -1.2·b +1.5`."""
        x = row.put(row.put(0, 0, f"Unit #{unit + 1}", Ink.HERE), 0, " adds up")
        for m, name in enumerate(self.network.samples.x_names):
            x = self._write_weight(row, x + 1, 1, unit, m)
            x = row.put(x, 0, f"·{clip(name, LONGEST_NAME)}")
        row.line(x + 1, 0, written(self.weights["b1"][unit], 1, "+") + ending)
        if x + 1 >= row.width:
            row.right(0, " …")


def _columns_for(box: UnitBox, count: int, least_apart: int) -> range:
    """Where so many wires meet a unit's top or bottom."""
    apart = max(box.width // max(count, 2), least_apart)
    first = box.x + (box.width - apart * (count - 1)) // 2
    return range(first, first + apart * count, apart)
