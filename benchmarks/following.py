"""Sixty students in one class: what they cost as they wait, and how soon a shown step arrives."""

import contextlib
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import server
from benchmarks.common import Session, report

WAIT, STEPS = 5, 5
GAP = 1.53  # seconds between steps, which must not keep time with the students' looks at the board


def start_showing(stack, folder, students):
    """Returns the teacher's session, once all the students follow it."""
    teacher = stack.enter_context(Session("class", "show", folder, "descent")).opened()
    for student in students:
        student.frame()
    server.settle([teacher, *students])
    return teacher


def report_delays(students, presses, arrivals, within=1):
    delays = [
        max(server.until_a_frame(arrivals[student], at) for student in students)
        for at, _, _ in presses
    ]
    figures = f"{median(delays):.2f} s, and {max(delays):.2f} s at worst"
    report(f"a step reaches the last of {len(students)}", figures, max(delays) < within)


def cost_of_waiting(name, students):
    before = server.cpu_seconds(students)
    told = sum(map(bool, server.watch(students, WAIT).values()))
    share = (server.cpu_seconds(students) - before) / WAIT / len(students)
    report(name, f"{share:.2%} of a core each; {told} sent anything", share < 0.005 and not told)


def main(count=60):
    with contextlib.ExitStack() as stack:
        parent = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder = server.new_class(parent / "term", "descent")
        students = server.open_all(stack, [["lesson", folder]] * count)
        server.settle(students)
        cost_of_waiting("waiting on a page", students)
        teacher = start_showing(stack, folder, students)
        cost_of_waiting("waiting for the next step", students)
        presses = [(n * GAP, teacher, "l") for n in range(STEPS)]
        report_delays(students, presses, server.watch([teacher, *students], STEPS * GAP, presses))
