"""Filled areas, and the other things that pictures are built from."""

import numpy as np
import pyte
import pytest

from mltui.screens.widgets import fills
from mltui.screens.widgets.axis import Axis
from mltui.screens.widgets.bars import bars, draw_reading
from mltui.screens.widgets.canvas import INKS_ON_FILLS, Canvas, Ink
from mltui.screens.widgets.heat_map import draw_heat_map
from mltui.screens.widgets.plot import Plot
from mltui.screens.widgets.window import Window
from mltui.terminal.cells import Grid
from mltui.terminal.painter import Painter
from mltui.text import Charset
from tests.support import terminal


def rows_of(canvas):
    return ["".join(text for text, _ in row) for row in canvas.rows]


def test_writing_keeps_the_fill_under_it():
    canvas = Canvas(6, 1)
    canvas.fill(0, 0, 4, 1, fills.MISS)
    canvas.put(1, 0, "a bc", Ink.HERE)
    on_the_fill = [style.endswith(f"on color({fills.MISS.colour})") for _, style in canvas.rows[0]]
    assert on_the_fill == [True, True, True, True, False, False]


def test_with_no_colour_a_larger_amount_has_a_darker_shade(monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    canvas = Canvas(5, 1)
    canvas.paint([[fills.amount(share) for share in (0, 0.25, 0.5, 0.75, 1)]])
    assert rows_of(canvas) == [" ░▒▓█"]


def luminance(colour):
    """WCAG's relative luminance of one of xterm's 240 fixed colours."""
    cube, place = np.array([0, 95, 135, 175, 215, 255]), colour - 16
    rgb = (
        [8 + 10 * (colour - 232)] * 3
        if colour >= 232
        else cube[[place // 36, place // 6 % 6, place % 6]]
    )
    shares = np.array(rgb) / 255
    linear = np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("ink", [Ink.PLAIN, Ink.STRONG, Ink.HERE])
def test_words_stand_out_from_every_fill(ink):
    classes = [fill for pair in fills.CLASSES for fill in pair]
    for fill in [*fills.HEIGHT, *fills.SIGNED, *classes, fills.MISS]:
        dark, light = sorted(map(luminance, (fill.colour, INKS_ON_FILLS[ink][fill.light])))
        assert (light + 0.05) / (dark + 0.05) >= 3, fill


def test_a_filled_space_costs_one_byte_whatever_was_written_before_it():
    def sent(spaces):
        grid = Grid()
        grid.feed(f"\x1b[1;38;5;226;48;5;88mo\x1b[0;48;5;88m{' ' * spaces}\x1b[1;38;5;226mo")
        return Painter().paint(grid.frame(60, 1))

    assert len(sent(40)) - len(sent(0)) == 40
    pyte.Stream(screen := pyte.Screen(60, 1)).feed(sent(40))
    assert [screen.buffer[0][x].bg for x in (20, 42)] == ["870000", "default"]


@pytest.mark.parametrize(
    ("env", "coloured"),
    [({}, True), ({"TERM": "xterm"}, False), ({"NO_COLOR": "1"}, False)],
)
def test_areas_are_shaded_where_there_are_not_256_colours(env, coloured):
    with terminal("descent", env=env) as link:
        link.wait_for("q quit")
        assert (b"48;5;" in link.received, "░" in link.text()) == (coloured, not coloured)


def test_equal_scales_make_a_unit_twice_as_many_columns_as_rows():
    plot = Plot(Canvas(78, 13), Axis(-3, 8), Axis(0, 1), "x", "y", equal=True)
    across, up = plot.in_cells(1, 1) - plot.in_cells(0, 0)
    assert across == pytest.approx(2 * up)
    assert plot.cell(-3, 0) and plot.cell(8, 1)


@pytest.mark.parametrize(
    ("point", "row", "text"),
    [((99, 2), 2, "     far ►"), ((-1e300, 4), 0, "◄ far     "), ((0, -7), 4, "▼ far     ")],
)
def test_a_pointer_is_on_the_edge_that_the_point_is_beyond(point, row, text):
    assert Window(canvas := Canvas(10, 5), Axis(0, 9), Axis(0, 4)).pointer(*point, "far")
    assert rows_of(canvas)[row] == text


def test_a_heat_map_scrolls_to_its_cursor():
    words = [f"w{n}" for n in range(30)]
    cells = draw_heat_map(canvas := Canvas(20, 6), np.eye(30), words, cursor=(25, 25))
    assert (25, 25) in cells and (0, 0) not in cells
    assert any(row.startswith("w25") and "●" in row for row in rows_of(canvas))


def test_equal_cells_of_a_heat_map_do_not_merge(monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    draw_heat_map(canvas := Canvas(8, 3), np.ones((2, 2)))
    assert rows_of(canvas) == ["███ ███ ", "        ", "███ ███ "]


def test_with_no_colour_no_shade_shares_a_row_with_a_number(monkeypatch):
    monkeypatch.setattr(Charset, "shades", True)
    draw_heat_map(canvas := Canvas(14, 2), [[1, -0.5]])
    assert rows_of(canvas) == [" 1.00   -0.50 ", "██████ ~~~~~~ "]


def test_the_lowest_ground_is_not_black():
    lowest = fills.HEIGHT[0]
    assert luminance(lowest.colour) > 2 * luminance(234)


def test_a_scale_stands_clear_of_the_map_under_it():
    fills.draw_scale(canvas := Canvas(20, 1), 0, 0, fills.BLUE, "low", "high", size=1)
    assert rows_of(canvas)[0].strip() == "low ▀▀▀▀ high"


def test_a_part_whose_corner_is_off_the_canvas_draws_nothing():
    canvas = Canvas(3, 1)
    for part in canvas.part(0, -4, 3, 3), canvas.part(-9, 0, 3, 1):
        part.put(0, 0, "abc")
    assert canvas.rows == Canvas(3, 1).rows


def test_bars_run_from_zero_to_the_largest_value():
    assert bars(range(4), [7, 4, 0, float("inf")]) == "█▅▁█"


@pytest.mark.parametrize(("for_key", "row"), [(10, "loss from 7 █▅     to 4"), (30, "loss 4")])
def test_a_readings_bars_give_way_to_a_key(for_key, row):
    rest = draw_reading(canvas := Canvas(50, 1), "loss", [0, 1], [7, 4], for_key)
    assert rows_of(canvas)[0].strip() == row and rest.width >= for_key


def test_a_long_reading_is_not_cut_short():
    draw_reading(canvas := Canvas(50, 1), "f =", [0], [-1.23e-100], 10)
    assert rows_of(canvas)[0].endswith("f = -1.23e-100")
