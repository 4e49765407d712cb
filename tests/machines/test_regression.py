import numpy as np
import pytest

from mltui import load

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


@pytest.mark.parametrize(("x", "y"), [pytest.param(x, y, id=n) for n, x, y in awkward_tables()])
def test_with_no_other_flag_it_reaches_the_least_squares_fit(x, y):
    machine = at(50_000, rows=table(x, y))
    design = np.c_[(x - x.mean(0)) / np.maximum(x.std(0), 1e-9), np.ones(len(x))]
    best = design @ np.linalg.lstsq(design, y, rcond=1e-10)[0]
    assert machine.stop.reason == "converged"
    fitted = x @ machine.readings["w"] + machine.readings["b"]
    assert abs(fitted - best).max() <= 1e-7 * abs(y).max()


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
