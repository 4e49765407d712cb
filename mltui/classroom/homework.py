"""The students' copy of homework: the same pages, with nothing that tells of an answer.

The copy is written afresh, so that no comment comes with it. A question keeps only the keys that
are listed here, so one that is added to the format stays out until it is known to be safe.
"""

import tempfile
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.lessons import IN_A_CLASS
from mltui.lessons.closeness import tolerance_of
from mltui.lessons.facts import entries_of
from mltui.lessons.format import Landing, Mend, NumberQuestion
from mltui.lessons.loading import Lesson, load_whole
from mltui.lessons.page import Page, alterations
from mltui.machines.params import File

WITHHELD = "withheld"
ALWAYS_KEPT = ("kind", "ask", "points")
# For each kind of question, the keys that are kept, and what stands in for those that it needs.
KINDS: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "number": (("hide_working",), {"value": WITHHELD}),
    "marker": (("hide_working", "tolerance", "axis"), {"value": WITHHELD}),
    "text": ((), {"accept": [WITHHELD]}),
    "choice": (("predict",), {}),
    "several": (("predict",), {}),
    "walk": (("vary", "height", "score", "stride", "steps"), {"require": [WITHHELD]}),
    "mend": (("vary", "at", "steps"), {"require": [WITHHELD]}),
    "goal": (("vary", "at", "steps"), {"require": [WITHHELD], "solution": {}}),
    "build": ((), {"test": [{"input": "", "require": [WITHHELD]}], "solution": WITHHELD}),
    "written": ((), {}),
}


def students_copy(lesson: Lesson) -> Lesson:
    """Raises InputError if a page's own words would give its answer away."""
    document = tomllib.loads(lesson.text)
    for page, table in zip(lesson.pages, document["page"], strict=True):
        if page.question:
            table["question"] = _without_key(page, table["question"])
        if isinstance(page.question, Mend) and "preset" in table:
            _spell_out_preset(page, table)
        _remove_afterthoughts(page, table)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, IN_A_CLASS)
        copy.write_text(tomli_w.dumps(document), encoding="utf-8")
        return load_whole(copy, beside=lesson.path)


def _remove_afterthoughts(page: Page, table: dict[str, Any]) -> None:
    """Take out what a page shows or says only once its question has been answered."""
    if "layers" in table:  # otherwise this is all that keeps those layers hidden
        table.pop("layers_after", None)
    table.pop("recap", None)
    # A formula that is named only for a goal's replies may be the goal's own condition.
    names, shown = page.source.names, page.source.readings or []
    table["names"] = {formula: names[formula] for formula in shown if formula in names}


def _without_key(page: Page, question: dict[str, Any]) -> dict[str, Any]:
    kept, stand_ins = KINDS[question["kind"]]
    public = {key: question[key] for key in (*ALWAYS_KEPT, *kept) if key in question}
    public |= stand_ins | {WITHHELD: {}}
    if "option" in question:
        public["option"] = [{"text": option["text"]} for option in question["option"]]
    if isinstance(page.question, Landing):
        labels = list(page.marker_labels)
        # A value that is just its labels tells nothing, and follows each student's own numbers.
        start = question["value"] if entries_of(page.question.value) == labels else None
        public["start"] = question.get("start") or start or list(page.marker_start)
        public["labels"] = labels
    if isinstance(page.question, NumberQuestion):
        if "{answer}" in page.source.text + page.question.ask:
            raise InputError(f"page {page.number} shows its own {{answer}}, so is no homework")
        public[WITHHELD] = {"closeness": tolerance_of(page), "numbers": _numbers_in(page)}
        if page.last_open_step is not None:  # which is all that keeps the later steps shut
            public["at"] = page.last_open_step + 1
    return public


def _spell_out_preset(page: Page, table: dict[str, Any]) -> None:
    """A preset's name would tell what is broken, so all the settings stand in its place."""
    setup = page.changed({})
    given = {setup.param_named(name).name: value for name, value in table.get("params", {}).items()}
    params = {name: text for name, text in setup.texts.items() if text is not None}
    params |= {name: given[name] for name in given if isinstance(setup.params[name].kind, File)}
    table["params"] = params | given
    is_drawn = table.pop("preset") != page.source.preset
    if is_drawn or alterations(Setup.of(setup.name, None, **page.values(params)), setup):
        raise InputError(f"page {page.number} needs params in place of its preset, to be homework")


def _numbers_in(page: Page) -> int:
    if isinstance(page.answer, str):
        return 0
    return len(page.answer) if isinstance(page.answer, list) else 1
