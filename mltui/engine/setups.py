"""A machine's name, preset and parameters: what a command line says, and how to say it back."""

from __future__ import annotations

import dataclasses
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mltui.engine.changes import Change, Schedule
from mltui.engine.machine import MEMORY, Machine
from mltui.errors import InputError, blame
from mltui.machines import MACHINES, algorithm_named
from mltui.machines.algorithm import Algorithm, Doubt, Preset
from mltui.machines.params import File, Number, Param, Switch, params_of, read_whole
from mltui.text import clip, shown


@dataclass(frozen=True)
class Setup:
    name: str
    preset: str | None  # None when the formula, rules or data are the user's own
    algorithm: Algorithm[Any]  # as it is at the start
    changes: tuple[Change, ...] = ()  # made in mid-run, in order of step

    @classmethod
    def of(cls, name: str, preset: str | None = None, /, **values: Any) -> Setup:
        """A preset with some values changed. The user's own file takes nothing from a preset."""
        kind = algorithm_named(name)
        params = params_of(kind)
        spellings = {param.other_flag: param.name for param in params.values()}
        values = {spellings.get(key, key): value for key, value in values.items()}
        if unknown := values.keys() - params.keys():
            raise InputError(f'{name} has no "{min(unknown)}"; it has {", ".join(params)}')
        if preset is not None and preset not in kind.presets:
            choices = ", ".join(kind.presets)
            raise InputError(f'{name} has no preset "{clip(preset, 30)}"; choose from {choices}')
        own = [params[key].kind for key in values if params[key].subject]
        if not own:
            preset = preset or next(iter(kind.presets))
        elif any(isinstance(each, File) for each in own):
            preset = None
        return cls(name, preset, kind(**(kind.presets[preset].values if preset else {}) | values))

    @classmethod
    def exactly(
        cls, name: str, preset: str, values: Mapping[str, Any], change_texts: Iterable[str] = ()
    ) -> Setup:
        """A run from all of its values, as saved. The preset only gives it a title."""
        kind = algorithm_named(name)
        params = params_of(kind)
        if unknown := values.keys() - params.keys():
            raise InputError(f'it has "{min(unknown)}", which needs a newer mltui')
        if any(isinstance(params[key].kind, File) and values[key] == "-" for key in values):
            raise InputError("its data came from a pipe; run that command again")
        setup = cls(name, preset if preset in kind.presets else None, kind(**values))
        return setup.with_changes(change_texts)

    def machine(self, memory: int = MEMORY, curves: bool = True) -> Machine[Any]:
        """A new machine for this run, at step 0."""
        return Machine(self.algorithm, memory, curves, self.changes)

    @property
    def params(self) -> dict[str, Param]:
        return params_of(type(self.algorithm))

    @property
    def values(self) -> dict[str, Any]:
        return {name: getattr(self.algorithm, name) for name in self.params}

    @property
    def texts(self) -> dict[str, str | None]:
        """The values as they are saved."""
        return {n: None if v is None else self.params[n].write(v) for n, v in self.values.items()}

    @property
    def values_in_use(self) -> dict[str, Any]:
        """The values, with the algorithm's own choice for each that was left unset."""
        chosen = self.algorithm.chosen()
        return {n: chosen.get(n) if value is None else value for n, value in self.values.items()}

    def param_named(self, name: str) -> Param:
        """By its name in Python or on the command line."""
        for param in self.params.values():
            if name in (param.name, param.flag, param.other_flag or param.flag):
                return param
        flags = ", ".join(param.flag for param in self.params.values())
        raise InputError(f'{self.name} has no "{clip(name, 30)}"; it has {flags}')

    @property
    def title(self) -> str:
        """Such as "Regression • four houses"."""
        return f"{MACHINES[self.name].title} • {self.about}"

    @property
    def about(self) -> str:
        changed = [self.params[n] for n in self.differences if self.params[n].role != "shown"]
        if self._preset and not any(param.subject for param in changed):
            if self._preset.cure and not self.cure:
                return f"{self._preset.title}, cured"
            # Asking the same machine about another input does not change it.
            altered = any(p.default is not None or isinstance(p.kind, Number) for p in changed)
            return (
                f"{self._preset.title}, changed" if altered or self.changes else self._preset.title
            )
        files = [self.values[param.name] for param in self._files if self.values[param.name]]
        return ("piped data" if files[0] == "-" else Path(files[0]).name) if files else "your own"

    @property
    def view(self) -> str:
        return self._preset.view if self._preset else ""

    @property
    def rivals(self) -> Sequence[Mapping[str, Any]]:
        return self._preset.rivals if self._preset else ()

    @property
    def cure(self) -> dict[str, Any]:
        """What is still to be changed to mend a preset that is meant to fail."""
        cure = self._preset.cure if self._preset else {}
        return {name: value for name, value in cure.items() if self.values[name] != value}

    @property
    def watch(self) -> str:
        """What to look for. A preset's promise holds only while it is unchanged."""
        unchanged = not self.differences and not self.changes
        return self._preset.watch if self._preset and unchanged else ""

    @property
    def doubts(self) -> list[str]:
        """Warnings about the user's input."""
        return [note for note in self.algorithm.notes() if isinstance(note, Doubt)]

    @cached_property
    def differences(self) -> dict[str, Any]:
        """The values that differ from the preset's, or from the defaults if there is none."""
        given = self._preset.values if self._preset else {}
        return {
            name: value
            for name, value in self.values.items()
            if value != self.params[name].read(given.get(name, self.params[name].default))
        }

    def with_values(self, values: Mapping[str, Any]) -> Setup:
        """The same run with some values changed. A new file starts afresh."""
        if any(values.get(p.name) and values[p.name] != self.values[p.name] for p in self._files):
            return Setup.of(self.name, **values)
        return dataclasses.replace(self, algorithm=dataclasses.replace(self.algorithm, **values))

    def with_change(self, step: int, values: Mapping[str, Any]) -> Setup:
        """The same run up to this step, and these values for live settings from there onwards."""
        earlier = [c for c in self.changes if c.name not in values or c.step < step]
        setup = self._changed(earlier)
        in_force = setup.at(step).values_in_use
        made = [self._change(step, name, value) for name, value in values.items()]
        return setup._changed([*earlier, *(c for c in made if c.value != in_force[c.name])])

    def with_changes(self, texts: Iterable[str]) -> Setup:
        """The same run with more changes, each written as STEP:NAME=VALUE."""
        changes = {(change.step, change.name): change for change in self.changes}
        for text in texts:
            with blame("change"):
                step, colon, rest = text.partition(":")
                name, equals, value = rest.partition("=")
                if not (colon and equals):
                    example = "STEP:NAME=VALUE, such as 3:eta=0.01"
                    raise InputError(f'needs {example}, not "{clip(text, 30)}"')
                change = self._change(read_whole(step), name.strip(" -"), value)
            changes[change.step, change.name] = change
        return self._changed(changes.values())

    def _change(self, step: int, name: str, value: Any) -> Change:
        param = self.param_named(name)
        if param.role != "live":
            return Change(step, param.name, value)  # which the schedule refuses, saying what can
        try:
            return Change(step, param.name, param.kind.read(value))
        except InputError as error:
            raise InputError(f"{param.flag} {error}") from error

    def _changed(self, changes: Iterable[Change]) -> Setup:
        return dataclasses.replace(self, changes=Schedule(self.algorithm, changes).changes)

    def at(self, step: int) -> Setup:
        """The settings that the step after this one uses, as a run with no changes."""
        if not self.changes:
            return self
        return Setup(self.name, self.preset, Schedule(self.algorithm, self.changes).at(step))

    @property
    def change_texts(self) -> list[str]:
        """The changes as they are saved, and as --change takes them."""
        return [
            f"{step}:{self.params[name].flag}={self.params[name].write(value)}"
            for step, name, value in self.changes
        ]

    @cached_property
    def working_rows(self) -> int:
        """The most lines of working that a step has, so that a screen can keep room for them."""
        # Each optimiser has its own lines, so one is tried for each value that a choice takes.
        steps = {value: step for step, _, value in self.changes if isinstance(value, str)}
        algorithms = [self.algorithm, *(self.at(step).algorithm for step in steps.values())]
        return max(algorithm.working_rows() for algorithm in algorithms)

    def command(self, step: int = 0) -> list[str]:
        """The shell words that open this run at this step."""
        given, preset = self.differences, self.preset
        if preset is None:  # naming a subject is what keeps the first preset from applying
            subjects = [param.name for param in self.params.values() if param.subject]
            if subjects and not given.keys() & subjects:
                given = {subjects[0]: self.values[subjects[0]]} | given
        words = ["mltui", self.name, *([preset] if preset else [])]
        for name, value in given.items():
            param, flag = self.params[name], self.params[name].flag
            if isinstance(param.kind, Switch):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                words.append(f"--{flag} {_quote(param.write(value))}")
        words += [f"--change {_quote(text)}" for text in self.change_texts]
        return [*words, f"--at {step}"] if step else words

    @property
    def _preset(self) -> Preset | None:
        return self.algorithm.presets[self.preset] if self.preset else None

    @property
    def _files(self) -> list[Param]:
        return [param for param in self.params.values() if isinstance(param.kind, File)]


def _quote(text: str) -> str:
    """One shell word. It is escaped if the terminal could not show it as it is."""
    lines = text.rstrip("\n").split("\n")
    if all(shown(line) == line for line in lines):
        return shlex.quote("\n".join(lines) + "\n" if len(lines) > 1 else lines[0])
    escaped = repr(b'"' + text.encode(errors="surrogateescape"))  # the " makes repr escape each '
    return f"$'{escaped[3:]}"
