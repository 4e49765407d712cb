"""What the keys do to a run, with no shell."""

import subprocess
import sys

import pytest

from mltui.control.controller import Controller
from mltui.control.keymap import LESSON, WITH_A_MACHINE
from mltui.control.sitting import Sitting
from mltui.machines import MACHINES
from mltui.screens import views_of
from tests.support import ROOT, press, started


def x_after(*etas):
    """Descent from 6 into the valley whose slope is 2x - 4, by hand."""
    x = 6
    for eta in etas:
        x -= eta * (2 * x - 4)
    return pytest.approx(x)


def edit(controller, **texts):
    press(controller, "e").outbox.take_dialog().apply(texts)
    return press(controller)


def test_a_change_from_here_leaves_the_earlier_steps_alone():
    controller = press(started("descent", eta=0.2, at=2), "]", "l")
    assert controller.run.machine.readings["x"] == x_after(0.2, 0.2, 0.3)
    assert press(controller, *"hh").run.machine.readings["x"] == x_after(0.2)
    assert press(controller, *"lll").run.machine.readings["x"] == x_after(0.2, 0.2, 0.3, 0.3)


def test_turning_a_setting_back_at_the_same_step_leaves_no_change():
    assert press(started("descent", at=2), "]", "[").run.setup.changes == ()


def test_a_nudge_redoes_the_run_and_keeps_its_changes():
    controller = press(started("descent", eta=0.2, at=2), "]", "l", "-")
    assert controller.run.machine.readings["x"] == x_after(0.15, 0.15, 0.3)


def test_the_brackets_pass_over_a_setting_that_is_not_live():
    controller = press(started("descent", eta=0.2, at=2), "tab", "[")
    assert controller.run.setup.change_texts == ["2:eta=0.15"]
    assert "Nothing here can change" in press(started("newton"), "]").outbox.notice


def test_play_goes_on_through_a_change():
    assert press(started("descent"), " ", "[").run.player.playing


def test_editing_for_the_whole_run_drops_that_settings_changes():
    controller = edit(press(started("descent", at=2), "["), eta="0.1")
    assert (controller.run.setup.changes, controller.run.setup.values["eta"]) == ((), 0.1)


def test_editing_what_is_only_shown_keeps_the_step():
    assert edit(started("language", at=2), prompt="the d").run.machine.index == 2


def test_a_fed_event_goes_in_at_the_present_step_and_loses_none():
    run = press(started("fsm", input="noise wait", at=1), "2").run
    assert (run.setup.values["input"], run.machine.index) == ("noise food wait", 2)
    assert press(started("fsm", "threes", input=""), *"10").run.setup.values["input"] == "10"


def test_an_event_called_plus_is_fed_and_nudges_nothing():
    assert press(started("fsm", rules="a + b\nb - a", input=""), *"+-").run.machine.index == 2


@pytest.mark.parametrize("letter", "lhjkefpmq")
def test_a_capital_with_no_meaning_of_its_own_acts_as_its_small_letter(letter):
    small, capital = (
        press(started("regression", "too-large", at=2), key) for key in (letter, letter.upper())
    )
    assert (small.quitting, small.at_menu) == (capital.quitting, capital.at_menu)
    assert type(small.outbox.dialog) is type(capital.outbox.dialog)
    assert small.at_menu or small.run.snapshot() == capital.run.snapshot()


def test_the_manual_has_every_key():
    manual = (ROOT / "docs/keys.md").read_text("utf-8")
    keys = [*LESSON, *WITH_A_MACHINE]
    for name in MACHINES:
        keys += [key for key, _ in started(name).router.bound_keys()]
    letters = {name for key in keys for name in key.names.split() if len(name) == 1}
    assert {name for name in letters if f"`{name}`" not in manual and not name.isdigit()} == set()


def test_the_controller_plain_mode_and_every_picture_do_without_textual():
    script = """
import sys
import mltui.plain
from mltui import Setup
from mltui.control.controller import Controller
from mltui.machines import MACHINES
from mltui.screens import views_of
from mltui.screens.frame import Frame
from mltui.screens.widgets.canvas import Canvas
for name in MACHINES:
    controller = Controller(views_of)
    controller.start(Setup.of(name), 0, None)
    for _ in views_of(name):
        Frame(controller).draw(Canvas(78, 24))
        controller.press("v")
print(sorted({"textual", "rich"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_no_key_strands_a_page_short_of_the_step_that_it_speaks_of(tmp_path, monkeypatch):
    monkeypatch.setattr("mltui.control.player.AT_ONCE", 0)
    page = 'text = "Trained."\nmachine = "network"\nstep = 200\n'
    (tmp_path / "l.toml").write_text(f'version = 1\ntitle = "T"\n[[page]]\n{page}')
    controller = Controller(views_of)
    controller.start(None, 0, Sitting("l.toml"))
    for key in "lv~":
        controller.press(key)
    assert controller.run.machine.index < 200
    assert press(controller).run.machine.index == 200
