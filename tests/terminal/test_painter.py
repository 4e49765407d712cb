"""A terminal fed our bytes holds the same screen as one fed stock Textual's."""

import asyncio

import pyte
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rich.cells import set_cell_size
from textual.drivers.headless_driver import HeadlessDriver

from mltui import Setup
from mltui.app import Mltui
from mltui.opening import controller_for
from mltui.terminal.cells import Grid
from mltui.terminal.painter import Painter, terminal_erases_in_colour


class Twins:
    def __init__(self, size, erases_in_colour=False):
        self.grid, self.painter, self.sent = Grid(), Painter(erases_in_colour), ""
        self.stock, self.ours = pyte.Screen(*size), pyte.Screen(*size)
        for screen in self.stock, self.ours:
            pyte.Stream(screen).feed("\x1b[?7l")

    def write(self, output):
        pyte.Stream(self.stock).feed(output.replace("\n", "\r\n"))  # as the tty does
        self.grid.feed(output)

    def resize(self, width, height):
        for screen in self.stock, self.ours:
            screen.resize(height, width)
        self.painter.forget()

    def check(self):
        sent = self.painter.paint(self.grid.frame(self.ours.columns, self.ours.lines))
        pyte.Stream(self.ours).feed(sent)
        assert visible(self.ours) == visible(self.stock)
        self.sent += sent
        return sent


def visible(screen):
    """Each cell, except that the colour of a space cannot be seen."""

    def look(cell):
        plain_space = cell.data == " " and not (cell.reverse or cell.underscore)
        return (" ", cell.bg) if plain_space else tuple(cell)

    return [[look(screen.buffer[y][x]) for x in range(screen.columns)] for y in range(screen.lines)]


STYLES = ["0", "1", "7", "4;32", "1;33", "94", "41", "38;5;200", "48;2;1;2;3;1", "39;49"]
pieces = st.tuples(
    st.sampled_from(STYLES),
    st.lists(st.sampled_from([*"ab1─字é⠒", "e\u0301", " ", "      "])),
    st.integers(1, 9),
)
rows = st.tuples(st.integers(1, 4), st.lists(pieces, max_size=6))


@settings(max_examples=120)
@given(st.lists(st.lists(rows, max_size=4), max_size=8), st.booleans())
def test_any_run_of_frames(frames, erases_in_colour):
    twins = Twins((24, 4), erases_in_colour)
    for frame in frames:
        for y, row in frame:
            output, room = f"\x1b[{y};1H", 24
            for style, letters, width in [*row, ("0", [], 24)]:
                output += f"\x1b[{style}m{set_cell_size(''.join(letters), min(width, room))}\x1b[0m"
                room -= min(width, room)
            twins.write(output)
        twins.check()


figures = st.lists(st.sampled_from(["0", "-1.25", "31", "6.02e23"]), min_size=3, max_size=3)


@settings(max_examples=60)
@given(st.lists(st.tuples(figures, st.sampled_from(STYLES)), max_size=6))
def test_any_run_of_lines_whose_words_slide_along(frames):
    twins = Twins((64, 2))
    for (a, b, c), style in frames:
        line = f"{a} times the \x1b[{style}mweight\x1b[0m {b} ──── and bias is {c} in all"
        twins.write(f"\x1b[1;1H{' ' * 64}\x1b[1;1H{line}\x1b[0m\x1b[2;1H{c:>9}")
        twins.check()


def test_words_that_slide_along_are_not_sent_again():
    twins = Twins((60, 1))
    twins.write("\x1b[1;1H9 words after the name, the gates still hold it")
    twins.check()
    twins.write("\x1b[1;1H10 words after the name, the gates still hold it")
    assert twins.check() == "\r\x1b[@10"


@pytest.mark.parametrize(
    ("term", "in_screen", "erases"),
    [
        ("xterm-256color", False, True),
        ("xterm-256color", True, False),
        ("screen-256color", False, False),
    ],
)
def test_an_area_is_erased_into_place_only_where_that_keeps_its_colour(
    monkeypatch, term, in_screen, erases
):
    monkeypatch.setattr("os.environ", {"TERM": term} | ({"STY": "1.pts"} if in_screen else {}))
    twins = Twins((40, 1), terminal_erases_in_colour())
    twins.write(f"\x1b[48;5;24m{' ' * 30}\x1b[0m")
    assert twins.check().endswith("\x1b[30X" if erases else " " * 30)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 7)), max_size=6))
def test_any_run_of_scrolls_between_a_heading_and_a_footer(frames):
    twins = Twins((30, 9))
    for first, marked in frames:
        lines = ["heading", *(letter * 20 for letter in "abcdefghijkl"[first : first + 7]), "keys"]
        for y, line in enumerate(lines):
            twins.write(f"\x1b[{y + 1};1H\x1b[{44 if y == marked else 0}m{line}\x1b[0m")
        twins.check()


def test_lines_that_scroll_are_not_sent_again():
    twins = Twins((30, 6))
    for letters in "abcde", "bcdef":
        twins.write("\x1b[1;1H" + "".join(letter * 20 + "\n" for letter in letters) + "keys")
        sent = twins.check()
    assert [letter for letter in "abcdef" if letter in sent] == ["f"]


def test_a_colour_is_chosen_once_for_all_the_rows_that_have_it():
    twins = Twins((20, 4))
    for y in range(1, 5):
        twins.write(f"\x1b[{y};1H\x1b[48;5;94m no \x1b[48;5;24m yes \x1b[0m")
    sent = twins.check()
    assert sent.count("48;5;") <= 3


keys = st.sampled_from([*"llllhvepg?jk+", "escape", "escape", "tab", "字", "enter"])
sizes = st.tuples(st.integers(50, 100), st.integers(14, 30))


@settings(max_examples=3, phases=[Phase.generate])
@given(st.lists(keys | keys | sizes, min_size=8, max_size=14))
def test_the_real_app_through_resizes_dialogs_and_wide_characters(actions):
    twins = Twins((80, 24))

    class Recorder(HeadlessDriver):
        is_headless = False

        def write(self, data):
            twins.write(data)

    async def use():
        setup = Setup.of("regression", rows="部屋の数,価格 é\n1,3\n2,5\n3,8")
        async with Mltui(controller_for(setup), Recorder).run_test(headless=False) as pilot:
            for action in ["l", "e", "字", (71, 20), "escape", *actions]:
                if isinstance(action, str):
                    await pilot.press(action)
                elif action != (twins.ours.columns, twins.ours.lines):
                    twins.resize(*action)
                    await pilot.resize_terminal(*action)
                await pilot.pause()
                twins.check()

    asyncio.run(use())
    assert "部" in twins.sent and "Edit" in twins.sent


def test_only_the_changed_cell_is_sent():
    twins = Twins((40, 2))
    twins.write("\x1b[2;1Hthe loss is 28.45 at this step")
    twins.check()
    twins.write("\x1b[2;1Hthe loss is 28.35 at this step")
    assert twins.check() == "\x1b[15D3"
    assert twins.check() == ""


def test_no_other_escape_sequence_gets_through():
    grid = Grid()
    grid.feed("a\x1b]0;title\x07b\x1b[2J\x07\x9b1mc")
    assert Painter().paint(grid.frame(9, 1)).removeprefix("\x1b[m\x1b[H\x1b[2J") == "ab1mc"
