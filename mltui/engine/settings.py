"""The numbers, choices and switches among a machine's parameters. Each can be nudged."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from mltui.engine.changes import pinned
from mltui.engine.setups import Setup
from mltui.machines.params import Choice, Kind, Number, Param, Switch, Vector
from mltui.text import number

MOST_ENTRIES = 8  # of a vector
MOST_IN_ROWS = 12  # of a parameter that has several rows

Indices = tuple[int, ...]  # the indices that lead to one number in a list, or in a list of lists


class Setting(NamedTuple):
    param: Param
    whole: Any  # the parameter's value, of which this may be one entry
    path: Indices = ()
    held: Mapping[str, Any] = {}  # other values that must stay as they are when this one moves

    @property
    def kind(self) -> Kind:
        return self.param.kind.entry or self.param.kind

    @property
    def value(self) -> Any:
        return _entry(self.whole, self.path)

    @property
    def options(self) -> tuple[Any, ...]:
        """The values of a choice or a switch. A number has none."""
        if isinstance(self.kind, Choice):
            return self.kind.options
        return (False, True) if isinstance(self.kind, Switch) else ()

    @property
    def _own_name(self) -> str:
        """The name that an entry was given, as in a=2."""
        first = _entry(self.whole, self.path[:-1])[0] if self.path else None
        return first if isinstance(first, str) else ""

    @property
    def _indices(self) -> str:
        if self._own_name:
            return f"[{self._own_name}]"
        return "".join(f"[{index + 1}]" for index in self.path)

    @property
    def name(self) -> str:
        """Such as "eta", "query[1]" or "keys[2][1]"."""
        return self.param.name + self._indices

    @property
    def symbol(self) -> str:
        alone = len(self.path) == 1 and len(self.whole) == 1
        indices = "" if alone else self._indices.replace("][", ",")  # as the working writes them
        return self._own_name or self.param.symbol + indices

    def is_called(self, name: str) -> bool:
        """An entry also goes by the name of the vector that it is in."""
        return self.name == name or self.name.startswith(f"{name}[")

    def written(self, value: Any) -> str:
        return self.kind.write(value) if self.options else number(value, 6)

    def __str__(self) -> str:
        return f"{self.symbol} {self.written(self.value)}"

    def set_to(self, value: Any) -> dict[str, Any]:
        """The new values for the parameters, with this setting at this value."""
        return {**self.held, self.param.name: _replaced(self.whole, self.path, value)}

    def nudged(self, direction: int, notch: float | None = None) -> dict[str, Any]:
        """The new values for the parameters, with this setting one notch up (1) or down (-1)."""
        kind, value = self.kind, self.value
        if not isinstance(kind, Number):
            place = self.options.index(value) + direction
            return self.set_to(self.options[min(max(place, 0), len(self.options) - 1)])
        if notch is None:
            return self.set_to(kind.nudge(value, direction))
        moved = round(float(f"{value + direction * notch:.12g}") / notch, 9) * notch
        return self.set_to(min(max(float(f"{moved:.12g}"), kind.least), kind.most))


def _entry(value: Any, path: Indices) -> Any:
    return _entry(value[path[0]], path[1:]) if path else value


def _replaced(whole: Any, path: Indices, value: Any) -> Any:
    if not path:
        return value
    entries = list(whole)
    entries[path[0]] = _replaced(entries[path[0]], path[1:], value)
    return entries


def _paths(value: Any, path: Indices = ()) -> Iterator[Indices]:
    if isinstance(value, list | tuple):
        for index, each in enumerate(value):
            yield from _paths(each, (*path, index))
    elif not isinstance(value, str):
        yield path


def settings_of(setup: Setup) -> list[Setting]:
    """Numbers and vectors come first, then other lists of numbers, then choices and switches."""
    numbers: list[Setting] = []
    lists: list[Setting] = []
    choices: list[Setting] = []
    chosen, unused = pinned(setup.algorithm), setup.algorithm.unused()
    for name, value in setup.values_in_use.items():
        param, held = setup.params[name], chosen if name in chosen else {}
        if value is None or name in unused:
            continue
        if isinstance(param.kind, Number):
            numbers.append(Setting(param, value, held=held))
        elif isinstance(param.kind, Choice | Switch):
            choices.append(Setting(param, value, held=held))
        elif isinstance(param.kind, Vector):
            numbers += [Setting(param, value, p) for p in islice(_paths(value), MOST_ENTRIES)]
        elif param.kind.entry:
            lists += [Setting(param, value, p) for p in islice(_paths(value), MOST_IN_ROWS)]
    # A machine of rules has no use for sliders, though it has a choice of how to read its input.
    return numbers + lists + choices if numbers or lists else []
