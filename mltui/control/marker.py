"""The marker: a point that the arrows move over a picture, or that is typed.

A view says what it is for. A question may put a `Marker` of its own in `run.lent_marker`, and
call `hand_over`.
"""

import math

from mltui.control.run import LOCKED, Run
from mltui.control.views import Marker, Point, Span
from mltui.errors import InputError
from mltui.machines.params import Number, Vector, read_number
from mltui.text import number, round_up

ON_A_NOTCH = 0.1  # of a notch; a place on a log axis is rounded, and so is a little off one


def _purpose(run: Run) -> Marker:
    if (purpose := run.marker_purpose) is None:
        raise InputError("This picture has no marker. v shows the other pictures.")
    return purpose


def take_out(run: Run) -> None:
    """Put the marker on the picture and give it the arrows, or put it away."""
    if run.holding == "marker":
        run.let_go()
        return
    start = _purpose(run).start
    run.let_go()
    run.holding = "marker"
    run.marker = tuple(float(number(each)) if math.isfinite(each) else 0.0 for each in start)


def hand_over(run: Run) -> None:
    """Give the student a page's marker. Until they have moved it, Enter is the page's."""
    run.show(run.overlay.view)
    run.let_go()
    take_out(run)
    run.placed = run.marker


def move(run: Run, coordinate: int, by: int) -> None:
    if run.marker is None or coordinate >= len(run.marker):
        return
    if coordinate == 0 and _purpose(run).upright:
        return
    point = list(run.marker)
    if cells := _purpose(run).cells:  # a table's rows are counted downwards
        place_now = round(point[coordinate]) + (-by if coordinate else by)
        point[coordinate] = min(max(place_now, 1), cells[coordinate])
    elif run.window:
        point[coordinate] = _moved(
            point[coordinate], by, run.window[coordinate], _purpose(run).precision
        )
    else:  # plain mode has no picture to measure by
        point[coordinate] = Number().nudge(point[coordinate], by)
    run.marker = tuple(point)
    if _purpose(run).follows and not run.predicting:
        place(run, hurried=False)


def _moved(value: float, by: int, span: Span, precision: float | None) -> float:
    """The round number so many notches along, within the picture. A notch is about one cell."""
    notch = round_up((span.high - span.low) / max(span.cells - 1, 1) / 1.5)
    if precision and not span.log:  # no round number is over 2.5 times the one before
        notch = min(notch, round_up(0.8 * precision))
    first, last = math.ceil(span.low / notch - 1e-6), math.floor(span.high / notch + 1e-6)
    if span.log:
        value = math.log10(value) if value > 0 else span.low
    notches = min(max(value / notch, first - 1), last + 1)
    # From between two notches, the first move is to the next one that way, and skips none.
    start = math.floor(notches + ON_A_NOTCH) if by > 0 else math.ceil(notches - ON_A_NOTCH)
    place = min(max(start + by, first), last) * notch
    return float(number(10**place, 3) if span.log else f"{place:.14g}")


def set_to(run: Run, text: str) -> None:
    """Move the marker to a point that was typed, and place it there."""
    purpose = _purpose(run)
    names = purpose.names
    point = (read_number(text),) if len(names) == 1 else Vector().read(text)
    if purpose.upright and len(point) == 1:
        point = (purpose.start[0], *point)
    if len(point) != len(names):
        raise InputError(f"Type {' and '.join(names)}, with a comma between.")
    run.marker = point
    if can_place(run) or purpose.use:
        place(run)


def can_place(run: Run) -> bool:
    """Whether Enter would place the marker. Once it has, Enter does what it usually does."""
    if run.marker is None or run.marker == run.placed:
        return False
    purpose = run.marker_purpose
    return bool(purpose and (purpose.place or purpose.use))


def place(run: Run, hurried: bool = True) -> None:
    purpose, point = _purpose(run), run.marker
    if purpose.use and point:
        purpose.use(point)
    if purpose.place is None or point is None:
        return
    if run.predicting:
        raise InputError(LOCKED)
    run.redo(purpose.place(point), hurried, step=0 if purpose.restarts else None)
    run.placed = point


def words_for(run: Run) -> str:
    """Where the marker is, and what is there: "x = 2, y = 1; f = 3.2"."""
    if run.marker is None or (purpose := run.marker_purpose) is None:
        return ""
    where = _coordinates(purpose, run.marker)
    return f"{where}; {purpose.read(run.marker)}" if purpose.read else where


def _coordinates(purpose: Marker, point: Point) -> str:
    pairs = zip(purpose.names, point, strict=False)
    return ", ".join(f"{name} = {number(value, 6)}" for name, value in pairs)
