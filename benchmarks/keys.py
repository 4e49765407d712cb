"""Milliseconds from a key to its frame on a local terminal: the median of three, by worst view."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import Session, report, write_table
from mltui.machines import MACHINES
from mltui.screens import screen_for

LONG_FORMULA = " + ".join(f"sin({n}x)/{n}" for n in range(1, 60)) + " - 0.3"
COUNTER = "0 _ 1 r 1\n0 0 1 r 1\n0 1 0 l 0\n1 _ _ l 0\n1 * * r 1"  # counts in binary for ever


def timed(session, keys):
    times = []
    for key in keys:
        times.append(1000 * session.press(key))
        session.settle()
    return times


def measure(label, *args, size=(80, 24)):
    with Session(*args, size=size) as session:
        session.ready()
        step = back = view = 0
        for _ in screen_for(args[0]).views:
            moves = timed(session, "lh" * 3)
            step, back = max(step, median(moves[::2])), max(back, median(moves[1::2]))
            view = max(view, *timed(session, "v"))
        times = {"step": step, "back": back, "view": view}
        if args[0] not in ("fsm", "turing"):
            times["nudge"] = median(timed(session, "-+-"))
        for name, key in {"help": "?", "edit": "e", "save": "s"}.items():
            [times[name]] = timed(session, key)
            session.press("\x1b")
            session.settle()
    figures = ", ".join(f"{name} {time:.0f}" for name, time in times.items())
    report(label, figures, max(times.values()) <= 50)


def main():
    for name in MACHINES:
        measure(name, name, "--at", 1)
    measure("five-state beaver at its end", "turing", "beaver-5", "--at", 47_176_869)
    measure("a binary counter at step 1,000,000", "turing", "--rules", COUNTER, "--at", 10**6)
    measure("newton, 59 sines", "newton", "--f", LONG_FORMULA, "--x0", 0.4)
    for args in ["network", "circle"], ["turing", "loop"]:
        measure(f"{' '.join(args)} at 200x60", *args, "--at", 20, size=(200, 60))
    with tempfile.TemporaryDirectory() as folder:
        table = write_table(Path(folder, "table.csv"), 100_000, 4)
        measure("regression, 100,000 rows by 4", "regression", "--data", table, "--at", 10)
    with Session("lesson", "lab") as session:
        turns = timed(session.ready(), ["\x1b[6~"] * 20)  # PgDn
    report(
        "turning the lab's pages",
        f"median {median(turns):.0f}, worst {max(turns):.0f}",
        max(turns) <= 50,
    )
