"""What an author writes: a pure algorithm, which `Machine` then drives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeAlias, TypeVar, cast

from mltui.errors import InputError, blame
from mltui.machines.params import Opened, params_of
from mltui.machines.study import Study
from mltui.machines.working import Line

S = TypeVar("S")
T = TypeVar("T")

Reading: TypeAlias = float | str | Sequence["Reading"] | None
Reason: TypeAlias = Literal[
    "halted", "stuck", "accepted", "rejected", "converged", "cycle", "diverged", "flat",
    "undefined", "finished", "limit",
]  # fmt: skip


# Changing any parameter builds the algorithm again, and must not parse its file again.
@lru_cache(maxsize=4)
def _read_once(read: Callable[[bytes | str], Any], source: bytes | str) -> Any:
    return read(source)


class Stop(NamedTuple):
    """Why a run has ended, and a sentence that names the cause and what to try."""

    reason: Reason
    message: str

    @property
    def trouble(self) -> bool:
        return self.reason not in ("halted", "accepted", "converged", "finished")


class Preset:
    """A named set of parameters, and one line on what to watch for.

    `view` is the picture to open with, `rivals` are changes to race against, and `cure` is the
    change that mends a run which is meant to fail.
    """

    def __init__(
        self,
        title: str,
        watch: str,
        *,
        view: str = "",
        rivals: Sequence[dict[str, Any]] = (),
        cure: dict[str, Any] | None = None,
        **values: Any,
    ) -> None:
        self.title, self.watch, self.values = title, watch, values
        self.view, self.rivals, self.cure = view, rivals, cure or {}


@dataclass(frozen=True)
class Algorithm(ABC, Generic[S]):
    """Parameters as fields, and pure functions over an immutable state.

    The state at step n depends only on the parameters and n.
    """

    presets: ClassVar[dict[str, Preset]]  # the first is the default
    curves: ClassVar[tuple[str, ...]] = ()  # the readings to record for plots
    outcomes: ClassVar[tuple[str, ...]] = ()  # the readings in a table of runs, if not all
    studies: ClassVar[dict[str, Callable[[Any, Any], Study]]] = {}  # of an algorithm and a state
    short_run: ClassVar[int] = 1000  # how far each run in such a table goes unless told
    long_run: ClassVar[int] = 100_000  # how far `trace --last` goes unless told

    def __post_init__(self) -> None:
        for name, param in params_of(type(self)).items():
            with blame(name):
                object.__setattr__(self, name, param.read(getattr(self, name)))
        self.check()

    def check(self) -> None:
        """Raise InputError if the parameters make no sense together."""

    @abstractmethod
    def start(self) -> S:
        """The state at step 0."""

    @abstractmethod
    def next(self, state: S) -> S:
        """The state one step later."""

    @abstractmethod
    def readings(self, state: S) -> dict[str, Reading]:
        """The numbers and names that describe a state."""

    @abstractmethod
    def explain(self, before: S, after: S) -> list[Line]:
        """The arithmetic of one step."""

    @abstractmethod
    def stopped(self, state: S) -> Stop | None:
        """Why there is no next step, if there is none."""

    def introduce(self, state: S) -> list[Line]:
        """What is shown at step 0, in place of working."""
        return []

    def remark(self, before: S, after: S) -> str:
        """One sentence on what a step did."""
        return ""

    def plotted(self, state: S) -> dict[str, Reading]:
        """What `curves` names. This is asked at every step, so it may be made cheaper."""
        return self.readings(state)

    def doubts(self) -> list[str]:
        """Warnings about the user's input, such as a line that was skipped."""
        return []

    def notes(self) -> list[str]:
        """All that the user should know about how their input was read."""
        return self.doubts()

    def chosen(self) -> dict[str, Any]:
        """The values that the algorithm picked for parameters left unset."""
        return {}

    def unused(self) -> set[str]:
        """The parameters that have no effect on this run, and so are not worth nudging."""
        return set()

    @cached_property
    def working_lines(self) -> int:
        """The most lines of working that any step has, so that the screen can keep room."""
        state = self.start()
        first = [] if self.stopped(state) else self.explain(state, self.next(state))
        return max(len(self.introduce(state)), len(first))

    @cached_property
    def event_keys(self) -> dict[str, str]:
        """The keys that feed the machine an event as it runs, and the event for each."""
        return {}

    def fed(self, key: str, step: int) -> dict[str, Any]:
        """The change to the parameters that puts this key's event straight after a step."""
        raise NotImplementedError

    def breakpoint(self) -> Callable[[S], bool] | None:
        """A test for the states after whose step play should pause, if there are any."""
        return None

    def full_readings(self) -> dict[str, Reading]:
        """Readings with every list at its full length, to head the columns of a table."""
        return self.readings(self.start())

    def advance(self, state: S, limit: int) -> tuple[S, int]:
        """Take up to `limit` steps. Returns the state reached and the number taken."""
        for taken in range(limit):
            if self.stopped(state):
                return state, taken
            state = self.next(state)
        return state, limit

    def _parsed(self, read: Callable[[bytes | str], T], file: str, inline: str, usual: str) -> T:
        """Read whichever was given of a file parameter and its inline twin, or else `usual`."""
        opened, text = getattr(self, file), getattr(self, inline)
        if not isinstance(opened, Opened):
            with blame(inline):
                return cast(T, _read_once(read, usual if text is None else text))
        if text is not None:
            raise InputError(f"give {file} or {inline}, not both", file)
        try:
            return cast(T, _read_once(read, opened.data))
        except InputError as error:
            raise InputError(f"{Path(opened).name}: {error}", file) from error
