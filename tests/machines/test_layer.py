"""The layer against sums done by hand, and its binary against Python's own integers."""

import itertools

import pytest

from mltui import InputError, load
from mltui.machines.layer.binary import add_column, add_in_columns, as_counts, place_values


def finished(preset=None, **values):
    machine = load("layer", preset, **values)
    machine.seek(1000)
    assert machine.stop.reason == "finished"
    return machine


def test_y_fills_in_a_row_at_a_time():
    machine = load("layer", w="2,1; 0,-1", x="3,4", b="1,0")
    seen = [machine.readings["y"]]
    while not machine.stop:
        machine.step()
        seen.append(machine.readings["y"])
    assert seen == [None, [11, None], [11, -4]]
    assert "0 + (-4) + 0 = -4" in str(machine.working[-1])


@pytest.mark.parametrize(
    ("w", "x", "determinant", "rank", "words"),
    [
        ("2,1; -1,1", "1,2", 3, 2, "multiplies areas by 3. Nothing is flattened"),
        ("0,1; 1,0", "1,2", -1, 2, "mirrors"),
        ("0.8,-0.6; 0.6,0.8", "1,2", 1, 2, "keeps areas"),
        ("1,2; 2,4", "1,2", 0, 1, "flattens the direction (2, -1)"),
        ("0.1,0.2; 0.3,0.6", "1,2", 0, 1, "cannot be undone"),
        ("1/3,1; 1,3", "1,2", 0, 1, "flattens the direction (3, -1)"),
        ("1e20,0; 0,1e-20", "1,2", 1, 2, "it can be undone"),
        ("1,1; 1,1.000001", "1,2", 1e-6, 2, "it can be undone"),
        ("0,0; 0,0", "1,2", 0, 0, "all zeros"),
        ("1,2,3; 4,5,6; 7,8,9", "1,2,3", 0, 2, "(1, -2, 1)"),
        ("1,0,0; 0,1,0", "1,2,3", None, 2, "(0, 0, 1)"),
        ("1,0; 0,1; 1,1", "1,2", None, 2, "it can be undone"),
        ("1,2,3", "1,2,3", None, 1, "flattens 2 directions"),
    ],
)
def test_it_says_truly_whether_the_layer_can_be_undone(w, x, determinant, rank, words):
    machine = finished(w=w, x=x)
    assert machine.readings["determinant"] == pytest.approx(determinant)
    assert machine.readings["rank"] == rank
    assert words in machine.stop.message


def test_two_layers_merge_into_a_third():
    machine = finished(w="1,2; 3,4", b="1,1", w2="0,1; 1,1", b2="5,0", x="1,-1")
    assert (machine.readings["h"], machine.readings["y"]) == ([0, 0], [5, 0])
    working = " ".join(map(str, machine.working))
    assert all(each in working for each in ("W3[1] = [3, 4]", "W3[2] = [4, 6]", "[6, 2]"))


def test_layers_that_cancel_by_rounding_still_flatten():
    machine = finished(w="0.1,1; 0.3,2", w2="3,-1; 6,-2")
    assert machine.readings["rank"] == 1


def test_a_bend_cannot_be_merged():
    machine = finished(w="1,0; 0,1", w2="1,1", x="-3,2", bend="relu")
    assert (machine.index, machine.readings["h"], machine.readings["y"]) == (3, [0, 2], [2])
    assert machine.readings["rank"] is None


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"w": "1,2,3"}, "x has 2 numbers but each row of w has 3"),
        ({"b": "1,2,3"}, "w has 2 rows but b has 3 numbers"),
        ({"w2": "1,2,3"}, "the first layer gives 2 numbers"),
        ({"bend": "relu"}, "needs a second layer"),
        ({"w": "1;" * 101, "x": "1"}, "at most 100 rows"),
    ],
)
def test_shapes_that_do_not_fit_are_refused(values, words):
    with pytest.raises(InputError, match=words):
        load("layer", **values)


def test_the_gates_of_a_column_count_its_three_bits():
    for bits in itertools.product((0, 1), repeat=3):
        column = add_column(*bits)
        assert (column.carry_out, column.digit) == divmod(sum(bits), 2)


def test_the_columns_add_numbers_of_either_sign():
    for a, b in itertools.product([-1000, -128, -7, -1, 0, 6, 15, 127, 1023], repeat=2):
        columns = add_in_columns(a, b)
        worths = place_values(len(columns))
        assert sum(each.digit * worth for each, worth in zip(columns, worths, strict=True)) == a + b


@pytest.mark.parametrize(
    ("a", "b", "counts"),
    [
        (0, 0, (0, 0, 0, False)),
        (2000, 47, (2000, 47, 0, False)),
        (2000, 48, (200, 5, 1, True)),
        (3 * 0.4, -0.8, (12, -8, -1, False)),
        (0.25, 1, (25, 100, -2, False)),
        (1 / 3, 2 / 3, (333, 667, -3, True)),
        (1, 1e-100, (1, 0, 0, True)),
        (3e200, -1e200, (300, -100, 198, False)),
        (5e-324, 0, (494, 0, -326, True)),
    ],
)
def test_any_two_numbers_are_counted_in_a_unit_that_the_columns_can_hold(a, b, counts):
    assert as_counts(a, b) == counts


def test_each_addition_of_a_row_can_be_opened():
    layers = [load("layer", "tower", addition=n).algorithm for n in (1, 2)]
    opened = [layer.opened(step)[2:] for step in (1, 2) for layer in layers]
    assert opened == [(6, 15), (21, 1), (3, -10), (-7, 2)]


def test_the_column_that_opens_is_one_that_carries():
    assert load("layer", w="4,4", x="1,1").algorithm.opened_column == 3  # 100 + 100 in binary
    assert load("layer", w="4,4", x="1,1", column=1).algorithm.opened_column == 1
