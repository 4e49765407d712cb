"""What the state machine's and the Turing machine's pictures say, drawn and in words."""

import pytest

from mltui.screens.widgets.canvas import Canvas
from tests.screens.drawing import screen_of


def drawn(screen, view, size=(78, 16)):
    screen.picture(view).draw(canvas := Canvas(*size))
    return ["".join(cell[0] for cell in row) for row in canvas.rows]


def test_the_last_move_shows_without_colour():
    text = "\n".join(drawn(screen_of("fsm", input="noise food", at=2), "diagram"))
    assert "○ Alert" in text and "● Smug" in text and "━food━" in text
    assert "━noise" not in text and "━pet" not in text


def test_the_table_marks_the_cell_that_was_used():
    heading, _, *rows = drawn(screen_of("fsm", input="noise pet", at=2), "table")
    assert rows[1].startswith("○ Alert")
    assert rows[1].index("[Grumpy]") + 1 == heading.index("pet")


def test_the_path_puts_each_state_under_the_event_that_led_to_it():
    rows = drawn(screen_of("fsm", "threes", input="101", at=3), "table")
    events, *path = rows[next(y for y, row in enumerate(rows) if row.startswith("events")) :][:4]
    places = [x for x, character in enumerate(events) if character in "01"]
    # 1, 10 and 101 in binary leave 1, 2 and 2 when divided by three.
    assert [[row[x] in "○●" for row in path].index(True) for x in places] == [1, 2, 2]


def test_the_path_is_joined_where_the_state_changes():
    rows = drawn(screen_of("fsm", "threes", input="11", at=2), "table")
    assert [row.split() for row in rows if row.startswith("rem")][:2] == [
        ["rem0", "○┐", "┌●"],
        ["rem1", "└○─┘"],
    ]


def test_the_way_in_is_named_and_no_label_is_beside_a_crossing():
    text = "\n".join(drawn(screen_of("fsm"), "diagram"))
    assert "start ─►│ ● Asleep" in text
    assert text.count("───wait───") == 3


def test_a_start_that_is_not_the_first_state_covers_no_box():
    rules = "\n".join([*(f"s{n} 0 s{n + 1}" for n in range(5)), "start s1"])
    text = " ".join("".join(drawn(screen_of("fsm", rules=rules, input="0"), "diagram")).split())
    assert "│ s0 │ start ─►│● s1 │" in text


def test_the_tape_shows_the_cell_just_written_beside_the_head():
    numbers, cells, edge, *_ = drawn(screen_of("turing", input="1011", at=1), "tape_and_rules")
    assert cells.index("[0]") + 1 == edge.index("▲") + 4
    assert " 5 " in numbers and " -5 " in numbers


def test_the_recent_steps_number_the_cells_and_have_no_wall_of_zeros():
    rows = drawn(screen_of("turing", "beaver-2", at=6), "recent_steps")
    numbers, last = rows[1], rows[8]
    # The champion of two states leaves four 1s, on cells -2 to 1.
    assert last.split()[0] == "6" and "0" not in last
    assert last.index(". 1 1 1 1 .") + 6 == numbers.index(" 0 ") + 1


def test_the_whole_run_tells_symbols_apart():
    screen = screen_of("turing", rules="0 a b r 0", input="aab")
    key, numbers, first, *_ = drawn(screen, "the_whole_run")
    assert "█ is a  ░ is b" in key
    assert first.split() == ["0", "█●█", "███", "░░░"]
    assert numbers[first.index("●")] == "0"


@pytest.mark.parametrize(
    ("name", "view", "fact"),
    [
        ("fsm", "diagram", "Smug (it is here): noise → Grumpy, food → Smug"),
        ("fsm", "table", "Events to come: pet, noise"),
        ("fsm", "diagram", "Keys that feed an event: 1 noise, 2 food, 3 pet, 4 wait."),
        ("turing", "tape_and_rules", "Rule 2 (just used): in carry, on 0: write 1, stay"),
        ("turing", "recent_steps", "step 1, state carry: 1 0 [1] 0"),
        ("turing", "the_whole_run", "step 3: 4 marks, head on cell 1"),
    ],
)
def test_each_picture_is_described(name, view, fact):
    assert fact in "\n".join(screen_of(name, at=3).picture(view).describe())


@pytest.mark.parametrize("size", [(20, 2), (40, 5), (78, 9), (138, 34)])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("fsm", {"rules": "a 0 a\na 0 b\nb (free) c\naccept c", "input": "0" * 300}),
        ("fsm", {"rules": "\n".join(f"s e{n} t{n}" for n in range(300)), "input": "e7"}),
        ("turing", {"rules": "0 _ _ l 0"}),
        ("turing", {"rules": "\n".join(f"{n} * {n % 9} r {n + 1}" for n in range(300))}),
    ],
)
def test_any_machine_can_be_drawn_in_any_window(name, values, size):
    screen = screen_of(name, at=250, **values)
    for view in screen.views:
        assert "".join(drawn(screen, view, size)).strip() and screen.picture(view).describe()
