"""One token asks: how each head shares its attention along the prompt, and what it expects next."""

from mltui.machines.transformer import Transformer
from mltui.machines.transformer.inside import Insides, name_for_why, names_of_token
from mltui.screens.transformer.odds import (
    Shows,
    draw_bar,
    in_words,
    label,
    labels,
    likeliest,
    note_the_mask,
)
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import draw_entry, draw_heat_key, draw_heat_map
from mltui.text import columns

LEAST_FOR_ODDS = 4  # rows
TALL = 22  # with this many rows, every token's attention is shown too
WIDEST_TOKEN = 14
ABOUT_HEADS = "A head is one way of looking. Each learns its own."


class Asking:
    def __init__(self, model: Transformer, opened: Insides, token: int) -> None:
        self.model, self.opened = model, opened
        self.tokens = [label(name) for name in opened.tokens]
        self.token = min(max(token, 0), len(self.tokens) - 1)
        self.odds = opened.odds[self.token]
        self.seen = self.token + 1 if model.mask else len(self.tokens)
        self.heads = {
            f"block {b}, head {h}" if model.layers > 1 else f"head {h}": attention
            for b, block in enumerate(opened.blocks, 1)
            for h, attention in enumerate(block["attention"], 1)
        }
        self.left = max(map(columns, self.heads)) + 1

    def draw(self, canvas: Canvas, title: Canvas, shows: Shows) -> None:
        asker, y = self.tokens[self.token], 1
        if shows("attention") and canvas.height >= TALL:
            apart = 2 if 2 * len(self.tokens) + 2 <= canvas.height // 2 else 1
            rows = min(apart * len(self.tokens) + 3, canvas.height // 2)
            self._draw_every_token(canvas.part(0, canvas.height - rows + 1))
            canvas = canvas.part(0, 0, height=canvas.height - rows)
        if shows("attention"):
            title.line(0, 0, f'Where "{asker}" looks: each head shares out 100%')
            room = canvas.height - 2 - (LEAST_FOR_ODDS if shows("odds") else 0)
            y = self._draw_shares(canvas.part(0, 1), room) + 2
            if y < canvas.height:
                self._draw_note(canvas.part(0, y - 1))
                y += 1 if canvas.height - y > LEAST_FOR_ODDS else 0
        if shows("odds") and canvas.height - y >= LEAST_FOR_ODDS:
            self._draw_odds(canvas.part(0, y))
        elif shows("odds"):
            canvas.line(0, max(y - 1, canvas.height - 1), self._expectation())

    def _draw_note(self, canvas: Canvas) -> None:
        x = canvas.line(0, 0, ABOUT_HEADS if self.model.heads > 1 else "", Ink.FAINT)
        if min(self._fitted(canvas.width)[1]) <= len("100%"):  # a cell may have no number
            draw_heat_key(canvas.part(x + 2, 0), "0%", "100%", signed=False)

    def _draw_shares(self, canvas: Canvas, room: int) -> int:
        """The tokens in a row, and a strip for each head. Returns how many rows that took."""
        # If they do not all fit, the block that is open comes first.
        first = 0 if len(self.heads) < canvas.height else (self.model.block - 1) * self.model.heads
        heads = list(self.heads.items())[first:]
        left, (places, widths) = self.left, self._fitted(canvas.width)
        apart = max(min(room // len(heads), 4), 1)
        tall = max(apart - 1, 1)
        for n, (name, _) in enumerate(heads):
            canvas.put(0, 1 + n * apart + (tall - 1) // 2, name, Ink.FAINT)
        for place, width in zip(places, widths, strict=True):
            column = canvas.part(left, 0, width - 1)
            ink = Ink.PLAIN if place < self.seen else Ink.FAINT
            ink = Ink.HERE_CHOSEN if place == self.token else ink
            column.centre(column.width // 2, 0, self.tokens[place], ink)
            column.part(0, 0, height=1).tag(about=names_of_token(self.model, place))
            for n, (_, attention) in enumerate(heads if place < self.seen else ()):
                cell = column.part(0, 1 + n * apart, height=tall)
                share = float(attention[self.token, place])
                draw_entry(cell, share, f"{share:.0%}")
                block, head = divmod(first + n, self.model.heads)
                if cell.height:
                    index = head, self.token, place
                    cell.tag(name_for_why(self.model, "attention", block + 1, index))
            left += width
        return 1 + (len(heads) - 1) * apart + tall

    def _fitted(self, width: int) -> tuple[range, list[int]]:
        """The tokens that fit, with the asking one among them, and a width for each."""
        room, needs = width - self.left, [columns(token) + 1 for token in self.tokens]
        first, last = 0, len(needs)
        while sum(needs[first:last]) > room and last - first > 1:
            first, last = (first, last - 1) if last > self.token + 1 else (first + 1, last)
        needs = needs[first:last]
        even = max(
            least
            for least in range(WIDEST_TOKEN + 1)
            if not least or sum(max(need, least) for need in needs) <= room
        )
        return range(first, last), [max(need, even) for need in needs]

    def _draw_odds(self, canvas: Canvas) -> None:
        names = labels(self.model.task)
        canvas.line(0, 0, f'What it expects after "{self.tokens[self.token]}"', Ink.STRONG)
        left = max(map(columns, names)) + 1
        for y, token in enumerate(likeliest(self.odds, min(canvas.height - 1, 8)), 1):
            canvas.put(0, y, names[token], Ink.STRONG if y == 1 else Ink.PLAIN)
            draw_bar(canvas.part(left, y), self.odds[token])

    def _draw_every_token(self, canvas: Canvas) -> None:
        first = (self.model.block - 1) * self.model.heads
        heads = list(self.heads.items())[first:][: min(self.model.heads, canvas.width // 30)]
        for n, (name, attention) in enumerate(heads):
            part = canvas.part(n * (canvas.width // len(heads)), 0, canvas.width // len(heads) - 2)
            part.line(0, 0, f"{name.capitalize()}: where the token of each row looks", Ink.STRONG)
            values = self.opened.masked(attention, self.model.mask)
            cursor = self.token, int(attention[self.token].argmax())
            cells = draw_heat_map(
                part.part(0, 1),
                values,
                self.tokens,
                self.tokens,
                cursor=cursor,
                most=1,
                percent=True,
            )
            if self.model.mask:
                note_the_mask(part, cells)

    def describe(self, shows: Shows) -> list[str]:
        asker, lines = self.tokens[self.token], []
        if shows("attention"):
            lines.append(f'Token {self.token + 1} of "{" ".join(self.tokens)}" is "{asker}".')
            for name, attention in self.heads.items():
                most = in_words(self.tokens, attention[self.token, : self.seen], 3)
                lines.append(f"In {name}, it looks most at {most}.")
        if shows("odds"):
            lines.append(self._expectation())
        return lines

    def _expectation(self) -> str:
        expected = in_words(labels(self.model.task), self.odds, 3)
        return f'After "{self.tokens[self.token]}" it expects {expected}.'
