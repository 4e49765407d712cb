"""The language model: its losses, its odds after a prompt, and its memory along that prompt."""

import numpy as np

from mltui.control.views import Slider
from mltui.machines.language import Language
from mltui.machines.language.working import Shares, full_name, inside, names_of_token, shortened
from mltui.machines.texts.writer import Draw
from mltui.maths.memories import MEMORIES, NAMES
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import memories
from mltui.screens.widgets.axis import PERCENT, Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import FITS_A_NUMBER, draw_heat_key, draw_heat_map
from mltui.screens.widgets.plot import Plot
from mltui.text import Charset, clip, columns, fullest, number

SPAN = 50  # steps on a new plot
MARGIN = 16  # for the names of the rows under a prompt
DRAW_COLUMNS, BAND = 9, 8  # columns and rows for each token that is written out with its odds
INVITATION = 30  # columns at the bottom left, before any key
KEY_ENDS = 78  # the furthest column for a key to colours
GUTTER = 2  # more columns between two pictures
ONWARD = "..."  # after a sample, which could go on for ever
MOST_LINES = 8  # of a description
MEAN = 11  # columns for a row's mean, where its cells are too narrow for numbers
HOW_TO_READ = {
    "none": "It predicts from one column. The same letter always gives the same column.",
    "rnn": "It predicts from one column, made from that letter and the column before.",
    "lstm": "A unit that keeps about 1 has a long memory. One that lets in 0 is shut.",
    "attention": "Each row shares out 1. The more weight a letter gets, the more it counts.",
}


class LanguageScreen(MachineScreen[Language]):
    views = ("learning", "inside_the_memory", "samples", "each_draw", "accuracy_and_loss")
    layers = {"learning": ("loss", "odds"), "samples": ("odds", "writing")}

    def usual_sliders(self) -> list[Slider]:
        return [Slider("eta", 0.0001, 1), Slider("memory")]

    def sliders_samples(self) -> list[Slider]:
        if self.algorithm.gap is not None:
            return self.usual_sliders()
        return [Slider("temperature", 0.1, 3, meaning="higher is more daring")]

    sliders_each_draw = sliders_samples

    def draw_learning(self, canvas: Canvas) -> None:
        left, right = canvas.halves(0.58)
        right = right.part(GUTTER, 0)
        race = self.algorithm.race
        if self.shows("loss") and race:
            self._draw_accuracy(left)
        elif self.shows("loss"):
            self._draw_losses(left)
        if self.shows("odds") and race:
            self._draw_standings(right)
        elif self.shows("odds"):
            self._draw_odds(right if self.shows("loss") else canvas)

    def describe_learning(self) -> list[str]:
        language = self.algorithm
        lines = self.describe_accuracy_and_loss() if self.shows("loss") else []
        if self.shows("odds") and not language.race:
            best = language.asked(self.machine.state)[:5]
            odds = ", ".join(f"{_name(token)} {share:.0%}" for token, share in best)
            lines.append(f'After "{shortened(language.question, 44)}" its odds are: {odds}.')
        return lines

    def draw_accuracy_and_loss(self, canvas: Canvas) -> None:
        if self.algorithm.race:
            x = 0
            for kind in MEMORIES:
                x = memories.label(canvas.part(x, 0), canvas.height - 1, kind) + x + 3
            canvas = canvas.part(0, 0, height=canvas.height - 1)
        left, right = canvas.halves(0.5)
        self._draw_accuracy(left.part(0, 0, left.width - GUTTER))
        self._draw_losses(right.part(GUTTER, 0))

    def describe_accuracy_and_loss(self) -> list[str]:
        language, state = self.algorithm, self.machine.state
        lines = self.describe_history("loss", self.loss_title("the loss"))
        for kind in language.kinds:
            loss, accuracy = language.marks(state, kind)
            name = f"{NAMES[kind]}, held out" if language.kinds[1:] else "Held out"
            lines.append(f"{name}: a loss of {number(loss, 3)}, {accuracy:.0%} right.")
        return lines

    def _draw_losses(self, canvas: Canvas) -> None:
        state, kind = self.machine.state, self.algorithm.memory
        loss = self.curve_of(self.machine, "loss")[1][-1]
        held_out, _ = self.algorithm.marks(state, kind)
        name = self.loss_title(f"loss {loss:.2f}")
        if self.algorithm.race:
            name = f"{NAMES[kind]}: {name}, held out {held_out:.2f}"
        else:
            name += f", held out (unseen) {held_out:.2f}"
        self.draw_history(canvas, "loss", name, span=SPAN, beside=[("held_out_loss", "held out")])

    def _draw_accuracy(self, canvas: Canvas) -> None:
        name = "accuracy, held out (unseen)"
        if not self.algorithm.race:
            self.draw_history(canvas, "accuracy", name, span=SPAN, held_out=True)
            return
        steps = Axis(0, SPAN).holding([self.machine.index])
        plot = Plot(canvas, steps, PERCENT, "step", name, compact=True)
        memories.race(plot, {kind: self.machine.curve(f"accuracy_{kind}") for kind in MEMORIES})

    def _draw_standings(self, canvas: Canvas) -> None:
        canvas.put(0, 0, "accuracy now")
        tall = min(max((canvas.height - 2) // 4, 1), 3)
        for n, kind in enumerate(MEMORIES):
            _, accuracy = self.algorithm.marks(self.machine.state, kind)
            memories.label(canvas, 2 + n * tall, kind)
            canvas.put(12, 2 + n * tall, f"{accuracy:4.0%}")
            memories.bar(canvas, 17, 2 + n * tall, accuracy, memories.INKS[kind])

    def _draw_odds(self, canvas: Canvas) -> None:
        """The likeliest tokens, in the alphabet's order so that their bars do not change places."""
        odds = self.algorithm.asked(self.machine.state)
        asked = "next after" if self.algorithm.gap is None else "first letter of"
        question = shortened(self.algorithm.question, canvas.width - len(asked) - 4)
        x = canvas.line(0, 0, f'{asked} "{question}"') - 1
        letters = list(enumerate(self.algorithm.question))[-len(question) :]
        for place, letter in reversed(letters):
            x -= columns(letter)
            canvas.part(x, 0, columns(letter), 1).tag(about=names_of_token(self.algorithm, place))
        room = min(canvas.height - 3, 26)
        best = sorted(odds[:room])
        tall = max(min(room // max(len(best), 1), 3), 1)
        for n, (token, share) in enumerate(best):
            y = 1 + n * tall
            canvas.put(0, y, _name(token), Ink.STRONG)
            canvas.put(6, y, f"{_percent(share):>4}")
            memories.bar(canvas, 11, y, share)
        self._draw_invitation(canvas)

    def _draw_invitation(self, canvas: Canvas) -> None:
        y = canvas.height - 1
        if self.algorithm.skipped:
            canvas.line(0, y, self.algorithm.skipped, Ink.STEP)
        else:
            x = canvas.put(canvas.put(0, y, "Press ", Ink.FAINT), y, "t", Ink.STRONG)
            canvas.line(x, y, " for your own prompt.", Ink.FAINT)

    def draw_inside_the_memory(self, canvas: Canvas) -> None:
        """The prompt, and under each token the numbers that the memory has there."""
        language = self.algorithm
        panels = inside(language, self.machine.state, canvas.height - 4)
        has_numbers = canvas.width - MARGIN >= FITS_A_NUMBER * len(language.question)
        y, tall = 0, (canvas.height - 1) // len(panels) - 2
        for n, (heading, rows) in enumerate(panels):
            opening = "and" if n else f"{full_name(language.memory).capitalize()}:"
            canvas.line(0, y, f"{opening} {heading}")
            y += self._draw_heat(canvas.part(0, y + 1, height=tall), rows, has_numbers) + 2
        canvas.line(0, y - 1, HOW_TO_READ[language.memory], Ink.FAINT)
        # The key stays near the map, however large the window is.
        canvas = canvas.part(0, 0, min(canvas.width, KEY_ENDS), min(canvas.height, y + 2))
        self._draw_invitation(canvas)
        if language.skipped:
            return
        foot = canvas.part(INVITATION, canvas.height - 1)
        if " " in language.question and not has_numbers:
            foot = foot.part(foot.put(0, 0, "_ is a space", Ink.FAINT) + 2, 0)
        if not (has_numbers and Charset.shades):  # there a number takes the place of its fill
            signed = language.memory in ("none", "rnn")
            draw_heat_key(foot, "-1" if signed else "0", "1", signed)

    def _draw_heat(self, canvas: Canvas, rows: list[tuple[str, Shares]], has_numbers: bool) -> int:
        """A heat map with a column for each token that fits. Returns how many rows it took."""
        language = self.algorithm
        has_means = language.memory == "lstm" and not has_numbers
        width = canvas.width - (MEAN if has_means else 0)
        fit = max((width - MARGIN) // max(map(columns, language.question)), 1)
        tokens = language.question[-fit:]
        values = np.array([shares[-fit:] for _, shares in rows], dtype=float)
        places = 2 if language.memory == "attention" else 1  # one place seldom has to be sent again
        about = [names_of_token(language, n) for n in range(len(language.question))[-fit:]]
        cells = draw_heat_map(
            canvas.part(0, 0, width),
            values.round(places) if has_numbers else values,  # equal numbers get equal fills
            [name for name, _ in rows],
            [_name(token) if has_numbers else token.replace(" ", "_") for token in tokens],
            most=1,
            numbers=has_numbers,
            places=places,
            about_columns=about,
        )
        left, top = canvas.corner
        for (row, column), cell in cells.items():
            if has_means and column == len(tokens) - 1:
                x, y = cell.corner[0] - left + cell.width + 1, cell.corner[1] - top
                canvas.put(x, y, f"mean {values[row].mean():.2f}")
        return max((cell.corner[1] + cell.height - top for cell in cells.values()), default=0)

    def describe_inside_the_memory(self) -> list[str]:
        language = self.algorithm
        lines = []
        for heading, rows in inside(language, self.machine.state, MOST_LINES):
            lines.append(f'Along "{language.question[-12:]}", {heading}:')
            for name, shares in rows:
                known = (f"{share:z.2f}" for share in shares[-12:] if share is not None)
                lines.append(f"{name}: {' '.join(known)}")
        return lines

    def draw_samples(self, canvas: Canvas) -> None:
        language, state = self.algorithm, self.machine.state
        if language.gap is not None:
            self._draw_quiz(canvas)
            return
        heading = "What it writes"
        if self.shows("odds"):
            prompt = language.question[-20:]
            draw = language.draws(state, 1, 1)[0][0]
            heading += f", at temperature {language.temperature:g}{self._change_in_odds(draw)}"
            canvas.line(0, 0, f'Its odds for the letter after "{prompt}", laid end to end')
            self._draw_wheel(canvas.part(0, 1, height=2), draw)
            canvas = canvas.part(0, 4)
        if self.shows("writing"):
            canvas.line(0, 0, heading)
            typed = shortened(language.typed, canvas.width // 2)
            count = min(max((canvas.height - 1) // 2, 1), 14)
            length = max(canvas.width - columns(typed + ONWARD), 0)
            for n, sample in enumerate(language.samples(state, count, length)):
                y = 1 + 2 * n
                canvas.put(canvas.put(0, y, typed, Ink.HERE), y, sample)
                canvas.right(y, ONWARD, Ink.FAINT)
        if self.shows("odds") or language.skipped:
            self._draw_invitation(canvas)

    def describe_samples(self) -> list[str]:
        language, state = self.algorithm, self.machine.state
        if language.gap is not None:
            return [
                f"{shortened(seen, 50)} → {guess}, {'right' if guess == seen[0] else 'wrong'}"
                for seen, guess in language.quiz(state)[:MOST_LINES]
            ]
        lines = self.describe_each_draw()[:1] if self.shows("odds") else []
        if self.shows("writing"):
            typed = shortened(language.typed, 36)
            lines += [typed + sample for sample in language.samples(state, 4, 76 - columns(typed))]
        return [*lines, language.skipped] if language.skipped else lines

    def _change_in_odds(self, draw: Draw) -> str:
        """What the temperature does to the model's own odds, which the first view gives."""
        token, own = self.algorithm.asked(self.machine.state)[0]
        before, now = _percent(own), _percent(np.nan_to_num(draw.odds).max())
        return "" if before == now else f', which takes "{_name(token)}" from {before} to {now}'

    def _draw_wheel(self, canvas: Canvas, draw: Draw) -> None:
        """Each token takes a stretch as long as its odds, and the luck points at one of them."""
        odds = np.nan_to_num(draw.odds)
        ends = np.rint(odds.cumsum() * (canvas.width - 1)).astype(int).tolist()
        starts = [0, *ends[:-1]]
        for token, (start, end) in enumerate(zip(starts, ends, strict=True)):
            name = _name(self.algorithm.task.name(token))
            room = end - start - 1
            wordings = f" {name} {odds[token]:.0%} ", name, name.replace("space", "_")
            words = fullest(room, *wordings, "")
            spare = room - columns(words)
            words = " " * (spare // 2) + words + " " * (spare - spare // 2)
            canvas.put(start + 1, 0, words, Ink.LIT if token == draw.token else Ink.PLAIN)
            canvas.stamp([(start, 0, "│"), (end, 0, "│")], Ink.PLAIN)
        # Rounding must not leave it pointing at a neighbour.
        x = round(draw.luck * (canvas.width - 1))
        x = min(max(x, starts[draw.token] + 1), max(ends[draw.token] - 1, starts[draw.token]))
        name = _name(self.algorithm.task.name(draw.token))
        if ends[draw.token] - starts[draw.token] <= 1:  # too thin to have been named
            canvas.put(x, 0, name.replace("space", "_"), Ink.LIT)
        words = f'a random point picks "{name}" for the first line'
        fits = x + 2 + columns(words) <= canvas.width
        canvas.put(x + 2 if fits else max(x - 1 - columns(words), 0), 1, words, Ink.HERE)
        canvas.put(x, 1, "▲", Ink.HERE)

    def _draw_quiz(self, canvas: Canvas) -> None:
        total = len(self.algorithm.task.held_out.tokens)
        canvas.line(
            0, 0, f"Some of {total} fresh sequences. It must name the first letter of each."
        )
        for y, (seen, guess) in enumerate(
            self.algorithm.quiz(self.machine.state)[: canvas.height - 2], 1
        ):
            x = canvas.put(
                canvas.put(0, y, seen[0], Ink.HERE),
                y,
                shortened(seen, canvas.width - 14)[1:] + " → ",
                Ink.FAINT,
            )
            right = guess == seen[0]
            canvas.put(
                x,
                y,
                f"{guess}  {'right' if right else 'wrong'}",
                Ink.GOAL if right else Ink.TROUBLE,
            )

    def _draws(self, length: int) -> list[Draw]:
        language = self.algorithm
        return language.draws(self.machine.state, 1, length)[0]

    def _likeliest(self, draw: Draw, count: int) -> list[tuple[int, str, float]]:
        """The best few tokens, and the one drawn if it is not among them."""
        tokens = np.argsort(-draw.odds, kind="stable")[:count].tolist()
        if draw.token not in tokens:
            tokens[-1] = int(draw.token)
        names = [self.algorithm.task.name(token).replace(" ", "_") for token in tokens]
        return list(zip(tokens, names, np.nan_to_num(draw.odds[tokens]).tolist(), strict=True))

    def draw_each_draw(self, canvas: Canvas) -> None:
        """A column for each token written: the one that was drawn, above its rivals."""
        if self.algorithm.gap is not None:
            self._draw_odds(canvas)
            return
        prompt = clip(self.algorithm.question[-20:], 20)
        odds = f"its odds at temperature {self.algorithm.temperature:g}"
        canvas.line(0, 0, f'It writes on from "{prompt}", by {odds}.')
        across, bands = canvas.width // DRAW_COLUMNS, max((canvas.height - 3) // BAND, 1)
        pitch = (canvas.height - 2) // bands
        rows = max(min(pitch - 3, 5), 2)
        for n, draw in enumerate(self._draws(across * bands)):
            x, top = n % across * DRAW_COLUMNS, 2 + n // across * pitch
            column = canvas.part(x, top, DRAW_COLUMNS - 1)
            for y, (token, name, share) in enumerate(self._likeliest(draw, rows), 1):
                ink = Ink.HERE if token == draw.token else Ink.PLAIN
                column.put(2, y, f"{name}{_percent(share):>4}", ink)
                if token == draw.token:
                    column.put(0, y, "►", ink)
                    written = _name(self.algorithm.task.name(token))
                    column.put(0, 0, written.center(column.width - 1), Ink.LIT)
        self._draw_invitation(canvas)
        if not self.algorithm.skipped:
            key = '(► was drawn, and "_" is a space)'
            canvas.line(INVITATION + 2 * GUTTER, canvas.height - 1, key, Ink.FAINT)

    def describe_each_draw(self) -> list[str]:
        lines = []
        for draw in self._draws(1 if self.algorithm.gap is not None else MOST_LINES):
            odds = ", ".join(
                f"{name} {_percent(share)}" for _, name, share in self._likeliest(draw, 4)
            )
            drawn = _name(self.algorithm.task.name(draw.token))
            lines.append(f"From odds of {odds}, it draws {drawn}.")
        return lines


def _percent(share: float) -> str:
    """Even the least likely token can be drawn, so none is said to have no chance."""
    return f"{share:.0%}" if share > 0.005 else "<1%"


def _name(token: str) -> str:
    return "space" if token == " " else token
