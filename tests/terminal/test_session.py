"""The real program on a real pseudo-terminal."""

import os
import re
import shlex
import signal
import subprocess
import termios
from itertools import pairwise
from pathlib import Path

import pytest

from benchmarks.frames import cost_of, on_view
from benchmarks.slowlink import RIGHT
from mltui import Setup
from tests.support import MLTUI, opened, run, terminal
from tests.terminal.waiting import LEFT_THE_SCREEN, has_saved, wait_for_frame, wait_until

STYLE_CODES = "1", "2", "4", "7", "22", "24", "27"  # bold, faint, underline, reverse; and off


def has_ended(pid):
    return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] == "Z"


def bytes_read(pid):
    return int(re.search(r"rchar: (\d+)", Path(f"/proc/{pid}/io").read_text())[1])


def shell(**link):
    return terminal(command=["bash", "--norc"], env={"PS1": "ready$ "}, **link)


def test_a_step_takes_a_few_hundred_bytes():
    """test_budgets.py trusts the quick measure, so the real program must agree with it."""
    with terminal("regression") as link:
        wait_for_frame(link, "step 0")
        totals = [len(link.received)]
        for step in range(1, 21):
            link.press(RIGHT)
            wait_for_frame(link, f"step {step} ")
            totals.append(len(link.received))
    assert totals[0] <= 4096
    assert max(after - before for before, after in pairwise(totals)) <= 900
    quick = cost_of(on_view("regression"))
    assert totals[-1] - totals[0] == pytest.approx(sum(quick.sizes), rel=0.02)


async def test_no_cursor_blinks_so_an_open_form_sends_nothing():
    async with opened("regression") as student:
        await student.press("e")
        boxes = student.app.screen.query("Input, TextArea")
        assert boxes and not any(box.cursor_blink for box in boxes)


def test_frames_are_dropped_on_a_slow_link_and_steps_never_are():
    with terminal("turing", "beaver-4", kbps=9.6, rtt=0.3) as link:
        link.wait_for("step 0")
        opening = len(link.received)
        for _ in range(100):
            link.press(RIGHT)
            link.run_for(0.01)  # the pace of a key that is held down
        link.wait_for("step 100 ")
        assert link.received[opening:].count(b"\x1b[6n") < 50


def test_a_terminal_that_never_answers_still_gets_the_last_frame():
    with terminal("turing", "beaver-4", answers_queries=False) as link:
        link.wait_for("step 0")
        link.press("l" * 60)
        link.wait_for("step 60 ")
        assert link.received.count(b"\x1b[6n") == 1


def test_a_split_arrow_and_a_stray_byte_do_no_harm():
    with terminal("turing") as link:
        wait_for_frame(link, "step 0")
        wait_until(lambda: not link._up, link)  # the answer to that frame has gone
        before = bytes_read(link.pid)
        os.write(link._fd, b"\xe9\x1b")
        wait_until(lambda: bytes_read(link.pid) > before)
        link.press("[C")
        link.wait_for("step 1")
        assert "Turing machine" in link.text()


def test_a_burst_of_keys_reaches_the_dialogs_that_it_opens():
    with terminal("newton") as link:
        link.wait_for("step 0")
        link.press("ex² − 9\t1\rg2\r")
        link.wait_for("x = 3.4 ")
        assert "step 2" in link.text()


def test_option_and_an_arrow_leave_a_box_open():
    with terminal("newton") as link:
        link.wait_for("step 0")
        link.press("g2\x1bb\x1b\x1b[C\x1b[3$\x1bq\r")
        link.wait_for("step 2")


@pytest.mark.parametrize(("home", "end"), [("\x1b[1~", "\x1b[4~"), ("\x1b[7~", "\x1b[8~")])
def test_home_and_end_in_plain_mode(home, end):
    pressed = run("newton", "--plain", stdin=f"{end}\n{home}\nq\n").stdout
    assert pressed == run("newton", "--plain", stdin="G\nr\nq\n").stdout
    assert "converged" in pressed


def test_under_a_plain_locale_every_byte_is_ascii_and_no_color_sends_no_colour():
    with terminal("regression", env={"LANG": "C", "NO_COLOR": "1"}) as link:
        link.wait_for("step 0")
        link.press("le字é")
        wait_for_frame(link, "next field")
        assert link.received.isascii()
        codes = b";".join(re.findall(rb"\x1b\[([\d;]*)m", link.received)).decode().split(";")
        assert set(codes) <= {"", *STYLE_CODES}


def picture_and_form(term):
    """Every cell of a picture and then of a form, and all the bytes that drew them."""
    with terminal("regression", "--at", 1, env={"TERM": term}) as link:
        wait_for_frame(link, "step 1")
        rows = link.frame()
        link.press("e" + "\t" * list(Setup.of("regression").params).index("rows"))
        wait_for_frame(link, "Ctrl+S")
        return [cell for row in rows + link.frame() for cell in row], link.received


def test_text_outside_areas_keeps_the_terminals_own_colours():
    cells, _ = picture_and_form("xterm-256color")
    inks = {ink for text, ink, paper, *_ in cells if paper == "default" and text not in " ▀▄"}
    assert inks <= {"default", "red", "green", "brown", "brightblue"}
    assert any(paper != "default" for _, _, paper, *_ in cells)


def test_a_terminal_with_16_colours_is_sent_no_others_and_no_background():
    cells, received = picture_and_form("xterm")
    codes = b";".join(re.findall(rb"\x1b\[([\d;]*)m", received)).decode().split(";")
    assert set(codes) <= {"", *STYLE_CODES, "31", "32", "33", "39", "94"}
    assert "░" in {text for text, *_ in cells}


def test_no_late_answer_lands_in_the_shell():
    with shell(rtt=0.6) as link:
        link.press(shlex.join([*MLTUI, "turing"]) + "\r")
        link.wait_for("step 0")
        link.press("l")
        wait_until(lambda: link._down, link)  # a frame is on its way, with its question
        os.write(link._fd, b"q")
        wait_until(lambda: LEFT_THE_SCREEN in link.received, link)
        link.press("echo $((6 * 7))nd\r")
        link.wait_for("42nd")
        assert b"R" not in link.received.split(LEFT_THE_SCREEN)[1]


def test_suspending_resuming_and_repainting():
    with shell() as link:
        link.press(shlex.join([*MLTUI, "turing", "--at", "2"]) + "\r")
        link.wait_for("step 2")
        link.press("\x1a")
        link.wait_for("Stopped")
        link.screen.reset()
        link.press("fg\r")
        link.wait_for("step 2")
        link.screen.reset()
        link.press("\x0c")
        link.wait_for("step 2")
        link.press("l")
        link.wait_for("halted")
        assert "step 3" in link.text()


CRASH = """
from mltui import cli
from mltui.control.controller import Controller
Controller.press = lambda *_: 1 / 0
cli.main()
"""


@pytest.mark.parametrize("how", ["ctrl+c", "sigterm", "crash"])
def test_the_terminal_is_restored_however_it_ends(how):
    program = shlex.join([MLTUI[0], "-c", CRASH, "turing"])
    with terminal(command=["sh", "-c", f"{program}; echo; echo ended; sleep 20"]) as link:
        link.wait_for("step 0")
        if how == "sigterm":
            child = subprocess.check_output(["pgrep", "-P", str(link.pid)])
            os.kill(int(child), signal.SIGTERM)
        else:
            link.press("v" if how == "crash" else "\x03")
        link.wait_for("ended")
        assert LEFT_THE_SCREEN in link.received
        assert termios.tcgetattr(link._fd)[3] & termios.ECHO


@pytest.mark.parametrize("stalled", [False, True])
def test_after_a_hang_up_the_process_ends_and_enter_continues(stalled):
    ignoring = ["sh", "-c", f"trap '' HUP; exec {shlex.join(MLTUI)} turing beaver-4"]
    with terminal(command=ignoring) as link:
        link.wait_for("step 0")
        if stalled:
            with Path(f"/proc/{link.pid}/fd/1").open("wb") as screen:
                termios.tcflow(screen, termios.TCOOFF)
        link.press("l" * 7)
        wait_until(lambda: has_saved(7), link)
        link.hang_up()
        wait_until(lambda: has_ended(link.pid))
    with terminal() as link:
        link.wait_for("Continue")
        link.press("\r")
        link.wait_for("paused")
        assert "step 7" in link.text()


def test_a_dumb_terminal_gets_plain_steps_with_no_escape_sequences():
    with terminal("newton", env={"TERM": "dumb"}) as link:
        link.wait_for("step 0")
        link.press(RIGHT + "g3\r")
        link.wait_for("4 correct digits")
        assert b"\x1b" not in link.received


def test_plain_mode_prints_what_trace_prints_and_takes_a_script():
    steps = run("trace", "descent", "--steps", 2).stdout.split("\n\n")[1:4]
    session = run("descent", "--plain", stdin="l\n\ne\neta fast\ne\neta 0.5\nG\nq\n").stdout
    assert all(step in session for step in steps)
    assert "eta: needs a number" in session and "Stopped at step 1 (converged)" in session
    assert "Continue: Gradient descent" in run("--plain", stdin="q\n").stdout


@pytest.mark.parametrize(
    ("words", "env"),
    [
        (["network", "circle"], {}),
        (["regression"], {"NO_COLOR": "1"}),
        (["attention"], {"TERM": "xterm", "LANG": "C"}),
        (["lesson", "houses"], {}),
    ],
)
def test_the_frame_that_goes_before_textual_loads_is_the_one_that_textual_draws(words, env):
    with terminal(*words, env=env) as link:
        wait_for_frame(link, "help")
        first = link.frame()
        link.press("\x0c")  # Ctrl+L sends all of Textual's frame
        wait_until(lambda: link.received.count(b"\x1b[2J") == 2, link)
        wait_for_frame(link, "help")
        assert link.frame() == first


def test_a_key_that_takes_long_is_acknowledged_until_its_frame_comes():
    with terminal("transformer", "--layers", 4, "--width", 64, "--batch", 256) as link:
        wait_for_frame(link, "step 0")
        for step in 1, 2, 3:
            link.press(RIGHT)
            wait_for_frame(link, f"step {step} ")
        assert b"working" in link.received
        assert link.text().split("\n")[0].endswith(" paused ")
