"""On a lesson's small picture, no mark or label hides another or misleads."""

import re

import pytest

from mltui.control.dialogs import Item
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.handles import draw_marker
from mltui.screens.widgets.menu import Menu
from mltui.screens.widgets.terrain.trails import (
    Trail,
    draw_trails,
    since_entering,
)
from mltui.screens.widgets.window import Window
from mltui.text import Charset
from tests.screens.drawing import drawn, screen_of, text_of
from tests.support import opened


def test_a_guess_in_a_dip_stands_above_the_line_of_zero():
    rows = text_of(drawn(screen_of("newton", "cubic", x0=2), "whole_curve")).split("\n")[1:]
    [guess], [root] = ([y for y, row in enumerate(rows) if mark in row] for mark in "●◆")
    assert guess < root


def test_the_walker_shows_through_the_marker():
    window = Window(canvas := Canvas(3, 1), Axis(0, 2), Axis(0, 1))
    window.marks(0, 0, "●")
    draw_marker(window, (0, 0))
    draw_marker(window, (2, 0))
    assert text_of(canvas) == "● +"


def test_the_plane_keeps_its_scale_clear_and_names_two_points_in_one_place():
    unmoved = {"w": "1,0; 0,1", "x": "2,2", "b": "0,0"}
    text = text_of(drawn(screen_of("layer", at=2, layers=["point"], **unmoved), "grid"))
    *numbers, name = text.split("\n")[-1].split()
    assert {"-2", "0", "2"} <= set(numbers) and name == "y[1]" and "x and y" in text


def test_a_page_of_a_list_never_ends_on_a_heading():
    items = [
        Item("one", "", print),
        Item("two", "", print, heading="Go on"),
        Item("three", "", print),
    ]
    menu = Menu(items, print)
    menu._draw_items(first := Canvas(20, 4))
    menu.place = 1
    menu._draw_items(second := Canvas(20, 4))
    assert "Go on" not in text_of(first) and "Go on" in text_of(second)


async def test_a_recap_with_nothing_done_lists_the_questions_under_its_heading(lesson):
    async with opened(lesson=lesson) as student:
        await student.press(*["pagedown"] * 6)
        rows = [row.strip() for row in student.text.split("\n")]
    assert rows[2].startswith("The end of") and rows[3:5] == ["", "Come back to"]


@pytest.mark.parametrize(("ascii", "stroke"), [(False, "[▀▄█]{3}"), (True, "={3}")])
def test_a_tangent_differs_from_its_curve_without_colour(monkeypatch, ascii, stroke):
    monkeypatch.setattr(Charset, "shades", True)
    monkeypatch.setattr(Charset, "ascii", ascii)
    for layers, expected in (["tangent"], True), (["goal"], False):
        text = text_of(drawn(screen_of("newton", at=1, layers=layers), "whole_curve"))
        assert bool(re.search(stroke, text)) == expected


def test_a_hillside_keeps_its_heights_without_colour(monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    text = text_of(drawn(screen_of("descent"), "the_ground_alone", (138, 30)))
    assert len(re.findall(r"░f=[\d.]+░", text)) >= 6


def test_a_height_on_a_hillside_is_level_with_that_height_on_the_axis():
    rows = text_of(drawn(screen_of("descent", at=3), "the_ground_alone")).split("\n")
    [row] = [row for row in rows if "15┤" in row]
    assert re.findall(r"\d+", row) == ["15"] * 3


def test_the_heights_of_a_map_are_not_written_in_its_magnified_box():
    text = text_of(drawn(screen_of("descent", "rosenbrock", at=50), "the_ground_alone"))
    inside = [row[5:].split("│")[1] for row in text.split("\n") if row[5:].count("│") == 2]
    assert inside and not re.search(r"\d", "".join(inside))


@pytest.mark.parametrize("blocks", [False, True])
def test_the_slope_is_in_the_key_and_passes_through_the_walker(monkeypatch, blocks):
    monkeypatch.setattr(Charset, "blocks", blocks)
    canvas = drawn(screen_of("descent", at=3, layers=["ground", "slope"]), "the_walk")
    stroke = re.search(r"(\S)\1 slope", text_of(canvas).split("\n")[0])
    [row] = [row for row in text_of(canvas).split("\n")[1:] if "●" in row]
    assert stroke and re.search("[·⠁-⣿]{3}●[·⠁-⣿]{3}", row)


def test_a_step_downhill_is_drawn_lower():
    rows = text_of(drawn(screen_of("regression", at=3), "landscape", (78, 12))).split("\n")[1:]
    [before], [now] = ([y for y, row in enumerate(rows) if mark in row] for mark in "○●")
    assert now > before


def test_a_flat_tangent_covers_the_curve_only_where_it_touches():
    canvas = drawn(screen_of("newton", "flat", at=1), "whole_curve")
    [row] = [row for row in canvas.rows if any(text == "●" for text, _ in row)]
    at = [text for text, _ in row].index("●")
    assert [row[at + offset][1] for offset in (-7, -1, 1, 7)] == ["none", "red", "red", "none"]


@pytest.mark.parametrize(
    ("name", "preset", "at", "view", "marks"),
    [
        ("newton", "root-two", 3, "whole_curve", "○"),
        ("newton", "double-root", 3, "whole_curve", "○◆"),
        ("newton", "double-root", 3, "close_up", "●○×"),
        ("descent", "valley", 1, "the_walk", "○●◆"),
        ("descent", "bounce", 5, "the_walk", "○●◆"),
        ("descent", "blow-up", 5, "the_walk", "•○●◆"),
        ("descent", "blow-up", 5, "fog", "•○●"),
    ],
)
def test_a_key_names_only_the_marks_that_can_be_seen(name, preset, at, view, marks):
    key, picture = text_of(drawn(screen_of(name, preset, at=at), view)).split("\n", 1)
    assert "".join(re.findall("[●○×•◆]", key)) == marks
    assert set(marks) <= set(picture)


def test_the_zoom_box_cuts_no_label():
    picture = text_of(drawn(screen_of("newton", "root-two", at=3), "whole_curve")).split("\n", 1)[1]
    assert set(re.findall("[a-z]{2,}", picture)) == {"guess", "curve", "tangent", "zoomed", "in"}


def test_a_race_has_a_key_to_its_heights_and_hides_no_runner():
    picture = text_of(drawn(screen_of("descent", "optimisers"), "the_walk")).split("\n", 1)[1]
    assert "●AB" in picture and re.search("f: low .{5} high", picture)


def test_paths_that_run_together_take_turns():
    window = Window(canvas := Canvas(12, 1), Axis(0, 1), Axis(0, 1))
    draw_trails(window, [Trail([0, 1], [0, 0], ink=ink) for ink in (Ink.KEPT, Ink.KEPT_TOO)])
    assert [style for _, style in canvas.rows[0]].count(Ink.KEPT) == 6


def test_a_zoom_box_has_the_path_only_since_it_last_came_in():
    window = Window(Canvas(8, 4), Axis(0, 1), Axis(0, 1))
    trail = Trail([-1, 0.1, 2, 0.6, 0.5], [0.5] * 5)
    assert since_entering(window, trail).xs == [2, 0.6, 0.5]


def test_a_close_up_points_to_a_guess_that_is_above_it():
    picture = text_of(drawn(screen_of("newton", "cycle", at=2), "close_up"))
    assert "▲ guess" in picture and "●" not in picture.split("\n", 1)[1]  # 0³ - 2(0) + 2


def test_a_close_up_tells_its_two_guesses_apart():
    last_row = text_of(drawn(screen_of("newton", "root-two", at=4), "close_up")).split("\n")[-1]
    guesses = [float(each) for each in re.findall(r"x = (\S+)", last_row)]
    assert guesses == pytest.approx([665857 / 470832, 577 / 408], abs=1e-7)


@pytest.mark.parametrize("threshold", [0.3, 0.5, 0.6, 0.7, 0.8])
def test_the_threshold_never_hides_the_names_of_the_regions(threshold):
    text = text_of(drawn(screen_of("logistic", at=20, threshold=threshold), "fit"))
    assert "says no" in text and "says yes" in text


def test_a_sentence_writes_a_beavers_blank_as_the_tape_does():
    machine = screen_of("turing", "beaver-4", at=11).machine
    assert machine.algorithm.remark(machine.before, machine.state) == 'The tape now holds "10101".'


def test_a_row_on_the_border_stands_on_the_side_of_its_own_answer():
    """After three steps b is below 0, so the pond at 0 degrees is said not to have thawed."""
    top = drawn(screen_of("logistic", "thaw", at=3), "fit").rows[1]
    column = [text for text, _ in top].index("X")
    below = drawn(screen_of("logistic", "thaw", at=3), "fit").rows[2]
    assert below[column] == below[column - 1] != below[column + 1]
