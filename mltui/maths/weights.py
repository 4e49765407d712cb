"""A model's weights: named arrays for the model, and one flat array for the optimiser."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from mltui.maths.operations import sum_of_squares
from mltui.maths.tape import Array, GradientTape, Tensor

Weights = Mapping[str, Array]


class Layout:
    """Where each named array lies in the flat one."""

    def __init__(self, weights: Weights) -> None:
        self.shapes = {name: array.shape for name, array in weights.items()}
        self.spans, self.size = {}, 0
        for name, shape in self.shapes.items():
            self.spans[name] = slice(self.size, self.size + math.prod(shape))
            self.size = self.spans[name].stop

    def named(self, flat: np.ndarray) -> dict[str, np.ndarray]:
        return {name: flat[span].reshape(self.shapes[name]) for name, span in self.spans.items()}

    def flat(self, weights: Weights) -> np.ndarray:
        return np.concatenate([weights[name].ravel() for name in self.shapes])

    def place(self, name: str, *index: int) -> int:
        """Where one entry of a named array is in the flat one."""
        return int(self.spans[name].start + np.ravel_multi_index(index, self.shapes[name]))


def backpropagate(
    loss_of: Callable[[Weights], Array], layout: Layout, flat: np.ndarray, l2: float = 0
) -> tuple[float, np.ndarray]:
    """A model's loss and its gradient: run it forwards on a tape, then run the tape backwards."""
    weights = GradientTape().watch(layout.named(flat))
    loss = penalised(loss_of(weights), weights, l2)
    gradient = chain_rule_slopes(loss, weights, layout)  # how fast the loss grows with a weight
    return loss.value, gradient


def chain_rule_slopes(loss: Tensor, weights: Mapping[str, Tensor], layout: Layout) -> np.ndarray:
    """The gradient of each of the weights, from the tape that the loss was written on."""
    loss.tape.run_backwards(loss)
    return layout.flat({name: tensor.gradient for name, tensor in weights.items()})


def penalised(loss: Array, weights: Weights, l2: float) -> Array:
    """The loss plus l2·Σw², which favours small weights. Biases are left free."""
    if l2:
        for array in weights.values():
            if len(array.shape) > 1:
                loss = loss + l2 * sum_of_squares(array)
    return loss


def random_matrix(rng: np.random.Generator, units: int, entries: int, gain: float = 1) -> Array:
    """A layer's starting W, drawn so that its results are about as large as its inputs."""
    # The spare column is drawn so that the seeds in lesson files keep giving the same weights.
    return rng.normal(0, gain / math.sqrt(entries), (units, entries + 1))[:, :-1]
