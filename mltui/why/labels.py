"""Names for the numbers of one step.

A variable with a comment at the end of its line is a named value, which explanations stop at. Any
other is written into the formulas that use it, unless that would put a sum inside a sum.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from mltui.glyphs import in_ascii
from mltui.machines.algorithm import Given
from mltui.why.arrays import Computation, Recorded


@dataclass(eq=False)
class Label:
    """A name for an array, and what one of its entries means."""

    name: str
    array: Recorded
    meaning: str = ""
    code: str = ""  # the line that made it
    scope: str = ""  # the function of that line, which tells two uses of one name apart
    minor: bool = False  # it has no comment, so formulas see through it
    ahead: bool = False  # it belongs to the working of the step after the one that made it
    given: Given | None = None

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """Without any axis of length 1: with one feature, x[3] and not x[3,1]."""
        return tuple(length for length in self.array.ids.shape if length != 1)

    def entry(self, place: int) -> str:
        """The name of the entry at a flat place, counting from 1."""
        index = []
        for length in reversed(self.shape):
            place, along = divmod(place, length)
            index.append(str(along + 1))
        return f"{self.name}[{','.join(reversed(index))}]" if index else self.name

    def renamed(self, name: str, array: Recorded) -> Label:
        return replace(self, name=name, array=array)


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A name as it can be typed anywhere: ∂L/∂w is dL/dw, and ŷ is yhat or y_hat."""
    spelled = name if name.isascii() else "".join(map(in_ascii, name))
    return re.sub(r"\s|_(?=hat)", "", spelled)


class Labels:
    """The labels of a step. Those added first have the first pick of names and of numbers."""

    def __init__(self) -> None:
        self.by_key: dict[str, Label] = {}
        self.commented: list[Label] = []  # the source's variables, whether or not they gave a name
        self._on: dict[Computation, list[Label]] = defaultdict(list)
        self._notes: dict[Computation, list[Label]] = defaultdict(list)
        self._covered: set[Computation] = set()  # every number of these has a name
        self._repeats: Counter[str] = Counter()
        self._places: dict[tuple[Label, Computation], np.ndarray] = {}

    def add(self, label: Label, even_if_named: bool = False) -> bool:
        """Take a label, unless all its numbers have names. It is renamed if its name is taken."""
        origins = label.array.origins
        if origins <= self._covered and not even_if_named:
            return False
        rival = self.by_key.get(key_of(label.name))
        if rival and label.scope not in ("", rival.scope):
            label.name = f"{label.scope}.{label.name}"
        name = label.name
        while key_of(label.name) in self.by_key:
            self._repeats[name] += 1
            label.name = f"{name}_{self._repeats[name] + 1}"
        self.by_key[key_of(label.name)] = label
        for operation in origins:
            self._on[operation].append(label)
        if label.array.ids.size == sum(operation.values.size for operation in origins):
            self.cover(origins)
        return True

    def cover(self, operations: frozenset[Computation]) -> None:
        self._covered |= operations

    def note(self, label: Label) -> None:
        """Keep a comment, for numbers that have a better name but no meaning of their own."""
        self.commented.append(label)
        for operation in label.array.origins:
            self._notes[operation].append(label)

    def of(self, operation: Computation, id: int) -> tuple[Label, int] | None:
        """The label that names a number, and its flat place in that label's array."""
        for label in self._on.get(operation, ()):
            if (place := self.places(label, operation).item(id - operation.first)) >= 0:
                return label, place
        return None

    def note_on(self, operation: Computation, id: int, last: bool) -> Label | None:
        """The first comment on a number, which made it, or the last, which used it."""
        notes = self._notes.get(operation, [])
        for label in reversed(notes) if last else notes:
            if self.places(label, operation).item(id - operation.first) >= 0:
                return label
        return None

    def named(self, operation: Computation) -> np.ndarray:
        """For each of an operation's numbers, whether it is a named value."""
        named = np.zeros(operation.values.size, bool)
        for label in self._on.get(operation, ()):
            if not label.minor:
                named |= self.places(label, operation) >= 0
        return named

    def places(self, label: Label, operation: Computation) -> np.ndarray:
        """Where each of an operation's numbers is in a label's array, or -1 if it is not there."""
        if (label, operation) not in self._places:
            ids = label.array.ids.ravel()
            inside = np.flatnonzero(operation.holds(ids))[::-1]  # of repeats, the first counts
            places = np.full(operation.values.size, -1)
            places[ids[inside] - operation.first] = inside
            self._places[label, operation] = places
        return self._places[label, operation]
