"""Three hundred students: a fifth train, two fifths follow a teacher, and the rest are in a lesson.

Those in the lesson step every five seconds, the teacher steps every ten, and those who train change
the picture twice. This needs about 12 GB of memory.
"""

import contextlib
import random
import sys
import tempfile
from pathlib import Path

from benchmarks import busy, crowd, following, server
from benchmarks.common import report

SECONDS, STUDENTS_GAP, TEACHERS_GAP = 30, 5, 10


def main(students=300):
    luck, fifth = random.Random(0), students // 5
    with contextlib.ExitStack() as stack:
        parent = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        lecture, lab = (server.new_class(parent / name, "loop") for name in ("lecture", "lab"))
        followers = server.open_all(stack, [["lesson", lecture]] * (2 * fifth))
        server.settle(followers)
        teacher = following.start_showing(stack, lecture, followers)
        workers = server.open_all(stack, [["lesson", lab]] * (2 * fifth))
        trainers = server.open_all(stack, [["language"]] * fifth)
        everyone = [teacher, *followers, *workers, *trainers]
        busy.start_training(trainers, everyone)
        shown = crowd.stepping([teacher], SECONDS, TEACHERS_GAP, luck)
        steps = crowd.stepping(workers, SECONDS, STUDENTS_GAP, luck)
        views = busy.changing_view(trainers, SECONDS, luck)
        before = server.cpu_seconds(trainers)
        arrivals = server.watch(everyone, SECONDS + 3, shown + steps + views)
        cores = (server.cpu_seconds(trainers) - before) / (SECONDS + 3)
        server.report_memory(everyone)
    seen = {session: list(busy.screens(session, arrivals[session])) for session in trainers}
    in_lessons, in_training = crowd.waits_for(steps, arrivals), busy.waits_for(views, seen)
    server.report_keys("keys in all", in_lessons + in_training)
    server.report_keys("of them in the lesson", in_lessons)
    server.report_keys("of them while training", in_training)
    following.report_delays(followers, shown, arrivals, within=TEACHERS_GAP)
    report("cores left for training", f"{cores:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
