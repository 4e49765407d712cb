"""Finds what a student has for a lesson: its file, its class, their answers and their numbers."""

import contextlib
import os
from pathlib import Path

from mltui.classroom import enrolment
from mltui.classroom.dropbox import account_name
from mltui.classroom.folder import ClassFolder
from mltui.classroom.term import Term, Week, find, week_in
from mltui.errors import InputError
from mltui.lessons import IN_A_CLASS, built_in, own_copy, tallies
from mltui.lessons.chances import Chances
from mltui.lessons.loading import Lesson, load, locate
from mltui.lessons.marking import Examiner
from mltui.lessons.own_copy import OwnCopy
from mltui.lessons.page import Page
from mltui.lessons.progress import Progress

SECONDS = 0.1  # of computing, to look through earlier attempts as a page opens


def tally_of(ours: Lesson) -> tallies.Tally:
    """How far the student has got with a lesson of ours, or with their class's copy of it."""
    lesson = ours
    if folder := enrolment.class_taking(ours):
        with contextlib.suppress(InputError):
            lesson = load(folder.lesson_file)
    progress = progress_in(lesson, folder)[1]
    tally = progress.tally(lesson.pages)
    if progress.touched:
        tallies.note(ours.path, tally)
    return tally


def answers_to(name: str) -> tuple[Lesson, Progress]:
    """A lesson and the student's answers to it, without sitting down to it."""
    folder = class_of(path := located(name))
    lesson = enrolment.lesson_of(folder) if folder else load(path)
    progress = progress_in(lesson, folder)[1]
    progress.lesson, progress.lesson_id = lesson.title, lesson.id
    return lesson, progress


def located(name: str) -> Path:
    """The file for what `locate` takes, or for a class's lesson that is named like FOLDER/3."""
    if name not in built_in():
        term, week = find(Path(name)) or (None, None)
        if term and week:
            return term.folder(week).lesson_file
    return locate(name)


def opened_week(folder: ClassFolder) -> tuple[Term, Week]:
    term, week = week_in(folder)
    if not term.is_open(week):
        raise InputError(f"{week.title} {term.opening(week)}")
    return term, week


def class_of(path: Path) -> ClassFolder | None:
    return ClassFolder.at(path.parent) if path.name == IN_A_CLASS else None


def progress_in(lesson: Lesson, folder: ClassFolder | None) -> tuple[OwnCopy, Progress]:
    """The student's own copy and what it holds. A new one starts from any that were left behind."""
    own = enrolment.own_copy(folder) if folder else OwnCopy.of(lesson.path, lesson.id)
    progress = own.opened()
    if not progress.touched:
        for earlier in enrolment.left_behind(folder) if folder else own_copy.left_behind(lesson):
            progress.absorb(earlier)
    if _judge_the_unjudged(lesson, progress):
        with contextlib.suppress(OSError):
            own.write(progress)
    return own, progress


def _judge_the_unjudged(lesson: Lesson, progress: Progress) -> bool:
    """mltui 0.1 did not note which answers were wrong. Returns whether there were any such."""
    pages = [page for page in lesson.pages if page.question and progress.has_answered(page.id)]
    pages = [page for page in pages if page.id not in progress.wrong]
    for page in pages:
        verdicts = [
            Examiner().best(own, attempts, SECONDS)[1]
            for own, attempts in own_chances(page).taken(progress.answers[page.id])
        ]
        progress.wrong[page.id] = all(verdict.right is False for verdict in verdicts)
    return bool(pages)


def own_chances(page: Page) -> Chances:
    """The system says whose account this is, so no variable that a student sets can change it."""
    return Chances(page, account_name(os.geteuid()))
