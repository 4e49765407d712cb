"""Opening, tracing and listing machines. Each machine's flags come from its parameters."""

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mltui.commands.common import ascii_option, plain_option, say, start, whole, writing_out
from mltui.engine import trace
from mltui.engine.comparison import sweep
from mltui.engine.setups import Setup
from mltui.errors import InputError, blame
from mltui.machines import MACHINES, Entry, algorithm_named, by_group
from mltui.machines.params import File, Param, Switch, params_of
from mltui.machines.study import Study
from mltui.readers.text import decode
from mltui.text import clip, shown


class Machines(click.Group):
    """A group with a command for each machine, built only when it is asked for."""

    def __init__(self, *args: Any, run: Callable[..., None], **details: Any) -> None:
        super().__init__(*args, **details)
        self.run = run

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*MACHINES, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in MACHINES:
            return machine_command(cmd_name, self.run)
        if cmd_name not in self.commands and not ctx.resilient_parsing:
            choices = ", ".join(self.list_commands(ctx))
            raise InputError(f'there is no "{clip(cmd_name, 30)}"; choose from {choices}')
        return self.commands.get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_machines(formatter, lambda entry: entry.summary)
        if others := [(name, each.get_short_help_str(60)) for name, each in self.commands.items()]:
            with formatter.section("Commands"):
                formatter.write_dl(others)


def write_machines(page: click.HelpFormatter, words_for: Callable[[Entry], str]) -> None:
    width = max(map(len, MACHINES))
    for group, entries in by_group().items():
        with page.section(group):
            page.write_dl([(name.ljust(width), words_for(each)) for name, each in entries.items()])


def machine_command(name: str, run: Callable[..., None]) -> click.Command:
    """`run`, with a preset and the machine's parameters in front of its own options."""
    algorithm = algorithm_named(name)
    params = params_of(algorithm)

    def callback(preset: str | None, **options: Any) -> None:
        given = {key: value for key in params if (value := options.pop(key)) is not None}
        if preset and preset not in algorithm.presets and Path(preset).is_file():
            for param in params.values():
                if isinstance(param.kind, File):
                    raise InputError(f"to read a file, put --{param.flag} before its name")
        try:
            setup = Setup.of(name, preset, **given).with_changes(options.pop("change", ()))
        except InputError as error:
            error.param = params[error.param].flag if error.param in params else error.param
            raise
        run(setup, **options)

    return click.Command(
        name,
        callback=callback,
        params=[
            click.Argument(["preset"], required=False),
            *map(flag_for, params.values()),
            *change_flag(params),
            *reversed(getattr(run, "__click_params__", [])),
        ],
        help=shown(f"{MACHINES[name].summary}. Presets: {', '.join(algorithm.presets)}."),
    )


def flag_for(param: Param) -> click.Option:
    if isinstance(param.kind, Switch):
        flags = f"--{param.flag}/--no-{param.flag}"
        return click.Option([param.name, flags], default=None, help=shown(param.help))
    spellings = [f"--{flag}" for flag in (param.flag, param.other_flag) if flag]
    return click.Option(
        [param.name, *spellings], metavar=param.kind.metavar, help=shown(param.help)
    )


def change_flag(params: dict[str, Param]) -> list[click.Option]:
    """--change, if the machine has any setting that can change in mid-run."""
    if not (live := [param.flag for param in params.values() if param.role == "live"]):
        return []
    words = f"a new value for the steps after STEP; repeatable. NAME is {' or '.join(live)}"
    return [click.Option(["--change"], metavar="STEP:NAME=VALUE", multiple=True, help=words)]


@click.option("--at", metavar="N", callback=whole, help="open at this step")
@plain_option
@ascii_option
def open_machine(setup: Setup, at: int | None, plain: bool) -> None:
    if "-" in setup.values.values() and not os.isatty(0):
        with contextlib.suppress(OSError):  # the data came down a pipe; the keys cannot
            os.dup2(os.open("/dev/tty", os.O_RDONLY), 0)
    start(plain, setup, at or 0)


@click.option(
    "--steps",
    metavar="N",
    callback=whole,
    help=f"at most this many ({trace.STEPS}; more with --last)",
)
@click.option("--last", is_flag=True, help="print only the last step")
@click.option("--format", "form", type=click.Choice(list(trace.FORMATS)), default="text")
@click.option("--sweep", metavar="NAME=A,B,...", help="a table of runs, one for each value")
@click.option("--inputs", metavar="FILE", help="a table of verdicts, one for each line of the file")
@click.option("--study", metavar="NAME", help="a table of findings at step N; see mltui list")
@click.option("--why", metavar="NAME", help="where a number at the last step came from")
@ascii_option
def trace_machine(
    setup: Setup, steps: int | None, last: bool, form: str, why: str | None, **tables: str | None
) -> None:
    for note in setup.algorithm.notes():
        say(note)
    if asked := {flag: text for flag, text in tables.items() if text is not None}:
        if why is not None:
            raise InputError(f"give --why or --{next(iter(asked))}, not both")
        with writing_out(form, for_reading=True):
            sys.stdout.writelines(trace.study_as(form, table_for(setup, asked, steps)))
        return
    if steps is None:
        steps = setup.algorithm.long_run if last else trace.STEPS
    machine = setup.machine(memory=0, curves=False)
    if why is not None:
        machine.seek(steps)
        with blame("why"), writing_out(form, for_reading=True):
            sys.stdout.writelines(trace.why_as(form, machine, why))
        return
    with writing_out(form, for_reading=True):
        sys.stdout.writelines(trace.FORMATS[form](setup, trace.walk(machine, steps * last, steps)))
    if form == "csv" or (form == "json" and not machine.stop):
        sys.stdout.flush()
        say(trace.ending(machine))


def table_for(setup: Setup, asked: dict[str, str], steps: int | None) -> Study:
    (flag, text), *others = asked.items()
    if others:
        raise InputError(f"give --{flag} or --{others[0][0]}, not both")
    if flag == "study":
        machine = setup.machine(memory=0, curves=False)
        machine.seek(steps or 0)
        return machine.study(text)
    with blame(flag):
        if flag == "inputs":
            lines = (
                decode(File().read(text).data, 10_000_000, "a list of inputs").rstrip().split("\n")
            )
            return sweep(setup, "input", lines, steps)
        name, equals, values = text.partition("=")
        if not equals:
            raise InputError("needs a parameter and its values, such as eta=0.001,0.01,0.13")
        # Semicolons are for values that have commas of their own.
        listed = values.strip(";").split(";" if ";" in values else ",")
        return sweep(setup, name.strip(" -"), [value.strip() for value in listed], steps)


@click.group("trace", cls=Machines, run=trace_machine, subcommand_metavar="MACHINE [PRESET] ...")
@ascii_option
def trace_group() -> None:
    """Print a run, as a worked answer, CSV or JSON."""


@click.command("list")
@click.argument("machine", required=False)
@ascii_option
def list_machines(machine: str | None) -> None:
    """List the machines, or one machine's presets and parameters."""
    page = click.HelpFormatter()
    if machine is None:
        write_machines(page, lambda entry: f"{entry.title}. {entry.summary}")
    else:
        algorithm, usual = algorithm_named(machine), Setup.of(machine)
        with page.section("Presets"):
            presets = algorithm.presets.items()
            page.write_dl([(name, shown(f"{p.title}: {p.watch}")) for name, p in presets])
        with page.section(f"Parameters [as in {usual.preset}]"):
            rows = []
            for name, param in usual.params.items():
                value = param.write(usual.values[name])
                brief = f" [{value}]" if value and "\n" not in value else ""
                rows.append((" / ".join(_spellings(param)), shown(param.help + brief)))
            page.write_dl(rows)
        if studies := [(name, study.__doc__ or "") for name, study in algorithm.studies.items()]:
            with page.section("Studies, for trace --study"):
                page.write_dl(studies)
    sys.stdout.write(page.getvalue())


def _spellings(param: Param) -> list[str]:
    option = flag_for(param)
    return [
        f"{flag} {option.metavar or ''}".strip() for flag in option.opts + option.secondary_opts
    ]
