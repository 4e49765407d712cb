"""A list to choose from with the keys."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.binding import Binding

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.sheet import Sheet
from mltui.text import clip, columns


class Item(NamedTuple):
    name: str
    detail: str
    choose: Callable[[], object]
    heading: str | None = None  # starts a new group


class Menu(Sheet, can_focus=True):
    BINDINGS = [
        Binding("down,j,tab", "move(1)"),
        Binding("up,k,shift+tab", "move(-1)"),
        Binding("enter,right,l,space", "choose"),
    ]

    def __init__(self, items: Sequence[Item], place: int = 0) -> None:
        super().__init__(self._draw_items)
        self.items, self.place = items, place

    def action_move(self, by: int) -> None:
        self.place = (self.place + by) % len(self.items)
        self.redraw()

    def action_choose(self) -> None:
        self.items[self.place].choose()

    def _draw_items(self, canvas: Canvas) -> None:
        rows: list[int | str] = []
        for place, item in enumerate(self.items):
            if item.heading is not None:
                rows += [""] * bool(rows) + [item.heading] * bool(item.heading)
            rows.append(place)
        room = max(canvas.height - (len(rows) > canvas.height), 1)
        top = rows.index(self.place) // room * room  # by pages: scrolling would resend it all
        width = min(
            max(columns(item.name) for item in self.items),
            canvas.width // (2 if self.items[0].detail else 1),
        )
        for y, row in enumerate(rows[top : top + room]):
            if isinstance(row, str):
                canvas.line(0, y, row, Ink.STRONG)
                continue
            name, detail, *_ = self.items[row]
            if row == self.place:
                canvas.put(0, y, "►", Ink.HERE)
            canvas.put(2, y, clip(name, width), Ink.HERE if row == self.place else Ink.PLAIN)
            canvas.line(width + 4, y, detail, Ink.FAINT)
        detail = self.items[self.place].detail
        if width + 4 + columns(detail) > canvas.width and len(rows) + 2 <= canvas.height:
            canvas.paragraph(len(rows) + 1, detail)
        if len(rows) > room:
            canvas.put(2, room, f"page {top // room + 1} of {-(-len(rows) // room)}", Ink.FAINT)
