import pytest

from mltui import load


def finished(*preset, **values):
    machine = load("descent", *preset, **values)
    machine.seek(6000)
    return machine


@pytest.mark.parametrize(
    ("preset", "walk", "reason"),
    [
        ("valley", [2.8, 2.16, 2.032], "converged"),
        ("one-step", [2], "converged"),
        ("bounce", [-2, 6, -2, 6, -2, 6], "cycle"),
        ("blow-up", [-2.8, 7.76, -4.912], "diverged"),
    ],
)
def test_the_valley_matches_the_course(preset, walk, reason):
    machine = load("descent", preset)
    assert [machine.step().point[0] for _ in walk] == pytest.approx(walk)
    assert finished(preset).stop.reason == reason


def test_the_right_step_size_lands_at_once():
    machine = finished("one-step")
    assert (machine.index, machine.readings["value"]) == (1, 3)


def test_a_blow_up_is_diagnosed_from_its_first_swing():
    machine = load("descent", "blow-up")
    machine.step()
    assert machine.remark == "Each swing is larger, since η = 1.1 is above the safe 1."


def test_a_quadratic_shows_its_multiplier_or_eigenvalues():
    assert "1 - 0.4(2) = 0.2" in str(load("descent").working[-1])
    tilted = load("descent", f="2x^2 + 2xy + 2y^2").algorithm
    assert (tilted.curvatures, tilted.safe_eta) == (pytest.approx([2, 6]), pytest.approx(1 / 3))
    assert load("descent", f="x^2 + abs(x)").algorithm.safe_eta is None


@pytest.mark.parametrize(("share", "reason"), [(0.97, "converged"), (1.03, "diverged")])
def test_the_safe_step_size_is_the_true_limit_with_momentum(share, reason):
    limit = load("descent", "momentum").algorithm.safe_eta
    assert finished("momentum", eta=share * limit).stop.reason == reason


def test_momentum_follows_the_heavy_ball_rule_and_wins_in_the_ravine():
    x, velocity = -10, 0
    machine, plain = load("descent", "momentum"), load("descent", "ravine")
    for _ in range(30):
        velocity = 0.5 * velocity - 0.036 * 2 * x
        x += velocity
        assert machine.step().point[0] == pytest.approx(x)
    assert machine.state.value < plain.seek(30).value / 100


def test_rosenbrock_takes_its_known_first_steps():
    assert load("descent", "rosenbrock").seek(2).point == pytest.approx(
        [-1.0272715665664, 1.064208672]
    )


@pytest.mark.parametrize(
    ("values", "reason", "cause"),
    [
        ({"f": "x^2"}, "converged", "at x = 0, the bottom"),
        ({"f": "(x - 1e9)^2 + (y - 0.001)^2"}, "converged", "(1e9, 0.001)"),
        ({"f": "exp(x) - 1.001x", "eta": 0.9}, "converged", "the bottom"),
        ({"f": "x^2 - y^2", "y0": 0}, "converged", "a saddle"),
        ({"f": "cos(x)", "x0": 0}, "converged", "a hilltop"),
        ({"f": "x^2 - y^2", "y0": 1e-30}, "diverged", "no bottom"),
        ({"f": "x^4", "x0": 6}, "diverged", "too steep"),
        ({"f": "x^2", "eta": 1e-20}, "stuck", "larger η"),
        ({"f": "abs(x)", "x0": 0.25}, "cycle", "smaller η"),
        ({"f": "sqrt(x)"}, "undefined", "needs 0 or more"),
    ],
)
def test_each_ending_says_what_happened(values, reason, cause):
    stop = finished(**values).stop
    assert (stop.reason, cause in stop.message) == (reason, True), stop.message
