"""The form that edits a machine's parameters. It is built from their declarations."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll

from mltui.errors import InputError
from mltui.machines.params import Choice, Document, Kind, Param, Switch
from mltui.machines.setups import Setup
from mltui.screens.dialogs import Dialog
from mltui.screens.widgets.canvas import Canvas, Ink
from mltui.screens.widgets.field import Field
from mltui.screens.widgets.sheet import Sheet

ONE_LINE = [("Enter", "apply"), ("tab", "next field"), ("Esc", "close")]
SEVERAL_LINES = [("Ctrl+S", "apply"), ("tab", "next field"), ("Esc", "close")]


class Form(Dialog[Setup]):
    DEFAULT_CSS = "Form VerticalScroll { height: 1fr; scrollbar-size: 0 0; }"
    AUTO_FOCUS = "Input, TextArea"
    BINDINGS = [
        Binding("ctrl+s", "apply"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, setup: Setup, draft: dict[str, str]) -> None:
        """`draft` holds what was typed and not applied, from one opening to the next."""
        super().__init__("Edit", ONE_LINE)
        self.setup, self.draft = setup, draft
        self.fields: dict[str, Field] = {}
        self._unchanged: dict[str, str] = {}
        self._doubted: dict[str, str] = {}
        for name, param in setup.params.items():
            text, hint = param.write(setup.values[name]), ""
            if setup.values[name] is None:
                used = param.write(setup.values_in_use[name])
                text, hint = (used, "") if type(param.kind) is Kind else ("", used or "none")
            lines = isinstance(param.kind, Document)
            self._unchanged[name] = Field(param.flag, text, hint, lines).text
            self.fields[name] = Field(param.flag, draft.get(name, text), hint, lines)

    def body(self) -> ComposeResult:
        yield VerticalScroll(*self.fields.values(), can_focus=False)
        yield Sheet(self._draw_help, height=2)

    @property
    def param(self) -> Param:
        """The parameter whose field has the keys."""
        focused = (name for name, field in self.fields.items() if field.editor is self.focused)
        return self.setup.params[next(focused, next(iter(self.fields)))]

    def _draw_help(self, canvas: Canvas) -> None:
        kind, choices = self.param.kind, ""
        if isinstance(kind, Choice | Switch):
            choices = f" ({', '.join(kind.options) if isinstance(kind, Choice) else 'yes or no'})"
        canvas.line(0, 0, f"{self.param.flag}: {self.param.help}{choices}", Ink.FAINT)

    def on_descendant_focus(self) -> None:
        self.hints = SEVERAL_LINES if isinstance(self.param.kind, Document) else ONE_LINE
        for sheet in self.query(Sheet):
            sheet.redraw()

    @property
    def changes(self) -> dict[str, str]:
        return {n: f.text for n, f in self.fields.items() if f.text != self._unchanged[n]}

    def action_close(self) -> None:
        self._forget_draft()
        self.draft.update(self.changes)
        self.close(None)

    def on_input_submitted(self) -> None:
        self.action_apply()

    def _raise_doubts(self, setup: Setup | None) -> None:
        """A reader skips a bad line with a warning. In text just typed, that is worth a stop."""
        typed = [n for n in self.changes if isinstance(self.setup.params[n].kind, Document)]
        if setup and typed and setup.algorithm.doubts() and self._doubted != self.changes:
            self._doubted = self.changes
            doubt = setup.algorithm.doubts()[0]
            raise InputError(f"{doubt}. Mend it, or apply again to go on.", typed[0])

    def _forget_draft(self) -> None:
        for name in self.fields:
            self.draft.pop(name, None)

    def action_apply(self) -> None:
        try:
            setup = self.setup.with_values(self.changes) if self.changes else None
            self._raise_doubts(setup)
        except InputError as error:
            guilty = self.fields.get(error.param or "", self.fields[self.param.name])
            for field in self.fields.values():
                field.complain(str(error) if field is guilty else "")
            guilty.editor.focus(scroll_visible=False)
            self.call_after_refresh(guilty.scroll_visible, animate=False)
        else:
            self._forget_draft()
            self.close(setup)
