"""Which columns are x and which is y: those that the user names, or else the usual ones."""

import unicodedata
from collections.abc import Sequence

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.tabular.columns import Column
from mltui.readers.text import quote
from mltui.text import listing


def choose(
    columns: Sequence[Column], x: str | None, y: str | None, classes: bool
) -> tuple[list[Column], Column]:
    """The features and the target. With `classes`, the target need not be numbers."""
    features = _named(columns, x or "", "x")
    targets = _named(columns, y or "", "y")
    if targets[1:]:
        raise mistake(columns, "y is one column, not several", "y")
    if targets and targets[0] in features:
        raise mistake(columns, f"{quote(targets[0].name)} cannot be both x and y", "x")
    free = [c for c in columns if not c.index and c not in features and c not in targets]
    targets = targets or [c for c in free if c.numeric or (classes and c.text.strip())][-1:]
    if not targets:
        raise _too_few(columns, free, "y")
    features = features or [c for c in free if c.numeric and c not in targets]
    if not features:
        raise _too_few(columns, free, "x")
    return features, targets[0]


def mistake(columns: Sequence[Column], message: str, param: str) -> InputError:
    return InputError(f"{message}; the columns are {listing([c.name for c in columns])}", param)


def _too_few(columns: Sequence[Column], free: list[Column], param: str) -> InputError:
    faults = [f" ({c.fault})" for c in free if not c.numeric]
    return mistake(
        columns, f"no column of numbers is left for {param}{''.join(faults[-1:])}", param
    )


def _named(columns: Sequence[Column], choice: str, param: str) -> list[Column]:
    """The columns in a list such as `area, 3`. A name may itself hold commas."""
    by_name = {str(number): column for number, column in enumerate(columns, 1)}
    by_name |= {_loosely(column.name): column for column in reversed(columns)}
    exact = {column.name: column for column in columns}
    longest = 1 + max(column.name.count(",") for column in columns)
    parts = choice.split(",")
    if len(parts) > limits.COLUMNS:
        raise mistake(columns, f"more than {limits.COLUMNS:,} columns are chosen", param)
    chosen = []
    while parts:
        for count in range(min(longest, len(parts)), 0, -1):
            name = ",".join(parts[:count]).strip()
            if column := exact.get(name) or by_name.get(_loosely(name)):
                chosen.append(column)
                break
        else:
            if name:
                raise mistake(columns, f"there is no column {quote(name)}", param)
        del parts[:count]
    return list(dict.fromkeys(chosen))


def _loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).strip("'\"")
