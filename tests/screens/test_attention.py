import re

import numpy as np
import pytest

from mltui.screens.recipes import recipe_for
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas
from mltui.screens.widgets.plane import Plane
from tests.screens.drawing import drawn, said, screen_of, text_of


@pytest.mark.parametrize("size", [(21, 14), (40, 8), (90, 30)])
def test_a_right_angle_is_drawn_as_one(size):
    points = np.array([[1.0, 2], [2, -1]])
    plane = Plane(Canvas(*size), points, "keys")
    query, key = ((np.subtract(plane.cell(*point), plane.cell(0, 0))) * [1, 2] for point in points)
    cosine = query @ key / np.hypot(*query) / np.hypot(*key)
    assert np.degrees(np.arccos(cosine)) == pytest.approx(90, abs=12)


def test_nothing_is_shown_before_it_is_worked_out():
    screen = screen_of("attention", at=1)
    for view in screen.views:
        assert "0.84" not in text_of(drawn(screen, view)) + said(screen, view)
    assert "score < 0" not in text_of(drawn(screen, "keys_and_query"))


def test_turning_the_query_lights_another_word():
    def lit(screen):
        row = drawn(screen, "keys_and_query").rows[0]
        bright = tuple(f"on color({fill.colour})" for fill in fills.BLUE[2:])
        return "".join(text for text, style in row if style.endswith(bright)).strip()

    screen = screen_of("attention", "find-a-word", at=20)
    turned = screen.marker_of("keys_and_query").place((3, 0))
    assert lit(screen) == "drank"
    assert lit(screen_of("attention", "find-a-word", at=20, **turned)) == "cat"


def test_the_mask_leaves_a_triangle():
    screen = screen_of("attention", "masked", at=7)
    assert text_of(drawn(screen, "who_looks_where")).count("masked") == 21
    assert "cat: the 0.95, cat 0.047\n" in said(screen, "who_looks_where")


def test_with_no_table_the_keys_take_its_room_and_are_still_described():
    screen = screen_of("attention", "find-a-word", layers=["keys", "query"])
    assert "\nkeys" in text_of(drawn(screen, "keys_and_query"))
    assert "Key cat is (3, 0)." in said(screen, "keys_and_query")


def test_a_guess_can_be_put_among_the_values():
    screen = screen_of("attention", at=6)
    drawn(screen, "values_and_blend")
    assert screen.marker_plot.cell(4, 1)


def test_the_axes_have_numbers_and_plain_mode_names_each_value():
    screen = screen_of("attention", at=7, words="cat milk purred")
    assert re.search("┬.*\n.*│ +1 +2 +3 +4", text_of(drawn(screen, "values_and_blend")))
    assert '(4, 1) for "cat"' in said(screen, "values_and_blend")
    assert '"cat" pulls hardest' in said(screen, "values_and_blend")


def test_a_crowded_blend_leaves_out_the_values_behind_the_mask():
    vectors = [[n % 4, n // 4] for n in range(12)]
    screen = screen_of("attention", at=8, query=vectors, keys=vectors, values=vectors, causal=True)
    text = text_of(drawn(screen, "ask_and_blend"))
    assert "output" in text and "value 12" not in text


@pytest.mark.parametrize("look", ["ascii", "blocks", "shades"])
def test_in_a_small_window_each_label_follows_its_own_mark(monkeypatch, look):
    monkeypatch.setattr(f"mltui.text.Charset.{look}", True)
    text = text_of(drawn(screen_of("attention", at=7), "ask_and_blend", (78, 13)))
    labels = re.findall(r"[■#] ((?:key|value) \d)", text)
    assert sorted(labels) == [f"{kind} {n}" for kind in ("key", "value") for n in (1, 2, 3)]
    assert "shaded: score < 0" in text and "shaded: possible blends" in text


def test_the_shaded_side_holds_the_keys_that_score_below_0():
    screen = screen_of("attention", at=3, query=(1, 1), keys=[(-2, -1), (2, 0), (2, -2)])
    canvas = drawn(screen, "keys_and_query")
    marks = [style for row in canvas.rows for text, style in row if text == "■"]
    assert ["on color" in style for style in marks] == [False, True, False]  # from the top down


@pytest.mark.parametrize(("query", "words"), [((1000, 2000), "▲"), ((-900, 0), "◄ query")])
def test_a_huge_query_is_pointed_to_from_where_its_line_leaves(query, words):
    assert words in text_of(drawn(screen_of("attention", query=query), "ask_and_blend"))


@pytest.mark.parametrize(
    ("values", "rule", "first_row"),
    [
        ({"scale": True}, "score = query·key / √2", "2.121 +8.342"),
        ({"temperature": 10}, "score = query·key / temp", r"0\.3 +1.35"),
        ({"scale": True, "temperature": 3}, "score = query·key / √2 / temp", "0.707 +2.028"),
        ({"query": (1000, 2000)}, "shifted = score - top score", "1000 +-2000 +0 "),
    ],
)
def test_the_table_gives_the_rule_that_its_numbers_follow(values, rule, first_row):
    before, after = (screen_of("attention", at=at, **values) for at in (3, 5))
    assert rule not in text_of(drawn(before, "ask_and_blend"))
    text = text_of(drawn(after, "ask_and_blend"))
    assert rule in text and rule in said(after, "ask_and_blend") and re.search(first_row, text)
    assert text.count("query·key") == 1


def test_a_tie_has_no_bracketed_winner():
    rows = text_of(drawn(screen_of("attention", "sentence", at=5), "who_looks_where")).split("\n")
    (row,) = (row for row in rows if row.startswith("and"))
    assert row.count("0.49") == 2 and "[" not in row


def test_a_lone_key_gets_all_of_the_attention():
    assert "gives all of its attention" in screen_of("attention", "masked", at=1).machine.remark


@pytest.mark.parametrize(
    ("preset", "at", "rule", "row"),
    [
        ("three-keys", 2, "score = query·key", r"key 2: +1 "),
        ("hot", 4, "score = query·key / temp", r"key 1: +3 → +0\.3 "),
        ("huge-scores", 4, "shifted = score - top score", r"key 2: +1000 → -2000"),
        ("three-keys", 4, "exp(score)", r"key 2: +1 → 2\.718"),
    ],
)
def test_before_there_are_weights_the_bars_show_the_latest_stage(preset, at, rule, row):
    screen = screen_of("attention", preset, at=at)
    text = text_of(drawn(screen, "who_looks_where"))
    assert rule in text and rule in said(screen, "who_looks_where") and re.search(row, text)


def test_a_score_below_0_has_a_bar_that_goes_left(monkeypatch):
    monkeypatch.setattr("mltui.text.Charset.shades", True)
    text = text_of(drawn(screen_of("attention", "find-a-word", at=3), "every_score"))
    assert re.search("cat: +-3 +▓+│", text) and re.search("drank: +4 +│▓", text)


def test_the_table_beside_the_values_lists_them_and_marks_what_is_to_come():
    text = text_of(drawn(screen_of("attention", "find-a-word", at=2), "values_and_blend"))
    assert re.search(r"cat +\(3, 0\) +-3 +\? +\? +\(4, 0\)", text)


def test_the_key_that_was_just_scored_is_named():
    text = text_of(drawn(screen_of("attention", "find-a-word", at=4), "keys_and_query"))
    assert "just scored: milk" in text


@pytest.mark.parametrize("at", range(1, 8))
def test_every_word_is_named_on_both_planes(at):
    text = text_of(drawn(screen_of("attention", "sentence", at=at), "ask_and_blend"))
    rows = text.split("\n")[2:]
    keys, values = " ".join(row[:21] for row in rows), " ".join(row[52:] for row in rows)
    words = {"the", "cat", "drank", "milk", "and", "it", "purred"}
    assert set(re.findall("[a-z]+", keys)) == words | {"query"}
    assert set(re.findall("[a-z]+", values)) == words | {"output"}


def test_the_code_says_what_it_was_given():
    text = " ".join(recipe_for("attention", screen_of("attention", at=1).machine).parts().values())
    assert "(1, 2) meets the keys (1, 1), (1, 0), (2, -1)" in text
    assert "values (4, 1), (0, 4), (2, 0)" in text


def test_a_number_too_long_for_its_column_is_shortened_and_not_cut():
    screen = screen_of("attention", at=4, query=(1e6, 2e6))
    assert re.search("key 3: +0 → +-3e6", text_of(drawn(screen, "who_looks_where")))


def test_crowded_values_have_bare_names_and_no_numbers_among_them(monkeypatch):
    monkeypatch.setattr("mltui.text.Charset.ascii", True)
    text = text_of(drawn(screen_of("attention", "masked", at=7), "values_and_blend", (78, 13)))
    assert "%" not in text and "and #" in text and re.search("# the [-+]+# cat", text)


def test_bars_below_0_are_said_to_be_worse():
    assert "◄ worse  0" in text_of(
        drawn(screen_of("attention", "huge-scores", at=4), "every_score")
    )
    assert "worse" not in text_of(drawn(screen_of("attention", at=3), "every_score"))


def test_an_axis_on_the_last_row_has_its_numbers_over_it():
    plane = Plane(canvas := Canvas(30, 7), np.array([[4.0, 0], [0, 4]]), "")
    plane.draw_axes()
    plane.number_axes()
    *_, numbers, axis = text_of(canvas).splitlines()
    assert "┼" in axis and re.search("2 +4", numbers)


def test_the_top_score_once_shifted_to_0_is_called_the_best():
    text = text_of(drawn(screen_of("attention", "huge-scores", at=4), "every_score"))
    assert re.search("key 1: 3000 → +0 +best fit", text) and text.count("best fit") == 1
    assert "score < 0" not in text
