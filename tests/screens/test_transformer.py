import re

import numpy as np
import pytest

from mltui import Transformer
from mltui.machines.transformer.model import ARRAYS
from tests.screens.drawing import drawn, lit_by, screen_of, text_of
from tests.support import opened, run


async def test_the_heads_show_who_is_eating_and_the_marker_asks_another_word():
    async with opened("transformer", at=300) as student:
        assert 'Where "eat" looks' in student.text and re.search(r"fish +9\d%", student.text)
        await student.press("@", "left")
        assert 'Where "garden" looks' in student.text and re.search(r"eat +\d\d+%", student.text)


async def test_every_array_opens_with_no_more_training(monkeypatch):
    async with opened("transformer", at=8) as student:
        steps, train = [], Transformer.next
        monkeypatch.setattr(Transformer, "next", lambda m, s: steps.append(s.step) or train(m, s))
        await student.press("a", *"A" * 7)
        for name, meaning in ARRAYS.items():
            assert f"\n {name} (" in student.text and meaning in student.text
            await student.press("a")
        assert student.step == 8 and not any(steps)


@pytest.mark.parametrize("array", ARRAYS)
def test_every_array_has_a_key_whose_end_is_its_largest_number(array):
    screen = screen_of("transformer", array=array)
    *_, end = text_of(drawn(screen, "the_block", (78, 11))).split()
    if array == "attention":
        assert end == "100%"
    else:
        assert float(end) == pytest.approx(np.nanmax(abs(screen._array().values)), rel=0.05)


async def test_the_cursor_moves_a_cell_at_a_time_and_stays_on_the_array():
    async with opened("transformer") as student:
        await student.press("a", "@", *["right"] * 9, "down")
        assert 'of its attention to "eat"' in student.text
        await student.press("up")
        assert 'The mask hides "eat" from "garden"' in student.text


async def test_y_opens_the_cell_under_the_cursor():
    async with opened("transformer", at=5, array="q", head=2) as student:
        await student.press("a", "@", "up")
        column, value = re.search(r'"garden", entry (\d) of q is (\S+)\.\s', student.text).groups()
        await student.press("y", "enter")
        assert f"q[2,7,{column}]@now = " in student.text and "W_query1[" in student.text
        shown = re.search(r"= (\S+)\n *A query: what a token looks for", student.text)[1]
        assert float(shown) == pytest.approx(float(value), abs=0.01)


@pytest.mark.parametrize("heads", [1, 2])
def test_a_number_lights_up_its_own_word_and_no_word_for_the_training_batch(heads):
    screen = screen_of("transformer", at=1, heads=heads)
    head = "2," if heads > 1 else ""
    for view in "heads", "the_block":
        canvas = drawn(screen, view)
        assert lit_by(canvas, screen, f"q[{head}3,1]@now") == ["hungry"]
        assert lit_by(canvas, screen, f"attention[{head}8,4]@now") == ["cats", "eat"]
        assert lit_by(canvas, screen, "hidden[3,3,1]") == []


async def test_w_writes_the_token_that_was_drawn():
    async with opened("transformer", at=60) as student:
        sample = re.search(r"sample +\(start\) (.*)", student.text)[1].split()
        for word in sample[1:5]:  # every sentence begins with "the"
            await student.press("w")
            assert f'picks "{word}"' in student.text
        await student.press("W")
        assert f'picks "{sample[3]}"' in student.text


async def test_a_sorted_list_is_called_right_only_if_it_is():
    async with opened("transformer", "sort", at=25) as student:
        found = re.findall(r"([ABC]{6})→([ABC]{6})(right|wrong)", student.text.replace(" ", ""))
    assert {verdict for *_, verdict in found} == {"right", "wrong"}
    assert all((sorted(a) == list(b)) == (verdict == "right") for a, b, verdict in found)


@pytest.mark.parametrize("flags", [[], ["sort", "--layers", "2", "--no-mask"]], ids=str)
def test_plain_mode_describes_every_view(flags):
    printed = run("transformer", *flags, "--at", "3", "--plain", stdin="v\n" * 5 + "q\n").stdout
    for words in "it looks most at", "The arrays, in order", "laid end to end", "held-out loss":
        assert words in " ".join(printed.split())


def test_the_plotted_loss_leaves_out_the_penalty():
    """The first step learns from the same weights and batch, whatever the penalty is."""
    free, fined = (screen_of("transformer", at=1, l2=l2) for l2 in (0, 0.01))
    assert fined.machine.readings["loss"] > free.machine.readings["loss"] + 1
    assert fined.curve_of(fined.machine, "loss")[1] == pytest.approx(free.machine.curve("loss")[1])


def test_a_temperature_of_1_is_not_mentioned():
    assert "softmax(score) " in text_of(drawn(screen_of("transformer", temperature=1), "writing"))


def test_the_strip_of_odds_names_no_token_on_a_stretch_of_many():
    screen = screen_of("transformer", at=200)
    rows = text_of(drawn(screen, "writing", (138, 28))).splitlines()
    named = next(row for row in rows if " others " in row).split()
    writing = screen._writing()
    for name in set(named) - {"others", "+"}:
        assert writing.odds[writing.names.index(name)] > 0.03


def test_the_block_names_its_columns_on_one_row_and_starts_each_row_with_its_token():
    rows = text_of(drawn(screen_of("transformer"), "the_block", (78, 11))).splitlines()
    tokens = ["(start)", "the", "hungry", "cats", "in", "the", "garden", "eat"]
    assert rows[1].split()[:8] == tokens == [row.split()[0] for row in rows[2:10]]


def test_a_sample_with_no_words_says_so():
    screen = screen_of("transformer", "no-residual", at=20)
    assert "(ends at once)" in text_of(drawn(screen, "samples"))


def test_copying_with_no_mask_is_not_called_learning_by_heart():
    assert "copy the answer" in screen_of("transformer", "no-mask", at=40).machine.remark


def test_a_short_block_heads_its_stages_and_counts_the_rows_out_of_view():
    rows = text_of(drawn(screen_of("transformer", "sort"), "the_block", (78, 11))).splitlines()
    assert "12 by 12" in rows[0] and rows[0].rstrip().endswith("looks   ║ stages")
    assert rows[9].startswith("▼ 5 more rows")  # rows 2 to 8 hold seven of the twelve


def test_the_held_out_loss_is_not_cut_off_beside_the_accuracy():
    text = text_of(drawn(screen_of("transformer", "sort"), "learning", (78, 11)))
    assert re.search(r"held out \(unseen\) \d\.\d\d ", text)


@pytest.mark.parametrize("size", [(78, 11), (138, 28)])
def test_the_listed_odds_and_the_rest_add_up_to_100_percent(size):
    text = text_of(drawn(screen_of("transformer", "no-residual", at=30), "writing", size))
    odds = [int(each) for each in re.findall(r"(\d+)%", text)]
    assert sum(odds) == pytest.approx(100, abs=len(odds) / 2)  # each is rounded
    assert re.search(r"\d+ more", text) and "¶" not in text


def test_every_stretch_of_thin_odds_has_a_label(monkeypatch):
    monkeypatch.setattr("mltui.text.Charset.shades", True)
    text = text_of(drawn(screen_of("transformer", "no-residual", at=30), "writing", (78, 11)))
    lumps = [piece for piece in text.splitlines()[-2].split("│") if "." in piece]
    assert lumps and all("others" in lump or "+" in lump for lump in lumps)


async def test_sorting_says_why_the_sample_may_differ_from_the_picture():
    async with opened("transformer", "no-positions", at=1) as student:
        assert "drawn by luck" in student.text
    picture = text_of(drawn(screen_of("transformer", "no-positions"), "samples", (78, 12)))
    assert "likeliest letter" in picture
