"""The one place where mltui hooks into Textual: a driver that stands between it and the link."""

import asyncio
import os
import signal
import termios
import time
from typing import Any

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.widget import Widget

from mltui.terminal.cells import Grid
from mltui.terminal.keys import PASTE, character_of, name_of
from mltui.terminal.typist import Typist
from mltui.terminal.widths import count_spacing_marks
from mltui.terminal.wire import KEYBOARD, SCREEN, Wire, window_size
from mltui.text import Charset

SLOW_KEY = 0.035  # seconds of the processor, so that waiting on a busy server costs no bytes
NO_EFFECT = 1.0  # seconds after which a key that has led to no frame is no longer timed


class ThinWireDriver(Driver):
    """Everything runs on the event loop and nothing polls, so an idle session costs no CPU."""

    def __init__(self, *args: Any, wire: Wire | None = None, **options: Any) -> None:
        """A `wire` that is given may be showing the first frame already."""
        super().__init__(*args, **options)
        count_spacing_marks()
        self._wire, self._grid, self._typist = wire or Wire(), Grid(), Typist(self._app)
        self._charset = Charset.state()  # as it was when the widgets were drawn
        self._stale = False  # the grid has changed since it was last sent
        self._leaving = False
        self._frame_timer: asyncio.Handle | None = None
        self._key_timer: asyncio.Handle | None = None
        self._effect_timer: asyncio.Handle | None = None

    @property
    def keys_waiting(self) -> bool:
        return self._typist.behind

    def start_application_mode(self) -> None:
        self._wire.open()
        self._loop.add_reader(KEYBOARD, self._read)
        signal.signal(signal.SIGPROF, self._say_working)
        self._loop.add_signal_handler(signal.SIGWINCH, self._repaint)
        self._loop.add_signal_handler(signal.SIGTSTP, self._suspend)
        self._loop.add_signal_handler(signal.SIGHUP, self._hang_up)
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGQUIT:
            self._loop.add_signal_handler(number, self._app.exit, None, 128 + number)
        self._follow_wire()
        self._resized()

    def disable_input(self) -> None:
        self._loop.remove_reader(KEYBOARD)

    def stop_application_mode(self) -> None:
        self.disable_input()
        self._stop_timing()
        self._loop.remove_writer(SCREEN)
        self._wire.close()

    def write(self, data: str) -> None:
        self._grid.feed(data)
        self._stale = True

    def flush(self) -> None:
        self._paint_after(0)

    def _paint_after(self, seconds: float) -> None:
        if self._frame_timer:
            self._frame_timer.cancel()
        self._frame_timer = self._loop.call_later(seconds, self._paint)

    def _paint(self) -> None:
        """Send the newest frame. Those that came while the link was busy are never sent."""
        wire = self._wire
        if not wire.is_open or wire.unsent:
            return
        if self._charset != Charset.state():
            self._redraw()
        elif not self._stale or self._grid.is_blank:  # Textual begins with an empty screen
            return
        elif delay := wire.pacer.delay(time.monotonic()):
            self._paint_after(delay)
        else:
            self._stop_timing()
            self._stale = False
            wire.show(self._grid, self._window)
            self._follow_wire()

    def _redraw(self) -> None:
        """The look has changed, and with it the width of some words."""
        self._charset = Charset.state()
        self._wire.ask_widths()
        self._follow_wire()
        for screen in self._app.screen_stack:
            screen.post_message(events.Resize(self._window, self._window))
            for widget in screen.walk_children(Widget, with_self=True):
                widget.refresh(layout=True)
        self._repaint()

    def _follow_wire(self) -> None:
        """Leave if the line has dropped, and wait for room while anything is unsent."""
        if self._wire.hung_up:
            self._hang_up()
        elif self._wire.unsent:
            self._loop.add_writer(SCREEN, self._write_rest)
        elif self._loop.remove_writer(SCREEN):
            self.flush()

    def _write_rest(self) -> None:
        self._wire.write()
        self._follow_wire()

    def _read(self) -> None:
        wire, owed = self._wire, self._wire.pacer.owed
        if self._key_timer:
            self._key_timer.cancel()
        keys = wire.receive()
        self._follow_wire()
        if wire.pacer.owed < owed:
            self.flush()
        self._deliver(keys)
        if wire.keys.pending:
            self._key_timer = self._loop.call_later(
                wire.keys.patience, lambda: self._deliver(wire.keys.give_up())
            )

    def _deliver(self, keys: list[str]) -> None:
        if keys:
            self._start_timing()
        for key in keys:
            self._wire.pacer.key_pressed(time.monotonic())
            if paste := PASTE.fullmatch(key):
                self._typist.type(events.Paste(paste["text"]))
            elif (name := name_of(key)) == "ctrl+l":
                self._repaint()
            elif name == "ctrl+z":
                self._suspend()
            elif name:
                self._typist.type(events.Key(name, character_of(name) or None))

    def _start_timing(self) -> None:
        """One step of a large model holds up the event loop, so only a signal can get word out."""
        self._stop_timing()
        signal.setitimer(signal.ITIMER_PROF, SLOW_KEY)
        self._effect_timer = self._loop.call_later(NO_EFFECT, self._had_no_effect)

    def _stop_timing(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)
        if self._effect_timer:
            self._effect_timer.cancel()

    def _had_no_effect(self) -> None:
        self._stop_timing()
        self.flush()  # in case it said that it was working

    def _say_working(self, *_: object) -> None:
        if self._wire.say_in_corner(" working "):
            self._stale = True

    def _repaint(self) -> None:
        """The terminal may now show anything, and be of any size."""
        self._wire.painter.forget()
        self._resized()

    def _resized(self) -> None:
        self._window = Size(*window_size())
        self._stale = True
        self.send_message(events.Resize(self._window, self._window))
        self._paint_after(0.1)  # in case the size is the same, and Textual draws nothing

    def _suspend(self) -> None:
        self.stop_application_mode()
        self._loop.remove_signal_handler(signal.SIGTSTP)
        os.killpg(0, signal.SIGTSTP)  # returns after `fg`, or at once if there is no shell
        try:
            self.start_application_mode()
        except termios.error:
            self._hang_up()

    def _hang_up(self) -> None:
        if not self._leaving:
            self._leaving = self._wire.hung_up = True
            self.disable_input()
            self._loop.remove_writer(SCREEN)
            self._app.exit(None, 128 + signal.SIGHUP)
