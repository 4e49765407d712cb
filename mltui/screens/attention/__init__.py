"""Attention's pictures: the query among the keys, the weights, and the blend among the values."""

from typing import Any

import numpy as np

from mltui.control.views import Marker, Point, Slider
from mltui.machines.attention import Attention
from mltui.machines.attention.algorithm import Attended
from mltui.machines.attention.working import SCORE, adjustments
from mltui.screens.attention.bars import Bars, draw_bars, scores_so_far, weights_so_far
from mltui.screens.attention.planes import FEW, ROOMY, Planes
from mltui.screens.attention.table import Table
from mltui.screens.base import MachineScreen
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import WIDEST_CELL, draw_heat_key, draw_heat_map, needs_key
from mltui.screens.widgets.lit_words import draw_word, places_of
from mltui.screens.widgets.plane import Plane
from mltui.text import clip, columns, entry_name, number, vector

STAGES = "1. Query and keys", "2. Scores become weights", "3. The values blend"
BLENDING = "Each key has a value. The output is a blend of the values, by their weights."
TO_BLEND = "Each key has a value. Once the weights are known, they will blend the values."
ROOM_FOR_HEADINGS = 12  # rows
TALL = 18  # rows. With fewer, a plane cannot spare one for a gap
GAP = 3  # columns between two pictures
NARROWEST_PLANE = 20  # columns. To leave these, the table gives up its values
NARROW_TABLE = 31  # columns. A table that needs more leaves out the keys' entries, if it must
KEYS, VALUES = ("keys", "query", "agreement"), ("values", "output")


class AttentionScreen(MachineScreen[Attention]):
    picture_rows = 10
    views = (
        "ask_and_blend",
        "keys_and_query",
        "values_and_blend",
        "who_looks_where",
        "every_score",
    )
    layers = {
        "ask_and_blend": (*KEYS, "table", *VALUES),
        "keys_and_query": (*KEYS, "table"),
        "values_and_blend": ("table", *VALUES),
        "who_looks_where": ("sentence", "weights"),
    }

    @property
    def _asking(self) -> int:
        return self.algorithm.asking(self.machine.state)

    @property
    def _query(self) -> np.ndarray:
        return np.asarray(self.algorithm.queries[self._asking])

    @property
    def _worked(self) -> Attended:
        return self.algorithm.for_query(self._asking)

    def _done(self, stage: str) -> bool:
        return self.algorithm.done(self.machine.state, stage)

    def usual_sliders(self) -> list[Slider]:
        attention = self.algorithm
        heat = Slider("temperature", 0.1, 10, label="temp")
        if attention.several:
            return [heat, Slider("causal", label="mask")]
        entries = range(1, min(len(self._query), 2) + 1)
        return [*(Slider(f"query[{n}]", -4, 4, 0.5, f"q{n}") for n in entries), heat]

    def _has_headings(self, canvas: Canvas) -> bool:
        """A lesson's page has words of its own."""
        return self.run.layers is None and canvas.height >= ROOM_FOR_HEADINGS

    def draw_ask_and_blend(self, canvas: Canvas) -> None:
        table = Table(self.algorithm, self.machine.state)
        fits = table.full_width <= max(NARROW_TABLE, canvas.width // 3)
        width = max(table.full_width if fits else table.least_width, canvas.width * 2 // 7)
        side = (canvas.width - width - 2 * GAP) * 23 // 50  # the values' labels are longer
        middle, right = side + GAP, side + width + 2 * GAP
        if staged := self._has_headings(canvas):
            for x, stage in zip((0, middle, right), STAGES, strict=True):
                canvas.put(x, 0, stage, Ink.STEP)
            canvas = canvas.part(0, 1)
        self._draw_keys(canvas.part(0, 0, side), titled=not staged)
        self._draw_table(canvas.part(middle, 0, width), table)
        self._draw_values(canvas.part(right, 0), titled=not staged)

    def draw_keys_and_query(self, canvas: Canvas) -> None:
        if self.algorithm.named:
            canvas = self._below_sentence(canvas, gap=canvas.height >= TALL)
        self._draw_keys(self._beside_table(canvas))

    def draw_values_and_blend(self, canvas: Canvas) -> None:
        if self._has_headings(canvas):
            canvas.line(0, 0, BLENDING if self._done("weight") else TO_BLEND, Ink.FAINT)
            canvas = canvas.part(0, 2 if canvas.height >= TALL else 1)
        self.put_marker_on(self._draw_values(self._beside_table(canvas, self.shows("values"))))

    def _beside_table(self, canvas: Canvas, with_values: bool = False) -> Canvas:
        """Draw the table, if it is shown. Returns the room that is left."""
        if not self.shows("table"):
            return canvas
        table = Table(self.algorithm, self.machine.state, with_values)
        if table.least_width + GAP + NARROWEST_PLANE > canvas.width:
            table = Table(self.algorithm, self.machine.state)
        fits = table.full_width + GAP + ROOMY <= canvas.width
        width = max(table.full_width if fits else table.least_width, canvas.width * 2 // 5)
        self._draw_table(canvas.part(0, 0, width), table)
        return canvas.part(width + GAP, 0)

    def _draw_table(self, canvas: Canvas, table: Table) -> None:
        if self.shows("table"):  # a lesson may not have come to the later columns
            table.draw(canvas, unknown="?" if self.run.layers is None else "")

    def describe_ask_and_blend(self) -> list[str]:
        return self.describe_keys_and_query() + self._describe_values()

    def describe_values_and_blend(self) -> list[str]:
        return self._describe_table() + self._describe_values()

    def describe_keys_and_query(self) -> list[str]:
        lines = [f"The query is {vector(self._query[:FEW])}."] if self.shows("query") else []
        return lines + self._describe_table()

    def marker_ask_and_blend(self) -> Marker | None:
        attention, asking = self.algorithm, self._asking
        if len(self._query) != 2:
            return None

        def turned(point: Point) -> dict[str, Any]:
            queries = attention.queries.tolist()
            return {"query": [*queries[:asking], list(point), *queries[asking + 1 :]]}

        start = tuple(self._query.tolist())
        return Marker("leave the query here", ("q1", "q2"), start, turned, follows=True)

    marker_keys_and_query = marker_ask_and_blend

    def _draw_keys(self, canvas: Canvas, titled: bool = True, shaded: bool = True) -> None:
        planes = Planes(self.algorithm, self.machine.state, self.shows)
        self.put_marker_on(planes.draw_keys(canvas, bool(self.marker), titled, shaded))

    def _draw_values(self, canvas: Canvas, titled: bool = True) -> Plane:
        # A lesson leaves the student to find that no blend can leave the shape.
        shape_means = "possible blends" if self.run.layers is None else "between them"
        planes = Planes(self.algorithm, self.machine.state, self.shows)
        return planes.draw_values(canvas, shape_means, titled)

    def _describe_values(self) -> list[str]:
        attention, names, lines = self.algorithm, self.algorithm.names, []
        if self.shows("values"):
            listed = [vector(value[:FEW]) for value in attention.values[:FEW]]
            if attention.named:
                listed = [
                    f'{value} for "{name}"' for value, name in zip(listed, names, strict=False)
                ]
            lines.append(f"The values are {', '.join(listed)}.")
        if self._done("blend") and self.shows("output"):
            output = vector(self._worked.output[:FEW])
            best = names[int(self._worked.weights.argmax())]
            best = f'"{best}"' if attention.named else f"Value {best}"
            lines.append(f"The output, {output}, lies among them. {best} pulls hardest.")
        return lines

    def _describe_table(self) -> list[str]:
        attention, lines = self.algorithm, []
        with_table = self.shows("table")
        for n, key in enumerate(attention.keys[:FEW] if with_table or self.shows("keys") else ()):
            known = attention.row(self.machine.state, n).items() if with_table else ()
            found = "".join(f", {stage} {number(value)}" for stage, value in known)
            lines.append(f"Key {attention.names[n]} is {vector(key[:FEW])}{found}.")
        rules = adjustments(attention, self._asking) if with_table else {}
        return lines + [f"Here {rule}." for stage, rule in rules.items() if self._done(stage)]

    def _below_sentence(self, canvas: Canvas, gap: bool) -> Canvas:
        """Write the line of the sentence that gets most attention. Returns the room under it."""
        attention = self.algorithm
        weights = self._worked.weights * (1.0 if self._done("weight") else 0.0)
        words = [f" {clip(word, 12)} " for word in attention.names]
        if asks := attention.askers is attention.names and self.machine.state:
            words[self._asking] = f"[{words[self._asking].strip()}]"
        places = places_of(words, canvas.width)
        line = places[int(weights.argmax())][1]
        for word, weight, (x, y) in zip(words, weights.tolist(), places, strict=True):
            if y == line:
                draw_word(canvas, x, 0, word, weight)
        caption = f"lit: where {words[self._asking]} looks" if asks else "lit: more weight"
        if (
            self._done("weight")
            and sum(map(columns, words)) + len(words) + len(caption) < canvas.width
        ):
            canvas.right(0, caption, Ink.FAINT)
        return canvas.part(0, 2 if gap else 1)

    def draw_who_looks_where(self, canvas: Canvas) -> None:
        attention = self.algorithm
        if attention.named and self.shows("sentence"):
            canvas = self._below_sentence(canvas, gap=canvas.height > 10)
        if not self.shows("weights"):
            return
        below = canvas.part(0, 2 if canvas.height > 9 else 1)
        whose = "Each row is one query's" if attention.several else "This is the query's"
        heading = f"{whose} attention, shared among the keys."
        if self._suits_bars(below):
            bars = weights_so_far(attention, self.machine.state)
            heading = heading if self._done("weight") else f"On the way to the weights: {bars.rule}"
            canvas.line(0, 0, heading, Ink.FAINT)
            self._draw_bars(canvas.part(0, 1), bars, shaded=False)
            return
        x = canvas.line(0, 0, heading, Ink.FAINT)
        if self._draw_matrix(below, attention.worked.weights, "weight", most=1):
            draw_heat_key(canvas.part(x + 2, 0), "0", "1", signed=False)

    def describe_who_looks_where(self) -> list[str]:
        attention = self.algorithm
        lines = self._describe_matrix(attention.worked.weights, "weight")
        if not attention.several and not self._done("weight"):
            lines += self._describe_bars(weights_so_far(attention, self.machine.state))
        return lines

    def draw_every_score(self, canvas: Canvas) -> None:
        attention, below = self.algorithm, canvas.part(0, 2)
        whose = "each row's" if attention.several else "the"
        heading = f"How well each key fits {whose} query:"
        if self._suits_bars(below):
            bars = scores_so_far(attention, self.machine.state)
            canvas.line(0, 0, f"{heading} {bars.rule}", Ink.FAINT)
            # The shade is for scores below 0, and would seem to speak of the shifted ones.
            self._draw_bars(canvas.part(0, 1), bars, shaded=not bars.from_best)
            return
        rule = SCORE if attention.divisor == 1 else "query·key, undivided"
        x = canvas.line(0, 0, f"{heading} {rule}", Ink.FAINT)
        most = float(abs(attention.worked.scores).max())
        if self._draw_matrix(below, attention.worked.scores, "score", most):
            draw_heat_key(canvas.part(x + 2, 0), number(-most, 2), number(most, 2))

    def describe_every_score(self) -> list[str]:
        attention = self.algorithm
        lines = self._describe_matrix(attention.worked.scores, "score")
        if not attention.several and (self._done("divide") or self._done("shift")):
            lines += self._describe_bars(scores_so_far(attention, self.machine.state))
        return lines

    @property
    def _key_names(self) -> list[str]:
        attention = self.algorithm
        return attention.names if attention.named else [f"key {n}" for n in attention.names]

    def _suits_bars(self, canvas: Canvas) -> bool:
        return not self.algorithm.several and len(self.algorithm.keys) <= canvas.height

    def _draw_bars(self, canvas: Canvas, bars: Bars, shaded: bool) -> None:
        left, right = canvas.halves(0.53)
        draw_bars(left.part(0, 0, left.width - GAP), self._key_names, bars)
        self._draw_keys(right, shaded=shaded)

    def _describe_bars(self, bars: Bars) -> list[str]:
        pairs = zip(self._key_names[:FEW], bars.values[: bars.known], strict=False)
        listed = ", ".join(f"{number(value)} for {name}" for name, value in pairs)
        return [f"So far, {bars.rule}: {listed}."] if listed else []

    def _known(self, values: np.ndarray, stage: str) -> np.ndarray:
        """A row for each query, with NaN for whatever is masked or still to be worked out."""
        attention, state = self.algorithm, self.machine.state
        rows, keys = np.indices((len(attention.queries), len(attention.keys)))
        if attention.several:
            known = (rows < state) & ((keys <= rows) | (not attention.causal))
        else:
            known = keys < state if stage == "score" else np.full(keys.shape, self._done(stage))
        return np.where(known, values, np.nan)

    def _draw_matrix(self, canvas: Canvas, values: np.ndarray, stage: str, most: float) -> bool:
        """A heat map with a row for each query. Returns whether it needs a key."""
        attention, names = self.algorithm, self._key_names
        width = WIDEST_CELL * (len(names) + 1)
        if canvas.width - width > 40:
            self._draw_keys(canvas.part(width + 2, 0))
        best, *tied = np.flatnonzero(self._worked.weights == self._worked.weights.max()).tolist()
        # A tie has no winner to bracket, but a long row needs a cursor to scroll to.
        winner = -1 if tied and len(names) <= FEW else best
        cursor = (self._asking, winner) if self._done("weight") else None
        matrix = self._known(values, stage)
        cells = draw_heat_map(canvas, matrix, attention.askers, names, cursor=cursor, most=most)
        for (row, key), cell in cells.items():
            if np.isnan(matrix[row, key]):
                masked = key >= attention.visible(row)
                mark = "?" if not masked else "masked" if cell.width >= 6 else "x"
                cell.centre(cell.width // 2, (cell.height - 1) // 2, mark, Ink.FAINT)
            else:
                cell.tag(entry_name(f"{stage}s", matrix.shape, row, key))
        return needs_key(cells)

    def _describe_matrix(self, values: np.ndarray, stage: str) -> list[str]:
        attention, lines = self.algorithm, []
        for asker, row in zip(attention.askers[:FEW], self._known(values, stage), strict=False):
            pairs = zip(attention.names[:FEW], row.tolist(), strict=False)
            if known := [f"{name} {number(each, 2)}" for name, each in pairs if not np.isnan(each)]:
                lines.append(f"{asker}: {', '.join(known)}")
        return [
            f"Each query's {stage} for each key{':' if lines else ' is still to come.'}",
            *lines,
        ]
