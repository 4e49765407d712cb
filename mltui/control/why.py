"""Asking why: a cursor on the numbers of a step, and a trail of those that have been opened."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sized
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from mltui.control.asking import Spot, WhyPlace
from mltui.control.dialogs import AskText, ShowText
from mltui.control.run import Run
from mltui.errors import InputError
from mltui.machines.algorithm import Reading
from mltui.machines.working import LABEL_WIDTH, Equation, Line, format_line
from mltui.text import columns, number, shown

if TYPE_CHECKING:  # these need numpy, and a Turing machine does not
    from mltui.why.explanation import Explanation, Source

SHUT = "Answer first: the numbers can be opened once you have."
NO_ARITHMETIC = "This machine does no arithmetic. Press V to see the code of its step."
NONE_YET = "Nothing has been worked out yet. Take a step, and then ask."
NONE_SHOWN = "This page shows no number to open."
BUSY = "That key waits until Esc has closed the numbers."
MOST_USES, PAGE = 30, 5
READING_ROWS, ENTRIES_OF_A_READING = 2, 4
NUMBER = r"-?[\d.]+(?:e-?\d+)?"


def begin(run: Run) -> None:
    if run.holds_back:
        raise InputError(SHUT)
    if not run.setup.algorithm.does_arithmetic:
        raise InputError(NO_ARITHMETIC)
    run.player.pause()
    run.why = WhyPlace(run.machine.index)
    if not Why(run).spots:
        run.why = None
        shows_none = run.direction and not run.direction.has_working
        raise InputError(NONE_SHOWN if shows_none else NONE_YET)


def open_in(run: Run | None) -> Why | None:
    """The questioning that is going on, if the run is still at the step that it is about."""
    if run is None or run.why is None:
        return None
    if run.why.step != run.machine.index or run.holds_back:
        if run.player.target is None:  # it is not on its way there
            run.why = None
        return None
    why = Why(run)
    with contextlib.suppress(InputError):  # it came from a save, and the run has changed since
        if why.opened or why.spots:
            return why
    run.why = None
    return None


class Why:
    """What there is to show and to choose from. It is made afresh for each key and each frame."""

    def __init__(self, run: Run) -> None:
        assert run.why
        self.run, self.asking, self.inquiry = run, run.why, run.machine.inquiry

    # Choosing a number

    @cached_property
    def lines(self) -> list[Line]:
        return self.run.shown_among(self.inquiry.working)[: self.run.revealed]

    @property
    def spots(self) -> list[Spot]:
        asking = self.asking
        if asking.width not in asking.in_working:
            found = [spot for row in enumerate(self.lines) for spot in self._spots_in(*row)]
            asking.in_working[asking.width] = found
        readings = [spot for spot, _ in self.readings]
        return [*asking.in_working[asking.width], *readings, *asking.in_picture]

    @property
    def spot(self) -> Spot:
        return self.spots[self.asking.cursor % len(self.spots)]

    @property
    def meaning(self) -> str:
        """What the number under the cursor means. A picture may name one that will not open."""
        with contextlib.suppress(InputError):
            return self.inquiry.meaning_of(self.spot.name)
        return ""

    def _spots_in(self, row: int, line: Line) -> Iterator[Spot]:
        """Each equation's result is the last number or list before the next gap in the line."""
        printed = format_line(line, self.asking.width)
        text, left = printed.body + printed.changed, max(columns(printed.label) + 1, LABEL_WIDTH)
        pieces = re.finditer(r"\S.*?(?=\s{3}|$)", text)
        named = self.inquiry.names_in[line]
        for part, names, piece in zip(line.parts, named, pieces, strict=False):
            if not isinstance(part, Equation):
                continue
            if isinstance(part.result, Sized):
                first = piece.start() + piece[0].rfind("[")
                written = list(re.compile(f"{NUMBER}(?=[,\\]])").finditer(text, first, piece.end()))
            else:
                written = list(re.compile(f"{NUMBER}$").finditer(text, piece.start(), piece.end()))
            for name, found in zip(names, written, strict=False):
                start = left + columns(text[: found.start()])
                yield Spot(name, "working", row, start, start + len(found[0]))

    @property
    def readings(self) -> list[tuple[Spot, str]]:
        """As many readings as fit in their rows, each with its text."""
        laid_out, row, x = [], 0, LABEL_WIDTH
        for reading, value in self._offered_readings() if self.run.revealed is None else ():
            for name, each in islice(_entries(reading, value), ENTRIES_OF_A_READING):
                text = shown(f"{name} = {number(each)}")
                if x + columns(text) > self.asking.width:
                    row, x = row + 1, LABEL_WIDTH
                end = x + columns(text)
                if row < READING_ROWS:
                    laid_out.append(
                        (Spot(name, "readings", row, end - len(number(each)), end), text)
                    )
                x = end + 3
        return laid_out

    def _offered_readings(self) -> list[tuple[str, Reading]]:
        """A page that directs the screen offers only the readings that it makes use of."""
        readings = list(self.inquiry.past.readings.items())
        if self.run.direction is None:
            return readings
        named = re.findall(r"[^\W\d]\w*", " ".join(self.run.direction.readings))
        return [(name, value) for name, value in readings if name in named]

    # An open number

    @cached_property
    def opened(self) -> Explanation | None:
        return self.inquiry.explain(self.asking.trail[-1]) if self.asking.trail else None

    @cached_property
    def uses(self) -> tuple[list[Source], int]:
        """Some of what the open number goes into, and how many there are in all."""
        if self.run.setup.algorithm.fills_in and not self.run.machine.stop:
            return self._uses_so_far()
        return self.inquiry.uses(self.asking.trail[-1], MOST_USES)

    def _uses_so_far(self) -> tuple[list[Source], int]:
        """One calculation is recorded whole, but its later stages are still to be stepped to."""
        uses, _ = self.inquiry.uses(self.asking.trail[-1], MOST_USES)
        seen = {spot.name for spot in self.spots} | set(self.asking.trail)
        seen |= {name for pair in self.inquiry.past.readings.items() for name, _ in _entries(*pair)}
        known = [use for use in uses if use.name in seen]
        return known, len(known)

    @cached_property
    def choices(self) -> list[Source]:
        return [*self.opened.sources, *self.uses[0]] if self.opened else []

    @property
    def chosen(self) -> Source | None:
        return self.choices[self.asking.cursor % len(self.choices)] if self.choices else None

    @cached_property
    def lit(self) -> list[str]:
        """The names that the picture should light up: the open one first, then the chosen one."""
        if self.opened is None:
            return [self.spot.name] if self.spots else []
        return [self.opened.name, *([self.chosen.name] if self.chosen else [])]

    @cached_property
    def lit_row(self) -> int | None:
        """The row of the data that they belong to."""
        with contextlib.suppress(InputError):
            return next((n for n in map(self.inquiry.row_of, self.lit) if n is not None), None)
        return None

    # Commands

    def sideways(self, by: int) -> None:
        if self.opened is None:
            self.asking.cursor = (self.asking.cursor + by) % len(self.spots)
        elif by > 0:
            self.open()
        else:
            self.back()

    def down(self, by: int) -> None:
        if self.opened is None:
            rows = list(dict.fromkeys((spot.part, spot.row) for spot in self.spots))
            here = self.spot
            row = rows[(rows.index((here.part, here.row)) + by) % len(rows)]
            beside = [spot for spot in self.spots if (spot.part, spot.row) == row]
            nearest = min(beside, key=lambda spot: abs(spot.start - here.start))
            self.asking.cursor = self.spots.index(nearest)
        elif self.choices:
            self.asking.cursor = (self.asking.cursor + by) % len(self.choices)

    def leap(self, by: int) -> None:
        last = len(self.choices or self.spots) - 1
        self.asking.cursor = min(max(self.asking.cursor + by, 0), last)

    def open(self) -> None:
        if self.opened is None:
            self._go_to(self.spot.name)
        elif self.chosen is None:
            raise InputError("This is where it starts. ← goes back.")
        elif [self.chosen.name] == self.asking.trail[-2:-1]:
            self.back()
        else:
            self._go_to(self.chosen.name)

    def _go_to(self, name: str) -> None:
        self.asking.trail.append(self.inquiry.explain(name).name)
        self.asking.cursor = 0

    def back(self) -> None:
        """Go back to the number before, with the cursor on the one that has just been left."""
        if not self.asking.trail:
            self.close()
            return
        left, earlier = self.asking.trail.pop(), Why(self.run)
        names = [each.name for each in earlier.choices] or [each.name for each in earlier.spots]
        self.asking.cursor = 0
        with contextlib.suppress(ValueError):
            self.asking.cursor = names.index(left)

    def list_all(self) -> None:
        from mltui.why.explanation import table

        if self.opened is None:
            raise InputError("Open a number first, with Enter.")
        uses, total = self.uses
        lines = []
        for heading, numbers in ("comes from", self.opened.sources), ("goes into", uses):
            if numbers:
                lines += [heading, *(f"  {row}" for row in table(numbers))]
        if total > len(uses):
            lines.append(f"  and {total - len(uses):,} more")
        self.run.outbox.dialog = ShowText(self.opened.name, lines)

    def ask_for_name(self) -> None:
        self.run.outbox.dialog = AskText("Open a number", "its name, such as loss", self._go_to)

    def close(self) -> None:
        self.run.why = None


def _entries(name: str, reading: Reading) -> Iterator[tuple[str, float]]:
    """Each number of a reading, by the name that opens it."""
    if isinstance(reading, float | int):
        yield name, reading
    elif isinstance(reading, list | tuple):
        for place, each in enumerate(reading, 1):
            inner = f"{name[:-1]},{place}]" if name.endswith("]") else f"{name}[{place}]"
            is_whole = len(reading) == 1 and "[" not in name and isinstance(each, float)
            yield from _entries(name if is_whole else inner, each)
