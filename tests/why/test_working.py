"""Every number that a preset's working gives can be opened, and is what is written there."""

import random
import re

import pytest

import mltui
from mltui.control.why import NUMBER
from mltui.machines.working import Equation, format_line
from mltui.why import recorder
from tests.why.test_asking import Student
from tests.why.test_contract import NUMERIC, SINGLE_PRECISION, check, walk

# The numbers that the cursor passes over, apart from those put into a formula, which are listed
# when its result is opened, and those in the rules and settings that step 0 sets out.
PASSED_OVER = {
    "a shape": r"\(\d+(, ?\d*|×\d+)?\)",
    "a count": r"\d+ correct digits?",
    "a name": r"class \S+|\bW\d\b",
    "text": r'trains on ".*" then ".*"',
    "the nudge, and what is put into the formula beside it": r"\S+ \+ \S+ moves \S+ by \S+",
}
WHOLE_NUMBERS_ONLY = "an even guess"  # ln(23): a count is not followed
OTHER_SETTINGS = [
    ("regression", {"scale": True, "l2": 0.1, "batch": 2}),
    ("regression", {"loss": "absolute", "eta": None}),
    ("regression", {"change": ["1:eta=0.05", "2:optimiser=adam"]}),
    ("descent", {"f": "a^2 + a*b + 3b^2", "momentum": 0.5, "change": ["2:eta=0.01"]}),
    ("descent", {"optimiser": "rmsprop"}),
    ("network", {"activation": "sigmoid", "l2": 0.01, "optimiser": "adam", "batch": 2}),
    ("network", {"hidden": "3,3,3", "activation": "relu", "off": "1"}),
    ("logistic", {"held_out": 0.3, "l2": 0.1, "scale": True, "eta": None, "batch": 3}),
]


def steps_of(name):
    if mltui.load(name).algorithm.fills_in and name != "memory":
        return range(12)
    return [0, 2] if name in SINGLE_PRECISION or name == "memory" else [0, 1, 3]


def check_the_working(machine, precision):
    for line, named in machine.inquiry.names_in.items():
        for part, names in zip(line.parts, named, strict=True):
            if isinstance(part, str):
                words = re.sub("|".join(PASSED_OVER.values()), "", part)
                assert not machine.index or line.label == "sample" or not re.search(r"\d", words)
            elif part.name != WHOLE_NUMBERS_ONLY:
                values = list(part.result) if hasattr(part.result, "__len__") else [part.result]
                assert len(names) >= min(len(values), 24), str(line)
                for name, value in list(zip(names, values, strict=False))[:: len(names) // 2 + 1]:
                    opened = machine.why(name)
                    assert opened.value == pytest.approx(value, rel=50 * precision), str(line)
                    check(opened, precision)
                if precision < 1e-9:  # the larger models are walked in test_contract.py
                    walk(machine, name, opened.value, random.Random(0), precision, depth=3)


@pytest.mark.parametrize(("name", "preset"), NUMERIC)
def test_every_result_in_the_working_opens(name, preset):
    machine, large = mltui.load(name, preset), name in SINGLE_PRECISION
    for step in steps_of(name):
        machine.seek(step)
        check_the_working(machine, 2e-5 if large else 1e-12)
        assert not (large and machine.inquiry.names.knows_working), "recording it would be slow"


@pytest.mark.parametrize(("name", "values"), OTHER_SETTINGS)
def test_they_open_under_other_settings(name, values):
    machine = mltui.load(name, **values)
    for step in range(4):
        machine.seek(step)
        check_the_working(machine, 1e-12)


@pytest.mark.parametrize("name", dict(NUMERIC))
def test_the_cursor_reaches_every_result_that_is_on_the_screen(name):
    asking = Student(name, step=2).press("y").asking
    for row, line in enumerate(asking.lines):
        _, body, changed = format_line(line, 78)
        results = [
            re.split(" [=←<] ", piece)[-1].partition("…")[0]
            for part, piece in zip(line.parts, re.split(" {3,}", body + changed), strict=True)
            if isinstance(part, Equation)
        ]
        spots = [spot for spot in asking.spots if (spot.part, spot.row) == ("working", row)]
        assert len(spots) == len(re.findall(NUMBER, " ".join(results))), str(line)


def test_one_example_s_gradient_is_worked_from_the_step_s_own_numbers():
    machine = mltui.load("network", "xor")
    machine.step()
    opened = machine.why("de/dW1[1,1]")
    assert [source.name for source in opened.sources] == ["∂e/∂h1", "z1[3,1]", "x[3,1]"]
    # L is the mean of e over the four rows, and the weight multiplies x = 1 in this one.
    assert opened.value == pytest.approx(4 * machine.why("dL/dz1[3,1]").value)


def test_a_number_is_not_taken_for_another_of_the_same_value():
    machine = mltui.load("network", "one-line")  # rows 2 and 3 give the same output
    machine.step()
    assert machine.inquiry.names_in[machine.inquiry.working[1]] == [["out[3]"]]


def test_a_reading_with_one_row_needs_no_index_for_it():
    machine = mltui.load("network", "one-line")
    assert machine.why("W1[2]").value == machine.readings["W1"][0][1]


def test_terms_that_cancel_come_to_0_as_they_do_in_the_working():
    machine = mltui.load("logistic", "thaw")
    machine.step()
    opened = machine.why("dL/db")  # five rows pull b up by 0.05, and five pull it down
    assert opened.value == 0
    assert sorted(round(source.value, 9) for source in opened.sources) == [-0.05] * 5 + [0.05] * 5


@pytest.mark.parametrize(("name", "values"), [*OTHER_SETTINGS, ("language", {"gap": 3})])
def test_recording_only_the_update_changes_no_name(name, values):
    machine = mltui.load(name, **values)
    machine.seek(2)
    names = []
    for record in recorder.record_update, recorder.record_step:
        labels = record(machine.algorithm, machine.state).labels.by_key.values()
        names.append({each.name: each.array.ids.tolist() for each in labels if not each.ahead})
    assert names[0] == names[1] or "loss" not in machine.algorithm.looks_ahead
