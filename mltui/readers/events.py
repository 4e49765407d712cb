"""What an arrow's label reads, in the ways that the state machine formats share."""

import re

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.text import quote

FREE = "ε"  # the label of a move that reads nothing
RANGE = re.compile(r"\[(.)-(.)\]")


def events_in(label: str, line: int) -> frozenset[str]:
    """Each character of a range such as `[0-9]`, or else the label itself."""
    ends = RANGE.fullmatch(label)
    if not ends:
        return frozenset([label])
    codes = range(ord(ends[1]), ord(ends[2]) + 1)
    if not 0 < len(codes) <= limits.SYMBOLS:
        fault = f"spans more than {limits.SYMBOLS} characters" if codes else "runs backwards"
        raise InputError(f"line {line}: the range {quote(label)} {fault}")
    return frozenset(map(chr, codes))
