"""What a transformer is set to learn: a text, a list of lines, or how to sort."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from mltui.errors import InputError
from mltui.machines.texts import corpus
from mltui.machines.texts.tasks import UNMARKED, Batch, Lines, Prose, Task
from mltui.machines.texts.tokens import Coded, coded_lines, coded_prose, lines_of, read_text

FEWEST_LINES = 10
SHORT_LINE = 48  # characters. Prose that has been wrapped has longer lines than this
SHORT_SENTENCE = 30  # words


class Sort(Task):
    """Six letters and an arrow, then the same letters in order. Only those are marked."""

    LETTERS = 6
    answers, alphabet = "ABC", "ABC→"
    reach, usual_batch, has_lines = 2 * LETTERS, 32, True

    def __init__(self, held_out: float) -> None:
        lists = np.array(list(product(range(len(self.answers)), repeat=self.LETTERS)))
        lists = np.random.default_rng(0).permutation(lists)
        arrows = np.full((len(lists), 1), len(self.answers))
        rows = np.hstack([lists, arrows, np.sort(lists)])
        unseen = round(len(rows) * held_out)
        self.learned, self.held_out = rows[unseen:], self._marked(rows[:unseen])
        most_jumbled = max(lists[:unseen], key=lambda each: (np.diff(each) < 0).sum())
        self.prompt = self.decode(most_jumbled)
        self.note = f"The task: sort six of A, B and C. It never sees {unseen} of the lists."

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self._marked(self.learned[rng.integers(len(self.learned), size=size)])

    def _marked(self, rows: np.ndarray) -> Batch:
        sorting = np.arange(self.reach) >= self.LETTERS
        return Batch(rows[:, :-1], np.where(sorting, rows[:, 1:], UNMARKED))

    def encode(self, text: str) -> np.ndarray:
        letters = text.upper().replace(" ", "").replace(",", "")
        if len(letters) != self.LETTERS or set(letters) - set(self.answers):
            raise InputError("needs six of A, B and C, such as CBABBC")
        return super().encode(letters + "→")

    def example(self, prompt: np.ndarray) -> np.ndarray:
        """The list and the start of its right answer, as the model has them in training."""
        return np.append(prompt, np.sort(prompt[:-1])[:-1])

    def is_whole(self, tokens: Sequence[int]) -> bool:
        return len(tokens) > self.reach

    def accuracy(self, guesses: np.ndarray, answers: np.ndarray) -> float:
        """The share of the lists that are sorted wholly right."""
        hits = guesses == answers  # 1 if the likeliest token is the right one
        perfect = np.where(answers == UNMARKED, 1, hits).min(axis=1)  # 1 if a whole list is right
        accuracy = perfect.mean()  # the share of the lists that are right
        return float(accuracy)


def _is_a_list(lines: list[str], in_words: bool) -> bool:
    """Whether nearly every line is short. Read in words, a line that is one sentence is short."""
    short = sum(
        len(line) <= SHORT_LINE
        or (in_words and line.endswith((".", "!", "?")) and line.count(" ") < SHORT_SENTENCE)
        for line in lines
    )
    return len(lines) >= FEWEST_LINES and short >= 0.95 * len(lines)


@lru_cache(maxsize=1)
def _coded(data: bytes | None, in_words: bool) -> tuple[type[Lines | Prose], Coded]:
    lines = corpus.distant_sentences() if data is None else lines_of(read_text(data))
    if _is_a_list(lines, in_words):
        # A list is often in some order, so its end would not be a fair test.
        return Lines, coded_lines(corpus.shuffled(lines), in_words)
    return Prose, coded_prose(lines, in_words)


@lru_cache(maxsize=2)
def task_of(data: bytes | None, in_words: bool, sort: bool, held_out: float) -> Task:
    """Cached, since a nudge or a new prompt must not read the text again."""
    if sort:
        return Sort(held_out)
    kind, coded = _coded(data, in_words)
    task = kind(coded, held_out)
    if data is None:
        task.prompt = "the hungry cats in the garden eat"
    return task
