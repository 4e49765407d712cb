"""Chooses the keys for the bottom line. Those near the end go first when there is no room."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from mltui.control import keymap, marker
from mltui.control.run import Run
from mltui.text import Charset

if TYPE_CHECKING:
    from mltui.control.lesson import OpenLesson

Hints = list[tuple[str, str]]

ENTRY: Hints = [("Enter", "use this value"), ("Esc", "leave it as it was")]


def for_run(run: Run) -> Hints:
    if run.holding:
        step = [("l", "step")] if run.holding == "marker" else [("l", "step"), ("space", "play")]
        return [*_in_hand(run), *step, ("Esc", "let go"), ("?", "help")]
    hints = [("→", "step"), ("←", "back"), ("space", "play")]
    if run.setup.algorithm.does_arithmetic:
        hints = [("→ ←", "step"), ("space", "play"), ("y", "why")]
    if run.setup.cure:
        hints.append(("f", "fix"))
    hints += [("e", "edit"), ("p", "presets"), ("v", "view")]
    hints.append(("@", "mark") if run.marker_purpose else ("g", "go to"))
    return [*hints, ("?", "help"), ("q", "quit")]


def _in_hand(run: Run, can_type: bool = True) -> Hints:
    up_down = "up down" if Charset.ascii else "↑ ↓"
    typing = [("0-9", "type")] if can_type else []
    if run.holding == "sliders":
        choosing = [(up_down, "choose")] if len(run.settings) > 1 else []
        return [("← →", "turn"), *choosing, *typing]
    purpose, arrows = run.marker_purpose, "← →" if len(run.marker or ()) == 1 else "arrows"
    hints = [(up_down if purpose and purpose.upright else arrows, "move")]
    if purpose and marker.can_place(run):
        hints.append(("Enter", purpose.action))
    return hints + typing


def for_page(lesson: OpenLesson, cramped: bool) -> Hints:
    run, question = lesson.run, lesson.page.question
    hints = _in_hand(run, can_type=not lesson.has_box) if run and run.holding else []
    if not (run and marker.can_place(run)):
        hints.append(("Enter", _meaning_of_enter(lesson)))
    if run and _speaks_of_playing(lesson) and not lesson.typing and _steps(run):
        hints.append(("space", "pause" if run.player.playing else "play"))
    if lesson.sitting.offers_fresh_numbers:
        hints.append(("F8", "fresh numbers"))
    has_hints = bool(question and question.hints)
    stepping = [("→ ←", "step")] if run and not run.holding and _steps(run) else []
    task = _for_task(run, lesson.needs_playing) if run else []
    if lesson.typing:
        if run is None or run.direction is None or task:
            hints.append(("Tab", "machine keys" if run else "other keys"))
        if has_hints:
            hints.append(("F1", "hint"))
        hints += [("F2", "skip"), *stepping]
        return [*hints, ("PgUp", "back"), ("PgDn", "next"), ("F9", "glossary"), ("Esc", "menu")]
    hints += [hint for hint in task if hint[0] not in dict(hints)]
    if lesson.has_box and run and (run.direction is None or task or lesson.handed_over):
        hints.append(("Tab", "to the answer" if lesson.handed_over else "machine keys"))
    if lesson.goes_on:
        hints += [("z", "walk again")] if lesson.walking else []
        hints.append(("N", "back"))
    else:
        hints += [("H", "hint"), ("u", "skip")] if has_hints else [("u", "skip")]
    hints += stepping
    if cramped and ("d" not in lesson.letters or lesson.handed_over or not lesson.has_box):
        hints.append(("d", "picture" if lesson.prefers_working else "working"))
    if not lesson.goes_on:
        hints.append(("n", "next"))
    return [*hints, ("*", "glossary"), ("m", "menu"), ("?", "help"), ("q", "quit")]


def _speaks_of_playing(lesson: OpenLesson) -> bool:
    source = lesson.page.source
    return bool(source.play or re.search(r"(?i)\bspace\b", f"{source.text} {lesson.feedback}"))


def _meaning_of_enter(lesson: OpenLesson) -> str:
    if lesson.goes_on:
        return "more" if lesson.scroll.top < lesson.scroll.most else "next page"
    if lesson.walking:
        return lesson.walking.enter_means
    if lesson.run and lesson.run.lent_marker:
        return lesson.run.lent_marker.action
    return "answer" if lesson.has_box else "check"


def _steps(run: Run) -> bool:
    """A page that directs the screen offers the arrows only when they can do something."""
    if run.direction is None:
        return True
    return run.direction.steps and not (run.predicting and run.player.last_open() == 0)


def _for_task(run: Run, plays: bool) -> Hints:
    """The keys that change what the page lets change, and those that it asks for by name."""
    if (direction := run.direction) is None or run.predicting:
        return []
    hints: Hints = []
    if run.holding and _steps(run):
        hints.append(("space", "play") if plays else ("l", "step"))
    elif plays and _steps(run):
        hints.append(("space", "play"))
    for key in keymap.offered([*keymap.keys_of_run(run.setup), keymap.PRESETS], run):
        name = key.names.split()[0]
        by_name = set(direction.keys) & set(key.names.split())
        if key.help and (by_name or (key.hint and key is not keymap.MARKER)):
            hints.append((key.label or name, key.hint or key.help.split()[0].rstrip(",:;")))
    if run.settings and run.holding != "sliders":
        hints.append(("+ -", "turn"))
        if len(run.settings) > 1:
            hints.append(("/", "sliders"))
    if len(run.offered_views) > 1:
        hints.append(("v", "view"))
    return hints
