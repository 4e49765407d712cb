"""Runs a step again, or the readings after it, on recorded arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from mltui.machines.algorithm import Algorithm
from mltui.machines.training import Learner, Training
from mltui.machines.working import Line
from mltui.maths.tape import Tensor
from mltui.why.arrays import Numpy, Recorded
from mltui.why.labeller import Assignment, Labeller
from mltui.why.record import Record
from mltui.why.source import Ran, Statement, is_algorithmic, watching
from mltui.why.stand_ins import (
    StatePath,
    is_numeric,
    numbers_in,
    numpy_replaced,
    stand_in,
    state_with,
)


def record_step(algorithm: Algorithm[Any], before: Any) -> Record:
    """The step from this state, or with None the making of the first state."""
    recorder = Recorder(algorithm)
    recorder.run(lambda it, state: it.start() if state is None else it.next(state), before)
    recorder.labeller().label_step()
    return recorder.record


def record_update(learner: Algorithm[Any], before: Any) -> Record:
    """The quick first part of a learner's step. Its ids are those that `record_step` gives."""

    def work(it: Learner, state: Training) -> dict[str, Any]:
        weights, carried, _ = it.update(state)
        return {"weights": weights, "last_loss": state.loss, "carried": carried}

    recorder = Recorder(learner)
    recorder.run(work, before)
    recorder.labeller().label_step()
    return recorder.record


def record_readings(algorithm: Algorithm[Any], state: Any) -> Record:
    recorder = Recorder(algorithm)
    recorder.run(lambda it, state: it.readings(state), state)
    recorder.labeller().label_readings({}, frozenset())
    return recorder.record


def record_stages(algorithm: Algorithm[Any], steps: int) -> Record:
    """A run whose steps are the stages of one calculation, from its start to its readings."""
    recorder = Recorder(algorithm)
    reached: dict[StatePath, Recorded] = {}

    def work(it: Algorithm[Any], state: Any) -> dict[str, Any]:
        for _ in range(steps):
            state = state_with(it.next(state), lambda _, each: recorder.ledger.recorded(each))
        reached.update(numbers_in(state))
        return it.readings(state)

    recorder.run(work, algorithm.start())
    start = frozenset(recorder.record.inputs)
    recorder.record.inputs.clear()  # no earlier step made them
    recorder.record.outputs = reached
    recorder.labeller().label_readings(reached, start)
    return recorder.record


def record_working(algorithm: Algorithm[Any], before: Any, after: Any) -> Record:
    """The writing of a step's working. The result has the ids of each part of each line."""

    def work(it: Algorithm[Any], states: dict[str, Any]) -> list[Line]:
        return it.introduce(states["after"]) if before is None else it.explain(*states.values())

    recorder = Recorder(algorithm)
    recorder.run(work, {"before": before, "after": after})
    recorder.record.result = recorder.labeller().label_working(recorder.record.result)
    return recorder.record


class Recorder:
    def __init__(self, algorithm: Algorithm[Any]) -> None:
        self.algorithm, self.record = algorithm, Record()
        self.ledger = self.record.ledger
        self._assignments: dict[tuple[FrameType, str, int | None], Assignment] = {}
        self._turns: dict[tuple[FrameType, Statement], int] = {}  # how often a loop's line has run

    def run(self, work: Callable[[Any, Any], Any], state: Any) -> None:
        """Do `work(algorithm, state)` with stand-ins for both, and watch."""
        algorithm, record, ledger = self.algorithm, self.record, self.ledger
        other, record.givens = stand_in(algorithm, ledger)
        if state is None and isinstance(algorithm, Learner):
            first_weights = ledger.write(algorithm.first_weights(), "input")
            vars(other)["first_weights"] = lambda: first_weights
        with (
            np.errstate(all="ignore"),
            numpy_replaced(Numpy(ledger), type(algorithm)),
            watching(partial(is_algorithmic, type(algorithm)), self._ran),
        ):
            record.result = work(other, state_with(state, self._take_in))
        record.outputs = {path: ledger.recorded(each) for path, each in numbers_in(record.result)}

    def labeller(self) -> Labeller:
        return Labeller(self.record, self.algorithm, list(self._assignments.values()))

    def _take_in(self, path: StatePath, value: Any) -> Recorded:
        recorded = self.ledger.write(value, "input")
        self.record.inputs[self.ledger.operations[-1]] = path
        return recorded

    def _ran(self, ran: Ran) -> None:
        statement, frame = ran.statement, ran.frame
        if not statement.targets:
            return
        variables, turn = frame.f_locals, None
        if statement.counter is not None:
            turn = self._turns[frame, statement] = self._turns.get((frame, statement), 0) + 1
            if type(variables.get(statement.counter)) is int:
                turn = variables[statement.counter]
        for name in statement.targets:
            value = self.ledger.recognised(variables.get(name))
            if statement.comment and is_numeric(value) and not isinstance(value, Recorded):
                fresh = self.ledger.write(value, "input")  # it has a name, but no history
                self.ledger.remember(value, fresh)
                value = fresh
            if isinstance(value, Recorded | Tensor | dict):
                # A variable that is assigned to twice is named for its last value.
                function = frame.f_code.co_name
                assignment = Assignment(name, value, statement, function, ran.depth, turn)
                earlier = self._assignments.get((frame, name, turn))
                if statement.comment or not (earlier and earlier.statement.comment):
                    self._assignments[frame, name, turn] = assignment
