"""What plain mode prints and asks."""

import re
from pathlib import Path

from mltui.control.sitting import Sitting
from mltui.screens.descent import DescentScreen
from tests.support import plainly, run, terminal


def line(text=""):
    return [*text, "enter"]


def steps_in(said):
    return [int(step) for step in re.findall(r"^step (\d+)$", said, re.MULTILINE)]


def test_h_goes_back_and_l_goes_on():
    assert steps_in(plainly([*"llh", "left", "right"], "descent")[1]) == [0, 1, 2, 1, 0, 1]


def test_the_working_is_printed_a_line_at_a_time():
    once, twice = (plainly(keys, "regression")[1].split("step 1\n")[1] for keys in ("j", "jj"))
    assert (once.count("\n"), twice.count("\n"), twice.count("predict")) == (1, 2, 1)


def test_p_lists_the_presets_and_opens_one_by_name_or_number():
    assert plainly(["p", *line("bounce")], "descent")[0].run.setup.preset == "bounce"
    controller, said = plainly(["p", *line("3")], "descent")
    assert "3. bounce" in said and controller.run.setup.preset == "bounce"
    assert "Type a number from 1 to" in plainly(["p", *line("nonsense")], "descent")[1]


def test_own_work_is_offered_under_p_and_can_be_deleted():
    plainly([], "newton", f="x^2 - 99")
    [number] = re.findall(r"(\d+)\. .*x\^2 - 99", plainly(["p", "enter"], "newton")[1])
    assert "x² - 99" in plainly(["p", *line(number)], "newton")[1]
    plainly(["p", *line(f"x {number}"), "y"], "newton")
    assert "x^2 - 99" not in plainly(["p", "enter"], "newton")[1]


def test_s_saves_the_working_and_prints_the_command():
    _, said = plainly("ll]s", "descent", eta=0.2)
    assert "--change 2:eta=0.3 --at 2" in said
    assert "step 2\n" in Path("descent-step-2.txt").read_text("utf-8")


def test_f_applies_the_cure_and_compares_the_two_runs():
    controller, said = plainly("f", "regression", "too-large", at=5)
    assert "The cure:" in said and "Kept run" in said and "cured" in controller.run.setup.title


def test_digits_feed_events_and_the_help_names_them():
    _, said = plainly("12?9", "fsm", input="")
    assert "Alert, on food → Smug" in said and "feed the event noise" in said
    assert "No event is on key 9" in said


def test_a_setting_is_edited_from_here():
    controller, _ = plainly(["e", *line("eta 0.1 from here")], "descent", at=2)
    assert (controller.run.setup.change_texts, controller.run.place) == (["2:eta=0.1"], 2)


def test_a_new_prompt_keeps_the_training():
    for keys in ["t", *line("the d")], ["e", *line("prompt the d")]:
        controller, _ = plainly(keys, "language", at=2)
        assert (controller.run.setup.values["prompt"], controller.run.place) == ("the d", 2)


def test_a_file_is_opened_and_its_columns_chosen():
    Path("t.csv").write_text("a,b,c\n1,2,3\n2,5,4\n3,6,8\n")
    controller, _ = plainly(["o", *line("t.csv"), "x", *line("a"), *line("c")], "regression")
    samples = controller.run.setup.algorithm.samples
    assert (list(samples.x_names), samples.y_name) == (["c"], "a")


def test_many_inputs_give_a_table_of_verdicts():
    _, said = plainly(["i", *line("11"), *line("10"), "enter"], "fsm", "threes")
    assert "11 accepted 2 rem0 10 rejected 2 rem2" in " ".join(said.split())


def test_v_prints_a_pictures_description_and_the_readings(monkeypatch):
    describe = f"describe_{DescentScreen.views[1]}"
    monkeypatch.setattr(DescentScreen, describe, lambda _: ["A dip."], raising=False)
    assert "A dip." in plainly("v", "descent")[1]
    assert "safe_eta" in plainly("v", "regression")[1]


def test_hidden_working_is_never_printed_or_saved(lesson):
    lesson.write_text(
        lesson.read_text().replace('kind = "number"', 'kind = "number"\nhide_working = true')
    )
    _, said = plainly(["enter", "tab", *"vrsjk"], lesson=lesson)
    assert "2x - 4" not in said and not list(Path().glob("*.txt"))
    assert "2x - 4" in plainly(line("4"), lesson=lesson)[1]


def test_a_script_takes_a_whole_lesson(lesson):
    script = ["", "\x1b[C", "4", "l", "", "b", "", "+", "", "", "e", "rules"]
    script += ["* 0 1 r *", "* 1 0 r *", "* _ _ * halt", "", "", "", "quite so", "", "q", ""]
    said = run("lesson", lesson, "--plain", "--ascii", stdin="\n".join(script)).stdout
    assert "Predict first" in said and "x <- 6 - 0.25(8) = 4" in said
    assert said.count("Right.") == 4 and "Your answer: quite so\n" in said
    assert "The end of My lesson" in said and said.isascii() and "\x1b" not in said


def test_space_plays_at_a_terminal():
    with terminal("turing", "beaver-2", "--plain") as link:
        link.wait_for("step 0")
        link.press(">>> ")
        link.wait_for("Stopped at step 6")
        assert "step 5" in link.text()


def at_page(lesson, id):
    """The keys that turn to a page of one of our lessons."""
    return ["pagedown"] * [page.id for page in Sitting(lesson).lesson.pages].index(id)


def test_a_machine_that_is_waiting_for_an_event_has_not_ended():
    _, said = plainly([*at_page("cat", "smug"), "1", "2"], lesson="cat")
    feeding = said.split("page 3 of")[1]
    assert "step 2" in feeding and "has ended" not in feeding


def test_a_cell_is_named_for_asking_why_only_where_y_works():
    _, said = plainly(at_page("words", "learn-vectors"), lesson="words")
    assert "Open is embedding" in said and "Asking why" not in said
    assert "Asking why knows" in plainly("a", "transformer")[1]


def test_an_open_number_has_its_largest_sources_and_a_key_for_the_rest():
    rows = "x,y\n" + "".join(f"{n},{n * 7 % 20}\n" for n in range(20))
    _, said = plainly(["y", "/", *line("loss"), "a"], "regression", rows=rows, scale=False)
    _, few, every = said.split("comes from")
    # From a line at 0 each error is -y, and these rows have the six largest, 14 to 19.
    assert re.findall(r"^  e\[(\d+)\]", few, re.M) == ["18", "15", "12", "9", "6", "3"]
    assert "and 14 more" in few and len(re.findall(r"^  e\[", every, re.M)) == 20
