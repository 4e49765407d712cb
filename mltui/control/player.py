"""Moves a machine through time: a step, a long seek, or play.

Work that takes time is a job, which the shell advances a piece at a time between keys.
"""

import math
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from mltui.control.courtesy import BACK_OFF, Courtesy
from mltui.engine.comparison import Comparison
from mltui.engine.machine import Machine
from mltui.text import count

SPEEDS = (1, 2, 5, 10, 30, 100, 1000, math.inf)  # steps a second
AT_ONCE = 0.07  # a seek that looks like ending within this many seconds shows no progress
BACK_AT_ONCE = 1.0  # the same for a step back, which a second press of its key would cut short
FRAME = 0.1  # seconds between pictures while the machine runs flat out
SLOWEST_FRAME = 4.0  # and on a busy server, where drawing takes time from the work
SHORTEST_REST = 1 / 30  # seconds between the pictures of play
CALM_REST = 0.25  # the same, for play that nobody asked for: a slow link carries this many

Job = Iterator[float]  # each piece of work yields the seconds to rest before the next
Breakpoint = Callable[[Any], bool]  # play pauses after a step from a state that passes this test


def speed_name(speed: float) -> str:
    return "flat out" if math.isinf(speed) else f"{count(int(speed), 'step')} a second"


class Player:
    def __init__(self, machine: Machine[Any], last_open: Callable[[], float], speed: float) -> None:
        """`last_open` gives the step that the machine may not pass."""
        self.machine, self.last_open, self.speed = machine, last_open, speed
        self.comparison = Comparison()
        self.courtesy = Courtesy()
        self.job: Job | None = None
        self.playing = False
        self.by_itself = False  # a page started the play
        self.target: float | None = None  # where a long seek is heading
        self.redoing = False  # the seek is back to the same step, after a slider has moved
        self.arriving = False  # the seek is to the step that a page speaks of, so no key stops it
        self._until = math.inf  # the step at which play by itself ends
        self._queued = 0.0  # seconds that the job has waited for a core since it was last shown
        self._at_breakpoint = False
        self._between_frames = False  # the job is on its way to a step, and has not got there
        self._put_off = False  # the job is a seek that has not yet been tried at once

    @property
    def shut(self) -> bool:
        return self.machine.index >= self.last_open()

    @property
    def gear(self) -> int:
        """The speed's place among SPEEDS. A page may set one that lies between two of them."""
        return bisect_left(SPEEDS, self.speed)

    def work(self) -> float | None:
        """Do one piece of the job. Returns the seconds to rest, or None if nothing is left."""
        if self.job and not self.courtesy.begin_piece():
            self._queued += BACK_OFF
            return BACK_OFF
        rest = next(self.job, None) if self.job else None
        if rest is None:
            self.pause()
            return None
        self._between_frames = rest == 0
        return max(rest, self.courtesy.end_piece())

    def is_worth_showing(self, seconds_since_shown: float) -> bool:
        """Whether the piece of work just done should be drawn."""
        on_the_way = self._between_frames or self.courtesy.busy or self._queued
        due = min(FRAME / self.courtesy.share + self._queued, SLOWEST_FRAME)
        if self.job and on_the_way and seconds_since_shown <= due:
            return False
        self._queued = 0.0
        return True

    def pause(self) -> None:
        self.job, self.playing, self.target, self._until = None, False, None, math.inf
        self._put_off = self.redoing = self.by_itself = self.arriving = False
        self.courtesy.new_job()

    def step(self, by: int) -> None:
        if by < 0:  # a large model has few checkpoints, and so may have far to replay
            self.seek_soon(max(self.machine.index + by, 0))
            self.redoing = False
            self._try_to_finish(BACK_AT_ONCE)
            return
        self.pause()
        for _ in self._seeking(self.machine.index + by):
            pass

    def seek(self, step: float) -> None:
        """Go to a step at once if that is quick, and otherwise make it the job."""
        self.seek_soon(step)
        self.redoing = False
        self.hurry()

    def seek_soon(self, step: float) -> None:
        """Make a seek the job without starting it, in case the next key asks for another."""
        self.pause()
        self.job, self.target, self._put_off = self._seeking(step), step, True
        self.redoing = True

    def hurry(self) -> None:
        """Finish a seek that was put off, if that is quick."""
        self._try_to_finish(AT_ONCE)

    def _try_to_finish(self, at_once: float) -> None:
        if not self._put_off or self.job is None or (step := self.target) is None:
            return
        self._put_off, began, first = False, time.monotonic(), math.inf
        for _ in self.job:
            first, spent = min(first, self.machine.index), time.monotonic() - began
            done = (self.machine.index - first) / max(step - first, 1)
            if spent > at_once / 4 and spent > at_once * done:
                return
        self.pause()

    def interrupt(self) -> bool:
        """Stop a long seek where it is. Returns whether there was one."""
        self.hurry()
        if self.target is None or self.arriving:
            return False
        self.pause()
        return True

    def play(self, pauses: Breakpoint | None) -> None:
        """Take one step now, and make the rest the job."""
        self.pause()
        self._at_breakpoint = False
        for _ in self._playing_to(self.machine.index + 1, pauses):
            pass
        if self._can_go_on:
            self.job, self.playing = self._playing(pauses), True

    def play_by_itself(self, pauses: Breakpoint | None, until: float = math.inf) -> None:
        """Finish any seek, show that step, and then play."""
        job = chain(self.job or (), self._playing(pauses))
        self.pause()
        self._at_breakpoint = False
        if self._can_go_on:
            self.job, self.playing, self.by_itself = job, True, True
            self._until = until

    def cut_short(self) -> None:
        """Pause. Play that was heading for a certain step goes straight there."""
        if math.isinf(self._until):
            self.pause()
        else:
            self.seek(self._until)

    @property
    def _can_go_on(self) -> bool:
        held = self.machine.stop or self._at_breakpoint or self.shut
        return not held and self.machine.index < self._until

    def _seeking(self, step: float) -> Job:
        machine = self.machine
        for _ in machine.seeking(min(step, self.last_open())):
            yield 0
            for _ in self.comparison.follow(machine):
                yield 0

    def _playing(self, pauses: Breakpoint | None) -> Job:
        began, first = time.monotonic(), self.machine.index
        while self._can_go_on:
            due = began + (self.machine.index + 1 - first) / self.speed
            yield max(due - time.monotonic(), CALM_REST if self.by_itself else SHORTEST_REST)
            on_time = first + (time.monotonic() - began) * self.speed
            step = min(max(on_time, self.machine.index + 1), self._until)
            yield from self._playing_to(step, pauses)

    def _playing_to(self, step: float, pauses: Breakpoint | None) -> Job:
        if pauses is None:
            yield from self._seeking(step)
            return
        while self.machine.index + 1 <= step and self._can_go_on:
            self._at_breakpoint = pauses(self.machine.state)
            self.machine.step()
            yield 0
