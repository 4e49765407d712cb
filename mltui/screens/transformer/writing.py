"""Writing one token: its scores, the odds at this temperature, and the draw among them."""

from itertools import groupby

import numpy as np

from mltui.machines.transformer import Transformer
from mltui.machines.transformer.inside import WrittenToken
from mltui.screens.transformer.odds import Shows, draw_bar, in_words, label, labels, likeliest
from mltui.screens.widgets import fills
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.text import Charset, columns, number

TALL = 20  # with this many rows, there is room for the earlier lines and a deeper strip
SLIVER = 4  # stretches with fewer columns are lumped, since each change of fill costs bytes
SLIGHT = 0.005  # odds that round to 0%
MORE = "+"  # marks a lump that is too short for a word
OTHERS, NAMED, DRAWN = fills.GROUND._replace(shade="."), fills.amount(0.5), fills.amount(1)


class NextToken:
    def __init__(self, model: Transformer, written: WrittenToken) -> None:
        self.model, self.written, self.names = model, written, labels(model.task)
        self.scores, self.odds, self.luck, self.token = written.draw

    def draw(self, canvas: Canvas, shows: Shows) -> None:
        tall = canvas.height >= TALL
        if tall:
            earlier = self.written.earlier[-3:]
            for y, line in enumerate(earlier):
                canvas.line(0, y, self._spelled_out(line), Ink.FAINT)
            canvas = canvas.part(0, max(len(earlier), 1))
        self._draw_text(canvas, drawn=shows("draw"))
        canvas = canvas.part(0, 2 if canvas.height > 9 else 1)
        if shows("draw"):
            rows = 6 if tall else 3
            self._draw_strip(canvas.part(0, canvas.height - rows))
            canvas = canvas.part(0, 0, height=canvas.height - rows - (1 if tall else 0))
        self._draw_table(canvas, shows)

    def _spelled_out(self, line: str) -> str:
        """The same mark opens a line and closes it."""
        return line.replace("¶", label("¶"), 1).replace("¶", "(end)")

    def _draw_text(self, canvas: Canvas, drawn: bool) -> None:
        next_token = self.names[self.token] if drawn else "?"
        invitation = "Press w to write it, W to undo"
        text = self._spelled_out(self.written.so_far) + self.model.task.between
        while columns(text + next_token) > canvas.width:
            text = "…" + text[2:]
        x = canvas.put(canvas.put(0, 0, text, Ink.STRONG), 0, next_token, Ink.HERE_CHOSEN)
        if drawn and x + len(invitation) + 2 <= canvas.width:
            canvas.right(0, invitation, Ink.FAINT)

    def _draw_table(self, canvas: Canvas, shows: Shows) -> None:
        tokens = self._listed(canvas.height - 1, shows)
        has_rest = shows("odds") and len(tokens) > 1 and self._rest(tokens) >= SLIGHT
        if has_rest:
            tokens = self._listed(len(tokens) - 1, shows)
        left = max(*map(columns, self.names), len(f"{len(self.odds)} more")) + 3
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
        if has_rest:
            y, rest = len(tokens) + 1, f"{len(self.odds) - len(tokens)} more"
            canvas.part(0, y, left - 1).line(2, 0, rest, Ink.FAINT)
            draw_bar(canvas.part(left, y), self._rest(tokens), OTHERS)

    def _listed(self, rows: int, shows: Shows) -> list[int]:
        """The likeliest tokens, and the one drawn if it is not among them."""
        tokens = likeliest(self.scores, rows)
        if shows("draw") and self.token not in tokens:
            tokens[-1:] = [self.token]
        return tokens

    def _rest(self, tokens: list[int]) -> float:
        """The odds of all the tokens but these."""
        return float(np.delete(self.odds, tokens).sum())

    def _draw_strip(self, canvas: Canvas) -> None:
        """The odds end to end, with the luck pointing at one."""
        x = canvas.line(0, 0, "All the odds, end to end from 0 to 1", Ink.FAINT)
        stretches = self._stretches(canvas.width)
        if any(token is None for token, _, _ in stretches):
            canvas.line(x, 0, f'. "others" and "{MORE}" are thin ones, joined', Ink.FAINT)
        strip = canvas.part(0, 1, height=canvas.height - 2)
        pointer = min(int(self.luck * strip.width), strip.width - 1)
        for token, start, end in stretches:
            piece = strip.part(start, 0, max(end - start - 1, 1))
            fill = OTHERS if token is None else DRAWN if token == self.token else NAMED
            piece.fill(0, 0, piece.width, piece.height, fill)
            if Charset.shades:  # a gap alone would look like the space round a name
                strip.stamp(((start - 1, y, "│") for y in range(strip.height)), Ink.STRONG)
            lump = "others" if piece.width >= len("others") else MORE
            name = lump if token is None else self.names[token]
            if columns(name) <= piece.width:
                name = f" {name} " if columns(name) + 2 < piece.width else name
                piece.centre(piece.width // 2, (piece.height - 1) // 2, name)
            if token == self.token:  # rounding must not leave it pointing at a neighbour
                pointer = min(max(pointer, start), start + piece.width - 1)
        words = f'a random {self.luck:.2f} picks "{self.names[self.token]}"'
        fits = pointer + 2 + columns(words) <= canvas.width
        x = pointer + 2 if fits else max(pointer - 1 - columns(words), 0)
        canvas.put(x, canvas.height - 1, words, Ink.HERE)
        canvas.put(pointer, canvas.height - 1, "▲", Ink.HERE)

    def _stretches(self, width: int) -> list[tuple[int | None, int, int]]:
        """Each token and its columns. Neighbours too short to name share one, with no token."""
        edges = [0, *np.rint(np.nan_to_num(self.odds).cumsum() * width).astype(int).tolist()]

        def owner(token: int) -> int | None:
            room = edges[token + 1] - edges[token]
            fits = room >= max(columns(self.names[token]) + 1, SLIVER)
            return token if fits or token == self.token else None

        runs = [(token, list(run)) for token, run in groupby(range(len(self.odds)), owner)]
        stretches = [(token, edges[run[0]], edges[run[-1] + 1]) for token, run in runs]
        return [(token, start, end) for token, start, end in stretches if end > start]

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
            if (rest := self._rest(likeliest(self.odds, 5))) >= SLIGHT:
                lines.append(f"That leaves {rest:.0%} for the rest.")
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
