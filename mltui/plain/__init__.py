"""The same machines and lessons with no cursor movement, for screen readers and dumb terminals."""

import contextlib
import signal
import sys
import time

from mltui.control.controller import POLL_SECONDS, Controller, Errand
from mltui.control.player import Player
from mltui.control.sitting import Sitting
from mltui.engine.setups import Setup
from mltui.plain.dialogs import Dialogs
from mltui.plain.keyboard import Keyboard
from mltui.plain.narrator import Narrator
from mltui.screens import views_of
from mltui.terminal.keys import character_of

TIME_TO_READ = 3  # seconds between the steps that are printed while a page plays
PATIENCE = 1  # seconds of a long seek before a key can stop it; until then keys wait their turn
RUNNING = "Still running; any key stops it."
ARRIVING = "The machine is on its way to this page's step. Your keys will wait for it."


class Plain:
    """The plain shell: it reads keys, and prints what they did to the controller."""

    def __init__(self, keyboard: Keyboard) -> None:
        self.keyboard, self.controller = keyboard, Controller(views_of)
        self.narrator = Narrator(self.controller)
        self.dialogs = Dialogs(self.controller, keyboard)

    def talk(self) -> None:
        """Go on until the student quits. Raises EOFError if the keys run out first."""
        controller = self.controller
        self._catch_up()
        while not controller.quitting:
            if controller.at_menu:
                self.dialogs.main_menu(self._wait_at_menu)
                self._catch_up()
            else:
                self._wait_for_key()
                if not controller.at_menu:  # where a teacher's show that ends may leave it
                    self._press(self.keyboard.key())

    def _press(self, name: str) -> None:
        known = self.controller.press(character_of(name) or name)
        lesson, run = self.controller.lesson, self.controller.run
        in_an_answer = bool(lesson and lesson.typing and lesson.box.text) or bool(run and run.entry)
        if name != "enter" and not (in_an_answer and character_of(name)):
            self.keyboard.end_line()
        if not known:
            self.controller.outbox.tell("That key does nothing here. ? lists the keys.")
        if not self.controller.quitting:
            asked = self.controller.outbox.dialog is not None
            if not self._catch_up() and not asked:
                self.narrator.repeat()

    def _catch_up(self) -> bool:
        """See the last command through, and say what came of it. Returns whether anything did."""
        while request := self.controller.outbox.take_dialog():
            self.narrator.end_line()
            self.dialogs.show(request)
        if run := self.controller.run:
            self._finish_seek(run.player)
            if not self.keyboard.live:
                run.player.cut_short()  # a script cannot watch, so for it space takes one step
                self._finish_seek(run.player)
        self.controller.save()
        return self.narrator.catch_up()

    def _finish_seek(self, player: Player) -> None:
        patient_until, warned = time.monotonic() + PATIENCE, False
        while player.target is not None:
            rest = player.work()
            if time.monotonic() > patient_until and self.keyboard.live:
                if not warned:
                    self.narrator.say(ARRIVING if player.arriving else RUNNING)
                    warned = True
                if player.arriving:
                    time.sleep(rest or 0)
                elif player.target is not None and self.keyboard.waiting(rest or 0):
                    self._stop_seek(player)

    def _stop_seek(self, player: Player) -> None:
        """The key is spent on that, unless the text that follows it would then run as commands."""
        name = self.keyboard.peek()
        if not self.controller.router.begins_text(character_of(name) or name):
            self.keyboard.key()
        player.pause()

    def _wait_for_key(self) -> None:
        controller, told = self.controller, time.monotonic()
        while (run := controller.run) and run.player.playing:
            rest = run.player.work()
            if controller.room.tick():
                self._catch_up()
            waited = time.monotonic() - told
            readable = waited > TIME_TO_READ or not (run.player.by_itself or run.direction)
            if readable and run.player.is_worth_showing(waited):
                self.narrator.catch_up()
                told = time.monotonic()
            if self.keyboard.waiting(rest or 0):
                return
        controller.save()
        polled = time.monotonic()
        while not controller.at_menu and self._idles(POLL_SECONDS if controller.lesson else None):
            news = controller.room.tick()
            if time.monotonic() - polled >= POLL_SECONDS:
                news, polled = controller.poll() or news, time.monotonic()
            if news:
                self._catch_up()

    def _wait_at_menu(self) -> bool:
        """Returns False if the class had news before the student pressed a key."""
        while self._idles(None):
            if self.controller.room.tick():
                return False
        return True

    def _idles(self, otherwise: float | None) -> bool:
        """Wait for a key until the next look at the class is due. Returns whether none came."""
        pause = self.controller.room.pause or otherwise
        return pause is not None and self.keyboard.live and not self.keyboard.waiting(pause)


def launch(
    setup: Setup | None, step: int, sitting: Sitting | None, then: Errand | None = None
) -> int:
    plain = Plain(Keyboard())
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        with contextlib.suppress(EOFError, KeyboardInterrupt), plain.keyboard.single_keys():
            plain.controller.start(setup, step, sitting)
            if then:
                then(plain.controller)
            plain.talk()
    finally:
        farewell = plain.controller.close()
    plain.narrator.end_line()
    if farewell:
        plain.narrator.say(farewell)
    return 0
