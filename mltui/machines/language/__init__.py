"""A language model. Start with algorithm.py; this file is what the rest of mltui sees."""

from dataclasses import dataclass

from mltui.machines.algorithm import BARE_LOSS, Preset, Reading, Stop
from mltui.machines.language import working
from mltui.machines.language.model import LanguageModel
from mltui.machines.texts.working import working_rows
from mltui.machines.training import Training, before_penalty, blown_up
from mltui.machines.working import Line
from mltui.maths.memories import MEMORIES
from mltui.text import number


@dataclass(frozen=True)
class Language(LanguageModel):
    outcomes = ("loss", "held_out_loss", "accuracy", *(f"accuracy_{kind}" for kind in MEMORIES))
    curves = (*outcomes, BARE_LOSS)
    long_run, longest_replay = 1000, 20
    presets = {
        "sentences": Preset(
            "what comes next?", "The sample starts as noise, and turns into words, then sentences."
        ),
        "letter-pairs": Preset(
            "one letter at a time",
            "With no memory it learns which letter follows which, but never a sentence.",
            memory="none",
        ),
        "recall": Preset(
            "recall", "Guessing gets a quarter right. Gates learn to get all.", gap=40
        ),
        "race": Preset(
            "a race to recall",
            "Four memories learn from the same batches. Which get past guessing?",
            gap=40,
            race=True,
        ),
    }

    def stopped(self, state: Training) -> Stop | None:
        if blown_up(state):
            return Stop(
                "diverged",
                f"The slopes overflowed: η = {number(self.rule.eta)} made the weights so large "
                "that each token multiplies them further. Try a smaller η.",
            )
        if state.step < self.last_step:
            return None
        return Stop(
            "limit",
            f"Training ends at step {self.last_step:,}, so that stepping back stays quick. "
            "Try a prompt of your own, or another memory, η or seed.",
            met=working.has_learned(self, state),
        )

    def plotted(self, state: Training) -> dict[str, Reading]:
        flat = (state.weights - state.carried.move)[self.spans[self.memory]]
        before = self.layouts[self.memory].named(flat)
        return self._scores(state) | before_penalty(state.last_loss, before, self.l2)

    def _scores(self, state: Training) -> dict[str, Reading]:
        held_out_loss, accuracy = self.marks(state, self.memory)
        readings: dict[str, Reading] = {
            "loss": float(state.last_loss),
            "held_out_loss": held_out_loss,
            "accuracy": accuracy,
        }
        if self.race:
            readings |= {f"accuracy_{kind}": self.marks(state, kind)[1] for kind in MEMORIES}
        return readings

    def readings(self, state: Training) -> dict[str, Reading]:
        guess, odds = self.asked(state)[0]
        return self._scores(state) | {"guess": guess, "odds": odds}

    def introduce(self, state: Training) -> list[Line]:
        return working.introduce(self, state)

    def explain(self, before: Training, after: Training) -> list[Line]:
        return working.explain(self, before, after)

    def working_rows(self) -> int:
        return working_rows(self)

    def remark(self, before: Training, after: Training) -> str:
        return working.remark(self, after)

    def notes(self) -> list[str]:
        notes = [self.task.note] if self.text or self.gap is not None else []
        return [*notes, self.skipped] if self.skipped else notes
