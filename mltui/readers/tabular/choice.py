"""Which columns are x and which is y: those that the user names, or else the usual ones."""

import shlex
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.tabular.categories import can_be_class
from mltui.readers.tabular.columns import TableColumn
from mltui.readers.tabular.indexes import count_distinct
from mltui.readers.text import quote, shorten
from mltui.text import listing

CLASS_NAMES = ("label", "class", "target")
ROWS_TO_A_CLASS = 5


class ColumnChoice(NamedTuple):
    features: list[TableColumn]
    target: TableColumn
    notes: tuple[str, ...] = ()  # what was decided for the user, and how to decide otherwise
    warnings: tuple[str, ...] = ()


def choose(
    columns: Sequence[TableColumn], x: str | None, y: str | None, classes: bool
) -> ColumnChoice:
    """The features and the target. With `classes`, the target need not be numbers."""
    features = columns_named(columns, x or "", "x")
    targets = columns_named(columns, y or "", "y")
    if len(targets) > 1:
        raise mistake(columns, "y is one column, not several", "y")
    if targets and targets[0] in features:
        raise mistake(columns, f"{quote(targets[0].name)} cannot be both x and y", "x")
    others = [column for column in columns if column not in features and column not in targets]
    free = [column for column in others if not column.index]

    # An unnamed count of the rows is an index, if the table can do without it.
    spare = [column for column in free if not column.counts_rows]
    if _are_enough(spare, not features, not targets, classes):
        free = spare

    notes: tuple[str, ...] = ()
    if targets:
        target = targets[0]
    elif classes:
        target, notes = _usual_class(columns, free)
    else:
        target = _of_numbers(columns, free, "y")[-1]
    if features:
        choice = ColumnChoice(features, target, notes)
        # A last column that was passed over for its typos may have been meant as y.
        return choice if targets else choice._replace(warnings=_passed_over(free, target))
    features = _of_numbers(columns, [column for column in free if column is not target], "x")
    unused = [column for column in others if column is not target and column not in features]
    notes += _index_notes([column for column in unused if column not in free])
    notes += _text_notes([column for column in unused if column in free], features)
    return ColumnChoice(features, target, notes, _passed_over(free, target))


def mistake(columns: Sequence[TableColumn], message: str, param: str) -> InputError:
    return InputError(f"{message}; the columns are {_names(columns)}", param)


def _names(columns: Sequence[TableColumn], most: int = 20) -> str:
    return listing([column.name for column in columns], most)


def _are_enough(free: list[TableColumn], need_x: bool, need_y: bool, classes: bool) -> bool:
    """Whether these columns can supply what the user has not chosen."""
    wanted = 0
    if need_x:
        wanted += 1
    if need_y and not (classes and any(not c.numeric and c.text.strip() for c in free)):
        wanted += 1
    return sum(column.numeric for column in free) >= wanted


def _of_numbers(
    columns: Sequence[TableColumn], free: list[TableColumn], param: str
) -> list[TableColumn]:
    if numeric := [column for column in free if column.numeric]:
        return numeric
    message = f"no column of numbers is left for {param}"
    if free:
        message += f" ({free[-1].fault})"
    if indexes := [column for column in columns if column.index]:
        message += f"; {quote(indexes[0].name)} is an index, used only if --{param} names it"
    elif free and param == "x":
        message += "; a text column is used only if --x names it"
    raise mistake(columns, message, param)


def _usual_class(
    columns: Sequence[TableColumn], free: list[TableColumn]
) -> tuple[TableColumn, tuple[str, ...]]:
    """The column that holds the class, and a note if that is not plain from its name or place."""
    filled = [column for column in free if column.text.strip()]
    if not filled:
        raise mistake(columns, "no column is left for y", "y")
    last = filled[-1]
    named = [column for column in filled if _loosely(column.name) in CLASS_NAMES]
    if last in named:
        return last, ()
    if not named and can_be_class(last):
        return last, _rival_notes(last, filled[:-1])
    candidates = named or [column for column in filled if can_be_class(column)]
    if len(candidates) > 1:
        raise InputError(f"any of {_names(candidates)} could be the class; say which with --y", "y")
    if not candidates:
        return last, ()  # counting its classes will refuse it
    if named:
        return named[0], ()
    only = f"the only column with 2 to {limits.CLASSES} values"
    return candidates[0], (f"The class is {quote(candidates[0].name)}, {only}.",)


def _rival_notes(last: TableColumn, others: list[TableColumn]) -> tuple[str, ...]:
    if not (rivals := [column for column in others if _looks_like_class(column)]):
        return ()
    rivals.sort(key=lambda column: column.numeric)  # words are the likelier class
    taken = f"The class is {quote(last.name)}, the last column."
    return (f"{taken} It could also be {_names(rivals, 5)}: --y chooses.",)


def _looks_like_class(column: TableColumn) -> bool:
    """In a short table any column has few values, so numbers must also be whole, and recur."""
    if not can_be_class(column):
        return False
    if not column.numeric or column.values is None:
        return True
    values = column.values[~np.isnan(column.values)]
    return not (values % 1).any() and len(values) >= ROWS_TO_A_CLASS * count_distinct(values)


def _passed_over(free: list[TableColumn], target: TableColumn) -> tuple[str, ...]:
    return tuple(c.warning for c in free if c.warning and not c.numeric and c is not target)


def _index_notes(indexes: list[TableColumn]) -> tuple[str, ...]:
    if not indexes:
        return ()
    return (f"Left out as an index of the rows: {_names(indexes)}. --x can name it.",)


def _text_notes(unused: list[TableColumn], features: list[TableColumn]) -> tuple[str, ...]:
    notes = []
    if texts := [column for column in unused if column.text.strip()]:
        example = next((column for column in texts if can_be_class(column)), texts[0])
        chosen = ",".join(column.name for column in (*features, example))
        if len(chosen) <= 40:
            advice = f"To bring one in: --x {shlex.quote(shorten(chosen))}"
        else:
            advice = "To bring one in, list it with the others in --x."
        notes.append(f"Left out as text: {_names(texts, 50)}. {advice}")
    if empty := [column for column in unused if not column.text.strip()]:
        notes.append(f"Left out as empty: {_names(empty)}.")
    return tuple(notes)


def columns_named(columns: Sequence[TableColumn], choice: str, param: str) -> list[TableColumn]:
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
