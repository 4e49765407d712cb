"""What every network here is built from. Each forward rule has its derivative beside it.

    layer   z = W·x + b       x (inputs, examples), z (units, examples)
    bend    h = tanh(z)       or another; without one, two layers are no better than one
    loss    L = -ln p         p is the share that softmax(z) gives to the right answer

Each example is a column, and a sequence is a stack of such arrays, one for each token. A layer's
dials are one matrix, W with b as its last column. `slope_z` means ∂L/∂z, and so on.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from mltui.machines.attention import softmax

Shape = tuple[int, int]


def layer(w: np.ndarray, x: np.ndarray) -> np.ndarray:
    z = w[:, :-1] @ flat(x)
    z += w[:, -1:]
    return stacked(z, x)


def slope_of_dials(x: np.ndarray, slope_z: np.ndarray) -> np.ndarray:
    """∂L/∂W = ∂L/∂z·xᵀ and ∂L/∂b = ∂L/∂z, each added up over the examples."""
    slope_z = flat(slope_z)
    ones = np.ones((slope_z.shape[1], 1), x.dtype)  # b is the weight of an input that is always 1
    return np.concatenate([slope_z @ flat(x).T, slope_z @ ones], axis=1)


def slope_of_input(w: np.ndarray, slope_z: np.ndarray) -> np.ndarray:
    """∂L/∂x = Wᵀ·∂L/∂z: the slope runs back along the weights that carried x forwards."""
    return stacked(w[:, :-1].T @ flat(slope_z), slope_z)


def flat(x: np.ndarray) -> np.ndarray:
    """A sequence's columns all side by side: one large product is faster than many small ones."""
    return x if x.ndim == 2 else x.swapaxes(0, 1).reshape(x.shape[1], -1)


def stacked(z: np.ndarray, like: np.ndarray) -> np.ndarray:
    """`flat`, undone."""
    return z if like.ndim == 2 else z.reshape(len(z), len(like), -1).swapaxes(0, 1)


class Bend(NamedTuple):
    forward: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]  # dh/dz, which each of these can tell from h


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1/(1 + exp(-z)), written so that it cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * z))


TANH = Bend(np.tanh, lambda h: 1 - h * h)
SIGMOID = Bend(sigmoid, lambda h: (1 - h) * h)
BENDS = {
    "none": Bend(lambda z: z, np.ones_like),
    "tanh": TANH,
    "relu": Bend(lambda z: np.maximum(z, 0), np.sign),
    "sigmoid": SIGMOID,
}


class Verdict(NamedTuple):
    """Scores, judged against the right answers."""

    odds: np.ndarray  # (answers, examples): the softmax of the scores
    answers: np.ndarray
    right: np.ndarray  # shaped like the odds, with 1 at each right answer and 0 elsewhere
    losses: np.ndarray  # -ln p for each example

    @property
    def loss(self) -> float:
        return float(self.losses.sum()) / self.losses.size

    @property
    def slope(self) -> np.ndarray:
        """∂L/∂z for the mean loss. The softmax and the log nearly cancel, leaving p - y."""
        return np.asarray((self.odds - self.right) / self.losses.size)

    @property
    def hits(self) -> np.ndarray:
        """For each example, whether the likeliest answer is the right one."""
        return np.asarray(self.odds.argmax(axis=-2) == self.answers)


def judge(z: np.ndarray, answers: np.ndarray) -> Verdict:
    right = one_hot(answers, z.shape[-2], z.dtype)
    soft = softmax(z.swapaxes(-1, -2))
    # -ln p, without going through p, which a very wrong answer rounds to 0.
    losses = np.log(soft.total[..., 0]) + (soft.shift[..., 0] - (z * right).sum(axis=-2))
    return Verdict(soft.weights.swapaxes(-1, -2), answers, right, np.maximum(losses, 0))


def one_hot(choices: np.ndarray, size: int, dtype: np.dtype) -> np.ndarray:
    """Each choice as a column of zeros with a single 1."""
    columns = np.zeros((size, choices.size), dtype)
    columns[choices.ravel(), np.arange(choices.size)] = 1
    return columns.reshape(size, *choices.shape).swapaxes(0, -2)


def random_layer(rng: np.random.Generator, shape: Shape, gain: float = 1) -> np.ndarray:
    """W drawn so that z is about as large as x, and b = 0."""
    w = rng.normal(0, gain / math.sqrt(shape[1] - 1), shape)
    w[:, -1] = 0
    return w


def joined(matrices: Iterable[np.ndarray]) -> np.ndarray:
    """Every dial in one list, so that one line of arithmetic updates them all."""
    return np.concatenate([matrix.ravel() for matrix in matrices])


def split(dials: np.ndarray, shapes: Iterable[Shape]) -> list[np.ndarray]:
    """The matrices that `joined` was given."""
    matrices, first = [], 0
    for rows, columns in shapes:
        matrices.append(dials[first : first + rows * columns].reshape(rows, columns))
        first += rows * columns
    return matrices
