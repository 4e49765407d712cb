"""A walk whose steps the student chooses, and its race against the machine's own."""

import math
from collections.abc import Sequence
from itertools import pairwise

from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons import facts
from mltui.lessons.facts import Facts
from mltui.lessons.format import Walk
from mltui.lessons.names import plain_name
from mltui.lessons.page import Page
from mltui.text import count, number

Foothold = tuple[float, ...]  # a value for each parameter in the question's `vary`

ROUNDING = 1e-9  # a step of exactly the stride is allowed, and equal scores tie


class WalkCourse:
    """What a page's walk takes place on. A path lists the places after the start."""

    def __init__(self, page: Page, question: Walk) -> None:
        self.page, self.question, self.origin = page, question, page.changed({})
        self.params = [self.origin.param_named(name) for name in question.vary]
        self.names = tuple(param.name.removesuffix("0") for param in self.params)
        self._heights: dict[Foothold, float] = {}
        opening = page.facts(0, {})
        self.start: Foothold = tuple(opening.number(name) for name in self.names)

    def values_at(self, place: Foothold) -> tuple[tuple[str, str], ...]:
        if len(place) != len(self.params):
            raise InputError(f"a place here has {count(len(self.params), 'number')}")
        pairs = zip(self.params, place, strict=True)
        return tuple((param.name, f"{value:.12g}") for param, value in pairs)

    def standing_at(self, place: Foothold) -> Setup:
        return self.origin.with_values(dict(self.values_at(place)))

    def _reading(self, formula: str, place: Foothold) -> float:
        setup = self.standing_at(place)
        return Facts(setup, facts.run(setup, 0)).number(formula)

    def height(self, place: Foothold) -> float:
        if place not in self._heights:
            self._heights[place] = self._reading(self.question.height, place)
        return self._heights[place]

    def is_too_far(self, one: Foothold, other: Foothold) -> bool:
        stride = self.question.stride
        return stride is not None and math.dist(one, other) > stride * (1 + ROUNDING)

    def check(self, path: Sequence[Foothold]) -> None:
        """Raises InputError if the path breaks the page's rules, or leaves the ground."""
        if len(path) > self.question.steps:
            raise InputError(f"the walk may have only {count(self.question.steps, 'step')}")
        for one, other in pairwise([self.start, *path]):
            self.height(other)
            if self.is_too_far(one, other):
                raise InputError(f"a step may be at most {number(self.question.stride or 0)} long")

    def race(self, path: Sequence[Foothold]) -> str:
        """Say how the student and the machine each did, and who won."""
        score = self.question.score or self.question.height
        own = self._reading(score, [self.start, *path][-1])
        name = plain_name(score, self.page.source.names)
        yours = f"You got {name} to {number(own, 3)} in {count(len(path), 'step')}"
        machine = self.page.facts(self.question.steps, {})
        try:
            rival = machine.number(score)
        except InputError:
            return f"{yours}, and the machine ran away: you win."
        steps = int(machine.number("steps"))
        result = "you win" if own < rival else "it wins"
        if number(own, 3) == number(rival, 3) or abs(own - rival) < ROUNDING:
            result = "a tie"
        return f"{yours}, and the machine to {number(rival, 3)} in {steps}: {result}."
