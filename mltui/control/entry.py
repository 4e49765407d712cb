"""A value that is being typed straight into the chosen slider, or as the marker's place."""

from mltui.control import marker, sliders
from mltui.control.run import LOCKED, Run
from mltui.errors import InputError
from mltui.machines.params import Number, Rate

FIRST_CHARACTERS = frozenset("0123456789.")


def begins_with(run: Run, key: str) -> bool:
    if run.marker is not None:
        return key in FIRST_CHARACTERS or key in ("-", "(")
    return key in FIRST_CHARACTERS and run.chosen_setting is not None


def begin(run: Run, key: str, after_minus: bool) -> None:
    """A minus is the key that nudges down. A digit straight after it shows that it was a sign."""
    if run.predicting and run.marker is None:
        raise InputError(LOCKED)
    kind = run.chosen_setting.kind if run.chosen_setting else None
    signed = isinstance(kind, Number) and not isinstance(kind, Rate) and kind.least < 0
    sliders.begin_typing(run, f"-{key}" if after_minus and signed else key)


def press(run: Run, key: str) -> None:
    """A value that is refused stays, so that it can be mended or typed over."""
    if (box := run.entry) is None:
        return
    if len(key) == 1:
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
