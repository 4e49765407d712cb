"""Which numbers the working shows.

Most of its results are named values of the step. For the rest, the code that writes the working is
recorded too. Whatever that works out afresh and the step already has is a twin, and leads there.
"""

import contextlib
import re
from collections.abc import Iterator
from itertools import chain, takewhile

import numpy as np

from mltui.errors import InputError
from mltui.machines.training import Learner
from mltui.machines.working import Equation, Line
from mltui.why.labels import Label, key_of
from mltui.why.listing import SAME
from mltui.why.names import Names
from mltui.why.past import WORKING, Figure

LINKED = 1e-3  # where the working names its number, it may also have used another precision
MOST_ENTRIES = 40  # more than a line has room for
LARGEST_TWIN = 2000  # entries


Entry = tuple[str, Figure]  # a number, and the name that opens it


def names_in(names: Names, working: list[Line]) -> list[list[list[str]]]:
    """For each part of each line, a name for each entry of its result. Words have none."""
    found = [[_in_the_step(names, part) for part in line.parts] for line in working]
    if any(None in line for line in found):
        found = _with_the_rest(names, found)
    return [[[name for name, _ in part or []] for part in line] for line in found]


def _with_the_rest(
    names: Names, found: list[list[list[Entry] | None]]
) -> list[list[list[Entry] | None]]:
    """Record the working itself, for the results that were not found in the step."""
    past = names.past
    record, names.knows_working = past.record(WORKING), True
    for label in record.labels.commented:
        past.twins.update(_twins_of(names, label))
    lines = [list(zip(*pair, strict=True)) for pair in zip(record.result, found, strict=True)]
    for ids, entries in chain(*lines):
        past.twins.update(zip(ids.flat, (number for _, number in entries or []), strict=False))

    def own(ids: np.ndarray) -> list[Entry]:
        numbers = (past.meant(Figure(WORKING, id)) for id in ids.flat[:MOST_ENTRIES].tolist())
        return [(names.name_of(each), each) for each in takewhile(past.found, numbers)]

    return [[own(ids) if entries is None else entries for ids, entries in line] for line in lines]


def _in_the_step(names: Names, part: Equation | str) -> list[Entry] | None:
    """The named values that a result is, or None if the step has none by its name."""
    if isinstance(part, str) or _is_about_counts(part):
        return []
    shown = np.ravel(part.result)[:MOST_ENTRIES].astype(float)
    if not np.isfinite(shown).all():
        return []
    for name in _likely_names(names, part):
        for entries in _called(names, name):
            values = np.array([names.past.value_of(number) for _, number in entries])
            if values.shape != shown.shape:
                continue
            if name != part.name and np.allclose(values, shown, LINKED, LINKED**2):
                return entries
            if _same(values, shown).all():
                return entries
    return None


def _is_about_counts(equation: Equation) -> bool:
    """Such as ln(23). Whole numbers are not followed, so the line already says all there is."""
    numbers = equation.working.numbers if equation.working else ()
    return {type(each) for each in numbers} == {int}


def _likely_names(names: Names, equation: Equation) -> Iterator[str]:
    if equation.why:
        yield equation.why
    if equation.weight is not None and isinstance(names.past.algorithm, Learner):
        record = names.past.record(names.step)
        weight = names.name_of(Figure(names.step, record.weight_at(equation.weight)))
        weight = weight.partition("@")[0]
        yield from (f"{equation.name}_{weight}", weight)
    if equation.name:
        yield equation.name


def _called(names: Names, name: str) -> Iterator[list[Entry]]:
    """The first entries of all that has this name, in the step and then among the readings."""
    past, key = names.past, key_of(name).partition("[")[0]
    index = tuple(int(each) - 1 for each in re.findall(r"\d+(?=[,\]])", name))
    for step, label in names.labels(past.in_the_step, key):
        ids = label.array.ids
        with contextlib.suppress(IndexError):
            chosen = (ids if len(index) == ids.ndim else ids.squeeze())[index]
            numbers = [past.meant(Figure(step, id)) for id in chosen.flat[:MOST_ENTRIES].tolist()]
            yield [(names.name_of(each), each) for each in numbers]
    if key in past.readings:
        with contextlib.suppress(InputError):
            written, found = names.find(name)
            yield found if isinstance(found, list) else [(written, found)]


def _twins_of(names: Names, label: Label) -> Iterator[tuple[int, Figure]]:
    """A variable's numbers in the step, where the same line or name has the same values."""
    past, own = names.past, label.array.ids.ravel().tolist()
    for step, other in names.labels(past.in_the_step) if len(own) <= LARGEST_TWIN else ():
        alike = other.name == label.name or (other.code == label.code and not other.minor)
        if alike and other.array.ids.size % len(own) == 0:
            rows = np.reshape(other.array.value, (-1, len(own)))
            equal = _same(rows, np.ravel(label.array.value)).all(axis=1)
            candidates = other.array.ids.reshape(rows.shape)[equal][:MOST_ENTRIES].tolist()
            if len(candidates) > 1:  # two examples can give the same values
                behind = past.record(WORKING).rows_behind(own[0])
                candidates.sort(key=lambda ids: past.record(step).rows_behind(ids[0]) != behind)
            if candidates:
                return zip(own, (Figure(step, id) for id in candidates[0]), strict=True)
    return iter(())


@np.errstate(all="ignore")
def _same(values: np.ndarray, shown: np.ndarray) -> np.ndarray:
    return abs(values - shown) <= SAME * abs(shown)
