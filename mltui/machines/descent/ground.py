"""The ground that descent walks on, and what can be proved about its shape at a level place.

A slope of 0 says nothing of the shape, and nor do second derivatives at a single point: they are
0 at the bottom of x⁴, and miss the sharp peak of -|x|. So the shape is judged over a small box
round the place, with bounds that allow for rounding.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from mltui.machines.formula import Formula
from mltui.machines.formula.bounds import LIBRARY_ERROR, Bounds
from mltui.machines.formula.scale import small_at
from mltui.text import number, vector

Coordinates = Sequence[float] | np.ndarray
Shape = Literal["bottom", "top", "saddle", "ledge", "unknown"]

# The half-widths of the boxes, as shares of the place's size. The smallest that shows a shape wins.
BOXES = (1e-15, 1e-13, 1e-11, 1e-9, 1e-7)
NEWTON_STEPS = 12


class Level(NamedTuple):
    """A place where the walk has no slope left to follow."""

    shape: Shape
    within: float  # how far the true bottom, top or saddle may be from it, along each axis


class Ground:
    """A formula in one variable or two, with its first and second derivatives."""

    def __init__(self, height: Formula) -> None:
        self.height, self.names = height, height.variables
        self.slopes = [height.derivative(name) for name in self.names]

    @cached_property
    def bends(self) -> list[list[Formula]]:
        """The Hessian: how fast each slope changes along each variable."""
        return [[slope.derivative(name) for name in self.names] for slope in self.slopes]

    def where(self, point: Coordinates) -> str:
        """A point in the formula's own names, such as (w, b) = (1, 2)."""
        if len(self.names) == 1:
            return f"{self.names[0]} = {number(point[0], 6)}"
        return f"({', '.join(self.names)}) = {vector(point, 6)}"

    def height_bounds(self, point: Coordinates, radius: float = 0.0) -> Bounds:
        return self.height.bounds(*_box(point, radius))

    def slope_bounds(self, point: Coordinates, radius: float = 0.0) -> list[Bounds]:
        return [slope.bounds(*_box(point, radius)) for slope in self.slopes]

    def has_corner(self, point: Coordinates) -> bool:
        """Whether a slope jumps here, as that of |x| does: it is no gentler much nearer in."""
        size = max(*map(abs, point), 1)
        far, near = (self.slope_bounds(point, share * size) for share in (1e-6, 1e-9))
        return any(
            not inner.unbroken and inner.largest > outer.largest / 2
            for outer, inner in zip(far, near, strict=True)
        )

    def level_at(self, point: Coordinates) -> Level | None:
        """What kind of level place is at this point, or None if the ground surely slopes."""
        if not all(small_at(slope, point) for slope in self.slopes):
            return None
        unknown = None
        for radius in _radii(point):
            if not all(slope.may_be_zero for slope in self.slope_bounds(point, radius)):
                continue
            if self.height_bounds(point, radius).unbroken:
                shape = self._by_curvature(point, radius) or self._by_walls(point, radius)
                if shape:
                    return Level(shape, radius)
            unknown = unknown or Level("unknown", radius)
        return unknown

    @np.errstate(all="ignore")
    def bottom_near(self, point: np.ndarray) -> np.ndarray | None:
        """A bottom that Newton's method finds from here, far sooner than a walk would."""
        for _ in range(NEWTON_STEPS):
            gradient = np.array([slope(*point) for slope in self.slopes])
            hessian = np.array([[bend(*point) for bend in row] for row in self.bends])
            if not (np.isfinite(gradient).all() and np.isfinite(hessian).all()):
                return None
            point = point - np.linalg.pinv(hessian) @ gradient
        level = self.level_at(point) if np.isfinite(point).all() else None
        return point if level and level.shape == "bottom" else None

    def flat_all_round(self, point: Coordinates) -> bool:
        """Whether every slope comes out as 0, both here and all round the widest box."""
        *_, radius = _radii(point)
        places = itertools.product(*([each - radius, each, each + radius] for each in point))
        return all(slope(*place) == 0 for place in places for slope in self.slopes)

    def _by_curvature(self, point: Coordinates, radius: float) -> Shape | None:
        """The second derivative test, if it gives one answer throughout the box."""
        bends = np.array(
            [[bend.bounds(*_box(point, radius)) for bend in row] for row in self.bends]
        )
        low, high, unbroken = np.moveaxis(bends, -1, 0)
        smooth = unbroken.all() and all(s.unbroken for s in self.slope_bounds(point, radius))
        if not smooth or abs(bends).max() > 1e300:
            return None
        curvatures = np.linalg.eigvalsh((low + high) / 2)
        doubt = (high - low).sum() / 2 + 4 * LIBRARY_ERROR * abs(curvatures).max()
        # The slope must be slight enough for this much curvature to level it inside the box.
        tilt = math.hypot(*(slope.largest for slope in self.slope_bounds(point)))
        if tilt / radius >= abs(curvatures).min() - doubt:
            return None
        return _shape_from(np.sign(curvatures).tolist())

    def _by_walls(self, point: Coordinates, radius: float) -> Shape | None:
        """Whether the ground rises or falls on the way out through each side of the box."""
        ways = []
        for axis, underfoot in enumerate(self.slope_bounds(point)):
            left, right = (self._wall(point, radius, axis, side) for side in (-1, 1))
            if left.sign * right.sign < 0:
                ways.append(right.sign)
            elif all(wall.smallest > underfoot.largest for wall in (left, right)):
                return "ledge"  # it slopes one way on both sides, and less in the middle
        return _shape_from(ways) if len(ways) == len(point) else None

    def _wall(self, point: Coordinates, radius: float, axis: int, side: int) -> Bounds:
        """The slope along an axis, over the side of the box that lies to its left or right."""
        wall = _box(point, radius)
        wall[axis] = Bounds.around(float(point[axis] + side * radius))
        return self.slopes[axis].bounds(*wall)


def _shape_from(ways: Sequence[float]) -> Shape:
    """The shape of ground that goes up (1) or down (-1) in each of some directions."""
    if min(ways) > 0:
        return "bottom"
    return "top" if max(ways) < 0 else "saddle"


def _radii(point: Coordinates) -> Iterator[float]:
    """Boxes are sized by the point. Near the origin, wider ones follow, sized as if it were 1."""
    size = max(map(abs, point))
    if 1e-300 < size < 1:
        yield from (share * size for share in BOXES)
    yield from (share * max(size, 1) for share in BOXES)


def _box(point: Coordinates, radius: float) -> list[Bounds]:
    return [Bounds.around(float(each), radius) for each in point]


@lru_cache(maxsize=4)
def ground_of(formula: str) -> Ground:
    """Cached, since a nudge or a marker must not work the derivatives out again."""
    return Ground(Formula.in_its_own_names(formula, 2))
