"""The code view shows source that really ran, in words too, and keeps pace with the working."""

import re
from pathlib import Path

import numpy as np
import pytest

import mltui
from benchmarks.frames import on_view, press
from mltui.machines import MACHINES
from mltui.machines.working import format_line
from mltui.screens.frame import Frame
from mltui.screens.recipes import recipe_for
from mltui.screens.recipes.base import TO_COME
from mltui.screens.widgets.canvas import drawn_in_margins
from mltui.screens.widgets.code import Code, CodeRow, Given, Listing
from tests.screens.drawing import text_of
from tests.support import EVERY_PRESET


def rows_of(name, preset=None, step=1, revealed=None, has_values=True, **values):
    machine = mltui.load(name, preset, **values)
    machine.seek(step)
    return recipe_for(name, machine).code(revealed, has_values).rows


def values_of(*run, **values):
    return {row.code.split()[0]: row.value for row in rows_of(*run, **values)}


def marked(name, revealed, preset=None, step=1):
    return [(row.code, row.value) for row in rows_of(name, preset, step, revealed) if row.marked]


def shown(controller):
    return text_of(drawn_in_margins(Frame(controller).draw, 80, 24))


def numbers_in(value):
    return [float(each) for each in re.findall(r"-?\d[\d.e-]*", value.rpartition(":")[2])]


@pytest.mark.parametrize("name", MACHINES)
def test_every_machine_shows_lines_of_its_own_source(name):
    machine = mltui.load(name)
    machine.step()
    recipe = recipe_for(name, machine)
    assert any(f"machines/{name}/" in line.statement.path for line in recipe.lines())
    for line in recipe.lines():
        assert line.statement.code in Path(line.statement.path).read_text(encoding="utf-8")
    codes = (recipe.code(lines + 1, True) for lines in range(len(machine.working)))
    assert any(row.marked for code in codes for row in code.rows)


@pytest.mark.parametrize(("name", "preset"), EVERY_PRESET)
def test_every_line_has_a_value_or_says_why_not(name, preset):
    assert all(row.value for row in rows_of(name, preset, step=2))


@pytest.mark.parametrize("name", MACHINES)
def test_every_line_can_be_read_whole_at_80x24_with_its_words(name):
    controller, read = on_view(name, "code"), ""
    press(controller, "right")
    for _ in range(6):
        read += shown(controller)
        press(controller, "pagedown")
    code = recipe_for(name, controller.run.machine).code(None, True)
    assert code.title in read
    for row in code.rows:
        assert row.words in read and row.part in read
        # Long code is broken, and a value may lie between its pieces.
        assert re.search(r"(?: |(?: .*)?\n +)".join(map(re.escape, row.code.split())), read)


def test_long_code_keeps_out_of_the_column_of_values():
    controller = on_view("turing", "code")
    press(controller, "right")
    lines = shown(controller).splitlines()
    [values] = [line.index("what it gave") for line in lines if "what it gave" in line]
    [first] = [n for n, line in enumerate(lines) if "tape = write(" in line]
    assert len(lines[first].rstrip()) < values
    assert lines[first + 1].strip() == "rule.write)"


def test_a_list_that_is_cut_short_keeps_its_brackets_in_pairs():
    value = "[0.006372, 0.006372] for w, -0.007562 for b"
    code = Code("", [CodeRow("", "a slope", value, "g = " + "x" * 36, False)])
    text = text_of(drawn_in_margins(lambda c: Listing(code, c.width).draw(c, 0, False), 120, 5))
    assert "[0.006372, 0.006372] for w, …" in text and text.count("]") == 1


def test_backprop_shows_the_formula_and_what_each_node_is():
    controller = on_view("backprop", "code")
    press(controller, "right")
    assert "L = (a*b + c)*f" in shown(controller)
    assert re.search(r"► n1 = a·b +n2 = n1 \+ c +L = n2·f", shown(controller))


def test_a_long_table_of_what_is_given_turns_to_the_marked_entry():
    given = Given("Nodes", [f"n{n} = a" for n in range(1, 100)], [76])
    code = Code("", [CodeRow("", "words", "1", "code", False)], given)
    text = text_of(drawn_in_margins(lambda c: Listing(code, c.width).draw(c, 0, False), 80, 14))
    assert "► n77 = a" in text and "of 99)" in text and "words" in text


def test_a_state_machine_shows_its_arrows_and_its_place_in_the_input():
    machine = mltui.load("fsm", rules="A x B\nB y A", input="xyx")
    machine.seek(2)
    code = recipe_for("fsm", machine).code(None, True)
    assert code.given[1:] == (["A, on x → B", "B, on y → A"], {1})
    assert code.rows[0].note.endswith("x [y] x")
    assert not recipe_for("fsm", machine).code(None, False).given.marked


def test_attention_names_its_scores_and_says_how_many_are_to_come():
    """The query (1, 2) meets the keys (1, 1), (1, 0) and (2, -1)."""
    scores = [values_of("attention", step=step, words="a b c")["scores"] for step in (2, 3)]
    assert scores == ["2 of 3 keys so far: a 3, b 1", "a 3, b 1, c 0"]


def test_each_line_of_the_working_marks_the_code_that_made_it():
    assert marked("regression", 1) == [("y_hat = x.dot(w) + b", "[0, 0, 0, 0]")]
    assert marked("regression", 2) == [("e = predict(weights, x) - y", "[-3, -5, -7, -9]")]
    assert [value for _, value in marked("regression", 4)] == ["-35", "-12"]
    assert [value for _, value in marked("regression", 5)] == ["w = 0.35, b = 0.12"]


def test_a_weight_that_is_held_is_said_to_be():
    """The slopes are -35 and -12, and η is 0.01."""
    assert values_of("regression", hold="b")["move"] == "0.35 for w, 0 as b is held"
    assert values_of("regression", hold="w")["move"] == "0 as w is held, 0.12 for b"


def test_no_value_shows_before_the_working_reaches_it():
    assert not any(values_of("regression", step=0).values())
    assert values_of("regression", revealed=2)["loss"] == TO_COME
    assert values_of("regression", revealed=3)["loss"] == "41 before the update"
    assert not any(values_of("regression", has_values=False).values())


def test_the_code_turns_to_the_line_that_made_the_working():
    controller = on_view("transformer", "code")
    for key in ["right", "pagedown", *"jjjjjj"]:
        press(controller, key)
    assert re.search(r"►\d+\. a weight, after the update", shown(controller))
    assert "update   b ← " in shown(controller)


def test_a_branch_that_was_not_taken_is_not_shown():
    assert "M" not in values_of("descent", step=1, change="1:optimiser=adam")
    assert "M" in values_of("descent", step=2, change="1:optimiser=adam")


def test_a_turing_machines_words_mark_its_code():
    variables = [marked("turing", lines)[0][0].split()[0] for lines in (1, 2, 3, 4)]
    assert variables == ["symbol", "tape", "head", "state"]


def test_backprop_shows_only_this_steps_lines_with_both_sides_of_the_chain_rule():
    """L = (a·b + c)·f with a = 2, b = -3 and f = -2, and step 7 goes back to c."""
    assert values_of("backprop", step=1) == {"value": "-6"}
    assert values_of("backprop", step=4) == {"gradient": "1"}
    back = {"slope": "1", "handed_back": "-2", "share": "-2", "gradient": "-2"}
    assert values_of("backprop", step=7) == back


def test_a_local_slope_marks_its_own_line_though_a_value_equals_it():
    assert [code.split()[0] for code, _ in marked("backprop", 1, "neuron", 9)] == ["slope"]


def test_attention_keeps_the_stages_that_are_over_and_hides_those_to_come():
    for revealed in None, 1:
        values = values_of("attention", step=4, revealed=revealed)
        assert values["scores"] == "[3, 1, 0]"
        assert values["total"] == values["weights"] == TO_COME


def test_a_layers_result_fills_in_a_row_at_a_time():
    assert [values_of("layer", step=step)["y"] for step in (1, 2)] == [
        "1 of 2 rows so far: 5",
        "[5, 1]",
    ]


@pytest.mark.parametrize("example", [1, 4])
def test_a_networks_values_are_those_of_the_row_that_is_named(example):
    """Each unit has weights on a and b, then a bias. Row 1 is (0, 0), and row 4 is (1, 1)."""
    weights = "1,2,3; 4,5,6; 1,0,0; 0,1,0"
    [z, *_] = rows_of("network", hidden="2", weights=weights, scale=False, example=example)
    assert z.part.startswith(f"Predict row {example}:")
    assert z.value == {1: "2 units: 3, 6", 4: "2 units: 6, 15"}[example]


def test_the_memories_values_are_those_of_the_word_just_read():
    machine = mltui.load("memory")
    h = np.zeros(3)
    for x in machine.algorithm.x[0, :5]:
        h = np.tanh(0.9 * h + 0.5 * x)
    assert numbers_in(values_of("memory", step=5)["h"]) == pytest.approx(h, rel=5e-3)


@pytest.mark.parametrize(("name", "variable"), [("language", "x"), ("transformer", "embedding")])
def test_a_text_models_values_are_those_of_the_token_that_is_named(name, variable):
    machine = mltui.load(name)
    model = machine.algorithm
    token = re.match(r'Read: take in (?:"(.+?)"|space),', rows_of(name)[0].part)[1] or " "
    embedding = model.named_weights(machine.state.weights)["E"][model.task.alphabet.index(token)]
    assert numbers_in(values_of(name)[variable]) == pytest.approx(embedding[:6], rel=0.05)


def test_a_race_shows_the_chosen_memory_as_if_it_ran_alone():
    raced, alone = (values_of("language", "race", race=race) for race in (True, False))
    assert raced.keys() == alone.keys()
    assert [raced[name] for name in ("x", "loss")] == [alone[name] for name in ("x", "loss")]


def test_a_race_leaves_out_the_clipping_of_a_rivals_gradient(monkeypatch):
    """With the limit just over the shortest gradient, only the other memories are clipped."""
    machine = mltui.load("language", "race")
    spans, gradient = machine.algorithm.spans, machine.state.gradient
    lengths = {kind: np.linalg.norm(gradient[span]) for kind, span in spans.items()}
    shortest = min(lengths, key=lengths.get)
    monkeypatch.setattr("mltui.maths.optimisers.STEEPEST", 1.001 * lengths[shortest])
    assert not any("STEEPEST" in row.code for row in rows_of("language", "race", memory=shortest))


def test_the_start_of_the_way_back_is_not_called_a_given_value():
    machine = mltui.load("backprop")
    machine.seek(7)
    assert "how fast the result grows" in machine.why("dL/dL").meaning


@pytest.mark.parametrize(
    ("name", "preset"),
    [("network", "circle"), ("language", None), ("language", "race"), ("transformer", None)],
)
def test_the_update_is_of_the_weight_that_the_working_follows(name, preset):
    machine = mltui.load(name, preset)
    machine.seek(3)
    [update] = [line for line in machine.working if line.label == "update"]
    after, _ = recipe_for(name, machine).code(None, True).rows[-1].value.split(" for ")
    assert float(after) == pytest.approx(float(format_line(update, 200).changed), rel=0.01)
