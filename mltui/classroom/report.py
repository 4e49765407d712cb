"""One lesson's marks, for every student."""

from collections.abc import Iterable
from typing import NamedTuple

from mltui.classroom.assessment import Assessor, Result
from mltui.classroom.box import Received
from mltui.classroom.returns import Returned
from mltui.classroom.slips import CommonSlip, slips_in
from mltui.classroom.students import Student, students_in
from mltui.classroom.term import Week
from mltui.classroom.written import Grades
from mltui.lessons.format import Written
from mltui.lessons.loading import Lesson
from mltui.lessons.marking import worth_by_question
from mltui.lessons.page import Page
from mltui.readers.roster import Person
from mltui.text import count, number

UNDATED = Week()


class Difficulty(NamedTuple):
    """How the class found one question."""

    page: Page
    tried: int
    wrong_first: int
    still_wrong: int
    slips: list[CommonSlip]


class Report:
    def __init__(
        self,
        lesson: Lesson,
        received: Iterable[Received],
        week: Week = UNDATED,
        roster: Iterable[Person] = (),
        grades: Grades | None = None,
        assessor: Assessor | None = None,
    ) -> None:
        self.lesson, self.week, self.grades = lesson, week, grades or {}
        self.questions = [page for page in lesson.pages if page.question]
        self.written = [
            page
            for page in self.questions
            if isinstance(page.question, Written) and page.question.is_for_marking
        ]
        self.students = students_in(received, lesson, week.due, roster)
        self._assessed = (assessor or Assessor(lesson, week.homework)).assess(self.students)
        self.results = {student: each.results for student, each in self._assessed.items()}
        self.count_questions()

    def count_questions(self) -> None:
        self.worth = worth_by_question(self.questions, {question for _, question in self.grades})
        self.out_of = sum(self.worth.values())

    def points(self, student: Student) -> dict[str, float]:
        """For each question that they answered in time, unless it is still to be marked."""
        points = {}
        for question, result in self.results[student].items():
            if question not in self.worth:
                continue
            if grade := self.grades.get((student.name, question)):
                points[question] = min(grade.points, self.worth[question])
            elif result.right is not None:
                points[question] = self.worth[question] if result.right else 0
        return points

    def mark(self, student: Student) -> float:
        return sum(self.points(student).values())

    def late(self, student: Student) -> dict[str, Result]:
        return self._assessed[student].late

    def late_points(self, student: Student) -> float:
        """What their late answers would add, if they counted."""
        earned = self.points(student)
        late = self.late(student).items()
        return sum(self.worth[id] for id, result in late if result.right and not earned.get(id))

    def awaits_marking(self, student: Student, page: Page) -> bool:
        """Whether a written answer has no mark, or has been changed since it got one."""
        result = self.results[student].get(page.id)
        grade = self.grades.get((student.name, page.id))
        return bool(
            result and result.right is None and not (grade and grade.answer == result.answer)
        )

    def note(self, student: Student) -> str:
        notes = [*student.notes, *self._assessed[student].notes]
        if late := self.late(student):
            worth = f", worth {number(gain)}" if (gain := self.late_points(student)) else ""
            notes.append(f"{count(len(late), 'late answer')}{worth}")
        for page in self.written:
            if page.id in self.worth and self.awaits_marking(student, page):
                changed = (student.name, page.id) in self.grades
                notes.append(
                    f"{page.id} {'has changed since marking' if changed else 'is not marked'}"
                )
        return "; ".join(notes)

    def comments(self, student: Student) -> dict[str, str]:
        grades = [self.grades.get((student.name, page.id)) for page in self.written]
        return {grade.question: grade.comment for grade in grades if grade and grade.comment}

    def for_student(self, student: Student) -> Returned | None:
        """What they may be told, if anything."""
        if self.week.withheld:
            return None
        points, final = self.points(student), self.week.overdue or self.week.released
        if not final:  # they may go on answering, and can see for themselves what is right
            points = {page.id: points[page.id] for page in self.written if page.id in points}
        return Returned(points, self.comments(student), self.out_of, final)

    def difficulty(self, page: Page) -> Difficulty:
        results = [each[page.id] for each in self.results.values() if page.id in each]
        wrong_first = sum(result.guessed_right is False for result in results)
        still_wrong = sum(result.right is False for result in results)
        return Difficulty(page, len(results), wrong_first, still_wrong, slips_in(page, results))

    def hardest_first(self) -> list[Difficulty]:
        pages = [page for page in self.questions if not isinstance(page.question, Written)]
        return sorted(map(self.difficulty, pages), key=lambda each: -each.wrong_first)
