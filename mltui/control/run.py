"""One machine as a student has it: its setup, its step and how it is shown."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, Protocol

from mltui.control import habits
from mltui.control.answer_box import AnswerBox
from mltui.control.asking import WhyPlace
from mltui.control.dialogs import Outbox
from mltui.control.player import SPEEDS, Player
from mltui.control.snapshot import Recipe, Snapshot
from mltui.control.views import Marker, Overlay, Point, Span, View
from mltui.engine.comparison import Comparison, Kept
from mltui.engine.machine import Machine
from mltui.engine.settings import Setting, settings_of
from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons.direction import Direction
from mltui.machines.working import Line

LOCKED = "Predict first: the settings are locked until you have answered."


class Limits(Protocol):
    """What a lesson page holds back until its question has been answered."""

    @property
    def last_open_step(self) -> int | None: ...
    @property
    def hides_working(self) -> bool: ...
    @property
    def answer_known(self) -> bool: ...


class NoLimits(NamedTuple):
    last_open_step: int | None = None
    hides_working: bool = False
    answer_known: bool = False


class Run:
    def __init__(
        self,
        setup: Setup,
        views: Mapping[str, View],
        outbox: Outbox,
        limits: Limits | None = None,
        direction: Direction | None = None,
    ) -> None:
        """`views` has each of the machine's pictures, by its id."""
        self.setup, self.views, self.outbox = setup, views, outbox
        self.limits: Limits = limits or NoLimits()
        self.on_page, self.direction = limits is not None, direction
        self.player = Player(setup.machine(), self._last_open, habits.speed_of(setup))
        self.setting = 0  # the place of the one that is nudged
        self.revealed: int | None = None  # how many lines of working show, if not all
        # The pages of code that have been turned. On a lesson's page, those keys are the lesson's.
        self.code_page: int | None = None if self.on_page else 0
        self.draft: dict[str, str] = {}  # typed into a form, and not applied
        self.wanted: float = 0  # the step to return to when the run is redone
        self.before_replacing: Callable[[], object] = lambda: None  # keeps what was typed
        self.view_changes = 0  # counts every request for a picture, even for the same one
        self.why: WhyPlace | None = None  # while the student is opening numbers
        self.holding = ""  # "sliders" or "marker", while the arrows move one of those
        self.entry: AnswerBox | None = None  # a value that is being typed
        self.waiting_keys: list[str] = []  # pressed while the machine was arriving at its step
        self.tracks: dict[object, tuple[float, float]] = {}  # the ends of each slider
        self.marker: Point | None = None  # where it is, while the student has it out
        self.placed: Point | None = None  # where it was last placed
        self.lent_marker: Marker | None = None  # a question's, in place of the view's
        self.overlay = Overlay()
        self.window: tuple[Span, Span] | None = None  # what it moves over, as last drawn
        self._working_rows = 0
        self.arrange()

    @property
    def machine(self) -> Machine[Any]:
        return self.player.machine

    @property
    def comparison(self) -> Comparison:
        return self.player.comparison

    @property
    def place(self) -> int:
        """The present step or, during a long seek, the one that it is heading for."""
        target = self.player.target
        return self.machine.index if target is None or math.isinf(target) else int(target)

    @property
    def predicting(self) -> bool:
        return self.limits.last_open_step is not None

    @property
    def holds_back(self) -> bool:
        """Whether an answer is still shut. Any value inside a step might give it away."""
        return self.predicting or self.limits.hides_working

    def _last_open(self) -> float:
        lasts = self.limits.last_open_step, self.direction.last_step if self.direction else None
        return min((last for last in lasts if last is not None), default=math.inf)

    @property
    def offered_views(self) -> list[str]:
        if self.direction is None:
            return list(self.views)
        usual = self.setup.view if self.setup.view in self.views else next(iter(self.views))
        named = [view if view in self.views else usual for view in self.direction.views]
        return list(dict.fromkeys([*named, self.view]))

    @property
    def layers(self) -> Collection[str] | None:
        """The layers that a page has chosen, or None for the usual ones."""
        if (direction := self.direction) is None:
            return None
        view, after = self.views[self.view], direction.layers_after
        layers = direction.layers
        if layers is None:
            layers = tuple(each for each in view.layers if each not in (*view.extra_layers, *after))
        return (*layers, *after) if self.limits.answer_known else layers

    @property
    def has_picture(self) -> bool:
        """A page hides the picture by naming none of its layers."""
        return self.direction is None or self.direction.layers is None or bool(self.layers)

    @property
    def working(self) -> list[Line]:
        return self.shown_among(self.machine.working) if self._has_working else []

    def shown_among(self, working: list[Line]) -> list[Line]:
        """The lines of a working that the page, if there is one, lets show."""
        if self.direction is None:
            return working
        return self.direction.lines_among(working) if self._has_working else []

    @property
    def _has_working(self) -> bool:
        return self.direction is None or self.direction.has_working

    @property
    def working_rows(self) -> int:
        """The rows to keep for the working. They grow if need be, and never shrink."""
        if self.direction is None or self.direction.working is None:
            return self.setup.working_rows
        self._working_rows = max(self._working_rows, len(self.direction.working), len(self.working))
        return self._working_rows

    @property
    def has_sentence(self) -> bool:
        """Whether the machine may speak for itself: its notes, its remarks and its ending."""
        return self.direction is None or self.direction.sentence

    @property
    def marker_purpose(self) -> Marker | None:
        if self.lent_marker:  # another picture has other coordinates
            return self.lent_marker if self.overlay.view in ("", self.view) else None
        return self.views[self.view].marker(self)

    @property
    def in_its_own_hold(self) -> bool:
        """Whether the arrows are doing what the page, or its question, gave them to."""
        if self.holding == "marker" and self.lent_marker:
            return True
        return self.direction is not None and self.direction.arrows == self.holding

    def let_go(self) -> None:
        """Give the arrows back to stepping."""
        self.holding, self.entry, self.marker, self.placed = "", None, None, None

    @property
    def in_force(self) -> Setup:
        """The settings that the next step will use."""
        return Setup(self.setup.name, self.setup.preset, self.machine.algorithm)

    @property
    def settings(self) -> list[Setting]:
        """Those that may be changed. A page that names some puts them in its own order."""
        settings = settings_of(self.setup)
        if self.direction is None:
            return settings
        return [s for named in self.direction.settings for s in settings if s.is_called(named.name)]

    @property
    def chosen_setting(self) -> Setting | None:
        settings = self.settings
        return settings[self.setting % len(settings)] if settings else None

    @property
    def setting_text(self) -> str:
        """The chosen setting, such as "η 0.1", or "η 0.1→0.05" once it has changed in mid-run."""
        if (setting := self.chosen_setting) is None:
            return ""
        now = self.in_force.values_in_use[setting.param.name]
        changed = self.setup.changes and not setting.path and now != setting.value
        return f"{setting}→{setting.written(now)}" if changed else str(setting)

    def arrange(self) -> None:
        """Show the run as its preset asks to be shown."""
        self.view = next(iter(self.views))
        self.let_go()
        self.tracks.clear()
        self.show(self.setup.view)
        self.comparison.keep_rivals(self.setup)

    def show(self, view: str) -> None:
        if view in self.views and view != self.view:
            self.view, self.window = view, None
            if self.holding == "marker":  # another picture has other coordinates
                self.let_go()

    def seek(self, step: float, hurried: bool = True) -> None:
        """Unless it is hurried, the work waits until the keys that have arrived are dealt with."""
        self.revealed, self.why, self.wanted = None, None, step
        player = self.player
        still_arriving = player.arriving and step == player.target
        (player.seek if hurried else player.seek_soon)(step)
        player.arriving = still_arriving and player.target is not None

    def load(self, setup: Setup, step: float = 0, hurried: bool = True) -> None:
        """Go to a step of a revised run. Whatever history still holds is not worked out again."""
        self.player.machine = self.machine.revised(setup.algorithm, setup.changes)
        self.setup = setup
        self.seek(step, hurried)
        if self.marker is not None and not self._fits_marker(self.marker):
            self.let_go()

    def _fits_marker(self, point: Collection[float]) -> bool:
        purpose = self.marker_purpose
        return purpose is not None and len(purpose.names) == len(point)

    def replace(self, setup: Setup, step: float = 0) -> None:
        """Put another run in this one's place. What the student typed is kept under `p`."""
        self.before_replacing()
        self.draft.clear()
        self.load(setup, step)

    def redo(
        self, values: Mapping[str, Any], hurried: bool = True, step: int | None = None
    ) -> None:
        """Change some parameters, and redo the run: up to the same step, unless one is given."""
        try:
            setup = self.setup.with_values(values)
        except InputError as error:
            if error.param in values:
                error.param = None  # the student knows what they have just changed
            raise
        # A change that ends the run early must not lose the step for the next one.
        self.load(setup, max(self.wanted, self.place) if step is None else step, hurried)

    def change_from_here(self, values: Mapping[str, Any]) -> None:
        """Give live settings new values for the steps that are still to come."""
        self.load(self.setup.with_change(self.place, values), self.place)

    def snapshot(self) -> Snapshot:
        kept = [Recipe.of(run.setup, run.step) for run in self.comparison.kept]
        return Snapshot(
            **vars(Recipe.of(self.setup, self.place)),
            view=self.view,
            setting=self.setting,
            revealed=self.revealed,
            speed=self.player.gear,
            kept=kept,
            draft=dict(self.draft),
            holding=self.holding,
            marker=None if self.marker is None else list(self.marker),
            entry=self.entry.text if self.entry else None,
            why=list(self.why.trail) if self.why else None,
            why_cursor=self.why.cursor if self.why else 0,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Show this run as the snapshot has it. The snapshot's setup must be loaded already."""
        self.show(snapshot.view)
        self.setting, self.draft = snapshot.setting, dict(snapshot.draft)
        if snapshot.speed is not None:
            self.player.speed = SPEEDS[snapshot.speed % len(SPEEDS)]
        if snapshot.kept is not None:
            self.comparison.kept = [run for run in map(_kept_run, snapshot.kept) if run]
        self.seek(snapshot.step)
        self.revealed = snapshot.revealed
        if snapshot.why is not None:
            self.why = WhyPlace(snapshot.step, list(snapshot.why), snapshot.why_cursor)
        self.let_go()
        if snapshot.marker and self._fits_marker(snapshot.marker):
            self.holding, self.marker = "marker", tuple(snapshot.marker)
        elif snapshot.holding == "sliders" and self.settings:
            self.holding = "sliders"
        if snapshot.entry is not None and (self.marker or self.settings):
            self.entry = AnswerBox(snapshot.entry)


def _kept_run(recipe: Recipe) -> Kept | None:
    try:
        setup = recipe.setup()
    except InputError:  # its file has gone, which is no reason to lose the present run
        return None
    return Kept(setup, setup.machine(), recipe.step)
