"""The one interface to every algorithm: step, go back, seek and reset."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from mltui.engine.changes import Change, Schedule
from mltui.engine.history import Checkpoints, CurvePoint, Curves
from mltui.errors import InputError
from mltui.machines.algorithm import Algorithm, Reading, Stop
from mltui.machines.study import Study
from mltui.machines.working import Line

if TYPE_CHECKING:
    from mltui.why.explanation import Explanation
    from mltui.why.inquiry import Inquiry
    from mltui.why.listing import CodeLine

S = TypeVar("S")

MEMORY = 30_000_000
PIECE_SECONDS = 0.008
LAST_STEP = 2**63
# Every frame asks for these, so they are kept until the machine moves.
ABOUT_THE_STEP = ("stop", "working", "remark", "inquiry", "code")


class Machine(Generic[S]):
    """An algorithm and a place in its run.

    No algorithm has undo code: going back replays from a checkpoint. `memory` is the budget for
    those, in bytes. With `curves=False` nothing is recorded for plots, and long runs are faster.
    `changes` give live settings new values from some step onwards.
    """

    def __init__(
        self,
        algorithm: Algorithm[S],
        memory: int = MEMORY,
        curves: bool = True,
        changes: Iterable[Change] = (),
    ) -> None:
        self._schedule = Schedule(algorithm, changes)
        self._recording = curves
        self._index, self._state = 0, algorithm.start()
        self._checkpoints = Checkpoints(self._state, memory, algorithm.longest_replay)
        offered = algorithm.plotted(self._state) if curves and algorithm.curves else {}
        self._plotted = [name for name in algorithm.curves if offered.get(name) is not None]
        self._curves = Curves()
        self._curves.record(self._row(self._state))

    @property
    def algorithm(self) -> Algorithm[S]:
        """The algorithm with the settings that the next step will use."""
        return self._schedule.at(self._index)

    @property
    def last_algorithm(self) -> Algorithm[S]:
        """The algorithm with the settings that the step just taken used."""
        return self._schedule.at(max(self._index - 1, 0))

    @property
    def changes(self) -> tuple[Change, ...]:
        return self._schedule.changes

    @property
    def state(self) -> S:
        return self._state

    @property
    def index(self) -> int:
        """How many steps lead to `state`."""
        return self._index

    @cached_property
    def stop(self) -> Stop | None:
        """Why the run can go no further, or None if it can."""
        return self.algorithm.stopped(self._state)

    @property
    def readings(self) -> dict[str, Reading]:
        return self.algorithm.readings(self._state)

    @property
    def before(self) -> S:
        """The state one step ago; at step 0, the start."""
        return self.state_at(self._index - 1)

    @cached_property
    def working(self) -> list[Line]:
        """The arithmetic of the step that led here; at step 0, the problem."""
        if self._index == 0:
            return self.algorithm.introduce(self._state)
        return self.last_algorithm.explain(self.before, self._state)

    @cached_property
    def remark(self) -> str:
        """A sentence on the step that led here."""
        return self.last_algorithm.remark(self.before, self._state) if self._index else ""

    def study(self, name: str) -> Study:
        """One of the algorithm's tables of findings, at the present step."""
        if name not in self.algorithm.studies:
            offered = ", ".join(self.algorithm.studies) or "none"
            raise InputError(f'there is no study "{name}"; this machine has: {offered}', "study")
        return self.algorithm.studies[name](self.algorithm, self._state)

    def why(self, name: str) -> Explanation:
        """Where a number came from. The name is a reading's, or one that an explanation gave."""
        return self.inquiry.explain(name)

    @cached_property
    def inquiry(self) -> Inquiry:
        """The questions about the present step. Nothing is recorded until one is asked."""
        from mltui.why.inquiry import Inquiry  # these need numpy, and a Turing machine does not
        from mltui.why.past import Past

        past = Past(self._index, self.state_at, self._schedule.at)
        return Inquiry(past, lambda: self.working)

    @cached_property
    def code(self) -> list[CodeLine]:
        """The lines of source that ran the step that led here; at step 0, the first step."""
        from mltui.why.listing import code_of_step

        return code_of_step(self._index, self.state_at, self._schedule.at)

    def has_curve(self, name: str) -> bool:
        return name in self._plotted

    def step(self) -> S:
        """Take one step, unless the run has stopped."""
        return self.seek(self._index + 1)

    def back(self) -> S:
        """Go back one step, unless at the start."""
        return self.seek(self._index - 1)

    def reset(self) -> S:
        return self.seek(0)

    def seek(self, step: float) -> S:
        """Go to a step, or to the last if the run stops sooner."""
        for _ in self.seeking(step):
            pass
        return self._state

    def seeking(self, step: float) -> Iterator[int]:
        """`seek` in pieces of a few milliseconds. Yields the index, and may be abandoned."""
        for index, state in self._replay(step):
            if index != self._index:
                for name in ABOUT_THE_STEP:
                    vars(self).pop(name, None)
            self._index, self._state = index, state
            yield index

    def state_at(self, step: int) -> S:
        """The state at a step, without going there."""
        return deque(self._replay(step), maxlen=1)[0][1]

    def curve(self, name: str) -> tuple[list[float], list[float]]:
        """The steps so far and a reading at each, thinned in a long run but with its extremes."""
        place = self._plotted.index(name) + 1
        rows = [*self._curves.before(self._index), (self._index, *self._row(self._state))]
        return [row[0] for row in rows], [row[place] for row in rows]

    def revised(self, algorithm: Algorithm[S], changes: Iterable[Change] = ()) -> Machine[S]:
        """A machine for another run, which keeps all of this one's history that the two share.

        It is at the present step if that is shared. Otherwise it is earlier, and ready to seek.
        """
        new = Machine(algorithm, self._checkpoints.budget, self._recording, changes)
        shared = self._schedule.last_step_shared_with(new._schedule)
        if shared < 0 or new._plotted != self._plotted:
            return new
        last = int(min(shared, LAST_STEP))
        if self._plotted:
            new._curves = self._curves.up_to(last)
            last = min(last, new._curves.recorded - 1)
        new._checkpoints = self._checkpoints.up_to(last)
        if self._index <= last:
            new._index, new._state = self._index, self._state
        else:
            new._index, new._state = new._checkpoints.nearest(last)
        return new

    def _replay(self, step: float) -> Iterator[tuple[int, S]]:
        target = int(min(max(step, 0), LAST_STEP))
        self._checkpoints.expect(min(target, 2 * self.algorithm.short_run))
        index, state = self._checkpoints.nearest(target)
        if index < self._index <= target:
            index, state = self._index, self._state
        yield index, state
        piece = 1
        while index < target:
            # Closing in by halves leaves a trail of states, which makes stepping back instant.
            asked = min(piece, self._checkpoints.due - index, (target - index + 1) // 2)
            began = time.perf_counter()
            state, taken = self._advance(index, state, asked)
            if taken == 0:
                return
            if (spent := time.perf_counter() - began) > PIECE_SECONDS:
                piece = max(1, asked // 2)
            elif asked == piece and spent < PIECE_SECONDS / 2:
                piece *= 2
            index += taken
            self._checkpoints.keep(index, state)
            yield index, state

    def _advance(self, index: int, state: S, limit: int) -> tuple[S, int]:
        algorithm = self._schedule.at(index)
        limit = int(min(limit, self._schedule.steps_to_next_change(index)))
        recorded = self._curves.recorded - 1
        if not self._plotted:
            return algorithm.advance(state, limit)
        if index < recorded:
            return algorithm.advance(state, min(limit, recorded - index))
        for taken in range(limit):
            if algorithm.stopped(state):
                return state, taken
            state = algorithm.next(state)
            self._curves.record(self._row(state))
        return state, limit

    def _row(self, state: S) -> CurvePoint:
        readings: Any = self._schedule.first.plotted(state) if self._plotted else {}
        row = tuple(map(readings.get, self._plotted))
        return tuple(math.nan if each is None else each for each in row) if None in row else row
