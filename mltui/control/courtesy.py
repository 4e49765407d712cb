"""Long work gives way when the server is busy, so that everyone's keys stay quick.

Each student is a process, and none knows of the others. But each can see how much longer a piece
of its own work took on the clock than on the processor. That stretch is much the same for them
all, and so is the share of a core that each then allows itself. Rests alone would let pieces bunch
up by chance, so a piece also waits while there is a queue for the cores.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path

SAMPLE = 0.008  # seconds of work over which the stretch is measured
TRUST = 0.2  # how far one sample moves the estimate
NOISE, WORST = 1.15, 4.0  # a quiet server shows this much stretch, and more than this says no more
STEEPNESS = 6  # with this, sixty students settle where work takes about twice its time
LEAST_SHARE = 0.04  # more than each of sixty can have, so that an unlucky estimate starves nobody
HARDLY_SLOWED = 0.8  # with this share, whatever is queueing has been made nice, and can wait
GRACE = 0.5  # seconds of work that a job may do at full speed, since someone is waiting for it
STAMPEDE = 8  # a queue this long ends that grace: a whole class has set off together
LONGEST_REST = 2.0
BACK_OFF = 0.1  # seconds until the next look at a queue

Clock = Callable[[], float]


def queue_for_cores() -> int:
    """How many programs are ready to run at this instant, and have no core. Only Linux says."""
    try:
        ready, _ = Path("/proc/loadavg").read_bytes().split()[3].split(b"/")
    except OSError:
        return 0
    return int(ready) - (os.cpu_count() or 1)


class Turn:
    """Puts work off while too many are queueing for the cores, but never for long."""

    def __init__(self, most_queueing: int, patience: float, clock: Clock = time.monotonic) -> None:
        self._most_queueing, self._patience, self._clock = most_queueing, patience, clock
        self._since: float | None = None

    @property
    def waiting(self) -> bool:
        return self._since is not None

    def has_come(self) -> bool:
        since = self._clock() if self._since is None else self._since
        waits = self._clock() - since < self._patience and queue_for_cores() > self._most_queueing
        self._since = since if waits else None
        return not waits


class Courtesy:
    def __init__(self, clock: Clock = time.monotonic, cpu: Clock = time.thread_time) -> None:
        self._clock, self._cpu = clock, cpu
        self._turn = Turn(most_queueing=2, patience=LONGEST_REST, clock=clock)
        self._stretch = 1.0
        self._sample_clock = self._sample_cpu = 0.0
        self._began = self._paid = clock(), cpu()
        self._job_cpu = 0.0

    @property
    def share(self) -> float:
        """The part of one core that long work may use."""
        if self._job_cpu < GRACE:
            return 1.0
        return min(max(float((NOISE / self._stretch) ** STEEPNESS), LEAST_SHARE), 1.0)

    @property
    def busy(self) -> bool:
        """Whether the server is why the work is slow."""
        return self.share < 0.4

    def new_job(self) -> None:
        self._job_cpu, self._paid = 0.0, (self._clock(), self._cpu())

    def begin_piece(self) -> bool:
        """Returns False if the piece should be put off for now."""
        self._began = self._clock(), self._cpu()
        return self.share > HARDLY_SLOWED or self._turn.has_come()

    def end_piece(self) -> float:
        """Returns the seconds to rest. Drawing done since the last piece is paid for too."""
        now, cpu = self._clock(), self._cpu()
        self._measure(now - self._began[0], cpu - self._began[1])
        since, used = self._paid[0], cpu - self._paid[1]
        self._job_cpu += used
        if self._job_cpu < GRACE and queue_for_cores() > STAMPEDE:
            self._job_cpu = GRACE
        rest = min(since + used / self.share - now, LONGEST_REST) if self.share < 1 else 0.0
        rest = max(rest, 0.0)
        self._paid = now + rest, cpu
        return rest

    def _measure(self, on_clock: float, on_cpu: float) -> None:
        self._sample_clock += on_clock
        self._sample_cpu += on_cpu
        if self._sample_cpu >= SAMPLE:
            stretch = min(self._sample_clock / self._sample_cpu, WORST)
            self._stretch += TRUST * (stretch - self._stretch)
            self._sample_clock = self._sample_cpu = 0.0
