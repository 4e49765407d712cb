"""One of a row's additions, opened into binary columns, and one of those into gates."""

from collections.abc import Sequence

from mltui.machines.layer import LinearLayer, binary
from mltui.screens.widgets import adder
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns, number

BOTH_FLOORS = 26  # with this many rows, the gates have the columns above them
LONGEST_SUM = 25  # columns for the example of reading a row of bits
MOST_TERMS = 5  # of a row, that are written out
UNITS = {-3: "thousandths", -2: "hundredths", -1: "tenths", 1: "tens", 2: "hundreds"}
GATES_KEY = "XOR gives 1 if its inputs differ, AND if both are 1, and OR if either is."


class OpenAddition:
    """The chosen addition of the row that a step worked out."""

    def __init__(self, layer: LinearLayer, step: int) -> None:
        self.layer, self.addition = layer, layer.opened(step)
        self.counts = binary.as_counts(self.addition.so_far, self.addition.added)
        self.adders = binary.add_in_columns(self.counts.a, self.counts.b)
        self.worths = binary.place_values(len(self.adders))
        self.chosen = min(layer.opened_column, len(self.adders)) - 1

    def draw_columns(self, canvas: Canvas) -> None:
        """The addition, and under it the chosen column in words or, with room, every column."""
        below, width = self._draw_addition(canvas), len(self.adders)
        if below.height <= width:
            below.line(0, min(below.height - 1, 1), self._column_in_words(self.chosen))
            return
        pitch = 2 if below.height > 2 * width else 1
        for place in range(width):
            mark, ink = ("►", Ink.HERE) if place == self.chosen else (" ", Ink.PLAIN)
            words = f"{mark} {self._column_in_words(place)}"
            below.line(max(below.width // 2 - 36, 0), 1 + pitch * place, words, ink)

    def _draw_addition(self, canvas: Canvas) -> Canvas:
        """Returns what is left below, which is a row at least."""
        rows = adder.OPEN_COLUMN_ROWS
        if canvas.height < rows + 4:
            rows = adder.COLUMN_ROWS
        lines = [(self._addition_in_words(canvas.width), Ink.PLAIN)]
        if self._unit:
            lines.append((self._counts_in_words(), Ink.PLAIN))
        lines.append((self._worth_in_words(canvas.width), Ink.FAINT))
        top = min(max(canvas.height - rows - 1, 1), len(lines) + 1)
        for y, (words, ink) in enumerate(lines[:top]):
            canvas.line(0, y, words, ink)
        room = canvas.part(0, top, height=rows)
        adder.draw_columns(room, self.adders, self.counts.a, self.counts.b, self.chosen)
        return canvas.part(0, min(top + rows, canvas.height - 1))

    def draw_gates(self, canvas: Canvas) -> None:
        if canvas.height < adder.GATE_ROWS or canvas.width < adder.CIRCUIT_WIDTH:
            canvas.paragraph(0, " ".join(self.describe_gates()))
            return
        if canvas.height >= BOTH_FLOORS:
            below = self._draw_addition(canvas)
            below.line(0, 1, self._column_in_words(self.chosen))
            below = below.part(0, 3)
        else:
            below = self._draw_two_numbers(canvas)
        adder.draw_gates(below, self.adders[self.chosen])
        if below.height > adder.GATE_ROWS:
            below.line(0, min(below.height - 1, adder.GATE_ROWS + 1), GATES_KEY, Ink.FAINT)

    def _draw_two_numbers(self, canvas: Canvas) -> Canvas:
        """Show where the gates' bits come from, in the rows that they spare. Returns the rest."""
        spare = canvas.height - adder.GATE_ROWS
        if spare < 2:
            canvas.part(0, 0, height=spare).line(0, 0, self._column_in_words(self.chosen))
            return canvas.part(0, spare)
        if spare > 2:
            canvas.line(0, 0, self._addition_in_words(canvas.width))
            canvas = canvas.part(0, 1)
        left = adder.draw_bits(canvas, self.adders, self.counts.a, self.counts.b, self.chosen) + 2
        notes = [self._unit] if self._unit else []
        notes.append(f"Gates for column {self.chosen + 1}, worth {self.worths[self.chosen]}")
        for y, note in enumerate(notes):
            canvas.line(left, y, f"{note}.")
        return canvas.part(0, 3 if spare > 4 else 2)

    def describe_columns(self) -> list[str]:
        how_to_read = f"{self._bits_in_words()} {self._worth_in_words()}"
        return [*self._introduction(), how_to_read, self._column_in_words(self.chosen)]

    def describe_gates(self) -> list[str]:
        a, b, carry, differ, both, passed_on, digit, carry_out = self.adders[self.chosen]
        return [
            *self._introduction(),
            self._bits_in_words(),
            self._column_in_words(self.chosen),
            f"The digit: {a} XOR {b} is {differ}, and that XOR the carry of {carry} is {digit}.",
            f"The carry: {a} AND {b} is {both}; {differ} AND {carry} is {passed_on}; "
            f"{both} OR {passed_on} is {carry_out}.",
        ]

    def _introduction(self) -> list[str]:
        lines = [self._addition_in_words()]
        if self._unit:
            lines.append(self._counts_in_words())
        return lines

    @property
    def _name(self) -> str:
        """What the row's terms add up to. Before a bend that is z, of which the bend makes h."""
        row = self.addition.row
        if self.layer.bend != "none" and not row.layer:
            return f"z[{row.row + 1}]"
        return "y" if row.name == "y[1]" and len(self.layer.worked.y) == 1 else row.name

    def _addition_in_words(self, width: int | None = None) -> str:
        """The row's terms give way, so that the two numbers are never cut off."""
        row, _, so_far, added = self.addition
        terms = [*(row.weights * row.inputs), row.b]
        here = f"Here is {_as_a_sum([so_far, added])}, in binary."
        if len(terms) <= MOST_TERMS:
            whole = f"{self._name} is {_as_a_sum(terms)}"
            for words in f"{whole}, added two at a time. {here}", f"{whole}. {here}":
                if width is None or columns(words) <= width:
                    return words
        return f"{self._name} adds {len(terms)} terms. {here}"

    @property
    def _unit(self) -> str:
        """How the two numbers were made whole, or nothing if they are as they were."""
        _, _, power, is_rounded = self.counts
        if not power:
            return "Rounded to whole numbers" if is_rounded else ""
        unit = UNITS.get(power, f"units of 1e{power}")
        return f"Rounded, and counted in {unit}" if is_rounded else f"Counted in {unit}"

    def _counts_in_words(self) -> str:
        return f"{self._unit}, that is {_as_a_sum([self.counts.a, self.counts.b])}."

    def _bits_in_words(self) -> str:
        bits = [(column.a, column.b, column.digit) for column in reversed(self.adders)]
        a, b, total = ("".join(map(str, row)) for row in zip(*bits, strict=True))
        return f"In binary that is {a} + {b} = {total}."

    def _worth_in_words(self, width: int | None = None) -> str:
        """How to read a row of bits, with a number below 0 as the example if there is one."""
        total = self.counts.a + self.counts.b
        lowest = min(self.counts.a, self.counts.b, total)
        example = lowest if lowest < 0 else total
        ones = [str(worth) for place, worth in enumerate(self.worths) if example >> place & 1]
        words, terms = "Each 1 counts its column's worth", "+".join(reversed(ones))
        if len(ones) < 2 or len(terms) > LONGEST_SUM:
            words += "."
        else:
            words += f": {example} is {terms}."
        with_sign = f"{words} The {self.worths[-1]} is for negatives."
        return with_sign if width is None or columns(with_sign) <= width else words

    def _column_in_words(self, place: int) -> str:
        column, worth = self.adders[place], self.worths[place]
        bits = f"{column.a} + {column.b} + a carry of {column.carry_in}"
        carry = f"carry {column.carry_out}"
        if worth < 0 and column.carry_out:
            carry = "and drop the carry"
        return f"Column {place + 1}, worth {worth}, has {bits}: write {column.digit}, {carry}."


def _as_a_sum(terms: Sequence[float]) -> str:
    later = (f"({number(term)})" if term < 0 else number(term) for term in terms[1:])
    return " + ".join([number(terms[0]), *later])
