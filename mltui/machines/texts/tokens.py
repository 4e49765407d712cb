"""A text as tokens, which are characters or words, and each token as a number."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from mltui.errors import InputError
from mltui.readers.text import MEGABYTE, decode_prose
from mltui.text import count, number, printable

TEXT_BYTES, SHORTEST_TEXT, MOST_KINDS = 20 * MEGABYTE, 400, 1000
RARE = "\N{REPLACEMENT CHARACTER}"  # stands for every token beyond the commonest
END = "\n"  # in a list, the token before and after each line
# A mark of punctuation is a word of its own.
WORD = re.compile(r'[^\s.,;:!?"()\[\]“”«»…—]+|[^ ]')


class Coded(NamedTuple):
    """A text as numbers."""

    alphabet: Sequence[str]  # every kind of token. A token's number is its place here
    tokens: np.ndarray
    in_words: bool
    note: str


def read_text(data: bytes) -> str:
    return unicodedata.normalize("NFC", decode_prose(data, TEXT_BYTES))


def lines_of(text: str) -> list[str]:
    """The lines that are not blank, with each run of white space as one space."""
    return [" ".join(words) for words in map(str.split, text.split("\n")) if words]


def tokens_of(text: str, in_words: bool) -> Iterator[str]:
    return map(itemgetter(0), WORD.finditer(text)) if in_words else iter(text)


def coded_prose(lines: list[str], in_words: bool) -> Coded:
    """A text in which a new line is only a space."""
    text = " ".join(lines)
    if len(text) < SHORTEST_TEXT:
        size = count(len(text), "character")
        raise InputError(f"has {size}; a model needs at least {SHORTEST_TEXT} to learn from")
    return _coded(text, in_words)


def coded_lines(lines: list[str], in_words: bool) -> Coded:
    return _coded(END + END.join(lines) + END, in_words)


def _coded(text: str, in_words: bool) -> Coded:
    # One pass through the text numbers each kind of token in the order in which they first come.
    numbering: dict[str, int] = defaultdict(itertools.count().__next__)
    as_they_come = np.fromiter(map(numbering.__getitem__, tokens_of(text, in_words)), np.uint32)
    unit, kinds = "word" if in_words else "character", list(numbering)
    if len(kinds) < 2:
        raise InputError(f"is one {unit} over and over, which leaves nothing to predict")
    # A terminal would obey what is not printable.
    kept = {kind for kind in kinds if printable(kind) == kind or kind == END}
    if len(kept) > MOST_KINDS:
        commonest = np.argsort(-np.bincount(as_they_come), kind="stable")[:MOST_KINDS]
        kept &= {END, *(kinds[n] for n in commonest)}
    left_out = len(kinds) - len(kept)
    alphabet = sorted(kept | {RARE} if left_out else kept)
    places = {kind: place for place, kind in enumerate(alphabet)}
    codes = np.array([places[kind if kind in kept else RARE] for kind in kinds], np.uint16)
    tokens = codes[as_they_come]
    note = f"The text has {len(tokens):,} {unit}s, of {len(kinds):,} kinds."
    if left_out:
        share = number(100 * np.count_nonzero(tokens == places[RARE]) / len(tokens), 2)
        note += (
            f" The {left_out:,} rarest or unprintable kinds, {share}% of the text, are "
            f'read as "{RARE}" and left out of the accuracy.'
        )
    return Coded(alphabet if in_words else "".join(alphabet), tokens, in_words, note)
