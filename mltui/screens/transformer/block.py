"""The stages of the block in plain words, and one of their arrays as a heat map."""

from typing import NamedTuple

import numpy as np

from mltui.machines.transformer import Transformer
from mltui.machines.transformer.inside import Insides, name_for_why, names_of_token
from mltui.machines.transformer.model import ARRAYS
from mltui.maths.operations import softmax
from mltui.screens.transformer.odds import Shows, label, labels, note_the_mask
from mltui.screens.widgets.axis import finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import FITS_A_GAP, draw_heat_key, draw_heat_map, needs_key
from mltui.text import columns, count, number


class Stage(NamedTuple):
    arrays: tuple[str, ...]
    in_short: str
    does: str
    how: str


MAP = (
    Stage(("embedding",), "look up", "look up tokens", "embedding = E[token]"),
    Stage(("position", "x"), "add places", "add places", "x = embedding + position"),
    Stage(("q", "k", "v"), "make q k v", "make query, key, value", "q, k, v = W·norm(x)"),
    Stage(("scores", "attention"), "match up", "share out attention", "from each query·key"),
    Stage(("blend",), "blend", "blend the values", "attention·v"),
    Stage(("informed",), "add blend", "add the blend", "informed = x + W·blend"),
    Stage(("hidden",), "wide layer", "run a wide layer", "relu(W·norm(informed))"),
    Stage(("output",), "add result", "add its result", "informed + W·hidden"),
    Stage(("logits",), "score next", "score what's next", "W·norm(output) + b"),
)
WITHOUT_RESIDUAL = (
    Stage(("informed",), "keep blend", "keep the blend", "informed = W·blend"),
    Stage(("output",), "keep it", "keep its result", "W·hidden"),
)
WITHOUT_POSITIONS = (Stage(("position", "x"), "no places", "add no places", "x = embedding"),)
SHORT_MAP, FULL_MAP, WIDEST_LABEL = 12, 28, 8  # columns
WIDE = 110  # with this many columns, the map is in full
BY_TOKEN = "scores", "attention"  # the arrays that have a column for each token
STEADY = "embedding", "position", "x"  # a step changes these only a little
CLEAR_FAVOURITE = 0.2  # a chance
MOST_DESCRIBED, STRONGEST = 16, 4  # entries of a row


class OpenArray:
    def __init__(self, model: Transformer, opened: Insides, row: int) -> None:
        self.model, self.arrays = model, opened.blocks[model.block - 1]
        self.name, self.tokens = model.array, [label(name) for name in opened.tokens]
        whole = self.arrays[self.name]
        self.by_head = whole.ndim == 3
        self.values = whole[model.head - 1] if self.by_head else whole
        self.columns = [str(n + 1) for n in range(whole.shape[-1])]
        if self.name in BY_TOKEN:
            self.values, self.columns = opened.masked(self.values, model.mask), self.tokens
        elif self.name == "logits":
            self.columns = labels(model.task)
        self.move_to(row, self._first_column(np.nan_to_num(self.values[row], nan=-np.inf)))

    def _first_column(self, row: np.ndarray) -> int:
        """The cursor starts on a clear winner. Following any other would keep turning the page."""
        is_clear = self.name == "logits" and softmax(row).max() >= CLEAR_FAVOURITE
        return int(row.argmax()) if is_clear or self.name in BY_TOKEN else 0

    def move_to(self, row: int, column: int) -> None:
        down, across = self.values.shape
        self.row, self.column = min(max(row, 0), down - 1), min(max(column, 0), across - 1)

    def draw(self, canvas: Canvas, shows: Shows) -> None:
        body = canvas.part(0, 1, height=canvas.height - 2)
        title = f"{self.name}: {ARRAYS[self.name]}"
        if shows("map"):
            title = f"{self.name} {self._shape_in_words()}: {ARRAYS[self.name]}"
            # At the left, the stages would be read as the names of the array's rows.
            left = body.width - (FULL_MAP if canvas.width >= WIDE else SHORT_MAP)
            # A short map has no row for its heading, which goes beside the title if it fits.
            top = 0 if body.height <= len(MAP) and columns(title) < left - 2 else 1
            self._draw_map(canvas.part(left - 1, top, height=canvas.height - 1 - top))
            canvas.stamp(((left - 2, y, "║") for y in range(top, canvas.height - 1)), Ink.FAINT)
            body = body.part(0, 0, left - 2)
        canvas.line(0, 0, title, Ink.STRONG)
        if shows("array"):
            # Other arrays' numbers all change at every step, which costs too many bytes.
            numbers = self.name == "attention" or canvas.width >= WIDE
            cells = self._draw_array(body, numbers)
            foot = canvas.part(0, canvas.height - 1)
            x = foot.line(0, 0, self._where() + self._about_the_cell(), Ink.HERE)
            if not numbers or needs_key(cells, percent=self.name == "attention"):
                self._draw_key(foot.part(x + 2, 0), self._is_coarse(numbers))

    def _is_coarse(self, numbers: bool) -> bool:
        """Each cell that changes its fill costs bytes, so a restless array has fewer fills."""
        return not numbers and self.name not in STEADY

    def _draw_key(self, canvas: Canvas, coarse: bool) -> None:
        most = float(abs(finite(self.values)).max(initial=0)) or 1.0
        if self.name == "attention":
            draw_heat_key(canvas, "0", "100%", signed=False)
        elif self.name == "hidden":
            low = f"0 to {number(most / 3, 2)}" if coarse else "0"
            draw_heat_key(canvas, low, number(most, 2), signed=False, coarse=coarse)
        else:
            draw_heat_key(canvas, number(-most, 2), number(most, 2), coarse=coarse)

    def _draw_array(self, canvas: Canvas, numbers: bool) -> dict[tuple[int, int], Canvas]:
        """A column that is a token is wide enough to name. One that is a number may go unnamed."""
        label_width = min(max(map(columns, self.columns)) + 1, WIDEST_LABEL)
        room = canvas.width - max(map(columns, self.tokens)) - 1
        fair_share = room // len(self.columns)
        named = self.name in (*BY_TOKEN, "logits") or fair_share >= label_width
        if self.name in BY_TOKEN:  # rather than scroll, a long name borrows its neighbours' room
            label_width = min(label_width, 5)
        if not named and canvas.height > len(self.tokens):
            heading = f"a column for each of its {len(self.columns)} entries"
            heading += " (► more)" if fair_share < FITS_A_GAP else ""
            canvas.line(canvas.width - room, 0, heading, Ink.FAINT)
            canvas = canvas.part(0, 1)
        cells = draw_heat_map(
            canvas,
            self.values,
            self.tokens,
            self.columns if named else (),
            cursor=(self.row, self.column),
            most=1 if self.name == "attention" else None,
            numbers=numbers,
            coarse=self._is_coarse(numbers),
            percent=self.name == "attention",
            stretch=True,
            narrowest=label_width if named else FITS_A_GAP,
            about_rows=[names_of_token(self.model, n) for n in range(len(self.tokens))],
        )
        for place, cell in cells.items():
            if np.isfinite(self.values[place]):
                cell.tag(self._name_of(*place), chosen=place == (self.row, self.column))
        if self.name in BY_TOKEN and self.model.mask and self.column <= self.row:
            note_the_mask(canvas, cells)
        return cells

    def _name_of(self, row: int, column: int) -> str:
        index = (self.model.head - 1, row, column) if self.by_head else (row, column)
        return name_for_why(self.model, self.name, self.model.block, index)

    def _stages(self) -> list[Stage]:
        stages = {stage.arrays: stage for stage in MAP}
        if not self.model.residual:
            stages |= {stage.arrays: stage for stage in WITHOUT_RESIDUAL}
        if not self.model.positions:
            stages |= {stage.arrays: stage for stage in WITHOUT_POSITIONS}
        return list(stages.values())

    def _draw_map(self, canvas: Canvas) -> None:
        in_full = canvas.width >= FULL_MAP
        if canvas.height > len(MAP):
            canvas.put(1, 0, "Stages (► is the one shown)" if in_full else "stages", Ink.STRONG)
            canvas = canvas.part(0, 2 if canvas.height > 2 * len(MAP) + 1 else 1)
        apart = max(min((canvas.height + 1) // len(MAP), 4), 1)
        chosen = next(n for n, stage in enumerate(MAP) if self.name in stage.arrays)
        first = max(chosen + 1 - canvas.height, 0)
        for n, stage in enumerate(self._stages()[first:], first):
            y, does = (n - first) * apart, stage.does if in_full else stage.in_short
            mark, ink = ("►", Ink.HERE) if n == chosen else (" ", Ink.PLAIN)
            canvas.put(0, y, f"{mark}{n + 1} {does}", ink)
            if in_full and apart > 1:
                canvas.line(3, y + 1, stage.how, Ink.FAINT)

    def _shape(self, name: str) -> str:
        return f"({', '.join(map(str, self.arrays[name].shape))})"

    def _shape_in_words(self) -> str:
        *heads, down, across = self.arrays[self.name].shape
        if self.name in BY_TOKEN:
            return f"({count(heads[0], 'head')}, each {down} by {across})"
        kind = "answers" if self.name == "logits" else "wide"
        sizes = [*(count(n, "head") for n in heads), count(down, "token"), f"{across} {kind}"]
        return f"({', '.join(sizes)})"

    def _where(self) -> str:
        """The block and the head, as the start of a sentence, if there is a choice of them."""
        places = [f"block {self.model.block}"] if self.model.layers > 1 else []
        if self.by_head:
            places.append(f"head {self.model.head}")
        return f"{', '.join(places).capitalize()}: " if places else ""

    def _about_the_cell(self) -> str:
        token, column = f'"{self.tokens[self.row]}"', self.columns[self.column]
        value = float(self.values[self.row, self.column])
        if self.name in BY_TOKEN and self.model.mask and self.column > self.row:
            return f'The mask hides "{column}" from {token}, since it comes later.'
        if self.name == "attention":
            return f'{token} gives {value:.0%} of its attention to "{column}".'
        if self.name == "scores":
            return f'Query {token} scores {number(value, 3)} with key "{column}".'
        if self.name == "logits":
            return f'After {token}, the score for "{column}" is {number(value, 3)}.'
        return f"For {token}, entry {column} of {self.name} is {number(value, 3)}."

    def _strongest_entries(self) -> list[str]:
        """A line for each token, so that rows can be compared without the picture."""
        lines = ["Each row's strongest entries, with their signs:"]
        for token, row in zip(self.tokens[:MOST_DESCRIBED], self.values, strict=False):
            strongest = sorted(np.argsort(-abs(row))[:STRONGEST].tolist())
            entries = (f"{n + 1} {'+' if row[n] > 0 else '-'}" for n in strongest)
            lines.append(f"  {token}: {', '.join(entries)}")
        return lines

    def describe(self, shows: Shows, can_ask_why: bool) -> list[str]:
        lines = []
        if shows("map"):
            names = [name for name in ARRAYS if name in self.arrays]
            shapes = ", ".join(f"{name} {self._shape(name)}" for name in names)
            lines.append(f"The arrays, in order: {shapes}.")
        if shows("array"):
            entries = zip(self.columns[:MOST_DESCRIBED], self.values[self.row], strict=False)
            row = ", ".join(f"{name}: {value:.2f}" for name, value in entries if np.isfinite(value))
            more = ", …" if len(self.columns) > MOST_DESCRIBED else "."
            lines.append(f"{self._where()}Open is {self.name}: {ARRAYS[self.name]}.")
            lines.append(f'The row for "{self.tokens[self.row]}" is {row}{more}')
            if self.name == "embedding":
                lines += self._strongest_entries()
            lines.append(self._about_the_cell())
            if can_ask_why:
                name = self._name_of(self.row, self.column)
                lines.append(f"Asking why knows that cell as {name}.")
        return lines
