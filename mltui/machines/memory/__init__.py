"""Four memories. Start with algorithm.py; this file is what the rest of mltui sees."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, cycle, islice

import numpy as np

from mltui.errors import InputError
from mltui.machines.algorithm import Algorithm, Given, Preset, Reading, Stop
from mltui.machines.formula import put
from mltui.machines.memory import algorithm, fading
from mltui.machines.memory.algorithm import ENTRIES, NEW, OLD
from mltui.machines.params import Kind, Number, Whole, param
from mltui.machines.terms import dot
from mltui.machines.working import Equation, Line
from mltui.maths.memories import MEMORIES
from mltui.text import clip, count, number, printable

MOST_WORDS = 300
HORIZON = 60  # a shorter sentence is read on to here for the curve, by repeating its later words
STORY = (
    "Gauss the cat woke at dawn and went out by the back door then over the wall and along the "
    "lane past the mill to the river where the boats come in with fish so now tell me who was "
    "out there all day"
)


def fine_percent(share: float) -> str:
    """A percentage that is not rounded to a whole one, since a share may fade to very little."""
    return f"{number(100 * share, 3 if share >= 0.1 else 2 if share >= 1e-4 else 1)}%"


@dataclass(frozen=True)
class Memory(Algorithm[int]):
    """The state is the number of words read."""

    input: str = param(STORY, Kind(), "the words to read; a capital marks a name", subject=True)
    keep: float = param(0.98, Number(0, 1, 0.01), "the share that the gates keep at a plain word")
    entry: int = param(
        2, Whole(1, ENTRIES), "the entry of the vectors that the working follows", role="shown"
    )

    fills_in = True
    presets = {
        "four-ways": Preset("four ways", "Forty words on, which still holds the name Gauss?"),
        "leaky": Preset(
            "leaky gates",
            "Gates that keep 0.8 at each word forget like a running vector.",
            keep=0.8,
        ),
        "two-names": Preset(
            "two names",
            "At the second name the gates make room, and attention splits its weight.",
            input=STORY.replace("the mill", "Emmy"),
        ),
        "no-names": Preset(
            "no capitals, so no names",
            "With no name for its query to find, attention weighs all words alike.",
            input=STORY.lower(),
        ),
    }

    @cached_property
    def words(self) -> list[str]:
        """Split at spaces, or failing that at commas, or failing that into characters."""
        text = printable(self.input)
        words = text.split() if len(text.split()) > 1 else text.replace(",", " ").split()
        return list(words[0]) if len(words) == 1 else words

    def check(self) -> None:
        if not 2 <= len(self.words) <= MOST_WORDS:
            raise InputError(
                f"needs from 2 to {MOST_WORDS} words, not {len(self.words):,}", "input"
            )

    @cached_property
    def x(self) -> np.ndarray:
        """The embeddings of the sentence and of its twin, read on to the horizon."""
        words = islice(chain(self.words, cycle(self.words[1:])), max(len(self.words), HORIZON))
        return algorithm.with_twin(list(words))

    @cached_property
    def remembered(self) -> algorithm.Remembered:
        return algorithm.read(self.x, self.keep)

    @cached_property
    def kept(self) -> dict[str, np.ndarray]:
        return {kind: algorithm.kept(held) for kind, held in self.remembered.held.items()}

    def givens(self) -> list[Given]:
        return [Given("x", self.x, "a word's embedding, in the sentence (1) or in its twin (2)")]

    @cached_property
    def fading(self) -> dict[str, np.ndarray]:
        return fading.shares(self.x[0], self.remembered)

    def held(self, kind: str, state: int) -> np.ndarray:
        return self.remembered.held[kind][0, state - 1] if state else np.zeros(ENTRIES)

    def gates(self, state: int) -> tuple[np.ndarray, np.ndarray]:
        """keep and let_in at each word so far."""
        return self.remembered.keep[:state], self.remembered.let_in[:state]

    def weights(self, state: int) -> np.ndarray:
        """Attention's weight on each word so far."""
        return self.remembered.attention[state - 1, :state]

    def remarked(self, state: int) -> str:
        """The input with the latest word's capital, which marks a name, added or taken away."""
        if not state:
            raise InputError("Read a word first, with →.")
        word = self.words[state - 1]
        if (changed := word[0].swapcase() + word[1:]) == word:
            raise InputError(f'"{clip(word, 16)}" does not start with a letter that has a capital.')
        return " ".join([*self.words[: state - 1], changed, *self.words[state:]])

    def start(self) -> int:
        return 0

    def next(self, state: int) -> int:
        return state + 1

    def stopped(self, state: int) -> Stop | None:
        if state < len(self.words):
            return None
        return Stop("finished", f"That was the last word. {self.remark(state - 1, state)}")

    def readings(self, state: int) -> dict[str, Reading]:
        """`kept` is in the order none, rnn, lstm, attention."""
        kept = {kind: float(self.kept[kind][state - 1]) if state else None for kind in MEMORIES}
        return {
            "token": self.words[state - 1] if state else None,
            "kept": list(kept.values()) if state else None,
            **{f"kept_{kind}": share for kind, share in kept.items()},
        }

    def introduce(self, state: int) -> list[Line]:
        return [
            Line("word", "x = [1 for a name or else 0, then two numbers for its meaning]"),
            Line("none", "h = tanh(x): this word, and nothing else"),
            Line("running", f"h ← tanh({OLD}·h + {NEW}·x): overwritten at every word"),
            Line("gates", "c ← keep·c + let_in·tanh(x), with gates between 0 and 1"),
            Line("attend", "blend = the sum of weight × x over every word so far"),
        ]

    def explain(self, before: int, after: int) -> list[Line]:
        n, x, weights = self.entry - 1, self.x[0, before], self.weights(after)
        old, new = ({kind: self.held(kind, at)[n] for kind in MEMORIES} for at in (before, after))
        keep, let_in = (gate[-1] for gate in self.gates(after))
        # Beyond a few words, the first is written out and the others as their weighted average.
        values, shares = self.x[0, :after, n], weights
        if after > 2:
            rest = weights[1:].sum()
            values = np.array([values[0], weights[1:] @ values[1:] / rest])
            shares = np.array([weights[0], rest])
        running = put("tanh({}*{} + {}*{})", OLD, old["rnn"], NEW, x[n])
        gated = put("{}*{} + {}*tanh({})", keep, old["lstm"], let_in, x[n])
        h, c, blend = (f"{name}[{self.entry}]" for name in ("h", "c", "blend"))
        at = f"[1,{after},{self.entry}]"  # in the arrays of algorithm.py
        word = Equation(f'x for "{clip(self.words[before], 16)}"', x, why=f"x[1,{after}]")
        latest = Equation(h, new["none"], put("tanh({})", x[n]), digits=3, why=f"latest{at}")
        overwritten = Equation(h, new["rnn"], running, "", "←", 3, why=f"h{at}")
        held = Equation(c, new["lstm"], gated, "keep·c + let_in·new", "←", 3, why=f"c{at}")
        mix = dot(shares, values)
        mixed = Equation(blend, new["attention"], mix, "first + rest", digits=3, why=f"blend{at}")
        return [
            Line("word", word),
            Line("none", latest),
            Line("running", overwritten),
            Line("gates", held),
            Line("attend", mixed),
        ]

    def remark(self, before: int, after: int) -> str:
        first = f'"{clip(self.words[0], 16)}"'
        if after == 1:
            return f"All four now hold {first}. Each later word is a chance to lose it."
        _, running, gates, attention = (fine_percent(kept[before]) for kept in self.kept.values())
        return (
            f"{count(before, 'word')} on, running holds {running} of {first}, "
            f"gates {gates} and attention {attention}."
        )
