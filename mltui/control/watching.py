"""The state of `class watch`, and what each key does to it. Both of its shells drive this."""

import time
from typing import Literal

from mltui.classroom import editions, live, presence, publishing, receipts
from mltui.classroom.overview import Overview, Seat, liveliest
from mltui.classroom.register import Register
from mltui.classroom.students import Student
from mltui.classroom.term import Term, Week
from mltui.control.answer_box import AnswerBox
from mltui.control.dialogs import Outbox
from mltui.errors import InputError
from mltui.lessons import wording
from mltui.lessons.page import Page

PAUSE = 1.0  # seconds between looks at the class
LOOK_AT_LESSON = 5  # seconds between looks for a corrected lesson

HELP = [
    "← →      choose a page; h goes to the hardest question",
    "Enter    the class's answers on that page, and back",
    "l        the list of students, and back",
    "↑ ↓      scroll a list, a screen at a time",
    "[ ]      the lesson before, or after",
    "s        show that page's machine to everyone",
    "g        send everyone to that page",
    "a        announce a line",
    "n        hide the names, or show them",
    "q        quit",
]


class Watch:
    def __init__(self, term: Term, week: Week | None, hide_names: bool = False) -> None:
        self.term, self.hide_names, self.outbox = term, hide_names, Outbox()
        self.view: Literal["pages", "answers", "students", "help"] = "pages"
        self.scrolled = 0  # in screens
        self.box: AnswerBox | None = None  # while an announcement is being typed
        self.quitting = False
        self._to_show: Page | None = None
        self._wanted = (week or liveliest(term)).name
        self._register: Register | None = None
        self._looked = time.monotonic()
        self.overview = self._surveyed(None)
        busiest = self.overview.on_page.most_common(1)
        self._place = busiest[0][0].number - 1 if busiest and busiest[0][0] else 0

    @property
    def week(self) -> Week:
        return self.overview.report.week

    @property
    def page(self) -> Page:
        pages = self.overview.pages
        return pages[min(self._place, len(pages) - 1)]

    def label(self, who: Seat | Student) -> str:
        """A student's account and name, unless names are hidden."""
        if self.hide_names:
            return "a student"
        if isinstance(who, Student):
            return f"{who.name} {who.person.name if who.person else ''}".strip()
        return f"{who.account} {who.name}".strip()

    # Keeping up. Marking may take seconds, so a shell may run this on a thread of its own.

    @property
    def stale(self) -> bool:
        """Whether the teacher is waiting for another lesson."""
        return self._wanted != self.week.name

    def refresh(self) -> None:
        try:
            self.term = self.term.reread()
            for week in publishing.open_due(self.term):
                self.outbox.tell(f"{week.title} has opened. ] goes to it.")
            receipts.close_due(self.term)
            was_stale, self.overview = self.stale, self._surveyed(self.overview)
            if was_stale:
                self.outbox.tell("")
            _work_out(self.overview.pages)
        except (InputError, OSError) as error:
            self.outbox.tell(f"This may be out of date: {getattr(error, 'strerror', 0) or error}")

    def _surveyed(self, earlier: Overview | None) -> Overview:
        if (week := self.term.week_named(self._wanted)) is None:  # it has been removed
            week = self.term.weeks[0]
            self._wanted = week.name
        register = self._register
        if register is None or register.week != week or self._is_corrected(register):
            register = self._register = Register(self.term, week)
        report = register.report()
        register.assessor.remember()
        return Overview(report, presence.present(self.term), earlier)

    def _is_corrected(self, register: Register) -> bool:
        if time.monotonic() - self._looked < LOOK_AT_LESSON:
            return False
        self._looked = time.monotonic()
        master = publishing.master(self.term, register.week)
        return editions.for_marking(master).lesson.text != register.lesson.text

    # Keys

    def press(self, key: str) -> None:
        confirmed, self.outbox.if_confirmed = self.outbox.if_confirmed, None
        self.outbox.tell("")
        try:
            if key in ("ctrl+c", "ctrl+d"):
                self.quitting = True
            elif confirmed:
                if key.lower() == "y":
                    confirmed()
            elif self.box:
                self._type(self.box, key)
            else:
                self._obey(key.lower())
        except InputError as error:
            self.outbox.tell(str(error))
        except OSError as error:
            self.outbox.tell(f"The class was not told: {error.strerror}.")

    def paste(self, text: str) -> None:
        if self.box:
            self.box.type(text)

    def _obey(self, key: str) -> None:
        match key:
            case "left" | "right":
                self._choose(self.page.number - 1 + (1 if key == "right" else -1))
            case "h" if self.overview.hardest:
                self._choose(self.overview.hardest[0].page.number - 1)
            case "down" | "j" | "pagedown" | " ":
                self.scrolled += 1
            case "up" | "k" | "pageup":
                self.scrolled = max(self.scrolled - 1, 0)
            case "enter":
                self._toggle("answers")
            case "l" | "tab":
                self._toggle("students")
            case "?":
                self._toggle("help")
            case "escape":
                self.view, self.scrolled = "pages", 0
            case "[" | "]":
                self._change_week(1 if key == "]" else -1)
            case "s":
                self._show()
            case "g":
                self.outbox.confirm(f"Send everyone to page {self.page.number}?", self._summon)
            case "a":
                self.box = AnswerBox()
            case "n":
                self.hide_names = not self.hide_names
                self.outbox.tell("Names are hidden." if self.hide_names else "Names are shown.")
            case "q":
                self.quitting = True

    def _choose(self, place: int) -> None:
        self._place, self.scrolled = max(min(place, len(self.overview.pages) - 1), 0), 0

    def _toggle(self, view: Literal["answers", "students", "help"]) -> None:
        self.view, self.scrolled = "pages" if self.view == view else view, 0

    def _change_week(self, by: int) -> None:
        names = [week.name for week in self.term.weeks]
        place = names.index(self._wanted) + by if self._wanted in names else 0
        if not 0 <= place < len(names):
            raise InputError(f"This is the {'last' if by > 0 else 'first'} lesson.")
        self._wanted = names[place]
        self._choose(0)
        self.outbox.tell(f"Going to {self.term.weeks[place].title}…")

    def _summon(self) -> None:
        if not self.term.is_open(self.week):
            raise InputError(f"This lesson {self.term.opening(self.week)}.")
        live.summon(self.term, self.week.name, self.page.id)
        self.outbox.tell(f"Everyone is sent to page {self.page.number}.")

    def _type(self, box: AnswerBox, key: str) -> None:
        if key == "enter" and box.text.strip():
            live.announce(self.term, box.text)
            self.outbox.tell(f"Announced: {box.text}")
        if key in ("enter", "escape"):
            self.box = None
        else:
            box.press(key)

    def _show(self) -> None:
        if self.page.setup is None:
            raise InputError("This page has no machine to show. g sends everyone to it.")
        if self.week.withheld or not self.term.is_open(self.week):
            question = "This may give the answer away. Show it?"
            self.outbox.confirm(question, self._leave_to_show)
        else:
            self._leave_to_show()

    def _leave_to_show(self) -> None:
        self._to_show, self.quitting = self.page, True

    def take_page_to_show(self) -> Page | None:
        """The page that the screen was left for, if it was not left for good."""
        page, self._to_show, self.quitting = self._to_show, None, False
        return page


def _work_out(pages: list[Page]) -> None:
    """A page keeps the numbers in its words once it has run its machine, so no key waits for it."""
    for page in pages:
        page.filled(page.source.text)
        wording.question_rows(page, wording.WIDTH)
