"""Answers that mltui 0.1 stored outlast the rewriting of a course, and the menu shows them."""

import json
import shutil
from pathlib import Path

import pytest

from mltui.control.belongings import answers_to
from mltui.control.menus import lessons_of
from mltui.control.sitting import Sitting
from mltui.lessons import OURS, built_in, once_called
from mltui.lessons.format import Written
from mltui.lessons.loading import load
from mltui.storage import state_folder
from tests.support import press, started

RELEASED = Path(__file__).parent / "released"
# 0.1 wrote these, for a student who got every question right.
ANSWERS = json.loads((RELEASED / "own/courses.json").read_bytes())


def install(name, **changes):
    path = state_folder() / f"answers/{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(ANSWERS[name] | changes))
    return path


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A folder that stands in for the one that holds our lessons."""
    (folder := tmp_path / "course").mkdir()
    for module in "mltui.lessons", "mltui.lessons.own_copy":
        monkeypatch.setattr(f"{module}.FOLDER", folder)
    return folder


def rebuild(course, *ids):
    """Newton's lesson under another name and title, with a new page and then these old ones."""
    pages = (RELEASED / "lessons/1-04-newton.toml").read_text("utf-8").split("[[page]]\n")[1:]
    kept = [next(page for page in pages if page.startswith(f'id = "{id}"')) for id in ids]
    head = 'version = 1\nid = "mltui/newton"\ntitle = "Tangents"\n'
    text = "[[page]]\n".join([head, 'text = "Welcome."\n', *kept])
    (course / "1-02-tangents.toml").write_text(text, "utf-8")


def test_each_lesson_of_ours_has_a_name_and_an_id_of_its_own():
    files = list(built_in()["lab"].parent.glob("*.toml"))
    ids = {load(path).id for path in files}
    assert len(files) == len(built_in()) == len(ids) and all(id.startswith(OURS) for id in ids)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_right_answer_is_still_right_wherever_its_page_has_kept_its_id(name):
    path = install(name)
    if once_called(name) is None:
        pytest.skip("the lesson has gone")
    lesson, progress = answers_to(name)
    marked = [p.id for p in lesson.pages if p.question and not isinstance(p.question, Written)]
    assert [id for id in marked if progress.wrong.get(id)] == []
    assert [p.id for p in lesson.pages if p.numbers and p.id in progress.answers] == []
    assert progress.answers.keys() == ANSWERS[name]["answers"].keys()
    assert json.loads(path.read_bytes())["answers"] == ANSWERS[name]["answers"]


def test_answers_outlast_renaming_reordering_and_removal(course):
    path = install("newton")
    rebuild(course, "first-step", "slope")
    sitting = Sitting("newton")
    assert (sitting.name, sitting.score, sitting.lost_place) == ("tangents", 2, True)
    assert json.loads(path.read_bytes())["answers"] == ANSWERS["newton"]["answers"]


def test_a_place_that_has_gone_gives_way_to_what_is_still_to_do(course):
    install("newton", answers={"slope": ANSWERS["newton"]["answers"]["slope"]})
    rebuild(course, "slope", "root", "first-step")
    controller = started(lesson="tangents")
    assert controller.lesson.page.id == "root" and "has gone" in controller.outbox.notice


def test_the_menu_shows_real_progress_and_loads_no_lesson(course, monkeypatch):
    answers = ANSWERS["newton"]["answers"] | {"first-step": [{"text": "7", "time": 1.0}]}
    install("newton", answers=answers, page="slope")
    rebuild(course, "slope", "first-step")
    (course / "1-02-tangents.toml").rename(course / "1-01-newton.toml")
    shutil.copy(RELEASED / "lessons/1-05-descent.toml", course)
    assert started().menu()[0].detail.endswith("1 of 2 begun")
    assert lessons_of("1-", print).items[0].detail == "at page 2 of 3, 1 of 2 solved"
    press(started(lesson="newton"), "enter", *"-3.33", "enter")
    monkeypatch.setattr("tomllib.loads", None)
    [item] = [item for item in started().menu() if item.name.startswith("Course")]
    assert item.detail.endswith("1 of 2 done") and item.share == 0.5


def test_one_enter_takes_a_newcomer_to_the_opening_lesson(course):
    rebuild(course, "slope")
    (course / "0-01-first-words.toml").write_text('version = 1\ntitle = "A"\n[[page]]\ntext = "B"')
    (controller := started()).menu()[0].choose()
    assert controller.lesson.sitting.name == "first-words"
    assert press(controller, "enter").outbox.dialog.items[0][:2] == ("Next lesson", "Tangents")


@pytest.mark.parametrize(("name", "id"), [("step-size", "bolder"), ("dials", "cubes")])
def test_a_question_that_was_only_reworded_keeps_its_answer(name, id):
    install(name)
    lesson, progress = answers_to(name)
    assert id in [page.id for page in lesson.pages] and progress.has_answered(id)
