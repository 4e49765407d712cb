"""The end of a lesson: what the student did, above a list of where to go next."""

from textual.app import ComposeResult

from mltui.control.dialogs import ShowRecap
from mltui.screens.dialogs.page import Reader
from mltui.screens.widgets.canvas import Ink
from mltui.screens.widgets.hints import moving
from mltui.screens.widgets.menu import Menu
from mltui.text import wrap

MENU_ROWS = 10  # that a long list keeps, however much there is to say


class Recap(Reader):
    TURNING_KEY = "PgDn"  # the list has the space bar

    def __init__(self, request: ShowRecap) -> None:
        super().__init__(request.heading, request.lines)
        self.hints = [*moving(), ("Esc", "back to the page")]
        self._news = request.news
        self.menu = Menu(request.items, lambda item: self.close(item.choose), request.place)

    def on_resize(self) -> None:
        """The list follows straight on from the words, and has all the rows that they leave."""
        width, height = self.app.size
        listed = min(len(Menu.rows_of(self.menu.items)), MENU_ROWS)
        said = len(self.rows(width - 2))
        self.sheet.styles.height = min(
            said + 1 if said else 0, max(height - self.head_rows - 1 - listed, 0)
        )

    def body(self) -> ComposeResult:
        yield self.sheet
        yield self.menu

    def rows(self, width: int) -> list[tuple[str, Ink]]:
        rows = [(row, Ink.STEP) for row in wrap(self._news, width)]
        if self.lines:
            rows.append(("What you did", Ink.STRONG))
        for line in self.lines:
            for place, row in enumerate(wrap(line, width - 2)):
                rows.append((f"{' ' if place else '•'} {row}", Ink.GOAL))
        return rows
