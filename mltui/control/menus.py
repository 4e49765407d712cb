"""The lists that a student chooses from: the main menu, a course's lessons, and the presets."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from mltui.control import own_work
from mltui.control.dialogs import Choose, Item
from mltui.control.run import Run
from mltui.control.saves import LESSON, Save
from mltui.engine.setups import Setup
from mltui.lessons import COURSES, built_in, courses, tallies
from mltui.machines import by_group
from mltui.storage import list_private, state_folder

DETAIL_WIDTH = 52  # columns that are left beside a course's name and its bar

Open = Callable[[str], object]


def main_menu(
    last: Save | None, machine: Open, course: Open, lesson: Open, term: Callable[[Any], object]
) -> list[Item]:
    items = []
    if last and last.machine == LESSON:
        items.append(Item("Continue", last.where, partial(lesson, last.values.get("path") or "")))
    elif last:
        items.append(Item("Continue", last.where, partial(machine, last.machine)))
    if list_private(state_folder() / "classes", "*.json"):
        from mltui.control import classes  # which only those who have a class need wait for

        items += classes.on_main_menu(term)
    for place, (name, (title, summary)) in enumerate(courses().items()):
        progress, share = tallies.of_course(built_in(name))
        short = len(f"{summary}: {progress}") <= DETAIL_WIDTH
        detail = f"{summary}: {progress}" if progress and short else progress or summary
        heading = None if place else "Lessons"
        items.append(Item(title, detail, partial(course, name), heading, share=share))
    for group, entries in by_group().items():
        for place, (name, entry) in enumerate(entries.items()):
            heading, choose = None if place else group, partial(machine, name)
            items.append(Item(entry.title, entry.summary, choose, heading, in_column=True))
    return items


def lessons_of(course: str, lesson: Open) -> Choose:
    """The list opens at the first lesson that is not done."""
    from mltui.control.belongings import tally_of
    from mltui.lessons.loading import load

    items = []
    for number, (name, path) in enumerate(built_in(course).items(), 1):
        found = load(path)
        tally = tally_of(found)
        detail, share = (str(tally), tally.share) if str(tally) else (found.summary, None)
        items.append(Item(f"{number}. {found.title}", detail, partial(lesson, name), share=share))
    place = next((n for n, item in enumerate(items) if item.detail != "done"), 0)
    return Choose(": ".join(COURSES[course]), items, place)


def presets_of(
    run: Run,
    present: Path | None,
    reopen: Callable[[Save], object],
    delete: Callable[[Path], object],
) -> Choose:
    """The presets, and then the student's own work, apart from what is open at `present`."""

    def load(preset: str) -> None:
        run.replace(Setup.of(run.setup.name, preset))
        run.arrange()

    presets = run.setup.algorithm.presets
    items = [Item(name, preset.watch, partial(load, name)) for name, preset in presets.items()]
    for path, save in own_work.listed(run.setup.name).items():
        if path != present:
            when = time.strftime("%d %b %H:%M", time.localtime(save.touched))
            heading = "Your own, newest first" if len(items) == len(presets) else None
            items.append(
                Item(when, save.title, partial(reopen, save), heading, partial(delete, path))
            )
    return Choose(
        "Presets", items, list(presets).index(run.setup.preset) if run.setup.preset else 0
    )
