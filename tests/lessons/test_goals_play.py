"""A goal that is met plays the run that was judged."""

from pathlib import Path

from tests.support import opened, plainly, press, started

RACE = """
version = 1
title = "Mine"
[[page]]
id = "race"
text = "Turn η."
machine = "descent"
params = { f = "x^2", x0 = 8, eta = 0.01 }
settings = ["eta"]
step = %d
[page.question]
kind = "goal"
ask = "Get below 1.5 in three steps."
vary = ["eta"]
at = 3
require = ["x < 1.5"]
solution = { eta = 0.25 }
"""
ANSWER = [*"0.25", "enter", "enter"]  # each step then halves x: 8, 4, 2, 1


def race(step=0):
    Path("mine.toml").write_text(RACE % step, "utf-8")
    return "mine.toml"


def test_it_plays_from_the_start_to_the_step_that_was_judged():
    run = press(started(lesson=race()), "l", *ANSWER).run
    assert run.player.playing and run.machine.index == 0
    while run.player.work() is not None:
        pass
    assert run.machine.index == 3 and run.machine.readings["x"] == 1


def test_nothing_plays_after_a_miss_or_on_a_page_that_opens_on_the_result():
    assert not press(started(lesson=race()), "enter").run.player.playing
    run = press(started(lesson=race(step=3)), *ANSWER).run
    assert not run.player.playing and run.machine.index == 3


def test_a_script_is_told_where_the_run_ends():
    _, said = plainly(ANSWER, lesson=race())
    assert "step 3" in said and "at x = 1," in said


def test_the_fewest_units_are_not_all_four():
    controller = press(started(lesson="network"), *["pagedown"] * 5, *"1234", "enter")
    assert "every unit is on" in controller.lesson.feedback
    assert "Right" in press(controller, "2", "enter").lesson.feedback


def test_both_of_the_cats_histories_are_in_the_reply():
    controller = press(started(lesson="cat"), *["pagedown"] * 4, *"221", "enter")
    assert "food, food, noise. Right. Ours was noise, pet." in controller.lesson.feedback


async def test_a_guess_is_not_named_over_another_label():
    async with opened(lesson="newton") as student:
        await student.press("pagedown", *"-4.3", "enter")
        picture = student.text.partition("page 2")[2]
        assert all(label in picture for label in ("your guess -4.3", "really", "tangent"))
