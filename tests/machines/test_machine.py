import pickle
import subprocess
import sys
from dataclasses import dataclass

import pytest

import mltui
from mltui import Algorithm, InputError, Machine, Newton, Setup
from tests.support import ROOT


@dataclass(frozen=True)
class Heavy(Algorithm):
    """A counter whose state takes 100 kB."""

    def start(self):
        return 0, bytes(100_000)

    def next(self, state):
        return state[0] + 1, state[1]

    def readings(self, state):
        return {"n": state[0]}

    def explain(self, before, after):
        return []

    def stopped(self, state):
        return None


def test_step_back_seek_and_reset():
    machine = Machine(Newton(f="x^2 - 2", x0=1))
    assert machine.step().x == 1.5
    assert machine.step().x == pytest.approx(17 / 12)
    assert machine.back().x == machine.state.x == 1.5
    assert machine.seek(3).x == pytest.approx(577 / 408)
    assert (machine.reset().x, machine.back().x, machine.index) == (1, 1, 0)


def test_a_stopped_machine_stays_where_it_is():
    machine = mltui.load("turing")
    machine.seek(1000)
    machine.step()
    assert (machine.index, machine.stop.reason) == (3, "halted")


def test_history_stays_within_its_budget():
    machine = Machine(Heavy(), memory=1_000_000)
    machine.seek(20_000)
    assert len(machine._checkpoints) * len(pickle.dumps(machine.state)) <= 1_000_000
    assert [machine.seek(n)[0] for n in (19_999, 3, 12_345)] == [19_999, 3, 12_345]


def test_an_abandoned_seek_leaves_a_true_state():
    machine = Machine(Heavy())
    pieces = machine.seeking(10**12)
    for _ in range(50):
        next(pieces)
    assert 0 < machine.index == machine.state[0] < 10**12


def test_a_long_curve_is_thinned_but_keeps_both_sides_of_a_bounce():
    machine = mltui.load("descent", x0=6, eta=0.99999)
    machine.seek(8000)
    steps, xs = machine.curve("x")
    late = [x for step, x in zip(steps, xs, strict=True) if step > 7000]
    assert len(steps) < 4000 and steps == sorted(steps) and steps[-1] == 8000
    assert max(late) > 5 and min(late) < -1


def test_a_curve_is_the_same_after_going_further_and_back():
    direct, returned = mltui.load("regression"), mltui.load("regression")
    returned.seek(5000)
    for step in 3, 700, 1501:
        direct.seek(step), returned.seek(step)
        assert returned.curve("loss") == direct.curve("loss")


@pytest.mark.parametrize(("machine", "absent"), [("newton", "textual"), ("turing", "numpy")])
def test_the_api_loads_only_what_it_needs(machine, absent):
    code = f"import mltui, sys; mltui.load('{machine}').step(); print('{absent}' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_no_picture_loads_numpys_masked_arrays():
    """Plain np.unique and np.quantile do, at a cost of a megabyte for each student."""
    code = """
import sys
from benchmarks.frames import MACHINES, cost_of, on_view, views_of
for name in MACHINES:
    for view in views_of(name):
        cost_of(on_view(name, view), 1)
        assert "numpy.ma" not in sys.modules, (name, view)
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize("preset", [None, "houses"])
def test_no_value_of_a_preset_leaks_into_a_run_on_a_file(tmp_path, preset):
    (tmp_path / "t.csv").write_text("a,b\n100,1\n200,3\n300,4\n")
    edited = Setup.of("regression").with_values({"data": "t.csv"})
    for setup in Setup.of("regression", preset, data="t.csv"), edited:
        assert (setup.values["eta"], setup.values["scale"], setup.preset) == (None, True, None)


def test_own_rules_start_on_their_own_tape():
    assert mltui.load("turing", rules="0 _ 1 r halt").readings["tape"] == ""


def test_a_run_keeps_the_file_as_it_was_opened(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b\n1,2\n2,4\n")
    setup = Setup.of("regression", data=path)
    path.unlink()
    assert setup.with_values({"eta": 0.2}).algorithm.samples.y.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("name", "values", "param", "cause"),
    [
        ("descent", {"eta": "fast"}, "eta", "needs a number"),
        ("descent", {"eta": "0,5"}, "eta", "with a point"),
        ("descent", {"eta": 0}, "eta", "above 0"),
        ("descent", {"x0": "nan"}, "x0", "needs a number"),
        ("descent", {"x0": "1e400"}, "x0", "no larger"),
        ("descent", {"momentum": 1}, "momentum", "from 0 to 0.999"),
        ("newton", {"f": "3"}, "f", "no x"),
        ("attention", {"keys": "1,1; 1; 2,-1"}, "keys", "key 2 has 1 number"),
        ("attention", {"query": "1,2,3"}, "query", "same length"),
        ("attention", {"values": "1,1"}, "values", "3 keys but 1 value"),
        ("regression", {"data": "missing.csv"}, "data", "No such file"),
        ("regression", {"data": "."}, "data", "directory"),
        ("regression", {"w0": "1,2"}, "w0", "one for each"),
        ("regression", {"hold": "x"}, "hold", "none, w, b"),
        ("turing", {"start_state": "nowhere"}, "start_state", "carry, halt"),
        ("newton", {"speed": 1}, None, "it has f, x0"),
    ],
)
def test_a_bad_value_names_its_parameter_and_the_cause(name, values, param, cause):
    with pytest.raises(InputError, match=cause) as caught:
        mltui.load(name, **values)
    assert caught.value.param == param


@pytest.mark.parametrize("typed", ["1,-0.5", "(1, −0.5)", "[1 -1/2]", "pi/pi, -2^-1", (1, -0.5)])
def test_a_vector_is_read_however_it_is_typed(typed):
    assert mltui.Attention(query=typed).query == (1, -0.5)
