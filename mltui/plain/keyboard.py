"""Keys in and lines out, with no cursor movement."""

import contextlib
import os
import select
import termios
import tty
from collections import deque
from collections.abc import Iterator

from mltui.terminal.keys import KeySplitter, character_of, name_of
from mltui.text import columns, shown


def say(*lines: str) -> None:
    print(*(shown(part) for line in lines for part in line.split("\n")), sep="\n", flush=True)


class Keyboard:
    """Single keys from a terminal or a pipe, and whole lines when a question is asked."""

    def __init__(self) -> None:
        self._splitter, self._keys = KeySplitter(), deque[str]()
        self._peeked = ""
        self.live = os.isatty(0)

    @contextlib.contextmanager
    def single_keys(self) -> Iterator[None]:
        mode = termios.tcgetattr(0) if self.live else None
        try:
            if mode:
                tty.setcbreak(0, termios.TCSANOW)
                flags, *others = termios.tcgetattr(0)
                # Pages speak of Ctrl+S, which would otherwise freeze the terminal.
                termios.tcsetattr(0, termios.TCSANOW, [flags & ~termios.IXON, *others])
            yield
        finally:
            if mode:
                with contextlib.suppress(termios.error):
                    termios.tcsetattr(0, termios.TCSANOW, mode)

    def _next(self) -> str:
        while not self._keys:
            if self._splitter.pending and not _readable(self._splitter.patience):
                sequences = self._splitter.give_up()
            elif data := os.read(0, 4096):
                sequences = self._splitter.feed(data)
            else:
                raise EOFError
            self._keys += filter(None, map(name_of, sequences))
        return self._keys.popleft()

    def key(self) -> str:
        """The next key, by the name that Textual gives it: "left", "enter", "G", "plus"."""
        key, self._peeked = self._peeked or self._next(), ""
        return key

    def peek(self) -> str:
        """The next key, which is left to be read."""
        self._peeked = self._peeked or self._next()
        return self._peeked

    def end_line(self) -> None:
        """In a script each key is on a line of its own, and the end of that line is no key."""
        if not self.live and self._keys and self._keys[0] == "enter":
            self._keys.popleft()

    def waiting(self, seconds: float = 0) -> bool:
        """Whether a person presses a key within this time. The key is left to be read."""
        return self.live and (bool(self._peeked or self._keys) or _readable(seconds))

    def ask(self, question: str, typed: str = "") -> str:
        """Read a line, of which some may be typed already. Escape gives an empty one."""
        return self._read_line(question, typed)[0]

    def _read_line(self, question: str, typed: str = "") -> tuple[str, str]:
        """Returns the line, and the key that ended it."""
        print(shown(f"{question} {typed}"), end="", flush=True)
        while (key := self.key()) not in ("enter", "escape", "ctrl+s"):
            if key == "backspace":
                echo, typed = "\b \b" * columns(typed[-1:]), typed[:-1]
            else:
                character = "\t" if key == "tab" else character_of(key)
                echo, typed = shown(character), typed + character
            print(echo, end="", flush=True)
        print()
        if key == "ctrl+s":
            self.end_line()
        return "" if key == "escape" else typed.strip(), key

    def ask_lines(self, question: str) -> str:
        """Ctrl+S ends them too, as it does on the screen."""
        say(f"{question} An empty line ends it.")
        lines = []
        while True:
            line, key = self._read_line(">")
            lines.append(line)
            if not line or key == "ctrl+s":
                return "\n".join(filter(None, lines))


def _readable(seconds: float) -> bool:
    return bool(select.select([0], [], [], seconds)[0])
