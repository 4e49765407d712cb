"""The runs whose scripts are checked: every preset, every function, and each kind of setting."""

from typing import NamedTuple

import numpy as np

from mltui.machines import algorithm_named
from mltui.machines.formula.tree import FUNCTIONS
from mltui.scripts import OFFERED


class Case(NamedTuple):
    machine: str
    preset: str | None
    values: dict  # `data` and `text` hold a file's contents
    changes: tuple = ()
    steps: int = 12

    def __str__(self):
        values = (f"{name}={value!r:.24}" for name, value in self.values.items())
        return " ".join([self.machine, self.preset or "", *values, *self.changes])


def table(rows, classes=0):
    """Columns a and b overlap, c never varies, and d is text."""
    rng = np.random.default_rng(rows)
    a, noise, more = rng.normal(size=(3, rows)).round(3)
    y = a + more
    y = np.digitize(y, np.linspace(-2, 2, classes + 1)[1:-1]) if classes else y.round(2)
    cells = zip(a + 5, (10 * a + noise).round(2), rng.choice(["p", "q"], rows), y, strict=True)
    return "a,b,c,d,y\n" + "".join(f"{a:.3f},{b},0.1,{d},{y}\n" for a, b, d, y in cells)


PROSE = " ".join(f'Cat {n % 7} sat on "mat" {n * n % 11}\\, größe \x07.' for n in range(60))
NAMES = "\n".join("abcdefg"[n % 5 :][: 2 + n % 4] + "xyz"[n % 3] for n in range(40))
PACES = [
    ({"momentum": 0.5}, ()),
    ({"optimiser": "adam"}, ()),
    ({"optimiser": "rmsprop", "momentum": 0.3}, ()),
    ({"momentum": 0}, ("0:eta=0.002", "3:eta=0.02", "50:eta=1")),
    ({"optimiser": "adam"}, ("3:eta=0.02",)),
    ({"momentum": 0}, ("2:momentum=0.6", "5:eta=0.003")),
    ({}, ("2:optimiser=adam", "4:optimiser=rmsprop", "4:momentum=0.5", "6:optimiser=adam")),
    ({"optimiser": "rmsprop"}, ("3:optimiser=sgd", "3:momentum=0.4", "7:optimiser=rmsprop")),
]


def _presets():
    for machine in OFFERED:
        for preset in algorithm_named(machine).presets:
            yield Case(machine, preset, {})


def _formulas():
    for name in FUNCTIONS:
        inside = {"max": "x, 0.2", "min": "0.9, x", "acosh": "x + 1"}.get(name, "x")
        constant = "0.3" if "," not in inside and name != "acosh" else inside.replace("x", "0.3")
        f = f"{name}({inside}) + {name}({constant})*x + x^2"
        yield Case("descent", None, {"f": f, "x0": 0.5, "eta": 0.01}, steps=2)
    for f in "abs(x) + x", "relu(x)", "max(x, y - 1)", "min(x, 0) + y^2", "y^2", "3x":
        yield Case("descent", None, {"f": f, "x0": 0}, steps=3)
    for f in "x^(1/3) + 1", "x^(2/3) - 2", "2^x - pi/e", "x/10^20 + (-8)^(1/3)", "1/x + 2^-1":
        yield Case("newton", None, {"f": f, "x0": -1.5}, steps=4)
    for f in "lambda^2 + np^2", "eta^2 + 2*loss^2", "θ^2 + 3f^2", "w^2 + 2b^2":
        yield Case("descent", None, {"f": f}, steps=2)
    for f in "a", "a*a + sin(a)/b - b^a", "max(a, 2) - relu(b - 3) + abs(a - 2)", "lambda*np - v":
        yield Case("backprop", None, {"f": f})


def _tables():
    numbers, two, three = table(40), table(40, 2), table(40, 3)
    shared = [
        {},
        {"scale": False, "eta": 0.001},
        {"batch": 7, "seed": 3, "y": "y", "decimal": "point"},
        {"l2": 0.1, "held_out": 0.3},
        {"x": "a,b", "ask": "5,1", "l2": 0.02, "held_out": 0.2, "batch": 5},
    ]
    for values in shared:
        yield Case("regression", None, {"data": numbers} | values)
        yield Case("logistic", None, {"data": two, "eta": 0.3} | values)
        yield Case("network", None, {"data": three} | values)
        yield Case("network", None, {"data": numbers, "loss": "squared"} | values)
    for hold in "none", "w", "b":
        for degree in 1, 3:
            for scale in True, False:
                for decorrelate in True, False:
                    values = {"hold": hold, "degree": degree, "scale": scale, "w0": 0.01, "b0": 1}
                    values |= {"decorrelate": decorrelate, "l2": 0.01, "held_out": 0.2}
                    yield Case("regression", None, {"data": numbers, "x": "a,d", **values}, steps=4)
    for loss in "half-squared", "absolute", "log(cosh(e))", "max(e, 0) + 0.3e", "3e":
        yield Case("regression", "outlier", {"loss": loss})
    yield Case("regression", None, {"data": numbers, "degree": 2}, ("4:eta=0.01",))
    for values in {"threshold": 0.3}, {"threshold": 1}, {"loss": "squared", "w0": 0.1, "b0": -1}:
        yield Case("logistic", None, {"data": two, "eta": 0.3} | values)
    yield Case("logistic", None, {"data": three, "eta": 0.3, "positive": "1"})
    for activation in "none", "relu", "sigmoid":
        yield Case("network", None, {"activation": activation, "hidden": "3,4"})
        values = {"loss": "squared", "output": activation, "hidden": "none"}
        yield Case("network", None, {"data": two, **values})
    yield Case("network", None, {"data": numbers, "loss": "squared", "x": "a", "y": "b,y"})
    yield Case("network", None, {"data": table(4500, 2), "held_out": 0.5}, steps=2)
    yield Case("network", None, {"hidden": "3,2", "off": "1,3,4", "l2": 0.01, "ask": "0,1"})
    yield Case("regression", None, {"rows": "a,b,c,y\n1,2,3,4\n2,1,7,3"})
    for changes in (), ("2:eta=0.05",):
        yield Case("network", None, {"learn_biases": False, "hidden": "2"}, changes)


def newtons_steps():
    """Tables that logistic regression fits by Newton's steps, when it is given no η."""
    two = table(40, 2)
    for values in [
        {"data": two},
        {"data": table(3000, 2)},
        {"data": two, "x": "a,b", "scale": False, "w0": 0.3, "b0": 2},
        {"data": two, "l2": 1e-5, "held_out": 0.3},
        {"data": two, "l2": 1e-3, "scale": False, "x": "a,b", "ask": "5,1"},
        {"data": table(40, 3), "positive": "1"},
        {"rows": "x,y\n1,0\n2,0\n3,1\n4,1"},
        {"rows": "a,b,c,d,y\n1,2,3,5,0\n2,1,7,1,1\n0,4,1,1,1"},
        {"rows": "x,y\n1,0\n2,0\n2,1\n4,1"},
        {"rows": "a,twice,y\n1,2,0\n2,4,1\n3,6,0\n4,8,1\n5,10,1"},
    ]:
        yield Case("logistic", None, values, steps=200)


def _texts():
    for values in [
        {"text": PROSE},
        {"text": PROSE, "tokens": "words", "mask": False, "batch": 3},
        {"text": NAMES, "layers": 2, "heads": 4, "width": 8, "seed": 5, "held_out": 0.3},
        {"text": NAMES, "positions": False, "residual": False, "l2": 0.01, "decay": 4},
        {"sort": True, "decay": 0, "optimiser": "sgd", "momentum": 0.5, "eta": 0.1},
    ]:
        yield Case("transformer", None, values)
    yield Case("transformer", "sort", {}, steps=30)


def cases():
    yield from _presets()
    yield from _formulas()
    yield from _tables()
    yield from newtons_steps()
    yield from _texts()
    for machine, preset, given in [
        ("descent", "valley", {}),
        ("descent", "ravine", {}),
        ("regression", "vectors", {}),
        ("logistic", None, {"eta": 0.2}),
        ("network", None, {"hidden": "3"}),
        ("transformer", "sort", {"batch": 4, "eta": 0.01, "decay": 8}),
    ]:
        for values, changes in PACES:
            yield Case(machine, preset, given | values, changes)
    yield Case("descent", "ravine", {"optimiser": "rmsprop", "eta": 0.3}, steps=300)
    yield Case("newton", None, {"f": "x^2 + 1", "x0": 0.3}, steps=100)
    yield Case("attention", None, {"scale": True, "temperature": 0.5})
    yield Case("attention", None, {"query": "1,0; 0,2", "causal": True, "words": "a b' \"c"})
    for bend in "none", "tanh", "relu", "sigmoid":
        yield Case("layer", None, {"w": "1,2; -3,1", "w2": "1,2; 3,4; 5,6", "bend": bend})
