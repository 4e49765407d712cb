"""Bytes at 80x24 on every view of every machine: to open, for a step, and when idle.

A step's figure is the mean of the first 20, and no one of them may pass the budget. This runs the
real program on a terminal; frames.py is the quick way.
For one machine: `python -m benchmarks.wire newton`.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from statistics import mean, median

from benchmarks.common import MLTUI, QUESTION, report
from benchmarks.frames import FIRST_VIEWS, LONGER, OPENING, STEP, STEPS
from benchmarks.slowlink import RIGHT, Terminal, ncurses_bytes
from mltui import Setup
from mltui.machines import MACHINES
from mltui.screens import views_of

REDRAW = "\x0c"  # Ctrl+L sends the whole screen, as opening on this view would
IDLE = 0.3  # seconds, which is long enough for the save that follows a key
HARD_RUNS = {
    "network": ["circle", "spiral", "overfit"],
    "attention": ["sentence"],
    "newton": ["wandering", "cycle"],
    "descent": ["ravine", "blow-up", "optimisers"],
    "regression": ["race", "too-large", "unseen"],
}


def visible(frame):
    """A space's ink cannot be seen, so ncurses is not made to send it."""
    return [
        [
            (" ", "default", cell[2], False, False) if cell[0] == " " and not cell[4] else cell
            for cell in row
        ]
        for row in frame
    ]


def top_line(terminal):
    return "".join(terminal.screen.buffer[0][x].data for x in range(80))


def sent_for(terminal, keys, words=""):
    """The bytes from pressing keys to the end of a frame that has these words in its top line."""
    before = len(terminal.received)
    terminal.press(keys)
    for _ in range(30_000):
        terminal.run_for(0.001)
        ended = terminal.received.endswith(QUESTION, before)
        if ended and words in top_line(terminal):
            return len(terminal.received) - before
    raise TimeoutError(f"{keys!r} did not finish:\n{terminal.text()}")


def measure(terminal, title, before_the_screen):
    """Returns the mean step of the view that is open, and what to report of it."""
    opening = before_the_screen + sent_for(terminal, REDRAW)
    frames, sizes = [terminal.frame()], []
    while len(sizes) < STEPS and "paused" in top_line(terminal):
        sizes.append(sent_for(terminal, RIGHT, f"step {len(sizes) + 1} "))
        frames.append(terminal.frame())
    idle = len(terminal.burst(quiet=IDLE).data)
    size, curses = mean(sizes), mean(ncurses_bytes(list(map(visible, frames)))[1:])
    figures = f"{size:4.0f} B (most {max(sizes)}), {size / curses:.2f}x ncurses"
    met = size <= curses and max(sizes) <= STEP and opening <= OPENING and not idle
    return size, (title, f"{figures}, opens in {opening} B, idle {idle} B", met)


def measure_views(name, preset):
    """Measure a run's first view, and then the others unless this is one of the hard runs."""
    views, words = list(views_of(name)), [name, *filter(None, [preset])]
    first = views.index(Setup.of(name, preset).view or views[0])
    views = [views[first]] if preset in HARD_RUNS.get(name, []) else views[first:] + views[:first]
    with Terminal([*MLTUI, *words]) as terminal:
        terminal.wait_for("step 0")
        # That frame comes before the app has loaded. The app's first act is to ask a question.
        while not terminal.received.endswith(QUESTION):
            terminal.run_for(0.01)
        terminal.burst(quiet=IDLE)
        before_the_screen = len(terminal.received) - sent_for(terminal, REDRAW)
        results = []
        for view in views:
            if results:
                sent_for(terminal, "v")
                sent_for(terminal, "r", "step 0 ")
            results.append(measure(terminal, f"{' '.join(words)}, {view}", before_the_screen))
    return results


def main(names=MACHINES):
    firsts = []
    with ProcessPoolExecutor(3) as pool:  # bytes do not depend on time, so runs may overlap
        runs = {
            (name, preset): pool.submit(measure_views, name, preset)
            for name in names
            for preset in [LONGER.get(name), *HARD_RUNS.get(name, [])]
        }
        for (name, preset), run in runs.items():
            for _, line in run.result():
                report(*line)
            if preset == LONGER.get(name):
                firsts.append(run.result()[0][0])
    report("median of the first views", f"{median(firsts):4.0f} B", median(firsts) <= FIRST_VIEWS)


if __name__ == "__main__":
    main(sys.argv[1:] or MACHINES)
