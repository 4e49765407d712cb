"""What a lesson can say about a run: its readings and parameters, and sums and tests on them."""

import contextlib
import math
import operator
import re
import time
from collections.abc import Mapping
from typing import Any

from mltui.engine.machine import Machine
from mltui.engine.setups import Setup
from mltui.engine.trace import flatten
from mltui.errors import InputError
from mltui.lessons.names import is_share, plain_name
from mltui.machines.params import read_number
from mltui.text import clip, listing, number, vector

Value = float | str | list[float]

TESTS = {
    "<=": operator.le, ">=": operator.ge, "!=": operator.ne,
    "<": operator.lt, ">": operator.gt, "=": operator.eq,
}  # fmt: skip
# A name that only an explanation could have given: a gradient, or one with an entry or a step.
INNER_NAME = re.compile(
    r"(?:(?:∂\w+/∂|\bd[Lf]/d)[\w.]+|[^\W\d][\w.]*(?=\[[\d, ]+\]|@))(?:\[[\d, ]+\])?(?:@\w+)?"
)
COUNT = re.compile(r"count\((\w+)\)")  # the number of entries in a list
IN_WORDS = {"<=": "at most", ">=": "at least", "!=": "other than", "<": "below", ">": "above"}
# Such as abs(x - 2), or abs(slope).
NEAR = re.compile(r"abs\(\s*([^()]+?)(?:(?<=\w)(?<!\de)\s*-\s*([\d.]+))?\s*\)")


def run(setup: Setup, steps: int, seconds: float = math.inf) -> Machine[Any]:
    machine, began = setup.machine(memory=0, curves=False), time.process_time()
    for _ in machine.seeking(steps):
        if time.process_time() - began > seconds:
            raise InputError(f"it was still running after {seconds:g} s")
    return machine


def entries_of(text: str) -> list[str]:
    """The formulas in a list such as "w, b". A comma inside brackets parts nothing."""
    entries, depth = [""], 0
    for place, character in enumerate(text):
        depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(character, 0)
        if character == "," and not depth:
            if re.fullmatch(r"\d,\d", text[place - 1 : place + 2]):
                raise InputError("write 1000 or 2.5 with no comma, and a list as 1, 2")
            entries.append("")
        else:
            entries[-1] += character
    return [entry.strip() for entry in entries]


def arithmetic(text: str) -> Value:
    """The value of a formula with no readings in it, or of a list of those."""
    found = [
        int(entry) if re.fullmatch(r"-?\d{1,15}", entry) else read_number(entry)
        for entry in entries_of(text)
    ]
    return found if found[1:] else found[0]


class Facts:
    """Every reading and parameter by name, with `steps` and `stop`. List entries are w_1, w_2."""

    def __init__(self, setup: Setup, machine: Machine[Any]) -> None:
        """`setup` gives the parameters, which may have had several values during the run."""
        stop = machine.stop.reason if machine.stop else "running"
        known = setup.values_in_use | machine.readings | {"steps": machine.index, "stop": stop}
        self._known: dict[str, Any] = known | flatten(known)
        self._lengths: dict[str, int] = {}
        for name, value in known.items():
            if isinstance(value, list | tuple):
                self._lengths[name] = len(value)
                self._known[name] = value[0] if len(value) == 1 else list(value)
        self._machine = machine
        self._numbers = {n: v for n, v in self._known.items() if isinstance(v, float | int)}

    @property
    def steps(self) -> int:
        return self._machine.index

    def value(self, text: str) -> Value:
        """A reading or any number that `why` can open, by its name, or a formula in those."""
        if text.strip() in self._known:
            found = self._known[text.strip()]
        elif (counted := COUNT.fullmatch(text.strip())) and counted[1] in self._lengths:
            found = self._lengths[counted[1]]
        elif INNER_NAME.fullmatch(text.strip()):
            found = self._machine.why(text).value
        else:
            from mltui.machines.formula import parsed  # a Turing lesson needs no numpy

            formula = INNER_NAME.sub(lambda name: f"({self._machine.why(name[0]).value})", text)
            try:
                found = parsed(formula, tuple(self._numbers))(*self._numbers.values())
            except InputError as error:
                with contextlib.suppress(InputError):  # a plain name, such as move_w
                    return self._checked(text, self._machine.why(text).value)
                cause = str(error).split("\n")[0].split(":")[0]
                names = listing((n for n, v in self._known.items() if v is not None), 30)
                raise InputError(f"{cause}; this run has {names}") from error
        return self._checked(text, found)

    def number(self, text: str) -> float:
        if isinstance(found := self.value(text), str | list):
            raise InputError(f"{clip(text, 40)} is not one number")
        return found

    def numbers(self, text: str) -> Value:
        """As `value`, but several formulas with commas between make a vector."""
        entries = entries_of(text)
        return [self.number(entry) for entry in entries] if entries[1:] else self.value(text)

    def _checked(self, text: str, found: Any) -> Value:
        entries = found if isinstance(found, list) else [found]
        if not all(isinstance(each, str) or _is_finite(each) for each in entries):
            raise InputError(f"{clip(text, 40)} has no value at step {self._known['steps']}")
        value: Value = found
        return value

    def failing(self, condition: str, names: Mapping[str, str] = {}) -> str:
        """Why a condition such as `loss < 1` or `state = Smug` is not met; "" if it is.

        `names` are a page's own words for readings.
        """
        parts = re.fullmatch(r"\s*(.+?)\s*(<=|>=|!=|<|>|=)\s*(.*?)\s*", condition)
        if not parts:
            raise InputError(f'"{clip(condition, 40)}" needs one of {" ".join(TESTS)}')
        name, sign, wanted = parts.groups()
        left = self.value(name)
        right = wanted if isinstance(left, str) else self.value(wanted)
        if (
            isinstance(left, list)
            or isinstance(right, list)
            or isinstance(left, str) != isinstance(right, str)
        ):
            raise InputError(f'"{clip(condition, 40)}" must compare two numbers, or two texts')
        if TESTS[sign](left, right):
            return ""
        if left == "running":
            return f"it is still running after {self._known['steps']:,} steps"
        if sign[0] == "<" and name not in names and (near := NEAR.fullmatch(name)):
            name, needed = near[1], f"within {wanted} of {near[2] or 0}"
        else:
            needed = f"{IN_WORDS.get(sign, '')} {self._in_words(name, right) or 'empty'}".strip()
        found = f"{plain_name(name, names)} is {self.said(name) or 'empty'}"
        return f"{found}, not {needed}" if sign == "=" else f"{found}, and needs to be {needed}"

    def said(self, formula: str) -> str:
        """A reading's value, as a sentence has it."""
        return self._in_words(formula, self.value(formula))

    @staticmethod
    def _in_words(formula: str, value: Value) -> str:
        if is_share(formula) and isinstance(value, float | int):
            return f"{number(100 * value)}%"
        return written(value)

    def filled(self, text: str) -> str:
        """The text with the likes of {loss} replaced by their values."""
        return re.sub(r"\{([^{}\n]+)\}", lambda blank: self.said(blank[1]), text)


def _is_finite(value: Any) -> bool:
    return isinstance(value, float | int) and math.isfinite(value)


def written(value: Value, digits: int = 4) -> str:
    if isinstance(value, list):
        return vector(value, digits)
    if isinstance(value, str):
        return clip(value, 40)
    return f"{value:,}" if isinstance(value, int) else number(value, digits)
