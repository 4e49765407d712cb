"""The answer to "why is this number what it is?", as data and as text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mltui.machines.working import PAGE_WIDTH, Equation, Line, format_line
from mltui.text import clip, columns, number, pad, shown

MOST_PRINTED = 40  # sources, in text


class Source(NamedTuple):
    """A number that another was worked out from. Its name opens it in turn."""

    name: str
    value: float
    meaning: str = ""
    term: float | None = None  # in a long sum, what the term that holds it comes to


@dataclass(frozen=True)
class Explanation:
    name: str
    value: Any  # a float, or a list of them if the name is that of a whole array
    working: str  # a Python expression that gives the value
    sources: Sequence[Source]  # empty for data, a setting or a starting weight
    formula: str = ""  # the working in names, with only the first terms of a long sum
    meaning: str = ""
    code: str = ""  # the line of source that made it
    equation: Equation | None = field(default=None, repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        sources = [{"name": each.name, "value": _finite(each.value)} for each in self.sources]
        value = _finite(self.value)
        return {"name": self.name, "value": value, "working": self.working, "sources": sources}

    def worked(self, width: int = PAGE_WIDTH) -> list[str]:
        """name = formula = the numbers put in = value, on one line if it fits and else on two."""
        equation = self.equation or Equation(self.name, self.value)
        head = f"{self.name} = {self.formula}"
        numbers = _printed(equation, PAGE_WIDTH).removeprefix(shown(self.name))
        if not self.formula or columns(head + numbers) <= width:
            return [shown(head + numbers) if self.formula else _printed(equation, width)]
        indent = " " * columns(self.name)
        start, dots, rest = head.rpartition(" + … ")
        while dots and " + " in start and columns(head) > width:  # a long sum gives up more terms
            start = start.rpartition(" + ")[0]
            head = start + dots + rest.partition("more")[2].lstrip()
        return [
            shown(head.rstrip()),
            indent + _printed(equation, width).removeprefix(shown(self.name)),
        ]

    def __str__(self) -> str:
        lines = [*self.worked(), *([sentence(self.meaning)] if self.meaning else [])]
        if self.sources:
            lines += ["", "comes from", *(f"  {row}" for row in table(self.sources[:MOST_PRINTED]))]
        if len(self.sources) > MOST_PRINTED:
            lines.append(f"  and {len(self.sources) - MOST_PRINTED:,} more")
        return "\n".join(map(shown, lines))


def sentence(meaning: str) -> str:
    """A comment as a sentence. A symbol at its start keeps its case."""
    first = meaning.split(" ")[0]
    is_word = first == "a" or (len(first) > 1 and first.isalpha() and first.isascii())
    return (meaning[0].upper() + meaning[1:] if is_word else meaning).rstrip(".") + "."


def table(sources: Sequence[Source]) -> list[str]:
    """A row for each number: its name, its value, its term in a long sum, and its meaning."""
    names = max((columns(each.name) for each in sources), default=0)
    values = max((len(number(each.value)) for each in sources), default=0)
    terms = ["" if each.term is None else f"term {number(each.term, 3)}" for each in sources]
    if all(each.term in (None, each.value) for each in sources):  # each is its own term
        terms = [""] * len(sources)
    room = max(map(len, terms), default=0)
    return [
        "   ".join(
            cell
            for cell in (
                pad(each.name, names),
                number(each.value).rjust(values),
                term.ljust(room),
                clip(each.meaning, 100),
            )
            if cell
        ).rstrip()
        for each, term in zip(sources, terms, strict=True)
    ]


def _printed(equation: Equation, width: int) -> str:
    printed = format_line(Line("", equation), width + len(str(Line("", "x"))) - 1)
    return printed.body + printed.changed


def _finite(value: Any) -> Any:
    """Strict JSON has no infinity and no NaN."""
    if isinstance(value, list):
        return [_finite(each) for each in value]
    return value if math.isfinite(value) else None
