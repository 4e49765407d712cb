"""A table of named columns, and the samples that a choice of columns gives."""

import csv
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.text import decode


@dataclass(frozen=True, eq=False)
class Samples:
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    x_names: tuple[str, ...]
    y_name: str
    dropped: int = 0
    warnings: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    numeric: tuple[str, ...]
    values: NDArray[np.float64]

    def select(self, x: str | None, y: str | None, *, classes: bool = False) -> Samples:
        y = y or self.names[-1]
        xs = tuple(x.split(",") if x else (name for name in self.names if name != y))
        target = self.values[:, self.names.index(y)]
        labels: tuple[str, ...] = ()
        if classes:
            levels, codes = np.unique(target, return_inverse=True)
            target, labels = codes.astype(float), tuple(f"{level:g}" for level in levels)
        features = self.values[:, [self.names.index(name) for name in xs]]
        return Samples(features, target, xs, y, classes=labels)


def read_table(data: bytes | str) -> Table:
    try:
        names, *rows = filter(
            None, csv.reader(decode(data, limits.TABLE_BYTES, "a table").split("\n"))
        )
        return Table(tuple(names), tuple(names), np.array(rows, dtype=float))
    except ValueError as error:
        raise InputError(str(error)) from None
