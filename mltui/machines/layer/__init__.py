"""A layer, y = W·x + b. Start with algorithm.py; this file is what the rest of mltui sees."""

from dataclasses import dataclass

from mltui.machines.algorithm import Reading, Stop
from mltui.machines.layer import working
from mltui.machines.layer.model import Layers
from mltui.machines.layer.presets import PRESETS
from mltui.machines.working import Line


@dataclass(frozen=True)
class LinearLayer(Layers):
    fills_in = True
    presets = PRESETS

    def start(self) -> int:
        return 0

    def next(self, state: int) -> int:
        return state + 1

    def stopped(self, state: int) -> Stop | None:
        if state < self.last_step:
            return None
        merged = "The two layers act as one. " if self.w2 and self.whole else ""
        return Stop("finished", merged + working.verdict(self))

    def results(self, state: int, layer: int) -> list[float | None]:
        """The entries that a layer gives, with None for each that is still to come."""
        rows = [(step, row) for step, row in enumerate(self.sums) if row.layer == layer]
        return [float(row.result) if step < state else None for step, row in rows]

    def readings(self, state: int) -> dict[str, Reading]:
        readings: dict[str, Reading] = {}
        for layer, name in enumerate("hy" if self.w2 else "y"):
            results = self.results(state, layer)
            readings[name] = None if results[0] is None else results
        effect = self.effect if state == self.last_step else None
        readings["determinant"] = effect.determinant if effect else None
        readings["rank"] = effect.rank if effect else None
        return readings

    def introduce(self, state: int) -> list[Line]:
        return working.introduce(self)

    def explain(self, before: int, after: int) -> list[Line]:
        if before == len(self.sums):
            return working.explain_merging(self)
        return working.explain_row(self, self.sums[before])

    def remark(self, before: int, after: int) -> str:
        if before == len(self.sums):
            return "One layer, with W3 and b3, gives the same y as the two, for every x."
        return working.remark(self, self.sums[before])
