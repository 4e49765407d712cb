"""A guess at a number, on the picture: put there with the marker, or typed and then drawn."""

from collections.abc import Callable

from mltui.control import marker
from mltui.control.run import Run
from mltui.control.sitting import Sitting
from mltui.control.views import Marker, Overlay, Pin, Point
from mltui.errors import InputError
from mltui.lessons import closeness, facts
from mltui.lessons.attempts import Attempt
from mltui.lessons.format import Landing, NumberQuestion


class Guessing:
    def __init__(
        self,
        question: NumberQuestion,
        sitting: Sitting,
        run: Run,
        answer: Callable[[Attempt], object],
    ) -> None:
        self.question, self.sitting, self.run, self._answer = question, sitting, run, answer
        self._view, self._axis = run.view, self._axis_of_answer()
        self.show()

    def _axis_of_answer(self) -> str:
        """Which way the picture measures the answer: across, up, both or none."""
        if isinstance(self.question, Landing):
            return "both" if self.sitting.page.marker_start[1:] else "across"
        if self.question.axis:
            return self.question.axis
        purpose = self.run.marker_purpose
        names = list(purpose.names) if purpose and not purpose.cells else []
        asked = facts.entries_of(self.question.value)
        for axis, coordinates in ("across", names[:1]), ("up", names[1:]), ("both", names):
            if asked == coordinates:
                return axis
        return "none"

    def show(self) -> None:
        """Make the picture and the marker agree with the answers so far."""
        run, page = self.run, self.sitting.page
        run.overlay = Overlay(self._view, self._pins())
        if not isinstance(self.question, Landing):
            return
        run.let_go()
        run.lent_marker = None
        if not self.sitting.answer_known:
            run.lent_marker = Marker(
                "guess here",
                page.marker_labels,
                self._guess() or page.marker_start,
                use=self._use,
                precision=self.question.tolerance,
                upright=self.question.axis == "up",
            )
            marker.hand_over(run)

    def _use(self, point: Point) -> None:
        self._answer(Attempt(", ".join(f"{each:.12g}" for each in point)))

    def enter(self) -> None:
        """Enter comes here only if the marker has not moved, or has been put away."""
        marker.hand_over(self.run)
        raise InputError("First move the marker with the arrows, or type its place.")

    @property
    def _has_right_number(self) -> bool:
        verdict = self.sitting.verdict
        return bool(verdict and verdict.right) and not isinstance(self.question, Landing)

    def _guess(self) -> Point:
        given = [attempt for attempt in self.sitting.attempts if not attempt.skipped]
        given = given[:-1] if self._has_right_number else given
        return closeness.numbers_meant(self.sitting.page, given[-1].text) if given else ()

    def _pins(self) -> tuple[Pin, ...]:
        is_earlier = self._has_right_number  # that is where the machine goes, and needs no pin
        pins = self._pin(self._guess(), "earlier guess" if is_earlier else "your guess", real=False)
        if self.sitting.answer_known and (pins or isinstance(self.question, Landing)):
            answer = self.sitting.page.answer
            if not isinstance(answer, str):
                point = tuple(answer) if isinstance(answer, list) else (answer,)
                if facts.written(list(point)) == facts.written(list(self._guess())):
                    return self._pin(point, "your guess", real=True)
                pins += self._pin(point, "really", real=True)
        return pins

    def _pin(self, point: Point, label: str, real: bool) -> tuple[Pin, ...]:
        words = f"{label} {facts.written(list(point) if point[1:] else sum(point))}"
        match self._axis, point:
            case "across", (x,):
                return (Pin(x, None, words, real),)
            case "up", (y,):
                return (Pin(None, y, words, real),)
            case "both", (x, y):
                return (Pin(x, y, words, real),)
        return ()
