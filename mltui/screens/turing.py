"""The Turing machine's pictures: the tape round the head with the rules, and the tape over time."""

from collections.abc import Iterable
from math import ceil

from mltui.machines.turing import Turing
from mltui.machines.turing.algorithm import Configuration, read
from mltui.machines.turing.table import RuleTable, count_marks
from mltui.readers.program import Rule
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import spacetime
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.spacetime import Rows, glyph
from mltui.text import clip, columns, count

MOVES = {-1: "left", 0: "stay", 1: "right"}
HEADINGS = ("", "state", "read", "write", "move", "next")
LONG_HEADINGS = ("rule", "in state", "on reading", "write", "move", "go to state")
CELL = 4  # columns, with one of its walls
TAPE_ROWS = 4
KEY_WIDTH = 18
WRITTEN = "[ ] just written"
STEPS_WIDTH = 58  # the least in which the recent steps are worth drawing beside the rules
MOST_DESCRIBED = 20  # rules
TALL = 24  # with this many rows, the recent steps have the tape above them


class TuringScreen(MachineScreen[Turing]):
    views = ("tape_and_rules", "recent_steps", "the_whole_run")
    layers = {"tape_and_rules": ("tape", "rules", "recent_steps")}
    _first_cell: int | None = None

    @property
    def table(self) -> RuleTable:
        return self.algorithm.table

    @property
    def fired(self) -> int | None:
        """The index of the rule that the last step used."""
        return self.table.firing(self.machine.before) if self.machine.index else None

    def draw_tape_and_rules(self, canvas: Canvas) -> None:
        rules = len(self.table.program.rules)
        roomy = canvas.height >= TAPE_ROWS + rules + 3
        if self.shows("tape"):
            self._draw_tape(canvas)
        if not self.shows("rules"):
            return
        below = canvas.part(0, TAPE_ROWS + 1 if roomy else TAPE_ROWS)
        width = sum(self._widths(LONG_HEADINGS)) + 2 * len(LONG_HEADINGS) + 3
        if rules >= below.height or width + KEY_WIDTH > below.width:
            self._draw_rules(below.part(0, 0, height=below.height - 1), HEADINGS, gap=1)
            below.centre(below.width // 2, below.height - 1, "   ".join(self._key()), Ink.STEP)
            return
        recent = self.shows("recent_steps")
        if recent and below.height >= rules + 14:
            self._draw_steps(below.part(0, rules + 3))
        elif recent and below.width >= width + KEY_WIDTH + STEPS_WIDTH:
            self._draw_steps(below.part(width + KEY_WIDTH + 2, 0))
            below = below.part(0, 0, width + KEY_WIDTH)
        left = (below.width - width - KEY_WIDTH) // 2
        self._draw_rules(below.part(left, 0, width), LONG_HEADINGS, gap=2)
        for y, entry in enumerate(["key", *self._key()]):
            below.put(left + width, y, f"│ {entry}", Ink.FAINT)

    def _key(self) -> list[str]:
        blank = self.table.program.blank
        return [WRITTEN, "► rule just used", f"{blank if blank.isalnum() else '_'} is a blank"]

    def draw_recent_steps(self, canvas: Canvas) -> None:
        if canvas.height >= TALL:
            canvas.right(TAPE_ROWS, WRITTEN, Ink.STEP)
            self._draw_tape(canvas)
            canvas = canvas.part(0, TAPE_ROWS + 1)
        self._draw_steps(canvas)

    def _draw_steps(self, canvas: Canvas) -> None:
        rows = self._latest_steps(canvas.height - 3)
        spacetime.draw_symbols(canvas, self.table, rows, self._rule_at)

    def _rule_at(self, now: Configuration) -> str:
        number = self.table.firing(now) or 0
        return f"rule {number + 1}: {self._in_words(number)}"

    def _in_words(self, number: int) -> str:
        state, reads, write, move, target = self._words(self.table.program.rules[number])
        return f"in {state}, on {reads}: write {write}, {move}, go to {target}"

    def draw_the_whole_run(self, canvas: Canvas) -> None:
        spacetime.draw_areas(canvas, self.table, *self._spaced_steps(canvas.height - 2))

    def describe_tape_and_rules(self) -> list[str]:
        rules, fired = self.table.program.rules, self.fired
        first = (fired or 0) // MOST_DESCRIBED * MOST_DESCRIBED
        page = rules[first : first + MOST_DESCRIBED]
        now = self.machine.state
        lines = [f"In state {now.state}, with the head in brackets: {self._round_the_head(now)}"]
        if not self.shows("tape"):
            lines.clear()
        if not self.shows("rules"):
            return lines
        for number in range(first, first + len(page)):
            used = " (just used)" if number == fired else ""
            lines.append(f"  Rule {number + 1}{used}: {self._in_words(number)}")
        if len(page) < len(rules):
            lines.append(f"There are {len(rules):,} rules in all.")
        return lines

    def describe_recent_steps(self) -> list[str]:
        steps = range(max(self.machine.index - 7, 0), self.machine.index + 1)
        return ["The latest steps, with the head in brackets:"] + [
            f"  step {step}, state {row.state}: {self._round_the_head(row)}"
            for step, row in self._rows(steps).items()
        ]

    def describe_the_whole_run(self) -> list[str]:
        rows, _ = self._spaced_steps(9)
        used = spacetime.extent(rows)
        return [f"At these steps the marks and head lie from cell {used[0]} to {used[-1]}:"] + [
            f"  step {step:,}: {count(count_marks(row.tape), 'mark')}, head on cell {row.head}"
            for step, row in rows.items()
        ]

    def _rows(self, steps: Iterable[int]) -> Rows:
        return {step: self.machine.state_at(step) for step in steps}

    def _latest_steps(self, most: int) -> Rows:
        """When the picture is full it scrolls by a quarter, which costs less than a row a step."""
        index, most = self.machine.index, max(most, 1)
        jump = max(most // 4, 1)
        first = ceil(max(index + 1 - most, 0) / jump) * jump
        return self._rows(range(first, index + 1))

    def _spaced_steps(self, most: int) -> tuple[Rows, int]:
        """Evenly spaced steps and then the present one, and the space between them."""
        index, every = self.machine.index, 1
        while index > every * max(most - 1, 1):
            every *= 2
        return self._rows([*range(0, index, every), index]), every

    def _round_the_head(self, now: Configuration) -> str:
        used = spacetime.extent({0: now})
        cells = []
        for position in range(max(used.start, now.head - 12), min(used.stop, now.head + 13)):
            symbol = glyph(self.table, read(now.tape, position), "_")
            cells.append(f"[{symbol}]" if position == now.head else symbol)
        if used.start < now.head - 12:
            cells.insert(0, "…")
        if used.stop > now.head + 13:
            cells.append("…")
        return " ".join(cells)

    def _window(self, cells: int) -> range:
        """The cells in view. They stay put until the head nears an edge, and then recentre."""
        head, first = self.machine.state.head, self._first_cell
        if first is None or not first < head < first + cells - 1:
            self._first_cell = first = head - cells // 2
        return range(first, first + cells)

    def _draw_tape(self, canvas: Canvas) -> None:
        now, before = self.machine.state, self.machine.before
        window = self._window((canvas.width - 1) // CELL)
        # The ends are left open, since the tape has none.
        for y, (inside, wall) in enumerate([("─", "┬"), (" ", "│"), ("─", "┴")]):
            canvas.put(0, y, inside + wall.join([inside * 3] * len(window)) + inside, Ink.FAINT)
        for position in window:
            x, symbol = CELL * (position - window.start) + 2, read(now.tape, position)
            text = glyph(self.table, symbol, " ")
            here, written = position == now.head, self.machine.index and position == before.head
            if written:
                canvas.put(x - 1, 1, f"[{text}]", Ink.HERE_CHOSEN if here else Ink.STEP)
            elif here:
                canvas.put(x - 1, 1, f" {text} ", Ink.HERE_CHOSEN)
            else:
                canvas.put(x, 1, text, Ink.PLAIN if symbol else Ink.FAINT)
            if position % 5 == 0:
                canvas.centre(x, 0, f" {position} ", Ink.FAINT)  # a line would read as a minus
        x = CELL * (now.head - window.start) + 2
        canvas.put(x, 2, "▲", Ink.HERE)
        canvas.centre(x, 3, f"head, in state {clip(now.state, 30)}", Ink.HERE)

    def _widths(self, headings: tuple[str, ...]) -> list[int]:
        rules = self.table.program.rules
        sample = [headings, *((str(len(rules)), *self._words(rule)) for rule in rules[:200])]
        return [min(max(map(columns, column)), 14) for column in zip(*sample, strict=True)]

    def _draw_rules(self, canvas: Canvas, headings: tuple[str, ...], gap: int) -> None:
        """The rules in as many blocks as fit side by side, or the page that holds the last used."""
        rules, fired, rows = self.table.program.rules, self.fired, canvas.height - 1
        if rows < 1:
            return
        widths = [width + gap for width in self._widths(headings)]
        block = sum(widths) + 2
        blocks = max((canvas.width + 1) // block, 1)
        if len(rules) > rows * blocks:
            rows = max(rows - 1, 1)  # to leave a row that says which page this is
        elif len(rules) > rows:
            rows = ceil(len(rules) / ceil(len(rules) / rows))  # blocks of about one length
        first = (fired or 0) // (rows * blocks) * rows * blocks
        page = range(first, min(first + rows * blocks, len(rules)))

        def draw_row(x: int, y: int, words: Iterable[str], ink: Ink) -> None:
            for word, width in zip(words, widths, strict=True):
                canvas.put(x, y, clip(word, width - gap), ink)
                x += width

        for place, number in enumerate(page):
            x, y = place // rows * block, place % rows + 1
            if y == 1:
                draw_row(x + gap, 0, headings, Ink.FAINT)
            if number == fired:
                canvas.put(x, y, "►", Ink.STEP)
            ink = Ink.STEP if number == fired else Ink.PLAIN
            draw_row(x + gap, y, (str(number + 1), *self._words(rules[number])), ink)
        if len(page) < len(rules):
            where = f"rules {first + 1} to {page.stop} of {len(rules):,}"
            canvas.put(1, rows + 1, where, Ink.FAINT)

    def _words(self, rule: Rule) -> tuple[str, ...]:
        """A rule's state, read, write, move and next."""

        def symbol(text: str) -> str:
            return "_" if text == self.table.program.blank and not text.isalnum() else text

        if rule.read is not None:
            reads = symbol(rule.read)
        else:
            reads = "any" if rule.unless is None else f"!{symbol(rule.unless)}"
        write = "same" if rule.write is None else symbol(rule.write)
        target = rule.next or "same"
        if len(target) == 1 and target in self.table.program.halting:  # a letter does not say so
            target += " (halt)"
        return rule.state or "any", reads, write, MOVES[rule.move], target
