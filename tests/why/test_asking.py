"""The y key: the cursor, the trail, the picture that lights up, plain mode and lessons."""

import re

import pytest

from mltui import Setup
from mltui.control import why
from mltui.control.controller import Controller
from mltui.control.sitting import Sitting
from mltui.machines import MACHINES, algorithm_named
from mltui.screens import views_of
from mltui.screens.frame import Frame
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import BEFORE, HERE
from tests.screens.drawing import drawn, screen_of
from tests.support import run

TO_THE_THIRD_MISS = "y down right right enter"
LESSON = """
version = 1
title = "Misses"

[[page]]
id = "miss"
text = "Four houses."
machine = "regression"
step = {step}

[page.question]
kind = "number"
ask = "What is the slope of the loss along w?"
value = "dL/dw"
at = 1
{more}
"""


class Student:
    def __init__(self, name=None, step=1, sitting=None, **values):
        self.controller = Controller(views_of)
        self.controller.start(Setup.of(name, **values) if name else None, step, sitting)
        self.frame = Frame(self.controller)
        self.press("")

    def press(self, keys):
        for key in keys.split():
            self.controller.press(key)
            self.draw()
        self.draw()
        return self

    def draw(self, size=(78, 24)):
        while self.controller.run.player.target is not None:
            self.controller.run.player.work()
        self.canvas = Canvas(*size)
        self.frame.draw(self.canvas)

    @property
    def asking(self):
        return why.open_in(self.controller.run)

    @property
    def text(self):
        return "\n".join("".join(cell for cell, _ in row) for row in self.canvas.rows)

    @property
    def lit(self):
        rows = ("".join(c for c, ink in row if ink == Ink.HERE_CHOSEN) for row in self.canvas.rows)
        return [row for row in rows if row]


def test_the_cursor_rests_on_a_number_and_lights_its_house():
    student = Student("regression").press("y down right right")
    assert student.lit == ["[o]", "-7"]
    assert "Why is e[3] what it is?" in student.text


def test_a_number_opens_with_its_sources_and_its_uses():
    text = Student("regression").press(TO_THE_THIRD_MISS).text
    assert "e[3] = ŷ[3] - y[3] = 0 - 7 = -7" in text
    assert "the table's price, in row 3" in text
    assert "L = 41   ∂L/∂w = -35   ∂L/∂b = -12" in text


def test_the_trail_leads_back_to_where_it_began():
    student = Student("regression").press(f"{TO_THE_THIRD_MISS} down right")
    assert "e[3] ‹ y[3]" in student.text
    assert "► y[3]" in student.press("left").text
    assert student.press("left").lit[-1] == "-7"
    student.press("escape right")
    assert student.controller.run.machine.index == 2


def test_what_a_number_goes_into_opens_too():
    assert "e[3] ‹ ∂L/∂b" in Student("regression").press(f"{TO_THE_THIRD_MISS} up enter").text


def test_no_key_changes_the_run_while_numbers_are_open():
    student = Student("regression").press(f"{TO_THE_THIRD_MISS} space + 5 w G")
    assert student.controller.run.snapshot().values == Setup.of("regression").texts
    assert student.controller.run.machine.index == 1


def test_a_long_sum_turns_its_pages():
    student = Student("network", hidden=40).press("y /")
    student.controller.outbox.take_dialog().accept("scores[1,1]")
    assert "of 81, largest terms first" in student.press("").text
    assert "81 of 81" in student.press("end").text


def test_a_hidden_unit_lights_up():
    student = Student("network").press("y /")
    student.controller.outbox.take_dialog().accept("h1[3,2]")
    assert any("2" in row for row in student.press("").lit)


@pytest.mark.parametrize(
    ("name", "number", "mark"),
    [
        ("newton", "f(x)", BEFORE),
        ("newton", "f'(x)", "tangent"),
        ("newton", "x", HERE),
        ("descent", "df/dx", BEFORE),
        ("descent", "f", HERE),
    ],
)
def test_a_number_lights_the_part_of_the_curve_that_it_is_about(name, number, mark):
    student = Student(name).press("y /")
    student.controller.outbox.take_dialog().accept(number)
    assert mark in "".join(student.press("").lit)


def test_a_snapshot_carries_the_trail():
    teacher = Student("regression").press(f"{TO_THE_THIRD_MISS} down")
    follower = Student("regression", step=0)
    follower.controller.run.restore(teacher.controller.run.snapshot())
    assert follower.press("").text == teacher.text


def test_a_machine_with_no_arithmetic_says_so():
    assert "no arithmetic" in Student("turing").press("y").text


@pytest.mark.parametrize("name", [n for n in MACHINES if algorithm_named(n).does_arithmetic])
def test_every_number_under_the_cursor_opens_to_what_is_written_there(name):
    student = Student(name, step=2).press("y")
    asking = why.open_in(student.controller.run)
    assert any(spot.part == "working" for spot in asking.spots)
    for place, spot in enumerate(asking.spots):
        value = asking.inquiry.explain(spot.name).value
        if spot.part != "picture":
            asking.asking.cursor = place
            student.draw()
            assert float(student.lit[-1]) == pytest.approx(value, rel=0.06, abs=1e-9), spot
    for size in (40, 10), (158, 50):
        student.press("enter").draw(size)


@pytest.mark.parametrize(
    ("name", "preset", "view"),
    [
        ("attention", "three-keys", "who_looks_where"),
        ("attention", "sentence", "every_score"),
        ("memory", "four-ways", "gates_and_weights"),
        ("network", "xor", "every_layer"),
        ("network", "no-bend", "every_layer"),
        ("network", "by-hand", "every_layer"),
    ],
)
def test_the_numbers_of_a_picture_open_to_what_is_written_there(name, preset, view):
    screen = screen_of(name, preset, at=7)
    tags = [tag for tag in drawn(screen, view).tags if tag.name]
    assert len(tags) >= 3
    for tag in tags:
        [written] = re.findall(why.NUMBER, "".join(c for row in tag.area.cells() for c, _ in row))
        assert screen.machine.why(tag.name).value == pytest.approx(float(written), abs=0.006)


def in_lesson(tmp_path, step, more=""):
    path = tmp_path / "misses.toml"
    path.write_text(LESSON.format(step=step, more=more), encoding="utf-8")
    return Student(sitting=Sitting.from_menu(str(path)))


@pytest.mark.parametrize(("step", "more"), [(0, ""), (1, "hide_working = true")])
def test_nothing_opens_until_the_answer_is_given(tmp_path, step, more):
    student = in_lesson(tmp_path, step, more).press("tab y")
    assert why.SHUT in student.text
    student.controller.run.show("code")
    assert "-35" not in student.press("").text
    student.press("tab - 3 5 enter y")
    assert student.controller.lesson.sitting.verdict.right
    assert "Why is" in student.text


def test_the_question_stays_in_view(tmp_path):
    student = in_lesson(tmp_path, 1).press("tab")
    for key in "y", "enter":
        assert "What is the slope of the loss along w?" in student.press(key).text
    assert "comes from" in student.text and "rooms" in student.text


def test_the_cursor_keeps_to_the_readings_that_a_page_shows(tmp_path):
    student = in_lesson(tmp_path, '1\nreadings = ["b"]\nkeys = ["y"]').press("tab y")
    assert [spot.name for spot, _ in why.open_in(student.controller.run).readings] == ["b"]


@pytest.mark.parametrize(("readings", "offered"), [("[]", []), ('["3w + b"]', ["w", "b"])])
def test_a_page_offers_no_reading_that_it_does_not_use(tmp_path, readings, offered):
    student = in_lesson(tmp_path, f'1\nworking = ["update"]\nreadings = {readings}').press("tab y")
    assert [spot.name for spot, _ in why.open_in(student.controller.run).readings] == offered
    assert "Why is w " in student.text and "safe_eta" not in student.text


def test_a_page_with_no_numbers_says_so(tmp_path):
    assert why.NONE_SHOWN in in_lesson(tmp_path, '1\nkeys = ["y"]').press("tab y").text


def test_plain_mode_says_the_same():
    said = run("regression", "--at", "1", "--plain", stdin="yjll\n\njlq").stdout
    assert "e[3] = ŷ[3] - y[3] = 0 - 7 = -7" in said
    assert "goes into L, ∂L/∂w, ∂L/∂b" in said
    assert "e[3] < y[3]" in said


def test_a_terminal_too_narrow_for_any_number_does_no_harm():
    for name in "backprop", "regression":
        student = Student(name)
        student.press("y")
        for size in (0, 1), (0, 1), (78, 24):
            student.draw(size)
        assert "step 1" in student.text
