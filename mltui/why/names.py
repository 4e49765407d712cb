"""From a number to its name, and back.

A name is such as e[3], which is the e in the working of the step that led here. e[3]@5 is the one
in the working of step 5. A reading is of the present state, and whatever only the readings work
out is marked @now. What only the working works out is marked @working, if its name is taken.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from mltui.errors import InputError
from mltui.text import clip, listing
from mltui.why.arrays import Recorded
from mltui.why.labels import Label, key_of
from mltui.why.past import NOW, WORKING, Figure, Past, Shelf
from mltui.why.stand_ins import is_numeric

MOST_LISTED = 10_000  # entries of an array that is asked for whole
NAME = re.compile(r"(.+?)(?:\[(\d{1,9}(?:,\d{1,9})*)\])?(?:@(\d{1,18}|now|working))?")

Found = tuple[str, Figure | list[tuple[str, Figure]]]  # a name, and its number or its entries


class Names:
    def __init__(self, past: Past) -> None:
        self.past, self.step = past, past.step
        self.knows_working = False  # its record is searched only once it has been matched
        self._suffixes: dict[tuple[int, str], str] = {}

    @cached_property
    def _readings(self) -> dict[str, str]:
        """The name of each reading, by the way that it is typed."""
        return {key_of(name): name for name in self.past.readings}

    def name_of(self, number: Figure) -> str:
        found = self.past.found(number)
        assert found, "a formula stops only at numbers that have a label"
        label, place = found
        if (number.step, label.name) not in self._suffixes:
            self._suffixes[number.step, label.name] = self._suffix(number, label, place)
        return label.entry(place) + self._suffixes[number.step, label.name]

    def _suffix(self, number: Figure, label: Label, place: int) -> str:
        """Which step a name is of, unless it means this number without saying."""
        stamp = self.past.stamp(number)
        suffix = {NOW: "@now", WORKING: "@working"}.get(stamp, f"@{stamp}")
        if label.given:
            used = self.past.algorithm_at(self.step if stamp == NOW else max(stamp - 1, 0))
            changed = label.given.live and used is not self.past.algorithm_at(max(self.step - 1, 0))
            if key_of(label.name) not in self._readings:
                return suffix if changed else ""
        elif stamp == self.step and key_of(label.name) not in self._readings:
            return ""
        elif stamp not in (self.step, max(self.step, 1), WORKING) and not self.past.in_stages:
            return suffix
        try:
            _, plain = self.find(label.entry(place))
        except InputError:
            return suffix
        return "" if not isinstance(plain, list) and self.past.meant(plain) == number else suffix

    def find(self, text: str) -> Found:
        """A name as it is properly written, and its number. A whole array has a list of them."""
        if not self.past.algorithm.does_arithmetic:
            raise InputError("this machine does no arithmetic, so it has no number to open")
        parts = NAME.fullmatch(key_of(text))
        if not parts:
            raise InputError(self._unknown(text))
        key, listed, when = parts.groups()
        index = [int(each) for each in listed.split(",")] if listed else []
        column = re.fullmatch(r"(.+)_(\d{1,9})", key)  # w_2, as the heading of a trace has it
        if not when and key in self._readings:
            return self._reading(self._readings[key], index)
        if (
            not when
            and not index
            and column
            and isinstance(self.past.readings.get(column[1]), list)
        ):
            return self._reading(column[1], [int(column[2])])
        shelves, suffix = self._shelves(when), f"@{when}" if when else ""
        for step, label in self.labels(shelves, key):
            return self.entry(step, label, index, suffix)
        for step, label in self.labels(shelves, f"{key}[{listed}]"):  # the working names one entry
            return self.entry(step, label, [], suffix)
        raise InputError(self._unknown(text, when))

    def _shelves(self, when: str | None) -> list[Shelf]:
        """Where to look for a name, best first."""
        working = [(WORKING, False)] if self.knows_working else []
        if when == "working":
            return working
        if when == "now" or self.past.in_stages:
            return [(NOW, False)] if when else [(NOW, False), *working]
        if when:
            shelves = [(int(when), False), (int(when) - 1, True)]
            return [(step, ahead) for step, ahead in shelves if 0 <= step <= self.step]
        return [*self.past.in_the_step, (self.step, True), (NOW, False), *working]

    def labels(self, shelves: list[Shelf], key: str = "") -> Iterator[tuple[int, Label]]:
        """The labels with this key, or else all, each with the step whose record has it."""
        for step, ahead in shelves:
            labels = self.past.record(step, ahead).labels.by_key
            for label in [labels.get(key)] if key else labels.values():
                if label and label.ahead == ahead:
                    yield step, label

    def entry(self, step: int, label: Label, index: list[int], suffix: str = "") -> Found:
        """The entry of a label at an index from 1. A short index gives all that it leaves open."""
        ids = label.array.ids
        places = np.arange(ids.size).reshape(ids.shape if len(index) == ids.ndim else label.shape)
        beyond = any(not 1 <= n <= size for n, size in zip(index, places.shape, strict=False))
        if beyond or len(index) > places.ndim:
            if not label.shape:
                raise InputError(f"{label.name} is a single number, with no entries")
            raise InputError(f"the entries go from {label.entry(0)} to {label.entry(ids.size - 1)}")
        chosen = places[tuple(n - 1 for n in index)].ravel().tolist()
        if len(chosen) > MOST_LISTED:
            example = label.entry(chosen[0]) + suffix
            raise InputError(f"that is {len(chosen):,} numbers; ask for one, such as {example}")
        entries = [(label.entry(each) + suffix, Figure(step, ids.item(each))) for each in chosen]
        written = label.name + (str(index).replace(" ", "") if index else "") + suffix
        return entries[0] if len(entries) == 1 else (written, entries)

    def _reading(self, name: str, index: list[int]) -> Found:
        if isinstance(reading := self.past.readings[name], str):
            raise InputError(f"{name} is text, and only a number can be opened")
        if not index and (kept := self.past.kept_in_the_state(reading)):
            return name, kept
        record = self.past.record(NOW)
        entries = dict(_entries(record.result[name], ()))
        if not entries:
            raise InputError(f"{name} has no value at step {self.step:,}")
        if len(index) == 1 and not self.past.in_stages:  # a matrix of one row, or of one column
            last = max(entries)
            if len(last) == 2 and 1 in last:
                index = [1, *index] if last[0] == 1 else [*index, 1]
        alone = len(entries) == 1 and isinstance(reading, list) and len(reading) == 1  # w, not w[1]

        def written(at: tuple[int, ...]) -> str:
            return f"{name}[{','.join(map(str, at))}]" if at and not alone else name

        chosen = [
            (written(at), Figure(NOW, record.ledger.recorded(value).ids.item()))
            for at, value in entries.items()
            if at[: len(index)] == tuple(index)
        ]
        if not chosen:
            raise InputError(
                f"at step {self.step:,} there is only {listing(map(written, entries))}"
            )
        single = alone or tuple(index) in entries
        return chosen[0] if single else (written(tuple(index)), chosen)

    def _unknown(self, text: str, when: str | None = None) -> str:
        if when and when.isdigit() and int(when) > self.step:
            return f'"{clip(text, 40)}" is of a later step; the run is at step {self.step:,}'
        readings = {} if when else self.past.readings
        names = [name for name in readings if not isinstance(readings[name], str)]
        names += [label.name for _, label in self.labels(self._shelves(when)) if not label.minor]
        spellings = {key_of(name): name for name in names}
        near = difflib.get_close_matches(key_of(text)[:40].partition("[")[0], spellings, 3)
        offered = listing(dict.fromkeys([spellings[key] for key in near] + names), 24)
        missing = f'there is no number called "{clip(text, 40)}"'
        return f"{missing}; there is {offered}" if offered else missing


def _entries(reading: Any, at: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Each number of a reading, with its index from 1."""
    if isinstance(reading, list | tuple) or (isinstance(reading, Recorded) and reading.ndim):
        for place, each in enumerate(reading, 1):
            yield from _entries(each, (*at, place))
    elif is_numeric(reading) or isinstance(reading, int):
        yield at, reading
