"""Gradient descent: find the lowest point of a formula by walking against its slope.

    x ← x - η·∂f/∂x        and the same for y, if f has one

η (eta) is the step size. With momentum β, each step also repeats β times the step before.
For a quadratic with curvature λ, a plain step multiplies the distance to the bottom by 1 - ηλ.

This is the training loop at its smallest: the weights are the point (x, y), and the loss is the
height f. The loop is `Learner.next`, and the rules for the step are in maths/optimisers.py.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mltui.machines.descent.ground import Ground, ground_of
from mltui.machines.params import Expression, Number, Rate, param
from mltui.machines.training import Learner, optimiser_param
from mltui.maths.optimisers import Optimiser


@dataclass(frozen=True)
class Walker(Learner):
    f: str = param(
        "x^2 - 4x + 7", Expression(), "the formula to minimise, in 1 or 2 variables", subject=True
    )
    eta: float = param(0.1, Rate(), "the step size", symbol="η", role="live")
    x0: float = param(1.0, Number(), "where x, or the first variable, starts")
    y0: float = param(1.0, Number(), "where y, or the second variable, starts")
    momentum: float = param(
        0.0, Number(0, 0.999), "the share of the last step to repeat", role="live"
    )
    optimiser: str = optimiser_param()

    @cached_property
    def ground(self) -> Ground:
        """The formula f, and its partial derivatives."""
        return ground_of(self.f)

    def first_weights(self) -> np.ndarray:
        """The point where the walk starts: (x,) or (x, y)."""
        return np.array([self.x0, self.y0][: len(self.ground.names)])

    def measure(self, weights: np.ndarray, step: int) -> tuple[float, np.ndarray]:
        """The height of the ground underfoot, and its slope along each variable."""
        point = weights.tolist()
        height = self.ground.height(*point)  # the height of the ground
        slopes = [slope(*point) for slope in self.ground.slopes]
        gradient = np.array(slopes)  # the slope: how fast the ground rises
        return height, gradient

    @cached_property
    def rule(self) -> Optimiser:
        """How the gradient is turned into a step."""
        return Optimiser.of(self.optimiser, self.eta, self.momentum)
