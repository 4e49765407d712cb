"""Text to read, a screenful at a time."""

import math

from textual.app import ComposeResult

from mltui.screens.dialogs.base import Dialog
from mltui.screens.widgets.bindings import bind
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.sheet import Sheet
from mltui.text import columns, wrap


class Reader(Dialog):
    TURNING_KEY = "space"
    BINDINGS = [
        bind("down,j,space,pagedown", "turn(1)"),
        bind("up,k,pageup", "turn(-1)"),
        bind("m,enter,question_mark,left,h", "close"),
        bind("q", "app.quit"),
    ]

    def __init__(self, heading: str, lines: list[str], *hints: tuple[str, str]) -> None:
        super().__init__(heading, [*hints, ("Esc", "close")])
        self.lines = lines
        self.sheet = Sheet(self._draw)
        self._page = 0

    def body(self) -> ComposeResult:
        yield self.sheet

    def action_turn(self, by: int) -> None:
        self._page += by
        self.sheet.redraw()

    def rows(self, width: int) -> list[tuple[str, Ink]]:
        return [
            (row, Ink.PLAIN)
            for line in self.lines
            for row in ([line] if columns(line) <= width else wrap(line, width))
        ]

    def _draw(self, canvas: Canvas) -> None:
        rows = self.rows(canvas.width)
        room = max(canvas.height - 1 if len(rows) > canvas.height else canvas.height, 1)
        pages = math.ceil(len(rows) / room)
        self._page %= max(pages, 1)
        for y, (row, ink) in enumerate(rows[self._page * room :][:room]):
            canvas.put(0, y, row, ink)
        if pages > 1:
            then = "next" if self._page + 1 < pages else "first"
            more = f"page {self._page + 1} of {pages}: {self.TURNING_KEY} for the {then}"
            canvas.right(room, more, Ink.FAINT)
