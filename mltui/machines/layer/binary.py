"""The floors under a layer: an addition is binary columns, and a column is five gates.

A number below 0 is written in two's complement: the leftmost column counts as negative. The same
gates then add numbers of either sign, and the carry out of the last column is dropped.

The columns hold whole numbers, so others are counted in a unit that suits: 1.2 is 12 tenths.
"""

import math
from fractions import Fraction
from typing import NamedTuple

WIDTHS = (8, 12)  # an addition gets the first of these numbers of columns that can hold it
LARGEST = 2 ** (WIDTHS[-1] - 1) - 1
DIGITS = len(str(LARGEST))


class Adder(NamedTuple):
    """One column of an addition: the bit on every wire of a full adder."""

    a: int
    b: int
    carry_in: int
    differ: int
    both: int
    passed_on: int
    digit: int
    carry_out: int


class Counts(NamedTuple):
    """Two numbers, each as so many of one unit. The unit is 10 to the `power`."""

    a: int
    b: int
    power: int
    is_rounded: bool


def as_counts(a: float, b: float) -> Counts:
    """Keep as many digits as the columns can hold, but no decimal place that is not needed."""
    power = math.floor(math.log10(_size(a, b) or 1)) + 1 - DIGITS
    counts = _in_units(a, b, power)
    if _size(counts.a, counts.b) > LARGEST:
        counts = _in_units(a, b, power + 1)
    while counts.power < 0 and counts.a % 10 == counts.b % 10 == 0:
        counts = Counts(counts.a // 10, counts.b // 10, counts.power + 1, counts.is_rounded)
    return counts


def _in_units(a: float, b: float, power: int) -> Counts:
    unit = Fraction(10) ** power  # as a float, the smallest would be 0
    first, second = Fraction(a) / unit, Fraction(b) / unit
    is_exact = math.isclose(first, round(first)) and math.isclose(second, round(second))
    return Counts(round(first), round(second), power, is_rounded=not is_exact)


def _size(a: float, b: float) -> float:
    """The largest number that the columns of a + b must hold."""
    return max(abs(a), abs(b), abs(a + b))


def add_column(a: int, b: int, carry_in: int) -> Adder:
    differ = a ^ b  # XOR: exactly one of the two bits is 1
    both = a & b  # AND: both are 1
    passed_on = differ & carry_in  # AND: one of them is 1, and so is the carry
    digit = differ ^ carry_in  # XOR: an odd number of the three are 1
    carry_out = both | passed_on  # OR: at least two of the three are 1
    return Adder(a, b, carry_in, differ, both, passed_on, digit, carry_out)


def add_in_columns(a: int, b: int) -> list[Adder]:
    """The columns of a + b, from the units upwards. None of the three may be beyond ±LARGEST."""
    width = next(width for width in WIDTHS if _size(a, b) < 2 ** (width - 1))
    adders, carry = [], 0
    for place in range(width):
        adders.append(add_column(a >> place & 1, b >> place & 1, carry))
        carry = adders[-1].carry_out
    return adders


def place_values(width: int) -> list[int]:
    """What a 1 is worth in each column, from the units upwards."""
    return [*(2**place for place in range(width - 1)), -(2 ** (width - 1))]
