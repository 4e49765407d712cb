"""For authors: runs every page of a lesson to find its mistakes, and prints its answers."""

import contextlib
import math
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mltui.engine import trace
from mltui.engine.settings import settings_of
from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons import attempts, closeness, facts, goals, marking, wording
from mltui.lessons.answers import Idiom
from mltui.lessons.chances import answers_differ
from mltui.lessons.direction import Direction, is_labelled
from mltui.lessons.draws import listed
from mltui.lessons.format import (
    Build,
    ChoiceQuestion,
    Goal,
    Landing,
    Mend,
    NumberQuestion,
    Question,
    ShortText,
    Walk,
    Withheld,
    Written,
)
from mltui.lessons.loading import Lesson, read
from mltui.lessons.page import TELLING_KEYS, Page
from mltui.lessons.walks import WalkCourse
from mltui.machines.params import File
from mltui.text import Charset, clip, columns, number

TEMPLATE = Path(__file__).with_name("template.toml")
TELLING_READINGS = ("safe_eta",)
STEPS_SEARCHED = 40  # for a label of working, from the page's own step onwards


class Offer(NamedTuple):
    """What the screen has for a machine, for a page to choose among."""

    layers: Mapping[str, Collection[str]]  # by view
    diagnoses: Collection[str]  # the views that show why a run goes wrong
    keys: Collection[str]
    has_marker: Callable[[str], bool]  # by view
    has_plot: Callable[[str], bool]  # by view: whether a question's marker can move over it


def template() -> str:
    """The text of a new lesson, with an id of its own."""
    text = TEMPLATE.read_text(encoding="utf-8")
    return text.replace('id = "my-lesson"', f'id = "{os.urandom(6).hex()}"', 1)


def check(path: Path, offer_for: Callable[[Setup], Offer]) -> tuple[Lesson, list[str]]:
    lesson, mistakes = read(path)
    for page in lesson.pages:
        mistakes += _in_any_draw(page, offer_for)
    return lesson, sorted(
        mistakes, key=lambda each: int(each[5:].split(",")[0]) if each.startswith("page ") else 0
    )


def _in_any_draw(page: Page, offer_for: Callable[[Setup], Offer]) -> list[str]:
    """The mistakes in the first draw that has any."""
    for numbers in page.draws.sample():
        drawn = page.drawn(numbers)
        mistakes = _Checker(drawn, offer_for).mistakes
        if not mistakes and drawn.files != page.files:
            mistakes = [f"page {page.number}, draw: a file cannot be drawn"]
        if mistakes:
            return [f"{each} (with {listed(numbers)})" if numbers else each for each in mistakes]
    return []


class _Checker:
    def __init__(self, page: Page, offer_for: Callable[[Setup], Offer]) -> None:
        self.page, self.mistakes = page, list[str]()
        with self.key("machine"):
            self._machine(offer_for)
        if self.mistakes:
            return
        match page.question:
            case Question(withheld=Withheld()):
                self.say("question", "this is the students' copy of homework, which has no key")
            case Landing() as question:
                self._landing(question)
            case ShortText() as question:
                self._text(question)
            case Walk() as question:
                self._walk(question)
            case Mend() as question:
                self._mend(question)
            case NumberQuestion() as question:
                self._number(question)
            case ChoiceQuestion(option=options) if not any(option.right for option in options):
                self.say("question.option", "mark one of them with right = true")
            case Goal() as question:
                self._goal(question)
            case Build() as question:
                self._build(question)
            case Written(feeds=feeds) if feeds:
                self._among("question.feeds", [feeds], page.setup.params if page.setup else ())
        if not self.mistakes:
            self._words()

    def say(self, key: str, mistake: str) -> None:
        self.mistakes.append(f"page {self.page.number}, {key}: {mistake}")

    @contextlib.contextmanager
    def key(self, key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            inner = f" ({error.param})" if error.param and key != "machine" else ""
            self.say(error.param or key if key == "machine" else key + inner, str(error))

    def _machine(self, offer_for: Callable[[Setup], Offer]) -> None:
        source = self.page.source
        if (setup := self.page.setup) is None:
            if isinstance(self.page.question, Landing):
                self.say("question.kind", "this needs the page to have a machine")
            for key in "preset", "params", "change", "step", "view", "play", *source.directing_keys:
                if getattr(source, key) or key in source.directing_keys:
                    self.say(key, "this needs the page to have a machine")
            return
        for name in source.draw.keys() & source.params.keys():
            self.say(f"draw.{name}", "params sets it too")
        offer = offer_for(setup)
        self._among("view", [source.view] if source.view else [], offer.layers)
        self._among("other_views", source.other_views or [], offer.layers)
        if not self.mistakes and (direction := self.page.direction):
            self._direction(setup, direction, offer)
        if (last := facts.run(setup, source.step).index) < source.step:
            self.say("step", f"the machine stops at step {last}")
        elif setup.changes and (end := facts.run(setup, setup.changes[-1].step)).stop:
            self.say("change", f"the machine stops at step {end.index}")

    def _among(self, key: str, named: Collection[str], known: Collection[str]) -> None:
        for name in named:
            if name not in known:
                which = f"must be one of {', '.join(known)}" if known else "there are none here"
                self.say(key, which if key == "view" else f'"{clip(name, 30)}": {which}')

    def _direction(self, setup: Setup, direction: Direction, offer: Offer) -> None:
        source, question = self.page.source, self.page.question
        views = [view or setup.view or next(iter(offer.layers)) for view in direction.views]
        layers = dict.fromkeys(layer for view in views for layer in offer.layers[view])
        self._among("layers", direction.layers or (), layers)
        self._among("layers_after", direction.layers_after, layers)
        if direction.layers:
            named_layers = {*direction.layers, *direction.layers_after}
            for view in views[1:]:
                if (own := offer.layers[view]) and named_layers.isdisjoint(own):
                    parts = ", ".join(own)
                    self.say("layers", f"it names no part of {view}, whose parts are {parts}")
        self._among("keys", direction.keys, offer.keys)
        self._working(setup, direction.working or ())
        settings = settings_of(setup)
        for handle in direction.settings:
            named = [setting for setting in settings if setting.is_called(handle.name)]
            if "[" in handle.name and not named:
                self._among("settings", [handle.name], [setting.name for setting in settings])
            if handle.low is not None and handle.high is not None and handle.low >= handle.high:
                self.say("settings", f"the low of {handle.name} must be below its high")
        if isinstance(question, Landing | Walk):
            if direction.layers == () or not offer.has_plot(views[0]):
                plots = ", ".join(filter(offer.has_plot, offer.layers)) or "none"
                self.say("view", f"the marker needs a plot in view; this machine's are: {plots}")
        elif isinstance(question, Goal) and question.vary:
            with self.key("question.vary"):
                varied = {setup.param_named(name).name for name in question.vary}
                placing = direction.arrows == "marker" or direction.keys
                if not (varied & direction.params or placing):
                    self.say("settings", "none of them is one that the goal lets vary")
        if isinstance(question, Mend):
            for view in set(views) & set(offer.diagnoses):
                self.say("view", f"{view} would name the fault")
            for formula in direction.readings:
                if set(re.findall(r"\w+", formula)) & set(TELLING_READINGS):
                    self.say("readings", f'"{clip(formula, 30)}" would name the fault')
        if direction.arrows == "sliders" and not any(
            setting.is_called(handle.name) for setting in settings for handle in direction.settings
        ):
            self.say("arrows", "there are no sliders to turn; name some in settings")
        if direction.arrows == "marker" and not offer.has_marker(views[0]):
            self.say("arrows", f"the view {views[0]} has no marker")
        if direction.last_step is not None and direction.last_step < source.step:
            self.say("last_step", f"the page opens at step {source.step}, which is later")
        for formula in direction.readings:
            with self.key("question.height" if source.readings is None else "readings"):
                self.page.facts(None, {}).value(formula)

    def _working(self, setup: Setup, labels: Collection[str]) -> None:
        if not labels:
            return
        lines, step = [], self.page.source.step
        for machine in trace.walk(setup.machine(curves=False), step, step + STEPS_SEARCHED):
            lines += machine.working
            if all(any(is_labelled(line, label) for line in lines) for label in labels):
                return
        missing = [label for label in labels if not any(is_labelled(each, label) for each in lines)]
        self._among("working", missing, dict.fromkeys(line.label for line in lines if line.label))

    def _number(self, question: NumberQuestion) -> None:
        page = self.page
        with self.key("question.value"):
            answer = page.answer
            if question.at is not None:
                found = page.facts(question.at, question.params)
                if question.at == "end" and found.value("stop") == "running":
                    self.say("question.at", "this run has no end")
                elif isinstance(question.at, int) and found.value("steps") != question.at:
                    self.say("question.at", f"the machine stops at step {found.value('steps')}")
            size = len(answer) if isinstance(answer, list) else 1
            if isinstance(question, Landing) and question.axis == "up":
                if size != 2:
                    self.say("question.axis", "a marker that moves up needs a point for its value")
            elif {"across": 1, "up": 1, "both": 2}.get(question.axis or "", size) != size:
                self.say("question.axis", "across and up take one number, and both takes two")
            for place, slip in enumerate(question.slip, 1):
                with self.key(key := f"question.slip[{place}].value"):
                    wrong = page.value(slip.value, slip.at, slip.params)
                    if closeness.matches(question, facts.written(wrong, 12), answer, Idiom()):
                        self.say(key, "this gives the right answer")

    def _landing(self, question: Landing) -> None:
        page = self.page
        self._number(question)
        if self.mistakes:
            return
        size = len(page.answer) if isinstance(page.answer, list) else 1
        if size > 2 or isinstance(page.answer, str):
            self.say("question.value", "a marker needs one number, or two")
            return
        with self.key("question.start"):
            if len(page.marker_start) != size or len(page.marker_labels) != size:
                self.say("question", "start and labels need an entry for each number in value")
            elif not question.start and page.last_open_step is None and not question.params:
                self.say("question.start", "this is needed, or the marker starts on the answer")

    def _text(self, question: ShortText) -> None:
        for place, wrong in enumerate(question.wrong, 1):
            if marking.mark(self.page, attempts.Attempt(wrong.text)).right:
                self.say(f"question.wrong[{place}].text", "this is accepted as right")

    def _walk(self, question: Walk) -> None:
        page = self.page
        if page.source.step:
            self.say("step", "a walk begins at step 0")
        with self.key("question.vary"):
            if not all(page.changed({}).param_named(n).name.endswith("0") for n in question.vary):
                raise InputError("these must say where the run starts, such as x0, or w0 and b0")
            ground = WalkCourse(page, question)
            with self.key("question.height"):
                ground.height(ground.start)
                with self.key("question.score"):
                    ground.race([])
            self._goal(question)
            if question.stride and not self.mistakes:
                solved = page.facts(0, question.solution)
                far = math.dist(ground.start, [solved.number(name) for name in ground.names])
                if far > question.steps * question.stride:
                    self.say("question.solution", f"it is {number(far)} away: too far to walk")

    def _mend(self, question: Mend) -> None:
        source = self.page.source
        self._goal(question)
        if question.cause and not any(cause.right for cause in question.cause):
            self.say("question.cause", "mark one of them with right = true")
        if source.sentence:
            self.say("sentence", "the machine's own remarks would name the fault")
        for key in set(source.keys or ()) & set(TELLING_KEYS):
            self.say("keys", f"{key} would name the fault")
        for test in question.require:
            if isinstance(test, str) and set(re.findall(r"\w+", test)) & set(question.vary):
                self.say("question.require", f'"{clip(test, 30)}" would name the fault if missed')
        if not self.mistakes and (direction := self.page.direction):
            start = self.page.changed({})
            if len({start.param_named(name).name for name in question.vary} & direction.params) < 2:
                self.say("settings", "one setting alone would name the fault")

    def _goal(self, goal: Goal) -> None:
        with self.key("question.vary"):
            start = self.page.changed({})
            varied = [start.param_named(name) for name in goal.vary]
            if any(isinstance(param.kind, File) for param in varied):
                raise InputError("a file cannot be an answer")
            if goal.solution and not varied:
                raise InputError("name the parameters that the solution changes")
            with self.key("question.solution"):
                solved = self.page.changed(goal.solution)
                with self.key("question.require"):
                    if reason := self._missed(goal, solved, self._solved_at(goal)):
                        if goal.vary:
                            self.say("question.solution", f"it misses the goal: {reason}")
                        else:
                            self.say("question.steps", f"after {goal.steps:,} steps, {reason}")
                    for condition in goal.require:
                        if not isinstance(condition, str):
                            self.page.facts(None, {}).filled(condition.miss)
                    with contextlib.suppress(InputError):  # a reading may have no value yet
                        if not self._missed(goal, start, self.page.source.step):
                            self.say("question.require", "the page meets the goal as it opens")

    def _solved_at(self, goal: Goal) -> int:
        """The step at which a student with the solution could stop."""
        if goal.at != "here":
            return goal.steps
        step = goals.first_step_meeting(self.page, goal, goal.solution)
        return goal.steps if step is None else step

    def _missed(self, goal: Goal, setup: Setup, step: int) -> str:
        attempt = attempts.from_machine(self.page, setup, step)
        if isinstance(goal, Mend):
            return goals.still_broken(self.page, goal, attempt)
        return goals.goal_missed(self.page, goal, attempt)

    def _build(self, build: Build) -> None:
        if self.page.source.machine not in ("fsm", "turing"):
            self.say("machine", "a machine to build must be fsm or turing")
            return
        if not (build.test or build.equivalent):
            self.say("question.test", "this is needed, unless the build is to be equivalent")
        for key in "deterministic", "equivalent":
            if getattr(build, key) and self.page.source.machine != "fsm":
                self.say(f"question.{key}", "this is only for fsm")
                return
        with self.key("question.solution"):
            solved: Any = goals.with_rules(self.page, build.solution).algorithm
            if build.equivalent and not solved.automaton.accepting:
                raise InputError("to be compared with, it needs a state that accepts")
        if self.mistakes:
            return
        with self.key("question.test"):
            if reason := goals.build_failure(self.page, build, build.solution):
                self.say("question.solution", f"it fails a test: {reason}")

    def _words(self) -> None:
        page, question = self.page, self.page.question
        texts = {"text": page.source.text, "recap": page.source.recap}
        texts |= (
            {"question.ask": question.ask, "question.explain": question.explain} if question else {}
        )
        for key, text in texts.items():
            with self.key(key):
                page.filled(text)
        if not self.mistakes:
            with self.key("question"):
                wording.everything_said(page)


def warnings(lesson: Lesson) -> list[str]:
    """What a student at 80x24 would have to scroll. It is measured in ASCII, where η is eta."""
    with Charset.using(ascii=True):
        return [
            f"page {page.number}, {key}: {warning}"
            for page in lesson.pages
            for key, warning in _doubts(page).items()
        ]


def _doubts(page: Page) -> dict[str, str]:
    drawn = [page.drawn(numbers) for numbers in page.draws.sample()]
    doubts = dict(misfit for each in drawn for misfit in _misfits(each))
    judged = page.question and not isinstance(page.question, Written)
    if page.numbers and judged and not any(answers_differ(each, page) for each in drawn):
        doubts["draw"] = "every draw has the same answer, so there will be no fresh numbers"
    return doubts


def _misfits(page: Page) -> Iterator[tuple[str, str]]:
    room = wording.ROWS_WITH_A_MACHINE if page.setup else wording.ROWS_ALONE
    asked = len(wording.question_rows(page, wording.WIDTH))
    for key, text in wording.everything_said(page).items():
        indented = [line.rstrip() for line in text.expandtabs(4).split("\n") if line[:2] == "  "]
        if (rows := len(wording.rows(text, wording.WIDTH)) + asked) > room:
            yield key, f"{rows} rows with the question; over {room}, a page may have to scroll"
        elif max(map(columns, indented), default=0) > wording.WIDTH:
            yield key, f"an indented line is over {wording.WIDTH} columns, so it will be wrapped"


def answer_key(lesson: Lesson) -> Iterator[str]:
    yield lesson.title
    for page in lesson.pages:
        if page.question:
            example = f", with {listed(page.numbers)}, for example" if page.numbers else ""
            yield f"\nPage {page.number} ({page.id}){example}"
            answer = wording.solution(page) or "(written, for the teacher to read)"
            yield from (f"  {row}" for row in wording.question_rows(page, wording.WIDTH))
            yield from (f"    {row}" for row in answer.split("\n"))
