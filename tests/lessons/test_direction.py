"""Pages that direct the screen, feedback, and text that scrolls."""

import re
from pathlib import Path

import pytest

from mltui.lessons import authoring
from mltui.screens.offer import offer_for
from tests.support import opened, plainly, press, started

SQUARES = """
machine = "regression"
view = "the_line"
layers = ["line", "squares"]
working = ["predict"]
settings = [{ name = "w0", notch = 0.5, meaning = "for each room" }, "b0"]
readings = ["loss"]
[page.question]
kind = "goal"
ask = "Get the loss below 0.01."
vary = ["w0", "b0"]
at = 0
require = ["loss < 0.01"]
solution = { w0 = 2, b0 = 1 }
"""
PREDICTION = """
machine = "descent"
layers = ["ground"]
layers_after = ["goal"]
[page.question]
kind = "number"
ask = "Where is x after two steps?"
value = "x"
at = 2
"""


@pytest.fixture
def lesson(tmp_path):
    def write(page, text="The problem."):
        path = Path(tmp_path, "mine.toml")
        start = f'version = 1\ntitle = "Mine"\n[[page]]\nid = "a"\ntext = """{text}"""\n'
        path.write_text(f'{start}{page}\n[[page]]\ntext = "The end."', encoding="utf-8")
        return path

    return write


async def test_a_page_shows_only_what_it_names(lesson):
    async with opened(lesson=lesson(SQUARES)) as student:
        first = student.text
        assert "ŷ = w·x + b" in first and "for each room" in first and "the loss is 41" in first
        assert "← → turn" in first
        await student.type("vdlgpsfc]")
        assert student.text == first
        await student.press("?")
        for untaught in "∂", "η", "errors", "step", "preset":
            assert untaught not in first
        for untaught in "∂", "η", "one step", "preset", "edit":
            assert untaught not in student.text


def test_plain_mode_shows_only_what_the_page_names(lesson):
    _, printed = plainly(["right", "v", "?", "l"], lesson=lesson(SQUARES))
    assert "ŷ = w·x + b" in printed and "a square of 9" in printed and "Now w 0.5" in printed
    for untaught in "∂", "η", "errors", "slope", "step 1":
        assert untaught not in printed


def test_the_arrows_turn_a_goal_s_sliders(lesson):
    controller = press(started(lesson=lesson(SQUARES)), *["right"] * 4, "enter")
    assert controller.lesson.feedback == "Not yet: the loss is 1, and needs to be below 0.01."
    assert press(controller, "down", "1", "enter", "enter").lesson.sitting.verdict.right


def test_an_edit_goes_back_to_the_step_that_the_page_opens_at(lesson):
    path = lesson('machine = "descent"\nstep = 3\nsettings = ["f"]')
    controller, _ = plainly(["l", "e", *"f x^2", "enter"], lesson=path)
    assert controller.run.setup.values["f"] == "x^2"
    assert controller.run.place == 3


def test_plain_mode_wraps_a_reply_afresh(lesson):
    explain = f'explain = """{"Well done. " * 9}\nTruly\nso."""'
    _, printed = plainly(
        ["2", "enter", "down", "1", "enter", "enter"], lesson=lesson(SQUARES + explain)
    )
    reply = printed[printed.index("Right.") :].splitlines()
    assert len(reply[0]) <= 78 and reply[1].endswith("Well done. Truly so.")


def test_the_form_has_only_the_settings_that_the_page_names(lesson):
    path = lesson('machine = "descent"\nsettings = ["f", "x0"]')
    controller, printed = plainly(["e", *"eta 1", "enter"], lesson=path)
    assert "eta stays as it is" in printed and "momentum" not in printed
    assert not controller.run.setup.differences
    path = lesson('machine = "descent"\nsettings = ["f"]')
    controller, printed = plainly(["+", "e", *"eta 1", "enter"], lesson=path)
    assert "momentum" not in printed and not controller.run.setup.differences


@pytest.mark.parametrize(
    ("start", "condition", "said"),
    [
        ("", '"abs(w - 2) < 0.1"', "w is 0, and needs to be within 0.1 of 2."),
        ('names = { "3*w+b" = "the price" }', '"3*w + b > 6"', "the price is 0, and needs to be"),
        ("", '{ test = "loss < 1", miss = "Still {loss} to lose." }', "Still 41 to lose."),
    ],
)
def test_a_missed_goal_is_put_in_words(lesson, start, condition, said):
    path = lesson(start + SQUARES.replace('"loss < 0.01"', condition))
    assert f"Not yet: {said}" in press(started(lesson=path), "enter").lesson.feedback


def test_a_share_is_named_and_given_as_a_percentage(lesson):
    page = """
        machine = "memory"
        params = { keep = 0.5 }
        [page.question]
        kind = "goal"
        ask = "Keep over half."
        vary = ["keep"]
        require = ["kept_lstm > 0.5"]
        solution = { keep = 1 }
    """
    feedback = press(started(lesson=lesson(page)), "enter").lesson.feedback
    assert "gated memory" in feedback and feedback.endswith("%, and needs to be above 50%.")


async def test_feedback_is_beside_the_answer_and_a_right_prediction_plays(lesson):
    async with opened(lesson=lesson(PREDICTION)) as student:
        await student.type("3", "enter")
        rows = [row.strip() for row in student.text.split("\n")]
        assert rows[1] == "The problem." and rows[3].startswith("You said 3. Not quite.")
        assert rows[4].startswith("► Answer") and student.step == 0
        assert "bottom" not in student.text
        await student.type("2.16", "enter")  # 6 → 2.8 → 2.16
        assert student.step == 2 and "bottom" in student.text


def test_a_page_with_none_of_the_keys_has_the_whole_machine(lesson):
    page = "\n".join(line for line in PREDICTION.split("\n") if not line.startswith("layers"))
    controller = press(started(lesson=lesson(page)), *"2.16", "enter")
    run = controller.run
    assert run.machine.index == 0
    assert len(run.working) == len(run.machine.working) > 0
    assert press(controller, "v", "+").run.view != "the_walk" and run.setup.values["eta"] == 0.5


def test_a_page_can_end_the_run_early(lesson):
    controller = press(started(lesson=lesson('machine = "descent"\nlast_step = 2')), "G", "right")
    assert controller.run.machine.index == 2 and "no further" in controller.outbox.notice


@pytest.mark.parametrize("page", ["", 'machine = "descent"'])
async def test_text_that_does_not_fit_scrolls_and_is_only_a_warning(lesson, page):
    path = lesson(page, "\n".join(f"  row {n}." for n in range(30)))
    found, mistakes = authoring.check(path, offer_for)
    assert mistakes == [] and authoring.warnings(found)[0].startswith("page 1, text: ")
    async with opened(lesson=path) as student:
        seen = ""
        assert "PgDn for more" in student.text
        while "The end." not in student.text:
            seen += student.text
            await student.press("pagedown")
        assert all(f"row {n}." in seen for n in range(1, 30))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"squares"', '"circles"', 'layers: "circles": must be one of line, '),
        ('"predict"', '"guess"', 'working: "guess": must be one of predict, errors'),
        ('"b0"]\nr', '"c0"]\nr', 'settings: regression has no "c0"'),
        ('"b0"]\nr', '"w0[2]"]\nr', 'settings: "w0[2]": must be one of'),
        ("notch =", "noch =", "settings[1].noch: unknown key; did you mean notch?"),
        ("notch = 0.5", "low = 2, high = 1", "settings: the low of w0 must be below"),
        ('["loss"]', '["los"]', "readings: unknown name"),
        ("readings =", 'keys = ["%"]\nreadings =', 'keys: "%": must be one of'),
        ('machine = "regression"', "", "layers: this needs the page to have a machine"),
    ],
)
def test_check_names_a_mistake_in_directing(lesson, old, new, named):
    _, mistakes = authoring.check(lesson(SQUARES.replace(old, new)), offer_for)
    assert any(mistake.startswith(f"page 1, {named}") for mistake in mistakes), mistakes


def test_the_template_can_be_made_to_direct_the_screen(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(re.sub(r"(?m)^#(?=\w)", "", authoring.template()), encoding="utf-8")
    found, mistakes = authoring.check(path, offer_for)
    assert mistakes == [] and [page.number for page in found.pages if page.direction] == [2, 4]


@pytest.mark.parametrize(
    ("machine", "layer", "there", "gone"),
    [("fsm", "diagram", "Asleep", ["press", "events"]), ("turing", "tape", "carry", ["rule"])],
)
async def test_a_machine_of_rules_has_layers_too(lesson, machine, layer, there, gone):
    async with opened(lesson=lesson(f'machine = "{machine}"\nlayers = ["{layer}"]')) as student:
        assert there in student.text and not [word for word in gone if word in student.text]


def test_a_miss_is_called_the_last_check_once_the_machine_has_changed(lesson):
    controller = press(started(lesson=lesson(SQUARES)), "enter")
    missed = "the loss is 41, and needs to be below 0.01."
    assert controller.lesson.feedback == f"Not yet: {missed}"
    assert press(controller, "right").lesson.feedback == f"Last check: {missed} Enter checks again."
    assert controller.lesson.tone == "hint"
    assert press(controller, "left").lesson.feedback == f"Not yet: {missed}"


@pytest.mark.parametrize("typed", ["-3.5", "-.5", ".5", "3"])
@pytest.mark.parametrize("directing", ["", "layers = []", 'settings = ["eta"]'])
def test_a_number_typed_at_the_machine_reaches_the_box_whole(lesson, directing, typed):
    question = '[page.question]\nkind = "number"\nask = "Where is x?"\nvalue = "x"\nat = 0'
    controller = started(lesson=lesson(f'machine = "descent"\n{directing}\n{question}'))
    before = controller.run.setup
    assert press(controller, "tab", *typed).lesson.box.text == typed
    assert controller.run.setup == before


def test_a_check_on_a_run_that_ended_early_does_not_lose_the_pages_step(lesson):
    """η = 0.5 lands on the bottom in one step, and η = 0.01 needs hundreds."""
    goal = 'kind = "goal"\nask = "Go."\nvary = ["eta"]\nrequire = ["x > 9"]\nsolution = {}'
    page = f'machine = "descent"\nstep = 10\nsettings = ["eta"]\n[page.question]\n{goal}'
    controller = press(started(lesson=lesson(page)), *"0.5", "enter", "enter")
    assert controller.run.place < 10
    assert press(controller, *"0.01", "enter").run.place == 10


def test_check_names_another_view_that_would_be_empty(lesson):
    page = SQUARES.replace("working =", 'other_views = ["bowl"]\nworking =')
    [mistake] = authoring.check(lesson(page), offer_for)[1]
    assert mistake.startswith("page 1, layers: it names no part of bowl")
