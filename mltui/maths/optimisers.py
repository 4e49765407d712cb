"""Optimisers: rules that turn the gradient g into a move of the weights.

    sgd       move = -η·g
    rmsprop   move = -η·g/√s      s is a running mean of g², so steep weights take no larger steps
    adam      move = -η·M/√S      M and S are running means of g and g², corrected for their start

With momentum β, sgd and rmsprop also repeat β times the last move. The constants are PyTorch's.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

RMSPROP_KEEPS = 0.99  # the share of s that each step keeps
ADAM_KEEPS_M, ADAM_KEEPS_S = 0.9, 0.999
TINY = 1e-8  # added to a divisor that could be 0
STEEPEST = 1.0  # the longest that a clipped gradient can be


class Carried(NamedTuple):
    """What an optimiser carries from one step to the next."""

    move: np.ndarray
    m: Any = 0.0  # the running mean of g: an array, once Adam has begun it
    s: Any = 0.0  # the running mean of g²
    t: int = 0  # how many gradients have gone into those means


def sgd(gradient: np.ndarray, last: Carried, eta: float, momentum: float) -> Carried:
    move = -eta * gradient  # a step downhill, against the slope
    if momentum:
        move = move + momentum * last.move  # the step, and a share of the last one
    return Carried(move)


def rmsprop(gradient: np.ndarray, last: Carried, eta: float, momentum: float) -> Carried:
    s = running_mean(last.s, gradient**2, RMSPROP_KEEPS)  # the recent mean of the squared slope
    move = -eta * gradient / (np.sqrt(s) + TINY)  # a step downhill: slope over usual size
    if momentum:
        move = move + momentum * last.move  # the step, and a share of the last one
    return Carried(move, s=s, t=last.t + 1)


def adam(gradient: np.ndarray, last: Carried, eta: float, momentum: float) -> Carried:
    """Adam's m does the work of momentum, so `momentum` is not used."""
    t = last.t + 1
    m = running_mean(last.m, gradient, ADAM_KEEPS_M)  # the recent mean of the slope
    s = running_mean(last.s, gradient**2, ADAM_KEEPS_S)  # the recent mean of the squared slope
    M = m / (1 - ADAM_KEEPS_M**t)  # the mean slope, scaled up
    S = s / (1 - ADAM_KEEPS_S**t)  # the mean square, scaled up
    move = -eta * M / (np.sqrt(S) + TINY)  # a step downhill: slope over usual size
    return Carried(move, m, s, t)


def running_mean(so_far: Any, latest: np.ndarray, keeps: float) -> Any:
    """The old mean keeps its share, and the latest value makes up the rest."""
    return keeps * so_far + (1 - keeps) * latest


def clipped(gradient: np.ndarray) -> np.ndarray:
    """A long gradient is cut short, so that one bad batch cannot undo all the others."""
    size = np.sqrt(gradient @ gradient)  # the length of the whole gradient
    if size > STEEPEST:
        gradient = gradient / size * STEEPEST  # a slope, cut down as all were too steep
    return gradient


RULES = {"sgd": sgd, "rmsprop": rmsprop, "adam": adam}


class Optimiser(NamedTuple):
    """One of the rules, with its settings."""

    name: str
    eta: float
    momentum: float = 0.0

    @classmethod
    def of(cls, name: str, eta: float, momentum: float) -> Optimiser:
        """With no momentum where the rule takes none, so that no working shows it."""
        return cls(name, eta, 0.0 if name == "adam" else momentum)

    def step(self, gradient: np.ndarray, last: Carried) -> Carried:
        return RULES[self.name](gradient, last, self.eta, self.momentum)
