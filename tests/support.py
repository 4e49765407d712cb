"""What several test files share: running the command, the app, and a real terminal."""

import asyncio
import contextlib
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from benchmarks.slowlink import Terminal
from mltui.app import Mltui
from mltui.control.controller import Controller
from mltui.control.sitting import Sitting
from mltui.desk import Desk
from mltui.engine.setups import Setup
from mltui.machines import MACHINES, algorithm_named
from mltui.opening import controller_for
from mltui.plain import Plain
from mltui.plain.keyboard import Keyboard
from mltui.screens import views_of
from mltui.screens.widgets.canvas import INKS_ON_FILLS
from mltui.terminal.keys import name_of

MLTUI = [sys.executable, "-m", "mltui"]
ROOT = Path(__file__).parent.parent
EVERY_PRESET = [(name, preset) for name in MACHINES for preset in algorithm_named(name).presets]
COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b")


def run(*args, stdin="", **env):
    return subprocess.run(
        [*MLTUI, *map(str, args)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | env,
        timeout=60,
    )


def traced(*args):
    done = run("trace", *args, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def terminal(*args, command=MLTUI, env=None, **link):
    """mltui on a pseudo-terminal, with this test's own state folder."""
    env = {"XDG_STATE_HOME": os.environ["XDG_STATE_HOME"], "PYTHONPATH": str(ROOT)} | (env or {})
    return Terminal([*command, *map(str, args)], env=env, **link)


def _colour(style):
    number = style.color.number if style and style.color else None
    if number is None or number < 16:
        return None if number is None else COLOURS[number % 8]
    inks = [ink for ink, numbers in INKS_ON_FILLS.items() if number in numbers]
    return next((colour for colour in COLOURS if inks and inks[0].endswith(colour)), None)


def _on_space(style):
    """A filled space shows as the last digit of its colour's number."""
    number = style.bgcolor.number if style and style.bgcolor else None
    return " " if number is None else str(number % 10)


def _mark(style):
    """A colour's initial, as a capital if bold. With no colour: * bold, - dim and . plain."""
    if colour := _colour(style):
        return colour[0].upper() if style.bold else colour[0]
    return "*" if style and style.bold else "-" if style and style.dim else "."


class Student:
    """Presses keys through Textual's pilot, and reads the screen as text."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()

    async def type(self, text, *keys):
        await self.press(*text, *keys)

    async def settle(self):
        """Wait for a seek or a save to finish."""
        await self.until(lambda: all(worker.is_finished for worker in self.app.workers))

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await self.pilot.pause(0.01)
        await self.pilot.pause()

    @property
    def _rows(self):
        """Each row of the screen as Rich segments."""
        with self.app._context():
            stack = self.app._background_screens
            update = self.app.screen._compositor.render_update(full=True, screen_stack=stack)
            return [[segment for strip in row for segment in strip] for row in update.strips]

    @property
    def text(self):
        return "".join("".join(each.text for each in row).rstrip() + "\n" for row in self._rows)

    @property
    def in_colour(self):
        """The screen, with a map of its colours beside it."""
        lines = []
        for row in self._rows:
            text = "".join(each.text for each in row)
            colours = "".join(
                re.sub(r"\S", _mark(each.style), each.text).replace(" ", _on_space(each.style))
                for each in row
            )
            lines.append(f"{text}|{colours}".rstrip() + "\n")
        return "".join(lines)

    def colour_of(self, words):
        """The colour in which these words begin, where they first appear."""
        cells = [(letter, each.style) for row in self._rows for each in row for letter in each.text]
        return _colour(cells["".join(letter for letter, _ in cells).index(words)][1])

    @property
    def words(self):
        """The screen as one line, for sentences that wrap."""
        return " ".join(self.text.split())

    @property
    def step(self):
        return int(re.search(r"step (\d+)", self.text.split("\n")[0])[1])


@contextlib.asynccontextmanager
async def opened(name=None, preset=None, /, at=0, size=(80, 24), lesson=None, **values):
    setup, sitting = name and Setup.of(name, preset, **values), lesson and Sitting(str(lesson))
    app = Mltui(controller_for(setup, at, sitting))
    async with app.run_test(size=size) as pilot:
        student = Student(pilot)
        await pilot.pause()
        await student.settle()
        yield student
    app.controller.close()


@contextlib.asynccontextmanager
async def at_desk(state):
    """One of the staff's screens."""
    async with Desk(state).run_test(size=(80, 24)) as pilot:
        await pilot.pause()
        yield Student(pilot)


def started(name=None, preset=None, /, at=0, lesson=None, **values):
    """A controller with no shell."""
    controller = Controller(views_of)
    controller.start(name and Setup.of(name, preset, **values), at, lesson and Sitting(str(lesson)))
    return press(controller)


def press(controller, *keys):
    """Press each key, and see each long seek through."""
    for key in (None, *keys):
        if key:
            controller.press(key)
        while controller.run and controller.run.player.target is not None:
            controller.run.player.work()
    return controller


class Script(Keyboard):
    """Keys for plain mode, by name."""

    def __init__(self, names):
        super().__init__()
        self.live, self._names = False, list(names)

    def _next(self):
        if not self._names:
            raise EOFError
        name = self._names.pop(0)
        return name_of(name) if len(name) == 1 else name


def plainly(keys, name=None, preset=None, /, at=0, lesson=None, **values):
    """Press these keys in plain mode. Returns its controller, and all that it printed."""
    plain = Plain(Script(keys))
    setup, sitting = name and Setup.of(name, preset, **values), lesson and Sitting(str(lesson))
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(EOFError):
        plain.controller.start(setup, at, sitting)
        plain.talk()
    return plain.controller, printed.getvalue()
