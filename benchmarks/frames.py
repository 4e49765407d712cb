"""The bytes that wire.py counts, worked out in one process with no terminal and no waiting.

`python -m benchmarks.frames` lists every view. `python -m benchmarks.frames newton` also says,
for each row of each of that machine's views, how many bytes go on text, moves and colours.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from statistics import mean, median
from typing import NamedTuple

from benchmarks.common import QUESTION, report
from mltui import Setup
from mltui.control.sitting import Sitting
from mltui.machines import MACHINES
from mltui.opening import controller_for
from mltui.screens import views_of
from mltui.screens.frame import Frame
from mltui.screens.still import still
from mltui.terminal.cells import PIECE, Grid
from mltui.terminal.painter import Painter
from mltui.terminal.sequences import UP_ONE
from mltui.terminal.widths import PROBE
from mltui.terminal.wire import ENTER

STEP, OPENING, FIRST_VIEWS = 900, 4096, 300  # the budgets, in bytes; the last is for a median
STEPS = 20
WIDTH, HEIGHT = 80, 24
LONGER = {"turing": "beaver-4"}  # its first preset is over in three steps
PIECES = re.compile(f"{PIECE.pattern}|{UP_ONE}|[\r\b]")
LESSON = "loop"  # its first page has the student step
GREETING = len(ENTER + PROBE) + len(QUESTION)  # what is sent before the first frame


class Cost(NamedTuple):
    """What was sent to open a view, and for each of its first steps."""

    opening: str
    steps: list[str]

    @property
    def to_open(self):
        return GREETING + size_of(self.opening)

    @property
    def sizes(self):
        return [size_of(step) for step in self.steps]


def size_of(output):
    return len(output.encode()) + len(QUESTION) if output else 0


class Frames:
    """A controller's frames, passed through the painter as the app passes them."""

    def __init__(self, controller):
        self._frame, self._painter = Frame(controller), Painter(erases_in_colour=True)

    def send(self):
        """What the terminal is sent to bring it up to date."""
        grid = Grid()
        grid.feed(still(self._frame.draw, WIDTH, HEIGHT))
        return self._painter.paint(grid.frame(WIDTH, HEIGHT))


def press(controller, key):
    controller.press(key)
    while controller.run.player.target is not None:
        controller.run.player.work()


def cost_of(controller, count=STEPS):
    """Open what the controller has, and press → until the run ends or the steps are taken."""
    frames = Frames(controller)
    opening, steps = frames.send(), []
    while len(steps) < count and not controller.run.machine.stop:
        press(controller, "right")
        steps.append(frames.send())
    return Cost(opening, steps)


def on_view(name, view=None, preset=None):
    """A controller with a machine open at step 0, on this view or else on its first."""
    controller = controller_for(Setup.of(name, preset or LONGER.get(name)))
    controller.run.view = view or controller.run.view
    return controller


def on_lesson_page():
    """A controller with a lesson open at a page on which the student steps."""
    return controller_for(sitting=Sitting(LESSON))


def spending(output, y=0):
    """Output's bytes by their row and by what they do, and the row where the cursor ends."""
    spent = Counter()
    for piece in PIECES.finditer(output):
        parameters, command, text, newline = piece.groups()
        if command == "H":
            y = int(parameters.partition(";")[0] or 1) - 1
        elif command in ("A", "B"):
            y += int(parameters or 1) * (1 if command == "B" else -1)
        elif newline:
            y += 1
        elif piece[0] == UP_ONE:
            y -= 1
        kind = "text" if text else "colours" if command == "m" else "moves"
        spent[y, kind] += len(piece[0].encode())
    return spent, y


def print_rows(cost):
    _, y = spending(cost.opening)
    spent, _ = spending("".join(cost.steps), y)
    for y in sorted({y for y, _ in spent}):
        kinds = ("text", "moves", "colours")
        figures = [f"{spent[y, kind] / len(cost.steps):4.0f} {kind}" for kind in kinds]
        print(f"    row {y + 1:2}", *figures)


def report_on(title, cost):
    most = max(cost.sizes)
    figures = f"{mean(cost.sizes):4.0f} B (most {most}), opens in {cost.to_open} B"
    report(title, figures, most <= STEP and cost.to_open <= OPENING)


def main(names):
    firsts = []
    for name in names or MACHINES:
        for view in views_of(name):
            cost = cost_of(on_view(name, view))
            report_on(f"{name}, {view}", cost)
            if view == on_view(name).run.view:
                firsts.append(mean(cost.sizes))
            if names:
                print_rows(cost)
    report_on("a lesson page", cost_of(on_lesson_page()))
    report("median of the first views", f"{median(firsts):4.0f} B", median(firsts) <= FIRST_VIEWS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_STATE_HOME"]:
        main(sys.argv[1:])
