"""Draws a student's own guess, or their own path, over a picture."""

from collections.abc import Sequence

from mltui.control.views import Overlay, Pin, Point
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.plot import BEFORE, GOAL, HERE
from mltui.screens.widgets.window import Window
from mltui.text import columns

YOURS = Ink.STRONG
BACKGROUND = " ░▒▓"  # what a pin's line may cover
TOGETHER = 2  # columns


def draw_overlay(plot: Window, overlay: Overlay) -> None:
    if overlay.path[1:]:
        _draw_path(plot, overlay.path)
    if overlay.rival:
        _name_the_racers(plot, overlay.path, overlay.rival())
    # Until the race, the machine's own walker stands on the last step.
    _number_the_steps(plot, overlay.path[1:] if overlay.rival else overlay.path[1:-1])
    for row, pin in enumerate(overlay.pins):
        _draw_pin(plot, pin, row)
    # The labels come last, so that no line runs through one.
    for row, pin in enumerate(overlay.pins):
        _name_pin(plot, pin, row, overlay.pins)


def _draw_path(plot: Window, path: Sequence[Point]) -> None:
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


def _name_the_racers(plot: Window, path: Sequence[Point], machine: Point | None) -> None:
    """Two who stand together share one label."""
    x, y = path[-1]
    together = machine and plot.cell(x, y) and plot.cells_between(machine, (x, y)) < TOGETHER
    if machine:  # near each other, a bare name could be taken for the other's
        words = "you and machine" if together else f"machine ({HERE})"
        plot.label(machine[0], machine[1], words, Ink.HERE)
    if path[1:] and not together and not plot.pointer(x, y, "you", YOURS):
        plot.label(x, y, f"you ({len(path) - 1})", YOURS)


def _number_the_steps(plot: Window, places: Sequence[Point]) -> None:
    """A number that would touch a label, a mark or another number is left out."""
    for step, place in enumerate(places, 1):
        if cell := plot.cell(*place):
            near = [plot.area.at(cell[0] + offset, cell[1]) for offset in (-1, 0, 1)]
            if not any(each.isalnum() or each == HERE for each in near):
                plot.area.centre(*cell, str(step), YOURS)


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
