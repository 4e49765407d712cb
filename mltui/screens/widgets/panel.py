"""What a machine's screen needs to know about a panel that sits above its picture."""

from textual.binding import Binding

from mltui.screens.widgets.sheet import Sheet


class Panel(Sheet, can_focus=True):
    title = ""  # for the top line
    keys: tuple[Binding, ...] = ()  # for the help
    prefers_working = False  # to the picture, when there is no room for both

    def rows_needed(self, width: int) -> int:
        raise NotImplementedError

    @property
    def last_open_step(self) -> int | None:
        """The machine may not go past this step."""
        return None

    @property
    def hides_working(self) -> bool:
        return False

    def brief(self, cramped: bool) -> list[tuple[str, str]]:
        """The keys for the bottom line."""
        raise NotImplementedError
