"""The staff's view of one lesson in a term, which can be brought up to date cheaply."""

import contextlib
from collections.abc import Iterable

from mltui.classroom import editions, publishing, receipts, returns, staff
from mltui.classroom.assessment import Assessor
from mltui.classroom.box import Received
from mltui.classroom.report import Report
from mltui.classroom.roster import roster_of
from mltui.classroom.students import Student
from mltui.classroom.term import Term, Week
from mltui.classroom.written import grades_of
from mltui.errors import InputError
from mltui.lessons.marking import total_worth


def out_of(term: Term, week: Week) -> float:
    """What a lesson is worth in its report. The timetable knows nothing of what has been marked."""
    if not (marked := {question for _, question in grades_of(term, week)}):
        return week.points
    return total_worth(editions.for_marking(publishing.master(term, week)).lesson.pages, marked)


class Register:
    def __init__(self, term: Term, week: Week) -> None:
        self.term, self.week = term, week
        self.master = publishing.master(term, week)
        self.lesson, self.fault = editions.for_marking(self.master)
        if not self.fault and staff.is_teacher(term):
            with contextlib.suppress(OSError, InputError):  # a good edit by hand is worth keeping
                editions.keep(self.master, self.lesson)
                publishing.describe(term.reread(), week.name, self.lesson)
        self.assessor = Assessor(self.lesson, week.homework, term.papers(week) / "marked.json")
        self._received: list[Received] = []

    def report(self, exported: Iterable[Received] = ()) -> Report:
        """The marks as they stand. Only files that have changed are read and marked again."""
        term, week = self.term, self.week
        self._received = receipts.handed_in(term, week, self._received)
        roster, grades = roster_of(term), grades_of(term, week)
        return Report(
            self.lesson, [*self._received, *exported], week, roster, grades, self.assessor
        )

    def hand_back(self, report: Report, students: Iterable[Student] | None = None) -> None:
        """Tell students whatever they may know of their marks."""
        for student in report.students if students is None else students:
            if marks := report.for_student(student):
                for token in student.tokens:
                    returns.send(self.term, token, student.account, marks)

    def settle(self, exported: Iterable[Received] = ()) -> Report:
        """Mark the lesson, hand the marks back, and keep the working for next time."""
        report = self.report(exported)
        self.assessor.remember()
        self.hand_back(report)
        return report


def settle_all(registers: list[Register], exported: list[Received]) -> list[Report]:
    """An export goes to the lessons that it is of, or else to the last, which says what it is."""
    shares: dict[Register, list[Received]] = {each: [] for each in registers}
    for file in exported:
        its_own = [each for each in registers if _is_of(file, each)]
        titled = [r for r in its_own if file.progress and file.progress.lesson == r.lesson.title]
        for register in (titled or its_own or registers)[-1:]:
            shares[register].append(file)
    return [register.settle(files) for register, files in shares.items()]


def _is_of(file: Received, register: Register) -> bool:
    progress = file.progress
    return progress is not None and register.lesson.is_called(progress.lesson_id, progress.lesson)
