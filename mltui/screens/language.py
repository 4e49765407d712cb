"""The language model: its losses, its odds after a prompt, and its memory along that prompt."""

import numpy as np

from mltui.control.views import Slider
from mltui.machines.language import Language
from mltui.machines.language.working import Panel, inside, names_of_token, shortened
from mltui.machines.texts.writer import Draw
from mltui.maths.memories import MEMORIES, NAMES
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import fills, memories
from mltui.screens.widgets.axis import PERCENT, Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import draw_heat_key, draw_heat_map
from mltui.screens.widgets.plot import Plot
from mltui.text import clip, columns, number

SPAN = 200  # steps on a new plot
TALL = 28  # with this many rows, the first two views share the screen
MARGIN = 16  # for the names of the rows under a prompt
DRAW_COLUMNS, BAND = 9, 8  # columns and rows for each token that is written out with its odds
INVITATION = 28  # columns at the bottom left, before any key
MOST_LINES = 8  # of a description


class LanguageScreen(MachineScreen[Language]):
    views = ("learning", "inside_the_memory", "samples", "each_draw", "accuracy_and_loss")
    layers = {"learning": ("loss", "odds"), "samples": ("odds", "writing")}

    def usual_sliders(self) -> list[Slider]:
        return [Slider("eta", 0.0001, 1), Slider("memory")]

    def sliders_samples(self) -> list[Slider]:
        if self.algorithm.gap is not None:
            return self.usual_sliders()
        return [Slider("temperature", 0.1, 3, meaning="high is daring")]

    sliders_each_draw = sliders_samples

    def draw_learning(self, canvas: Canvas) -> None:
        if tall := canvas.height >= TALL:
            rows = canvas.height * 11 // 20
            self.draw_inside_the_memory(canvas.part(0, rows + 1))
            canvas = canvas.part(0, 0, height=rows)
        left, right = canvas.halves(0.6)
        race = self.algorithm.race
        if self.shows("loss") and race:
            self._draw_accuracy(left)
        elif self.shows("loss"):
            self._draw_losses(left)
        if self.shows("odds") and race:
            self._draw_standings(right)
        elif self.shows("odds"):
            self._draw_odds(right if self.shows("loss") else canvas, invite=not tall)

    def describe_learning(self) -> list[str]:
        language = self.algorithm
        lines = self.describe_accuracy_and_loss() if self.shows("loss") else []
        if self.shows("odds") and not language.race:
            best = language.asked(self.machine.state)[:5]
            odds = ", ".join(f"{_name(token)} {share:.0%}" for token, share in best)
            lines.append(f'After "{shortened(language.question, 44)}" its odds are: {odds}.')
        return lines

    def draw_accuracy_and_loss(self, canvas: Canvas) -> None:
        left, right = canvas.halves(0.5)
        self._draw_accuracy(left)
        self._draw_losses(right)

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
        name = f"{self.loss_title(f'loss {loss:.2f}')}, held out {held_out:.2f}"
        self.draw_history(canvas, "loss", name, span=SPAN, beside=[("held_out_loss", "held out")])

    def _draw_accuracy(self, canvas: Canvas) -> None:
        name = "accuracy, held out"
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

    def _draw_odds(self, canvas: Canvas, invite: bool) -> None:
        """The likeliest tokens, in the alphabet's order so that their bars do not change places."""
        odds = self.algorithm.asked(self.machine.state)
        question = shortened(self.algorithm.question, canvas.width - 14)
        x = canvas.line(0, 0, f'next after "{question}"') - 1
        letters = list(enumerate(self.algorithm.question))[-len(question) :]
        for place, letter in reversed(letters):
            x -= columns(letter)
            canvas.part(x, 0, columns(letter), 1).tag(about=names_of_token(self.algorithm, place))
        room = min(canvas.height - (3 if invite else 1), 16)
        best = sorted(odds[:room])
        tall = max(min(room // max(len(best), 1), 3), 1)
        for n, (token, share) in enumerate(best):
            y = 1 + n * tall
            canvas.put(0, y, _name(token), Ink.HERE if token == odds[0][0] else Ink.STRONG)
            canvas.put(6, y, f"{share:4.0%}")
            memories.bar(canvas, 11, y, share)
        if invite:
            self._draw_invitation(canvas)

    def _draw_invitation(self, canvas: Canvas) -> None:
        y = canvas.height - 1
        if self.algorithm.skipped:
            canvas.line(0, y, self.algorithm.skipped, Ink.STEP)
        else:
            canvas.line(canvas.put(0, y, "t", Ink.STRONG) + 1, y, "type your own prompt")

    def draw_inside_the_memory(self, canvas: Canvas) -> None:
        """The prompt, and under each token the numbers that the memory has there."""
        language = self.algorithm
        panels = inside(language, self.machine.state, canvas.height - 3)
        fit = (canvas.width - MARGIN) // max(map(columns, language.question))
        tokens = list(language.question[-fit:].replace(" ", "_"))
        about = [names_of_token(language, n) for n in range(len(language.question))[-fit:]]
        gated = language.memory == "lstm"
        tall = (canvas.height - 2) // 2 if gated else canvas.height - 1
        for n, (heading, rows) in enumerate(panels):
            canvas.line(0, n * tall, f"{NAMES[language.memory].capitalize()}: {heading}")
            draw_heat_map(
                canvas.part(0, n * tall + 1, height=tall - 1),
                np.array([shares[-fit:] for _, shares in rows], dtype=float),
                [name for name, _ in rows],
                tokens,
                cursor=(0, len(tokens) - 1) if gated else None,
                most=1,
                numbers=language.memory == "attention",
                about_columns=about,
            )
        if gated:
            canvas.line(0, canvas.height - 2, _one_example(panels, tokens[-1]), Ink.HERE)
        self._draw_invitation(canvas)
        if language.skipped:
            return
        foot = canvas.part(INVITATION, canvas.height - 1)
        foot = foot.part(foot.put(0, 0, "_ is a space" if "_" in tokens else "", Ink.FAINT) + 2, 0)
        signed = language.memory in ("none", "rnn")
        draw_heat_key(foot, "-1" if signed else "0", "1", signed)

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
            canvas.line(0, 0, f'Its odds after "{prompt}", end to end. A random point picks one.')
            self._draw_wheel(canvas.part(0, 1, height=1), draw)
            canvas = canvas.part(0, 3)
        if self.shows("writing"):
            canvas.line(0, 0, heading)
            typed = shortened(language.typed, canvas.width // 2)
            count = min(max((canvas.height - 1) // 2, 1), 14)
            for n, sample in enumerate(
                language.samples(state, count, canvas.width - columns(typed))
            ):
                canvas.put(canvas.put(0, 1 + 2 * n, typed, Ink.HERE), 1 + 2 * n, sample)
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
        language = self.algorithm
        if language.temperature == 1:
            return ""
        token, own = language.asked(self.machine.state)[0]
        now = np.nan_to_num(draw.odds).max()
        return f', which takes "{token}" from {own:.0%} to {now:.0%}'

    def _draw_wheel(self, canvas: Canvas, draw: Draw) -> None:
        """Each token takes a stretch of the row as long as its odds."""
        ends = np.rint(np.nan_to_num(draw.odds).cumsum() * canvas.width).astype(int).tolist()
        stretches = [
            each
            for each in zip(range(len(ends)), [0, *ends], ends, strict=False)
            if each[2] > each[1]
        ]
        for n, (token, start, end) in enumerate(stretches):
            canvas.fill(start, 0, end - start, 1, fills.BLUE[n % 2 * 2])
            name = self.algorithm.task.name(token).replace(" ", "_")
            words = f"{name} {draw.odds[token]:.0%}" if end - start > 7 else name
            canvas.part(start, 0, end - start).centre((end - start) // 2, 0, words, Ink.STRONG)

    def _draw_quiz(self, canvas: Canvas) -> None:
        canvas.line(0, 0, "Fresh sequences. The model must name the first letter of each.")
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
            self._draw_odds(canvas, invite=True)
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
                column.fill(0, y, column.width, 1, fills.amount(share))
                column.put(1, y, f"{name} {share:4.0%}")
                if token == draw.token:
                    column.put(0, y, "►", Ink.HERE)
                    column.put(1, 0, name, Ink.HERE)
        self._draw_invitation(canvas)
        if not self.algorithm.skipped:
            key = "► was drawn, from these odds   _ is a space"
            canvas.part(INVITATION, canvas.height - 1).right(0, key, Ink.FAINT)

    def describe_each_draw(self) -> list[str]:
        lines = []
        for draw in self._draws(1 if self.algorithm.gap is not None else MOST_LINES):
            odds = ", ".join(f"{name} {share:.0%}" for _, name, share in self._likeliest(draw, 4))
            drawn = _name(self.algorithm.task.name(draw.token))
            lines.append(f"From odds of {odds}, it draws {drawn}.")
        return lines


def _one_example(gates: list[Panel], token: str) -> str:
    """The two cells under the cursor, in words. One decimal place seldom has to be sent again."""
    (name, keeps), (_, lets_in) = (rows[0] for _, rows in gates)
    unit = name.partition(",")[0]
    return (
        f'At the last "{token}", {unit} keeps {keeps[-1]:.1f} of its past '
        f"and lets in {lets_in[-1]:.1f} of the new."
    )


def _name(token: str) -> str:
    return "space" if token == " " else token
