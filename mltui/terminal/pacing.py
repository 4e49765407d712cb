"""Decides when the link can take another frame.

sshd buffers without limit, so a program never feels a slow link. Each frame therefore ends
with a question that terminals answer, and new frames wait while answers are overdue. Where the
answers say nothing of the link, output is rationed to what a link of 9.6 kbit/s carries.
"""

import math
from collections import deque
from typing import NamedTuple

from mltui.preferences import Link

QUESTION = "\x1b[6n"  # where is the cursor?

WINDOW = 2  # frames that may be unanswered
FIRST_PATIENCE, PATIENCE = 2.0, 5.0  # seconds before an answer is given up for lost
LONE_KEY_GAP = 0.2  # seconds since the last key; a key that is held down repeats sooner
LONE_KEY_BACKLOG = 6.0  # seconds of output behind which even a single step must wait


class Ration(NamedTuple):
    rate: float  # bytes a second
    backlog: float  # seconds of output that may be on their way


SILENT = Ration(rate=1000, backlog=2.0)  # for a terminal that never answers
SLOW = Ration(rate=700, backlog=0.5)  # tmux and screen redraw our frames in more bytes than we use


class Pacer:
    def __init__(self, link: Link) -> None:
        self.answering = False  # whether this terminal has ever answered
        self.owed = 0  # answers that may still come
        self.unasked = False  # the last frame ended with no question, for want of any answer
        self.give_up_at = 0.0  # when the last of them is too late to wait for
        self._link = link
        self._deadlines: deque[float] = deque()
        self._drained_at = 0.0  # when a slow link will have carried all that was sent
        self._last_key = -math.inf
        self._held_back = self._jumps_queue = False

    @property
    def _ration(self) -> Ration | None:
        if self._link.slow:
            return SLOW
        return None if self.answering or self._link.name == "fast" else SILENT

    def send(self, size: int, now: float) -> str:
        """Count a frame as sent. Returns the question to end it with, if it needs one."""
        self._jumps_queue = False
        if ration := self._ration:
            self._drained_at = max(self._drained_at, now) + size / ration.rate
        self.unasked = bool(self.owed) and not self.answering
        if self.unasked:
            return ""
        self.owed += 1
        patience = PATIENCE if self.answering else FIRST_PATIENCE
        self.give_up_at = now + size / SILENT.rate + patience
        self._deadlines.append(self.give_up_at)
        return QUESTION

    def answered(self) -> None:
        self.answering = True
        self.owed = max(self.owed - 1, 0)
        if self._deadlines:
            self._deadlines.popleft()

    def key_pressed(self, now: float) -> None:
        """A single key at a still screen is answered at once, since the link may well be fast."""
        if now - self._last_key >= LONE_KEY_GAP and not self._held_back:
            self._jumps_queue = True
        self._last_key = now

    def delay(self, now: float) -> float:
        """Seconds until the next frame may go, unless an answer comes sooner."""
        delay = max(0.0, self._wait_for_ration(now), self._wait_for_answer(now))
        self._held_back = delay > 0
        return delay

    def _wait_for_ration(self, now: float) -> float:
        if not (ration := self._ration):
            return 0.0
        backlog = LONE_KEY_BACKLOG if self._jumps_queue else ration.backlog
        return self._drained_at - backlog - now

    def _wait_for_answer(self, now: float) -> float:
        while self._deadlines and self._deadlines[0] <= now:
            self._deadlines.popleft()
        return self._deadlines[0] - now if len(self._deadlines) >= WINDOW else 0.0
