"""Attention. Start with algorithm.py; this file is what the rest of mltui sees."""

from dataclasses import dataclass

import numpy as np

from mltui.machines.algorithm import Reading, Stop
from mltui.machines.attention import working
from mltui.machines.attention.model import Lookup
from mltui.machines.attention.presets import PRESETS
from mltui.machines.working import Line


@dataclass(frozen=True)
class Attention(Lookup):
    fills_in = True
    presets = PRESETS

    def start(self) -> int:
        return 0

    def next(self, state: int) -> int:
        return state + 1

    def stopped(self, state: int) -> Stop | None:
        return None if state < len(self.stages) else working.ending(self)

    def readings(self, state: int) -> dict[str, Reading]:
        scores, _, _, exponentials, total, weights, output = self.worked
        later = {
            "exponentials": ("exp", exponentials),
            "total": ("total", total[..., 0]),
            "weights": ("weight", weights),
            "output": ("blend", output),
        }
        readings = {"scores": _so_far(scores, state)}
        for name, (stage, values) in later.items():
            if self.several:
                readings[name] = _so_far(values, state)
            else:
                readings[name] = values.tolist() if self.done(state, stage) else None
        return readings

    def row(self, state: int, key: int) -> dict[str, float]:
        """What is known so far about one key."""
        if key >= self.scored(state):
            return {}
        worked = self.for_query(self.asking(state))
        score = worked.scaled[key] if self.done(state, "divide") else worked.scores[key]
        later = {"exp": worked.exponentials[key], "weight": worked.weights[key]}
        known = {"score": score}
        if self.worked.shift.any() and self.done(state, "shift"):
            known["shifted"] = score - worked.shift[0]
        return known | {name: later[name] for name in later if self.done(state, name)}

    def introduce(self, state: int) -> list[Line]:
        return working.introduce(self)

    def explain(self, before: int, after: int) -> list[Line]:
        return working.explain(self, before)

    def remark(self, before: int, after: int) -> str:
        return working.remark(self, before)


def _so_far(entries: np.ndarray, known: int) -> Reading:
    """A list whose later entries are not yet known, or None if none of them is."""
    return [*entries[:known].tolist(), *[None] * (len(entries) - known)] if known else None
