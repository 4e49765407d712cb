"""Marks an answer by running the page's machine. Students and the class report share this."""

import time
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from mltui.engine.machine import Machine
from mltui.errors import InputError
from mltui.lessons.answers import Idiom, units_in
from mltui.lessons.attempts import Attempt
from mltui.lessons.closeness import bare_text, matches, numbers_in
from mltui.lessons.format import (
    Build,
    ChoiceQuestion,
    Goal,
    Mend,
    NumberQuestion,
    Option,
    Several,
    ShortText,
    Walk,
    Written,
)
from mltui.lessons.goals import build_failure, goal_missed, still_broken, walk_missed
from mltui.lessons.options import successors
from mltui.lessons.page import Page


class Verdict(NamedTuple):
    right: bool | None  # None for a written answer, and for homework that is not released
    reply: str = ""


class Examiner:
    """Marks stored attempts, each only once, since most of a class gives the same few answers."""

    def __init__(self) -> None:
        self._verdicts: dict[tuple[Page, Attempt], Verdict] = {}

    def remember(self, page: Page, attempt: Attempt, verdict: Verdict) -> None:
        self._verdicts[page, attempt.untimed] = verdict

    def verdict(self, page: Page, attempt: Attempt) -> Verdict:
        if (page, attempt.untimed) not in self._verdicts:
            try:
                verdict = Verdict(False) if attempt.skipped else mark(page, attempt)
            except InputError as error:  # the question has been changed since
                verdict = Verdict(False, str(error))
            self.remember(page, attempt, verdict)
        return self._verdicts[page, attempt.untimed]

    def best(
        self, page: Page, attempts: Sequence[Attempt], seconds: float
    ) -> tuple[Attempt, Verdict]:
        """The latest attempt that is right, or else the last one. Looking stops in `seconds`."""
        last = self.verdict(page, attempts[-1])
        began = time.process_time()
        for attempt in reversed(attempts):
            if (verdict := self.verdict(page, attempt)).right is not False:
                return attempt, verdict
            if time.process_time() - began > seconds:
                break
        return attempts[-1], last


def worth(page: Page) -> float:
    """The points for a right answer."""
    if page.question is None:
        return 0
    return 1 if page.question.points is None else page.question.points


def worth_by_question(pages: Sequence[Page], marked: Collection[str] = ()) -> dict[str, float]:
    """A written question that names no points counts only once an answer has been `marked`."""
    return {
        page.id: worth(page)
        for page in pages
        if (question := page.question)
        and (page.id in marked or not (isinstance(question, Written) and question.points is None))
    }


def total_worth(pages: Sequence[Page], marked: Collection[str] = ()) -> float:
    return sum(worth_by_question(pages, marked).values())


def mark(page: Page, attempt: Attempt, live: Machine[Any] | None = None) -> Verdict:
    """`live` is the student's own machine, which saves training it all over again."""
    if page.question and (withheld := page.question.withheld):
        if withheld.numbers:  # an answer that could never be right is refused, as it always is
            units = units_in(page.question.ask, page.source.text)
            numbers_in(attempt.text, withheld.numbers, Idiom(units))
        return Verdict(None)
    match page.question:
        case NumberQuestion() as question:
            return _number(page, question, attempt.text)
        case ShortText() as question:
            return _text(question, attempt.text)
        case Several() as question:
            return _several(page, question, attempt)
        case Walk() as walk:
            return _tried(lambda: walk_missed(page, walk, attempt))
        case Mend() as mend:
            verdict = _tried(lambda: still_broken(page, mend, attempt))
            was_asked = mend.cause and attempt.picked  # homework does not ask for the cause
            return _cause(mend, attempt) if verdict.right and was_asked else verdict
        case ChoiceQuestion() as question:
            option = chosen(page, question, attempt)
            return Verdict(option.right, option.reply) if option else Verdict(False)
        case Goal() as goal:
            return _tried(lambda: goal_missed(page, goal, attempt, live))
        case Build() as build:
            return _tried(lambda: build_failure(page, build, attempt.text))
    return Verdict(None)


def chosen(page: Page, question: ChoiceQuestion, attempt: Attempt) -> Option | None:
    """The option that the student chose, however it has since been moved or reworded."""
    options, text = question.option, attempt.text
    if same := [option for option in options if option.is_called(text)]:
        return next((option for option in same if option.text == text), same[0])
    if text in page.former:
        now = page.former[text]
    else:
        offered = [Option(each) for each in attempt.offered[:6] or [text]]
        now = successors(offered, options).get(text)
        if now is None and not attempt.offered and 0 < attempt.number <= len(options):
            return options[attempt.number - 1]  # mltui 0.1 recorded only its place
    return next((option for option in options if option.text == now), None)


def all_chosen(page: Page, question: Several, attempt: Attempt) -> list[Option]:
    """Those of the student's options that the question still has, in its order."""
    texts = attempt.picked or [attempt.text]  # it may once have been a choice of one
    found = [chosen(page, question, Attempt(text, offered=attempt.offered)) for text in texts[:6]]
    return [option for option in question.option if option in found]


def _several(page: Page, question: Several, attempt: Attempt) -> Verdict:
    picked = all_chosen(page, question, attempt)
    if wrong := [option for option in picked if not option.right]:
        return Verdict(False, wrong[0].reply or "One of those does not belong.")
    if any(option.right and option not in picked for option in question.option):
        return Verdict(False, "What you chose is right, but there is more.")
    return Verdict(True)


def _text(question: ShortText, text: str) -> Verdict:
    given = bare_text(text, question.match_case)
    if any(given == bare_text(each, question.match_case) for each in question.accept):
        return Verdict(True)
    known = [each for each in question.wrong if given == bare_text(each.text, question.match_case)]
    return Verdict(False, known[0].reply if known else "")


def _cause(mend: Mend, attempt: Attempt) -> Verdict:
    named = [each for each in mend.cause if any(map(each.is_called, attempt.picked[:1]))]
    if named and named[0].right:
        return Verdict(True, named[0].reply)
    reply = named[0].reply if named else ""
    return Verdict(False, f"it is mended, but that was not the cause. {reply}".strip())


def _number(page: Page, question: NumberQuestion, text: str) -> Verdict:
    idiom = page.idiom
    if matches(question, text, page.answer, idiom):
        return Verdict(True)
    for slip in question.slip:
        if matches(question, text, page.value(slip.value, slip.at, slip.params), idiom):
            return Verdict(False, slip.reply)
    return Verdict(False)


def _tried(failure: Callable[[], str]) -> Verdict:
    try:
        reason = failure()
    except InputError as error:
        reason = str(error).split("\n")[0]
    return Verdict(not reason, reason)
