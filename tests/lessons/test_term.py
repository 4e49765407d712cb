"""A class holds a term: many lessons, their dates, and the student's menu."""

import os
import shutil
import time
from datetime import datetime
from pathlib import Path

import pytest

from mltui import InputError
from mltui.classroom.dates import read_date
from mltui.classroom.term import find
from mltui.control.sitting import Sitting
from mltui.control.watching import Watch
from mltui.lessons.attempts import Attempt
from tests.lessons.teaching import (
    another,
    at_page,
    command,
    edit,
    fall_due,
    marks,
    refusal,
    rows,
    sit,
)
from tests.lessons.test_released_files import RELEASED
from tests.support import press, run, started

FAR = "2999-01-01"


def add(folder, lesson, name, *flags):
    return command("class", "add", folder, "--lesson", another(lesson, name), *flags)


def details(controller):
    return {item.name: item.detail for item in controller.menu()}


def choose(controller, name):
    with controller.command():
        next(item for item in controller.menu() if item.name == name).choose()


def test_each_lesson_of_a_term_has_its_own_answers(folder, lesson):
    add(folder, lesson, "second")
    sit(folder / "1", "9"), sit(folder / "second", "4")
    assert marks(folder / "mine") == ["0"] and marks(folder / "2") == ["1"]
    [row] = rows(folder).values()
    assert [row[key] for key in ("mark", "out_of", "mine", "second/first-step")] == list("1801")
    assert 'no lesson "third"; it has mine, second' in refusal("class", "report", folder / "third")


def test_a_class_of_the_first_release_can_be_added_to(lesson):
    monday = Path(shutil.copytree(RELEASED / "monday", "monday"))
    (monday / "answers").chmod(0o3733)
    add(monday, lesson, "second")
    sit(monday / "second")
    assert sorted(marks(monday / "1")) == ["1", "4"] and marks(monday / "second") == ["1"]


def test_a_lesson_is_nowhere_outside_the_staffs_folder_until_it_opens(folder, lesson, monkeypatch):
    secret = another(lesson, "later", ("Where is x", "Where, next week, is x"))
    said = command("class", "add", folder, "--lesson", secret, "--opens", FAR)
    assert f"class open {folder} --quiet" in said
    holders = [p for p in folder.rglob("*") if p.is_file() and b"next week" in p.read_bytes()]
    assert holders and all(folder / ".staff" in path.parents for path in holders)
    assert (folder / ".staff").stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="later opens Tue 1 Jan 2999 00:00"):
        Sitting(str(folder / "later"))
    assert "later" not in command("class", "report", folder)

    monkeypatch.setattr("time.time", lambda: datetime(2999, 1, 2).timestamp())
    with pytest.raises(InputError, match="waiting for the staff"):
        Sitting(str(folder / "later"))
    assert "Opened later." in command("class", "list", folder)
    assert "next week" in at_page(folder / "later", 2).page.question.ask


def test_open_can_wait_for_the_date(folder, lesson, monkeypatch):
    add(folder, lesson, "later", "--opens", datetime.fromtimestamp(time.time() + 100).isoformat())
    clock = [time.time()]
    monkeypatch.setattr("time.time", lambda: clock[0])
    monkeypatch.setattr("time.sleep", lambda seconds: clock.append(clock.pop() + seconds + 0.01))
    assert command("class", "open", folder, "--quiet") == ""
    assert command("class", "open", folder, "--wait") == "Opened later.\n"


def test_a_waiting_lesson_can_be_corrected_and_opened_early(folder, lesson):
    add(folder, lesson, "later", "--opens", FAR)
    command("class", "update", folder, "-y", "--lesson", edit("later.toml", ("0.25", "0.5")))
    assert not (folder / "later/lesson.toml").exists()
    command("class", "dates", folder / "later", "--opens", "now")
    assert at_page(folder / "later", 2).page.answer == 2 and at_page(folder, 2).page.answer == 4
    assert "open already" in refusal("class", "dates", folder / "later", "--opens", FAR)


def test_dates_in_the_wrong_order_add_nothing(folder, lesson):
    words = ["class", "add", folder, "--lesson", lesson, "--opens", FAR, "--due", "2998-01-01"]
    assert "due before it opens" in refusal(*words) and not (folder / "mine-2").exists()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2031-03-15", datetime(2031, 3, 15, 23, 59, 59)),
        (" 2031-03-15  9:05", datetime(2031, 3, 15, 9, 5)),
        ("2031-03-15T17:00", datetime(2031, 3, 15, 17)),
    ],
)
def test_a_due_date_is_read(text, meant):
    assert read_date(text, end_of_day=True) == meant.timestamp()


def test_a_date_may_name_its_time_zone():
    assert read_date("1971-01-01 01:00+01:00") == 365 * 24 * 3600


@pytest.mark.parametrize(
    "text", ["01/02/2031", "friday", "2031-02-30", "20310315", "0001-01-01", ""]
)
def test_a_doubtful_date_is_refused(text):
    with pytest.raises(InputError, match="needs a date such as"):
        read_date(text)


def test_what_was_in_time_stays_in_time_and_a_late_answer_earns_nothing(folder):
    command("class", "dates", folder, "--due", FAR)
    sitting = sit(folder)
    assert len(list((folder / "answers").iterdir())) == 1
    fall_due(folder)
    shutil.rmtree(folder / ".staff/lessons")  # as if no member of staff had looked
    sitting.turn(-3)
    assert len(list((folder / "answers").iterdir())) == 1 and "late" in sitting.reminder
    sitting.answer(Attempt("bounce for ever", 2))
    [row] = rows(folder).values()
    assert [row[key] for key in ("mark", "late", "late_points")] == ["1", "1", "1"]
    assert "1 late answer, worth 1" in row["note"] and sitting.progress.score == 1
    command("class", "dates", folder, "--due", FAR)
    assert marks(folder) == ["2"]


def test_lateness_goes_by_the_servers_stamp_and_not_by_what_a_student_can_set(folder, monkeypatch):
    fall_due(folder)
    with monkeypatch.context() as slow_clock:
        slow_clock.setattr("time.time", lambda: 1000.0)
        sit(folder)
    for path in (folder / "answers").iterdir():
        os.utime(path, (1000, 1000))
    assert marks(folder) == ["0"]


def test_a_restored_class_is_not_all_late(folder):
    sit(folder)
    fall_due(folder)
    shutil.copytree(folder, "restored")
    assert marks("restored") == ["1"]


def test_a_class_stays_on_the_menu_with_what_is_due_and_the_totals(folder, lesson):
    add(folder, lesson, "second", "--due", f"{FAR} 17:00")
    add(folder, lesson, "third", "--opens", FAR)
    assert "lab" not in details(started())
    press(started(lesson=folder), "n", "4", "enter").close()
    controller = started()
    assert details(controller)["lab"] == "1 of 8 so far; due Tue 1 Jan 2999 17:00: second"
    choose(controller, "lab")
    assert list(details(controller).items())[:4] == [
        ("Start", "second"),
        ("1. My lesson", "1 of 4"),
        ("2. second", "not started; due Tue 1 Jan 2999 17:00"),
        ("3. third", "opens Tue 1 Jan 2999 00:00"),
    ]
    choose(controller, "3. third")
    assert "third opens" in controller.outbox.notice
    choose(controller, "Start")
    assert "Everything else" in details(press(controller, "m"))
    choose(controller, "Everything else")
    assert "Course 1" in details(controller) and not any((folder / ".here").iterdir())
    shutil.rmtree(folder)
    assert "lab" not in details(started())


def test_the_timetable_follows_an_edit_by_hand(folder):
    edit(folder / "lesson.toml", ("My lesson", "Steps"), ('"number"', '"number"\npoints = 3'))
    rows(folder)
    assert command("class", "list", folder).split()[-3:] == ["Steps", "6", "open"]


def test_a_kiosk_sees_every_week(folder, lesson):
    add(folder, lesson, "second")
    said = run("lesson", folder, "--plain", stdin="2\nm\n1\nq\n").stdout
    assert "second, page 1 of 6" in said and "My lesson, page 1 of 6" in said


def test_an_export_goes_to_its_own_lesson(folder, lesson):
    add(folder, lesson, "second"), add(folder, lesson, "third")
    Path("out.json").write_text(sit("second.toml").progress.handed_in("Sam"))
    row = rows(folder, "out.json")["Sam (exported)"]
    assert [row[name] for name in ("mine", "second", "third")] == ["", "1", ""]


def test_a_lesson_that_was_added_twice_is_noticed_and_can_be_removed(folder, lesson):
    sit(folder)
    assert "has this lesson already" in command("class", "add", folder, "--lesson", lesson)
    sitting, watch = sit(folder / "2"), Watch(*find(folder / "2"))
    assert "Nothing was changed" in command("class", "remove", folder / "2")
    assert [row["out_of"] for row in rows(folder).values()] == ["8"]

    assert "Removed mine-2" in command("class", "remove", folder / "2", typed="y\n")
    assert [(row["mark"], row["out_of"]) for row in rows(folder).values()] == [("1", "4")]
    assert len(list(folder.glob(".staff/removed-mine-2-*/lesson/answers/*.json"))) == 1
    sitting.save()
    watch.refresh()
    assert sitting.undelivered and watch.week.name == "mine" and not watch.stale

    assert "already" not in add(folder, lesson, "mine-2")
    assert rows(folder / "mine-2") == {}


def test_only_a_later_lesson_that_is_named_can_be_removed(folder):
    assert "say which lesson" in refusal("class", "remove", folder, "--yes")
    assert "first lesson cannot" in refusal("class", "remove", folder / "1", "--yes")


def test_a_student_who_is_shut_out_is_told_who_can_mend_it(folder, monkeypatch):
    def shut(path, is_dir=Path.is_dir):
        if path == folder:
            raise PermissionError(13, "Permission denied")
        return is_dir(path)

    monkeypatch.setattr(Path, "is_dir", shut)
    assert "tell your teacher" in refusal("lesson", folder)
