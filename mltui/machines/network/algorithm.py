"""A network: layers of W·x + b, with a bend between them.

    predict    h1 = bend(W1·x + b1), and so on; p = softmax(the last layer's scores)
    measure    L = mean(-ln p of the right class)
    gradient   by backpropagation: the tape runs these operations backwards
    update     W ← W - η·∂L/∂W, in the training loop

The bend is the activation function. Without one, two layers are no better than one.
To give numbers in place of classes, it ends in out = bend(scores), and L = mean(Σ(out - y)²/2).
x is (examples, features), each W is (units, inputs), and the scores are (examples, classes).
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mltui.maths.operations import cross_entropy, linear, sum_of_squares
from mltui.maths.tape import Array
from mltui.maths.weights import Weights, random_matrix

Bend = Callable[[Array], Array]


class Layer(NamedTuple):
    z: Array  # what each unit adds up
    h: Array  # what it passes on


def forward(weights: Weights, x: Array, bend: Bend, last_bend: Bend) -> list[Layer]:
    """Every layer in turn. For classes the last has no bend, and its h is the scores."""
    depth = len(weights) // 2
    layers, h = [], x
    for k in range(1, depth):
        W, b = weights[f"W{k}"], weights[f"b{k}"]
        z = linear(h, W, b)  # a hidden unit's weighted sum
        h = bend(z)  # what a hidden unit gives: its sum, bent
        layers.append(Layer(z, h))
    W, b = weights[f"W{depth}"], weights[f"b{depth}"]
    scores = linear(h, W, b)  # an output's weighted sum: its score
    out = last_bend(scores)  # what an output unit gives
    return [*layers, Layer(scores, out)]


def loss_of(layers: list[Layer], y: np.ndarray) -> Array:
    scores = layers[-1].h
    loss = cross_entropy(scores, y)  # the mean surprise at the right answer
    return loss


def squared_error(layers: list[Layer], y: np.ndarray) -> Array:
    out = layers[-1].h
    misses = out + -y  # how far an output is above its target
    loss = sum_of_squares(misses) * (0.5 / len(y))  # the mean of half a row's squared misses
    return loss


def untrained(rng: np.random.Generator, sizes: list[int]) -> dict[str, np.ndarray]:
    """Random weights, for these numbers of features, hidden units and classes."""
    matrices = [random_matrix(rng, units, inputs) for inputs, units in pairwise(sizes)]
    # With b = 0, every hidden unit's edge would pass through the origin.
    biases = [rng.uniform(-0.5, 0.5, units) for units in sizes[1:-1]] + [np.zeros(sizes[-1])]
    weights = {}
    for k, (W, b) in enumerate(zip(matrices, biases, strict=True), 1):
        weights[f"W{k}"], weights[f"b{k}"] = W, b
    return weights
