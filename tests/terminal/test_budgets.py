"""The budgets for bytes on the wire, at 80x24. benchmarks/wire.py adds the ratio to ncurses."""

from statistics import mean, median

import pytest

from benchmarks.frames import Frames, cost_of, on_lesson_page, on_view
from mltui import Setup
from mltui.machines import MACHINES
from mltui.opening import controller_for
from mltui.screens import views_of
from mltui.text import Charset
from tests.support import press

FIRST_STEPS = 3  # the steps near the limit are among these; the benchmarks take 20


def check(controller, steps=FIRST_STEPS):
    cost = cost_of(controller, steps)
    assert cost.to_open <= 4096
    assert 0 < min(cost.sizes) <= max(cost.sizes) <= 900
    frames = Frames(controller)
    assert frames.send() and not frames.send()  # a screen that is drawn again sends nothing


@pytest.mark.parametrize(("name", "view"), [(n, view) for n in MACHINES for view in views_of(n)])
def test_a_view_opens_in_4_kb_and_no_step_takes_more_than_900_bytes(name, view):
    check(on_view(name, view))


# The presets that cost most, as far as their dearest step.
BUSIEST = [
    ("newton", "wandering", "whole_curve", 13),
    ("newton", "wandering", "close_up", 42),
    ("newton", "root-two", "close_up", 5),
    ("newton", "double-root", "close_up", 45),
    ("regression", "unscaled", "the_line", 3),
    ("regression", "too-large", "line_and_landscape", 1),
    ("regression", "too-large", "bowl", 6),
    ("regression", "unseen", "the_line", 2),
    ("regression", "unscaled", "loss", 3),
    ("regression", "cliff", "nudging", 3),
    ("network", "no-bend", "units_and_weights", 1),
    ("attention", "sentence", "ask_and_blend", 7),
    ("backprop", "two-layers", "graph", 40),
]


@pytest.mark.parametrize(("name", "preset", "view", "steps"), BUSIEST)
def test_the_busiest_presets_keep_to_the_same_budgets(name, preset, view, steps):
    check(on_view(name, view, preset), steps)


@pytest.mark.parametrize(
    ("name", "preset", "view"),
    [("network", "no-bend", "one_unit"), ("regression", "cliff", "the_line")],
)
def test_so_do_those_with_most_to_shade_where_there_are_few_colours(
    name, preset, view, monkeypatch
):
    monkeypatch.setattr(Charset, "shades", True)
    check(on_view(name, view, preset))


@pytest.mark.parametrize(
    ("name", "preset", "view", "step"),
    [
        ("turing", "beaver-5", "recent_steps", 160),
        ("descent", "blow-up", "fog", 226),
        ("regression", "too-large", "nudging", 80),
    ],
)
def test_so_does_a_late_step_at_which_the_whole_picture_moves(name, preset, view, step):
    controller = controller_for(Setup.of(name, preset), step - 2)
    controller.run.view = view
    check(press(controller))


@pytest.mark.parametrize("preset", ["sentences", "no-positions"])
@pytest.mark.parametrize("array", ["q", "scores", "hidden", "output", "logits"])
def test_a_transformers_restless_arrays_keep_to_the_same_budgets(preset, array):
    setup = Setup.of("transformer", preset).with_values({"array": array})
    controller = controller_for(setup)
    controller.run.view = "the_block"
    check(controller)


def test_a_lesson_page_keeps_to_the_same_budgets():
    check(on_lesson_page())


def test_the_median_first_view_takes_at_most_300_bytes_a_step():
    assert median(mean(cost_of(on_view(name)).sizes) for name in MACHINES) <= 300
