"""Gradient descent as a machine. The method itself is in algorithm.py."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mltui.errors import InputError, blame
from mltui.machines.algorithm import Reading, Stop
from mltui.machines.descent import endings, working
from mltui.machines.descent.algorithm import Walker
from mltui.machines.descent.presets import PRESETS
from mltui.machines.descent.quadratic import Quadratic, theory_of
from mltui.machines.training import Training
from mltui.machines.working import Line

LOOK_AHEAD = 200  # steps


@dataclass(frozen=True)
class Descent(Walker):
    curves = ("x", "y", "value")
    looks_ahead = ("gradient",)
    presets = PRESETS

    def named_weights(self, flat: Any) -> dict[str, Any]:
        return dict(zip(self.ground.names, flat, strict=True))

    def symbols(self) -> dict[str, str]:
        return {"loss": "f", "curvatures": "curvature"}

    def check(self) -> None:
        with blame("f"):
            if not any(map(self.ground.height.uses, self.ground.names)):
                raise InputError("the formula has no x in it, so there is nowhere to walk")

    @cached_property
    def theory(self) -> Quadratic | None:
        return theory_of(self.ground, self.first_weights())

    @cached_property
    def destination(self) -> np.ndarray:
        """Where a picture should be centred: a level point, or else a look ahead."""
        if self.theory:
            return self.theory.centre
        return self._ahead if self.bottom is None else self.bottom

    @cached_property
    def bottom(self) -> np.ndarray | None:
        """The lowest point near where the walk is heading, if one can be shown to be there."""
        if self.theory:
            return self.theory.centre if min(self.theory.curvatures) > 0 else None
        bottom = self.ground.bottom_near(self._ahead)
        return bottom if bottom is not None and self._is_near(bottom) else None

    @cached_property
    def _ahead(self) -> np.ndarray:
        ahead, _ = self.advance(self.start(), LOOK_AHEAD)
        return ahead.weights if self._is_near(ahead.weights) else self.first_weights()

    def _is_near(self, point: np.ndarray) -> bool:
        start = self.first_weights()
        return bool(abs(point - start).max() < 100 * max(*abs(start), 1))

    def stopped(self, state: Training) -> Stop | None:
        return endings.ending(self, self.theory, state)

    def unused(self) -> set[str]:
        idle = {"y0": len(self.ground.names) == 1, "momentum": self.optimiser == "adam"}
        return {name for name in idle if idle[name]}

    def readings(self, state: Training) -> dict[str, Reading]:
        """The first variable is read as x and the second as y, whatever the formula calls them."""
        point = zip(("x", "y"), state.weights.tolist(), strict=False)
        slopes = zip(("slope_x", "slope_y"), state.gradient.tolist(), strict=False)
        return {**dict(point), "value": state.loss, **dict(slopes)}

    def introduce(self, state: Training) -> list[Line]:
        return working.introduce(self, self.theory, state)

    def explain(self, before: Training, after: Training) -> list[Line]:
        return working.explain(self, self.theory, before, after)

    def remark(self, before: Training, after: Training) -> str:
        return working.remark(self, self.theory, before, after)
