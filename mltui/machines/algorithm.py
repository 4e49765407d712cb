"""What an author writes: a pure algorithm, which `Machine` then drives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from mltui.errors import blame
from mltui.machines.params import params_of
from mltui.machines.study import Study
from mltui.machines.working import Line

S = TypeVar("S")

Reading: TypeAlias = float | str | Sequence["Reading"] | None
Reason: TypeAlias = Literal[
    "halted", "stuck", "accepted", "rejected", "converged", "cycle", "diverged", "flat",
    "undefined", "finished", "limit",
]  # fmt: skip

BARE_LOSS = "loss_before_penalty"  # a curve that is plotted in place of a loss with a penalty


class Doubt(str):
    """A note that warns about the user's input, such as a line that was skipped."""


class Stop(NamedTuple):
    """Why a run has ended, and a sentence that names the cause and what to try."""

    reason: Reason
    message: str
    met: bool | None = None  # whether the run's aim was met, where the reason does not say

    @property
    def trouble(self) -> bool:
        if self.met is not None:
            return not self.met
        return self.reason not in ("halted", "accepted", "converged", "finished")


class Given(NamedTuple):
    """Numbers that a run starts from, such as its data. Asking why goes no deeper than these."""

    name: str
    value: Any  # the very array or float that the algorithm holds
    meaning: str  # of one entry. It may have the blanks {row} and {column}
    rows: Any = None  # the row of the data that each of its rows is, from 0
    columns: Sequence[str] = ()
    live: bool = False  # it is a setting that can change in mid-run

    def meaning_at(self, place: int) -> str:
        if self.rows is None and not self.columns:
            return self.meaning
        width = len(self.columns) or self.value.size // len(self.rows)
        row, column = divmod(place, width)
        return self.meaning.format(
            row=0 if self.rows is None else self.rows[row] + 1,
            column=self.columns[column] if self.columns else column + 1,
        )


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
    longest_replay: ClassVar[int] = 0  # if steps are slow, the most that a step back should replay
    fills_in: ClassVar[bool] = False  # the steps are stages of one calculation, so readings fill in
    does_arithmetic: ClassVar[bool] = True  # so that its numbers can be asked about
    looks_ahead: ClassVar[tuple[str, ...]] = ()  # fields of a state that the next working shows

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

    def working_rows(self) -> int:
        """The most lines of working that a step has. Unless told, it tries the first step."""
        start = self.start()
        first_step = [] if self.stopped(start) else self.explain(start, self.next(start))
        return max(len(self.introduce(start)), len(first_step))

    def remark(self, before: S, after: S) -> str:
        """One sentence on what a step did."""
        return ""

    def plotted(self, state: S) -> dict[str, Reading]:
        """What `curves` names. This is asked at every step, so it may be made cheaper."""
        return self.readings(state)

    def notes(self) -> list[str]:
        """What the user should know about how their input was read. A warning is a `Doubt`."""
        return []

    def chosen(self) -> dict[str, Any]:
        """The values that the algorithm picked for parameters left unset."""
        return {}

    def unused(self) -> set[str]:
        """The parameters that have no effect on this run, and so are not worth nudging."""
        return set()

    def givens(self) -> list[Given]:
        """The data that `why` follows numbers down to. It finds the parameters for itself."""
        return []

    def symbols(self) -> dict[str, str]:
        """How the working writes those variables of the source that it writes differently."""
        return {"loss": "L", "y_hat": "ŷ"}

    def advance(self, state: S, limit: int) -> tuple[S, int]:
        """Take up to `limit` steps. Returns the state reached and the number taken."""
        for taken in range(limit):
            if self.stopped(state):
                return state, taken
            state = self.next(state)
        return state, limit
