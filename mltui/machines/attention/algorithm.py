"""Attention: a weighted average of values, where the weights say how well each key fits a query.

    score_i  = query · key_i              query (d,), keys (n, d)
    weight_i = exp(score_i) / total       the softmax: positive, and adding up to 1
    output   = Σ weight_i · value_i       values (n, m), output (m,)

Scores may first be divided by √d, which stops long vectors giving extreme weights, and by a
temperature: a high one evens the weights out, and a low one hands everything to the best key.

Several queries are the rows of a matrix, and then every result has a row for each of them.
A causal mask lets query i see only keys 1 to i, so that no word can look at a later one.
"""

from typing import NamedTuple

import numpy as np

from mltui.maths.operations import EXTREME


class Attended(NamedTuple):
    """Each stage of the arithmetic."""

    scores: np.ndarray
    scaled: np.ndarray
    shift: np.ndarray
    exponentials: np.ndarray
    total: np.ndarray
    weights: np.ndarray
    output: np.ndarray


def attend(
    query: np.ndarray, keys: np.ndarray, values: np.ndarray, divisor: float, causal: bool = False
) -> Attended:
    scores = query @ keys.T  # how well a key fits the query
    scaled = scores / divisor  # the score, softened or sharpened
    if causal:
        mask = np.where(np.tri(*scores.shape), 0, -np.inf)  # -∞ for a key that comes later
        scaled = scaled + mask  # the score, or -∞ if the mask hides that key
    shift = excess(scaled)  # what to take off, if a score is huge
    exponentials = np.exp(scaled - shift)  # a score made positive, with wider gaps
    total = row_totals(exponentials)  # the exponentials, added up
    weights = exponentials / total  # a key's share of the attention
    output = weights @ values  # the weighted average of the values
    return Attended(scores, scaled, shift, exponentials, total, weights, output)


def excess(scores: np.ndarray) -> np.ndarray:
    """exp(1000) overflows. Taking the same amount off every score leaves the weights unchanged."""
    best = scores.max(axis=-1, keepdims=True)  # the query's highest score
    return np.where(abs(best) > EXTREME, best, 0)


def row_totals(rows: np.ndarray) -> np.ndarray:
    return rows.sum(axis=-1, keepdims=True)
