"""Hidden layers too large for wires, from left to right, each with a few of its units' maps."""

import math

from mltui.machines.network import Network
from mltui.screens.network import maps
from mltui.screens.network.drawing import FRAME, NetworkDrawing, UnitBox
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, count, fullest, number

MARGIN, ARROW = 6, 4  # columns for the inputs, and for each arrow
NARROWEST, WIDEST, SHORTEST = 6, 14, 3  # columns and rows inside a frame
FIXED_ROWS = 4  # above and below the frames of a layer, and two on what a box is


class Sampler(NetworkDrawing):
    """A map must be large enough to read, so any units that do not fit are only counted."""

    names_the_classes = False

    @staticmethod
    def suits(canvas: Canvas, network: Network) -> bool:
        is_crowded = 2 * max(network.hidden) >= canvas.height
        has_height = canvas.height >= FIXED_ROWS + SHORTEST + 2
        has_width = _room(canvas, network) >= NARROWEST + FRAME
        return network.sizes[0] <= 2 and is_crowded and has_height and has_width

    def _arranged(self) -> list[list[UnitBox]]:
        room, rows = _room(self.canvas, self.network), self.canvas.height - FIXED_ROWS
        across, down, width = _grid(max(self.network.hidden), room, rows)
        tall = min(rows // down - 2, width // 2 + 2)
        height = down * (tall + 2)
        top, self.pitch = 2 + (rows - height) // 2, room - 1 + ARROW
        self.arrow_row = top - 1 + height // 2
        inputs = self.network.sizes[0]
        boxes = [
            [UnitBox(0, self.arrow_row + 1 - inputs + 2 * n, MARGIN, 1) for n in range(inputs)]
        ]
        for k, units in enumerate(self.network.hidden):
            drawn = min(units, across * down)
            spare = room - min(drawn, across) * (width + FRAME)
            x = MARGIN + ARROW + k * self.pitch + spare // 2 + 1
            y = top + (down - math.ceil(drawn / across)) * (tall + 2) // 2
            corners = (divmod(n, across) for n in range(drawn))
            boxes.append(
                [
                    UnitBox(x + column * (width + FRAME), y + row * (tall + 2), width, tall)
                    for row, column in corners
                ]
            )
        return [*boxes, []]

    def draw_weights(self, with_numbers: bool) -> None:
        for k in range(len(self.boxes) - 1):
            x = MARGIN + k * self.pitch
            self.canvas.put(x + 1, self.arrow_row - 1, f"W{k + 1}", Ink.FAINT)
            self.canvas.put(x, self.arrow_row, "═" * (ARROW - 1) + "►", Ink.FAINT)

    def draw_units(self, with_maps: bool) -> None:
        canvas, names = self.canvas, self.network.samples.x_names
        canvas.put(0, self.boxes[0][0].y - 1, "inputs", Ink.FAINT)
        for n, box in enumerate(self.boxes[0]):
            tile = canvas.part(0, box.y, MARGIN, 2)
            tile.right(0, f"{clip(names[n], MARGIN - 2)} ●", Ink.STRONG)
            if self.values:
                tile.part(0, 0, MARGIN - 1).right(1, number(self.values[0][n], 2))
        for k in range(1, len(self.boxes) - 1):
            self._draw_layer(k, with_maps)
        if with_maps:
            words = f"Each box maps one unit's output ({maps.axes_in_words(self.network)}):"
            shorter = "Each box maps one unit's output over the inputs:"
            canvas.line(0, canvas.height - 2, fullest(canvas.width, words, shorter))
            key = maps.unit_key(self.network.activation)
            fills.draw_swatches(canvas, 2, canvas.height - 1, *key)

    def _draw_layer(self, k: int, with_maps: bool) -> None:
        boxes = self.boxes[k]
        pictures = self._pictures(k, with_maps, 2 * boxes[0].height)
        for n, box in enumerate(boxes):
            self._draw_frame(k, n, Ink.FAINT)
            self._draw_unit(self.canvas.part(*box), k, n, pictures[n])
        # Its words may reach over the arrows, but not as far as those of the next layer.
        middle, room = MARGIN + k * self.pitch - (self.pitch - ARROW + 1) // 2, self.pitch - 1
        heading = fullest(room, f"hidden layer {k}", f"layer {k}")
        self.canvas.centre(middle, boxes[0].y - 2, heading, Ink.STRONG)
        if left_out := self.network.sizes[k] - len(boxes):
            words = fullest(room, f"and {count(left_out, 'more unit')}", f"+{left_out} more")
            self.canvas.centre(middle, boxes[-1].y + boxes[-1].height + 1, words, Ink.FAINT)

    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        canvas.line(0, 0, "Each W holds weights. The last leads to the answers.", Ink.FAINT)


def _room(canvas: Canvas, network: Network) -> int:
    """The columns for one layer's frames, with the gap after the last."""
    return (canvas.width - MARGIN - ARROW) // len(network.hidden) - ARROW + 1


def _grid(units: int, room: int, rows: int) -> tuple[int, int, int]:
    """How many frames go across and down, and the columns inside one: the widest that show most."""
    grids = []
    for width in range(NARROWEST, min(room - FRAME, WIDEST) + 1):
        across = room // (width + FRAME)
        down = min(max(rows // (width // 2 + 2), 1), math.ceil(units / across))
        grids.append((min(across * down, units), width, across, down))
    _, width, across, down = max(grids)
    return across, down, width
