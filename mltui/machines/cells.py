"""Four ways to read a sequence x (tokens, entries, examples), giving a vector h at each token.

    none        h = tanh(W·x + b)                      this token alone
    rnn         h ← tanh(W·[h, x] + b)                 a running vector, overwritten each time
    lstm        c ← keep·c + let_in·new                gates between 0 and 1, from W·[h, x] + b
                h = show·tanh(c)
    attention   blend = Σ weight·x over the past       weights = softmax(query·x + by distance)
                h = tanh(W·[blend, x] + b)

Making a cell runs it forwards, and `back` then takes ∂L/∂h to the slopes of its dials and of x.
The loops write into arrays made beforehand, since at this size making one costs more than the sum.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Self

import numpy as np

from mltui.machines.attention import softmax
from mltui.machines.layers import (
    SIGMOID,
    TANH,
    Shape,
    flat,
    layer,
    random_layer,
    slope_of_dials,
    slope_of_input,
    stacked,
)

Dials = list[np.ndarray]


class Cell(ABC):
    h: np.ndarray  # (wanted, units, examples)
    held: np.ndarray  # what it has of the sequence at each of those tokens

    @abstractmethod
    def __init__(self, dials: Dials, x: np.ndarray, wanted: int, past: Self | None = None) -> None:
        """Read x, carrying on from `past` if given. Only the last `wanted` tokens need an h."""

    @abstractmethod
    def back(self, slope_h: np.ndarray) -> tuple[Dials, np.ndarray]:
        """The slopes of the dials and of x, for a cell that had no past."""

    @staticmethod
    @abstractmethod
    def shapes(entries: int, units: int, reach: int) -> list[Shape]:
        """The matrices that it needs, to look back over `reach` tokens."""

    @classmethod
    def untrained(cls, rng: np.random.Generator, shapes: list[Shape], span: int) -> Dials:
        return [random_layer(rng, shape) for shape in shapes]


class NoMemory(Cell):
    @staticmethod
    def shapes(entries: int, units: int, reach: int) -> list[Shape]:
        return [(units, entries + 1)]

    def __init__(self, dials: Dials, x: np.ndarray, wanted: int, past: Self | None = None) -> None:
        [self.w], self.x = dials, x
        self.h = self.held = np.tanh(layer(self.w, x[-wanted:]))

    def back(self, slope_h: np.ndarray) -> tuple[Dials, np.ndarray]:
        slope_z, wanted = slope_h * TANH.slope(self.h), len(self.h)
        slope_x = np.zeros_like(self.x)
        slope_x[-wanted:] = slope_of_input(self.w, slope_z)
        return [slope_of_dials(self.x[-wanted:], slope_z)], slope_x


class Recurrent(Cell):
    """A cell whose one layer is used at every token, and sees its own last h."""

    def prepare(self, w: np.ndarray, x: np.ndarray, past: Self | None) -> np.ndarray:
        """Lay out [h, x, 1] for each token. Returns the places where each new h is to go."""
        tokens, entries, examples = x.shape
        self.w, self.units = w, w.shape[1] - entries - 1
        self.seen = np.empty((tokens + 1, w.shape[1], examples), x.dtype)
        self.seen[0, : self.units] = past.h[-1] if past else 0
        self.seen[:-1, self.units : -1], self.seen[:, -1] = x, 1
        return self.seen[1:, : self.units]

    def through_layer(self, slope_z: np.ndarray) -> tuple[Dials, np.ndarray]:
        """The same dials served every token, so their slopes add up over all of them."""
        columns = flat(slope_z)
        slope_x = stacked(slope_of_input(self.w[:, self.units :], columns), slope_z)
        return [columns @ flat(self.seen[:-1]).T], slope_x


class Running(Recurrent):
    @staticmethod
    def shapes(entries: int, units: int, reach: int) -> list[Shape]:
        return [(units, units + entries + 1)]

    def __init__(self, dials: Dials, x: np.ndarray, wanted: int, past: Self | None = None) -> None:
        every_h = self.prepare(dials[0], x, past)
        for seen, h in zip(self.seen, every_h, strict=False):
            np.tanh(self.w.dot(seen), h)
        self.h = self.held = every_h[-wanted:]

    def back(self, slope_h: np.ndarray) -> tuple[Dials, np.ndarray]:
        w_back, asked = self.w[:, : self.units].T.copy(), list(slope_h)
        slope_z, slope = TANH.slope(self.seen[1:, : self.units]), np.zeros_like(slope_h[0])
        # The slope is multiplied by W and by tanh' at every token, which is why it fades.
        for z in slope_z[::-1]:
            if asked:
                slope += asked.pop()
            z *= slope
            w_back.dot(z, slope)
        return self.through_layer(slope_z)


class Gated(Recurrent):
    """The LSTM. Its layer has four blocks of rows: show, keep, let_in and new."""

    @staticmethod
    def shapes(entries: int, units: int, reach: int) -> list[Shape]:
        return [(4 * units, units + entries + 1)]

    @classmethod
    def untrained(cls, rng: np.random.Generator, shapes: list[Shape], span: int) -> Dials:
        """Gates start biased to keep, each unit for its own time: from 1 token up to `span`."""
        [w] = super().untrained(rng, shapes, span)
        _, keep, let_in, _ = np.split(w, 4)
        keep[:, -1] = np.log(np.geomspace(1, span, len(keep)))
        let_in[:, -1] = -keep[:, -1]
        return [w]

    def __init__(self, dials: Dials, x: np.ndarray, wanted: int, past: Self | None = None) -> None:
        every_h = self.prepare(dials[0], x, past)
        tokens, units, examples = every_h.shape
        self.blocks = np.empty((tokens, 4, units, examples), x.dtype)
        self.show, self.keep, self.let_in, self.new = self.blocks.swapaxes(0, 1)
        self.c: np.ndarray = np.empty((tokens + 1, units, examples), x.dtype)
        self.c[0] = past.c[-1] if past else 0
        # sigmoid(z) = ½ + ½·tanh(z/2), so one tanh serves all four blocks.
        w, half = self.w.copy(), np.array(0.5, x.dtype)
        w[: 3 * units] *= half
        every_z, old = self.blocks.reshape(tokens, -1, examples), self.c[0]
        arrays = self.seen, every_z, self.blocks[:, :3], *self.blocks.swapaxes(0, 1), self.c[1:]
        for seen, z, gates, show, keep, let_in, new, c, h in zip(*arrays, every_h, strict=False):
            np.tanh(w.dot(seen, z), z)
            gates *= half
            gates += half
            old = np.add(keep * old, let_in * new, c)
            np.multiply(show, np.tanh(c), h)
        self.h, self.held = every_h[-wanted:], self.c[-wanted:]

    def back(self, slope_h: np.ndarray) -> tuple[Dials, np.ndarray]:
        # Each block's slope is a factor known already, times ∂L/∂h (show) or ∂L/∂c (the rest).
        bent, blocks = np.tanh(self.c[1:]), SIGMOID.slope(self.blocks)
        blocks[:, 0] *= bent
        blocks[:, 1] *= self.c[:-1]
        blocks[:, 2] *= self.new
        blocks[:, 3] = TANH.slope(self.new) * self.let_in
        h_by_c = TANH.slope(bent) * self.show
        slope_z = blocks.reshape(len(blocks), 4 * self.units, -1)
        w_back, asked = self.w[:, : self.units].T.copy(), list(slope_h)
        slope, slope_c = np.zeros_like(self.c[:2])
        for z, show, rest, by_c, keep in zip(
            *(each[::-1] for each in (slope_z, blocks[:, 0], blocks[:, 1:], h_by_c, self.keep)),
            strict=True,
        ):
            if asked:
                slope += asked.pop()
            slope_c += slope * by_c
            show *= slope
            rest *= slope_c
            slope_c *= keep  # no W and no tanh' on this road: with keep near 1, it hardly fades
            w_back.dot(z, slope)
        return self.through_layer(slope_z)


class Attending(Cell):
    """Every past x is kept, and serves as both key and value."""

    @staticmethod
    def shapes(entries: int, units: int, reach: int) -> list[Shape]:
        return [(entries, entries + 1), (1, reach), (units, 2 * entries + 1)]

    @classmethod
    def untrained(cls, rng: np.random.Generator, shapes: list[Shape], span: int) -> Dials:
        """It starts with nearly even weights, and so with no opinion on where to look."""
        asking, by_distance, mixing = shapes
        return [random_layer(rng, asking, 0.1), np.zeros(by_distance), random_layer(rng, mixing)]

    def __init__(self, dials: Dials, x: np.ndarray, wanted: int, past: Self | None = None) -> None:
        self.asking, [self.by_distance], self.w = dials
        reach = len(self.by_distance)
        self.x: np.ndarray = np.concatenate([past.x[-reach:], x]) if past else x
        self.distance, hidden = _distances(len(self.x), wanted, reach)
        # Each example attends to its own past, so here the examples come first.
        self.keys = _by_example(self.x)
        self.queries = _by_example(layer(self.asking, x[-wanted:]))
        scores = self._against_keys(self.queries)
        scores += self.by_distance[self.distance] + hidden
        self.weights = softmax(scores.swapaxes(1, 2)).weights  # (examples, wanted, tokens)
        self.held = _by_token(self.weights @ self.keys)
        self.seen = np.concatenate([self.held, x[-wanted:]], axis=1)
        self.h = np.tanh(layer(self.w, self.seen))

    def back(self, slope_h: np.ndarray) -> tuple[Dials, np.ndarray]:
        slope_z, wanted, entries = slope_h * TANH.slope(self.h), len(self.h), self.x.shape[1]
        slope_seen = slope_of_input(self.w, slope_z)
        slope_blend, weights = _by_example(slope_seen[:, :entries]), self.weights.swapaxes(1, 2)
        # Through the softmax: a score gains as far as its value beats the weighted average.
        slope_scores = self._against_keys(slope_blend)
        slope_scores -= (slope_seen[:, :entries] * self.held).sum(axis=1).T[:, None].copy()
        slope_scores *= weights
        slope_queries = _by_token(slope_scores.swapaxes(1, 2) @ self.keys)
        slope_x = _by_token(weights @ slope_blend + slope_scores @ self.queries)  # value, and key
        slope_x[-wanted:] += slope_seen[:, entries:] + slope_of_input(self.asking, slope_queries)
        slope_distance = np.bincount(
            self.distance.ravel(), slope_scores.sum(axis=0).ravel(), len(self.by_distance)
        )
        return [
            slope_of_dials(self.x[-wanted:], slope_queries),
            slope_distance.astype(slope_x.dtype),
            slope_of_dials(self.seen, slope_z),
        ], slope_x

    def _against_keys(self, vectors: np.ndarray) -> np.ndarray:
        """Dot products as (examples, keys, vectors), laid out for quick sums over the keys."""
        examples, wanted, _ = vectors.shape
        products = np.empty((len(self.x), examples, wanted), vectors.dtype).swapaxes(0, 1)
        return np.asarray(np.matmul(self.keys, vectors.swapaxes(1, 2).copy(), out=products))


def _by_example(x: np.ndarray) -> np.ndarray:
    return x.transpose(2, 0, 1).copy()


def _by_token(x: np.ndarray) -> np.ndarray:
    return x.T.copy().swapaxes(0, 1)  # laid out so that `flat` has nothing to move


@lru_cache(maxsize=8)
def _distances(tokens: int, wanted: int, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """How far back each key is from each query, and -∞ for those in the future or out of reach."""
    apart = np.arange(tokens - wanted, tokens) - np.arange(tokens)[:, None]
    visible = (apart >= 0) & (apart < reach)
    return apart * visible, np.where(visible, 0, -np.inf).astype(np.float32)


CELLS: dict[str, type[Cell]] = {
    "none": NoMemory,
    "rnn": Running,
    "lstm": Gated,
    "attention": Attending,
}
NAMES = {"none": "no memory", "rnn": "running", "lstm": "gates", "attention": "attention"}
