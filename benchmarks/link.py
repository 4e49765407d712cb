"""At 9.6 kbit/s with a 300 ms round trip: seconds until the screen is still."""

import os
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks.common import MLTUI, report
from benchmarks.slowlink import RIGHT, SPACE, Terminal

RUNS = ["regression", "turing loop", "network spiral", "transformer"]


def still_after(command, faster="", held=False, answers=True):
    with Terminal(command, kbps=9.6, rtt=0.3, answers_queries=answers) as terminal:
        terminal.wait_for("step 0", timeout=60)
        terminal.burst(faster, quiet=0.7, timeout=60)
        if not held:
            terminal.press(SPACE)
            terminal.run_for(3)
            return terminal.burst(SPACE, quiet=0.7, timeout=8).seconds
        for _ in range(90):
            terminal.press(RIGHT)
            terminal.run_for(1 / 30)
        return terminal.burst(quiet=0.7, timeout=8).seconds


def gone_after():
    """From a hang-up during play, with SIGHUP ignored, until the process has ended."""
    command = ["sh", "-c", f"trap '' HUP; exec {MLTUI[0]} regression"]
    with Terminal(command, kbps=9.6, rtt=0.3) as terminal:
        terminal.wait_for("step 0")
        terminal.press(">>>" + SPACE)
        terminal.run_for(2)
        terminal.hang_up()
        began = time.perf_counter()
        os.waitid(os.P_PID, terminal.pid, os.WEXITED | os.WNOWAIT)
        return time.perf_counter() - began


def main():
    report("gone after a hang-up", f"{(gone := gone_after()):.2f}", gone <= 2)
    with ProcessPoolExecutor(4) as pool:  # these mostly wait for the link
        ways = {"faster": ">>>"}, {"held": True}, {"faster": ">>>", "answers": False}
        trials = {
            run: [pool.submit(still_after, [*MLTUI, *run.split()], **way) for way in ways]
            for run in RUNS
        }
        for run in RUNS:
            fast, held, silent = (trial.result() for trial in trials[run])
            figures = f"pause {fast:.2f}, held key {held:.2f}, pause with no answers {silent:.2f}"
            report(run, figures, max(fast, held) <= 1.5 and silent <= 4)
