"""The one table of keys, for the screen and for plain mode.

The keys that only some machines have are in machine_keys.py.
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial

from mltui.control import commands, editing, files, marker, sliders, why
from mltui.control.key import Bound, Key, needing, nudging
from mltui.control.machine_keys import own_keys
from mltui.control.run import Run
from mltui.control.why import Why
from mltui.engine.setups import Setup
from mltui.machines.params import File


def _from_here(name: str, direction: int, help: str = "", label: str = "") -> Key:
    turn = partial(commands.nudge_from_here, direction=direction)
    return Key(name, turn, help, label, alters=True, steady=True, needs="live")


# These commands take the run.

STEPPING = needing(
    "stepping",
    Key("right l enter", partial(commands.step, by=1), "take one step", "→ l"),
    Key("left h", partial(commands.step, by=-1), "go back one step"),
)
REVEALING = needing(
    "revealing",
    Key("down j", commands.reveal, "reveal the working a line at a time"),
    Key("up k", commands.conceal, "hide the last line of working"),
)
PLAYING = needing(
    "stepping",
    Key("space", commands.play_or_pause, "play or pause"),
    Key("<", partial(commands.change_speed, by=-1), "play slower or faster", "< >"),
    Key(">", partial(commands.change_speed, by=1)),
    Key("G end", commands.finish, "run until the machine stops; any key interrupts"),
    Key("r home", partial(commands.go, to=0), "go back to step 0"),
    Key("g", commands.ask_for_step, "go to a step by its number", asks=True),
)
EDIT = Key(
    "e",
    editing.edit,
    "edit the parameters: use your own formula or file",
    alters=True,
    asks=True,
    needs="form",
    hint="edit",
)
CHOOSING = needing(
    "sliders",
    Key(
        "/ f6", sliders.take_hold, "give the arrows to the sliders, or take them back", steady=True
    ),
    Key("tab", partial(commands.next_setting, by=1), "choose the setting to nudge", steady=True),
    Key("shift+tab", partial(commands.next_setting, by=-1), steady=True),
    Key(
        ":",
        sliders.begin_typing,
        "type its value; a number needs no : first",
        alters=True,
        steady=True,
    ),
)
MARKER = Key(
    "@ f7",
    marker.take_out,
    "move a marker over the picture, or put it away",
    asks=True,
    needs="marker",
    hint="marker",
)
RUN = (
    *STEPPING,
    *REVEALING,
    Key("y", why.begin, "why is a number what it is? Open it, and its sources", needs="revealing"),
    *PLAYING,
    EDIT,
    *CHOOSING,
    nudging("+ =", commands.nudge, 1, "nudge it, and redo the run", "+ -"),
    nudging("-", commands.nudge, -1),
    _from_here("[", -1, "turn η down or up from this step onwards", "[ ]"),
    _from_here("]", 1),
    MARKER,
    Key(
        "v",
        partial(commands.next_view, by=1),
        "show the next picture (V, the one before)",
        needs="picture",
    ),
    Key("V", partial(commands.next_view, by=-1), needs="picture"),
    Key(
        "pagedown",
        partial(commands.turn_code, by=1),
        "turn a page of the code view",
        "PgDn PgUp",
        steady=True,
    ),
    Key("pageup", partial(commands.turn_code, by=-1), steady=True),
    Key("c", commands.keep, "keep this run on the plot, to compare (C clears)", hint="keep"),
    Key("C", commands.clear_kept),
    Key("f", commands.cure, "fix a preset that is meant to fail", alters=True, hint="fix"),
    Key("s", files.export, "save the working, and show how to reopen this step", hint="save"),
)
FILES = needing(
    "file data text",
    Key("o", files.open_file, "open a file of your own", alters=True, asks=True),
    Key("R f5", files.reload, "read the file again, after changing it elsewhere", alters=True),
    Key("S", files.save_as, "save the rules or table that you edited, as a file", asks=True),
)


def _moving(name: str, coordinate: int, by: int, help: str = "", label: str = "") -> Key:
    move = partial(marker.move, coordinate=coordinate, by=by)
    return Key(name, move, help, label, steady=True, turns=True)


HOLDING = {
    "sliders": (
        nudging("right", sliders.turn, 1, "turn the chosen slider", "← →"),
        nudging("left", sliders.turn, -1),
        Key("down", partial(sliders.choose, by=1), "choose another slider", "↑ ↓", steady=True),
        Key("up", partial(sliders.choose, by=-1), steady=True),
    ),
    "marker": (
        _moving("right", 0, 1, "move the marker; with Shift, five times as far", "arrows"),
        _moving("left", 0, -1),
        _moving("up", 1, 1),
        _moving("down", 1, -1),
        _moving("shift+right", 0, 5),
        _moving("shift+left", 0, -5),
        _moving("shift+up", 1, 5),
        _moving("shift+down", 1, -5),
        Key(":", sliders.begin_typing, "type its place; a number needs no : first", steady=True),
    ),
}
PLACE = Key("enter", marker.place, "use the point that the marker is on", steady=True)
LET_GO = Key("escape", Run.let_go, "give the arrows back to stepping", steady=True)


def keys_in_hand(run: Run) -> list[Key]:
    """The keys of the sliders or the marker, while those have the arrows. They come before all."""
    keys = list(HOLDING.get(run.holding, ()))
    if marker.can_place(run):
        keys.append(PLACE)
    if run.holding and not run.in_its_own_hold:
        keys.append(LET_GO)
    return keys


def offered(keys: Iterable[Key], run: Run) -> list[Key]:
    """Those of the keys that a page which directs the screen has a use for, or asks for."""
    if (direction := run.direction) is None:
        return list(keys)
    settings = run.settings
    features = {
        "stepping": direction.steps,
        "revealing": direction.steps and direction.has_working,
        "picture": direction.has_picture,
        "swapping": direction.has_picture and direction.has_working,
        "form": bool(direction.params - {each.param.name for each in settings}),
        "sliders": bool(settings),
        "live": direction.steps and any(each.param.role == "live" for each in settings),
        "marker": direction.arrows == "marker" or run.lent_marker is not None,
        "machine": True,
    }
    has = direction.params | {feature for feature, there in features.items() if there}
    return [
        key
        for key in keys
        if has & set(key.needs.split()) or set(direction.keys) & set(key.names.split())
    ]


def offers(run: Run, command: Callable[..., object]) -> bool:
    """Whether the run, on its page if it has one, has a key for this command."""
    keys = offered(keys_of_run(run.setup), run)
    return any(getattr(key.command, "func", key.command) is command for key in keys)


def keys_of_run(setup: Setup) -> list[Key]:
    """The machine's own keys come first, and so win: an event may be called + or -."""
    keys = own_keys(setup)
    if files.param_of_kind(setup, File):
        keys += FILES
    return [*keys, *RUN]


# These commands take the asking of why, which has the keyboard until it is closed.

ASKING = (
    Key("down j", partial(Why.down, by=1), "choose a number", "↑ ↓"),
    Key("up k", partial(Why.down, by=-1)),
    Key("right l", partial(Why.sideways, by=1), "open the chosen source, or go back", "→ ←"),
    Key("left h", partial(Why.sideways, by=-1)),
    Key("enter", Why.open, "open the chosen number"),
    Key("backspace", Why.back),
    Key("pagedown", partial(Why.leap, by=why.PAGE), "go through a long sum", "PgDn PgUp"),
    Key("pageup", partial(Why.leap, by=-why.PAGE)),
    Key("end", partial(Why.leap, by=sys.maxsize)),
    Key("home", partial(Why.leap, by=-sys.maxsize)),
    Key("a", Why.list_all, "list all that the open number comes from and goes into"),
    Key("/", Why.ask_for_name, "open a number by its name"),
    Key("escape y", Why.close, "close, and go back to stepping"),
)


def keys_of_asking(asking: Why) -> list[Bound]:
    """Nothing may change the run while its numbers are open, but the picture may change."""
    views = offered((key for key in RUN if key.needs == "picture"), asking.run)
    return [*((key, asking) for key in ASKING), *((key, asking.run) for key in views)]


# These commands take the lesson.

ENTER = Key(
    "enter", lambda lesson: lesson.enter(), "answer the question; or go on, if there is none"
)
LESSON = (
    ENTER,
    Key("n", lambda lesson: lesson.turn(1), "the next page (N, the one before)", steady=True),
    Key("N", lambda lesson: lesson.turn(-1), steady=True),
    Key(
        "pagedown",
        lambda lesson: lesson.read_on(1),
        "more of a long page, and then the next",
        steady=True,
    ),
    Key("pageup", lambda lesson: lesson.read_on(-1), "the same, backwards", steady=True),
    Key("H f1", lambda lesson: lesson.hint(), "each hint in turn"),
    Key("u f2", lambda lesson: lesson.skip(), "skip the question, and see its answer"),
    Key("f8 ctrl+n", lambda lesson: lesson.draw_afresh(), "fresh numbers, after a miss or a skip"),
)
WITH_A_MACHINE = (
    Key(
        "d",
        lambda lesson: lesson.swap(),
        "swap picture and working, if only one fits",
        needs="swapping",
    ),
    Key(
        "z",
        lambda lesson: lesson.restore(),
        "put the page's machine back as it was",
        needs="machine",
    ),
)
WITH_NO_MACHINE = (
    Key("right l space", lambda lesson: lesson.turn(1)),
    Key("left h", lambda lesson: lesson.turn(-1)),
    Key("down j", lambda lesson: lesson.scroll.row(1)),
    Key("up k", lambda lesson: lesson.scroll.row(-1)),
)
HAND_OVER = Key(
    "tab",
    lambda lesson: lesson.hand_over(),
    "move the keyboard between your answer and the machine",
    steady=True,
)

# These commands take the controller.

PRESETS = Key(
    "p",
    lambda it: it.offer_presets(),
    "choose a preset, or work of your own",
    alters=True,
    asks=True,
)
EVERYWHERE = (
    Key("m escape", lambda it: it.go_to_menu(), "back to the menu; your place is kept"),
    Key("# f3", lambda it: it.change_look(), "draw with other characters, if curves look wrong"),
    Key("! f4", lambda it: it.change_link(), "say that your link is fast, in tmux or screen"),
    Key("* f9", lambda it: it.show_glossary(), "the glossary, opened at the words in view"),
    Key("?", lambda it: it.show_help()),
    Key("q ctrl+c ctrl+d", lambda it: it.quit(), "quit", "q Ctrl+C", steady=True),
)
