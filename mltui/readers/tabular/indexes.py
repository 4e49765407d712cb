"""Tell a column that only labels the rows from one that measures something.

In a table sorted by class, a model given the row numbers would learn the classes from them.
"""

import re

import numpy as np
from numpy.typing import NDArray

# These are an index whatever they hold. pandas and R fill in the last two.
INDEX_NAME = re.compile(r"|id|row\.?names|#|unnamed: \d+|\.\.\.\d+", re.I)
# PassengerId, house_id and ID number are an index if no value comes twice.
ID_NAME = re.compile(r"(?<=[a-z])I[dD]$|(?i:(?<![^\W_])id(?![^\W_]))|^[A-Z]ID$")
# Order, No. and Serial number are an index only if they count.
COUNTER_NAME = re.compile(
    r"(?:index|idx|order|row|obs|observation|case|record|serial|sample|instance|s[/.]?no?"
    r"|序号|番号|\w{4,}id|(?:.*[ ._])?(?:no|nr|num|number|nummer|n[°º]|№|#)|row(?:num|number))\.?",
    re.I,
)


def count_distinct(values: NDArray[np.float64]) -> int:
    # Plain np.unique loads numpy's masked arrays, which would slow every start.
    return len(np.unique_counts(values).values)


FEWEST_ROWS = 10  # with no name to go by, a shorter count could be a measurement

NumberColumn = NDArray[np.float64]


def is_named_index(heading: str, values: NumberColumn | None) -> bool:
    if INDEX_NAME.fullmatch(heading):
        return True
    if values is None:
        return False
    values = values[~np.isnan(values)]
    if np.any(values != np.round(values)):
        return False
    if ID_NAME.search(heading):
        return count_distinct(values) == len(values)
    return bool(COUNTER_NAME.fullmatch(heading)) and _is_a_count(values)


def is_row_count(values: NumberColumn | None) -> bool:
    """Whether a column with no name numbers the rows, from 0 or from 1."""
    if values is None or len(values) < FEWEST_ROWS:
        return False
    return values.min() in (0, 1) and _is_a_count(values)


def _is_a_count(values: NumberColumn) -> bool:
    """Whether the values go up by one, in this order or shuffled."""
    if len(values) < 2 or np.ptp(values) != len(values) - 1:
        return False
    return bool(np.all(np.diff(np.sort(values)) == 1))
