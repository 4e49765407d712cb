"""The baselines: our screens under stock Textual with its default theme, or an empty app."""

import sys

from textual.app import App
from textual.widgets import Static


class Empty(App):
    def compose(self):
        yield Static("step 0")


if sys.argv[1:]:
    from textual.drivers.linux_driver import LinuxDriver

    from mltui import Setup
    from mltui.app import Mltui
    from mltui.opening import controller_for
    from mltui.screens.widgets.sheet import Sheet

    if "--whole" in sys.argv:  # as an ordinary widget does; ours marks only the rows that differ
        sys.argv.remove("--whole")
        refresh = Sheet.refresh
        Sheet.refresh = lambda sheet, *rows, **options: refresh(sheet, **options)
    app = Mltui(controller_for(Setup.of(*sys.argv[1:])), LinuxDriver)
    app.theme, app.ansi_color = "textual-dark", False
    app.run()
else:
    Empty().run()
