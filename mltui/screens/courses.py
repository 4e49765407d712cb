"""The list of a course's lessons, with how far the student has got in each."""

from mltui.lessons import COURSES, built_in
from mltui.lessons.loading import load
from mltui.lessons.progress import OwnCopy
from mltui.screens.dialogs import Chooser


def lessons_of(course: str) -> Chooser[str]:
    choices, unfinished = [], []
    for place, (name, path) in enumerate(built_in(course).items()):
        lesson, progress = load(path), OwnCopy(path).opened()
        reached = next((page.number for page in lesson.pages if page.id == progress.page), 0)
        done = reached == len(lesson.pages)
        unfinished += [place] * (not done)
        note = (
            "done"
            if done
            else f"at page {reached} of {len(lesson.pages)}"
            if reached
            else lesson.summary
        )
        choices.append((f"{place + 1}. {lesson.title}", note, name))
    return Chooser(": ".join(COURSES[course]), choices, min(unfinished, default=0))
