"""Points, marks for written answers, and the files that other gradebooks import."""

import csv
import io
from datetime import datetime
from pathlib import Path

import pytest

from mltui.classroom import assessment, cores
from mltui.classroom.box import Received
from mltui.classroom.gradebook import Gradebook
from mltui.classroom.report import Report
from mltui.classroom.term import Week, find
from mltui.classroom.written import Grade
from mltui.control.grading import Grading
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import load
from mltui.lessons.progress import Progress
from mltui.readers.roster import Person
from tests.lessons.teaching import at_page, command, edit, hand_in, marks, rows, sit
from tests.support import at_desk, run

POINTS = (
    ('kind = "number"', 'kind = "number"\npoints = 2.5'),
    ('"written"', '"written"\npoints = 3'),
)
ROSTER = [Person("s1", "=One, Student", "007", "s1@example.org"), Person("s2", "Two", "008")]


def grading(folder):
    term, _ = find(Path(folder))
    return Grading(term, list(term.weeks))


def keys(desk, *names):
    for name in names:
        desk.press(name)
    return desk


@pytest.fixture
def gradebook(lesson):
    def delivered(name, **answers):
        given = {page.replace("_", "-"): [Attempt(text)] for page, text in answers.items()}
        return Received("a.json", name, True, Progress(answers=given))

    first, second = load(edit(lesson, *POINTS)), load(edit(lesson, ("My lesson", "Steps (2)")))
    received = [delivered("s1", first_step="4", in_words="Far."), delivered("s9", first_step="4")]
    grades = {("s1", "in-words"): Grade("s1", "in-words", "Far.", 2, "Say why.")}
    past = Report(
        first, received, Week(name="a", due=datetime(2001, 9, 9).timestamp()), ROSTER, grades
    )
    return Gradebook("term", [past, Report(second, received[:1], Week(name="b"), ROSTER)])


def parsed(lines):
    return list(csv.reader(io.StringIO("".join(lines))))


def test_canvas_gets_its_own_headings_and_only_the_roster(gradebook):
    assert parsed(gradebook.for_canvas(by_question=False)) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "My lesson", "Steps [2]"],
        ["Points Possible", "", "", "", "", "8.5", "8.5"],
        ["'=One, Student", "", "007", "s1", "", "4.5", "2.5"],
        ["Two", "", "008", "s2", "", "0", ""],
    ]
    assert gradebook.left_out == ["s9"]


def test_moodle_gets_a_mark_and_feedback_for_each_lesson_or_question(gradebook):
    header, first, _ = parsed(gradebook.for_moodle(by_question=False))
    assert header[:3] == ["Username", "ID number", "Email address"]
    assert first[:3] + first[4:] == ["s1", "007", "s1@example.org", "4.5", "Say why.", "2.5", ""]
    header, first, _ = parsed(gradebook.for_moodle(by_question=True))
    row = dict(zip(header, first, strict=True))
    assert (row["My lesson: in-words"], row["Steps (2): in-words"]) == ("2", "")


def test_the_terms_report_as_text(gradebook, snapshot):
    snapshot("gradebook", "".join(gradebook.as_text()))


def test_a_written_answer_is_marked_and_its_student_is_told(folder, lesson):
    command("class", "update", folder, "-y", "--lesson", edit(lesson, *POINTS))
    sitting = sit(folder)
    desk = keys(grading(folder), "4", "enter")
    assert desk.outbox.notice == "Give a mark from 0 to 3."
    keys(desk, *"1,5", "enter", *"Say why.", "enter")
    [row] = rows(folder).values()
    assert [row[key] for key in ("mark", "out_of", "in-words comment")] == ["4", "8.5", "Say why."]
    assert at_page(folder, 6).reply == "Your mark: 1.5 of 3. Your teacher says: Say why."
    sitting.answer(Attempt("It lands higher up."))
    assert "has changed since marking" in next(iter(rows(folder).values()))["note"]
    assert grading(folder).left == 1


def test_the_list_and_the_report_agree_once_a_question_with_no_points_is_marked(folder):
    def totals():
        [row] = rows(folder).values()
        return command("class", "list", folder).split()[-2], row["out_of"]

    hand_in(folder, "s1", in_words=["Far."])
    assert totals() == ("4", "4")
    keys(grading(folder), "1", "enter", "enter")
    assert totals() == ("5", "5")


def test_two_markers_share_the_work_and_nothing_typed_is_lost(folder):
    for name in "s1", "s2", "s3":
        hand_in(folder, name, in_words=[f"By {name}."])
    one, other = grading(folder), grading(folder)
    keys(other, "pagedown", "0", "pagedown")
    assert keys(one, "1", "enter", "enter").script.answer == "By s3."
    assert not keys(one, "tab", *"Good.", "escape").quitting
    assert keys(one, "1", "escape").quitting and marks(folder) == ["1", "0", "1"]


def test_what_only_feeds_a_machine_does_not_wait_to_be_marked(folder, lesson):
    feeding = 'kind = "written"', 'kind = "written"\nfeeds = "x0"'
    on_a_machine = 'id = "in-words"', 'id = "in-words"\nmachine = "descent"'
    hand_in(folder, "s1", in_words=["3"])
    assert grading(folder).left == 1
    command("class", "update", folder, "-y", "--lesson", edit(lesson, feeding, on_a_machine))
    assert grading(folder).left == 0


def test_marking_in_plain_mode(folder):
    hand_in(folder, "s1", in_words=["Far.\x1b[2J"])
    said = run("class", "mark", folder, "--plain", stdin="7\n0.5\nHalf.\n").stdout
    assert "from 0 to 1" in said and "1 of 1 written answer marked" in said and "\x1b" not in said
    assert rows(folder)["s1 (unverified)"]["in-words comment"] == "Half."


async def test_the_marking_screen(folder, snapshot):
    hand_in(folder, "s1", in_words=["[bold]It[/] jumps over the bottom, and lands higher up. " * 3])
    async with at_desk(grading(folder)) as teacher:
        await teacher.type("1", "enter", *"Good.")
        snapshot("marking", teacher.text)


def test_no_machine_is_run_again_until_an_answer_or_the_lesson_changes(folder, lesson, monkeypatch):
    hand_in(folder, "s1", first_step=["4"]), hand_in(folder, "s2", first_step=["2"])
    assert marks(folder) == ["1", "0"]
    afresh, marked = assessment.Assessor._afresh, []
    monkeypatch.setattr(
        assessment.Assessor,
        "_afresh",
        lambda *given: marked.append(given[1].name) or afresh(*given),
    )
    hand_in(folder, "s2", first_step=["2", "3"])
    assert marks(folder) == ["1", "0"] and marked == ["s2 (unverified)"]
    edit(folder / "lesson.toml", ("0.25", "0.5"))
    assert marks(folder) == ["0", "1"]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_marking_on_several_cores_gives_the_same_marks(folder, monkeypatch):
    for name, value in ("ALONE", -1), ("FEWEST", 1), ("BATCH", 1):
        monkeypatch.setattr(cores, name, value)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr("threading.active_count", lambda: 1)
    for name, answer in zip("abc", "424", strict=True):
        hand_in(folder, name, first_step=[answer])
    assert marks(folder) == ["1", "0", "1"]
