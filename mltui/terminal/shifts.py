"""Finds text that has only slid along its row, as it does when a number gains or loses a digit."""

import re
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from mltui.terminal.cells import BLANK, GlyphRow
from mltui.terminal.sequences import LONGEST_GAP, USUAL_MOVE, counted

SHORTEST = 4  # cells; less is cheaper to write again
WORTH_A_SEARCH, LEAST_SAVING = 12, 1  # bytes
# The search tries each pair of equal characters, and a tape in a wide window has a great many.
MOST_PAIRS = 3000
CHANGES = re.compile(rf"x(?:\.{{0,{LONGEST_GAP}}}x)*")  # changed cells that are written in one go


class Shift(NamedTuple):
    """The rest of a row, from one column on, moves this many cells to the right."""

    column: int
    cells: int

    @property
    def output(self) -> str:
        return counted(self.cells, "@") if self.cells > 0 else counted(-self.cells, "P")

    def applied_to(self, row: GlyphRow) -> GlyphRow:
        before, rest = row[: self.column], row[self.column :]
        if self.cells > 0:
            return (before + [BLANK] * self.cells + rest)[: len(row)]
        return before + rest[-self.cells :] + [BLANK] * -self.cells


def shifts(old: GlyphRow, new: GlyphRow) -> list[Shift]:
    """The shifts, from left to right, that save more bytes than they cost."""
    if not (was := _text(old)) or not (now := _text(new)):
        return []
    if (cost := _bytes_to_patch(old, new)) < WORTH_A_SEARCH:
        return []
    found: list[Shift] = []
    moved = earliest = 0
    for source, target, size in _matches(was, now):
        cells = target - source - moved
        # A window may be wider than it says, and would keep whatever was pushed off the end.
        if size < SHORTEST or not cells or len(was) + moved + cells > len(old):
            continue
        # The cursor has to visit the start of a change anyway, so the shift is made there.
        latest = min(source + moved, target)
        starts = [run.start() for run in _changes(old, new) if run.start() <= latest <= run.end()]
        shift = Shift(max(min(starts, default=latest), earliest), cells)
        shifted = shift.applied_to(old)
        if (rest := _bytes_to_patch(shifted, new)) + len(shift.output) + LEAST_SAVING <= cost:
            found.append(shift)
            old, cost, moved, earliest = shifted, rest, moved + cells, target
    return found


def _matches(was: str, now: str) -> list[tuple[int, int, int]]:
    """Where each stretch that the two share starts in each of them, and its length."""
    # The search is slow, so it is spared the start of the row if that has not changed.
    same = next((x for x, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), 0)
    was, now = was[same:], now[same:]
    if sum(was.count(each) * now.count(each) for each in set(now)) > MOST_PAIRS:
        return []
    blocks = SequenceMatcher(None, was, now).get_matching_blocks()
    return [(source + same, target + same, size) for source, target, size in blocks]


def _text(row: GlyphRow) -> str:
    """A character for each cell. A row with areas or wide characters gives none, and stays put."""
    if any(pen.background or len(text) != 1 for text, pen in set(row)):
        return ""
    used = len(row) - len(list(takewhile(BLANK.__eq__, reversed(row))))
    return "".join([text for text, _ in row[:used]])


def _changes(old: GlyphRow, new: GlyphRow) -> list[re.Match[str]]:
    marks = "".join(["." if was == now else "x" for was, now in zip(old, new, strict=True)])
    return list(CHANGES.finditer(marks))


def _bytes_to_patch(old: GlyphRow, new: GlyphRow) -> int:
    """An estimate, which leaves out changes of pen."""
    runs = (new[run.start() : run.end()] for run in _changes(old, new))
    return sum(USUAL_MOVE + len("".join([text for text, _ in run]).encode()) for run in runs)
