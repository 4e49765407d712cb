"""A layer: a matrix meets a vector.

    y = W·x + b        W is (outputs, inputs), x is (inputs,), and b and y are (outputs,)

Each row of W makes one entry of y: multiply the row by x, entry by entry, and add up.
W stretches, turns or flattens the space that x lies in, and b then shifts it.

A second layer takes the first one's result, h, as its input. Unless a bend comes between them,
the two are only a third layer: W2·(W·x + b) + b2 = (W2·W)·x + (W2·b + b2).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Affine(NamedTuple):
    """The numbers of one layer."""

    W: np.ndarray
    b: np.ndarray


class Passed(NamedTuple):
    """What two layers make of x."""

    z: np.ndarray
    h: np.ndarray
    y: np.ndarray


def one_layer(W: np.ndarray, x: np.ndarray, b: np.ndarray) -> np.ndarray:
    y = W @ x + b  # one row of W times x, plus that row's b
    return y


def two_layers(
    first: Affine, second: Affine, x: np.ndarray, bend: Callable[[np.ndarray], np.ndarray]
) -> Passed:
    (W, b), (W2, b2) = first, second
    z = W @ x + b  # one row of W times x, plus that row's b
    h = bend(z)  # what the first layer hands to the second
    y = W2 @ h + b2  # one row of W2 times h, plus that row's b2
    return Passed(z, h, y)


def merged(first: Affine, second: Affine) -> Affine:
    """The one layer that does the work of these two, when there is no bend between them."""
    (W, b), (W2, b2) = first, second
    W3 = W2 @ W  # what an input counts for, through both layers
    b3 = W2 @ b + b2  # the output of both layers when x is 0
    return Affine(W3, b3)
