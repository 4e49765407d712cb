"""Each forward rule against a naive loop, and each derivative against finite differences."""

import math

import numpy as np
import pytest

from mltui.machines import layers
from mltui.machines.cells import CELLS

TOKENS, ENTRIES, UNITS, EXAMPLES = 5, 3, 4, 2


def nudged_slopes(function, point, nudge=1e-6):
    """The slope along each entry, found by moving it a little each way."""
    slopes = np.zeros(point.shape)
    for place in np.ndindex(point.shape):
        up, down = point.copy(), point.copy()
        up[place] += nudge
        down[place] -= nudge
        slopes[place] = (function(up) - function(down)) / (2 * nudge)
    return slopes


def random_cell(kind, reach=TOKENS):
    rng = np.random.default_rng(1)
    shapes = CELLS[kind].shapes(ENTRIES, UNITS, reach)
    dials = layers.joined(rng.normal(0, 0.7, shape) for shape in shapes)
    return dials, shapes, rng.normal(size=(TOKENS, ENTRIES, EXAMPLES))


def naive(kind, dials, xs, reach):
    """One example, a token at a time, straight from the textbook's equations."""
    h, c, every_h = np.zeros(UNITS), np.zeros(UNITS), []
    for t, x in enumerate(xs):
        if kind == "none":
            h = np.tanh(dials[0] @ [*x, 1])
        elif kind == "rnn":
            h = np.tanh(dials[0] @ [*h, *x, 1])
        elif kind == "lstm":
            z = (dials[0] @ [*h, *x, 1]).reshape(4, UNITS)
            show, keep, let_in = 1 / (1 + np.exp(-z[:3]))
            c = keep * c + let_in * np.tanh(z[3])
            h = show * np.tanh(c)
        else:
            query, past = dials[0] @ [*x, 1], range(max(t - reach + 1, 0), t + 1)
            sizes = {s: math.exp(query @ xs[s] + dials[1][0, t - s]) for s in past}
            blend = sum(size * xs[s] for s, size in sizes.items()) / sum(sizes.values())
            h = np.tanh(dials[2] @ [*blend, *x, 1])
        every_h.append(h)
    return np.array(every_h)


@pytest.mark.parametrize("reach", [TOKENS, 2])
@pytest.mark.parametrize("kind", CELLS)
def test_a_cell_follows_its_equations(kind, reach):
    dials, shapes, x = random_cell(kind, reach)
    matrices = layers.split(dials, shapes)
    h = CELLS[kind](matrices, x, TOKENS).h
    for example in range(EXAMPLES):
        assert h[..., example] == pytest.approx(naive(kind, matrices, x[..., example], reach))


@pytest.mark.parametrize("kind", CELLS)
def test_reading_a_token_at_a_time_is_the_same_as_all_at_once(kind):
    dials, shapes, x = random_cell(kind, reach=2)
    matrices, cell = layers.split(dials, shapes), None
    for token, expected in zip(x, CELLS[kind](matrices, x, TOKENS).h, strict=True):
        cell = CELLS[kind](matrices, token[None], 1, cell)
        assert cell.h[0] == pytest.approx(expected)


@pytest.mark.parametrize("wanted", [1, 3, TOKENS])
@pytest.mark.parametrize("kind", CELLS)
def test_a_cells_slopes_match_finite_differences(kind, wanted):
    dials, shapes, x = random_cell(kind)
    slope_h = np.random.default_rng(2).normal(size=(wanted, UNITS, EXAMPLES))

    def run(dials, x):
        return CELLS[kind](layers.split(dials, shapes), x, wanted)

    slopes, slope_x = run(dials, x).back(slope_h)
    of_dials = nudged_slopes(lambda moved: (run(moved, x).h * slope_h).sum(), dials)
    of_x = nudged_slopes(lambda moved: (run(dials, moved).h * slope_h).sum(), x)
    assert layers.joined(slopes) == pytest.approx(of_dials, abs=1e-7)
    assert slope_x == pytest.approx(of_x, abs=1e-7)


@pytest.mark.parametrize("name", layers.BENDS)
def test_a_bends_slope_matches_finite_differences(name):
    bend, z = layers.BENDS[name], np.array([-2, -0.3, 0.4, 3])
    expected = nudged_slopes(lambda moved: bend.forward(moved).sum(), z)
    assert bend.slope(bend.forward(z)) == pytest.approx(expected)


def test_the_loss_is_minus_the_log_of_the_right_answers_share():
    verdict = layers.judge(np.log([[1.0, 6], [3, 2]]), np.array([1, 1]))
    assert verdict.losses == pytest.approx([-math.log(3 / 4), -math.log(2 / 8)])
    assert verdict.hits.tolist() == [True, False]


def test_a_very_wrong_answer_has_a_finite_loss():
    assert layers.judge(np.array([[5000.0], [-5000]]), np.array([1])).loss == 10_000
