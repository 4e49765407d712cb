"""A reading against the step, for the present run and any that it is compared with."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mltui.screens.widgets.axis import PERCENT, Axis, PercentAxis, StepAxis, finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import HERE, Plot, rows_apart, without_names
from mltui.text import clip, columns, number, percent

KEPT_LOOKS = ("A", Ink.KEPT), ("B", Ink.KEPT_TOO), ("C", Ink.PLAIN)


class Series(NamedTuple):
    steps: Sequence[float]
    values: Sequence[float]
    label: str = ""
    symbol: str = HERE
    ink: Ink = Ink.STEP


def draw_history(
    canvas: Canvas,
    name: str,
    own: list[Series],
    kept: list[Series],
    log: bool,
    span: int,
    decades: int = 4,
    is_share: bool = False,
) -> Plot:
    """The axes start with `span` steps and, if `log`, so many decades. Kept runs may leave them."""
    shown = [value for series in own for value in series.values]
    shown += [finite(series.values).min(initial=np.inf) for series in kept]
    shown += [series.values[0] for series in kept]
    if is_share:
        y: Axis = PERCENT
    elif log:
        y, name = Axis.decades(shown, min(decades, 2) if own[1:] else decades), f"{name}, log scale"
    else:
        first = float(finite(shown[:1]).sum()) or 1  # a curve that starts at 0 is expected to rise
        y = Axis.about([0, first]).holding(shown)
    x = Axis(0, span).holding([series.steps[-1] for series in own + kept])
    return draw_together(canvas, x, y, name, own, kept)


def draw_together(
    canvas: Canvas, x: Axis, y: Axis, name: str, own: list[Series], kept: list[Series]
) -> Plot:
    """Each curve is named at its end: in words, or among kept runs by a symbol from a key."""
    key = _key_places(own + kept, canvas.width - len("  step")) if kept else []
    foot = canvas.height - 1 - max((row for _, row, _ in key), default=0)
    plot = Plot(canvas.part(0, 0, height=foot + 1), StepAxis(*x), y, "step", name)
    paired = len(own) > 1
    for series, (column, row, label) in zip(own + kept, key, strict=False):
        canvas.put(column, foot + row, series.symbol, _end_ink(series, paired))
        canvas.put(column + 2, foot + row, label, series.ink)
    for series in [*kept, *reversed(own)]:
        plot.series(series.steps, series.values, series.ink)
    for series in own[1:]:  # where two curves share their cells, they take turns
        plot.series(series.steps, series.values, series.ink, dashed=True)
    if kept:
        _mark_ends(plot, own + kept, paired)
    elif paired:
        _name_ends(plot, own)
    else:
        _write_latest(plot, own[0])
    return plot


def _write_latest(plot: Plot, series: Series) -> None:
    """A symbol here would sit in the middle of its row, and seem a jump from the finer curve."""
    if plot.cell(step := series.steps[-1], value := series.values[-1]):
        words = percent(value) if isinstance(plot.y, PercentAxis) else number(value, 3)
        plot.label(step, value, words, Ink.HERE)


def _name_ends(plot: Plot, every: list[Series]) -> None:
    """Each name has a row of its own, and the highest curve's is on top."""
    area = plot.area
    ends = [(cell, each) for each in every if (cell := plot.cell(each.steps[-1], each.values[-1]))]
    ends.sort(key=lambda end: -end[1].values[-1])
    size = max(columns(series.label) for series in every)
    if len({cell for cell, _ in ends}) == 1 < len(ends) and ends[0][0][0] + 2 + size > area.width:
        _name_together(area, *ends[0][0], [series for _, series in ends])
        return
    lefts, wanted = [], []
    for place, ((column, row), _) in enumerate(ends):
        left = column + 2
        if left + size > area.width:  # there is no room after the curves, so it goes over or under
            under = place > 0 and row + 1 < area.height
            left, row = column + 1 - size, row + (1 if under else -1)
        lefts.append(left)
        wanted.append(row)
    for left, row, (_, series) in zip(lefts, rows_apart(wanted, area.height), ends, strict=True):
        area.put(left, row, series.label, series.ink)


def _name_together(area: Canvas, column: int, row: int, every: list[Series]) -> None:
    """Curves that end in one cell share a label. One under them would seem to be a lower value."""
    words = " and ".join(series.label for series in every)
    x, y = max(column + 1 - columns(words), 0), row - 1 if row else 1
    area.put(x, y, words, Ink.FAINT)
    for series in every:
        x = area.put(x, y, series.label, series.ink) + len(" and ")


def _mark_ends(plot: Plot, every: list[Series], paired: bool) -> None:
    ends = []
    for series in every:
        in_view = np.flatnonzero(abs(plot.y.share(series.values) - 0.5) <= 0.5001)
        last = in_view[-1] if in_view.size and series.symbol != HERE else -1
        ink = _end_ink(series, paired)
        ends.append((series.steps[last], series.values[last], series.symbol, ink))
    plot.runners(ends)


def mark_changes(plot: Plot, changes: Sequence[tuple[int, str]]) -> None:
    """Mark each step where a setting changed, and name the latest. Curves are not drawn over."""
    area = plot.area
    for place, (step, words) in enumerate(changes, 1):
        x = plot.column_of(step)
        area.stamp([(x, y, ":") for y in range(area.height) if area.at(x, y) == " "], Ink.HERE)
        area.put(x, 0, "▼", Ink.HERE)
        if place == len(changes):
            fits = x + 1 + columns(words) <= area.width
            area.line(x + 1 if fits else max(x - columns(words), 0), 0, words, Ink.HERE)


def describe_series(name: str, steps: Sequence[float], values: Sequence[float]) -> str:
    """A reading at its first step, its last, and a few between."""
    places = sorted(set(np.linspace(0, len(steps) - 1, 5).round().astype(int).tolist()))
    readings = [f"{number(values[place])} at step {steps[place]:,}" for place in places]
    return f"By step, {name}: {', '.join(readings)}."


def _key_places(every: list[Series], width: int) -> list[tuple[int, int, str]]:
    places, x, y = [], 0, 0
    labels = [series.label for series in every]
    if sum(columns(label) + 4 for label in labels) - 2 > width:
        labels = [without_names(label) for label in labels]
    for label in (clip(label, width - 2) for label in labels):
        if x + columns(label) + 2 > width:
            x, y = 0, y + 1
        places.append((x, y, label))
        x += columns(label) + 4
    return places


def _end_ink(series: Series, paired: bool) -> Ink:
    """When a run has two curves, each symbol has the colour of its own."""
    return Ink.HERE if series.symbol == HERE and not paired else series.ink
