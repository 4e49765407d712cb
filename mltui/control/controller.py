"""The controller: what is open, and what each key does to it.

A shell hands it keys, advances its work, and shows what it holds.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mltui.control import menus, own_work
from mltui.control.dialogs import Item, Outbox, ShowGlossary, ShowText
from mltui.control.room import Room
from mltui.control.routing import Router
from mltui.control.run import Run
from mltui.control.saves import Save, Saves, checksum
from mltui.control.views import View
from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons import built_in
from mltui.machines.working import has_long_sum
from mltui.preferences import link, look
from mltui.storage import remove_private

if TYPE_CHECKING:  # the menu opens sooner without these
    from mltui.classroom.term import Term
    from mltui.control.lesson import OpenLesson
    from mltui.control.sitting import Sitting

POLL_SECONDS = 3  # between looks at the class folder
ABOUT = [
    "mltui walks through an algorithm one step at a time, and shows the arithmetic of each step "
    "with the real numbers in it. You can always go back.",
    "",
    "New to this? Take the lessons from the top. Or open any machine and explore: → takes a "
    "step, and ? shows every key.",
    "",
    "Your place is saved as you go, so it is safe to quit, or to lose the connection.",
]


class Controller:
    def __init__(self, views_of: Callable[[str], Mapping[str, View]]) -> None:
        """`views_of` gives a machine's pictures, by their ids."""
        self.outbox, self.saves = Outbox(), Saves()
        self.lesson: OpenLesson | None = None
        self.room = Room()
        self.router = Router(self)
        self.quitting = False
        self._views_of = views_of
        self._free_run: Run | None = None  # the one that is open, outside any lesson
        self._opened: dict[str, Run] = {}  # each machine waits where it was left
        self._filings: dict[str, own_work.Filing] = {}  # by machine, and "" for the lesson's
        self._touched = self.saves.stamp()
        self._last_saved: object = None
        self._saving_failed = False

    @property
    def run(self) -> Run | None:
        return self.lesson.run if self.lesson else self._free_run

    @property
    def at_menu(self) -> bool:
        return self.lesson is None and self._free_run is None

    def start(self, setup: Setup | None, step: int, sitting: Sitting | None) -> None:
        """Open what the command line asked for."""
        self.outbox.tell(self.saves.problem)
        if setup:
            run = self._free_run = self._new_run(setup)
            saved = self.saves.latest.get(setup.name)
            if saved and saved.values == setup.texts:
                run.draft.update(saved.draft)
                self._filing.take_up()
            run.seek(step)
        elif sitting:
            self._sit(sitting)

    # Keys

    def press(self, name: str) -> bool:
        """Do what a key asks. Returns False if it means nothing here."""
        return self.router.press(name)

    @contextlib.contextmanager
    def command(self) -> Iterator[None]:
        """Wrap something that the student has asked for, so that a refusal becomes the notice."""
        before = self._touched
        self.touch()
        try:
            yield
        except InputError as error:
            self.outbox.tell(f"{error.param}: {error}" if error.param else str(error))
        if self.quitting:  # quitting an old session is not work, and must not make it the newest
            self._touched = before

    def touch(self) -> None:
        self.room.note_key()
        self._touched = self.saves.stamp()

    def poll(self) -> bool:
        """Look for a new lesson, and retry a failed delivery. Returns whether to show it again."""
        if (lesson := self.lesson) is None:
            return False
        sitting = lesson.sitting
        before = sitting.trouble, sitting.lesson
        lesson.refresh()
        if sitting.undelivered:
            sitting.save()
        return before[0] != sitting.trouble or before[1] is not sitting.lesson

    # Commands

    def show_help(self) -> None:
        if self.at_menu:
            self.outbox.dialog = ShowText("About", ABOUT)
            return
        lines = [key.help_line for key, _ in self.router.bound_keys() if key.help]
        notes = []
        if (run := self.run) and run.has_sentence:
            notes = run.setup.algorithm.notes()
            sentence = run.machine.stop.message if run.machine.stop else run.machine.remark
            if has_long_sum(sentence) and not run.holds_back:  # the screen may have cut it short
                notes = [sentence, *notes]
        self.outbox.dialog = ShowText("Keys", [*notes, "", *lines] if notes else lines)

    def show_glossary(self) -> None:
        from mltui.lessons import glossary

        if self.lesson:
            words = self.lesson.words
        elif run := self.run:
            labels = [param.symbol for param in run.setup.params.values()]
            words = " ".join([run.setup.title, *map(str, run.machine.working), *labels])
        else:
            words = ""
        self.outbox.dialog = ShowGlossary(*glossary.entries_for(words))

    def change_look(self) -> None:
        self.outbox.tell(look.choose_next(), good_news=True)

    def change_link(self) -> None:
        self.outbox.tell(link.choose_other(), good_news=True)

    def quit(self) -> None:
        self.quitting = True

    def go_to_menu(self) -> None:
        if self.room.steps_back():
            return
        self.save()
        if sitting := self.lesson.sitting if self.lesson else None:
            self.outbox.tell(sitting.farewell, good_news=not (sitting.trouble or sitting.unsent))
        self.lesson = self._free_run = self._last_saved = None
        if not self.room.menu():
            self.enter(None)

    def close(self) -> str:
        """Save for the last time. Returns what the student should be told as they leave."""
        self.save()
        self.room.leave()
        return self.lesson.sitting.farewell if self.lesson else ""

    def menu(self) -> list[Item]:
        classes = partial(self.enter, listed=True)
        return self.room.menu() or menus.main_menu(
            self.saves.newest, self.open_machine, self.open_course, self.open_lesson, classes
        )

    def open_machine(self, name: str) -> None:
        """Go to a machine, wherever the student left it."""
        self.outbox.tell("")
        if name in self._opened:
            self._free_run = self._opened[name]
        elif save := self.saves.latest.get(name):
            try:
                setup = save.setup()
            except InputError as error:
                del self.saves.latest[name]  # next time the machine opens afresh
                raise InputError(f"Could not continue: {error}") from error
            self._free_run = self._new_run(setup)
            self._restore(self._free_run, save)
        else:
            self._free_run = self._new_run(Setup.of(name))
            self._free_run.seek(0)

    def open_course(self, course: str) -> None:
        first, *others = built_in(course)
        if others:
            self.outbox.dialog = menus.lessons_of(course, self.open_lesson)
        else:
            self.open_lesson(first)

    def open_lesson(self, name: str) -> None:
        from mltui.control.sitting import Sitting

        try:
            sitting = Sitting.from_menu(name)
        except InputError as error:
            raise InputError(f"Could not open the lesson: {error}") from error
        self.outbox.tell("")
        self._sit(sitting)

    def _sit(self, sitting: Sitting) -> None:
        from mltui.control.lesson import OpenLesson

        self.enter(sitting.term)
        self.lesson = OpenLesson(sitting, self.outbox, self._new_run)

    def show_recap(self, lesson: OpenLesson) -> None:
        from mltui.control.recap import recap_of

        def leave(following: str | None) -> None:
            lesson.sitting.finished = True
            self.go_to_menu()
            if following:
                self.open_lesson(following)

        lesson.sitting.finished = False
        lesson.note_place()
        if lesson.run:
            lesson.run.player.pause()
        self.outbox.dialog = recap_of(lesson, leave)

    def offer_presets(self) -> None:
        if run := self.run:
            reopen = partial(self._reopen, run)
            self.outbox.dialog = menus.presets_of(run, self._filing.path, reopen, self._delete)

    def _reopen(self, run: Run, save: Save) -> None:
        run.replace(save.setup())
        self._restore(run, save)

    def _delete(self, path: Path) -> None:
        def delete() -> None:
            try:
                remove_private(path)
            except OSError as error:
                raise InputError(f"Could not delete it: {error.strerror}.") from error
            self.offer_presets()

        self.outbox.confirm("Delete that work for good?", delete)

    # Classes

    def enter(self, term: Term | None, listed: bool = False) -> None:
        """Go into a class's room, or out of it. `listed` asks for its menu of lessons."""
        if not self.room.suits(term):
            from mltui.control.following import Follower

            self.room.leave()
            self.room = Follower(self, term, listed) if term else Room()

    def open_setup(self, setup: Setup, own: bool) -> Run:
        """Go to a machine at step 0. Only one that is the student's `own` is ever saved."""
        views = self._views_of(setup.name)
        run = self._new_run(setup) if own else Run(setup, views, self.outbox)
        self.lesson, self._free_run = None, run
        return run

    def return_to(self, lesson: OpenLesson | None) -> None:
        self.lesson, self._free_run, self._last_saved = lesson, None, None

    # Saving

    def _new_run(self, setup: Setup, sitting: Sitting | None = None) -> Run:
        own_work.adopt_old_saves(self.saves, setup.name)
        direction = sitting.page.direction if sitting else None
        run = Run(setup, self._views_of(setup.name), self.outbox, sitting, direction)
        filing = own_work.Filing(run, sitting.page.setup if sitting else None)
        run.before_replacing = partial(self._set_aside, filing)
        self._filings["" if sitting else setup.name] = filing
        if sitting is None:
            self._opened[setup.name] = run
        return run

    @property
    def _filing(self) -> own_work.Filing:
        return self._filings[self._free_run.setup.name if self._free_run else ""]

    def _restore(self, run: Run, save: Save) -> None:
        run.restore(save)
        self._filing.take_up()
        if checksum(run.setup) != save.checksum:
            self.outbox.tell("The file has changed since last time.")

    def _set_aside(self, filing: own_work.Filing) -> None:
        with self._saving():
            filing.write(self._touched)
        filing.let_go()

    def save(self) -> bool:
        """Write the student's place, if it has changed. Returns whether there is news of that."""
        run, lesson = self.run, self.lesson
        snapshot = run.snapshot() if run else None
        state = snapshot, lesson and (lesson.page, lesson.box.text)
        if self.at_menu or self.room.following or state == self._last_saved:
            return False
        self._last_saved, before = state, self._saving_news
        with self._saving():
            if lesson:
                self._save_lesson(lesson)
            elif run and snapshot:
                self.saves.write(Save.of_run(snapshot, run.setup, self._touched))
            if run:
                self._filing.write(self._touched)
        return self._saving_news != before

    @property
    def _saving_news(self) -> tuple[str, str]:
        return self.outbox.notice, self.lesson.sitting.trouble if self.lesson else ""

    def _save_lesson(self, lesson: OpenLesson) -> None:
        sitting = lesson.sitting
        lesson.note_place()
        sitting.progress.touched = max(sitting.progress.touched, self._touched)
        sitting.save(deliver=False)
        title, page = sitting.lesson.title, sitting.page.number
        self.saves.write(Save.of_lesson(sitting.name, title, page, self._touched))

    @contextlib.contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not self._saving_failed:
                self.outbox.tell(f"Your place cannot be saved: {error.strerror}.")
            self._saving_failed = True


Errand = Callable[[Controller], object]  # what a command wants done once the controller has started
