"""Putting lessons where students can read them, and not before they may.

A lesson that has not opened, and the whole of a homework lesson, are kept in the staff's folder.
No mode changes on a date by itself, so a lesson opens when the staff next run a command.
"""

import contextlib
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from mltui.classroom import editions, staff
from mltui.classroom.dates import written_date
from mltui.classroom.folder import ClassFolder
from mltui.classroom.homework import students_copy
from mltui.classroom.term import Term, Week
from mltui.errors import InputError
from mltui.lessons import FOLDER
from mltui.lessons.loading import Lesson
from mltui.lessons.marking import total_worth


def master(term: Term, week: Week) -> ClassFolder:
    """Where the whole lesson is, with its key."""
    folder = term.folder(week)
    if week.homework or not term.is_open(week):
        return replace(folder, path=term.papers(week) / "master")
    return folder


def check(week: Week, lesson: Lesson) -> None:
    """Raise any objection to a lesson or its dates, before anything is written."""
    editions.contents(lesson)
    if week.withheld:
        if lesson.path.parent == FOLDER:
            raise InputError(
                "any student can print the key of a lesson that comes with mltui, so it cannot be "
                "homework; mltui author new starts one of your own"
            )
        students_copy(lesson)
    check_dates(week)


def check_dates(week: Week) -> None:
    if week.opens is not None and week.due is not None and week.due <= week.opens:
        raise InputError(f"{week.name} would be due before it opens, {written_date(week.opens)}")


def add(term: Term, week: Week, lesson: Lesson) -> Term:
    """Students hear of the lesson only once it is all in place."""
    if week.subfolder:
        ClassFolder.create(term.root.path / week.subfolder)
    staff.admit_staff(term, week)
    term = swap_in(term, week, lesson)
    open_due(term)
    return term


def remove(term: Term, week: Week) -> Path:
    """Take a later lesson off the timetable. Returns where it is kept, with its answers."""
    kept = Path(tempfile.mkdtemp(prefix=f"removed-{week.name}-", dir=term.private))
    replace(term, weeks=tuple(each for each in term.weeks if each.name != week.name)).save()
    for name, folder in ("lesson", term.root.path / week.subfolder), ("staff", term.papers(week)):
        with contextlib.suppress(FileNotFoundError):
            folder.rename(kept / name)
    return kept


def swap_in(term: Term, week: Week, lesson: Lesson) -> Term:
    editions.swap_in(master(term, week), lesson)
    if week.homework and term.is_open(week):
        publish(term, week)
    (term := term.with_week(_described(week, lesson))).save()
    return term


def describe(term: Term, name: str, lesson: Lesson) -> None:
    """Bring the timetable into line with a lesson that has been edited by hand."""
    if (week := term.week_named(name)) and _described(week, lesson) != week:
        term.with_week(_described(week, lesson)).save()


def _described(week: Week, lesson: Lesson) -> Week:
    return structs.replace(week, title=lesson.title, points=total_worth(lesson.pages))


def publish(term: Term, week: Week) -> None:
    """Give the students as much of the staff's lesson as they may have now."""
    lesson = editions.current(master(term, week)).lesson
    editions.swap_in(term.folder(week), students_copy(lesson) if week.withheld else lesson)


def open_due(term: Term) -> list[Week]:
    """Open each lesson whose date has come, and return them."""
    opened = []
    for week in term.weeks:
        if week.opens is not None and week.opens <= time.time() and not term.is_open(week):
            try:
                publish(term, week)
            except OSError:
                if not term.is_open(week):  # unless another of the staff got there first
                    raise
            opened.append(week)
        with contextlib.suppress(OSError):  # an archived class can still be read
            staff.take_back(term, week)
    return opened


def closed(term: Term, week: Week) -> Week:
    """Homework as it will stand once it is released. If it has no due date, that is now."""
    if not week.homework:
        raise InputError(f"{week.name} is not homework, so its students have the key already")
    if not term.is_open(week):
        raise InputError(f"{week.name} has not opened yet")
    now = _file_servers_time(term)
    if week.due is not None and now <= week.due:
        sooner = "mltui class dates, with --due now, closes it sooner"
        raise InputError(f"{week.name} is not due until {written_date(week.due)}; {sooner}")
    return structs.replace(week, released=True, due=now if week.due is None else week.due)


def _file_servers_time(term: Term) -> float:
    """The clock that lateness goes by, which need not agree with this server's."""
    (clock := term.private / "clock").touch()
    return clock.stat().st_ctime


def shut_out_students(lesson: Lesson) -> bool:
    """Close the teacher's own file if others can read it. Returns whether it had to be closed."""
    path = lesson.path.resolve()
    mode = path.stat().st_mode
    if not (mode & 0o044 and all(each.stat().st_mode & 0o011 for each in path.parents)):
        return False
    with contextlib.suppress(PermissionError):
        path.chmod(mode & 0o700)
        return True
    raise InputError(f"students can read {lesson.path}; add a copy that only you can read")
