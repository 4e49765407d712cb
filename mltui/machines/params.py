"""Parameters, declared once as an algorithm's fields.

A declaration gives the command-line flag, its help, the field in the edit form and the nudge.
Each kind of parameter reads a value from text or from Python, and writes it back as text.
"""

from __future__ import annotations

import dataclasses
import inspect
import math
import os
import re
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from mltui.errors import InputError
from mltui.machines.typed import typed_number
from mltui.readers import limits
from mltui.text import clip, count, exact

T = TypeVar("T")
LARGEST = 1e100  # leaves room to square a value without overflow
MAX_ENTRIES = 100_000
BETWEEN_VECTORS = r"[;\n]|[)\]]\s*,?\s*[(\[]"  # as in 1,2; 3,4 or (1,2) (3,4)

# What changing a parameter does. One that sets up the run starts it again. One that is live may
# also change from a step onwards. One that only affects what is shown leaves every state as it is.
Role = Literal["setup", "live", "shown"]


class Kind:
    """One line of text. The other kinds refine this."""

    metavar = "TEXT"
    entry: Number | None = None  # in a list of numbers that can be nudged, the kind of each

    def read(self, value: Any) -> Any:
        return str(value)

    def write(self, value: Any) -> str:
        return str(value)


class Expression(Kind):
    metavar = "FORMULA"


class Document(Kind):
    """Several lines of text, given in place of a file."""


@dataclass(frozen=True)
class Number(Kind):
    least: float = -LARGEST
    most: float = LARGEST
    step: float = 0.1
    metavar = "NUMBER"

    def read(self, value: Any) -> float:
        result = read_number(value)
        if not self.least <= result <= self.most:
            limits = f"from {exact(self.least)} to {exact(self.most)}"
            raise InputError(f"needs a number {limits}, not {exact(result)}")
        return result

    def write(self, value: Any) -> str:
        return exact(value)

    def nudge(self, value: float, direction: int) -> float:
        step = max(self.step, 10.0 ** math.floor(math.log10(abs(value) or 1) - 1))
        return min(max(round(value + direction * step, 10), self.least), self.most)


class Whole(Number):
    metavar = "N"

    def read(self, value: Any) -> int:
        result = super().read(read_whole(value))
        return int(result)

    def nudge(self, value: float, direction: int) -> float:
        return min(max(value + direction, self.least), self.most)


class Rate(Number):
    """A number above 0 whose order of magnitude matters, such as a step size."""

    RUNGS = (1, 1.1, 1.2, 1.3, 1.5, 2, 3, 4, 5, 6, 7, 8, 9)

    def read(self, value: Any) -> float:
        result = super().read(value)
        if result < 1 / LARGEST:
            raise InputError(f"needs a number above 0, not {exact(result)}")
        return result

    def nudge(self, value: float, direction: int) -> float:
        power = math.floor(math.log10(value))
        ladder = [float(f"{rung}e{p}") for p in range(power - 1, power + 2) for rung in self.RUNGS]
        return next(rung for rung in ladder[::direction] if (rung - value) * direction > 0)


class Switch(Kind):
    def read(self, value: Any) -> bool:
        word = str(value).strip().lower()
        if word not in ("yes", "y", "true", "on", "1", "no", "n", "false", "off", "0"):
            raise InputError(f'needs yes or no, not "{clip(word, 20)}"')
        return word in ("yes", "y", "true", "on", "1")

    def write(self, value: Any) -> str:
        return "yes" if value else "no"


class Choice(Kind):
    def __init__(self, *options: str) -> None:
        self.options, self.metavar = options, "|".join(options)

    def read(self, value: Any) -> str:
        word = str(value).strip().lower()
        if word not in self.options:
            raise InputError(f'needs one of {", ".join(self.options)}, not "{clip(word, 20)}"')
        return word


class Vector(Kind):
    metavar = "A,B,..."
    entry = Number()

    def read(self, value: Any) -> tuple[float, ...]:
        if isinstance(value, str):
            value = re.split(r"\s*,\s*|\s+", value.strip(" \t\n()[],"))
        elif not hasattr(value, "__len__"):
            value = [value]
        if not 0 < len(value) <= MAX_ENTRIES:
            raise InputError(f"needs from 1 to {MAX_ENTRIES:,} numbers")
        return tuple(map(read_number, value))

    def write(self, value: Any) -> str:
        return ",".join(map(exact, value))


class Vectors(Kind):
    """Vectors of one length, with semicolons between."""

    metavar = '"A,B; C,D"'
    entry = Number()

    def __init__(self, each: str) -> None:
        self.each = each

    def read(self, value: Any) -> tuple[tuple[float, ...], ...]:
        if isinstance(value, str):
            value = re.split(BETWEEN_VECTORS, value.strip(" \t\n;"))
        vectors = tuple(map(Vector().read, value))
        if not 0 < sum(map(len, vectors)) <= MAX_ENTRIES:
            raise InputError(f"needs from 1 to {MAX_ENTRIES:,} numbers")
        for place, each in enumerate(vectors, 1):
            if len(each) != len(vectors[0]):
                raise InputError(
                    f"{self.each} {place} has {count(len(each), 'number')} but {self.each} 1 has "
                    f"{len(vectors[0])}; all need the same length"
                )
        return vectors

    def write(self, value: Any) -> str:
        return "; ".join(map(Vector().write, value))


class Opened(str):
    """A file's path, with what the file held when it was opened.

    A run keeps these bytes, so it cannot change under the student when the file does.
    """

    data: bytes
    checksum: int


class File(Kind):
    metavar = "FILE"

    def read(self, value: Any) -> Opened:
        if isinstance(value, Opened):
            return value
        try:
            if value == "-":
                opened, descriptor = Opened("-"), os.dup(0)
            else:
                opened = Opened(Path(os.fspath(value)).expanduser().absolute())
                # Opened without waiting, or a pipe that nobody writes to would hang the app.
                descriptor = os.open(opened, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
                os.set_blocking(descriptor, True)
            with os.fdopen(descriptor, "rb") as file:
                if file.isatty():
                    raise OSError(0, "it is the keyboard; name a file, or use a pipe")
                data = file.read(limits.TABLE_BYTES + 1)
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or "not a usable path"
            folder, name = os.path.split(clip(str(value), 300))
            where = f" (in {folder})" if folder else ""
            raise InputError(f"cannot read {name}: {cause}{where}") from error
        if len(data) > limits.TABLE_BYTES:
            raise InputError(f"{value} is over the limit of {limits.TABLE_BYTES // 10**6} MB")
        opened.data, opened.checksum = data, zlib.crc32(data)
        return opened


def read_number(value: Any) -> float:
    """A number as people type it, of a size that a machine can work with."""
    if type(value) in (float, int) and abs(value) <= LARGEST:  # each nudge reads every value again
        return float(value)
    text = str(value).strip()
    result = typed_number(text)
    if abs(result) > LARGEST:
        raise InputError(f"needs a number no larger than {exact(LARGEST)}, not {clip(text, 20)}")
    return result


def read_whole(value: Any) -> int:
    """A count as people type it: 2000, 47,176,870 or 1e6."""
    text = str(value).strip()
    if re.fullmatch(r"\d{1,3}([, _]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    if "," in text or not (result := read_number(text)).is_integer() or result < 0:
        raise InputError(f'needs a whole number, 0 or more, not "{clip(text, 20)}"')
    return int(result)


@dataclass(frozen=True)
class Param:
    name: str
    default: Any
    kind: Kind
    help: str
    flag: str  # what the command line calls it
    symbol: str  # what the status line calls it
    subject: bool  # it says what the run is about: the formula, the rules, the data
    role: Role
    other_flag: str  # another spelling of the flag, if it has one

    def read(self, value: Any) -> Any:
        """The checked value. Where the default is None, None and a blank number leave it unset."""
        blank = isinstance(value, str) and not value.strip() and type(self.kind) is not Kind
        if self.default is None and (value is None or blank):
            return None
        return self.kind.read(value)

    def write(self, value: Any) -> str:
        return "" if value is None else self.kind.write(value)


def param(
    default: T,
    kind: Kind,
    help: str,
    *,
    flag: str = "",
    other_flag: str = "",
    symbol: str = "",
    subject: bool = False,
    role: Role = "setup",
) -> T:
    """Declare a field of an algorithm as a parameter."""
    names = {"flag": flag, "other_flag": other_flag, "symbol": symbol}
    details = {"kind": kind, "help": help, "subject": subject, "role": role, **names}
    return dataclasses.field(default=default, metadata=details)


@cache
def params_of(algorithm: type) -> dict[str, Param]:
    """An algorithm's parameters, in the order declared, with those that it inherits last."""
    fields = {field.name: field for field in dataclasses.fields(algorithm)}
    declared = [name for each in algorithm.__mro__ for name in inspect.get_annotations(each)]
    params = {}
    for field in [fields[name] for name in dict.fromkeys(declared) if name in fields]:
        flag = field.metadata["flag"] or field.name.replace("_", "-")
        names: dict[str, Any] = {"flag": flag, "symbol": field.metadata["symbol"] or flag}
        params[field.name] = Param(field.name, field.default, **field.metadata | names)
    return params
