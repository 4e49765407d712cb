"""Four memories side by side: the sentence as each of them holds it, and the first word's fate."""

from itertools import product

import numpy as np

from mltui.control.views import Slider
from mltui.machines.memory import Memory, fine_percent
from mltui.maths.memories import MEMORIES, NAMES
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import fills, memories
from mltui.screens.widgets.axis import PERCENT, Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import draw_heat_key, draw_heat_map
from mltui.screens.widgets.lit_words import LONGEST, STRONG, WEAK, draw_word, places_of
from mltui.screens.widgets.plot import USUAL_MARGIN, Plot
from mltui.text import clip, columns, listing, number, vector

TABLE, NAME = 40, 13  # columns
TALL = 26  # with this many rows, a second picture goes under the first
GONE = 0.05  # a word with less than this left is shown as dots
MOST_DECADES = 6  # on the log scale
SHORT = 30  # a sentence with fewer words is repeated at its end, to show where the curves lead
WAYS = {
    "none": "holds only the latest word",
    "rnn": "writes each word over the ones before",
    "lstm": "choose what to keep, and what to let in",
    "attention": "stores every word, and picks out a few",
}
KEYS = "lit: strong   unlit: weak   dots: gone", "unlit: weak   dots: gone"
GATES = {"keep": "keep", "let_in": "let in", "weight": "weight"}
GATE_NAMES = {  # what asking why calls each
    "keep": "keep{word}[1,1]",
    "let in": "let_in{word}[1,1]",
    "weight": "shares[1,{done},{word}]",
}
GATES_HEADING = "At each word: what the gates keep and let in, and attention's weight on it"


class LogPercent(Axis):
    """A share on a log scale, which ends at 100%."""

    def on_rows(self, rows: int) -> tuple[Axis, float]:  # type: ignore[override]
        return self, 1 if rows > -2 * self.low else 2

    def _label(self, place: float, digits: int) -> str:
        return fine_percent(10**place)


class MemoryScreen(MachineScreen[Memory]):
    views = ("words_fading", "what_is_kept", "gates_and_weights", "on_a_log_scale")
    layers = {
        "words_fading": tuple(MEMORIES),
        "what_is_kept": (*MEMORIES, "vectors", "curves"),
        "gates_and_weights": tuple(GATES),
        "on_a_log_scale": (*MEMORIES, "vectors", "curves"),
    }
    code_parts = {
        "latest": "none", "W": "running", "keep_bias": "gates", "query": "attend", "gap": "all four"
    }  # fmt: skip

    def usual_sliders(self) -> list[Slider]:
        return [Slider("keep", 0.5, 1, meaning="at a plain word")]

    @property
    def _kinds(self) -> list[str]:
        return list(filter(self.shows, MEMORIES))

    @property
    def _first(self) -> str:
        return f'"{clip(self.algorithm.words[0], 12)}"'

    def draw_words_fading(self, canvas: Canvas) -> None:
        """The words so far, once for each memory, as bright as that memory still holds them."""
        memory, kinds = self.algorithm, self._kinds
        if not self.machine.index:
            self._draw_introduction(canvas)
            _draw_key(canvas)
            return
        places = places_of(memory.words, canvas.width)
        long = [kind for kind in kinds if kind != "none"]  # that one needs no lines of its own
        lines = min(max((canvas.height - len(kinds)) // max(len(long), 1), 1), places[-1][1] + 1)
        needed = len(kinds) + lines * len(long)
        gap = 1 if needed + len(kinds) <= canvas.height else 0
        y = 0
        for kind in kinds:
            self._draw_heading(canvas.part(0, y, height=1), kind)
            if kind != "none":
                self._draw_held(canvas.part(0, y + 1, height=lines), kind, places)
            y += 1 + gap + (lines if kind != "none" else 0)
        if canvas.height - y > 10:
            memories.name_curves(self._draw_curves(canvas.part(0, y + 1), log=False), kinds)
            canvas = canvas.part(0, 0, height=y)
        _draw_key(canvas)

    def _draw_introduction(self, canvas: Canvas) -> None:
        kinds = self._kinds
        room = max(canvas.height - len(kinds) - 1, 1)
        y = (
            min(canvas.part(0, 0, height=room).paragraph(0, " ".join(self.algorithm.words)), room)
            + 1
        )
        pitch = 2 if y + 2 * len(kinds) <= canvas.height + 1 else 1
        for n, kind in enumerate(kinds):
            memories.label(canvas, y + n * pitch, kind)
            canvas.line(NAME, y + n * pitch, WAYS[kind], Ink.FAINT)

    def _draw_heading(self, canvas: Canvas, kind: str) -> None:
        memory, done = self.algorithm, self.machine.index
        x = canvas.width - columns(self._first) - 13
        way = WAYS[kind] + (":" if kind == "none" else "")
        way = way if NAME + len(way) < x - 2 else ""
        end = NAME + len(way) + 1 if kind == "none" else x - 2
        canvas.fill(0, 0, end, 1, fills.NOTHING)  # what changes costs fewer bytes on no fill
        canvas.put(0, 0, f"{memories.LETTERS[kind]} {NAMES[kind]}", Ink.STRONG)
        canvas.put(NAME, 0, way, Ink.FAINT)
        if kind == "none":
            canvas.part(0, 0, x - 2).line(end + 1, 0, memory.words[done - 1])
        verb = "gives" if kind == "attention" else "keeps"
        canvas.put(x - 2, 0, f" {verb} {self._first} ", Ink.FAINT)
        canvas.right(0, fine_percent(memory.kept[kind][done - 1]))

    def _draw_held(self, canvas: Canvas, kind: str, places: list[tuple[int, int]]) -> None:
        """The first word stays in view. If lines must be left out, they are those just after it."""
        memory, done = self.algorithm, self.machine.index
        skipped = max(places[done - 1][1] + 1 - canvas.height, 0)
        shares = memory.fading[kind][done - 1, :done].tolist()
        if kind == "rnn":  # all its words fade at every step, and each change of fill costs bytes
            shares = [1 if s >= STRONG else 0.25 if s >= WEAK else s for s in shares]
        if skipped and canvas.height == 1:
            inset = columns(clip(memory.words[0], LONGEST)) + 3
            later = places_of(memory.words[1:], canvas.width - inset)
            places = [(0, 0), *((x + inset, y - later[done - 2][1]) for x, y in later)]
            canvas.put(inset - 2, 0, "…", Ink.FAINT)
        else:
            lines = {0: 0} | {skipped + n: n for n in range(1, canvas.height)}
            places = [(x, lines.get(y, -1)) for x, y in places]
        for n, (word, share, (x, y)) in enumerate(
            zip(memory.words, shares, places, strict=False), 1
        ):
            gone = share < GONE and kind != "attention"  # attention still has the word itself
            draw_word(canvas, x, y, "." * columns(word) if gone else word, share)
            if x >= 0 and y >= 0:
                about = rf"(x|latest|h|c|blend)\[\d,{n},|(keep|let_in|new){n}\["
                canvas.part(x, y, columns(clip(word, LONGEST)), 1).tag(about=about)

    def describe_words_fading(self) -> list[str]:
        memory, done = self.algorithm, self.machine.index
        if not done:
            return [" ".join(memory.words), *(f"{NAMES[k]}: {WAYS[k]}" for k in self._kinds)]
        lines = []
        for kind in self._kinds:
            shares = zip(memory.words, memory.fading[kind][done - 1, :done].tolist(), strict=False)
            held = [
                f"{clip(word, LONGEST)} {fine_percent(min(s, 1))}"
                for word, s in shares
                if s >= WEAK
            ]
            kept = f"Of {self._first} it has {fine_percent(memory.kept[kind][done - 1])}."
            lines.append(f"{NAMES[kind]}: {listing(held, 8) or 'no word stands out'}. {kept}")
        return lines

    def draw_what_is_kept(self, canvas: Canvas, log: bool = False) -> None:
        if canvas.height >= TALL:
            self._draw_gates(canvas.part(0, canvas.height - 5))
            canvas = canvas.part(0, 0, height=canvas.height - 6)
        self._draw_words(canvas)
        split = TABLE if self.shows("vectors") else 0
        if split:
            self._draw_table(canvas.part(0, 1, split - 1))
        if self.shows("curves"):
            plot = self._draw_curves(canvas.part(split + 1 if split else 0, 1), log)
            memories.name_curves(plot, [] if split else self._kinds)

    def describe_what_is_kept(self) -> list[str]:
        memory, done = self.algorithm, self.machine.index
        if not done:
            return ["No word has been read, so each memory is empty."]
        return [
            f"{NAMES[kind]}: holds {vector(memory.held(kind, done), 2)}, which keeps "
            f"{fine_percent(memory.kept[kind][done - 1])} of {self._first}."
            for kind in self._kinds
        ]

    def draw_on_a_log_scale(self, canvas: Canvas) -> None:
        self.draw_what_is_kept(canvas, log=True)

    describe_on_a_log_scale = describe_what_is_kept

    def _draw_words(self, canvas: Canvas) -> None:
        """A line of the sentence, with the word just read picked out."""
        words, done = self.algorithm.words, self.machine.index
        places = places_of(words, canvas.width)
        for n, (word, (x, y)) in enumerate(zip(words, places, strict=True), 1):
            if y == places[max(done - 1, 0)][1]:
                ink = Ink.HERE_CHOSEN if n == done else Ink.FAINT if n > done else Ink.PLAIN
                canvas.put(x, 0, clip(word, LONGEST), ink)

    def _draw_table(self, canvas: Canvas) -> None:
        memory, done = self.algorithm, self.machine.index
        top = 1 if canvas.height > 9 else 0
        if top:
            canvas.put(0, 0, "What each has now, in three numbers:", Ink.FAINT)
        canvas.put(NAME, top, "name?   meaning", Ink.FAINT)
        canvas.right(top, "kept", Ink.FAINT)
        pitch = min(max((canvas.height - top) // 4, 1), 5)
        tall = 3 if pitch > 3 else 1
        for n, kind in enumerate(self._kinds):
            row = canvas.part(0, top + 1 + n * pitch, height=tall)
            memories.label(row, tall // 2, kind)
            held = " ".join(f"{value:z5.2f}" for value in memory.held(kind, done))
            row.put(NAME, tall // 2, held)
            if done:
                row.right(tall // 2, fine_percent(memory.kept[kind][done - 1]), Ink.STRONG)

    def _draw_curves(self, canvas: Canvas, log: bool) -> Plot:
        memory, done = self.algorithm, self.machine.index
        repeats = self.machine.stop and done < SHORT
        upto = memory.x.shape[1] if repeats else done
        name = f"share of {self._first} kept{', log scale' if log else ''}"
        x, y = Axis(0, max(upto, len(memory.words))), self._log_axis(upto) if log else PERCENT
        margin = len(fine_percent(10**-MOST_DECADES)) if log else USUAL_MARGIN
        plot = Plot(canvas, x, y, "words", name, compact=True, margin=margin)
        if repeats:
            plot.upright(done, 1e-6, 1, Ink.FAINT)
            row = plot.area.height - (2 if log else 3)
            plot.area.right(row, f"words repeat after {done}", Ink.FAINT)
        if done:
            steps = range(1, upto + 1)
            curves = {kind: (steps, memory.kept[kind][:upto].tolist()) for kind in self._kinds}
            if gone := [kind for kind in curves if log and curves[kind][1][-1] == 0]:
                letters = " ".join(memories.LETTERS[kind] for kind in gone)
                plot.area.line(1, plot.area.height - 1, f"▼ {letters} is at 0%")
            memories.race(plot, {kind: curves[kind] for kind in curves if kind not in gone})
        return plot

    def _log_axis(self, upto: int) -> Axis:
        """It goes no deeper than the curves have gone, so that the highest of them can part."""
        shares = np.ravel([self.algorithm.kept[kind][:upto] for kind in self._kinds])
        decades = np.ceil(-2 * np.log10(shares[shares > 0].min(initial=0.1))) / 2
        return LogPercent(-min(float(decades), MOST_DECADES), 0, True)

    def _gates(self) -> dict[str, np.ndarray]:
        """Each word's gates and weight, with NaN for the words still to be read."""
        memory, done = self.algorithm, self.machine.index
        unread = np.full(len(memory.words) - done, np.nan)
        rows = zip(GATES, [*memory.gates(done), memory.weights(done)], strict=True)
        return {GATES[gate]: np.r_[row, unread] for gate, row in rows if self.shows(gate)}

    def draw_gates_and_weights(self, canvas: Canvas) -> None:
        """A page of words with their numbers and, if there is room, the whole sentence under it."""
        gates = self._gates()
        below = len(gates) + 2 if canvas.height >= 2 * len(gates) + 4 else 0
        rows = min(canvas.height - below, 3 * len(gates) + 2)
        self._draw_gates(canvas.part(0, 0, height=rows))
        if below and gates:
            x = canvas.line(0, rows + 1, "The whole sentence, a column for each word")
            draw_heat_key(canvas.part(x + 2, rows + 1), "shut, 0", "1, open", signed=False)
            fit = canvas.width - 7
            first = max(self.machine.index - 1, 0) // fit * fit
            matrix = [row[first : first + fit] for row in gates.values()]
            overview = canvas.part(0, rows + 2, height=len(gates))
            draw_heat_map(overview, matrix, list(gates), most=1, numbers=False)
        if canvas.height - rows - below > 8:
            plot = self._draw_curves(canvas.part(0, rows + below + 1), log=False)
            memories.name_curves(plot, self._kinds)

    def _draw_gates(self, canvas: Canvas) -> None:
        """The first word, and then a page that has the latest."""
        words, done, gates = self.algorithm.words, self.machine.index, self._gates()
        if not gates:
            return
        with_weight = "weight" in gates
        canvas.line(0, 0, GATES_HEADING if with_weight else GATES_HEADING.partition(",")[0])
        canvas, room = canvas.part(0, 1), max((canvas.width - 7) // 8 - 1, 1)
        first = 1 + max(min((done - 2) // room * room, len(words) - 1 - room), 0)
        page = [0, *range(first, min(first + room, len(words)))]
        cursor = (-1, page.index(done - 1)) if done else None
        matrix, labels = [row[page] for row in gates.values()], [words[n] for n in page]
        cells = draw_heat_map(
            canvas, matrix, list(gates), labels, cursor=cursor, most=1, stretch=True
        )
        for (row, place), cell in cells.items():
            if (word := page[place] + 1) <= done:
                cell.tag(GATE_NAMES[list(gates)[row]].format(word=word, done=done))
        if first > 1 and (0, 1) in cells:  # words are left out after the first
            gap = canvas.part(cells[0, 1].corner[0] - canvas.corner[0], 0, 1)
            gap.clear()
            gap.put(0, 0, "…", Ink.STRONG)

    def describe_gates_and_weights(self) -> list[str]:
        words, done, gates = self.algorithm.words, self.machine.index, self._gates()
        return [
            f"{clip(words[n], LONGEST)}: "
            + ", ".join(f"{name} {number(row[n], 3)}" for name, row in gates.items())
            for n in range(done)
            if n == 0 or n >= done - 5
        ] or ["No word has been read yet."]


def _draw_key(canvas: Canvas) -> None:
    """The key takes the lowest row that has room at its right, if there is one."""
    for key, y in product(KEYS, reversed(range(canvas.height))):
        corner = canvas.part(max(canvas.width - len(key) - 1, 0), y, height=1)
        if all(text == " " for text, _ in corner.cells()[0]):
            corner.right(0, key, Ink.FAINT)
            return
