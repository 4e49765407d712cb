"""What the drawings of a network share: how one unit and one weight look."""

import math
import re
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from mltui.machines.network import Network
from mltui.machines.training import Training
from mltui.screens.network import maps
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, entry_name, number

NUMBER = 5  # columns for a weight, with a gap
FRAME = 3  # columns for the sides of a unit's frame, and the gap after it


class UnitBox(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def middle(self) -> int:
        return self.y + (self.height - 1) // 2


class Example(NamedTuple):
    """A row whose values the units show, in the table's own units."""

    name: str
    inputs: np.ndarray


class NetworkDrawing(ABC):
    """In its methods, k counts layers from the inputs, n a layer's units and m their inputs."""

    names_the_classes = True  # so the map of the answers needs no key to them
    chosen_ink = Ink.HERE_CHOSEN  # of the followed weight

    def __init__(
        self, canvas: Canvas, network: Network, state: Training, example: Example | None
    ) -> None:
        self.canvas, self.network, self.state = canvas, network, state
        self.weights = network.layout.named(state.weights)
        self.exact = len(network.samples.y) == 1  # a worked example is checked digit by digit
        self.mapped = network.sizes[0] <= 2 and not self.exact
        self.smooth = not (Charset.shades or Charset.ascii)  # a row can be split in two
        self.example, self.values = example, []
        if example is not None:
            *hidden, last = network.layers_at(state, example.inputs[None])
            outputs = network.answers(last.h)[0]
            self.values = [example.inputs, *(layer.h[0] for layer in hidden), outputs]
        self.boxes = self._arranged()

    @abstractmethod
    def _arranged(self) -> list[list[UnitBox]]:
        """Where each unit of each layer goes."""

    @abstractmethod
    def draw_weights(self, with_numbers: bool) -> None: ...

    @abstractmethod
    def draw_units(self, with_maps: bool) -> None: ...

    @abstractmethod
    def draw_caption(self, canvas: Canvas, with_maps: bool) -> None:
        """One row on whatever has been drawn and does not speak for itself."""

    def _pictures(self, k: int, with_maps: bool, halves: int) -> list[list[list[Fill]]]:
        """Each unit's fills, so many half rows tall: its map, or else the colour of its value."""
        width, rows = self.boxes[k][0].width, halves if self.smooth else halves // 2
        if with_maps and self.mapped:
            pictures = maps.unit_maps(self.network, self.state, width, rows)[k - 1]
            return [maps.unit_fills(picture, self.network.activation) for picture in pictures]
        values = self.values[k] if self.values else np.zeros(self.network.sizes[k])
        return [[[fills.signed(value)] * width] * rows for value in values[: len(self.boxes[k])]]

    def _draw_unit(self, tile: Canvas, k: int, n: int, picture: list[list[Fill]]) -> None:
        if self._is_off(k, n):
            tile.centre(
                tile.width // 2, (tile.height - 1) // 2, f"{self._number(k, n)} off", Ink.HERE
            )
            return
        tile.paint([*picture, [None] * tile.width], halves=self.smooth)
        self._draw_value(tile, k, n)

    def _draw_value(self, tile: Canvas, k: int, n: int) -> None:
        """What a unit gives for the example and, where it has no map to hide, its bias."""
        y = tile.height // 2
        if self.values and tile.height >= 2 and tile.width >= 5:
            value = written(self.values[k][n], 4 if self.exact else 2)
            tile.centre(tile.width // 2, y, value, Ink.HERE)
        if tile.height >= 4 and (self.exact or k == len(self.boxes) - 1):
            bias = written(self.weights[f"b{k}"][n], 2)
            name = "bias" if len(bias) + 5 <= tile.width else "b"
            tile.centre(tile.width // 2, y + 1, f"{name} {bias}")

    def _draw_frame(self, k: int, n: int, ink: Ink) -> None:
        """The outline of a unit, with its number. The ends of any wires on it are kept."""
        canvas, box = self.canvas, self.boxes[k][n]
        left, right, top, bottom = box.x - 1, box.x + box.width, box.y - 1, box.y + box.height
        outline = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        ends = [(x, y, canvas.at(x, y)) for x in range(left, right) for y in (top, bottom)]
        draw_wires(canvas, [outline], ink)
        canvas.stamp((end for end in ends if end[2] != " "), ink)
        # In ASCII a corner is only a +, and a frame that lacked one would not be seen as a box.
        self._draw_name(left + 2 if Charset.ascii else left, top, k, n, "#")

    def _draw_name(self, x: int, y: int, k: int, n: int, mark: str = "") -> None:
        end = self.canvas.put(x, y, f"{mark}{self._number(k, n)}", Ink.STRONG)
        self.canvas.part(x, y, end - x, 1).tag(about=_names_of_unit(k, n + 1))

    def _draw_weight(self, row: Canvas, end: int, k: int, n: int, m: int) -> None:
        """A weight's number, which stops before the column `end`."""
        self._write_weight(row, end - len(self._text_of_weight(k, n, m)), k, n, m)

    def _write_weight(self, row: Canvas, x: int, k: int, n: int, m: int) -> int:
        """A weight's number, which starts at column x. Returns the column after it."""
        text, chosen = self._text_of_weight(k, n, m), self.network.followed == (k, n + 1, m + 1)
        name = entry_name(f"W{k}", self.weights[f"W{k}"].shape, n, m)
        label = row.part(x, 0, len(text), 1)
        label.line(0, 0, text, self.chosen_ink if chosen else Ink.PLAIN)
        label.tag(name, about=f".*{re.escape(name)}")
        return x + len(text)

    def _text_of_weight(self, k: int, n: int, m: int) -> str:
        return written(self.weights[f"W{k}"][n, m], 4 if self.exact else 1, "+")

    def _number(self, k: int, n: int) -> int:
        """What --off calls a hidden unit."""
        return sum(self.network.hidden[: k - 1]) + n + 1

    def _is_off(self, k: int, n: int) -> bool:
        return 0 < k < len(self.boxes) - 1 and self._number(k, n) in self.network.off


def ink_of_sign(weight: float) -> Ink:
    return Ink.STEP if weight > 0 else Ink.NEGATIVE


def share_in_words(odds: float) -> str:
    return f"{odds:.0%}" if math.isfinite(odds) else "?"


def _names_of_unit(layer: int, unit: int) -> str:
    """Its sum and its activation for any example, its own weights, and the gradients of those."""
    return rf"(.*[∂_])?([hz]{layer}\[(\d+,)?{unit}\]|[Wb]{layer}\[{unit}[,\]])"


def written(value: float, places: int, sign: str = "") -> str:
    return (
        f"{value:{sign}z.{places}f}"
        if abs(value) < 9.95
        else f"{sign if value > 0 else ''}{number(value, 2)}"
    )
