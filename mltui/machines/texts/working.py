"""One step of learning a text, written out for one token and one weight."""

import math

import numpy as np

from mltui.machines import updates
from mltui.machines.formula import put
from mltui.machines.texts.tasks import UNMARKED, Batch, Task
from mltui.machines.texts.writer import Writer
from mltui.machines.training import Training
from mltui.machines.working import Equation, Line
from mltui.maths.operations import cross_entropy, softmax
from mltui.text import number, percent

SAMPLE = 67  # characters, which with their label fill a narrow screen


def shortened(text: str, length: int) -> str:
    """The text without its middle, since both the first token and the last few matter."""
    return text if len(text) <= length else f"{text[:4]}…{text[7 - length :]}"


def sample_line(writer: Writer, state: Training) -> Line:
    opening, task = writer.task.decode(writer.task.encode(writer.opening))[-20:], writer.task
    room = SAMPLE - len(opening)
    [sample] = writer.samples(state, 1, room // 4 if task.in_words else room)
    return Line("sample", _ends_named(task, opening + task.between + sample)[:SAMPLE])


def _ends_named(task: Task, text: str) -> str:
    """The token before and after a line is written as the pictures name it."""
    if not task.has_lines:
        return text
    start = "(start)" if text.startswith("¶") else ""
    return start + text.removeprefix("¶").replace("¶", "(end)")


def introduction(writer: Writer, rule_for_h: str, weights: int) -> list[Line]:
    choices = len(writer.task.answers)
    even = Equation("an even guess", math.log(choices), put("ln({})", choices))
    meanings = updates.meaning_of_rule(writer.rule)
    if writer.rule.name == "adam":  # two lines, as in a step, so that the sample keeps its row
        meanings = [
            Line("mean", "M is Adam's running mean of the gradient"),
            Line("square", "S is its running mean of the squared gradient"),
        ]
    return [
        Line("predict", f"p = softmax(W·h + b); {rule_for_h}"),
        Line("measure", "L = mean(-ln p of the true token)", even),
        Line("slopes", f"∂L/∂w for each of {weights:,} weights, by backpropagation"),
        *meanings,
        Line("update", "w ← " + updates.rule_in_symbols(writer.rule, "w", "∂L/∂w")),
    ]


def working_rows(writer: Writer) -> int:
    """A step has as many lines as the introduction, and a sample, which is slow to write."""
    return len(introduction(writer, rule_for_h="", weights=0)) + 1


def followed(batch: Batch, back: int) -> tuple[int, np.ndarray, int]:
    """One answer of the batch's first sequence: its place, the tokens before it, and itself."""
    answers = batch.answers[0]
    at = np.flatnonzero(answers != UNMARKED)[-1 - back :][0]
    return at, batch.tokens[0, : batch.tokens.shape[1] - len(answers) + at + 1], int(answers[at])


@np.errstate(all="ignore")
def worked_step(writer: Writer, before: Training, after: Training, back: int = 0) -> list[Line]:
    """The working follows one answer of the batch's first sequence, and the b that scores it.

    That answer is the last, or the one `back` places before it.
    """
    task, batch = writer.task, writer.batch_at(before.step)
    scores, marked = writer.batch_scores(before, batch), batch.answers != UNMARKED
    at, read, answer = followed(batch, back)
    loss = float(cross_entropy(scores[0, at].astype(float), np.array([answer])))
    seen = _ends_named(task, task.decode(read))
    token, p, place = task.name(answer)[:12], math.exp(-loss), writer.bias_place(answer)
    given = float(softmax(scores)[..., answer][marked].mean())
    came = float((batch.answers[marked] == answer).mean())
    slope = Equation(
        f'∂L/∂b for "{token}"',
        given - came,
        put("{} - {}", given, came),
        "mean p - share",
        why=f"∂L/∂b_out[{answer + 1}]",
    )
    row = marked[0, : at + 1].sum()  # among the answers that are marked
    used = float(before.gradient[place])
    clipped = Equation("clipped", used, sign="to", why=f"used.{slope.why}")
    cut = [] if math.isclose(used, given - came, abs_tol=1e-6) else [clipped]
    total = "L, with its penalty" if writer.l2 else f"L, the mean of {marked.sum()}"
    rule = updates.rule_in_symbols(writer.rule, "b", "∂L/∂b")
    context = shortened(seen, 33 - len(token))
    if task.in_words and context != seen:
        context = "… " + seen[len(token) - 32 :].partition(" ")[2]
    return [
        Line(
            "predict",
            f'trains on "{context}" then "{token}"',
            Equation("p", p, why=f"p[{row},{answer + 1}]"),
        ),
        Line(
            "measure",
            Equation("-ln p", loss, put("-ln({})", p), why=f"losses[{row}]"),
            Equation(total, float(before.loss), why="L"),
        ),
        Line("slopes", slope, *cut),
        *updates.running_means(before, after, place),
        Line("update", updates.worked_update("b", before, after, place, rule)),
    ]


def better_than_guessing(writer: Writer, held_out_loss: float) -> bool:
    """Whether it does clearly better than an even guess, on what it never learned from."""
    return held_out_loss < 0.8 * math.log(len(writer.task.answers))


def worse_than_guessing(writer: Writer, state: Training, held_out_loss: float) -> str:
    """A warning if even the training has gone wrong, or else nothing."""
    even = math.log(len(writer.task.answers))
    if held_out_loss > 1.5 * even and state.last_loss > even:
        loss = number(held_out_loss, 3)
        return f"The loss, {loss}, is worse than an even guess. Try a smaller η."
    return ""


def is_better_in_training(state: Training, held_out_loss: float) -> bool:
    return bool(held_out_loss > 1.3 * state.last_loss + 0.3)


def on_unseen_text(writer: Writer, state: Training, held_out_loss: float, accuracy: float) -> str:
    units = "words" if writer.task.in_words else "letters"
    right = f"{percent(accuracy)} of next {units} right"
    outcome = f"On text that it never learned from, it gets {right}."
    if is_better_in_training(state, held_out_loss):
        return f"{outcome} It does far better on the rest, which it is learning by heart."
    return outcome
