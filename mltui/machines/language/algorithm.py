"""A language model: an embedding for each token, a memory, then a layer that scores what is next.

    predict    x = E[token]     h = memory(x)     p = softmax(W·h + b)
    measure    L = mean(-ln p of the token that did come next)
    gradient   by backpropagation: the tape runs these operations backwards
    update     by Adam, unless another optimiser is chosen

Tokens are (examples, length). The memories are in maths/memories.py. Gradients that come from far
back are tiny, and Adam gives them a say, since it divides each by its own usual size.
"""

from typing import Any

import numpy as np

from mltui.maths.memories import MEMORIES
from mltui.maths.operations import cross_entropy, embed, linear
from mltui.maths.tape import Array
from mltui.maths.weights import Weights


def predict(
    weights: Weights, memory: str, tokens: np.ndarray, wanted: int, trail: list[Any]
) -> Array:
    """The scores for what follows each of the last `wanted` tokens."""
    E, W_out, b_out = weights["E"], weights["W_out"], weights["b_out"]
    remember = MEMORIES[memory]
    x = embed(E, tokens)  # the numbers that stand for a token
    h = remember(weights, x, wanted, trail)  # what it has to go on, after a token
    scores = linear(h, W_out, b_out)  # how well a token would fit next
    return scores


def loss_of(weights: Weights, memory: str, tokens: np.ndarray, answers: np.ndarray) -> Array:
    scores = predict(weights, memory, tokens, answers.shape[1], [])
    loss = cross_entropy(scores, answers)  # the mean surprise at the right answer
    return loss
