"""Eighty students, spread over the machines, each stepping once a second."""

import contextlib
import random
import time
from itertools import cycle, islice

from benchmarks import server
from benchmarks.common import report
from mltui.machines import MACHINES

SECONDS, IDLE = 12, 3


def stepping(sessions, seconds, gap, luck):
    """Presses that go two steps on and two back, so that no run ends."""
    presses = []
    for session in sessions:
        keys, first = cycle(["\x1b[C", "\x1b[C", "\x1b[D", "\x1b[D"]), luck.random() * gap
        presses += [(first + at, session, next(keys)) for at in range(0, seconds, gap)]
    return presses


def waits_for(presses, arrivals):
    return [server.until_a_frame(arrivals[session], at) for at, session, _ in presses]


def main(students=80):
    with contextlib.ExitStack() as stack:
        sessions = server.open_all(stack, ([name] for name in islice(cycle(MACHINES), students)))
        server.settle(sessions)
        presses = stepping(sessions, SECONDS, 1, random.Random(0))
        server.report_keys("keys", waits_for(presses, server.watch(sessions, SECONDS + 2, presses)))
        server.report_memory(sessions)
        before = server.cpu_seconds(sessions)
        time.sleep(IDLE)
        used = server.cpu_seconds(sessions) - before
        report(f"CPU in {IDLE} idle seconds", f"{used:.2f} s in all", used == 0)
