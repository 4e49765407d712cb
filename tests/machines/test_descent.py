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
    assert [machine.step().weights[0] for _ in walk] == pytest.approx(walk)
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
    tilted = load("descent", f="2x^2 + 2xy + 2y^2")
    assert tilted.algorithm.theory.curvatures == pytest.approx([2, 6])
    assert "safe η < 0.3333" in str(tilted.working[-1])


@pytest.mark.parametrize(
    ("f", "verdict"),
    [
        ("x^2 + y", "no bottom"),
        ("(x - 3y)^2 + x", "no bottom"),
        ("x^2 - 1e-20y^2", "no bottom"),
        ("3 - x^2", "no bottom"),
        ("(0.1x + 0.3y - 0.7)^2", "safe η < 10"),
        ("x^2 + 1e-20y^2 + y", "safe η < 1"),
        ("y^2", "safe η < 1"),
    ],
)
def test_a_safe_step_size_is_given_only_where_there_is_a_bottom(f, verdict):
    assert str(load("descent", f=f).working[-1]).endswith(verdict)


@pytest.mark.parametrize(
    "values", [{"f": "x^2 + abs(x)"}, {"f": "x^2 + x^-2"}, {"optimiser": "adam"}]
)
def test_theory_is_only_for_sgd_on_a_quadratic(values):
    assert not any(line.label == "theory" for line in load("descent", **values).working)


@pytest.mark.parametrize(("share", "reason"), [(0.97, "converged"), (1.03, "diverged")])
def test_the_safe_step_size_is_the_true_limit_with_momentum(share, reason):
    walk = load("descent", "momentum").algorithm
    limit = walk.theory.safe_eta(walk.rule)
    assert finished("momentum", eta=share * limit).stop.reason == reason


def test_momentum_follows_the_heavy_ball_rule_and_wins_in_the_ravine():
    x, velocity = -10, 0
    machine, plain = load("descent", "momentum"), load("descent", "ravine")
    for _ in range(30):
        velocity = 0.5 * velocity - 0.036 * 2 * x
        x += velocity
        assert machine.step().weights[0] == pytest.approx(x)
    assert machine.state.loss < plain.seek(30).loss / 100


def test_rosenbrock_takes_its_known_first_steps():
    assert load("descent", "rosenbrock").seek(2).weights == pytest.approx(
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
        ({"f": "(x^2 + y^2 - 1)^2"}, "converged", "cannot tell"),
        ({"f": "(x + y)^2"}, "converged", "floor of a trough"),
        ({"f": "x^2 - abs(x)", "x0": 0}, "converged", "a hilltop"),
        ({"f": "x^2 - abs(y)", "y0": 0}, "converged", "a saddle"),
        ({"f": "abs(x)", "x0": 0}, "converged", "the bottom"),
        ({"f": "abs(x - 0.3)", "x0": 0.3}, "converged", "the bottom"),
        ({"f": "x^2 + x*x/x", "x0": -2.5}, "converged", "the bottom"),
        ({"f": "sin(x)", "x0": 1e17}, "stuck", "still a slope"),
        ({"f": "sin(x)", "x0": 1e9, "eta": 1e-12}, "stuck", "still a slope"),
        ({"f": "exp(x)", "x0": 400, "optimiser": "adam"}, "diverged", "to square"),
        ({"f": "x^4", "x0": 0}, "converged", "the bottom"),
        ({"f": "x^3", "x0": 0}, "converged", "goes on down"),
        ({"f": "x^2 + y^3", "y0": 0}, "converged", "goes on down"),
        ({"f": "(y - x^2)(y - 2x^2)", "x0": 0, "y0": 0}, "converged", "cannot tell"),
        ({"f": "exp(x) - x"}, "converged", "at x = 0, the bottom of a valley: f = 1."),
        ({"f": "exp(x) - 1.001x", "momentum": 0.9}, "converged", "the bottom"),
        ({"f": "x^2 - 4x + 7", "optimiser": "adam"}, "converged", "at x = 2, the bottom"),
        ({"f": "x^2", "optimiser": "rmsprop", "eta": 1}, "converged", "at x = 0, the bottom"),
        ({"f": "x^2", "optimiser": "adam", "eta": 1e-20}, "stuck", "larger η"),
        ({"f": "1/(1 + exp(-x))", "x0": -800}, "flat", "no slope to follow"),
        ({"f": "max(0, 2 - x)", "x0": 0.03}, "flat", "no slope to follow"),
        ({"f": "exp(x)", "x0": 1000}, "diverged", "Start somewhere else"),
        ({"f": "x^3 - x", "x0": -2}, "diverged", "no bottom in sight"),
        ({"f": "x^2 - y^2", "y0": 1e-30, "eta": 1}, "diverged", "no bottom"),
        ({"f": "x^4", "x0": 6}, "diverged", "too steep"),
        ({"f": "x^2", "eta": 1e-20}, "stuck", "larger η"),
        ({"f": "abs(x)", "x0": 0.25}, "cycle", "smaller η"),
        ({"f": "sqrt(x)"}, "undefined", "needs 0 or more"),
    ],
)
def test_each_ending_says_what_happened(values, reason, cause):
    stop = finished(**values).stop
    assert (stop.reason, cause in stop.message) == (reason, True), stop.message


def remarks(steps, *preset, **values):
    """Each step's sentence, with the height before and after it."""
    machine = load("descent", *preset, **values)
    while machine.index < steps and not machine.stop:
        before = machine.readings["value"]
        machine.step()
        yield machine.remark, before, machine.readings["value"]


@pytest.mark.parametrize("optimiser", ["sgd", "rmsprop", "adam"])
@pytest.mark.parametrize("f", ["x^2 - 4x + 7", "x^2 + 3y^2", "x^2 + 3sin(5x)"])
def test_a_sentence_agrees_with_itself_and_with_the_step(f, optimiser):
    said = list(remarks(60, f=f, x0=6, momentum=0.9, optimiser=optimiser, eta=0.3))
    assert any("rose" in sentence for sentence, _, _ in said)
    for sentence, before, after in said:
        assert "rose" not in sentence or (after > before and "went downhill" not in sentence)
        assert "fell" not in sentence or (after < before and "uphill" not in sentence)


def test_rounding_noise_is_not_called_a_rise():
    said = list(remarks(500, f="x^2 - 0.2x + 0.01", eta=0.1))
    assert any(after > before for _, before, after in said)
    assert not any("rose" in sentence for sentence, _, _ in said)


def test_a_fall_that_the_digits_do_not_show_is_called_little():
    [(sentence, _, _)] = remarks(1, f="x^2 + 100", x0=0.01, eta=0.25)
    assert sentence.endswith("f fell a little, to 100.")


def test_swings_are_not_said_to_grow_where_there_are_none():
    said = remarks(5, "ravine", y0=0, eta=0.05)
    assert all("went downhill" in sentence for sentence, _, _ in said)


@pytest.mark.parametrize(
    ("optimiser", "eta", "point"),
    [
        ("adam", 0.3, [-3.1143462135219173, 0.29961482258684957]),
        ("rmsprop", 0.05, [-5.999955357943435, 0.0008418192785597382]),
    ],
)
def test_the_optimisers_walk_as_pytorch_does(optimiser, eta, point):
    machine = load("descent", "ravine", optimiser=optimiser, eta=eta)
    assert machine.seek(25).weights == pytest.approx(point, rel=1e-8)


def test_a_bounce_that_is_cured_as_it_is_noticed_goes_on_to_the_bottom():
    noticed = finished("bounce").index
    assert finished("bounce", change=f"{noticed}:eta=0.3").stop.reason == "converged"


def test_a_blow_up_is_blamed_on_the_step_size_that_caused_it():
    assert "η = 1.5 is above" in finished("valley", change="3:eta=1.5").stop.message
    end = finished("blow-up").index
    assert "η = 1.1 is above" in finished("blow-up", change=f"{end}:eta=0.1").stop.message


def test_variables_of_any_name_are_shown_as_typed_and_read_as_x_and_y():
    machine = load("descent", f="(w - 1)^2 + (b - 3)^2", x0=2, y0=5)
    machine.step()
    assert (machine.readings["x"], machine.readings["y"]) == pytest.approx((1.8, 4.6))
    assert "b ← 5 - 0.1(4) = 4.6" in str(machine.working[3])
    machine.seek(1000)
    assert "(w, b) = (1, 3)" in machine.stop.message


@pytest.mark.parametrize(("f", "curvatures"), [("x^2 - y^2", [2, -2]), ("25x^2 + y^2", [50, 2])])
def test_curvatures_along_the_axes_come_in_the_order_of_the_variables(f, curvatures):
    assert load("descent", f=f).algorithm.theory.curvatures == curvatures
