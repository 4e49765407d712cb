"""A transformer. Start with algorithm.py; this file is what the rest of mltui sees."""

from dataclasses import dataclass

from mltui.machines.algorithm import BARE_LOSS, Preset, Reading, Stop
from mltui.machines.texts.working import working_rows
from mltui.machines.training import Training, before_penalty, blown_up
from mltui.machines.transformer import working
from mltui.machines.transformer.model import TransformerModel
from mltui.machines.working import Line
from mltui.maths.operations import softmax
from mltui.text import number

LAST_STEP = 20_000  # going back replays from a checkpoint, and this keeps those close together


def is_marked(step: int) -> bool:
    """Whether the curves have held-out marks at this step. Marking takes longer than a step does.

    They have them at each of the first 32 steps, then at every second up to 64, and so on.
    """
    return step % 2 ** max(step.bit_length() - 5, 0) == 0


@dataclass(frozen=True)
class Transformer(TransformerModel):
    outcomes = ("loss", "held_out_loss", "accuracy")
    curves = (*outcomes, BARE_LOSS)
    long_run, longest_replay = 1000, 72
    presets = {
        "sentences": Preset(
            "every word asks",
            'To know what follows "eat", a head must learn to look back at who is eating.',
            tokens="words",
        ),
        "sort": Preset(
            "sort six letters",
            "Nobody tells it how to sort. It is marked on lists that it never learned from.",
            view="samples",
            sort=True,
        ),
        "no-positions": Preset(
            "sort, no positions",
            "Only the mask now hints at where a letter is, so sorting takes far longer to learn.",
            view="learning",
            cure={"positions": True},
            sort=True,
            positions=False,
        ),
        "no-mask": Preset(
            "with no mask",
            "Each word can see the one that it must guess. The loss falls, but can it write?",
            view="learning",
            cure={"mask": True},
            tokens="words",
            mask=False,
        ),
        "no-residual": Preset(
            "with no residuals",
            "Each layer replaces x, so three blocks blur the words together and it learns little.",
            view="learning",
            cure={"residual": True},
            tokens="words",
            layers=3,
            width=8,
            batch=16,
            residual=False,
        ),
    }

    def stopped(self, state: Training) -> Stop | None:
        if blown_up(state):
            eta = number(self.rule.eta)
            return Stop("diverged", f"With η = {eta} the weights overflowed. Try a smaller η.")
        if state.step < LAST_STEP:
            return None
        return Stop(
            "limit",
            f"Training ends at step {LAST_STEP:,}, so that stepping back stays quick. "
            "Try a prompt of your own, or another design, η or seed.",
            met=working.has_learned(self, state),
        )

    def plotted(self, state: Training) -> dict[str, Reading]:
        before = self.layout.named(state.weights - state.carried.move)
        losses = {"loss": float(state.last_loss)} | before_penalty(state.last_loss, before, self.l2)
        return losses | self._marked(state) if is_marked(state.step) else losses

    def _marked(self, state: Training) -> dict[str, Reading]:
        held_out, accuracy = self.marks(state)
        return {"loss": float(state.last_loss), "held_out_loss": held_out, "accuracy": accuracy}

    def readings(self, state: Training) -> dict[str, Reading]:
        scores = self.question_scores(state)
        guess, odds = self.ranked(softmax(scores))[0]
        _, sampling_odds = self.ranked(softmax(scores / self.temperature))[0]
        return self._marked(state) | {"guess": guess, "odds": odds, "sampling_odds": sampling_odds}

    def introduce(self, state: Training) -> list[Line]:
        return working.introduce(self, state)

    def explain(self, before: Training, after: Training) -> list[Line]:
        return working.explain(self, before, after)

    def working_rows(self) -> int:
        return working_rows(self)

    def remark(self, before: Training, after: Training) -> str:
        return working.remark(self, after)

    def notes(self) -> list[str]:
        return [self.task.note] if self.text or self.sort else []
