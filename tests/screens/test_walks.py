"""The pictures of Newton's method, descent and regression show what their words say."""

import re

import numpy as np
import pytest

from mltui import Setup
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.canvas import Canvas
from mltui.screens.widgets.terrain.trails import (
    Trail,
    draw_trails,
)
from mltui.screens.widgets.window import Window
from mltui.text import Charset, vector
from tests.screens.drawing import screen_of, text_of
from tests.support import NOT_A_NUMBER

NAMES = ("newton", "descent", "regression")


@pytest.fixture(autouse=True)
def shaded(monkeypatch):
    """With shades, an area can be read as text."""
    monkeypatch.setattr(Charset, "shades", True)


def drawn(screen, view=None, size=(78, 13)):
    screen.picture(view or screen.views[0]).draw(canvas := Canvas(*size))
    return "\n".join("".join(text for text, _ in row) for row in canvas.rows)


def load(screen, values):
    screen.run.setup = screen.setup.with_values(values)
    screen.run.machine = screen.setup.machine()


def test_a_map_is_described_by_its_heights_unless_there_is_fog():
    """With w = 2 and b = 0, every house is missed by 1."""
    screen = screen_of("regression", "bowl")
    across, *rows = screen.describe_bowl()[1:]
    [row] = [row for row in rows if "for b = 0:" in row]
    places, heights = across.split(" = ")[1].split(", "), row.split(": ")[1].split(", ")
    assert heights[places.index("0")] == "41" and heights[places.index("2")] == "1"
    assert "heights" not in " ".join(screen.describe_fog())


def test_a_squared_error_is_a_square_with_its_area_written_on_it():
    """The last house is missed by 9 - 3. A unit here is one row, or two columns."""
    screen = screen_of("regression", layers=["squares"], b0=3)
    rows = [row for row in drawn(screen).splitlines()[1:] if "░" in row[55:]]
    assert {len(row[55:].strip()) for row in rows} == {12} and len(rows) in (6, 7)
    assert any("36" in row for row in rows)


@pytest.mark.parametrize("step", [5, 6, 7, 40, 41])
def test_a_diverging_line_is_in_sight_on_every_swing(step):
    picture = drawn(screen_of("regression", "too-large", step)).splitlines()[1:-1]
    columns = {x for row in picture for x, mark in enumerate(row) if mark in "▀▄█"}
    assert len(columns) > 45  # from the first house to the last


def test_a_diverging_line_keeps_its_squares():
    picture = drawn(screen_of("regression", "too-large", 5))
    assert "zoomed out" in picture and "░░░░" in picture


def test_overfitting_is_marked_where_the_unseen_loss_was_least():
    screen = screen_of("regression", "unseen", 300)
    losses = [screen.setup.algorithm.readings(screen.machine.state_at(n)) for n in range(60)]
    best = min(range(60), key=lambda step: losses[step]["held_out_loss"])
    assert f"best at step {best}" in drawn(screen, "loss")


@pytest.mark.parametrize(("h", "slope"), [(1, "-22.5"), (0.5, "-26.25"), (0.01, "-29.925")])
def test_the_chord_closes_in_on_the_tangent(h, slope):
    """L(w) = 7.5(w - 2)², so from w = 0 the chord's slope is 7.5h - 30."""
    assert f"chord, slope {slope}" in drawn(screen_of("regression", "nudging", h=h), "nudging")


def test_a_runaway_leaves_the_axes_as_they_were_and_is_pointed_to():
    first, later = (drawn(screen_of("newton", at=at, f="cbrt(x)")) for at in (0, 10))
    assert first.splitlines()[-1] == later.splitlines()[-1]
    assert "x = 1024 ►" in later  # each step multiplies x by -2


def test_a_step_that_is_too_small_to_see_gets_a_box():
    assert "zoomed in" not in drawn(screen_of("newton", "cubic", 1))
    assert "zoomed in" in drawn(screen_of("newton", "cubic", 3))


def test_raced_runs_are_on_the_same_ground():
    title, *ground = drawn(screen_of("descent", "optimisers", 6)).splitlines()
    assert "rmsprop" in title and "adam" in title
    assert all(mark in "".join(ground) for mark in "●AB◆")


def test_the_key_of_a_race_has_each_height_unless_the_loss_is_kept_back():
    """Every run starts at (-10)² + 25(1.5)² = 156.25."""
    assert drawn(screen_of("descent", "optimisers")).count("f=156") == 3
    assert "f=" not in drawn(screen_of("descent", "optimisers", layers=["ground", "path"]))


def test_the_way_down_is_named_even_at_the_edge_of_a_map():
    assert "downhill" in drawn(screen_of("descent", "ravine", 6), "fog")


def test_the_bottom_of_rosenbrocks_valley_is_found():
    assert Setup.of("descent", "rosenbrock").algorithm.bottom == pytest.approx([1, 1])
    assert Setup.of("descent", f="x^3 + y^2", x0=-1).algorithm.bottom is None


def test_fog_hides_the_bottom_and_lifts_only_where_the_walker_has_stood():
    screen = screen_of("descent", "valley")
    clear, first = drawn(screen), drawn(screen, "fog")
    assert "◆" in clear and "◆" not in first and first.count("░") < clear.count("░") / 2
    assert "bottom" not in " ".join(screen.describe_fog())
    load(screen, {"x0": 4})
    assert drawn(screen, "fog").count("░") > first.count("░")


@pytest.mark.parametrize(
    ("name", "layer", "sign"),
    [
        ("newton", "tangent", "tangent"),
        ("newton", "goal", "◆"),
        ("descent", "goal", "◆"),
        ("descent", "slope", "slope"),
        ("regression", "squares", "░"),
        ("regression", "line", "▀"),
        ("regression", "loss", "loss"),
    ],
)
def test_a_layer_that_is_left_out_is_not_drawn(name, layer, sign):
    screen = screen_of(name)
    assert sign in drawn(screen)
    screen.run.layers = set(screen.layers[screen.views[0]]) - {layer}
    assert sign not in drawn(screen)


def test_the_axes_hold_still_while_the_start_is_moved():
    screen = screen_of("descent", "valley")
    axis = drawn(screen).splitlines()[-1]
    load(screen, {"x0": 3.5})
    assert drawn(screen).splitlines()[-1] == axis


def test_the_marker_adds_an_example_and_starts_from_a_point_of_the_bowl():
    screen = screen_of("regression")
    load(screen, screen.marker_of("the_line").place((2.5, 1)))
    assert screen.algorithm.samples.y.tolist() == [3, 5, 7, 9, 1]
    load(screen, screen.marker_of("bowl").place((1.5, -2)))
    assert (screen.machine.readings["w"], screen.machine.readings["b"]) == ([1.5], -2)


@pytest.mark.parametrize("name", NAMES)
def test_every_view_of_every_preset_has_words_sliders_and_a_marker_that_work(name):
    for preset in Setup.of(name).algorithm.presets:
        screen = screen_of(name, preset, 30)
        for view in screen.views:
            words = " ".join(screen.picture(view).describe())
            assert words and not NOT_A_NUMBER.search(words)
            assert {s.name.split("[")[0] for s in screen.sliders_of(view)} <= set(
                screen.setup.params
            )
            if marker := screen.marker_of(view):
                screen.setup.with_values(marker.place(marker.start))


def test_a_path_that_swings_has_its_places_numbered():
    """It overshoots w = 2 at every step, by less each time."""
    rows = drawn(screen_of("regression", "cliff", at=8), "bowl", (78, 12)).split("\n")[1:-2]
    columns = {mark: row.index(mark, 5) for row in rows for mark in "12345◆" if mark in row[5:]}
    assert "".join(sorted(columns, key=columns.get)) == "24◆531"


def test_with_no_colour_a_rival_on_a_map_is_its_letter_at_each_step():
    text = drawn(screen_of("descent", "optimisers", 12), size=(138, 30))
    assert text.count("░a") + text.count("▒a") > 3 and "A small letter marks" in text


def test_both_ends_of_a_leap_over_the_whole_map_are_pointed_to():
    """The odd steps of this run land far to the right, and the even ones far to the left."""
    odd, even = (drawn(screen_of("regression", "unscaled", at), "bowl") for at in (5, 6))
    assert "◄ before" in odd and "now ►" in odd and "at (4.64e19, " in odd
    assert "◄ now" in even and "before ►" in even and "leapt right over" in even


@pytest.mark.parametrize("preset", ["too-large", "unscaled", "unseen"])
def test_a_curve_that_the_other_weights_carry_off_is_followed(preset):
    ground = drawn(screen_of("regression", preset, at=20), "landscape").split("\n")[1:]
    assert "●" in "".join(ground) and "►" not in ground[0]


def test_a_scaled_run_is_drawn_along_the_weight_that_it_steps():
    """The prices are symmetric about the mean age, so no tilt of the line is better than none."""
    screen = screen_of("regression", "wrong-shape", at=3)
    assert "slope now 0" in drawn(screen, "landscape") and "L(v)" in drawn(screen, "landscape")
    assert "L(w)" in str(screen.machine.study("landscape"))


def test_the_tangent_of_a_nudge_has_the_slope_that_the_step_used():
    """L(w) = 7.5(w - 2)². The first step goes from 0 to 0.3, and the second sets off from there."""
    assert re.search("tangent +-25.5", drawn(screen_of("regression", "nudging", 2), "nudging"))


def test_a_map_of_two_weights_among_many_passes_through_the_walker():
    screen = screen_of("regression", "vectors", at=30)
    *w, _ = screen.machine.state.weights
    x, y = screen.algorithm.samples.x, screen.algorithm.samples.y
    best, *_ = np.linalg.lstsq(np.c_[x[:, 0], np.ones(4)], y - x[:, 1:] @ w[1:])
    assert f"bottom of the bowl is at {vector(best)}" in " ".join(screen.describe_bowl())


def test_a_box_on_a_map_has_the_shades_of_the_map():
    """By now the walk is on the floor of the valley, which is the map's lowest band."""
    rows = drawn(screen_of("regression", "bowl", at=60), "bowl").split("\n")
    [top] = [n for n, row in enumerate(rows) if "zoomed in" in row]
    inside = "".join(row[rows[top].index("┌") : rows[top].index("┐")] for row in rows[top:][:5])
    assert "●" in inside and not set("░▒▓") & set(inside)


def test_in_fog_a_walk_that_has_come_to_rest_is_shown_no_way_down():
    """Each step takes a fifth off the miss in c, so after 100 there is none to speak of."""
    early, late = (drawn(screen_of("regression", "wrong-shape", at), "fog") for at in (3, 100))
    assert "downhill" in early and "level here" in late and "downhill" not in late


def test_fog_grows_to_hold_a_runaway_and_hides_the_other_runs():
    assert {"○", "●"} <= set(drawn(screen_of("descent", "blow-up", 12), "fog").split("\n", 1)[1])
    assert not {"A", "B"} & set(drawn(screen_of("descent", "optimisers", 6), "fog"))


def test_with_no_colour_a_kept_run_has_its_letter_along_it():
    [*_, plots] = drawn(screen_of("descent", "optimisers", 18), "position_by_step").split("\n", 2)
    assert plots.count("A") > 4 and plots.count("B") > 4


@pytest.mark.parametrize(("look", "level"), [("ascii", "-"), ("blocks", "─")])
def test_with_no_braille_a_path_is_joined_up(monkeypatch, look, level):
    monkeypatch.setattr(Charset, look, True)
    window = Window(canvas := Canvas(5, 2), Axis(0, 4), Axis(0, 1))
    draw_trails(window, [Trail([0, 2, 3, 4], [0, 0, 1, 1])])
    assert text_of(canvas).split("\n") == [f"   {level} ", f"{level}{level}/  "]


def test_a_walk_that_slides_off_one_edge_keeps_its_path_and_has_one_pointer():
    text = drawn(screen_of("descent", "saddle", 40)).split("\n", 1)[1]
    assert "now" in text and "bef" not in text and len(re.findall("[⠁-⣿]", text)) > 10


def test_with_no_colour_the_slope_leaves_the_ground_whole():
    plain, sloped = (
        drawn(screen_of("descent", at=2, layers=layers), size=(138, 30)).count("░")
        for layers in (["ground"], ["ground", "slope"])
    )
    assert plain == sloped


def test_in_ascii_runs_that_zigzag_have_a_strip_each(monkeypatch):
    """sgd's y starts at 1.5 and is multiplied by -0.8 at each step: 1.5(0.8^12) = 0.103."""
    monkeypatch.setattr(Charset, "ascii", True)
    rows = drawn(screen_of("descent", "optimisers", 12), "position_by_step").split("\n")
    assert rows[1].count("(best: 0)") == 2
    strips = re.findall(r"([@AB]) \|.* (\S+) *$", "\n".join(row[38:] for row in rows[2:]), re.M)
    assert [symbol for symbol, _ in strips] == ["@", "A", "B"] and strips[0][1] == "0.103"


@pytest.mark.parametrize(("step", "words"), [(7, "near the bottom"), (12, "at the bottom")])
def test_a_walker_that_hides_the_bottom_is_not_said_to_be_there_too_soon(step, words):
    """Each step halves x and y, so they are 0.03 at step 7 and 0.001 at step 12."""
    screen = screen_of("descent", None, step, f="x^2 + y^2", x0=4, y0=4, eta=0.25)
    assert words in drawn(screen, "the_walk")


def test_with_no_colour_a_step_and_the_slope_are_drawn_differently():
    picture = drawn(screen_of("descent", "bounce", 1)).split("\n", 1)[1]
    [row] = [row for row in picture.split("\n") if "○" in row]
    assert re.search("·{30,}○", row) and len(re.findall("[⠁-⣿]", picture)) > 5


def test_a_slice_says_that_it_shifts_only_if_the_other_weight_moves():
    free, held = (
        drawn(screen_of("regression", "cliff", 3, hold=hold), "landscape") for hold in ("none", "b")
    )
    assert "shifts the curve" in free and "shifts" not in held
