"""Regression's pictures can be read with no colour, and put each mark where it belongs."""

import re

import pytest

from mltui.text import Charset
from tests.screens.drawing import drawn, said, screen_of, text_of


@pytest.fixture(autouse=True)
def shaded(monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)


def rows_of(view, preset=None, at=3, size=(78, 12), **values):
    return text_of(drawn(screen_of("regression", preset, at, **values), view, size)).splitlines()


def row_with(pattern, rows):
    [place] = [place for place, row in enumerate(rows) if re.search(pattern, row)]
    return place


@pytest.mark.parametrize("look", ["shades", "ascii", "blocks"])
def test_the_loss_the_chord_and_the_tangent_fan_out_to_their_names(monkeypatch, look):
    """Two units on, they have fallen by about 10, 25 and 40."""
    monkeypatch.setattr(Charset, look, True)
    rows = [row[:41] for row in rows_of("nudging")[1:]]
    loss, chord, tangent = (
        row_with(f"[^ ] {name} *$", rows) for name in ("loss", "chord", "tangent")
    )
    assert loss + 1 < chord < tangent - 1


def test_the_chord_is_given_with_its_run_and_rise():
    """L(w) = 7.5(w - 2)², which is 30 at w = 0 and 16.875 at w = 0.5."""
    rows = rows_of("nudging", "nudging", 0, layers=["chord"], h=0.5)
    assert row_with(r"h = 0.5, rise -13.1", rows)


def test_the_axes_stay_put_while_the_nudge_shrinks():
    wide, narrow = (rows_of("nudging", "nudging", 0, h=h) for h in (2, 0.01))
    assert [row[:5] for row in wide] == [row[:5] for row in narrow] and wide[-1] == narrow[-1]


def test_squares_have_the_one_shade_that_the_key_shows_and_each_has_its_area():
    key, *rows = rows_of("the_line")
    assert "░░ miss²" in key and not set("▒▓") & set("".join(rows))
    assert all(area in "".join(rows) for area in ("3.3", "8.6", "16", "27"))


def test_squares_that_overlap_take_turns_at_two_shades():
    rows = rows_of("loss", at=1, size=(138, 29))
    assert any(re.search("▒+░+▒+░+", row) for row in rows)


def test_the_squares_stay_beside_the_landscape():
    assert "░░░░" in "".join(row[:38] for row in rows_of("line_and_landscape")[2:])


def test_beside_the_loss_each_miss_is_an_upright_unless_a_page_asks_for_squares():
    key, *rows = (row[:38] for row in rows_of("loss", at=0))
    assert ": miss" in key and "░" not in "".join(rows)
    assert max(row.count(":") for row in rows) == 4
    assert "░" in "".join(rows_of("loss", at=0, layers=["line", "squares"])[1:])


def test_the_key_leaves_out_squares_that_are_too_small_to_see():
    assert "miss" not in rows_of("the_line", at=0, w0=2, b0=1)[0]


def test_the_key_is_whole_when_the_picture_has_zoomed_out():
    rows = rows_of("line_and_landscape", "unscaled")
    assert ": miss" in rows[1] and row_with("zoomed out", rows)


def test_a_curve_in_ascii_is_one_unbroken_mark(monkeypatch):
    monkeypatch.setattr(Charset, "ascii", True)
    key, *rows = (row[:38] for row in rows_of("loss", "unseen", 1)[:-1])
    assert "## curve" in key
    assert all({"#", "o", "x"} & {row[column] for row in rows} for column in range(5, 38))


def test_the_last_line_runs_up_to_its_name():
    """It was level, at 0."""
    assert re.search("(?:[⠁-⣿] ){10}.*a step ago", rows_of("the_line", at=1)[-2])


def test_a_steep_guess_starts_from_the_axis():
    """The line is 4.55x + 1.56."""
    assert any("⠀" < row[5] <= "⣿" for row in rows_of("three_guesses", "too-large", 1))


def test_a_guess_that_has_run_away_is_pointed_to_and_not_in_the_key():
    rows = rows_of("three_guesses", "unscaled", 28)
    assert row_with("line says -[0-9.e]+ ▼ ", rows) and "line" not in rows[0]
    assert row_with("absolute +squared", rows)


def test_a_row_is_in_the_corner_of_its_own_square():
    for step in range(6):
        text = "\n".join(rows_of("the_line", "by-hand", step)[1:-1])
        assert len(re.findall("░o", text)) == 4


def test_a_square_at_the_edge_turns_inwards():
    """The newest house and the oldest both cost 12, and the line is level."""
    rows = rows_of("the_line", "wrong-shape", 5)
    first, last = re.findall("░+", rows[row_with("o░+ +░+o", rows)])
    assert first == last


def test_a_lopsided_loss_shows_what_each_miss_costs():
    """The line 2x misses by -2, 1, -3, 1, -3 and 1, and a miss upwards costs four times as much."""
    screen = screen_of("regression", "overcharging", w0=2)
    key, *rows = text_of(drawn(screen, "the_line", (78, 12))).splitlines()
    text = "\n".join(row[5:] for row in rows[:-1])
    assert "░░ cost" in key and "1 too high costs 4." in text and "1 too low costs 1." in text
    assert sorted(re.findall(r"\d+", re.sub(r"Guessing.*?\.", "", text))) == list("444499")
    assert "price 3, predicted 4, a cost of 4" in said(screen, "the_line")


@pytest.mark.parametrize("loss", ["absolute", "e^8", "exp(e^4)", "e", "log(e)"])
def test_any_cost_leaves_every_row_in_sight(loss):
    text = "\n".join(rows_of("the_line", at=0, loss=loss)[1:-1])
    assert len(re.findall(r"\bo\b", text)) == 4


def test_the_last_line_is_not_named_across_the_new_one():
    assert "a step ago" in "".join(rows_of("the_line", at=1))
    assert "a step ago" not in "".join(rows_of("loss", "unseen", 5)[:5])


def test_the_mean_is_not_written_under_a_row():
    text = "\n".join(row[:30] for row in rows_of("three_guesses", "overcharging")[1:-1])
    assert "mean" in text and len(re.findall(r"\bo\b", text)) == 6


def test_the_best_place_with_b_held_is_not_called_the_bottom_of_the_bowl():
    assert "bottom" not in "".join(rows_of("bowl", "landscape"))


def test_a_map_of_two_weights_out_of_four_says_so():
    assert row_with("other weights as they are now", rows_of("bowl", "vectors"))


def test_the_step_size_is_not_given_as_a_limit_where_there_is_none():
    rows = rows_of("cliff", "overcharging")
    assert row_with("η now", rows) and row_with("limit +not known", rows)


def test_a_multiplier_just_under_1_is_not_rounded_to_1():
    """The curvature is 16.7, and η is 0.00001."""
    assert row_with("now 0.999833", rows_of("cliff", "too-small"))


def test_the_mean_runs_between_the_prices_that_it_lies_between():
    rows = [row[5:30] for row in rows_of("three_guesses")[1:-1]]
    _, seven, five, _ = (place for place, row in enumerate(rows) if "o" in row)
    assert seven < row_with(r"([^ ])\1{15}", rows) < five


def test_the_cliff_keeps_the_sign_of_the_multiplier():
    """With b held the curvature is 15, and 1 - 15(0.14) = -1.1."""
    screen = screen_of("regression", "nudging", layers=["swings"], eta=0.14)
    assert "now -1.1" in text_of(drawn(screen, "cliff")) and "by -1.1" in said(screen, "cliff")


@pytest.mark.parametrize(("preset", "values"), [("unscaled", {}), ("houses", {"h": 1e-30})])
def test_a_nudge_that_is_lost_in_rounding_says_so(preset, values):
    assert "lost in rounding." in " ".join(rows_of("nudging", preset, 10, **values))


def test_the_key_to_the_squares_is_whole_in_ascii(monkeypatch):
    monkeypatch.setattr(Charset, "ascii", True)
    assert "miss^2" in rows_of("the_line")[0]


def test_the_key_has_a_second_tone_only_when_the_squares_do():
    apart, *_ = rows_of("the_line", at=1)
    touching, *picture = rows_of("the_line", "cliff", size=(44, 12))
    assert "░░ miss²" in apart
    assert "░▒ miss²" in touching and "▒" in "".join(picture)
