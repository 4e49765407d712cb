"""Sixty students all training a language model, each pressing a key now and then.

The key is `v`, and it counts as shown once the screen names the next picture. What each terminal
received is replayed afterwards, so that no emulator takes a share of the cores meanwhile.
"""

import contextlib
import random
import re
import sys
from statistics import median, quantiles

import pyte

from benchmarks import server
from benchmarks.common import report

SETTLING, SECONDS, KEYS_EACH = 12, 24, 2


def start_training(trainers, everyone):
    server.watch(everyone, SETTLING, [(0, session, " ") for session in trainers])


def changing_view(trainers, seconds, luck):
    keys = "v" * KEYS_EACH
    return [press for each in trainers for press in server.turns(each, keys, seconds, luck)]


def screens(session, arrivals):
    """The time of each frame, and the top and the foot of the screen after it."""
    screen, fed = pyte.Screen(80, 24), 0
    stream = pyte.ByteStream(screen)
    for when, size in arrivals:
        stream.feed(bytes(session.received[fed:size]))
        fed = size
        yield when, "".join(screen.buffer[y][x].data for y in (0, 22, 23) for x in range(80))


def waits_for(presses, seen):
    """Seconds from each press until its view was named, given what each session's screen showed."""
    waits = []
    for session, frames in seen.items():
        for view, pressed in enumerate((at for at, who, _ in presses if who is session), 2):
            shown = (when for when, text in frames if f"View {view} of" in text)
            waits.append(next(shown, pressed + server.NEVER) - pressed)
    return waits


def steps_in(frames):
    first, last = (int(re.search(r"step (\d+)", frames[n][1])[1]) for n in (0, -1))
    return last - first


def main(students=60):
    with contextlib.ExitStack() as stack:
        sessions = server.open_all(stack, [["language"]] * students)
        start_training(sessions, sessions)
        presses = changing_view(sessions, SECONDS - 2, random.Random(0))
        before = server.cpu_seconds(sessions)
        arrivals = server.watch(sessions, SECONDS, presses)
        cores = (server.cpu_seconds(sessions) - before) / SECONDS
    seen = {session: list(screens(session, arrivals[session])) for session in sessions}
    waits = [1000 * wait for wait in waits_for(presses, seen)]
    slow, steps = quantiles(waits, n=10)[-1], [steps_in(frames) for frames in seen.values()]
    report(f"{len(waits)} keys", f"median {median(waits):.0f} ms, 90% in {slow:.0f}", slow <= 150)
    report("cores at work", f"{cores:.2f}, for {sum(steps) / SECONDS:.0f} steps/s", cores >= 1.2)
    least = min(steps) / median(steps)
    report("the slowest student's steps", f"{least:.2f} of the median", least >= 1 / 3)
    told = sum(any("server busy" in text for _, text in frames) for frames in seen.values())
    report("screens that said the server was busy", f"{told} of {students}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
