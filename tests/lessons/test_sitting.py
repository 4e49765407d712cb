import json
import subprocess
import sys

import pytest

from mltui.control.sitting import Sitting
from mltui.lessons.attempts import Attempt
from mltui.lessons.own_copy import OwnCopy
from tests.support import run

VERSION_1 = {
    "version": 1,
    "lesson": "My lesson",
    "page": "one-step",
    "touched": 3.0,
    "answers": {
        "first-step": [{"text": "8", "time": 1.0}, {"text": "4", "time": 2.0}],
        "bounce": [{"skipped": True, "time": 2.5}],
        "one-step": [{"values": [["eta", "0.5"]], "time": 3.0}],
    },
    "token": "0123",
    "work": {},
}


def test_an_old_session_loses_neither_its_answers_nor_the_newer_ones(lesson):
    old, new = Sitting(str(lesson)), Sitting(str(lesson))
    old.turn(1)
    old.answer(Attempt("4"))
    new.turn(2)
    new.skip()
    old.save()
    again = Sitting(str(lesson))
    assert (again.page.id, sorted(again.progress.answers)) == ("bounce", ["bounce", "first-step"])


def test_answers_in_format_1_open_whole(lesson):
    (path := OwnCopy.of(lesson, "my-lesson").path).parent.mkdir(parents=True)
    path.write_text(json.dumps(VERSION_1))
    sitting = Sitting(str(lesson))
    assert (sitting.page.id, sitting.verdict.right) == ("one-step", True)
    assert json.loads(path.read_text())["answers"] == VERSION_1["answers"]


@pytest.mark.parametrize("text", ['{"version": 1, "ans', '{"version": 7}'])
def test_damaged_or_newer_answers_are_set_aside(lesson, text):
    (path := OwnCopy.of(lesson, "my-lesson").path).parent.mkdir(parents=True)
    path.write_text(text)
    assert "set aside" in Sitting(str(lesson)).reply
    assert [each.read_text() for each in path.parent.glob("*.aside")] == [text]


def test_stamps_keep_their_order_without_running_ahead_of_the_clock(lesson, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_800_000_000.0)
    sitting, stamps = Sitting(str(lesson)), []
    for _ in range(20):
        sitting.touch()
        stamps.append(sitting.progress.touched)
    assert stamps == sorted(set(stamps)) and stamps[-1] < 1_800_000_000.0001


@pytest.mark.parametrize("in_a_class", [False, True])
def test_the_lab_opens_without_loading_the_machines_of_its_later_pages(tmp_path, in_a_class):
    name = "lab"
    if in_a_class:
        run("class", "new", name := tmp_path / "monday", "--lesson", "lab")
    script = (
        "import sys; from mltui.control.sitting import Sitting; "
        "print(Sitting(sys.argv[1]).page.id, 'numpy' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, name], text=True)
    assert printed == "welcome False\n"
