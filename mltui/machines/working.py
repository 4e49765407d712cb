"""Worked arithmetic as data, and the one formatter that prints it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from mltui.text import clip, columns, number, shown

if TYPE_CHECKING:
    import numpy as np

    from mltui.machines.formula import Filled

LABEL_WIDTH = 9
GAP = 3
PAGE_WIDTH = 160  # where there is no screen to fit


@dataclass(frozen=True, eq=False)
class Equation:
    """name = symbols = the numbers put in = result. Either middle part may be left out."""

    name: str
    result: float | Sequence[float] | np.ndarray
    working: Filled | None = None
    symbols: str = ""
    sign: str = "="  # or ← where the result replaces what is named
    digits: int = 4


class Line:
    """One line of working: a label, then equations or words side by side."""

    def __init__(self, label: str, *parts: Equation | str) -> None:
        self.label, self.parts = label, parts

    def __str__(self) -> str:
        return str(format_line(self, PAGE_WIDTH))


class Printed(NamedTuple):
    """A line as text. `changed` is its tail, where that is the result of an update."""

    label: str
    body: str
    changed: str = ""

    def __str__(self) -> str:
        return f"{self.label:<{LABEL_WIDTH - 1}} {self.body}{self.changed}".rstrip()


def format_line(line: Line, width: int) -> Printed:
    """The fullest form of a line that fits the width."""
    room = width - max(LABEL_WIDTH, columns(line.label) + 1)
    share = (room - GAP * (len(line.parts) - 1)) // max(len(line.parts), 1)
    choices = [_forms(part, room, share) for part in line.parts]
    while sum(columns(forms[0]) + GAP for forms in choices) - GAP > room:
        if not (can_shrink := [forms for forms in choices if len(forms) > 1]):
            break
        max(can_shrink, key=lambda forms: len(forms[0])).pop(0)
    texts = [shown(forms[0]) for forms in choices]
    # Parts keep to columns where they can, so that numbers do not shuffle from step to step.
    body = (" " * GAP).join(text.ljust(min(share, 40)) for text in texts).rstrip()
    if columns(body) > room:
        body = clip((" " * GAP).join(texts), room)
    last = line.parts[-1] if line.parts else ""
    if (
        isinstance(last, Equation)
        and last.sign == "←"
        and " = " in texts[-1]
        and body.endswith(texts[-1])
    ):
        body, equals, result = body.rpartition(" = ")
        return Printed(shown(line.label), body + equals, result)
    return Printed(shown(line.label), body)


def _forms(part: Equation | str, room: int, share: int) -> list[str]:
    """The ways to write a part, fullest first."""
    if isinstance(part, str):
        return [part]
    head = f"{part.name} {part.sign} " if part.name else ""
    if not isinstance(part.result, float | int):
        head += f"{part.symbols} = " if 0 < columns(part.symbols) < share // 2 else ""
        return [
            head + _list(part.result, part.digits, n - columns(head))
            for n in (*range(room, share, -4), share)
        ]
    result = number(part.result, part.digits)
    numbers = _numbers(part, part.result)
    chains = [[part.symbols, numbers], [numbers or part.symbols], [part.symbols], []]
    links = (dict.fromkeys(link for link in [*chain, result] if link) for chain in chains)
    return [head + " = ".join(chain) for chain in links]


def _numbers(equation: Equation, result: float) -> str:
    """The working, with as many digits as a calculator needs to get the result from it."""
    if equation.working is None:
        return ""
    for digits in range(equation.digits, 18):
        if math.isclose(
            equation.working.value(digits), result, rel_tol=10 ** (1 - equation.digits)
        ):
            return equation.working.text(digits)
    return ""


def _list(values: Sequence[float] | np.ndarray, digits: int, room: int) -> str:
    """As many of the values as fit, and how many are left out."""
    written = [number(value, digits) for value in values[: max(room // 3, 1)]]
    while True:
        rest = [f"… {len(values) - len(written):,} more"] if len(written) < len(values) else []
        text = "[" + ", ".join(written + rest) + "]"
        if len(written) <= 1 or columns(text) <= room:
            return text
        written.pop()
