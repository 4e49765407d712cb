"""numpy scripts must print what the machine reads. `make scripts` runs the other libraries."""

import ast
import subprocess
import sys

import pytest

from mltui.engine.setups import Setup
from mltui.errors import InputError
from mltui.plain import Plain
from mltui.scripts import OFFERED
from tests.scripts.agreement import ALLOWED, compare, printed, script_of, setup_of
from tests.scripts.cases import PROSE, cases, newtons_steps, table
from tests.support import Script, opened, run, traced

IMPORTS = {"itertools", "math", "numpy", "torch", "jax", "jax.numpy", "tensorflow"}


@pytest.mark.parametrize("machine", OFFERED)
def test_numpy_scripts_agree_with_the_machine_and_the_others_compile(machine, tmp_path):
    for case in [case for case in cases() if case.machine == machine]:
        setup = setup_of(case, tmp_path)
        for library in OFFERED[machine]:
            if library == "numpy":
                outcome = compare(setup, case.steps, library)
                assert outcome.compared and outcome.worst <= ALLOWED, (str(case), outcome)
            else:
                tree = ast.parse(script_of(setup, min(case.steps, 8), library))
                assert {n.name for n in ast.walk(tree) if isinstance(n, ast.alias)} <= IMPORTS


@pytest.mark.parametrize("machine", OFFERED)
def test_every_setting_that_changes_a_run_is_among_the_cases(machine):
    """A script that ignored a new setting would differ from its machine, and say nothing."""
    setup = Setup.of(machine)
    tried = {name for case in cases() if case.machine == machine for name in case.values}
    tried |= {name for preset in setup.algorithm.presets.values() for name in preset.values}
    assert {name for name, param in setup.params.items() if param.role != "shown"} <= tried


def test_the_printed_script_runs_by_itself_and_agrees_with_trace(tmp_path):
    (data := tmp_path / "t.csv").write_text(table(3000))
    flags = "regression", "--data", data, "--batch", 50, "--change", "2:eta=0.01", "--steps", 4
    (tmp_path / "script.py").write_text(run("code", *flags).stdout)
    loss = traced(*flags)["steps"][-1]["loss"]
    data.unlink()
    last = subprocess.check_output([sys.executable, "script.py"], text=True).splitlines()[-1]
    assert last.startswith("step 4 loss=")
    assert float(last.split()[2].removeprefix("loss=")) == pytest.approx(loss, rel=1e-10)


@pytest.mark.parametrize("case", list(newtons_steps()), ids=str)
def test_newtons_steps_are_reproduced_to_the_end_of_the_run(case, tmp_path):
    setup = setup_of(case, tmp_path)
    assert setup.algorithm.by_newton
    assert "magnifies" not in script_of(setup, case.steps, "numpy")
    assert compare(setup, case.steps, "numpy").worst <= ALLOWED


def test_a_change_from_newtons_steps_to_descent_is_refused_with_a_way_out():
    setup = Setup.of("logistic", rows="x,y\n1,0\n2,0\n3,1\n4,1").with_changes(["2:eta=0.1"])
    assert "newton_direction" in script_of(setup, 2, "numpy")
    with pytest.raises(InputError, match="such as --eta"):
        script_of(setup, 3, "numpy")


def test_a_script_gives_the_textbook_numbers():
    steps = printed(script_of(Setup.of("newton", "root-two"), 2, "numpy"))
    assert [steps[n]["x"] for n in steps] == pytest.approx([1, 3 / 2, 17 / 12])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("descent", ["momentum", "held_out", "itertools", "optimiser"]),
        ("regression", ["momentum", "held_out", "spread", "l2", "batches"]),
    ],
)
def test_a_script_holds_only_what_its_run_uses(name, words):
    script = script_of(Setup.of(name), 5, "numpy")
    assert [word for word in words if word in script] == []
    assert len(script.splitlines()) < 50


def shape(script):
    """A script's syntax tree, without what its strings say."""
    tree = ast.parse(script)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


@pytest.mark.parametrize(
    "name",
    ['"""+boom()+"""', "a\nboom()", "a\rboom()", "'; boom() #", "{boom}\\", "\x1b[2J\u202e", "np"],
)
@pytest.mark.parametrize("machine", ["regression", "logistic", "network"])
def test_names_in_a_table_change_nothing_in_the_code(machine, name):
    def script(name):
        cell = name.replace('"', '""')
        classes = ["1", "2"] if machine == "regression" else [f'"{cell}1"', f'"{cell}2"']
        rows = f'"{cell} x","{cell} y"\n' + "".join(f"{n},{classes[n % 2]}\n" for n in range(6))
        return script_of(Setup.of(machine, rows=rows, eta=0.1), 2, "numpy")

    assert shape(script(name)) == shape(script("plain"))
    assert script(name).replace("\n", "").isprintable()


@pytest.mark.parametrize("library", OFFERED["backprop"])
def test_the_names_of_variables_are_only_ever_quoted(library):
    setup = Setup.of("backprop", f="lambda*np + eta*print", values="lambda=1,np=2,eta=3,print=4")
    usual = Setup.of("backprop", f="a*b + c*d", values="a=1,b=2,c=3,d=4")
    assert shape(script_of(setup, 9, library)) == shape(script_of(usual, 9, library))


def test_a_text_reads_back_as_the_tokens_that_the_model_saw(tmp_path):
    (path := tmp_path / "text.txt").write_text(PROSE * 20, encoding="utf-8")
    setup = Setup.of("transformer", text=str(path))
    [text] = [
        node.value.value
        for node in ast.parse(script_of(setup, 0, "torch")).body
        if isinstance(node, ast.Assign)
    ]
    assert text == (PROSE * 20).replace("\x07", "\N{REPLACEMENT CHARACTER}")


def test_a_run_that_magnifies_rounding_says_so():
    chaotic = Setup.of("newton", f="x^2 + 1", x0=0.3)
    assert "magnifies rounding errors" in script_of(chaotic, 100, "numpy")
    assert "magnifies" not in script_of(chaotic, 5, "numpy")
    assert "magnifies" not in script_of(Setup.of("regression"), 1000, "numpy")
    assert "32-bit" in script_of(Setup.of("transformer", "sort"), 1, "torch")


@pytest.mark.parametrize(
    ("name", "values", "steps", "library", "said"),
    [
        ("turing", {}, 1, None, "there are scripts for newton, descent"),
        ("network", {}, 1, "jax", "only in numpy and torch"),
        ("transformer", {}, 1, "numpy", "only in torch"),
        ("descent", {}, 10**9, None, "at most 100,000 steps"),
        ("regression", {"rows": table(9), "loss": "absolute"}, 1, None, "such as --eta"),
        ("descent", {"f": "x" + "*x" * 240}, 0, "numpy", "too deeply nested"),
        ("backprop", {"f": "ln(a)", "values": "a=-1"}, 1, None, "has no value"),
        ("newton", {"f": "e^x/e^(x - 1)*x", "x0": 800}, 1, None, "too large or too small"),
        ("descent", {"f": "-ln(e^x)", "eta": 300}, 9, None, "--steps 2 stops before"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_with_a_way_out(name, values, steps, library, said):
    with pytest.raises(InputError, match=said):
        script_of(Setup.of(name, **values), steps, library)


async def test_the_save_page_offers_a_script_of_the_run_so_far(tmp_path):
    async with opened("network", at=3) as student:
        await student.press("s")
        await student.settle()
        assert "1 numpy 2 torch" in student.words
        await student.press("3", "1")
        await student.settle()
        assert "Saved a script in" in student.text
    [saved] = tmp_path.glob("*.py")
    assert list(printed(saved.read_text())) == [0, 1, 2, 3]


def test_plain_mode_offers_a_script_too(tmp_path):
    keyboard = Script(["s", *"jax", "enter"])
    keyboard.live = True  # the question is put only to someone at a keyboard
    plain = Plain(keyboard)
    plain.controller.start(Setup.of("descent"), 3, None)
    with pytest.raises(EOFError):
        plain.talk()
    assert "jax.grad(f)" in (tmp_path / "descent-in-jax.py").read_text()
