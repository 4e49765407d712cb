"""The rule table that every Turing machine format is read into."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Rule:
    """In `state`, on `read`: write, move, go to `next`.

    None as `state` or `read` matches anything, and as `write` or `next` changes nothing.
    """

    state: str | None
    read: str | None
    write: str | None
    move: int  # -1 left, 0 stay, 1 right
    next: str | None
    unless: str | None = None  # the one symbol that a `read` of None does not match
    pause: bool = False  # play stops after this rule


@dataclass(frozen=True)
class Program:
    """A Turing machine's rules. Each symbol is one character."""

    rules: tuple[Rule, ...]
    start: str
    blank: str
    halting: frozenset[str]
    accepting: frozenset[str] | None = None  # None where the format gives no verdict
    input: str = ""  # the file's own tape
    marked_input: bool = False  # in an input, a space is a blank and * points at the head
    warnings: tuple[str, ...] = ()

    @cached_property
    def states(self) -> tuple[str, ...]:
        """Every state, in the order that the file first names them."""
        named = [r.state for r in self.rules] + [r.next for r in self.rules] + [self.start]
        return tuple(dict.fromkeys(state for state in named if state is not None))

    @cached_property
    def _numbers(self) -> dict[tuple[str | None, str | None], int]:
        return {(rule.state, rule.read): number for number, rule in enumerate(self.rules)}

    def find(self, state: str, symbol: str) -> int | None:
        """The index of the rule that applies: the most specific one."""
        for key in (state, symbol), (state, None), (None, symbol), (None, None):
            number = self._numbers.get(key)
            if number is not None and self.rules[number].unless != symbol:
                return number
        return None

    def load(self, text: str) -> tuple[str, int]:
        """The cells that an input puts on the tape, and the one under the head."""
        if not self.marked_input:
            return text, 0
        return text.replace("*", "").replace(" ", self.blank), max(text.find("*"), 0)
