"""Turns one frame into the next in few bytes, with plain VT220 sequences and no terminfo."""

import os
from collections.abc import Iterable, Iterator
from functools import partial

from mltui.terminal.cells import BLANK, PLAIN, GlyphRow
from mltui.terminal.patches import Patch, RowPatcher, can_write
from mltui.terminal.scrolls import best_scroll
from mltui.terminal.sequences import LONGEST_GAP, Cursor, move, pen_change, pen_for_spaces

CLEAR = "\x1b[m\x1b[H\x1b[2J"
AFTER_CLEAR = Patch((0, 0), (0, 0), PLAIN, "", inkless=False)
NEIGHBOURS = 12  # how many of the latest patches a new one tries to follow


def terminal_erases_in_colour() -> bool:
    """Whether erased cells take the pen's background. GNU screen leaves them with no colour."""
    return os.environ.get("TERM") == "xterm-256color" and "STY" not in os.environ


class Painter:
    """Remembers what the terminal shows, where its cursor is, and which pen it holds."""

    def __init__(self, erases_in_colour: bool = False) -> None:
        self._erases_in_colour = erases_in_colour
        self._shown: list[GlyphRow] = []
        self._last = AFTER_CLEAR

    def forget(self) -> None:
        """The terminal may now show anything, so the next frame is sent whole."""
        self._shown = []

    def paint(self, frame: list[GlyphRow]) -> str:
        """What to send for the terminal to show this frame."""
        output = []
        if [len(row) for row in self._shown] != [len(row) for row in frame]:
            output, self._last = [CLEAR], AFTER_CLEAR
            self._shown = [[BLANK] * len(row) for row in frame]
        elif scroll := best_scroll(self._shown, frame):
            self._shown = scroll.applied_to(self._shown)
            output = [self._output_for(patch, frame) for patch in scroll.patches()]
        needed: list[Patch] = []
        for y, (old, new) in enumerate(zip(self._shown, frame, strict=True)):
            if old != new:
                needed += RowPatcher(y, new, self._erases_in_colour).patches(old)
        output += [self._output_for(patch, frame) for patch in _in_cheap_order(self._last, needed)]
        self._shown = frame
        return "".join(output)

    def paint_corner(self, words: str) -> str:
        """What to send to put words of ASCII at the top right of what the terminal shows."""
        if not self._shown or (start := len(self._shown[0]) - len(words)) < 1:
            return ""
        top, *rest = self._shown
        before = top[start - 1] if top[start][0] else BLANK  # not half of a wide character
        return self.paint([[*top[: start - 1], before, *((each, PLAIN) for each in words)], *rest])

    def _output_for(self, planned: Patch, frame: list[GlyphRow]) -> str:
        before, patch = self._last, _following(self._last, planned)
        self._last = patch
        way = _way_to(patch, before.end, frame[patch.start[1]])
        return pen_change(before.pen, patch.pen) + way + patch.output


def _in_cheap_order(first: Patch, needed: Iterable[Patch]) -> list[Patch]:
    """A change of colour can cost three times as much as a move, so reading order is wasteful.

    Each patch goes where it adds the fewest bytes: after one of its neighbours, after the
    latest that shares its pen or its background, or at the end.
    """
    placed = [first]
    next_of: dict[int, int | None] = {0: None}  # the order, as places in `placed`
    bytes_to: dict[int, int] = {}  # of the way to each patch from the one before it
    latest_with: dict[object, int] = {}
    last = 0

    def onwards_from(place: int | None) -> Iterator[int]:
        while place is not None:
            yield place
            place = next_of[place]

    def added_bytes(patch: Patch, after: int) -> int:
        patch = _following(placed[after], patch)
        added = _bytes_between(placed[after], patch)
        if (following := next_of[after]) is not None:
            added += _bytes_between(patch, placed[following]) - bytes_to[following]
        return added

    for place, patch in enumerate(needed, 1):
        alike = latest_with.get(patch.pen, 0), latest_with.get(patch.pen.background, 0)
        if patch.in_turn:
            choices = list(onwards_from(place - 1))
        else:
            choices = sorted({last, *alike, *range(place)[-NEIGHBOURS:]}, reverse=True)
        after = min(choices, key=partial(added_bytes, patch))
        placed.append(_following(placed[after], patch))
        next_of[place], next_of[after] = next_of[after], place
        bytes_to[place] = _bytes_between(placed[after], placed[place])
        if (following := next_of[place]) is not None:
            bytes_to[following] = _bytes_between(placed[place], placed[following])
        latest_with[placed[place].pen] = latest_with[patch.pen.background] = place
        last = place if after == last else last
    return [placed[place] for place in onwards_from(next_of[0])]


def _following(before: Patch, patch: Patch) -> Patch:
    """The patch, with the pen that it would be written in after another."""
    if not patch.inkless:
        return patch
    pen = pen_for_spaces(before.pen, patch.pen.background)
    return Patch(patch.start, patch.end, pen, patch.output, patch.inkless, patch.in_turn)


def _bytes_between(before: Patch, patch: Patch) -> int:
    pen = pen_for_spaces(before.pen, patch.pen.background) if patch.inkless else patch.pen
    return len(move(before.end, patch.start)) + len(pen_change(before.pen, pen))


def _way_to(patch: Patch, cursor: Cursor | None, row: GlyphRow) -> str:
    """The move to a patch. It may be shorter to land a little early, and write what is there."""
    x, y = patch.start
    way, lead = move(cursor, patch.start), ""
    for early in range(x - 1, max(x - LONGEST_GAP, 0) - 1, -1):
        text, _ = row[early]
        if len(text) != 1 or not text.isascii() or not can_write(patch.pen, row[early]):
            break
        lead = text + lead
        way = min(way, move(cursor, (early, y)) + lead, key=len)
    return way
