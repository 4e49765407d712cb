import pytest

from mltui import Language
from mltui.maths.memories import MEMORIES, NAMES
from mltui.text import Charset
from tests.screens.drawing import drawn, lit_by, screen_of, text_of
from tests.support import opened


async def test_a_new_prompt_keeps_the_training(monkeypatch):
    async with opened("language", at=8) as student:
        steps, train = [], Language.next
        monkeypatch.setattr(Language, "next", lambda *args: steps.append(args) or train(*args))
        await student.press("t")
        await student.type("a d", "enter")
        assert student.step == 8 and len(steps) <= 1  # one, to see how tall the working is
        assert 'after "a d"' in student.text
        assert "sample   a d" in student.text


async def test_a_prompt_with_an_unknown_character_is_explained():
    async with opened("language") as student:
        await student.press("t", "Z", "enter")
        assert "never seen: Z" in student.words


@pytest.mark.parametrize(
    ("memory", "row"), [("rnn", "unit  1"), ("lstm", "unit "), ("attention", 'from "t"')]
)
async def test_the_memory_is_shown_along_the_prompt(memory, row):
    async with opened("language", memory=memory, prompt="cat") as student:
        await student.press("v")
        assert " c a t " in student.words
        assert f"\n {row}" in student.text


@pytest.mark.parametrize(
    ("memory", "name"), [("lstm", "keep2[1]"), ("rnn", "h2[1]"), ("attention", "shares[2]")]
)
@pytest.mark.parametrize("view", ["learning", "inside_the_memory"])
def test_a_number_lights_up_its_letter_of_the_prompt(memory, name, view):
    screen = screen_of("language", at=1, memory=memory, prompt="cat")
    assert set(lit_by(drawn(screen, view), screen, f"{name}@now")) == {"a"}


def test_accuracy_stops_at_100_percent_and_both_losses_show_their_ends():
    rows = text_of(drawn(screen_of("language", at=3), "accuracy_and_loss")).split("\n")
    assert rows[1].startswith("100%┤")
    assert all(name in "".join(rows[1:-3]) for name in ("training", "held out"))


async def test_a_race_names_all_four_memories():
    async with opened("language", "race", at=2) as student:
        assert all(NAMES[kind] in student.text for kind in MEMORIES)
        assert "no memory 25%" in student.words


async def test_a_low_temperature_gives_the_likeliest_letter_all_of_the_odds():
    async with opened("language", temperature=0.01, at=20) as student:
        await student.press("v", "v")
        guess = student.app.controller.run.machine.readings["guess"].replace(" ", "space")
        assert f"{guess} 100%" in student.text


@pytest.mark.parametrize("step", [0, 40])
def test_the_random_point_is_under_the_letter_that_starts_the_first_sample(step):
    rows = text_of(drawn(screen_of("language", at=step), "samples")).split("\n")
    x = rows[2].index("▲")
    stretch = rows[1][:x].rpartition("│")[2] + rows[1][x:].partition("│")[0]
    assert stretch.split()[0] == rows[5].removeprefix("the small ")[0]
    assert rows[5].endswith("...")


def test_no_letter_is_said_to_have_no_chance():
    text = text_of(drawn(screen_of("language", at=40, temperature=0.1), "each_draw"))
    assert "<1%" in text and " 0%" not in text


@pytest.mark.parametrize("view", ["inside_the_memory", "samples"])
def test_a_window_narrower_than_the_margins_still_has_its_heading(view):
    assert text_of(drawn(screen_of("language"), view, (5, 8))).startswith(("Gate", "Its"))


def test_a_race_says_whose_loss_it_shows_and_what_its_letters_mean():
    screen = screen_of("language", "race", at=1)
    text = text_of(drawn(screen, "accuracy_and_loss"))
    assert "gates: loss" in text and "N no memory   R running   G gates   A attention" in text
    assert screen.machine.remark.startswith("With gates (lstm)")


def test_with_no_memory_a_repeated_letter_has_the_same_column_as_the_picture_says():
    screen = screen_of("language", "letter-pairs", prompt="tat")
    text = text_of(drawn(screen, "inside_the_memory"))
    rows = [row.split()[2:] for row in text.splitlines() if row.startswith("unit")]
    assert rows and all(first == last for first, _, last in rows)
    assert "same letter always gives the same column" in text


def test_with_no_colour_a_shut_gate_is_still_drawn_and_has_its_mean(monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    text = text_of(drawn(screen_of("language", "recall"), "inside_the_memory"))
    keeps, lets_in = (row for row in text.splitlines() if ", long" in row)
    assert "█" * 42 + " mean 1.00" in keeps
    assert "_" * 42 + " mean 0.00" in lets_in


def test_the_letter_that_is_picked_is_named_on_the_strip_however_thin():
    screen = screen_of("language", "letter-pairs", at=5)
    _, strip, pointer, *_ = text_of(drawn(screen, "samples", (50, 11))).splitlines()
    picked = pointer.split('"')[1].replace("space", "_")
    assert picked in strip[pointer.index("▲") - 1 : pointer.index("▲") + 2]
