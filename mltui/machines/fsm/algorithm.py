"""A finite state machine: in one state at a time, moved to the next by each event.

    state ← table[state, event]

The state is all that it remembers, so it cannot count past the number of its states.
If the table offers several next states, the machine follows them all and is in a set of states.

The table is drawn as arrows, and `exits[state]` lists those that leave a state. Most arrows read
one event. A free arrow reads none, and an arrow labelled with a string reads several in a row.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mltui.readers.automaton import Transition

Exits = Mapping[str, Sequence[Transition]]


class Traversal(NamedTuple):
    """An arrow being followed, and how many of its events have been read."""

    arrow: Transition
    read: int

    def __str__(self) -> str:
        return str(self.arrow)


class Whereabouts(NamedTuple):
    """Where the machine is after some events."""

    states: frozenset[str]
    partway: frozenset[Traversal]  # along arrows whose strings are not yet read to the end
    taken: frozenset[Transition]  # the arrows that the last event followed, for the picture
    consumed: int  # how many events have been read


def start(state: str, exits: Exits) -> Whereabouts:
    states, free_arrows = follow_free_arrows({state}, exits)
    return Whereabouts(states, frozenset(), free_arrows, consumed=0)


def step(now: Whereabouts, event: str, exits: Exits) -> Whereabouts:
    """Follow every arrow that takes the event, and then every free arrow."""
    traversals = moves(now, event, exits)  # the arrows from here that take this event
    arrived = finished(traversals)  # the ones that it follows to their end
    partway = frozenset(each for each in traversals if each.read < len(each.arrow.reads))
    reached = {arrow.next for arrow in arrived}  # the state that it moves to
    states, free_arrows = follow_free_arrows(reached, exits)  # and on, by arrows with no event
    return Whereabouts(states, partway, arrived | free_arrows, now.consumed + 1)


def moves(now: Whereabouts, event: str, exits: Exits) -> list[Traversal]:
    """The arrows that take the event, each one event further along."""
    setting_out = [
        Traversal(arrow, 1)
        for state in now.states
        for arrow in exits[state]
        if arrow.reads and event in arrow.reads[0]
    ]
    going_on = [
        Traversal(arrow, read + 1) for arrow, read in now.partway if event in arrow.reads[read]
    ]
    return setting_out + going_on


def finished(traversals: list[Traversal]) -> frozenset[Transition]:
    """The arrows whose events have all been read."""
    return frozenset(arrow for arrow, read in traversals if read == len(arrow.reads))


def follow_free_arrows(
    states: set[str], exits: Exits
) -> tuple[frozenset[str], frozenset[Transition]]:
    """All the states that these lead to at no cost (their ε-closure), and the arrows used."""
    reached = set(states)
    used = set()
    to_visit = list(states)
    while to_visit:
        for arrow in exits[to_visit.pop()]:
            if not arrow.reads:
                used.add(arrow)
                if arrow.next not in reached:
                    reached.add(arrow.next)
                    to_visit.append(arrow.next)
    return frozenset(reached), frozenset(used)
