"""The code view shows source that really ran, and keeps pace with the working."""

from pathlib import Path

import pytest

import mltui
from mltui.machines import MACHINES
from mltui.screens.widgets.code import code_rows


def marked(machine, revealed):
    return [(row.code, row.value) for row in code_rows(machine, revealed, True) if row.marked]


@pytest.mark.parametrize("name", MACHINES)
def test_every_machine_shows_lines_of_its_own_source(name):
    machine = mltui.load(name)
    machine.step()
    assert any(f"machines/{name}/" in line.statement.path for line in machine.code)
    for line in machine.code:
        assert line.statement.comment in Path(line.statement.path).read_text(encoding="utf-8")
    assert any(marked(machine, lines + 1) for lines in range(len(machine.working)))


def test_each_line_of_the_working_marks_the_code_that_made_it():
    machine = mltui.load("regression")
    machine.step()
    assert marked(machine, 1) == [("y_hat = x.dot(w) + b", "[0, 0, 0, 0]")]
    assert marked(machine, 2) == [("e = predict(weights, x) - y", "[-3, -5, -7, -9]")]
    assert [value for _, value in marked(machine, 4)] == ["[-35]", "-12"]
    assert [value for _, value in marked(machine, 5)] == ["[0.35, 0.12]"]


def test_no_value_shows_before_the_working_reaches_it():
    machine = mltui.load("regression")
    assert not any(row.value for row in code_rows(machine, None, True))
    machine.step()
    assert "41" not in [row.value for row in code_rows(machine, 2, True)]
    assert "41" in [row.value for row in code_rows(machine, 3, True)]
    assert not any(row.value for row in code_rows(machine, None, has_values=False))


def test_a_branch_that_was_not_taken_is_not_shown():
    machine = mltui.load("descent", change="1:optimiser=adam")
    machine.step()
    assert "adam" not in [line.function for line in machine.code]
    machine.step()
    assert "adam" in [line.function for line in machine.code]


def test_a_turing_machines_words_mark_its_code():
    machine = mltui.load("turing")
    machine.step()
    variables = [marked(machine, lines)[0][0].split()[0] for lines in (1, 2, 3, 4)]
    assert variables == ["symbol", "tape", "head", "state"]


def test_a_local_slope_marks_its_own_line_though_a_value_equals_it():
    machine = mltui.load("backprop", "neuron")
    machine.seek(9)
    assert [code.split()[0] for code, _ in marked(machine, None)] == ["slope", "gradient"]
