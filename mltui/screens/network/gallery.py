"""The map of each hidden unit, as large as they will all go."""

import math

from mltui.machines.network import Network
from mltui.machines.training import Training
from mltui.screens.network import maps
from mltui.screens.widgets.canvas import Canvas, Ink

NARROWEST, SHORTEST = 6, 3  # columns and rows for one unit, with its name and the gap after it
ROOM_FOR_AXES = 16, 7  # the same, for a unit whose map has axes


def draw(canvas: Canvas, network: Network, state: Training, with_examples: bool) -> None:
    units = sum(network.hidden)
    across, width, height = _grid(units, canvas.width + 1, canvas.height)
    has_axes = width >= ROOM_FOR_AXES[0] and height >= ROOM_FOR_AXES[1]
    tiles = [
        canvas.part(
            n % across * width, n // across * height, width - (3 if has_axes else 1), height
        )
        for n in range(min(units, across * (canvas.height // height)))
    ]
    areas = [
        maps.map_of_inputs(tile, network).area if has_axes else tile.part(0, 1) for tile in tiles
    ]
    layers = maps.unit_maps(network, state, areas[0].width, areas[0].height)
    pictures = [picture for layer in layers for picture in layer]
    for unit, (tile, area, picture) in enumerate(zip(tiles, areas, pictures, strict=False), 1):
        title = tile.part(tile.width - area.width, 0, height=1)
        title.clear()
        if unit in network.off:
            title.line(0, 0, f"{unit} is off", Ink.HERE)
            continue
        title.line(0, 0, f"unit {unit}" if title.width > 8 else str(unit), Ink.STRONG)
        area.paint(maps.unit_fills(picture, network.activation))
        if not picture.any() and area.width >= len(words := "never fires"):
            area.centre(area.width // 2, area.height // 2, words)
        if with_examples:
            maps.mark_few(area, network)


def _grid(units: int, width: int, height: int) -> tuple[int, int, int]:
    """How many maps go across, and the columns and rows for each. As many as can be are shown."""
    grids = []
    for down in range(1, max(height // SHORTEST, 1) + 1):
        across = min(math.ceil(units / down), width // NARROWEST)
        rows, columns = height // down, width // across
        columns, rows = min(columns, 3 * rows), min(rows, max(columns * 2 // 3, SHORTEST))
        grids.append((min(across * down, units), columns * rows, across, columns, rows))
    return max(grids)[2:]
