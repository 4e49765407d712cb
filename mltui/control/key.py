"""What a key is, and how one is found by its name.

A key that types a character goes by that character, and any other by Textual's name for it.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from mltui.text import Charset

LABELS = {
    "right": "→", "left": "←", "down": "↓", "up": "↑", "escape": "Esc", "end": "End",
    "home": "Home", "ctrl+c": "Ctrl+C", "enter": "Enter", "pagedown": "PgDn", "pageup": "PgUp",
    "f1": "F1", "f2": "F2", "f3": "F3", "f4": "F4", "f5": "F5", "f6": "F6", "f7": "F7",
    "f8": "F8", "ctrl+n": "Ctrl+N", "f9": "F9",
}  # fmt: skip


class Key(NamedTuple):
    names: str  # with spaces between
    command: Callable[[Any], object]  # it takes the run, the lesson or the controller
    help: str = ""  # a key with none is explained along with the one before it
    label: str = ""  # what the help calls it, if not its names
    alters: bool = False  # it changes the run's settings, which a prediction locks
    steady: bool = False  # it does not interrupt a long seek
    asks: bool = False  # the student may type text straight after it, so it always works at once
    turns: bool = False  # it may be held down, so the replay that it asks for can wait
    needs: str = ""  # a page that directs the screen has this key if it offers one of these
    hint: str = ""  # what the footer calls it, on a page that asks for it by name

    @property
    def help_line(self) -> str:
        label = self.label or " ".join(LABELS.get(name, name) for name in self.names.split())
        if Charset.ascii:  # ^ and v would read as keys to type
            label = label.replace("↑", "up").replace("↓", "down")
        return f"{label:<10} {self.help}"


def nudging(
    names: str, command: Callable[..., None], by: int, help: str = "", label: str = ""
) -> Key:
    turn = partial(command, direction=by)
    return Key(names, turn, help, label, alters=True, steady=True, turns=True, needs="sliders")


def needing(needs: str, *keys: Key) -> tuple[Key, ...]:
    return tuple(key._replace(needs=needs) for key in keys)


Bound = tuple[Key, object]  # a key, and what its command takes


def look_up(keys: Iterable[Bound], name: str) -> Bound | None:
    """A capital with no meaning of its own does what its small letter does, for Caps Lock."""
    by_name: dict[str, Bound] = {}
    for key, subject in keys:
        for each in key.names.split():
            by_name.setdefault(each, (key, subject))
    name = "space" if name == " " else name
    return by_name.get(name) or by_name.get(name.lower())
