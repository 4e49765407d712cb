"""The Textual shell: it shows what the controller holds, and gives it time to work."""

from __future__ import annotations

import asyncio
import gc
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.driver import Driver
from textual.timer import Timer

from mltui.control import controller as control
from mltui.control.player import Job, Player
from mltui.screens.waiting import Breather
from mltui.terminal.driver import ThinWireDriver
from mltui.terminal.wire import Wire

if TYPE_CHECKING:
    from mltui.screens.home import Home
    from mltui.screens.host import Host

SAVE_DELAY = 0.25  # seconds; steps taken meanwhile share one write
KEY_SECONDS = 0.005  # about as long as it takes to hand over a key


class Mltui(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "quit", priority=True), Binding("f3", "look", priority=True)]

    def __init__(
        self, controller: control.Controller, driver: Callable[..., Driver] = ThinWireDriver
    ) -> None:
        super().__init__(driver_class=cast(type[Driver], driver), ansi_color=True)
        self.theme = "ansi-dark"  # the terminal's own colours, whether it is dark or light
        self.animation_level = "none"
        self._disable_tooltips = self._disable_notifications = True  # two widgets on every screen
        self.controller = controller
        self._job: Job | None = None  # the one that a worker is advancing
        self._save_timer: Timer | None = None
        self._poll_timer: Timer | None = None
        self._next_tick: asyncio.TimerHandle | None = None

    @cached_property
    def home(self) -> Home:
        from mltui.screens.home import Home  # a machine opens sooner without it

        self.install_screen(home := Home(self.controller, self.obey), "home")
        return home

    @cached_property
    def host(self) -> Host:
        from mltui.screens.host import Host  # the menu opens sooner without it

        self.install_screen(host := Host(self.controller, self.catch_up, self._overtaken), "host")
        return host

    @property
    def _main_screen(self) -> Home | Host:
        return self.home if self.controller.at_menu else self.host

    def on_mount(self) -> None:
        self.push_screen(self._main_screen)
        self.catch_up()

    def obey(self, command: Callable[[], object] | None) -> None:
        """Run what was chosen in a menu or a dialog, if anything was."""
        if command:
            with self.controller.command():
                command()
        self.catch_up()

    def action_look(self) -> None:
        """The app takes this key itself, so that it also works in a dialog."""
        self.obey(self.controller.change_look)

    def catch_up(self) -> None:
        """Bring the screen, the workers and the timers into line with the controller."""
        if len(self.screen_stack) <= 2:  # no dialog is open
            self.controller.router.press_waiting_keys()
        controller, screen = self.controller, self._main_screen
        if controller.quitting:
            self.exit()
            return
        if screen not in self.screen_stack:
            self.switch_screen(screen)
        screen.changed()
        if request := controller.outbox.take_dialog():
            from mltui.screens.dialogs.opening import dialog_for

            page_rows = self.host.frame.page_rows if controller.lesson else 0
            self.push_screen(dialog_for(request, page_rows), self.obey)
        if (run := controller.run) and run.player.job not in (None, self._job):
            self._job = run.player.job
            self.run_worker(self._work(run.player), exclusive=True)
        if controller.lesson and not self._poll_timer:
            self._poll_timer = self.set_timer(control.POLL_SECONDS, self._poll)
        self._tick_soon()
        self._save_soon()

    def _tick_soon(self) -> None:
        """This is asyncio's own timer, since one of Textual's costs a waiting student far more."""
        if self._next_tick is None and (pause := self.controller.room.pause):
            self._next_tick = asyncio.get_running_loop().call_later(pause, self._tick)

    def _tick(self) -> None:
        self._next_tick = None
        if self.is_running and not self.controller.quitting:
            if self.controller.room.tick(in_dialog=len(self.screen_stack) > 2):
                self.call_later(self.catch_up)
            self._tick_soon()

    def _overtaken(self) -> bool:
        """Whether a slider's replay should wait, since the keys behind it may ask for another."""
        run, driver = self.controller.run, self._driver
        behind = isinstance(driver, ThinWireDriver) and driver.keys_waiting
        return bool(behind and run and run.player.redoing)

    async def _work(self, player: Player) -> None:
        """Advance a long seek or play, until it ends or a key replaces it."""
        job, breather, drawn = player.job, Breather(), time.monotonic()
        while job is not None and player.job is job:
            if self._overtaken():
                await asyncio.sleep(KEY_SECONDS)
                continue
            rest = player.work()
            if player.is_worth_showing(time.monotonic() - drawn):
                self.host.changed()
                self._save_soon()
                drawn = time.monotonic()
            await (asyncio.sleep(rest) if rest else breather.breathe())
        if (run := self.controller.run) and run.waiting_keys:
            self.call_later(self.catch_up)

    def _poll(self) -> None:
        self._poll_timer = None
        if self.controller.lesson:
            self._poll_timer = self.set_timer(control.POLL_SECONDS, self._poll)
            # An open dialog belongs to the page as it was, so the page waits for it to close.
            if self.host.is_active and self.controller.poll():
                self.catch_up()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and event.key not in ("q", "Q", "ctrl+c", "ctrl+d"):
            self.controller.touch()  # typing in a dialog is work too
        await super().on_event(event)

    def _save_soon(self) -> None:
        self._save_timer = self._save_timer or self.set_timer(SAVE_DELAY, self.save)

    on_input_changed = on_text_area_changed = _save_soon

    def save(self) -> None:
        self._save_timer = None
        if self.controller.save() and self.is_running:
            self._main_screen.changed()


def run(controller: control.Controller, wire: Wire) -> int:
    """Returns the exit status."""
    app = Mltui(controller, partial(ThinWireDriver, wire=wire))
    gc.freeze()  # what is loaded by now stays, so collections need not pause to look at it
    gc.set_threshold(2000, 5, 2)  # often enough that a long session does not swell
    app.run(mouse=False)
    return app.return_code or 0
