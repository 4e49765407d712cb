"""A column as a few named values: the classes of y, or the 0-or-1 columns of a text x."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mltui.readers import limits
from mltui.readers.tabular.columns import TableColumn
from mltui.readers.tabular.indexes import count_distinct
from mltui.readers.tabular.numerals import is_absent, is_missing


@dataclass(frozen=True, eq=False)
class Categories:
    names: list[str]  # sorted
    codes: NDArray[np.float64]  # each row's place in `names`, or nan where it has no value

    def among(self, rows: NDArray[np.bool_]) -> "Categories":
        """Keep these rows, which all have a value, and only the names that they use."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Categories([self.names[int(code)] for code in used], codes.astype(np.float64))


def of_text(column: TableColumn) -> Categories:
    cells = column.text.split("\n")
    spelled = {cell: _name(cell) for cell in set(cells) if not is_absent(cell)}
    names = sorted(set(spelled.values()))
    places = {name: place for place, name in enumerate(names)}
    codes = {cell: places[name] for cell, name in spelled.items()}
    return Categories(names, np.array([codes.get(cell, np.nan) for cell in cells], np.float64))


def of_numbers(values: NDArray[np.float64]) -> Categories:
    levels, codes = np.unique(values, return_inverse=True)
    # Adding 0 turns -0 into 0.
    names = [f"{level + 0:.15g}" for level in levels[~np.isnan(levels)]]
    return Categories(names, np.where(np.isnan(values), np.nan, codes))


def count_values(column: TableColumn) -> int:
    """How many different values a column has, not counting the missing ones."""
    if column.values is not None:
        return count_distinct(column.values[~np.isnan(column.values)])
    is_gap = is_missing if column.numeric else is_absent
    return len({_name(cell) for cell in set(column.text.split("\n")) if not is_gap(cell)})


def can_be_class(column: TableColumn) -> bool:
    return 2 <= count_values(column) <= limits.CLASSES


def _name(cell: str) -> str:
    """One spelling for what looks the same: é may be one character, or e and an accent."""
    return " ".join(unicodedata.normalize("NFKC", cell).split())
