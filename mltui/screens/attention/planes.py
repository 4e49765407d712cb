"""Attention's vectors in the plane: the query among the keys, and the output among the values."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from mltui.machines.attention import Attention
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.plane import ABOVE, BELOW, LEFT, RIGHT, Plane
from mltui.screens.widgets.plot import HERE
from mltui.screens.widgets.window import CELL_SHAPE
from mltui.text import clip, columns, vector

FEW = 12  # more keys than this are not labelled, and plain mode lists no more
CROWD = 4  # more points than this leave no margin for their labels
ROOMY, WIDE = 32, 60  # columns that have room for the axes' numbers, and for the values' entries
SLIGHT = 0.02  # a value with less weight than this may go unnamed in a crowd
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
        reach = float(abs(keys).max()) or float(abs(query).max())
        held = np.vstack([keys, np.clip(queries, -2 * reach, 2 * reach)])
        if turning:
            held = 1.2 * reach * np.array([[-1, -1], [1, 1]])
        size, scored = len(attention.keys[0]), attention.scored(self.state)
        plane = Plane(canvas, held, _title("keys", size, titled), margin=_margin(labels))
        # With many queries the shaded side would swing round at each step, at a cost in bytes.
        still = size <= 2 and not attention.several
        if shaded and self.shows("agreement") and scored == self.visible and still:
            _shade_against(plane, query)
        plane.draw_axes()
        keys = keys[: self.visible if self.shows("keys") else 0]
        for key in keys[:FEW]:
            plane.ray(key, Ink.STEP)
        if self.shows("query"):
            plane.ray(query, Ink.HERE, head=True)
        _mark(plane, keys)
        if self.shows("query") and not plane.point_beyond(query, "to query", Ink.HERE):
            sides = _outwards(query)[0], BELOW if query[1] < 0 else ABOVE
            plane.name(query, "query", Ink.HERE, sides)
        fresh = scored if not attention.several and scored < self.visible else 0
        for n, (key, label) in enumerate(zip(keys, labels, strict=False), 1):
            plane.name(key, label, Ink.GOAL if n == fresh else Ink.STRONG, _outwards(key))
        _explain_axes(plane)
        return plane

    def draw_values(self, canvas: Canvas, shape_means: str, titled: bool = True) -> Plane:
        """The shaded shape is all that a weighted average of the values can reach."""
        attention, values, labels = (
            self.attention,
            _flat(self.attention.values),
            self._labels("value"),
        )
        worked, roomy = attention.for_query(self.asking), canvas.width > ROOMY
        if canvas.width >= WIDE and len(values) <= CROWD:
            labels = [f"{a} {vector(b, 3)}" for a, b in zip(labels, values, strict=True)]
        margin = _margin([label + WEIGHT for label in labels] if roomy else labels)
        title = _title("values", len(attention.values[0]), titled)
        plane = Plane(canvas, values, title, margin=margin)
        values = values[: self.visible if self.shows("values") else 0]
        if 3 <= len(values) <= FEW:
            plane.fill(_within(values, *plane.grid(halves=True), plane.column / 2), [None, REGION])
            _say_what_is_shaded(plane, shape_means)
        plane.draw_axes()
        blended = attention.done(self.state, "blend") and self.shows("output")
        pulling = worked.weights[: len(values)] >= SLIGHT
        crowded = blended and len(values) > CROWD
        named = pulling if crowded and not roomy else np.full(len(values), True)
        plane.marks(values[:, 0], values[:, 1], "+", Ink.FAINT)
        _mark(plane, values[named])
        (blend,) = _flat([worked.output])
        if blended:  # before the labels, so that none takes its place
            plane.marks(blend[0], blend[1], HERE, Ink.HERE)
        for n in np.flatnonzero(named[: len(labels)]).tolist():
            weighed = roomy and blended and (pulling[n] or not crowded)
            label = f"{labels[n]}: {worked.weights[n]:.0%}" if weighed else labels[n]
            plane.name(values[n], label, Ink.STRONG)
        if blended:
            plane.name(blend, "output", Ink.HERE, (RIGHT, ABOVE, LEFT))
        _explain_axes(plane)
        return plane

    def _labels(self, kind: str) -> list[str]:
        """A bare number would be taken for a tick."""
        names = self.attention.names if len(self.attention.names) <= FEW else ()
        return [clip(name, 10) if self.attention.named else f"{kind} {name}" for name in names]


def _mark(plane: Plane, points: np.ndarray) -> None:
    plane.marks(points[:, 0], points[:, 1], "■", Ink.STRONG)


def _outwards(point: np.ndarray) -> tuple[str, str]:
    return (LEFT, RIGHT) if point[0] < 0 else (RIGHT, LEFT)


def _margin(labels: Sequence[str]) -> int:
    return max(map(columns, labels)) + 1 if 0 < len(labels) <= CROWD else 0


def _explain_axes(plane: Plane) -> None:
    if plane.area.width > ROOMY:  # in less room these would crowd the points' own labels
        plane.name_axes()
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
