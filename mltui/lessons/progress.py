"""A student's answers to one lesson: their own copy, and the same file handed in or exported."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons.attempts import LONGEST, Attempt
from mltui.lessons.chances import at_chance
from mltui.lessons.format import Written
from mltui.lessons.page import Page, alterations
from mltui.lessons.tallies import Tally

VERSION = 1
ANSWER = "answer"  # the key, in a page's draft, of an answer that is being typed
KEPT = 50  # attempts from each end of one question's list, or as many as fill one long answer


class Work(Struct, omit_defaults=True):
    """How the student has altered a page's machine, which the teacher may alter too."""

    values: dict[str, str | None]
    step: int
    preset: str | None = None  # if they chose another; "" for none at all
    changes: list[str] | None = None  # those in mid-run, if they are not the page's own
    machine: str = ""

    @classmethod
    def of(cls, setup: Setup, step: int, given: Setup) -> "Work":
        """How the student's run differs from the one that the page gives."""
        values = {name: setup.texts[name] for name in alterations(setup, given)}
        preset = None if setup.preset == given.preset else setup.preset or ""
        changes = None if setup.changes == given.changes else setup.change_texts
        return cls(values, step, preset, changes, setup.name)

    def applied_to(self, given: Setup) -> Setup:
        """Raises InputError if the work no longer fits the page's machine."""
        if self.machine not in ("", given.name):
            raise InputError("the page has another machine now")
        preset = given.preset if self.preset is None else self.preset
        changes = given.change_texts if self.changes is None else self.changes
        return Setup.exactly(given.name, preset or "", given.values | self.values, changes)


class Progress(Struct, kw_only=True):
    version: int = VERSION
    lesson: str = ""  # its title
    lesson_id: str = ""
    page: str = ""  # its id
    touched: float = 0.0
    answers: dict[str, list[Attempt]] = {}
    account: str = ""  # the account that says it delivered the file
    name: str = ""  # only in an exported file: who says that they wrote it

    # The rest is only in the student's own copy.
    token: Annotated[str, Meta(pattern=r"^\w*$")] = ""  # the name of the file that they hand in
    source: str = ""  # where the lesson was when they last opened it
    work: dict[str, Work] = {}
    drafts: dict[str, dict[str, str]] = {}  # for each page, what is typed and not applied
    wrong: dict[str, bool] = {}  # for each page, so that the menu need run no machine
    chances: dict[str, int] = {}  # for each page, the last fresh numbers that they asked for
    score: float = 0  # the points that need no marker, for the same reason

    def absorb(self, other: "Progress") -> None:
        """Take in another copy, such as that of a session on a dropped line. No answer is lost."""
        for question, attempts in other.answers.items():
            self.add(question, *attempts)
        if other.touched > self.touched:
            self.page, self.touched, self.work = other.page, other.touched, self.work | other.work
            self.drafts = other.drafts | self.drafts
            self.wrong |= other.wrong
        for question, chance in other.chances.items():
            self.chances[question] = max(chance, self.chances.get(question, 0))
        self.token = other.token or self.token

    def add(self, question: str, *attempts: Attempt) -> None:
        known = self.answers.get(question, [])
        if list(attempts) != known:
            self.answers[question] = worth_keeping([*known, *attempts])

    def has_answered(self, question: str) -> bool:
        return any(not attempt.skipped for attempt in self.answers.get(question, []))

    def has_unsent(self, page: Page) -> bool:
        """Whether an answer has been typed and not submitted, to a question that is still open."""
        attempts = at_chance(self.answers.get(page.id, []), self.chance_at(page.id))
        typed = self.drafts.get(page.id, {}).get(ANSWER, "").strip()
        given = [each.text for each in attempts if not each.skipped]
        closed = self.wrong.get(page.id) is False or any(each.skipped for each in attempts)
        if page.question is None:
            return False
        if closed and not (isinstance(page.question, Written) or page.question.withheld):
            return False
        return bool(typed) and [typed] != given[-1:]

    def tally(self, pages: list[Page]) -> Tally:
        questions = [page.id for page in pages if page.question]
        solved = sum(self.has_answered(each) and not self.wrong.get(each) for each in questions)
        reached = next((page.number for page in pages if page.id == self.page), 0)
        return Tally(solved, len(questions), reached, len(pages))

    def place_in(self, pages: list[Page]) -> Page:
        """Where the student was. If that page has gone, the start of what they have yet to do."""
        for page in pages:
            if page.id == self.page:
                return page
        start = pages[0]
        for page, following in pairwise(pages):
            if page.question and not self.answers.get(page.id):
                break
            if page.question:
                start = following
        return start

    def chance_at(self, question: str) -> int:
        """How many times the student has been given fresh numbers for this question."""
        answered = [each.chance for each in self.answers.get(question, [])]
        return max(self.chances.get(question, 0), *answered, 0)

    def handed_in(self, name: str = "", account: str = "") -> str:
        """The answers alone, without drafts or anything else that is private."""
        public = ("version", "lesson", "lesson_id", "page", "touched", "answers")
        fields = {field: getattr(self, field) for field in public}
        return msgspec.json.encode(fields | {"name": name, "account": account}).decode()


def worth_keeping(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Each different attempt, in order of time, since any may prove right once a key is corrected.

    The last one and the first skip are always kept. Only a very long list loses its middle.
    """
    ordered = sorted(set(attempts), key=lambda each: (each.time, repr(each)))
    firsts: dict[Attempt, Attempt] = {}
    for attempt in ordered:
        firsts.setdefault(attempt.untimed, attempt)
    different = list(firsts.values())
    kept = {*_leading(different), *_leading(different[::-1]), *ordered[-1:]}
    kept.update(each for each in different if each.skipped)
    kept.update([each for each in ordered if not each.skipped][-1:])
    return [each for each in ordered if each in kept]


def _leading(attempts: list[Attempt]) -> list[Attempt]:
    size = 0
    for place, attempt in enumerate(attempts):
        if place == KEPT or size > LONGEST:
            return attempts[:place]
        size += len(str(attempt))
    return attempts


class _Versioned(Struct):
    version: int


def decode(data: bytes | str) -> Progress:
    """Raises ValueError with the reason if these are not answers that we can read."""
    if not data.strip():
        raise ValueError("the file is empty")
    if isinstance(data, bytes):
        data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if msgspec.json.decode(data, type=_Versioned).version > VERSION:
            raise ValueError("the file is from a newer mltui")
        return msgspec.json.decode(data, type=Progress)
    except msgspec.ValidationError as error:
        raise ValueError("this is not a file of mltui answers") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ValueError("the file is cut short or damaged") from error
