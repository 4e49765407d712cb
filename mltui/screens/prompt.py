"""Questions at the bottom of the screen, which leave the rest of it in view."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from mltui.errors import InputError
from mltui.screens.dialogs import Chooser, Dialog, T
from mltui.screens.widgets.field import Field
from mltui.screens.widgets.hints import draw_hints
from mltui.screens.widgets.sheet import Sheet


class Prompt(Dialog[T]):
    def __init__(self, question: str, read: Callable[[str], T], hint: str) -> None:
        super().__init__(question, [])
        self.field, self._read = Field(question, "", hint), read

    def compose(self) -> ComposeResult:
        yield from (Sheet(self.draw_behind), self.field)

    def on_input_submitted(self) -> None:
        try:
            self.close(self._read(self.field.text) if self.field.text.strip() else None)
        except InputError as error:
            self.field.complain(str(error))


class Essay(Prompt[None]):
    """A few sentences, kept in `draft` as they are typed."""

    BINDINGS = [Binding("enter", "submit", priority=True)]

    def __init__(self, read: Callable[[str], None], draft: dict[str, str], given: str) -> None:
        super().__init__("Answer", read, "")
        text = draft.get("answer", given)
        self.field, self._draft = Field("Answer", text, "then Enter", lines=True, prose=True), draft

    def on_text_area_changed(self) -> None:
        self._draft["answer"] = self.field.text

    def action_submit(self) -> None:
        self.on_input_submitted()


class Options(Chooser[int]):
    """A short list, chosen from by letter or with the arrows."""

    def __init__(self, options: list[tuple[str, str]]) -> None:
        super().__init__("", [(f"({key}) {text}", "", n) for n, (key, text) in enumerate(options)])
        self._letters = [key for key, _ in options]
        self.menu.styles.height = len(options)
        self.hints = [(f"a to {self._letters[-1]}", "answer"), *self.hints]

    def compose(self) -> ComposeResult:
        yield Sheet(lambda canvas: self.draw_behind(canvas.part(0, 0, height=canvas.height - 1)))
        yield from (self.menu, Sheet(lambda canvas: draw_hints(canvas, self.hints), 1))

    def on_key(self, event: events.Key) -> None:
        if event.key in self._letters:
            event.stop()
            self.close(self._letters.index(event.key))
