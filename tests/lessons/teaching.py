"""What the tests of classes share: a teacher's commands, and a student who answers."""

import csv
import io
import itertools
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from mltui import InputError
from mltui.cli import cli
from mltui.control.sitting import Sitting
from mltui.lessons.attempts import Attempt
from mltui.lessons.progress import Progress


def command(*args, typed=""):
    words = list(map(str, args))
    return CliRunner().invoke(cli, words, input=typed, catch_exceptions=False).output


def rows(folder, *files):
    words = ["class", "report", str(folder), *map(str, files), "--format", "csv"]
    table = CliRunner().invoke(cli, words, catch_exceptions=False).stdout
    return {row["student"]: row for row in csv.DictReader(io.StringIO(table))}


def marks(folder, *files):
    return [row["mark"] for row in rows(folder, *files).values()]


def at_page(name, number):
    sitting = Sitting(str(name))
    sitting.turn(number - sitting.page.number)
    return sitting


def sit(folder, number="4", words="It overshoots."):
    sitting = at_page(folder, 2)
    sitting.answer(Attempt(number))
    sitting.turn(4)
    sitting.answer(Attempt(words))
    return sitting


def edit(path, *changes, into=None):
    """Make each (old, new) change in a lesson file, or in a copy of it."""
    text = Path(path).read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    Path(into or path).write_text(text, "utf-8")
    return Path(into or path).absolute()


def another(lesson, name, *changes):
    """A lesson with a title and an id of its own, made from this one."""
    return edit(lesson, ("my-lesson", name), ("My lesson", name), *changes, into=f"{name}.toml")


def refusal(*args):
    with pytest.raises(InputError) as refused:
        command(*args)
    return str(refused.value)


def fall_due(address):
    """Make a lesson due at this moment, by the clock that stamps files."""

    def stamp():
        Path("clock").touch()
        return Path("clock").stat().st_ctime

    def tick():
        then = stamp()
        while (now := stamp()) == then:
            pass
        return now

    command("class", "dates", address, "--due", datetime.fromtimestamp(tick()).isoformat())
    tick()


def hand_in(folder, name, page="", **answers):
    """Put a student's answers in a lesson's box. Their row is called "NAME (unverified)"."""
    given = {
        question.replace("_", "-"): [Attempt(text, time=next(_MOMENTS)) for text in texts]
        for question, texts in answers.items()
    }
    text = Progress(page=page, answers=given).handed_in(account=name)
    (Path(folder) / f"answers/{name}.json").write_text(text, "utf-8")


_MOMENTS = itertools.count(1.0)
