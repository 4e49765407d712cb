"""Four ways to read a sequence x, giving a vector h at each of its last `wanted` tokens.

    none        h = tanh(W·x + b)                      this token alone
    rnn         h ← tanh(W·[h, x] + b)                 a running vector, overwritten each time
    lstm        c ← keep·c + let_in·new                gates between 0 and 1, from W·[h, x] + b
                h = show·tanh(c)
    attention   blend = Σ share·x over the past        shares = softmax(query·x + by distance)
                h = tanh(W·[blend, x] + b)

Each notes what it did in `trail`. Given the same trail again, it carries on from there.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mltui.maths.operations import embed, join, last, linear, softmax, swap, tanh
from mltui.maths.recurrent import lstm, rnn
from mltui.maths.tape import Array
from mltui.maths.weights import Weights, random_matrix


def no_memory(weights: Weights, x: Array, wanted: int, trail: list[Any]) -> Array:
    return tanh(linear(last(x, wanted), weights["W"], weights["b"]))


def running(weights: Weights, x: Array, wanted: int, trail: list[Any]) -> Array:
    return last(rnn(x, weights["W"], weights["b"], trail), wanted)


def gated(weights: Weights, x: Array, wanted: int, trail: list[Any]) -> Array:
    return last(lstm(x, weights["W"], weights["b"], trail), wanted)


class AttentionStep(NamedTuple):
    past: Array  # every x so far. Each serves as both key and value
    shares: Array  # (examples, wanted, tokens): the attention weights
    blend: Array


def attending(weights: Weights, x: Array, wanted: int, trail: list[Any]) -> Array:
    reach = weights["by_distance"].shape[0]
    past = np.concatenate([trail[-1].past[:, -reach:], x], axis=1) if trail else x
    distance, visible = _distances(past.shape[1], wanted, reach)
    asking, W_query, b_query = last(x, wanted), weights["W_query"], weights["b_query"]
    query = linear(asking, W_query, b_query)  # what a token looks for
    scores = query @ swap(past, 1, 2) + embed(weights["by_distance"], distance)
    shares = softmax(scores, visible)  # the share of attention that a token gets
    blend = shares @ past  # the tokens so far, mixed in those shares
    trail.append(AttentionStep(past, shares, blend))
    return tanh(linear(join(blend, asking), weights["W"], weights["b"]))


MEMORIES: dict[str, Callable[[Weights, Array, int, list[Any]], Array]] = {
    "none": no_memory,
    "rnn": running,
    "lstm": gated,
    "attention": attending,
}
NAMES = {"none": "no memory", "rnn": "running", "lstm": "gates", "attention": "attention"}


@lru_cache(maxsize=8)
def _distances(tokens: int, wanted: int, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """How far back each key is from each query, and 1 where that is in the past and in reach."""
    apart = np.arange(tokens - wanted, tokens)[:, None] - np.arange(tokens)
    visible = (apart >= 0) & (apart < reach)
    return np.where(visible, apart, 0), visible.astype(np.float32)


def untrained(
    kind: str, rng: np.random.Generator, entries: int, units: int, reach: int, span: int
) -> dict[str, np.ndarray]:
    """Starting weights. Attention can look back `reach` tokens, and gates hold on for `span`."""
    if kind == "none":
        return {"W": random_matrix(rng, units, entries), "b": np.zeros(units)}
    if kind == "rnn":
        return {"W": random_matrix(rng, units, units + entries), "b": np.zeros(units)}
    if kind == "lstm":
        # Gates start biased to keep, each unit for its own time: from 1 token up to `span`.
        keep, level = np.log(np.geomspace(1, span, units)), np.zeros(units)
        W = random_matrix(rng, 4 * units, units + entries)
        return {"W": W, "b": np.concatenate([level, keep, -keep, level])}
    # Attention starts with nearly even shares, and so with no opinion on where to look.
    return {
        "W_query": random_matrix(rng, entries, entries, gain=0.1),
        "b_query": np.zeros(entries),
        "by_distance": np.zeros(reach),
        "W": random_matrix(rng, units, 2 * entries),
        "b": np.zeros(units),
    }
