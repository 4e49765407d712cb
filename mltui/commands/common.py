"""What the commands share: their common options, and starting a session on the terminal."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mltui.engine.setups import Setup
from mltui.errors import InputError, blame
from mltui.machines.params import read_whole
from mltui.preferences import LINKS, LOOKS, link, look
from mltui.storage import flushing_in_background
from mltui.text import Charset, shown

if TYPE_CHECKING:
    from mltui.control.controller import Errand
    from mltui.control.sitting import Sitting

Handler = TypeVar("Handler", bound=Callable[..., Any])


def say(message: str) -> None:
    print(*map(shown, message.split("\n")), sep="\n", file=sys.stderr)


def whole(ctx: click.Context, option: click.Parameter, text: str | None) -> int | None:
    with blame(option.name or ""):
        return None if text is None else read_whole(text)


def set_ascii(ctx: click.Context, option: click.Parameter, value: bool | None) -> None:
    if value is not None:
        Charset.ascii = ctx.meta["ascii"] = value


def writing_out(form: str = "text", for_reading: bool = False) -> AbstractContextManager[None]:
    """Within this, what is printed to a file or a pipe is UTF-8, whatever the terminal can draw.

    Text still obeys --ascii. Text that is `for_reading` counts a pipe as a pager on the terminal.
    """
    asked = "ascii" in click.get_current_context().meta
    paged = for_reading and not stat.S_ISREG(os.fstat(1).st_mode)
    as_terminal = sys.stdout.isatty() or (form == "text" and (asked or paged))
    return Charset.using(ascii=Charset.ascii and as_terminal)


def note_choice(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
    """Keep a flag for `start`, whether it came before the command's name or after it."""
    if value is not None:
        ctx.meta[option.name or ""] = value


ascii_option = click.option(
    "--ascii/--no-ascii",
    default=None,
    is_eager=True,
    expose_value=False,
    callback=set_ascii,
    help="send only ASCII, or not, whatever the locale says",
)


def choice_option(flag: str, choices: tuple[str, ...], help: str) -> Callable[[Handler], Handler]:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(flag, type=kind, expose_value=False, callback=note_choice, help=help)


def plain_option(command: Handler) -> Handler:
    """Add --plain, and the other options of each command that opens a session."""
    command = choice_option("--link", LINKS, "how fast your link is; remembered")(command)
    command = choice_option("--look", LOOKS, "what curves are drawn with; remembered")(command)
    plain = click.option("--plain", is_flag=True, help="step line by line, with no cursor movement")
    return plain(command)


def from_environment(variable: str, choices: tuple[str, ...]) -> str:
    value = os.environ.get(variable, "").strip().lower()
    if value and value not in choices:
        raise InputError(f"{variable} is {value}, and must be one of {', '.join(choices)}")
    return value


def settle_preferences(flags: dict[str, Any]) -> None:
    """A flag comes first, then an environment variable, and then what was chosen last time."""
    if "look" in flags:
        look.choose(flags["look"])
    elif "ascii" not in flags:
        look.recall()
        look.use(from_environment("MLTUI_LOOK", LOOKS) or look.name)
    if "link" in flags:
        link.choose(flags["link"])
    else:
        link.recall()
        link.name = from_environment("MLTUI_LINK", LINKS) or link.name


def asks_for_plain(plain: bool) -> bool:
    """The flag may come before the command's name, or after it."""
    return plain or bool(click.get_current_context().find_root().params["plain"])


def needs_plain(plain: bool) -> bool:
    return asks_for_plain(plain) or os.environ.get("TERM", "dumb") in ("dumb", "unknown", "")


def on_a_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def before_importing_textual() -> None:
    # asyncio loads OpenSSL if it can, which costs each student a megabyte and is never used.
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    os.environ.setdefault("TEXTUAL_FPS", "500")  # read at import; the link sets our pace
    os.environ["TEXTUAL_THEME"] = "ansi-dark"  # the app's own, without a change at start-up


def start(
    plain: bool,
    setup: Setup | None = None,
    step: int = 0,
    sitting: Sitting | None = None,
    then: Errand | None = None,
) -> None:
    """Open the screens, or their plain twin, and exit when the student quits."""
    sys.exit(session(plain, setup, step, sitting, then))


def session(
    plain: bool, setup: Setup | None, step: int, sitting: Sitting | None, then: Errand | None
) -> int:
    """Returns the exit status."""
    if not (asks_for_plain(plain) or on_a_terminal()):
        command = f"mltui trace {setup.name if setup else 'MACHINE'}"
        raise InputError(
            f"the screens need a terminal (ssh -t gives one). To print a run: {command}"
        )
    if needs_plain(plain):
        from mltui.plain import launch
    else:
        before_importing_textual()
        from mltui.opening import launch
    with flushing_in_background():
        settle_preferences(click.get_current_context().meta)
        return launch(setup, step, sitting, then)
