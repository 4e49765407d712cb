"""Reporting on, and watching, 300 students who each gave different answers for twelve weeks."""

import os
import random
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.common import Session, command_seconds, report, run
from mltui.lessons.attempts import Attempt, from_machine
from mltui.lessons.format import Build, ChoiceQuestion, Goal, Landing, Mend, Walk
from mltui.lessons.loading import load
from mltui.lessons.progress import Progress

STUDENTS, WEEKS = 300, 12


def attempt(page, luck, time):
    question = page.question
    if isinstance(question, ChoiceQuestion):
        return Attempt(luck.choice(question.option).text, time=time)
    if isinstance(question, Build):
        return Attempt(f"; {luck.random()}\n{question.solution}", time=time)
    if isinstance(question, Walk):
        places = [page.setup.values[question.vary[0]]]
        for _ in range(question.steps):
            places.append(places[-1] - luck.uniform(0, 2))
        return Attempt(path=tuple((x,) for x in places[1:]), time=time)
    if isinstance(question, Goal):
        near = {
            name: value if isinstance(page.setup.values[name], int) else near_to(value, luck)
            for name, value in question.solution.items()
        }
        step = luck.randint(1, question.steps) if question.at == "here" else question.steps
        given = from_machine(page, page.changed(near), step)
        picked = (luck.choice(question.cause).text,) if isinstance(question, Mend) else ()
        return Attempt(number=given.number, values=given.values, picked=picked, time=time)
    size = len(page.marker_start) if isinstance(question, Landing) else 1
    return Attempt(", ".join(f"{luck.uniform(-9, 9):.3f}" for _ in range(size)), time=time)


def near_to(value, luck):
    if isinstance(value, list):
        return [near_to(each, luck) for each in value]
    return value if isinstance(value, str) else value * luck.uniform(0.9, 1)


def make_term(folder):
    """Every week is the whole lab, in which each student tries each question twice."""
    for command in ["new", *["add"] * (WEEKS - 1)]:
        run("class", command, folder, "--lesson", "lab")
    lesson, luck = load(folder / "lesson.toml"), random.Random(0)
    questions = [page for page in lesson.pages if page.question]
    for student in range(STUDENTS):
        times = 2 * student + 1, 2 * student + 2
        answers = {page.id: [attempt(page, luck, t) for t in times] for page in questions}
        text = Progress(lesson=lesson.title, answers=answers).handed_in(account=f"s{student}")
        for box in folder.glob("**/answers"):
            (box / f"{student}.json").write_text(text)
    return len(questions)


def main():
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, "term")
        questions = make_term(folder)
        report("each lesson", f"{STUDENTS} students, {questions} questions, two tries each")
        for name, address in ("one lesson", folder / "1"), (f"{WEEKS} lessons", folder):
            shutil.rmtree(folder / ".staff/lessons", ignore_errors=True)
            first = command_seconds("class", "report", address, "--format", "csv", repeats=1)
            again = command_seconds("class", "report", address, "--format", "csv", repeats=1)
            text = command_seconds("class", "report", address, repeats=1)
            report(name, f"{first:.2f} s at first, then {again:.2f} s, or {text:.2f} s as text")
        began = time.perf_counter()
        with Session("class", "watch", folder) as watch:
            watch.opened()
            report("watch opens", f"{time.perf_counter() - began:.2f} s")
            watch.settle(0.3)
            slowest = max(watch.press(key) for key in ["\x1b[C", "\r", "\x1b[C", "l", "j", "l"] * 3)
            report("its slowest key", f"{1000 * slowest:.0f} ms", slowest < 0.1)
            watch.settle(0.3)
            ticks, sent = watch.cpu_ticks(), len(watch.received)
            watch.settle(4)
            share = (watch.cpu_ticks() - ticks) / os.sysconf("SC_CLK_TCK") / 4
            report(
                "while nothing changes", f"{share:.1%} of a core, {len(watch.received) - sent} B"
            )
