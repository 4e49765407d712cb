"""The first screen: carry on from last time, or choose a machine."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen

from mltui.screens.dialogs import Page
from mltui.screens.widgets import hints
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.menu import Item, Menu
from mltui.screens.widgets.sheet import Sheet

KEYS = Binding("question_mark", "help", "help"), Binding("q", "app.quit", "quit")
ABOUT = [
    "mltui walks through an algorithm one step at a time, and shows the arithmetic of each step "
    "with the real numbers in it. You can always go back.",
    "",
    "New to this? Start with Course 1. Or open any machine and explore: → takes a step, and ? "
    "shows every key.",
    "",
    "Your place is saved as you go, so it is safe to quit, or to lose the connection.",
]


class Home(Screen[None], inherit_bindings=False):
    BINDINGS = [*KEYS]

    def __init__(self, items: Callable[[], list[Item]]) -> None:
        super().__init__()
        self._items = items
        self.notice, self._ink = "", Ink.TROUBLE
        self.menu = Menu(items())
        self._foot = Sheet(self._draw_foot, height=3)

    def compose(self) -> ComposeResult:
        yield Sheet(self._draw_head, height=3)
        yield self.menu
        yield self._foot

    def on_screen_resume(self) -> None:
        if [item[:2] for item in self.menu.items] != [item[:2] for item in self._items()]:
            self.menu.items, self.menu.place = self._items(), 0
            self.menu.redraw()

    def tell(self, notice: str, trouble: bool = True) -> None:
        self.notice, self._ink = notice, Ink.TROUBLE if trouble else Ink.GOAL
        self._foot.redraw()
        self.on_screen_resume()

    def _draw_head(self, canvas: Canvas) -> None:
        canvas.line(
            canvas.put(0, 0, "mltui", Ink.STRONG) + 2,
            0,
            "see how machines learn, one step at a time",
        )
        canvas.line(0, 1, "Press Enter to start.", Ink.GOAL)

    def _draw_foot(self, canvas: Canvas) -> None:
        canvas.part(0, 0, height=2).paragraph(0, self.notice, self._ink)
        hints.draw_hints(canvas.part(0, 2), hints.moving() + hints.brief(KEYS))

    def action_help(self) -> None:
        self.app.push_screen(Page("About", ABOUT))
