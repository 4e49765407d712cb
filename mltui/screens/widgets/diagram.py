"""A state diagram: the states in a row, with arrows rightwards above it and leftwards below."""

from collections.abc import Collection
from dataclasses import dataclass

from mltui.readers.automaton import Automaton, Transition
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns

BOX_HEIGHT, START_WIDTH = 4, 2
MOST_STATES, MOST_ARROWS = 24, 200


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


class Diagram:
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
        if self._place_boxes(width) and self._place_arcs():
            lanes = [
                max((a.lane + 1 for a in self.arcs if a.above == up), default=0)
                for up in (True, False)
            ]
            self.top, self.height = lanes[0], lanes[0] + BOX_HEIGHT + lanes[1]

    def _ports(self, state: int, above: bool) -> list[Arc]:
        """The arcs that touch one edge of a box, in an order in which they do not cross."""
        arcs = [a for a in self.arcs if a.above == above and state in (a.source, a.target)]
        return sorted(arcs, key=lambda a: ((other := a.source + a.target - state) > state, -other))

    def _place_boxes(self, width: int) -> bool:
        self.widths = []
        for state, name in enumerate(self.automaton.states):
            loop = columns(f"↻ {self.loops[state].label}") if state in self.loops else 0
            ports = max(len(self._ports(state, above)) for above in (True, False))
            self.widths.append(
                max(columns(name) + 6, loop + (2 if Charset.ascii else 4), 2 * ports + 3)
            )
        spare = width - START_WIDTH - sum(self.widths)
        wanted = max((columns(arc.label) for arc in self.arcs), default=0) + 2
        gap = min(spare // max(len(self.widths) - 1, 1), max(wanted, 4))
        left = START_WIDTH + (spare - gap * (len(self.widths) - 1)) // 2
        self.lefts = [left + sum(self.widths[:n]) + gap * n for n in range(len(self.widths))]
        return gap >= START_WIDTH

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
        """Where the label fits with no other arrow passing through it."""
        crossing = {
            x for a in self.arcs if _overlap(arc, a) and a.lane > arc.lane for x in (a.tail, a.head)
        }
        size, (left, right) = columns(arc.label), sorted((arc.tail, arc.head))
        places = [
            x
            for x in range(left + 1, right - size + 1)
            if not crossing & {*range(x - 1, x + size + 1)}
        ]
        return min(
            places,
            key=lambda x: (
                abs(2 * x + size - left - right) + 9 * bool(crossing & {x - 2, x + size + 1})
            ),
            default=None,
        )

    def draw(self, canvas: Canvas, live: Collection[str], taken: Collection[Transition]) -> None:
        def ink(arc: Arc) -> Ink:
            if self.automaton.states[arc.source] in live:
                return Ink.STEP
            return Ink.GOAL if any(each in taken for each in arc.transitions) else Ink.FAINT

        for arc in self.arcs:
            self._draw_arc(canvas, arc, ink(arc))
        for state, name in enumerate(self.automaton.states):
            left, width, here = self.lefts[state], self.widths[state], name in live
            corners = "╔═╗║╚╝" if name in (self.automaton.accepting or ()) else "┌─┐│└┘"
            canvas.put(left, self.top, corners[0] + corners[1] * (width - 2) + corners[2])
            for y in self.top + 1, self.top + 2:
                canvas.put(left, y, corners[3] + " " * (width - 2) + corners[3])
            canvas.put(left, self.top + 3, corners[4] + corners[1] * (width - 2) + corners[5])
            middle = left + width // 2
            canvas.centre(
                middle, self.top + 1, f"  {name}  ", Ink.HERE_CHOSEN if here else Ink.PLAIN
            )
            if loop := self.loops.get(state):
                canvas.centre(middle, self.top + 2, f"↻ {loop.label.strip()}", ink(loop))
            if name == self.automaton.start:
                canvas.put(left - START_WIDTH, self.top + 1, "─►")

    def _draw_arc(self, canvas: Canvas, arc: Arc, ink: Ink) -> None:
        edge, outward = (self.top - 1, -1) if arc.above else (self.top + BOX_HEIGHT, 1)
        y, (left, right) = edge + outward * arc.lane, sorted((arc.tail, arc.head))
        first, last = "┌┐" if arc.above else "└┘"
        canvas.put(left, y, first + "─" * (right - left - 1) + last, ink)
        canvas.put(
            self._label_column(arc) or 0, y, arc.label, Ink.PLAIN if ink == Ink.FAINT else ink
        )
        for row in range(edge, y, outward):
            canvas.put(left, row, "│", ink)
            canvas.put(right, row, "│", ink)
        canvas.put(arc.head, edge, "▼" if arc.above else "▲", ink)


def _overlap(a: Arc, b: Arc) -> bool:
    (a_left, a_right), (b_left, b_right) = sorted((a.tail, a.head)), sorted((b.tail, b.head))
    return a.above == b.above and a_left <= b_right and b_left <= a_right
