"""A reading against the step, for the present run and any that it is compared with."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mltui.screens.widgets.axis import PERCENT, Axis, finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import HERE, Plot
from mltui.text import clip, columns, number

KEPT_LOOKS = ("A", Ink.KEPT), ("B", Ink.KEPT_TOO), ("C", Ink.PLAIN)
BEAD_COLUMNS = 6  # between the symbols along a second curve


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
    percent: bool = False,
) -> Plot:
    """The axes start with `span` steps and, if `log`, so many decades. Kept runs may leave them."""
    shown = [value for series in own for value in series.values]
    shown += [finite(series.values).min(initial=np.inf) for series in kept]
    shown += [series.values[0] for series in kept]
    if percent:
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
    """Each curve ends in its own symbol, which a key explains if there are several."""
    key = _key_places(own + kept, canvas.width - len("  step")) if own[1:] or kept else []
    foot = canvas.height - 1 - max((row for _, row, _ in key), default=0)
    plot = Plot(canvas.part(0, 0, height=foot + 1), x, y, "step", name)
    paired = len(own) > 1
    for series, (column, row, label) in zip(own + kept, key, strict=False):
        canvas.put(column, foot + row, series.symbol, _end_ink(series, paired))
        canvas.put(column + 2, foot + row, label, series.ink)
    for series in [*kept, *reversed(own)]:
        plot.series(series.steps, series.values, series.ink)
    for series in own[1:]:
        _mark_along(plot, series)
    _mark_ends(plot, own + kept, paired)
    return plot


def _mark_along(plot: Plot, series: Series) -> None:
    """A curve that lies under another can still be followed by its symbols."""
    steps = plot.x.spread(plot.area.width)[BEAD_COLUMNS // 2 :: BEAD_COLUMNS]
    values = np.interp(steps, series.steps, series.values, left=np.nan, right=np.nan)
    plot.marks(steps, values, series.symbol, series.ink)


def _mark_ends(plot: Plot, every: list[Series], paired: bool) -> None:
    """Symbols that would cover each other stand side by side."""
    taken = set()
    for series in every:
        in_view = np.flatnonzero(abs(plot.y.share(series.values) - 0.5) <= 0.5001)
        last = in_view[-1] if in_view.size and series.symbol != HERE else -1
        if cell := plot.cell(series.steps[last], series.values[last]):
            column, row = cell
            aside = 1 if column + len(every) <= plot.area.width else -1
            while (column, row) in taken:
                column += aside
            taken.add((column, row))
            plot.area.put(column, row, series.symbol, _end_ink(series, paired))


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
    for label in (clip(series.label, width - 2) for series in every):
        if x + columns(label) + 2 > width:
            x, y = 0, y + 1
        places.append((x, y, label))
        x += columns(label) + 4
    return places


def _end_ink(series: Series, paired: bool) -> Ink:
    """When a run has two curves, each symbol has the colour of its own."""
    return Ink.HERE if series.symbol == HERE and not paired else series.ink
