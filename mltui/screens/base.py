"""The pictures of one machine. They draw on a canvas, and know nothing of Textual or of keys."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar, cast

from mltui.control.views import Marker, Overlay, Point, Slider, View
from mltui.engine.changes import Change
from mltui.engine.comparison import Comparison
from mltui.engine.machine import Machine
from mltui.engine.setups import Setup
from mltui.machines.algorithm import BARE_LOSS, Algorithm
from mltui.screens.widgets import code
from mltui.screens.widgets.bars import draw_reading
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import number

if TYPE_CHECKING:  # this needs numpy, which some machines do without
    from mltui.screens.widgets.window import Window

A = TypeVar("A", bound=Algorithm[Any])
ROWS_UNDER_CODE = 11  # with so many to spare, the code has the first picture under it
ROOMY_UNDER_CODE = 16  # and the working gives way, rather than leave that picture fewer than these


class Subject(Protocol):
    """What the pictures are of."""

    @property
    def setup(self) -> Setup: ...
    @property
    def machine(self) -> Machine[Any]: ...
    @property
    def comparison(self) -> Comparison: ...
    @property
    def layers(self) -> Collection[str] | None: ...
    @property
    def marker(self) -> Point | None: ...
    @property
    def overlay(self) -> Overlay: ...
    @property
    def revealed(self) -> int | None: ...
    @property
    def holds_back(self) -> bool: ...
    @property
    def code_page(self) -> int | None: ...


class Picture(NamedTuple):
    id: str  # lesson files, presets and saves name it, so it never changes
    title: str
    draw: Callable[[Canvas], object]
    describe: Callable[[], list[str]] | None  # lines that say the same, for plain mode


class MachineScreen(Generic[A]):
    """A subclass lists ids in `views`, and has a `draw_<id>(canvas)` for each.

    It adds a title in `titles` where the id would make a poor one. A view may also have layers,
    sliders and a marker. The frame draws the last two, and the controller has their keys.

        class DescentScreen(MachineScreen[Descent]):
            views = ("the_walk",)
            layers = {"the_walk": ("ground", "path", "gradient")}  # a lesson page picks among them

            def draw_the_walk(self, canvas):
                plot = Plot(canvas, ...)
                if self.shows("path"):
                    ...
                self.put_marker_on(plot)  # in every view with a plot: a question may use it too

            def describe_the_walk(self):  # what plain mode prints in place of the picture
                lines = ["The ground is a bowl, lowest at (2, 1)."]
                if self.shows("path"):
                    lines.append(...)
                return lines

            def sliders_the_walk(self):  # three fit in a row at 80 columns
                return [Slider("eta", 0.001, 2), Slider("x0", -5, 5, label="start")]

            def marker_the_walk(self):  # or None, if this run has no use for one
                return Marker(
                    "start here",
                    ("x", "y"),
                    start=(self.algorithm.x0, self.algorithm.y0),
                    place=lambda point: {"x0": point[0], "y0": point[1]},
                    read=lambda point: f"f = {number(height(*point))}",
                    restarts=True,
                )

    A marker that only asks about a point has `read` and no `place`. One that adds an example
    places a longer table: `{"rows": f"{rows}{x},{y}\\n"}`. To draw something that goes with the
    marker, read `self.marker`. Views with no `sliders_<id>` have `usual_sliders()`.
    """

    views: ClassVar[tuple[str, ...]] = ("readings",)
    titles: ClassVar[dict[str, str]] = {}
    layers: ClassVar[dict[str, tuple[str, ...]]] = {}  # by view; lesson files name them
    diagnoses: ClassVar[tuple[str, ...]] = ()  # the views that show why a run goes wrong
    extra_layers: ClassVar[tuple[str, ...]] = ()  # those that show only if a page names them
    picture_rows: ClassVar[int] = 11  # on a lesson page, the working gives way to fewer than this

    def __init__(self, run: Subject) -> None:
        self.run = run
        self.marker_plot: Window | None = None
        self._listed: tuple[object, code.Code] = None, code.Code("", [])  # a moment, and its code

    @classmethod
    def title_of(cls, view: str) -> str:
        return cls.titles.get(view, view.replace("_", " "))

    @classmethod
    def view(cls, view: str) -> View:
        return View(
            cls.title_of(view),
            cls.layers.get(view, ()),
            cls.extra_layers,
            lambda run: cls(run).sliders_of(view),
            lambda run: cls(run).marker_of(view),
        )

    def sliders_of(self, view: str) -> Sequence[Slider] | None:
        declared: Callable[[], Sequence[Slider] | None]
        declared = getattr(self, f"sliders_{view}", self.usual_sliders)
        return declared()

    def usual_sliders(self) -> Sequence[Slider] | None:
        """The sliders of a view that has none of its own. None means the first few settings."""
        return None

    def marker_of(self, view: str) -> Marker | None:
        declared = getattr(self, f"marker_{view}", None)
        return declared() if declared else None

    @property
    def marker(self) -> Point | None:
        """Where the marker is, while the student has it out."""
        return self.run.marker

    def put_marker_on(self, plot: Window) -> None:
        """Say which plot the marker moves over. It is drawn last, on top of all else."""
        self.marker_plot = plot

    def shows(self, layer: str) -> bool:
        """Whether to draw and describe a layer. A lesson page may have named only some."""
        chosen = self.run.layers
        return layer not in self.extra_layers if chosen is None else layer in chosen

    def picture(self, view: str) -> Picture:
        draw, describe = getattr(self, f"draw_{view}"), getattr(self, f"describe_{view}", None)
        return Picture(view, self.title_of(view), draw, describe)

    @property
    def setup(self) -> Setup:
        return self.run.setup

    @property
    def machine(self) -> Machine[Any]:
        return self.run.machine

    @property
    def algorithm(self) -> A:
        """The algorithm with the settings that are in force at this step."""
        return cast(A, self.machine.algorithm)

    def draw_code(self, canvas: Canvas) -> None:
        """Draw the source of the step. Every machine has this view, after its own."""
        revealing = self.run.revealed is not None
        y = self.listing(canvas.width).draw(canvas, self.run.code_page, follows_mark=revealing)
        if self._has_picture_under(y, canvas.height):
            self.picture(self.views[0]).draw(canvas.part(0, y + 1))

    def code_needs_rows(self, width: int, beside: int, alone: int) -> bool:
        """Whether the working must give way. The code has so many rows `beside` it, and `alone`."""
        listing = self.listing(width)
        has_picture = self._has_picture_under(listing.height, alone)
        is_squeezed = has_picture and beside - listing.height <= ROOMY_UNDER_CODE
        return is_squeezed or not listing.fits(beside)

    def _has_picture_under(self, rows: int, height: int) -> bool:
        is_large = height > code.TALL
        return is_large and height - rows > ROWS_UNDER_CODE and self.run.layers is None

    def describe_code(self) -> list[str]:
        return code.describe_code(self._code())

    def closing_words(self, view: str, usual: str) -> str:
        """The sentence under a view once the run has stopped, if the usual one does not suit it."""
        return usual

    def note_on_setting(self) -> str:
        """Words to follow the setting on the top line, if a step does not use it as it is."""
        return ""

    def listing(self, width: int) -> code.Listing:
        return code.Listing(self._code(), width)

    def _code(self) -> code.Code:
        """It is found by running the step again, so the last is kept."""
        from mltui.screens.recipes import recipe_for  # the other views open sooner without it

        machine, revealed, has_values = self.machine, self.run.revealed, not self.run.holds_back
        if self._listed[0] != (moment := (machine, machine.index, revealed, has_values)):
            self._listed = moment, recipe_for(self.setup.name, machine).code(revealed, has_values)
        return self._listed[1]

    @property
    def origin(self) -> A:
        """The algorithm to choose axes for. They stay with it while a student walks by hand."""
        return cast(A, (self.run.overlay.origin or self.setup).algorithm)

    def draw_readings(self, canvas: Canvas) -> None:
        """Draw the first two curves, for a machine that has no picture of its own."""
        for name, half in zip(self.algorithm.curves, canvas.halves(), strict=False):
            self.draw_history(half, name, name)

    def describe_readings(self) -> list[str]:
        lines = []
        for name in filter(self.machine.has_curve, self.algorithm.curves[:2]):
            _, values = self.machine.curve(name)
            lines.append(f"{name} was {number(values[0])} at first, and is {number(values[-1])}.")
        return lines

    def draw_history(
        self,
        canvas: Canvas,
        curve: str,
        name: str,
        log: bool = False,
        span: int = 10,
        beside: Sequence[tuple[str, str]] = (),
        decades: int = 1,
        held_out: bool = False,
        key: Canvas | None = None,
    ) -> None:
        """Draw a curve against the step, with the kept runs. `beside` adds labelled curves.

        Those have the look of what is held out, which `held_out` gives to the main curve.
        Plots that stand side by side may share the rows of one `key`.
        """
        # This needs numpy, which the machines that have no curves do without.
        from mltui.screens.widgets.history import KEPT_LOOKS, Series, draw_history, mark_changes

        label, others = self.run.comparison.labelled(self.setup)
        own = [Series(*self.curve_of(self.machine, curve), label or "training")]
        if held_out:
            own = [own[0]._replace(label=label or "held out", symbol="◆", ink=Ink.GOAL)]
        for each, text in beside:
            own.append(Series(*self.curve_of(self.machine, each), text, "◆", Ink.GOAL))
        kept = [
            Series(*self.curve_of(machine, curve), text, *look)
            for (text, machine), look in zip(others, KEPT_LOOKS, strict=False)
            if machine.has_curve(curve)
        ]
        plot = draw_history(canvas, name, own, kept, log, span, decades, "accuracy" in curve, key)
        made = [change for change in self.setup.changes if change.step <= self.machine.index]
        mark_changes(plot, [(change.step, self._words_for(change)) for change in made])

    def describe_history(self, curve: str, name: str) -> list[str]:
        """Say what `draw_history` draws: a curve at a few steps, for each run."""
        from mltui.screens.widgets.history import KEPT_LOOKS, describe_series

        _, others = self.run.comparison.labelled(self.setup)
        return [describe_series(name, *self.curve_of(self.machine, curve))] + [
            describe_series(f"run {symbol}, {label}", *self.curve_of(machine, curve))
            for (label, machine), (symbol, _) in zip(others, KEPT_LOOKS, strict=False)
            if machine.has_curve(curve)
        ]

    def draw_latest(self, canvas: Canvas, curve: str, name: str, for_key: int) -> Canvas:
        """Write a reading at the top right. Returns the rest of that row, for a key."""
        return draw_reading(canvas, name, *self.machine.curve(curve), for_key)

    def describe_latest(self, curve: str, name: str) -> str:
        """Say the number that `draw_latest` writes."""
        return f"The {name} is {number(self.machine.curve(curve)[1][-1], 3)}."

    def curve_of(self, machine: Machine[Any], name: str) -> tuple[list[float], list[float]]:
        """The steps and values that `draw_history` plots.

        A held-out loss has no penalty in it, so the training loss beside it has none either.
        """
        return machine.curve(BARE_LOSS if name == "loss" and machine.has_curve(BARE_LOSS) else name)

    def loss_title(self, title: str) -> str:
        """A title for what `curve_of` gives as the loss, which says if that leaves anything out."""
        return f"{title} before the penalty" if self.machine.has_curve(BARE_LOSS) else title

    def _words_for(self, change: Change) -> str:
        param = self.setup.params[change.name]
        return f"{param.symbol} {param.write(change.value)}"
