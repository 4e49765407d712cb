"""Keys that come while the machine is busy, and a minus that may be a sign."""

import pytest

from mltui.control.player import Player
from mltui.control.sitting import Sitting
from mltui.engine.setups import Setup
from mltui.plain import Plain
from tests.support import Script, opened, plainly, press, started

PROMPT = "the noisy dogs in the garden say"
LESSON = """
version = 1
title = "Busy"

[[page]]
id = "first"
text = "Go on."

[[page]]
id = "far"
text = "Step on."
machine = "descent"
params = { eta = 0.001 }
step = 50
layers = []

[page.question]
kind = "goal"
ask = "Take two more steps."
steps = 60
require = ["steps = 52"]
"""


@pytest.fixture
def busy(monkeypatch):
    """No seek is quick enough to be finished at once."""
    monkeypatch.setattr(Player, "hurry", lambda player: None)


@pytest.fixture
def lesson(tmp_path):
    (path := tmp_path / "busy.toml").write_text(LESSON)
    return path


def hurry_through(controller, *keys):
    for key in keys:
        controller.press(key)
    return controller


def test_a_prompt_is_taken_while_the_page_is_still_training(busy):
    controller = started(lesson="words")
    hurry_through(controller, *["pagedown"] * 3, "t")
    assert controller.lesson.page.id == "woof" and controller.run.machine.index < 200
    controller.outbox.take_dialog().accept(PROMPT)
    hurry_through(controller, "enter")
    assert not controller.lesson.sitting.attempts
    press(controller).router.press_waiting_keys()
    assert controller.lesson.sitting.settled and controller.run.machine.index == 200


@pytest.mark.parametrize(
    ("machine", "key"),
    [("language", "t"), ("regression", "a"), ("network", "O"), ("descent", "e"), ("descent", "g")],
)
def test_a_key_that_asks_for_text_is_not_spent_on_stopping_a_seek(busy, machine, key):
    controller = hurry_through(started(machine), "G", key)
    assert controller.outbox.dialog and controller.run.player.target is None


def test_asking_for_text_does_not_lose_the_step_that_a_slider_is_returning_to(busy):
    controller = hurry_through(started("regression", at=5), "+", "a")
    assert controller.outbox.dialog and press(controller).run.machine.index == 5


async def test_keys_wait_for_the_page_and_then_work_in_order(busy, lesson):
    async with opened(lesson=lesson) as student:
        controller = hurry_through(student.app.controller, "n", "right", "right", "enter")
        assert controller.run.machine.index == 0 and "will work" in controller.outbox.notice
        student.app.catch_up()
        await student.until(lambda: controller.lesson.sitting.attempts)
        assert controller.lesson.sitting.settled


def test_keys_that_wait_are_left_behind_with_their_page(busy, lesson):
    controller = hurry_through(started(lesson=lesson), "n", "right", "pageup", "n")
    press(controller).router.press_waiting_keys()
    assert controller.run.machine.index == 50


def test_the_keys_after_one_that_waits_keep_their_meaning(busy):
    controller = hurry_through(started(lesson="new-floor"), *["pagedown"] * 3, "y", "enter")
    hurry_through(controller, *"/nq")
    press(controller).router.press_waiting_keys()
    assert controller.lesson.page.id == "look-inside" and controller.run.why.trail == ["odds"]
    assert controller.outbox.dialog.question == "Open a number" and not controller.quitting


class Impatient(Script):
    """Someone at a keyboard, whose next key is always there already."""

    def __init__(self, names):
        super().__init__(names)
        self.live = True

    def waiting(self, seconds=0):
        return True


def talk(keys, monkeypatch, setup=None, sitting=None):
    monkeypatch.setattr("mltui.plain.PATIENCE", -1)
    plain = Plain(Impatient(keys))
    plain.controller.start(setup, 0, sitting)
    with pytest.raises(EOFError):
        plain.talk()
    return plain.controller


def test_in_plain_mode_keys_wait_for_the_page(busy, lesson, monkeypatch):
    controller = talk(["n", "l"], monkeypatch, sitting=Sitting(str(lesson)))
    assert controller.run.machine.index == 51


def test_in_plain_mode_a_prompt_is_not_run_as_commands(busy, monkeypatch):
    controller = talk([*"Gtquiet", "enter", "x"], monkeypatch, Setup.of("language"))
    assert controller.run.setup.values["prompt"] == "quiet"


def holding_x0():
    controller = press(started("descent", x0=6, at=3), "/")
    while controller.run.chosen_setting.name != "x0":
        press(controller, "tab")
    return controller


def test_the_sign_of_a_value_does_not_turn_a_held_slider():
    controller = holding_x0()
    machine = controller.run.machine
    for key in "-4":
        assert press(controller, key).run.machine is machine
    assert press(controller, "enter").run.setup.values["x0"] == -4


@pytest.mark.parametrize(
    ("keys", "like"),
    [
        (["-", "enter"], ["left"]),
        (["-", "-", "enter"], ["left", "left"]),
        (["-", "left"], ["left", "left"]),
        (["-", "escape"], []),
        (["-", "backspace"], []),
        (["+", *"-.5", "enter"], [*":-0.5", "enter"]),
    ],
)
def test_a_minus_that_no_number_follows_is_a_nudge(keys, like):
    one, other = press(holding_x0(), *keys).run, press(holding_x0(), *like).run
    assert (one.setup.values, one.entry) == (other.setup.values, None)


def test_a_held_slider_with_no_negative_values_refuses_one():
    controller = press(started("descent", eta=0.1), *"/-4", "enter")
    assert "above 0" in controller.outbox.notice and controller.run.setup.values["eta"] == 0.1


def test_where_the_minus_nudges_at_once_a_digit_takes_that_back():
    controller = press(holding_x0(), "escape")
    machine = controller.run.machine
    run = press(controller, "-", "4", "escape").run
    assert (run.setup.values["x0"], run.machine, run.machine.index) == (6, machine, 3)


def test_plain_mode_says_only_the_value_that_was_typed():
    _, said = plainly(["/", "down", *"-4", "enter"], "descent", x0=6)
    assert [line.split()[-1] for line in said.splitlines() if line.startswith("Now")] == ["6", "-4"]
