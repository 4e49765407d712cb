import pytest

from mltui.errors import InputError
from mltui.readers.machines import read_automaton


def arrows(text):
    return [(t.state, t.reads, t.next) for t in read_automaton(text).transitions]


def test_with_only_transitions_it_starts_first_and_gives_no_verdict():
    cat = read_automaton("nap noise play ; woken\nplay food nap\n; $INPUT: noise food")
    assert (cat.states, cat.start, cat.accepting) == (("nap", "play"), "nap", None)
    assert cat.split(cat.input) == ("noise", "food")


def test_start_and_accept_lines_name_states():
    machine = read_automaton("accept a b\nstart b\na 0 b\nb 1 c\naccept c")
    assert (machine.start, machine.accepting) == ("b", {"a", "b", "c"})
    assert len(machine.transitions) == 2


def test_an_event_may_be_a_range_a_list_a_comma_or_nothing():
    assert [reads for _, reads, _ in arrows("a [0-2] b\na +,- b\na , b\na (free) b")] == [
        ({"0", "1", "2"},),
        ({"+", "-"},),
        ({","},),
        (),
    ]


def test_one_event_may_lead_two_ways():
    assert arrows("a 0 a\na 0 b\na 0 b") == [("a", ({"0"},), "a"), ("a", ({"0"},), "b")]


def test_states_may_be_called_start_and_accept():
    text = "start x accept\naccept x start\naccept accept"
    assert arrows(text) == [("start", ({"x"},), "accept"), ("accept", ({"x"},), "start")]
    assert read_automaton(text).accepting == {"accept"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("; nothing", "no transitions"),
        ("a 0 b\nb 1", "line 2: 'b 1' is not"),
        ("a 0 b\nstart c", "line 2: start names 'c'.*a, b"),
        ("a 0 b\naccept b c", "line 2: accept names 'c'"),
        ("start a\nstart b\na 0 b", "line 2: line 1"),
        ("a [9-0] b", "line 1: .*backwards"),
        ("a [!-\uffff] b", "more than 250"),
        ("0 0 accept\naccept 0 0", "line 2: .*another name"),
    ],
)
def test_a_mistake_names_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        read_automaton(text)
