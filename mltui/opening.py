"""Opens the screens. The first frame is sent before Textual loads, which takes longer than ours."""

from __future__ import annotations

import contextlib
import signal
import sys
import time
from typing import TYPE_CHECKING

from mltui.control.controller import Controller, Errand
from mltui.control.courtesy import BACK_OFF, STAMPEDE, Turn
from mltui.screens import views_of
from mltui.screens.still import has_fixed_colours, still
from mltui.terminal.cells import Grid
from mltui.terminal.wire import Wire, window_size
from mltui.text import Charset, shown

if TYPE_CHECKING:
    from mltui.control.sitting import Sitting
    from mltui.engine.setups import Setup


def controller_for(
    setup: Setup | None = None, step: int = 0, sitting: Sitting | None = None
) -> Controller:
    """A controller with this run or lesson open, or else at the menu."""
    controller = Controller(views_of)
    controller.start(setup, step, sitting)
    return controller


def launch(
    setup: Setup | None, step: int, sitting: Sitting | None, then: Errand | None = None
) -> int:
    """Run the app on this terminal. Returns the exit status."""
    controller, wire = controller_for(setup, step, sitting), Wire()
    if then:
        then(controller)
    Charset.shades = not has_fixed_colours()
    try:
        if not controller.at_menu:  # the menu is made of Textual's own widgets
            _show_first_frame(controller, wire)
            _let_others_show_theirs()
        from mltui.app import run

        status = run(controller, wire)
    finally:
        wire.close()
        farewell = controller.close()
    if farewell:
        with contextlib.suppress(OSError):  # the line may have dropped
            print(shown(farewell), flush=True)
    return status


def _show_first_frame(controller: Controller, wire: Wire) -> None:
    """The student can read this meanwhile, and any keys wait for the app."""
    from mltui.screens.frame import Frame  # the menu opens sooner without it

    for number in signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT:  # until the driver takes them
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    grid, size = Grid(), window_size()
    grid.feed(still(Frame(controller).draw, *size))
    wire.open()
    wire.show(grid, size)


def _let_others_show_theirs() -> None:
    """When a whole class starts together, all can be reading before any goes on loading."""
    turn = Turn(most_queueing=STAMPEDE, patience=4)
    while not turn.has_come():
        time.sleep(BACK_OFF)
