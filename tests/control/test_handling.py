"""Sliders, typed values and the marker."""

import pytest

from mltui.control import marker, sliders
from mltui.control.views import Marker, Span
from mltui.engine.machine import Machine
from mltui.machines import MACHINES
from mltui.screens import screen_for
from mltui.screens.frame import Frame
from mltui.screens.widgets.canvas import Canvas
from tests.support import opened, plainly, press, started


def rows_of(controller):
    Frame(controller).draw(canvas := Canvas(78, 24))
    return ["".join(character for character, _ in row) for row in canvas.rows]


def choose(controller, name):
    for _ in controller.run.settings:
        if controller.run.chosen_setting.name == name:
            return controller
        press(controller, "tab")
    raise AssertionError(f"Tab never reaches {name}")


@pytest.mark.parametrize("name", [name for name in MACHINES if name not in ("fsm", "turing")])
def test_every_view_of_a_numeric_machine_has_sliders_that_turn(name):
    controller = started(name)
    for view in controller.run.views:
        controller.run.show(view)
        assert sliders.knobs(controller.run), view
    before = controller.run.setup.values
    press(controller, "/", "right")
    if controller.run.setup.values == before:  # it was at its upper limit
        press(controller, "left")
    assert controller.run.setup.values != before and controller.run.machine.index == 0


def test_the_arrows_step_until_they_are_given_to_the_sliders():
    controller = press(started("descent", eta=0.1), "right", "/", "right")
    run = controller.run
    assert (run.machine.index, run.setup.values["eta"]) == (1, 0.11)
    assert run.machine.readings["x"] == pytest.approx(6 - 0.11 * 8)
    press(controller, "escape", "right")
    assert (run.machine.index, run.setup.values["eta"]) == (2, 0.11)


def test_the_knob_moves_along_a_track_that_stays_put():
    controller, shares = press(started("descent"), "/"), []
    for _ in range(5):
        shares.append(sliders.knobs(press(controller, "right").run)[0].share)
    assert shares == sorted(set(shares))


@pytest.mark.parametrize(
    ("machine", "name", "keys", "value"),
    [
        ("attention", "query[2]", ["+"], (1, 2.1)),
        ("attention", "keys[3][1]", [*"-4.5", "enter"], ((1, 1), (1, 0), (-4.5, -1))),
        ("attention", "scale", ["+", "+"], True),
        ("descent", "optimiser", [*":adam", "enter"], "adam"),
        ("descent", "eta", [*"1e-3", "enter"], 0.001),
        ("descent", "eta", [*"-.2", "enter"], 0.2),  # η has no sign, so that was a nudge
        ("descent", "x0", [*"--3", "enter"], 3),
        ("descent", "x0", [*"123", "escape"], 6),
        ("network", "hidden[1]", ["+"], (5,)),
        ("transformer", "heads", ["+"], 4),  # 3 would not divide the width
        ("network", "eta", [*"/2", "enter"], 2),
    ],
)
def test_one_value_is_changed_without_the_form(machine, name, keys, value):
    controller = press(choose(started(machine), name), *keys)
    assert controller.run.setup.values[name.partition("[")[0]] == value
    assert controller.run.entry is None and not controller.at_menu


def test_a_refused_value_is_named_and_can_be_typed_over():
    controller = press(started("descent"), "0", "enter")
    assert controller.outbox.notice == "η: needs a number above 0, not 0"
    assert press(controller, *"0.3", "enter").run.setup.values["eta"] == 0.3


def test_a_held_key_costs_one_replay(monkeypatch):
    controller, steps = started("descent", at=20, eta=0.01), []
    advance = Machine._advance

    def counted(*arguments):
        state, taken = advance(*arguments)
        steps.append(taken)
        return state, taken

    monkeypatch.setattr(Machine, "_advance", counted)
    for _ in range(10):
        controller.press("+")
    assert sum(steps) == 0
    assert press(controller).run.machine.index == 20 == sum(steps)


def test_the_picture_stands_still_during_a_replay_while_the_slider_moves():
    controller = started("descent", at=5)
    frame, before, during = Frame(controller), Canvas(78, 24), Canvas(78, 24)
    frame.draw(before)
    controller.press("-")
    frame.draw(during)
    changed = [new for old, new in zip(before.rows, during.rows, strict=True) if old != new]
    top, slider, _footer = ("".join(character for character, _ in row) for row in changed)
    assert "going" in top and "┤ 0.3 " in slider


def test_a_step_straight_after_a_nudge_is_not_lost():
    controller = started("descent", at=2)
    controller.press("-")
    assert press(controller, "right").run.machine.index == 3


async def test_the_marker_moves_over_the_picture_and_chooses_a_start():
    async with opened("descent", "ravine", at=3) as student:
        run = student.app.controller.run
        await student.press("@")
        x, y = run.marker
        await student.press("right", "right", "up")
        assert run.marker[0] > x and run.marker[1] > y and student.step == 3
        assert f"x = {run.marker[0]:g}, y = {run.marker[1]:g}" in student.text
        assert "Enter start here" in student.text
        await student.press("enter")
        assert (run.setup.values["x0"], run.setup.values["y0"]) == run.marker
        assert student.step == 0


@pytest.mark.parametrize(
    ("start", "key", "end"), [(-0.2, "up", 0), (0.2, "down", 0), (0, "up", 0.5)]
)
def test_a_marker_between_two_notches_skips_neither(start, key, end):
    run = (controller := started("descent", "ravine")).run
    marker.take_out(run)
    run.marker, run.window = (0, start), [Span(-2, 2, 9, log=False)] * 2
    assert press(controller, key).run.marker == (0, end)


def test_the_marker_stays_within_the_picture():
    controller = started("newton")
    rows_of(controller)
    press(controller, "@", *["shift+right"] * 60)
    across = controller.run.window[0]
    assert (across.low + across.high) / 2 < controller.run.marker[0] <= across.high


def test_plain_mode_takes_the_marker_as_typed_coordinates():
    keys = ["@", "1", "enter", "ctrl+u", *"-2, 0.5", "enter"]
    controller, printed = plainly(keys, "descent", f="x^2 + y^2")
    assert "Type x and y, with a comma between." in printed
    assert "The marker is at x = -2, y = 0.5; f = 4.25." in printed
    assert controller.run.machine.readings["value"] == 4.25


def test_a_question_can_borrow_the_marker():
    controller = started("newton")
    run, before = controller.run, controller.run.setup
    run.lent_marker = Marker("answer", ("where",), (0.0,))
    marker.take_out(run)
    press(controller, *"-3", "enter")
    assert run.marker == (-3,) and run.setup is before
    assert any("where = -3" in row for row in rows_of(controller))


@pytest.mark.parametrize("keys", [["/", "down", *"1."], ["@", "right"]])
def test_a_snapshot_brings_back_what_was_in_hand(keys):
    first, second = press(started("descent"), *keys), started("descent")
    second.run.restore(first.run.snapshot())
    assert rows_of(second) == rows_of(first) != rows_of(started("descent"))


@pytest.mark.parametrize("name", MACHINES)
def test_every_view_has_a_description_that_plain_mode_prints(name):
    run = started(name).run
    pictures = [screen_for(name)(run).picture(view) for view in run.views]
    assert [picture.id for picture in pictures if picture.describe is None] == []
    _, printed = plainly(["v"] * (len(pictures) - 1), name)
    for picture in pictures:
        lines = picture.describe()
        assert lines and all(line.strip() in printed for line in lines), picture.id
