"""An axis with round ticks, which stays put and grows by doubling only when it must."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mltui.text import number, round_up

LIMIT = 1e300


class Axis(NamedTuple):
    low: float
    high: float
    log: bool = False  # then `low` and `high` are powers of ten

    @classmethod
    def about(cls, values: ArrayLike, margin: float = 0.0) -> Axis:
        """Round limits that hold these values. A margin never takes an end at 0 past it."""
        known = finite(values)
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        if high - low <= max(1e-13 * abs(high), 1 / LIMIT):
            spare = abs(high) / 2 if abs(high) > 1 / LIMIT else 1
            low, high = low - spare, high + spare
        spare = margin * (high - low)
        low, high = (low - spare if low else low), (high + spare if high else high)
        unit = round_up((high - low) / 12)
        return cls(math.floor(low / unit + 1e-9) * unit, math.ceil(high / unit - 1e-9) * unit)

    @classmethod
    def decades(cls, values: ArrayLike, span: int = 4) -> Axis:
        """A log axis that starts just above the first value and holds them all."""
        sizes = finite(values)
        powers = np.log10(sizes[sizes > 0])
        top = math.ceil(powers[0]) if powers.size else 0
        return cls(top - span, top).holding(powers)._replace(log=True)

    @property
    def span(self) -> float:
        return self.high - self.low

    def has(self, value: float) -> bool:
        return self.low <= value <= self.high

    def at_least(self, span: float) -> Axis:
        """This axis, widened about its middle if it is shorter than this."""
        spare = max(span - self.span, 0) / 2
        return Axis(self.low - spare, self.high + spare)

    def holding(self, values: ArrayLike) -> Axis:
        """This axis, doubled towards the values as often as it takes."""
        known, (low, high, _) = finite(values), self
        least, most = known.min(initial=low), known.max(initial=high)
        slack = 1e-9 * (high - low)
        while least < low - slack or most > high + slack:
            span = high - low
            low, high = (low - span, high) if low - least > most - high else (low, high + span)
        return Axis(low, high)

    @np.errstate(all="ignore")
    def share(self, values: ArrayLike) -> np.ndarray:
        """How far along each value is, from 0 to 1. On a log axis, 0 is drawn at the bottom."""
        places = np.asarray(values, dtype=float)
        if self.log:
            places = np.where(places == 0, self.low, np.log10(places))
        return np.asarray((places - self.low) / (self.high - self.low))

    def spread(self, count: int) -> np.ndarray:
        return np.linspace(self.low, self.high, count)

    def unit(self, most: int) -> float:
        """A round distance between ticks that gives no more than so many."""
        unit = round_up((self.high - self.low) / max(most, 2))
        return max(unit, 1) if self.log else unit

    def round_places(self, most: int) -> np.ndarray:
        unit = self.unit(most)
        return np.arange(math.ceil(self.low / unit), math.floor(self.high / unit) + 1) * unit

    @lru_cache(maxsize=16)  # noqa: B019 (an axis is three numbers)
    def on_rows(self, rows: int) -> tuple[Axis, float]:
        """This axis stretched a little so that ticks fall exactly on rows, and their unit."""
        fits = []
        for most in range(2, min(rows // 2, 10) + 2):
            unit = self.unit(most)
            for apart in range(rows, 1, -1):
                row = unit / apart
                low = math.floor(self.low / row + 1e-6) * row
                if low + row * (rows - 1) >= self.high - 1e-6 * row:
                    cost = row * (1 + apart / rows / 2) * (1.3 if 2 * apart >= rows else 1)
                    fits.append((cost, low, low + row * (rows - 1), unit))
                    break
        _, low, high, unit = min(fits, default=(0, self.low, self.high, self.unit(2)))
        return Axis(low, high, self.log), unit

    def ticks(self, unit: float) -> list[tuple[float, str]]:
        """The multiples of a unit, each as its share of the axis and its label."""
        span = self.high - self.low
        first, last = math.ceil(self.low / unit - 1e-6), math.floor(self.high / unit + 1e-6)
        digits = len(str(max(abs(first), abs(last)))) + 1
        return [
            ((n * unit - self.low) / span, self._label(n * unit, digits))
            for n in range(first, last + 1)
        ]

    def _label(self, place: float, digits: int) -> str:
        if self.log:
            return number(10**place) if -4 < place < 5 else f"1e{place:.0f}"
        if abs(place) >= 1e5:
            return f"{number(place / 10 ** (power := int(math.log10(abs(place)))), digits)}e{power}"
        return number(place, digits)


class PercentAxis(Axis):
    """An axis for a share. Its ticks are evenly spaced, and the last is 100%."""

    def on_rows(self, rows: int) -> tuple[Axis, float]:  # type: ignore[override]
        gaps = rows - 1
        fitting = (n for n in (5, 4) if gaps >= 2 * n and gaps % n <= gaps // 10)
        parts = next(fitting, 2 if gaps > 3 else 1)
        return PercentAxis(0, gaps / (gaps - gaps % parts)), 1 / parts

    def _label(self, place: float, digits: int) -> str:
        return f"{place:.0%}"


PERCENT = PercentAxis(0, 1)


class ExactAxis(Axis):
    """An axis that moves at every step. It is not stretched, so the picture on it stays put."""

    def on_rows(self, rows: int) -> tuple[Axis, float]:  # type: ignore[override]
        return self, self.unit(rows // 2)


class StepAxis(Axis):
    """An axis for steps, which has no ticks between them."""

    def unit(self, most: int) -> float:
        return max(super().unit(most), 1)


class HeldAxes:
    """Keeps a picture's axes still while a slider or a marker moves the start about within them."""

    TOO_WIDE = 20  # times as wide as is wanted

    def __init__(self) -> None:
        self._subject: object = None
        self._axes: Sequence[Axis] = ()

    def of(self, subject: object, wanted: Sequence[Axis], start: Sequence[float]) -> Sequence[Axis]:
        """The axes of last time, if they were for this subject and still hold the start."""
        suit = subject == self._subject and all(
            held.has(value) and held.span < self.TOO_WIDE * axis.span
            for held, axis, value in zip(self._axes, wanted, start, strict=True)
        )
        if not suit:
            self._subject, self._axes = subject, wanted
        return self._axes


def finite(values: ArrayLike) -> np.ndarray:
    array = np.asarray(values, dtype=float).ravel()
    return array[abs(array) < LIMIT]


def quantiles(values: ArrayLike, *shares: float) -> list[float]:
    """Of the finite values, if there are any."""
    known = np.sort(finite(values))
    return [float(known[round(share * (known.size - 1))]) for share in shares if known.size]
