"""Draws a student's own guess, or their own path, over a picture."""

from collections.abc import Sequence

from mltui.control.views import Overlay, Pin, Point
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.plot import BEFORE, GOAL, HERE
from mltui.screens.widgets.window import Window
from mltui.text import columns

YOURS = Ink.STRONG
BACKGROUND = " ░▒▓"  # what a pin's line may cover


def draw_overlay(plot: Window, overlay: Overlay) -> None:
    if overlay.path[1:]:
        _draw_path(plot, overlay.path, racing=overlay.rival is not None)
    if overlay.rival and (rival := overlay.rival()):
        plot.label(rival[0], rival[1], "machine", Ink.HERE)
    for row, pin in enumerate(overlay.pins):
        _draw_pin(plot, pin, row)
    # The labels come last, so that no line runs through one.
    for row, pin in enumerate(overlay.pins):
        _name_pin(plot, pin, row, overlay.pins)


def _draw_path(plot: Window, path: Sequence[Point], racing: bool) -> None:
    """Each step is numbered. Until the race, the machine's own walker stands on the last."""
    area, before = plot.area, plot.area.cells()
    xs, ys = zip(*path, strict=True)
    words = [
        (x, y) for y in range(area.height) for x in range(area.width) if _is_word(area.at(x, y))
    ]
    plot.line(xs, ys, YOURS)
    after = area.cells()
    for x, y in words:
        after[y][x] = before[y][x]
    area.paste(after)
    for step, place in enumerate(path if racing else path[:-1]):
        cell = plot.cell(*place)
        if step and cell and area.at(*cell) != HERE and not area.at(*cell).isalpha():
            area.centre(*cell, str(step), YOURS)
    if racing and not plot.pointer(xs[-1], ys[-1], "you", YOURS):
        plot.label(xs[-1], ys[-1], "you", YOURS)


def _is_word(character: str) -> bool:
    """Whether this belongs to a label or a mark, which a line should pass behind."""
    return character.isalnum() or character in f".-{HERE}{BEFORE}{GOAL}◄►▲▼"


def _ink(pin: Pin) -> Ink:
    return Ink.GOAL if pin.real else YOURS


def _place(plot: Window, pin: Pin) -> tuple[float, float]:
    """The pin's point. One that has a single coordinate stands at an edge of the window."""
    left, bottom = (10**axis.low if axis.log else axis.low for axis in (plot.x, plot.y))
    return left if pin.x is None else pin.x, bottom if pin.y is None else pin.y


def _draw_pin(plot: Window, pin: Pin, top: int) -> None:
    area = plot.area
    if (cell := plot.cell(*_place(plot, pin))) is None:
        return
    column, row = cell
    if pin.y is None:
        line = [(column, y, "│") for y in range(top, area.height)]
    elif pin.x is None:
        line = [(x, row, "─") for x in range(area.width)]
    else:
        if area.at(column, row) != HERE:
            area.put(column, row, GOAL if pin.real else "×", _ink(pin))
        return
    area.stamp([mark for mark in line if area.at(*mark[:2]) in BACKGROUND], _ink(pin))


def _name_pin(plot: Window, pin: Pin, row: int, pins: Sequence[Pin]) -> None:
    x, y = _place(plot, pin)
    if pin.y is None:  # each upright line is named at its top, on a row of its own
        heights = plot.y.spread(plot.area.height)
        y = float(heights[max(len(heights) - 1 - row, 0)])
    if plot.pointer(x, y, pin.words, _ink(pin)):
        return
    if pin.y is not None:
        plot.label(x, y, pin.words, _ink(pin))
        return
    column, size = plot.column_of(x), columns(pin.words)
    leftmost = pins[1:] and all(other.x is not None and other.x >= x for other in pins)
    on_left = column > size + 1 if leftmost else column + size + 2 > plot.area.width
    area, left = plot.area, column - size - 1 if on_left else column + 2
    clear_rows = (
        y
        for y in range(row, area.height)
        if not any(area.at(x, y).isalnum() for x in range(left - 1, left + size + 1))
    )
    area.put(left, next(clear_rows, row), pin.words, _ink(pin))
