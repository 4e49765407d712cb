"""A language model's parameters, and how they put algorithm.py to work in the training loop."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mltui.errors import InputError, blame
from mltui.machines.language import algorithm
from mltui.machines.language.tasks import SizedTask, task_of
from mltui.machines.params import Choice, Switch, Whole, param
from mltui.machines.texts import settings
from mltui.machines.texts.tasks import Batch
from mltui.machines.texts.writer import WEIGHTS, Writer
from mltui.machines.training import Training, l2_param, optimiser_param
from mltui.maths import memories
from mltui.maths.memories import MEMORIES
from mltui.maths.operations import cross_entropy
from mltui.maths.optimisers import clipped
from mltui.maths.weights import Layout, Weights, backpropagate, random_matrix
from mltui.text import clip, printable

LONGEST_GAP = 100
# Going back replays from a checkpoint, and these keep the checkpoints close enough together.
LAST_STEP, LAST_OF_RECALL_RACE, LAST_OF_TEXT_RACE = 2000, 1000, 400


@dataclass(frozen=True)
class LanguageModel(Writer):
    text: str | None = settings.text()
    memory: str = param("lstm", Choice(*MEMORIES), "how it remembers earlier tokens")
    eta: float | None = settings.eta()
    gap: int | None = param(
        None, Whole(0, LONGEST_GAP), "in place of a text, recall a letter after this many others"
    )
    race: bool = param(False, Switch(), "train all four kinds of memory on the same batches")
    prompt: str | None = settings.prompt()
    temperature: float = settings.temperature()
    seed: int = settings.seed()
    optimiser: str = optimiser_param("adam")
    momentum: float = settings.momentum()
    batch: int | None = settings.batch()
    l2: float = l2_param()
    held_out: float = settings.held_out()

    def first_weights(self) -> np.ndarray:
        """In a race, each memory's weights follow those of the one before."""
        parts = [self.layouts[kind].flat(self._untrained(kind)) for kind in self.kinds]
        return np.concatenate(parts).astype(np.float32)  # ample, and half the time and history

    def _untrained(self, kind: str) -> Weights:
        task, rng = self.task, self.random(WEIGHTS, 0)
        memory = memories.untrained(kind, rng, task.entries, task.units, task.reach, task.span)
        # With longer embeddings, attention can settle on some answers before it has met the rest.
        E = rng.normal(0, 0.3, (task.entries, len(task.alphabet))).T
        W_out = random_matrix(rng, len(task.answers), task.units, gain=0.3)
        return {"E": E, **memory, "W_out": W_out, "b_out": np.zeros(len(task.answers))}

    def measure(self, weights: np.ndarray, step: int) -> tuple[float, np.ndarray]:
        """The loss is that of `memory`. In a race the others learn too, each as if alone."""
        batch = self.batch_at(step)
        losses, gradients = {}, {}
        # The chosen memory goes first, so that its numbers get the plain names when asked about.
        for kind in dict.fromkeys([self.memory, *self.kinds]):
            losses[kind], gradient = self.loss_and_gradient(weights[self.spans[kind]], kind, batch)
            gradients[kind] = clipped(gradient)
        return float(losses[self.memory]), np.concatenate([gradients[kind] for kind in self.kinds])

    def loss_and_gradient(
        self, weights: np.ndarray, kind: str, batch: Batch
    ) -> tuple[float, np.ndarray]:
        def loss_of(named: Weights) -> Any:
            return algorithm.loss_of(named, kind, batch.tokens, batch.answers)

        return backpropagate(loss_of, self.layouts[kind], weights, self.l2)

    @cached_property
    def task(self) -> SizedTask:
        with blame("text"):
            return task_of(self.text_data, self.gap, self.held_out)

    @cached_property
    def kinds(self) -> list[str]:
        return list(MEMORIES) if self.race else [self.memory]

    @cached_property
    def layouts(self) -> dict[str, Layout]:
        return {kind: Layout(self._untrained(kind)) for kind in self.kinds}

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each memory's weights are among them all."""
        spans, first = {}, 0
        for kind, layout in self.layouts.items():
            spans[kind] = slice(first, first + layout.size)
            first += layout.size
        return spans

    def named_weights(self, flat: Any) -> Weights:
        """In a race, the other memories' weights go by such names as rnn.W."""
        return {
            name if kind == self.memory else f"{kind}.{name}": part
            for kind, layout in self.layouts.items()
            for name, part in layout.named(flat[self.spans[kind]]).items()
        }

    def weights_of(self, state: Training, kind: str) -> Weights:
        return self.layouts[kind].named(state.weights[self.spans[kind]])

    @cached_property
    def typed(self) -> str:
        """The prompt as the student gave it."""
        return printable(unicodedata.normalize("NFC", self.prompt or self.task.prompt))

    @cached_property
    def question(self) -> str:
        """As much of the prompt as it can read. With nothing to read, it starts as usual."""
        return "".join(map(self.task.nearest, self.typed)) or self.task.prompt

    @property
    def opening(self) -> str:
        return self.question

    @cached_property
    def skipped(self) -> str:
        """A sentence about the characters of the prompt that it cannot read, if there are any."""
        unseen = [each for each in dict.fromkeys(self.typed) if not self.task.nearest(each)]
        if not unseen:
            return ""
        names = clip(" ".join(each.strip() or "space" for each in unseen), 24)
        return f"It skips what it has never seen: {names}"

    def chosen(self) -> dict[str, Any]:
        return super().chosen() | {"prompt": self.typed}

    def check(self) -> None:
        if self.text and self.gap is not None:
            raise InputError("recall makes its own sequences, so give text or gap, not both", "gap")
        super().check()

    @property
    def last_step(self) -> int:
        of_race = LAST_OF_TEXT_RACE if self.gap is None else LAST_OF_RECALL_RACE
        return of_race if self.race else LAST_STEP

    def scores(self, state: Training, tokens: np.ndarray, trail: list[Any]) -> np.ndarray:
        weights = self.weights_of(state, self.memory)
        scores = algorithm.predict(weights, self.memory, tokens, 1, trail)
        return scores[:, 0].astype(float)

    def batch_scores(self, state: Training, batch: Batch) -> np.ndarray:
        weights, wanted = self.weights_of(state, self.memory), batch.answers.shape[1]
        return algorithm.predict(weights, self.memory, batch.tokens, wanted, [])

    def bias_place(self, token: int) -> int:
        return self.spans[self.memory].start + self.layouts[self.memory].place("b_out", token)

    def quiz(self, state: Training) -> list[tuple[str, str]]:
        """Each held-out sequence, and the token that it guesses will follow."""
        tokens = self.task.held_out.tokens
        guesses = self.task.decode(self.scores(state, tokens, []).argmax(axis=1))
        return list(zip(map(self.task.decode, tokens), guesses, strict=True))

    def marks(self, state: Training, kind: str) -> tuple[float, float]:
        """The held-out loss and accuracy. They are no part of the state, so replay skips them."""
        weights = state.weights[self.spans[kind]]
        return _examined(self.task, kind, self.layouts[kind], weights.tobytes())

    def unused(self) -> set[str]:
        return super().unused() | (set() if self.gap is None else {"temperature", "held_out"})


# The curve, the picture and the sentence all ask about the same weights.
@lru_cache(maxsize=8)
def _examined(task: SizedTask, kind: str, layout: Layout, weights: bytes) -> tuple[float, float]:
    tokens, answers = task.held_out
    named = layout.named(np.frombuffer(weights, np.float32))
    scores = algorithm.predict(named, kind, tokens, answers.shape[1], [])
    return float(cross_entropy(scores, answers)), task.accuracy(scores.argmax(axis=-1), answers)
