"""Turn the chosen columns into the arrays that a model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mltui.readers import limits
from mltui.readers.tabular import categories
from mltui.readers.tabular.categories import Categories
from mltui.readers.tabular.choice import ColumnChoice, mistake
from mltui.readers.tabular.columns import TableColumn
from mltui.readers.tabular.numerals import is_word
from mltui.readers.text import first_few, quote
from mltui.text import listing


@dataclass(frozen=True, eq=False)
class Samples:
    """The rows that have every chosen column. All of their numbers are finite."""

    x: NDArray[np.float64]  # rows by features
    y: NDArray[np.float64]
    x_names: tuple[str, ...]  # a name for each feature, such as area and garage=yes
    y_name: str
    dropped: int = 0
    warnings: tuple[str, ...] = ()  # where the file may have been misread
    classes: tuple[str, ...] = ()  # the labels that y counts from 0, for a classifier
    x_columns: tuple[str, ...] = ()  # the table's own columns that x is made from
    notes: tuple[str, ...] = ()  # what was left out, skipped or recoded


def to_samples(columns: Sequence[TableColumn], choice: ColumnChoice, classes: bool) -> Samples:
    """The samples for a choice among these columns. With `classes`, y is a class's number."""
    features, target = choice.features, choice.target
    inputs = [_feature(columns, column) for column in features]
    output = _classes(columns, target) if classes else _numbers(columns, target, "y")
    whole = np.ones(len(_values(output)), dtype=bool)
    for each in *inputs, output:
        whole &= ~np.isnan(_values(each))
    if not whole.any():
        raise mistake(columns, "no row has a value in every chosen column", "x")

    inputs = [_among(each, whole) for each in inputs]
    output = _among(output, whole)
    width = sum(len(each.names) - 1 if isinstance(each, Categories) else 1 for each in inputs)
    if width > limits.COLUMNS or width * len(_values(output)) > limits.CELLS:
        limit = f"{limits.COLUMNS:,} columns and {limits.CELLS:,} cells"
        raise mistake(columns, f"x would have {width:,} columns, and the limit is {limit}", "x")

    blocks, names, notes = [], [], []
    for column, each in zip(features, inputs, strict=True):
        if isinstance(each, Categories):
            blocks.append(_zeros_and_ones(columns, column, each))
            names += [f"{column.name}={name}" for name in each.names[1:]]
            notes.append(_coding_note(column, each))
        else:
            blocks.append(each)
            names.append(column.name)
    labels = output.names if isinstance(output, Categories) else []
    if classes and not 2 <= len(labels) <= limits.CLASSES:
        needed = f"a classifier needs 2 to {limits.CLASSES} classes"
        message = f"{needed}, and {quote(target.name)} has {len(labels):,}"
        if target.numeric and len(labels) > limits.CLASSES:
            message += " (to predict a number, use regression, or network --loss squared)"
        raise mistake(columns, message, "y")

    warnings = []
    for column, each in zip([*features, target], [*inputs, output], strict=True):
        if column.numeric and column.warning:
            warnings.append(column.warning)
        if isinstance(each, Categories) and _differ_only_in_capitals(each.names):
            found = listing(each.names)
            warnings.append(f"some values of {quote(column.name)} differ only in capitals: {found}")
    return Samples(
        np.column_stack(blocks),
        _values(output),
        tuple(names),
        target.name,
        dropped=int((~whole).sum()),
        warnings=tuple(warnings),
        classes=tuple(labels),
        x_columns=tuple(column.name for column in features),
        notes=first_few(notes),
    )


def _values(each: NDArray[np.float64] | Categories) -> NDArray[np.float64]:
    return each.codes if isinstance(each, Categories) else each


def _among(
    each: NDArray[np.float64] | Categories, rows: NDArray[np.bool_]
) -> NDArray[np.float64] | Categories:
    return each.among(rows) if isinstance(each, Categories) else each[rows]


def _numbers(
    columns: Sequence[TableColumn], column: TableColumn, param: str
) -> NDArray[np.float64]:
    if column.values is None:
        message = str(column.fault)
        if not column.numeric and categories.can_be_class(column):
            message += " (to predict a class, use logistic or network)"
        raise mistake(columns, message, param)
    return column.values


def _classes(columns: Sequence[TableColumn], column: TableColumn) -> Categories:
    if column.numeric:
        return categories.of_numbers(_numbers(columns, column, "y"))
    return categories.of_text(column)


def _feature(
    columns: Sequence[TableColumn], column: TableColumn
) -> NDArray[np.float64] | Categories:
    if column.numeric:
        return _numbers(columns, column, "x")
    found = categories.of_text(column)
    if not found.names or _are_measurements(found):
        raise mistake(columns, str(column.fault), "x")
    if len(found.names) > limits.TEXT_VALUES:
        has = f"{quote(column.name)} has {len(found.names):,} different values"
        raise mistake(columns, f"{has}, and the limit for a text x is {limits.TEXT_VALUES}", "x")
    return found


def _are_measurements(found: Categories) -> bool:
    """Whether the values are like 52 m² or a date. A column for each would hide the mistake."""
    like_numbers = sum(not is_word(name) for name in found.names)
    varied = len(found.names) > limits.CLASSES or len(found.names) == len(found.codes)
    return varied and 2 * like_numbers > len(found.names)


def _zeros_and_ones(
    columns: Sequence[TableColumn], column: TableColumn, found: Categories
) -> NDArray[np.float64]:
    """A column for each value but the first, which the others and the bias already tell."""
    if len(found.names) < 2:
        same = f"{quote(column.name)} is {quote(found.names[0])} in every row"
        raise mistake(columns, f"{same}, so nothing can be learned from it", "x")
    return np.equal.outer(found.codes, np.arange(1, len(found.names))).astype(np.float64)


def _coding_note(column: TableColumn, found: Categories) -> str:
    name, (first, *others) = quote(column.name), found.names
    if len(others) == 1:
        return f"{name} is text, so {quote(first)} is 0 and {quote(others[0])} is 1."
    return f"{name} is text, so it is {len(others)} columns of 0 or 1, all 0 for {quote(first)}."


def _differ_only_in_capitals(names: list[str]) -> bool:
    return len({name.casefold() for name in names}) < len(names)
