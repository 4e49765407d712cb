"""Every number of every numeric preset opens, and each level holds on a calculator."""

import ast
import math
import random

import pytest

import mltui
from mltui.glyphs import in_ascii
from tests.support import EVERY_PRESET

NUMERIC = [pair for pair in EVERY_PRESET if pair[0] not in ("fsm", "turing")]
SINGLE_PRECISION = ("language", "transformer")
CALCULATOR = {"__builtins__": {}, "max": max, "min": min, "abs": abs, **vars(math)}
DEPTH = 14


def numbers_written(working):
    return {node.value for node in ast.walk(ast.parse(working)) if isinstance(node, ast.Constant)}


def check(explanation, precision):
    """The working gives the value, and holds each source's number."""
    written = numbers_written(explanation.working)
    size = max((abs(source.value) for source in explanation.sources), default=0)
    calculated = eval(explanation.working, CALCULATOR)
    assert math.isclose(
        calculated, explanation.value, rel_tol=precision, abs_tol=precision * size
    ), explanation
    for source in explanation.sources:
        assert abs(source.value) in written or math.isinf(source.value), (source, explanation)
    names = [source.name for source in explanation.sources]
    assert len(set(names)) == len(names)


def entries(name, reading):
    if isinstance(reading, list):
        for place, each in enumerate(reading, 1):
            index = f"{name[:-1]},{place}]" if name.endswith("]") else f"{name}[{place}]"
            yield from entries(index, each)
    elif isinstance(reading, float | int):
        yield name, reading


def walk(machine, name, value, dice, precision, depth=DEPTH):
    """Open a number, then one of its sources, and so on. Returns the names on the way."""
    trail = []
    while len(trail) < depth:
        typed = "".join(map(in_ascii, name)) if dice.random() < 0.5 else name
        explanation = machine.why(typed)
        assert explanation.value == pytest.approx(value, rel=1e-15, abs=0), (trail, name)
        assert explanation.name not in trail, "it went round in a circle"
        check(explanation, precision)
        trail.append(explanation.name)
        if not explanation.sources:
            break
        name, value, *_ = dice.choice(explanation.sources)
    return trail


def walk_from_every_reading(machine, precision=1e-12):
    dice = random.Random(machine.index)
    for name, reading in machine.readings.items():
        found = list(entries(name, reading))
        for entry, value in dice.sample(found, min(len(found), 2)):
            walk(machine, entry, value, dice, precision)


@pytest.mark.parametrize(("name", "preset"), NUMERIC)
def test_each_level_of_a_random_walk_holds(name, preset):
    machine, slow = mltui.load(name, preset), name in SINGLE_PRECISION
    for step in [2] if slow else [0, 3, 20]:
        machine.seek(step)
        readings = machine.readings
        walk_from_every_reading(machine, 2e-5 if slow else 1e-12)
        assert machine.readings == readings


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("regression", {"scale": True, "l2": 0.1, "batch": 2, "ask": 5}),
        ("regression", {"loss": "absolute", "eta": None}),
        ("regression", {"degree": 3, "scale": True, "decorrelate": True}),
        ("regression", {"change": ["1:eta=0.05", "2:optimiser=adam", "3:optimiser=rmsprop"]}),
        ("descent", {"f": "abs(a)^(1/3) + softplus(a*b) + relu(b)", "momentum": 0.5}),
        ("newton", {"f": "sec(t) - 2t"}),
        ("network", {"activation": "sigmoid", "l2": 0.01, "optimiser": "adam", "batch": 2}),
        ("network", {"loss": "squared", "output": "sigmoid", "ask": (1, 0), "off": "1"}),
        ("logistic", {"held_out": 0.3, "l2": 0.1, "ask": 3, "scale": True, "eta": None}),
    ],
)
def test_it_holds_under_other_settings(name, values):
    machine = mltui.load(name, **values)
    for step in 1, 4:
        machine.seek(step)
        walk_from_every_reading(machine)
