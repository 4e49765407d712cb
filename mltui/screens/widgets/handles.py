"""Draws what the student can take hold of: the sliders, the marker, and a value being typed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mltui.control.answer_box import AnswerBox
from mltui.control.sliders import Knob
from mltui.control.views import Point, Span
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import clip, columns, number

if TYPE_CHECKING:  # this needs numpy, which some machines do without
    from mltui.screens.widgets.window import Window

SHORTEST_TRACK, LONGEST_TRACK = 7, 41
VALUE_WIDTH = 6  # kept for a number, so that the next slider stays put as this one moves
LABEL_WIDTH = 14
GAP = 1


def rows_of(knobs: Sequence[Knob], width: int) -> list[list[Knob]]:
    """The sliders, with as many in each row as fit."""
    rows: list[list[Knob]] = []
    for knob in knobs:
        if not rows or _track_length([*rows[-1], knob], width) < SHORTEST_TRACK:
            rows.append([])
        rows[-1].append(knob)
    return rows


def _track_length(knobs: Sequence[Knob], width: int) -> int:
    words = sum(columns(_label(knob)) + _value_width(knob) + 4 + GAP for knob in knobs)
    return min((width + GAP - words) // len(knobs), LONGEST_TRACK)


def _label(knob: Knob) -> str:
    return clip(knob.label, LABEL_WIDTH)


def _value(knob: Knob) -> str:
    setting = knob.setting
    return setting.written(setting.value) if setting.options else number(setting.value)


def _value_width(knob: Knob) -> int:
    if options := knob.setting.options:
        return max(len(knob.setting.written(option)) for option in options)
    return max(VALUE_WIDTH, len(_value(knob)))


def draw_row(canvas: Canvas, knobs: Sequence[Knob], held: bool, entry: AnswerBox | None) -> None:
    """Sliders side by side. One that is alone in its row also says what it means."""
    if len(knobs) == 1:
        draw_column(canvas, knobs, held, entry)
        return
    x, length = 0, _track_length(knobs, canvas.width)
    for knob in knobs:
        x = _draw_label(canvas, x, knob, held) + 1
        _draw_track(canvas.part(x, 0, length + 1 + _value_width(knob)), knob, length, entry)
        x += length + 1 + _value_width(knob) + GAP


def draw_column(canvas: Canvas, knobs: Sequence[Knob], held: bool, entry: AnswerBox | None) -> None:
    """Sliders one above another, each with what it means."""
    meanings = max(columns(_label(knob)) for knob in knobs) + 4
    values = max(map(_value_width, knobs))
    words = max(columns(knob.meaning) + 2 if knob.meaning else -1 for knob in knobs)
    tracks = min(meanings + words, canvas.width - values - 2 * SHORTEST_TRACK - 2)
    length = min(canvas.width - tracks - values - 2, LONGEST_TRACK)
    for y, knob in enumerate(knobs):
        row = canvas.part(0, y, height=1)
        _draw_label(row, 0, knob, held)
        row.part(0, 0, tracks - 1).line(meanings, 0, knob.meaning, Ink.FAINT)
        _draw_track(row.part(tracks, 0), knob, length, entry)


def _draw_label(canvas: Canvas, x: int, knob: Knob, held: bool) -> int:
    if not knob.chosen:
        return canvas.put(x + 2, 0, _label(knob))
    return canvas.put(x, 0, f"► {_label(knob)}", Ink.HERE if held else Ink.PLAIN)


def _draw_track(canvas: Canvas, knob: Knob, length: int, entry: AnswerBox | None) -> None:
    """What is being typed takes the place of the track, which leaves room for a long number."""
    if entry and knob.chosen:
        draw_entry(canvas, canvas.put(0, 0, "= "), entry)
        return
    canvas.put(0, 0, "├" + "─" * (length - 2) + "┤", Ink.FAINT)
    canvas.put(round(knob.share * (length - 1)), 0, "●", Ink.HERE if knob.chosen else Ink.PLAIN)
    canvas.put(length + 1, 0, _value(knob))


def draw_entry(canvas: Canvas, x: int, entry: AnswerBox) -> None:
    hidden = max(entry.cursor + 1 - (canvas.width - x), 0)
    before, under = entry.text[hidden : entry.cursor], f"{entry.text} "[entry.cursor]
    canvas.put(x, 0, entry.text[hidden:], Ink.HERE_CHOSEN if entry.selected else Ink.STRONG)
    canvas.put(x + columns(before), 0, under, Ink.HERE_CHOSEN)


def window_of(plot: Window) -> tuple[Span, Span]:
    x, y, area = plot.x, plot.y, plot.area
    return Span(x.low, x.high, area.width, x.log), Span(y.low, y.high, area.height, y.log)


def draw_marker(plot: Window, point: Point) -> None:
    """A cross; or, for a marker with one coordinate, a line through what is not drawn on."""
    area = plot.area
    bottom = 10**plot.y.low if plot.y.log else plot.y.low
    x, y = point[0], point[1] if len(point) > 1 else bottom
    if (cell := plot.cell(x, y)) is None:
        plot.pointer(x, y, "marker", Ink.HERE)
        return
    column, row = cell
    if len(point) == 1:
        empty = [above for above in range(area.height) if area.at(column, above) in " ░▒▓"]
        area.stamp([(column, above, "│") for above in empty], Ink.HERE)
    on_walker = area.at(column, row) == "●"
    area.put(column, row, "●" if on_walker else "+", Ink.HERE_CHOSEN)
