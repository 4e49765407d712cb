"""Inputs of ten times the usual size or more: milliseconds of processor time for each kind of key.

Keys go through the controller and the frame in one process, so the terminal's share is not counted.
For some of the cases: `python -m benchmarks.large network attention`.
"""

import gc
import random
import string
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.common import report, write_table
from benchmarks.keys import COUNTER, LONG_FORMULA
from mltui import Setup
from mltui.control.controller import Controller
from mltui.screens import views_of
from mltui.screens.frame import Frame
from mltui.screens.widgets.canvas import Canvas

USUAL, WIDE = (80, 24), (200, 60)


def write_text(path, megabytes, between):
    luck = random.Random(0)
    words = ["".join(luck.choices(string.ascii_lowercase, k=2 + n % 9)) for n in range(20_000)]
    path.write_text(between.join(luck.choices(words, k=int(megabytes * 1e6 / 7))))
    return path


def write_classes(path, rows, features):
    luck = random.Random(0)
    lines = [",".join([*(f"c{n}" for n in range(features)), "kind"])]
    for _ in range(rows):
        x = [luck.gauss(0, 1) for _ in range(features)]
        kind = x[0] + x[1] ** 2 + luck.gauss(0, 0.5) > 1
        lines.append(",".join([*(f"{each:.3f}" for each in x), str(int(kind))]))
    path.write_text("\n".join(lines))
    return path


def cases(folder):
    """Each is a title, a machine, and a function that makes its values."""
    table, text, luck = folder / "table.csv", folder / "text.txt", random.Random(0)
    deep = {"layers": 4, "heads": 8, "width": 64}

    def matrix(rows, columns):
        return [[luck.randint(-3, 3) for _ in range(columns)] for _ in range(rows)]

    def sentence(words):
        vectors = {name: matrix(words, 2) for name in ("query", "keys", "values")}
        return {"words": " ".join(f"w{n}" for n in range(words)), **vectors}

    ring = "\n".join(f"s{n} a s{(n + 1) % 200}\ns{n} b s{n * 7 % 200}" for n in range(200))
    neurons = " + ".join(f"tanh(w{n}*x + b{n})" for n in range(30))
    return [
        ("200 states", "fsm", lambda: {"rules": ring, "input": "ab" * 500}),
        ("a binary counter", "turing", lambda: {"rules": COUNTER}),
        ("59 sines", "newton", lambda: {"f": LONG_FORMULA, "x0": 0.4}),
        ("59 sines", "descent", lambda: {"f": f"{LONG_FORMULA} + x^2 + y^2", "eta": 0.01}),
        ("100,000 rows by 1", "regression", lambda: {"data": write_table(table, 100_000, 1)}),
        ("1,000 rows by 200", "regression", lambda: {"data": write_table(table, 1000, 200)}),
        ("100 by 100", "layer", lambda: {"w": matrix(100, 100), "x": matrix(1, 100)[0]}),
        ("100,000 rows", "logistic", lambda: {"data": write_classes(table, 100_000, 2)}),
        ("30 neurons", "backprop", lambda: {"f": f"({neurons} - y)^2"}),
        ("100,000 rows", "network", lambda: {"data": write_classes(table, 100_000, 2)}),
        ("six layers of 60", "network", lambda: {"hidden": [60] * 6}),
        ("200 words", "memory", lambda: {"input": "Ann " + "then " * 199}),
        ("200 words", "attention", lambda: sentence(200)),
        ("10 MB", "language", lambda: {"text": write_text(text, 10, " ")}),
        ("4 layers, 10 MB", "transformer", lambda: {"text": write_text(text, 10, " "), **deep}),
        ("19 MB of lines", "transformer", lambda: {"text": write_text(text, 19, "\n")}),
        (
            "10 MB in words",
            "transformer",
            lambda: {"text": write_text(text, 10, " "), "tokens": "words"},
        ),
    ]


class Student:
    def __init__(self, setup, step=10):
        self.controller = Controller(views_of)
        self.controller.start(setup, step, None)
        self.frame, self.size = Frame(self.controller), USUAL
        while self.controller.run.player.work() is not None:
            pass

    def draw(self):
        self.controller.run.player.hurry()
        self.frame.draw(Canvas(*self.size))

    def press(self, key):
        """The time until a key's frame is drawn."""
        began = time.process_time()
        self.controller.press(key)
        self.draw()
        spent = time.process_time() - began
        self.controller.outbox.take_dialog()
        while self.controller.run.player.work() is not None:
            pass
        return spent

    def slowest_keys(self):
        """The slowest key of each kind that this machine has."""
        run, slowest = self.controller.run, Counter()

        def time_keys(kind, keys):
            slowest[kind] = max(slowest[kind], *map(self.press, keys.split()))

        self.draw()
        for _ in run.views:
            time_keys("step", "l l h")
            if run.marker_purpose:
                time_keys("marker", "@ right up @")
            time_keys("view", "v")
        if run.settings:
            time_keys("slider", "/ right left down right left /")
        if run.setup.algorithm.does_arithmetic:
            time_keys("why", "y down enter enter y")
        self.size = WIDE
        time_keys("200x60", "v " * len(run.views))
        return slowest


def main(names=()):
    with tempfile.TemporaryDirectory() as folder:
        for title, name, make_values in cases(Path(folder)):
            if names and name not in names:
                continue
            values = make_values()
            gc.collect()
            gc.freeze()  # as the app does
            began = time.process_time()
            setup = Setup.of(name, **values)
            setup.machine()
            opening = time.process_time() - began
            slowest = Student(setup).slowest_keys()
            figures = ", ".join(f"{kind} {1000 * each:.0f}" for kind, each in slowest.items())
            met = max(slowest.values()) <= 0.05
            report(f"{name}, {title}", f"loads in {opening:.2f} s; {figures}", met)


if __name__ == "__main__":
    main(sys.argv[1:])
