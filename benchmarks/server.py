"""What the sections on a full server share: many sessions at once, and the keys pressed in them."""

import os
import select
import time
from bisect import bisect_left
from collections import deque
from statistics import mean, quantiles

from benchmarks.common import Session, report, run

TICKS = os.sysconf("SC_CLK_TCK")  # in a second
NEVER = 60  # the seconds that are counted for a key which was not shown before the end


def open_all(stack, commands):
    """A session for each command, which lasts as long as the stack. Each core opens one at once."""
    sessions, opening = [], deque()
    for command in commands:
        if len(opening) == os.cpu_count():
            opening.popleft().opened()
        sessions.append(session := stack.enter_context(Session(*command)))
        opening.append(session)
    for session in opening:
        session.opened()
    return sessions


def new_class(folder, lesson):
    run("class", "new", folder, "--lesson", lesson)
    return folder


def turns(session, keys, seconds, luck):
    """Presses for `watch`: each key comes at a random time in its own equal part of the seconds."""
    turn = seconds / len(keys)
    return [((n + luck.random()) * turn, session, key) for n, key in enumerate(keys)]


def watch(sessions, seconds, presses=()):
    """Press keys, each given as (time, session, key).

    Returns, for each session, when each frame ended and how many bytes had come by then.
    """
    presses = deque(sorted(presses, key=lambda press: press[0]))
    by_fd, began = {session.fd: session for session in sessions}, time.perf_counter()
    arrivals = {session: [] for session in sessions}
    while (now := time.perf_counter() - began) < seconds:
        while presses and presses[0][0] <= now:
            _, session, key = presses.popleft()
            os.write(session.fd, key.encode())
        patience = (presses[0][0] if presses else seconds) - now
        for session in map(by_fd.get, select.select(by_fd, [], [], patience)[0]):
            if session.read():
                arrivals[session].append((time.perf_counter() - began, len(session.received)))
    return arrivals


def settle(sessions):
    while any(watch(sessions, 0.5).values()):
        pass
    for session in sessions:  # a program goes on loading after its first frame
        session.settle(0)


def until_a_frame(arrivals, pressed):
    """Seconds from a time until a session's next frame."""
    place = bisect_left(arrivals, (pressed,))
    return arrivals[place][0] - pressed if place < len(arrivals) else NEVER


def cpu_seconds(sessions):
    return sum(session.cpu_ticks() for session in sessions) / TICKS


def report_keys(name, waits):
    cuts = quantiles([1000 * wait for wait in waits], n=20, method="inclusive")
    figures = f"half shown within {cuts[9]:.0f} ms, and 95% within {cuts[-1]:.0f}"
    report(f"{len(waits):,} {name}", figures, cuts[-1] <= 100)


def report_memory(sessions):
    memory = mean(session.memory_mb() for session in sessions)
    report("memory (PSS)", f"{memory:.1f} MB each", memory <= 40)
