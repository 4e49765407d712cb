"""What theory says of a quadratic, which curves by the same amounts everywhere."""

from typing import NamedTuple

import numpy as np

from mltui.machines.descent.ground import Ground
from mltui.machines.updates import largest_safe_eta
from mltui.maths.optimisers import Optimiser

CANCELLED = 1e-14  # a difference this small, as a share of its terms, is only rounding error


class Quadratic(NamedTuple):
    curvatures: list[float]  # λ, the eigenvalues of the Hessian
    centre: np.ndarray  # the level point nearest to the start, or the nearest thing to one
    has_bottom: bool  # a lowest point, or a level trough of them

    def safe_eta(self, rule: Optimiser) -> float | None:
        """Any smaller η reaches the bottom. Only sgd has such a limit."""
        if rule.name != "sgd" or not self.has_bottom:
            return None
        steepest = max(self.curvatures)  # the curvature λ, in the direction where it is largest
        return largest_safe_eta(steepest, rule.momentum)


@np.errstate(all="ignore")
def theory_of(ground: Ground, start: np.ndarray) -> Quadratic | None:
    """The theory of this ground, or None if it is no quadratic."""
    if ground.height.degree != 2:
        return None
    origin = np.zeros_like(start)
    hessian = np.array([[bend(*origin) for bend in row] for row in ground.bends])
    tilt = np.array([slope(*origin) for slope in ground.slopes])
    size = abs(hessian).max()
    if not 0 < size < np.inf or not np.isfinite(tilt).all():
        return None
    curvatures = np.linalg.eigvalsh(hessian)
    has_bottom = curvatures[0] > 0
    if len(start) == 2:
        # The gentler curvature is found from the product of the two, so that 0 comes out as 0.
        steep = max(curvatures, key=abs)
        gentle = _cross(*hessian / size) * size * (size / steep)
        curvatures = np.sort([gentle, steep])
        level_floor = not any(_cross(row / size, tilt) for row in hessian)
        has_bottom = steep > 0 and (gentle > 0 or (gentle == 0 and level_floor))
        if not hessian[0, 1] and hessian[0, 0] > hessian[1, 1]:
            curvatures = curvatures[::-1]  # each belongs to one variable, so they keep that order
    centre = start - np.linalg.pinv(hessian) @ np.nan_to_num(hessian @ start + tilt)
    return Quadratic(curvatures.tolist(), centre, bool(has_bottom))


def _cross(u: np.ndarray, v: np.ndarray) -> float:
    """The determinant of two rows, which is 0 if they are parallel."""
    one, other = u[0] * v[1], u[1] * v[0]
    return 0.0 if abs(one - other) <= CANCELLED * abs(one) else float(one - other)
