"""Four memories side by side: the sentence as each of them holds it, and the first word's fate."""

import math
from itertools import product

import numpy as np

from mltui.control.views import Slider
from mltui.machines.memory import Memory, fine_percent
from mltui.maths.memories import MEMORIES, NAMES
from mltui.screens.base import MachineScreen
from mltui.screens.widgets import fills, memories
from mltui.screens.widgets.axis import PERCENT, Axis
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.heat_map import draw_heat_map
from mltui.screens.widgets.lit_words import LONGEST, WEAK, places_of
from mltui.screens.widgets.plot import USUAL_MARGIN, Plot, rows_apart
from mltui.text import clip, columns, listing, number, vector

NAME, HEADING, CURVE_LABEL, GATE_CELL = 13, 78, 20, 8  # columns
WIDE = 110  # with this many columns, each curve's label says how that memory works
TABLE_ROWS, GATE_ROWS, PLOT_ROWS = 7, 12, 10
LIT, GONE = 0.25, 0.05  # a word is lit while this much of it is held, and dots below this much
MOST_DECADES = 6  # on the log scale
SHORT = 30  # a sentence with fewer words is repeated at its end, to show where the curves lead
WAYS = {
    "none": "holds only the latest word",
    "rnn": "writes each word over the ones before",
    "lstm": "choose what to keep; let in mainly names",
    "attention": "stores every word, and picks out a few",
}
WITHOUT_NAMES = {
    "lstm": "choose what to keep, and what to let in",
    "attention": "stores every word; no name to pick out",
}
KEY_TITLES = "memory of a word:", "key:"
KEY = {"strong": Ink.LIT, "weak": Ink.PLAIN, "... lost": Ink.PLAIN}
LEADERS = {(False, True): "┌┬", (True, True): "├┼", (True, False): "└┴"}
GATES = {  # each one's label, and what asking why calls it
    "keep": ("keep old", "keep{word}[1,1]"),
    "let_in": ("let in new", "let_in{word}[1,1]"),
    "weight": ("attention", "shares[1,{done},{word}]"),
}
GATES_HEADING = "At each word: how much the gates keep and let in, and attention's weight on it"
TWO_WAYS = 'To remember "{}", gates update one memory. Attention looks back instead.'
AT_A_NAME = "At a name, which has a capital, the gates let more in and keep less."


class LogPercent(Axis):
    """A share on a log scale, which ends at 100%."""

    def on_rows(self, rows: int) -> tuple[Axis, float]:  # type: ignore[override]
        return self, 1 / 3 if rows > 5 * self.span else 1 if rows > 2 * self.span else 2

    def ticks(self, unit: float) -> list[tuple[float, str]]:
        """Thirds of a decade are close to 50%, 20% and 10%, so the ticks are at those."""
        places = np.arange(0, self.low - 1e-6, -unit).tolist()
        shares = [float(f"{10**place:.0e}") for place in places]
        return [(float(self.share(share)), fine_percent(share)) for share in shares]


class MemoryScreen(MachineScreen[Memory]):
    views = ("words_fading", "what_is_kept", "gates_and_weights", "on_a_log_scale")
    layers = {
        "words_fading": tuple(MEMORIES),
        "what_is_kept": (*MEMORIES, "vectors", "curves"),
        "gates_and_weights": tuple(GATES),
        "on_a_log_scale": (*MEMORIES, "vectors", "curves"),
    }

    def usual_sliders(self) -> list[Slider]:
        return [Slider("keep", 0.5, 1, meaning="at a plain word")]

    @property
    def _kinds(self) -> list[str]:
        return list(filter(self.shows, MEMORIES))

    @property
    def _first(self) -> str:
        return f'"{clip(self.algorithm.words[0], 12)}"'

    @property
    def _ways(self) -> dict[str, str]:
        """How each memory works on this sentence. An embedding's first entry marks a name."""
        has_names = self.algorithm.x[0, :, 0].any()
        return WAYS if has_names else WAYS | WITHOUT_NAMES

    def draw_words_fading(self, canvas: Canvas) -> None:
        """The words so far, once for each memory, as bright as that memory still holds them."""
        memory, kinds = self.algorithm, self._kinds
        if not self.machine.index:
            self._draw_introduction(canvas)
            return
        places = places_of(memory.words, canvas.width)
        long = [kind for kind in kinds if kind != "none"]  # that one needs no lines of its own
        lines = min(max((canvas.height - len(kinds)) // max(len(long), 1), 1), places[-1][1] + 1)
        needed = len(kinds) + lines * len(long)
        gap = 1 if needed + len(kinds) <= canvas.height else 0
        y = 0
        for n, kind in enumerate(kinds):
            # With no room for gaps, the second heading still gets one until its words need the row.
            is_spare = places[self.machine.index - 1][1] + 1 < lines
            drop = 1 if n == 1 and kinds[0] == "none" and not gap and is_spare else 0
            self._draw_heading(canvas.part(0, y + drop, HEADING, 1), kind)
            if kind != "none":
                self._draw_held(canvas.part(0, y + drop + 1, height=lines - drop), kind, places)
            y += 1 + gap + (lines if kind != "none" else 0)
        if canvas.height - y > PLOT_ROWS:
            self._draw_curves(canvas.part(0, y + 1))
            canvas = canvas.part(0, 0, height=y)
        _draw_key(canvas.part(0, 0, HEADING))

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
            canvas.line(NAME, y + n * pitch, self._ways[kind], Ink.FAINT)

    def _draw_heading(self, canvas: Canvas, kind: str) -> None:
        memory, done = self.algorithm, self.machine.index
        x = canvas.width - columns(self._first) - 13
        way = self._ways[kind] + (":" if kind == "none" else "")
        way = way if NAME + len(way) < x - 2 else ""
        canvas.fill(0, 0, NAME - 1, 1, fills.NOTHING)
        canvas.put(0, 0, f"{memories.LETTERS[kind]} {NAMES[kind]}", Ink.STRONG)
        end = canvas.put(NAME, 0, way, Ink.FAINT)
        if kind == "none":
            canvas.part(0, 0, x - 2).line(end + 1, 0, memory.words[done - 1], Ink.LIT)
        verb = "picks" if kind == "attention" else "keeps"
        canvas.put(x - 2, 0, f" {verb} {self._first} ", Ink.FAINT)
        canvas.right(0, fine_percent(memory.kept[kind][done - 1]))

    def _draw_held(self, canvas: Canvas, kind: str, places: list[tuple[int, int]]) -> None:
        """The first word stays in view. If lines must be left out, they are those just after it."""
        memory, done = self.algorithm, self.machine.index
        skipped = max(places[done - 1][1] + 1 - canvas.height, 0)
        shares = memory.fading[kind][done - 1, :done].tolist()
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
            word = clip(word, LONGEST)
            ink = Ink.LIT if share >= LIT else Ink.PLAIN
            canvas.put(x, y, "." * columns(word) if gone else word, ink)
            if x >= 0 and y >= 0:
                about = rf"(x|latest|h|c|blend)\[\d,{n},|(keep|let_in|new){n}\["
                canvas.part(x, y, columns(word), 1).tag(about=about)

    def describe_words_fading(self) -> list[str]:
        memory, done = self.algorithm, self.machine.index
        if not done:
            return [" ".join(memory.words), *(f"{NAMES[k]}: {self._ways[k]}" for k in self._kinds)]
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
        """The curves and, if there is room or they are left out, the vectors that give them."""
        self._draw_words(canvas)
        canvas = canvas.part(0, 2 if canvas.height > PLOT_ROWS else 1)
        rows = canvas.height if self.shows("curves") else 0
        if self.shows("vectors") and (not rows or rows > PLOT_ROWS + TABLE_ROWS + 2):
            rows = max(rows - TABLE_ROWS - 2, 0)
            self._draw_table(canvas.part(0, rows + 1 if rows else 0))
        if rows:
            self._draw_curves(canvas.part(0, 0, height=rows), log, ways=canvas.width >= WIDE)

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
        """Each share as it is measured: by how far the first word still moves the memory."""
        memory, done = self.algorithm, self.machine.index
        if not done:
            return
        how = (
            f"How this is measured: each memory is three numbers. Swap {self._first} for its "
            "opposite, and see how far they still move."
        )
        top = canvas.paragraph(0, how) + 1 if canvas.height >= TABLE_ROWS else 0
        canvas.put(NAME, top, f"with {self._first}")
        canvas.put(NAME + 22, top, "with its opposite      gap now / at word 1")
        for y, kind in enumerate(self._kinds, top + 1):
            held, twin = memory.remembered.held[kind]
            now, at_first = (math.dist(held[n], twin[n]) for n in (done - 1, 0))
            x = NAME
            memories.label(canvas, y, kind)
            for each in held, twin:
                entries = " ".join(f"{entry:z5.2f}" for entry in each[done - 1])
                x = canvas.put(x, y, f"[{entries}]") + 3
            x = canvas.put(x, y, f"{number(now, 4):>8} / {at_first:.3f} = ")
            canvas.put(x, y, fine_percent(memory.kept[kind][done - 1]), Ink.STRONG)

    def _draw_curves(self, canvas: Canvas, log: bool = False, ways: bool = False) -> None:
        """With `ways`, each label also says how its memory works, while there is room."""
        memory, done = self.algorithm, self.machine.index
        repeats = self.machine.stop and done < SHORT
        upto = memory.x.shape[1] if repeats else done
        name = f"share of {self._first} kept{', log scale' if log else ''}"
        x, y = Axis(0, max(upto, len(memory.words))), self._log_axis(upto) if log else PERCENT
        margin = len(fine_percent(10**-MOST_DECADES)) if log else USUAL_MARGIN
        frame = canvas.part(0, 0, canvas.width - CURVE_LABEL)
        plot = Plot(frame, x, y, "words read", name, compact=True, margin=margin)
        notes = []
        if repeats:
            plot.upright(done, 1e-6, 1, Ink.FAINT)
            notes.append(f"words repeat after {done}")
        if done:
            kept = {kind: memory.kept[kind][:upto].tolist() for kind in self._kinds}
            if gone := [f'"{NAMES[kind]}"' for kind in kept if log and kept[kind][-1] == 0]:
                notes.append(f"not drawn: {listing(gone, 4)}, at 0%")
                kept = {kind: shares for kind, shares in kept.items() if shares[-1]}
            memories.draw_curves(plot, {kind: (range(1, upto + 1), kept[kind]) for kind in kept})
            left = plot.area.corner[0] - canvas.corner[0] + plot.column_of(upto) + 1
            ends = {kind: shares[-1] for kind, shares in kept.items()}
            beside = canvas.part(left, 1, height=plot.area.height)
            _name_ends(beside, plot.y, ends, self._ways if ways else {})
        if notes:
            canvas.line(columns(name) + 3, 0, f"({'; '.join(notes)})", Ink.FAINT)

    def _log_axis(self, upto: int) -> Axis:
        """It goes no deeper than the curves have gone, so that the highest of them can part."""
        shares = np.ravel([self.algorithm.kept[kind][:upto] for kind in self._kinds])
        decades = np.ceil(-2 * np.log10(shares[shares > 0].min(initial=0.1))) / 2
        return LogPercent(-min(float(decades), MOST_DECADES), 0, True)

    def _gates(self) -> dict[str, np.ndarray]:
        """The gates and the weight of each word so far."""
        memory, done = self.algorithm, self.machine.index
        rows = zip(GATES, [*memory.gates(done), memory.weights(done)], strict=True)
        return {gate: row for gate, row in rows if self.shows(gate)}

    def draw_gates_and_weights(self, canvas: Canvas) -> None:
        """A page of words with their numbers and, if there is room, what comes of them."""
        if canvas.height > GATE_ROWS + PLOT_ROWS:
            self._draw_curves(canvas.part(0, GATE_ROWS))
            canvas = canvas.part(0, 0, height=GATE_ROWS)
        words, done, gates = self.algorithm.words, self.machine.index, self._gates()
        if not gates:
            return
        canvas.line(0, 0, GATES_HEADING if "weight" in gates else GATES_HEADING.partition(",")[0])
        if canvas.height >= 2 * len(gates) + 5:
            canvas.line(0, canvas.height - 2, AT_A_NAME)
            if "weight" in gates:
                canvas.line(0, canvas.height - 3, TWO_WAYS.format(clip(words[0], LONGEST)))
            canvas = canvas.part(0, 1, height=canvas.height - 4)
        names = [GATES[gate][0] for gate in gates]
        page = _page(len(words), done, (canvas.width - max(map(len, names)) - 1) // GATE_CELL)
        read = {place: n for place, n in enumerate(page) if n is not None and n < done}
        matrix = np.full((len(gates), len(page)), np.nan)
        matrix[:, list(read)] = [row[list(read.values())] for row in gates.values()]
        skipped = [n for n in range(done) if n not in page]
        if skipped and "weight" in gates:  # so that attention's row still adds up to 1
            matrix[-1, page.index(None)] = gates["weight"][skipped].sum()
        labels = [f"+{len(skipped)} more" if n is None else words[n] for n in page]
        cursor = (-1, page.index(done - 1)) if done else None
        # With two places, many small weights round the same way and the row misses 1.
        places = 3 if "weight" in gates else 2
        cells = draw_heat_map(
            canvas.part(0, 1), matrix, names, labels, cursor=cursor, most=1, places=places
        )
        for (row, place), cell in cells.items():
            if place in read:
                cell.tag(GATES[list(gates)[row]][1].format(word=read[place] + 1, done=done))

    def describe_gates_and_weights(self) -> list[str]:
        words, done, gates = self.algorithm.words, self.machine.index, self._gates()
        return [
            f"{clip(words[n], LONGEST)}: "
            + ", ".join(f"{GATES[gate][0]} {number(row[n], 3)}" for gate, row in gates.items())
            for n in range(done)
            if n == 0 or n >= done - 5
        ] or ["No word has been read yet."]


def _page(count: int, done: int, room: int) -> list[int | None]:
    """The first word, and a page that has the latest. None stands for the words between them."""
    room = max(room, 3)
    if done <= room:
        return list(range(min(room, count)))
    size = room - 2
    first = min(room + (done - 1 - room) // size * size, count - size)
    return [0, None, *range(first, first + size)]


def _name_ends(canvas: Canvas, y: Axis, ends: dict[str, float], ways: dict[str, str]) -> None:
    """Write each memory's name and share level with the end of its curve, as nearly as can be."""
    kinds = sorted(ends, key=ends.__getitem__, reverse=True)
    ups = y.share([ends[kind] for kind in kinds]).clip(0, 1).tolist()
    levels = [round((1 - up) * (canvas.height - 1)) for up in ups]
    rows = rows_apart(levels, canvas.height)
    _draw_leaders(canvas, levels, rows)
    canvas = canvas.part(1, 0)
    has_room = canvas.width >= CURVE_LABEL + max(map(len, WAYS.values()))
    for kind, row in zip(kinds, rows, strict=True):
        x = memories.label(canvas, row, kind)
        canvas.put(x + 1, row, fine_percent(ends[kind]), Ink.STRONG)
        if ways and has_room:
            canvas.put(CURVE_LABEL, row, ways[kind], Ink.FAINT)


def _draw_leaders(canvas: Canvas, levels: list[int], rows: list[int]) -> None:
    """A bracket joins labels that were pushed apart to the level where their curves end."""
    links = {y for pair in zip(levels, rows, strict=True) for y in range(min(pair), max(pair))}
    for y in links | {y + 1 for y in links}:  # a link runs from its row to the next
        from_above, goes_down, has_curve = y - 1 in links, y in links, y in levels
        canvas.put(0, y, LEADERS[from_above, goes_down][has_curve], Ink.FAINT)


def _draw_key(canvas: Canvas) -> None:
    """The key takes the lowest row with room at its right. Brackets part it from the sentence."""
    for title, y in product(KEY_TITLES, reversed(range(canvas.height))):
        width = len(f"  [{'  '.join([title, *KEY])}]")
        corner = canvas.part(max(canvas.width - width, 0), y, height=1)
        if all(text == " " for text, _ in corner.cells()[0]):
            x = corner.put(2, 0, f"[{title}", Ink.FAINT)
            for words, ink in KEY.items():
                x = corner.put(x + 2, 0, words, ink)
            corner.put(x, 0, "]", Ink.FAINT)
            return
