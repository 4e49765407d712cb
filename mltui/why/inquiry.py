"""The questions that can be asked about a number, by its name."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from functools import cached_property, lru_cache

from mltui.errors import InputError
from mltui.machines.formula import Filled, put
from mltui.machines.working import Equation, Line
from mltui.why import expressions, matching
from mltui.why.explanation import Explanation, Source
from mltui.why.expressions import LONG, Derivation
from mltui.why.names import Found, Names
from mltui.why.past import Figure, Past

ANSWERS_KEPT = 16
MOST_FILLED = 24  # a formula with more numbers than this is shown without them


class Inquiry:
    """Questions about a run as it stands at one step. A screen asks each of them many times."""

    def __init__(self, past: Past, working: Callable[[], list[Line]]) -> None:
        self.past, self.names, self._working = past, Names(past), working
        self.explain = lru_cache(ANSWERS_KEPT)(self._explain)
        self.uses = lru_cache(ANSWERS_KEPT)(self._uses)
        self.row_of = lru_cache(ANSWERS_KEPT)(self._row_of)

    @cached_property
    def working(self) -> list[Line]:
        return self._working()

    @cached_property
    def names_in(self) -> dict[Line, list[list[str]]]:
        """For each part of each line of that working, a name for each entry of its result."""
        return dict(zip(self.working, matching.names_in(self.names, self.working), strict=True))

    def _find(self, name: str) -> Found:
        with contextlib.suppress(InputError):
            return self.names.find(name)
        if self.past.algorithm.does_arithmetic:
            _ = self.names_in  # it may be a number that only the working works out
        return self.names.find(name)

    def _explain(self, name: str) -> Explanation:
        name, numbers = self._find(name)
        if isinstance(numbers, list):
            return self._whole(name, numbers)
        number = self.past.meant(numbers)
        expression = self.past.expression(number)
        label = self.past.label(number)
        if (
            label
            and label.given
            and self.names.name_of(number) != name
            and name in self.past.readings
        ):
            expression = Derivation(expression.value, source=number)  # as x is x0 at step 0
        sources = {each: self._source(each, term) for each, term in _sources(expression).items()}
        value = self.past.value_of(number)
        formula = expressions.in_symbols(expression, lambda each: sources[each].name)
        return Explanation(
            name,
            value,
            expressions.in_python(expression),
            list(sources.values()),
            formula if sources else "",
            self.past.meaning(number),
            self.past.code(number),
            Equation(name, value, _filled(expression)),
        )

    def _whole(self, name: str, numbers: list[tuple[str, Figure]]) -> Explanation:
        sources = [self._source(self.past.origin(each), name=entry) for entry, each in numbers]
        values = [each.value for each in sources]
        return Explanation(name, values, repr(values), sources)

    def _uses(self, name: str, most: int) -> tuple[list[Source], int]:
        """Some of the values that a number has gone into so far, and how many there are."""
        _, found = self._find(name)
        if isinstance(found, list):
            return [], 0
        number = self.past.meant(found)
        latest = max(self.past.step, 1, self.past.stamp(number))
        users = [
            self.past.origin(Figure(step, id))
            for step, own in self.past.appearances(number)
            for id in self.past.record(step, step < latest).used_by(own, ahead_too=step < latest)
        ]
        return [self._source(each) for each in users[:most]], len(users)

    def _row_of(self, name: str) -> int | None:
        """The row of the data that a number belongs to, from 0, if it belongs to just one."""
        _, found = self._find(name)
        if isinstance(found, list):
            return None
        step, id = self.past.origin(found)
        rows = self.past.record(step).rows_behind(id)
        return rows.pop() if len(rows) == 1 else None

    def meaning_of(self, name: str) -> str:
        _, found = self._find(name)
        return "" if isinstance(found, list) else self.past.meaning(self.past.meant(found))

    def _source(self, number: Figure, term: float | None = None, name: str = "") -> Source:
        name = name or self.names.name_of(number)
        return Source(name, self.past.value_of(number), self.past.meaning(number), term)


def _sources(expression: Derivation) -> dict[Figure, float | None]:
    """The named numbers of a formula. Those in a long sum come with the size of their term."""
    found: dict[Figure, float | None] = {}

    def visit(part: Derivation, term: float | None) -> None:
        if part.source:
            found.setdefault(part.source, term)
        long = part.operation == "add" and len(part.parts) > LONG
        for each in part.parts:
            visit(each, each.value if long else term)

    visit(expression, None)
    return found


def _filled(expression: Derivation) -> Filled | None:
    """The formula with its numbers in, if it is short and a calculator could work it."""
    leaves = [leaf.value for leaf in expression.leaves()]
    if not 1 < len(leaves) + len(expression.parts) <= 2 * MOST_FILLED or len(leaves) > MOST_FILLED:
        return None
    try:
        filled = put(expressions.with_blanks(expression), *leaves)
    except InputError:  # a comparison
        return None
    return filled if all(map(math.isfinite, leaves)) else None
