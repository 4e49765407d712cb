"""Where each key goes: to a question's box, a slider, the queue of a busy page, or a command."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Protocol

from mltui.control import commands, entry, why
from mltui.control.dialogs import Outbox
from mltui.control.key import Bound, Key, look_up
from mltui.control.room import Room
from mltui.control.run import LOCKED, Run
from mltui.errors import InputError

if TYPE_CHECKING:
    from mltui.control.lesson import OpenLesson

WAITING = "That key will work in a moment: the machine is on its way to this page's step."
LEAVING = ("escape", "pageup", "pagedown", "ctrl+c", "ctrl+d")  # these keys never wait


class Seat(Protocol):
    """What the router needs of the controller."""

    outbox: Outbox
    lesson: OpenLesson | None
    room: Room

    @property
    def run(self) -> Run | None: ...
    def command(self) -> AbstractContextManager[None]: ...
    def show_recap(self, lesson: OpenLesson) -> None: ...


class Router:
    def __init__(self, seat: Seat) -> None:
        self._seat, self.outbox = seat, seat.outbox
        self._last_keys = "", ""
        self._before_minus: entry.Unturned | None = None

    @property
    def run(self) -> Run | None:
        return self._seat.run

    @property
    def lesson(self) -> OpenLesson | None:
        return self._seat.lesson

    def bound_keys(self) -> list[Bound]:
        """The keys that work now. Where two have the same name, the first wins."""
        from mltui.control import keymap

        lesson, run = self.lesson, self.run
        if asking := why.open_in(run):
            return keymap.keys_of_asking(asking) + [(key, self._seat) for key in keymap.EVERYWHERE]
        keys: list[Bound] = [(key, run) for key in keymap.keys_in_hand(run)] if run else []
        if lesson:
            own = keymap.offered(keymap.WITH_A_MACHINE, run) if run else keymap.WITH_NO_MACHINE
            handing = [keymap.HAND_OVER] if lesson.has_box else []
            keys += [(key, lesson) for key in (*handing, *keymap.LESSON, *own)]
        if run:
            keys += [(key, run) for key in keymap.offered(keymap.keys_of_run(run.setup), run)]
            keys += [(key, self._seat) for key in keymap.offered([keymap.PRESETS], run)]
        return keys + [(key, self._seat) for key in keymap.EVERYWHERE]

    def press(self, name: str) -> bool:
        """Do what a key asks. Returns False if it means nothing here."""
        if self.run and entry.minus_was_a_nudge(self.run, name):
            self.run.entry = None
            self.outbox.tell("")
            with self._seat.command():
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
        with self._seat.command():
            if confirmed and name != "ctrl+c":
                if name.lower() == "y":
                    confirmed()
            elif self._seat.room.takes(name):
                pass
            elif run and run.waiting_keys and name not in LEAVING and not (bound and bound[0].asks):
                self._keep_waiting(run, name)  # what it means may depend on the keys before it
            elif why.open_in(run):  # no key is typed into an answer or a slider meanwhile
                if not bound:
                    raise InputError(why.BUSY)
                self._obey(name, *bound)
            elif run and run.entry and name != "ctrl+c":
                entry.press(run, name)
            elif self._typed_into_box(name, bound is not None, unturned):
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
            with self._seat.command():
                self.lesson.type(text)

    def _typed_into_box(self, name: str, is_command: bool, unturned: entry.Unturned | None) -> bool:
        if (lesson := self.lesson) is None:
            return False
        if len(name) == 1 and lesson.takes(name, is_command):
            if unturned and lesson.run and lesson.handed_over and lesson.wants_a_number:
                unturned.restore(lesson.run)  # the minus before this was a sign, and no nudge
                name = f"-{name}"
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
            if subject is not self.lesson:  # checking an answer leaves the run where it is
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
            self._seat.show_recap(self.lesson)
