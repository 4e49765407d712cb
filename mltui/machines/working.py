"""Worked arithmetic as data, and the one formatter that prints it.

Every printed equation holds on a calculator to within one in the last digit of its result. The
numbers put in get more digits until it does, and are left out if it cannot be made to hold and fit.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from mltui.text import clip, columns, number, shown

if TYPE_CHECKING:
    import numpy as np

    from mltui.machines.formula import Filled

LABEL_WIDTH = 9
GAP = 3
MOST_DIGITS = 15  # any more would be the rounding of floats, not the number
PAGE_WIDTH = 160  # where there is no screen to fit
TERM = re.compile(r" [+-] \d[\d.e+-]*·")  # how a term such as " - 2.5·rooms" begins


@dataclass(frozen=True, eq=False)
class Equation:
    """name = symbols = the numbers put in = result. Either middle part may be left out."""

    name: str
    result: float | Sequence[float] | np.ndarray
    working: Filled | None = None
    symbols: str = ""
    sign: str = "="  # or ← where the result replaces what is named
    digits: int = 4
    # Asking why finds most results by their names and values. These help where it could not.
    why: str = ""  # the result's name in the step's own source
    weight: int | None = None  # the flat place of the weight that it is about
    meaning: str = ""  # of one entry, if only the working works it out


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
        return [abridged(part, room)]
    head = f"{part.name} {part.sign} " if part.name else ""
    if isinstance(part.result, Sized):
        if 0 < columns(part.symbols) < share // 2:
            head += f"{part.symbols} = "
        return [
            head + _list(part.result, part.digits, n - columns(head))
            for n in (*range(room, share, -4), share)
        ]
    result = number(float(part.result), part.digits)
    even, short = _workings(part, float(part.result))
    chains = [[part.symbols, even], [even], [short], [part.symbols]] if even else [[part.symbols]]
    forms = []
    for chain in [*chains, []]:
        links = dict.fromkeys(link for link in [*chain, result] if link)
        forms.append(head + " = ".join(links))
    return list(dict.fromkeys(forms))


def has_long_sum(text: str) -> bool:
    return len(TERM.findall(text)) >= 3


def abridged(text: str, room: int) -> str:
    """Text with a long sum in it, less as many of the sum's later terms as it takes to fit."""
    if columns(text) <= room or not has_long_sum(text):
        return text
    last = max(text.rfind(" + "), text.rfind(" - "))  # the sum's last term stays
    terms, ending = [found.start() for found in TERM.finditer(text, 0, last)], text[last:]
    for kept in reversed(range(min(len(terms) - 1, max(room, 1)))):
        short = f"{text[: terms[kept]]} + … {len(terms) - kept:,} more{ending}"
        if columns(short) <= room:
            break
    return short


def _workings(equation: Equation, result: float) -> tuple[str, str]:
    """Two texts from which a calculator gets the printed result, or two blanks if there are none.

    In the first, all the numbers have equally many digits. In the second, which is for a tight
    line, each has only as many as it needs.
    """
    working, fewest = equation.working, equation.digits
    if working is None or not math.isfinite(result):
        return "", ""
    printed = float(number(result, fewest))
    allowed = last_digit(printed, fewest)

    def holds(digits: list[int]) -> bool:
        return working.rounded(digits).comes_to(printed, within=allowed)

    evenly = ([each] * len(working.numbers) for each in range(fewest, MOST_DIGITS + 1))
    even = next(filter(holds, evenly), None)
    if even is None:
        return "", ""
    short = even.copy()
    for place in range(len(short)):
        while short[place] > fewest and holds(
            [*short[:place], short[place] - 1, *short[place + 1 :]]
        ):
            short[place] -= 1
    most = max(even, default=fewest)
    return working.rounded(even).text(most), working.rounded(short).text(most)


def last_digit(printed: float, digits: int) -> float:
    """What one in the last digit is worth, counting any zeros that are left off the end."""
    size = math.floor(math.log10(abs(printed))) if printed else 0
    worth = 10.0 ** (size - digits + 1)
    # Short of ten million, a number is written out in full, down to its units.
    return min(worth, 1) if abs(printed) <= 1e7 else worth


def _list(values: Sequence[float] | np.ndarray, digits: int, room: int) -> str:
    """As many of the values as fit, and how many are left out."""
    written = [number(value, digits) for value in values[: max(room // 3, 1)]]
    while True:
        rest = [f"… {len(values) - len(written):,} more"] if len(written) < len(values) else []
        text = "[" + ", ".join(written + rest) + "]"
        if len(written) <= 1 or columns(text) <= room:
            return text
        written.pop()
