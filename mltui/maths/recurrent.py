"""Two operations that read a sequence a token at a time, with the same weights at every token.

Each is one operation, because a record on the tape for every gate at every token costs more than
the arithmetic. Inside them an example is a column, so the code reads as W·[h, x] + b does.
The loops say `dot` for `@`, which on arrays this small takes half the time.

`trail` holds the steps taken so far. A call carries on from the last of them, and adds its own.
"""

from typing import NamedTuple

import numpy as np

from mltui.maths.operations import row_sums
from mltui.maths.tape import Done, operation


class RnnStep(NamedTuple):
    seen: np.ndarray  # [h, x]: what went into the layer
    h: np.ndarray


@operation
def rnn(x: np.ndarray, W: np.ndarray, b: np.ndarray, trail: list[RnnStep]) -> Done:
    """h ← tanh(W·[h, x] + b) at each token."""
    units, biases = len(W), _for_each_example(b, x)
    h = trail[-1].h if trail else np.zeros((units, len(x)), x.dtype)
    steps = []
    for x_t in _by_token(x):
        h_and_x = np.concatenate([h, x_t])
        h = np.tanh(np.dot(W, h_and_x) + biases)  # the old memory, mixed with the new token
        steps.append(RnnStep(h_and_x, h))
    trail += steps
    hs = np.array([step.h for step in steps])

    def backward(gradient: np.ndarray) -> list[np.ndarray]:
        from_above, slopes = _by_token(gradient), 1 - hs**2
        gradients_z, from_later, W_back = [], 0.0, W[:, :units].T.copy()
        for t in reversed(range(len(steps))):
            # It is multiplied by tanh' and by W at every token, which is why it fades.
            gradient_z = (from_above[t] + from_later) * slopes[t]  # the gradient before tanh
            from_later = W_back.dot(gradient_z)
            gradients_z.append(gradient_z)
        return _through_layer(gradients_z[::-1], [step.seen for step in steps], W, x)

    return _by_example(hs), backward


class LstmStep(NamedTuple):
    seen: np.ndarray  # [h, x]: what went into the layer
    old_c: np.ndarray
    gates: np.ndarray  # show, keep and let_in: the output, forget and input gates
    new: np.ndarray
    c: np.ndarray
    tanh_c: np.ndarray
    h: np.ndarray


@operation
def lstm(x: np.ndarray, W: np.ndarray, b: np.ndarray, trail: list[LstmStep]) -> Done:
    """c ← keep·c + let_in·new and h = show·tanh(c). W has a block of rows for each of the four."""
    units, biases = len(W) // 4, _for_each_example(b, x)
    empty = np.zeros((units, len(x)), x.dtype)
    h, c = (trail[-1].h, trail[-1].c) if trail else (empty, empty)
    steps = []
    for x_t in _by_token(x):
        seen, old_c = np.concatenate([h, x_t]), c
        z = (np.dot(W, seen) + biases).reshape(4, units, -1)
        gates, offer = 0.5 + 0.5 * np.tanh(0.5 * z[:3]), z[3]
        show, keep, let_in = gates  # a gate: the share that may pass, 0 to 1
        new = np.tanh(offer)  # what the token offers to the memory
        c = keep * old_c + let_in * new  # the memory: some kept, and some let in
        tanh_c = np.tanh(c)
        h = show * tanh_c  # the part of the memory that is shown
        steps.append(LstmStep(seen, old_c, gates, new, c, tanh_c, h))
    trail += steps

    def backward(gradient: np.ndarray) -> list[np.ndarray]:
        from_above, (keep, h_by_c, by_z) = _by_token(gradient), _lstm_slopes(steps)
        gradients_z, from_later, kept_back, W_back = [], empty, empty, W[:, :units].T.copy()
        for t in reversed(range(len(steps))):
            gradient_h = from_above[t] + from_later  # the gradient of what is shown
            gradient_c = kept_back + gradient_h * h_by_c[t]  # the gradient of the memory
            # The gate called show acts on h, and the other three blocks of z act on c.
            blocks = np.concatenate([gradient_h, gradient_c, gradient_c, gradient_c])
            gradient_z = blocks * by_z[t]  # the gradient of one of the weighted sums
            from_later = W_back.dot(gradient_z)
            # There is no W and no tanh' on this road, so it hardly fades.
            kept_back = gradient_c * keep[t]
            gradients_z.append(gradient_z)
        return _through_layer(gradients_z[::-1], [step.seen for step in steps], W, x)

    return _by_example(np.array([step.h for step in steps])), backward


def _lstm_slopes(steps: list[LstmStep]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For every token at once: ∂c/∂(old c), ∂h/∂c, and how h or c moves with each block of z."""
    old_c = np.array([step.old_c for step in steps])
    new = np.array([step.new for step in steps])
    tanh_c = np.array([step.tanh_c for step in steps])
    show, keep, let_in = gates = np.array([step.gates for step in steps]).swapaxes(0, 1)
    show_slope, keep_slope, let_in_slope = gates * (1 - gates)
    by_z = [tanh_c * show_slope, old_c * keep_slope, new * let_in_slope, let_in * (1 - new**2)]
    return keep, show * (1 - tanh_c**2), np.concatenate(by_z, axis=1)


def _through_layer(
    gradients_z: list[np.ndarray], seen: list[np.ndarray], W: np.ndarray, x: np.ndarray
) -> list[np.ndarray]:
    """The gradients of x, W and b. The same weights served every token, so theirs add up."""
    examples, tokens, entries = x.shape
    gradient_z = np.concatenate(gradients_z, axis=1)
    gradient_x = (gradient_z.T @ W[:, -entries:]).reshape(tokens, examples, entries)
    gradient_W = gradient_z @ np.concatenate(seen, axis=1).T
    return [gradient_x.swapaxes(0, 1), gradient_W, row_sums(gradient_z)[:, 0]]


def _for_each_example(b: np.ndarray, x: np.ndarray) -> np.ndarray:
    return b[:, None].repeat(len(x), axis=1)  # once here is faster than at every token


def _by_token(x: np.ndarray) -> np.ndarray:
    """(examples, tokens, entries) as (tokens, entries, examples)."""
    return x.transpose(1, 2, 0).copy()


def _by_example(columns: np.ndarray) -> np.ndarray:
    """`_by_token`, undone."""
    return columns.transpose(2, 0, 1)
