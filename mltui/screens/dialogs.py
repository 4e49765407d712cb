"""Panels that open over a screen. The top line stays in view, and Escape closes them."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.hints import draw_hints, moving
from mltui.screens.widgets.menu import Item, Menu
from mltui.screens.widgets.sheet import Sheet
from mltui.text import columns, wrap

T = TypeVar("T")


class Dialog(ModalScreen[T | None], Generic[T]):
    # What lies behind is copied rather than shown through, which Textual takes twice as long over.
    DEFAULT_CSS = "Dialog, Dialog:ansi { background: $background; overflow: hidden; }"
    BINDINGS = [Binding("escape", "close")]

    def __init__(self, heading: str, hints: list[tuple[str, str]], kept_rows: int = 0) -> None:
        """`kept_rows` of the screen behind stay in view, in place of the heading."""
        super().__init__()
        self.heading, self.hints = heading, hints
        self._behind = self.app.screen
        self._kept = 1 + kept_rows
        self.head_rows = self._kept + (0 if kept_rows else 3)

    def compose(self) -> ComposeResult:
        yield Sheet(self._draw_head, self.head_rows)
        yield from self.body()
        yield Sheet(lambda canvas: draw_hints(canvas, self.hints), height=1)

    def _draw_head(self, canvas: Canvas) -> None:
        self.draw_behind(canvas.part(0, 0, height=self._kept))
        canvas.line(0, self._kept + 1, self.heading, Ink.STRONG)

    def draw_behind(self, canvas: Canvas) -> None:
        y = 0
        for sheet in self._behind.query_children(Sheet):
            sheet.copy_to(canvas.part(0, y))
            y += sheet.size.height

    def redraw(self) -> None:
        for sheet in self.query(Sheet):
            sheet.redraw()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def action_close(self) -> None:
        self.close(None)

    def close(self, result: T | None) -> None:
        if self.is_active:  # on a slow link a second key can be queued behind the first
            self.dismiss(result)


class Chooser(Dialog[T]):
    BINDINGS = [Binding("m,left,h", "close"), Binding("q", "app.quit")]

    def __init__(self, heading: str, choices: Sequence[tuple[str, str, T]], place: int = 0) -> None:
        super().__init__(heading, [*moving(), ("Esc", "cancel")])
        items = [Item(name, detail, self._chooser(value)) for name, detail, value in choices]
        self.menu = Menu(items, place)

    def _chooser(self, value: T) -> Callable[[], None]:
        return lambda: self.close(value)

    def body(self) -> ComposeResult:
        yield self.menu


class Page(Dialog[None]):
    """Text to read, a screenful at a time."""

    BINDINGS = [
        Binding("down,j,space,pagedown", "turn(1)"),
        Binding("up,k,pageup", "turn(-1)"),
        Binding("m,enter,question_mark,left,h", "close"),
        Binding("q", "app.quit"),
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

    def _draw(self, canvas: Canvas) -> None:
        rows = [
            row
            for line in self.lines
            for row in ([line] if columns(line) <= canvas.width else wrap(line, canvas.width))
        ]
        room = max(canvas.height - (len(rows) > canvas.height), 1)
        pages = -(-len(rows) // room)
        self._page %= max(pages, 1)
        for y, row in enumerate(rows[self._page * room :][:room]):
            canvas.put(0, y, row)
        if pages > 1:
            canvas.right(room, f"page {self._page + 1} of {pages}: space for the next", Ink.FAINT)
