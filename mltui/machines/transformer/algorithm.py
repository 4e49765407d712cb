"""A transformer, of the kind called GPT: each token gathers from those before it, then guesses.

    predict    x = E[token] + P[position]
               x ← x + attention(norm(x))      each token gathers from the others   ┐ a block,
               x ← x + wide_layer(norm(x))     and works on what it has gathered    ┘ repeated
               p = softmax(W·norm(x) + b)
    measure    L = mean(-ln p of the token that did come next)
    gradient   by backpropagation: the tape runs these operations backwards
    update     by Adam, unless another optimiser is chosen

Tokens are (batch, tokens) and x is (batch, tokens, width). Inside attention the width is shared
out among the heads, so q, k and v are (batch, heads, tokens, width / heads).
"""

import math
from typing import NamedTuple

import numpy as np

from mltui.machines.texts.tasks import UNMARKED
from mltui.maths.operations import (
    cross_entropy,
    embed,
    linear,
    relu,
    reshape,
    rms_norm,
    select,
    softmax,
    swap,
)
from mltui.maths.tape import Array
from mltui.maths.weights import Weights

Activations = list[dict[str, Array]]  # the arrays that were made on the way, for the pictures
MATRICES = ("W_query", "W_key", "W_value", "W_mix", "W_up", "W_down")  # of each block


class Design(NamedTuple):
    layers: int
    heads: int
    positions: bool = True
    mask: bool = True
    residual: bool = True


def predict(weights: Weights, design: Design, tokens: np.ndarray, trail: Activations) -> Array:
    """The scores for what follows each token."""
    E, W_out, b_out = weights["E"], weights["W_out"], weights["b_out"]
    embedding = embed(E, tokens)  # the numbers that stand for a token
    if design.positions:
        P, places = weights["P"], np.arange(tokens.shape[1])
        position = embed(P, places)  # the numbers that stand for its place
        x = embedding + position  # what a token is, plus where it is
    else:
        x = embedding  # what a token is, but not where it is
    trail.append({"embedding": embedding, "x": x})
    for n in range(1, design.layers + 1):
        x = block(weights, n, design, x, trail)
    h = rms_norm(x)  # the final numbers, scaled to about ±1
    logits = linear(h, W_out, b_out)  # how well a token would fit next
    return logits


def block(weights: Weights, n: int, design: Design, x: Array, trail: Activations) -> Array:
    """Block number n: attention, then the wide layer. Each adds its result to x."""
    W_query, W_key, W_value, W_mix, W_up, W_down = (weights[f"{name}{n}"] for name in MATRICES)
    heads, width, residual = design.heads, x.shape[-1] // design.heads, design.residual
    normed = rms_norm(x)  # a token's numbers, scaled to about ±1
    q = split(linear(normed, W_query), heads)  # a query: what a token looks for
    k = split(linear(normed, W_key), heads)  # a key: what a token can be found by
    v = split(linear(normed, W_value), heads)  # a value: what a token hands over
    scores = q @ transposed(k) / math.sqrt(width)  # how well a query matches a key
    visible = np.tri(x.shape[1], dtype=np.float32) if design.mask else None
    attention = softmax(scores, visible)  # the share of attention that a token gets
    blend = attention @ v  # the values, mixed in those shares
    gathered = linear(merge(blend), W_mix)  # what the heads found, mixed together
    informed = x + gathered if residual else gathered  # a token's numbers, plus what it found

    renormed = rms_norm(informed)  # those numbers, scaled to about ±1
    hidden = relu(linear(renormed, W_up))  # how strongly a wide layer's unit fires
    worked = linear(hidden, W_down)  # what the wide layer has to add
    output = informed + worked if residual else worked  # a token's numbers, plus the layer's

    trail.append(
        {"q": q, "k": k, "v": v, "scores": scores, "attention": attention, "blend": blend}
        | {"informed": informed, "hidden": hidden, "output": output}
    )
    return output


def transposed(k: Array) -> Array:
    """Each head's keys, as columns."""
    return swap(k, 2, 3)


def split(x: Array, heads: int) -> Array:
    """Each head takes its own part of every vector."""
    batch, tokens, width = x.shape
    return swap(reshape(x, (batch, tokens, heads, width // heads)), 1, 2)


def merge(x: Array) -> Array:
    """The heads' parts are put end to end again."""
    batch, heads, tokens, part = x.shape
    return reshape(swap(x, 1, 2), (batch, tokens, heads * part))


def loss_of(weights: Weights, design: Design, tokens: np.ndarray, answers: np.ndarray) -> Array:
    logits = predict(weights, design, tokens, [])
    marked = answers != UNMARKED
    logits, answers = select(logits, marked), answers[marked]
    loss = cross_entropy(logits, answers)  # the mean surprise at the right answer
    return loss
