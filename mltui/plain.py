"""The same keys with no cursor movement, for screen readers and dumb terminals.

Each step is printed below the last, exactly as `mltui trace` writes it.
"""

import contextlib
import math
import os
import select
import signal
import sys
import termios
import time
import tty
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from mltui import trace
from mltui.errors import InputError
from mltui.export import exporting
from mltui.keys import KeySplitter
from mltui.machines import MACHINES
from mltui.machines.machine import Machine
from mltui.machines.params import read_whole
from mltui.machines.setups import Setup
from mltui.saves import Save, Saves
from mltui.text import shown

ARROWS = {"C": "l", "D": "h", "B": "j", "A": "h", "H": "r", "F": "G"}
HELP = (
    "Keys: l or Enter steps, h goes back, g goes to a step, G runs to the end, r restarts, "
    "e edits, p lists presets, s saves, m is the menu, q quits."
)


def say(*lines: str) -> None:
    print(*(shown(part) for line in lines for part in line.split("\n")), sep="\n", flush=True)


class Keyboard:
    """Single keys from a terminal or a pipe, and whole lines when a question is asked."""

    def __init__(self) -> None:
        self._splitter, self._keys = KeySplitter(), deque[str]()
        self.live = os.isatty(0)

    @contextlib.contextmanager
    def single_keys(self) -> Iterator[None]:
        mode = termios.tcgetattr(0) if self.live else None
        try:
            if mode:
                tty.setcbreak(0, termios.TCSANOW)
            yield
        finally:
            if mode:
                with contextlib.suppress(termios.error):
                    termios.tcsetattr(0, termios.TCSANOW, mode)

    def _next(self) -> str:
        while not self._keys:
            if not (data := os.read(0, 4096)):
                raise EOFError
            self._keys += self._splitter.feed(data)
        return self._keys.popleft()

    def key(self) -> str:
        key = self._next()
        if not self.live and key != "\n" and self._keys and self._keys[0] == "\n":
            self._keys.popleft()  # in a script, each key is on a line of its own
        return ARROWS.get(key[-1], "") if len(key) > 1 else key

    def pressed(self) -> bool:
        return self.live and bool(select.select([0], [], [], 0)[0]) and bool(self._next())

    def ask(self, question: str) -> str:
        print(shown(question), end=" ", flush=True)
        typed = ""
        while (key := self._next()) not in ("\n", "\r"):
            erase = key in ("\x7f", "\b")
            echo = "\b \b" * bool(typed) if erase else shown(key) * (len(key) == 1)
            typed = typed[:-1] if erase else typed + key * (len(key) == 1)
            print(echo, end="", flush=True)
        print()
        return typed.strip()


class Session:
    """One machine, driven by keys."""

    def __init__(
        self, keyboard: Keyboard, setup: Setup, moved: Callable[[Setup, int], None]
    ) -> None:
        self.keyboard, self.moved = keyboard, moved
        self.setup, self.machine = setup, Machine[Any](setup.algorithm, curves=False)

    def load(self, setup: Setup, step: float = 0, quietly: bool = False) -> None:
        self.setup, self.machine = setup, Machine(setup.algorithm, curves=False)
        if not quietly:
            say("", setup.title, *setup.algorithm.notes())
        self.go(step)

    def go(self, step: float) -> None:
        warn_at = time.monotonic() + 1
        for _ in self.machine.seeking(step):
            if time.monotonic() > warn_at:
                say("Still running; any key stops it.")
                warn_at = math.inf
            if math.isinf(warn_at) and self.keyboard.pressed():
                break
        ending = [trace.ending(self.machine)] if self.machine.stop else []
        say("", trace.step_text(self.setup, self.machine).rstrip(), *ending)
        self.moved(self.setup, self.machine.index)

    def press(self, key: str) -> None:
        try:
            self._press(key)
        except InputError as error:
            say(f"{error.param}: {error}" if error.param else str(error))

    def _press(self, key: str) -> None:
        index, algorithm = self.machine.index, self.setup.algorithm
        steps = dict.fromkeys("lj \n\r", index + 1) | {"h": index - 1, "G": math.inf, "r": 0}
        if key in steps:
            self.go(steps[key])
        elif key == "g":
            self.go(read_whole(self.keyboard.ask("Go to step:") or index))
        elif key == "e":
            self._edit()
        elif key == "p":
            say(*(f"{name}: {preset.watch}" for name, preset in algorithm.presets.items()))
            if name := self.keyboard.ask("Preset:"):
                self.load(Setup.of(self.setup.name, name))
        elif key == "s":
            *_, outcome = exporting(self.setup, index, "text")
            say(outcome, "To reopen this step: " + " ".join(self.setup.command(index)))
        elif key in algorithm.event_keys:
            self.load(self.setup.with_values(algorithm.fed(key, index)), index + 1, quietly=True)
        else:
            feeds = [f"{key} feeds {event}" for key, event in algorithm.event_keys.items()]
            say(HELP, *[", ".join(feeds) + "."] * bool(feeds))

    def _edit(self) -> None:
        names = {param.flag: name for name, param in self.setup.params.items()}
        for flag, name in names.items():
            param = self.setup.params[name]
            say(f"{flag} = {param.write(self.setup.values_in_use[name]) or 'none'} ({param.help})")
        flag, _, value = self.keyboard.ask("Type a name, a space and its new value:").partition(" ")
        if flag and flag not in names:
            raise InputError(f"there is no {flag}; choose from {', '.join(names)}")
        if flag:
            self.load(self.setup.with_values({names[flag]: value.removeprefix("= ")}))


def _choose(keyboard: Keyboard, saves: Saves) -> str:
    names = {str(place): name for place, name in enumerate(MACHINES, 1)}
    last = saves.newest
    say("", *([f"Enter. Continue: {last.title}, at step {last.step}"] if last else []))
    say(*(f"{n}. {MACHINES[name].title}: {MACHINES[name].summary}" for n, name in names.items()))
    names |= {name: name for name in MACHINES} | {"": last.machine if last else names["1"]}
    while (answer := keyboard.ask("Type a number and Enter, or q to quit:")) not in names:
        if answer == "q":
            raise EOFError
    return names[answer]


def launch(setup: Setup | None, step: int) -> int:
    keyboard, saves = Keyboard(), Saves()
    failures: list[OSError] = []

    def keep(setup: Setup, step: int) -> None:
        try:
            saves.write(Save.of(setup, step, saves.stamp()))
        except OSError as error:
            if not failures:
                say(f"Your place cannot be saved: {error.strerror}.")
            failures.append(error)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    with contextlib.suppress(EOFError, KeyboardInterrupt), keyboard.single_keys():
        say(HELP, *[saves.problem] * bool(saves.problem))
        while True:
            while setup is None:
                try:
                    setup, step, notice = saves.resume(_choose(keyboard, saves))
                except InputError as error:
                    notice = str(error)
                say(notice)
            session = Session(keyboard, setup, keep)
            session.load(setup, step)
            while (key := keyboard.key()) != "m":
                if key in ("q", "\x04"):
                    return 0
                session.press(key)
            setup = None
    return 0
