"""What the keys do, taken from the bindings: briefly along the bottom, and in full as help."""

from collections.abc import Iterable

from textual.binding import Binding

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns

NAMES = {
    "right": "→", "left": "←", "down": "↓", "up": "↑", "less_than_sign": "<",
    "greater_than_sign": ">", "plus": "+", "minus": "-", "question_mark": "?", "escape": "Esc",
    "end": "End", "home": "Home", "ctrl+c": "Ctrl+C", "enter": "Enter", "equals_sign": "=",
    "f5": "F5",
}  # fmt: skip


def key_names(binding: Binding) -> list[str]:
    if binding.key_display:
        return [binding.key_display]
    arrows = ("up", "down") if Charset.ascii else ()  # ^ and v would read as keys to type
    return [key if key in arrows else NAMES.get(key, key) for key in binding.key.split(",")]


def moving() -> list[tuple[str, str]]:
    """The keys of a menu."""
    return [("up down" if Charset.ascii else "↑ ↓", "move"), ("Enter", "choose")]


def brief(bindings: Iterable[Binding]) -> list[tuple[str, str]]:
    return [(key_names(each)[0], each.description) for each in bindings if each.description]


def in_full(bindings: Iterable[Binding]) -> list[str]:
    return [f"{' '.join(key_names(each)):<10} {each.tooltip}" for each in bindings if each.tooltip]


def draw_hints(canvas: Canvas, hints: list[tuple[str, str]]) -> None:
    """Keys and what they do, on one line. The last two stay when there is no room for all."""
    hints = list(hints)
    while len(hints) > 2 and sum(columns(key + what) + 3 for key, what in hints) > canvas.width + 2:
        del hints[-3]
    x = 0
    for key, what in hints:
        x = canvas.put(canvas.put(x, 0, key, Ink.STRONG) + 1, 0, what) + 2
