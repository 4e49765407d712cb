"""Numbers and text as they are shown, whoever wrote them and whatever the terminal can draw."""

import math
import re
import textwrap
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from mltui.glyphs import in_ascii, in_common_fonts

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
RAISE = str.maketrans("0123456789-+", SUPERSCRIPTS)
LOWER = str.maketrans(SUPERSCRIPTS, "0123456789-+")

MOST_IN_A_COLUMN = 4  # characters; a Thai letter may carry a vowel and a tone

_UNPRINTABLE = {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}
# Hints on joining and breaking letters, and on emoji. Terminals disagree on what they do to width.
_HINTS = "\u00ad\u200b\u200c\u200d\ufe0f"
_POWER = re.compile(f"[{SUPERSCRIPTS}]+")
# Latin, Greek, raised and lowered letters, punctuation, arrows, mathematics, shapes and braille.
_ONE_COLUMN = re.compile("[ -~¡-¬®-˿Ͱ-Ͽᴀ-ᶿ‐-‧‹›⁰-ₜ←-⋿─-◼⠀-⣿]")


class Charset:
    """What the terminal can draw. Anything that is cached must take `state` into account."""

    ascii = False
    blocks = False  # its font has blocks and box lines, but no braille or rarer symbols
    keeps_wide = False  # although it needs ASCII, it draws Chinese, Japanese and Korean well
    shades = False  # it lacks the 256 colours, or they are unwanted, so areas are drawn in ░▒▓█

    @classmethod
    def state(cls) -> tuple[bool, bool, bool, bool]:
        return cls.ascii, cls.blocks, cls.keeps_wide, cls.shades

    @classmethod
    @contextmanager
    def using(cls, ascii: bool) -> Iterator[None]:
        """Within this, text is made for somewhere other than this terminal, such as a file."""
        usual = cls.ascii, cls.blocks, cls.keeps_wide
        cls.ascii, cls.blocks, cls.keeps_wide = ascii, False, False
        try:
            yield
        finally:
            cls.ascii, cls.blocks, cls.keeps_wide = usual


def shown(text: str) -> str:
    """Text that is safe to send: no control characters, and none that the terminal cannot draw."""
    text = printable(text)
    if text.isascii() or not (Charset.ascii or Charset.blocks):
        return text
    return _spelled(text, Charset.ascii, Charset.blocks, Charset.keeps_wide)


@lru_cache(maxsize=1024)
def _spelled(text: str, ascii: bool, blocks: bool, keeps_wide: bool) -> str:
    def power(raised: re.Match[str]) -> str:
        if not ascii and set(raised[0]) <= set("¹²³"):
            return raised[0]
        return "^" + raised[0].translate(LOWER)

    text = _POWER.sub(power, text)
    if not ascii:
        return "".join(map(in_common_fonts, text))
    text = re.sub("(?<=[ηβλσπ])(?=[ηβλσπ])", "*", text)  # ηλ is eta*lambda
    text = text.replace("Σ ", "Σ")  # its spelling ends in a space
    return "".join(
        character if keeps_wide and character_columns(character) == 2 else in_ascii(character)
        for character in text
    )


def printable(text: str) -> str:
    """Text with no control characters."""
    if text.isprintable() and "\ufe0f" not in text:
        return text
    return "".join(map(_printable, text))


def _printable(character: str) -> str:
    if character.isspace():
        return " "
    if character in _HINTS:
        return ""
    return "?" if unicodedata.category(character) in _UNPRINTABLE else character


def columns(text: str) -> int:
    """How many terminal columns the text takes once shown."""
    text = shown(text)
    return len(text) if text.isascii() else _columns(text)


@lru_cache(maxsize=1024)
def _columns(text: str) -> int:
    return sum(map(character_columns, text))


@lru_cache(maxsize=4096)
def character_columns(character: str) -> int:
    """0 for a mark that joins the letter before it, 2 for a wide character, and otherwise 1."""
    if _ONE_COLUMN.match(character) or is_spacing_mark(character):
        return 1
    from wcwidth import wcwidth  # slow to load, and needed only for other people's text

    return max(wcwidth(character), 0)


def is_spacing_mark(character: str) -> bool:
    """Whether this is a sign that stands beside its letter, as most of Hindi's vowels do."""
    return unicodedata.category(character) == "Mc"


def pad(text: str, width: int) -> str:
    """The text, with spaces after it to fill this many columns."""
    return text + " " * (width - columns(text))


def clip(text: str, width: int) -> str:
    """The text, cut short with an ellipsis if it is wider than this."""
    if len(text) <= MOST_IN_A_COLUMN * max(width, 0) and columns(text) <= width:
        return text
    room = width - columns("…")
    return _start_of(text, room) + "…" if room >= 0 else ""


def _start_of(text: str, width: int) -> str:
    """As much of the text as fits in this width. A letter keeps the marks that sit on it."""
    if text[: width + 1].isascii():
        return text[:width]
    lengths = range(1, min(len(text), MOST_IN_A_COLUMN * width) + 1)
    return text[: bisect_right(lengths, width, key=lambda length: columns(text[:length]))]


def fullest(room: int, *forms: str) -> str:
    """The first form of some words that fits so many columns, or else the last."""
    return next((form for form in forms if columns(form) <= room), forms[-1])


def wrap(text: str, width: int) -> list[str]:
    """The text as shown, in lines that each fit in this width."""
    text, width = shown(text), max(width, 1)
    if text.isascii() or all(character_columns(character) == 1 for character in text):
        return textwrap.wrap(text, width, break_on_hyphens=False)
    lines = []
    while text := text.strip():
        line = _start_of(text, width) or text[0]
        if text[len(line) :][:1].strip() and " " in line:  # it would end in the middle of a word
            line = line.rpartition(" ")[0]
        lines.append(line.rstrip())
        text = text[len(line) :]
    return lines


def number(value: float, digits: int = 4) -> str:
    """A number to so many significant digits, as it would be written by hand."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "overflow"
    if 10 ** (digits - 1) <= abs(value) < 1e7:
        return f"{value:.0f}"
    written = f"{value + 0.0:.{digits}g}" if digits < 17 else repr(float(value) + 0.0)
    return re.sub(r"e\+?(-?)0*", r"e\1", written.removesuffix(".0"))


def percent(share: float) -> str:
    """A share as a whole percentage, but never 0% for a few, or 100% for nearly all."""
    if 0 < share <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return number(value, 17)


def round_up(size: float) -> float:
    """The next of 1, 2, 5, 10, 20, ..."""
    power = math.floor(math.log10(size))
    sizes = (float(f"{step}e{power}") for step in (1, 2, 5, 10))
    return next(each for each in sizes if each >= size * (1 - 1e-9))


def vector(values: Iterable[float], digits: int = 4) -> str:
    """A point, such as (1, 2)."""
    return "(" + ", ".join(number(value, digits) for value in values) + ")"


def entry_name(name: str, shape: Iterable[int], *index: int) -> str:
    """W[2,1] for the index (1, 0). An axis of length 1 is left out: x[3], and not x[3,1]."""
    places = [str(place + 1) for place, length in zip(index, shape, strict=True) if length != 1]
    return f"{name}[{','.join(places)}]" if places else name


def count(amount: int, thing: str) -> str:
    """1 step, 2 steps."""
    return f"{amount:,} {thing}" + ("" if amount == 1 else "s")


def listing(names: Iterable[str], most: int = 20) -> str:
    """Some names with commas between, and how many more there are."""
    every = list(names)
    some = ", ".join(printable(clip(name, 40)) for name in every[:most])
    return some + (f" and {len(every) - most:,} more" if len(every) > most else "")
