"""Curves against the step: each run can be followed, and no word hides a curve."""

import pytest

from mltui.screens.widgets.bars import draw_reading
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.history import KEPT_LOOKS, Series, draw_history
from tests.screens.drawing import drawn, screen_of, text_of


def race(own, *rivals, log=False):
    steps, canvas = range(len(own)), Canvas(40, 12)
    looks = zip(rivals, KEPT_LOOKS, strict=False)
    kept = [Series(steps, values, "kept", *look) for values, look in looks]
    plot = draw_history(canvas, "loss", [Series(steps, own, "mine")], kept, log, span=4)
    return canvas, plot


def dots(canvas):
    return [cell for row in canvas.rows for cell in row if "⠀" < cell[0] <= "⣿"]


def test_runs_that_lie_together_all_show_and_their_symbols_stand_apart():
    canvas, _ = race([4, 3, 2, 1], [4, 3, 2, 1], [4, 3, 2, 1])
    assert {ink for _, ink in dots(canvas)} == {Ink.HERE, Ink.KEPT, Ink.KEPT_TOO}
    assert "● A B" in text_of(canvas)


@pytest.mark.parametrize("last", [1e3, float("inf"), float("nan")])
def test_a_run_that_leaves_by_the_top_has_a_pointer(last):
    canvas, _ = race([4, 0, 0], [4, 100, last])
    assert "▲ A off the top" in text_of(canvas).split("\n")[2]


def test_the_key_has_a_row_to_itself():
    canvas, _ = race([4, 2], [4, 3])
    assert text_of(canvas).split("\n")[1].strip() == "● mine  A kept"


def test_the_first_steps_on_a_log_axis_are_not_flat():
    canvas, plot = race([41, 28, 20, 14], [41, 40, 39, 38], log=True)
    assert plot.cell(3, 14)[1] - plot.cell(0, 41)[1] >= 3
    ticks = [row.split("┤")[0].strip() for row in text_of(canvas).split("\n") if "┤" in row]
    assert ticks == ["100", "30", "10"]


def test_a_shared_label_leaves_the_curves_whole():
    def drawn_with(*labels):
        own = [Series([0, 6, 9], [4, 1.6, 1], label) for label in labels]
        draw_history(canvas := Canvas(40, 10), "loss", own, [], False, span=10)
        return canvas

    named = drawn_with("training", "held out")
    assert "training" in text_of(named) and "and held out" in text_of(named)
    assert len(dots(named)) == len(dots(drawn_with("training")))


def test_a_reading_that_has_hardly_changed_has_no_block_of_bars():
    draw_reading(canvas := Canvas(50, 1), "loss", [0, 1, 2], [0.41, 0.405, 0.4], 10)
    assert text_of(canvas).strip() == "loss from 0.41 ─────► to 0.4"


def test_newtons_error_says_what_it_is_measured_from():
    assert "from the root" in text_of(drawn(screen_of("newton", at=2), "error_by_step"))


def test_a_shared_label_with_no_room_beside_the_curves_stands_on_their_end():
    own = [Series([0, 5, 6, 10], [4, 3, 0, 0], label) for label in ("training", "held out")]
    plot = draw_history(canvas := Canvas(40, 10), "loss", own, [], False, span=10)
    rows, end = text_of(canvas).split("\n"), 1 + plot.cell(10, 0)[1]
    assert rows[end - 2].endswith("training") and rows[end - 1].endswith("and held out")
