"""Writing one token: its scores, the odds at this temperature, and the draw among them."""

import numpy as np

from mltui.machines.transformer import Transformer
from mltui.machines.transformer.inside import WrittenToken
from mltui.screens.transformer.odds import Shows, draw_bar, in_words, labels, likeliest
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import columns, number

TALL = 20  # with this many rows, there is room for the earlier lines and a deeper strip
SLIVER = 4  # stretches with fewer columns are all grey, since each change of fill costs bytes
RARE = fills.GROUND._replace(shade=".")


class NextToken:
    def __init__(self, model: Transformer, written: WrittenToken) -> None:
        self.model, self.written, self.names = model, written, labels(model.task)
        self.scores, self.odds, self.luck, self.token = written.draw

    def draw(self, canvas: Canvas, shows: Shows) -> None:
        tall = canvas.height >= TALL
        if tall:
            earlier = self.written.earlier[-3:]
            for y, line in enumerate(earlier, 3 - len(earlier)):
                canvas.line(0, y, line, Ink.FAINT)
            canvas = canvas.part(0, 3)
        self._draw_text(canvas, drawn=shows("draw"))
        canvas = canvas.part(0, 2 if canvas.height > 9 else 1)
        if shows("draw"):
            rows = 6 if tall else 3
            self._draw_strip(canvas.part(0, canvas.height - rows))
            canvas = canvas.part(0, 0, height=canvas.height - rows - (1 if tall else 0))
        self._draw_table(canvas, shows)

    def _draw_text(self, canvas: Canvas, drawn: bool) -> None:
        next_token = self.names[self.token] if drawn else "?"
        invitation = "w writes it, W takes one back"
        text = self.written.so_far + self.model.task.between
        while columns(text + next_token) > canvas.width:
            text = "…" + text[2:]
        x = canvas.put(canvas.put(0, 0, text, Ink.STRONG), 0, next_token, Ink.HERE_CHOSEN)
        if drawn and x + len(invitation) + 2 <= canvas.width:
            canvas.right(0, invitation, Ink.FAINT)

    def _draw_table(self, canvas: Canvas, shows: Shows) -> None:
        tokens = likeliest(self.scores, canvas.height - 1)
        if shows("draw") and self.token not in tokens:
            tokens[-1:] = [self.token]
        left = max(*map(columns, self.names), len("next")) + 3
        canvas.put(2, 0, "next", Ink.FAINT)
        for y, token in enumerate(tokens, 1):
            if shows("draw") and token == self.token:
                canvas.put(0, y, f"► {self.names[token]}", Ink.HERE)
            else:
                canvas.put(2, y, self.names[token])
        if shows("scores"):
            canvas.put(left + 1, 0, "score", Ink.FAINT)
            for y, token in enumerate(tokens, 1):
                canvas.part(left, y, 6).right(0, _score(self.scores[token]))
            left += 8
        if shows("odds"):
            divided = "" if self.model.temperature == 1 else f" / {number(self.model.temperature)}"
            canvas.line(left, 0, f"odds = softmax(score{divided})", Ink.FAINT)
            for y, token in enumerate(tokens, 1):
                draw_bar(canvas.part(left, y), self.odds[token])

    def _draw_strip(self, canvas: Canvas) -> None:
        """The odds end to end, with the luck pointing at one."""
        x = canvas.line(0, 0, "All the odds, end to end from 0 to 1", Ink.FAINT)
        fills.draw_swatches(canvas, max(x + 2, canvas.width - 18), 0, (RARE, "unlikely tokens"))
        strip = canvas.part(0, 1, height=canvas.height - 2)
        ends = np.rint(np.nan_to_num(self.odds).cumsum() * strip.width).astype(int).tolist()
        spans = [(n, a, b) for n, (a, b) in enumerate(zip([0, *ends], ends, strict=False)) if b > a]
        pointer = min(int(self.luck * strip.width), strip.width - 1)
        for turn, (token, start, end) in enumerate(spans):
            piece = strip.part(start, 0, end - start)
            fill = fills.amount(1 if token == self.token else 0.5 if turn % 2 else 0.25)
            if piece.width < SLIVER and token != self.token:
                fill = RARE
            piece.fill(0, 0, piece.width, piece.height, fill)
            if columns(self.names[token]) <= piece.width:
                piece.centre(piece.width // 2, (piece.height - 1) // 2, self.names[token])
            if token == self.token:  # rounding must not leave it pointing at a neighbour
                pointer = min(max(pointer, start), end - 1)
        words = f'a random {self.luck:.2f} picks "{self.names[self.token]}"'
        fits = pointer + 2 + columns(words) <= canvas.width
        x = pointer + 2 if fits else max(pointer - 1 - columns(words), 0)
        canvas.put(x, canvas.height - 1, words, Ink.HERE)
        canvas.put(pointer, canvas.height - 1, "▲", Ink.HERE)

    def describe(self, shows: Shows) -> list[str]:
        lines = [f'It has written "{self.written.so_far}".']
        if shows("scores"):
            best = (
                f'"{self.names[n]}" {_score(self.scores[n])}' for n in likeliest(self.scores, 5)
            )
            lines.append(f"The highest scores for the next token are {', '.join(best)}.")
        if shows("odds"):
            odds = in_words(self.names, self.odds, 5)
            heat = self.model.temperature
            opening = "The" if heat == 1 else f"At temperature {number(heat)} the"
            lines.append(f"{opening} odds are {odds}.")
        if shows("draw"):
            end = float(self.odds[: self.token + 1].sum())
            lines.append(
                f'With the odds laid end to end, "{self.names[self.token]}" has '
                f"{max(end - self.odds[self.token], 0):.3f} to {end:.3f}, so a random "
                f"{self.luck:.3f} picks it. Press w to write it."
            )
        return lines


def _score(score: float) -> str:
    return f"{score:.2f}" if abs(score) < 100 else number(score, 1)
