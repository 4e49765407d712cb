import unicodedata

import pyte.screens
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcwidth

from mltui.text import character_columns, clip, columns, wrap
from tests.support import terminal
from tests.terminal.waiting import wait_for_frame, wait_until


@pytest.mark.parametrize(
    ("text", "width"),  # as counted by the C library's wcswidth
    [
        ("नमस्ते", 4),
        ("किताब", 5),
        ("สวัสดี", 4),
        ("ที่นี่", 2),
        ("部屋", 4),
        ("e\u0301", 1),
        ("क्\u200dष", 2),
    ],
)
def test_text_is_as_wide_as_terminals_draw_it(text, width):
    assert columns(text) == width


def test_the_short_cut_for_our_own_symbols_agrees_with_wcwidth():
    for character in filter(str.isprintable, map(chr, range(0x3000))):
        if unicodedata.category(character) != "Mc":
            assert character_columns(character) == wcwidth(character), hex(ord(character))


def test_clipping_fills_the_width_and_keeps_a_letters_marks():
    assert clip("ที่นี่", 2) == "ที่นี่"
    assert clip("ที่นี่ที่นี่", 3) == "ที่นี่…"
    assert clip("部屋の数", 6) == "部屋…"


@given(
    st.lists(st.sampled_from(["ที่", "a", "word", " ", "部", "कि"])).map("".join), st.integers(2, 12)
)
def test_wrapped_lines_fit_and_lose_nothing(text, width):
    lines = wrap(text, width)
    assert all(columns(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_a_terminal_that_draws_symbols_wide_shows_the_same_numbers(monkeypatch):
    def after_three_steps(**env):
        with terminal("regression", env=env) as link:
            if not env:  # the first frame goes before the terminal has said how wide it draws
                wait_until(lambda: link.received.count(b"\x1b[2J") > 1, link)
            wait_for_frame(link, "step 0")
            for step in 1, 2, 3:
                link.press("l")
                wait_for_frame(link, f"step {step} ")
            screen = link.text()
            link.press("#")
            wait_for_frame(link, "drawn in" if env else "only ASCII will line up")
            return screen

    def wide(character):
        return 2 if unicodedata.east_asian_width(character) == "A" else wcwidth(character)

    in_ascii = after_three_steps(LANG="C")
    monkeypatch.setattr(pyte.screens, "wcwidth", wide)
    assert after_three_steps() == in_ascii
