"""One sentence, a word a step, through the four kinds of memory in maths/memories.py.

Nothing is trained here. The weights are set by hand, to be easy to follow:

    no memory   h = tanh(x)
    running     h ← tanh(0.9·h + 0.5·x)
    gates       c ← keep·c + let_in·tanh(x)      a name opens let_in, and lowers keep
    attention   blend = Σ weight·x               the query looks for names

A word's embedding x has 1 first if it is a name (it starts with a capital), then two numbers that
stand for its meaning. To see what each memory still holds of the first word, all four also read
the sentence with that word changed: `kept` is how far apart the two runs are, against step 1.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np

from mltui.maths.memories import attending, gated, no_memory, running

ENTRIES = 3
OLD, NEW = 0.9, 0.5  # the running vector's weights
SHUT, OPENING, CLEARING = -3, 6, 4  # let_in's bias; what a name adds to it, and takes from keep's
WIDE_OPEN = 40  # a bias that holds a gate at 1
NAME_SCORE = 5

SAME, NOTHING = np.eye(ENTRIES), np.zeros((ENTRIES, ENTRIES))
IF_NAME = np.outer(np.ones(ENTRIES), SAME[0])  # every row picks out x's first entry
NO_BIAS = np.zeros(ENTRIES)


class Remembered(NamedTuple):
    held: dict[str, np.ndarray]  # (2, words, entries) for each memory: the sentence, and its twin
    keep: np.ndarray  # the gates at each word. Every entry has the same gates here
    let_in: np.ndarray
    attention: np.ndarray  # (words, words): the weight that each word gives to those up to it


def vector_of(word: str) -> list[float]:
    """The meaning is made up from the spelling, in tenths, and is never 0."""
    code, tenths = zlib.crc32(word.lower().encode()), [*range(-9, 0), *range(1, 10)]
    return [float(word[0].isupper()), tenths[code % 18] / 10, tenths[code // 18 % 18] / 10]


def with_twin(words: list[str]) -> np.ndarray:
    """(2, words, entries): the sentence, and the same with the first word's meaning reversed."""
    sentence = [vector_of(word) for word in words]
    name, *meaning = sentence[0]
    return np.array([sentence, [[name, -meaning[0], -meaning[1]], *sentence[1:]]])


def newest_word_alone(x: np.ndarray) -> Any:
    return no_memory({"W": SAME, "b": NO_BIAS}, x, x.shape[1], [])


def running_vector(x: np.ndarray) -> Any:
    W = np.hstack([OLD * SAME, NEW * SAME])  # the weights on the old h, and on the new word
    return running({"W": W, "b": NO_BIAS}, x, x.shape[1], [])


def read(x: np.ndarray, keep: float) -> Remembered:
    """`keep` is the share that the gates keep at a word that is not a name."""
    words = x.shape[1]
    latest = newest_word_alone(x)  # this word alone, squashed to within ±1
    h = running_vector(x)  # the running vector

    # The rows are for show, keep, let_in and new. None of them looks at h.
    from_x = np.vstack([NOTHING, -CLEARING * IF_NAME, OPENING * IF_NAME, SAME])
    keep_bias = np.log(max(keep, 1e-20) / max(1 - keep, 1e-20))  # the bias that gives that share
    biases = np.array([WIDE_OPEN, keep_bias, SHUT, 0]).repeat(ENTRIES)
    steps: list[Any] = []
    gated({"W": np.hstack([0 * from_x, from_x]), "b": biases}, x, words, steps)
    c = np.stack([step.c.T for step in steps], axis=1)  # what the gates hold
    _, keeps, lets_in = np.stack([step.gates[:, 0, 0] for step in steps], axis=1)

    query = {"W_query": NOTHING, "b_query": NAME_SCORE * SAME[0], "by_distance": np.zeros(words)}
    looks: list[Any] = []
    attending(query | {"W": np.hstack([SAME, NOTHING]), "b": NO_BIAS}, x, words, looks)

    held = {"none": latest, "rnn": h, "lstm": c, "attention": looks[0].blend}
    return Remembered(held, keeps, lets_in, looks[0].shares[0])


def kept(held: np.ndarray) -> np.ndarray:
    """After each word, the share that is left of the first word's effect on a memory."""
    gap = held[0] - held[1]  # what reversing the first word has changed
    effect = np.sqrt((gap**2).sum(axis=1))  # how far apart the two runs are
    share = effect / effect[0]  # the share of the first word that is left
    return share
