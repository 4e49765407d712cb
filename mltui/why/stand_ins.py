"""Copies of an algorithm and of a state, with recorded arrays in place of their numbers.

The originals are never touched, so the run itself goes on with bare numpy.
"""

import copy
import dataclasses
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from mltui.machines.algorithm import Algorithm, Given
from mltui.machines.params import Vector, Vectors, params_of
from mltui.why.arrays import Ledger, Recorded

StatePath: TypeAlias = tuple[str | int, ...]  # the way to a part of a state: ("carried", "move")
LONGEST_LIST = 200  # a longer one is a text or a table, and is not searched for numbers


def is_numeric(thing: Any) -> bool:
    """Whole numbers count and choose things, and so are not followed."""
    if isinstance(thing, np.ndarray):
        return thing.dtype.kind == "f"
    return isinstance(thing, float | np.floating | Recorded)


def parts_of(thing: Any) -> dict[Any, Any]:
    """What a container holds, by name or place. Anything else has no parts."""
    if type(thing) is dict:
        return thing if len(thing) <= LONGEST_LIST else {}
    if hasattr(type(thing), "_fields"):
        return dict(zip(thing._fields, thing, strict=True))
    if type(thing) in (list, tuple):
        return dict(enumerate(thing)) if len(thing) <= LONGEST_LIST else {}
    ours = type(thing).__module__.startswith("mltui.") or dataclasses.is_dataclass(thing)
    return (
        getattr(thing, "__dict__", {}) if ours and not isinstance(thing, str | type | dict) else {}
    )


def rebuilt(thing: Any, parts: dict[Any, Any]) -> Any:
    """A copy of a container with these parts in place of its own."""
    if isinstance(thing, dict):
        return parts
    if hasattr(type(thing), "_fields"):
        return type(thing)(**parts)
    if isinstance(thing, list | tuple):
        return type(thing)(parts.values())
    other = copy.copy(thing)
    vars(other).clear()
    vars(other).update(parts)
    return other


def numbers_in(thing: Any, path: StatePath = ()) -> Iterator[tuple[StatePath, Any]]:
    if is_numeric(thing):
        yield path, thing
    else:
        for key, part in parts_of(thing).items():
            yield from numbers_in(part, (*path, key))


def state_with(state: Any, swap: Callable[[StatePath, Any], Any], path: StatePath = ()) -> Any:
    """A copy of a state, with each of its numbers and arrays swapped."""
    if is_numeric(state):
        return swap(path, state)
    parts = {key: state_with(part, swap, (*path, key)) for key, part in parts_of(state).items()}
    return rebuilt(state, parts) if parts else state


@contextmanager
def numpy_replaced(replacement: Any, algorithm: type) -> Iterator[None]:
    """Within this, the name `np` in the source of the algorithms means the replacement."""
    users = [
        vars(module)
        for name, module in list(sys.modules.items())
        if (name.startswith(("mltui.machines.", "mltui.maths.")) or name == algorithm.__module__)
        and vars(module).get("np") is np
    ]
    for names in users:
        names["np"] = replacement
    try:
        yield
    finally:
        for names in users:
            names["np"] = np


def stand_in(algorithm: Algorithm[Any], ledger: Ledger) -> tuple[Any, list[tuple[Given, Recorded]]]:
    """A copy of the algorithm whose settings and data are recorded, and a list of those."""
    settings, data = _settings(algorithm), algorithm.givens()
    by_name = {name: ledger.write(given.value, "input") for name, given in settings.items()}
    by_identity = {id(given.value): ledger.write(given.value, "input") for given in data}
    copies: dict[int, Any] = dict(by_identity)

    def swapped(thing: Any, key: Any = None) -> Any:
        if key in by_name and isinstance(thing, float) and thing == settings[key].value:
            return by_name[key]  # a setting that was handed on, as η is to the optimiser
        if id(thing) not in copies:
            copies[id(thing)] = thing  # in case it holds itself
            if parts := parts_of(thing):
                kept = (key for key in parts if not _worked_out(thing, key, by_identity))
                copies[id(thing)] = rebuilt(thing, {key: swapped(parts[key], key) for key in kept})
        return copies[id(thing)]

    other = swapped(algorithm)
    vars(other).update({n: by_name[n] for n in by_name if getattr(algorithm, n) is not None})
    givens = [(settings[name], by_name[name]) for name in settings]
    return other, givens + [(given, by_identity[id(given.value)]) for given in data]


def _settings(algorithm: Algorithm[Any]) -> dict[str, Given]:
    chosen, settings = algorithm.chosen(), {}
    for name, param in params_of(type(algorithm)).items():
        value = getattr(algorithm, name)
        value = chosen.get(name) if value is None else value
        if isinstance(param.kind, Vector | Vectors) and value:
            is_ragged = len({np.shape(each) for each in value}) > 1
            value = value if is_ragged else np.array(value)
        if is_numeric(value):
            symbol = name if param.symbol == param.flag else param.symbol
            meaning = f"{param.help.partition(';')[0]} (a setting)"
            settings[name] = Given(symbol, value, meaning, live=param.role == "live")
    return settings


def _worked_out(owner: Any, key: Any, givens: dict[int, Recorded]) -> bool:
    """Whether this is arithmetic that was cached. The copy does it again, for the record."""
    if not isinstance(getattr(type(owner), str(key), None), cached_property):
        return False
    value = vars(owner)[key]
    parts = [value, *value] if isinstance(value, tuple) else [value]
    if any(id(part) in givens for part in parts):
        return False
    return any(isinstance(part, float) for part in parts) or _holds_array(value)


def _holds_array(thing: Any) -> bool:
    if isinstance(thing, dict | list | tuple):
        return any(map(_holds_array, parts_of(thing).values()))
    return isinstance(thing, np.ndarray) and is_numeric(thing)
