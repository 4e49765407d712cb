"""The page that `s` opens: it saves the trace, and shows how to come back to this step."""

from textual.binding import Binding

from mltui.export import exporting
from mltui.machines.setups import Setup
from mltui.screens.dialogs import Page
from mltui.screens.player import patiently
from mltui.text import columns


class Saved(Page):
    BINDINGS = [Binding("c", "save('csv')"), Binding("J", "save('json')")]

    def __init__(self, setup: Setup, step: int) -> None:
        super().__init__("Save", [], ("c", "also as CSV"), ("J", "also as JSON"))
        self.setup, self.step = setup, step

    def on_mount(self) -> None:
        self.lines = ["This command reopens the same step:", "", *self._command(), ""]
        self.action_save("text")

    def _command(self) -> list[str]:
        """Broken only where a shell will join it up again."""
        width, rows = max(self.app.size.width - 6, 20), [""]
        for word in self.setup.command(self.step):
            if rows[-1] and columns(rows[-1] + word) >= width:
                rows[-1:] = [rows[-1] + "\\", ""]
            rows[-1] += word + " "
        if max(map(columns, rows)) > width + 2:
            return ["It is too long to show here, and is the first line of the text file."]
        return rows

    def action_save(self, form: str) -> None:
        self.lines.append("Saving…")
        self.sheet.redraw()
        self.run_worker(self._save(form, len(self.lines) - 1))

    async def _save(self, form: str, row: int) -> None:
        self.lines[row] = await patiently(exporting(self.setup, self.step, form)) or ""
        self.sheet.redraw()
