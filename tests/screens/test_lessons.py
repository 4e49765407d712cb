"""Lessons on the screen. What the keys mean is tested in tests/control."""

from pathlib import Path

import pytest
from textual import events

from mltui.control.sitting import Sitting
from mltui.lessons import built_in, wording
from mltui.text import Charset
from tests.support import opened, run

NEXT = "pagedown"


async def test_the_steps_stay_shut_until_the_student_commits(lesson, snapshot):
    async with opened(lesson=lesson) as student:
        await student.press("enter", "right", "down", "-", "2", ".")
        assert student.step == 0 and "Answer: -2." in student.text
        snapshot("lesson", student.in_colour)
        await student.press("f1")
        assert "Hint: A step takes" in student.text
        await student.press("?", "enter")
        assert "type a number" in student.text
        await student.press("8", "enter", "right")
        assert student.colour_of("You added the slope") == "red" and student.step == 1
        await student.press("4", "enter")
        assert student.colour_of("Right. It moves against the slope, to 4.") == "green"


async def test_the_footer_names_the_key_that_hands_over_the_keyboard(lesson):
    async with opened(lesson=lesson) as student:
        await student.press("enter")
        assert "Tab machine keys" in student.text.splitlines()[-1]
        await student.press("tab")
        assert "Tab to the answer" in student.text.splitlines()[-1]
        await student.press("?")
        assert "take one step" in student.text


async def test_working_that_holds_the_answer_is_hidden_until_the_student_commits(lesson):
    lesson.write_text(
        lesson.read_text().replace('kind = "number"', 'kind = "number"\nhide_working = true')
    )
    async with opened(lesson=lesson) as student:
        await student.press("enter")
        assert "2x - 4" not in student.text
        await student.press("f2")
        assert "2x - 4" not in student.text and "y for yes" in student.text
        await student.press("y")
        assert "2x - 4" in student.text


async def test_every_kind_of_question_is_answered_with_the_keys(lesson):
    async with opened(lesson=lesson) as student:
        await student.press(NEXT, NEXT, "enter", "B")
        assert "Right." in student.text
        await student.press("enter", "enter")
        assert "Not yet" in student.text
        await student.press("+", "enter")
        assert "Right." in student.text
        await student.press("enter", "e", "tab")
        await student.type("0 1 0 r 0", "enter", "ctrl+s", "enter")
        assert "Right." in student.text
        await student.press("enter", "h", "m", "enter", "enter")
        assert "The end of My lesson" in student.text
        await student.press("k", "enter")
        assert student.colour_of("That was the last page") == "green"
    assert Sitting(str(lesson)).progress.answers["in-words"][0].text == "hm"


async def test_a_dropped_line_returns_to_the_same_page_and_machine(lesson):
    async with opened(lesson=lesson) as student:
        await student.press(NEXT, NEXT, NEXT, "-", "l")
    async with opened() as student:
        assert "My lesson, at page 4" in student.text
        await student.press("enter")
        assert "page 4 of 6" in student.text and "η 0.3" in student.text and student.step == 1


async def test_what_is_being_typed_survives_a_turned_page_and_a_dropped_line(lesson):
    async with opened(lesson=lesson) as student:
        await student.press(*[NEXT] * 4, "e", "tab", "z", "z", "escape", "n", *"So far")
    async with opened(lesson=lesson) as student:
        assert "So far" in student.text
        await student.press("pageup", "e", "tab")
        assert "3  zz" in student.text
        await student.press("escape", "m")
        assert student.colour_of("page 6 is not submitted") == "red"


async def test_a_long_pasted_answer_wraps_and_its_end_stays_in_view(lesson):
    async with opened(lesson=lesson) as student:
        await student.press(*[NEXT] * 5)
        student.app.post_message(events.Paste("quite a lot\nof words " * 40 + "[b]the end"))
        await student.until(lambda: "[b]the end" in student.words)
        assert student.text.count("quite a lot") > 4 and "Why can a larger" in student.text


async def test_an_edit_by_the_teacher_arrives_with_no_key_pressed(lesson, monkeypatch):
    monkeypatch.setattr("mltui.control.controller.POLL_SECONDS", 0.02)
    lesson.write_text(lesson.read_text().replace("Where is x after", "Where is x, after"))
    async with opened(lesson=lesson) as student:
        await student.press("enter", "4", ".")
        lesson.write_text(lesson.read_text().replace("Where is x, after", "What is x after"))
        await student.until(lambda: "What is x after" in student.text)
        assert "Answer: 4." in student.text and "changed this page" in student.text


async def test_a_newcomer_reaches_the_first_lesson_by_pressing_enter():
    async with opened() as student:
        await student.press("enter")
        assert "First words" in student.text and "page 1 of" in student.text


@pytest.mark.parametrize("name", ["lab", *list(built_in())[1:2]])
async def test_text_machine_and_question_fit_together_in_ascii(name, monkeypatch):
    monkeypatch.setattr(Charset, "ascii", True)
    async with opened(lesson=name) as student:
        sitting = student.app.controller.lesson.sitting
        for page in map(sitting.own, sitting.lesson.pages):
            rows = wording.rows(page.filled(page.source.text), 78) + wording.question_rows(page, 78)
            text = student.text
            assert all(row in text for row in rows) and text.isascii()
            assert "too small for the picture" not in text
            await student.press(NEXT)


async def test_the_lab_in_the_menu_is_the_classs_lab_once_the_student_has_joined(tmp_path):
    run("class", "new", tmp_path / "monday", "--lesson", "lab")
    async with opened(lesson=tmp_path / "monday") as student:
        await student.press("m")
        names = [item.name for item in student.app.controller.menu()]
        await student.press(*"j" * names.index("Lab"), "enter")
        assert "The lab" in student.text and "Your teacher can see" in student.text


async def test_paging_past_every_question_is_not_called_done():
    async with opened(lesson="tower") as student:
        await student.press(*[NEXT] * len(student.app.controller.lesson.sitting.lesson.pages))
        assert "The end of The tower: 0 of" in student.text
        await student.press("escape", "escape")
        names = [item.name for item in student.app.controller.menu()]
        await student.press(*"j" * names.index("Course 1"), "enter")
        assert "The tower 0 of" in student.words and "done" not in student.text


async def test_a_class_leaves_less_room_for_the_box_and_no_word_in_it_is_cut(lesson):
    run("class", "new", "class", "--lesson", lesson)
    async with opened(lesson="class") as student:
        await student.press(NEXT, NEXT)
        assert "Answer:   its letter " in student.text and "can see your answers" in student.text


async def test_a_failed_delivery_is_not_written_over_other_words(lesson):
    run("class", "new", "class", "--lesson", lesson)
    async with opened(lesson="class") as student:
        Path("class").rename("moved")
        await student.press(NEXT)
        assert "the class's folder has been moved ───" in student.text
