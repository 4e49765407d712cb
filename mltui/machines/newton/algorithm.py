"""Newton's method: find where a curve crosses zero by following its tangents.

    x ← x - f(x) / f'(x)

The tangent at the guess x is a straight line, and it meets the axis at the next guess.
Close to a simple root, each step doubles the number of correct digits.
"""

from collections.abc import Callable
from typing import NamedTuple

from mltui.machines.settling import Laps

Function = Callable[[float], float]


class Guess(NamedTuple):
    """A guess at the root, and what the curve is like there."""

    x: float
    f: float  # the height, f(x)
    slope: float  # f'(x)
    laps: Laps  # notices if the guesses go round in circles


def start(f: Function, f_prime: Function, x0: float) -> Guess:
    return measured(f, f_prime, x0, Laps((x0,)))


def step(f: Function, f_prime: Function, guess: Guess) -> Guess:
    """Follow the tangent to the axis, and measure the curve there."""
    height, slope = guess.f, guess.slope
    x = guess.x - height / slope  # the next guess: where the tangent meets 0
    return measured(f, f_prime, x, guess.laps.after((x,)))


def measured(f: Function, f_prime: Function, x: float, laps: Laps) -> Guess:
    height = f(x)  # the height of the curve at the guess
    slope = f_prime(x)  # the slope of the curve at the guess
    return Guess(x, height, slope, laps)
