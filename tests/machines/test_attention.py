import math

import pytest

from mltui import load


def finished(*preset, **values):
    machine = load("attention", *preset, **values)
    machine.seek(1000)
    assert machine.stop.reason == "finished"
    return machine.readings


def test_three_keys_match_the_course():
    readings = finished()
    assert readings["scores"] == [3, 1, 0]
    assert readings["exponentials"] == pytest.approx([20.0855, 2.7183, 1], abs=5e-5)
    assert readings["total"] == pytest.approx(23.8038, abs=5e-5)
    assert readings["weights"] == pytest.approx([0.8438, 0.1142, 0.0420], abs=5e-5)
    assert readings["output"] == pytest.approx([3.4592, 1.3006], abs=5e-5)


def test_with_the_other_query_the_third_value_wins():
    readings = finished("other-query")
    assert readings["scores"] == [0, 1, 3] and readings["weights"][2] > 0.8


def test_a_stage_a_step_and_nothing_is_known_early():
    machine = load("attention")
    machine.step()
    assert (machine.readings["scores"], machine.readings["weights"]) == ([3, None, None], None)
    labels = [machine.working[-1].label for _ in range(6) if machine.step()]
    assert labels == ["score", "score", "exp", "total", "weight", "blend"]


@pytest.mark.parametrize("query", ["1000,2000", "1e100,1e100"])
def test_huge_scores_do_not_overflow(query):
    assert finished(query=query)["output"] == [4, 1]


def test_hugely_negative_scores_do_not_vanish():
    assert finished(query="-1000", keys="1; 1; 2")["weights"] == [0.5, 0.5, 0]


def test_scaling_and_temperature_divide_the_scores():
    powers = [math.exp(score / math.sqrt(2) / 3) for score in (3, 1, 0)]
    expected = [power / sum(powers) for power in powers]
    assert finished(scale=True, temperature=3)["weights"] == pytest.approx(expected)


def test_vectors_may_have_any_length():
    readings = finished(query=[1] * 50, keys=[[0] * 50] * 8, values=[[n] * 7 for n in range(8)])
    assert readings["output"] == pytest.approx([3.5] * 7)
