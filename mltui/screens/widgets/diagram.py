"""A state diagram: the states in a row, with arrows rightwards above it and leftwards below."""

from collections.abc import Collection
from dataclasses import dataclass

from mltui.readers.automaton import Automaton, Transition
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns

BOX_HEIGHT = 4
ENTRANCES = "start ─►", "─►"  # the word is left out only if the diagram would not fit with it
MOST_STATES, MOST_ARROWS = 24, 200
LEAST_GAP, ROOMY_GAP = 2, 14  # columns between boxes


@dataclass
class Arc:
    """Every transition from one state to another, drawn as one arrow."""

    source: int
    target: int
    transitions: list[Transition]
    lane: int = 0  # how far out from the row it runs
    tail: int = 0  # the columns where it leaves and arrives
    head: int = 0

    @property
    def label(self) -> str:
        label = ", ".join(dict.fromkeys(each.label for each in self.transitions))
        return label if label[-1:].isalnum() else f" {label} "  # or a sign would vanish in the line

    @property
    def above(self) -> bool:
        return self.source < self.target


class StateDiagram:
    """The layout for one width. `height` is None if the machine cannot be drawn in it."""

    def __init__(self, automaton: Automaton, width: int) -> None:
        self.automaton = automaton
        self.height: int | None = None
        if len(automaton.states) > MOST_STATES or len(automaton.transitions) > MOST_ARROWS:
            return
        arcs: dict[tuple[int, int], Arc] = {}
        for each in automaton.transitions:
            ends = automaton.states.index(each.state), automaton.states.index(each.next)
            arcs.setdefault(ends, Arc(*ends, [])).transitions.append(each)
        self.loops = {arc.source: arc for arc in arcs.values() if arc.source == arc.target}
        self.arcs = [arc for arc in arcs.values() if arc.source != arc.target]
        self.arcs.sort(key=lambda arc: abs(arc.source - arc.target))
        for entrance in ENTRANCES:
            self.entrance = entrance
            if self._place_boxes(width) and self._place_arcs():
                self.top = self._lanes(above=True)
                self.height = self.top + BOX_HEIGHT + self._lanes(above=False)
                break

    def _lanes(self, above: bool) -> int:
        return max((arc.lane + 1 for arc in self.arcs if arc.above == above), default=0)

    def _ports(self, state: int, above: bool) -> list[Arc]:
        """The arcs that touch one edge of a box, in an order in which they do not cross."""
        arcs = [a for a in self.arcs if a.above == above and state in (a.source, a.target)]

        def order(arc: Arc) -> tuple[bool, int]:
            other = arc.target if arc.source == state else arc.source
            return other > state, -other

        return sorted(arcs, key=order)

    def _place_boxes(self, width: int) -> bool:
        self.widths = []
        for state, name in enumerate(self.automaton.states):
            loop = columns(f"↻ {self.loops[state].label}") if state in self.loops else 0
            ports = max(len(self._ports(state, above)) for above in (True, False))
            self.widths.append(
                max(columns(name) + 6, loop + (2 if Charset.ascii else 4), 2 * ports + 3)
            )
        start, entrance = self.automaton.places[self.automaton.start], columns(self.entrance)
        spare = width - entrance - sum(self.widths)
        wanted = max((columns(arc.label) for arc in self.arcs), default=0) + 2
        gap = min(spare // max(len(self.widths) - 1, 1), max(wanted, ROOMY_GAP))
        left = (spare - gap * (len(self.widths) - 1)) // 2
        self.lefts = [
            left + sum(self.widths[:n]) + gap * n + (entrance if n >= start else 0)
            for n in range(len(self.widths))
        ]
        return gap >= LEAST_GAP

    def _place_arcs(self) -> bool:
        for state, (left, width) in enumerate(zip(self.lefts, self.widths, strict=True)):
            for above in True, False:
                ports = self._ports(state, above)
                for n, arc in enumerate(ports):
                    x = left + width // 2 + 2 * n - len(ports) + 1
                    arc.tail, arc.head = (x, arc.head) if arc.source == state else (arc.tail, x)
        for n, arc in enumerate(self.arcs):
            busy = {other.lane for other in self.arcs[:n] if _overlap(arc, other)}
            arc.lane = min(set(range(1, len(busy) + 2)) - busy)
        return all(self._label_column(arc) is not None for arc in self.arcs)

    def _label_column(self, arc: Arc) -> int | None:
        """Centres the label on the longest stretch that no other arrow crosses, if it fits."""
        crossing = {
            x for a in self.arcs if _overlap(arc, a) and a.lane > arc.lane for x in (a.tail, a.head)
        }
        size, (left, right) = columns(arc.label), sorted((arc.tail, arc.head))
        stretches, start = [], left + 1
        for x in sorted(x for x in crossing if left < x < right):
            stretches.append(range(start, x - 1))
            start = x + 2
        longest = max([*stretches, range(start, right)], key=len)
        return longest.start + (len(longest) - size) // 2 if size <= len(longest) else None

    def draw(
        self,
        canvas: Canvas,
        live: Collection[str],
        left_behind: Collection[str],
        taken: Collection[Transition],
    ) -> None:
        """Draw the machine in the `live` states, having come along the `taken` arrows."""

        def was_taken(arc: Arc) -> bool:
            return any(each in taken for each in arc.transitions)

        # The arrows just taken go last, so that no other is drawn across them.
        for arc in sorted(self.arcs, key=was_taken):
            self._draw_arc(canvas, arc, was_taken(arc))
        for state, name in enumerate(self.automaton.states):
            box = canvas.part(self.lefts[state], self.top, self.widths[state], BOX_HEIGHT)
            _draw_box(box, "╔═╗║╚╝" if name in (self.automaton.accepting or ()) else "┌─┐│└┘")
            x = (box.width - columns(name)) // 2
            if name in live:
                box.put(1, 1, " " * (box.width - 2), Ink.HERE_CHOSEN)
                box.put(x - 2, 1, f"● {name}", Ink.HERE_CHOSEN)
            else:
                box.put(x, 1, name)
                if name in left_behind:
                    box.put(x - 2, 1, "○")
            if loop := self.loops.get(state):
                ink = Ink.STEP if was_taken(loop) else Ink.PLAIN
                box.centre(box.width // 2, 2, f"↻ {loop.label.strip()}", ink)
            if name == self.automaton.start:
                canvas.put(self.lefts[state] - columns(self.entrance), self.top + 1, self.entrance)

    def _draw_arc(self, canvas: Canvas, arc: Arc, taken: bool) -> None:
        ink = Ink.STEP if taken else Ink.FAINT
        across, upright, *corners = list("━┃┏┓┗┛" if taken else "─│┌┐└┘")
        first, last = corners[:2] if arc.above else corners[2:]
        edge, outward = (self.top - 1, -1) if arc.above else (self.top + BOX_HEIGHT, 1)
        y, (left, right) = edge + outward * arc.lane, sorted((arc.tail, arc.head))
        canvas.put(left, y, first + across * (right - left - 1) + last, ink)
        canvas.put(self._label_column(arc) or 0, y, arc.label, Ink.STEP if taken else Ink.PLAIN)
        for row in range(edge, y, outward):
            canvas.put(left, row, upright, ink)
            canvas.put(right, row, upright, ink)
        canvas.put(arc.head, edge, "▼" if arc.above else "▲", ink)


def _draw_box(canvas: Canvas, lines: str) -> None:
    top_left, across, top_right, upright, bottom_left, bottom_right = list(lines)
    inside = canvas.width - 2
    canvas.put(0, 0, top_left + across * inside + top_right)
    for y in range(1, BOX_HEIGHT - 1):
        canvas.put(0, y, upright + " " * inside + upright)
    canvas.put(0, BOX_HEIGHT - 1, bottom_left + across * inside + bottom_right)


def _overlap(a: Arc, b: Arc) -> bool:
    (a_left, a_right), (b_left, b_right) = sorted((a.tail, a.head)), sorted((b.tail, b.head))
    return a.above == b.above and a_left <= b_right and b_left <= a_right
