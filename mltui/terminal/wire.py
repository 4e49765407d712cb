"""Our end of the link: the terminal's mode, and the bytes that go each way. It needs no Textual."""

import contextlib
import os
import select
import termios
import time
import tty
from typing import Any

from mltui.preferences import link
from mltui.terminal.cells import Grid
from mltui.terminal.keys import ANSWER, KeySplitter
from mltui.terminal.pacing import Pacer
from mltui.terminal.painter import Painter, terminal_erases_in_colour
from mltui.terminal.widths import PROBE, drawn_wide
from mltui.text import Charset

KEYBOARD, SCREEN = 0, 1
# The other screen, no cursor, no wrapping, pastes marked as such.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
# The reverse. screen and mosh have no other screen, so the picture must be erased as well.
LEAVE = "\x1b[m\x1b[H\x1b[J\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l"


def window_size() -> tuple[int, int]:
    try:
        columns, lines = os.get_terminal_size(SCREEN)
    except OSError:
        columns = lines = 0
    return columns or 80, lines or 24


class Wire:
    def __init__(self) -> None:
        self.pacer, self.keys = Pacer(link), KeySplitter()
        self.painter = Painter(terminal_erases_in_colour())
        self.unsent = b""  # what the terminal has had no room for yet
        self.hung_up = False
        self._probed = self._probing = False  # probing: the next answer is to the probe
        self._saved_mode: list[Any] | None = None

    @property
    def is_open(self) -> bool:
        return self._saved_mode is not None

    def open(self) -> None:
        """Take over the terminal, unless that has been done."""
        if not self.is_open:
            self._saved_mode = termios.tcgetattr(KEYBOARD)
            tty.setraw(KEYBOARD, termios.TCSANOW)
            self.painter.forget()
            self._send(ENTER + self._probe())

    def close(self) -> None:
        """Give the terminal back as it was."""
        if self._saved_mode is None:
            return
        mode, self._saved_mode = self._saved_mode, None
        self.unsent += LEAVE.encode()
        # An answer that came after we left would be typed into the user's shell.
        deadline = max(self.pacer.give_up_at if self.pacer.owed else 0, time.monotonic() + 0.3)
        while not self.hung_up and (left := deadline - time.monotonic()) > 0:
            self.write()
            if not self.unsent and not self.pacer.owed:
                break
            if select.select([KEYBOARD], [SCREEN] if self.unsent else [], [], left)[0]:
                self.receive()
        with contextlib.suppress(termios.error):
            termios.tcsetattr(KEYBOARD, termios.TCSANOW, mode)

    def show(self, grid: Grid, size: tuple[int, int]) -> None:
        """Send what the terminal lacks of this frame."""
        if output := self.painter.paint(grid.frame(*size)):
            self._send(output)

    def say_in_corner(self, words: str) -> bool:
        """Show words until the next frame, unless the link has enough to carry."""
        if not self.is_open or self.unsent or self.pacer.owed or link.slow:
            return False
        self.unsent = self.painter.paint_corner(words).encode()
        self.write()
        return True

    def ask_widths(self) -> None:
        """Learn how wide this terminal draws our symbols, if that has come to matter."""
        if probe := self._probe():
            self._send(probe)

    def _probe(self) -> str:
        if self._probed or Charset.ascii or self.pacer.owed:
            return ""
        self._probed = self._probing = True
        self.painter.forget()
        return PROBE

    def _send(self, output: str) -> None:
        data = output.encode()
        self.unsent += data + self.pacer.send(len(data), time.monotonic()).encode()
        self.write()

    def write(self) -> None:
        """Write as much of what is unsent as the terminal will take without waiting."""
        # The shell shares this file, so it is left blocking except for this moment.
        try:
            os.set_blocking(SCREEN, False)
            self.unsent = self.unsent[os.write(SCREEN, self.unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.hung_up = True
        finally:
            os.set_blocking(SCREEN, True)

    def receive(self) -> list[str]:
        """The keys that have arrived. Answers to our questions go to the pacer."""
        try:
            data = os.read(KEYBOARD, 65536)
        except OSError:
            data = b""
        self.hung_up = self.hung_up or not data
        keys = []
        for key in self.keys.feed(data):
            if answer := ANSWER.fullmatch(key):
                self._answered(int(answer["column"]))
            else:
                keys.append(key)
        return keys

    def _answered(self, column: int) -> None:
        self.pacer.answered()
        if self._probing and drawn_wide(column):
            Charset.ascii = Charset.keeps_wide = True
        self._probing = False
        if self.pacer.unasked and self.is_open:
            self._send("")  # a question alone, to learn when that frame has arrived
