"""Backpropagation: a formula's graph. Values come from the left, and gradients from the right."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from mltui.control.views import Slider
from mltui.machines.backprop import Backprop
from mltui.machines.backprop.working import in_names
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.graph_layout import Edge, GraphLayout, lay_out
from mltui.screens.widgets.wires import draw_wires, first_in_view
from mltui.text import Charset, clip, columns, count, number, round_up

# Rows between lanes, columns between nodes, and digits in a number: the most open comes first.
SPACINGS = (8, 20, 4), (6, 8, 4), (4, 7, 3), (4, 4, 3), (3, 5, 3), (3, 4, 3), (3, 3, 3), (3, 3, 2)
NAME_COLUMNS = 10
MOST_SLIDERS, MOST_DESCRIBED = 6, 20
ALWAYS_FIT = 7  # a graph with more nodes than this gets a slider that scrolls it


class BackpropScreen(MachineScreen[Backprop]):
    views = ("graph",)
    titles = {"graph": "the formula as a graph"}
    layers = {"graph": ("values", "gradients")}

    def draw_graph(self, canvas: Canvas) -> None:
        sweeps, area = self.algorithm, canvas.part(0, 1)
        layout, digits = self._layout(area)
        across, down = self._scroll(layout, area)
        active = self._active_edges()
        self._draw_heading(canvas, layout, across, down)
        scrolls = layout.width > area.width or layout.height > area.height
        quiet = _quiet_ink(scrolls)

        bundles: dict[tuple[bool, int], list[Edge]] = {}  # wires that may join, the lit ones last
        for user, side in layout.wires:
            source = sweeps.graph[user].inputs[side]
            bundle = source if self._is_shared(source) else len(sweeps.graph)
            bundles.setdefault(((user, side) in active, bundle), []).append((user, side))
        for (lit, _), edges in sorted(bundles.items()):
            moved = [[(x - across, y - down) for x, y in layout.wires[edge]] for edge in edges]
            draw_wires(area, moved, Ink.STEP if lit else quiet)
        for user, (x, y) in layout.places.items():
            if len(sweeps.graph[user].inputs) > 1:
                lit = any(edge[0] == user for edge in active)
                area.put(x - across - 2, y - down, "├─", Ink.STEP if lit else quiet)
        for edge in active:
            x, y = layout.wires[edge][0 if self._backwards else -1]
            area.put(x - across, y - down, "◄" if self._backwards else "►", Ink.STEP)
        if self._backwards and len(active) > 1:  # the working numbers the uses in this order
            for n, edge in enumerate(active, 1):
                x, y = layout.wires[edge][3]  # where the wire turns towards its user
                area.put(x - across - 1 - len(f"#{n}"), y - down, f"#{n}", Ink.STEP)
        for place, (x, y) in layout.places.items():
            if -2 < y - down < area.height:
                self._draw_node(area, place, x - across, y - down, digits, scrolls)
        if scrolls:
            self._name_wires(area, layout, across, down)

    def _name_wires(self, canvas: Canvas, layout: GraphLayout, across: int, down: int) -> None:
        """A wire from a node that is out of view has that node's name where it comes in."""
        graph, active = self.algorithm.graph, self._active_edges()
        for (user, side), corners in layout.wires.items():
            source = graph[user].inputs[side]
            wire = [(x - across, y - down) for x, y in [layout.places[source], *corners]]
            x, y = wire[0]
            in_view = x >= 0 and 0 <= y < canvas.height
            if not in_view and (entry := first_in_view(canvas, wire)):
                ink = Ink.STEP if (user, side) in active else Ink.PLAIN
                _write_on_wire(canvas, *entry, clip(graph[source].name, NAME_COLUMNS), ink)

    def _draw_heading(self, canvas: Canvas, layout: GraphLayout, across: int, down: int) -> None:
        sweeps, L = self.algorithm, clip(self.algorithm.graph[-1].name, NAME_COLUMNS)
        beyond = {
            "◄": across > 0,
            "▲": down > 0,
            "▼": layout.height - down > canvas.height - 1,
            "►": layout.width - across > canvas.width,
        }
        note = f"∂ is the gradient, ∂{L}/∂node" if self.shows("gradients") else ""
        if any(beyond.values()):
            note = "∂ gradient   more " if note else "more "
            note += " ".join(arrow for arrow, hidden in beyond.items() if hidden)
        formula = f"{L} = {sweeps.f.rpartition('=')[2].strip()}"
        canvas.put(0, 0, clip(formula, canvas.width - columns(note) - 2), Ink.STRONG)
        canvas.right(0, note, Ink.STRONG if any(beyond.values()) else Ink.FAINT)

    def _draw_node(
        self, canvas: Canvas, place: int, x: int, y: int, digits: int, scrolls: bool
    ) -> None:
        """What `scrolls` is sent again as it moves, so it has no fills and no unknown gradients."""
        node, state = self.algorithm.graph[place], self.machine.state
        label, here, quiet = self._label(place), place == self._focus, _quiet_ink(scrolls)
        left, size = x + columns(label), _number_columns(self.algorithm, digits)[place]
        if x < 0 or left + size > canvas.width:  # part of a name or a number would read as another
            canvas.put(x, y, "─" * (left + size - x), quiet)
            return
        canvas.put(x, y, label, Ink.HERE if here else Ink.STRONG)
        if node.inputs:
            name = clip(node.name, size)
            canvas.put(left + size - 1 - columns(name), y - 1, name, Ink.HERE if here else quiet)

        def draw_number(row: int, value: Any, fresh: bool) -> None:
            if value is not None and not scrolls:
                canvas.fill(left, row, size, 1, fills.BLUE[0] if row > y else fills.NOTHING)
            text = "?" if value is None else number(value, digits)
            usual = Ink.STEP if scrolls and row > y else Ink.PLAIN
            ink = Ink.FAINT if value is None else Ink.HERE if fresh else usual
            # A minus sign that touched the operation would read as taking away from it.
            touches = node.inputs and row == y and text[0] == "-" and len(text) + 1 == size
            canvas.put(left, row, f" {text}" if touches else f"{text} ".rjust(size), ink)
            if value is not None and left >= 0 and row >= 0:
                result = self.algorithm.graph[-1].name
                name = f"∂{result}/∂{node.name}" if row > y else node.name
                canvas.part(left, row, size, 1).tag(name)

        value = state.values[place] if self.shows("values") or not node.inputs else None
        draw_number(y, value, here and not self._backwards)
        is_known = state.gradients[place] is not None
        if self.shows("gradients") and self._backwards and (is_known or not scrolls):
            canvas.put(left - columns("∂") - 1, y + 1, "∂", quiet)
            draw_number(y + 1, state.gradients[place], here)

    def _label(self, place: int) -> str:
        node = self.algorithm.graph[place]
        if not node.inputs:
            return clip(node.name, NAME_COLUMNS) + " "
        # In ASCII, × would be spelled x, which may well be a variable.
        return f"({node.sign.replace('×', '*') if Charset.ascii else node.sign})"

    def _layout(self, area: Canvas) -> tuple[GraphLayout, int]:
        """The most open spacing that fits, or else the tightest, and the digits that go with it."""
        inputs = [node.inputs for node in self.algorithm.graph]
        for pitch, gap, digits in SPACINGS:
            sizes = _number_columns(self.algorithm, digits)
            widths = [columns(self._label(place)) + size for place, size in enumerate(sizes)]
            layout = lay_out(inputs, widths, pitch, gap)
            if layout.width <= area.width and (layout.height <= area.height or pitch == 3):
                break
        return layout, digits

    def _scroll(self, layout: GraphLayout, area: Canvas) -> tuple[int, int]:
        """The graph's column and row at the window's corner. It moves by half windows."""
        x, y = layout.places[self._looked_at]
        return _offset(x + 4, layout.width, area.width), _offset(y, layout.height, area.height)

    @property
    def _looked_at(self) -> int:
        """The node that must be in view: the one asked for, or else the step's."""
        sweeps = self.algorithm
        if sweeps.node:
            return min(sweeps.node, len(sweeps.graph)) - 1
        return sweeps.visits[max(self.machine.index - 1, 0)].place

    @property
    def _backwards(self) -> bool:
        step = self.machine.index
        return step > 0 and self.algorithm.visits[step - 1].backwards

    @property
    def _focus(self) -> int | None:
        """The node that the last step worked on."""
        step = self.machine.index
        return self.algorithm.visits[step - 1].place if step else None

    def _active_edges(self) -> list[Edge]:
        """The wires along which the last step's numbers came."""
        edges = [
            (user, side, source)
            for user, node in enumerate(self.algorithm.graph)
            for side, source in enumerate(node.inputs)
        ]
        end = 2 if self._backwards else 0
        return [edge[:2] for edge in edges if edge[end] == self._focus]

    def _is_shared(self, place: int) -> bool:
        return sum(node.inputs.count(place) for node in self.algorithm.graph) > 1

    def describe_graph(self) -> list[str]:
        sweeps, state, L = self.algorithm, self.machine.state, self.algorithm.graph[-1].name
        first = self._looked_at // MOST_DESCRIBED * MOST_DESCRIBED
        lines = [f"The graph has {count(len(sweeps.graph), 'node')}, and ends in {L}."]
        for place, node in list(enumerate(sweeps.graph))[first : first + MOST_DESCRIBED]:
            words = node.name
            if node.operation:
                words += f" = {in_names(sweeps, node, node.operation)}"
            if state.values[place] is not None and (self.shows("values") or not node.inputs):
                words += f" = {number(state.values[place])}"
            if state.gradients[place] is not None and self.shows("gradients"):
                words += f", with gradient {number(state.gradients[place])}"
            lines.append(words + ".")
        return lines

    def sliders_graph(self) -> Sequence[Slider]:
        sliders = []
        for name, value in self.algorithm.given.items():
            reach = round_up(max(1.5 * abs(value), 5))
            sliders.append(Slider(f"values[{name}]", -reach, reach))
        if (nodes := len(self.algorithm.graph)) > ALWAYS_FIT:
            return [Slider("node", 0, nodes, label="scroll"), *sliders[: MOST_SLIDERS - 1]]
        return sliders[:MOST_SLIDERS]


@lru_cache(maxsize=3)
def _number_columns(sweeps: Backprop, digits: int) -> list[int]:
    """The room that each node's numbers will need, so that nothing moves as they fill in."""
    end, _ = sweeps.advance(sweeps.start(), len(sweeps.visits))
    pairs = zip(end.values, end.gradients, strict=True)
    spaces = 2 if digits > 2 else 1
    return [spaces + max(2, *(len(number(n or 0, digits)) for n in pair)) for pair in pairs]


def _quiet_ink(scrolls: bool) -> Ink:
    """For wires and names. A graph that scrolls is sent again, and each change of ink costs."""
    return Ink.PLAIN if scrolls else Ink.FAINT


def _write_on_wire(canvas: Canvas, x: int, y: int, name: str, ink: Ink) -> None:
    """The name is left out if it would cover a node or a number."""
    under = [canvas.at(column, y) for column in range(x, x + columns(name))]
    if not any(character.isalnum() or character in ("(", "?") for character in under):
        canvas.put(x, y, name, ink)


def _offset(focus: int, size: int, room: int) -> int:
    if size <= room:
        return (size - room) // 2
    half = max(room // 2, 1)
    return min(max((focus - half // 2) // half * half, 0), size - room)
