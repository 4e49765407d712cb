"""The lines that ran a step, as a recipe: which to show, under what headings, with what values."""

from typing import Any, ClassVar, Generic, TypeVar, cast

from mltui.engine.machine import Machine
from mltui.machines.algorithm import Algorithm
from mltui.screens.widgets.code import Code, CodeRow, Given
from mltui.why.listing import CodeLine, made_by

A = TypeVar("A", bound=Algorithm[Any])
TO_COME = "(still to come)"


class Recipe(Generic[A]):
    """As it is, this shows every line with its comment and its last value."""

    left_out: ClassVar[tuple[str, ...]] = ()  # the variables of lines that only do the plumbing

    def __init__(self, machine: Machine[Any]) -> None:
        self.machine, self.algorithm = machine, cast(A, machine.algorithm)
        self.step = max(machine.index, 1)  # step 0 shows the code of the first

    def title(self) -> str:
        return "The code of one step"

    def works_on(self) -> Given | None:
        """What the lines speak of, if nothing else on the screen shows it."""
        return None

    def lines(self) -> list[CodeLine]:
        return [line for line in self.machine.code if line.variable not in self.left_out]

    def parts(self) -> dict[str, str]:
        """Headings, such as "Update: move each weight", by the variable that opens each."""
        return {}

    def notes(self) -> dict[str, str]:
        """A sentence or two to go under a heading, by that heading's first word."""
        return {}

    def words(self, line: CodeLine) -> str:
        return line.statement.comment

    def value(self, line: CodeLine) -> str:
        return line.value_text

    def just_ran(self, line: CodeLine) -> bool:
        """Where a step runs only some of the lines that are shown, whether this is one of them."""
        return False

    def code(self, revealed: int | None, has_values: bool) -> Code:
        """The line of working that was last revealed marks its code. No later value shows."""
        lines, symbols = self.lines(), self.algorithm.symbols()
        if not lines:
            return Code("", [])
        has_values = has_values and self.machine.index > 0
        working = self.machine.working[: revealed or 0] if has_values else []
        makers = [made_by(each, lines, symbols) for each in working]
        over = next((place for place, line in enumerate(lines) if self.just_ran(line)), 0)
        reached = max([over - 1, *(place for found in makers for place in found)])
        rows, parts, notes, part = [], self.parts(), self.notes(), ""
        for place, line in enumerate(lines):
            part = parts.get(line.variable, part)
            if not has_values:
                value, marked = "", False
            elif revealed is None:
                value, marked = self.value(line), self.just_ran(line)
            else:
                value = self.value(line) if place <= reached else TO_COME
                marked = bool(makers) and place in makers[-1]
            note = notes.pop(part.partition(":")[0], "")  # only the part's first line has it
            rows.append(CodeRow(part, self.words(line), value, line.statement.code, marked, note))
        given = self.works_on()
        if given and (not has_values or revealed == 0):
            given = given._replace(marked=())
        return Code(self.title(), rows, given)
