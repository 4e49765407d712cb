"""Who wrote which file. Files are merged only when the system vouches that they share an owner."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from mltui.classroom.box import Received
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import Lesson
from mltui.lessons.progress import Progress
from mltui.readers.roster import Person
from mltui.text import clip, listing

UNREADABLE, UNVERIFIED = "(unreadable file)", "name not verified"
TOKEN = re.compile(r"[0-9a-f]{32}(?=(-\d+)?\.json$)")  # how a delivered file's name starts

Answers = dict[str, list[Attempt]]


@dataclass(eq=False)
class Student:
    name: str
    verified: bool
    progress: Progress | None = None  # what they delivered in time
    late: Progress | None = None
    notes: list[str] = field(default_factory=list)
    person: Person | None = None  # their line in the roster
    account: str = ""  # the one that owns their files
    drawn_for: str = ""  # the account whose numbers they were given
    tokens: set[str] = field(default_factory=set)
    last_seen: float = 0.0  # when their latest file arrived

    @property
    def answers(self) -> Answers:
        return self.progress.answers if self.progress else {}

    @property
    def late_answers(self) -> Answers:
        return self.late.answers if self.late else {}

    @property
    def page(self) -> str:
        """The id of the page that they were last on."""
        latest = self.late or self.progress
        return latest.page if latest else ""

    @property
    def absent(self) -> bool:
        return not self.account and self.verified

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)


def students_in(
    received: Iterable[Received],
    lesson: Lesson,
    due: float | None = None,
    roster: Iterable[Person] = (),
) -> list[Student]:
    """One for each student's account, and one for each file that is only the teacher's copy."""
    accounts = {each.account: Student(each.account, True, person=each) for each in roster}
    has_roster, copies = bool(accounts), dict[str, Student]()
    for each in sorted(received, key=lambda each: each.file):
        token = found[0] if (found := TOKEN.match(each.file)) else ""
        if each.verified:
            student = accounts.setdefault(each.owner, Student(each.owner, True))
            _note_own(student, each)
        else:  # one student's deliveries, in time and late, share a token
            source = token if token and each.progress else f"{each.owner}/{each.file}"
            student = copies.setdefault(source, Student(_name_in(each), False))
        student.account, student.last_seen = each.owner, max(student.last_seen, each.arrived)
        claimed = "" if each.verified or not each.progress else each.progress.account
        student.drawn_for = claimed or each.owner
        if token:
            student.tokens.add(token)
        if each.progress and _is_to(lesson, each.progress, student):
            _take(student, each.progress, each.is_late(due))
        if not each.verified:
            _note_copy(student, each)
    for student in accounts.values():
        if student.absent:
            student.note("absent")
        elif has_roster and student.person is None:
            student.note("not on the roster")
    students = sorted([*accounts.values(), *copies.values()], key=lambda student: student.name)
    _number_namesakes(students)
    _note_duplicates(students)
    return students


def _note_own(student: Student, received: Received) -> None:
    """A student is the file's owner, whatever the file may say."""
    student.note(received.problem)
    progress = received.progress
    if progress and (claim := progress.name or progress.account) not in ("", student.name):
        student.note(f'one file says that it is from "{clip(claim, 40)}"')


def _name_in(copy: Received) -> str:
    if (progress := copy.progress) is None:
        return UNREADABLE
    if progress.name:
        return f"{clip(progress.name, 40)} (exported)"
    if progress.account not in ("", copy.owner):
        return f"{clip(progress.account, 40)} (unverified)"
    return copy.owner or "(no name)"


def _note_copy(student: Student, copy: Received) -> None:
    if copy.progress is None:
        student.note(f"{clip(copy.file, 60)}: {copy.problem}")
    elif (student.progress or student.late) and not any(UNVERIFIED in n for n in student.notes):
        student.note(f"{UNVERIFIED}: {clip(copy.file, 60)}")


def _is_to(lesson: Lesson, progress: Progress, student: Student) -> bool:
    """An export may be from any lesson. What a class delivered to itself cannot be."""
    if progress.name or (progress.lesson_id and not student.verified):
        title = clip(progress.lesson, 30)
        if not lesson.is_called(progress.lesson_id, progress.lesson):
            other = "another lesson called " if progress.lesson == lesson.title else ""
            student.note(f'these answers are to {other}"{title}"')
            return False
        if not lesson.is_called("", progress.lesson):
            student.note(f'their copy of the lesson is called "{title}"')
    return True


def _take(student: Student, progress: Progress, late: bool) -> None:
    if late:
        student.late = _merged(student.late, progress)
    else:
        student.progress = _merged(student.progress, progress)


def _merged(earlier: Progress | None, progress: Progress) -> Progress:
    """Neither is changed, since what has been received is kept and used again."""
    if earlier is None:
        return progress
    both = Progress(touched=-1.0)
    both.absorb(earlier)
    both.absorb(progress)
    return both


def _number_namesakes(students: list[Student]) -> None:
    rows, seen = Counter(student.name for student in students), Counter[str]()
    for student in students:
        if rows[student.name] > 1 and not student.verified:
            seen[student.name] += 1
            student.name += f" #{seen[student.name]}"


def _note_duplicates(students: list[Student]) -> None:
    """Two people never give an answer in the same microsecond, so one file came from the other."""
    first_giver: dict[Attempt, Student] = {}
    givers: dict[Attempt, list[Student]] = {}
    for student in students:
        for attempt in chain.from_iterable(student.answers.values()):
            if attempt.time and (first := first_giver.setdefault(attempt, student)) is not student:
                givers.setdefault(attempt, [first]).append(student)
    twins: dict[Student, set[str]] = defaultdict(set)
    for group in {tuple(group) for group in givers.values()}:
        for student in group:
            twins[student] |= {other.name for other in group if other is not student}
    for student, names in twins.items():
        if names:
            student.note(f"duplicates answers and times of {listing(sorted(names), 3)}")
