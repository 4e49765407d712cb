"""A student working through a lesson. The screens and plain mode both drive this."""

import contextlib
import math
import os
import time
from typing import Any, Literal

import msgspec

from mltui.classroom import enrolment, returns
from mltui.classroom.dates import written_date
from mltui.classroom.delivery import deliver as deliver_to
from mltui.classroom.term import Term, Week
from mltui.control.belongings import (
    SECONDS,
    class_of,
    located,
    opened_week,
    own_chances,
    progress_in,
)
from mltui.control.lesson_file import LessonFile
from mltui.engine.machine import Machine
from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons import LAB, OURS, built_in, once_called, tallies, wording
from mltui.lessons.attempts import LONGEST, Attempt, counted
from mltui.lessons.chances import Chances, at_chance
from mltui.lessons.format import ChoiceQuestion, NumberQuestion, OneTry, Written
from mltui.lessons.loading import Lesson, load
from mltui.lessons.marking import Examiner, Verdict, mark, worth
from mltui.lessons.page import Page
from mltui.lessons.progress import ANSWER, Work
from mltui.text import clip, count, listing, number

Tone = Literal["plain", "hint", "right", "wrong"]

CHANGEABLE = "Enter goes on, or you may change it."


class Sitting:
    def __init__(self, name: str) -> None:
        """`name` is a lesson of ours, a lesson file or a class folder."""
        path = located(name)
        # Ours are remembered by name, since an upgrade may move them.
        self.name = next((n for n, ours in built_in().items() if ours == path), str(path))
        self.folder = class_of(path)
        self.box = self.folder.box if self.folder else None
        self.term: Term | None = None
        self.week: Week | None = None
        if self.folder:
            self.term, self.week = opened_week(self.folder)
        self._file = LessonFile(path, self.folder)
        self._take(self._file.lesson)
        self._own, self.progress = progress_in(self.lesson, self.folder)
        self.progress.token = self.progress.token or os.urandom(16).hex()
        if self.term:
            returns.expect(self.term, self.progress.token)
        self.unsaved = self.undelivered = ""  # why, if so
        self._saved_at = 0.0
        self.tone: Tone = "plain"
        self.finished = False  # whether the student has just turned past the last page
        self.page: Page = self.progress.place_in(self.lesson.pages)
        self.lost_place = self.progress.page not in ("", self.page.id)
        self.turn(0)
        if self._own.problem:
            self.reply, self.tone = self._own.problem, "wrong"

    @classmethod
    def from_menu(cls, name: str) -> "Sitting":
        """A lesson from the menu. If it is one of ours that the student's class takes, theirs."""
        folder = enrolment.class_taking(load(built_in()[name])) if name in built_in() else None
        return cls(str(folder.path) if folder else name)

    # The lesson, which the teacher may change at any time

    def refresh(self) -> bool:
        """Take up a lesson that has changed, and say if it had."""
        if not self._file.refresh():
            return False
        self._take(self._file.lesson)
        self._check_timetable()
        self._open(self.lesson.page_like(self._turned_to))
        return True

    def _take(self, lesson: Lesson) -> None:
        self.lesson, self._marker = lesson, Examiner()
        self._chances: dict[int, Chances] = {}  # by the page's number
        is_ours = lesson.id.startswith(OURS) and (self.folder or self.name in built_in())
        self._on_menu = once_called(lesson.id.removeprefix(OURS)) if is_ours else None

    def _check_timetable(self) -> None:
        if self.term and self.week:
            self.term = self.term.reread()
            self.week = self.term.week_named(self.week.name) or self.week

    # Pages

    def turn(self, by: int) -> bool:
        """Go to another page, unless there is none that way."""
        number = self.page.number + by
        self.finished = number > len(self.lesson.pages)
        if number < 1 or self.finished:
            return False
        self._turned_to = self.lesson.pages[number - 1]
        self._open(self._turned_to)
        self.touch()
        self.save()
        return True

    def _open(self, page: Page) -> None:
        self.page, self._chance = self.own(page), self._chance_at(page)
        self.reply, self._hints = "", 0  # a reply is shown under the question
        self.tone = "plain"
        self._judge()
        if marking := self._marking():
            self.reply, self.tone = marking, "hint"

    def _marking(self) -> str:
        """The mark and the comment that the staff have handed back for this page, if any."""
        if not (self.term and self.week and self.page.question) or self.withheld:
            return ""
        returned, page = returns.returned(self.term, self.progress.token), self.page
        said = []
        if page.id in returned.points and (
            self.week.homework or isinstance(page.question, Written)
        ):
            said.append(f"Your mark: {number(returned.points[page.id])} of {number(worth(page))}.")
        if page.id in returned.comments:
            said.append(f"Your teacher says: {returned.comments[page.id]}")
        if self.week.released and self.attempts:
            said.append(wording.given_away(page).removeprefix("Skipped.").strip())
        return " ".join(filter(None, said))

    def _judge(self) -> None:
        self._judged = self.attempts
        self.verdict: Verdict | None = None
        if given := [each for each in self.attempts if not each.skipped]:
            if self.week and self.week.homework:
                given = given[-1:]
            self.verdict = self._marker.best(self.page, given, SECONDS)[1]
            self.progress.wrong[self.page.id] = self.verdict.right is False

    @property
    def draft(self) -> dict[str, str]:
        return self.progress.drafts.setdefault(self.page.id, {})

    @property
    def attempts(self) -> list[Attempt]:
        """Those that were made with the numbers that the page has now."""
        return at_chance(self.progress.answers.get(self.page.id, []), self._chance)

    @property
    def withheld(self) -> bool:
        """Whether this is a question of homework whose key has not been released."""
        return bool(self.page.question and self.page.question.withheld)

    @property
    def _shut(self) -> bool:
        """An answer to homework opens nothing, since it can be changed afterwards."""
        return self.withheld or not self.attempts

    @property
    def last_open_step(self) -> int | None:
        return self.page.last_open_step if self._shut and self.page.setup else None

    @property
    def hides_working(self) -> bool:
        question = self.page.question
        return isinstance(question, NumberQuestion) and question.hide_working and self._shut

    @property
    def answer_known(self) -> bool:
        right = bool(self.verdict and self.verdict.right)
        return right or self._tried_once or any(attempt.skipped for attempt in self.attempts)

    @property
    def _tried_once(self) -> bool:
        return isinstance(self.page.question, OneTry) and not self._shut

    @property
    def settled(self) -> bool:
        """Whether there is nothing left to answer on this page."""
        if self.withheld:
            return False
        if self._tried_once:
            return True
        return self.page.question is None or bool(self.verdict and self.verdict.right is not False)

    @property
    def following(self) -> str | None:
        """The next lesson of the courses."""
        lessons = [name for name in built_in() if name != LAB]
        return [*lessons, None][lessons.index(self.name) + 1] if self.name in lessons else None

    # Drawn numbers

    @property
    def is_homework(self) -> bool:
        return bool(self.week and self.week.homework)

    def _chances_at(self, page: Page) -> Chances:
        if page.number not in self._chances:
            self._chances[page.number] = own_chances(self.lesson.pages[page.number - 1])
        return self._chances[page.number]

    def _chance_at(self, page: Page) -> int:
        """Fresh numbers are the student's only once they have tried the ones before."""
        if self.is_homework or not page.numbers:
            return 0
        chances = self._chances_at(page)
        taken = len(chances.taken(self.progress.answers.get(page.id, [])))
        chance = min(self.progress.chance_at(page.id), taken)
        return chance if chances.numbered(chance) else chance - 1

    def own(self, page: Page) -> Page:
        """The page with the numbers that the student has reached."""
        return self._chances_at(page).numbered(self._chance_at(page)) or page

    def _has_fresh_numbers(self, page: Page) -> bool:
        if self.is_homework or not page.numbers or self.has_solved(page):
            return False
        chance = self._chance_at(page)
        tried = at_chance(self.progress.answers.get(page.id, []), chance)
        return bool(tried and self._chances_at(page).numbered(chance + 1))

    @property
    def offers_fresh_numbers(self) -> bool:
        return self._has_fresh_numbers(self.page)

    @property
    def would_have_fresh_numbers(self) -> bool:
        """Whether there will be some, if the student misses or skips."""
        return not self.is_homework and bool(self._chances_at(self.page).numbered(self._chance + 1))

    def draw_afresh(self) -> None:
        if not self.offers_fresh_numbers:
            raise InputError(self._why_no_fresh_numbers())
        page = self.page
        self.touch()
        self.progress.chances[page.id] = self._chance_at(page) + 1
        self.progress.wrong[page.id] = True
        self.progress.work.pop(page.id, None)
        self.draft.clear()
        self._open(page)

    def _why_no_fresh_numbers(self) -> str:
        if self.is_homework:
            return "Homework keeps its numbers."
        if self.has_solved(self.page):
            return "You have this one right already."
        if self.would_have_fresh_numbers:
            return "Try these numbers first."
        return "This page has no other numbers."

    # The page's machine

    def machine(self) -> tuple[Setup, int] | None:
        """The page's machine and step. One that the student is working on comes back as it was."""
        if (setup := self.page.setup) is None:
            return None
        work = self.progress.work.get(self.page.id)
        if work and (last := self.last_open_step) is not None:
            return setup, min(work.step, last)  # a prediction is about the page's own settings
        if work:
            with contextlib.suppress(InputError):
                return work.applied_to(setup), work.step
        return setup, self.page.source.step

    def keep(self, setup: Setup, step: int) -> None:
        """Note the machine as it stands. `save` writes it."""
        if (given := self.page.setup) is None:
            return
        if (work := Work.of(setup, step, given)) == Work.of(given, self.page.source.step, given):
            self.progress.work.pop(self.page.id, None)
        else:
            self.progress.work[self.page.id] = work

    # Answering

    def answer(self, attempt: Attempt, live: Machine[Any] | None = None) -> None:
        """Raises InputError, and records nothing, if the answer cannot be read."""
        if len(attempt.text) > LONGEST:
            raise InputError(f"an answer may have at most {LONGEST:,} characters")
        question = self.page.question
        offered = (
            [each.text for each in question.option] if isinstance(question, ChoiceQuestion) else []
        )
        attempt = msgspec.structs.replace(
            attempt, text=attempt.text.encode(errors="replace").decode(), offered=tuple(offered)
        )
        verdict = mark(self.page, attempt, live)
        self._marker.remember(self.page, attempt, verdict)
        self.draft.pop(ANSWER, None)
        # Playing on after a right answer costs nothing.
        if isinstance(question, Written) or not self.settled:
            self._record(attempt)
        self.reply = wording.reply(self.page, verdict)
        self.tone = "wrong" if verdict.right is False else "right"
        if self.withheld:
            self.reply, self.tone = f"Saved: {clip(str(attempt), 60)}. {CHANGEABLE}", "hint"

    @property
    def reminder(self) -> str:
        """What a student should know of a question's deadline as they come to it."""
        if not (self.week and self.page.question):
            return ""
        if self.week.due is not None and self.week.overdue:
            return f"This was due {written_date(self.week.due)}. Answers given now are late."
        if self.withheld and self.attempts:
            return f"Your last answer counts, and so far it is: {self.attempts[-1]}"
        if self.withheld:
            return f"This is {self.week.deadline}. Your last answer counts."
        return ""

    def skip(self) -> None:
        if self.withheld:
            raise InputError("Homework shows no answers. PgDn leaves the question for later.")
        if self.page.question:
            if not self.settled:
                self._record(Attempt(skipped=True))
            self.reply, self.tone = wording.given_away(self.page), "hint"

    def hint(self) -> None:
        """Each hint in turn, and then none."""
        hints = wording.hints(self.page)
        if self.reply and self.tone != "hint" and self.settled:
            self._hints = len(hints)
        self.reply, self.tone = [*hints, ""][self._hints], "hint"
        self._hints = (self._hints + 1) % (len(hints) + 1)

    def _record(self, attempt: Attempt) -> None:
        self.touch()
        self.progress.add(
            self.page.id,
            msgspec.structs.replace(attempt, time=self.progress.touched, chance=self._chance),
        )
        self._judge()
        self.save()

    # Saving and delivering

    def touch(self) -> None:
        """Stamp the work with the time, or just after its last stamp if the clock was put back."""
        self.progress.touched = max(time.time(), math.nextafter(self.progress.touched, math.inf))

    def save(self, deliver: bool = True) -> None:
        """The student's own copy comes first, so it is safe whatever happens to the delivery."""
        progress = self.progress
        if progress.touched > self._saved_at:  # an idle terminal leaves the place to a busy one
            progress.page = self.page.id
        progress.lesson, progress.lesson_id = self.lesson.title, self.lesson.id
        progress.source = str(self._file.path).encode(errors="replace").decode()
        self._check_timetable()
        progress.score = self.score
        self.unsaved = ""
        try:
            self._own.write(progress)
        except OSError as error:
            self.unsaved = error.strerror or "unknown cause"
        if self.folder and (deliver or self.undelivered):
            self.undelivered = ""
            try:
                deliver_to(self.folder, progress, self.week.due if self.week else None)
            except OSError as error:
                self.undelivered = error.strerror or "unknown cause"
        if self._on_menu:
            tallies.note(self._on_menu, progress.tally(self.lesson.pages))
        self._saved_at = progress.touched
        if self.attempts != self._judged:  # another terminal has answered this page
            self._judge()

    def _present_attempts(self, page: Page) -> list[Attempt]:
        if not (attempts := self.progress.answers.get(page.id)):
            return []  # without drawing the page's numbers, which loads its machine
        return at_chance(attempts, self._chance_at(page))

    def has_solved(self, page: Page) -> bool:
        """Nothing is recorded after a right answer, so the last attempt is the one to look at."""
        attempts = self._present_attempts(page)
        if not attempts or isinstance(page.question, Written) or self.progress.wrong.get(page.id):
            return False
        return counted(page, attempts)[-1:] == attempts[-1:]  # and it did not come after a skip

    def is_spent(self, page: Page) -> bool:
        """Whether no answer with the page's present numbers can earn its mark any more."""
        attempts, another = self._present_attempts(page), Attempt(time=math.inf)
        if isinstance(page.question, OneTry) and not self.is_homework:
            return bool(attempts)
        return another not in counted(page, [*attempts, another])

    def can_earn(self, page: Page) -> bool:
        return not self.is_spent(page) or self._has_fresh_numbers(page)

    @property
    def score(self) -> float:
        """The points that need no marker. Only the staff can give those of homework."""
        due = self.week.due if self.week and self.week.due is not None else math.inf
        solved = [] if self.is_homework else filter(self.has_solved, self.lesson.pages)
        return sum(worth(page) for page in solved if self._present_attempts(page)[-1].time <= due)

    @property
    def trouble(self) -> str:
        if self.undelivered:
            return f"Not delivered, trying again: {self.undelivered}"
        return self.unsaved and f"Your copy cannot be saved: {self.unsaved}"

    @property
    def unsent(self) -> list[int]:
        """The numbers of the pages on which an answer has been typed and not submitted."""
        return [page.number for page in self.lesson.pages if self.progress.has_unsent(page)]

    @property
    def farewell(self) -> str:
        """What to tell a student who leaves. It is "" if there is nothing that they need know."""
        said = [f"That was the last page of {self.lesson.title}."] if self.finished else []
        if unsent := self.unsent:
            pages = f"{'pages' if unsent[1:] else 'page'} {listing(map(str, unsent))}"
            said.append(f"What you typed on {pages} is not submitted: press Enter there.")
        answered = [page for page in self.lesson.pages if self.progress.has_answered(page.id)]
        if self.undelivered:
            said.append(f"Not delivered: {self.undelivered}. Open the lesson again to try again.")
        elif self.folder and answered and not unsent:
            questions = count(sum(bool(page.question) for page in self.lesson.pages), "question")
            said.append(f"Your answers have been delivered, to {len(answered)} of {questions}.")
        if self.unsaved:
            said.append(f"Your copy cannot be saved: {self.unsaved}.")
        return " ".join(said)
