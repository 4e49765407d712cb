"""The code view, which every machine has: the source of its step, beside its variables' values."""

from collections.abc import Container, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from mltui.engine.machine import Machine
from mltui.machines.working import Equation, Line, format_line
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns, count, pad, wrap

LEAST_VALUE, SNUG_VALUE, ROOMY_VALUE = 18, 24, 34  # columns that the code leaves for the values
LEAST_COMMENT = 40  # columns
MARKED_HEADING = "the code (► just ran)"
NO_CODE = "This run takes no step, so there is no code to show."


class CodeRow(NamedTuple):
    function: str
    code: str
    value: str
    comment: str
    marked: bool


HEADINGS = CodeRow("function", "the code of a step", "what it gave", "", False)


def code_rows(
    machine: Machine[Any], revealed: int | None, has_values: bool, runs_once: bool = False
) -> list[CodeRow]:
    """The last line of the working marks its code. No value shows before the working gets to it.

    Code that `runs_once`, from top to bottom, keeps the values of the stages that are over.
    """
    from mltui.why.listing import made_by  # the other views open sooner without it

    code, staged, revealing = machine.code, machine.algorithm.fills_in, revealed is not None
    has_values = has_values and machine.index > 0
    symbols = machine.algorithm.symbols()
    wanted = machine.working[:revealed] if has_values and (revealing or staged) else ()
    makers = [made_by(line, code, symbols) for line in wanted]
    reached = max((place for found in makers for place in found), default=-1)
    marked = makers[-1:] if revealing else makers
    rows = []
    for place, line in enumerate(code):
        value = line.value_text if has_values and (place <= reached or not revealing) else ""
        made = {each.name: _result(each) for found in makers for each in found.get(place, ())}
        is_over = runs_once and place < reached and not made
        if staged and not is_over:  # its arrays hold the stages that are still to come, too
            value = ", ".join(made[name] for name in made if name)
        elif made and "…" in value:  # of a large array, the entries that the working follows
            value = ", ".join(made.values())
        # A result with no name is a check on the code's own, and may equal any of its values.
        only_checked = staged and list(made) == [""]
        is_marked = any(place in found for found in marked) and not only_checked
        source = line.statement
        rows.append(CodeRow(line.function, source.code, value, source.comment, is_marked))
    return rows


def _result(equation: Equation) -> str:
    return format_line(Line("", Equation(equation.name, equation.result)), 60).body


class Piece(NamedTuple):
    x: int
    y: int  # from the first row of its line of code
    text: str
    ink: Ink


class Listing:
    """Each line of code whole, with its value and its comment beside it or else under it."""

    def __init__(self, rows: Sequence[CodeRow], width: int, parts: Mapping[str, str]) -> None:
        """`parts` names runs of lines by the variable that opens each, in place of functions."""
        self.rows, self.width = _in_parts(rows, parts) if parts else rows, width
        self.heading = "part" if parts else HEADINGS.function
        widest = max(columns(row.code) for row in (HEADINGS, *rows)) + 2
        names = max(map(columns, [self.heading, *(row.function for row in self.rows)])) + 1
        spare = width - widest - 2
        longest = max((columns(row.comment) for row in rows), default=0) + 4
        roomy = spare >= names + ROOMY_VALUE + longest
        beside = roomy or spare >= SNUG_VALUE + LEAST_COMMENT
        # The comments tell a reader more than the functions' names do.
        named = parts or roomy or (not beside and spare >= names + LEAST_VALUE + 8)
        self.left = names if named else 0
        self.is_narrow = spare - self.left < SNUG_VALUE
        self.values = width - SNUG_VALUE if self.is_narrow else self.left + widest + 2
        self.comments = self.values + (ROOMY_VALUE if roomy else SNUG_VALUE) + 2

    def fits(self, height: int) -> bool:
        """Whether all the code can be seen at once, if need be with a comment at a time."""
        has_comments_beside = self.comments < self.width - LEAST_VALUE
        in_brief = not (self.is_narrow or has_comments_beside) and len(self.rows) + 2 <= height
        return in_brief or self.fits_whole(height)

    def fits_whole(self, height: int) -> bool:
        """Whether all the code can be seen at once, with every comment."""
        return len(self._pages(height - 1)) == 1

    def draw(self, canvas: Canvas, page: int | None, follows_mark: bool) -> int:
        """Returns the row after the last. With no `page`, no key is free to turn one."""
        if not self.rows:
            return canvas.paragraph(0, NO_CODE, Ink.FAINT)
        pages = self._pages(canvas.height - 1)
        marked = max((place for place, row in enumerate(self.rows) if row.marked), default=-1)
        if pages[1:] and (page is None or self.fits(canvas.height)):
            return self._draw_in_brief(canvas, marked)
        first = next((n for n, each in enumerate(pages) if follows_mark and marked in each), 0)
        shown = (first + (page or 0)) % len(pages)
        turning = f", page {shown + 1}/{len(pages)}: PgDn" if pages[1:] else ""
        self._draw_headings(canvas, turning)
        y = self._draw_lines(canvas, pages[shown], pages[shown])
        return canvas.height if pages[1:] else y

    def _draw_in_brief(self, canvas: Canvas, marked: int) -> int:
        """Only the ► line has its comment, and the page that holds that line is shown."""
        self._draw_headings(canvas)
        pages = self._pages(canvas.height - 1, [marked])
        if pages[1:]:  # a row is needed to say so
            pages = self._pages(canvas.height - 2, [marked])
        page = next((each for each in pages if marked in each), pages[0])
        y = self._draw_lines(canvas, page, [marked])
        if hidden := len(self.rows) - page.stop:
            words = f"{count(hidden, 'more line')}: press j to go through them"
        elif marked < 0:
            words = "Press j to have the lines explained, one at a time."
        else:
            return y
        canvas.line(self.left + 2, y, words, Ink.FAINT)
        return y + 1

    def _draw_headings(self, canvas: Canvas, turning: str = "") -> None:
        canvas.put(0, 0, self.heading[: self.left], Ink.STRONG)
        heading = MARKED_HEADING if any(row.marked for row in self.rows) else HEADINGS.code
        end = canvas.put(self.left + 2, 0, heading + turning, Ink.STRONG)
        canvas.line(max(self.values, end + 3), 0, HEADINGS.value, Ink.STRONG)

    def _draw_lines(self, canvas: Canvas, places: range, explained: Container[int]) -> int:
        y, function = 1, ""
        for place in places:
            row = self.rows[place]
            if row.function != function:
                function = row.function
                canvas.put(0, y, function[: self.left], Ink.FAINT)
            pieces = self._pieces(row, place in explained)
            for piece in pieces:
                canvas.line(piece.x, y + piece.y, piece.text, piece.ink)
            y += _height(pieces)
        return y

    def _pieces(self, row: CodeRow, explained: bool) -> list[Piece]:
        mark, ink = ("►", Ink.HERE) if row.marked else (" ", Ink.PLAIN)
        indent, comment = self.left + 4, f"# {row.comment}"
        pieces = [Piece(self.left, 0, mark, ink)]
        for y, text in enumerate(self._wrapped(row.code, self.left + 2)):
            pieces.append(Piece(self.left + 2, y, text, ink))
        # The same room is kept for any short value, so that lines stay in place between steps.
        size = max(columns(row.value), SNUG_VALUE if explained else 0)
        if self.comments + columns(comment) <= self.width and self.values + size < self.comments:
            pieces.append(Piece(self.comments, 0, comment, Ink.FAINT))
        elif explained:
            for y, text in enumerate(self._wrapped(comment, indent), _height(pieces)):
                pieces.append(Piece(indent, y, text, Ink.FAINT))
        if row.value:
            ends = {p.y: p.x + columns(p.text) + 2 for p in pieces if p.x < self.comments}
            y = next((y for y, end in ends.items() if end + size <= self.width), len(ends))
            x = max(min(self.values, self.width - size), ends.get(y, indent))
            pieces.append(Piece(x, y, row.value, Ink.STEP))
        return pieces

    def _wrapped(self, text: str, x: int) -> list[str]:
        return [text] if x + columns(text) <= self.width else wrap(text, self.width - x)

    def _pages(self, height: int, explained: Container[int] | None = None) -> list[range]:
        """The places of the lines on each page. By default every line has its comment."""
        starts, used = [0], 0
        for place, row in enumerate(self.rows):
            rows = _height(self._pieces(row, explained is None or place in explained))
            if used and used + rows > height:
                starts.append(place)
                used = 0
            used += rows
        return [range(*ends) for ends in pairwise([*starts, len(self.rows)])]


def _height(pieces: Sequence[Piece]) -> int:
    return max(piece.y for piece in pieces) + 1


def _in_parts(rows: Sequence[CodeRow], parts: Mapping[str, str]) -> list[CodeRow]:
    named, part = [], ""
    for row in rows:
        part = parts.get(row.code.partition(" = ")[0], part)
        named.append(row._replace(function=part))
    return named


def describe_code(rows: Sequence[CodeRow]) -> list[str]:
    widest = min(max((columns(row.code) for row in rows), default=0), 56)
    lines = [f"{'>' if r.marked else ' '} {pad(r.code, widest)}   {r.value}".rstrip() for r in rows]
    return lines or [NO_CODE]
