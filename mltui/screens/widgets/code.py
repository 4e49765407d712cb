"""The code view, which every machine has: each line of its step in words, a value and Python."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns, count, listing, wrap

GUTTER = 5  # columns for the ► and a line's number
INDENT = 2  # of what goes under a line
LEAST_WORDS = 37  # columns. Words that change from step to step do not move the values within this
LEAST_VALUE, ROOMY_VALUE = 26, 48
SLACK = 4  # columns that the values give up, rather than have a line of code broken
SHORT_PART = 3  # lines
GIVEN_ROWS = 4
LEAST_CODE = 10  # rows kept for it, so that short code stays in place when it grows
TALL = 22  # rows. With more, the machine's own picture is under the code, and shows what is given
NO_CODE = "This run takes no step, so there is no code to show."


class CodeRow(NamedTuple):
    part: str  # the heading that it comes under, such as "Update: move each weight", if any
    words: str
    value: str
    code: str
    marked: bool
    note: str = ""  # what its part is for, where the heading is not enough


class Given(NamedTuple):
    """What the code works on, such as the nodes of a formula: a sentence over a small table."""

    words: str
    entries: Sequence[str]
    marked: Collection[int] = ()  # the places of the entries that this step is about


class Code(NamedTuple):
    title: str
    rows: Sequence[CodeRow]
    given: Given | None = None


class Listing:
    """The words of each line, with its value beside them. Its code is beyond that, or under them.

    No value adds a row, so the lines stay in place from step to step.
    """

    def __init__(self, code: Code, width: int) -> None:
        self.title, self.rows, self.given = code
        self.width = width
        words = max([LEAST_WORDS, *(columns(row.words) for row in self.rows)])
        longest = max((columns(row.code) for row in self.rows), default=0)
        furthest = max(width - LEAST_VALUE, width // 2)
        self.values = min(GUTTER + words + 2, furthest)
        spare = width - self.values - longest - 2
        self.is_wide = spare >= LEAST_VALUE
        if not self.is_wide:
            ends = [GUTTER + INDENT + columns(row.code) + 1 for row in self.rows]
            near = [end for end in ends if end <= min(self.values + SLACK, furthest)]
            self.values = max([self.values, *near])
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
            whole = range(len(self.rows))
            needed = max(1 + self._least_height(whole), LEAST_CODE)
            y = self._draw_given(canvas, canvas.height - needed)
            return y + self._draw_page(canvas.part(0, y), whole)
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

    def _table(self, entries: Sequence[str]) -> tuple[int, list[range]]:
        """The width of a column, and the places of the entries in each row."""
        places, column = range(len(entries)), max(map(columns, entries), default=0) + 4
        across = max(self.width // column, 1)
        return column, [places[first : first + across] for first in places[::across]]

    def _draw_given(self, canvas: Canvas, spare: int) -> int:
        """It has only the rows that the code can spare. Returns how many it took."""
        if not self.given or spare < 1 or canvas.height > TALL:
            return 0
        words, entries, marked = self.given
        column, table = self._table(entries)
        room = min(spare - 1, GIVEN_ROWS)
        # A long table turns a page at a time, so that its entries mostly stay put.
        at = next((n for n, row in enumerate(table) if any(each in marked for each in row)), 0)
        first = at - at % max(room, 1)
        shown = table[first : first + room]
        if shown and len(shown) < len(table):
            which = f" ({shown[0].start + 1} to {shown[-1].stop} of {len(entries)})"
            words = clip(words, canvas.width - len(which) - 1) + which
        canvas.line(0, 0, f"{words}:" if shown else words, Ink.STRONG)
        for y, row in enumerate(shown, 1):
            for n, place in enumerate(row):
                mark, ink = ("►", Ink.HERE) if place in marked else (" ", Ink.PLAIN)
                canvas.line(n * column, y, f"{mark} {entries[place]}", ink)
        return min(1 + min(len(table), GIVEN_ROWS) + 1, spare)  # with a gap, if there is room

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
                canvas.put(self.values + n * INDENT, y + n, text, Ink.STEP)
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
            name = self.rows[marked].code.partition(" = ")[0]
            is_alone = sum(row.marked for row in self.rows) == 1
            words = f"{'►' if is_alone else name} is {self.rows[marked].words}."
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
        """A whole value may run on beside its code."""
        if not self.is_wide and not row.value.endswith("…"):
            first = _abridged(row.value, self.room).removesuffix(" …").removesuffix(" …]")
            if first != row.value and row.value.startswith(first):
                return [first, _abridged(row.value[len(first) + 1 :], self.room - INDENT)]
        return [_abridged(row.value, self.room)]

    def _code_under(self, row: CodeRow) -> list[str]:
        """It keeps out of the values' column, where it would be taken for one."""
        if self.is_wide:
            return []
        room = self.values - GUTTER - INDENT - 1
        first, *rest = wrap(row.code, room)
        return [first, *(" " * INDENT + text for text in wrap(" ".join(rest), room - INDENT))]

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
    entries = value.split(", ")
    while columns(value) > room and len(entries) > 1:
        entries.pop()
        value = ", ".join([*entries, "…"])
        if value.count("[") > value.count("]"):
            value += "]"
    return clip(value, room)


def describe_code(code: Code) -> list[str]:
    lines, part = [f"{code.title}:"], ""
    if code.given:
        lines.insert(0, f"{code.given.words}: {listing(code.given.entries)}")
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
