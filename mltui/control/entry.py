"""A value that is being typed straight into the chosen slider, or as the marker's place."""

from typing import Any, NamedTuple

from mltui.control import marker, sliders
from mltui.control.answer_box import AnswerBox
from mltui.control.run import LOCKED, Run
from mltui.engine.machine import Machine
from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.machines.params import Number, Rate

FIRST_CHARACTERS = frozenset("0123456789.")


class LoneMinus(AnswerBox):
    """A minus on a held slider. The next key shows whether it is a sign or a nudge."""


class Unturned(NamedTuple):
    """A run as it stood before a minus nudged it."""

    setup: Setup
    machine: Machine[Any]
    step: float

    @classmethod
    def of(cls, run: Run) -> "Unturned":
        return cls(run.setup, run.machine, max(run.wanted, run.place))

    def restore(self, run: Run) -> None:
        run.setup, run.player.machine = self.setup, self.machine
        run.seek(self.step)


def _chosen_number(run: Run) -> Number | None:
    kind = run.chosen_setting.kind if run.chosen_setting else None
    return kind if isinstance(kind, Number) else None


def begins_with(run: Run, key: str) -> bool:
    if run.marker is not None:
        return key in FIRST_CHARACTERS or key in ("-", "(")
    if key == "-":
        return run.holding == "sliders" and _chosen_number(run) is not None
    return key in FIRST_CHARACTERS and run.chosen_setting is not None


def begin(run: Run, key: str, unturned: Unturned | None) -> None:
    """With no slider held, a minus nudges at once. A digit straight after it takes that back."""
    if run.predicting and run.marker is None:
        raise InputError(LOCKED)
    kind = _chosen_number(run)
    signed = kind is not None and not isinstance(kind, Rate) and kind.least < 0
    if run.holding == "sliders" and key == "-":
        run.entry = LoneMinus(key)
    elif unturned and signed and not run.holding:
        unturned.restore(run)
        sliders.begin_typing(run, f"-{key}")
    else:
        sliders.begin_typing(run, key)


def _is_lone_minus(box: AnswerBox | None) -> bool:
    return isinstance(box, LoneMinus) and box.text == "-"


def minus_was_a_nudge(run: Run, next_key: str) -> bool:
    takes_it_back = next_key in ("escape", "backspace", "ctrl+c")
    return _is_lone_minus(run.entry) and not (next_key in FIRST_CHARACTERS or takes_it_back)


def press(run: Run, key: str) -> None:
    """A value that is refused stays, so that it can be mended or typed over."""
    if (box := run.entry) is None:
        return
    if _is_lone_minus(box):
        run.entry = AnswerBox(box.text + key) if len(key) == 1 else None
    elif len(key) == 1:
        box.type(key)
    elif key == "escape" or (key in ("enter", "backspace") and not box.text.strip()):
        run.entry = None
    elif key == "enter":
        try:
            (sliders.set_to if run.marker is None else marker.set_to)(run, box.text)
        except InputError:
            box.selected = True
            raise
        run.entry = None
    else:
        box.edit(f"shift+{key}" if key in ("left", "right") else key)


def question(run: Run) -> str:
    """What is being typed: "η", or "x, y"."""
    if run.marker is not None and (purpose := run.marker_purpose):
        return purpose.names[-1] if purpose.upright else ", ".join(purpose.names)
    return next((knob.label for knob in sliders.knobs(run) if knob.chosen), "")
