"""Plain mode's way of asking each thing that the controller can ask: a question and a line."""

import re
from collections import deque
from collections.abc import Callable, Sequence

from mltui.control.controller import Controller
from mltui.control.dialogs import (
    AskPath,
    AskText,
    Choose,
    ChooseColumns,
    ChooseOption,
    Item,
    ShowGlossary,
    ShowRecap,
    ShowText,
)
from mltui.control.editing import Editing
from mltui.control.experiments import TryInputs
from mltui.control.files import Export, path_of
from mltui.errors import InputError
from mltui.machines.params import Document, Param
from mltui.plain.keyboard import Keyboard, say

FROM_HERE = " from here"


class Dialogs:
    def __init__(self, controller: Controller, keyboard: Keyboard) -> None:
        self.controller, self.keyboard, self.ask = controller, keyboard, keyboard.ask

    def main_menu(self, wait: Callable[[], bool]) -> None:
        """`wait` returns True once a key is pressed, and False if the menu is out of date."""
        items = self.controller.menu()
        # Continue has no number, so that the others always have the same ones.
        numbered = items[1:] if items[0].heading is None else items
        say("", *(f"Enter. {item.name}: {item.detail}" for item in items if item not in numbered))
        _list(numbered)
        question = "Type a number and Enter, or q to quit:"
        if self.controller.room.pause:
            say(question)
            if not wait():
                return
            question = ">"
        answer = self.ask(question)
        with self.controller.command():
            if answer.lower() == "q":
                self.controller.quit()
            else:
                (_item(numbered, answer) if answer else items[0]).choose()

    def show(self, request: object) -> None:
        with self.controller.command():
            match request:
                case ShowText():
                    say("", *request.lines)
                case ShowGlossary():
                    entries = request.here or request.others
                    say("", *(f"{heading}: {means}" for heading, means in entries.items()))
                case ShowRecap():
                    self._recap(request)
                case Choose():
                    self._choose(request)
                case ChooseOption():
                    self._choose_option(request)
                case AskText():
                    if text := self.ask(f"{request.question} ({request.hint}):"):
                        request.accept(text)
                case AskPath():
                    usual = f" (Enter for {request.suggestion})" if request.suggestion else ""
                    if text := self.ask(f"{request.heading}{usual}:") or request.suggestion:
                        request.accept(path_of(text))
                case Editing():
                    self._edit(request)
                case ChooseColumns():
                    self._choose_columns(request)
                case TryInputs():
                    request.text = self.keyboard.ask_lines("Type the inputs.") or request.text
                    say(str(deque(request.trying(), maxlen=1)[0]))
                case Export():
                    self._export(request)
                case _:
                    raise TypeError(f"no dialog shows {request!r}")

    def _choose(self, request: Choose) -> None:
        say("", request.heading)
        _list(request.items)
        deleting = ", or x and a number to delete" if any(i.delete for i in request.items) else ""
        answer = self.ask(f"Type a number or a name{deleting}:")
        if answer[:1].lower() == "x" and answer[1:].strip().isdigit():
            if (delete := _item(request.items, answer[1:].strip()).delete) is None:
                raise InputError("Only your own work can be deleted.")
            delete()
        elif answer:
            _item(request.items, answer).choose()

    def _recap(self, request: ShowRecap) -> None:
        say("", request.heading, *([request.news] if request.news else []))
        if request.lines:
            say("What you did:", *(f"  {line}" for line in request.lines))
        _list(request.items)
        answer = self.ask(f"Type a number (Enter for {request.place + 1}), or q to quit:")
        if answer.lower() == "q":
            self.controller.quit()
        else:
            _item(request.items, answer or str(request.place + 1)).choose()

    def _choose_option(self, request: ChooseOption) -> None:
        letters = [letter for letter, _ in request.options]
        if letter := self.ask("Its letter:").strip("()").lower():
            if letter not in letters:
                raise InputError(f"Not recorded: type one of {', '.join(letters)}.")
            request.accept(letters.index(letter))

    def _edit(self, editing: Editing) -> None:
        if editing.run.direction and len(editing.params) == 1:
            self._edit_the_only_one(editing, editing.params[0])
            return
        texts = editing.texts
        for param in editing.params:
            say(f"{param.flag} = {texts[param.name] or editing.hints[param.name]} ({param.help})")
        if live := [param.flag for param in editing.params if param.role == "live"]:
            say(f'End with "{FROM_HERE.strip()}" to change {", ".join(live)} from this step on.')
        flag, _, value = self.ask("Type a name, a space and its new value:").partition(" ")
        if not flag:
            return
        param = editing.run.setup.param_named(flag.lower())
        if param not in editing.params:
            raise InputError(f"{param.flag} stays as it is on this page.")
        if not value and isinstance(param.kind, Document):
            value = self.keyboard.ask_lines(f"Type all of the {flag}.") or texts[param.name]
        from_here = value.lower().endswith(FROM_HERE)
        edit = {param.name: (value[: -len(FROM_HERE)] if from_here else value).removeprefix("= ")}
        self._apply(editing, edit, from_here)

    def _edit_the_only_one(self, editing: Editing, param: Param) -> None:
        """A page that lets one thing be edited tells the student just to type it."""
        text = editing.texts[param.name]
        if isinstance(param.kind, Document):
            say(f"{param.flag}: {param.help}")
            text = self._revised(text)
        else:
            say(f"{param.flag} = {text or editing.hints[param.name]} ({param.help})")
            text = self.ask("Type its new value:").removeprefix(f"{param.flag} ") or text
        self._apply(editing, {param.name: text})

    def _revised(self, text: str) -> str:
        lines = dict(enumerate(text.splitlines(), 1))
        say(*(f"  {number}: {line}" for number, line in lines.items()))
        say('To replace line 2, type "2: " and the new line. "2:" alone removes it.')
        for typed in self.keyboard.ask_lines("Any other line is added.").splitlines():
            numbered = re.fullmatch(r"(\d{1,6}):\s*(.*)", typed)
            if numbered:
                lines[int(numbered[1])] = numbered[2]
            else:
                lines[max(lines, default=0) + 1] = typed
        return "\n".join(filter(None, lines.values()))

    def _apply(self, editing: Editing, edit: dict[str, str], from_here: bool = False) -> None:
        try:
            editing.apply(edit, from_here)
        except InputError as error:
            if editing.doubted != edit:
                raise
            say(str(error))
            self.controller.outbox.confirm("Apply it again?", lambda: editing.apply(edit))

    def _choose_columns(self, request: ChooseColumns) -> None:
        say("The columns are: " + ", ".join(request.names))
        target = self.ask(f"Predict which (Enter for {request.target}):") or request.target
        usual = [name for name in request.names if name in request.features and name != target]
        typed = self.ask(f"From which, with commas between (Enter for {', '.join(usual)}):")
        request.accept([name.strip() for name in typed.split(",")] if typed else usual, target)

    def _export(self, request: Export) -> None:
        *_, outcome = request.saving("text")
        say(outcome, request.introduction, " ".join(request.setup.command(request.step)))
        if self.keyboard.live:  # a script's next line is a key, and no answer to this
            if request.libraries:
                say(f"For a script, type one of: {', '.join(request.libraries)}.")
            form = self.ask("Type csv or json to save that too, or press Enter:").lower()
            if form in ("csv", "json", *request.libraries):
                *_, outcome = request.saving(form)
                say(outcome)


def _list(items: Sequence[Item]) -> None:
    for number, item in enumerate(items, 1):
        if item.heading:
            say(f"{item.heading}:")
        name = item.name.removeprefix(f"{number}. ")
        say(f"{number}. {name}: {item.detail}" if item.detail else f"{number}. {name}")


def _item(items: Sequence[Item], answer: str) -> Item:
    for number, item in enumerate(items, 1):
        if answer.lower() in (str(number), item.name.lower()):
            return item
    raise InputError(f"Type a number from 1 to {len(items)}.")
