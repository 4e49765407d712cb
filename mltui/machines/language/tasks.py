"""What a language model is set to learn, and how large a model each task needs."""

from functools import lru_cache

import numpy as np

from mltui.machines.texts import corpus
from mltui.machines.texts.tasks import Batch, Prose, Task
from mltui.machines.texts.tokens import Coded, coded_prose, lines_of, read_text
from mltui.text import count


class SizedTask(Task):
    span: int  # the longest that untrained gates keep something for
    entries: int  # in a token's embedding
    units: int  # in the memory


class Text(Prose, SizedTask):
    span, entries, units = 4, 16, 32


class Recall(SizedTask):
    """A capital, some small letters to distract, then "?". The answer is the capital."""

    answers, alphabet = "ABCD", "ABCDstuvwxyz?"
    entries, units, usual_batch = 8, 16, 32

    def __init__(self, gap: int) -> None:
        self.reach, self.span = gap + 2, 40 * (gap + 2)
        # Each answer equally often, so that a model that cannot remember scores exactly a quarter.
        self.held_out = self._sequences(np.random.default_rng(gap), np.arange(100) % 4)
        self.prompt = self.decode(self.held_out.tokens[2])
        self.note = f"The task: name the first letter, A to D, after {count(gap, 'other')}."

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self._sequences(rng, rng.integers(len(self.answers), size=size))

    def _sequences(self, rng: np.random.Generator, firsts: np.ndarray) -> Batch:
        question = len(self.alphabet) - 1
        tokens = rng.integers(len(self.answers), question, (self.reach, len(firsts))).T
        tokens[:, 0], tokens[:, -1] = firsts, question
        return Batch(tokens, tokens[:, :1])


@lru_cache(maxsize=1)
def _coded(data: bytes | None) -> Coded:
    return coded_prose(corpus.sentences() if data is None else lines_of(read_text(data)), False)


@lru_cache(maxsize=2)
def task_of(data: bytes | None, gap: int | None, held_out: float) -> SizedTask:
    """Cached, since a nudge or a new prompt must not read the text again."""
    return Text(_coded(data), held_out) if gap is None else Recall(gap)
