"""The state machine's pictures: its diagram or its table, over the events and the path so far."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from mltui.control.events import event_keys
from mltui.machines.fsm import StateMachine
from mltui.machines.fsm.algorithm import Whereabouts
from mltui.readers.automaton import Automaton
from mltui.screens.base import MachineScreen
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.diagram import StateDiagram
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, clip, columns, listing

GRID_NOTE = "cells give the next state"
MOST_DESCRIBED = 20  # states
EVENT_WIDTH, STATE_WIDTH = 12, 20  # longer names are cut short


@lru_cache(maxsize=2)
def layout(automaton: Automaton, width: int, charset: object) -> StateDiagram:
    return StateDiagram(automaton, width)


class StateMachineScreen(MachineScreen[StateMachine]):
    picture_rows = 13
    views = ("diagram", "table")
    layers = {  # the other view, and the path, are drawn only where there is room
        "diagram": ("diagram", "keys", "events", "path", "table"),
        "table": ("table", "keys", "events", "path", "diagram"),
    }

    @property
    def automaton(self) -> Automaton:
        return self.algorithm.automaton

    @property
    def now(self) -> Whereabouts:
        now: Whereabouts = self.machine.state
        return now

    @property
    def left_behind(self) -> frozenset[str]:
        """The states that the last event took the machine out of."""
        before: Whereabouts = self.machine.before
        return before.states - self.now.states

    def draw_diagram(self, canvas: Canvas) -> None:
        diagram = layout(self.automaton, canvas.width, Charset.state())
        if diagram.height is None or diagram.height > canvas.height - 2:
            canvas.line(0, 0, "Too large to draw in this window, so here is its table.", Ink.FAINT)
            self.draw_table(canvas.part(0, 1))
            return
        # What is left over goes to a legend, then to the path so far, and then to the table.
        states, spare = len(self.automaton.states), canvas.height - diagram.height - 2
        legend_rows = min(spare, 3)
        with_path = self.shows("path") and spare >= legend_rows + states + 2
        path_rows = states + 2 if with_path else 0
        with_table = self.shows("table") and spare >= legend_rows + path_rows + states + 4
        table_rows = states + 4 if with_table else 0
        top = (spare - legend_rows - path_rows - table_rows) // 2
        diagram.draw(canvas.part(0, top), self.now.states, self.left_behind, self.now.taken)
        y = top + diagram.height
        if legend_rows:
            self._draw_legend(canvas.part(0, y + (legend_rows - 1) // 2), loops=bool(diagram.loops))
        if table_rows:
            self._draw_grid(canvas.part(0, y + legend_rows + 1, height=states + 2))
        self._draw_input(canvas.part(0, y + legend_rows + table_rows), with_path)

    def draw_table(self, canvas: Canvas) -> None:
        states = len(self.automaton.states)
        with_path = self.shows("path") and canvas.height >= 2 * states + 7
        rows = states + 2 if with_path else min(states + 2, max(canvas.height - 3, 3))
        self._draw_grid(canvas.part(0, 0, height=rows))
        self._draw_input(canvas.part(0, rows + 1), with_path)
        rest = canvas.part(0, 2 * states + 8)
        diagram = layout(self.automaton, canvas.width, Charset.state())
        if self.shows("diagram") and diagram.height and diagram.height + 2 <= rest.height:
            diagram.draw(rest, self.now.states, self.left_behind, self.now.taken)
            self._draw_legend(rest.part(0, diagram.height + 1), loops=bool(diagram.loops))

    def describe_diagram(self) -> list[str]:
        return self.describe_table()

    def describe_table(self) -> list[str]:
        automaton = self.automaton
        page = self._page(MOST_DESCRIBED)
        lines = [f"It starts in {automaton.start}. Each state, and where each event leads:"]
        for state in page:
            remarks = ["accepts"] if state in (automaton.accepting or ()) else []
            if state in self.now.states:
                remarks.append("it is here")
            title = f"{state} ({', '.join(remarks)})" if remarks else state
            exits = (f"{arrow.label} → {arrow.next}" for arrow in automaton.exits[state])
            lines.append(f"  {title}: {listing(exits) or 'no exits'}")
        if len(page) < len(automaton.states):
            lines.append(f"These are {self._page_title(page)}.")
        if self.shows("keys") and (keys := event_keys(self.algorithm)):
            feeding = [key if key == event else f"{key} {event}" for key, event in keys.items()]
            lines.append(f"Keys that feed an event: {listing(feeding)}.")
        if self.shows("events") and (coming := self.algorithm.events[self.machine.index :]):
            lines.append(f"Events to come: {listing(coming)}.")
        return lines

    def _draw_legend(self, canvas: Canvas, loops: bool) -> None:
        entries = [("● now", Ink.HERE), ("○ before", Ink.PLAIN), ("━━► last move", Ink.STEP)]
        if loops:
            entries.append(("↻ = stays put", Ink.FAINT))
        if self.automaton.accepting:
            entries.append(("╔═╗ accepts", Ink.FAINT))
        x = (canvas.width - columns("   ".join(text for text, _ in entries))) // 2
        for text, ink in entries:
            x = canvas.put(x, 0, text, ink) + 3

    def _page(self, size: int) -> Sequence[str]:
        """The page of states that holds the present one."""
        here = min((self.automaton.places[state] for state in self.now.states), default=0)
        first = here // size * size
        return self.automaton.states[first : first + size]

    def _page_title(self, page: Sequence[str]) -> str:
        first = self.automaton.places[page[0]]
        return f"states {first + 1} to {first + len(page)} of {len(self.automaton.states):,}"

    def _draw_grid(self, canvas: Canvas) -> None:
        """A row for each state and a column for each label, or a list if those will not fit."""
        page = self._page(max(canvas.height - 2, 1))
        left = self._draw_row_names(canvas, page)
        cells: dict[str, dict[str, list[str]]] = {}
        for state in page:
            for arrow in self.automaton.exits[state][: canvas.width]:
                cells.setdefault(arrow.label, {}).setdefault(state, []).append(arrow.next)
        widths = [
            max(columns(label), *(columns(", ".join(each)) for each in column.values())) + 3
            for label, column in cells.items()
        ]
        if left + sum(widths) > canvas.width:
            self._draw_exits(canvas.part(left + 2, 0), page)
            return
        used = {(arrow.state, arrow.label) for arrow in self.now.taken}
        x = left
        canvas.put(0, 1, "─" * (left + sum(widths)), Ink.FAINT)
        for (label, column), width in zip(cells.items(), widths, strict=True):
            canvas.put(x, 0, "│", Ink.FAINT)
            canvas.put(x + 2, 0, label, Ink.STRONG)
            canvas.put(x, 1, "┼", Ink.FAINT)
            for y, state in enumerate(page, 2):
                canvas.put(x, y, "│", Ink.FAINT)
                targets = ", ".join(column.get(state, ()))
                if (state, label) in used:
                    canvas.put(x + 1, y, f"[{targets}]", Ink.STEP)
                elif targets:
                    canvas.put(x + 2, y, targets)
            x += width
        if x + 2 + len(GRID_NOTE) <= canvas.width:
            canvas.put(x + 2, 0, GRID_NOTE, Ink.FAINT)
        if len(page) < len(self.automaton.states):
            canvas.right(1, f" {self._page_title(page)}", Ink.FAINT)
        elif x + 2 + len(GRID_NOTE) <= canvas.width:
            canvas.put(canvas.put(x + 2, 1, "● now", Ink.HERE) + 3, 1, "○ before")

    def _draw_row_names(self, canvas: Canvas, page: Sequence[str]) -> int:
        """Returns the column after the names."""
        end = canvas.put(2, 0, "state \\ event", Ink.FAINT)
        for y, state in enumerate(page, 2):
            here = state in self.now.states
            if here:
                canvas.put(0, y, "●", Ink.HERE)
            elif state in self.left_behind:
                canvas.put(0, y, "○", Ink.FAINT)
            x = canvas.put(2, y, clip(state, STATE_WIDTH), Ink.HERE if here else Ink.PLAIN)
            if state in (self.automaton.accepting or ()):
                x = canvas.put(x + 1, y, "(accepts)", Ink.FAINT)
            end = max(end, x)
        return end + 1

    def _draw_exits(self, canvas: Canvas, page: Sequence[str]) -> None:
        canvas.line(0, 0, f"→ next state, for {self._page_title(page)}", Ink.FAINT)
        for y, state in enumerate(page, 2):
            exits = self.automaton.exits[state][: canvas.width]
            text = "  ".join(f"{arrow.label} → {arrow.next}" for arrow in exits)
            canvas.line(0, y, text or "no exits")

    def _draw_input(self, canvas: Canvas, with_path: bool) -> None:
        """The keys, then a page of the events, and under each the state that it led to."""
        margin = 9
        if with_path:
            names = [clip(state, STATE_WIDTH) for state in self.automaton.states]
            margin = max(margin, *(columns(name) + 4 for name in names))
            for y, name in enumerate(names, 3):
                canvas.put(0, y, name, Ink.FAINT)
        if self.shows("keys"):
            self._draw_keys(canvas, margin)
        if not (with_path or self.shows("events")):
            return
        y = 2 if with_path else 1
        canvas.put(0, y, "events", Ink.FAINT)

        events, done = self.algorithm.events, self.machine.index
        gap = 2 if with_path or not self.automaton.spelled else 1
        widest = max(map(columns, self.automaton.events[:200]), default=1)
        size = max((canvas.width - margin - 4) // (min(widest, EVENT_WIDTH) + gap), 1)
        needed = sum(min(columns(event), EVENT_WIDTH) + gap for event in events[: canvas.width])
        if needed <= canvas.width - margin:
            size = max(size, len(events))
        first = max(done - 1, 0) // size * size
        if first:
            canvas.put(margin - 2, y, "…", Ink.FAINT)
        x, middles = margin, [margin - 2]
        for step, event in enumerate(events[first : first + size], first + 1):
            text = clip(event, EVENT_WIDTH)
            canvas.put(x, y, text, Ink.PLAIN if step <= done else Ink.FAINT)
            if step == done:
                canvas.put(x - 1, y, f"[{text}]", Ink.STEP)
            middles.append(x + columns(text) // 2)
            x += columns(text) + gap
        if not events:
            canvas.put(x, y, "none yet", Ink.FAINT)
        elif first + size < len(events):
            canvas.put(x, y, "…", Ink.FAINT)
        if with_path:
            self._draw_path(canvas.part(0, 3), dict(enumerate(middles[: done - first + 1], first)))

    def _draw_path(self, canvas: Canvas, places: dict[int, int]) -> None:
        """A mark for each step, in its column and its state's row, joined to the one before."""
        rows = {
            step: {self.automaton.places[state] for state in self.machine.state_at(step).states}
            for step in places
        }
        for before, step in pairwise(places):
            left, right = places[before], places[step]
            middle = (left + right + 1) // 2
            # Among several states at once, lines for every move would be a tangle.
            alone = len(rows[before]) == len(rows[step]) == 1
            moves = [(a, b) for a in rows[before] for b in rows[step] if alone or a == b]
            wires = [[(left, a), (middle, a), (middle, b), (right, b)] for a, b in moves]
            draw_wires(canvas, wires, Ink.FAINT)
        for step, x in places.items():
            mark, ink = ("●", Ink.HERE) if step == self.machine.index else ("○", Ink.PLAIN)
            for y in rows[step]:
                canvas.put(x, y, mark, ink)

    def _draw_keys(self, canvas: Canvas, x: int) -> None:
        keys = event_keys(self.algorithm)
        canvas.put(0, 0, "press", Ink.FAINT)
        if own := [key for key, event in keys.items() if key == event]:
            x = canvas.put(x, 0, " ".join(own), Ink.STRONG) + 3
        for key, event in keys.items():
            if key != event:
                x = canvas.put(x, 0, key, Ink.STRONG) + 1
                x = canvas.put(x, 0, clip(event, EVENT_WIDTH)) + 3
        canvas.line(x, 0, "to feed an event", Ink.FAINT)
