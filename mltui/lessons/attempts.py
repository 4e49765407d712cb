"""An answer as it is stored, and which of a student's attempts can earn the mark."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from msgspec import Struct, structs

from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons.format import (
    Build,
    Goal,
    Mend,
    OneTry,
    Written,
)
from mltui.lessons.page import Page, alterations
from mltui.machines.params import Opened
from mltui.readers.text import decode

LONGEST = 20_000  # characters in an answer


class Attempt(Struct, frozen=True, omit_defaults=True):
    """An answer as it was given. It holds no mark."""

    text: str = ""
    number: int = 0  # the option chosen, from 1; or the step that the student had reached
    values: tuple[tuple[str, str], ...] = ()  # the parameters of a goal
    skipped: bool = False
    time: float = 0.0
    changes: tuple[str, ...] = ()  # those made in mid-run to reach a goal, such as 3:eta=0.01
    offered: tuple[str, ...] = ()  # the options that there were to choose from
    picked: tuple[str, ...] = ()  # several options; or the cause of a broken run
    path: tuple[tuple[float, ...], ...] = ()  # each place that a walk stepped to
    chance: int = 0  # how many times the student had asked for fresh numbers

    def __str__(self) -> str:
        if self.skipped:
            return "(skipped)"
        settings = [f"{name} = {value}" for name, value in self.values]
        return self.text or ", ".join([*settings, *self.changes, *self.picked])

    @property
    def untimed(self) -> "Attempt":
        return structs.replace(self, time=0.0)


def counted(page: Page, attempts: Sequence[Attempt], homework: bool = False) -> list[Attempt]:
    """The attempts that can earn the mark: those made before the answer had been shown."""
    if isinstance(page.question, Build | Written):  # skipping these shows no answer
        return [each for each in attempts if not each.skipped]
    if isinstance(page.question, OneTry) and not homework:
        attempts = attempts[:1]
    return list(takewhile(lambda each: not each.skipped, attempts))


def from_machine(page: Page, setup: Setup, step: int) -> Attempt:
    """The machine as the student has left it, as an answer to a goal or a machine to build."""
    if isinstance(page.question, Goal):
        return _goal_attempt(page.changed({}), page.question, setup, step)
    file = setup.values["file"]
    return Attempt(
        decode(file.data, LONGEST, "an answer")
        if isinstance(file, Opened)
        else setup.values["rules"] or ""
    )


def _goal_attempt(given: Setup, goal: Goal, setup: Setup, step: int) -> Attempt:
    params = [setup.param_named(name) for name in goal.vary]
    own = [change for change in setup.changes if change not in given.changes]
    altered = {*alterations(setup, given), *(change.name for change in own)}
    if any(
        p.name in altered and p not in params and p.role != "shown" for p in setup.params.values()
    ):
        if not params:
            raise InputError("No setting may change here. Press z to put them back.")
        allowed = " and ".join(param.symbol for param in params)
        raise InputError(f"Only {allowed} may change here. Press z to put the rest back.")
    if not set(given.changes) <= set(setup.changes):
        raise InputError("The page's own change in mid-run must stay. Press z to put it back.")
    if not params:
        return Attempt(f"step {step}", step)
    if isinstance(goal, Mend):  # the teacher wants to see which setting they suspected
        now, before = setup.values_in_use, given.values_in_use
        turned = [param for param in params if param.name in alterations(setup, given)]
        # A setting that was left unset, and has been turned away and back, has not changed.
        params = [p for p in turned if p.write(now[p.name]) != p.write(before[p.name])]
    return Attempt(
        text="" if params or own else "no change",
        number=step if goal.at == "here" else 0,
        values=tuple((p.name, p.write(setup.values_in_use[p.name])) for p in params),
        changes=tuple(replace(setup, changes=tuple(own)).change_texts),
    )
