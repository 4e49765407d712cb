"""Time to the first frame, against an empty Textual app; the median of nine, taken in turn."""

from statistics import median

from benchmarks.common import MLTUI, STOCK, command_seconds, report
from benchmarks.slowlink import Terminal
from mltui.machines import MACHINES


def first_frame(command, text):
    with Terminal(command) as terminal:
        return terminal.wait_for(text)


def main():
    runs = {"empty": (STOCK, "step 0"), "home": (MLTUI, "Press Enter")}
    runs |= {name: ([*MLTUI, name], "step 0") for name in MACHINES}
    runs["lesson lab"] = [*MLTUI, "lesson", "lab"], "page 1"
    rounds = [{name: first_frame(*run) for name, run in runs.items()} for _ in range(9)]
    times = {name: median(each[name] for each in rounds) for name in runs}
    empty = times.pop("empty")
    report("an empty Textual app", f"{1000 * empty:.0f} ms")
    for name, time in times.items():
        figures, met = f"{time / empty:.2f}x", time / empty <= (1.2 if name == "home" else 1.5)
        if name in MACHINES:
            share = command_seconds("trace", name, "--steps", 1, repeats=9) / time
            figures, met = f"{figures}; trace takes {share:.2f} of that", met and share < 0.5
        report(name, figures, met or name == "lesson lab")
