"""Homework: no key and no feedback until it is released, and the last answer in time counts."""

import re
import tomllib
from pathlib import Path

import pytest

from mltui.classroom import homework
from mltui.control.sitting import Sitting
from mltui.lessons import built_in, wording
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import KINDS, load_whole
from tests.lessons.teaching import at_page, command, edit, fall_due, marks, refusal, rows
from tests.support import plainly, press, started

SECRETS = [
    "right = true", 'value = "x"', "It moves against", "You added the slope", "eta*slope_x",
    "Work out the first two", "abs(x - 2)", "eta = 0.5", "0 1 0 r 0", "tape = 1001", "A step takes",
    "# ",
]  # fmt: skip


@pytest.fixture
def folder(lesson, tmp_path):
    command("class", "new", "hw", "--lesson", lesson, "--homework", "--due", "2999-01-01")
    return tmp_path / "hw"


def secrets_in(folder):
    public = [p for p in folder.rglob("*") if p.is_file() and folder / ".staff" not in p.parents]
    text = "".join(path.read_text("utf-8") for path in public)
    return [secret for secret in SECRETS if secret in text]


def test_nothing_that_students_can_read_has_the_key_until_it_is_released(folder, lesson):
    assert secrets_in(folder) == []
    command("class", "update", folder, "-y", "--lesson", edit(lesson, ("Now η is", "Here η is")))
    assert secrets_in(folder) == [] and "Here η is" in at_page(folder, 3).page.source.text
    assert "mistake" in refusal("author", "key", folder)
    assert "not due until" in refusal("class", "release", folder)
    fall_due(folder)
    command("class", "report", folder)
    assert secrets_in(folder) == []
    command("class", "release", folder)
    assert secrets_in(folder) == SECRETS
    assert "due date must stand" in refusal("class", "dates", folder, "--due", "2999-01-01")


def test_every_kind_of_question_says_what_of_it_is_public():
    assert homework.KINDS.keys() == KINDS.keys()


@pytest.mark.parametrize("name", ["lab", "newton"])
def test_the_students_copy_asks_the_same_questions(name):
    whole = load_whole(built_in()[name])
    copy = homework.students_copy(whole)
    for page, public in zip(whole.pages, copy.pages, strict=True):
        # Homework can be changed until it is due, so there no question has only one try.
        asked = [
            re.sub(r"; one try| \(one try\)", "", row) for row in wording.question_rows(page, 78)
        ]
        assert asked == wording.question_rows(public, 78)
        assert (page.setup and page.last_open_step) == (public.setup and public.last_open_step)
    keys = {key for page in tomllib.loads(copy.text)["page"] for key in page.get("question", ())}
    assert not keys & {"explain", "hints", "slip", "study", "params"}


def test_a_recap_and_a_name_that_only_the_key_needs_are_withheld_too(lesson):
    names = 'names = { "abs(x - 2)" = "the miss", x = "place" }\nreadings = ["x"]\nid = "one-step"'
    telling = edit(lesson, ('id = "one-step"', f'recap = "You found a half."\n{names}'))
    copy = homework.students_copy(load_whole(telling))
    assert copy.pages[3].source.names == {"x": "place"} and "a half" not in copy.text


def test_a_lesson_whose_key_is_public_anyway_is_no_homework(folder, lesson):
    assert "comes with mltui" in refusal("class", "add", folder, "--lesson", "lab", "--homework")
    telling = edit(lesson, ("after one step?", "after one step? Type {answer}."))
    assert "page 2 shows" in refusal("class", "add", folder, "--lesson", telling, "--homework")


def test_a_right_and_a_wrong_answer_look_the_same_and_open_nothing(folder):
    def told(answer):
        controller = press(started(lesson=folder), answer, "enter", "right")
        assert controller.run.machine.index == 0 and controller.lesson.has_box
        sitting = controller.lesson.sitting
        return sitting.reply.replace(answer, "?"), sitting.tone, sitting.progress.score

    at_page(folder, 2)
    assert told("4") == told("9") == ("Saved: ?. Enter goes on, or you may change it.", "hint", 0)
    controller = press(started(lesson=folder), "f2")
    assert "shows no answers" in controller.outbox.notice
    assert "Not recorded" in press(controller, *"four", "enter").outbox.notice


def test_each_kind_can_be_answered_again_and_enter_goes_on(folder):
    keys = ["n", "4", "enter", "9", "enter", "enter", "a", "enter", "b", "enter", "enter"]
    keys += ["enter", "enter", "enter", "enter", *"Why", "enter"]
    controller, said = plainly(keys, lesson=folder)
    assert controller.lesson.page.id == "in-words" and "Right" not in said and "Not " not in said
    [row] = rows(folder).values()
    assert [row[key] for key in ("first-step", "bounce", "one-step", "flip")] == list("0100")


def test_the_last_answer_in_time_counts_and_the_student_is_told_once_it_is_released(folder):
    sitting = at_page(folder, 2)
    for answer in "9", "4", "9":
        sitting.answer(Attempt(answer))
    command("class", "report", folder)
    assert "first-step" not in next((folder / ".returns").iterdir()).read_text()
    fall_due(folder)
    command("class", "release", folder)
    assert sitting.refresh() and sitting.reply.startswith(
        "Your mark: 0 of 1. The answer: 4. It moves"
    )
    sitting.answer(Attempt("4"))
    assert marks(folder) == ["0"]


def test_removing_a_wrong_file_after_the_release_gains_nothing(folder, monkeypatch):
    sitting = at_page(folder, 2)
    sitting.answer(Attempt("4"))
    Path(folder / f"answers/{sitting.progress.token}-77.json").write_text(
        sitting.progress.handed_in()
    )
    sitting.answer(Attempt("9"))
    fall_due(folder)
    command("class", "release", folder)
    for path in (folder / "answers").iterdir():
        if "-77" not in path.name:
            path.unlink()
    assert marks(folder) == ["0"]


def test_homework_with_no_due_date_closes_as_it_is_released(lesson):
    command("class", "new", "hw", "--lesson", lesson, "--homework")
    at_page("hw", 2).answer(Attempt("4"))
    command("class", "release", "hw")
    assert marks("hw") == ["1"] and Sitting("hw").week.overdue
