"""The transition table that every state machine format is read into."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Transition:
    """An arrow from `state` to `next`.

    `reads` holds what it consumes, in order, each as the set of events allowed there: nothing
    for a free move, one set for an event or a range, and several for a string.
    """

    state: str
    label: str
    next: str
    reads: tuple[frozenset[str], ...]

    def __str__(self) -> str:
        return f"{self.state} → {self.next}"


@dataclass(frozen=True)
class Automaton:
    """A state machine, deterministic or not."""

    states: tuple[str, ...]  # in the order to draw them
    transitions: tuple[Transition, ...]
    start: str
    accepting: frozenset[str] | None = None  # None where the machine gives no verdict
    input: str = ""  # the file's own events
    literal_input: bool = False  # every character of an input is an event, spaces too
    warnings: tuple[str, ...] = ()

    @cached_property
    def events(self) -> tuple[str, ...]:
        """Every event, in the order that the file first names them."""
        named = (e for arrow in self.transitions for events in arrow.reads for e in sorted(events))
        return tuple(dict.fromkeys(named))

    @cached_property
    def exits(self) -> dict[str, list[Transition]]:
        """The arrows that leave each state."""
        exits: dict[str, list[Transition]] = {state: [] for state in self.states}
        for arrow in self.transitions:
            exits[arrow.state].append(arrow)
        return exits

    @cached_property
    def places(self) -> dict[str, int]:
        """Each state's index in `states`."""
        return {state: place for place, state in enumerate(self.states)}

    def in_order(self, states: Iterable[str]) -> list[str]:
        return sorted(states, key=self.places.__getitem__)

    @cached_property
    def spelled(self) -> bool:
        """Whether each event is one character, so that an input needs no separators."""
        return self.literal_input or all(len(event) == 1 for event in self.events)

    def split(self, text: str) -> tuple[str, ...]:
        """The events in an input: `1011`, or `noise food`, or `noise, food`."""
        if self.literal_input:
            return tuple(text)
        if self.spelled:
            return tuple("".join(text.split()))
        commas_are_events = any("," in event for event in self.events)
        return tuple(text.split() if commas_are_events else re.findall(r"[^\s,]+", text))

    def join(self, events: tuple[str, ...]) -> str:
        """The input that `split` reads as these events."""
        return ("" if self.spelled else " ").join(events)
