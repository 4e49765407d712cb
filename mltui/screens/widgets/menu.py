"""A list to choose from with the keys."""

import math
from collections.abc import Callable, Sequence

from mltui.control.dialogs import Item
from mltui.screens.widgets.bindings import bind
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.sheet import Sheet
from mltui.text import columns

BAR, BARS_END = 10, 78  # columns


def _draw_bar(canvas: Canvas, item: Item) -> None:
    """It is full only when all is done, and empty only when nothing is."""
    if item.share is not None and columns(item.detail) + 2 + BAR <= canvas.width:
        filled = BAR if item.share >= 1 else min(math.ceil(item.share * BAR), BAR - 1)
        after = canvas.put(canvas.width - BAR, 0, "■" * filled, Ink.GOAL)
        canvas.put(after, 0, "·" * (BAR - filled), Ink.FAINT)


class Menu(Sheet, can_focus=True):
    BINDINGS = [
        bind("down,j,tab", "move(1)"),
        bind("up,k,shift+tab", "move(-1)"),
        bind("enter,right,l,space", "choose"),
    ]

    def __init__(
        self, items: Sequence[Item], chosen: Callable[[Item], object], place: int = 0
    ) -> None:
        super().__init__(self._draw_items)
        self.items, self.place, self._chosen = items, place, chosen

    def action_move(self, by: int) -> None:
        self.place = (self.place + by) % len(self.items)
        self.redraw()

    def action_choose(self) -> None:
        self._chosen(self.items[self.place])

    @staticmethod
    def rows_of(items: Sequence[Item]) -> list[int | str]:
        """What each row holds: the place of an item, or a heading, or nothing."""
        rows: list[int | str] = []
        for place, item in enumerate(items):
            if item.heading is not None:
                rows += ["", item.heading] if rows else [item.heading]
            rows.append(place)
        return rows

    def draw_rows(self, canvas: Canvas, rows: Sequence[int | str], width: int) -> None:
        """`width` is the room for the names, which have their details beside them."""
        for y, row in enumerate(rows):
            if isinstance(row, str):
                canvas.line(0, y, row, Ink.STRONG)
            else:
                self.draw_name(canvas.part(0, y, width + 2), row)
                canvas.line(width + 4, y, self.items[row].detail, Ink.FAINT)
                _draw_bar(canvas.part(width + 4, y, BARS_END - width - 4), self.items[row])

    def draw_name(self, canvas: Canvas, place: int) -> None:
        if place == self.place:
            canvas.put(0, 0, "►", Ink.HERE)
        canvas.line(2, 0, self.items[place].name, Ink.HERE if place == self.place else Ink.PLAIN)

    def _draw_items(self, canvas: Canvas) -> None:
        rows = self.rows_of(self.items)
        room = max(canvas.height - 1 if len(rows) > canvas.height else canvas.height, 1)
        for last in range(room - 1, 2 * len(rows), room) if room > 1 else ():
            if last < len(rows) and rows[last] and isinstance(rows[last], str):
                rows.insert(last, "")  # a heading goes over the page with its items
        top = rows.index(self.place) // room * room  # by pages: scrolling would resend it all
        width = min(
            max(columns(item.name) for item in self.items),
            canvas.width // (2 if self.items[0].detail else 1),
        )
        self.draw_rows(canvas, rows[top : top + room], width)
        detail = self.items[self.place].detail
        if width + 4 + columns(detail) > canvas.width and len(rows) + 2 <= canvas.height:
            canvas.paragraph(len(rows) + 1, detail)
        if len(rows) > room:
            canvas.put(
                2, room, f"page {top // room + 1} of {math.ceil(len(rows) / room)}", Ink.FAINT
            )
