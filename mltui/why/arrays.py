"""Arrays that remember what is done to them.

Every number that a step works out gets a serial number, its id. A recorded array is its values
and an array of their ids. Arithmetic makes new ids, and writes an operation in the ledger.
Indexing, reshaping and joining make nothing new: they do to the ids what they do to the values.

Anything else gives numpy's bare answer, which counts as a constant from then on.

While source is being watched, each Python call is slow, so the common paths here make few.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from operator import attrgetter, methodcaller
from typing import Any, Literal

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from mltui.why.expressions import FORMS
from mltui.why.source import unwatched

# Functions that only move numbers about, and which of their arguments hold the numbers.
_MOVING_THE_FIRST = """
    atleast_2d broadcast_to column_stack concatenate copy expand_dims flip hstack moveaxis ravel
    repeat reshape resize roll split squeeze stack swapaxes take take_along_axis tile transpose
    vstack
"""
MOVING = {"append": (0, 1), "where": (1, 2), **dict.fromkeys(_MOVING_THE_FIRST.split(), (0,))}
MOVING_METHODS = {
    "copy", "flatten", "ravel", "repeat", "reshape", "squeeze", "swapaxes", "take", "transpose",
}  # fmt: skip
LONGEST_SUM, BLOCK = 2000, 500  # a longer sum is explained as subtotals of so many terms
SPECK = 1e-14  # as a share of the largest number beside it, this is only rounding error
FEW_IDS, MANY_IDS = 2**16, 2**21  # enough for a small machine, and for most large ones
NO_EFFECT = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1, "power": 1}  # on the right

Provenance = Literal["constant", "input", "worked"]


@dataclass(eq=False)
class Computation:
    """How the numbers from id `first` onwards were made.

    Each is `combine` of one entry from each operand. If there is a `gather`, the operands have one
    more axis, along which those results are gathered: a product of matrices is multiply, then add.
    """

    first: int
    values: np.ndarray
    kind: Provenance
    combine: str = ""
    gather: str = ""
    operands: Sequence[np.ndarray] = ()  # ids, which broadcast against each other
    origins: frozenset[Computation] = frozenset()  # the operations that made the operands

    @property
    def terms(self) -> int:
        """How many terms are gathered into each result."""
        return int(self.operands[0].shape[-1]) if self.gather else 1

    def operands_of(self, places: Any) -> list[Any]:
        """The ids that went into the results at these flat places."""
        shape = self.values.shape
        index = np.unravel_index(places, shape) if shape else ()
        return [ids[index] for ids in self._broadcast]

    @cached_property
    def _broadcast(self) -> list[np.ndarray]:
        terms = (self.terms,) if self.gather else ()
        return [np.broadcast_to(ids, self.values.shape + terms) for ids in self.operands]

    def holds(self, ids: np.ndarray) -> np.ndarray:
        return (ids >= self.first) & (ids < self.first + self.values.size)


class Ledger:
    """The operations of one step, in order."""

    def __init__(self) -> None:
        self.operations: list[Computation] = []
        self.size = 0  # how many numbers there are, which is also the next id
        self._firsts: list[int] = []
        self._known: dict[int, tuple[Any, Recorded]] = {}
        self._counting = _counting(FEW_IDS)

    def write(self, value: Any, kind: Provenance, *how: Any) -> Recorded:
        """Enter new numbers. `how` is the rest of their `Computation`."""
        values, first = np.asarray(value), self.size
        operation = Computation(first, values, kind, *how)
        self.operations.append(operation)
        self._firsts.append(first)
        self.size += values.size
        while self.size > len(self._counting):
            self._counting = _counting(max(2 * len(self._counting), MANY_IDS))
        ids = self._counting[first : self.size].reshape(values.shape)
        return Recorded(self, value, ids, frozenset([operation]))

    def whole(self, operation: Computation) -> Recorded:
        values = operation.values
        ids = self._counting[operation.first :][: values.size].reshape(values.shape)
        return Recorded(self, values, ids, frozenset([operation]))

    def operation_of(self, id: int) -> Computation:
        return self.operations[bisect_right(self._firsts, id) - 1]

    def value_of(self, id: int) -> float:
        operation = self.operation_of(id)
        return float(operation.values.item(id - operation.first))

    def remember(self, plain: Any, recorded: Recorded) -> Any:
        """Python insists that float() gives a real float. That very object is known again later."""
        self._known[id(plain)] = plain, recorded
        return plain

    def recognised(self, thing: Any) -> Any:
        """The recorded form of a thing if it has one, and otherwise the thing."""
        return self._known[id(thing)][1] if id(thing) in self._known else thing

    def recorded(self, thing: Any) -> Recorded:
        """Anything as a recorded array. What has no history is a constant."""
        if isinstance(thing, Recorded):
            return thing
        if id(thing) in self._known:
            return self._known[id(thing)][1]
        if isinstance(thing, list | tuple) and thing:
            return self.moved(np.array, [thing], [0])
        return self.write(thing, "constant")

    def moved(
        self, move: Callable[..., Any], args: Sequence[Any], holders: Sequence[int], **options: Any
    ) -> Any:
        """The result of a function that only moves numbers, whose ids move in the same way."""
        for_values, for_ids = list(bare(args)), list(bare(args))
        origins: set[Computation] = set()
        for place in holders:
            several = isinstance(args[place], list | tuple)
            parts = [self.recorded(part) for part in (args[place] if several else [args[place]])]
            for_ids[place] = [part.ids for part in parts] if several else parts[0].ids
            origins.update(*(part.origins for part in parts))
        value = move(*for_values, **options)
        options.pop("dtype", None)
        ids = move(*for_ids, **options)
        if isinstance(value, list):
            return [
                Recorded(self, *pair, frozenset(origins)) for pair in zip(value, ids, strict=True)
            ]
        return Recorded(self, value, np.asarray(ids), frozenset(origins))

    def corrected(self, array: Recorded, value: np.ndarray) -> Recorded:
        """The same numbers with truer values, so that terms which cancel are seen to make 0."""
        for id, truer in zip(array.ids.ravel().tolist(), value.ravel(), strict=True):
            if truer != self.value_of(id):
                operation = self.operation_of(id)
                operation.values = operation.values.copy()
                operation.values.flat[id - operation.first] = truer
        return Recorded(self, value, array.ids, array.origins)

    def combined(self, name: str, value: Any, inputs: Sequence[Any]) -> Recorded:
        """The result of arithmetic on each entry, such as a + b or tanh(a)."""
        left, right = inputs[0], inputs[-1]
        if not isinstance(left, Recorded):
            left = self.recorded(left)
        if not isinstance(right, Recorded):
            idle = name in NO_EFFECT and id(right) not in self._known
            if idle and left.shape == np.shape(value) != () and np.all(right == NO_EFFECT[name]):
                return Recorded(self, value, left.ids, left.origins)  # x·1 is still x
            right = self.recorded(right)
        operands = (left.ids, right.ids)[: len(inputs)]
        return self.write(value, "worked", name, "", operands, left.origins | right.origins)

    def product(self, value: Any, left: Any, right: Any) -> Recorded:
        """left @ right. Each entry is a row of one times a column of the other, added up."""
        left, right = self.recorded(left), self.recorded(right)
        if right.ndim > 1:
            right = right.mT
            if left.ndim > 1:
                left, right = left[..., :, None, :], right[..., None, :, :]
        return self.gathered("add", value, [left, right])

    def gathered(self, name: str, value: Any, factors: Sequence[Recorded]) -> Recorded:
        """The sum, largest or smallest along the last axis, of one array or a product of two."""
        if name == "add" and factors[0].ids.shape[-1] > LONGEST_SUM:
            blocks = [_in_blocks(each) for each in factors]
            subtotals = np.vecdot(*bare(blocks)) if blocks[1:] else blocks[0].value.sum(axis=-1)
            factors = [self.gathered(name, subtotals, blocks)]
        combine, origins = (
            "multiply" if factors[1:] else "",
            factors[0].origins | factors[-1].origins,
        )
        return self.write(value, "worked", combine, name, [each.ids for each in factors], origins)


def _in_blocks(array: Recorded) -> Any:
    """The last axis cut into blocks of one length, with zeros to fill the last."""
    *outer, terms = array.shape
    padded = np.concatenate([array, np.zeros((*outer, -terms % BLOCK))], axis=-1)
    return padded.reshape(*outer, -1, BLOCK)


def _clears_specks(chosen: Any, new: Any = None, old: Any = None) -> bool:
    """Whether `np.where` with these would do no more than put 0 in place of rounding error."""
    if not (type(new) is float and new == 0 and np.shape(chosen) == np.shape(old) != ()):
        return False
    return bool(chosen.any() and abs(old[chosen]).max() < SPECK * abs(old).max())


@cache
def _counting(size: int) -> np.ndarray:
    """0, 1, 2 and so on. New ids are a slice of this, which costs neither time nor memory."""
    return np.arange(size, dtype=np.int32)


def bare(thing: Any) -> Any:
    """A thing with plain values in place of any recorded ones."""
    if isinstance(thing, Recorded):
        return thing.value
    if type(thing) in (list, tuple):
        return type(thing)([each.value if type(each) is Recorded else bare(each) for each in thing])
    return thing


class Recorded(NDArrayOperatorsMixin):
    """An array, or a single number, that numpy and Python's operators take as they would any."""

    __slots__ = ("ids", "ledger", "ndim", "origins", "shape", "value")
    __hash__ = object.__hash__  # so that no cache can mistake it for a plain number

    def __init__(
        self, ledger: Ledger, value: Any, ids: np.ndarray, origins: frozenset[Computation]
    ) -> None:
        self.ledger, self.value, self.ids, self.origins = ledger, value, ids, origins
        self.shape, self.ndim = ids.shape, ids.ndim

    # Arithmetic

    @unwatched
    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        options.pop("out", None)  # a += b makes a new array, which then takes the name a
        values = bare(inputs)
        value = getattr(ufunc, method)(*values, **options)
        if {type(values[0]), type(values[-1])} <= {float, int}:
            value = value.item()  # a Python float leaves single precision single
        if ufunc is np.matmul:
            return self.ledger.product(value, *inputs)
        if ufunc is np.bitwise_and:  # of truths, which count as 1 and 0
            return self.ledger.combined("multiply", value, inputs)
        if ufunc is np.invert:
            return self.ledger.combined("subtract", value, [1, self])
        if method == "__call__" and ufunc.__name__ in FORMS:
            return self.ledger.combined(ufunc.__name__, value, inputs)
        return value

    def _gathered(self, how: str, value: Any, axis: Any) -> Recorded:
        axes = range(self.ndim) if axis is None else np.atleast_1d(axis).tolist()
        last, shape = range(-len(axes), 0), (*np.shape(value), -1)
        terms = self._rearranged(lambda array: np.moveaxis(array, axes, last).reshape(shape))
        return self.ledger.gathered(how, value, [terms])

    def sum(self, axis: Any = None, **options: Any) -> Recorded:
        return self._gathered("add", np.sum(self.value, axis, **options), axis)

    def max(self, axis: Any = None, **options: Any) -> Recorded:
        return self._gathered("maximum", np.max(self.value, axis, **options), axis)

    def min(self, axis: Any = None, **options: Any) -> Recorded:
        return self._gathered("minimum", np.min(self.value, axis, **options), axis)

    def mean(self, axis: Any = None, **options: Any) -> Any:
        total = self.sum(axis, **options)
        return total / (self.size // total.size)

    def dot(self, other: Any) -> Any:
        return self @ other

    def argmax(self, axis: int | None = None) -> Any:
        places = np.argmax(self.value, axis)
        return Winners.among(self, places) if axis in (-1, self.ndim - 1) else places

    def __floor__(self) -> Recorded:
        return self.ledger.combined("floor", math.floor(self.value), [self])

    # Moving numbers about

    @unwatched
    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        name = function.__name__
        if name == "where" and _clears_specks(*bare(args)):
            return self.ledger.corrected(args[2], function(*bare(args)))
        if name in MOVING and len(args) > max(MOVING[name]):
            return self.ledger.moved(function, args, MOVING[name], **options)
        if name in ("sum", "max", "min", "mean", "dot"):
            return getattr(self.ledger.recorded(args[0]), name)(*args[1:], **options)
        if name == "clip":
            return np.minimum(np.maximum(args[0], args[1]), args[2])
        if name == "outer":
            return self.ledger.recorded(args[0])[:, None] * args[1]
        value = function(*bare(args), **{key: bare(each) for key, each in options.items()})
        if name in ("eye", "zeros", "zeros_like", "empty_like"):  # it is about to be filled in
            return self.ledger.recorded(value)
        return value

    def _rearranged(self, move: Callable[[Any], Any]) -> Recorded:
        value = move(np.asarray(self.value))
        return Recorded(self.ledger, value, np.asarray(move(self.ids)), self.origins)

    def _method(self, name: str, *args: Any, **options: Any) -> Recorded:
        return self._rearranged(methodcaller(name, *bare(args), **options))

    def __getitem__(self, index: Any) -> Recorded:
        index = bare(index) if isinstance(index, Recorded | list) else index
        value, ids = np.asarray(self.value)[index], np.asarray(self.ids[index])
        return Recorded(self.ledger, value, ids, self.origins)

    def __setitem__(self, index: Any, new: Any) -> None:
        new, index = self.ledger.recorded(new), bare(index)
        self.value, self.ids = self.value.copy(), self.ids.copy()  # the ledger keeps the old ones
        self.value[index], self.ids[index] = new.value, new.ids
        self.origins |= new.origins

    def __getattr__(self, name: str) -> Any:
        if name in ("T", "mT"):
            return self._rearranged(attrgetter(name))
        if name in MOVING_METHODS:
            return partial(self._method, name)
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(np.asarray(self.value), name)

    def __iter__(self) -> Iterator[Recorded]:
        return map(self.__getitem__, range(len(self.ids)))

    def __len__(self) -> int:
        return len(self.ids)

    # Changing type

    def astype(self, dtype: Any, **options: Any) -> Any:
        value = np.asarray(self.value).astype(dtype, **options)
        if value.dtype.kind != "f":
            return value
        return Recorded(self.ledger, value, self.ids, self.origins)

    def item(self) -> Recorded:
        value = np.asarray(self.value).item()
        return Recorded(self.ledger, value, self.ids.reshape(()), self.origins)

    def tolist(self) -> Any:
        return [each.tolist() for each in self] if self.ndim else self.item()

    def __float__(self) -> float:
        fresh = float(np.float64(self.value))  # an object that nothing else shares
        return float(self.ledger.remember(fresh, self.item()))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self.value, dtype)

    def tobytes(self) -> bytes:
        return bytes(self.ledger.remember(self.value.tobytes(), self))

    def __bool__(self) -> bool:
        stands_for_a_tuple = self.ndim and self.dtype != bool  # as in `if self.ask:`
        return bool(len(self) if stands_for_a_tuple else self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.value, digits)

    def __format__(self, form: str) -> str:
        return format(self.value, form)


class Numpy:
    """numpy, but for the few functions of its own that would drop a recorded array's history."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)

    def _has_history(self, thing: Any) -> bool:
        if isinstance(thing, list | tuple):
            return any(map(self._has_history, thing))
        return isinstance(self._ledger.recognised(thing), Recorded)

    @unwatched
    def array(self, thing: Any, dtype: Any = None) -> Any:
        if self._has_history(thing):
            return self._ledger.moved(np.array, [thing], [0], dtype=dtype)
        return np.array(thing, dtype)

    def asarray(self, thing: Any, dtype: Any = None) -> Any:
        return self.array(thing, dtype) if self._has_history(thing) else np.asarray(thing, dtype)

    def frombuffer(self, data: bytes, dtype: Any) -> Any:
        known = self._has_history(data)
        return self._ledger.recognised(data) if known else np.frombuffer(data, dtype)


class Winners(np.ndarray):
    """The place of the largest score in each row. Comparing it with the answers is recorded."""

    scores: Any = None

    @classmethod
    def among(cls, scores: Recorded, places: Any) -> Any:
        if scores.ndim == 1:
            return places
        winners = places.view(cls)
        winners.scores = scores
        return winners

    def __eq__(self, answers: Any) -> Any:
        hits, scores = np.asarray(self) == bare(answers), self.scores
        if scores is None:
            return hits
        chosen = np.broadcast_to(bare(answers), self.shape)[..., None].astype(int)
        chosen = chosen.clip(0, scores.shape[-1] - 1)  # an answer that is no class is not counted
        own = np.take_along_axis(scores, chosen, -1)[..., 0]
        rival = np.where(np.arange(scores.shape[-1]) == chosen, -np.inf, scores).max(axis=-1)
        return np.where(hits, own >= rival, own > rival)  # a tie goes the way that argmax sent it
