"""The end of a lesson: the student's total, what they made happen, and what they missed."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial

from mltui.control.dialogs import Item, ShowRecap
from mltui.control.lesson import OpenLesson
from mltui.control.sitting import Sitting
from mltui.errors import InputError
from mltui.lessons import built_in
from mltui.lessons.draws import quoting
from mltui.lessons.format import Written
from mltui.lessons.loading import load
from mltui.lessons.marking import worth
from mltui.lessons.page import Page
from mltui.text import clip, count, number


def recap_of(lesson: OpenLesson, leave: Callable[[str | None], object]) -> ShowRecap:
    """`leave` goes on to the lesson that it is given, or to the menu."""
    sitting = lesson.sitting
    pages = [sitting.own(page) for page in sitting.lesson.pages]
    open_still: list[Item] = []
    given_up: list[Item] = []
    for page in pages:
        if page.question and not _is_finished(sitting, page):
            can_earn = sitting.can_earn(page)
            detail = f"{_state(sitting, page, can_earn)}: {_asked(page)}"
            item = Item(f"Page {page.number}", detail, partial(lesson.come_back_to, page.number))
            (open_still if can_earn else given_up).append(item)
    onwards = [Item("Menu", "your place is kept", partial(leave, None))]
    if following := sitting.following:
        title = load(built_in()[following]).title
        onwards.insert(0, Item("Next lesson", title, partial(leave, following)))
    missed = [*open_still, *given_up]
    items = [*_headed(missed, "Come back to"), *_headed(onwards, "Or go on" if missed else "Go on")]
    return ShowRecap(
        heading=f"The end of {sitting.lesson.title}: {_total(sitting, pages)}",
        lines=list(_made_happen(sitting, pages)),
        news=sitting.farewell,
        items=items,
        place=0 if open_still else len(missed),
    )


def _headed(items: list[Item], heading: str) -> list[Item]:
    return [*(item._replace(heading=heading) for item in items[:1]), *items[1:]]


def _is_finished(sitting: Sitting, page: Page) -> bool:
    if sitting.progress.has_unsent(page):
        return False
    if sitting.is_homework or isinstance(page.question, Written):
        return sitting.progress.has_answered(page.id)
    return sitting.has_solved(page)


def _state(sitting: Sitting, page: Page, can_earn: bool) -> str:
    if sitting.progress.has_unsent(page):
        return "not submitted"
    if not can_earn:
        was_skipped = any(each.skipped for each in sitting.progress.answers.get(page.id, []))
        return "mark given up" if was_skipped else "missed its one try"
    if sitting.progress.has_answered(page.id):
        return "missed"
    return "skipped" if sitting.progress.answers.get(page.id) else "not tried"


def _asked(page: Page) -> str:
    return " ".join(page.filled(page.question.ask).split()) if page.question else ""


def _total(sitting: Sitting, pages: list[Page]) -> str:
    questions = [page for page in pages if page.question]
    marked = [page for page in questions if not isinstance(page.question, Written)]
    if not questions:
        return count(len(pages), "page")
    if sitting.is_homework or not (out_of := sum(map(worth, marked))):
        answered = sum(sitting.progress.has_answered(page.id) for page in questions)
        return f"{answered} of {count(len(questions), 'question')} answered"
    score = sitting.score
    late = sum(worth(page) for page in marked if sitting.has_solved(page)) - score
    total = f"{number(score)} of {number(out_of)} {'mark' if out_of == 1 else 'marks'}"
    return f"{total}, and {number(late)} too late to count" if late > 0 else total


def _made_happen(sitting: Sitting, pages: list[Page]) -> Iterator[str]:
    """Homework has no such lines, since each would tell the student that an answer is right."""
    for page in [] if sitting.is_homework else pages:
        if page.question and not _is_finished(sitting, page):
            continue
        with contextlib.suppress(InputError):  # `author check` names the mistake
            if page.source.recap:
                yield " ".join(page.filled(page.source.recap).split())
            elif page.question and not isinstance(page.question, Written):
                given = quoting(str(sitting.progress.answers[page.id][-1]), page.numbers)
                answer = clip(" ".join(given.split()), 40)
                yield f"{_asked(page)} You: {answer}" if answer else _asked(page)
