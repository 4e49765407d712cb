"""Attention's pictures: the query among the keys, the weights, and the blend among the values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mltui.control.views import Marker, Point, Slider
from mltui.machines.attention import Attention
from mltui.machines.attention.algorithm import Attended
from mltui.machines.attention.working import adjustments
from mltui.screens.attention.planes import FEW, Planes
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import WIDEST_CELL, draw_heat_key, draw_heat_map, needs_key
from mltui.screens.widgets.lit_words import draw_word, places_of
from mltui.screens.widgets.plane import Plane
from mltui.text import clip, columns, count, entry_name, number, vector

CELL = 7  # columns for a number in the table
STAGES = "1. A query asks", "2. Similar keys weigh more", "3. Their values blend"
ROOM_FOR_STAGES = 12  # rows
TABLE = 31
SCORE = "score = query·key"
ALONG, AGAINST = fills.BLUE[2], fills.ORANGE[2]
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

    def draw_ask_and_blend(self, canvas: Canvas) -> None:
        table = max(TABLE, canvas.width // 4)
        side = (canvas.width - table - 4) * 9 // 20  # the values' labels need the larger side
        staged = self.run.layers is None and canvas.height >= ROOM_FOR_STAGES  # a page has words
        if staged:
            for x, stage in zip((0, side + 2, side + table + 4), STAGES, strict=True):
                canvas.put(x, 0, stage, Ink.STEP)
            canvas = canvas.part(0, 1)
        self._draw_keys(canvas.part(0, 0, side), titled=not staged)
        self._draw_table(canvas.part(side + 2, 0, table))
        self._draw_values(canvas.part(side + table + 4, 0), titled=not staged)

    def draw_keys_and_query(self, canvas: Canvas) -> None:
        canvas = self._below_sentence(canvas) if self.algorithm.named else canvas
        self._draw_keys(self._beside_table(canvas))

    def draw_values_and_blend(self, canvas: Canvas) -> None:
        self.put_marker_on(self._draw_values(self._beside_table(canvas)))

    def _beside_table(self, canvas: Canvas) -> Canvas:
        """Draw the table, if it is shown. Returns the room that is left."""
        if not self.shows("table"):
            return canvas
        left, right = canvas.halves(0.52 if canvas.width < 100 else 0.4)
        self._draw_table(left)
        return right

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

    def _draw_table(self, canvas: Canvas) -> None:
        """A row for each key, which fills in stage by stage. Its weight is a bar beneath it."""
        if not self.shows("table"):
            return
        attention, state, names = self.algorithm, self.machine.state, self.algorithm.names
        x = canvas.line(0, 0, f"{self._asker} {vector(self._query[:40])}", Ink.HERE)
        rules = adjustments(attention, self._asking)
        if x < canvas.width - columns(SCORE) and not ("divide" in rules and self._done("divide")):
            canvas.right(0, SCORE, Ink.FAINT)
        for y, (stage, rule) in enumerate(rules.items(), canvas.height - len(rules)):
            canvas.line(0, y, rule if self._done(stage) else "", Ink.STEP)
        canvas = canvas.part(0, 0, height=canvas.height - len(rules))
        cell = min(max(CELL, canvas.width * 2 // 9), 10)
        left = canvas.width - 3 * cell
        canvas.put(0, 1, "key", Ink.FAINT)
        for n, stage in enumerate(("score", "exp ", "weight")):
            canvas.part(left + n * cell, 1, cell).right(0, stage, Ink.FAINT)
        tall = min(max((canvas.height - 2) // len(names), 1), 9)
        note_rows = 1 if len(names) > canvas.height - 2 else 0
        room = max((canvas.height - 2) // tall - note_rows, 1)
        scoring = not attention.several and 0 < state <= len(names)
        current = state - 1 if scoring else int(self._worked.weights.argmax()) if state else 0
        first = current // room * room
        for n in range(first, min(first + room, len(names))):
            row = canvas.part(0, 2 + (n - first) * tall, height=tall)
            known = attention.row(state, n)
            self._draw_key_name(row.part(0, 0, left + 2), n)
            if tall == 1 and "weight" in known:
                row.fill(left + 2 * cell + 1, 0, cell - 1, 1, fills.amount(known["weight"]))
            elif "weight" in known:
                _draw_weight(row.part(0, 1, height=max(tall // 2 - 1, 1)), known["weight"])
            if state and n >= attention.visible(self._asking):
                row.right(0, "hidden by the mask", Ink.FAINT)
            for place, (stage, value) in enumerate(known.items()):
                fresh = attention.stages[state - 1] == stage and (not scoring or n == current)
                ink = Ink.GOAL if fresh else Ink.PLAIN
                size = len(text := _fitted(value, cell - 2))
                row.part(left + place * cell, 0, cell).right(0, text, ink)
                row.part(left + (place + 1) * cell - size, 0, size, 1).tag(self._name_of(stage, n))
        if len(names) > room:
            where = f"{first + 1} to {min(first + room, len(names))} of {count(len(names), 'key')}"
            canvas.line(0, canvas.height - 1, where, Ink.FAINT)

    def _name_of(self, stage: str, key: int) -> str:
        """What asking why calls a number of the table."""
        scores = "scaled" if self._done("divide") else "scores"
        name = {"score": scores, "exp": "exponentials", "weight": "weights"}[stage]
        shape = len(self.algorithm.queries), len(self.algorithm.keys)
        return entry_name(name, shape, self._asking, key)

    def _draw_key_name(self, canvas: Canvas, n: int) -> None:
        name, key = clip(self.algorithm.names[n], 8), vector(self.algorithm.keys[n][:40])
        x = canvas.put(0, 0, name, Ink.STRONG) + 1
        about = rf"(keys|values)\[{n + 1}[,\]]|(sc|exp|weights)\w*\[(\d+,)?{n + 1}\]"
        canvas.part(0, 0, x - 1, 1).tag(about=about)
        if self.algorithm.named:
            x = min(max(map(columns, self.algorithm.names[:100])), 8) + 1
        if not self.algorithm.named or x + 8 <= canvas.width:
            canvas.line(x, 0, key)

    @property
    def _asker(self) -> str:
        attention, name = self.algorithm, self.algorithm.askers[self._asking]
        return f'"{clip(name, 12)}" asks' if attention.askers is attention.names else name

    def _describe_table(self) -> list[str]:
        attention, lines = self.algorithm, []
        with_table = self.shows("table")
        for n, key in enumerate(attention.keys[:FEW] if with_table or self.shows("keys") else ()):
            known = attention.row(self.machine.state, n).items() if with_table else ()
            found = "".join(f", {stage} {number(value)}" for stage, value in known)
            lines.append(f"Key {attention.names[n]} is {vector(key[:FEW])}{found}.")
        rules = adjustments(attention, self._asking) if with_table else {}
        return lines + [f"Here {rule}." for stage, rule in rules.items() if self._done(stage)]

    def _below_sentence(self, canvas: Canvas) -> Canvas:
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
        return canvas.part(0, 2 if canvas.height > 10 else 1)

    def draw_who_looks_where(self, canvas: Canvas) -> None:
        attention = self.algorithm
        if attention.named and self.shows("sentence"):
            canvas = self._below_sentence(canvas)
        if not self.shows("weights"):
            return
        whose = "Each row is one query's" if attention.several else "This is the query's"
        x = canvas.line(0, 0, f"{whose} attention, shared among the keys.", Ink.FAINT)
        weights, below = attention.worked.weights, canvas.part(0, 2 if canvas.height > 9 else 1)
        if self._draw_matrix(below, weights, "weight", most=1):
            draw_heat_key(canvas.part(x + 2, 0), "0", "1", signed=False)

    def describe_who_looks_where(self) -> list[str]:
        return self._describe_matrix(self.algorithm.worked.weights, "weight")

    def draw_every_score(self, canvas: Canvas) -> None:
        which = "each row's" if self.algorithm.several else "the"
        rule = SCORE if self.algorithm.divisor == 1 else "query·key, undivided"
        x = canvas.line(0, 0, f"How well each key fits {which} query: {rule}", Ink.FAINT)
        scores = self.algorithm.worked.scores
        most = float(abs(scores).max())
        if self._draw_matrix(canvas.part(0, 2), scores, "score", most):
            draw_heat_key(canvas.part(x + 2, 0), number(-most, 2), number(most, 2))

    def describe_every_score(self) -> list[str]:
        return self._describe_matrix(self.algorithm.worked.scores, "score")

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
        """Bars for a single query, or else a heat map. Returns whether that needs a key."""
        attention = self.algorithm
        names = attention.names if attention.named else [f"key {n}" for n in attention.names]
        if not attention.several and len(names) <= canvas.height:
            left, right = canvas.halves()
            self._draw_bars(left, names, self._known(values, stage)[0], stage, most)
            self._draw_keys(right, shaded=stage == "score")
            return False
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
                mark = "·" if not masked else "masked" if cell.width >= 6 else "x"
                cell.centre(cell.width // 2, (cell.height - 1) // 2, mark, Ink.FAINT)
            else:
                cell.tag(entry_name(f"{stage}s", matrix.shape, row, key))
        return needs_key(cells)

    def _draw_bars(
        self, canvas: Canvas, names: Sequence[str], values: np.ndarray, stage: str, most: float
    ) -> None:
        """A single query has a bar for each key, as long as its number is large."""
        pitch = min((canvas.height + 1) // len(names), 10)
        tall, left = max(pitch - 1, 1), min(max(map(columns, names)), 12) + 1
        for n, (name, value) in enumerate(zip(names, values.tolist(), strict=True)):
            row, y = canvas.part(0, n * pitch, height=tall), (tall - 1) // 2
            row.put(0, y, clip(name, left - 1), Ink.STRONG)
            bar, known = row.part(left + CELL, 0), np.isfinite(value)
            row.part(left, 0, CELL - 1).right(y, _fitted(value, CELL - 2) if known else "?")
            if known:
                row.part(left, y, CELL - 1, 1).tag(entry_name(f"{stage}s", values.shape, n))
            share = value / most if known and value else 0
            bar.stamp(((0, line, "│") for line in range(tall)), Ink.FAINT)
            bar.line(2, y, "" if known else "still to be worked out", Ink.FAINT)
            fill = ALONG if share > 0 else AGAINST
            bar.fill(0, 0, round(abs(share) * bar.width), tall, fill)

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


def _draw_weight(canvas: Canvas, weight: float) -> None:
    cells = round(weight * (canvas.width - len(" 100%")))
    canvas.fill(0, 0, cells, canvas.height, ALONG)
    canvas.put(cells + 1 if cells else 0, (canvas.height - 1) // 2, f"{weight:.0%}")


def _fitted(value: float, room: int) -> str:
    forms = (number(value, digits) for digits in range(4, 0, -1))
    return next((form for form in forms if len(form) <= room), number(value, 1))
