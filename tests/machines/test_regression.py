from itertools import combinations

import numpy as np
import pytest

from mltui import Setup, load, sweep

OUTLIER = "rooms,price\n1,3\n2,5\n3,7\n4,20"


def at(step, *preset, **values):
    machine = load("regression", *preset, **values)
    machine.seek(step)
    return machine


def table(x, y):
    header = ",".join(f"c{n}" for n in range(x.shape[1] + 1))
    return "\n".join([header, *(",".join(map(repr, row)) for row in np.c_[x, y].tolist())])


def test_the_first_step_is_worked_as_in_the_course():
    machine = at(1)
    assert [" ".join(str(line).split()) for line in machine.working] == [
        "predict ŷ = 0·x + 0 = [0, 0, 0, 0]",
        "errors e = ŷ - y = [-3, -5, -7, -9]",
        "measure L = (9 + 25 + 49 + 81)/4 = 41",
        "slopes ∂L/∂w = 2(-70)/4 = -35 ∂L/∂b = 2(-24)/4 = -12",
        "update w ← 0 - 0.01(-35) = 0.35",
        "b ← 0 - 0.01(-12) = 0.12",
    ]
    assert machine.remark.endswith("The loss fell to 28.45.")


def test_after_2000_steps_five_rooms_cost_eleven():
    [w], b = (at(2000).readings[name] for name in "wb")
    assert (round(w, 4), round(b, 4), round(5 * w + b, 2)) == (2.0002, 0.9993, 11.00)


@pytest.mark.parametrize(
    ("eta", "loss"), [(0.001, 0.0608), (0.01, 0.00413), (0.11, 2.1e-8), (0.12, 208), (0.13, 1.1e29)]
)
def test_the_loss_after_200_steps(eta, loss):
    assert at(200, eta=eta).readings["loss"] == pytest.approx(loss, rel=0.015)


def test_a_step_too_large_swings_wider_and_is_diagnosed_at_once():
    runs = [at(step, "too-large") for step in range(4)]
    assert [round(run.readings["w"][0], 2) for run in runs] == [0, 4.55, -0.79, 5.46]
    assert [round(run.readings["loss"]) for run in runs] == [41, 56, 77, 106]
    assert "above the safe 0.119756" in runs[1].remark
    assert at(10_000, "too-large").stop.reason == "diverged"


@pytest.mark.parametrize(
    ("values", "limit"),
    [({}, 0.119756), ({"hold": "b"}, 0.1333), ({"rows": "r,p\n10,3\n20,5\n30,7\n40,9"}, 0.001332)],
)
def test_the_largest_safe_step_size(values, limit):
    assert at(0, **values, scale=False, eta=0.001).algorithm.safe_eta == pytest.approx(
        limit, rel=4e-4
    )


@pytest.mark.parametrize(
    ("values", "loss"),
    [
        *(({"w0": w, "b0": 1}, loss) for w, loss in enumerate([30, 7.5, 0, 7.5, 30])),
        ({"w0": 3}, 3.5),
        ({"b0": 6}, 5),
        ({"b0": 6, "loss": "absolute"}, 2),
        ({"b0": 6, "loss": "e"}, 0),
        ({"w0": 1, "b0": 1, "rows": OUTLIER}, 59.75),
        ({"w0": 3, "b0": 1, "rows": OUTLIER}, 15.75),
    ],
)
def test_the_losses_of_the_exercises(values, loss):
    assert at(0, **values).readings["loss"] == pytest.approx(loss, abs=1e-12)


def test_one_step_from_three():
    readings = at(1, w0=3).readings
    assert (*readings["w"], readings["b"], readings["loss"]) == pytest.approx(
        (2.9, -0.03, 2.5009), abs=1e-4
    )


@pytest.mark.parametrize(("values", "w"), [({}, 7 / 3), ({"rows": OUTLIER, "b0": 1}, 104 / 30)])
def test_with_b_held_only_w_is_learned(values, w):
    machine = at(5000, hold="b", **values)
    assert machine.stop.reason == "converged"
    assert (machine.readings["w"], machine.readings["b"]) == (
        pytest.approx([w]),
        values.get("b0", 0),
    )


def awkward_tables():
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 60))
    years = np.arange(1960.0, 2020)
    yield "unscaled", np.c_[a * 1e6 + 1e9, b * 1e-6], 3 * a - b + noise
    yield "constant", np.c_[a, np.full(60, 0.1)], a + noise
    yield "duplicate", np.c_[a, a, 1.8 * a + 32], a + noise
    yield "correlated", np.c_[a, a + b / 300], b + noise
    yield "years", np.c_[years, years**2], np.sin(years / 9)
    yield "tiny", np.c_[a], (a + noise) * 1e-40
    yield "exact", np.c_[a], 2 * a
    yield "flat", np.c_[a], 0 * a
    metres = np.round(80 + 20 * a)
    yield "two units", np.c_[metres, np.round(metres * 10.764)], 3 * metres + 5 * noise
    yield "wide", rng.normal(size=(5, 12)), noise[:5]


@pytest.mark.parametrize(("x", "y"), [pytest.param(x, y, id=n) for n, x, y in awkward_tables()])
def test_with_no_other_flag_it_reaches_the_least_squares_fit(x, y):
    machine = at(1000, rows=table(x, y))
    design = np.c_[(x - x.mean(0)) / np.maximum(x.std(0), 1e-9), np.ones(len(x))]
    best = design @ np.linalg.lstsq(design, y, rcond=1e-10)[0]
    assert machine.stop.reason == "converged"
    fitted = x @ machine.readings["w"] + machine.readings["b"]
    assert abs(fitted - best).max() <= 1e-7 * abs(y).max()
    for step in range(1, machine.index + 1, 3):
        machine.seek(step)
        assert "rose" not in machine.remark


def least_absolute_loss(x, y):
    """The best fit passes through as many rows as it has weights, so try every such fit."""
    design = np.c_[x, np.ones(len(x))]
    choices = map(list, combinations(range(len(y)), design.shape[1]))
    fits = (np.linalg.lstsq(design[rows], y[rows])[0] for rows in choices)
    return min(abs(design @ fit - y).mean() for fit in fits)


@pytest.mark.parametrize("size", [1e-6, 1, 1e5])
@pytest.mark.parametrize("width", [1, 2, 3])
def test_the_absolute_loss_only_falls_and_reaches_its_best_at_any_size(width, size):
    rng = np.random.default_rng(width)
    x = rng.normal(size=(11, 1)) + rng.normal(0, 0.3, (11, width))
    y = (5 + x.sum(axis=1) + rng.standard_t(2, 11)) * size
    machine = at(5000, rows=table(x, y), loss="absolute")
    assert machine.readings["loss"] == pytest.approx(least_absolute_loss(x, y), rel=1e-3)
    assert max(np.diff(machine.curve("loss")[1])) <= 0


@pytest.mark.parametrize("loss", ["e^4", "sqrt(1 + e^2)", "ln(cosh(e/100000))", "max(9e, -e)"])
def test_any_loss_with_a_bottom_finds_an_exact_line_through_real_prices(loss):
    x = np.arange(1.0, 7)[:, None]
    readings = at(5000, rows=table(x, 80_000 * x[:, 0] + 15_000), loss=loss).readings
    assert [*readings["w"], readings["b"]] == pytest.approx([80_000, 15_000], rel=1e-3)


def test_the_half_squared_loss_is_the_textbooks_with_a_factor_of_a_half():
    readings = at(1, loss="half-squared").readings
    assert [*readings["w"], readings["b"]] == pytest.approx([0.01 * 70 / 4, 0.01 * 24 / 4])
    assert readings["safe_eta"] == pytest.approx(2 * 0.119756, rel=1e-5)


def test_the_notes_say_when_the_columns_are_decorrelated():
    overlapping = at(0, rows="m2,ft2,price\n50,538,150\n62,667,190\n75,807,220\n88,947,270")
    assert "decorrelated" in " ".join(overlapping.algorithm.notes())
    assert "decorrelated" not in " ".join(at(0, rows=OUTLIER).algorithm.notes())


@pytest.mark.parametrize("loss", ["squared", "absolute", "e^2 + 3max(e, 0)^2"])
@pytest.mark.parametrize("scale", [True, False])
def test_slopes_are_in_the_tables_units_and_match_finite_differences(loss, scale):
    def readings(w=2.3, b=0.45):
        return at(0, rows=OUTLIER, w0=w, b0=b, loss=loss, scale=scale).readings

    h = 1e-6
    along_w = (readings(w=2.3 + h)["loss"] - readings(w=2.3 - h)["loss"]) / (2 * h)
    along_b = (readings(b=0.45 + h)["loss"] - readings(b=0.45 - h)["loss"]) / (2 * h)
    assert [*readings()["slope_w"], readings()["slope_b"]] == pytest.approx(
        [along_w, along_b], abs=1e-5
    )


def test_the_ending_tells_no_untruths():
    assert at(9000, hold="w").stop.message.startswith("With w held")
    assert at(9000, "wrong-shape").stop.message.endswith("price = 0·age + 7.")


def test_a_long_table_shows_its_first_rows():
    x = np.arange(500.0)[:, None]
    assert str(at(1, rows=table(x, x[:, 0] % 7)).working[1]).endswith("more]")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"eta": 1e-30, "w0": 1, "b0": 1}, "stuck"),
        ({"loss": "sqrt(e)"}, "undefined"),
        ({"loss": "e^3"}, "diverged"),
    ],
)
def test_each_failure_stops_with_a_reason(values, reason):
    assert at(5000, **values).stop.reason == reason


def study(name, step=0, *preset, **values):
    found = at(step, *preset, **values).study(name)
    return {row[0]: row[1:] for row in found.rows}, " ".join(found.notes)


@pytest.mark.parametrize(("rooms", "looked_up"), [(5, "no answer"), (3.5, "no answer"), (3, 7)])
def test_the_three_guesses_are_asked_and_scored(rooms, looked_up):
    rows, _ = study("three-guesses", w0=2, b0=1, ask=rooms)
    assert rows == {
        "lookup": [looked_up, 0, 0, 0],
        "mean": [6, 0, 2, 5],
        "line": [2 * rooms + 1, 0, 0, 0],
    }


def test_a_lookup_table_averages_rows_that_disagree():
    rows, _ = study("three-guesses", rows="a,b\n1,2\n1,4\n2,9", ask=1)
    assert rows["lookup"] == pytest.approx([3, 0, 2 / 3, 2 / 3])


@pytest.mark.parametrize("scale", [False, True])
def test_the_landscape_has_its_formula_in_the_datas_numbers(scale):
    assert (
        study("landscape", hold="b", scale=scale)[1]
        == "L(w) = 7.5w² - 35w + 41 It is lowest at w = 2.33333."
    )
    rows, _ = study("landscape", hold="b", b0=1, scale=scale)
    assert [*rows] == [0, 1, 2, 3, 4]
    assert [loss for [loss] in rows.values()] == pytest.approx([30, 7.5, 0, 7.5, 30])
    assert "L(b) = 1b² - 2b + 1" in study("landscape", hold="w", w0=2, scale=scale)[1]


def test_nudging_closes_in_on_the_exact_slope():
    rows, _ = study("nudging", w0=3, b0=1)
    assert rows.pop("exact") == ["slope", 15]
    assert {h: estimate for h, (_, estimate) in rows.items()} == pytest.approx(
        {h: 15 * (3 - 2) + 7.5 * h for h in (1, 0.1, 0.01, 0.001, 0.0001)}
    )


def test_the_cliff_comes_from_the_hessian():
    rows, notes = study("cliff", 0, "too-large")
    assert rows["steepest curvature λ"] == pytest.approx([16.7006], abs=5e-5)
    assert "(15, 5), (5, 2)" in notes and "too large" in notes


def test_a_sweep_gives_the_courses_table():
    rows = sweep("regression", over="eta", values=[0.001, 0.01, 0.13], steps=200).records()
    assert [row["loss"] for row in rows] == pytest.approx([0.0608, 0.00413, 1.1e29], rel=0.015)


def test_a_lopsided_loss_settles_lower_than_the_squared_one():
    def mean_error(**values):
        machine = at(20_000, "overcharging", **values)
        return machine.study("three-guesses").records()[2]["signed"]

    assert mean_error() < -0.5 and mean_error(loss="squared") == pytest.approx(0, abs=1e-9)


def cured(preset, step):
    return at(step, preset, **Setup.of("regression", preset).cure)


@pytest.mark.parametrize("preset", ["too-large", "unscaled"])
def test_two_presets_explode_until_they_are_cured(preset):
    assert at(5000, preset).stop.reason == "diverged"
    assert cured(preset, 500).readings["loss"] < 1e-3


def test_a_tiny_step_gets_nowhere_until_it_is_cured():
    assert at(1000, "too-small").readings["loss"] > 25
    assert cured("too-small", 1000).readings["loss"] < 1e-9


def test_an_outlier_drags_the_line_until_it_is_cured():
    assert at(9000, "outlier").readings["w"][0] > 3.9
    assert cured("outlier", 2000).readings["w"][0] == pytest.approx(2, abs=0.1)


def test_a_line_cannot_fit_a_curve_until_it_is_cured():
    line = at(2000, "wrong-shape")
    assert (line.stop.reason, line.readings["loss"]) == ("converged", pytest.approx(12))
    assert cured("wrong-shape", 2000).readings["loss"] < 1e-9


def test_the_training_loss_falls_while_the_unseen_loss_rises():
    early, late, straight = (
        at(30, "unseen").readings,
        at(600, "unseen").readings,
        cured("unseen", 600).readings,
    )
    assert late["loss"] < early["loss"] / 2 and late["held_out_loss"] > 3 * early["held_out_loss"]
    assert straight["held_out_loss"] < late["held_out_loss"] / 3


def test_held_out_rows_are_not_learned_from():
    machine = at(5000, rows=OUTLIER, held_out=0.25)
    land, [w], b = machine.algorithm.land, machine.readings["w"], machine.readings["b"]
    assert (len(land.y), sorted([*land.y, *land.unseen.y])) == (3, [3, 5, 7, 20])
    assert [w, b] == pytest.approx(np.polyfit(land.seen.x[:, 0], land.y, 1))
    assert machine.readings["held_out_loss"] == pytest.approx(
        (w * land.unseen.x[0, 0] + b - land.unseen.y[0]) ** 2
    )


def test_a_polynomial_is_reported_in_the_tables_units():
    x = np.arange(10.0, 22)
    y = np.sin(x / 3)
    readings = at(20_000, rows=table(x[:, None], y), degree=3).readings
    assert [readings["b"], *readings["w"]] == pytest.approx(np.polyfit(x, y, 3)[::-1], rel=1e-7)


def test_with_several_features_the_working_shows_shapes():
    assert "(4, 3) @ (3,) -> (4,)" in str(at(1, "vectors").working[0])


def test_a_weight_that_is_only_rounding_error_is_called_so():
    assert at(5, "wrong-shape", w0=1e-16).remark.endswith("The tiny v is only rounding error.")
    assert "rounding" not in at(5, "wrong-shape", w0=1e-3).remark
