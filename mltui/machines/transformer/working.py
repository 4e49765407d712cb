"""One step of a transformer, written out, and a sentence on how it is doing."""

from mltui.machines.texts.working import (
    better_than_guessing,
    introduction,
    is_better_in_training,
    on_unseen_text,
    sample_line,
    worked_step,
    worse_than_guessing,
)
from mltui.machines.training import Training
from mltui.machines.transformer.model import TransformerModel
from mltui.machines.working import Line
from mltui.text import count, number, percent

SORTS_WELL = 0.9


def introduce(model: TransformerModel, state: Training) -> list[Line]:
    rule = f"h comes from {count(model.layers, 'block')} with {count(model.heads, 'head')}"
    return [*introduction(model, rule, model.layout.size), _sample(model, state)]


def explain(model: TransformerModel, before: Training, after: Training) -> list[Line]:
    # The last answer of a line is always its end, so the working follows the one before.
    return [*worked_step(model, before, after, back=1), _sample(model, after)]


def _sample(model: TransformerModel, state: Training) -> Line:
    """Sorting is marked on the likeliest letters, so the same list may get another answer there."""
    line = sample_line(model, state)
    if not model.sort:
        return line
    return Line(line.label, *line.parts, "letters drawn by luck, not always its likeliest")


def has_learned(model: TransformerModel, state: Training) -> bool:
    loss, accuracy = model.marks(state)
    return accuracy >= SORTS_WELL if model.sort else better_than_guessing(model, loss)


def remark(model: TransformerModel, state: Training) -> str:
    loss, accuracy = model.marks(state)
    if warning := worse_than_guessing(model, state, loss):
        return warning
    if not model.mask and is_better_in_training(state, loss):
        return (
            "With no mask it learns to copy the answer from the next token. That is not there "
            f"when it writes, and then its loss is {number(loss, 3)}."
        )
    if model.sort:
        return (
            f"Of the lists that it never learned from, it sorts {percent(accuracy)} wholly right."
        )
    return on_unseen_text(model, state, loss, accuracy)
