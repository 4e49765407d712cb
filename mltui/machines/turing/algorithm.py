"""A Turing machine: a tape of cells, a head on one of them, and a table of rules.

    write, move, next state = table[state, symbol under the head]

That one step, repeated, is enough to compute anything that can be computed.
Symbols are numbered here, and 0 is the blank.
"""

from collections.abc import Mapping
from typing import NamedTuple

BLANK = b"\0"


class Tape(NamedTuple):
    """An endless row of cells. Only the stretch from the first mark to the last is stored."""

    cells: bytes
    first: int  # the position of cells[0]


class Configuration(NamedTuple):
    """All that there is to know about the machine at one moment."""

    state: str
    head: int  # the position of the cell that it is on
    tape: Tape


class Instruction(NamedTuple):
    """One entry of the table."""

    write: int
    move: int  # -1 left, 0 stay, 1 right
    next_state: str


def step(now: Configuration, table: Mapping[tuple[str, int], Instruction]) -> Configuration:
    """Read a cell, look up the rule, write to the cell, move the head and change state."""
    symbol = read(now.tape, now.head)  # read the cell under the head
    rule = table[now.state, symbol]  # look up the rule for state and symbol
    tape = write(now.tape, now.head, rule.write)  # write the rule's symbol in that cell
    head = now.head + rule.move  # move the head as the rule says
    state = rule.next_state  # change to the rule's next state
    return Configuration(state, head, tape)


def read(tape: Tape, position: int) -> int:
    """The symbol in a cell. Every cell that is not stored is blank."""
    index = position - tape.first
    if 0 <= index < len(tape.cells):
        return tape.cells[index]
    return 0


def write(tape: Tape, position: int, symbol: int) -> Tape:
    """A tape like this one, but with the symbol in that cell."""
    if read(tape, position) == symbol:
        return tape
    cells, first = tape
    if position < first:
        cells = BLANK * (first - position) + cells
        first = position
    index = position - first
    left = cells[:index].ljust(index, BLANK)
    right = cells[index + 1 :]
    return trimmed(left + bytes([symbol]) + right, first)


def trimmed(cells: bytes, first: int) -> Tape:
    """The tape that holds these cells from position `first` on, less the blanks at its ends."""
    from_first_mark = cells.lstrip(BLANK)
    if not from_first_mark:
        return Tape(b"", 0)
    blanks = len(cells) - len(from_first_mark)
    return Tape(from_first_mark.rstrip(BLANK), first + blanks)
