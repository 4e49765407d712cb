"""Reads a typed number or vector as the student meant it."""

import contextlib
import re
from itertools import product

from mltui.errors import InputError
from mltui.machines.params import read_number

LONGEST = 200


def meanings(text: str, size: int) -> list[tuple[float, ...]]:
    """Every way to read the text as this many numbers.

    2,333 may be two and a third or over two thousand, and "3,5 1,2" is a pair. Nobody guesses
    right by accident in the other reading, so an answer is right if any of its readings is.
    """
    text = re.sub(r"^\s*[^\W\d][\w']*\s*[=≈]", "", text[:LONGEST]).strip(" \t~≈").rstrip(".")
    if size == 1:
        return [(each,) for each in _numbers(text.strip("[]"))]
    found: list[tuple[float, ...]] = []
    for separator in r"\s*;\s*", r"\s*,\s+", r"\s+", r"\s*,\s*":
        parts = re.split(separator, text.strip("()[] "))
        if len(parts) == size:
            readings = [_numbers(part) for part in parts]
            found += product(*readings) if size <= 6 else zip(*readings, strict=False)
    return found


def _numbers(text: str) -> list[float]:
    spellings = [text.replace(",", ".")]
    if re.fullmatch(r"[-−–]?[1-9]\d{0,2}([,. '’]\d{3})+([.,]\d+)?", text):
        mark = re.findall(r"[,. '’]", text)[0]
        spellings.append(text.replace(mark, "").replace(",", "."))
    numbers = []
    for spelling in spellings:
        with contextlib.suppress(InputError):
            numbers.append(_number(spelling))
    return numbers


def _number(text: str) -> float:
    if text.endswith("%"):
        return read_number(text[:-1]) / 100
    return read_number(re.sub(r"(?<=\d)\s*x\s*(?=[\d(])", "*", text))  # 2 x 3
