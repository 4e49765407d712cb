"""What is kept, or counted, so that a key need not work it out again."""

import pytest

from mltui import Setup, load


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
