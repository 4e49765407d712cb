"""The code view, which every machine has: each line of its step in words, a value and Python."""

from collections.abc import Sequence
from typing import NamedTuple

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns, count, wrap

GUTTER = 5  # columns for the ► and a line's number
INDENT = 2  # of what goes under a line
LEAST_WORDS = 37  # columns. Words that change from step to step do not move the values within this
LEAST_VALUE, ROOMY_VALUE = 26, 46
SHORT_PART = 3  # lines
NO_CODE = "This run takes no step, so there is no code to show."


class CodeRow(NamedTuple):
    part: str  # the heading that it comes under, such as "Update: move each weight", if any
    words: str
    value: str
    code: str
    marked: bool
    note: str = ""  # what its part is for, where the heading is not enough


class Code(NamedTuple):
    title: str
    rows: Sequence[CodeRow]


class Listing:
    """The words of each line, with its value beside them. Its code is beyond that, or under them.

    No value adds a row, so the lines stay in place from step to step.
    """

    def __init__(self, code: Code, width: int) -> None:
        self.title, self.rows, self.width = code.title, code.rows, width
        words = max([LEAST_WORDS, *(columns(row.words) for row in self.rows)])
        longest = max((columns(row.code) for row in self.rows), default=0)
        self.values = min(GUTTER + words + 2, max(width - LEAST_VALUE, width // 2))
        spare = width - self.values - longest - 2
        self.is_wide = spare >= LEAST_VALUE
        self.room = min(spare, ROOMY_VALUE) if self.is_wide else width - self.values

    def fits(self, height: int) -> bool:
        """Whether all the code can be seen at once."""
        return self._least_height(range(len(self.rows))) < height

    @property
    def height(self) -> int:
        """The rows that it takes, given all that it wants."""
        whole = range(len(self.rows))
        return 1 + self._height(whole) + self._gaps(whole)

    def draw(self, canvas: Canvas, page: int | None, follows_mark: bool) -> int:
        """Returns the row after the last. With no `page`, no key is free to turn one."""
        if not self.rows:
            return canvas.paragraph(0, NO_CODE, Ink.FAINT)
        if self.fits(canvas.height):
            return self._draw_page(canvas, range(len(self.rows)))
        marked = max((place for place, row in enumerate(self.rows) if row.marked), default=-1)
        if page is None:
            return self._draw_in_brief(canvas, marked)
        pages = self._pages(canvas.height - 2)
        first = next((n for n, each in enumerate(pages) if follows_mark and marked in each), 0)
        shown = (first + page) % len(pages)
        self._draw_page(canvas.part(0, 0, height=canvas.height - 1), pages[shown])
        turning = f"Page {shown + 1} of {len(pages)}. PgDn {self._what_follows(pages[shown])}."
        canvas.right(canvas.height - 1, clip(turning, canvas.width), Ink.STRONG)
        return canvas.height

    def _what_follows(self, page: range) -> str:
        if page.stop == len(self.rows):
            return "goes back to the first"
        parts = dict.fromkeys(row.part.partition(":")[0].lower() for row in self.rows[page.stop :])
        return "shows the rest" + (f": {', '.join(parts)}" if all(parts) else "")

    def _draw_page(self, canvas: Canvas, page: range) -> int:
        self._draw_headings(canvas, self.values)
        if self.is_wide:
            canvas.put(self.values + self.room + 2, 0, "in Python", Ink.STRONG)
        has_gaps, y = self._height(page) + self._gaps(page) < canvas.height, 1
        for place in page:
            row = self.rows[place]
            if self._opens_a_part(place, page):
                y += has_gaps and place > page.start
                end = canvas.line(0, y, row.part, Ink.STRONG) + 1
                canvas.put(end, y, "─" * (canvas.width - end), Ink.FAINT)
                y += 1
                for text in self._note(row):
                    canvas.put(GUTTER, y, text, Ink.FAINT)
                    y += 1
            ink = Ink.HERE if row.marked else Ink.PLAIN
            canvas.put(0, y, f"{'►' if row.marked else ' '}{place + 1:>2}.", ink)
            for n, text in enumerate(self._value(row)):
                canvas.put(self.values, y + n, text, Ink.STEP)
            if self.is_wide:
                canvas.put(self.values + self.room + 2, y, row.code, Ink.FAINT)
            for text in self._words(row):
                canvas.put(GUTTER, y, text, ink)
                y += 1
            for text in self._code_under(row):
                canvas.put(GUTTER + INDENT, y, text, Ink.FAINT)
                y += 1
        return y

    def _draw_in_brief(self, canvas: Canvas, marked: int) -> int:
        """A row for each line of code, as far as the ► line at least, and one for its words."""
        longest = max(columns(row.code) for row in self.rows)
        values, room = min(longest + 4, canvas.width - LEAST_VALUE), canvas.height - 2
        self._draw_headings(canvas, values)
        first, y = max(marked + 1 - room, 0), 1
        for row in self.rows[first : first + room]:
            mark, ink = ("►", Ink.HERE) if row.marked else (" ", Ink.PLAIN)
            canvas.put(0, y, clip(f"{mark} {row.code}", values - 1), ink)
            canvas.put(values, y, _abridged(row.value, canvas.width - values), Ink.STEP)
            y += 1
        if marked >= 0:
            words = f"► is {self.rows[marked].words}."
        elif room < len(self.rows):
            words = f"{count(len(self.rows) - room, 'more line')}: press j to go through them."
        else:
            words = "Press j to have the lines explained, one at a time."
        canvas.line(2, y, words, Ink.FAINT)
        return y + 1

    def _draw_headings(self, canvas: Canvas, values: int) -> None:
        canvas.put(0, 0, clip(self.title, values - 2), Ink.STRONG)
        if any(row.value for row in self.rows):
            just_ran = " (► just ran)" if any(row.marked for row in self.rows) else ""
            canvas.line(values, 0, f"what it gave{just_ran}", Ink.STRONG)

    def _words(self, row: CodeRow) -> list[str]:
        return wrap(row.words, self.values - GUTTER - 2)

    def _note(self, row: CodeRow) -> list[str]:
        return wrap(row.note, self.width - GUTTER) if row.note else []

    def _value(self, row: CodeRow) -> list[str]:
        """A whole value may run on beside its code, if that is short."""
        code_ends = GUTTER + INDENT + columns(row.code)
        if not self.is_wide and code_ends + 2 <= self.values and not row.value.endswith("…"):
            first = _abridged(row.value, self.room).removesuffix(" …").removesuffix(" …]")
            if first != row.value and row.value.startswith(first):
                return [first, _abridged(row.value[len(first) + 1 :], self.room)]
        return [_abridged(row.value, self.room)]

    def _code_under(self, row: CodeRow) -> list[str]:
        return [] if self.is_wide else wrap(row.code, self.width - GUTTER - INDENT)

    def _opens_a_part(self, place: int, page: range) -> bool:
        """A part that runs on to another page has its heading there too."""
        part = self.rows[place].part
        return bool(part) and (place == page.start or part != self.rows[place - 1].part)

    def _height(self, page: range) -> int:
        opening = (self.rows[place] for place in page if self._opens_a_part(place, page))
        headings = sum(1 + len(self._note(row)) for row in opening)
        rows = self.rows[page.start : page.stop]
        return headings + sum(len(self._words(row)) + len(self._code_under(row)) for row in rows)

    def _gaps(self, page: range) -> int:
        return sum(self._opens_a_part(place, page) for place in page[1:])

    def _least_height(self, page: range) -> int:
        """Wide lines are a wall of text unless there are gaps between the parts."""
        return self._height(page) + (self._gaps(page) if self.is_wide else 0)

    def _pages(self, height: int) -> list[range]:
        """A short part is kept whole. A long one starts wherever there is room."""
        pages = [range(1)]
        for place, row in enumerate(self.rows[1:], 1):
            longer = range(pages[-1].start, place + 1)
            part = sum(each.part == row.part for each in self.rows)
            is_short = self._opens_a_part(place, longer) and part <= SHORT_PART
            wanted = range(longer.start, place + (part if is_short else 1))
            if self._least_height(wanted) <= height:
                pages[-1] = longer
            else:
                pages.append(range(place, place + 1))
        return pages


def _abridged(value: str, room: int) -> str:
    """A list that is too long gives up whole entries from its end."""
    entries, bracket = value.split(", "), "]" if value.startswith("[") else ""
    while columns(value) > room and len(entries) > 1:
        entries.pop()
        value = ", ".join([*entries, "…"]) + bracket
    return clip(value, room)


def describe_code(code: Code) -> list[str]:
    lines, part = [f"{code.title}:"], ""
    for place, row in enumerate(code.rows, 1):
        if row.part != part:
            part = row.part
            lines += filter(None, [part, row.note])
        value = f": {row.value}" if row.value else ""
        lines += [
            f"{'>' if row.marked else ' '}{place:>2}. {row.words}{value}",
            f"       {row.code}",
        ]
    return lines if code.rows else [NO_CODE]
