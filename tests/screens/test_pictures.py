"""Pictures must hold up under whatever a run does, since failing runs are half of the course."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mltui import Setup
from mltui.screens.widgets.axis import PERCENT, Axis
from mltui.screens.widgets.canvas import Canvas
from mltui.screens.widgets.history import Series, draw_history
from mltui.screens.widgets.plot import Plot
from mltui.text import Charset
from tests.screens.drawing import screen_on
from tests.support import EVERY_PRESET, NOT_A_NUMBER

AWKWARD = [
    ("newton", {"f": "log(x)", "x0": -1}),
    ("newton", {"f": "cbrt(x)"}),
    ("newton", {"f": "tan(x) - x", "x0": 1e100}),
    ("newton", {"f": "exp(x^2)", "x0": 26}),
    ("newton", {"f": "x", "x0": 0}),
    ("newton", {"f": "x^2 - 1e-300", "x0": 1e-140}),
    ("descent", {"f": "sqrt(x) + log(y)", "x0": -1}),
    ("descent", {"f": "exp(x^2 + y^2)", "x0": 3}),
    ("descent", {"f": "x", "eta": 1e100}),
    ("descent", {"f": "y^2"}),
    ("descent", {"f": "1e200x^2", "x0": 1e100}),
    ("regression", {"rows": "a,b\n1,1\n1,1"}),
    ("regression", {"rows": "a,b,c\n1e99,2,-1e99\n-1e99,1,3\n0,0,1", "scale": False, "eta": 1}),
    ("regression", {"loss": "log(e)"}),
    ("regression", {"loss": "-e^2"}),
    ("attention", {"query": "1", "keys": "1e100", "values": "0"}),
    ("attention", {"query": [1] * 40, "keys": [[2] * 40] * 30, "values": [[1] * 9] * 30}),
    ("turing", {"rules": "0 _ 字 l 0"}),
    ("turing", {"rules": "* * * r *"}),
    ("fsm", {"rules": "字字 " + "x" * 200 + " b", "input": "y"}),
]


def text_of(canvas):
    return "\n".join("".join(text for text, _ in row) for row in canvas.rows)


def history(canvas, steps, values, name, log=False):
    return draw_history(canvas, name, [Series(steps, values)], [], log, span=10)


def draw_all(setup, steps):
    screen = screen_on(setup)
    for step in steps:
        screen.machine.seek(step)
        for view, size in zip(screen.views * 2, [(78, 13), (56, 7), (158, 38)] * 9, strict=False):
            getattr(screen, f"draw_{view}")(canvas := Canvas(*size))
            assert text_of(canvas).strip() and not NOT_A_NUMBER.search(text_of(canvas))
        assert not NOT_A_NUMBER.search(
            " ".join([*map(str, screen.machine.working), screen.machine.remark])
        )


@pytest.mark.parametrize(("name", "preset"), EVERY_PRESET)
async def test_every_preset_can_be_drawn(name, preset):
    setup = Setup.of(name, preset)
    draw_all(setup, [1, min(setup.algorithm.long_run // 100, 2500)])


@pytest.mark.parametrize(("name", "values"), AWKWARD)
async def test_an_awkward_run_can_be_drawn(name, values):
    draw_all(Setup.of(name, **values), [0, 1, 2000])


@settings(max_examples=150)
@given(st.lists(st.floats(), min_size=1, max_size=30), st.booleans())
def test_any_series_can_be_plotted(values, log):
    history(canvas := Canvas(40, 12), list(range(len(values))), values, "loss", log)
    assert "loss" in text_of(canvas) and not NOT_A_NUMBER.search(text_of(canvas))


def test_a_line_from_far_outside_is_cut_where_it_really_crosses():
    plot = Plot(canvas := Canvas(30, 15), Axis(0, 10), Axis(0, 10), "", "")
    plot.line([5, 6], [5, 1e30])
    marks = [(x, y) for y in range(11) for x in range(plot.area.width) if plot.area.at(x, y) != " "]
    assert marks == [(12, y) for y in range(6)], text_of(canvas)


def test_a_bounce_is_never_drawn_as_a_flat_line():
    plot = history(Canvas(40, 18), list(range(5000)), np.tile([6, -2], 2500), "x")
    assert sum(plot.area.at(10, y) != " " for y in range(plot.area.height)) >= 5


def test_a_jump_in_a_long_run_is_drawn_once():
    plot = history(Canvas(40, 18), list(range(320)), [1] * 101 + [2] * 219, "x")
    assert text_of(plot.area).split("\n")[4][5:].strip() in "⡇⢸"


def test_a_curve_ends_in_its_value_and_has_no_ticks_between_steps():
    draw_history(canvas := Canvas(78, 13), "x", [Series([0, 1], [6, 2.8])], [], False, span=4)
    assert " 2.8" in text_of(canvas) and text_of(canvas).split("\n")[-2].split() == list("01234")


@pytest.mark.parametrize("last", [5, 10])
@pytest.mark.parametrize(("training", "held_out"), [(1, 1.01), (1.01, 1), (0, 0.01), (4, 3.99)])
def test_the_name_of_the_higher_curve_is_higher(last, training, held_out):
    own = [Series([0, last], [4, training], "training"), Series([0, last], [4, held_out], "held")]
    draw_history(canvas := Canvas(40, 10), "loss", own, [], False, span=10)
    text = text_of(canvas)
    assert (text.index("training") < text.index("held")) == (training > held_out)


@pytest.mark.parametrize("rows", range(3, 40))
def test_the_ticks_of_a_percentage_are_evenly_spaced(rows):
    Plot(canvas := Canvas(30, rows + 2), Axis(0, 1), PERCENT, "", "", compact=True)
    ticks = [y for y, row in enumerate(text_of(canvas).split("\n")) if "%" in row]
    assert len(set(np.diff(ticks))) == 1 and "100%" in text_of(canvas)


def test_in_ascii_no_piece_of_an_axis_looks_like_a_minus_sign(monkeypatch):
    monkeypatch.setattr(Charset, "ascii", True)
    Plot(canvas := Canvas(34, 6), Axis(-4, 4), Axis(0, 1), "z", "", compact=True)
    assert not {"-", "--"} & set(text_of(canvas).split("\n")[-1].split())


def test_an_axis_stays_put_and_grows_by_doubling():
    assert Axis(0, 10).holding([3, 10]) == Axis(0, 10)
    assert Axis(0, 10).holding([11]) == Axis(0, 20)
    assert Axis(0, 10).holding([-25]) == Axis(-30, 10)
