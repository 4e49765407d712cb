"""A student's chances at a page that draws: their own numbers, and then each fresh set."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from mltui.errors import InputError
from mltui.lessons import closeness, facts, wording
from mltui.lessons.answers import Idiom
from mltui.lessons.attempts import Attempt
from mltui.lessons.draws import MOST_TRIED
from mltui.lessons.format import ChoiceQuestion, NumberQuestion, Walk, Written
from mltui.lessons.page import Page, alterations


class Chances:
    """The student's own program and the staff's report both work these out, and so agree."""

    def __init__(self, page: Page, account: str) -> None:
        """`page` is the one in the lesson's list."""
        self._page, self._draws = page, page.draws.for_account(account)
        own = page.drawn(next(self._draws))
        self.fault = _fault_in(own) if own.numbers else ""  # `author check` cannot try every draw
        self._pages = [page if self.fault else own]
        self._fresh = self._with_other_answers()

    @property
    def own(self) -> Page:
        return self._pages[0]

    def numbered(self, chance: int) -> Page | None:
        """The page for a chance, counted from 0; None if the draws run out before it."""
        self._pages += islice(self._fresh, max(chance + 1 - len(self._pages), 0))
        return self._pages[chance] if 0 <= chance < len(self._pages) else None

    def taken(self, attempts: Sequence[Attempt]) -> list[tuple[Page, list[Attempt]]]:
        """The attempts at each chance. One counts only if the chance before it was taken."""
        found: list[tuple[Page, list[Attempt]]] = []
        while (own := at_chance(attempts, len(found))) and (page := self.numbered(len(found))):
            found.append((page, own))
        return found

    def _with_other_answers(self) -> Iterator[Page]:
        for numbers in islice(self._draws, MOST_TRIED):
            page = self._page.drawn(numbers)
            if not _fault_in(page) and all(answers_differ(page, each) for each in self._pages):
                yield page


def at_chance(attempts: Sequence[Attempt], chance: int) -> list[Attempt]:
    return [each for each in attempts if each.chance == chance]


def answers_differ(page: Page, other: Page) -> bool:
    """Whether a student who knows the answer to the other draw still has this one to find."""
    question = page.question
    if question is None or question.withheld or isinstance(question, ChoiceQuestion | Written):
        return False
    if isinstance(question, Walk):  # its answer is a route, which depends on the ground and start
        return bool(page.setup and other.setup and alterations(page.setup, other.setup))
    if not isinstance(question, NumberQuestion):
        return wording.solution(page) != wording.solution(other)
    try:
        return not closeness.matches(
            question, facts.written(other.answer, 12), page.answer, Idiom()
        )
    except InputError:  # it is not even of the same size
        return True


@lru_cache(maxsize=256)  # a class shares a few draws of each page
def _fault_in(page: Page) -> str:
    try:
        _ = page.direction, wording.height(page, wording.WIDTH)
    except InputError as error:
        return str(error)
    return ""
