"""How long it takes to open a number, on every numeric preset, early in its run and late.

Each trial has a process of its own that has never been asked why, so its first question also pays
for loading the code. Times are of the processor, in milliseconds.
"""

import gc
import multiprocessing
import os
import random
import statistics
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the mltui command has it

from mltui import Setup
from mltui.control.controller import Controller
from mltui.machines import MACHINES, algorithm_named
from mltui.screens import views_of
from mltui.screens.frame import Frame
from mltui.screens.widgets.canvas import Canvas

STEPS, DEPTH = (1, 100), 6
KEYS = "y enter enter down enter escape y up enter enter"


def timed(work, *args):
    began = time.process_time()
    result = work(*args)
    return 1000 * (time.process_time() - began), result


def press(frame, key):
    frame.controller.press(key)
    frame.draw(Canvas(78, 24))


def by_keys(frame):
    """Each key and its frame: into the working's first number, and into one from the last row."""
    return [timed(press, frame, key)[0] for key in KEYS.split()]


def by_name(frame):
    """Each level of a random walk from each reading, with `machine.why`."""
    machine, dice, times = frame.controller.run.machine, random.Random(0), []
    for name, value in machine.readings.items():
        for _ in range(DEPTH if value is not None and not isinstance(value, str) else 0):
            ms, explanation = timed(machine.why, name)
            times.append(ms)
            if not explanation.sources:
                break
            name = dice.choice(explanation.sources).name
    return times


def in_a_new_process(trial, frame):
    forking = multiprocessing.get_context("fork")
    results = forking.SimpleQueue()
    process = forking.Process(target=lambda: results.put(trial(frame)))
    process.start()
    process.join()
    assert process.exitcode == 0, "the trial failed"
    return results.get()


def frames_of(name):
    """The screen of each preset at each of the steps, with words that say which it is."""
    for preset in algorithm_named(name).presets:
        frame = Frame(Controller(views_of))
        frame.controller.start(Setup.of(name, preset), 0, None)
        machine = frame.controller.run.machine
        for step in STEPS:
            machine.seek(step)
            frame.draw(Canvas(78, 24))
            gc.collect()
            gc.freeze()  # as the app does once it has loaded
            yield f"{preset}, step {machine.index}", frame


def main() -> None:
    print(f"{'':<12}{'by the keys':<40}by machine.why")
    print(f"{'':<12}" + 2 * f"{'median  slowest':<40}")
    for name in MACHINES:
        if algorithm_named(name).does_arithmetic:
            times = {by_keys: [], by_name: []}
            for where, frame in frames_of(name):
                for trial, found in times.items():
                    found += [(ms, where) for ms in in_a_new_process(trial, frame)]
            print(f"{name:<12}" + "".join(map(summary, times.values())), flush=True)


def summary(times):
    slowest, where = max(times)
    return f"{statistics.median(ms for ms, _ in times):>6.1f}{slowest:>5.0f} {where:<28}"


if __name__ == "__main__":
    main()
