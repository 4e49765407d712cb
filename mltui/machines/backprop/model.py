"""Backpropagation's parameters, and the order in which its steps visit the nodes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mltui.errors import InputError, blame
from mltui.machines.algorithm import Algorithm, Doubt
from mltui.machines.backprop import algorithm
from mltui.machines.backprop.graph import graph_of
from mltui.machines.params import Expression, Kind, Number, Rate, Whole, param, read_number
from mltui.text import clip, exact, listing, number


class NamedNumbers(Kind):
    """Numbers with names, such as a=2,b=-3."""

    metavar = "A=1,B=2,..."
    entry = Number()

    def read(self, value: Any) -> tuple[tuple[str, float], ...]:
        if isinstance(value, str):
            before, *parts = re.split(r"(?:^|[,;\s])\s*([^\W\d][^\s,;=]*)\s*=", value.strip())
            if before or not parts:
                example = "names with their numbers, such as a=2,b=-3"
                raise InputError(f'needs {example}, not "{clip(value, 20)}"')
            numbers = [text.strip(",; ") for text in parts[1::2]]
            value = zip(parts[::2], numbers, strict=True)
        found: dict[str, float] = {}
        for name, given in value.items() if isinstance(value, Mapping) else value:
            if name in found:
                raise InputError(f"gives {clip(name, 20)} two values")
            try:
                found[name] = read_number(given)
            except InputError as error:
                raise InputError(f"{clip(name, 20)} {error}") from error
        return tuple(found.items())

    def write(self, value: Any) -> str:
        return ",".join(f"{name}={exact(each)}" for name, each in value)


class Sweep(NamedTuple):
    """What is known of each node so far. The rest are None."""

    step: int
    values: tuple[Any, ...]
    gradients: tuple[Any, ...]


class Visit(NamedTuple):
    place: int
    backwards: bool


@dataclass(frozen=True)
class Sweeps(Algorithm[Sweep]):
    f: str = param("(a*b + c)*f", Expression(), "a formula, in any variables", subject=True)
    values: tuple[tuple[str, float], ...] | None = param(
        None, NamedNumbers(), "the value of each variable"
    )
    h: float = param(0.001, Rate(0, 1e6), "the nudge that checks each gradient", role="shown")
    node: int = param(0, Whole(0), "a node to see close up; 0 follows the steps", role="shown")

    def check(self) -> None:
        if self.values and (missing := [n for n in self.variables if n not in dict(self.values)]):
            needs = f"the formula needs a value for {listing(missing, 6)} too"
            raise InputError(f"{needs}, such as {clip(missing[0], 20)}=1", "values")

    @cached_property
    def graph(self) -> algorithm.Graph:
        with blame("f"):
            return graph_of(self.f, tuple(dict(self.values or ())))

    @cached_property
    def variables(self) -> list[str]:
        """Their nodes are the first in the graph."""
        return [node.name for node in self.graph if not node.inputs]

    @cached_property
    def given(self) -> dict[str, float]:
        """Each variable's value. If none were given, they are 2, 3, 4 and so on."""
        values = dict(self.values or ())
        return {name: values.get(name, float(n)) for n, name in enumerate(self.variables, 2)}

    @cached_property
    def visits(self) -> list[Visit]:
        """The node of each step. Going back, a variable follows the last of its users."""
        operations = range(len(self.variables), len(self.graph))
        visits = [Visit(place, False) for place in operations]
        reached: set[int] = set()
        first_used = {}
        for place in operations:
            first_used[place] = sorted(set(self.graph[place].inputs) - set(operations) - reached)
            reached.update(first_used[place])
        for place in reversed(operations):
            visits += [Visit(each, True) for each in (place, *first_used[place])]
        return visits

    def start(self) -> Sweep:
        unknown = (None,) * len(self.graph)
        given = tuple(map(np.float64, self.given.values()))
        return Sweep(0, given + unknown[len(given) :], unknown)

    @np.errstate(all="ignore")
    def next(self, state: Sweep) -> Sweep:
        place, backwards = self.visits[state.step]
        values, gradients = list(state.values), list(state.gradients)
        if backwards:
            gradients[place] = algorithm.backward(self.graph, place, values, gradients)
        else:
            values[place] = algorithm.forward(self.graph[place], values)
        return Sweep(state.step + 1, tuple(values), tuple(gradients))

    def notes(self) -> list[str]:
        if not self.values:
            taken = (f"{name} = {number(value)}" for name, value in self.given.items())
            return [f"No values were given, so {listing(taken, 6)}."]
        spare = [name for name, _ in self.values if name not in self.variables]
        return [Doubt(f"The formula does not use {listing(spare, 6)}.")] if spare else []

    def chosen(self) -> dict[str, Any]:
        return {"values": tuple(self.given.items())}
