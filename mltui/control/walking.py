"""The student is the algorithm: they choose each step, and then the machine races them."""

import contextlib
import math
from collections.abc import Callable

import msgspec

from mltui.control import marker
from mltui.control.run import NoLimits, Run
from mltui.control.sitting import Sitting
from mltui.control.views import Marker, Overlay, Point
from mltui.errors import InputError
from mltui.lessons.attempts import Attempt
from mltui.lessons.facts import Facts
from mltui.lessons.format import Walk
from mltui.lessons.marking import mark
from mltui.lessons.walks import WalkCourse
from mltui.text import count, number, vector

PATH = "path so far"  # the key, in a page's draft, of a walk that is not finished


class Walking:
    def __init__(
        self, question: Walk, sitting: Sitting, run: Run, answer: Callable[[Attempt], object]
    ) -> None:
        self.question, self.sitting, self.run, self._answer = question, sitting, run, answer
        self.ground, self._view = WalkCourse(sitting.page, question), run.view
        given = [attempt.path for attempt in sitting.attempts if not attempt.skipped]
        self.path: list[Point] = []
        with contextlib.suppress(InputError, msgspec.MsgspecError):  # the page may have changed
            unfinished = msgspec.json.decode(run.draft.pop(PATH, "[]"), type=list[Point])
            self.ground.check(path := unfinished or list(given[-1] if given else ()))
            self.path = path
        self.under_way = PATH in sitting.draft or not sitting.attempts
        self.show()
        if self._racing:
            run.seek(question.steps)

    @property
    def draft(self) -> dict[str, str]:
        unfinished = self.under_way and self.path
        return {PATH: msgspec.json.encode(self.path).decode()} if unfinished else {}

    @property
    def enter_means(self) -> str:
        return "stop here" if self.path else "step here"

    @property
    def _here(self) -> Point:
        return self.path[-1] if self.path else self.ground.start

    @property
    def _racing(self) -> bool:
        return not self.under_way and self.sitting.answer_known

    def show(self) -> None:
        """Put the walker where the student stands or, for the race, the machine at the start."""
        run, ground, direction = self.run, self.ground, self.sitting.page.direction
        run.let_go()
        run.lent_marker = None
        if direction is None:  # a walk always directs the screen
            return
        if self._racing:
            readings = {key: f"for the machine, {name}" for key, name in direction.readings.items()}
            # With two paths to name, the slope and its label would be in the way.
            layers = direction.layers and tuple(n for n in direction.layers if n != "slope")
            run.limits = self.sitting
            run.direction = direction._replace(readings=readings, layers=layers)
            run.load(ground.origin)
        else:  # a walk for practice has its fog too
            run.limits = NoLimits(last_open_step=0)
            run.direction = direction._replace(last_step=0)
            run.load(ground.standing_at(self._here))
        places = [ground.start, *self.path]
        run.overlay = Overlay(
            self._view,
            path=tuple(place if place[1:] else (*place, ground.height(place)) for place in places),
            rival=self._machines_place if self._racing else None,
            origin=ground.origin,
            words=self._path_in_words(places) if self.path else "",
        )
        if self.under_way:
            run.lent_marker = Marker(
                "step here",
                ground.names,
                self._here,
                read=self._about_step,
                use=self._step_to,
                precision=self.question.stride / 4 if self.question.stride else None,
            )
            marker.hand_over(run)

    def _machines_place(self) -> Point | None:
        found = Facts(self.run.in_force, self.run.machine)
        try:
            return tuple(map(found.number, [*self.ground.names, self.question.height][:2]))
        except InputError:  # it has run away
            return None

    def _path_in_words(self, places: list[Point]) -> str:
        said = [vector(place) if place[1:] else number(place[0]) for place in places]
        return f"Your path in {', '.join(self.ground.names)} is {', '.join(said)}."

    def _about_step(self, place: Point) -> str:
        left = f"{count(self.question.steps - len(self.path), 'step')} left"
        if (stride := self.question.stride) is None:
            return left
        if self.ground.is_too_far(self._here, place):
            return f"too far: {number(math.dist(self._here, place), 3)}, over {number(stride)}"
        return f"{left}, each up to {number(stride)} long"

    def _step_to(self, place: Point) -> None:
        try:
            self.ground.check([*self.path, place])
        except InputError as error:
            raise InputError(f"You cannot step there: {error}.") from error
        self.path.append(place)
        if len(self.path) == self.question.steps:
            self._finish()
        else:
            self.show()

    def enter(self) -> None:
        """Enter comes here only if the marker has not moved, or has been put away."""
        marker.hand_over(self.run)
        if not self.path:
            raise InputError("First move the marker with the arrows, or type its place.")
        if mark(self.sitting.page, self._attempt).right and not self.sitting.withheld:
            self._finish()  # the goal is met, so stopping loses nothing
        else:
            self.run.outbox.confirm("End your walk here?", self._finish)

    @property
    def _attempt(self) -> Attempt:
        return Attempt(values=self.ground.values_at(self._here), path=tuple(self.path))

    def _finish(self) -> None:
        self._answer(self._attempt)

    def end(self) -> None:
        """The walk has been handed in, or skipped, so the machine may have its turn."""
        self.under_way = False
        self.show()
        if self._racing:
            self.run.player.play(None)

    def restart(self) -> None:
        if self.path and not self.sitting.attempts:
            raise InputError("A step cannot be taken back. You can walk again afterwards.")
        self.path, self.under_way = [], True
        self.show()
