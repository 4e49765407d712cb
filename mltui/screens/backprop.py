"""Backpropagation: a formula's graph. Values come from the left, and gradients from the right."""

from collections.abc import Sequence
from functools import lru_cache

from mltui.control.views import Slider
from mltui.machines.backprop import Backprop
from mltui.machines.backprop.algorithm import uses_of
from mltui.machines.backprop.working import in_names
from mltui.machines.backprop.written import written
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import close_up, fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.close_up import Side
from mltui.screens.widgets.graph_layout import Edge, GraphLayout, is_uncrowded, lay_out
from mltui.screens.widgets.wires import draw_wires
from mltui.text import Charset, clip, columns, count, number, round_up

# Rows between lanes, columns between nodes, and digits in a number: the most open comes first.
SPACINGS = (
    (8, 20, 4), (6, 8, 4), (4, 7, 3), (4, 4, 3), (3, 5, 3), (3, 4, 3), (3, 3, 3), (3, 3, 2),
    (2, 5, 3), (2, 3, 3),
)  # fmt: skip
NAME_COLUMNS = 10
MOST_SLIDERS, MOST_DESCRIBED = 6, 20
ALWAYS_FIT = 7  # a graph with more nodes than this gets a slider that chooses one
TITLED = 12  # with this many rows, a close-up has a title
BOX = 10  # columns for a number in a close-up


class BackpropScreen(MachineScreen[Backprop]):
    views = ("graph",)
    titles = {"graph": "the formula as a graph"}
    layers = {"graph": ("values", "gradients")}

    def draw_graph(self, canvas: Canvas) -> None:
        area = canvas.part(0, 1)
        if self.algorithm.node or not (fitted := self._layout(area)):
            self._draw_close_up(canvas)
            return
        (layout, digits), L = fitted, clip(self.algorithm.graph[-1].name, NAME_COLUMNS)
        note = f"∂ is the gradient, ∂{L}/∂node" if self.shows("gradients") else ""
        formula = f"{L} = {self.algorithm.f.rpartition('=')[2].strip()}"
        canvas.put(0, 0, clip(formula, canvas.width - columns(note) - 2), Ink.STRONG)
        canvas.right(0, note, Ink.FAINT)
        left, top = (area.width - layout.width + 1) // 2, (area.height - layout.height + 1) // 2
        self._draw_wires(area := area.part(left, top), layout)
        for place, (x, y) in layout.places.items():
            self._draw_node(area, place, x, y, digits)

    def _draw_wires(self, area: Canvas, layout: GraphLayout) -> None:
        sweeps, active = self.algorithm, self._active_edges()
        bundles: dict[tuple[bool, int], list[Edge]] = {}  # wires that may join, the lit ones last
        for user, side in layout.wires:
            source = sweeps.graph[user].inputs[side]
            bundle = source if self._is_shared(source) else len(sweeps.graph)
            bundles.setdefault(((user, side) in active, bundle), []).append((user, side))
        for (lit, _), edges in sorted(bundles.items()):
            wires = [layout.wires[edge] for edge in edges]
            draw_wires(area, wires, Ink.STEP if lit else Ink.FAINT)
        for user, (x, y) in layout.places.items():
            if len(sweeps.graph[user].inputs) > 1:
                lit = any(edge[0] == user for edge in active)
                area.put(x - 2, y, "├─", Ink.STEP if lit else Ink.FAINT)
        for edge in active:
            x, y = layout.wires[edge][0 if self._backwards else -1]
            area.put(x, y, "◄" if self._backwards else "►", Ink.STEP)
        if self._backwards and len(active) > 1:  # the working numbers the uses in this order
            for n, edge in enumerate(active, 1):
                x, y = layout.wires[edge][3]  # where the wire turns towards its user
                area.put(x - 1 - len(f"#{n}"), y, f"#{n}", Ink.STEP)

    def _draw_node(self, canvas: Canvas, place: int, x: int, y: int, digits: int) -> None:
        node, here = self.algorithm.graph[place], place == self._focus
        left = canvas.put(x, y, self._label(place), Ink.HERE if here else Ink.STRONG)
        size = _number_columns(self.algorithm, digits)[place]
        if node.inputs:
            name = clip(node.name, size)
            end = left + size - _margin(digits)
            canvas.put(end - columns(name), y - 1, name, Ink.HERE if here else Ink.FAINT)
        if self._shows_gradients:
            canvas.put(left - columns("∂") - 1, y + 1, "∂", Ink.FAINT)
        self._draw_numbers(canvas.part(left, y, size), place, digits)

    def _draw_numbers(self, canvas: Canvas, place: int, digits: int) -> None:
        """A node's value, and under it its gradient."""
        graph, state = self.algorithm.graph, self.machine.state
        name, is_shown = graph[place].name, self.shows("values") or not graph[place].inputs
        rows = [(name, state.values[place] if is_shown else None, fills.NOTHING)]
        if self._shows_gradients:
            rows.append((f"∂{graph[-1].name}/∂{name}", state.gradients[place], fills.BLUE[0]))
        for y, (name, value, fill) in enumerate(rows):
            box, text, ink = canvas.part(0, y, height=1), "?", Ink.FAINT
            if value is not None:
                box.fill(0, 0, box.width, 1, fill)
                box.tag(name)
                is_fresh = place == self._focus and bool(y) == self._backwards
                text, ink = number(value, digits), Ink.HERE if is_fresh else Ink.PLAIN
            box.line(0, 0, text.rjust(box.width - _margin(digits)) + " " * _margin(digits), ink)

    def _draw_close_up(self, canvas: Canvas) -> None:
        graph, place = self.algorithm.graph, self._looked_at
        name, L = (clip(graph[each].name, NAME_COLUMNS) for each in (place, -1))
        text, stretches = written(tuple(graph))
        top = 1 if canvas.height >= TITLED else 0
        if top:
            words = (
                f"A close-up of one of the graph's {len(graph)} nodes, and its part of the formula:"
            )
            canvas.line(0, 0, words, Ink.FAINT)
        left = canvas.put(0, top, f"{L} = ", Ink.STRONG)
        close_up.draw_stretches(canvas.part(left, top), text, stretches[place], name)
        inputs = list(dict.fromkeys(graph[place].inputs))
        users = list(dict.fromkeys(use.user for use in uses_of(graph, place)))
        here, back = place == self._focus, self._backwards
        close_up.draw_neighbours(
            canvas.part(0, 2 + 2 * top),
            place,
            Side("comes from", inputs, "nothing: its value is given", here and not back),
            Side("goes into", users, "nothing: it is the result", here and back),
            self._draw_card,
        )

    def _draw_card(self, canvas: Canvas, place: int) -> int:
        ink = Ink.HERE if place == self._looked_at else Ink.STRONG
        canvas.line(0, 0, self._definition(place), ink)
        gradient, digits = ("gradient", 4) if canvas.width >= 2 * BOX else ("∂", 2)
        left = max(len("value"), len(gradient)) + 1
        box = canvas.part(left, 1, BOX + 1)
        for y, words in enumerate(["value", gradient] if self._shows_gradients else ["value"]):
            canvas.put(0, 1 + y, words, Ink.FAINT)
            box.fill(0, y, box.width, 1, fills.NOTHING)
        self._draw_numbers(box, place, digits)
        return left + box.width

    def _definition(self, place: int) -> str:
        node = self.algorithm.graph[place]
        if not node.operation:
            return node.name
        return f"{node.name} = {in_names(self.algorithm, node, node.operation)}"

    def _label(self, place: int) -> str:
        node = self.algorithm.graph[place]
        if not node.inputs:
            return clip(node.name, NAME_COLUMNS) + " "
        # In ASCII, × would be spelled x, which may well be a variable.
        return f"({node.sign.replace('×', '*') if Charset.ascii else node.sign})"

    def _layout(self, area: Canvas) -> tuple[GraphLayout, int] | None:
        """The most open spacing that fits, if any does, and the digits that go with it."""
        inputs = [node.inputs for node in self.algorithm.graph]
        for pitch, gap, digits in SPACINGS:
            sizes = _number_columns(self.algorithm, digits)
            widths = [columns(self._label(place)) + size for place, size in enumerate(sizes)]
            layout = lay_out(inputs, widths, pitch, gap)
            fits = layout.width <= area.width and layout.height <= area.height
            if fits and (pitch > 2 or is_uncrowded(layout, inputs, widths)):
                return layout, digits
        return None

    @property
    def _shows_gradients(self) -> bool:
        return self.shows("gradients") and self._backwards

    @property
    def _looked_at(self) -> int:
        """The node for a close-up: the one asked for, or else the step's."""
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
            words = self._definition(place)
            if state.values[place] is not None and (self.shows("values") or not node.inputs):
                words += f" = {number(state.values[place])}"
            if state.gradients[place] is not None and self.shows("gradients"):
                words += f", with gradient {number(state.gradients[place])}"
            lines.append(words + ".")
        return lines

    def usual_sliders(self) -> Sequence[Slider]:
        sliders = []
        for name, value in self.algorithm.given.items():
            reach = round_up(max(1.5 * abs(value), 5))
            sliders.append(Slider(f"values[{name}]", -reach, reach))
        return sliders[:MOST_SLIDERS]

    def sliders_graph(self) -> Sequence[Slider]:
        sliders = self.usual_sliders()
        if (nodes := len(self.algorithm.graph)) > ALWAYS_FIT:
            return [Slider("node", 0, nodes, label="close-up"), *sliders[: MOST_SLIDERS - 1]]
        return sliders


@lru_cache(maxsize=3)
def _number_columns(sweeps: Backprop, digits: int) -> list[int]:
    """The room that each node's numbers will need, so that nothing moves as they fill in."""
    end, _ = sweeps.advance(sweeps.start(), len(sweeps.visits))
    pairs = zip(end.values, end.gradients, strict=True)
    spaces = 1 + _margin(digits)
    return [spaces + max(2, *(len(number(n or 0, digits)) for n in pair)) for pair in pairs]


def _margin(digits: int) -> int:
    """The space after a number. In the tightest graphs there is only the one before it."""
    return 1 if digits > 2 else 0
