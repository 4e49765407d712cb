"""The numbers of a run so far. One that came in with a state leads to the step that made it."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mltui.machines.algorithm import Algorithm
from mltui.machines.training import Learner
from mltui.why import expressions, recorder
from mltui.why.expressions import Derivation
from mltui.why.labeller import DEEPEST
from mltui.why.labels import Label, key_of
from mltui.why.record import Record
from mltui.why.stand_ins import StatePath, is_numeric, parts_of

NOW, WORKING = -1, -2  # in place of a step, for the records of the readings and of the working
RECORDS_KEPT = 6

Shelf = tuple[int, bool]  # a record, and whether to take the labels that are ahead or the others


class Figure(NamedTuple):
    step: int  # the step whose record holds it
    id: int


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Nearly all that a recording makes is kept, so a search for garbage would only slow it."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


class Past:
    """A run as it stands at one step. Each step up to it is recorded when it is first needed."""

    def __init__(
        self,
        step: int,
        state_at: Callable[[int], Any],
        algorithm_at: Callable[[int], Algorithm[Any]],
    ) -> None:
        """`algorithm_at(n)` has the settings that the step after step n uses."""
        self.step, self._state_at, self.algorithm_at = step, state_at, algorithm_at
        self.algorithm = algorithm_at(step)
        self.in_stages = self.algorithm.fills_in  # one calculation, so one record and no steps
        self.twins: dict[int, Figure] = {}  # numbers of the working's record that the step has too
        # Most of a learner's step is measuring the loss for the next one, and that can wait.
        learns = isinstance(self.algorithm, Learner)
        self._can_wait = learns and "loss" in self.algorithm.looks_ahead
        self._wanted_whole = {0}
        self._recorded = lru_cache(RECORDS_KEPT)(self._record)

    def record(self, step: int, ahead: bool = False) -> Record:
        """What a step does for the next working is left out, until `ahead` has asked for it."""
        if ahead and step > 0:
            self._wanted_whole.add(step)
        return self._recorded(step, step in self._wanted_whole or not self._can_wait)

    @_without_collecting()
    def _record(self, step: int, whole: bool) -> Record:
        if step == NOW:
            algorithm, state = self.algorithm, self._state_at(self.step)
            _ = self.readings  # whatever these cache is then there for the record to copy
            if self.in_stages:
                return recorder.record_stages(algorithm, self.step)
            return recorder.record_readings(algorithm, state)
        if step == WORKING:
            before = self._state_at(self.step - 1) if self.step else None
            algorithm = self.algorithm_at(max(self.step - 1, 0))
            return recorder.record_working(algorithm, before, self._state_at(self.step))
        before = self._state_at(step - 1) if step else None
        algorithm = self.algorithm_at(max(step - 1, 0))
        if whole:
            return recorder.record_step(algorithm, before)
        return recorder.record_update(algorithm, before)

    @property
    def in_the_step(self) -> list[Shelf]:
        """Where the values that the present working is about have their labels."""
        if self.in_stages:
            return [(NOW, False)]
        return [(self.step, False), (max(self.step - 1, 0), True)]

    @cached_property
    def readings(self) -> dict[str, Any]:
        return self.algorithm.readings(self._state_at(self.step))

    def kept_in_the_state(self, reading: Any) -> Figure | None:
        """A reading that is the very number that a step left needs no record of the readings."""
        fields = {} if self.in_stages else parts_of(self._state_at(self.step))
        for name, value in fields.items():
            if value is reading and is_numeric(value):
                return self._made_by(self.step, (name,), 0)
        return None

    def value_of(self, number: Figure) -> float:
        return self.record(number.step).ledger.value_of(number.id)

    def expression(self, number: Figure, depth: int = 0, in_sum: bool = False) -> Derivation:
        """A number's formula, written out as far as the numbers that have names."""
        number = self.origin(number)
        record = self.record(number.step)
        operation = record.ledger.operation_of(number.id)
        place = number.id - operation.first
        value = float(operation.values.item(place))
        if depth and (found := record.labels.of(operation, number.id)):
            too_much = (in_sum and operation.terms > 1) or depth > DEEPEST
            if (too_much and operation in record.breaks) or not found[0].minor:
                return Derivation(value, source=number)
        if operation.kind != "worked":
            return Derivation(value)
        in_sum = in_sum or operation.terms > 1
        operands = [
            [
                self.expression(Figure(number.step, id), depth + 1, in_sum)
                for id in ids.ravel().tolist()
            ]
            for ids in operation.operands_of(place)
        ]
        if not operation.gather:
            return expressions.combined(operation.combine, [one for [one] in operands], value)
        terms = operands[0]
        if operation.combine:
            pairs = zip(*operands, strict=True)
            terms = [expressions.combined("multiply", (a, b), a.value * b.value) for a, b in pairs]
        return expressions.gathered(operation.gather, terms, value)

    def meant(self, number: Figure) -> Figure:
        """A reading that only repeats a named value is that value."""
        number = self.origin(number)
        is_reading = number.step == NOW and not self.in_stages
        if self.label(number) and not is_reading:
            return number
        return self.expression(number).source or number

    def origin(self, number: Figure) -> Figure:
        """A number that came in with the state is the one that an earlier step put there."""
        if number.step == WORKING:
            number = self._outside_the_working(number)
        while number.step != WORKING:
            record = self.record(number.step)
            operation = record.ledger.operation_of(number.id)
            if operation not in record.inputs:
                break
            earlier = self.step if number.step == NOW else number.step - 1
            number = self._made_by(earlier, record.inputs[operation], number.id - operation.first)
        return number

    def _outside_the_working(self, number: Figure) -> Figure:
        """The same number in the step's own record, if it is there."""
        record, home = self.record(WORKING), NOW if self.in_stages else self.step
        operation = record.ledger.operation_of(number.id)
        if operation in record.inputs:
            state, *path = record.inputs[operation]
            step = home - 1 if state == "before" and not self.in_stages else home
            return self._made_by(step, tuple(path), number.id - operation.first)
        if (label := self.label(number)) and label.given:
            return Figure(home, number.id)  # every record starts with these, in the same order
        return self.twins.get(number.id, number)

    def _made_by(self, step: int, path: StatePath, place: int) -> Figure:
        record = self.record(step, ahead=path not in self.record(step).outputs)
        return Figure(step, record.outputs[path].ids.item(place))

    def appearances(self, number: Figure) -> Iterator[Figure]:
        """A number in its own record, and in the others that had it to work with."""
        record, found = self.record(number.step, number.step < self.step), self.found(number)
        if found and found[0].given:
            label, place = found
            for step in [NOW] if self.in_stages else range(self.step + 1)[-2:]:
                if same := self.record(step).labels.by_key.get(key_of(label.name)):
                    yield Figure(step, same.array.ids.item(place))
            return
        yield number
        if 0 <= number.step < self.step:
            for operation, path in self.record(number.step + 1).inputs.items():
                for place in np.flatnonzero(record.outputs[path].ids == number.id).tolist():
                    yield Figure(number.step + 1, operation.first + place)

    def found(self, number: Figure) -> tuple[Label, int] | None:
        """A number's label, and its flat place there."""
        return self.record(number.step).label_of(number.id)

    def label(self, number: Figure) -> Label | None:
        """The label of a named value."""
        found = self.found(number)
        return found[0] if found and not found[0].minor else None

    def stamp(self, number: Figure) -> int:
        """The step whose working shows a number."""
        found = self.found(number)
        return number.step + 1 if found and found[0].ahead else number.step

    def meaning(self, number: Figure) -> str:
        label, place = self.found(number) or (None, 0)
        if label and label.given:
            return label.given.meaning_at(place)
        if label and label.meaning:
            return label.meaning
        note = self._note(number, last=True)
        return note.meaning if note else ""

    def code(self, number: Figure) -> str:
        note = self._note(number, last=False)
        worked = self.record(number.step).ledger.operation_of(number.id).kind == "worked"
        return note.code if note and worked else ""

    def _note(self, number: Figure, last: bool) -> Label | None:
        record = self.record(number.step)
        return record.labels.note_on(record.ledger.operation_of(number.id), number.id, last)
