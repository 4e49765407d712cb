"""Time to the first frame and to the first key's, against an empty Textual app.

Each is the median of five, taken in turn. The key is pressed as soon as the first frame shows.
"""

import contextlib
import select
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import server
from benchmarks.common import MLTUI, QUESTION, STOCK, Session, command_seconds, report
from benchmarks.slowlink import RIGHT, Terminal
from mltui.machines import MACHINES

ROUNDS, CLASS = 5, 60
# For each screen: its command, words of its first frame, a key, and words that the key brings.
SCREENS = {
    "an empty Textual app": (STOCK, "step 0", "", "step 0"),
    "the menu": (MLTUI, "Press Enter", "\r", "page 1"),
    **{name: ([*MLTUI, name], "step 0", RIGHT, "step 1") for name in MACHINES},
    "lesson lab": ([*MLTUI, "lesson", "lab"], "page 1", "\r", "page 2"),
    "lesson block": ([*MLTUI, "lesson", "block"], "page 1", "?", "Esc"),
}


def opening(command, words, key, answer):
    with Terminal(command) as terminal:
        shown = terminal.wait_for(words)
        terminal.press(key)
        return shown, terminal.wait_for(answer)


def one_student():
    rounds = [{name: opening(*screen) for name, screen in SCREENS.items()} for _ in range(ROUNDS)]
    times = {
        name: [median(each[name][which] for each in rounds) for which in (0, 1)] for name in SCREENS
    }
    empty, _ = times.pop("an empty Textual app")
    report("an empty Textual app", f"{1000 * empty:.0f} ms")
    for name, (shown, answered) in times.items():
        figures = f"shown {shown / empty:.2f}x, first key {answered / empty:.2f}x"
        if name in MACHINES:
            trace = command_seconds("trace", name, "--steps", 1, repeats=3)
            figures += f"; trace {trace / empty:.2f}x"
        report(name, figures, shown / empty <= 1.5)


def whole_class():
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "class"
        server.new_class(folder, "lab")
        began = time.perf_counter()
        sessions = [stack.enter_context(Session("lesson", folder)) for _ in range(CLASS)]
        blank = {session.fd: session for session in sessions}
        while blank:
            for fd in select.select(blank, [], [])[0]:
                blank[fd].read()
                if b"page 1" in blank[fd].received:
                    del blank[fd]
        shown = time.perf_counter() - began
        for session in sessions:
            while session.received.count(QUESTION) < 2:  # it asks again once it reads keys
                session.read()
        figures = f"all shown in {shown:.1f} s, and ready in {time.perf_counter() - began:.1f}"
        report(f"{CLASS} students open the lab together", figures)


def main():
    one_student()
    whole_class()
