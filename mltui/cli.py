"""The `mltui` command: its top level, and how mistakes reach the user."""

import contextlib
import gc
import os
import re
import signal
import sys
from pathlib import Path

import click

from mltui import __version__
from mltui.commands import classes, code, lessons, machines
from mltui.commands.common import ascii_option, plain_option, say, start
from mltui.errors import InputError
from mltui.preferences import look
from mltui.text import Charset


@click.group(
    cls=machines.Machines,
    run=machines.open_machine,
    commands=[
        lessons.lesson,
        machines.trace_group,
        code.code_group,
        machines.list_machines,
        lessons.author,
        classes.class_group,
    ],
    invoke_without_command=True,
    subcommand_metavar="[MACHINE [PRESET] | COMMAND] ...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="mltui", message="%(prog)s %(version)s")
@plain_option
@ascii_option
@click.pass_context
def cli(ctx: click.Context, plain: bool) -> None:
    """Step through the algorithms behind machine learning, forwards and back.

    With nothing after it, mltui opens a menu.
    """
    if ctx.invoked_subcommand is None:
        start(plain)


def utf8_terminal() -> bool:
    """What the locale asks for, even if that locale is not installed on this server."""
    if os.environ.get("TERM") == "linux":  # the console's font has no braille or Greek
        return False
    locale = os.environ.get("LC_ALL") or users_lc_ctype() or os.environ.get("LANG", "")
    return bool(re.search("utf-?8", locale, re.IGNORECASE))


def users_lc_ctype() -> str:
    """Python sets LC_CTYPE itself under LANG=C, and under a locale that the server lacks."""
    now = os.environ.get("LC_CTYPE", "")
    if not (sys.flags.utf8_mode and now in ("C.UTF-8", "C.utf8", "UTF-8")):
        return now
    with contextlib.suppress(OSError):
        for setting in Path("/proc/self/environ").read_bytes().split(b"\0"):  # as it was at first
            if setting.startswith(b"LC_CTYPE="):
                return os.fsdecode(setting.removeprefix(b"LC_CTYPE="))
    return ""


def main() -> None:
    # Each OpenBLAS thread costs 40 MB of address space, and these arrays are too small to gain.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(500_000)  # the usual 700 spends a sixth of start-up collecting nothing
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `mltui trace | head` ends quietly
    look.utf8 = utf8_terminal()
    Charset.ascii = not look.utf8
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        sys.exit(cli(prog_name="mltui", standalone_mode=False))
    except InputError as error:
        flag = f"--{error.param.replace('_', '-')}: " if error.param else ""
        say(f"mltui: {flag}{error}")
    except click.exceptions.NoArgsIsHelpError as error:
        say(error.format_message())
    except click.ClickException as error:
        say(f"mltui: {error.format_message()}")
    except click.Abort:
        sys.exit(130)
    except OSError as error:
        say(
            f"mltui: {error.filename}: {error.strerror}"
            if error.filename
            else f"mltui: {error.strerror}"
        )
    sys.exit(2)
