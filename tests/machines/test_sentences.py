"""The learners' sentences, and the numbers in them, on inputs that no preset has."""

import re

import pytest

from mltui import Machine, Setup
from mltui.text import percent
from tests.calculator import calculate, holds

APART = "x,y\n-1,a\n1,b"
YEARS = "year,y\n2001,0\n2002,0\n2003,1\n2004,0\n2005,1\n2006,1"


def after(steps, name, preset=None, **values):
    machine = Machine(Setup.of(name, preset, **values).algorithm)
    machine.seek(steps)
    return machine


@pytest.mark.parametrize(
    "name, values, said",
    [
        ("network", {"activation": "none", "weights": "0,0; 0,0; 0,0"}, "With every weight 0"),
        ("network", {"weights": "1e10,0; 1,0; 2,0"}, "The starting weights"),
        (
            "network",
            {"rows": "x,y\n-1,-1\n1,1", "loss": "squared", "weights": "0,0; 0,0"},
            "slopes average out to 0, so it rests at a loss of 0.5.",  # this is a saddle
        ),
        ("backprop", {"f": "sin(5000x)", "values": "x=1"}, "0.001 does not measure that well"),
        ("backprop", {"f": "x + 1e20", "values": "x=1"}, "0.001 does not measure that well"),
        ("newton", {"f": "ln(1+e^t) - 900", "x0": 1}, "t = 900 is a root"),
        ("descent", {"f": "-abs(x)", "x0": 0}, "has a corner at x = 0"),
        ("descent", {"f": "x^2*abs(x)", "x0": 0}, "is level at x = 0"),
        ("newton", {"f": "(x - 1)^5", "x0": 2}, "x = 1 is a root"),
        ("newton", {"f": "(x + 3)^8", "x0": -4}, "x = -3 is a root"),
    ],
)
def test_an_ending_gives_the_true_cause(name, values, said):
    usual = {"rows": APART, "hidden": "1"} if name == "network" else {}
    assert said in after(500, name, **usual | values).stop.message


@pytest.mark.parametrize("size", ["1e-200", "1e99"])
def test_a_determinant_that_no_float_can_hold_is_not_quoted(size):
    matrix = f"{size},0; 0,{size}"
    second = {"w2": matrix} if size == "1e99" else {}
    assert "multiplies" not in after(9, "layer", w=matrix, **second).stop.message


def test_a_border_is_not_said_to_part_the_rows_that_were_held_out():
    assert "every seen row" in after(1000, "logistic", "separable", held_out=0.3).stop.message


def test_the_printed_fit_gives_the_chances_where_its_terms_nearly_cancel():
    message = after(1000, "logistic", rows=YEARS).stop.message
    score = re.search(r"σ\((.*)\)", message)[1].replace("year", "x")
    # The table is symmetrical about 2003.5, so the best fit is even there.
    assert abs(calculate(score, x=2003.5)) < 0.005


def test_adams_corrections_hold_on_a_calculator():
    machine = after(0, "logistic", optimiser="adam")
    for _ in range(80):
        machine.step()
        working, carried = " ".join(map(str, machine.working)), machine.state.carried
        for name, mean in ("m", carried.m[0]), ("s", carried.s[0]):
            divisor, result = re.search(rf"= {name}/(\S+) = (\S+)", working).groups()
            assert holds(f"{mean:.12g}/{divisor}", result)


def test_nearly_all_is_not_called_all():
    said = [percent(share) for share in (0, 0.004, 0.25, 0.996, 1)]
    assert said == ["0%", "under 1%", "25%", "over 99%", "100%"]


def test_a_slope_that_is_0_by_hand_is_printed_as_0():
    working = " ".join(map(str, after(1, "logistic").working))
    assert "∂L/∂b = 0/10 = 0" in working and "e-1" not in working
