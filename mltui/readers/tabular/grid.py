"""Rows to named columns of text, less titles, comments and totals."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from mltui.errors import InputError
from mltui.readers import limits
from mltui.readers.tabular import Row
from mltui.readers.tabular.header import HEAD_ROWS, Layout, filled, find_layout, is_comment, is_data
from mltui.readers.tabular.numerals import is_word, numeral
from mltui.readers.text import quote

HEAD_CELLS = 20_000
BATCH = 200  # rows held as separate strings; more keep the garbage collector busy
FOOT_ROWS = 20
TOTAL = re.compile(
    r"((grand )?totals?|sum|mean|average|summe|gesamt|mittelwert|somme|moyenne|totale|totaal):?",
    re.I,
)


@dataclass(frozen=True)
class Grid:
    headings: list[str]  # empty for a column that the header leaves unnamed
    has_header: bool
    columns: list[str]  # each is its cells, one a line, which takes a tenth of a list's memory
    lines: Sequence[int]  # each row's line in the file
    warnings: list[str]


def gather(rows: Iterator[Row], separator: str, count: int) -> Grid:
    """The grid in about `count` rows."""
    spaced = separator.startswith(" ")
    head = list(islice(rows, 1))
    head += islice(rows, max(20, min(HEAD_ROWS, HEAD_CELLS // len(head[0][1]))) if head else 0)
    layout = find_layout(head, separator)
    limits.check_count(count * layout.width, limits.CELLS, "cells")
    warnings = list(layout.warnings)

    body = (row for row in chain(head, rows) if row[0] >= layout.first)
    pieces: list[list[str]] = [[] for _ in range(layout.width)]
    lines = array("l")
    for batch in _batches(body, layout, warnings):
        even = [
            cells
            if len(cells) == layout.width
            else _resize((line, cells), layout, spaced, warnings)
            for line, cells in batch
        ]
        lines.extend(line for line, _ in batch)
        for piece, cells in zip(pieces, zip(*even, strict=True), strict=True):
            piece.append("\n".join(cells))
    if not lines:
        raise InputError("there are no rows of numbers")

    headings = [""] * (layout.width - len(layout.header)) + layout.header
    columns = zip(headings, map("\n".join, pieces), strict=True)
    kept = [(heading, text) for heading, text in columns if heading or text.strip()]
    return Grid(
        [heading for heading, _ in kept],
        bool(layout.header),
        [text for _, text in kept],
        lines,
        warnings,
    )


def _batches(body: Iterator[Row], layout: Layout, warnings: list[str]) -> Iterator[list[Row]]:
    """The rows of data. The last few are held back until it is known that they are the last."""
    # Files that were joined end to end repeat their header.
    rows = (row for row in body if row[1] != layout.header and not is_comment(row[1]))
    held = list(islice(rows, FOOT_ROWS))
    while more := list(islice(rows, BATCH)):
        held += more
        yield held[:-FOOT_ROWS]
        held = held[-FOOT_ROWS:]
    while held and _is_footer(held[-1][1], layout):
        line, cells = held.pop()
        warnings.append(f"line {line}: {quote(' '.join(filled(cells)))} is skipped as a footer")
    if held:
        yield held


def _is_footer(cells: list[str], layout: Layout) -> bool:
    """Whether a row at the end is a total or a note, and not data with a typo."""
    first, *others = [cell.strip() for cell in filled(cells)] or [""]
    if TOTAL.fullmatch(first):
        return True
    if not is_word(first) or is_data(cells, layout.numeric) or layout.width == 1:
        return False
    if first.endswith(":") or ": " in first:
        return True
    prose = not others or (len(cells) != layout.width and not all(map(numeral, others)))
    return prose and (0 in layout.numeric or " " in first or len(cells) != layout.width)


def _resize(row: Row, layout: Layout, spaced: bool, warnings: list[str]) -> list[str]:
    """A row at the table's width, where nothing is lost by it."""
    line, cells = row
    spare = cells[layout.width :]
    if spaced or filled(spare):
        if not spaced:
            advice = "put quotes round a cell that holds the separator"
        else:
            advice = "put quotes round a cell that holds a space" if spare else "write NA for a gap"
        raise InputError(
            f"line {line}: {len(cells)} cells, where the table has {layout.width}; {advice}"
        )
    if len(cells) <= max(layout.numeric, default=0) and len(warnings) < FOOT_ROWS:
        warnings.append(
            f"line {line}: only {len(cells)} of {layout.width} cells; the last are taken as missing"
        )
    return cells[: layout.width] + [""] * (layout.width - len(cells))
