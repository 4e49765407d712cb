"""The stages of the block in plain words, and one of their arrays as a heat map."""

import numpy as np

from mltui.machines.transformer import Transformer
from mltui.machines.transformer.inside import Insides, name_for_why, names_of_token
from mltui.machines.transformer.model import ARRAYS
from mltui.screens.transformer.odds import Shows, label, labels
from mltui.screens.widgets.axis import finite
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import draw_heat_key, draw_heat_map
from mltui.text import columns, count, number

# Each stage has its arrays, what it does, and how it does that.
MAP = (
    (("embedding",), "look up tokens", "embedding = E[token]"),
    (("position", "x"), "add places", "x = embedding + position"),
    (("q", "k", "v"), "make query, key, value", "q, k, v = W·norm(x)"),
    (("scores", "attention"), "match them up", "softmax(q·k/√(entries))"),
    (("blend",), "blend the values", "attention·v"),
    (("informed",), "add the blend", "informed = x + W·blend"),
    (("hidden",), "run a wide layer", "relu(W·norm(informed))"),
    (("output",), "add its result", "informed + W·hidden"),
    (("logits",), "score what's next", "W·norm(output) + b"),
)
WITHOUT_RESIDUAL = {
    "informed": ("keep the blend", "informed = W·blend"),
    "output": ("keep its result", "W·hidden"),
}
WITHOUT_POSITIONS = {"position": ("add no places", "x = embedding")}
MASK_NOTE = "the mask hides later tokens"
MAP_WIDTH, SHAPE_WIDTH, WIDEST_LABEL = 27, 13, 5
WIDE = 110  # with this many columns, the map has every array's shape
BY_TOKEN = "scores", "attention"  # the arrays that have a column for each token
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
        self.move_to(row, int(np.nan_to_num(self.values[row], nan=-np.inf).argmax()))

    def move_to(self, row: int, column: int) -> None:
        down, across = self.values.shape
        self.row, self.column = min(max(row, 0), down - 1), min(max(column, 0), across - 1)

    def draw(self, canvas: Canvas, shows: Shows) -> None:
        body = canvas.part(0, 1, height=canvas.height - 2)
        title = f"{self.name}: {ARRAYS[self.name]}"
        if shows("map"):
            width = MAP_WIDTH + (SHAPE_WIDTH if canvas.width >= WIDE else 0)
            self._draw_map(body.part(0, 0, width))
            body.stamp(((width + 1, y, "║") for y in range(body.height)), Ink.FAINT)
            body = body.part(width + 3, 0)
            title = f"{self.name} {self._shape_in_words()}: {ARRAYS[self.name]}"
        canvas.line(0, 0, title, Ink.STRONG)
        if shows("array"):
            self._draw_array(body)
            foot = canvas.part(0, canvas.height - 1)
            x = foot.line(0, 0, self._where() + self._about_the_cell(), Ink.HERE)
            self._draw_key(foot.part(x + 2, 0))

    def _draw_key(self, canvas: Canvas) -> None:
        most = float(abs(finite(self.values)).max(initial=0)) or 1.0
        if self.name == "attention":
            draw_heat_key(canvas, "0", "100%", signed=False)
        elif self.name == "hidden":
            draw_heat_key(canvas, "0", number(most, 2), signed=False)
        else:
            draw_heat_key(canvas, number(-most, 2), number(most, 2))

    def _draw_array(self, canvas: Canvas) -> None:
        """A column that is a token is wide enough to name. One that is a number may go unnamed."""
        label_width = min(max(map(columns, self.columns)) + 1, WIDEST_LABEL)
        room = canvas.width - max(map(columns, self.tokens)) - 1
        named = self.name in (*BY_TOKEN, "logits") or room // len(self.columns) >= label_width
        if not named and canvas.height > len(self.tokens):
            heading = f"a column for each of its {len(self.columns)} entries"
            canvas.line(canvas.width - room, 0, heading, Ink.FAINT)
            canvas = canvas.part(0, 1)
        masked = self.name in BY_TOKEN and self.model.mask
        # Words that would run together stand on the stairs that the mask leaves.
        crowded = label_width <= room // len(self.columns) < max(map(columns, self.columns)) + 2
        on_stairs = masked and crowded and canvas.height > len(self.tokens)
        cells = draw_heat_map(
            canvas.part(0, 1) if on_stairs else canvas,
            self.values,
            self.tokens,
            self.columns if named and not on_stairs else (),
            cursor=(self.row, self.column),
            most=1 if self.name == "attention" else None,
            stretch=True,
            narrowest=label_width if named else 2,
            about_rows=[names_of_token(self.model, n) for n in range(len(self.tokens))],
        )
        for place, cell in cells.items():
            if np.isfinite(self.values[place]):
                cell.tag(self._name_of(*place), chosen=place == (self.row, self.column))
        if on_stairs:
            canvas.right(0, MASK_NOTE, Ink.FAINT)
            for n, token in enumerate(self.columns):
                (x, y), word = _place_in(canvas, cells[n, n]), f"↓{token}"
                if (self.row, self.column) != (n - 1, n):  # the cursor is not under this word
                    ink = Ink.HERE if n == self.column else Ink.PLAIN
                    canvas.put(min(x + 1, canvas.width - columns(word)), y - 1, word, ink)
        elif masked and (0, 2) in cells:
            x, y = _place_in(canvas, cells[0, 2])
            if self.row or not self.column:  # the cursor is not under these words
                canvas.line(x + 1, y, MASK_NOTE, Ink.FAINT)

    def _name_of(self, row: int, column: int) -> str:
        index = (self.model.head - 1, row, column) if self.by_head else (row, column)
        return name_for_why(self.model, self.name, self.model.block, index)

    def _draw_map(self, canvas: Canvas) -> None:
        apart = max(min((canvas.height + 2) // len(MAP), 4), 1)
        chosen = next(n for n, (names, _, _) in enumerate(MAP) if self.name in names)
        first = max(chosen + 1 - canvas.height, 0)
        changed = {} if self.model.residual else WITHOUT_RESIDUAL
        changed = changed if self.model.positions else changed | WITHOUT_POSITIONS
        for n, (names, does, made) in enumerate(MAP[first:], first):
            y, (does, made) = (n - first) * apart, changed.get(names[0], (does, made))
            if n == chosen:
                canvas.put(0, y, f"{n + 1} {does} ►{self.name}", Ink.HERE)
            else:
                canvas.put(0, y, f"{n + 1} {does}")
            if canvas.width > MAP_WIDTH:
                canvas.right(y, self._shape(names[-1]), Ink.FAINT)
            if apart > 1:
                canvas.line(2, y + 1, made, Ink.FAINT)

    def _shape(self, name: str) -> str:
        return f"({', '.join(map(str, self.arrays[name].shape))})"

    def _shape_in_words(self) -> str:
        *heads, down, across = self.arrays[self.name].shape
        kind = "tokens" if self.name in BY_TOKEN else "answers" if self.name == "logits" else "wide"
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


def _place_in(canvas: Canvas, cell: Canvas) -> tuple[int, int]:
    return cell.corner[0] - canvas.corner[0], cell.corner[1] - canvas.corner[1]
