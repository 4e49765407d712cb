"""The map of each hidden unit, as large as they will all go."""

import math

import numpy as np

from mltui.machines.network import Network
from mltui.machines.training import Training
from mltui.screens.network import maps
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.text import count, fullest

# These maps have no frames, so where there is no colour their shades must be solid.
SCALE = (Fill(238, "░"), Fill(242, "▒"), Fill(252, "█", light=True))
SMALLEST = 9, 4  # columns and rows for one unit, with its name and the gap after it
ROOM_FOR_AXES = 16, 7  # the same, for a unit whose map has axes
GAP = 3  # more columns between two layers


def draw(canvas: Canvas, network: Network, state: Training, with_examples: bool) -> None:
    """The layers go side by side, and have headings if there are several or they do not fit."""
    layers = len(network.hidden)
    pitch = (canvas.width + 1 + GAP) // layers
    all_fit = network.hidden[0] <= (pitch - GAP) // SMALLEST[0] * (canvas.height // SMALLEST[1])
    top = 0 if layers == 1 and all_fit else 1
    across, width, height = _grid(max(network.hidden), pitch - GAP, canvas.height - top)
    has_axes = width >= ROOM_FOR_AXES[0] and height >= ROOM_FOR_AXES[1]
    most = across * ((canvas.height - top) // height)
    pictures: list[np.ndarray] = []  # made once, when the first tile has given their size
    for k, units in enumerate(network.hidden):
        part, drawn = canvas.part(k * pitch, 0, pitch - 1), min(units, most)
        if top:
            name, some = f"layer {k + 1}", "" if drawn == units else f"{drawn} of "
            forms = f"{name}: {some}{count(units, 'unit')}", f"{k + 1}: {some}{units}", name
            heading = fullest(part.width, *forms)
            part.line(0, 0, heading, Ink.STRONG)
        for n in range(drawn):
            corner = n % across * width, top + n // across * height
            tile = part.part(*corner, width - (3 if has_axes else 2), height)
            area = maps.map_of_inputs(tile, network).area if has_axes else tile.part(0, 1)
            pictures = pictures or maps.unit_maps(network, state, area.width, area.height)
            title = tile.part(tile.width - area.width, 0, height=1)
            title.clear()
            unit = sum(network.hidden[:k]) + n + 1
            if unit in network.off:
                title.line(0, 0, f"{unit} is off", Ink.HERE)
                continue
            name = f"unit {unit}" if title.width > 8 else str(unit)
            title.line(0, 0, name, Ink.PLAIN if top else Ink.STRONG)
            _draw_map(area, network, pictures[k][n])
            if with_examples:
                maps.mark_few(area, network, _only_result(network, state, k, n))


def _only_result(network: Network, state: Training, k: int, n: int) -> list[float]:
    """What a unit gives for the example, if the table has just one."""
    x = network.samples.x
    return [np.nan_to_num(network.layers_at(state, x)[k].h[0, n])] if len(x) == 1 else []


def _draw_map(area: Canvas, network: Network, picture: np.ndarray) -> None:
    """A map of a single fill would look empty, so it says what that fill means."""
    grid = maps.unit_fills(picture, network.activation, SCALE)
    area.paint(grid)
    if len({fill for row in grid for fill in row}) == 1:
        meaning = dict(maps.unit_key(network.activation, SCALE))[grid[0][0]]
        words = f"all {meaning}" if picture.any() else "never fires"
        if area.width >= len(words):
            area.centre(area.width // 2, area.height // 3, words)


def _grid(units: int, width: int, height: int) -> tuple[int, int, int]:
    """How many maps go across, and the columns and rows for each. As many as can be are shown."""
    grids, (narrowest, shortest) = [], SMALLEST
    for down in range(1, max(height // shortest, 1) + 1):
        across = min(math.ceil(units / down), max(width // narrowest, 1))
        rows, columns = max(height // down, 1), width // across
        columns, rows = min(columns, 3 * rows), min(rows, max(columns * 2 // 3, shortest))
        grids.append((min(across * down, units), columns * rows, across, columns, rows))
    return max(grids)[2:]
