"""The network's pictures as text, for plain mode."""

import numpy as np

from mltui.machines.network import Network
from mltui.machines.training import Training
from mltui.screens.network import maps
from mltui.text import clip, count, listing, number, vector

ACROSS, DOWN = 21, 7  # letters in a map
MOST_LINES = 8


def examples(network: Network) -> list[str]:
    seen = network.parts.seen
    if len(seen.y) > MOST_LINES:
        return [f"There are {count(len(seen.y), 'example')}."]
    pairs = zip(seen.x, seen.y.astype(int).ravel(), strict=True)
    each = (f"{maps.letter_of(n)} at {vector(x[:6], 3)}" for x, n in pairs)
    return [f"The examples are {listing(each, MOST_LINES)}."]


def answers(network: Network, state: Training) -> list[str]:
    """The regions as a small map of letters, or else the first rows with their guesses."""
    if not network.classes:
        seen = network.parts.seen
        guesses = network.answers(network.layers_at(state, seen.x[:MOST_LINES])[-1].h)
        return [
            f"For {vector(x[:6], 3)} it gives {vector(guess[:6])}, aiming at {vector(y[:6])}."
            for x, guess, y in zip(seen.x, guesses, seen.y, strict=False)
        ]
    names, (x, y) = network.samples.x_names, maps.axes_of(network)
    out = maps.unit_maps(network, state, ACROSS, DOWN if names[1:] else 1)[-1]
    classes = network.odds(out.reshape(len(out), -1).T).argmax(axis=1).reshape(-1, ACROSS)
    where = f"{clip(names[0], 20)} from {number(x.low, 2)} to {number(x.high, 2)} across"
    if names[1:]:
        where += f", and {clip(names[1], 20)} from {number(y.low, 2)} to {number(y.high, 2)} up"
    present = np.unique_counts(classes).values
    key = (f"{maps.letter_of(n)} is {maps.class_name(network, n)}" for n in present)
    return [
        f"The class that it gives, with {where} ({listing(key, 6)}):",
        # The map is one entry, so that plain mode prints all of it when any row has changed.
        "\n".join("  " + "".join(map(maps.letter_of, row)) for row in classes.tolist()),
        f"It has {maps.score_of(network, state)}.",
    ]


def units(network: Network, state: Training) -> list[str]:
    hidden = " and then ".join(map(str, network.hidden)) or "no"
    inputs, outputs = count(network.sizes[0], "input"), count(network.sizes[-1], "output")
    off = f" Switched off: {listing(map(str, network.off), MOST_LINES)}." if network.off else ""
    lines = [f"The network has {inputs}, {hidden} hidden units and {outputs}.{off}"]
    weights = network.layout.named(state.weights)
    for place, (k, unit) in enumerate(network.units[:MOST_LINES], 1):
        name = f"Unit {place}" if k <= len(network.hidden) else f"Output {unit}"
        row, bias = weights[f"W{k}"][unit - 1], weights[f"b{k}"][unit - 1]
        has = f"has weights {vector(row[:MOST_LINES], 3)} and bias {number(bias, 3)}"
        lines.append(f"{name} {'is switched off' if place in network.off else has}.")
    return lines


def where_units_fire(network: Network, state: Training) -> list[str]:
    pictures = [each for layer in maps.unit_maps(network, state, 3, 3)[:-1] for each in layer]
    lines = []
    for unit, picture in enumerate(pictures[:MOST_LINES], 1):
        ends = (_PLACES[int(place)] for place in (picture.argmax(), picture.argmin()))
        does = "is highest at the {} and lowest at the {}".format(*ends)
        does = "gives the same everywhere" if np.ptp(picture) == 0 else does
        lines.append(f"Unit {unit} {'is switched off' if unit in network.off else does}.")
    return lines or ["This network has no hidden units."]


_PLACES = (
    "top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom",
    "bottom right",
)  # fmt: skip
