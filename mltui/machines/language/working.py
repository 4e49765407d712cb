"""One step of a language model, written out for one token and one weight."""

from typing import Any

import numpy as np

from mltui.machines.language.model import LanguageModel
from mltui.machines.texts.working import (
    better_than_guessing,
    introduction,
    on_unseen_text,
    sample_line,
    shortened,
    worked_step,
    worse_than_guessing,
)
from mltui.machines.training import Training
from mltui.machines.working import Line
from mltui.maths.memories import MEMORIES, NAMES
from mltui.maths.operations import embed

__all__ = [
    "Shares",
    "explain",
    "full_name",
    "has_learned",
    "inside",
    "introduce",
    "names_of_token",
    "remark",
    "shortened",
]

Shares = list[float | None]
Panel = tuple[str, list[tuple[str, Shares]]]  # a heading, and named rows with a share a token

RULES = {
    "none": "h = tanh(W·x + b), from the last token alone",
    "rnn": "h ← tanh(W·[h, x] + b) at each token",
    "lstm": "c ← keep·c + let_in·new, h = show·tanh(c)",
    "attention": "h = tanh(W·[blend of the past, x] + b)",
}


def full_name(kind: str) -> str:
    """A memory's name in the pictures, with the setting that chooses it if that is unlike it."""
    return f"{NAMES[kind]} ({kind})" if kind in ("rnn", "lstm") else NAMES[kind]


def _sample(language: LanguageModel, state: Training) -> Line:
    prompt = language.question
    if language.gap is not None:
        return Line("sample", f"{shortened(prompt, 60)} → {language.asked(state)[0][0]}")
    return sample_line(language, state)


def introduce(language: LanguageModel, state: Training) -> list[Line]:
    size = language.layouts[language.memory].size
    return [*introduction(language, RULES[language.memory], size), _sample(language, state)]


def explain(language: LanguageModel, before: Training, after: Training) -> list[Line]:
    return [*worked_step(language, before, after), _sample(language, after)]


def inside(language: LanguageModel, state: Training, room: int) -> list[Panel]:
    """What the memory does along the prompt, in about `room` rows. Each gate has its own panel."""
    kind, prompt = language.memory, language.question
    weights, tokens = language.weights_of(state, kind), language.task.encode(prompt)
    trail: list[Any] = []
    [h] = MEMORIES[kind](weights, embed(weights["E"], tokens[None]), len(tokens), trail)
    if kind == "attention":
        [shares], shown = trail[0].shares, room if language.gap is None else 1
        rows: list[tuple[str, Shares]] = [
            (f'from "{prompt[n]}"', [*shares[n, : n + 1], *[None] * (len(tokens) - n - 1)])
            for n in range(len(tokens))[-shown:]
        ]
        return [("the weight that each letter gives to those up to it", rows)]
    if kind == "lstm":
        _, keep, let_in = np.stack([step.gates[..., 0] for step in trail], axis=-1)
        ranked = np.argsort(-keep.mean(axis=1), kind="stable")
        count = min(max((room - 3) // 2, 2), 4)
        units = ranked[np.linspace(0, len(ranked) - 1, count).astype(int)]
        spans = {units[0]: ", long", units[-1]: ", short"}
        few = f"{count} of the {len(ranked)} units"
        gates = {
            f"how much of its past a unit keeps ({few})": keep,
            "how much of the new letter it lets in": let_in,
        }
        return [
            (heading, [(f"unit {n + 1:>2}{spans.get(n, '')}", gate[n].tolist()) for n in units])
            for heading, gate in gates.items()
        ]
    units = [(f"unit {n:>2}", row) for n, row in enumerate(h.T[:room].tolist(), 1)]
    few = f"{len(units)} of the {len(h.T)} units"
    return [(f"the number in each unit after each letter ({few})", units)]


def names_of_token(language: LanguageModel, place: int) -> str:
    """A pattern for what `why` calls the numbers of one token of the prompt, counted from 0."""
    n = place + 1
    names = rf"(keep|let_in|new|show|c|h|z){n}\[\d+\]@now|shares\[{n}\]@now"
    return rf"{names}|(h|query)\[\d+\]@now" if n == len(language.question) else names


def has_learned(language: LanguageModel, state: Training) -> bool:
    """Whether it does clearly better than guessing, on what it never learned from."""
    loss, _ = language.marks(state, language.memory)
    return better_than_guessing(language, loss)


def remark(language: LanguageModel, state: Training) -> str:
    choices = len(language.task.answers)
    loss, accuracy = language.marks(state, language.memory)
    if warning := worse_than_guessing(language, state, loss):
        return warning
    if language.gap is not None:
        return (
            f"With {full_name(language.memory)} it names the first letter of {accuracy:.0%} of "
            f"fresh sequences. Guessing gets {1 / choices:.0%}."
        )
    return on_unseen_text(language, state, loss, accuracy)
