"""A reading against the step, for the present run and any that it is compared with."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mltui.screens.widgets.axis import PERCENT, Axis, PercentAxis, StepAxis, finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plot import HERE, USUAL_MARGIN, Plot, rows_apart, without_names
from mltui.screens.widgets.window import Stroke, Window
from mltui.text import Charset, clip, columns, number, percent

KEPT_LOOKS = ("A", Ink.KEPT), ("B", Ink.KEPT_TOO), ("C", Ink.PLAIN)
LEAST_STRIP = 2  # rows
SHORT = 12  # with fewer rows than this, the steps are numbered on the axis itself
LOG_MARGIN = 5  # columns for 0.001 or 1e100, so that the plot stays put as its axis grows
ROOMY_DECADE = 6  # rows; a decade so tall has a tick in its middle


class Series(NamedTuple):
    steps: Sequence[float]
    values: Sequence[float]
    label: str = ""
    symbol: str = HERE
    ink: Ink = Ink.STEP


class LogAxis(Axis):
    """A log axis that reads 1, 3, 10, 30 where it has the room."""

    def on_rows(self, rows: int) -> tuple[Axis, float]:  # type: ignore[override]
        axis, unit = Axis(*self).on_rows(rows)
        return LogAxis(*axis), 0.5 if rows > ROOMY_DECADE * axis.span else unit

    def ticks(self, unit: float) -> list[tuple[float, str]]:
        if unit >= 1:
            return super().ticks(unit)
        threes = [3 * 10.0**power for power in range(math.floor(self.low), math.ceil(self.high))]
        between = [(float(self.share(three)), number(three)) for three in threes]
        return super().ticks(1) + [tick for tick in between if 0 <= tick[0] <= 1]


def draw_history(
    canvas: Canvas,
    name: str,
    own: list[Series],
    kept: list[Series],
    log: bool,
    span: int,
    decades: int = 1,
    is_share: bool = False,
    key: Canvas | None = None,
) -> Plot:
    """The axes start with `span` steps and, if `log`, so many decades. Kept runs may leave them."""
    shown = [value for series in own for value in series.values]
    shown += [finite(series.values).min(initial=np.inf) for series in kept]
    shown += [series.values[0] for series in kept]
    if is_share:
        y: Axis = PERCENT
    elif log:
        y, name = LogAxis(*Axis.decades(shown, decades)), f"{name}, log scale"
    else:
        first = float(finite(shown[:1]).sum()) or 1  # a curve that starts at 0 is expected to rise
        y = Axis.about([0, first]).holding(shown)
    x = Axis(0, span).holding([series.steps[-1] for series in own + kept])
    if kept:  # the present run is yellow, as it is on a map
        return _draw_race(canvas, x, y, name, [own[0]._replace(ink=Ink.HERE), *own[1:], *kept], key)
    return draw_together(canvas, x, y, name, own)


def draw_together(canvas: Canvas, x: Axis, y: Axis, name: str, own: list[Series]) -> Plot:
    """The curves of one run, each named at its end."""
    plot = _plot(canvas, x, y, name, compact=canvas.height < SHORT)
    _draw_curves(plot, own)
    for series in own if len(own[0].steps) == 1 else ():  # there is no curve yet to be named
        plot.marks(series.steps, series.values, HERE, series.ink)
    if own[1:]:
        _name_ends(plot, own)
    else:
        _write_latest(plot, own[0])
    return plot


def _draw_race(
    canvas: Canvas, x: Axis, y: Axis, name: str, every: list[Series], key: Canvas | None
) -> Plot:
    """The key goes under the title, unless it has a row that several plots share."""
    if key:
        room = key.width // math.ceil(len(every) / max(key.height, 1)) - len("A   ")
        _draw_key(
            key, [each._replace(label=clip(without_names(each.label), room)) for each in every]
        )
        plot = _plot(canvas, x, y, name, compact=True)
    else:
        plot = _plot(canvas.part(0, _draw_key(canvas.part(0, 1), every)), x, y, "", compact=True)
        canvas.line(0, 0, name)
    would_tangle = (Charset.ascii or Charset.shades) and any(map(_zigzags, every))
    if would_tangle and not y.log and plot.area.height >= LEAST_STRIP * len(every):
        _draw_strips(canvas, plot, every)
        scale = f"each strip: {number(plot.y.low, 2)} to {number(plot.y.high, 2)}"
        canvas.part(columns(name) + 2, 0).right(0, scale, Ink.FAINT)
    else:
        _draw_curves(plot, every)
        _mark_ends(plot, every)
    return plot


def _draw_strips(canvas: Canvas, plot: Plot, every: list[Series]) -> None:
    """Each run has rows of its own. Its symbol takes the place of the axis's numbers."""
    area, rows = plot.area, plot.area.height // len(every)
    left, top = (area.corner[n] - canvas.corner[n] for n in (0, 1))
    margin = canvas.part(0, top, left, area.height)
    margin.clear()
    for place, series in enumerate(every):
        strip = Window(area.part(0, place * rows, height=rows), plot.x, plot.y)
        strip.stamp(strip.series_marks(series.steps, series.values), series.ink)
        if not strip.pointer(series.steps[-1], series.values[-1], "off the strip", series.ink):
            _write_latest(strip, series, series.ink)
        for row, edge in enumerate("┌" + "│" * (rows - 2) + "└", place * rows):
            margin.put(left - 1, row, edge, Ink.FAINT)
        margin.put(left - 3, place * rows + (rows - 1) // 2, series.symbol, series.ink)


@np.errstate(all="ignore")
def _zigzags(series: Series) -> bool:
    """Whether it turns back at each of its first few steps."""
    moves = np.sign(np.diff(series.values[:5]))
    return len(moves) > 2 and bool((moves[:-1] == -moves[1:]).all() and moves.all())


def _draw_key(canvas: Canvas, every: list[Series]) -> int:
    """Returns how many rows it takes."""
    places = _key_places(every, canvas.width)
    for series, (column, row, label) in zip(every, places, strict=True):
        canvas.put(column, row, f"{series.symbol} {label}", series.ink)
    return row + 1


def _plot(canvas: Canvas, x: Axis, y: Axis, name: str, compact: bool) -> Plot:
    margin = LOG_MARGIN if y.log else USUAL_MARGIN
    return Plot(canvas, StepAxis(*x), y, "step", name, compact=compact, margin=margin)


def _draw_curves(plot: Plot, every: list[Series]) -> None:
    plot.stamp_together(
        [
            Stroke(plot.series_marks(each.steps, each.values), each.ink, each.symbol)
            for each in every
        ]
    )


def _write_latest(plot: Window, series: Series, ink: Ink = Ink.HERE) -> None:
    """A symbol here would sit in the middle of its row, and seem a jump from the finer curve."""
    if plot.cell(step := series.steps[-1], value := series.values[-1]):
        words = percent(value) if isinstance(plot.y, PercentAxis) else number(value, 3)
        plot.label(step, value, words, ink)


def _name_ends(plot: Plot, every: list[Series]) -> None:
    """Each name has a row of its own, and the highest curve's is on top."""
    area = plot.area
    ends = [(cell, each) for each in every if (cell := plot.cell(each.steps[-1], each.values[-1]))]
    ends.sort(key=lambda end: -end[1].values[-1])
    if len({cell for cell, _ in ends}) == 1 < len(ends):
        _name_together(area, *ends[0][0], [series for _, series in ends])
        return
    size = max(columns(series.label) for series in every)
    lefts, wanted = [], []
    for place, ((column, row), _) in enumerate(ends):
        left = column + 2
        if left + size > area.width:  # there is no room after the curves, so it goes over or under
            under = place > 0 and row + 1 < area.height
            left = column + 1 - size
            rows = range(row + 1, area.height) if under else range(row - 1, -1, -1)
            row = _clearest_row(area, left, size, rows or [row])
        lefts.append(left)
        wanted.append(row)
    for left, row, (_, series) in zip(lefts, rows_apart(wanted, area.height), ends, strict=True):
        area.put(left, row, series.label, series.ink)


def _name_together(area: Canvas, column: int, row: int, every: list[Series]) -> None:
    """Curves that end in one cell share a label. One under them would seem to be a lower value."""
    words = " and ".join(series.label for series in every)
    size = columns(words)
    x = max(min(column + 2, area.width - size), 0)
    upwards_first = [*range(row, -1, -1), *range(row + 1, area.height)]
    y = _clearest_row(area, x, size, upwards_first)
    if abs(y - row) > 1 and _name_in_a_stack(area, column, row, every):  # or it would float
        return
    area.put(x, y, words, Ink.FAINT)
    for series in every:
        x = area.put(x, y, series.label, series.ink) + len(" and ")


def _name_in_a_stack(area: Canvas, column: int, row: int, every: list[Series]) -> bool:
    """One name over another, standing on the curves' end. Returns whether there was room."""
    lines = [every[0].label, *(f"and {series.label}" for series in every[1:])]
    size, top = max(map(columns, lines)), row - len(lines)
    left = max(min(column + 2, area.width - size), 0)
    if top < 0 or any(_covered(area, left, y, size) for y in range(top, row)):
        return False
    for y, (line, series) in enumerate(zip(lines, every, strict=True), top):
        area.put(left + size - columns(line), y, line, series.ink)
    return True


def _clearest_row(area: Canvas, left: int, size: int, rows: Sequence[int]) -> int:
    """The first of these rows on which a label would cover least."""
    return min(rows, key=lambda row: _covered(area, left, row, size))


def _covered(area: Canvas, left: int, row: int, size: int) -> int:
    """How many drawn cells a label would cover or touch."""
    return sum(area.at(x, row) not in ("", " ") for x in range(left - 1, left + size + 1))


def _mark_ends(plot: Plot, every: list[Series]) -> None:
    """Each symbol stands at the end of its curve, or along from any that is there already."""
    area, taken = plot.area, set[tuple[int, int]]()
    for series in every:
        if cell := plot.cell(series.steps[-1], series.values[-1]):
            (column, row), words = cell, series.symbol
        else:
            column, row, words = _pointer_to(plot, series)
        size = columns(words)
        lefts = sorted(range(area.width + 1 - size), key=lambda x: (x < column, abs(x - column)))
        left = next((x for x in lefts if not taken & {(x, row), (x + size - 1, row)}), column)
        area.put(left, row, words, series.ink)
        if left != column:  # a piece of curve between two symbols would join them
            area.put(left - 1 if left > column else left + size, row, " ")
        taken |= {(x, row) for x in range(left - 1, left + size + 1)}


def _pointer_to(plot: Plot, series: Series) -> tuple[int, int, str]:
    """Where a run left the plot, and what to write there. The words give way to other curves."""
    column = max((x for x, _, _ in plot.series_marks(series.steps, series.values)), default=0)
    is_below = plot.y.share(series.values[-1]) < 0
    row, head, edge = (plot.area.height - 1, "▼", "foot") if is_below else (0, "▲", "top")
    short = f"{head} {series.symbol}"
    long = f"{short} off the {edge}"
    fits = column + len(long) <= plot.area.width
    is_clear = not _covered(plot.area, column + len(short), row, len(long) - len(short))
    return column, row, long if fits and is_clear else short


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
