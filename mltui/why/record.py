"""What is kept of one recorded step, and the searches that can be made in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mltui.machines.algorithm import Given
from mltui.why.arrays import Computation, Ledger, Recorded
from mltui.why.labels import Label, Labels
from mltui.why.stand_ins import StatePath


@dataclass
class Record:
    """What an algorithm did to a state. Each number is known by its id."""

    ledger: Ledger = field(default_factory=Ledger)
    labels: Labels = field(default_factory=Labels)
    givens: list[tuple[Given, Recorded]] = field(default_factory=list)  # settings and data
    inputs: dict[Computation, StatePath] = field(default_factory=dict)  # what the state brought
    result: Any = None  # the new state, the readings or the working
    outputs: dict[StatePath, Recorded] = field(default_factory=dict)  # the numbers in that
    ahead: set[Computation] = field(default_factory=set)  # those that the next working shows
    breaks: set[Computation] = field(default_factory=set)  # where a long formula may be cut

    def label_of(self, id: int) -> tuple[Label, int] | None:
        return self.labels.of(self.ledger.operation_of(id), id)

    def weight_at(self, place: int) -> int:
        """The id of a weight after the step, by its place in the flat array of them all."""
        return self.outputs["weights",].ids.item(place)

    def used_by(self, id: int, ahead_too: bool) -> list[int]:
        """The named values whose formulas hold this number."""
        start = self.ledger.operation_of(id)
        reached, users = {start: np.array([id])}, []
        for operation in self.ledger.operations:
            touched = [reached[each] for each in operation.origins if each in reached]
            if touched and (ahead_too or operation not in self.ahead):
                uses = self._uses(operation, np.concatenate(touched)).ravel()
                named = self.labels.named(operation)
                users += (operation.first + np.flatnonzero(uses & named)).tolist()
                if (uses & ~named).any():
                    reached[operation] = operation.first + np.flatnonzero(uses & ~named)
        return users

    def _uses(self, operation: Computation, ids: np.ndarray) -> np.ndarray:
        """Which of an operation's results use any of these numbers. Times 0 is no use."""
        uses = np.zeros(operation.values.shape, bool)
        constants = [each for each in operation.origins if each.kind == "constant"]
        for operand, other in zip(operation.operands, operation.operands[::-1], strict=True):
            hits = operand == ids[0] if ids.size == 1 else np.isin(operand, ids)
            if not hits.any():
                continue
            for constant in constants if operation.combine == "multiply" else ():
                if constant.holds(other).all():
                    hits = hits & (constant.values.ravel()[other - constant.first] != 0)
            uses |= hits.any(axis=-1) if operation.gather else hits
        return uses

    def rows_behind(self, id: int) -> set[int]:
        """The rows of the data that a number was worked out from, in this step."""
        with_rows = [(given, array) for given, array in self.givens if given.rows is not None]
        start, wanted = self.ledger.operation_of(id), np.zeros(self.ledger.size, bool)
        wanted[id] = True
        for operation in reversed(self.ledger.operations) if with_rows else ():
            own = np.flatnonzero(wanted[operation.first :][: operation.values.size])
            if own.size and (operation in self.ahead) == (start in self.ahead):
                for ids in operation.operands_of(own):
                    wanted[ids] = True
        rows: set[int] = set()
        for given, array in with_rows:
            found = wanted[array.ids].reshape(len(array), -1).any(axis=1)
            rows.update(np.asarray(given.rows)[found].tolist())
        return rows
