"""Prints what has changed in the controller. A step is printed as `mltui trace` writes it."""

from typing import Any

from mltui.control import entry, experiments, keymap, marker, sliders, why
from mltui.control.controller import Controller
from mltui.control.lesson import OpenLesson
from mltui.control.readings import readings_of
from mltui.control.run import Run
from mltui.engine import trace
from mltui.lessons import wording
from mltui.lessons.format import ChoiceQuestion, Several
from mltui.machines.algorithm import Stop
from mltui.machines.params import Document
from mltui.plain import why as spoken
from mltui.plain.keyboard import say
from mltui.screens import screen_for
from mltui.text import columns, number, shown

RUN_KEYS = "Keys: l steps, h goes back, e edits, v prints more, ? lists every key, q quits."
LESSON_KEYS = "Keys: Enter answers or goes on, n and N turn the page, ? lists every key, q quits."
TYPING = (
    "Type your answer, then Enter. The arrows step, F1 gives a hint and F2 skips.\n"
    "Tab gives the keyboard to the other keys, such as ? and q."
)
CHOOSING = "Type its letter, then Enter."
CHOOSING_SEVERAL = "Type their letters, then Enter."
HANDED_OVER = "The keys are commands now. Tab or Enter goes back to your answer."
HOLDING = {
    "": "The arrows step again.",
    "sliders": "Left and right turn a slider, and up and down choose one. Or type its value.",
    "marker": "Type the marker's place and Enter, or move it with the arrows. @ puts it away.",
}
HIDDEN = "The working shows once you have answered."


class Narrator:
    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self._said: dict[str, object] = {}  # for each topic, how it stood when it was last told
        self._echoed: str | None = None  # the answer, while its line is unfinished
        self._spoke = False

    def say(self, *lines: str) -> None:
        self.end_line()
        say(*lines)
        self._spoke = True

    def end_line(self) -> None:
        if self._echoed is not None:
            print()
        self._echoed = None

    def _is_new(self, topic: str, state: object) -> bool:
        new = self._said.get(topic) != state
        self._said[topic] = state
        return new

    def catch_up(self) -> bool:
        """Returns whether there was anything to say."""
        lesson, run, outbox = self.controller.lesson, self.controller.run, self.controller.outbox
        self._spoke = False
        if self._is_new("open", lesson or run):
            self._said = {"open": lesson or run}
            self._introduce(lesson, run)
        new_page = lesson is not None and self._is_new("page", lesson.page.source)
        if lesson and new_page:
            self._said = {"open": lesson, "page": lesson.page.source}
            self._tell_page(lesson)
        if run:
            self._tell_run(run)
        if lesson:
            self._tell_question(lesson, new_page)
        self._tell_why(run)
        if outbox.notice:
            self.say(outbox.notice)
            outbox.tell("")
        if run and run.entry:
            if not run.entry.selected:
                self._echo(f"{entry.question(run)} =", run.entry.text, at_once=True)
        elif lesson and lesson.typing and not lesson.box.selected and outbox.if_confirmed is None:
            self._echo("Your answer:", lesson.box.text)
        return self._spoke

    def repeat(self) -> None:
        """Say where the run stands, after a key that changed nothing."""
        lesson = self.controller.lesson
        if asking := why.open_in(self.controller.run):
            self.say(*spoken.cursor(asking))
        elif (run := self.controller.run) and not (lesson and lesson.typing):
            self._tell_step(run)

    def _tell_why(self, run: Run | None) -> None:
        asking = why.open_in(run)
        arrived = self._is_new("trail", asking and list(asking.asking.trail))
        moved = self._is_new("cursor", asking and asking.asking.cursor)
        if asking and arrived:
            self.say(*spoken.whole(asking))
        if asking and (arrived or moved):
            self.say(*spoken.cursor(asking))
        elif arrived:
            self.say(spoken.CLOSED)

    def _introduce(self, lesson: OpenLesson | None, run: Run | None) -> None:
        if lesson:
            self.say(LESSON_KEYS)
            if lesson.sitting.box:
                self.say("Your teacher can see your answers.")
        elif run and not self.controller.room.following:
            self.say(RUN_KEYS)

    # Lessons

    def _tell_page(self, lesson: OpenLesson) -> None:
        page, whole = lesson.page, lesson.sitting.lesson
        self.say("", f"{whole.title}, page {page.number} of {len(whole.pages)}", "")
        self.say(*wording.rows(page.filled(page.source.text), wording.WIDTH))

    def _tell_question(self, lesson: OpenLesson, new_page: bool) -> None:
        sitting, page = lesson.sitting, lesson.page
        if new_page and page.question:
            self.say("", *wording.question_rows(page, wording.WIDTH))
        if self._is_new("reply", (sitting.reply, sitting.attempts[-1:])):
            if sitting.reply:
                self.say(*wording.rows(lesson.feedback, wording.WIDTH))
            elif sitting.tone == "hint":  # the hints have come round to the page's own text
                self._tell_page(lesson)
        if self._is_new("fresh", sitting.offers_fresh_numbers) and sitting.offers_fresh_numbers:
            self.say("F8 or Ctrl+N gives fresh numbers, which can earn the mark.")
        if self._is_new("trouble", sitting.trouble) and sitting.trouble:
            self.say(sitting.trouble)
        if self._is_new("keyboard", lesson.handed_over) and lesson.has_box:
            asking = CHOOSING if isinstance(page.question, ChoiceQuestion) else TYPING
            if isinstance(page.question, Several):
                asking = CHOOSING_SEVERAL
            self.say(HANDED_OVER if lesson.handed_over else asking)

    def _echo(self, label: str, text: str, at_once: bool = False) -> None:
        if self._echoed is None and not (text or at_once):
            return
        if self._echoed is not None and text.startswith(self._echoed):
            echo = shown(text.removeprefix(self._echoed))
        elif self._echoed is not None and self._echoed.startswith(text):
            echo = "\b \b" * columns(self._echoed.removeprefix(text))
        else:
            self.end_line()
            echo = shown(f"{label} {text}")
        print(echo, end="", flush=True)
        self._echoed, self._spoke = text, True

    # Runs

    def _tell_run(self, run: Run) -> None:
        setup, opening = run.setup, "step" not in self._said
        heading = [setup.title, *setup.algorithm.notes()] if run.has_sentence else []
        if self._is_new("heading", heading) and heading:
            self.say("", *heading)
        moved = self._is_new("step", (run.machine, run.machine.index, run.limits.hides_working))
        before = self._said.get("revealed")
        revealing = self._is_new("revealed", run.revealed)
        if not moved and isinstance(before, int) and run.revealed == before + 1:
            self.say(*self._working(run)[-1:])
        elif moved or revealing:
            self._tell_step(run)
        self._tell_handles(run, opening)
        if self._is_new("playing", run.player.playing) and (run.player.playing or not opening):
            self.say("Playing; space pauses." if run.player.playing else "Paused.")
        changed_view = self._is_new("view", run.view_changes)
        if changed_view and not opening:
            self._tell_picture(run, in_full=True)
        elif opening:
            self._tell_picture(run, in_full=False)
        elif run.direction:
            self._tell_news_of_picture(run)

    def _tell_handles(self, run: Run, opening: bool) -> None:
        knobs = sliders.knobs(run) if run.direction else []
        setting = next((str(knob) for knob in knobs if knob.chosen), run.setting_text)
        if self._is_new("setting", setting) and setting and not opening:
            self.say(f"Now {setting}")
        if self._is_new("holding", run.holding) and (run.holding or not opening):
            if run.holding or run.direction is None or run.direction.steps:
                self.say(HOLDING[run.holding])
            if run.holding == "sliders":
                knobs = sliders.knobs(run)
            elif marker.can_place(run) and (purpose := run.marker_purpose):
                self.say(f"Enter will {purpose.action}.")
        elif not opening:
            knobs = []
        for knob in knobs:
            meaning = f", {knob.meaning}" if knob.meaning else ""
            self.say(f"  {knob}{meaning}{' (chosen)' if knob.chosen else ''}")
        if self._is_new("overlay", run.overlay.words) and run.overlay.words:
            self.say(run.overlay.words)
        if self._is_new("marker", words := marker.words_for(run)) and words:
            self.say(f"The marker is at {words}.")
        if self._is_new("readings", readings := readings_of(run)) and readings:
            self.say(*readings)

    def _working(self, run: Run) -> list[str]:
        if run.limits.hides_working:
            return [HIDDEN]
        return [f"  {line}" for line in run.working[: run.revealed]]

    def _tell_step(self, run: Run) -> None:
        machine = run.machine
        if run.limits.hides_working or run.revealed is not None:
            self.say("", f"step {machine.index}", *self._working(run))
            return
        if run.direction:
            self._tell_directed_step(run, run.direction.steps)
            return
        self.say("", trace.step_text(machine, "" if run.on_page else run.setup.watch).rstrip())
        for label, kept in run.comparison.labelled(run.setup)[1]:
            for name in kept.algorithm.curves[:1]:
                if kept.has_curve(name):
                    value = number(kept.curve(name)[1][-1])
                    self.say(f"  Kept run ({label}): {name} is {value} at step {kept.index}.")
        if machine.stop:
            self.say(trace.ending(machine))

    def _tell_directed_step(self, run: Run, steps: bool) -> None:
        machine, lines = run.machine, self._working(run)
        if steps:
            lines.insert(0, f"step {machine.index}")
        if run.has_sentence and machine.remark:
            lines.append(f"  {machine.remark}")
        if steps and machine.stop and run.has_sentence:
            lines.append(trace.ending(machine))
        elif steps and machine.stop and not _goes_on(run, machine.stop):
            lines.append("The run has ended.")
        if lines:
            self.say("", *lines)

    def _tell_news_of_picture(self, run: Run) -> None:
        """On a page the picture may be all that a step changes, so its new lines are printed."""
        before: Any = self._said.get("picture", [])
        self._said["picture"] = lines = _description(run)
        if news := [line for line in lines if line not in before]:
            self.say(*news)

    def _tell_picture(self, run: Run, in_full: bool) -> None:
        """Print the picture's description, or else the rules and tables that it is drawn from."""
        if run.limits.hides_working and run.direction is None:
            return
        self._said["picture"] = description = _description(run)
        if description:
            self.say("", *description)
        if run.direction or not (in_full or run.on_page):
            return
        setup, machine = run.setup, run.machine
        studies = [n for n in setup.algorithm.studies if in_full or n == run.view.replace("_", "-")]
        if not description and (in_full or not studies):
            for name, text in setup.values.items():
                if text and isinstance(setup.params[name].kind, Document):
                    self.say("", text.rstrip())
        if in_full:
            self.say("", *trace.reading_lines(machine))
        for name in studies:
            self.say("", str(machine.study(name)))


def _goes_on(run: Run, stop: Stop) -> bool:
    """Whether a run that has stopped is only waiting for a slider to turn, or for an event."""
    takes_events = keymap.offers(run, experiments.feed) and stop.reason != "stuck"
    return takes_events or run.holding == "sliders"


def _description(run: Run) -> list[str]:
    if not run.has_picture:
        return []
    describe = screen_for(run.setup.name)(run).picture(run.view).describe
    return describe() if describe else []
