import math
import re

import pytest

from tests.screens.drawing import drawn, said, screen_of, text_of
from tests.support import opened


def test_words_that_a_memory_has_lost_are_dots():
    rows = text_of(drawn(screen_of("memory", at=44), "words_fading")).split("\n")
    running, gates, attention = rows[2], rows[6], rows[10]
    assert running.startswith("..... ... ...")
    assert gates.startswith("Gauss ... ...")
    assert attention.startswith("Gauss the cat")
    assert rows[-1].endswith("all day   [key:  strong  weak  ... lost]")


@pytest.mark.parametrize("height", [7, 10])
def test_a_short_picture_keeps_the_first_word_and_the_latest(height):
    canvas = drawn(screen_of("memory", at=41), "words_fading", (78, height))
    attention = text_of(canvas).split("A attention")[1].split("\n", 1)[1]
    assert attention.startswith("Gauss") and "was out" in attention


def test_the_curve_runs_on_past_a_short_sentence():
    for step, repeats in (2, False), (3, True):
        text = text_of(
            drawn(screen_of("memory", input="Ada fed [b]goats", at=step), "what_is_kept")
        )
        assert "Ada fed [b]goats" in text
        assert ("words repeat" in text) == repeats


def test_the_first_words_gates_stay_in_view_beside_the_latest():
    screen = screen_of("memory", at=41)
    assert {"Gauss", "out"} <= set(
        text_of(drawn(screen, "gates_and_weights")).split("\n")[2].split()
    )
    assert "out: keep old 0.98," in said(screen, "gates_and_weights")


def test_words_left_out_between_two_columns_are_marked():
    for step, marked in (3, False), (15, True):
        heading = text_of(drawn(screen_of("memory", at=step), "gates_and_weights")).split("\n")[2]
        assert (" more" in heading) == marked


def test_a_log_scale_of_shares_ends_at_100_percent():
    rows = text_of(drawn(screen_of("memory", at=44), "on_a_log_scale", (138, 20))).split("\n")
    assert "100%┤" in rows[3] and "words repeat" not in "".join(rows)


async def test_w_opens_the_gates_for_the_latest_word():
    async with opened("memory", at=3) as student:
        assert "Gauss ... ..." in student.text
        await student.press("w")
        assert student.step == 3 and "Gauss ... Cat" in student.text


def test_a_curve_has_no_gaps_where_another_crosses_its_cells():
    def dots(*layers):
        rows = drawn(screen_of("memory", at=12, layers=("curves", *layers)), "what_is_kept").rows
        return [ord(text) - ord("⠀") if "⠀" < text <= "⣿" else 0 for row in rows for text, _ in row]

    either = [a | b for a, b in zip(dots("lstm"), dots("attention"), strict=True)]
    assert any(either) and dots("lstm", "attention") == either


@pytest.mark.parametrize("step", [1, 12, 44])
def test_each_curve_ends_in_its_name_and_share(step):
    text = text_of(drawn(screen_of("memory", at=step), "what_is_kept"))
    for name in "no memory", "running", "gates", "attention":
        assert re.search(rf"{name} [\d.]+%", text)
    assert float(re.search(r"gates ([\d.]+)%", text)[1]) == round(100 * 0.98 ** (step - 1), 1)


def test_a_tall_window_works_out_each_share_from_the_vectors():
    text = text_of(drawn(screen_of("memory", at=12), "what_is_kept", (138, 28)))
    sums = re.findall(r"\[(.*)\] +\[(.*)\] +(\S+) / (\S+) = (\S+)%", text)
    assert len(sums) == 4
    for held, twin, now, at_first, share in sums:
        gap = math.dist(map(float, held.split()), map(float, twin.split()))
        assert float(now) == pytest.approx(gap, abs=0.015)
        assert float(share) == pytest.approx(100 * float(now) / float(at_first), abs=0.15)


def test_with_no_names_attention_is_not_said_to_pick_out_a_few():
    for at, view in (0, "words_fading"), (9, "words_fading"), (3, "what_is_kept"):
        text = text_of(drawn(screen_of("memory", "no-names", at=at), view, (138, 30)))
        assert "no name to pick out" in text and "picks out a few" not in text


def test_the_sentence_gives_a_share_as_the_picture_does():
    screen = screen_of("memory", "leaky", at=20)
    share = f"gates {100 * 0.8**19:.1f}%"
    assert share in screen.machine.remark and share in text_of(drawn(screen, "what_is_kept"))


def test_attention_adds_up_to_1_with_the_words_that_are_left_out():
    rows = text_of(drawn(screen_of("memory", "two-names", at=43), "gates_and_weights")).splitlines()
    weights = next(row for row in rows if row.startswith("attention"))
    assert sum(map(float, re.findall(r"\d\.\d+", weights))) == pytest.approx(1, abs=0.04)


def test_labels_that_are_pushed_apart_are_joined_to_where_their_curves_end():
    text = text_of(drawn(screen_of("memory", "leaky", at=44), "what_is_kept"))
    assert all(label in text for label in ("┌G gates", "├R running", "┴N no memory", " A att"))


def test_the_row_of_attention_adds_up_to_1_and_counts_the_words_left_out():
    rows = text_of(drawn(screen_of("memory", at=20), "gates_and_weights")).split("\n")
    weights = next(row for row in rows if row.startswith("attention")).split()[1:]
    assert sum(map(float, weights)) == pytest.approx(1, abs=0.005)
    assert f"{20 - (len(weights) - 1)} more" in rows[2]
