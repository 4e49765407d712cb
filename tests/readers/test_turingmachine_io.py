from textwrap import indent

import pytest

from mltui.errors import InputError
from mltui.readers.machines import read_program
from mltui.readers.program import Rule

TOP = "blank: ' '\nstart state: on\ntable:\n  off:\n"
FLIP = f"""\
input: 0011
synonyms:
  stop: {{L: off}}
{TOP}  on:
    0: {{write: 1, R}}
    [1, x]:\tR
    ' ': stop
"""


def download(source):
    return f"name: flip\nsource code: |\n{indent(source, '  ')}positions:\n  on: {{x: 1, y: 2}}\n"


def rules(lines):
    return {rule.read: rule.move for rule in read_program(f"{TOP}  on:\n{lines}").rules}


@pytest.mark.parametrize("text", [FLIP, download(FLIP)])
def test_editor_text_and_a_download_are_read_as_typed(text):
    program = read_program(text)
    assert program.rules == (
        Rule("on", "0", "1", 1, None),
        Rule("on", "1", None, 1, None),
        Rule("on", "x", None, 1, None),
        Rule("on", " ", None, -1, "off"),
    )
    assert (program.start, program.blank, program.input) == ("on", " ", "0011")
    assert (program.halting, program.accepting, program.warnings) == ({"off"}, None, ())


def test_a_key_may_list_symbols_or_be_the_comma():
    assert rules("    a,b: R\n    ',': L") == {"a": 1, "b": 1, ",": -1}
    assert rules("    [a, ',']: R") == {"a": 1, ",": 1}


def test_overlapping_keys_are_settled_as_the_site_settles_them():
    assert rules("    [a, 1]: R\n    a: L\n    1: L") == {"a": -1, "1": 1}


def test_a_symbol_that_can_never_be_read_gets_a_warning():
    assert "line 5: '10'" in read_program(f"{TOP}  on: {{10: R}}").warnings[0]


def test_anchors_and_merges_share_rules():
    program = read_program(f"{TOP}  on: &both {{a: R, b: R}}\n  next: {{<<: *both, b: L}}")
    assert [(r.read, r.move) for r in program.rules if r.state == "next"] == [("a", 1), ("b", -1)]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("0: {R: nowhere}", "'nowhere' is not in the table"),
        ("0: {L, R}", "exactly one"),
        ("0: {write: 10, L}", "one character"),
        ("0: {L:off}", "space after the colon"),
        ("0: {N: off}", "not part of"),
        ("0: left", "not an instruction"),
        ("0: [L, R]", "nondeterministic"),
        ("{0: L, 0: R}", "already"),
        ("0: L: R", "YAML is broken"),
    ],
)
def test_a_mistake_names_its_line_in_either_shape(rule, cause):
    source = f"{TOP}  on:\n    {rule}\n"
    with pytest.raises(InputError, match=f"line 6: .*{cause}"):
        read_program(source)
    with pytest.raises(InputError, match=f"line 8: .*{cause}"):
        read_program(download(source))


LAUGHS = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        pytest.param("tapes: 2", "several tapes", id="tapes"),
        pytest.param("type: pda", "another simulator", id="dialect"),
        pytest.param(LAUGHS, "aliases", id="alias bomb"),
        pytest.param("a: &a [*a]", "alias", id="alias loop"),
        pytest.param("a: " + "[" * 50, "nested", id="deep"),
        pytest.param("#" * 1_000_000, "1 MB", id="large"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(extra, cause):
    with pytest.raises(InputError, match=cause):
        read_program(f"{TOP}  on:\n{extra}")
