"""The controller: what is open, and what each key does to it.

A shell hands it keys, advances its work, and shows what it holds.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mltui.control import commands, entry, menus, own_work, why
from mltui.control.dialogs import Item, Outbox, ShowGlossary, ShowText
from mltui.control.key import Bound, Key, look_up
from mltui.control.room import Room
from mltui.control.run import LOCKED, Run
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
WAITING = "That key will work in a moment: the machine is on its way to this page's step."
LEAVING = ("escape", "pageup", "pagedown", "ctrl+c", "ctrl+d")  # these keys never wait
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
        self.quitting = False
        self._views_of = views_of
        self._free_run: Run | None = None  # the one that is open, outside any lesson
        self._opened: dict[str, Run] = {}  # each machine waits where it was left
        self._filings: dict[str, own_work.Filing] = {}  # by machine, and "" for the lesson's
        self._touched = self.saves.stamp()
        self._last_saved: object = None
        self._saving_failed = False
        self._last_keys = "", ""
        self._before_minus: entry.Unturned | None = None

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

    def bound_keys(self) -> list[Bound]:
        """The keys that work now. Where two have the same name, the first wins."""
        from mltui.control import keymap

        lesson, run = self.lesson, self.run
        if asking := why.open_in(run):
            return keymap.keys_of_asking(asking) + [(key, self) for key in keymap.EVERYWHERE]
        keys: list[Bound] = [(key, run) for key in keymap.keys_in_hand(run)] if run else []
        if lesson:
            own = keymap.offered(keymap.WITH_A_MACHINE, run) if run else keymap.WITH_NO_MACHINE
            handing = [keymap.HAND_OVER] if lesson.has_box else []
            keys += [(key, lesson) for key in (*handing, *keymap.LESSON, *own)]
        if run:
            keys += [(key, run) for key in keymap.offered(keymap.keys_of_run(run.setup), run)]
            keys += [(key, self) for key in keymap.offered([keymap.PRESETS], run)]
        return keys + [(key, self) for key in keymap.EVERYWHERE]

    def press(self, name: str) -> bool:
        """Do what a key asks. Returns False if it means nothing here."""
        if self.run and entry.minus_was_a_nudge(self.run, name):
            self.run.entry = None
            self.outbox.tell("")
            with self.command():
                commands.nudge(self.run, -1)
            if name == "enter":
                return True
        bound = look_up(self.bound_keys(), name)
        confirmed, self.outbox.if_confirmed = self.outbox.if_confirmed, None
        self.outbox.tell("")
        run, (earlier, last) = self.run, self._last_keys
        self._last_keys = last, name
        unturned = self._before_minus if last == "-" and earlier not in ("-", "+", "=") else None
        self._before_minus = entry.Unturned.of(run) if run and name == "-" else None
        with self.command():
            if confirmed and name != "ctrl+c":
                if name.lower() == "y":
                    confirmed()
            elif self.room.takes(name):
                pass
            elif run and run.waiting_keys and name not in LEAVING and not (bound and bound[0].asks):
                self._keep_waiting(run, name)  # what it means may depend on the keys before it
            elif why.open_in(run):  # no key is typed into an answer or a slider meanwhile
                if not bound:
                    raise InputError(why.BUSY)
                self._obey(name, *bound)
            elif run and run.entry and name != "ctrl+c":
                entry.press(run, name)
            elif self._typed_into_box(name, is_command=bound is not None):
                pass
            elif run and (run.holding or not bound) and entry.begins_with(run, name):
                entry.begin(run, name, unturned)
            elif bound:
                self._obey(name, *bound)
            elif run and run.player.interrupt():
                pass
            else:
                return False
        return True

    def press_waiting_keys(self) -> None:
        """Once a page's machine has arrived at its step, press the keys that had to wait."""
        if (run := self.run) is None or run.player.arriving:
            return
        names, run.waiting_keys = run.waiting_keys, []
        for name in names:
            if self.run is run and self.outbox.dialog is None:
                self.press(name)

    def begins_text(self, name: str) -> bool:
        """Whether this key asks for text, or is the start of some."""
        bound, lesson, run = look_up(self.bound_keys(), name), self.lesson, self.run
        if lesson and len(name) == 1 and lesson.takes(name, is_command=bound is not None):
            return True
        if run and (run.holding or not bound) and entry.begins_with(run, name):
            return True
        return bound is not None and bound[0].asks

    def paste(self, text: str) -> None:
        """Pasted text goes into an open answer box, and is never run as commands."""
        if self.run and self.run.entry:
            self.run.entry.type(text)
        elif self.lesson and self.lesson.has_box:
            with self.command():
                self.lesson.type(text)

    def _typed_into_box(self, name: str, is_command: bool) -> bool:
        if (lesson := self.lesson) is None:
            return False
        if len(name) == 1 and lesson.takes(name, is_command):
            lesson.type(name)
            return True
        if name == "enter" and lesson.feeds and lesson.typing and not lesson.goes_on:
            lesson.enter()  # as a command, it would only stop a machine that is still training
            return True
        if lesson.run is None and name in ("left", "right"):
            name = f"shift+{name}"  # with no machine to step, the arrows move the cursor
        return lesson.typing and lesson.box.edit(name)

    def _needs_the_step(self, key: Key, subject: object) -> bool:
        from mltui.control.keymap import ENTER

        if self.lesson and key is ENTER:
            return not (self.lesson.goes_on or self.lesson.has_box)
        return subject is self.run and not (key.steady or key.asks)

    def _keep_waiting(self, run: Run, name: str) -> None:
        run.waiting_keys.append(name)
        self.outbox.tell(WAITING)

    def _obey(self, name: str, key: Key, subject: object) -> None:
        if (run := self.run) and run.player.arriving:
            if self._needs_the_step(key, subject):
                self._keep_waiting(run, name)
                return
        elif run and key.asks:
            run.player.hurry()
            if not run.player.redoing:
                run.wanted = 0
                run.player.interrupt()
        elif run and not key.steady:
            run.wanted = 0
            if run.player.interrupt():
                return
        elif run and not key.turns:
            run.player.hurry()
        if run and key.alters and run.predicting:
            raise InputError(LOCKED)
        key.command(subject)
        if run and run.player.playing and (self.outbox.dialog or self.run is not run):
            run.player.pause()
        if self.lesson and self.lesson.sitting.finished:
            self._recap(self.lesson)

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
        lines = [key.help_line for key, _ in self.bound_keys() if key.help]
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

    def _recap(self, lesson: OpenLesson) -> None:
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
