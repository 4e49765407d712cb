"""Decides when the link can take another frame.

sshd buffers without limit, so a program never feels a slow link. Each frame therefore ends
with a question that terminals answer, and new frames wait while answers are overdue.
"""

from collections import deque

QUESTION = "\x1b[6n"  # where is the cursor?

CAUTIOUS_RATE = 1000  # bytes a second for a terminal that never answers: under 9.6 kbit/s
CAUTIOUS_BACKLOG = 2.0  # seconds of output that may be on their way to such a terminal
WINDOW = 2  # frames that may be unanswered
FIRST_PATIENCE, PATIENCE = 2.0, 5.0  # seconds before an answer is given up for lost


class Pacer:
    def __init__(self) -> None:
        self.answering = False  # whether this terminal has ever answered
        self.owed = 0  # answers that may still come
        self.give_up_at = 0.0  # when the last of them is too late to wait for
        self._deadlines: deque[float] = deque()
        self._drained_at = 0.0

    def send(self, size: int, now: float) -> str:
        """Count a frame as sent. Returns the question to end it with, if it needs one."""
        self._drained_at = max(self._drained_at, now) + size / CAUTIOUS_RATE
        if self.owed and not self.answering:
            return ""
        self.owed += 1
        patience = PATIENCE if self.answering else FIRST_PATIENCE
        self.give_up_at = now + size / CAUTIOUS_RATE + patience
        self._deadlines.append(self.give_up_at)
        return QUESTION

    def answered(self) -> None:
        self.answering = True
        self.owed = max(self.owed - 1, 0)
        if self._deadlines:
            self._deadlines.popleft()

    def delay(self, now: float) -> float:
        """Seconds until the next frame may go, unless an answer comes sooner."""
        if not self.answering:
            return max(0.0, self._drained_at - CAUTIOUS_BACKLOG - now)
        while self._deadlines and self._deadlines[0] <= now:
            self._deadlines.popleft()
        return self._deadlines[0] - now if len(self._deadlines) >= WINDOW else 0.0
