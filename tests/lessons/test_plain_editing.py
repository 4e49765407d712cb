"""In plain mode, a page's own words on how to edit its machine can be followed."""

from pathlib import Path

import pytest

from tests.support import plainly

PAGE = """
version = 1
title = "Mine"
[[page]]
id = "odd-even"
text = "Press e."
machine = "fsm"
params = { rules = "start Even\\nEven noise Odd", input = "noise" }
settings = ["%s"]
"""


def values_after(setting, *lines, end="enter"):
    Path("mine.toml").write_text(PAGE % setting)
    keys = [key for line in lines for key in ("enter", *line)][1:]
    controller, _ = plainly(["e", *keys, *end.split()], lesson="mine.toml")
    return controller.run.setup.values


@pytest.mark.parametrize("end", ["enter enter", "ctrl+s", "enter ctrl+s"])
def test_a_typed_rule_is_added(end):
    rules = values_after("rules", "Odd noise Even", end=end)["rules"]
    assert rules == "start Even\nEven noise Odd\nOdd noise Even"


def test_a_rule_is_replaced_or_removed_by_its_number():
    rules = values_after("rules", "Odd noise Odd", "1: start Odd", "2:", "")["rules"]
    assert rules == "start Odd\nOdd noise Odd"


def test_the_only_value_needs_no_name():
    assert values_after("input", "noise noise")["input"] == "noise noise"
