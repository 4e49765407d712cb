"""What mltui 0.1 stored opens whole. Everything in released/ was written by that version."""

import csv
import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from mltui.control.belongings import tally_of
from mltui.control.sitting import Sitting
from mltui.lessons import built_in
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import load
from mltui.storage import state_folder
from tests.lessons.teaching import command, edit, marks, rows

RELEASED = Path(__file__).parent / "released"
ESSAY = "Très 猫: it overshoots."


@pytest.fixture
def monday(tmp_path):
    folder = shutil.copytree(RELEASED / "monday", tmp_path / "monday")
    os.utime(folder / ".class", (1, 1))  # it was made before anyone answered
    (folder / "answers").chmod(0o3733)
    return folder


def install(sample, lesson=None):
    """Put a student's own copy where 0.1 filed it: under its lesson's name, or its path."""
    name = sample
    if lesson:
        name = f"{lesson.stem}-{hashlib.sha256(bytes(lesson.resolve())).hexdigest()[:12]}"
    (state_folder() / "answers").mkdir(parents=True, exist_ok=True)
    shutil.copy(RELEASED / f"own/{sample}.json", state_folder() / f"answers/{name}.json")


def assert_whole(sitting):
    setup, step = sitting.machine()
    assert (sitting.page.id, setup.values["eta"], step) == ("one-step", 0.5, 1)
    assert sitting.verdict.right and len(sitting.progress.answers) == 5
    assert sitting.progress.answers["in-words"][0].text == ESSAY
    assert sitting.unsent == [6]
    sitting.turn(1)
    assert "0 1 0 r 0" in sitting.machine()[0].values["rules"]


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.toml")), ids=lambda path: path.stem)
def test_its_lessons_have_no_mistakes(path):
    assert "no mistakes" in command("author", "check", path)


def test_its_class_and_its_export_give_the_marks_that_it_gave(monday):
    def unnamed(table):
        return sorted([v for k, v in row.items() if k not in ("student", "note")] for row in table)

    then = csv.DictReader((RELEASED / "report.csv").read_text("utf-8").splitlines())
    now = rows(monday, RELEASED / "export.json")
    assert unnamed(now.values()) == unnamed(then) and "Zoë (exported)" in now


@pytest.mark.parametrize("since", ["nothing", "moved", "never delivered"])
def test_a_student_of_its_class_carries_on(monday, since):
    install("monday", monday / "lesson.toml")
    token = json.loads((RELEASED / "own/monday.json").read_bytes())["token"]
    if since == "moved":
        monday = monday.rename("week1")
    if since == "never delivered":
        (monday / f"answers/{token}.json").unlink()
    assert_whole(Sitting(str(monday)))
    assert sorted(marks(monday)) == ["1", "4"]


def test_its_answers_stay_out_of_a_new_class_in_the_same_place(monday, lesson, monkeypatch):
    install("monday", monday / "lesson.toml")
    monday.rename("week1")
    then = json.loads((RELEASED / "own/monday.json").read_bytes())["touched"]
    monkeypatch.setattr("time.time", lambda: then + 7 * 24 * 3600)
    command("class", "new", monday, "--lesson", lesson)
    assert Sitting(str(monday)).progress.answers == {}


@pytest.mark.parametrize("heading", ["version = 1", 'version = 1\nid = "given later"'])
def test_its_answers_to_a_lesson_file_open(heading):
    path = edit(RELEASED / "monday/lesson.toml", ("version = 1", heading), into="mine.toml")
    install("file", path)
    assert_whole(Sitting(str(path)))


def test_its_answers_to_a_lesson_of_ours_open():
    install("lab")
    assert str(tally_of(load(built_in()["lab"]))).startswith("at page 4 of")
    sitting = Sitting("lab")
    sitting.turn(-2)
    assert sitting.verdict.right and sitting.progress.answers["smug"][0].skipped


def test_its_class_can_be_updated_and_its_choices_follow_their_options(monday):
    reworded = '{ text = "fly off" },\n    { text = "oscillate endlessly", right'
    new = edit(
        monday / "lesson.toml", ('{ text = "bounce for ever", right', reworded), into="n.toml"
    )
    assert "No marks would change" in command("class", "update", monday, "--lesson", new, "--yes")
    assert sorted(marks(monday)) == ["1", "4"]


def test_a_broken_edit_to_its_class_does_not_lock_out_a_student_who_has_been_in(monday):
    Sitting(str(monday))
    edit(monday / "lesson.toml", ("[[page]]", "[[page"))
    sitting = Sitting(str(monday))
    sitting.turn(1)
    sitting.answer(Attempt("4"))
    assert sitting.verdict.right and not sitting.trouble
