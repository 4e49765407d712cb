"""Backpropagation against derivatives done by hand, and against a 60-digit calculator."""

import pytest

from mltui import InputError, load
from mltui.machines.backprop import Backprop
from mltui.machines.formula.tree import FUNCTIONS
from tests.calculator import exactly, mp


def ended(f, values=None):
    machine = load("backprop", f=f, values=values)
    machine.seek(1000)
    return machine


@pytest.mark.parametrize(
    ("f", "values", "expected"),
    [
        ("(a*b + c)*f", "a=2,b=-3,c=10,f=-2", [-8, 6, -4, -2, 4]),
        ("a*a + a", "a=3", [12, 7]),
        ("loss = d*e", "d = 4; e = 1/2", [2, 0.5, 4]),
        ("f(x, y) = x/y", "x=1 y=4", [0.25, 0.25, -1 / 16]),
        ("wx + b", "w=2,x=3,b=1", [7, 3, 2, 1]),
        ("L*n1", {"L": 2, "n1": 5}, [10, 5, 2]),
        ("x^(1/3)", "x=-8", [-2, 1 / 12]),
        ("x^2", "x=0", [0, 0]),
        ("x", "x=5", [5, 1]),
        ("a - a", "a=5", [0, 0]),
        ("x*y", None, [6, 3, 2]),
    ],
)
def test_the_value_and_every_gradient(f, values, expected):
    machine = ended(f, values)
    assert list(machine.readings.values()) == pytest.approx(expected)
    assert not machine.stop.trouble and "Nudging agrees" in machine.stop.message


@pytest.mark.parametrize("function", sorted(FUNCTIONS.keys() - {"max", "min"}))
def test_each_function_passes_back_its_true_slope(function):
    at = 1.3 if function == "acosh" else 0.3
    f = f"{function}(x)*x"
    expected = mp.diff(lambda x: exactly(f, x=x), at, h=mp.mpf("1e-20"))
    assert ended(f, {"x": at}).readings["slope_x"] == pytest.approx(float(expected))


@pytest.mark.parametrize("preset", Backprop.presets)
def test_nudging_bears_out_every_step_of_every_preset(preset):
    machine = load("backprop", preset)
    while not machine.stop:
        machine.step()
        assert "does not bear" not in machine.remark
    assert not machine.stop.trouble


def test_values_go_forwards_before_gradients_come_back():
    machine, known = load("backprop"), []
    while not machine.stop:
        machine.step()
        new = [name for name, value in machine.readings.items() if value is not None]
        known += [(machine.index, name) for name in new if name not in dict(map(reversed, known))]
    assert known == [(3, "value"), (5, "slope_f"), (7, "slope_c"), (9, "slope_a"), (10, "slope_b")]


def test_a_value_used_twice_collects_from_both_uses():
    machine = load("backprop", "used-twice")
    machine.seek(5)
    assert "1(4) + 1(1) = 5" in str(machine.working[1]) and "used twice" in machine.remark


def test_the_nudge_is_really_measured():
    machine = load("backprop", f="x^2", values="x=3", h=0.5)
    machine.seek(3)
    assert "3.25/0.5 = 6.5" in str(machine.working[-1])  # 3.5² - 3² = 3.25


@pytest.mark.parametrize(
    ("f", "values", "reason", "words"),
    [
        ("ln(x - 3)", "x=1", "undefined", "ln(-2) has no value"),
        ("1/x", "x=0", "undefined", "1/0 has no value"),
        ("exp(x)", "x=1000", "undefined", "too large"),
        ("sqrt(x)", "x=0", "undefined", "no slope"),
        ("relu(x)", "x=0", "finished", "corner"),
        ("abs(x)", "x=0", "finished", "corner"),
    ],
)
def test_trouble_is_named(f, values, reason, words):
    stop = ended(f, values).stop
    assert (stop.reason, stop.trouble) == (reason, True) and words in stop.message


@pytest.mark.parametrize(
    ("f", "values", "words"),
    [
        ("a*b", "a=1", "a value for b"),
        ("a*b", "1,2", "such as a=2,b=-3"),
        ("a*b", "a=1,b=", "b needs a number"),
        ("a*b", "a=1,5,b=2", "write decimals with a point"),
        ("a*b", "a=1,b=2,a=3", "two values"),
        ("2 + 3", None, "with a variable"),
        ("a + b = 3", None, "not an equation"),
        ("+".join("x" * 400), None, "the limit is 200"),
    ],
)
def test_bad_input_is_refused_with_its_cause(f, values, words):
    with pytest.raises(InputError, match=words):
        load("backprop", f=f, values=values)


def test_a_value_that_the_formula_does_not_use_is_pointed_out():
    assert ended("a*a", "a=1,b=2").algorithm.notes() == ["The formula does not use b."]


@pytest.mark.parametrize("f", ["a*b + a", "a*a + b", "a/a + b", "a^a*b", "(a*b + a)*b", "a*b - a"])
def test_no_name_in_the_working_has_two_values(f):
    machine, values = load("backprop", f=f, values="a=3,b=4"), {}
    while not machine.stop:
        machine.step()
        for part in (part for line in machine.working for part in line.parts):
            if getattr(part, "name", ""):
                assert values.setdefault(part.name, part.result) == part.result, part.name
    assert any("a#2" in name for name in values)
