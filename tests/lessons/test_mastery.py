"""Drawn numbers, fresh numbers, the recap, and pages that play."""

import re
from pathlib import Path

import pytest

from mltui.classroom.folder import ClassFolder
from mltui.classroom.term import Term
from mltui.control.sitting import Sitting
from mltui.control.watching import Watch
from mltui.lessons.attempts import Attempt
from mltui.lessons.authoring import check, warnings
from mltui.lessons.chances import Chances
from mltui.lessons.draws import Draws, quoting
from mltui.lessons.format import Range
from mltui.lessons.loading import load
from mltui.lessons.progress import Progress
from mltui.screens.offer import offer_for
from tests.lessons.teaching import at_page, command, edit, marks, rows
from tests.support import ROOT, at_desk, opened, plainly, press, started

EXAMPLE = re.search(r"```toml\n(.*?)```", (ROOT / "docs/mastery.md").read_text("utf-8"), re.S)[1]
DRAW = "draw = { x0 = [3, 5, 8], a = { low = 1, high = 4 } }"


@pytest.fixture
def drawing():
    Path("drawing.toml").write_text(EXAMPLE, "utf-8")
    return Path("drawing.toml").absolute()


def by_hand(page):
    """The step of the manual's example, from the numbers in the page's words."""
    a, x = map(int, re.search(r"f = (\d)x².* x = (\d)", page.filled(page.source.text)).groups())
    return f"{x - 0.1 * 2 * a * x:.2f}"


def deliver(folder, account, *attempts):
    text = Progress(answers={"one-step": list(attempts)}).handed_in(account=account)
    Path(folder, f"answers/{account}.json").write_text(text, "utf-8")


def test_a_range_holds_its_ends_and_exact_decimals():
    assert Draws({"eta": Range(0.1, 0.4, 0.1)}).values == {"eta": [0.1, 0.2, 0.3, 0.4]}


def test_an_account_meets_every_draw_once_and_a_class_is_spread_over_them():
    draws = Draws({"a": [1, 2, 3], "b": Range(1, 4)})
    met = [(each["a"], each["b"]) for each in draws.for_account("ann")]
    assert sorted(met) == [(a, b) for a in (1, 2, 3) for b in (1, 2, 3, 4)]
    assert len({str(next(draws.for_account(f"s{n}"))) for n in range(100)}) == 12


def test_reordering_the_values_changes_nobodys_numbers():
    one, other = Draws({"a": [1, 2, 3]}), Draws({"a": [3, 1, 2], "b": [7, 8]})
    for account in map(str, range(20)):
        assert next(one.for_account(account))["a"] == next(other.for_account(account))["a"]


def test_a_negative_number_is_bracketed_where_it_must_be():
    assert quoting("{a}^2 - {a}, at {a} {b}", {"a": -3}) == "(-3)^2 - (-3), at -3 {b}"


@pytest.mark.parametrize(
    ("draw", "mistake"),
    [
        ("x0 = [], a = [1]", "page 2, draw"),
        ("x0 = [3, nan], a = [1]", "draw.x0: each number must be finite"),
        ("x0 = [3], a = { low = 4, high = 1 }", "draw.a: the step must be above 0"),
        ("x0 = [3], a = { low = 1, high = 1e9 }", "draw.a: a range may hold at most 1,000"),
        ("x0 = [3], a = { low = 1, high = 4, stp = 2 }", "did you mean step?"),
        ("x0 = [3], a = [1], eta = [0.2]", "draw.eta: params sets it too"),
        ("x0 = [3, 0], a = [1]", "stops at step 0 (with x0 = 0, a = 1)"),
    ],
)
def test_check_tries_the_draws(drawing, draw, mistake):
    edit(drawing, (DRAW, f"draw = {{ {draw} }}"))
    assert mistake in "\n".join(check(drawing, offer_for)[1])


def test_check_warns_of_draws_that_leave_the_answer_alone(drawing):
    assert warnings(load(drawing)) == []
    edit(drawing, (DRAW, "draw = { x0 = [3], a = [1], y0 = [1, 2] }"))
    assert "same answer" in warnings(load(drawing))[0]


def test_no_variable_changes_a_students_numbers(drawing, monkeypatch):
    before = at_page(drawing, 2).page.numbers
    for name in "USER", "LOGNAME", "XDG_STATE_HOME":
        monkeypatch.setenv(name, str(Path("another").absolute()))
    assert at_page(drawing, 2).page.numbers == before


def test_fresh_numbers_earn_the_mark_that_a_peek_gave_up(drawing):
    command("class", "new", "monday", "--lesson", drawing)
    controller = press(started(lesson="monday"), "enter", "f8")
    assert controller.outbox.notice == "Try these numbers first."
    shown = by_hand(controller.lesson.page)
    press(controller, "f2", "y")
    assert marks("monday") == ["0"]
    press(controller, "f8", "1").close()

    controller = started(lesson="monday")  # the line has dropped
    assert controller.lesson.box.text == "1" and controller.run.predicting
    press(controller, "backspace", *shown, "enter")
    assert controller.lesson.sitting.verdict.right is False
    press(controller, *by_hand(controller.lesson.page), "enter")
    assert controller.lesson.sitting.score == 1 and marks("monday") == ["1"]


def test_fresh_numbers_run_out_before_an_answer_comes_round_again(drawing):
    edit(drawing, (DRAW, "draw = { x0 = [3, 5], a = [1], y0 = [1, 2] }"))
    controller = press(started(lesson=drawing), "enter", "f2", "y", "f8", "f2", "y", "f8")
    assert controller.outbox.notice == "This page has no other numbers."
    assert "mark given up" in press(controller, "enter").outbox.dialog.items[0].detail


@pytest.mark.parametrize("homework", [[], ["--homework"]])
def test_the_report_marks_each_student_on_their_own_numbers(drawing, homework):
    command("class", "new", "monday", "--lesson", drawing, *homework)
    page = load(drawing).pages[1]
    ann, bob, cy = (Chances(page, account) for account in ("ann", "bob", "cy"))
    assert by_hand(ann.own) != by_hand(bob.own)
    deliver("monday", "ann", Attempt(by_hand(ann.own), time=1))
    deliver("monday", "bob", Attempt(by_hand(ann.own), time=2))
    deliver(
        "monday", "cy", Attempt("99", time=3), Attempt(by_hand(cy.numbered(1)), time=4, chance=1)
    )
    dee = Chances(page, "dee").numbered(2)  # she was never given these
    deliver("monday", "dee", Attempt(by_hand(dee), time=5, chance=2))
    found = [row["mark"] for row in rows("monday").values()]
    assert found == ["1", "0", "0" if homework else "1", "0"]


def test_homework_keeps_its_numbers_and_its_recap_tells_nothing(drawing):
    command("class", "new", "monday", "--lesson", drawing, "--homework")
    controller = press(started(lesson="monday"), "enter")
    press(controller, *by_hand(controller.lesson.page), "enter", "f8")
    assert controller.outbox.notice == "Homework keeps its numbers."
    recap = press(controller, "enter").outbox.dialog
    assert recap.heading.endswith("1 of 1 question answered") and recap.lines == []
    assert "recap" not in controller.lesson.sitting.lesson.text and marks("monday") == ["1"]


async def test_the_recap_brings_back_a_miss_with_fresh_numbers(drawing):
    async with opened(lesson=edit(drawing, ("play = true", ""))) as student:
        await student.press("enter", "9", "9", "enter")
        assert "F8 fresh numbers" in student.text
        lesson = student.app.controller.lesson
        missed = by_hand(lesson.page)
        await student.press("pagedown")
        assert "0 of 1 mark" in student.text and "► Page 2 missed: With η" in student.words
        await student.press("enter")
        answer = by_hand(lesson.page)
        assert answer != missed
        await student.type(answer, "enter", "enter")
        assert "1 of 1 mark" in student.text and "Come back" not in student.text
        assert f"by hand, from {lesson.page.numbers['x0']} to {float(answer):g}." in student.text


def test_plain_mode_has_fresh_numbers_and_the_recap(drawing):
    _, said = plainly(["enter", *"99", "enter", "ctrl+n", "pagedown", "q", "enter"], lesson=drawing)
    assert "Ctrl+N gives fresh numbers" in said and said.count("The ground is") == 2
    assert "0 of 1 mark" in said and "1. Page 2: missed" in said


def test_a_page_plays_by_itself_as_far_as_its_last_step(drawing):
    edit(drawing, ("play = true", "play = 1000\nlast_step = 4"))
    player = started(lesson=drawing).run.player
    assert player.playing and player.machine.index == 0
    while player.work() is not None:
        pass
    assert player.machine.index == 4 and Sitting(str(drawing)).page.number == 1


async def test_watch_plots_how_far_off_each_guess_is_and_groups_a_slip(drawing):
    slip = '\nslip = [{ value = "x + eta*slope_x", reply = "That is uphill." }]\nat = 1'
    command("class", "new", "monday", "--lesson", edit(drawing, ("\nat = 1", slip)))
    for time, account in enumerate(["ann", "bob", "cy"], 1):
        page = Chances(load(drawing).pages[1], account).own
        uphill = 2 * page.numbers["x0"] - float(by_hand(page))
        deliver("monday", account, Attempt(str(uphill), time=time))
    term = Term.of(ClassFolder.at(Path("monday").absolute()))
    async with at_desk(Watch(term, term.weeks[0])) as teacher:
        await teacher.press("right", "enter")
        assert "(numbers vary)" in teacher.text and "How far each guess" in teacher.text
        assert re.search(r"3 such as \S+ That is uphill", teacher.words)


def test_going_on_from_a_question_that_was_brought_back_returns_to_the_recap(lesson):
    controller = press(started(lesson=lesson), *["pagedown"] * len(load(lesson).pages))
    controller.outbox.take_dialog().items[0].choose()
    recap = press(controller, "4", "enter", "enter").outbox.dialog
    assert controller.lesson.page.number == 2 and recap.items[0].name == "Page 3"
