"""What a student who has the server to themselves loses to giving way.

Two runs differ by more than this from noise alone, so the loss is counted within one run. It is the
time spent resting, and the time spent deciding whether to rest.
"""

import math
import time
from timeit import timeit

from benchmarks.common import report
from mltui import Machine, Setup
from mltui.control.courtesy import Courtesy
from mltui.control.player import Player

SECONDS = 4
RUNS = [("language", "sentences"), ("transformer", "sentences")]


def seconds_to_decide(repeats=1000):
    courtesy = Courtesy()
    return timeit(lambda: (courtesy.begin_piece(), courtesy.end_piece()), number=repeats) / repeats


def main():
    for name, preset in RUNS:
        player = Player(Machine(Setup.of(name, preset).algorithm), lambda: math.inf, math.inf)
        player.seek_soon(math.inf)  # a seek asks for no rests of its own
        began, lost, deciding = time.perf_counter(), 0.0, seconds_to_decide()
        while time.perf_counter() - began < SECONDS and (rest := player.work()) is not None:
            if rest:
                time.sleep(rest)
            lost += rest + deciding
        share = lost / (time.perf_counter() - began)
        report(f"{name}, {player.machine.index:,} steps", f"{share:.1%} of the time", share < 0.05)
