"""Setting up a class: its lessons, their dates, its staff and its roster."""

from __future__ import annotations

import os
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mltui.commands.common import Handler, ascii_option, say, writing_out
from mltui.commands.lessons import PATH, checked, show
from mltui.commands.staff import (
    agreed,
    attended,
    folder_argument,
    found,
    lesson_argument,
    one_of,
    quoted,
    warn_of_obstacles,
)
from mltui.errors import InputError, blame
from mltui.lessons import FOLDER
from mltui.text import count, listing

if TYPE_CHECKING:
    from mltui.classroom.term import Term, Week
    from mltui.lessons.loading import Lesson
    from mltui.readers.roster import Person

NEVER = "none"
LONGEST_WAIT = 30  # seconds between looks at a timetable, which may change

lesson_option = click.option(
    "--lesson", "name", metavar="FILE", required=True, help="a file, or one of ours"
)


def date_options(command: Handler) -> Handler:
    due = click.option("--due", metavar="DATE", help="answers after this earn nothing")
    opens = click.option("--opens", metavar="DATE", help='such as "2027-03-15 09:00"')
    return opens(due(command))


homework_option = click.option(
    "--homework", is_flag=True, help="no key and no feedback until you release them"
)


def dated(week: Week, opens: str | None, due: str | None) -> Week:
    from msgspec import structs

    from mltui.classroom.dates import read_date

    for flag, text in ("opens", opens), ("due", due):
        if text is not None:
            with blame(flag):
                moment = None if text == NEVER else read_date(text, end_of_day=flag == "due")
            week = structs.replace(week, **{flag: moment})
    return week


def planned(lesson: Lesson, taken: list[str], homework: bool) -> Week:
    from mltui.classroom.term import Week, name_for

    ours = lesson.path.parent == FOLDER
    stem = lesson.path.stem.lstrip("0123456789-") if ours else lesson.path.stem
    name = name_for(lesson.title if stem == "lesson" else stem, taken)
    return Week(name=name, subfolder=name if taken else "", homework=homework)


def keep_secret(week: Week, lesson: Lesson) -> None:
    """The class's own copy is of no use while students can read the teacher's."""
    from mltui.classroom import publishing

    waiting = week.opens is not None and week.opens > time.time()
    secret = (week.withheld or waiting) and lesson.path.parent != FOLDER
    if secret and publishing.shut_out_students(lesson):
        say(f"Other accounts could read {lesson.path}, so now only you can.")


def tell_dates(term: Term, week: Week) -> None:
    state = "is open" if term.is_open(week) else term.opening(week)
    show(f"{week.name} {'; '.join(filter(None, [state, week.deadline]))}.")
    if not term.is_open(week):
        program = shutil.which("mltui") or f"{sys.executable} -m mltui"
        show(
            "It opens when one of the staff next runs a class command after that. To have every",
            "lesson open on time with nobody there, put this line in your crontab (crontab -e):",
            f"  * * * * * {program} class open {quoted(term.root.path)} --quiet",
        )


@click.command("new")
@folder_argument
@lesson_option
@date_options
@homework_option
@click.option("--staff", "group", metavar="GROUP", help="the assistants' Unix group")
@click.option("--roster", "roster_file", metavar="FILE", type=PATH, help="a CSV of the students")
def class_new(
    path: Path,
    name: str,
    opens: str | None,
    due: str | None,
    homework: bool,
    group: str | None,
    roster_file: Path | None,
) -> None:
    """Make a class, with its first lesson."""
    from mltui.classroom import publishing, roster, staff
    from mltui.classroom.folder import ClassFolder
    from mltui.classroom.term import Term

    # Any objection comes before the folder is made.
    lesson = checked(name)
    week = dated(planned(lesson, [], homework), opens, due)
    publishing.check(week, lesson)
    people = people_in(roster_file) if roster_file else []
    group = staff.usable_group(group, [each.account for each in people]) if group else ""
    keep_secret(week, lesson)
    term = Term(ClassFolder.create(path.absolute()), (week,), group)
    staff.prepare(term)
    if people:
        roster.keep_roster(term, people)
    term = publishing.add(term, week, lesson)
    place = quoted(term.root.path)
    show(f"Students run: mltui lesson {place}", f"You run:      mltui class report {place}")
    if week.deadline or opens:
        tell_dates(term, week)
    warn_of_obstacles(term)


@click.command("add")
@folder_argument
@lesson_option
@date_options
@homework_option
def class_add(path: Path, name: str, opens: str | None, due: str | None, homework: bool) -> None:
    """Add a lesson to the term."""
    from mltui.classroom import publishing, updating

    term, lesson = attended(path, teacher_only=True)[0], checked(name)
    taken = [*(week.name for week in term.weeks), *(each.name for each in term.root.path.iterdir())]
    week = dated(planned(lesson, taken, homework), opens, due)
    publishing.check(week, lesson)
    keep_secret(week, lesson)
    twins = updating.weeks_like(term, lesson)
    term = publishing.add(term, week, lesson)
    show(f"Added {lesson.title} as lesson {len(term.weeks)}, {quoted(term.address(week))}")
    tell_dates(term, week)
    if twins:
        say(f"The term has this lesson already, as {twins[0].name}. If you meant to correct that,")
        say(f"run mltui class remove {quoted(term.address(week))}, and then mltui class update.")
    warn_of_obstacles(term)


@click.command("dates")
@lesson_argument
@date_options
def class_dates(path: Path, opens: str | None, due: str | None) -> None:
    """Change when a lesson opens or is due. "now" and "none" are dates too."""
    from mltui.classroom import publishing
    from mltui.classroom.register import Register

    term, week = attended(path, teacher_only=True)
    week = week or one_of(term, list(term.weeks), "lesson")
    if opens and term.is_open(week):
        raise InputError(f"{week.name} is open already, and students may have read it")
    if due and week.released:
        raise InputError(f"the key of {week.name} is out, so its due date must stand")
    new = dated(week, "now" if opens == NEVER else opens, due)
    publishing.check_dates(new)
    (term := term.with_week(new)).save()
    publishing.open_due(term)
    tell_dates(term, new)
    if due and term.is_open(new):
        report = Register(term, new).settle()
        if late := sum(bool(report.late(student)) for student in report.students):
            show(f"By that date, {count(late, 'student')} delivered late.")


@click.command("open")
@folder_argument
@click.option("--wait", is_flag=True, help="stay until the last lesson has opened and fallen due")
@click.option("--quiet", is_flag=True, help="say nothing unless something is wrong")
def class_open(path: Path, wait: bool, quiet: bool) -> None:
    """Open the lessons whose dates have come. Any other command does that too."""
    from mltui.classroom import publishing, receipts

    term, _ = found(path)
    while True:
        now = time.time()
        for week in publishing.open_due(term):
            if not quiet:
                show(f"Opened {week.name}.")
        receipts.close_due(term)
        dates = [date for week in term.weeks for date in (week.opens, week.due) if date]
        coming = [date for date in dates if date >= now]
        if not (wait and coming):
            break
        sys.stdout.flush()
        time.sleep(max(min(min(coming) - time.time(), LONGEST_WAIT), 0))
        term = term.reread()
    for week in term.weeks:
        if not (quiet or term.is_open(week)):
            show(f"{week.name} {term.opening(week)}.")


@click.command("list")
@folder_argument
@ascii_option
def class_list(path: Path) -> None:
    """Show the term's lessons and their dates."""
    from mltui.classroom.printout import ReportCell, figure, table
    from mltui.classroom.register import out_of

    term, _ = attended(path)
    rows: list[list[ReportCell]] = []
    for place, week in enumerate(term.weeks, 1):
        state = "open" if term.is_open(week) else term.opening(week)
        state = "released" if week.released else state
        marks = figure(out_of(term, week))
        rows.append([place, week.name, week.title, marks, state, week.deadline])
    title = f"{term.name}, with the staff of {term.staff}" if term.staff else term.name
    with writing_out():
        sys.stdout.write(table(title, ["no.", "lesson", "title", "marks", "state", "due"], rows))


@click.command("update")
@lesson_argument
@lesson_option
@click.option("--yes", "-y", is_flag=True, help="do not ask first")
@ascii_option
def class_update(path: Path, name: str, yes: bool) -> None:
    """Correct a lesson, after seeing whose marks would change."""
    from mltui.classroom import editions, publishing, receipts, updating
    from mltui.classroom.register import Register
    from mltui.classroom.written import grades_of

    (term, week), new = attended(path, teacher_only=True), checked(name)
    week = week or one_of(term, updating.weeks_like(term, new) or list(term.weeks), "lesson")
    publishing.check(week, new)
    master = publishing.master(term, week)
    if old := editions.replaced_by(master, new):
        new = editions.with_history(master, new, old)
        received, grades = receipts.handed_in(term, week), grades_of(term, week)
        show(*updating.consequences(old, new, received, week, grades))
    else:
        show("The class's lesson is broken, so its marks cannot be compared.")
    if not (yes or agreed("Swap it in?")):
        say("Nothing was changed.")
        sys.exit(1)
    keep_secret(week, new)
    if aside := editions.preserve(master):
        show(f"The broken lesson file is kept as {aside}.")
    term = publishing.swap_in(term, week, new)
    Register(term, week).settle()
    show("Updated. Students who are in the lesson now have it too.")
    warn_of_obstacles(term)


@click.command("remove")
@click.argument("path", metavar="FOLDER/LESSON", type=PATH)
@click.option("--yes", "-y", is_flag=True, help="do not ask first")
def class_remove(path: Path, yes: bool) -> None:
    """Take a lesson out of the term and the gradebook."""
    from mltui.classroom import publishing

    term, week = attended(path, teacher_only=True)
    if week is None:
        raise InputError(f"say which lesson, as in {quoted(term.address(term.weeks[-1]))}")
    if not week.subfolder:
        raise InputError("the first lesson cannot be removed; mltui class update replaces it")
    if not (yes or agreed(f"Remove {week.name}, {week.title}, and any marks for it?")):
        say("Nothing was changed.")
        sys.exit(1)
    kept = publishing.remove(term, week)
    show(f"Removed {week.name}. It is kept, with its answers, in {quoted(kept)}")


@click.command("staff")
@folder_argument
@click.argument("group")
def class_staff(path: Path, group: str) -> None:
    """Let a Unix group watch, show, mark and report. "none" takes that back."""
    from mltui.classroom import dropbox, receipts, roster, staff

    term, _ = found(path, teacher_only=True)
    students = [person.account for person in roster.roster_of(term)]
    if not students:  # then whoever has delivered is a student, unless they assist already
        files = [
            file for week in term.weeks for file in dropbox.listed(term.folder(week).box).values()
        ]
        owners = {file.st_uid for file in files} - {0, os.geteuid(), staff.teacher_of(term)}
        students = [] if group == term.staff else sorted(map(dropbox.account_name, owners))
    term = replace(term, staff="" if group == NEVER else staff.usable_group(group, students))
    staff.hand_over(term)
    term.save()
    for week in term.weeks:
        receipts.keep_all(term, week)
    who = f"The group {group}" if term.staff else "Only you"
    show(f"{who} can now read every key and answer, and watch, show, mark and report.")


def people_in(file: Path) -> list[Person]:
    from mltui.classroom import roster
    from mltui.machines.params import File
    from mltui.readers.roster import read_roster

    data = File().read(file).data
    try:
        people, warnings = read_roster(data)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    for warning in warnings:
        say(f"{file.name}: {warning}")
    people = roster.as_on_this_server(people)
    if unknown := [each.account for each in people if not roster.has_account(each.account)]:
        say(f"This server has no account for {listing(unknown, 5)}.")
    return people


@click.command("roster")
@folder_argument
@click.argument("file", type=PATH, required=False)
@ascii_option
def class_roster(path: Path, file: Path | None) -> None:
    """Give names, ids and emails from a CSV file, or list them."""
    from mltui.classroom import roster, staff
    from mltui.classroom.printout import table

    term, _ = attended(path, teacher_only=file is not None)
    if file:
        people = people_in(file)
        staff.refuse_students_in(term.staff, [each.account for each in people])
        roster.keep_roster(term, people)
    people = roster.roster_of(term)
    title, header = count(len(people), "student"), ["account", "name", "id", "email"]
    with writing_out():
        sys.stdout.write(table(title, header, [list(each) for each in people]))
