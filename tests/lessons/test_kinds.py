"""Guessing on the picture, walking in fog and mending a run. The pages are the manual's own."""

import re
from pathlib import Path

import pytest

from mltui.classroom import homework
from mltui.classroom.term import find
from mltui.control.watching import Watch
from mltui.lessons import authoring
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import load_whole
from mltui.lessons.marking import mark
from mltui.screens.offer import offer_for
from tests.lessons.teaching import command, edit, fall_due, marks
from tests.support import at_desk, opened, plainly, press, started

MANUAL = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")
PAGES = {
    found[1]: page
    for block in re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    for page in block.split("[[page]]")
    if (found := re.search(r'^id = "(.*)"', page, re.MULTILINE))
}
GOOD_WALK = ["0,1", "2,0", "3,-0.5"]  # the last is at a height of 2·0.5² = 0.5
TOO_LARGE = "params = { eta = 0.13 }", 'preset = "too-large"'


def lesson_of(*pages, changes=()):
    text = "".join(f"[[page]]{PAGES.get(page, page)}\n" for page in pages)
    path = Path("mine.toml")
    path.write_text(f'version = 1\ntitle = "Mine"\n{text}[[page]]\ntext = "The end."', "utf-8")
    return edit(path, *changes)


def lines(*texts):
    return [key for text in texts for key in (*text, "enter")]


def mistakes(*pages, changes=()):
    return "\n".join(authoring.check(lesson_of(*pages, changes=changes), offer_for)[1])


def test_the_manuals_pages_have_no_mistakes_and_a_key():
    assert len(PAGES) >= 7 and mistakes(*PAGES) == ""
    key = command("author", "key", "mine.toml")
    for answer in "2.8", "x0 = 3", "0.05; The steps were too long", "1000", "step size", "w and b":
        assert answer in key


# A guess on the picture. From 6, with a slope of 8 and η = 0.4, the step lands at 2.8.


async def test_the_real_step_is_drawn_beside_the_guess():
    async with opened(lesson=lesson_of("landing")) as student:
        await student.press("enter")
        assert "First move the marker" in student.text
        await student.press("l", "G")
        assert student.step == 0 and "2.8" not in student.text
        await student.press("shift+left", "shift+left", "enter")
        assert student.step == 1
        assert "your guess 5" in student.text and "really 2.8" in student.text


def test_a_marker_has_one_guess_and_it_is_there_on_return():
    path = lesson_of("landing")
    controller = press(started(lesson=path), *lines("9"))
    assert "That way is uphill" in controller.lesson.feedback
    controller.close()
    again = started(lesson=path)
    assert [pin.x for pin in again.run.overlay.pins] == [9, pytest.approx(2.8)]
    assert press(again, *lines("2.8")).lesson.page.number == 2
    assert len(again.lesson.sitting.progress.answers["landing"]) == 1


def test_a_point_is_typed_in_plain_mode():
    bowl = 'params = { f = "x^2 + y^2", x0 = 4, y0 = -2, eta = 0.25 }\nview ='
    point = ('value = "x"', 'value = "x, y"'), ("view =", bowl)
    no_slip = ("slip = ", "# "), ("{answer}", "there")
    controller, said = plainly(
        lines("2.1, -1"), lesson=lesson_of("landing", changes=point + no_slip)
    )
    assert "You said (2.1, -1). Well placed: it is (2, -1)." in said
    assert controller.lesson.sitting.verdict.right


async def test_a_wrong_number_is_drawn_without_giving_the_answer_away():
    path = lesson_of("landing", changes=[('"marker"', '"number"')])
    async with opened(lesson=path) as student:
        await student.press(*lines("4.5"))
        assert "your guess 4.5" in student.text and "2.8" not in student.text
        await student.press(*lines("2.8"))
        assert "earlier guess 4.5" in student.text and "really 2.8" in student.text


def test_a_marker_that_moves_only_up_takes_one_number():
    controller = press(started(lesson="houses"), "left", *lines("11"))
    assert controller.lesson.sitting.verdict.right
    assert [(pin.x, pin.y) for pin in controller.run.overlay.pins] == [(5, 11)]


# A walk. The machine's distances from (3, -1) shrink by 0.8 and 0.6 a step, so after six its
# height is 25·0.8^12 + 18·0.6^12 = 1.757.


async def test_the_fog_lifts_for_the_race():
    async with opened(lesson=lesson_of("in-fog")) as student:
        await student.press(*lines(*GOOD_WALK))
        assert "3 steps left" in student.text and "the height is 0.5" in student.text
        assert "bottom" not in student.text
        await student.press("enter", "G", "G")
        assert "to 0.5 in 3 steps, and the machine to 1.76 in 6: you win" in student.words
        picture = student.text.split("page 1")[1]
        assert "you" in picture and "machine" in picture and "bottom" in picture


def test_a_walk_keeps_to_its_stride_and_budget_and_cannot_be_taken_back():
    path = lesson_of("in-fog")
    controller = press(started(lesson=path), *lines("3,-1"))
    assert "at most 2.5 long" in controller.outbox.notice
    press(controller, "escape", *lines("-1,2", "0,2"), "z", "l", "G")
    assert controller.run.machine.readings["x"] == 0 and controller.run.machine.index == 0
    controller.close()
    again = press(started(lesson=path), *lines("0,3", "0,2", "0,3", "0,2"))
    assert "it wins" in again.lesson.feedback and "the height is 27" in again.lesson.feedback
    assert not again.lesson.sitting.verdict.right


def test_another_walk_is_in_fog_and_earns_nothing():
    controller = press(started(lesson=lesson_of("in-fog")), *lines("0,1"), "enter", "y")
    assert "ground" in controller.run.layers
    assert "ground" not in press(controller, "z").run.layers
    press(controller, *lines(*GOOD_WALK), "enter")
    assert "You met the goal" in controller.lesson.feedback
    assert controller.lesson.sitting.verdict.right is False


def test_a_stored_walk_is_marked_by_its_path():
    page = load_whole(lesson_of("in-fog")).pages[0]
    bottom = ("x0", "3"), ("y0", "-1")
    assert mark(page, Attempt(path=((0, 1), (2, 0), (3, -1)))).right
    for path in (), ((3, -1),), ((3,),), ((0, 1), (2, 0), *[(3, -1)] * 5):
        assert not mark(page, Attempt(values=bottom, path=path)).right


def test_a_walk_in_plain_mode_tells_only_what_is_underfoot():
    _, said = plainly([*lines(*GOOD_WALK), "enter"], lesson=lesson_of("in-fog"))
    walking, _, race = said.partition("for the machine")
    assert "at a height of 17" in walking and "bottom" not in walking
    assert "you win" in race and "The bottom is at" in race
    assert "(-2, 2), (0, 1), (2, 0), (3, -0.5)" in said


# A broken run


@pytest.mark.parametrize("preset", ["too-large", "too-small", "outlier"])
async def test_nothing_names_the_fault(preset):
    path = lesson_of("patient-1", changes=[(TOO_LARGE[0], f'preset = "{preset}"')])
    keys = ["g", *lines("200"), "v", "f", "p", "s", "?"]
    seen = plainly(keys, lesson=path)[1]
    async with opened(lesson=path) as student:
        for key in keys:
            await student.press(key)
            seen += student.text
    assert "step 200" in seen or "ended" in seen
    assert not re.search("too (large|small|long|short)|outlier|diverge|cure|safe", seen, re.I)


def test_the_cause_is_asked_for_once_the_run_is_mended():
    keys = ["enter", *lines("0.05"), "enter", *lines("2"), "enter", *lines("1")]
    controller, said = plainly(keys, lesson=lesson_of("patient-1"))
    broken, _, mended = said.partition("That mends it")
    assert "Not yet: the loss" in broken and "too long" not in broken
    assert "Short steps would not" in mended and controller.lesson.sitting.verdict.right
    assert str(controller.lesson.sitting.attempts[-1]) == "eta = 0.05, The steps were too long"


def test_changing_everything_is_no_diagnosis():
    keys = [*lines("0.05"), "down", *lines("1"), "enter"]
    feedback = press(started(lesson=lesson_of("patient-1")), *keys).lesson.feedback
    assert "change only 1 setting, not 2" in feedback


def test_a_setting_that_is_turned_away_and_back_has_not_changed():
    keys = [*lines("0.05"), "down", "right", "left", "down", "right", "left", "enter"]
    controller = press(started(lesson=lesson_of("patient-1")), *keys)
    assert controller.outbox.dialog.heading.startswith("That mends it")


# The smaller kinds


def test_a_goal_may_only_ask_for_training():
    controller = press(started(lesson=lesson_of("train")), "l", "enter")
    assert "the loss is 28.45, and needs to be below 1" in controller.lesson.feedback
    assert press(controller, *"l" * 20, "enter").lesson.sitting.verdict.right
    page = load_whole(Path("mine.toml")).pages[0]
    assert [mark(page, Attempt(number=step)).right for step in (21, 1, -5)] == [True, False, False]


@pytest.mark.parametrize(
    ("page", "typed", "right", "reply"),
    [
        ("trials", "1,000", True, "Right"),
        ("trials", "999", False, "Try again"),
        ("its-name", ' "Learning-Rate." ', True, "Right"),
        ("its-name", "Gradient", False, "what η multiplies"),
        ("learned", "b and a", True, "You chose (a), (b)"),
        ("learned", "a", False, "there is more"),
        ("learned", "a, b, c", False, "You choose η yourself"),
    ],
)
def test_questions_with_no_machine(page, typed, right, reply):
    controller, said = plainly(lines(typed), lesson=lesson_of(page))
    assert controller.lesson.sitting.verdict.right is right and reply in said


def test_a_letter_that_is_no_option_is_not_recorded():
    controller = press(started(lesson=lesson_of("learned")), *lines("a e"))
    assert "from a to c" in controller.outbox.notice and not controller.lesson.sitting.attempts


ENDS_IN_01 = "start a\naccept c\na 0 b\na 1 a\nb 0 b\nb 1 c\nc 0 b\nc 1 a\n"
GUESSING = "start a\naccept c\na 0 a\na 1 a\na 0 b\nb 1 c\n"


@pytest.mark.parametrize(
    ("key", "rules", "reply"),
    [
        ("", GUESSING, ""),
        ("", ENDS_IN_01.replace("c 1 a", "c 1 c"), 'it accepts "011", which it should reject'),
        ("", ENDS_IN_01.replace("a 1 a\n", ""), 'it rejects "101", which it should accept'),
        ("", ENDS_IN_01.replace("accept c", "accept a"), "it accepts the empty input"),
        ("", f"{ENDS_IN_01}a 2 c", 'it accepts "2"'),
        ("deterministic = true", GUESSING, 'a has two exits for "0"'),
        ("most_states = 3", ENDS_IN_01.replace("c 1 a", "c 1 d\nd 0 b\nd 1 a"), "it has 4 states"),
    ],
)
def test_an_automaton_is_judged_as_a_whole(key, rules, reply):
    page = f'''
id = "a"
text = "Accept what ends in 01."
machine = "fsm"
[page.question]
kind = "build"
ask = "Build it."
equivalent = true
solution = """{ENDS_IN_01}"""
{key}
'''
    assert mistakes(page) == ""
    verdict = mark(load_whole(Path("mine.toml")).pages[0], Attempt(rules))
    assert verdict.right is (not reply) and reply in verdict.reply


@pytest.mark.parametrize(
    ("page", "old", "new", "mistake"),
    [
        ("landing", "tolerance = 0.5", "", "tolerance: a marker needs one"),
        ("landing", "at = 1", "", "starts on the answer"),
        ("landing", "at = 1", "at = 1\nstart = [1, 2]", "an entry for each number"),
        ("landing", '"descent"\nview = "the_ground_alone"', '"fsm"', "needs a plot"),
        ("in-fog", "stride = 2.5", "stride = 0.5", "too far to walk"),
        ("in-fog", '["x0", "y0"]', '["eta"]', "where the run starts"),
        ("in-fog", 'height = "value"', 'height = "loss"', "question.height"),
        ("patient-1", "readings =", "sentence = true\nreadings =", "would name the fault"),
        ("patient-1", '"loss < 0.01"', '"eta < 0.1"', "would name the fault"),
        ("patient-1", '"the_line"', '"cliff"', "cliff would name the fault"),
        ("patient-1", 'views = ["loss"]', 'views = ["cliff"]', "cliff would name the fault"),
        ("patient-1", 'readings = ["loss"]', 'readings = ["safe_eta"]', "would name the fault"),
        ("patient-1", "eta = 0.13", "eta = 0.1", "meets the goal as it opens"),
        ("patient-1", "eta = 0.05", "eta = 0.05, b0 = 1", "only 1 setting"),
        ("train", "steps = 500", "steps = 2", "after 2 steps, the loss is"),
        ("train", "loss < 1", "loss < 100", "meets the goal as it opens"),
        ("trials", "10^3", "w + 1", "question.value"),
        ("trials", "10^3", "1,000", "with no comma"),
        ("its-name", '"gradient"', '"Step size"', "accepted as right"),
    ],
)
def test_author_check_names_the_mistake(page, old, new, mistake):
    assert mistake in mistakes(page, changes=[(old, new)])


# In a class


def sit_all(folder, homework):
    """Answer each of the manual's pages rightly. For homework, the last answer is the right one."""
    controller = started(lesson=folder)
    press(controller, *(lines("9") if homework else ()), *lines("2.7"), "pagedown")
    press(controller, *([*lines("0,1"), "enter", "y", "z"] if homework else ()))
    press(controller, *lines(*GOOD_WALK), "enter", "y")
    assert ("ground" in controller.run.layers) is not homework
    press(controller, "pagedown", *lines("0.05"), "enter")
    if dialog := controller.outbox.dialog:
        dialog.items[0].choose()
        controller.outbox.dialog = None
    assert (dialog is None) is homework
    press(controller, "pagedown", *"l" * 20, "enter", "pagedown")
    for answer in "1000", "step size", "ab":
        press(controller, *lines(answer), "pagedown")
    controller.close()


ALL = "landing", "in-fog", "patient-1", "train", "trials", "its-name", "learned"


async def test_the_report_marks_every_kind_again_and_watch_draws_the_guesses():
    command("class", "new", "lab", "--lesson", lesson_of(*ALL))
    sit_all(Path("lab").absolute(), homework=False)
    assert marks("lab") == ["7"]
    async with at_desk(Watch(*find(Path("lab")))) as teacher:
        await teacher.press("enter", *["left"] * 7)
        for picture in "key 2.8", "◆1", "changed eta", "step", "key 1000", "1 of 1", "1, right":
            assert picture in teacher.text
            await teacher.press("right")


def test_homework_holds_no_key_and_is_marked_on_the_last_answer():
    path = lesson_of(*ALL, changes=[TOO_LARGE])
    copy = homework.students_copy(load_whole(path))
    for secret in "too-large", "right", "reply", "0.05", "value <", "10^3", "step size", "x0 = 3":
        assert secret not in copy.text
    assert "too long" not in copy.text  # one of the causes names the fault
    assert copy.pages[2].setup.values == load_whole(path).pages[2].setup.values
    command("class", "new", "hw", "--lesson", path, "--homework", "--due", "2999-01-01")
    sit_all(Path("hw").absolute(), homework=True)
    fall_due("hw")
    assert marks("hw") == ["7"]
