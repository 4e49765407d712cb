import json
import os
from pathlib import Path

import pytest

from mltui.classroom.box import Received
from mltui.classroom.printout import as_text
from mltui.classroom.report import Report
from mltui.control.sitting import Sitting
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import load
from mltui.lessons.progress import Progress
from tests.lessons.teaching import command, rows, sit
from tests.support import opened, run


def test_each_answer_is_delivered_as_it_is_given(folder):
    sit(folder)
    [row] = rows(folder).values()
    assert (row["page"], row["mark"], row["out_of"], row["in-words answer"]) == (
        "6",
        "1",
        "4",
        "It overshoots.",
    )


def test_the_report_shows_what_trips_the_class(folder, snapshot):
    def student(name, **answers):
        given = {
            page.replace("_", "-"): [
                Attempt(text, time=n + int(name[1]) / 10) for n, text in enumerate(texts)
            ]
            for page, texts in answers.items()
        }
        progress = Progress(lesson="My lesson", page="bounce", answers=given)
        return Received("a.json", name, True, progress)

    received = [
        student("s1", first_step=["8", "4"], in_words=["It jumps over the bottom."]),
        student("s2", first_step=["8"], bounce=["bounce for ever"], flip=["0 * * * 0"]),
        Received("a.json", "s3", True, None, "the file is empty"),
    ]
    snapshot("report", "".join(as_text(Report(load(folder / "lesson.toml"), received))))


def test_correcting_a_question_corrects_the_marks(folder):
    sit(folder, number="2")
    assert [row["mark"] for row in rows(folder).values()] == ["0"]
    path = folder / "lesson.toml"
    path.write_text(path.read_text().replace("eta = 0.25", "eta = 0.5"))
    assert [row["mark"] for row in rows(folder).values()] == ["1"]


def test_an_answer_copied_after_a_skip_earns_no_mark(folder):
    sitting = Sitting(str(folder))
    sitting.turn(1)
    sitting.skip()
    sitting.answer(Attempt("4"))
    assert [row["mark"] for row in rows(folder).values()] == ["0"]


@pytest.mark.parametrize(
    ("edits", "mark", "note"),
    [
        ({"my-lesson": "other"}, "", 'these answers are to another lesson called "My lesson"'),
        ({"my-lesson": "", "My lesson": "Other"}, "", 'these answers are to "Other"'),
        ({"my-lesson": ""}, "1", "name not verified: out.json"),
        ({"My lesson": "Other"}, "1", 'their copy of the lesson is called "Other"'),
    ],
)
def test_an_export_is_matched_to_its_lesson_by_id_or_else_by_title(
    folder, lesson, edits, mark, note
):
    text = sit(lesson).progress.handed_in("s1")
    for old, new in edits.items():
        text = text.replace(old, new)
    Path("out.json").write_text(text)
    row = rows(folder, "out.json")["s1 (exported)"]
    assert row["mark"] == mark and row["note"].startswith(note)


def test_a_mark_in_a_students_file_is_ignored(folder):
    answers = {"first-step": [{"text": "9", "right": True}]}
    (folder / "answers/x.json").write_text(
        json.dumps({"version": 1, "mark": 4, "answers": answers})
    )
    assert [row["mark"] for row in rows(folder).values()] == ["0"]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: path.write_text(""), "empty"),
        (lambda path: path.write_text('{"version": 1, "answ'), "cut short"),
        (lambda path: path.write_text("[" * 100_000), "not a file of mltui answers"),
        (lambda path: path.write_bytes(bytes(3_000_000)), "over the limit"),
        (lambda path: path.symlink_to(path.parent.parent / "lesson.toml"), "a link"),
        (lambda path: path.hardlink_to(path.parent.parent / ".class"), "a link"),
        (os.mkfifo, "a pipe"),
        (Path.mkdir, "a folder"),
    ],
)
def test_a_bad_file_costs_one_row_with_a_reason(folder, make, reason):
    Path("good.json").write_text(sit(folder).progress.handed_in("s1"))
    next((folder / "answers").iterdir()).unlink()
    make(folder / "answers/bad.json")
    found = rows(folder, "good.json")
    assert found.pop("s1 (exported)")["mark"] == "1"
    assert [reason in row["note"] for row in found.values()] == [True]


def test_answers_stay_text(folder):
    sit(folder, words="=HYPERLINK(1)\x1b[2J")
    assert [row["in-words answer"] for row in rows(folder).values()] == ["'=HYPERLINK(1)?[2J"]
    assert "\x1b" not in run("class", "report", folder).stdout


def test_a_student_at_home_exports_one_file(folder, lesson):
    sit(lesson)
    assert (
        run("lesson", lesson, "--export", folder / "answers/home.json", "--name", "s9").returncode
        == 0
    )
    assert rows(folder)["s9 (exported)"]["mark"] == "1"


async def test_a_failed_delivery_is_shown_and_tried_again(folder, monkeypatch):
    monkeypatch.setattr("mltui.control.controller.POLL_SECONDS", 0.05)
    async with opened(lesson=folder) as student:
        assert "Your teacher can see your answers" in student.text
        (folder / "answers").rename(folder / "away")
        await student.press("n", "enter", "4", "enter")
        assert "Not delivered, trying again" in student.text
        assert "first-step" in Sitting(str(folder)).progress.answers
        (folder / "away").rename(folder / "answers")
        await student.until(lambda: "Not delivered" not in student.text)
        assert "Not delivered" not in student.text
    assert [row["mark"] for row in rows(folder).values()] == ["1"]


def test_a_class_is_never_made_over_other_files(folder, lesson):
    assert "not an empty folder" in run("class", "new", folder, "--lesson", lesson).stderr


@pytest.mark.parametrize(("mode", "who"), [(0o750, "outside the group"), (0o700, "cannot")])
def test_a_closed_home_is_pointed_out(lesson, tmp_path, mode, who):
    (home := tmp_path / "home").mkdir()
    home.chmod(mode)
    (tmp_path / "link").symlink_to(home)
    said = command("class", "new", "link/lab", "--lesson", lesson).splitlines()
    [warning] = [line for line in said if line.endswith(f"chmod o+x {home}")]
    assert warning.startswith(f"Students {who}")


def test_a_box_that_a_copy_has_closed_is_pointed_out(folder):
    (folder / "answers").chmod(0o711)
    assert "chmod 3733" in command("class", "report", folder)


@pytest.mark.parametrize("form", ["csv", "text"])
def test_a_report_and_an_export_are_utf8_under_any_locale(folder, lesson, form):
    sit(lesson, words="très 猫")
    run("lesson", lesson, "--export", "out.json", "--name", "Zoë", LC_ALL="C")
    report = run("class", "report", folder, "out.json", "--format", form, LC_ALL="C").stdout
    assert "très 猫" in report and "Zoë" in report


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_export_may_have_been_saved_again_by_an_editor(folder, lesson, encoding):
    Path("out.json").write_text(sit(lesson).progress.handed_in("Zoë") + "\r\n", encoding)
    assert rows(folder, "out.json")["Zoë (exported)"]["mark"] == "1"


def test_an_essay_that_is_typed_and_not_submitted_is_not_called_delivered(folder):
    sitting = sit(folder)
    sitting.draft["answer"] = "It overshoots, and"
    sitting.turn(1)
    assert sitting.unsent == [6] and "page 6 is not submitted" in sitting.farewell
    assert "delivered" not in sitting.farewell
    sitting.save()
    assert "did not submit" in command("lesson", folder, "--export", "out.json")
    sitting.answer(Attempt("It overshoots, and grows."))
    assert "Your answers have been delivered, to 2 of 5 questions." in sitting.farewell


def test_what_was_typed_before_a_skip_is_not_waiting_to_be_submitted(folder):
    sitting = Sitting(str(folder))
    sitting.turn(1)
    sitting.draft["answer"] = "7"
    assert sitting.unsent == [2]
    sitting.skip()
    assert sitting.unsent == []
