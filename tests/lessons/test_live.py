"""Watching a class, showing it a machine, and speaking to it."""

import math
from pathlib import Path

import pytest

from mltui.classroom import live, presence
from mltui.classroom.box import Received
from mltui.classroom.overview import Overview
from mltui.classroom.presence import PresenceNote
from mltui.classroom.report import Report
from mltui.classroom.term import Week, find
from mltui.control.presenting import Presenter
from mltui.control.saves import Saves
from mltui.control.watching import Watch
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import load
from mltui.lessons.progress import Progress
from mltui.readers.roster import Person
from tests.lessons.teaching import another, command, hand_in, refusal
from tests.support import at_desk, opened, press, run, started

TWO_QUESTIONS = """
version = 1
title = "Two"
[[page]]
id = "line"
text = "Fit it."
machine = "regression"
preset = "by-hand"
[page.question]
kind = "goal"
ask = "Get the loss below 0.01."
vary = ["w0", "b0"]
at = 0
require = ["loss < 0.01"]
solution = { w0 = 2, b0 = 1 }
[[page]]
id = "why"
text = "Choose."
[page.question]
kind = "choice"
ask = "Which?"
option = [{ text = "up" }, { text = "down", right = true }]
"""


@pytest.fixture
def teacher(folder, monkeypatch):
    """Starts a show, with saves of the teacher's own."""

    def showing(*machine, **values):
        with monkeypatch.context() as own:
            own.setenv("XDG_STATE_HOME", str(folder.parent / "teacher"))
            controller = started(*machine, **values)
        controller.room = Presenter(controller, find(folder)[0])
        controller.room.tick()
        return controller

    return showing


def hears(student, teacher=None, *keys):
    if teacher:
        press(teacher, *keys).room.tick()
    return student.room.tick()


def test_a_student_follows_and_their_half_typed_answer_waits(folder, teacher):
    student = press(started(lesson=folder), "n", "1", ".")
    shown = teacher("newton")
    assert hears(student, shown, "l", "l", "j", "v") and not hears(student)
    assert (student.run.machine.index, student.run.revealed) == (3, 1)
    assert student.run.view == shown.run.view and student.lesson is None
    press(student, "5", "q", "l", "enter").save()
    assert student.run.machine.index == 3 and not student.quitting
    assert "newton" not in Saves().latest
    shown.close()
    assert hears(student) and (student.lesson.page.number, student.lesson.box.text) == (2, "1.")


def test_a_step_waits_while_the_server_has_a_queue_and_is_not_lost(folder, teacher, monkeypatch):
    student, shown = started(lesson=folder), teacher("descent")
    hears(student)
    with monkeypatch.context() as busy:
        busy.setattr("mltui.control.courtesy.queue_for_cores", lambda: 50)
        busy.setattr(student.room._turn, "_patience", math.inf)
        assert not hears(student, shown, "l") and student.run.machine.index == 0
    assert hears(student) and student.run.machine.index == 1


def test_a_student_breaks_off_to_play_with_a_copy_and_can_rejoin(folder, teacher):
    student, shown = started(lesson=folder), teacher("descent", at=1)
    hears(student)
    press(student, "tab", "l", "l", "-")
    assert not hears(student, shown, "h") and student.run.machine.index == 3
    assert press(student, "f8").run.snapshot() == shown.run.snapshot()
    assert press(student, "escape").lesson.page.number == 1 and not hears(student, shown, "l")
    assert press(student, "f8", "tab", "m").lesson.page.number == 1


def test_changed_settings_and_the_teachers_own_file_reach_the_class(folder, teacher):
    Path("secret.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    student, shown = started(lesson=folder), teacher("regression", data="secret.csv", at=3)
    Path("secret.csv").unlink()
    for keys in [], ["c", "+"], ["]", "l"]:
        hears(student, shown, *keys)
        assert student.run.machine.readings == shown.run.machine.readings
    assert len(student.run.comparison.kept) == 1


async def test_a_student_sees_the_number_that_the_teacher_opens(folder, teacher):
    async with opened(lesson=folder, size=(100, 30)) as student:
        shown = press(teacher("regression", at=1), "y", "enter")
        shown.room.tick()
        await student.until(lambda: "comes from" in student.text)
        assert student.app.controller.run.why.trail == shown.run.why.trail != []


def test_a_show_whose_teacher_has_dropped_ends_by_itself(folder, teacher, monkeypatch):
    student, _ = started(lesson=folder), teacher("newton")
    hears(student)
    monkeypatch.setattr(live, "ABANDONED", 0)
    assert hears(student) and student.lesson


@pytest.mark.parametrize("board", ["", "[", '{"show": {"id": "", "snapshot": {}, "pulse": 1e99}}'])
def test_a_damaged_board_leaves_the_student_at_work(folder, board):
    student = started(lesson=folder)
    (folder / ".live/board.json").write_text(board)
    hears(student)
    assert student.lesson


def test_everyone_is_sent_to_a_page_of_any_lesson_and_told_a_line(folder, lesson):
    command("class", "add", folder, "--lesson", another(lesson, "second"))
    student = press(started(lesson=folder), "n", "7")
    command("class", "send", folder / "second", "bounce")
    hears(student)
    assert (student.lesson.sitting.lesson.title, student.lesson.page.number) == ("second", 3)
    assert not hears(started(lesson=folder))  # who came in afterwards
    command("class", "send", folder / "1", "2")
    command("class", "say", folder, "Five", "minutes\x1b[2J")
    hears(student)
    assert press(student, "1").room.banner == "Teacher: Five minutes?[2J"
    assert student.lesson.box.text == "71"
    assert "1 to 68" in refusal("class", "say", folder, "long " * 20)


async def test_the_screen_follows_by_itself(folder, teacher):
    async with opened(lesson=folder) as student:
        shown = teacher("newton", at=2)
        await student.until(lambda: "Following your teacher" in student.text)
        assert student.step == 2
        shown.close()
        await student.until(lambda: "A blank line starts" in student.words)


def test_a_session_is_seen_while_it_lasts(folder):
    term, student = find(folder)[0], press(started(lesson=folder), "n")
    hears(student)
    (folder / ".here/bad.json").write_text('{"idle": -1}')
    assert [(each.week, each.page) for each in presence.present(term).values()] == [
        ("mine", "first-step")
    ]
    student.close()
    assert presence.present(term) == {}


def report_on(lesson, guesses, roster=()):
    received = [
        Received("a", f"s{n:03}", True, Progress(answers={"first-step": [Attempt(guess)]}))
        for n, guess in enumerate(guesses)
    ]
    return Report(load(lesson), received, Week(name="mine", title="My lesson"), roster)


def test_wrong_answers_are_grouped_within_the_tolerance(lesson):
    report = report_on(lesson, ["4.41", "4.42", "4.4155", "4,42", "4.39", "4", "8", "16/2", "1e9"])
    assert [slip[:2] for slip in report.hardest_first()[0].slips] == [
        ("about 4.42", 4),
        ("8", 2),
        ("4.39", 1),
        ("1e9", 1),
    ]


def crowd(lesson):
    guesses = ["4", "8", "8", "4.41", "4", "4.415", "2", "4", "5", "4"] * 29 + ["1e30"]
    roster = [Person(f"s{n:03}", f"Student {n}") for n in range(300)]
    pages = ["first-step", "first-step", "bounce", "one-step"]
    present = {
        f"s{n:03}": PresenceNote("mine", pages[n % 4], on_page=2 * n, idle=400 * (n % 50 == 0))
        for n in range(280)
    }
    return Overview(report_on(lesson, guesses, roster), present)


def test_who_is_here_idle_stuck_or_absent(lesson):
    overview = crowd(lesson)
    assert overview.headcount == "274 here, 6 idle, 11 left, 9 not started"
    states = {seat.account: seat.state for seat in overview.seats}
    assert [states[f"s{n}"] for n in (141, 160, 161, 162, 200)] == [
        "here", "here", "stuck", "here", "idle"
    ]  # fmt: skip


async def test_the_watch_screen_with_300_students(folder, lesson, snapshot, monkeypatch):
    overview = crowd(lesson)
    monkeypatch.setattr(Watch, "_surveyed", lambda *_: overview)
    async with at_desk(Watch(*find(folder))) as teacher:
        screens = [teacher.text]
        for keys in ["enter"], ["l"]:
            await teacher.press(*keys)
            screens.append(teacher.text)
        snapshot("watch", "".join(screens))
        await teacher.press("n")
        for key in "l", "enter", "l":
            await teacher.press(key)
            assert "Student " not in teacher.text and "s2" not in teacher.text


async def test_watch_keeps_up_and_speaks_to_the_class(folder, lesson, monkeypatch):
    monkeypatch.setattr("mltui.control.watching.PAUSE", 0.02)
    student, watch = started(lesson=folder), Watch(*find(folder))
    async with at_desk(watch) as teacher:
        hand_in(folder, "s1", bounce=["settle"])
        await teacher.until(lambda: "What will the walk do?" in teacher.text)
    for key in "h", "g", "y", "a", *"Look up", "enter", "s":
        watch.press(key)
    hears(student)
    assert (student.lesson.page.id, student.room.banner) == ("bounce", "Teacher: Look up")
    assert watch.take_page_to_show().id == "bounce" and watch.take_page_to_show() is None


async def test_guesses_at_a_choice_and_at_two_settings_are_pictures_too(snapshot):
    Path("two.toml").write_text(TWO_QUESTIONS)
    command("class", "new", "two", "--lesson", "two.toml")
    for n, (w, b) in enumerate([(2, 1), (2, 1), (1, 1), (3, 0), (2, 3), (1, 1), (1, 1)]):
        answers = {
            "line": [Attempt(values=(("w0", str(w)), ("b0", str(b))))],
            "why": [Attempt("up" if n % 3 else "down")],
        }
        Path(f"two/answers/{n}.json").write_text(
            Progress(answers=answers).handed_in(account=f"s{n}")
        )
    async with at_desk(Watch(*find(Path("two")))) as teacher:
        await teacher.press("enter")
        scatter = teacher.text
        await teacher.press("right")
        snapshot("guesses", scatter + teacher.text)


def test_watch_in_a_pipe_prints_once_and_plain_takes_the_same_keys(folder):
    hand_in(folder, "s1", first_step=["8"], in_words=["Far.\x1b[2J"])
    assert "Hard: page 2, 0% of 1 right" in run("class", "watch", folder).stdout
    keys = "\x1b[C" * 5 + "\nn\nr\na\nHello\nq\n"
    said = run("class", "watch", folder, "--plain", stdin=keys).stdout
    assert "Announced: Hello" in said and "\x1b" not in said


async def test_the_classs_menu_shows_a_lesson_as_it_opens(folder, lesson, monkeypatch, snapshot):
    monkeypatch.setattr("mltui.control.following.LOOK_FOR_LESSONS", 0)
    command("class", "add", folder, "--lesson", another(lesson, "second"), "--opens", "2999-01-01")
    async with opened(lesson=folder) as student:
        await student.press("m")
        snapshot("class-menu", student.text)
        command("class", "dates", folder / "second", "--opens", "now")
        await student.until(lambda: "not started" in student.text)
        await student.press("enter")
        assert student.app.controller.lesson.sitting.lesson.title == "second"
