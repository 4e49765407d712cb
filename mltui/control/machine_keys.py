"""The keys that only some machines have. Their commands take the run."""

from functools import partial
from typing import Any

from mltui.control import experiments, files
from mltui.control.key import Key, needing, nudging
from mltui.engine.setups import Setup

INPUTS = Key(
    "i",
    experiments.try_inputs,
    "try a list of inputs, and see the verdicts",
    alters=True,
    asks=True,
    needs="rules",
    hint="try inputs",
)
PROMPT = Key(
    "t",
    experiments.ask_for_prompt,
    "type a prompt; the training is kept",
    alters=True,
    asks=True,
    needs="prompt",
    hint="prompt",
)
COLUMNS = Key(
    "x",
    files.choose_columns,
    "choose the columns to learn from and predict",
    alters=True,
    asks=True,
    hint="columns",
)


def _turning(name: str, direction: int, help: str = "", label: str = "") -> Key:
    command = partial(experiments.turn_weight, weight=name.lower(), direction=direction)
    return Key(name, command, help, label, alters=True)


def _turning_followed(name: str, direction: int, help: str = "", label: str = "") -> Key:
    command = partial(experiments.turn_followed_weight, direction=direction)
    return Key(name, command, help, label, alters=True, steady=True)


def _switching(unit: int, help: str = "", label: str = "") -> Key:
    return Key(
        str(unit),
        partial(experiments.switch_unit, unit=unit),
        help,
        label,
        alters=True,
        needs="off",
    )


OF_ONE_MACHINE = {
    "fsm": (INPUTS,),
    "turing": (INPUTS,),
    "regression": (
        _turning("w", 1, "turn w up or down by hand", "w W"),
        _turning("W", -1),
        _turning("b", 1, "turn b up or down by hand", "b B"),
        _turning("B", -1),
        Key(
            "a",
            experiments.ask_about_example,
            "ask about a new example",
            alters=True,
            asks=True,
            needs="ask",
            hint="ask",
        ),
        COLUMNS,
    ),
    "logistic": (COLUMNS,),
    "network": (
        _switching(1, "switch a hidden unit off or on; 0 switches them all on", "1 to 9"),
        *map(_switching, (2, 3, 4, 5, 6, 7, 8, 9, 0)),
        Key(
            "O",
            experiments.ask_for_units,
            "list the hidden units to switch off",
            alters=True,
            asks=True,
            needs="off",
        ),
        _turning_followed("w", 1, "turn the followed weight by hand", "w W"),
        _turning_followed("W", -1),
        COLUMNS,
    ),
    "memory": (
        Key(
            "w",
            experiments.mark_word,
            "make the latest word a name to keep, or a plain one",
            alters=True,
            needs="input",
            hint="name or not",
        ),
    ),
    "language": (PROMPT,),
    "transformer": (
        PROMPT,
        *needing(
            "written",
            nudging("w", experiments.write_token, 1, "write a token, or take one back", "w W"),
            nudging("W", experiments.write_token, -1),
        ),
        *needing(
            "array",
            nudging("a", experiments.open_array, 1, "open the next array, or go back", "a A"),
            nudging("A", experiments.open_array, -1),
        ),
    ),
}


def own_keys(setup: Setup) -> list[Key]:
    return [*_event_keys(setup), *OF_ONE_MACHINE.get(setup.name, ())]


def _event_keys(setup: Setup) -> list[Key]:
    if setup.name != "fsm":
        return []
    from mltui.control.events import event_keys

    machine: Any = setup.algorithm
    events = event_keys(machine)
    return [
        Key(
            name,
            partial(experiments.feed, key=name),
            f"feed the event {events[name]}" if name in events else "",
            alters=True,
            needs="input",
        )
        for name in dict.fromkeys([*events, *"0123456789"])
    ]
