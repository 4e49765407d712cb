"""Attention's vectors in the plane: the query among the keys, and the output among the values."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from mltui.machines.attention import Attention
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plane import Plane
from mltui.screens.widgets.plot import HERE
from mltui.screens.widgets.window import CELL_SHAPE
from mltui.text import clip, columns

FEW = 12  # more keys than this are not labelled, and plain mode lists no more
CROWD = 4  # more points than this leave no margin for their labels
ROOMY = 28  # columns that have room for the axes' numbers
WIDE = 34  # columns that can spare a margin for the weights too
HIGH = 16  # rows in which a crowd's labels can give weights, and keep off the axis
FOOTED = 9  # rows that can spare one for the numbers under the axis
SLIGHT = 0.02  # a value with less weight than this does not say so in a crowd
WEIGHT = ": 100%"  # the most that a weight adds to a label
REGION = fills.NOTHING._replace(shade="░", ink=Ink.FAINT)


class Planes:
    def __init__(self, attention: Attention, state: int, shows: Callable[[str], bool]) -> None:
        self.attention, self.state, self.shows = attention, state, shows
        self.asking = attention.asking(state)
        self.visible = attention.visible(self.asking)

    def draw_keys(
        self, canvas: Canvas, turning: bool, titled: bool = True, shaded: bool = True
    ) -> Plane:
        """With `turning`, the query has room to go all the way round and the picture holds."""
        attention = self.attention
        keys, queries = _flat(attention.keys), _flat(attention.queries)
        query, labels = queries[self.asking], self._labels("key")
        reach = float(abs(keys).max()) or float(abs(query).max()) or 1.0
        sizes = abs(queries).max(axis=1, keepdims=True)
        # A far query gets room for its direction only, or the keys would shrink to specks.
        held = np.vstack([keys, queries * reach / np.where(sizes > 2 * reach, sizes, reach)])
        if turning:
            held = 1.2 * reach * np.array([[-1, -1], [1, 1]])
        size, scored = len(attention.keys[0]), attention.scored(self.state)
        title = _title("keys", size, titled)
        plane = Plane(canvas, held, title, margin=_margin(labels), foot=_foot(canvas, held))
        # With many queries the shaded side would swing round at each step, at a cost in bytes.
        still = size <= 2 and not attention.several
        if shaded and self.shows("agreement") and scored == self.visible and still:
            _shade_against(plane, query)
        plane.draw_axes()
        keys = keys[: self.visible if self.shows("keys") else 0]
        roomy = canvas.width >= ROOMY
        fresh = scored - 1 if not attention.several and scored < self.visible else -1
        for n, key in enumerate(keys[:FEW]):
            if roomy or len(keys) <= CROWD or n == fresh:  # more lines would tangle with the words
                plane.ray(key, Ink.GOAL if n == fresh else Ink.STEP)
        if self.shows("query"):
            plane.ray(query, Ink.HERE, bold=True)
        _mark(plane, keys)
        far = "query, far off" if roomy else "query"
        inside = self.shows("query") and not plane.point_beyond(query, far, Ink.HERE)
        if inside:
            plane.marks(query[0], query[1], HERE, Ink.HERE)
        off_axis = _is_spacious(plane, keys)
        for n, (key, label) in enumerate(zip(keys, labels, strict=False)):
            ink = Ink.GOAL if n == fresh else Ink.STRONG
            plane.name(key, label, ink, left=key[0] < 0, off_axis=off_axis)
            if n == fresh and columns(news := f"just scored: {label}") <= plane.title.width:
                plane.title.put(0, 0, news, Ink.GOAL)
        if inside and not plane.name(query, "query", Ink.HERE, query[0] < 0, off_axis):
            plane.label(query[0], query[1], "query", Ink.HERE)
        _explain_axes(plane, keys)
        return plane

    def draw_values(self, canvas: Canvas, shape_means: str, titled: bool = True) -> Plane:
        """The shaded shape is all that a weighted average of the values can reach."""
        attention, labels = self.attention, self._labels("value")
        values, worked = _flat(attention.values), attention.for_query(self.asking)
        margin = _margin([label + WEIGHT for label in labels] if canvas.width > WIDE else labels)
        title = _title("values", len(attention.values[0]), titled)
        plane = Plane(canvas, values, title, margin=margin, foot=_foot(canvas, values))
        values = values[: self.visible if self.shows("values") else 0]
        if 3 <= len(values) <= FEW:
            plane.fill(_within(values, *plane.grid(halves=True), plane.column / 2), [None, REGION])
            _say_what_is_shaded(plane, shape_means)
        plane.draw_axes()
        blended = attention.done(self.state, "blend") and self.shows("output")
        _mark(plane, values)
        (blend,) = _flat([worked.output])
        if blended:  # before the labels, so that none takes its place
            plane.marks(blend[0], blend[1], HERE, Ink.HERE)
        spacious = _is_spacious(plane, values)
        weighed = spacious and attention.done(self.state, "weight") and self.shows("output")
        for value, label, weight in zip(values, labels, worked.weights, strict=False):
            with_weight = weighed and (weight >= SLIGHT or len(values) <= CROWD)
            words = f"{label}: {weight:.0%}" if with_weight else label
            plane.name(value, words, Ink.STRONG, off_axis=spacious)
        if blended and not plane.name(blend, "output", Ink.HERE):
            plane.label(blend[0], blend[1], "output", Ink.HERE)
        _explain_axes(plane, values)
        return plane

    def _labels(self, kind: str) -> list[str]:
        """A bare number would be taken for a tick."""
        names = self.attention.names if len(self.attention.names) <= FEW else ()
        return [clip(name, 10) if self.attention.named else f"{kind} {name}" for name in names]


def _mark(plane: Plane, points: np.ndarray) -> None:
    plane.marks(points[:, 0], points[:, 1], "■", Ink.STRONG)


def _margin(labels: Sequence[str]) -> int:
    return max(map(columns, labels)) + 1 if 0 < len(labels) <= CROWD else 0


def _foot(canvas: Canvas, points: np.ndarray) -> int:
    """With no point below the axis, its numbers need a row of their own."""
    has_room = canvas.width >= ROOMY and canvas.height >= FOOTED
    return 1 if has_room and points[:, 1].min() >= 0 else 0


def _is_spacious(plane: Plane, points: np.ndarray) -> bool:
    """Whether labels can grow, or leave the axis. In a crowd they would seem to name others."""
    return plane.area.width >= ROOMY and (len(points) <= CROWD or plane.area.height >= HIGH)


def _explain_axes(plane: Plane, points: np.ndarray) -> None:
    if plane.area.width >= ROOMY:  # in less room these would crowd the points' own labels
        plane.name_axes(crowded=not _is_spacious(plane, points))
        plane.number_axes()


def _shade_against(plane: Plane, query: np.ndarray) -> None:
    """Shade the cells that score below 0 all over. The edge is at a right angle to the query."""
    across, up = plane.grid()
    to_corner = plane.column * (abs(query[0]) + CELL_SHAPE * abs(query[1])) / 2
    against = across * query[0] + up * query[1] + to_corner < 0
    plane.fill(against.astype(int), [None, REGION])
    if against.any():
        _say_what_is_shaded(plane, "score < 0")


def _say_what_is_shaded(plane: Plane, meaning: str) -> None:
    if columns(words := f"shaded: {meaning}") <= plane.title.width:
        plane.title.put(0, 0, words, Ink.FAINT)
    elif len("░░ ") + columns(meaning) <= plane.title.width:
        fills.draw_swatches(plane.title, 0, 0, (REGION, meaning))


def _title(name: str, size: int, titled: bool) -> str:
    if size > 2:
        return f"{name}, 2 of {size} entries"
    return name if titled else ""


def _flat(vectors: Any) -> np.ndarray:
    """The first two entries of each vector, with 0 for a second that is not there."""
    return np.pad(np.array(vectors, dtype=float)[:, :2], ((0, 0), (0, 1)))[:, :2]


def _within(corners: np.ndarray, across: np.ndarray, up: np.ndarray, slack: float) -> np.ndarray:
    """1 inside the corners' convex hull: no further out, across any two of them, than they go.

    The `slack` keeps a sharp corner from ending short of its point.
    """
    normals = [(a[1] - b[1], b[0] - a[0]) for a, b in combinations(corners, 2)]
    directions = np.array([*normals, (1, 0), (0, 1)]).T
    reached, places = corners @ directions, np.stack([across, up], axis=-1) @ directions
    spare = slack * np.hypot(*directions)
    inside = (places >= reached.min(axis=0) - spare) & (places <= reached.max(axis=0) + spare)
    return np.asarray(inside.all(axis=-1), dtype=int)
