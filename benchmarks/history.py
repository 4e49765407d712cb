"""The cost of going back in a long run of training, in processor time, and the memory it takes."""

import math
import statistics
import tracemalloc

from benchmarks.common import report
from benchmarks.training import processor_seconds
from mltui import Machine, Setup


def going_back(setup):
    """Run to the end, and report the longest replay and the memory that the history takes."""
    tracemalloc.start()
    machine = Machine(setup.algorithm)
    machine.seek(math.inf)
    (kept, _), last = tracemalloc.get_traced_memory(), machine.index
    tracemalloc.stop()

    def step_back():
        machine.back()
        return machine.working, machine.remark, machine.readings

    seconds = []
    # These steps are checkpoints, so the step back from each has a whole gap to replay.
    gap = machine._checkpoints.spacing
    for step in range(gap, last, gap)[:9]:
        machine.seek(step)
        seconds.append(processor_seconds(step_back))
    longest = statistics.median(seconds)
    figures = f"{longest * 1e3:.0f} ms, after {last:,} steps in {kept / 1e6:.1f} MB"
    name = f"a step back, {setup.name} {setup.preset or setup.about}"
    report(name, figures, longest < 0.1 and kept < 32e6)


def main():
    going_back(Setup.of("network", "spiral"))
    for preset in "sentences", "recall", "race":
        going_back(Setup.of("language", preset))
    going_back(Setup.of("transformer", "sentences"))
