"""What is kept, counted or put off, so that a key need not wait for it."""

import math

import pytest

from mltui import Setup, load
from mltui.control.player import Player


@pytest.mark.parametrize("name", ["language", "transformer"])
@pytest.mark.parametrize("optimiser", ["sgd", "rmsprop", "adam"])
def test_a_model_of_text_counts_the_lines_that_its_working_has(name, optimiser):
    setup = Setup.of(name, optimiser=optimiser)
    machine = setup.machine()
    at_the_start = len(machine.working)
    machine.step()
    assert setup.working_rows == at_the_start == len(machine.working)


def test_the_working_is_kept_until_the_machine_moves():
    machine = load("descent")
    machine.step()
    first = machine.working
    assert machine.working is first
    machine.step()
    assert str(machine.working[0]) != str(first[0])
    machine.back()
    assert list(map(str, machine.working)) == list(map(str, first))


def test_a_step_back_with_far_to_replay_becomes_a_job(monkeypatch):
    monkeypatch.setattr("mltui.control.player.BACK_AT_ONCE", 0)
    player = Player(Setup.of("regression", "too-small").machine(memory=0), lambda: math.inf, 1)
    player.machine.seek(500)
    for wanted in range(499, 496, -1):
        player.step(-1)
        assert player.target == wanted
        while player.work() is not None:
            pass
        assert player.machine.index == wanted
