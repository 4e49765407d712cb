"""Classes, lessons and students are told apart, whatever they are called and wherever they are."""

import shutil
from pathlib import Path

import pytest

from mltui import InputError
from mltui.classroom.box import Received
from mltui.classroom.students import students_in
from mltui.control.belongings import tally_of
from mltui.control.sitting import Sitting
from mltui.lessons import built_in
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import load
from mltui.lessons.progress import decode
from tests.lessons.teaching import at_page, command, edit, marks, rows, sit


def test_a_new_class_in_an_old_ones_place_gets_none_of_its_answers(folder, lesson):
    still_open = sit(folder)
    folder.rename("week1")
    command("class", "new", folder, "--lesson", edit(lesson, ("My lesson", "Week 2")))
    still_open.turn(-1)
    assert "has been moved" in still_open.trouble and not still_open.refresh()
    assert Sitting(str(folder)).progress.answers == {} and marks(folder) == ["0"]
    assert Sitting("week1").page.number == 5 and marks("week1") == ["1"]


def test_a_copy_that_is_emptied_for_the_next_group_is_another_class(folder):
    sit(folder)
    shutil.copytree(folder, "tuesday", ignore=shutil.ignore_patterns("*.json"))
    assert Sitting("tuesday").progress.answers == {}


def test_a_class_that_is_carried_to_another_disk_keeps_its_students(folder):
    sit(folder)
    shutil.copytree(folder, "elsewhere")
    shutil.rmtree(folder)
    assert len(Sitting("elsewhere").progress.answers) == 2 and marks("elsewhere") == ["1"]


def test_answers_follow_a_lesson_file_that_is_moved_but_not_one_that_is_copied(lesson):
    sit(lesson)
    assert Sitting(shutil.copy(lesson, "copy.toml")).progress.answers == {}
    lesson.rename("moved.toml")
    command("author", "new", lesson)
    assert Sitting(str(lesson)).progress.answers == {}
    assert len(Sitting("moved.toml").progress.answers) == 2


def test_an_export_still_counts_after_the_title_is_corrected(folder, lesson):
    Path("out.json").write_text(sit(lesson).progress.handed_in("s1"))
    edit(folder / "lesson.toml", ("My lesson", "Week 1"))
    assert rows(folder, "out.json")["s1 (exported)"]["mark"] == "1"


@pytest.fixture
def two_students(lesson, monkeypatch):
    """The answers of one who is right, and of one who is wrong."""
    found = []
    for number in "4", "9":
        monkeypatch.setenv("XDG_STATE_HOME", str(lesson.parent / number))
        found.append(sit(lesson, number).progress)
    return found


def test_a_teachers_copy_of_a_class_keeps_a_row_for_each_student(folder, two_students):
    for name, progress in zip(["s1", "s2"], two_students, strict=True):
        (folder / f"answers/{name}.json").write_text(progress.handed_in(account=name))
    found = rows(folder)
    assert {name: row["mark"] for name, row in found.items()} == {
        "s1 (unverified)": "1",
        "s2 (unverified)": "0",
    }


def test_two_exports_with_one_name_are_two_students(folder, two_students):
    for file, progress in zip(["a.json", "b.json"], two_students, strict=True):
        Path(file).write_text(progress.handed_in("Sam"))
    found = rows(folder, "a.json", "b.json", "a.json")
    assert [(name, row["mark"], row["note"]) for name, row in found.items()] == [
        ("Sam (exported) #1", "1", "name not verified: a.json"),
        ("Sam (exported) #2", "0", "name not verified: b.json"),
    ]


def test_an_export_that_duplicates_anothers_answers_and_times_is_noted(folder, two_students):
    for name, progress in zip("abc", [*two_students, two_students[0]], strict=True):
        Path(name).write_text(progress.handed_in(name))
    notes = [row["note"].partition("; ")[2] for row in rows(folder, *"abc").values()]
    copied = "duplicates answers and times of {} (exported)"
    assert notes == [copied.format("c"), "", copied.format("a")]


def test_one_accounts_files_are_one_student_whatever_they_claim(lesson, two_students):
    files = [decode(each.handed_in("s1")) for each in two_students]
    [student] = students_in([Received("x", "s2", True, each) for each in files], load(lesson))
    assert (student.name, student.notes) == ("s2", ['one file says that it is from "s1"'])


def test_a_report_invents_no_students_from_its_arguments(folder, lesson):
    command("class", "new", "b", "--lesson", lesson)
    with pytest.raises(InputError, match="b is another class folder"):
        rows(folder, "b")
    with pytest.raises(InputError, match="name the exported files in it"):
        rows(folder, "b/answers")
    assert list(rows(folder, lesson)) == ["(unreadable file)"]
    assert "0 students" in command("class", "report", folder, lesson)


def test_the_menu_opens_the_classs_own_lesson():
    assert Sitting.from_menu("newton").box is None
    command("class", "new", "monday", "--lesson", "newton")
    at_page("monday", 2)
    assert Sitting.from_menu("newton").box == Path("monday/answers").absolute()
    assert str(tally_of(load(built_in()["newton"]))).startswith("at page 2")
    assert Sitting.from_menu("descent").box is None and Sitting("newton").box is None
    shutil.rmtree("monday")
    assert Sitting.from_menu("newton").box is None


def test_paging_past_the_questions_is_not_done(lesson):
    short = lesson.read_text("utf-8").partition('[[page]]\nid = "bounce"')[0]
    lesson.write_text(short, "utf-8")
    assert str(tally_of(load(lesson))) == ""
    sitting = at_page(lesson, 2)
    for act in lambda: None, sitting.skip, lambda: sitting.answer(Attempt("9")):
        act()
        assert str(tally_of(load(lesson))) == "0 of 1 question solved"
    sitting.answer(Attempt("4"))
    assert str(tally_of(load(lesson))) == "done"


@pytest.mark.parametrize("own_copy_works", [True, False])
def test_a_stale_terminal_cannot_undo_a_right_answer(folder, own_copy_works, monkeypatch):
    stale, fresh = at_page(folder, 2), at_page(folder, 2)
    if not own_copy_works:
        monkeypatch.setattr(
            "mltui.lessons.own_copy.write_private", lambda *_: Path("/").read_text()
        )
    fresh.answer(Attempt("4"))
    stale.answer(Attempt("9"))
    stale.skip()
    assert marks(folder) == ["1"] and stale.verdict.right
