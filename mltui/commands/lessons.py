"""Taking a lesson, and writing one."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mltui.commands.common import ascii_option, plain_option, say, start, writing_out
from mltui.errors import InputError
from mltui.lessons import built_in, courses
from mltui.text import count, shown

if TYPE_CHECKING:
    from mltui.classroom.term import Term
    from mltui.lessons.loading import Lesson

PATH = click.Path(path_type=Path)


def show(*lines: str) -> None:
    print(*(shown(row) for line in lines for row in line.split("\n")), sep="\n")


def create(path: Path, text: str, mode: int = 0o666) -> None:
    """Write a new file, and never over one that is there."""
    with os.fdopen(
        os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "w", encoding="utf-8"
    ) as file:
        file.write(text)


@click.command()
@click.argument("name", metavar="[NAME | FILE | CLASS_FOLDER]", required=False)
@click.option("--list", "listing", is_flag=True, help="name the lessons that come with mltui")
@click.option("--export", type=PATH, metavar="FILE", help="write your answers to a file to hand in")
@click.option("--name", "author", help="your name in that file, if not your account's")
@plain_option
@ascii_option
def lesson(
    name: str | None, listing: bool, export: Path | None, author: str | None, plain: bool
) -> None:
    """Take a lesson: one of ours, a file, or your class's."""
    from mltui.control.sitting import Sitting
    from mltui.lessons import loading

    if listing or (name is None and not (plain or sys.stdout.isatty() or export)):
        for course, heading in courses().items():
            lessons = built_in(course).items()
            show(
                ": ".join(heading),
                *(f"  {name:<12} {loading.load(path).title}" for name, path in lessons),
            )
    elif name and (term := whole_term(name)):
        if export:
            raise InputError(f"name one lesson, such as {term.address(term.weeks[0])}", "export")
        start(plain, then=lambda controller: controller.enter(term, listed=True))
    elif export:
        write_export(name, export, author)
    else:
        start(plain, sitting=Sitting(name) if name else None)


def whole_term(name: str) -> "Term | None":
    """The class that is named, unless it has just one lesson for a student to go straight to."""
    from mltui.classroom.term import find

    try:
        is_folder = Path(name).is_dir()
    except PermissionError as error:
        remedy = "If it is a class, tell your teacher: mltui class report says how to open it"
        raise InputError(f"your account cannot reach {name}. {remedy}") from error
    term, week = (find(Path(name)) if is_folder else None) or (None, None)
    if term and week is None and (term.weeks[1:] or not term.open_weeks):
        return term
    return None


def write_export(name: str | None, path: Path, author: str | None) -> None:
    from mltui.classroom.dropbox import account_name
    from mltui.control.belongings import answers_to

    taken, progress = answers_to(name) if name else (None, None)
    if not (taken and progress and progress.answers):
        raise InputError("name a lesson that you have given some answers to", "export")
    signed = (author or "").strip().encode(errors="replace").decode() or account_name(os.getuid())
    create(path, progress.handed_in(signed, account_name(os.geteuid())) + "\n", 0o600)
    show(f"Wrote {count(len(progress.answers), 'answer')} to {path}. Send that to your teacher.")
    if any(map(progress.has_unsent, taken.pages)):
        say("An answer that you typed and did not submit is not in it.")


@click.group()
def author() -> None:
    """Write a lesson: new, check, key, sheet."""


@author.command("new")
@click.argument("file", type=PATH)
def author_new(file: Path) -> None:
    """Write a commented lesson that works."""
    from mltui.lessons.authoring import template

    create(file, template())
    show(f"Wrote {file}. Take it with: mltui lesson {file}")


def checked(name: str) -> "Lesson":
    """A lesson that has no mistakes. Otherwise they are all listed."""
    from mltui.lessons import authoring, loading
    from mltui.screens.offer import offer_for

    found, mistakes = authoring.check(loading.locate(name), offer_for)
    if mistakes:
        say("\n".join(f"{found.path.name}: {mistake}" for mistake in mistakes))
        raise InputError(f"{count(len(mistakes), 'mistake')} in {name}")
    return found


@author.command("check")
@click.argument("files", nargs=-1, required=True)
def author_check(files: tuple[str, ...]) -> None:
    """Run every page, and name the page and key of each mistake."""
    from mltui.lessons import authoring

    for name in files:
        lesson = checked(name)
        for warning in authoring.warnings(lesson):
            say(f"{lesson.path.name}: warning: {warning}")
        pages = lesson.pages
        questions = sum(page.question is not None for page in pages)
        show(f"{name}: {count(len(pages), 'page')}, {count(questions, 'question')}, no mistakes")


@author.command("key")
@click.argument("file")
@ascii_option
def author_key(file: str) -> None:
    """Print the answers."""
    from mltui.lessons.authoring import answer_key

    found = checked(file)
    with writing_out():
        show(*answer_key(found))


@author.command("sheet")
@click.argument("file")
@click.option("--answers", is_flag=True, help="the answer sheet, with the working")
@click.option("--for", "account", metavar="ACCOUNT", help="use the numbers drawn for this student")
@ascii_option
def author_sheet(file: str, answers: bool, account: str | None) -> None:
    """Print a worksheet in Markdown."""
    from mltui.lessons import sheets
    from mltui.lessons.chances import Chances
    from mltui.screens.offer import picture_in_words

    found = checked(file)
    pages = [Chances(page, account).own if account else page for page in found.pages]
    title = f"{found.title}, for {account}" if account else found.title
    if answers:
        blocks = sheets.answer_sheet(title, pages)
    else:
        blocks = sheets.worksheet(title, pages, cache(picture_in_words))
    with writing_out():
        show("\n\n".join(filter(None, blocks)))
