"""A layer's rows written out, and the words for what its matrix does."""

import numpy as np

from mltui.machines.formula import put
from mltui.machines.layer.model import Layers, RowSum
from mltui.machines.terms import added
from mltui.machines.working import Equation, Line
from mltui.text import count, number, vector

FEW = 3  # up to this many products, or rows of a matrix, are written out in full


def introduce(layers: Layers) -> list[Line]:
    shapes = [f"({len(W)}×{len(W[0])})" for W, _ in layers.layers]
    x, y = f"x ({len(layers.x)})", f"y ({len(layers.worked.y)})"
    each_row = Line("a row", "multiply the row by the input, entry by entry; add up; add b")
    if not layers.w2:
        sizes = f"W {shapes[0]} · {x} → {y}"
        return [Line("layer", "y = W·x + b"), Line("shapes", sizes), each_row]
    h = "W·x + b" if layers.bend == "none" else f"{layers.bend}(W·x + b)"
    sizes = f"{x} → W {shapes[0]} → h ({len(layers.w)}) → W2 {shapes[1]} → {y}"
    return [Line("layers", f"h = {h}, and then y = W2·h + b2"), Line("shapes", sizes), each_row]


def explain_row(layers: Layers, row: RowSum) -> list[Line]:
    W, x, b = ("W2", "h", "b2") if row.layer else ("W", "x", "b")
    products = row.weights * row.inputs  # a weight times the input that it is for
    multiplied = [Equation("products", products)]
    if len(products) <= FEW:
        pairs = zip(products, row.weights, row.inputs, strict=True)
        multiplied = [Equation("", product, put("{}*{}", *factors)) for product, *factors in pairs]
    total = Equation(row.name, row.total, added(np.append(products, row.b)), f"Σ products + {b}")
    results = [total]
    if layers.bend != "none" and not row.layer:
        bent = Equation(row.name, row.result, put(layers.bend + "({})", row.total))
        results = [Equation(f"z[{row.row + 1}]", row.total, total.working), bent]
    given = Equation(f"{W}[{row.row + 1}]", row.weights), Equation(x, row.inputs)
    return [
        Line(f"row {row.row + 1}", *given),
        Line("times", *multiplied),
        Line("add", *results),
    ]


def explain_merging(layers: Layers) -> list[Line]:
    assert layers.whole, "only layers with no bend are merged"
    W3, b3 = layers.whole
    rows = [Equation(f"W3[{n}]", row, digits=3) for n, row in enumerate(W3[:FEW], 1)]
    return [
        Line("merge", "W3 = W2·W", *(rows if max(W3.shape) < FEW else [])),
        Line("", Equation("b3", b3, symbols="W2·b + b2")),
        Line(
            "check",
            Equation("W3·x + b3", W3 @ np.array(layers.x) + b3, meaning="the merged layer's y"),
            Equation("y", layers.worked.y),
        ),
    ]


def remark(layers: Layers, row: RowSum) -> str:
    if row.layer:
        return "The second layer does just what the first did, with h in place of x."
    if layers.bend == "relu":
        return "relu keeps a total that is above 0, and turns any other into 0."
    return f"Row {row.row + 1} of W says how much each entry of x counts towards {row.name}."


def verdict(layers: Layers) -> str:
    """What the whole does to space, and whether it can be undone."""
    effect = layers.effect
    if effect is None:
        return f"With {layers.bend} between them, the layers can bend the square. One layer cannot."
    W = "W3" if layers.w2 else "W"
    if effect.rank == 0:
        return f"{W} is all zeros, so every x gives the same y. It cannot be undone."
    if effect.flattened is not None:
        lost = count(len(layers.x) - effect.rank, "direction")
        if len(layers.x) <= FEW and effect.rank == len(layers.x) - 1:
            lost = f"the direction {vector(effect.flattened, 3)}"
        return f"{W} flattens {lost}, so many different x give the same y. It cannot be undone."
    undone = "Nothing is flattened, so it can be undone."
    if not effect.determinant or not np.isfinite(effect.determinant):  # too small or large to hold
        return undone
    sizes = {1: "lengths", 2: "areas"}.get(len(layers.x), "volumes")
    change = f"multiplies {sizes} by {number(abs(effect.determinant))}"
    if abs(effect.determinant) == 1:
        change = f"keeps {sizes} as they were"
    mirrored = ", and mirrors them" if effect.determinant < 0 else ""
    return f"{W} {change}{mirrored}. {undone}"
