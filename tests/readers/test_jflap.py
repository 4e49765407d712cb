import pytest

from mltui.errors import InputError
from mltui.readers.machines import read_automaton, read_program
from mltui.readers.program import Rule

STATES = '<state id="4" name="go"><initial/></state><state id="7"><final/></state>'
BLOCKS = STATES.replace("state", "block").replace("<initial/>", "<tag>Machine0</tag><initial/>")


def jff(kind, *arrows, states=STATES):
    """A file with the states on line 2 and one arrow, from go to q7, on each line after."""
    lines = [f"<transition><from>4</from><to>7</to>{arrow}</transition>" for arrow in arrows]
    top = f'<?xml version="1.0" encoding="UTF-8"?><structure><type>{kind}</type><automaton>'
    return "\n".join([top, states, *lines, "</automaton></structure>"])


def step(read, write="", move="R"):
    return f"<read>{read}</read><write>{write}</write><move>{move}</move>"


def test_labels_are_free_moves_strings_and_ranges():
    machine = read_automaton(jff("fa", "<read/>", "<read>a b</read>", "<read>[1-3]</read>"))
    assert [arrow.reads for arrow in machine.transitions] == [
        (),
        ({"a"}, {" "}, {"b"}),
        ({"1", "2", "3"},),
    ]
    assert (machine.states, machine.start, machine.accepting) == (("go", "q7"), "go", {"q7"})
    assert machine.split("a b") == ("a", " ", "b")


def test_a_label_with_a_comma_is_one_string_with_a_warning():
    machine = read_automaton(jff("fa", "<read>a,b</read>"))
    assert machine.transitions[0].reads == ({"a"}, {","}, {"b"})
    assert machine.warnings[0].startswith("line 3:")


def test_version_4_has_no_automaton_element():
    text = jff("fa", "<read>a</read>")
    old = text.replace("<automaton>", "").replace("</automaton>", "")
    assert read_automaton(old.encode("utf-16")) == read_automaton(text)


def test_states_that_share_a_name_stay_apart():
    twins = STATES.replace('id="7"', 'id="7" name="go"')
    assert len(set(read_automaton(jff("fa", states=twins)).states)) == 2


def test_an_underscore_is_not_the_blank():
    program = read_program(jff("turing", step("", "_", "L"), step("_", "", "S")))
    assert program.blank != "_"
    assert program.rules == (
        Rule("go", program.blank, "_", -1, "q7"),
        Rule("go", "_", program.blank, 0, "q7"),
    )
    assert program.halting == program.accepting == {"q7"}


def test_tilde_reads_anything_and_bang_reads_anything_else():
    assert read_program(jff("turing", step("~", "~"))).rules == (Rule("go", None, None, 1, "q7"),)
    program = read_program(jff("turing", step("!a", "x")))
    assert [program.find("go", symbol) for symbol in "ab"] == [None, 0]


@pytest.mark.parametrize("kind", ["turing", "turingbb"])
def test_empty_blocks_are_plain_states(kind):
    text = jff(kind, step("a"), states=BLOCKS + "<Machine0/>")
    assert read_program(text) == read_program(jff("turing", step("a")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (jff("mealy"), "Mealy"),
        (jff("moore"), "Moore"),
        (jff("pda"), "pushdown"),
        (jff("grammar"), "grammar"),
        (jff("fa"), "mltui fsm"),
        (jff("turing").replace("</type>", "</type><tapes>2</tapes>"), "several tapes"),
        (jff("turing", step("a", "b"), step("a", "c")), "line 4: .*line 3; nondeterministic"),
        (jff("turing", step("!a"), step("!b")), "nondeterministic"),
        (jff("turing", step("a,b}w")), "line 3: .*variable"),
        (jff("turing", step("ab")), "line 3: .*one character"),
        (jff("turing", step("a", move="U")), "line 3: .*L, R or S"),
        (jff("turing", states=f"{BLOCKS}<Machine0>{STATES}</Machine0>"), "nested blocks"),
        (jff("turing", states='<state id="4"/>'), "initial"),
        (jff("turing", step("a")).replace("<to>7", "<to>8"), "line 3: .*no state has that id"),
        (jff("turing", "<read>"), "line 3: the XML is broken"),
        ('<!DOCTYPE s [<!ENTITY a "aa">]><structure>&a;</structure>', "entities"),
        ("<structure>" * 30, "nested more than"),
        ('<?xml version="1.0"?><svg/>', "not in JFLAP's format"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_what_cannot_be_run_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        read_program(text)
