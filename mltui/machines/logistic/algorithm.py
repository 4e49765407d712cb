"""Logistic regression: a line through the sigmoid gives the chance that the answer is yes.

    predict    z = w·x + b, and p = σ(z) = 1/(1 + exp(-z))      x (n, d), w (1, d), p (n, 1)
    measure    L = mean(-ln of the chance that was given to the right answer)
    gradient   ∂L/∂w = mean((p - y)·x), ∂L/∂b = mean(p - y)      found by the tape
    update     w ← w - η·∂L/∂w, in the training loop
    decide     say yes wherever p is at least the threshold

y is 1 for yes and 0 for no. The w and b with the least L are the maximum-likelihood fit.

Squared error, mean((p - y)²), is a poor score for p. Its gradient has a further factor of
2·p·(1 - p), which is nearly 0 when p is sure of itself, even if it is sure and wrong.
"""

from typing import NamedTuple

import numpy as np

from mltui.maths.operations import binary_cross_entropy, linear, sigmoid, sum_of_squares
from mltui.maths.tape import Array
from mltui.maths.weights import Weights


def score(weights: Weights, x: Array) -> Array:
    w, b = weights["w"], weights["b"]
    z = linear(x, w, b)  # a row's predicted score: higher is yes
    return z


def log_loss(z: Array, y: np.ndarray) -> Array:
    loss = binary_cross_entropy(z, y)  # the mean surprise at the right answer
    return loss


def squared_loss(z: Array, y: np.ndarray) -> Array:
    p = sigmoid(z)  # the chance that a row is a yes
    e = p + -y  # how far that chance is from the answer
    loss = sum_of_squares(e) * (1 / len(y))  # the mean of the squared errors
    return loss


LOSSES = {"log": log_loss, "squared": squared_loss}


class Confusion(NamedTuple):
    """How many rows there are of each kind, at one threshold."""

    true_positives: int  # a yes, called yes
    false_positives: int  # a no, called yes: a false alarm
    false_negatives: int  # a yes, called no: a miss
    true_negatives: int  # a no, called no

    @property
    def accuracy(self) -> float:
        """The share of all the rows that are called rightly."""
        right = self.true_positives + self.true_negatives
        accuracy = right / sum(self)  # the share of the rows that are called rightly
        return accuracy

    @property
    def precision(self) -> float | None:
        """Of the rows that are called yes, the share that are."""
        called = self.true_positives + self.false_positives
        precision = self.true_positives / called if called else None  # how often a yes is right
        return precision

    @property
    def recall(self) -> float | None:
        """Of the rows that are yes, the share that are found."""
        there = self.true_positives + self.false_negatives
        recall = self.true_positives / there if there else None  # the share of yeses that are found
        return recall


def log_odds(p: float) -> float:
    """The z for which σ(z) = p."""
    with np.errstate(divide="ignore"):
        return float(np.log(p) - np.log(1 - p))


def confusion(z: np.ndarray, y: np.ndarray, threshold: float) -> Confusion:
    said_yes = z >= log_odds(threshold)  # 1 if a row is called a yes
    is_yes = y == 1
    true_positives = (said_yes & is_yes).sum().item()  # how many yeses are called yes
    false_positives = (said_yes & ~is_yes).sum().item()  # how many noes are called yes
    false_negatives = (~said_yes & is_yes).sum().item()  # how many yeses are called no
    true_negatives = (~said_yes & ~is_yes).sum().item()  # how many noes are called no
    return Confusion(true_positives, false_positives, false_negatives, true_negatives)
