"""Marking one student's answers to one lesson. No mark is ever read from a student's file."""

import contextlib
import hashlib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from mltui import __version__
from mltui.classroom.cores import on_every_core
from mltui.classroom.folder import make_folder
from mltui.classroom.students import Student
from mltui.errors import InputError
from mltui.lessons import closeness, goals, marking, wording
from mltui.lessons.attempts import Attempt, counted
from mltui.lessons.chances import Chances
from mltui.lessons.format import Build, ChoiceQuestion, Goal, Mend, NumberQuestion, Several
from mltui.lessons.loading import Lesson
from mltui.lessons.marking import Examiner
from mltui.lessons.page import Page
from mltui.lessons.progress import worth_keeping
from mltui.machines.params import read_number
from mltui.storage import write_fleeting
from mltui.text import clip, listing

SECONDS = 10.0  # of computing, for all of one student's attempts at one question


class Result(Struct, frozen=True, array_like=True, gc=False):
    """How a student did at one question."""

    right: bool | None  # whether `answer` earns the points; None if it is written
    answer: str
    tries: int
    # Their first try shows what they thought. In homework it is the answer that counts.
    guess: str
    guessed_right: bool | None
    reply: str  # to that guess
    numbers: tuple[float, ...]  # that guess, if it is made of numbers


class Assessment(Struct):
    results: dict[str, Result] = {}  # of the answers that were in time
    late: dict[str, Result] = {}  # of the questions that were answered again, or first, too late
    notes: list[str] = []


class Assessor:
    """Marks students, and remembers the outcome for as long as nothing that it rests on changes.

    Most of the time goes on running machines, so the memory may be kept in a file of the staff's.
    """

    def __init__(self, lesson: Lesson, homework: bool = False, memory: Path | None = None) -> None:
        self.lesson, self._homework, self._memory = lesson, homework, memory
        self.questions = [page for page in lesson.pages if page.question]
        self._marker = Examiner()
        self._doubt, self._numbers, self._filled = (
            cache(_doubt),
            cache(_numbers),
            cache(Page.filled),
        )
        former = [page.former for page in self.questions]
        self._grounds = _digest([__version__, lesson.checksum, lesson.text, former, homework])
        self._known: dict[str, Assessment] = {}
        if memory:
            with contextlib.suppress(OSError, ValueError):
                self._known = msgspec.json.decode(memory.read_bytes(), type=dict[str, Assessment])
        self._kept = set(self._known)

    def assess(self, students: list[Student]) -> dict[Student, Assessment]:
        keys = {student: self._key(student) for student in students}
        new = {key: student for student, key in keys.items() if key not in self._known}
        known = self._known | dict(
            zip(new, on_every_core(self._afresh, list(new.values())), strict=True)
        )
        self._known = {key: known[key] for key in keys.values()}
        return {student: known[key] for student, key in keys.items()}

    def remember(self) -> None:
        if self._memory and self._kept != self._known.keys():
            with contextlib.suppress(OSError):
                make_folder(self._memory.parent)
                write_fleeting(self._memory, msgspec.json.encode(self._known), 0o644)
                self._kept = set(self._known)

    def _key(self, student: Student) -> str:
        who = [student.name, student.drawn_for]
        return _digest([self._grounds, who, student.answers, student.late_answers])

    def _afresh(self, student: Student) -> Assessment:
        assessment, ids = Assessment(), {page.id for page in self.questions}
        if strays := sorted(student.answers.keys() - ids):
            assessment.notes.append(f"answers to questions that have gone: {listing(strays, 3)}")
        for page in self.questions:
            in_time = worth_keeping(student.answers.get(page.id, []))
            if in_time:
                assessment.results[page.id] = self._on_own_numbers(
                    page, student, in_time, assessment.notes
                )
            late = [each for each in student.late_answers.get(page.id, []) if each not in in_time]
            if late and (every := worth_keeping([*in_time, *late])) != in_time:
                assessment.late[page.id] = self._on_own_numbers(page, student, every, [])
        return assessment

    def _on_own_numbers(
        self, page: Page, student: Student, attempts: list[Attempt], notes: list[str]
    ) -> Result:
        """Any chance can earn the mark, and the first shows what the student thought."""
        if not page.numbers:
            return self._result(page, attempts, notes)
        chances = Chances(page, student.drawn_for)
        if chances.fault:
            notes.append(f"{page.id}: their own numbers fail: {clip(chances.fault, 60)}")
        taken = [] if self._homework else chances.taken(attempts)
        results = [self._result(*each, notes) for each in taken or [(chances.own, attempts)]]
        best = next((each for each in results if each.right), results[-1])
        # Guesses at different numbers can be compared only by how far off they are.
        guess, key = results[0].numbers, key_of(chances.own)
        off_by = tuple(a - b for a, b in zip(guess, key, strict=True)) if guess and key else guess
        return msgspec.structs.replace(
            results[0], right=best.right, answer=best.answer, tries=len(attempts), numbers=off_by
        )

    def _result(self, page: Page, attempts: list[Attempt], notes: list[str]) -> Result:
        guess, earning = (
            attempts[0],
            counted(page, attempts, self._homework) or attempts[:1],
        )
        if self._homework:
            guess = earning[-1]
        best, verdict = self._marker.best(page, [guess] if self._homework else earning, SECONDS)
        if isinstance(page.question, Build) and verdict.reply:
            notes.append(f"{page.id}: {verdict.reply}")
        if doubt := self._doubt(page, best.untimed):
            notes.append(doubt)
        first = self._marker.verdict(page, guess)
        # The reply to a goal quotes the student's own text, which must not be filled in.
        authored = wording.is_authored(page, first) and "{" in first.reply
        # The staff's numbers fill it, and not the student's, so that one slip has one reply.
        staffs = self.lesson.pages[page.number - 1]
        reply = self._filled(staffs, first.reply) if authored else first.reply
        numbers = self._numbers(page, guess.untimed)
        return Result(
            verdict.right,
            str(best),
            len(attempts),
            _worded(page, guess),
            first.right,
            reply,
            numbers,
        )


def _digest(parts: list[object]) -> str:
    return hashlib.blake2b(msgspec.json.encode(parts), digest_size=16).hexdigest()


def _worded(page: Page, attempt: Attempt) -> str:
    """A choice goes by its option's present words."""
    if isinstance(page.question, Several) and not attempt.skipped:
        picked = marking.all_chosen(page, page.question, attempt)
        return ", ".join(option.text for option in picked) or str(attempt)
    if isinstance(page.question, ChoiceQuestion) and not attempt.skipped:
        option = marking.chosen(page, page.question, attempt)
        return option.text if option else attempt.text
    return clip(str(attempt), 200)


def key_of(page: Page) -> list[float]:
    """The right answer, if it is made of numbers."""
    if isinstance(page.question, NumberQuestion) and not isinstance(page.answer, str):
        return page.answer if isinstance(page.answer, list) else [page.answer]
    return []


def _numbers(page: Page, attempt: Attempt) -> tuple[float, ...]:
    """What the class's picture plots: a guess's numbers, or the places of what was picked."""
    question = page.question
    if isinstance(question, NumberQuestion):
        return closeness.numbers_meant(page, attempt.text)
    if isinstance(question, Several) and not attempt.skipped:
        return tuple(map(question.option.index, marking.all_chosen(page, question, attempt)))
    with contextlib.suppress(InputError):
        if isinstance(question, Mend):
            return tuple(map(question.vary.index, goals.changed_by(page, question, attempt)))
        if isinstance(question, Goal) and not question.vary and not attempt.skipped:
            return (min(attempt.number, question.steps),)
        if isinstance(question, Goal):
            return tuple(read_number(value) for _, value in attempt.values)
    return ()


def _doubt(page: Page, attempt: Attempt) -> str:
    """What to tell the teacher of a choice whose option has gone, or was found by a guess."""
    if not isinstance(page.question, ChoiceQuestion) or attempt.skipped:
        return ""
    if attempt.picked:
        return " ".join(filter(None, (_doubt(page, Attempt(text)) for text in attempt.picked[:6])))
    option, text = marking.chosen(page, page.question, attempt), attempt.text
    if option and (option.is_called(text) or text in page.former):
        return ""
    taken = f'; taken as "{clip(option.text, 30)}"' if option else ""
    return f'{page.id}: "{clip(text, 30)}" is no longer an option{taken}'
