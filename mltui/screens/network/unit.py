"""One unit close up: its weighted sum, its bend, and what comes out."""

import numpy as np

from mltui.machines.network import Network
from mltui.machines.training import Training
from mltui.maths.operations import ACTIVATIONS
from mltui.screens.network import maps
from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import Axis, finite
from mltui.screens.widgets.canvas import Canvas, Fill, Ink
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.window import Window
from mltui.text import clip, fullest, number, round_up

Scale = tuple[Fill, ...]

MOST_TERMS = 4
REACH = 4.0  # the bends do all of their bending within this of 0
EVEN = 1 / 4  # of the scale, which is the width of one shade
CROWD = "*"  # any of many examples
# Dots or dashes for shades would be read as part of the numbers that are written among them.
SCALE = (
    Fill(236, "░"), Fill(238, "▒"), Fill(242, " "),
    Fill(247, "▓", light=True), Fill(252, "█", light=True),
)  # fmt: skip
# On a few rows, a step can turn a first-layer unit right over. These shades are of one byte each.
THRIFTY = tuple(fill._replace(shade=shade) for fill, shade in zip(SCALE, ":/ %#", strict=True))


class SumAxis(Axis):
    """An axis about 0 that has numbers on both sides of it, however narrow the plot is."""

    def unit(self, most: int) -> float:
        return self.high / 2


def bend_of(network: Network) -> str:
    """The bend of the unit that the followed weight leads into."""
    return network.activation if network.followed.layer <= len(network.hidden) else network.output


def name_of(network: Network) -> str:
    layer, unit, _ = network.followed
    if layer > len(network.hidden):
        return f"Output {unit}"
    return f"Unit {sum(network.hidden[: layer - 1]) + unit}"


def heading_of(network: Network, part: str) -> str:
    bend = bend_of(network)
    bends = "there is no bend" if bend == "none" else f"{bend} bends z"
    return {"sum": "1. it adds up z", "bend": f"2. {bends}", "result": "3. it passes on h"}[part]


def sum_of(network: Network, state: Training) -> str:
    """The unit's weighted sum, with its present weights."""
    layer, unit, _ = network.followed
    weights = network.layout.named(state.weights)
    row, bias = weights[f"W{layer}"][unit - 1], weights[f"b{layer}"][unit - 1]
    first = sum(network.hidden[: layer - 2]) + 1
    names = network.samples.x_names if layer == 1 else [f"h{first + n}" for n in range(len(row))]
    terms = [f"{number(w, 3)}·{clip(x, 8)}" for w, x in zip(row[:MOST_TERMS], names, strict=False)]
    if len(row) > MOST_TERMS:
        terms.append("…")
    return "z = " + " + ".join([*terms, number(bias, 3)]).replace("+ -", "- ")


def draw_sum_and_result(canvas: Canvas, network: Network, state: Training, bent: bool) -> None:
    """The unit's z over the plane or, once `bent`, what it passes on."""
    layer, unit, _ = network.followed
    plot = maps.map_of_inputs(canvas.part(0, 0, height=canvas.height - 1), network)
    across, up = plot.grid()
    z, h = network.layers_at(state, maps.points_of(network, across, up))[layer - 1]
    values = (h if bent else z)[:, unit - 1].reshape(across.shape)
    sums, bend = z[:, unit - 1], bend_of(network) if bent else "none"
    scale = THRIFTY if layer == 1 and len(network.parts.seen.x) <= maps.FEW else SCALE
    low, high, key = _shade(plot, values, sums, bend, scale)
    title = f"at each input ({', '.join(network.samples.x_names[:2])})"
    if layer > 1 and np.ptp(values) < EVEN * (high - low):  # it may be all of one shade
        least, most = number(values.min(), 2), number(values.max(), 2)
        title = f"always about {least}" if least == most else f"always {least} to {most}"
    plot.title.right(0, fullest(plot.title.width, title, ""), Ink.FAINT)
    ends = f"{'h' if bent else 'z'}: {number(low, 2):>5}", number(high, 2)  # so the key stays put
    fills.draw_scale(canvas, 0, canvas.height - 1, key, *ends)
    z, h = network.layers_at(state, network.parts.seen.x[: maps.FEW])[layer - 1]
    maps.mark_few(plot.area, network, np.nan_to_num(h if bent else z)[:, unit - 1].tolist())


def _shade(
    plot: Window, values: np.ndarray, sums: np.ndarray, bend: str, scale: Scale
) -> tuple[float, float, Scale]:
    """Returns the two ends of the scale, and its fills."""
    # The scale of z suits h too, unless the bend squashes it.
    most = float(np.nan_to_num(abs(sums)).max()) or 1.0
    high = {"tanh": min(most, 1), "sigmoid": 1}.get(bend, most)
    shares = 2 * values - 1 if bend == "sigmoid" else values / high
    # Rounding away from 0 gives even a small negative sum its shade, for relu to take away.
    steps = np.sign(shares) * np.ceil(2 * abs(shares))
    if bend == "relu":  # it has the lowest shade to spare, for 0
        scale = (scale[2]._replace(shade=scale[0].shade), *scale[3:])
        plot.fill(fills.levels(steps, 0, 2, scale), scale)
        return 0, high, scale
    plot.fill(fills.levels(steps, -2, 2, scale), scale)
    either_side = (*scale[:2], *scale[3:])  # the middle shade is only for exactly 0
    return 0 if bend == "sigmoid" else -high, high, either_side


def bend_in_words(network: Network) -> str:
    z = np.array([-3.0, -1, 0, 1, 3])
    pairs = zip(z, ACTIVATIONS[bend_of(network)](z), strict=True)
    return "The bend turns " + ", ".join(f"{number(a)} into {number(b, 2)}" for a, b in pairs) + "."


def draw_bend(canvas: Canvas, network: Network, state: Training) -> None:
    """The bend, with each example at the place where this unit puts it."""
    layer, unit, _ = network.followed
    bend, rows = bend_of(network), network.measured
    with np.errstate(all="ignore"):
        z, h = network.forward(network.in_use(state), rows.x[: maps.MOST_MARKS])[layer - 1]
    z, h = z[:, unit - 1], h[:, unit - 1]
    furthest = float(abs(finite(z)).max(initial=0))
    reach = round_up(furthest) if furthest > REACH else REACH
    x = SumAxis(-reach, reach)
    y = Axis.about(ACTIVATIONS[bend](np.array([x.low, x.high])))
    above_key = canvas.part(1, 0, height=canvas.height - 1)
    plot = Plot(above_key, x, y, "z", "h", compact=True, margin=0)
    plot.function(ACTIVATIONS[bend], Ink.STEP)
    if len(z) == 1:
        plot.marks(z, h, maps.LONE_MARK, Ink.STRONG)
        return
    is_huddled = z.max() < z.min() + 2 * reach / max(plot.area.width, 1)  # within one column
    if len(z) > maps.FEW or is_huddled:  # their letters would cover each other
        plot.marks(z, h, CROWD, Ink.STRONG)
        canvas.line(2, canvas.height - 1, f"{CROWD} where examples fall", Ink.FAINT)
        return
    classes = network.classes_in(rows)[: len(z)] if network.classes else np.zeros(len(z))
    for n in range(max(len(network.classes), 1)):
        plot.marks(z[classes == n], h[classes == n], maps.letter_of(n), Ink.STRONG)
