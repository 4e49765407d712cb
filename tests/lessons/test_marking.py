import pytest
from hypothesis import given
from hypothesis import strategies as st

from mltui import InputError
from mltui.lessons import wording
from mltui.lessons.answers import Idiom, meanings
from mltui.lessons.attempts import Attempt
from mltui.lessons.loading import load
from mltui.lessons.marking import mark


def page_of(tmp_path, machine, question):
    (path := tmp_path / "one.toml").write_text(
        f'version = 1\ntitle = "t"\n[[page]]\nid = "q"\ntext = "t"\n{machine}\n'
        f'[page.question]\nask = "?"\n{question}'
    )
    return load(path).pages[0]


def number(tmp_path, machine, question):
    return page_of(tmp_path, machine, f'kind = "number"\n{question}')


@pytest.mark.parametrize(
    "typed", ["7/3", "2.333", "2,333", "2,33", " w = 2.34.", "~2.33", "2 + 1/3", "233%"]
)
def test_a_number_is_read_as_the_student_meant(tmp_path, typed):
    page = number(
        tmp_path, 'machine = "regression"\npreset = "landscape"', 'value = "w"\nat = "end"'
    )
    assert mark(page, Attempt(typed)).right


@pytest.mark.parametrize(
    ("typed", "right"), [("−35", True), ("-35,2", True), ("35", False), ("-36", False)]
)
def test_a_sign_counts_and_the_tolerance_is_shown(tmp_path, typed, right):
    page = number(tmp_path, 'machine = "regression"', 'value = "slope_w"\ntolerance = 0.5')
    assert mark(page, Attempt(typed)).right is right
    assert wording.question_rows(page, 78) == ["? (within 0.5)"]


@pytest.mark.parametrize(
    ("typed", "right"),
    [("47,176,870", True), ("47 176 870", True), ("47.176.870", True), ("47176871", False)],
)
def test_a_count_must_be_exact(tmp_path, typed, right):
    page = number(
        tmp_path, 'machine = "turing"\npreset = "beaver-5"', 'value = "steps"\nat = "end"'
    )
    assert mark(page, Attempt(typed)).right is right


@pytest.mark.parametrize(
    "typed", ["3.46, 1.3", "(3.46 1.30)", "3,46; 1,3", "3,46 1,3", "3,46, 1,3", "[3.46,1.3]"]
)
def test_a_vector_is_read_as_the_student_meant(tmp_path, typed):
    page = number(tmp_path, 'machine = "attention"', 'value = "output"\nat = "end"')
    assert mark(page, Attempt(typed)).right and not mark(page, Attempt("1.3, 3.46")).right


@pytest.mark.parametrize(
    ("value", "typed", "right"),
    [
        ("2.8", "6-0.4*8 = 2.8", True),
        ("2.8", "x = 6 - 3.2 ≈ 2.8.", True),
        ("2.8", "2.8 = 3", False),
        ("2.8", "x ← 2.8", True),
        ("2.8", "x <- 2.8", True),
        ("2.8", "0 + " * 60 + "2.8 = 2.8", True),
        ("0", "8/4 = 2", False),
        ("0.138", "1.38 e-1", True),
        ("0.138", "1,38 E - 1", True),
        ("0.138", "1.38 x 10^-1", True),
        ("7/3", "2 1/3", True),
        ("11", "11 lakh", True),
        ("11", "2*5 + 1 = ₹11 Lakhs", True),
        ("11", "12 lakh", False),
        ("0.96", "96", False),
    ],
)
def test_what_follows_the_last_equals_sign_is_the_answer(tmp_path, value, typed, right):
    page = number(tmp_path, 'machine = "descent"', f'value = "{value}"')
    page.question.ask = "How much, in ₹ lakh?"
    assert mark(page, Attempt(typed)).right is right


@pytest.mark.parametrize("typed", ["w = 3.46, b = 1.3", "(2 + 1.46, 1.3) = (3.46, 1.3)"])
def test_a_vector_may_come_with_its_working(tmp_path, typed):
    page = number(tmp_path, 'machine = "attention"', 'value = "output"\nat = "end"')
    assert mark(page, Attempt(typed)).right


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        ("0.96", ["96", "96%", "96 per cent", "0.96"], ["9.6", "0.96%"]),
        ("100*0.96", ["96", "96%"], ["0.96"]),
        ("100*0.005", ["0.5", "0.5%"], ["50"]),
        ("0", ["0"], ["2"]),
    ],
)
def test_a_page_that_speaks_in_percentages_takes_them_bare(tmp_path, value, right, wrong):
    keys = f'value = "{value}"\ntolerance = 0.05\nexplain = "Then 44% is left."'
    page = number(tmp_path, 'machine = "descent"', keys)
    assert [each for each in right + wrong if mark(page, Attempt(each)).right] == right


@pytest.mark.parametrize("typed", ["11 thousand", "11 metres", "11 or 12", "11 =", "x != 11"])
def test_words_that_might_change_a_number_are_not_dropped(tmp_path, typed):
    page = number(tmp_path, 'machine = "descent"', 'value = "11"')
    page.question.ask = "A lakh is a hundred thousand. How many lakh?"
    with pytest.raises(InputError, match="type a number"):
        mark(page, Attempt(typed))


def test_what_is_not_a_number_is_not_an_answer(tmp_path):
    with pytest.raises(InputError, match="type a number"):
        mark(number(tmp_path, 'machine = "descent"', 'value = "x"'), Attempt("no idea"))


@given(st.text() | st.text("0123456789,.;/ -e()x"), st.integers(1, 3))
def test_any_text_gives_readings_of_the_right_size_or_none(text, size):
    assert all(
        len(reading) == size for reading in meanings(text, size, Idiom(frozenset("m"), True))
    )


def test_a_reading_that_is_text_and_a_cell_of_a_study(tmp_path):
    assert mark(
        number(tmp_path, 'machine = "fsm"', 'value = "state"\nat = 3'), Attempt("state = smug ")
    ).right
    cell = 'study = "three-guesses"\nvalue = "squared"\nrow = 2'
    assert number(tmp_path, 'machine = "regression"', cell).answer == 5


def test_a_known_slip_gets_its_own_reply(lesson):
    page = load(lesson).pages[1]
    assert mark(page, Attempt("8")) == (False, "You added the slope, which walks uphill.")
    assert (mark(page, Attempt("5")), mark(page, Attempt("4"))) == ((False, ""), (True, ""))


@pytest.mark.parametrize(
    ("eta", "reply"),
    [("0.115", ""), ("0.1", "η is 0.1"), ("0.13", "diverged"), ("x", "needs a number")],
)
def test_a_goal_says_which_condition_is_missed(tmp_path, eta, reply):
    goal = 'kind = "goal"\nvary = ["eta"]\nsteps = 5000\nsolution = {}\n'
    goal += 'require = ["eta > 0.11", "stop = converged"]'
    verdict = mark(
        page_of(tmp_path, 'machine = "regression"', goal), Attempt(values=(("eta", eta),))
    )
    assert verdict.right == (not reply) and reply in verdict.reply


def test_a_goal_takes_only_what_it_lets_vary(lesson):
    assert not mark(load(lesson).pages[3], Attempt(values=(("eta", "0.1"), ("x0", "2")))).right


@pytest.mark.parametrize(
    ("rules", "reply"),
    [
        ("0 0 1 r 0\n0 1 0 r 0\n0 _ _ l halt", ""),
        ("0 * * * 0", "still running after 100 steps"),
        ("", "no rules"),
    ],
)
def test_a_built_machine_is_tried_under_a_step_budget(lesson, rules, reply):
    verdict = mark(load(lesson).pages[4], Attempt(rules))
    assert verdict.right == (not reply) and reply in verdict.reply
