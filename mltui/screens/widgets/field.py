"""A labelled place to type, with room beneath it for what is wrong."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input

from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.sheet import Sheet
from mltui.text import columns, printable, wrap

LABEL_WIDTH = 14


class Field(Vertical):
    DEFAULT_CSS = """
    Field, Field > Horizontal { height: auto; }
    Field Input, Field Input:ansi, Field TextArea, Field TextArea:ansi {
        width: 1fr; margin-right: 1; padding: 0; color: $foreground; background: $background;
    }
    Field .input--cursor, Field Input:ansi > .input--cursor, Field .input--selection,
    Field TextArea .text-area--cursor, Field TextArea .text-area--selection {
        color: $foreground !important; background: $background !important;
        text-style: reverse !important;
    }
    Field .input--placeholder, Field .input--suggestion, Field TextArea .text-area--placeholder {
        color: $foreground !important; text-style: dim !important;
    }
    Field TextArea { height: auto; max-height: 6; scrollbar-size: 0 0; }
    """

    def __init__(self, label: str, text: str = "", hint: str = "", lines: bool = False) -> None:
        super().__init__()
        self.label = label
        self.problem = ""
        self._label = Sheet(self._draw_label, height=1)
        self._label.styles.width = max(LABEL_WIDTH, columns(label) + 5)
        self._problem = Sheet(self._draw_problem, height=0)
        self.editor: Widget
        if lines:
            from textual.widgets import TextArea  # slow to load, and most forms have none

            text = "\n".join(map(printable, text.expandtabs(4).splitlines()))
            self.editor = TextArea(
                text, compact=True, highlight_cursor_line=False, placeholder=printable(hint)
            )
        else:
            self.editor = Input(printable(text), printable(hint), compact=True)
        self.editor.cursor_blink = False  # a blinking cursor sends bytes for ever

    def compose(self) -> ComposeResult:
        yield Horizontal(self._label, self.editor)
        yield self._problem

    @property
    def text(self) -> str:
        return str(getattr(self.editor, "value" if isinstance(self.editor, Input) else "text"))

    @text.setter
    def text(self, text: str) -> None:
        if isinstance(self.editor, Input):
            self.editor.value = text
            self.editor.cursor_position = len(text)

    def complain(self, problem: str) -> None:
        self.problem = problem
        self._problem.styles.height = len(self._problem_rows(self.size.width - 2))
        self._problem.redraw()

    def on_descendant_focus(self) -> None:
        self._label.redraw()

    def on_descendant_blur(self) -> None:
        self._label.redraw()

    def _draw_label(self, canvas: Canvas) -> None:
        focused = self.screen.focused is self.editor
        canvas.put(
            0, 0, f"{'►' if focused else ' '} {self.label}", Ink.HERE if focused else Ink.PLAIN
        )

    def _problem_rows(self, width: int) -> list[str]:
        first, *pointer = self.problem.split("\n")
        return wrap(first, width - LABEL_WIDTH) + pointer

    def _draw_problem(self, canvas: Canvas) -> None:
        for y, row in enumerate(self._problem_rows(canvas.width)):
            canvas.put(LABEL_WIDTH - 1, y, row, Ink.TROUBLE)
