"""A question on the bottom line, which leaves the screen in view."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Vertical

from mltui.errors import InputError
from mltui.screens.dialogs import Dialog, T
from mltui.screens.widgets.field import Field


class Prompt(Dialog[T]):
    DEFAULT_CSS = "Prompt > Vertical { height: auto; }"

    def __init__(self, question: str, read: Callable[[str], T], hint: str, text: str = "") -> None:
        super().__init__(question, [])
        self.field, self._read = Field(question, text, hint), read

    def compose(self) -> ComposeResult:
        yield Vertical(self.field)

    def on_input_submitted(self) -> None:
        try:
            self.close(self._read(self.field.text) if self.field.text.strip() else None)
        except InputError as error:
            self.field.complain(str(error))
