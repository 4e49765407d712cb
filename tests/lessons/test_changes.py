"""Settings that change in mid-run. Each step on (x - 2)² multiplies x - 2 by 1 - 2η, from x = 6."""

import pytest

from mltui import InputError
from mltui.control.sitting import Sitting
from mltui.lessons.attempts import Attempt, from_machine
from mltui.lessons.authoring import answer_key
from mltui.lessons.loading import load
from mltui.lessons.marking import mark
from tests.lessons.teaching import at_page, command, edit, rows

GOAL = """kind = "goal"
vary = ["eta"]
at = 2
require = ["eta < 0.4", "abs(x - 2) < 0.5"]
solution = { eta = 0.35 }
"""


def written(tmp_path, question, keys=""):
    (path := tmp_path / "one.toml").write_text(
        'version = 1\ntitle = "t"\n[[page]]\nid = "q"\ntext = "t"\nmachine = "descent"\n'
        f'params = {{ eta = 0.25 }}\n{keys}\n[page.question]\nask = "?"\n{question}'
    )
    return path


def test_facts_and_predictions_follow_the_pages_change(tmp_path):
    path = written(tmp_path, 'kind = "number"\nvalue = "x"\nat = 2', 'change = ["1:eta=0.125"]')
    [page] = load(path).pages
    assert page.answer == 3.5 and page.filled("{eta@0} {eta@1} {x@1}") == "0.25 0.125 4"


def test_a_goal_that_is_reached_with_a_change_is_stored_and_marked_with_it(tmp_path):
    command("class", "new", "lab", "--lesson", written(tmp_path, GOAL))
    sitting = at_page("lab", 1)
    setup = sitting.page.setup.with_changes(["1:eta=0.39"])
    sitting.keep(setup, 2)
    sitting.answer(from_machine(sitting.page, setup, 2))
    [row] = rows("lab").values()
    assert (row["mark"], row["q answer"]) == ("1", "eta = 0.25, 1:eta=0.39")
    assert Sitting("lab").machine()[0].change_texts == ["1:eta=0.39"]


@pytest.mark.parametrize(
    ("eta", "change"),
    [("0.25", "0:eta=0.5"), ("0.25", "1:eta=0.5"), ("0.5", "1:eta=0.1"), ("0.5", "2:eta=0.1")],
)
def test_a_limit_on_a_setting_holds_for_every_value_that_the_run_used(tmp_path, eta, change):
    [page] = load(written(tmp_path, GOAL)).pages
    verdict = mark(page, Attempt(values=(("eta", eta),), changes=(change,)))
    assert verdict == (False, "η is 0.5, and needs to be below 0.4")


def test_a_change_cannot_touch_a_setting_that_the_page_fixes(tmp_path):
    [page] = load(written(tmp_path, GOAL)).pages
    with pytest.raises(InputError, match="Only η may change"):
        from_machine(page, page.setup.with_changes(["0:momentum=0.5"]), 2)
    assert page.facts(2, {"change": ["0:momentum=0.5"]}).value("x") == 2
    assert not mark(page, Attempt(changes=("0:momentum=0.5",))).right


def test_the_pages_own_change_cannot_be_overruled(tmp_path):
    [page] = load(written(tmp_path, GOAL, 'change = ["1:eta=0.01"]')).pages
    with pytest.raises(InputError, match="must stay"):
        from_machine(page, page.setup.with_changes(["1:eta=0.39"]), 2)
    assert not mark(page, Attempt(changes=("1:eta=0.39",))).right


def test_a_solution_may_need_a_change(tmp_path):
    path = edit(written(tmp_path, GOAL), ("eta = 0.35", 'change = ["1:eta=0.39"]'))
    assert "no mistakes" in command("author", "check", path)
    assert "    1:eta=0.39" in answer_key(load(path))
