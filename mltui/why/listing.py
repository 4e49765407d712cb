"""The code view: the lines of source that really run a step, with what their variables were given.

The lines are those of the algorithm that end in a comment. They are found by running the step
again and watching, so a branch that was not taken is not there.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from mltui.machines.algorithm import Algorithm
from mltui.machines.working import Equation, Line
from mltui.why.source import Ran, Statement, watching
from mltui.why.values import FEW, written

# What algorithms share. The operations of maths/operations.py are left shut, as numpy's are.
SHARED = {
    "mltui.machines.training",
    *(f"mltui.maths.{name}" for name in ("memories", "optimisers", "recurrent", "weights")),
}
MOST_SEARCHED = 2000  # entries of an array, for a number of the working
SAME = 1e-11  # the working may have added in another order, and so differ by this share


class CodeLine(NamedTuple):
    statement: Statement
    function: str
    values: list[Any]  # what its variables were given, each time that it ran

    @property
    def variable(self) -> str:
        """The first that it assigns to."""
        return next(iter(self.statement.targets), "")

    @property
    def given(self) -> list[Any]:
        """What its variables were given the last time that it ran."""
        return self.values[len(self.values) - len(self.statement.targets) :]

    @property
    def value_text(self) -> str:
        return ", ".join(map(written, self.given))


def code_of_step(
    step: int, state_at: Callable[[int], Any], algorithm_at: Callable[[int], Algorithm[Any]]
) -> list[CodeLine]:
    """The lines that the working of a step is about. For step 0, those of the first step."""
    step = max(step, 1)
    algorithm, before = algorithm_at(step - 1), state_at(step - 1)
    if algorithm.fills_in:
        fresh = dataclasses.replace(algorithm)  # it has nothing cached, and so does it all again
        return _merged(_run(fresh, lambda: fresh.readings(fresh.advance(fresh.start(), step)[0])))
    if algorithm.stopped(before):
        return []
    ran = _run(algorithm, lambda: algorithm.next(before))
    if not algorithm.looks_ahead:
        return _merged(ran)
    # The working begins with what the step before measured, and ends at the update.
    earlier, older = algorithm_at(max(step - 2, 0)), state_at(step - 2)
    ran_before = _run(earlier, earlier.start if step == 1 else lambda: earlier.next(older))
    measured = ran_before.lines[_after_the_update(algorithm, ran_before) :]
    return _merged(Watched(measured + ran.lines[: _after_the_update(algorithm, ran)], None))


class Watched(NamedTuple):
    lines: list[CodeLine]
    result: Any


def _run(algorithm: Algorithm[Any], work: Callable[[], Any]) -> Watched:
    module, lines = type(algorithm).__module__, []

    def note(ran: Ran) -> None:
        statement, variables = ran.statement, ran.frame.f_locals
        if statement.comment and not statement.code.startswith("return"):
            values = [_bare(variables.get(name)) for name in statement.targets]
            lines.append(CodeLine(statement, ran.frame.f_code.co_name, values))

    own = {f"{module}.algorithm"} if module.startswith("mltui.") else {module}
    with watching((own | SHARED).__contains__, note):
        result = work()
    return Watched(lines, result)


def _after_the_update(algorithm: Algorithm[Any], watched: Watched) -> int:
    """How many lines it took to reach the new state's own place: its weights, or its guess."""
    fields = watched.result._asdict()
    ahead = [id(fields[name]) for name in algorithm.looks_ahead]
    own = [field for field in fields.values() if id(field) not in ahead]
    for place, line in enumerate(watched.lines, 1):
        if any(value is field for value in line.values for field in own):
            return place
    return 0


def _merged(watched: Watched) -> list[CodeLine]:
    """Each line once, however many times it ran."""
    merged: dict[Statement, CodeLine] = {}
    for statement, function, values in watched.lines:
        merged.setdefault(statement, CodeLine(statement, function, [])).values.extend(values)
    return list(merged.values())


def made_by(
    line: Line, code: Sequence[CodeLine], symbols: dict[str, str]
) -> dict[int, list[Equation]]:
    """The places of the lines of code that made a line of working, with the equations of each.

    A number is traced by its value and its name. Words are traced by the line's label.
    """
    found: dict[int, list[Equation]] = {}
    for equation in (part for part in line.parts if isinstance(part, Equation)):
        fits = [_fit(equation, each, symbols) for each in code]
        if any(fits):
            found.setdefault(fits.index(max(fits)), []).append(equation)
    if not found and line.label:
        word = re.compile(rf"(?<![a-z]){re.escape(line.label)}")
        texts = [f"{each.statement.comment} {each.function}" for each in code]
        places = [place for place, text in enumerate(texts) if word.search(text)]
        places += [place for place, each in enumerate(code) if word.search(each.statement.code)]
        # A stage such as "predict" is a function, whose last line gives what the working shows.
        within = [place for place in places if code[place].function == line.label]
        return {place: [] for place in within[-1:] or places[:1]}
    return found


def _fit(equation: Equation, line: CodeLine, symbols: dict[str, str]) -> int:
    """How sure it is that this line made the equation's result, from 0 for not at all."""
    names = [symbols.get(name, name) for name in line.statement.targets]
    names = [re.sub("^gradient_?", f"∂{symbols.get('loss', 'L')}/∂", name) for name in names]
    letters = re.sub(r"[\d\[].*", "", equation.name).strip()
    holds = any(_holds(value, equation) for value in line.values)
    if holds and equation.meaning == line.statement.comment:
        return 5
    if letters in names:
        return 4 if holds else 1
    if holds and letters and any(n.startswith(letters) or letters.startswith(n) for n in names):
        return 3
    return 2 if holds and _is_not_zero(equation.result) else 0


def _holds(value: Any, equation: Equation) -> bool:
    import numpy as np  # only a machine that has equations needs it

    numbers, shown = np.ravel(value), np.ravel(equation.result)[:FEW]
    if equation.weight is not None:
        numbers = numbers[equation.weight : equation.weight + 1]
    if numbers.dtype.kind != "f" or numbers.size > MOST_SEARCHED:
        return False
    with np.errstate(all="ignore"):
        return bool((abs(numbers[:, None] - shown) <= SAME * abs(shown)).any(axis=0).all())


def _is_not_zero(result: Any) -> bool:
    return any(result) if isinstance(result, Iterable) else bool(result)


def _bare(value: Any) -> Any:
    return value.value if hasattr(value, "tape") and hasattr(value, "gradient") else value
