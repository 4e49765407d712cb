"""The code view, which every machine has: the source of its step, beside its variables' values."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mltui.engine.machine import Machine
from mltui.machines.working import Equation, Line, format_line
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns, count, pad

LEAST_VALUE, SNUG_VALUE, ROOMY_VALUE = 18, 24, 34  # columns that the code leaves for the values
LEAST_COMMENT = 40  # columns
LEAST_UNDER_HEADINGS = 6  # rows
ARRAY_KEY = "size: [first, …]"
NO_CODE = "This run takes no step, so there is no code to show."


class CodeRow(NamedTuple):
    function: str  # on the first row of each
    code: str
    value: str
    comment: str
    marked: bool


HEADINGS = CodeRow("function", "the code of a step", "what it gave", "", False)


def code_rows(machine: Machine[Any], revealed: int | None, has_values: bool) -> list[CodeRow]:
    """The last line of the working marks its code. No value shows before the working gets to it."""
    from mltui.why.listing import made_by  # the other views open sooner without it

    code, staged, revealing = machine.code, machine.algorithm.fills_in, revealed is not None
    has_values = has_values and machine.index > 0
    symbols = machine.algorithm.symbols()
    wanted = machine.working[:revealed] if has_values and (revealing or staged) else ()
    makers = [made_by(line, code, symbols) for line in wanted]
    reached = max((place for found in makers for place in found), default=-1)
    marked = makers[-1:] if revealing else makers
    rows, function = [], ""
    for place, line in enumerate(code):
        value = line.value_text if has_values and (place <= reached or not revealing) else ""
        made = {each.name: _result(each) for found in makers for each in found.get(place, ())}
        if staged:  # its arrays hold the stages that are still to come, too
            value = ", ".join(made[name] for name in made if name)
        elif made and "…" in value:  # of a large array, the entries that the working follows
            value = ", ".join(made.values())
        heading, function = "" if line.function == function else line.function, line.function
        # A result with no name is a check on the code's own, and may equal any of its values.
        only_checked = staged and list(made) == [""]
        is_marked = any(place in found for found in marked) and not only_checked
        rows.append(CodeRow(heading, line.statement.code, value, line.statement.comment, is_marked))
    return rows


def _result(equation: Equation) -> str:
    return format_line(Line("", Equation(equation.name, equation.result)), 60).body


def draw_code(canvas: Canvas, rows: Sequence[CodeRow]) -> int:
    """Comments go beside the code, or else under it, or else under the ► line alone.

    Returns the row after the last.
    """
    if not rows:
        return canvas.paragraph(0, NO_CODE, Ink.FAINT)
    widest = max(columns(row.code) for row in (HEADINGS, *rows))
    names = max(columns(row.function) for row in (HEADINGS, *rows)) + 1
    names = names if names + widest + LEAST_VALUE + 12 <= canvas.width else 0
    code_width = min(widest, canvas.width - names - LEAST_VALUE - 4)
    values = names + code_width + 4
    comments = values + ROOMY_VALUE + 2
    beside = comments + max(columns(row.comment) for row in rows) + 2 <= canvas.width
    under = not beside and 2 * len(rows) < canvas.height
    if not (beside or under) and values - names + SNUG_VALUE + LEAST_COMMENT <= canvas.width:
        # The comments tell a reader more than the functions' names do.
        names, values, beside = 0, values - names, True
        comments = values + SNUG_VALUE + 2
    marked = [place for place, row in enumerate(rows) if row.marked]

    y = 0
    if canvas.height >= min(len(rows) + 2, LEAST_UNDER_HEADINGS):
        canvas.put(0, 0, HEADINGS.function[:names], Ink.STRONG)
        canvas.put(names + 2, 0, HEADINGS.code, Ink.STRONG)
        _draw_values_heading(canvas.part(values, 0), rows)
        y = 1
    room = canvas.height - y
    if not beside or len(rows) > room:
        room -= 1
    first = max(min(max(marked, default=0) - room + 2, len(rows) - room), 0)
    for place, row in enumerate(rows[first : first + room], first):
        line = canvas.part(0, y, comments - 2 if beside else None)
        line.put(0, 0, row.function[:names], Ink.FAINT)
        mark, ink = ("►", Ink.HERE) if row.marked else (" ", Ink.PLAIN)
        end = line.put(names, 0, f"{mark} {clip(row.code, code_width)}", ink)
        too_long = under and values + columns(row.value) > line.width
        line.line(end + 2 if too_long else values, 0, row.value, Ink.STEP)
        if beside:
            canvas.line(comments, y, f"# {row.comment}", Ink.FAINT)
        elif under or marked[-1:] == [place]:
            y += 1
            canvas.line(names + 4, y, f"# {row.comment}", Ink.FAINT)
        y += 1
    if (hidden := len(rows) - first - room) > 0:
        more = f"{count(hidden, 'more line')}: j goes through the code"
        canvas.line(names + 2, y, more, Ink.FAINT)
    elif not (beside or under or marked):
        canvas.line(names + 2, y, "j goes through the code, and explains each line", Ink.FAINT)
    else:
        return y
    return y + 1


def _draw_values_heading(canvas: Canvas, rows: Sequence[CodeRow]) -> None:
    """A large array is written in short, which needs a key."""
    heading = HEADINGS.value
    if any(": [" in row.value for row in rows):
        heading = f"{heading}, as {ARRAY_KEY}"
    canvas.line(0, 0, heading if columns(heading) <= canvas.width else ARRAY_KEY, Ink.STRONG)


def describe_code(rows: Sequence[CodeRow]) -> list[str]:
    widest = min(max((columns(row.code) for row in rows), default=0), 56)
    lines = [f"{'>' if r.marked else ' '} {pad(r.code, widest)}   {r.value}".rstrip() for r in rows]
    return lines or [NO_CODE]
