"""A table made ready to learn from: its columns chosen, and put on one scale."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mltui.readers.table import Samples, Table, read_table
from mltui.text import count, listing

# A nudge builds the algorithm again, and must not read and scale the whole table again.
table_of = lru_cache(maxsize=2)(read_table)


@lru_cache(maxsize=2)
def samples_of(table: Table, x: str | None, y: str | None, classes: bool = False) -> Samples:
    return table.select(x or None, y or None, classes=classes)


def describe(samples: Samples) -> list[str]:
    """Which columns and rows are used, and any doubts about the file."""
    rows = count(len(samples.y), "row")
    dropped = f"; {samples.dropped:,} more had a value missing" if samples.dropped else ""
    used = f"Predicting {samples.y_name} from {listing(samples.x_names, 4)}, with {rows}{dropped}."
    return [used, *samples.warnings]


@dataclass(frozen=True, eq=False)
class Scaled:
    """Features as z = (x - centre) / spread, with a last column of ones for b to multiply.

    The dials that multiply z are not w and b, but each pair gives the other.
    """

    z: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    def dials(self, w: np.ndarray, b: float) -> np.ndarray:
        return np.append(w * self.spread, b + w @ self.centre)

    def line(self, dials: np.ndarray) -> tuple[np.ndarray, float]:
        """w and b, in the table's own units."""
        w = dials[:-1] / self.spread
        return w, float(dials[-1] - w @ self.centre)

    def line_slopes(self, slope: np.ndarray) -> tuple[np.ndarray, float]:
        """∂L/∂w and ∂L/∂b, from the slopes along the dials."""
        return slope[:-1] * self.spread + slope[-1] * self.centre, float(slope[-1])

    @cached_property
    def hessian(self) -> np.ndarray:
        """The second derivatives of the mean squared error, which depend on the features alone."""
        return np.asarray(self.z.T @ self.z * (2 / len(self.z)))


@lru_cache(maxsize=2)
def scaled(samples: Samples, divide: bool, shift: bool) -> Scaled:
    x = samples.x
    # The mean of equal numbers can be off by rounding, which dividing would then magnify.
    middle = np.where(np.ptp(x, axis=0) == 0, x[0], x.mean(axis=0))
    centre = middle if shift else 0 * middle
    spread = np.sqrt(((x - centre) ** 2).mean(axis=0)) if divide else np.ones_like(centre)
    spread[spread == 0] = 1
    return Scaled(np.column_stack([(x - centre) / spread, np.ones(len(x))]), centre, spread)
