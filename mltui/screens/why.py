"""Draws the asking of why: the cursor on a number, or an open number with its sources."""

import re
from collections.abc import Sequence

from mltui.control.asking import Spot
from mltui.control.why import READING_ROWS, Why
from mltui.screens.widgets.canvas import Canvas, Ink, Tag
from mltui.screens.widgets.working import draw_working
from mltui.text import Charset, clip, columns, number
from mltui.why.explanation import Explanation, sentence, table

PANEL_ROWS = 11  # the least that an open number needs
PANEL_SHARE = 0.4  # of a tall window
GOES_INTO = "goes into"


def rows_for(why: Why, height: int, usual: int) -> int:
    """How many rows to take. The picture stays as it is if the usual ones are enough."""
    return usual if why.opened is None else max(usual, PANEL_ROWS, int(PANEL_SHARE * height))


def hints_for(why: Why) -> list[tuple[str, str]]:
    if why.opened is None:
        keys = [("arrows", "choose a number"), ("Enter", "open it")]
    else:
        keys = [("up down" if Charset.ascii else "↑ ↓", "choose"), ("→", "open"), ("←", "back")]
    return [*keys, ("/", "by name"), ("?", "help"), ("Esc", "close")]


def _light_up(why: Why, tags: Sequence[Tag]) -> None:
    """Offer the picture's numbers to the cursor, and mark what the present ones belong to."""
    placed = sorted((*tag.area.corner[::-1], tag.area.width, tag.name) for tag in tags if tag.name)
    just_begun = not (why.asking.in_picture or why.asking.cursor or why.asking.trail)
    why.asking.in_picture = [Spot(name, "picture", y, x, x + size) for y, x, size, name in placed]
    if just_begun and (chosen := [tag.name for tag in tags if tag.chosen]):
        why.asking.cursor = [spot.name for spot in why.spots].index(chosen[0])
    for tag in tags:
        related = tag.about and any(re.match(tag.about, name) for name in why.lit)
        if tag.name in why.lit or related:
            tag.area.highlight(Ink.HERE_CHOSEN)
        elif tag.row is not None and tag.row == why.lit_row:  # a point, with a cell on each side
            tag.area.put(0, 0, "[")
            tag.area.put(2, 0, "]")
            tag.area.highlight(Ink.HERE_CHOSEN)


def draw(canvas: Canvas, why: Why, tags: Sequence[Tag]) -> None:
    """`tags` are those of the picture, which has been drawn already."""
    why.asking.width = canvas.width
    _light_up(why, tags)
    if why.opened:
        _draw_opened(canvas, why, why.opened)
    elif why.spots:  # a very narrow terminal has room for none
        _draw_cursor(canvas, why)


def _draw_cursor(canvas: Canvas, why: Why) -> None:
    top = max(canvas.height - READING_ROWS - 1, 0)
    draw_working(canvas, why.lines, top, "", Ink.PLAIN)
    if why.readings:
        canvas.put(0, top, "now", Ink.FAINT)
    for spot, text in why.readings:
        canvas.put(spot.end - columns(text), top + spot.row, text)
    spot = why.spot
    if spot.part != "picture":
        y = spot.row + (top if spot.part == "readings" else 0)
        canvas.part(spot.start, y, spot.end - spot.start, 1).highlight(Ink.HERE_CHOSEN)
    x = canvas.put(0, canvas.height - 1, f"Why is {spot.name} what it is?", Ink.STRONG)
    canvas.line(x + 2, canvas.height - 1, why.meaning, Ink.FAINT)


def _draw_opened(canvas: Canvas, why: Why, opened: Explanation) -> None:
    _draw_trail(canvas, why.asking.trail)
    body, y = canvas.part(2, 0), 1
    for line in opened.worked(body.width):
        body.line(0, y, line, Ink.STRONG)
        y += 1
    x = body.line(0, y, sentence(opened.meaning)) if opened.meaning else 0
    if opened.code and x + 3 + columns(opened.code) <= body.width:
        body.right(y, opened.code, Ink.FAINT)
    roomy = canvas.height > PANEL_ROWS + 2 or len(opened.sources) + y + 5 <= canvas.height
    gap = 1 if roomy else 0
    y += 1 + gap
    y += _draw_sources(canvas.part(0, y, height=canvas.height - y - 1 - gap), why, opened)
    _draw_uses(canvas.part(0, y + gap), why, first=len(opened.sources))


def _draw_trail(canvas: Canvas, trail: Sequence[str]) -> None:
    """The way back. When it is too long, its start gives way."""
    *earlier, last = trail[-canvas.width :]
    arrow = " < " if Charset.ascii else " ‹ "
    text = "".join(name + arrow for name in earlier)
    while earlier and columns(text + last) > canvas.width - 6:
        earlier.pop(0)
        text = "".join(name + arrow for name in ["…", *earlier])
    canvas.put(0, 0, "─" * canvas.width, Ink.FAINT)
    canvas.line(canvas.put(1, 0, f" {text}"), 0, f"{last} ", Ink.HERE)


def _draw_sources(canvas: Canvas, why: Why, opened: Explanation) -> int:
    """A page of the sources, which turns with the cursor. Returns how many rows it took."""
    sources, room = opened.sources, max(canvas.height - 1, 1)
    if not sources:
        canvas.put(0, 0, "comes from no other number here", Ink.FAINT)
        return 1
    cursor = why.asking.cursor % len(why.choices)
    first = min(cursor, len(sources) - 1) // room * room
    page = sources[first : first + room]
    canvas.put(0, 0, "comes from", Ink.FAINT)
    if len(page) < len(sources):
        order = ", largest terms first" if any(each.term is not None for each in page) else ""
        canvas.right(
            0, f"{first + 1:,} to {first + len(page):,} of {len(sources):,}{order}", Ink.FAINT
        )
    for place, row in enumerate(table(page), first):
        mark, ink = ("►", Ink.HERE) if place == cursor else (" ", Ink.PLAIN)
        canvas.line(0, 1 + place - first, f"{mark} {row}", ink)
    return 1 + min(len(sources), room)


def _draw_uses(canvas: Canvas, why: Why, first: int) -> None:
    """One row, which slides along to keep the cursor in view."""
    uses, total = why.uses
    if not uses:
        return
    left = canvas.put(0, 0, GOES_INTO, Ink.FAINT) + 1
    cursor = why.asking.cursor % len(why.choices) - first
    texts = [clip(f"{use.name} = {number(use.value)}", canvas.width // 2) for use in uses]
    room, start = canvas.width - left - len(f"  and {total:,} more"), 0
    while sum(columns(text) + 3 for text in texts[start : cursor + 1]) > room and start < cursor:
        start += 1
    x = left
    for place, text in enumerate(texts[start:], start):
        if x + columns(text) + 3 > left + room and place > start and place + 1 < total:
            canvas.line(x + 1, 0, f"and {total - place:,} more", Ink.FAINT)
            return
        mark, ink = ("►", Ink.HERE) if place == cursor else (" ", Ink.PLAIN)
        x = canvas.line(x, 0, f"{mark} {text}", ink) + 1
    if total > len(uses):
        canvas.line(x + 1, 0, f"and {total - len(uses):,} more", Ink.FAINT)
