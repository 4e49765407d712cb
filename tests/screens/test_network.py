import re

import pytest

from mltui.screens.widgets import fills
from mltui.text import Charset
from tests.screens.drawing import drawn, said, screen_of, text_of
from tests.support import NOT_A_NUMBER, opened


def marks_on_the_map(screen):
    """Each example's letter, and the colour of the region under it."""
    canvas = drawn(screen, "regions_alone")
    cells = [cell for row in canvas.rows[1:-1] for cell in row[2:50]]
    return sorted((text, style.split(" on ")[1]) for text, style in cells if text.isalpha())


def test_a_mistake_is_a_capital_until_it_lies_in_its_own_region():
    assert {"O", "X"} & {letter for letter, _ in marks_on_the_map(screen_of("network"))}
    orange, blue = (f"color({fills.of_class(n).colour})" for n in range(2))
    learned = marks_on_the_map(screen_of("network", at=300))
    assert learned == [("o", orange), ("o", orange), ("x", blue), ("x", blue)]


def test_a_worked_example_shows_the_books_numbers_on_its_wires_and_units():
    text = text_of(drawn(screen_of("network", "by-hand"), "units_and_weights"))
    for printed in "+0.1500", "+0.5500", "0.5933", "0.5969", "0.7514", "0.7729":
        assert printed in text


def end_of_wire(rows, y, x, way):
    """Follow a wire up or down to where it joins another, and return that one's label."""
    y += way
    while rows[y][x] == "│":
        y += way
    assert rows[y][x] in "┬┐┴┘"
    return " ".join(rows[y][:11].split())


@pytest.mark.parametrize("size", [(98, 23), (138, 31)])
def test_each_weight_is_on_a_branch_from_its_input_or_to_its_output(size):
    weights = "1,-1,0; 2,-2,0; 3,-3,0; 4,-4,0; 5,6,7,8,0; -5,-6,-7,-8,0"
    text = text_of(drawn(screen_of("network", weights=weights), "units_and_weights", size))
    rows = text.split("\n")
    above, below = (y for y, row in enumerate(rows) if row.startswith("weights"))
    for unit in range(1, 5):
        for y, way, weight, end in [
            (above, -1, f"+{unit}.0", "input a"),
            (above, -1, f"-{unit}.0", "input b"),
            (below, 1, f"+{unit + 4}.0", "o xor=0"),
            (below, 1, f"-{unit + 4}.0", "x xor=1"),
        ]:
            x = rows[y].index(weight) + 2
            assert end_of_wire(rows, y, x, way) == end
            frame = next(row for row in rows if "▼" in row)
            assert frame[:x].count("#") == unit


@pytest.mark.parametrize(
    ("weight", "words"),
    [(4, "Unit #2 adds up +2.0·x1 -2.0·x2 +0.5"), (20, "Unit #2 counts +2.0 for o, +5.0 for x.")],
)
def test_a_small_window_writes_out_the_followed_weights_unit(weight, words):
    weights = "; ".join([*(f"{n},-{n},0.5" for n in range(1, 7)), "1,2,3,4,5,6,0", "6,5,4,3,2,1,0"])
    screen = screen_of("network", "circle", weights=weights, weight=weight)
    rows = text_of(drawn(screen, "units_and_weights", (78, 12))).split("\n")
    assert rows[-1].startswith(words)


@pytest.mark.parametrize("view", ["units_and_weights", "regions_alone", "every_unit", "one_unit"])
def test_a_map_numbers_both_ends_of_its_axes(view):
    text = text_of(drawn(screen_of("network"), view, (78, 12)))
    assert re.search(r" 0 ─+ a ─+ 1", text) and "1┤" in text and "b│" in text and "0┤" in text


def test_one_unit_writes_each_examples_sum_and_result():
    weights = "2,-3,0.5; 1,0; -1,0"
    screen = screen_of("network", hidden=1, weights=weights, activation="relu")
    rows = text_of(drawn(screen, "one_unit", (78, 12))).split("\n")
    top, bottom = (next(row for row in rows if row.startswith(end)) for end in ("1┤", "0┤"))
    assert top[2:25].split() == ["x", "-2.5", "-0.5", "o"] and top[54:].split() == [
        "x",
        "0",
        "0",
        "o",
    ]
    assert bottom[2:25].split() == bottom[54:].split() == ["o", "0.5", "2.5", "x"]


@pytest.mark.parametrize("preset", ["xor", "circle", "one-line"])
@pytest.mark.parametrize("view", ["units_and_weights", "regions_alone", "regions_and_loss"])
def test_every_map_of_regions_says_what_a_capital_means(preset, view):
    text = text_of(drawn(screen_of("network", preset), view, (78, 12)))
    assert re.search("O X (are wrong|capitals are mistakes)", text)


@pytest.mark.parametrize("view", ["units_and_weights", "regions_alone", "regions_and_loss"])
def test_a_map_with_no_mistakes_has_no_key_to_them(view):
    text = text_of(drawn(screen_of("network", at=300), view, (78, 12)))
    assert "4 of 4 right" in text and "O X" not in text


@pytest.mark.parametrize("view", ["every_unit", "one_unit"])
def test_the_letters_on_a_units_map_have_a_key(view):
    text = text_of(drawn(screen_of("network", at=150), view, (78, 12)))
    assert "o marks xor = 0  x marks xor = 1" in text


async def test_a_digit_switches_a_unit_off_and_keeps_the_step():
    async with opened("network", at=300) as student:
        await student.press("3")
        assert student.step == 300
        assert "3 off" in student.text and "Without unit 3" in student.words
        await student.press("9")
        assert "no unit 9" in student.words
        await student.press("0")
        assert "3 off" not in student.text


async def test_w_turns_the_followed_weight_by_hand():
    async with opened("network", "one-line") as student:
        assert "3 of 4 right" in student.text
        await student.press("w")
        assert "+4.5" in student.text


def test_plain_mode_maps_the_border_of_or_in_letters():
    rows = said(screen_of("network", "one-line"), "regions_alone").split("\n")[2:-1]
    assert set(rows[0].strip()) == {"x"}
    assert rows[-1].strip() == "o" * 11 + "x" * 10  # 4a + 4b = 2, so a = 0.55 where b = -0.05


def test_the_marker_adds_an_example_that_the_network_gets_wrong():
    screen = screen_of("network", "circle", at=300)
    longer = screen.setup.with_values(screen.marker_of("regions_alone").place((0.1, -0.1)))
    samples = longer.algorithm.samples
    assert (len(samples.y), list(samples.x[-1])) == (53, [0.1, -0.1])
    assert samples.classes[int(samples.y[-1])] == "outside"


def test_a_layer_that_a_page_leaves_out_is_not_drawn():
    text = text_of(drawn(screen_of("network", layers=["weights"]), "units_and_weights"))
    assert "+0." not in text and "right" not in text and "loss" not in text


@pytest.mark.parametrize(
    "values",
    [
        {"rows": "size,kind\n1,[b]\n2,[b]\n5,big", "hidden": "3,3,3,3,3,3"},
        {
            "rows": "a,b,c,kind\n1,2,3,p\n1,5,1,q\n1,0,2,r\n1,9,9,s",
            "hidden": "128,7",
            "weight": 600,
        },
        {"rows": "x,y\n1,5\n2,3\n3,9", "loss": "squared", "held_out": 0.3},
        {"rows": "a,b,c,d\n1,5,1,0\n2,3,0,4", "y": "c,d", "loss": "squared", "hidden": "none"},
        {"rows": "x,y\n1,5", "loss": "squared", "hidden": 1, "off": 1},
        {"rows": "x,y\n1,5\n2,3\n3,9", "loss": "squared", "hidden": 5, "ask": "1e100"},
        {"rows": "a,b,c,kind\n1,2,3,p\n1,5,1,q\n1,0,2,r", "hidden": 5, "off": 5},
        {"activation": "none", "eta": 1e6, "ask": "1e100,1"},
        {"rows": "x,y\n1e100,5\n2,1e100", "loss": "squared", "scale": False, "activation": "relu"},
    ],
)
def test_every_view_draws_and_describes_an_awkward_table(values):
    screen = screen_of("network", at=30, **values)
    for view in screen.views:
        for size in (56, 7), (78, 12), (138, 31):
            assert not NOT_A_NUMBER.search(text_of(drawn(screen, view, size)))
        assert said(screen, view) and not NOT_A_NUMBER.search(said(screen, view))


def test_the_bend_is_described_by_what_it_does():
    words = said(screen_of("network", "circle"), "one_unit")
    assert "-3 into 0, -1 into 0, 0 into 0, 1 into 1, 3 into 3" in words


def test_the_key_names_both_classes_in_a_small_window():
    screen = screen_of("network")
    key = text_of(drawn(screen, "regions_and_loss", (78, 12))).split("\n")[-1]
    assert re.search("xor ?= ?0 .* xor ?= ?1", key)


def test_the_units_say_which_row_they_show():
    rows = "a,b,c,kind\n" + "".join(f"{n + 100},{n % 7},{n % 3},{'pq'[n % 2]}\n" for n in range(60))
    screen = screen_of("network", at=3, rows=rows, held_out=0.5, batch=60, example=9)
    label = screen.machine.working[0].label
    text = text_of(drawn(screen, "units_and_weights"))
    assert f"Units show {label}." in text
    assert f" {int(label.split()[1]) + 99} " in text
    screen = screen_of("network", at=3, rows=rows, batch=4, example=2)
    assert "Units show row 2." in text_of(drawn(screen, "units_and_weights"))


def test_held_out_points_bring_a_score_of_their_own():
    screen = screen_of(
        "network", "overfit", 400, ("regions", "examples", "held_out"), eta=0.1, seed=4
    )
    right = round(40 * screen.machine.readings["held_out_accuracy"])
    text = text_of(drawn(screen, "regions_alone"))
    assert "training: 40 of 40 right" in text and f"held out: {right} of 40 right" in text
    assert f"held-out rows, it has {right} of 40" in said(screen, "regions_alone")


@pytest.mark.parametrize("hidden", ["16,16", "40", "9,30"])
def test_a_crowded_layer_frames_a_few_units_and_counts_the_rest(hidden):
    text = text_of(drawn(screen_of("network", hidden=hidden), "units_and_weights", (78, 12)))
    framed, counted = re.findall(r"#\d+─+┐", text), re.findall(r"and (\d+) more units", text)
    assert len(framed) + sum(map(int, counted)) == sum(map(int, hidden.split(",")))
    assert "hidden layer 1" in text and "(a across, b up)" in text


def test_every_unit_is_under_its_own_layer():
    rows = text_of(drawn(screen_of("network", "spiral"), "every_unit", (78, 12))).split("\n")
    assert rows[2].index("layer 2: 8 of 16 units") == rows[3].index("17")


def test_a_map_of_one_fill_says_what_that_means():
    screen = screen_of("network", hidden=1, weights="0,0,3; 1,0; -1,0")
    assert "all over 0" in text_of(drawn(screen, "every_unit"))


def test_a_single_example_is_marked_with_the_books_numbers():
    screen = screen_of("network", "by-hand")
    assert re.findall(r"● +([\d.]+)", text_of(drawn(screen, "every_unit"))) == ["0.59", "0.6"]
    assert {"1.1", "0.75"} <= set(text_of(drawn(screen, "one_unit")).split())


@pytest.mark.parametrize(("bend", "low"), [("tanh", "-1"), ("sigmoid", "0")])
def test_the_key_to_a_squashed_result_ends_where_the_bend_does(bend, low):
    screen = screen_of("network", hidden=1, weights="5,5,0; 1,0; -1,0", activation=bend)
    key = text_of(drawn(screen, "one_unit")).split("h: ")[1].split()
    assert (key[0], key[-1]) == (low, "1")


@pytest.mark.parametrize(("at", "label"), [(0, "w1"), (5, "start: w1")])
def test_once_trained_the_weights_sliders_say_that_they_are_the_start(at, label):
    assert screen_of("network", "one-line", at).usual_sliders()[0].label == label


def test_an_outputs_bend_has_the_slider_when_an_output_is_shown():
    assert screen_of("network", "one-line").sliders_one_unit()[1].name == "output"


def test_one_rows_gradient_is_told_from_the_mean_without_the_penalty():
    # With w = 1 the misses are 1 and -1, so the slopes, miss·x, are 1 and -2.
    values = {"rows": "x,y\n1,0\n2,3", "loss": "squared", "hidden": "none", "weights": "1,0"}
    screen = screen_of("network", at=1, example=1, l2=0.1, **values)
    for words in text_of(drawn(screen, "every_layer")), said(screen, "every_layer"):
        assert "The update uses their mean, -0.5." in words


def test_a_loss_that_barely_moves_is_not_said_to_fall():
    assert "nearly level" in screen_of("network", "one-line", 1500).machine.remark


def test_small_gradients_have_a_scale_and_digits_of_their_own():
    values = {"rows": "x,y\n1,1.004", "loss": "squared", "hidden": "none", "weights": "1,0"}
    text = text_of(drawn(screen_of("network", example=1, **values), "every_layer"))
    assert "-0.004 " in text and "key: -0.005" in text


def test_a_tiny_gradient_in_a_narrow_cell_is_not_written_as_0():
    # The output is 0 and misses by -1e-5, so each unit's gradient is that times its weight.
    weights = "0,0; " * 6 + "1,-2,3,-4,5,0,0"
    values = {"rows": "x,y\n1,0.00001", "loss": "squared", "scale": False, "output": "none"}
    screen = screen_of("network", example=1, hidden=6, weights=weights, **values)
    rows = [row[40:].split() for row in text_of(drawn(screen, "every_layer")).split("\n")]
    assert ["-1e-5", "2e-5", "-3e-5", "4e-5", "-5e-5", "0"] in rows


@pytest.mark.parametrize("size", [(78, 12), (138, 31)])
def test_a_wide_layer_writes_the_values_that_fit_and_counts_the_rest(size):
    weights = "0,0,0.25; " * 40 + "; ".join(["0," * 40 + "0"] * 2)
    screen = screen_of("network", hidden=40, weights=weights, activation="relu")
    text = text_of(drawn(screen, "every_layer", size))
    assert text.split().count("0.25") + int(re.findall(r"… (\d+) more", text)[0]) == 40


def test_a_lone_layer_says_if_some_of_its_maps_are_left_out():
    text = text_of(drawn(screen_of("network", hidden=40), "every_unit", (78, 12)))
    assert "16 of 40 units" in text


@pytest.mark.parametrize("width", [60, 70, 78])
def test_a_scale_about_0_has_both_of_its_ends_whole(width):
    text = text_of(drawn(screen_of("network", "no-bend", 2), "one_unit", (width, 12)))
    assert re.findall(r"-?\d\.\d*", text.split("\n")[-1]) in ([], ["-0.095", "0.095"] * 2)
    assert width < 78 or "0.095" in text


def test_a_map_that_is_all_of_one_shade_says_how_much_it_varies(monkeypatch):
    """Here z = 0.275·h1 + 0.325·h2 + 0.6, and each h is between 0 and 1."""
    monkeypatch.setattr(Charset, "shades", True)
    text = text_of(drawn(screen_of("network", "by-hand", 3), "one_unit", (78, 12)))
    low, high = map(float, re.search(r"([\d.]+) to ([\d.]+)", text).groups())
    assert "always" in text and 0.6 < low < high <= 1.2


def test_a_long_sum_keeps_its_key_and_a_level_map_gives_one_number():
    """By step 10 both weights are near 0, which leaves z at its bias of 0.6."""
    text = text_of(drawn(screen_of("network", "by-hand", 10), "one_unit", (78, 12)))
    assert "● is the example" in text and "always about 0.6 " in text


@pytest.mark.parametrize(("view", "shade"), [("every_unit", "░░"), ("one_unit", "////")])
def test_with_no_colour_a_units_map_has_no_dots_or_dashes(view, shade, monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    text = text_of(drawn(screen_of("network", at=30), view, (78, 12)))
    assert shade in text and ".." not in text and "--" not in text


def test_the_key_beside_the_wires_is_not_cut_off():
    text = text_of(drawn(screen_of("network", "circle"), "units_and_weights", (138, 31)))
    assert " over 0 " in text and " zero " in text


def test_in_ascii_a_small_window_has_whole_frames_and_words_for_wires(monkeypatch):
    monkeypatch.setattr(Charset, "ascii", True)
    text = text_of(drawn(screen_of("network", "circle"), "units_and_weights", (78, 12)))
    assert "+-#1-+ +-#2-+" in text and "+----+ +----+" in text
    assert text.count("goes into every unit") == 2 and "x1 across, x2 up" in text


def test_a_small_map_marks_only_some_of_a_crowd_and_says_how_many():
    text = text_of(drawn(screen_of("network", "spiral"), "units_and_weights", (78, 12)))
    title, *rows = (row[56:] for row in text.split("\n")[:8])
    marks = re.findall("[ox]", "".join(row[3:] for row in rows).lower())
    assert set(marks) == {"o", "x"}
    assert len(marks) <= int(re.search(r"/80 right, (\d+) drawn", title)[1]) <= 20


@pytest.mark.parametrize("view", ["units_and_weights", "regions_alone", "regions_and_loss"])
def test_with_no_colour_the_key_tells_the_answers_from_the_examples(view, monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    text = text_of(drawn(screen_of("network", "spiral"), view, (78, 12)))
    assert re.search("blank says A, ▒ says B|A where blank, B where ▒", text)
    assert "O X" in text and re.search("o +A", text) and "--" not in text
