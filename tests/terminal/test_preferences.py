import re
import sys

import pytest

from mltui.commands.common import settle_preferences
from mltui.errors import InputError
from mltui.machines import MACHINES
from mltui.preferences import link, look
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import shown
from tests.support import opened, run, terminal
from tests.terminal.waiting import wait_for_frame, wait_until

BRAILLE = re.compile("[\u2801-\u28ff]")


def opening(*flags, **env):
    with terminal("newton", *flags, env=env) as session:
        wait_for_frame(session, "step 0")
        return session.text()


def next_session(**flags):
    look.use("braille" if look.utf8 else "ascii")
    link.name = "auto"
    settle_preferences(flags)
    return look.name, link.name


def test_flags_are_remembered_and_variables_are_not(monkeypatch):
    assert next_session() == ("braille", "auto")
    assert next_session(look="blocks", link="fast") == ("blocks", "fast")
    assert next_session() == ("blocks", "fast")
    with monkeypatch.context() as patch:
        patch.setenv("MLTUI_LOOK", "ascii")
        patch.setenv("MLTUI_LINK", "Slow")
        assert next_session() == ("ascii", "slow")
        assert next_session(link="fast") == ("ascii", "fast")
    assert next_session() == ("blocks", "fast")


def test_a_look_chosen_with_utf8_is_not_sent_to_a_terminal_without():
    next_session(look="blocks")
    look.utf8 = False
    assert next_session() == ("ascii", "auto")


def test_a_mistyped_variable_is_named(monkeypatch):
    monkeypatch.setenv("MLTUI_LINK", "quick")
    with pytest.raises(InputError, match=r"MLTUI_LINK is quick.*auto, fast, slow"):
        next_session()


def test_the_flag_is_remembered_by_the_real_program():
    assert not BRAILLE.search(opening(MLTUI_LOOK="ascii"))
    assert run("--look", "blocks", "newton", "--plain", stdin="q\n").returncode == 0
    remembered = opening()
    assert re.search("[▀▄█]", remembered) and not BRAILLE.search(remembered)


def test_blocks_keeps_to_what_the_fonts_of_windows_have():
    look.use("blocks")
    assert shown("η·∂L/∂w ≈ x² + x⁴ ← Wᵀ h₁ 猫") == "η·∂L/∂w ≈ x² + x^4 ← W.T h1 猫"
    canvas = Canvas(6, 1)
    canvas.stamp([(x, 0, mark) for x, mark in enumerate("⠉⣀⡇⡜╭━")], Ink.PLAIN)
    assert "".join(text for text, _ in canvas.rows[0]) == "▀▄▌█┌─"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere UTF-8 is a locale")
@pytest.mark.parametrize(
    ("env", "utf8"),
    [
        ({"LC_CTYPE": "UTF-8"}, True),  # as a Mac sends it
        ({"LC_CTYPE": "UTF-8", "LANG": "C"}, True),
        ({"LC_CTYPE": "xx_YY.UTF-8"}, True),
        ({"LANG": "xx_YY.utf8"}, True),
        ({"LANG": "C"}, False),
        ({"LC_CTYPE": "C", "LANG": "C.UTF-8"}, False),
        ({}, False),
    ],
)
def test_the_locale_is_read_as_the_user_set_it(env, utf8):
    unset = {"LC_ALL": "", "LC_CTYPE": "", "LANG": ""}
    printed = run("trace", "descent", "--steps", 1, **unset | env).stdout
    assert "step 1" in printed and ("η" in printed) == utf8


def test_one_key_changes_the_look_of_the_menu_a_machine_and_a_dialog():
    with terminal() as session:
        wait_for_frame(session, "Press #")
        assert BRAILLE.search(session.text())
        session.press("#")
        wait_for_frame(session, "drawn in blocks")
        wait_until(lambda: not BRAILLE.search(session.text()), session)  # it may take another frame
        assert not BRAILLE.search(session.text())
    with terminal("descent", env={"MLTUI_LOOK": "blocks"}) as session:
        wait_for_frame(session, "η 0.4")
        session.press("g\x1bOR")
        wait_for_frame(session, "eta 0.4")
        assert session.text().isascii() and "Go to step" in session.text()
        session.press("1\r#")
        wait_for_frame(session, "drawn in braille")
        assert "η 0.4" in session.text() and "step 1" in session.text()


async def test_a_student_in_tmux_is_told_of_the_key_for_a_fast_link(monkeypatch):
    monkeypatch.setenv("TMUX", "/tmp/tmux-1000/default,1,0")
    monkeypatch.setenv("SSH_CONNECTION", "127.0.0.1 50000 127.0.0.1 22")
    async with opened("newton") as student:
        await student.press(">")
        assert link.slow and "press !" in student.words
        await student.press("!")
        assert not link.slow
    assert next_session() == ("braille", "fast")


@pytest.mark.parametrize("machine", MACHINES)
async def test_no_view_in_blocks_needs_a_character_that_old_fonts_lack(machine):
    """Code page 437 and Greek are in every font of Windows, as are these few others."""
    known = set(bytes(range(256)).decode("cp437") + "ηλβŷ∂×…•←→↑↓►◄▲▼●○□♦−³¹≠¶")
    async with opened(machine, at=3) as student:
        await student.press("#")
        for _ in student.app.controller.run.views:
            await student.press("v")
            await student.settle()
            assert set(student.text) - known == set()
