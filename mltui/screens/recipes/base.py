"""The lines that ran a step, as a recipe: which to show, under what headings, with what values."""

from typing import Any, ClassVar, Generic, TypeVar, cast

from mltui.engine.machine import Machine
from mltui.machines.algorithm import Algorithm
from mltui.screens.widgets.code import Code, CodeRow
from mltui.text import count, number
from mltui.why.listing import CodeLine, made_by

A = TypeVar("A", bound=Algorithm[Any])
FEW = 6  # entries of an array that are worth writing out
TO_COME = "(still to come)"


class Recipe(Generic[A]):
    """As it is, this shows every line with its comment and its last value."""

    left_out: ClassVar[tuple[str, ...]] = ()  # the variables of lines that only do the plumbing

    def __init__(self, machine: Machine[Any]) -> None:
        self.machine, self.algorithm = machine, cast(A, machine.algorithm)
        self.step = max(machine.index, 1)  # step 0 shows the code of the first

    def title(self) -> str:
        return "The code of one step, line by line"

    def lines(self) -> list[CodeLine]:
        return [line for line in self.machine.code if line.variable not in self.left_out]

    def parts(self) -> dict[str, str]:
        """Headings, such as "Update: move each weight", by the variable that opens each."""
        return {}

    def words(self, line: CodeLine) -> str:
        return line.statement.comment

    def value(self, line: CodeLine) -> str:
        return ", ".join(map(written, line.given))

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
        rows, parts, part = [], self.parts(), ""
        for place, line in enumerate(lines):
            part = parts.get(line.variable, part)
            if not has_values:
                value, marked = "", False
            elif revealed is None:
                value, marked = self.value(line), self.just_ran(line)
            else:
                value = self.value(line) if place <= reached else TO_COME
                marked = bool(makers) and place in makers[-1]
            rows.append(CodeRow(part, self.words(line), value, line.statement.code, marked))
        return Code(self.title(), rows)


def written(value: Any) -> str:
    """A value in a few characters."""
    if getattr(value, "shape", ()):
        if value.size > FEW:
            return counted(value, "number")
        entries = ", ".join(map(written, value.ravel().tolist()))
        return f"[{entries}]" if value.size > 1 else entries
    if isinstance(value, set | frozenset | list):
        return ", ".join(sorted(map(written, value))) or "none"
    return number(float(value)) if hasattr(value, "__float__") else str(value)


def counted(array: Any, thing: str, digits: int = 2) -> str:
    """How many entries an array has, and the first few: "16 units: 0.52, -1.3, …"."""
    entries = [number(float(each), digits) for each in array.flat[:FEW]]
    return f"{count(array.size, thing)}: {', '.join(entries)}" + (", …" if array.size > FEW else "")
