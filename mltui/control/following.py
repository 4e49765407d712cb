"""A student in a class: they follow the teacher's machine, hear the staff, and are seen by them."""

import contextlib
import random
import time
from dataclasses import replace

import msgspec

from mltui.classroom import live, presence
from mltui.classroom.term import Term
from mltui.control import classes
from mltui.control.courtesy import BACK_OFF, Turn
from mltui.control.dialogs import Item
from mltui.control.lesson import OpenLesson
from mltui.control.presenting import with_files
from mltui.control.room import REJOIN, Occupant, Room
from mltui.control.snapshot import Recipe, Snapshot
from mltui.errors import InputError

WAITING, WATCHING = 0.5, 0.2  # seconds between looks at the board, before and during a show
PATIENCE = 2, 4  # seconds that a step may wait for a core; if all gave up together, none would gain
LOOK_FOR_LESSONS = 3  # seconds between looks for one that has opened
FRESH = 600  # seconds for which an announcement is told to those who come in late
READING = 30  # seconds for which an announcement stays, whatever keys are pressed

# None of these is a letter, since a show may begin in the middle of a word of an answer.
KEYS = "Following your teacher.   Tab plays with a copy   Esc goes back to your work"
OWN_TERMINAL = ("f3", "f4")  # the keys for the look and the link, which are always the student's
OWN_COPY = "This copy is yours.   F8 follows your teacher   Esc goes back to your work"
OWN_WORK = "Your teacher is still showing a machine. F8 follows it again."


class Follower(Room):
    def __init__(self, occupant: Occupant, term: Term, listed: bool) -> None:
        """`listed` asks for the class's own menu, even if it has only one lesson."""
        self.occupant, self.term, self._listed = occupant, term, listed
        self._reader, self._beacon = live.BoardReader(term), presence.Beacon(term)
        board = self._reader.read()
        self._summons = board.summons  # one from before the student came is not for them
        self._announcement: live.Announcement | None = None
        self._announced_until = 0.0
        self._show: live.Show | None = None
        self._turn = Turn(most_queueing=3, patience=random.uniform(*PATIENCE))
        self._declined = ""  # the id of the show that the student has broken off from
        self._shown: Snapshot | None = None  # while they follow
        self._away = False  # the teacher's machine, or a copy, is in front of their own work
        self._waiting: OpenLesson | None = None  # that work, unless it is the menu
        self._lessons, self._looked = term.open_weeks, time.monotonic()
        classes.remember(term)

    @property
    def pause(self) -> float:
        if self.following and self._turn.waiting:
            return BACK_OFF
        return WATCHING if self.following else WAITING

    @property
    def following(self) -> bool:
        return self._shown is not None

    @property
    def banner(self) -> str:
        if self._announcement and self._announced_until:
            return f"Teacher: {self._announcement.text}"
        return KEYS if self.following else ""

    def suits(self, term: Term | None) -> bool:
        return term is not None and term.root.key == self.term.root.key

    def menu(self) -> list[Item]:
        if self._listed or self.term.weeks[1:]:
            return classes.lessons_of(self.term, self.occupant)
        return []

    def note_key(self) -> None:
        self._beacon.note_key()

    def leave(self) -> None:
        self.steps_back()
        self._beacon.leave()

    def tick(self, in_dialog: bool = False) -> bool:
        """A dialog belongs to what was open, so all but the sign of life waits for it to close."""
        news = False
        if not in_dialog:
            board = self._reader.read()
            news = self._follow(board.showing) | self._answer(board.summons)
            news |= self._hear(board.announcement) | self._look_for_lessons()
        lesson = self._waiting if self._away else self.occupant.lesson
        week = lesson.sitting.week if lesson else None
        place = (week.name, lesson.page.id) if lesson and week else ("", "")
        self._beacon.signal(*place, following=self._away)
        return news

    def _look_for_lessons(self) -> bool:
        if self.occupant.lesson or time.monotonic() - self._looked < LOOK_FOR_LESSONS:
            return False
        before = self.term, self._lessons
        self.term, self._looked = self.term.reread(), time.monotonic()
        with contextlib.suppress(InputError, OSError):  # the class has gone
            self._lessons = self.term.open_weeks
        return before != (self.term, self._lessons)

    # What the staff say

    def _hear(self, announcement: live.Announcement | None) -> bool:
        if announcement and announcement != self._announcement:
            self._announcement = announcement
            if time.time() - announcement.time < FRESH:
                self._announced_until = time.monotonic() + READING
                if self.occupant.outbox.if_confirmed is None:
                    self.occupant.outbox.tell(self.banner, good_news=True)
                return True
        if self._announced_until and time.monotonic() > self._announced_until:
            self._announced_until = 0.0
            return True
        return False

    def _answer(self, summons: live.Summons | None) -> bool:
        if summons is None or summons == self._summons:
            return False
        self._summons, self.term = summons, self.term.reread()
        if (week := self.term.week_named(summons.week)) is None:
            return False
        occupant = self.occupant
        self.steps_back()
        occupant.save()
        occupant.outbox.if_confirmed = None
        try:
            lesson = occupant.lesson
            if not (lesson and lesson.sitting.week and lesson.sitting.week.name == week.name):
                occupant.open_lesson(str(self.term.address(week)))
        except InputError as error:
            occupant.outbox.tell(str(error))
            return True
        if lesson := occupant.lesson:
            lesson.refresh()
            for page in lesson.sitting.lesson.pages:
                if page.id == summons.page and page.number != lesson.page.number:
                    lesson.turn(page.number - lesson.page.number)
            occupant.outbox.tell("Your teacher has sent everyone to this page. Your work is kept.")
        return True

    # The teacher's machine

    def _follow(self, show: live.Show | None) -> bool:
        before = self._show
        unchanged = before and show and (before.id, before.snapshot) == (show.id, show.snapshot)
        if self.following and not unchanged and not self._turn.has_come():
            return False  # a whole class drawing at once would hold up everyone's keys
        self._show = show
        if show is None:
            if not self.following:
                return False
            self.steps_back()
            self.occupant.outbox.tell("Your teacher has finished showing.", good_news=True)
            return True
        return not (unchanged or show.id == self._declined) and self._join(show)

    def _join(self, show: live.Show) -> bool:
        try:
            snapshot = msgspec.convert(show.snapshot, Snapshot)
            self._mirror(with_files(snapshot, lambda place: str(self.term.live / place)))
        except (InputError, msgspec.ValidationError) as error:
            self.occupant.outbox.tell(f"Your teacher's machine cannot be shown here: {error}")
        return True

    def _mirror(self, snapshot: Snapshot) -> None:
        occupant, last = self.occupant, self._shown
        run = occupant.run if last and last.machine == snapshot.machine else None
        if run is None:
            setup = snapshot.setup()
            self._step_away()
            run = occupant.open_setup(setup, own=False)
            occupant.outbox.tell(KEYS if last is None else "")
        elif last and _run_in(last) != _run_in(snapshot):
            run.load(snapshot.setup(), snapshot.step)
        same_rivals = last and last.machine == snapshot.machine and last.kept == snapshot.kept
        run.restore(replace(snapshot, kept=None) if same_rivals else snapshot)
        self._shown = snapshot

    def _step_away(self) -> None:
        occupant = self.occupant
        if occupant.run and occupant.run.player.playing:
            occupant.run.player.pause()
        occupant.save()
        occupant.outbox.if_confirmed = None
        if not self._away:
            self._away, self._waiting = True, occupant.lesson

    def takes(self, key: str) -> bool:
        if key == REJOIN and self._show and not self.following:
            self._declined = ""
            return self._join(self._show)
        if not self.following or key in OWN_TERMINAL:
            return False
        mid_answer = self._waiting and self._waiting.typing
        if key == "tab":
            self._break_off()
        elif key == "escape":
            self.steps_back()
        elif key in ("ctrl+c", "ctrl+d") or (key == "q" and not mid_answer):
            self.occupant.quit()
        else:
            self.occupant.outbox.tell(KEYS)
        return True

    def _break_off(self) -> None:
        if (snapshot := self._shown) and (theirs := self.occupant.run):
            self._decline()
            self.occupant.open_setup(theirs.setup, own=True).restore(snapshot)
            self.occupant.outbox.tell(OWN_COPY)

    def _decline(self) -> None:
        if self.occupant.run:
            self.occupant.run.player.pause()
        self._shown, self._declined = None, self._show.id if self._show else ""

    def steps_back(self) -> bool:
        if not self._away:
            return False
        self.occupant.save()
        self._decline()
        self.occupant.return_to(self._waiting)
        self._away, self._waiting = False, None
        self.occupant.outbox.tell(OWN_WORK if self._show else "", good_news=True)
        return True


def _run_in(recipe: Recipe) -> tuple[object, ...]:
    return recipe.preset, recipe.values, recipe.changes
