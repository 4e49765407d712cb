"""The network's pictures: its units and weights, and the regions that it gives to each class."""

import math

import numpy as np

from mltui.control.views import Marker, Point, Slider
from mltui.engine.settings import MOST_IN_ROWS
from mltui.engine.trace import csv_row
from mltui.machines.algorithm import BARE_LOSS
from mltui.machines.network import Network, working
from mltui.machines.working import LABEL_WIDTH, Equation, Line, format_line
from mltui.maths.weights import penalised
from mltui.screens.base import MachineScreen
from mltui.screens.network import gallery, maps, passes, unit, words
from mltui.screens.network.crossbar import Crossbar
from mltui.screens.network.drawing import Example, NetworkDrawing
from mltui.screens.network.funnel import Funnel
from mltui.screens.network.input_map import InputMap
from mltui.screens.network.sampler import Sampler
from mltui.screens.network.wiring import Wiring
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, fullest, number

SPAN = 100  # steps on a new plot
SHORTEST_PLOT = 8  # rows
ROOM_FOR_A_KEY = 10  # rows
WIDE = 100  # columns
KEY = 25  # columns beside a large map
LOSS = len("loss 0.000123 ")  # columns
ANSWERS = ("regions", "examples", "held_out")
FROM_BELOW = " (from hidden units)"


class NetworkScreen(MachineScreen[Network]):
    views = (
        "units_and_weights", "regions_alone", "regions_and_loss", "every_unit", "one_unit",
        "every_layer", "accuracy_and_loss",
    )  # fmt: skip
    titles = {"regions_alone": "the regions", "one_unit": "one unit and its bend"}
    layers = {
        "units_and_weights": ("weights", "numbers", "unit_maps", *ANSWERS, "loss"),
        "regions_alone": (*ANSWERS, "loss"),
        "regions_and_loss": ANSWERS,
        "every_unit": ("examples",),
        "one_unit": ("sum", "bend", "result"),
        "every_layer": ("values", "gradients"),
    }
    extra_layers = ("held_out",)

    def draw_units_and_weights(self, canvas: Canvas) -> None:
        network = self.algorithm
        left, right = canvas.halves(self._share_for_units(canvas))
        if has_caption := canvas.height > ROOM_FOR_A_KEY and not self._single:
            left, caption = _without_last_row(left)
        drawing = self._layout_for(left)(left, network, self.machine.state, self._example())
        if self.shows("weights"):
            drawing.draw_weights(with_numbers=self.shows("numbers"))
        drawing.draw_units(with_maps=self.shows("unit_maps"))
        if has_caption:
            drawing.draw_caption(caption, with_maps=self.shows("unit_maps"))
        spare = None
        if self.shows("loss"):
            right, spare = self._draw_loss_at_the_foot(right)
        if has_caption and network.classes and Charset.shades:
            right = self._draw_key_in_shades(right, spare)
        elif has_caption and network.classes:
            right = self._draw_key_at_the_foot(right, drawing.names_the_classes)
        self._draw_answers(right)

    def _layout_for(self, canvas: Canvas) -> type[NetworkDrawing]:
        network = self.algorithm
        if network.hidden and not self._single:
            for layout in (Sampler,) if network.hidden[1:] else (Crossbar, Funnel, Sampler):
                if layout.suits(canvas, network):
                    return layout
        return Wiring

    def _share_for_units(self, canvas: Canvas) -> float:
        if not self.algorithm.hidden:
            return 0.4
        return 0.71 if canvas.width < WIDE else 0.66

    def _draw_loss_at_the_foot(self, canvas: Canvas) -> tuple[Canvas, Canvas | None]:
        """A plot if it fits, or else a number. Returns the rows left, and any room beside it."""
        rows = min(canvas.width // 2, canvas.height * 2 // 3)
        if canvas.height - rows > SHORTEST_PLOT:
            self._draw_curve(canvas.part(0, rows + 1), "loss")
            return canvas.part(0, 0, height=rows), None
        canvas, row = _without_last_row(canvas)
        return canvas, row.part(max(self._draw_loss(row) + 1, LOSS), 0)

    def _draw_key_in_shades(self, canvas: Canvas, spare: Canvas | None = None) -> Canvas:
        """A row on the fills and one on the letters. Returns the rows that are left."""
        network, (canvas, letters) = self.algorithm, _without_last_row(canvas)
        canvas, shades = _without_last_row(canvas)
        maps.draw_shades_key(shades, network)
        maps.draw_key_row(letters, network, self._shows_mistakes and spare is None)
        if self._shows_mistakes and spare is not None:
            maps.draw_mistakes_key(spare, network)
        return canvas

    def _draw_key_at_the_foot(self, canvas: Canvas, classes_are_named: bool) -> Canvas:
        """The key to the map of the answers. Returns the rows that are left."""
        network, (canvas, row) = self.algorithm, _without_last_row(canvas)
        if not network.hidden:
            maps.draw_key_row(row, network, self._shows_mistakes)
            return canvas
        if self._shows_mistakes:
            maps.draw_mistakes_key(row, network)
        if not classes_are_named:
            canvas, row = _without_last_row(canvas)
            maps.draw_key_row(row, network, with_mistakes=False)
        return canvas

    def describe_units_and_weights(self) -> list[str]:
        shape, *weights = words.units(self.algorithm, self.machine.state)
        return [shape, *(weights if self.shows("numbers") else ()), *self.describe_regions_alone()]

    def marker_units_and_weights(self) -> Marker | None:
        network = self.algorithm
        if network.sizes[0] > 2 or not self._has_plane:
            return None
        names = network.samples.x_names
        start = network.ask or tuple((x.low + x.high) / 2 for x in maps.axes_of(network))
        return Marker(
            "ask about this point",
            names,
            start[: len(names)],
            place=lambda point: {"ask": point},
            read=self._answer_at,
        )

    marker_regions_and_loss = marker_units_and_weights

    def usual_sliders(self) -> list[Slider]:
        """Given weights are turned by hand, a unit at a time. Otherwise, how it is trained."""
        network = self.algorithm
        if network.weights and not self._single and network.layout.size <= MOST_IN_ROWS:
            layer, place, _ = network.followed
            row, inputs = network.units.index((layer, place)) + 1, network.sizes[layer - 1]
            entries = [network.followed.input or inputs + 1] if inputs > 2 else range(1, inputs + 2)
            labels = {n: "bias" if n > inputs else f"w{n}" for n in entries}
            if self.machine.state.step:  # training has moved the weights on from the sliders
                labels[entries[0]] = f"start: {labels[entries[0]]}"
            return [Slider(f"weights[{row}][{n}]", -10, 10, 0.5, labels[n]) for n in labels]
        sliders = [Slider("eta", 0.001, 3, meaning="the step size")]
        if network.held_out:
            return [*sliders, Slider("l2", 0, 0.1, 0.005, meaning="weight decay")]
        if self._single or not network.hidden:
            return [*sliders, self._chooser()]
        return [*sliders, Slider("activation", label="bend"), self._chooser()]

    def _chooser(self) -> Slider:
        return Slider(
            "weight",
            1,
            self.algorithm.layout.size,
            label="weight#",
            meaning=str(self.algorithm.followed),
        )

    @property
    def _single(self) -> bool:
        return len(self.algorithm.samples.y) == 1

    @property
    def _shows_mistakes(self) -> bool:
        """Whether any example on the map is wrong. If none is, a key to them would only alarm."""
        network, state = self.algorithm, self.machine.state
        if not network.classes:
            return False
        if network.held_out and self.shows("held_out") and network.marks(state, True).accuracy < 1:
            return True
        return self.shows("examples") and network.marks(state).accuracy < 1

    @property
    def _has_plane(self) -> bool:
        """Whether the answers are drawn over the inputs, as regions or as a curve."""
        network = self.algorithm
        curve = network.sizes[0] == 1 and network.sizes[-1] == 1
        return not self._single and (bool(network.classes) or curve)

    def _example(self) -> Example | None:
        """The row whose values the units show: one asked about, or the chosen one."""
        network = self.algorithm
        if asked := self.marker or network.ask:
            return Example("the point asked", np.array(asked[: network.sizes[0]]))
        if self._single or network.sizes[0] > 2:
            # Following each new batch would repaint every unit at every step.
            place = network.example - 1
            if network.steady:
                place = working.journey(network, self.machine.before).place
            return Example(f"row {place + 1}", np.asarray(network.samples.x[place]))
        return None

    def _answers_at(self, point: Point) -> np.ndarray:
        network = self.algorithm
        out = network.layers_at(self.machine.state, np.array([point]))[-1].h
        answers = network.odds(out) if network.classes else network.answers(out)
        return np.asarray(np.nan_to_num(answers[0]))

    def _answer_at(self, point: Point) -> str:
        answers = self._answers_at(point)
        if not self.algorithm.classes:
            return f"it gives {number(answers[0])}"
        best = int(answers.argmax())
        return f"it says {maps.letter_of(best)}, {answers[best]:.0%} sure"

    def _draw_answers(self, canvas: Canvas, smooth: bool = False) -> None:
        network, state = self.algorithm, self.machine.state
        if self._single:
            maps.draw_targets(canvas, network, state)
            return
        if not self._has_plane:
            maps.draw_guesses(canvas, network, state)
            return
        if not network.classes:
            self.put_marker_on(maps.draw_curve(canvas, network, state, self.shows("examples")))
            return
        plot = maps.map_of_inputs(canvas, network)
        only = None
        if self.shows("regions") and self.shows("examples") and not self.shows("held_out"):
            only = maps.thinned(plot, network, state)
        if self.shows("regions"):
            maps.fill_regions(plot, network, state, smooth, only)
            if only is not None or not smooth:
                plot.title.centre(plot.title.width // 2, 0, self._verdict(plot, only))
        if self.shows("held_out"):
            maps.mark_examples(plot, network, state, held_out=True)
        if self.shows("examples"):
            maps.mark_examples(plot, network, state, only=only)
        if network.ask and network.sizes[0] == 2:
            plot.marks(network.ask[0], network.ask[1], "?", Ink.HERE)
        self.put_marker_on(plot)

    def _verdict(self, plot: InputMap, only: np.ndarray | None) -> str:
        """The fullest heading that fits over the regions."""
        network, state = self.algorithm, self.machine.state
        score = maps.score_of(network, state)
        percent = f"{math.floor(100 * network.marks(state).accuracy)}%"
        short, drawn = f"{percent} right", "" if only is None else f", {len(only)} drawn"
        if network.sizes[0] > 2:
            forms = [f"a slice; {score}", f"a slice; {short}", f"slice; {percent}", "a slice"]
        else:
            forms = [f"its answers: {score}", f"answers: {score}", score]
            forms += [score.replace(" of ", "/"), short]
        if network.held_out and self.shows("held_out"):
            forms, short = [f"training: {score}"], f"training: {short}"
        return fullest(plot.title.width, *(form + drawn for form in forms), short)

    def _draw_loss(self, canvas: Canvas, curve: str = "loss", name: str = "loss") -> int:
        network, state = self.algorithm, self.machine.state
        # Unlike the curve, this leaves out any units that are switched off.
        now = network.marks(state, held_out=curve != "loss").loss
        if curve == "loss" and network.l2 and network.held_out:  # like for like
            now -= float(penalised(0.0, network.in_use(state), network.l2))
            name = "training loss"
        x = canvas.put(0, 0, name, Ink.FAINT) + 1
        return canvas.put(x, 0, number(now, 3))

    def draw_regions_alone(self, canvas: Canvas) -> None:
        network = self.algorithm
        room = canvas.width - KEY - 2
        # Stretched any wider, a circle or a spiral could not be recognised.
        width = min(room, 5 * canvas.height) if network.classes else room
        self._draw_answers(canvas.part(0, 0, width), smooth=True)
        key = canvas.part(width + 2, 1)
        if network.classes and self.shows("regions"):
            canvas.put(width + 2, 0, "the areas are its answers", Ink.FAINT)
        y = (
            maps.draw_key(key, network, self._scores(), self._shows_mistakes)
            if network.classes
            else 0
        )
        if self.shows("loss"):
            self._draw_loss(key.part(0, y))
            if network.held_out:
                self._draw_loss(key.part(0, y + 1), "held_out_loss", "held-out loss")
        if network.classes and network.sizes[0] > 2:
            key.paragraph(y + 2, "A slice, with the others at their means.", Ink.FAINT)

    def _scores(self) -> list[str]:
        """A score for each set of rows that is marked on the map."""
        network, state = self.algorithm, self.machine.state
        seen = maps.score_of(network, state)
        if not (network.held_out and self.shows("held_out")):
            return [seen]
        return [f"training: {seen}", f"held out: {maps.score_of(network, state, held_out=True)}"]

    def describe_regions_alone(self) -> list[str]:
        network = self.algorithm
        lines = words.examples(network) if self.shows("examples") and network.classes else []
        if self.shows("regions") or not network.classes:
            lines += words.answers(network, self.machine.state)
        if network.classes and network.held_out and self.shows("held_out"):
            score = maps.score_of(network, self.machine.state, held_out=True)
            lines.append(f"Of the held-out rows, it has {score}.")
        return lines

    def marker_regions_alone(self) -> Marker | None:
        """In a typed table of points, the marker adds one that contradicts the network."""
        network, asking = self.algorithm, self.marker_units_and_weights()
        points_only = network.sizes[0] == 2 and network.samples.x_names == network.samples.x_columns
        if asking is None or network.data or not network.classes or not points_only:
            return asking

        def other_class(point: Point) -> int:
            return int(np.argsort(-self._answers_at(point), kind="stable")[1])

        def with_example(point: Point) -> dict[str, str]:
            samples = network.samples
            classes = [*samples.y.astype(int).ravel(), other_class(point)]
            rows = zip([*samples.x.tolist(), point], classes, strict=True)
            lines = [[*xy, network.classes[n]] for xy, n in rows]
            return {"rows": "".join(map(csv_row, [[*samples.x_names, samples.y_name], *lines]))}

        def read(point: Point) -> str:
            return f"{self._answer_at(point)}; add {maps.letter_of(other_class(point))}"

        return asking._replace(action="add an example", place=with_example, read=read)

    def draw_regions_and_loss(self, canvas: Canvas) -> None:
        left, right = canvas.halves(0.5)
        has_key = self.algorithm.classes and canvas.height >= ROOM_FOR_A_KEY
        if has_key and Charset.shades:
            left = self._draw_key_in_shades(left)
        elif has_key:
            left, key = _without_last_row(left)
            maps.draw_key_row(key, self.algorithm, self._shows_mistakes)
        self._draw_answers(left)
        self._draw_curve(right, "loss")

    def describe_regions_and_loss(self) -> list[str]:
        return self.describe_regions_alone() + self.describe_accuracy_and_loss()

    def _draw_curve(self, canvas: Canvas, name: str, log: bool = False) -> None:
        """Runs are compared on the rows that they never saw, if there are any."""
        unseen = f"held_out_{name}"
        if self.algorithm.held_out and self.run.comparison.kept:
            self.draw_history(canvas, unseen, f"held-out {name}", log, SPAN)
            return
        beside = [(unseen, "held out")] if self.algorithm.held_out else []
        title = self.loss_title(name) if name == "loss" else name
        self.draw_history(canvas, name, title, log, SPAN, beside)

    def draw_accuracy_and_loss(self, canvas: Canvas) -> None:
        if self.algorithm.classes:
            left, canvas = canvas.halves(0.5)
            self._draw_curve(left, "accuracy")
        self._draw_curve(canvas, "loss", log=True)

    def describe_accuracy_and_loss(self) -> list[str]:
        titles = {name: name.replace("_", " ") for name in self.algorithm.curves}
        titles["loss"] = self.loss_title("loss")
        del titles[BARE_LOSS]  # that is what is described as the loss
        curves = filter(self.machine.has_curve, titles)
        return [line for name in curves for line in self.describe_history(name, titles[name])]

    def draw_every_unit(self, canvas: Canvas) -> None:
        """Each hidden unit's map, as large as they will all go."""
        network, state = self.algorithm, self.machine.state
        if not network.hidden:
            words = "It has no hidden units to map, so here are its answers. Press e to add some."
            self.draw_regions_alone(canvas.part(0, canvas.paragraph(0, words)))
            return
        canvas.line(
            0, 0, f"What each hidden unit gives at each point ({maps.axes_in_words(network)})"
        )
        x = fills.draw_swatches(canvas, 0, 1, *maps.unit_key(network.activation, gallery.SCALE))
        if self.shows("examples"):
            maps.draw_key_to_few(canvas.part(x + 2, 1), network)
        gallery.draw(canvas.part(0, 2), network, state, self.shows("examples"))

    def describe_every_unit(self) -> list[str]:
        return words.where_units_fire(self.algorithm, self.machine.state)

    def draw_one_unit(self, canvas: Canvas) -> None:
        network, state = self.algorithm, self.machine.state
        x = canvas.line(0, 0, f"{unit.name_of(network)}: {unit.sum_of(network, state)}", Ink.STRONG)
        maps.draw_key_to_few(canvas.part(x + 2, 0), network)
        spare = [canvas.at(x + n, 0) for n in range(len(FROM_BELOW) + 1)]
        if network.followed.layer > 1 and set(spare) == {" "}:  # the key matters more
            canvas.put(x, 0, FROM_BELOW, Ink.FAINT)
        parts = list(filter(self.shows, self.layers["one_unit"]))
        for n, part in enumerate(parts):
            width = (canvas.width + 2) // len(parts)
            panel = canvas.part(n * width, 2, width - 2)
            canvas.centre(n * width + width // 2 + 1, 1, unit.heading_of(network, part), Ink.STRONG)
            if part == "bend":
                unit.draw_bend(panel, network, state)
                continue
            unit.draw_sum_and_result(panel, network, state, bent=part == "result")

    def describe_one_unit(self) -> list[str]:
        network, bend = self.algorithm, unit.bend_of(self.algorithm)
        passes = "z itself, with no bend" if bend == "none" else f"h = {bend}(z)"
        adds = unit.sum_of(network, self.machine.state)
        lines = [f"{unit.name_of(network)} adds up {adds}. It passes on {passes}."]
        if bend != "none" and self.shows("bend"):
            lines.append(unit.bend_in_words(network))
        return lines

    def sliders_one_unit(self) -> list[Slider]:
        network = self.algorithm
        is_output = network.squared and network.followed.layer > len(network.hidden)
        return [self._chooser(), Slider("output" if is_output else "activation", label="bend")]

    def draw_every_layer(self, canvas: Canvas) -> None:
        network, before = self.algorithm, self.machine.before
        trip = working.journey(network, before)
        canvas.line(0, 0, passes.heading(network, trip))
        mean = working.mean_in_words(network, before, trip) if self.shows("gradients") else ""
        if mean and canvas.height > len(trip.stages) + 3:
            canvas, foot = _without_last_row(canvas)
            foot.line(0, 0, mean)
        for side, half in zip(passes.HEADINGS, canvas.part(0, 1).halves(), strict=True):
            if self.shows(side):
                passes.draw(half, network, trip, side)

    def describe_every_layer(self) -> list[str]:
        trip = working.journey(self.algorithm, self.machine.before)
        lines, stages = [passes.heading(self.algorithm, trip)], range(len(trip.stages))
        for side, order in ("values", stages), ("gradients", stages[::-1]):
            for k in order if self.shows(side) else ():
                name, _, values = passes.stage(self.algorithm, trip, k, side)
                lines.append(
                    format_line(Line("", Equation(name, values, digits=2)), 78 + LABEL_WIDTH).body
                )
        mean = working.mean_in_words(self.algorithm, self.machine.before, trip)
        return [*lines, mean] if mean and self.shows("gradients") else lines

    def sliders_every_layer(self) -> list[Slider]:
        return [Slider("example", 1, self.algorithm.batch_size), self._chooser()]


def _without_last_row(canvas: Canvas) -> tuple[Canvas, Canvas]:
    """All the rows but the last, and the last."""
    return canvas.part(0, 0, height=canvas.height - 1), canvas.part(0, canvas.height - 1)
