"""The pictures of the layer, logistic regression and backpropagation, and the grouped menu."""

import re
from itertools import pairwise

import pytest

from mltui.machines import GROUPS, MACHINES
from mltui.machines.backprop.written import written
from mltui.screens import screen_for
from mltui.screens.frame import Frame
from mltui.screens.widgets.canvas import Canvas
from mltui.screens.widgets.graph_layout import lay_out
from mltui.text import Charset
from tests.screens.drawing import said, screen_of, text_of
from tests.support import NOT_A_NUMBER, opened, press, run, started

LONG_SUM = "+".join(f"sin(x*{n})" for n in range(2, 40))
AWKWARD = [
    ("layer", {"w": "3", "x": "2"}),
    ("layer", {"w": "1,2,3,4,5,6,7", "x": "1,2,3,4,5,6,7"}),
    ("layer", {"w": "1; 2; 3; 4; 5", "x": "0"}),
    ("layer", {"w": "0,0; 0,0", "x": "0,0"}),
    ("layer", {"w": "1e100,1; 1,1e100", "x": "1e100,1e-100", "w2": "1e100,1e100"}),
    ("layer", {"w": "-30,20; 1,1", "x": "30,-20", "column": 12}),
    ("backprop", {"f": "x"}),
    ("backprop", {"f": "ln(-x)"}),
    ("backprop", {"f": "sqrt(x)", "values": "x=0"}),
    ("backprop", {"f": LONG_SUM, "node": 999}),
    ("logistic", {"rows": "x,y\n1,a\n1,b\n"}),
    ("logistic", {"rows": "a,b,c,y\n1,2,3,0\n2,1,5,1\n3,3,3,0\n1,1,1,1\n", "held_out": 0.25}),
    ("logistic", {"eta": 1e12, "threshold": 1, "ask": "2"}),
    ("logistic", {"w0": 1e100, "threshold": 0, "batch": 2, "optimiser": "adam"}),
]


def pictures(name, preset=None, at=0, **values):
    return screen_for(name)(started(name, preset, at=at, **values).run)


def drawn(screen, view, size=(78, 13)):
    screen.picture(view).draw(canvas := Canvas(*size))
    return "\n".join("".join(character for character, _ in row) for row in canvas.rows)


@pytest.mark.parametrize(("name", "values"), AWKWARD)
def test_an_awkward_run_can_be_drawn_and_described(name, values):
    for step in 0, 1, 60:
        screen = pictures(name, at=step, **values)
        for view in screen.views:
            texts = [drawn(screen, view, size) for size in ((56, 7), (78, 13), (138, 33))]
            for text in [*texts, " ".join(screen.picture(view).describe())]:
                assert text.strip() and not NOT_A_NUMBER.search(text)
            assert screen.sliders_of(view)


def test_the_columns_show_the_addition_in_binary():
    text = drawn(pictures("layer", "tower"), "columns")
    rows = [
        re.sub("[^01]", "", row[10:])
        for row in text.split("\n")
        if re.match(r" *(6|[+=] \d+) ", row)
    ]
    assert rows == [f"{number:08b}" for number in (6, 15, 21)]


def test_the_columns_are_of_the_row_that_the_step_worked_out():
    assert "y[2] is -1 + 2 + 0" in drawn(pictures("layer", at=2), "columns")


def test_the_gates_show_what_the_column_writes_and_carries():
    text = drawn(pictures("layer", "tower", column=3), "gates")  # 1 + 1 + a carry of 1
    assert "► write 1" in text and "► carry 1" in text


def test_no_wire_between_the_gates_is_broken_by_another():
    rows = drawn(pictures("layer", "tower"), "gates").split("\n")
    uprights = [(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "│"]
    assert uprights
    assert all(rows[y - 1][x] in "│┌┬┤" and rows[y + 1][x] in "│└┤" for x, y in uprights)


def test_in_a_large_window_the_columns_are_all_put_into_words_and_have_no_gates():
    screen_of("layer", at=2).picture("columns").draw(canvas := Canvas(138, 32))
    text = text_of(canvas)
    assert text.count(", worth ") == 8 and "XOR" not in text


def test_only_the_grid_ends_with_a_sentence_about_areas():
    controller = started("layer", at=2)
    for view, ending in (
        ("grid", "areas by 3"),
        ("columns", "y is (5, 1)"),
        ("gates", "y is (5, 1)"),
    ):
        controller.run.view = view
        Frame(controller).draw(canvas := Canvas(78, 24))
        assert ending in text_of(canvas)


@pytest.mark.parametrize("view", ["columns", "gates"])
def test_fractions_are_added_as_tenths_and_any_rounding_is_admitted(view):
    exact, rounded = screen_of("layer", "turn", at=2), screen_of("layer", w="1,1", x="0.33333,1")
    for show in drawn, said:
        assert "Here is 1.2 + 0.8" in show(exact, view) and "Counted in tenths" in show(exact, view)
        assert "Rounded, and counted in thousandths" in show(rounded, view)
    assert f"{12:08b} + {8:08b} = {20:08b}" in said(exact, view)


def test_the_gates_show_which_column_of_which_numbers_they_add():
    text = drawn(pictures("layer", "tower", column=3), "gates")
    assert "6 is  0  0  0  0  0 [1] 1  0" in text and "15 is  0  0  0  0  1 [1] 1  1" in text
    assert "y[1] is 6 + 15 + 1" in text and "column 3, worth 4" in text


def test_a_sum_before_a_bend_is_called_z():
    assert "z[2] is -0.8 + 0.4 + 0" in drawn(pictures("layer", "bend", at=2), "columns")
    assert "h[1] is 1 + 1 + 1" in drawn(pictures("layer", "two-layers", at=1), "columns")


def test_a_long_row_does_not_cut_off_the_two_numbers_that_are_added():
    screen = pictures("layer", w="1,1,1,1", x="-0.1111,-0.2222,-0.3333,-0.4444")
    assert "Here is -0.1111 + (-0.2222), in binary." in drawn(screen, "columns")


def test_a_stretched_square_has_no_notches(monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    screen = screen_of("layer", "stretch", at=2, layers=["grid"])
    for height in range(10, 34):
        assert not re.search("[█░▒/] [█░▒/]", drawn(screen, "grid", (48, height)))


@pytest.mark.parametrize("preset", ["bend", "flatten"])
def test_a_moved_square_is_in_one_piece_with_no_holes(monkeypatch, preset):
    monkeypatch.setattr(Charset, "shades", True)
    rows = drawn(screen_of("layer", preset, at=4, layers=["grid"]), "grid", (200, 50)).splitlines()
    middle = (rows[0].index("before") + rows[0].index("after")) // 2
    filled = [[x for x, mark in enumerate(row[middle:]) if mark in "█░▒/"] for row in rows]
    for across in [*filled, sorted(set().union(*filled))]:
        assert all(right - left == 1 for left, right in pairwise(across))


def test_the_worths_of_twelve_columns_do_not_run_together():
    assert "-2048 1024 " in drawn(pictures("layer", w="1,1", x="1000,1"), "columns")


def test_the_confusion_matrix_follows_the_threshold():
    # At the start p = σ(x - 0.8). It is a half at x = 0.8, and a tenth at x = -1.397.
    for threshold, recall, precision in (0.5, "5 of 8", "5 of 8"), (0.1, "8 of 8", "8 of 17"):
        text = drawn(pictures("logistic", "threshold", threshold=threshold), "threshold")
        assert re.search(f"recall .* {recall}", text) and re.search(
            f"precision .* {precision}", text
        )


def test_a_shared_variable_is_one_node():
    assert len(re.findall(r"\ba +3\b", drawn(pictures("backprop", "used-twice"), "graph"))) == 1


def test_no_wire_runs_through_a_node():
    graph = started("backprop", f="(a*b + sin(c*a))/(b - a*a) + c^b").run.setup.algorithm.graph
    layout = lay_out([node.inputs for node in graph], [7] * len(graph), 3, 3)
    boxes = [
        (x + n, y + down) for x, y in layout.places.values() for n in range(7) for down in (0, 1)
    ]
    assert len(set(boxes)) == len(boxes)
    for wire in layout.wires.values():
        for (left, top), (right, bottom) in map(sorted, pairwise(wire)):
            assert not any(left <= x <= right and top <= y <= bottom for x, y in boxes)


@pytest.mark.parametrize(
    ("f", "starts"),
    [("tanh(a) + a", [5, 10]), ("b*a + a*a", [2, 6, 8]), ("max(a, b) - a", [4, 12])],
)
def test_a_variable_is_found_wherever_the_formula_uses_it(f, starts):
    _, stretches = written(started("backprop", f=f).run.setup.algorithm.graph)
    assert [each.start for each in stretches[0]] == starts


def test_a_close_up_brackets_the_nodes_own_part_of_the_formula():
    _, formula, bracket, *_ = drawn(pictures("backprop", "two-layers", at=6), "graph").split("\n")
    assert formula[bracket.index("└") : bracket.index("┘") + 1] == "w2·x + b2"


def test_a_small_graph_stays_whole_in_a_lessons_few_rows():
    assert "comes from" not in drawn(pictures("backprop", at=10), "graph", (78, 10))


def test_a_value_that_is_also_a_local_slope_keeps_its_own_meaning():
    machine = started("backprop", at=10).run.machine
    assert machine.why("f").meaning == "a value that was given"
    assert machine.why("n2").meaning == machine.why("n1").meaning


def test_a_large_graph_is_shown_at_each_steps_node():
    screen = pictures("backprop", "two-layers")
    for place, _ in screen.algorithm.visits:
        screen.machine.step()
        picture = drawn(screen, "graph").partition("\n")[2]
        assert re.search(rf"\b{screen.algorithm.graph[place].name}\b", picture)


def test_every_machine_is_in_one_group():
    assert [name for names in GROUPS.values() for name in names] == list(MACHINES)


async def test_the_menu_shows_every_machine_at_once_and_arrows_cross_its_columns():
    async with opened() as student:
        assert all(entry.title in student.text for entry in MACHINES.values())
        await student.press("up", "left", "up", "up")
        assert MACHINES["logistic"].summary in student.text
        await student.press("enter")
        assert student.text.startswith(" Logistic regression")


async def test_in_a_narrow_window_the_menu_is_one_list():
    async with opened(size=(60, 24)) as student:
        await student.press("up")
        assert "► Transformer" in student.text


def test_the_list_of_machines_is_grouped_and_fits_a_screen():
    lines = run("list").stdout.splitlines()
    assert len(lines) < 24 and [line[:-1] for line in lines if line.endswith(":")] == list(GROUPS)


def test_a_slider_changes_one_of_a_formulas_values_and_every_gradient_follows():
    controller = press(started("backprop", at=10), "/", "right")  # a goes from 2 to 2.1
    readings = controller.run.machine.readings
    assert (readings["value"], readings["slope_b"]) == pytest.approx((-7.4, -4.2))


def test_a_slider_changes_one_entry_of_the_matrix():
    controller = press(started("layer", at=2), "/", "right")  # W[1,1] goes from 2 to 2.1
    assert controller.run.machine.readings["y"] == pytest.approx([5.1, 1])


def test_a_layer_draws_x_and_y_on_planes_of_their_own():
    titles, *rows = drawn(screen_of("layer", at=2), "grid").splitlines()
    points = sorted(row.index("●") for row in rows if "●" in row)
    assert titles.split() == ["before", "after", "the", "layer"]
    assert len(points) == 2 and points[0] < titles.index("before") + 8 < points[1]


def test_a_layers_equation_can_be_shown_with_no_plane():
    screen = screen_of("layer", layers=["equation"])
    assert "plane" not in drawn(screen, "grid")
    assert "x is (1, 2)." in said(screen, "grid")


def test_a_number_below_zero_is_explained_in_binary():
    assert "-1 is -128+64+32+16+8+4+2+1" in drawn(screen_of("layer", at=2), "columns")
    assert "-1 is -128+64+32+16+8+4+2+1" in said(screen_of("layer", at=2), "columns")


@pytest.mark.parametrize("view", ["fit", "threshold"])
def test_without_colour_a_mistake_is_reversed(view, monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    screen_of("logistic", at=10).picture(view).draw(canvas := Canvas(78, 13))
    letters = [text for row in canvas.rows for text, ink in row if "reverse" in ink]
    assert sorted(text for text in letters if text.isalpha()) == ["O", "X"]


def test_a_fit_whose_weights_have_died_away_has_no_border():
    screen = pictures("logistic", "xor", at=1000)
    picture = drawn(screen, "fit")
    assert "no border" in picture and "says no" not in picture
    assert "no border" in said(screen, "fit")
    assert screen.machine.readings["accuracy"] == 0.5  # one answer for all suits two rows of four


def test_yes_is_written_above_the_threshold_and_no_below():
    picture = drawn(pictures("logistic", "thaw", at=30), "fit")
    assert picture.index("says yes") < picture.index("threshold") < picture.index("says no")


def test_the_threshold_is_named_at_the_end_of_its_own_line():
    rows = drawn(pictures("logistic", "threshold", threshold=0.3), "threshold").split("\n")
    y = next(y for y, row in enumerate(rows) if "threshold 0.3" in row)
    assert rows[y - 1].index("│") == rows[y].index("threshold 0.3") + len("threshold 0.3") // 2


def test_a_layers_notes_are_true_of_a_bend_and_of_a_flattened_square():
    assert "h[1] = tanh(sum)" in drawn(pictures("layer", "bend", at=1), "grid")
    assert "keep" not in drawn(pictures("layer", "flatten", at=1), "grid")


def test_backprops_code_has_sliders_for_the_formulas_values():
    sliders = screen_of("backprop").sliders_of("code")
    assert [slider.name for slider in sliders] == [f"values[{name}]" for name in "abcf"]
