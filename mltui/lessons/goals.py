"""Runs a student's settings, walk or rules, and says what they fall short of."""

import contextlib
from dataclasses import replace
from typing import Any

from mltui.engine import trace
from mltui.engine.machine import Machine
from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons import facts
from mltui.lessons.attempts import LONGEST, Attempt
from mltui.lessons.facts import Facts
from mltui.lessons.format import (
    Build,
    Goal,
    Mend,
    Walk,
)
from mltui.lessons.page import Page
from mltui.lessons.walks import WalkCourse
from mltui.machines.params import File
from mltui.text import clip, count

SECONDS = 2.0  # of computing, for one run of a student's own parameters


def goal_missed(page: Page, goal: Goal, attempt: Attempt, live: Machine[Any] | None = None) -> str:
    """Only the parameters that the goal lets vary are taken from the student, and never a file.

    A condition on a parameter must hold for each value that the student gave it during the run.
    """
    given = page.changed({})
    allowed = {p.name for p in map(given.param_named, goal.vary) if not isinstance(p.kind, File)}
    start = given.with_values({name: value for name, value in attempt.values if name in allowed})
    own = replace(start, changes=()).with_changes(attempt.changes)
    own = replace(own, changes=tuple(each for each in own.changes if each.name in allowed))
    steps = {"end": goal.steps, "here": min(attempt.number, goal.steps)}.get(str(goal.at))
    whole = own.with_changes(given.change_texts)
    if goal.vary or steps is None:
        machine = facts.run(whole, int(goal.at) if steps is None else steps, SECONDS)
    else:  # the run is the teacher's own, so it has all the time that it needs
        machine = live if live and live.index == steps else page.training
        machine.seek(steps)
    used = sorted({change.step for change in own.changes if 0 < change.step < machine.index})
    for step in [0, *used]:
        if reason := unmet(page, goal, Facts(own.at(step), machine)):
            return reason
    return ""


def first_step_meeting(page: Page, goal: Goal, params: dict[str, Any]) -> int | None:
    """For a goal that is checked wherever the student stops: the first place that would do."""
    setup = page.changed(params)
    for machine in trace.walk(setup.machine(memory=0, curves=False), page.source.step, goal.steps):
        with contextlib.suppress(InputError):  # some readings have no value at first
            if not unmet(page, goal, Facts(setup, machine)):
                return machine.index
    return None


def unmet(page: Page, goal: Goal, found: Facts) -> str:
    for condition in goal.require:
        test = condition if isinstance(condition, str) else condition.test
        if reason := found.failing(test, page.source.names):
            return reason if isinstance(condition, str) else found.filled(condition.miss)
    return ""


def walk_missed(page: Page, walk: Walk, attempt: Attempt) -> str:
    ground = WalkCourse(page, walk)
    ground.check(attempt.path)
    end = [ground.start, *attempt.path][-1]
    return goal_missed(page, walk, Attempt(values=ground.values_at(end)))


def changed_by(page: Page, mend: Mend, attempt: Attempt) -> list[str]:
    """The names in `vary` that the student has changed, at the start or in mid-run."""
    given = page.changed({})
    own = replace(given, changes=()).with_changes(attempt.changes).changes
    names = {*(name for name, _ in attempt.values), *(change.name for change in own)}
    return [name for name in mend.vary if given.param_named(name).name in names]


def still_broken(page: Page, mend: Mend, attempt: Attempt) -> str:
    if (changed := len(changed_by(page, mend, attempt))) > mend.most_changes:
        allowed = count(mend.most_changes, "setting")
        return f"change only {allowed}, not {changed}; z puts them all back"
    return goal_missed(page, mend, attempt)


def build_failure(page: Page, build: Build, rules: str) -> str:
    built = with_rules(page, rules)
    if reason := _misshapen(build, built):
        return reason
    for trial in build.test:
        setup = built.with_values({"input": trial.input})
        found = Facts(setup, facts.run(setup, build.steps, SECONDS))
        for condition in "stop != running", *trial.require:
            if reason := found.failing(condition, page.source.names):
                return f"on {clip(trial.input, 30) or 'an empty input'}, {reason}"
    if build.equivalent:
        from mltui.lessons.automata import difference

        own: Any = built.algorithm
        wanted: Any = with_rules(page, build.solution).algorithm
        return difference(own.automaton, wanted.automaton)
    return ""


def with_rules(page: Page, rules: str) -> Setup:
    return page.changed({}).with_values({"file": None, "rules": rules[:LONGEST] or ";"})


def _misshapen(build: Build, setup: Setup) -> str:
    """What is wrong with the rules themselves, whatever they do."""
    from mltui.lessons import automata

    built: Any = setup.algorithm
    if setup.name == "fsm":
        if build.deterministic and (reason := automata.why_not_deterministic(built.automaton)):
            return f"it is not deterministic: {reason}"
        states = automata.states_in(built.automaton)
    else:
        states = len(set(built.program.states) - built.program.halting)
    if build.most_states is not None and states > build.most_states:
        return f"it has {states} states, and may have at most {build.most_states}"
    return ""
