"""A transformer's parameters, and how they put algorithm.py to work in the training loop."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mltui.errors import InputError, blame
from mltui.machines.params import Choice, Switch, Whole, param
from mltui.machines.texts import settings
from mltui.machines.texts.tasks import UNMARKED, Batch, Task
from mltui.machines.texts.writer import WEIGHTS, Writer
from mltui.machines.training import Training, l2_param, optimiser_param
from mltui.machines.transformer import algorithm
from mltui.machines.transformer.algorithm import Design
from mltui.machines.transformer.tasks import task_of
from mltui.maths.operations import cross_entropy
from mltui.maths.optimisers import Optimiser, clipped
from mltui.maths.weights import Layout, Weights, backpropagate, random_matrix

MOST_LAYERS, MOST_HEADS, WIDEST, MOST_WRITTEN = 4, 8, 64, 100
WIDE = 4  # the wide layer has this many times as many units as a vector has entries
LAST_SHARE = 0.1  # of η, once it has decayed
# The arrays of algorithm.py that can be opened, in the order in which they are made.
ARRAYS = {
    "embedding": "the vector learned for each token",
    "position": "the vector learned for each place",
    "x": "each token's vector, on its way in",
    "q": "queries, what each token looks for",
    "k": "keys, what each token is found by",
    "v": "values, what each token hands over",
    "scores": "how well each query matches each key",
    "attention": "where a row's token looks",
    "blend": "the values, averaged by attention",
    "informed": "each vector, after attention",
    "hidden": "how the wide layer's units fire",
    "output": "each vector, after the wide layer",
    "logits": "how well each token would fit next",
}


@dataclass(frozen=True)
class TransformerModel(Writer):
    usual_eta = {"sgd": 1.0, "rmsprop": 0.005, "adam": 0.02}

    text: str | None = settings.text()
    tokens: str = param("characters", Choice("characters", "words"), "what one token is")
    sort: bool = param(False, Switch(), "in place of a text, learn to sort six of A, B and C")
    eta: float | None = settings.eta()
    layers: int = param(1, Whole(1, MOST_LAYERS), "how many blocks, one after another")
    heads: int = param(2, Whole(1, MOST_HEADS), "how many heads of attention a block has")
    width: int = param(16, Whole(2, WIDEST), "how many entries a token's vector has")
    positions: bool = param(True, Switch(), "add a vector that says where each token is")
    mask: bool = param(True, Switch(), "hide from each token the ones that come after it")
    residual: bool = param(True, Switch(), "add each layer's result to x, rather than replace x")
    decay: int = param(
        1000, Whole(0, 10**6), "the step by which η has fallen to a tenth; 0 keeps η as it is"
    )
    prompt: str | None = settings.prompt()
    temperature: float = settings.temperature()
    seed: int = settings.seed()
    optimiser: str = optimiser_param("adam")
    momentum: float = settings.momentum()
    batch: int | None = settings.batch()
    l2: float = l2_param()
    held_out: float = settings.held_out()
    array: str = param("attention", Choice(*ARRAYS), "the array that is open", role="shown")
    head: int = param(1, Whole(1, MOST_HEADS), "the head that it belongs to", role="shown")
    block: int = param(1, Whole(1, MOST_LAYERS), "the block that it belongs to", role="shown")
    written: int = param(
        0, Whole(0, MOST_WRITTEN), "how many tokens it has written, one at a time", role="shown"
    )

    def check(self) -> None:
        if self.text and self.sort:
            raise InputError("sorting makes its own lists, so give text or sort, not both", "sort")
        if self.width % self.heads:
            fitting = ", ".join(str(n) for n in range(1, MOST_HEADS + 1) if self.width % n == 0)
            raise InputError(f"must share a width of {self.width} evenly: try {fitting}", "heads")
        super().check()
        # A smaller design is never refused for what happens to be open.
        object.__setattr__(self, "head", min(self.head, self.heads))
        object.__setattr__(self, "block", min(self.block, self.layers))
        if self.array == "position" and not self.positions:
            object.__setattr__(self, "array", "x")

    def unused(self) -> set[str]:
        unused = super().unused() | ({"tokens"} if self.sort else set())
        return unused | {"block"} if self.layers == 1 else unused

    @cached_property
    def task(self) -> Task:
        with blame("text"):
            return task_of(self.text_data, self.tokens == "words", self.sort, self.held_out)

    @cached_property
    def design(self) -> Design:
        return Design(self.layers, self.heads, self.positions, self.mask, self.residual)

    @cached_property
    def layout(self) -> Layout:
        return _layout(self.task, self.design, self.width)

    def first_weights(self) -> np.ndarray:
        weights = untrained(self.random(WEIGHTS, 0), self.task, self.design, self.width)
        return self.layout.flat(weights).astype(np.float32)  # ample, and half the time and history

    def measure(self, weights: np.ndarray, step: int) -> tuple[float, np.ndarray]:
        loss, gradient = self.loss_and_gradient(weights, self.batch_at(step))
        return float(loss), clipped(gradient)

    def loss_and_gradient(self, weights: np.ndarray, batch: Batch) -> tuple[float, np.ndarray]:
        def loss_of(named: Weights) -> Any:
            return algorithm.loss_of(named, self.design, batch.tokens, batch.answers)

        return backpropagate(loss_of, self.layout, weights, self.l2)

    def rule_at(self, step: int) -> Optimiser:
        """Long steps learn quickly, and short ones at the end leave less of the batches' noise."""
        if not self.decay:
            return self.rule
        share = max(1 - (1 - LAST_SHARE) * step / self.decay, LAST_SHARE)
        eta_now = share * self.rule.eta  # the step size, after its decay so far
        return self.rule._replace(eta=eta_now)

    def named_weights(self, flat: Any) -> Weights:
        return self.layout.named(flat)

    def weights_of(self, state: Training) -> Weights:
        return self.layout.named(state.weights)

    def scores(self, state: Training, tokens: np.ndarray, trail: list[Any]) -> np.ndarray:
        trail.append(tokens)
        in_reach = np.hstack(trail)[:, -self.task.reach :]
        logits = algorithm.predict(self.weights_of(state), self.design, in_reach, [])
        return logits[:, -1].astype(float)

    @cached_property
    def example(self) -> np.ndarray:
        """The sequence that the pictures open. With no mask it must not hold its own answer."""
        prompt = self.task.encode(self.question)[-self.task.reach :]
        return self.task.example(prompt) if self.mask else prompt

    @cached_property
    def asking(self) -> int:
        """The place of the prompt's last token in that sequence."""
        return min(len(self.task.encode(self.question)), self.task.reach) - 1

    def question_scores(self, state: Training) -> np.ndarray:
        """These come from the pictures' own pass, so that `why` can open every cell of them."""
        logits = algorithm.predict(self.weights_of(state), self.design, self.example[None], [])
        return logits[0, self.asking].astype(float)

    def batch_scores(self, state: Training, batch: Batch) -> np.ndarray:
        return algorithm.predict(self.weights_of(state), self.design, batch.tokens, [])

    def bias_place(self, token: int) -> int:
        return self.layout.place("b_out", token)

    def marks(self, state: Training) -> tuple[float, float]:
        """The held-out loss and accuracy. They are no part of the state, so replay skips them."""
        return _examined(self.task, self.design, self.layout, state.weights.tobytes())


def untrained(rng: np.random.Generator, task: Task, design: Design, width: int) -> Weights:
    weights = {
        "E": rng.normal(0, 1, (len(task.alphabet), width)),
        "P": rng.normal(0, 1, (task.reach, width)),
    }
    for n in range(1, design.layers + 1):
        weights |= {
            f"W_query{n}": random_matrix(rng, width, width, gain=0.5),
            f"W_key{n}": random_matrix(rng, width, width, gain=0.5),
            f"W_value{n}": random_matrix(rng, width, width),
            f"W_mix{n}": random_matrix(rng, width, width, gain=0.3),
            f"W_up{n}": random_matrix(rng, WIDE * width, width),
            f"W_down{n}": random_matrix(rng, width, WIDE * width, gain=0.3),
        }
    weights["W_out"] = random_matrix(rng, len(task.answers), width, gain=0.5)
    weights["b_out"] = np.zeros(len(task.answers))
    if not design.positions:  # it is drawn all the same, so that the others start as they would
        del weights["P"]
    return weights


@lru_cache(maxsize=8)
def _layout(task: Task, design: Design, width: int) -> Layout:
    """Cached, so that marks found before a new prompt or temperature are found again at once."""
    return Layout(untrained(np.random.default_rng(0), task, design, width))


# The curve, the picture and the sentence all ask about the same weights.
@lru_cache(maxsize=8)
@np.errstate(all="ignore")
def _examined(task: Task, design: Design, layout: Layout, flat: bytes) -> tuple[float, float]:
    (tokens, answers), weights = task.held_out, layout.named(np.frombuffer(flat, np.float32))
    if design.mask:
        logits = algorithm.predict(weights, design, tokens, [])
    else:  # it would read the answers, so it is given a token at a time, as when it writes
        so_far = (tokens[:, : n + 1] for n in range(tokens.shape[1]))
        logits = np.stack([algorithm.predict(weights, design, x, [])[:, -1] for x in so_far], 1)
    marked = answers != UNMARKED
    loss = float(cross_entropy(logits[marked], answers[marked]))
    return loss, task.accuracy(logits.argmax(axis=-1), answers)
