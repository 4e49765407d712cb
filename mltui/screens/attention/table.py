"""Attention's table: a row for each key, which fills in stage by stage."""

from collections.abc import Sequence

from mltui.machines.attention import Attention
from mltui.machines.attention.working import SCORE, adjustments
from mltui.screens.attention.bars import ALONG, fitted
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, clip, columns, count, entry_name, vector

CELL, WIDEST_CELL = 7, 10  # columns for a number
LONGEST_NAME, LONGEST_VECTOR = 8, 14
MEASURED = 100  # rows that are looked at to find how wide a column must be
ABOVE_ROWS = 2  # the query, and the headings
TRACK = fills.NOTHING._replace(shade=".", ink=Ink.FAINT)  # unlike the shade on the plane beside it


class Table:
    def __init__(self, attention: Attention, state: int, with_values: bool = False) -> None:
        self.attention, self.state = attention, state
        self.asking = attention.asking(state)
        self.stages = ["score", "exp", "weight"]
        if attention.worked.shift.any():
            self.stages.insert(1, "shifted")
        self.name_width = min(max(map(columns, attention.names[:MEASURED])), LONGEST_NAME)
        self.key_width = 1 + _widest(attention.keys)
        self.value_width = 2 + _widest(attention.values) if with_values else 0

    @property
    def least_width(self) -> int:
        """The columns that it needs if it leaves out the keys' entries."""
        numbers = sum(_cell(stage, CELL) for stage in self.stages)
        return max(self.name_width, len("key")) + numbers + self.value_width

    @property
    def full_width(self) -> int:
        return self.least_width + self.key_width - max(len("key") - self.name_width, 0)

    def draw(self, canvas: Canvas, unknown: str) -> None:
        """`unknown` stands for a number that is still to be worked out."""
        attention, keys = self.attention, len(self.attention.keys)
        query = vector(attention.queries[self.asking][:LONGEST_VECTOR])
        canvas.line(0, 0, f"{self._asker} {query}", Ink.HERE)
        rules = self._rules(spare_rows=canvas.height - ABOVE_ROWS - keys)
        cells = self._cells(canvas.width)
        canvas.put(0, 1, "key", Ink.FAINT)
        is_early = not unknown and attention.scored(self.state) < attention.visible(self.asking)
        for stage in ["score"] if is_early else cells:  # a lesson has not yet named the others
            x, width = cells[stage]
            heading = "exp " if stage == "exp" else stage  # or it would read as "exp weight"
            canvas.part(x, 1, width).right(0, heading, Ink.FAINT)
        if self.value_width:
            canvas.put(canvas.width - self.value_width + 2, 1, "value", Ink.FAINT)
        rows = canvas.height - ABOVE_ROWS - len(rules)
        tall = min(max(rows // keys, 1), 9)
        room = max(rows // tall if keys <= rows else rows - 1, 1)
        first = self._current // room * room
        last = min(first + room, keys)
        for n in range(first, last):
            row = canvas.part(0, ABOVE_ROWS + (n - first) * tall, height=tall)
            self._draw_vectors(row, n, cells["score"][0])
            self._draw_numbers(row.part(0, 0, row.width - self.value_width), n, cells, unknown)
        foot = ABOVE_ROWS + rows
        if keys > room:
            where = f"{first + 1} to {last} of {count(keys, 'key')}"
            canvas.line(0, foot - 1, where, Ink.FAINT)
        for y, rule in enumerate(rules, min(foot, ABOVE_ROWS + keys * tall + 1)):
            canvas.line(0, y, rule, Ink.FAINT if rule == SCORE else Ink.STEP)

    def _rules(self, spare_rows: int) -> list[str]:
        """The rules that the numbers follow. One that is still to come keeps its row, blank."""
        attention, lines = self.attention, []
        rules = adjustments(attention, self.asking)
        if "divide" in rules:
            lines.append(rules["divide"] if attention.done(self.state, "divide") else SCORE)
        elif spare_rows > len(rules):
            lines.append(SCORE)
        if "shift" in rules:
            lines.append(rules["shift"] if attention.done(self.state, "shift") else "")
        return lines

    def _cells(self, width: int) -> dict[str, tuple[int, int]]:
        """Where each stage's column starts, and how wide it is."""
        spare = max(width - self.full_width, 0) // len(self.stages)
        sizes = {stage: _cell(stage, min(CELL + spare, WIDEST_CELL)) for stage in self.stages}
        x, cells = width - self.value_width - sum(sizes.values()), {}
        for stage, size in sizes.items():
            cells[stage] = x, size
            x += size
        return cells

    @property
    def _scoring(self) -> bool:
        return not self.attention.several and 0 < self.state <= len(self.attention.keys)

    @property
    def _current(self) -> int:
        """The key that must be in view: the one just scored, and after that the best."""
        if self._scoring:
            return self.state - 1
        return int(self.attention.for_query(self.asking).weights.argmax()) if self.state else 0

    @property
    def _asker(self) -> str:
        attention, name = self.attention, self.attention.askers[self.asking]
        return f'"{clip(name, 12)}" asks' if attention.askers is attention.names else name

    def _draw_vectors(self, row: Canvas, n: int, numbers_start: int) -> None:
        attention = self.attention
        end = row.put(0, 0, clip(attention.names[n], LONGEST_NAME), Ink.STRONG)
        about = rf"(keys|values)\[{n + 1}[,\]]|(sc|exp|weights)\w*\[(\d+,)?{n + 1}\]"
        row.part(0, 0, end, 1).tag(about=about)
        if self.name_width + self.key_width <= numbers_start:
            row.put(self.name_width + 1, 0, _written(attention.keys[n]))
        if self.value_width:
            row.put(row.width - self.value_width + 2, 0, _written(attention.values[n]))

    def _draw_numbers(
        self, row: Canvas, n: int, cells: dict[str, tuple[int, int]], unknown: str
    ) -> None:
        attention, known = self.attention, self.attention.row(self.state, n)
        if self.state and n >= attention.visible(self.asking):
            row.right(0, "hidden by the mask", Ink.FAINT)
            return
        if "weight" in known and row.height > 1:
            _draw_weight(row.part(0, 1, height=max(row.height // 2 - 1, 1)), known["weight"])
        elif "weight" in known and not Charset.shades:  # a shade would read as part of the number
            x, width = cells["weight"]
            row.fill(x + 1, 0, width - 1, 1, fills.amount(known["weight"]))
        for stage, (x, width) in cells.items():
            cell = row.part(x, 0, width, 1)
            if stage not in known:
                cell.right(0, unknown, Ink.FAINT)
                continue
            text = fitted(known[stage], width - 2)
            cell.right(0, text, Ink.GOAL if self._is_fresh(stage, n) else Ink.PLAIN)
            cell.part(width - len(text), 0).tag(self._name_of(stage, n))

    def _is_fresh(self, stage: str, key: int) -> bool:
        """Whether the last step wrote this number."""
        last = self.attention.stages[self.state - 1]
        column = {"divide": "score", "shift": "shifted"}.get(last, last)
        return stage == column and (not self._scoring or key == self._current)

    def _name_of(self, stage: str, key: int) -> str:
        """What asking why calls a number. A shifted score has no name of its own."""
        attention = self.attention
        scores = "scaled" if attention.done(self.state, "divide") else "scores"
        name = {"score": scores, "exp": "exponentials", "weight": "weights"}.get(stage)
        shape = len(attention.queries), len(attention.keys)
        return entry_name(name, shape, self.asking, key) if name else ""


def _cell(heading: str, least: int) -> int:
    return max(len(heading) + 1, least)


def _written(entries: Sequence[float]) -> str:
    return clip(vector(entries[:LONGEST_VECTOR]), LONGEST_VECTOR)


def _widest(vectors: Sequence[Sequence[float]]) -> int:
    return max(len("value"), *(columns(_written(each)) for each in vectors[:MEASURED]))


def _draw_weight(canvas: Canvas, weight: float) -> None:
    """The bar lies on a track, so that a weight of 0 is seen as an empty one."""
    track = canvas.width - len(" 100%")
    canvas.fill(0, 0, track, canvas.height, TRACK)
    canvas.fill(0, 0, round(weight * track), canvas.height, ALONG)
    canvas.right(0, f"{weight:.0%}")
