"""One example at every layer: its values going forwards, and its gradients coming back."""

import numpy as np

from mltui.machines.network import Network, working
from mltui.machines.network.working import Journey
from mltui.screens.network import cells
from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, clip, listing, number, round_up, vector

HEADINGS = {
    "values": "values go forwards, down the page",
    "gradients": "gradients (effects on e) come back up",
}
FEW_CLASSES = 4
STAGE, TALLEST_STAGE = 4, 11  # rows for a layer's rule and numbers, and with an arrow under them
TINY = 1e-12  # a smaller gradient is only rounding


def heading(network: Network, trip: Journey) -> str:
    if network.squared:
        targets = listing((number(target, 3) for target in trip.answer), FEW_CLASSES)
        aim = f"with {'targets' if len(trip.answer) > 1 else 'target'} {targets}"
    else:
        aim = f"of class {clip(network.classes[trip.answer], 12)}"
    example = f"Example {trip.example + 1} (row {trip.place + 1})"
    return f"{example}, {aim}, has a loss e of {number(trip.loss, 3)}."


def draw(canvas: Canvas, network: Network, trip: Journey, side: str) -> None:
    """The values or the gradients, under their heading and above a key to their fills."""
    canvas.put(0, 0, HEADINGS[side], Ink.STRONG)
    layers, rows = len(trip.stages), canvas.height - 2
    tall = min((rows + 1) // layers, TALLEST_STAGE)  # the last layer has no arrow under it
    if tall <= 2:
        tall = max(rows // layers, 1)
    most, write = 1.0, cells.with_two_places
    if side == "gradients":
        most, write = _scale_of_gradients(trip), cells.with_its_digits
    for k in range(layers):
        name, caption, values = stage(network, trip, k, side)
        block = canvas.part(0, 1 + k * tall, height=tall)
        if tall > 1:
            block.line(0, 0, caption, Ink.FAINT)
            top = max(min(STAGE, tall - 1), 2)  # of the arrow
            row = block.part(0, 1, height=top - 1)
            if k + 1 < layers and top < tall:
                _draw_link(block.part(0, top), k + 1, side)
        else:
            row = block.part(block.put(0, 0, f"{name:<7} "), 0)
        drawn = cells.draw(row, values.tolist(), most, write)
        for place, cell in enumerate(drawn) if side == "values" and k else ():
            cell.tag(working.name_for_why(network, trip, k, place))
    if layers <= rows and not Charset.shades:
        ends = f"key: {number(-most)}", f"+{number(most)}"
        x = max(canvas.width - len(" ".join(ends)) - len(fills.SIGNED) - 2, 0)
        fills.draw_scale(canvas, x, canvas.height - 1, fills.SIGNED, *ends, size=1)


def _scale_of_gradients(trip: Journey) -> float:
    """The gradients shrink as it learns, and on a fixed scale they would all look like 0."""
    largest = max(float(abs(finite(each.gradient)).max(initial=0)) for each in trip.stages)
    return round_up(largest) if TINY < largest < 1 else 1


def stage(network: Network, trip: Journey, k: int, side: str) -> tuple[str, str, np.ndarray]:
    """The name, the caption and the numbers of one layer, going forwards or coming back."""
    layer = trip.stages[k]
    name, is_last = layer.name, layer is trip.stages[-1]
    if side == "values":
        if not k:
            return name, f"inputs {name}", layer.values
        if name == "p":
            classes = listing(network.classes, FEW_CLASSES)
            return name, f"p: chances of class {classes}", layer.values
        return name, f"{'' if is_last else 'hidden units '}{name} = {layer.rule}", layer.values
    if not is_last:
        return f"∂e/∂{name}", f"∂e/∂{name}: how each one changes e", layer.gradient
    if name == "p":
        return "p - y", f"p - y, where the truth y is {_truth(network, trip)}", layer.gradient
    return "∂e/∂out", "∂e/∂out = out - y, the miss", layer.gradient


def _truth(network: Network, trip: Journey) -> str:
    classes = len(network.classes)
    return vector(np.eye(classes)[trip.answer]) if classes <= FEW_CLASSES else "0 or 1"


def _draw_link(canvas: Canvas, k: int, side: str) -> None:
    """An arrow between two layers, which names the weights that it passes through."""
    canvas.stamp(((4, y, "│") for y in range(canvas.height)), Ink.FAINT)
    canvas.put(4, *((canvas.height - 1, "▼") if side == "values" else (0, "▲")), Ink.STRONG)
    way = "down through" if side == "values" else "back up through"
    canvas.put(6, canvas.height // 2, f"{way} the weights W{k}", Ink.FAINT)
