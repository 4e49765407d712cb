"""Formulas: parsed once into a tree, which is evaluated, differentiated and printed."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mltui.machines.formula import calculus, parser, printer, source
from mltui.machines.formula.bounds import Bounds
from mltui.machines.formula.tree import OPERATIONS, Node, computation, leaves_first
from mltui.machines.formula.wide import Wide
from mltui.machines.formula.wide_bounds import enclose
from mltui.text import clip, number

ONE = np.float64(1)  # times this, any number is one of numpy's, which overflow without raising


class Fault(NamedTuple):
    """Why a formula has no value at a point."""

    overflow: bool  # too large to hold, rather than outside the domain
    cause: str


class Formula:
    """A function of named variables. Call it with a number for each.

    `nodes` holds its tree leaves first, so the last node is the whole formula.
    """

    def __init__(self, text: str | Node, variables: Iterable[str] = "x") -> None:
        self.variables = tuple(variables)
        self._root = parser.parse(text, self.variables) if isinstance(text, str) else text
        self.nodes = leaves_first(self._root)
        # Each node has a slot for its value, and the formula is a list of steps that fill them.
        slot = {node: place for place, node in enumerate(self.nodes)}
        self._constants = [np.float64(node.value) for node in self.nodes]
        self._inputs = [
            (slot[node], self.variables.index(node.name))
            for node in self.nodes
            if node.op == "name"
        ]
        self._steps = [
            (slot[node], computation(node), [slot[arg] for arg in node.args])
            for node in self.nodes
            if node.args
        ]

    @classmethod
    @lru_cache(maxsize=16)  # each nudge of a setting, and each answer that is marked, asks again
    def in_its_own_names(cls, text: str, most: int | None = None) -> Formula:
        """A formula in up to `most` variables of any name. `variables` holds them as typed.

        Their order is alphabetical, but w comes before b. A constant is a formula in x, and
        where there are two axes, y alone keeps its place as the second.
        """
        from mltui.machines.formula.names import variables_in  # slow to load

        parser.check_length(text)
        variables = variables_in(text, most) or ("x",)
        if most == 2 and variables in (("y",), ("Y",)):
            variables = ("x", *variables)
        return cls(text, variables)

    def __call__(self, *point: float) -> float:
        return float(self.values(*point)[-1])

    def over(self, *arrays: np.ndarray) -> np.ndarray:
        """The value at each element of the arrays."""
        values = np.asarray(self.values(*arrays)[-1])
        return values if values.ndim else np.full(np.shape(arrays[0]), values)

    def evaluate(self, *point: Any) -> list[Any]:
        """The value of each node, by operators and numpy's ufuncs, on anything that has them."""
        values: list[Any] = self._constants.copy()
        for slot, place in self._inputs:
            values[slot] = point[place]
        for slot, compute, args in self._steps:
            values[slot] = compute(*[values[arg] for arg in args])
        return values

    def values(self, *point: float | np.ndarray) -> list[Any]:
        """The value of each node as floats. A part that overflows does not spoil the whole."""
        floats = [each * ONE for each in point]
        try:
            with np.errstate(all="ignore", over="raise", under="raise"):
                return self.evaluate(*floats)
        except FloatingPointError:
            with np.errstate(all="ignore"):
                values = self.evaluate(*map(Wide, floats))
                return [each.narrowed() if isinstance(each, Wide) else each for each in values]

    @np.errstate(all="ignore")
    def rounding_error(self, *point: float) -> float:
        """About how far the rounding of floats may have moved the value from the exact one."""
        values = self.values(*point)
        errors = [sys.float_info.epsilon * abs(value) for value in values]
        for slot, compute, args in self._steps:
            for moved in args:
                if errors[moved] and not self._is_whole_number(moved):
                    nudged = [values[arg] + (errors[arg] if arg == moved else 0) for arg in args]
                    change = abs(compute(*nudged) - values[slot])
                    errors[slot] += 0 if np.isnan(change) else change  # the edge of a domain
        return float(errors[-1])

    def _is_whole_number(self, slot: int) -> bool:
        return self.nodes[slot].op == "number" and self.nodes[slot].value.is_integer()

    def bounds(self, *ranges: Bounds) -> Bounds:
        """A range that is sure to hold the true value, wherever each variable is in its own."""
        return enclose(self.nodes, dict(zip(self.variables, ranges, strict=True)))

    def __str__(self) -> str:
        return self._text

    def uses(self, variable: str) -> bool:
        return any(self.variables[place] == variable for _, place in self._inputs)

    def derivative(self, variable: str = "x") -> Formula:
        return Formula(calculus.derivative(self._root, variable), self.variables)

    @cached_property
    def degree(self) -> float:
        """The degree if this is a polynomial, and infinity if not."""
        return calculus.degree(self._root)

    def written(self, texts: Mapping[str, str]) -> str:
        """The formula with other text in place of its variables."""
        return printer.write(self.nodes, texts)

    def python(self, texts: Mapping[str, str] | None = None) -> str:
        """The formula as Python source that uses `np`, with any other text for its variables."""
        return source.write(self.nodes, texts or {})

    def at(self, *point: float) -> Filled:
        """The formula with these numbers put in, for a worked line."""
        return Filled(self, point)

    def fault(self, *point: float) -> Fault | None:
        """What goes wrong at this point, if the formula has no value there."""
        value = dict(zip(self.nodes, self.values(*point), strict=True))
        node = self._root
        if np.isfinite(value[node]):
            return None
        while broken := [arg for arg in node.args if not np.isfinite(value[arg])]:
            node = broken[0]
        part, given = clip(str(Formula(node, self.variables)), 24), [value[a] for a in node.args]
        if (node.op == "/" and given[1] == 0) or (node.op == "^" and given[0] == 0):
            return Fault(False, f"{part} divides by 0")
        if node.op == "^" and np.isnan(value[node]):
            return Fault(False, f"{part} takes a fractional power of {number(given[0])}")
        if node.args and (needs := OPERATIONS[node.op].needs):
            return Fault(False, f"{part} {needs}, and gets {number(given[0])}")
        return Fault(True, f"{part} is too large for a computer to hold")

    @cached_property
    def _text(self) -> str:
        return self.written({})


@dataclass(frozen=True)
class Filled:
    """A formula and the numbers put into it: the middle of a worked equation."""

    formula: Formula
    numbers: tuple[float, ...]

    def text(self, digits: int) -> str:
        written = (number(value, digits) for value in self.numbers)
        return self.formula.written(dict(zip(self.formula.variables, written, strict=False)))

    def rounded(self, digits: Sequence[int]) -> Filled:
        """The same working, with each number as it is printed to so many digits."""
        pairs = zip(self.numbers, digits, strict=True)
        return Filled(self.formula, tuple(_as_printed(value, kept) for value, kept in pairs))

    def comes_to(self, result: float, within: float) -> bool:
        """Whether any calculator, however many digits it keeps, gets this near to the result."""
        values = self.formula.values(*self.numbers)
        if not np.isfinite(values).all():  # a calculator cannot hold e^800 either
            return False
        miss = abs(float(values[-1]) - result)
        if result == 0:  # 0.1 + 0.2 - 0.3 is 0, though floats miss it
            return miss == 0 or miss <= self.formula.rounding_error(*self.numbers) < within
        return miss < within and miss + self.formula.rounding_error(*self.numbers) < within


def _as_printed(value: float, digits: int) -> float:
    return float(number(value, digits)) if math.isfinite(value) else math.nan


def put(template: str, *numbers: float) -> Filled:
    """Arithmetic with its numbers in it, such as `put("{} - {}*{}", w, eta, slope)`."""
    return _template(template).at(*numbers)


parsed = lru_cache(maxsize=256)(Formula)


@lru_cache(maxsize=256)
def _template(template: str) -> Formula:
    count = template.count("{}")
    # The parser compiles a pattern for each set of names, so the short templates share a set.
    names = tuple(f"n{place}" for place in range(max(count, 10)))
    return Formula(parser.parse(template.format(*names), names), names[:count])
