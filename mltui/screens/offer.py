"""Tells the author's commands what the screen has for a page, and what it would show."""

from mltui.control import keymap
from mltui.control.dialogs import Outbox
from mltui.control.readings import readings_of
from mltui.control.run import NoLimits, Run
from mltui.engine.setups import Setup
from mltui.lessons.authoring import Offer
from mltui.lessons.page import Page
from mltui.screens import screen_for, views_of
from mltui.screens.widgets.canvas import Canvas


def offer_for(setup: Setup) -> Offer:
    views = views_of(setup.name)
    keys = [*keymap.keys_of_run(setup), keymap.PRESETS]
    return Offer(
        layers={name: view.layers for name, view in views.items()},
        diagnoses=screen_for(setup.name).diagnoses,
        keys=[name for key in keys for name in key.names.split() if len(name) == 1],
        has_marker=lambda name: views[name].marker(Run(setup, views, Outbox())) is not None,
        has_plot=lambda name: _has_plot(Run(setup, views, Outbox()), name),
    )


def _has_plot(run: Run, view: str) -> bool:
    pictures = screen_for(run.setup.name)(run)
    pictures.picture(view).draw(Canvas(78, 12))
    return pictures.marker_plot is not None


def picture_in_words(page: Page) -> list[str]:
    """What plain mode says of a page's picture and readings, before its question is answered."""
    setup = page.changed({})
    run = Run(setup, views_of(setup.name), Outbox(), NoLimits(page.last_open_step), page.direction)
    run.show(page.source.view)
    run.player.step(page.source.step)
    describe = screen_for(setup.name)(run).picture(run.view).describe if run.has_picture else None
    return "\n".join([*(describe() if describe else []), *readings_of(run)]).splitlines()
