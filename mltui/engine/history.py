"""What a machine remembers of its past: states to replay from, and curves to plot."""

from __future__ import annotations

import copy
import math
import pickle
from bisect import bisect_left
from typing import Generic, TypeVar

S = TypeVar("S")
CurvePoint = tuple[float, ...]  # a step, then the readings recorded at it


class Checkpoints(Generic[S]):
    """Evenly spaced states and a few recent ones, within a budget in bytes.

    It keeps up to MOST, or as many more as the budget allows if that holds them `widest` apart.
    """

    MOST, MOST_RECENT = 128, 64
    FEWEST_RECENT = 3  # the working needs the step before, and the code view the one before that

    def __init__(self, start: S, budget: int, widest: int) -> None:
        self.budget, self._widest = budget, widest
        self.spacing = widest or 1
        while self.spacing % 2 == 0:  # thinning doubles it, and must come to `widest` exactly
            self.spacing //= 2
        self._spaced = [start]
        self._recent: dict[int, S] = {}
        self._largest = len(pickle.dumps(start))

    def __len__(self) -> int:
        return len(self._spaced) + len(self._recent)

    @property
    def due(self) -> int:
        """The step of the next checkpoint, which a run must not jump over."""
        return len(self._spaced) * self.spacing

    @property
    def _most(self) -> float:
        return math.inf if 0 < self._widest <= self.spacing else self.MOST

    def keep(self, step: int, state: S) -> None:
        if step == self.due:
            self._spaced.append(state)
            # Weighing a small state costs more than a step, so small ones are weighed less often.
            if self._largest > 4096 or len(self._spaced) % 8 == 0:
                self._largest = max(self._largest, len(pickle.dumps(state)))
        self._recent.pop(step, None)
        self._recent[step] = state
        room = self.budget // self._largest
        room_for_recent = min(room // 10, self.MOST_RECENT)
        while len(self._spaced) > max(2, min(room - room_for_recent, self._most)):
            self._thin()
        while len(self._recent) > max(self.FEWEST_RECENT, room_for_recent):
            del self._recent[next(iter(self._recent))]

    def expect(self, step: int) -> None:
        """Skip the close checkpoints that a run to this step would only thin out again."""
        while self.spacing * self._most < step:
            self._thin()

    def up_to(self, step: int) -> Checkpoints[S]:
        """A copy without the states that come after this step."""
        kept = copy.copy(self)
        kept._spaced = self._spaced[: step // self.spacing + 1]
        kept._recent = {n: state for n, state in self._recent.items() if n <= step}
        return kept

    def _thin(self) -> None:
        self._spaced = self._spaced[::2]
        self.spacing *= 2

    def nearest(self, step: int) -> tuple[int, S]:
        """The latest known state that is not after this step."""
        place = min(step // self.spacing, len(self._spaced) - 1)
        known = (
            step if step in self._recent else max((n for n in self._recent if n < step), default=0)
        )
        if known > place * self.spacing:
            return known, self._recent[known]
        return place * self.spacing, self._spaced[place]


class Curves:
    """Readings over the whole run, in memory that grows only with the log of its length.

    The early steps are all kept. Later ones share buckets, each of which keeps the rows where a
    reading was lowest and highest: sampling instead would draw 6, -2, 6, -2 as a flat line.
    """

    DETAIL = 9  # a bucket is at most one part in 2**8 of the run so far

    def __init__(self) -> None:
        self.recorded = 0
        self._rows: list[CurvePoint] = []
        self._bucket: list[CurvePoint] = []
        self._bucket_end = 1

    def record(self, readings: CurvePoint) -> None:
        """Add the readings of the next step."""
        self._bucket.append((self.recorded, *readings))
        self.recorded += 1
        full = self.recorded == self._bucket_end
        # Up to four rows are hardly more than their extremes, and quicker to keep whole.
        if len(self._bucket) > (4 if full else 256):
            self._bucket = self._extremes(self._bucket)
        if full:
            self._rows += self._bucket
            self._bucket, self._bucket_end = [], self.recorded + self._width(self.recorded)

    @staticmethod
    def _extremes(rows: list[CurvePoint]) -> list[CurvePoint]:
        _, *readings = zip(*rows, strict=True)
        places = {each.index(pick(each)) for each in readings for pick in (min, max)}
        return [rows[place] for place in sorted(places)]

    def before(self, step: int) -> list[CurvePoint]:
        """The rows of the buckets that were complete when the run first reached this step."""
        end = step - step % self._width(step)
        return self._rows[: bisect_left(self._rows, (end,))]

    def up_to(self, step: int) -> Curves:
        """A copy with nothing from after this step. It may end sooner, where a bucket does."""
        kept = copy.copy(self)
        kept._rows, kept._bucket = list(self._rows), list(self._bucket)
        if step + 1 < self.recorded:
            kept._rows, kept._bucket = self.before(step + 1), []
            kept.recorded = step + 1 - (step + 1) % self._width(step + 1)
            kept._bucket_end = kept.recorded + self._width(kept.recorded)
        return kept

    def _width(self, step: int) -> int:
        return 1 << max(0, step.bit_length() - self.DETAIL)
