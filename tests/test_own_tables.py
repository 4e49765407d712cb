"""A student who brings a table, and takes a wrong turn with it, is shown the right one."""

from pathlib import Path

import pytest

from mltui import InputError, load
from tests.support import run, started

ROWS = "hours,score,result\n" + "".join(
    f"{n % 7},{30 + 3 * n},{'pass' if n % 3 else 'fail'}\n" for n in range(20)
)


def test_logistic_offers_its_columns_as_the_other_learners_do():
    controller = started("logistic", rows=ROWS)
    controller.press("x")
    controller.outbox.take_dialog().accept(["hours"], "result")
    assert controller.run.setup.algorithm.samples.x_names == ("hours",)


@pytest.mark.parametrize(
    ("machine", "y", "advice"),
    [
        ("regression", "result", "to predict a class, use logistic"),
        ("logistic", "score", "to predict a number, use regression"),
        ("network", "score", "network --loss squared"),
    ],
)
def test_a_target_of_the_wrong_kind_names_the_machine_for_it(machine, y, advice):
    with pytest.raises(InputError, match=advice):
        load(machine, rows=ROWS, y=y)


@pytest.mark.parametrize(("typed", "share"), [("20%", 0.2), ("7 %", 0.07), ("12.5%", 0.125)])
def test_a_share_may_be_a_percentage(typed, share):
    assert load("logistic", rows=ROWS, held_out=typed).algorithm.held_out == share


@pytest.mark.parametrize(("machine", "flag"), [("regression", "--data"), ("language", "--text")])
def test_a_file_in_place_of_a_preset_is_told_its_flag(machine, flag):
    Path("mine.csv").write_text(ROWS)
    assert f"put {flag} before its name" in run("trace", machine, "mine.csv").stderr
