"""A teacher corrects a lesson while the class is taking it."""

import os
from pathlib import Path

import pytest

from mltui import InputError
from mltui.classroom import editions
from mltui.control.sitting import Sitting
from mltui.lessons.attempts import Attempt
from mltui.lessons.format import Option
from mltui.lessons.options import successors
from tests.lessons.teaching import at_page, command, edit, marks, rows, sit

HALVED = ("eta = 0.25", "eta = 0.5")  # which makes the first step land on 2, and not on 4
RIGHT_OPTION = '{ text = "bounce for ever", right'
REWORDED = (RIGHT_OPTION, '{ text = "fly off" },\n    { text = "oscillate endlessly", right')


def update(folder, lesson, *changes, typed="y\n"):
    new = edit(lesson, *changes, into="new.toml")
    return command("class", "update", folder, "--lesson", new, typed=typed)


def bounces(folder):
    at_page(folder, 3).answer(Attempt("bounce for ever", 2))


@pytest.mark.parametrize(("typed", "mark"), [("y\n", "1"), ("n\n", "0"), ("", "0")])
def test_update_says_whose_marks_would_change_and_asks(folder, lesson, typed, mark):
    sit(folder, "2")
    said = update(folder, lesson, HALVED, typed=typed)
    [name] = rows(folder)
    assert f"{name}: from 0 to 1 (gains first-step)" in said and marks(folder) == [mark]


def test_update_tells_of_answers_that_a_new_id_would_strand(folder, lesson):
    sit(folder)
    said = update(folder, lesson, ('"in-words"', '"essay"'))
    assert "in-words has gone" in said
    assert "questions that have gone: in-words" in next(iter(rows(folder).values()))["note"]


def test_update_refuses_a_lesson_with_a_mistake(folder, lesson):
    before = (folder / "lesson.toml").read_bytes()
    with pytest.raises(InputError, match="1 mistake"):
        update(folder, lesson, (", right = true", ""))
    assert (folder / "lesson.toml").read_bytes() == before


def test_a_right_answer_counts_although_a_faulty_key_talked_the_student_out_of_it(folder, lesson):
    sitting = at_page(folder, 2)
    for guess in "9", "2", *map(str, range(10, 40)), "4":
        sitting.answer(Attempt(guess))
    update(folder, lesson, HALVED)
    [row] = rows(folder).values()
    assert (row["mark"], row["first_try"], row["first-step answer"]) == ("1", "0", "2")
    assert sitting.refresh() and sitting.verdict.right


@pytest.mark.parametrize("by", ["update", "hand"])
def test_an_option_keeps_its_answers_when_it_is_reworded_and_moved(folder, lesson, by):
    bounces(folder)
    if by == "hand":
        edit(folder / "lesson.toml", REWORDED)
    else:
        said = update(folder, lesson, REWORDED)
        assert '"bounce for ever" counts as "oscillate endlessly"' in said
    assert marks(folder) == ["1"] and Sitting(str(folder)).verdict.right
    update(folder, folder / "lesson.toml", ("oscillate endlessly", "never stop"))
    assert marks(folder) == ["1"]


def test_a_wrong_option_that_is_withdrawn_earns_nothing_in_its_place(folder, lesson):
    at_page(folder, 3).answer(Attempt("settle", 1))
    first = ('{ text = "settle", reply = "Work out the first two steps." },', "")
    update(folder, lesson, first, ("right = true },", 'right = true }, {text="a"}, {text="b"},'))
    [row] = rows(folder).values()
    assert row["mark"] == "0" and '"settle" is no longer an option' in row["note"]


def test_without_a_class_an_answer_follows_its_option_by_what_was_offered(lesson):
    bounces(lesson)
    edit(lesson, (RIGHT_OPTION, '{ text = "fly off" }, { text = "keep bouncing for ever", right'))
    assert Sitting(str(lesson)).verdict.right


@pytest.mark.parametrize(
    ("old", "new", "became"),
    [
        ("yes|no*", "no*|yes", "yes|no"),
        ("yes|no*", "perhaps|of course|never*", "-|never"),
        ("it settles|it bounces*", "it settles|it bounces once|no end*", "it settles|no end"),
        ("settle*|bounce", "settle down|bounce back*", "settle down|bounce back"),
        ("near 1*|near 2|near 3", "near 1*|near 3", "near 1|-|near 3"),
    ],
)
def test_each_option_finds_its_successor(old, new, became):
    def options(text):
        return [Option(each.rstrip("*"), each.endswith("*")) for each in text.split("|")]

    found = successors(options(old), options(new))
    assert "|".join(text or "-" for text in found.values()) == became


def test_a_teacher_can_say_which_option_was_which():
    new = [Option("it diverges", True), Option("it stays put", was=["it diverged"])]
    assert successors([Option("it diverged", True)], new) == {"it diverged": "it stays put"}


def test_a_student_in_the_lesson_gets_the_update_and_keeps_their_place(folder, lesson):
    sitting = sit(folder)
    sitting.turn(-2)
    sitting.keep(sitting.page.changed({"eta": 0.3}), 1)
    assert not sitting.refresh()
    inserted = ("[[page]]", '[[page]]\ntext = "New."\n\n[[page]]')
    moved = ('-."\nmachine = "descent"', '-."\nmachine = "descent"\nparams = { x0 = 9 }')
    update(folder, lesson, inserted, moved)
    assert sitting.refresh() and not sitting.refresh()
    assert (sitting.page.id, sitting.page.number, len(sitting.progress.answers)) == (
        "one-step",
        5,
        2,
    )
    setup, step = sitting.machine()
    assert (setup.values["eta"], setup.texts["x0"], step) == (0.3, "9", 1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: edit(path, ("[[page]]", "[[page")),
        lambda path: edit(path, ('value = "x"', 'value = "height"')),
        lambda path: path.write_text(""),
        Path.unlink,
    ],
)
def test_a_broken_edit_by_hand_locks_nobody_out(folder, lesson, damage, monkeypatch):
    sitting = sit(folder)
    damage(folder / "lesson.toml")
    assert not sitting.refresh() and Sitting(sitting.name).page.number == 6
    monkeypatch.setenv("XDG_STATE_HOME", str(folder.parent / "latecomer"))
    assert not sit(folder).trouble and marks(folder) == ["1", "1"]
    assert "the last lesson that worked" in command("class", "report", folder)
    update(folder, lesson, HALVED)
    assert sitting.refresh() and sitting.lesson.pages[1].answer == 2


def test_update_keeps_the_edit_by_hand_that_it_replaces(folder, lesson):
    edit(folder / "lesson.toml", ("[[page]]", "[[page an hour's work"))
    update(folder, lesson)
    assert "an hour's work" in (folder / "lesson-broken.toml").read_text("utf-8")


def test_a_good_edit_by_hand_is_the_one_to_fall_back_on_once_it_is_reported(folder):
    edit(folder / "lesson.toml", HALVED)
    rows(folder)
    (folder / "lesson.toml").write_text("")
    assert at_page(folder, 2).page.answer == 2


def test_an_update_that_is_cut_off_leaves_a_whole_lesson(tmp_path, monkeypatch):
    def lesson_with(title, table):
        Path("d.csv").write_text(table)
        page = 'text = "{w@end}"\nmachine = "regression"\nparams = { data = "d.csv" }'
        Path("l.toml").write_text(f'version = 1\ntitle = "{title}"\n[[page]]\n{page}')
        return "l.toml"

    def fail_at_the_lesson(path, *details):
        if path == tmp_path / "lab/lesson.toml":
            raise OSError(28, os.strerror(28))
        write(path, *details)

    command("class", "new", "lab", "--lesson", lesson_with("Twice", "x,y\n1,2\n2,4\n3,6"))
    earlier, write = Sitting("lab").page, editions.write_whole
    assert Sitting("lab").page.is_same_as(earlier)
    monkeypatch.setattr(editions, "write_whole", fail_at_the_lesson)
    with pytest.raises(OSError, match="space"):
        command("class", "update", "lab", "-y", "--lesson", lesson_with("Thrice", "x,y\n1,3\n2,6"))
    sitting = Sitting("lab")
    assert (sitting.lesson.title, sitting.page.filled("{w@end}")) == ("Thrice", "3")
    assert not sitting.page.is_same_as(earlier)
