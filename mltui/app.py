"""The Textual app: the theme, the way between screens, and saving as the student goes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.driver import Driver
from textual.timer import Timer

from mltui.errors import InputError
from mltui.machines import MACHINES
from mltui.machines.setups import Setup
from mltui.saves import Save, Saves
from mltui.screens import screen_for
from mltui.screens.home import Home
from mltui.screens.widgets.menu import Item
from mltui.terminal.driver import ThinWireDriver

if TYPE_CHECKING:
    from mltui.screens.base import MachineScreen

SAVE_DELAY = 0.25  # seconds; steps taken meanwhile share one write


class Mltui(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(
        self, setup: Setup | None = None, step: int = 0, driver: type[Driver] = ThinWireDriver
    ) -> None:
        super().__init__(driver_class=driver, ansi_color=True)
        self.theme = "ansi-dark"  # the terminal's own colours, whether it is dark or light
        self.animation_level = "none"
        self.saves = Saves()
        self.home = Home(self._menu)
        self.opened: dict[str, MachineScreen[Any]] = {}
        self._first = setup, step
        self._touched = self.saves.stamp()
        self._unsaved: dict[str, Save] = {}
        self._save_timer: Timer | None = None
        self._saving_failed = False

    def on_mount(self) -> None:
        self.install_screen(self.home, "home")
        self.home.notice = self.saves.problem
        setup, step = self._first
        self.push_screen(self._screen_of(setup, step) if setup else self.home)

    def _screen_of(self, setup: Setup, step: int) -> MachineScreen[Any]:
        screen = self.opened[setup.name] = screen_for(setup.name)(setup, step)
        self.install_screen(screen, setup.name)
        return screen

    def _menu(self) -> list[Item]:
        items = []
        if last := self.saves.newest:
            where = f"{last.title}, at step {last.step}"
            items.append(Item("Continue", where, partial(self.open, last.machine)))
        for place, (name, entry) in enumerate(MACHINES.items()):
            heading = None if place else "Machines"
            items.append(Item(entry.title, entry.summary, partial(self.open, name), heading))
        return items

    def open(self, name: str) -> None:
        """Go to a machine, wherever the student left it."""
        if self.screen is not self.home:
            return
        if name not in self.opened:
            try:
                setup, step, notice = self.saves.resume(name)
            except InputError as error:
                self.home.tell(str(error))
                return
            self._screen_of(setup, step).notice = notice
        self.home.tell("")
        self.switch_screen(name)
        self.opened[name].changed()

    def action_menu(self) -> None:
        self.save()
        self.switch_screen("home")

    async def on_event(self, event: events.Event) -> None:
        # Quitting an old session is not work, and must not make it the one to continue.
        if isinstance(event, events.Key) and event.key not in ("q", "ctrl+c"):
            self._touched = self.saves.stamp()
        await super().on_event(event)

    def on_machine_screen_moved(self, message: MachineScreen.Moved) -> None:
        self._unsaved[message.setup.name] = Save.of(message.setup, message.step, self._touched)
        self._save_timer = self._save_timer or self.set_timer(SAVE_DELAY, self.save)

    def save(self) -> None:
        self._save_timer = None
        try:
            while self._unsaved:
                self.saves.write(self._unsaved.popitem()[1])
        except OSError as error:
            if not self._saving_failed and self.is_running:
                self.home.tell(problem := f"Your place cannot be saved: {error.strerror}.")
                for screen in self.opened.values():
                    screen.tell(problem)
            self._saving_failed = True


def launch(setup: Setup | None, step: int) -> int:
    """Run the app on this terminal. Returns the exit status."""
    app = Mltui(setup, step)
    try:
        app.run(mouse=False)
    finally:
        app.save()
    return app.return_code or 0
