import shlex
import subprocess
from pathlib import Path

from mltui import load
from tests.support import MLTUI, opened

FLATS = (
    "id,street,size,floor,rent\n1,Elm,30,2,500\n2,Oak,45,1,700\n3,Ash,60,5,950\n4,Fir,52,3,800\n"
)


async def test_a_file_is_opened_with_completion_and_its_columns_chosen_from_a_list():
    Path("tables").mkdir()
    Path("tables/flats.csv").write_text(FLATS)
    async with opened("regression") as student:
        await student.type("ota", "tab", "tab", "enter")
        assert "Predicting rent from size, floor" in student.words
        await student.press("x", "j", "j", "y", "j", "x", "enter")
        assert "at least one column" in student.text
        await student.press("j", "x", "enter")
        assert "Predicting size from rent" in student.words


async def test_a_file_that_cannot_be_opened_says_why_and_keeps_the_path():
    Path("bad.txt").write_text("0 1 1 up 0\n")
    async with opened("turing") as student:
        await student.type("obad.txt", "enter")
        assert "bad.txt: line 1" in student.text and "► file" in student.text


async def test_one_key_reloads_and_a_broken_file_leaves_the_run_as_it_was():
    (path := Path("m.txt")).write_text("0 _ a r 0\n")
    async with opened("turing", file=path, at=3) as student:
        path.write_text("0 _ b r 0\n")
        await student.press("R")
        assert 'holds "bbb"' in student.text
        path.write_text("nonsense\n")
        await student.press("R")
        assert 'holds "bbb"' in student.text and "line 1" in student.text


async def test_a_presets_rules_are_changed_and_saved_and_a_mistake_names_its_line():
    async with opened("turing") as student:
        await student.press("e", "tab")
        await student.type("carry 2 3 l", "ctrl+s")
        assert "line 6" in student.text and "carry 2 3 l" in student.text
        await student.type(" carry", "ctrl+s", "S", "enter")
        assert "Saved my-turing.txt" in student.text
    machine = load("turing", file="my-turing.txt", input="0*2")
    machine.seek(9)
    assert machine.readings["tape"] == "13"


async def test_edited_rules_get_a_command_that_a_shell_can_run():
    async with opened("turing") as student:
        await student.press("e", "tab", *"carry 2 3 l carry", "ctrl+s", "s")
        await student.settle()
        command = student.text.split("same step:")[1].split("c also as CSV")[0].strip()
    script = f'mltui() {{ {shlex.join(MLTUI)} trace "$@" --input 2 --last; }}; {command}'
    assert 'holds "13"' in subprocess.check_output(["bash", "-c", script], text=True)


async def test_a_draft_stays_with_its_own_run_and_survives_a_dropped_line():
    async with opened("turing") as student:
        await student.press("e", "9", "9")
    async with opened("turing") as student:
        await student.press("e")
        assert "99" in student.text
        await student.press("escape", "p", "j", "enter", "e")
        assert "99" not in student.text and "abbba" in student.text


async def test_saving_never_replaces_a_file_without_asking():
    (path := Path("my-regression.csv")).write_text("precious")
    async with opened("regression") as student:
        await student.press("S", "enter", "enter")
        assert path.read_text() == "precious"
        await student.press("S", "enter", "y")
        assert path.read_text() == "rooms,price\n1,3\n2,5\n3,7\n4,9\n"


async def test_many_inputs_give_a_table_of_verdicts():
    async with opened("fsm", "threes") as student:
        await student.press("i", "1", "1", "enter", "1", "0", "tab")
        await student.settle()
        assert "11 accepted 2 rem0 10 rejected 2 rem2" in student.words
