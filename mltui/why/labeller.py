"""Gives the numbers of a record their names.

The first pick goes to the settings and the data, then to the parts of the new state, and then to
the variables of the source. A tensor's gradient is named after the tensor.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mltui.machines.algorithm import Algorithm
from mltui.machines.training import Learner
from mltui.machines.working import Equation, Line
from mltui.maths import optimisers
from mltui.maths.tape import Tensor, value_of
from mltui.why.arrays import Computation, Recorded
from mltui.why.labels import Label
from mltui.why.record import Record
from mltui.why.source import Statement
from mltui.why.stand_ins import StatePath

PART = "a part of a longer formula"
DEEPEST = 20  # a formula that is nested deeper than this is explained in parts


class Assignment(NamedTuple):
    """A value that a line of the source gave to a variable."""

    variable: str
    value: Any
    statement: Statement
    function: str
    depth: int  # how many calls deep
    turn: int | None  # of the loop that it is in


class Labeller:
    def __init__(
        self, record: Record, algorithm: Algorithm[Any], assignments: list[Assignment]
    ) -> None:
        self.record, self.ledger, self.labels = record, record.ledger, record.labels
        self.algorithm, self.assignments = algorithm, assignments
        self._symbols = algorithm.symbols()
        self._from_zero = {each.statement for each in assignments if each.turn == 0}  # of loops

    def label_step(self) -> None:
        """Label a step. What only the next working shows is marked as ahead."""
        ahead = self.algorithm.looks_ahead
        early = [array for path, array in self.record.outputs.items() if path and path[0] in ahead]
        settled = _ancestors(
            array for array in self.record.outputs.values() if not _among(array, early)
        )
        used = _ancestors(self.record.outputs.values())
        self.record.ahead = set(self.ledger.operations) - settled if ahead else set()
        self._label_givens()
        fields = {path[0]: array for path, array in self.record.outputs.items() if len(path) == 1}
        if isinstance(self.algorithm, Learner):
            self._label_weights(fields["weights"])
            if "gradient" in fields:
                self._label_gradients(fields["weights"], fields.pop("gradient"))
            del fields["weights"]
        for field, array in fields.items():
            if isinstance(field, str) and self._is_new(array):
                self._add(Label(self._symbol(field), array))
        self._label_variables(used if ahead else set(self.ledger.operations))

    def label_readings(
        self, stages: dict[StatePath, Recorded], start: frozenset[Computation]
    ) -> None:
        """Label the readings. `stages` has the state's numbers, if they were recorded too."""
        explained = [each for each in self.assignments if each.statement.comment]
        for path, array in stages.items():
            if name := self._symbols.get(".".join(map(str, path))):
                lines = [each for each in explained if each.value is array]
                meaning = "" if self._is_new(array) else "a value that was given"
                if lines and not array.origins <= start:
                    # Another function may take it up later, and describe its own use for it.
                    own = [each for each in lines if each.function == lines[0].function]
                    meaning = own[-1].statement.comment
                self._add(Label(name, array, meaning), even_if_named=True)
        self._label_givens()
        self._label_variables(set(self.ledger.operations))

    def label_working(self, lines: list[Line]) -> list[list[np.ndarray]]:
        """Label each equation's result as the working names it, and return the ids of them all."""
        self._label_givens()
        ids = [[self._label_result(line, part) for part in line.parts] for line in lines]
        # A gradient here need not be of the step's loss, so only an equation can name it.
        self.assignments = [each._replace(value=value_of(each.value)) for each in self.assignments]
        self._label_variables(set(self.ledger.operations))
        return ids

    def _label_result(self, line: Line, part: Equation | str) -> np.ndarray:
        if isinstance(part, str):
            return np.array([], int)
        array, name = self.ledger.recorded(part.result), part.why or part.name or line.label
        is_a_sum = " - " in name or " + " in name
        self._add(Label(f"({name})" if is_a_sum else name, array, part.meaning))
        return array.ids

    def _label_givens(self) -> None:
        self.labels.cover(frozenset(self.record.inputs))  # the step that made these named them
        for given, array in self.record.givens:
            self.labels.add(Label(self._symbol(given.name), array, given.meaning, given=given))

    def _label_weights(self, weights: Recorded) -> None:
        """The flat arrays of a learner go by the names of their parts, as W1[2,3] and b1[2]."""
        for name, part in self._parts(weights).items():
            meaning = "" if self.record.inputs else "a weight, as it starts"
            self._add(Label(name, part, meaning))
        self.labels.cover(weights.origins)

    def _label_gradients(self, weights: Recorded, gradient: Recorded) -> None:
        names = {part.ids.flat[0]: name for name, part in self._parts(weights).items()}
        for assignment in self.assignments:
            watched = assignment.value.values() if isinstance(assignment.value, dict) else ()
            for tensor in watched:
                if isinstance(tensor, Tensor) and isinstance(tensor.value, Recorded):
                    self._label_gradient(names.pop(tensor.value.ids.flat[0], ""), tensor)
        for name, part in self._parts(gradient).items():
            if self.record.label_of(part.ids.flat[0]) is None:  # it is not simply the tape's own
                self._add(Label(self._gradient_of(name), part, scope="used"))
        self.labels.cover(gradient.origins)

    def _label_gradient(self, name: str, tensor: Tensor, minor: bool = False) -> None:
        if name and isinstance(tensor.gradient, Recorded):
            meaning = f"how fast {self._symbol('loss')} grows as this entry of {name} grows"
            label = Label(self._gradient_of(name), tensor.gradient, meaning, minor=minor)
            self._add(label, even_if_named=True)

    def _label_variables(self, used: set[Computation]) -> None:
        """A caller's name for a value beats that of the function that it called."""
        found = [
            (assignment, label)
            for assignment in self.assignments
            for label in self._labels_for(assignment)
            if not used.isdisjoint(label.array.origins)
        ]
        for _, label in found:
            if not label.minor:
                self.labels.note(label)
        found.sort(key=lambda pair: (pair[1].minor, not self._is_ahead(pair[1]), pair[0].depth))
        for assignment, label in found:
            if self._add(label) and isinstance(assignment.value, Tensor):
                self._label_gradient(label.name, assignment.value, label.minor)
        self.record.breaks = set(_breaks(self.ledger.operations))
        for operation in self.ledger.operations:
            if operation in self.record.breaks and operation in used:
                name = "subtotal" if operation in self.record.ahead else "part"
                self._add(Label(name, self.ledger.whole(operation), PART, minor=True))

    def _labels_for(self, assignment: Assignment) -> Iterator[Label]:
        variable, value, statement, function, _, turn = assignment
        array, minor = value_of(value), not statement.comment
        if not isinstance(array, Recorded) or not array.ids.size:
            return
        name = variable if minor else self._symbol(variable)
        if turn is not None:
            name += str(turn + 1 if statement in self._from_zero else turn)
        label = Label(name, array, statement.comment, statement.code, function, minor)
        if statement.path == optimisers.__file__ and array.ndim:
            for weight, part in self._parts(array).items():
                yield label.renamed(f"{name}_{weight}", part)
        else:
            yield label

    def _add(self, label: Label, even_if_named: bool = False) -> bool:
        label.ahead = self._is_ahead(label)
        return self.labels.add(label, even_if_named)

    def _is_ahead(self, label: Label) -> bool:
        return not self.record.ahead.isdisjoint(label.array.origins)

    def _is_new(self, array: Recorded) -> bool:
        return any(operation.kind != "input" for operation in array.origins)

    def _parts(self, flat: Recorded) -> dict[str, Recorded]:
        assert isinstance(self.algorithm, Learner)
        return dict(self.algorithm.named_weights(flat))

    def _symbol(self, variable: str) -> str:
        """A variable's name as the working writes it: y_hat is ŷ, and gradient_w is ∂L/∂w."""
        if variable.startswith("gradient_"):
            return self._gradient_of(self._symbol(variable.removeprefix("gradient_")))
        return self._symbols.get(variable, variable)

    def _gradient_of(self, name: str) -> str:
        return f"∂{self._symbol('loss')}/∂{name}"


def _among(array: Recorded, arrays: list[Recorded]) -> bool:
    return any(array.origins == other.origins for other in arrays)


def _ancestors(arrays: Iterable[Recorded]) -> set[Computation]:
    found: set[Computation] = set()
    waiting = [operation for array in arrays for operation in array.origins]
    while waiting:
        if (operation := waiting.pop()) not in found:
            found.add(operation)
            waiting += operation.origins
    return found


def _breaks(operations: list[Computation]) -> Iterator[Computation]:
    """Where a formula may have to stop although the source has no name there."""
    depths: dict[Computation, int] = {}
    for operation in operations:
        depths[operation] = 1 + max(map(depths.__getitem__, operation.origins), default=0)
        if operation.terms > 1 or depths[operation] % DEEPEST == 0:
            yield operation
