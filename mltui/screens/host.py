"""The Textual screen for every machine and lesson page. It passes keys on, and shows the frame."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from mltui.control.controller import Controller
from mltui.screens.frame import Frame
from mltui.screens.widgets.sheet import Sheet


class Host(Screen[None], inherit_bindings=False):
    def __init__(
        self, controller: Controller, catch_up: Callable[[], None], overtaken: Callable[[], bool]
    ) -> None:
        """`catch_up` is called after each key, to show what came of it.

        While `overtaken` is true, more keys are on their way and drawing can wait.
        """
        super().__init__()
        self.controller, self._catch_up, self._overtaken = controller, catch_up, overtaken
        self.frame = Frame(controller)
        self._sheet = Sheet(self.frame.draw)
        self._stale = False

    def compose(self) -> ComposeResult:
        yield self._sheet

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.controller.press(event.character or "" if event.is_printable else event.key)
        self._catch_up()

    def on_paste(self, event: events.Paste) -> None:
        self.controller.router.paste(event.text)
        self._catch_up()

    def changed(self) -> None:
        """Redraw once the keys that have already arrived are dealt with."""
        if not self._stale:
            self._stale = True
            self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._stale = False
        if self._overtaken():
            return
        if run := self.controller.run:
            run.player.hurry()
        self._sheet.redraw()
