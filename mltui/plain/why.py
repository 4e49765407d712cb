"""The asking of why, as lines to print."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mltui.control.why import Why
from mltui.text import number

if TYPE_CHECKING:
    from mltui.why.explanation import Source

CHOOSING = "The arrows choose a number, Enter opens it, / takes a name, and Esc closes."
OPENED = "Up and down choose, Enter opens, left goes back, and Esc closes."
CLOSED = "The numbers are closed."
MORE = "Press a to list them."
FEW = 6


def whole(why: Why) -> list[str]:
    """What is printed on arriving at a place in the trail."""
    if why.opened is None:
        return ["", CHOOSING]
    sources, (uses, total) = why.opened.sources, why.uses
    few_sources, few_uses = _largest(sources), _largest(uses)
    told = str(replace(why.opened, sources=few_sources))
    lines = ["", " < ".join(why.asking.trail[-6:]), *told.split("\n")]
    if len(few_sources) < len(sources):
        lines.append(f"  and {len(sources) - len(few_sources):,} more, none larger. {MORE}")
    if uses:
        more = f" and {total - len(few_uses):,} more. {MORE}" if total > len(few_uses) else ""
        lines.append(f"goes into {', '.join(use.name for use in few_uses)}{more}")
    return [*lines, OPENED] if len(why.asking.trail) == 1 else lines


def _largest(numbers: Sequence[Source]) -> list[Source]:
    """The largest few, in their own order. In a long sum, a number is as large as its term."""

    def size(source: Source) -> float:
        return abs(source.value if source.term is None else source.term)

    largest = sorted(numbers, key=size, reverse=True)[:FEW]
    return sorted(largest, key=numbers.index)


def cursor(why: Why) -> list[str]:
    """What is printed when the cursor has moved."""
    if why.opened is None:
        name, among = why.spot.name, len(why.spots)
        value, meaning = why.inquiry.explain(name).value, why.meaning
    elif why.chosen:
        (name, value, meaning, _), among = why.chosen, len(why.choices)
    else:
        return []
    place = f"{why.asking.cursor % among + 1} of {among:,}"
    return [f"{place}: {name} = {number(value)}" + (f", {meaning}" if meaning else "")]
